#include "cli/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { EXACT_LEVEL = 3, LINE_WIDTH = 60, STEPS = 200 };

static void show(void *context, uint32_t done, uint32_t total)
{
    (void)context;
    if (done % (total / STEPS + 1) == 0)
        (void)fprintf(stderr, "\rflixsched: searching, %" PRIu32 " of %" PRIu32 " functions done",
                      done, total);
}

void progress_begin(flixsched_options *options)
{
    if (options->level < EXACT_LEVEL || !isatty(STDERR_FILENO))
        return;
    options->on_progress = show;
    (void)fputs("flixsched: searching", stderr);
}

void progress_end(const flixsched_options *options)
{
    if (options->on_progress)
        (void)fprintf(stderr, "\r%*s\r", LINE_WIDTH, "");
}
