#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */
#include "api/host.h"

#include "read/read.h"

#include <errno.h>
#include <sched.h>
#include <unistd.h>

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

static int load_standard_input(Arena *arena, Source *source)
{
    Text text = {.arena = arena};
    const int error = read_descriptor(STDIN_FILENO, &text);

    source_replace(source, text_string(&text), text.count);
    return error;
}

const char *host_load(Arena *arena, const flixsched_input *input, unsigned jobs, Source *source)
{
    int error = 0;

    *source = (Source){.name = input->name ? input->name : "<input>"};
    if (input->text)
        source_replace(source, input->text, (uint32_t)MIN(input->size, READ_SIZE_LIMIT + 1U));
    else if (input->standard_input)
        error = load_standard_input(arena, source);
    else
        error = input->name ? read_named(arena, source, jobs) : EINVAL;
    if (error == ENOMEM)
        arena_fail(arena);
    if (source->size > READ_SIZE_LIMIT)
        return arena_printf(arena, "cannot read %s: it is over the limit of %d MiB", source->name,
                            READ_SIZE_LIMIT >> 20);
    if (error)
        return arena_printf(arena, "cannot read %s: %s", source->name, error_text(arena, error));
    return NULL;
}

const char *host_doubt(Arena *arena, const Source *source)
{
    if (!source_is_stale(source))
        return NULL;
    return arena_printf(arena, "cannot read %s: it changed while it was being read", source->name);
}
