#include "read/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_BYTES = 16 * 1024 };

int read_descriptor(int descriptor, Text *out)
{
    struct stat status;

    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        VEC_RESERVE(out->arena, *out, (size_t)MIN(status.st_size, READ_SIZE_LIMIT) + 2);
    while (out->count <= READ_SIZE_LIMIT) {
        if (out->capacity - out->count < 2)
            VEC_RESERVE(out->arena, *out, PIECE_BYTES);
        const size_t room = MIN(out->capacity - 1, READ_SIZE_LIMIT + 1) - out->count;
        const ssize_t got = read(descriptor, out->at + out->count, room);

        if (got == 0)
            break;
        if (got > 0)
            out->count += (uint32_t)got;
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

static void close_file(void *descriptor)
{
    if (*(int *)descriptor >= 0)
        close(*(int *)descriptor);
    *(int *)descriptor = -1;
}

int read_file(const char *path, Text *out)
{
    int *descriptor = NEW(out->arena, int, 1);

    *descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (*descriptor < 0)
        return errno;
    arena_defer(out->arena, close_file, descriptor);
    const int error = read_descriptor(*descriptor, out);
    close_file(descriptor);
    return error;
}

int read_regular_file(const char *path, Text *out)
{
    struct stat status;

    if (stat(path, &status) != 0)
        return errno;
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? EISDIR : ENOTSUP;
    return status.st_size > READ_SIZE_LIMIT ? EFBIG : read_file(path, out);
}

const char *error_text(Arena *arena, int error)
{
    char text[128] = "";

    (void)strerror_r(error, text, sizeof text);
    return arena_string(arena, text, strlen(text));
}
