#include "cli/cli.h"
#include "cli/progress.h"

static int report(Settings *settings)
{
    static const flixsched_format formats[] = {FLIXSCHED_TEXT, FLIXSCHED_JSON, FLIXSCHED_HTML};
    const flixsched_input input = input_named(settings->operands.at[0]);
    flixsched_options *options = &settings->options;
    flixsched_result result;

    options->format = formats[settings->format.value];
    options->with_schedule = settings->level.given || options->format == FLIXSCHED_HTML;
    progress_begin(options);
    flixsched_report(&input, options, &result);
    progress_end(options);
    return finish(settings, &result);
}

const Command report_command = {
    .name = "report",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .groups = GROUP_REPORT | GROUP_SEARCH | GROUP_OUTPUT | GROUP_READ,
    .summary = "explain where the cycles go",
    .details = "Shows each function and loop cycle by cycle, with its stalls and bounds. With -O,\n"
               "and always as HTML, it shows the schedule too.",
    .example = "flixsched report --format=html -o saxpy.html saxpy_f32.s",
    .run = report,
};
