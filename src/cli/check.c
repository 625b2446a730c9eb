#include "cli/cli.h"
#include "cli/save.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static int write_baseline(Settings *settings, const flixsched_input *inputs)
{
    const flixsched_input old = {.name = settings->new_baseline};
    flixsched_options options = settings->options;
    flixsched_result result;

    if (settings->baseline || settings->output || settings->format.given)
        return trouble("--write-baseline cannot go with --baseline, --format or --output");
    if (holds_something(old.name))
        options.baseline = &old;
    settings->output = old.name;
    flixsched_record_baseline(inputs, settings->operands.count, &options, &result);
    return finish(settings, &result);
}

static int write_findings(const Settings *settings, const flixsched_input *inputs)
{
    static const flixsched_format formats[] = {FLIXSCHED_TEXT, FLIXSCHED_JSON, FLIXSCHED_SARIF};
    const flixsched_input baseline = input_named(settings->baseline ? settings->baseline : "");
    flixsched_options options = settings->options;
    flixsched_result result;
    char root[PATH_MAX];

    options.format = formats[settings->format.value];
    options.colour = colour_for_output(settings);
    if (options.format != FLIXSCHED_TEXT && !settings->max_findings.given)
        options.max_findings = 0;
    if (options.format == FLIXSCHED_SARIF)
        options.root = getcwd(root, sizeof root);
    if (settings->baseline)
        options.baseline = &baseline;
    flixsched_check(inputs, settings->operands.count, &options, &result);
    /* The findings of only some of the files must not replace those of all. */
    if (result.status == FLIXSCHED_INVALID && settings->output)
        result.output = NULL;
    return finish(settings, &result);
}

static int check(Settings *settings)
{
    flixsched_input *inputs = inputs_named(&settings->operands);
    const int status = settings->new_baseline ? write_baseline(settings, inputs)
                                              : write_findings(settings, inputs);

    free(inputs);
    return status;
}

const Command check_command = {
    .name = "check",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .groups = GROUP_CHECK | GROUP_OUTPUT | GROUP_WARNINGS | GROUP_READ,
    .summary = "find illegal bundles, stalls and other faults",
    .details = "Checks assembly files or objdump listings against the rules of the core, and\n"
               "writes the findings to standard output. Errors give exit status 1.",
    .example = "flixsched check saxpy_f32.s",
    .run = check,
};
