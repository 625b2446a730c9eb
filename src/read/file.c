#include "read/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIECE_BYTES = 16 * 1024, SHELVE_STRIDE = 8 * SHELF_PIECE };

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

/* A descriptor, negative after an error, that is closed with the arena at the latest. */
static int *open_file(Arena *arena, const char *path)
{
    int *descriptor = NEW(arena, int, 1);

    *descriptor = -1;
    arena_defer(arena, close_file, descriptor);
    *descriptor = open(path, O_RDONLY | O_CLOEXEC);
    return descriptor;
}

static int read_and_close(int *descriptor, Text *out)
{
    const int error = *descriptor < 0 ? errno : read_descriptor(*descriptor, out);

    close_file(descriptor);
    return error;
}

int read_file(const char *path, Text *out)
{
    return read_and_close(open_file(out->arena, path), out);
}

static bool suits_a_shelf(int descriptor)
{
    struct stat status;

    return descriptor >= 0 && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
           status.st_size >= SHELF_LEAST && status.st_size <= READ_SIZE_LIMIT;
}

int read_named(Arena *arena, Source *source, unsigned jobs)
{
    int *descriptor = open_file(arena, source->name);
    Text text = {.arena = arena};

    if (suits_a_shelf(*descriptor) && (source->shelf = shelf_load(arena, *descriptor, jobs))) {
        source->text = shelf_text(source->shelf);
        source->size = shelf_size(source->shelf);
        return 0;
    }
    const int error = read_and_close(descriptor, &text);
    source_replace(source, text_string(&text), text.count);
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

void reader_shelve(Reader *reader, uint32_t offset)
{
    /* The line being read stays, and the byte before it. */
    const uint32_t end = offset - MIN(offset, READ_LINE_LIMIT + 1);

    if (!reader->options->shelve || end < reader->shelved + SHELVE_STRIDE)
        return;
    source_shelve(&reader->program->source, (Span){reader->shelved, end});
    reader->shelved = end - end % SHELF_PIECE;
}

const char *error_text(Arena *arena, int error)
{
    char text[128] = "";

    (void)strerror_r(error, text, sizeof text);
    return arena_string(arena, text, strlen(text));
}
