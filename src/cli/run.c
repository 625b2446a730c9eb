#include "cli/cli.h"
#include "cli/save.h"

#include <stdlib.h>

/* A trace can be endless, so it is printed as it comes, and not at all once that fails. */
static void trace(void *context, const char *line)
{
    (void)context;
    if (puts(line) == EOF)
        exit(flush_standard_output());
}

static int run(Settings *settings)
{
    flixsched_input *inputs = inputs_named(&settings->operands);
    flixsched_run_options *run = &settings->run;
    flixsched_result result;

    run->arguments = settings->arguments.at;
    run->registers = settings->registers.at;
    run->buffers = settings->buffers.at;
    run->prints = settings->prints.at;
    run->saves = settings->saves.at;
    run->max_steps = settings->max_steps.value;
    run->stack_bytes = (uint32_t)settings->stack_bytes.value;
    run->on_trace = settings->trace ? trace : NULL;
    flixsched_run(inputs, settings->operands.count, run, &settings->options, &result);
    free(inputs);
    const int traced = flush_standard_output(), status = finish(settings, &result);
    return traced ? traced : status;
}

const Command run_command = {
    .name = "run",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .groups = GROUP_RUN | GROUP_WARNINGS | GROUP_READ,
    .summary = "execute a function on the model, and count its cycles",
    .details = "Links the files and calls one function. Shows a2 unless --print or --save is\n"
               "given. A fault gives exit status 1.",
    .example = "flixsched run saxpy_f32.s --buffer 'y=f32[16]:1' --buffer x=f32:0..15 \\\n"
               "    --arg y --arg x --arg f32:2 --arg 16 --print y",
    .run = run,
};
