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

const char *host_load(Arena *arena, const flixsched_input *input, Source *source)
{
    const char *name = input->name ? input->name : "<input>";
    Text text = {.arena = arena};
    int error = 0;

    if (!input->text && input->standard_input)
        error = read_descriptor(STDIN_FILENO, &text);
    else if (!input->text)
        error = input->name ? read_file(name, &text) : EINVAL;
    const size_t size = input->text ? input->size : text.count;

    if (error == ENOMEM)
        arena_fail(arena);
    if (size > READ_SIZE_LIMIT)
        return arena_printf(arena, "cannot read %s: it is over the limit of %d MiB", name,
                            READ_SIZE_LIMIT >> 20);
    if (error)
        return arena_printf(arena, "cannot read %s: %s", name, error_text(arena, error));
    *source = (Source){.name = name,
                       .text = input->text ? input->text : text_string(&text),
                       .size = (uint32_t)size};
    return NULL;
}
