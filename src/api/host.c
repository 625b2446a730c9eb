#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */
#include "api/host.h"

#include "base/text.h"

#include <errno.h>
#include <sched.h>
#include <sys/stat.h>
#include <unistd.h>

enum { INPUT_SIZE_LIMIT = 1 << 30, READ_BYTES = 16 * 1024 };

unsigned host_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;

    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);

    return online > 1 ? (unsigned)online : 1;
}

static void close_stream(void *stream)
{
    (void)fclose(stream);
}

/* This and read_named return 0, or an errno. */
static int read_stream(FILE *stream, Text *text)
{
    struct stat status;
    size_t expected = READ_BYTES;

    if (fstat(fileno(stream), &status) == 0 && S_ISREG(status.st_mode)) {
        if (status.st_size > INPUT_SIZE_LIMIT)
            return EFBIG;
        expected = (size_t)status.st_size + 1;
    }
    for (; !feof(stream); expected = READ_BYTES) {
        if (text->count > INPUT_SIZE_LIMIT)
            return EFBIG;
        VEC_RESERVE(text->arena, *text, expected);
        text->count += (uint32_t)fread(text->at + text->count, 1, expected, stream);
        if (ferror(stream))
            return errno ? errno : EIO;
    }
    return 0;
}

static int read_named(const char *name, Text *text)
{
    Arena *holder = arena_child(text->arena);
    FILE *stream = fopen(name, "rbe");

    if (!stream)
        return errno;
    arena_defer(holder, close_stream, stream);
    const int error = read_stream(stream, text);
    arena_destroy(holder);
    return error;
}

const char *host_load(Arena *arena, const flixsched_input *input, Source *source)
{
    const char *name = input->name ? input->name : "<input>";
    Text text = {.arena = arena};
    int error;

    if (input->text)
        error = input->size > INPUT_SIZE_LIMIT ? EFBIG : 0;
    else if (input->stream)
        error = read_stream(input->stream, &text);
    else
        error = input->name ? read_named(name, &text) : EINVAL;
    if (error == ENOMEM)
        arena_fail(arena);
    if (error == EFBIG)
        return arena_printf(arena, "cannot read %s: it is over the limit of %d MiB", name,
                            INPUT_SIZE_LIMIT >> 20);
    if (error) {
        errno = error;
        return __extension__ arena_printf(arena, "cannot read %s: %m", name);
    }
    *source = (Source){.name = name,
                       .text = input->text ? input->text : text_string(&text),
                       .size = input->text ? (uint32_t)input->size : text.count};
    return NULL;
}
