#include "cli/cli.h"
#include "cli/progress.h"
#include "cli/save.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void show_summary(const char *name, const flixsched_summary *summary)
{
    (void)fprintf(stderr,
                  "%s: %" PRIu64 " -> %" PRIu64 " cycles%s, %" PRIu64 " -> %" PRIu64
                  " bytes; %" PRIu32 " region%s proved",
                  name, summary->cycles_before, summary->cycles_after,
                  summary->incomplete ? " (incomplete)" : "", summary->bytes_before,
                  summary->bytes_after, summary->regions, summary->regions == 1 ? "" : "s");
    if (summary->blocks)
        (void)fprintf(stderr, ", %" PRIu32 " of %" PRIu32 " blocks optimal",
                      summary->optimal_blocks, summary->blocks);
    if (summary->loops)
        (void)fprintf(stderr, "; %" PRIu32 " loop%s, %" PRIu32 " pipelined, %" PRIu32 " optimal",
                      summary->loops, summary->loops == 1 ? "" : "s", summary->pipelined_loops,
                      summary->optimal_loops);
    if (summary->kept_functions)
        (void)fprintf(stderr, ", %" PRIu32 " function%s left unscheduled", summary->kept_functions,
                      summary->kept_functions == 1 ? "" : "s");
    (void)fputc('\n', stderr);
}

/* The first line at which the stream is not the text, or 0. */
static size_t first_difference(FILE *stream, const char *text, size_t size)
{
    size_t line = 1;

    for (size_t i = 0; i < size; line += text[i++] == '\n')
        if (getc_unlocked(stream) != (unsigned char)text[i])
            return line;
    return getc_unlocked(stream) == EOF ? 0 : line;
}

static int compare(const char *path, const char *source, const flixsched_result *result)
{
    FILE *stream = fopen(path, "rb");

    if (!stream && errno != ENOENT)
        return trouble("cannot read %s: %s", path, strerror(errno));
    const size_t line = stream ? first_difference(stream, result->output, result->output_size) : 1;
    const int error = stream && ferror(stream) ? errno : 0;

    if (stream)
        (void)fclose(stream);
    if (error)
        return trouble("cannot read %s: %s", path, strerror(error));
    if (line)
        (void)fprintf(stderr, "%s:%zu:1: error: %s; schedule %s again [schedule]\n", path, line,
                      stream ? "the file is stale" : "the file is missing", source);
    return line ? FLIXSCHED_FINDINGS : EXIT_SUCCESS;
}

static void schedule_input(Settings *settings, const flixsched_input *input, int spool,
                           flixsched_result *result)
{
    progress_begin(&settings->options);
    flixsched_schedule_to(input, spool, &settings->options, result);
    progress_end(&settings->options);
}

static int check_output(Settings *settings, const flixsched_input *input)
{
    const char *path = settings->output ? settings->output : settings->operands.at[0];
    flixsched_result result;

    if (!strcmp(path, "-"))
        return trouble("--check needs a file to compare with; name it with -o");
    schedule_input(settings, input, NO_DESCRIPTOR, &result);
    int status = show_messages(&result);
    if (status == EXIT_SUCCESS)
        status = compare(path, input->name, &result);
    flixsched_result_free(&result);
    return status;
}

static int schedule(Settings *settings)
{
    const flixsched_input input = input_named(settings->operands.at[0]);
    flixsched_result result;

    if (settings->check_only)
        return check_output(settings, &input);
    const int spool = spool_open(settings->output);

    schedule_input(settings, &input, spool, &result);
    const flixsched_summary summary = result.summary;
    const bool spooled = result.status == FLIXSCHED_OK && !result.output;
    int status = finish(settings, &result);

    if (spooled && !save_spool(settings->output, spool))
        status = EXIT_TROUBLE;
    if (status == EXIT_SUCCESS && summary.expanded)
        (void)fprintf(stderr, "%s: note: the output is the expansion of its macros and includes\n",
                      input.name);
    if (status == EXIT_SUCCESS && !settings->quiet)
        show_summary(input.name, &summary);
    return status;
}

const Command schedule_command = {
    .name = "schedule",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .groups =
        GROUP_SEARCH | GROUP_SCHEDULE | GROUP_STALE | GROUP_OUTPUT | GROUP_WARNINGS | GROUP_READ,
    .summary = "reorder, bundle and pipeline, and prove the result the same",
    .details = "Writes the file scheduled, at -O2 unless told otherwise. The result is checked,\n"
               "executed against the input and proved before it becomes the output.",
    .example = "flixsched schedule -o fast.s saxpy_f32.s",
    .run = schedule,
};
