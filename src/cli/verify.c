#include "cli/cli.h"

static int verify(Settings *settings)
{
    const flixsched_input before = input_named(settings->operands.at[0]);
    const flixsched_input after = input_named(settings->operands.at[1]);
    flixsched_result result;

    settings->options.colour &= colour_for_output(settings);
    flixsched_verify(&before, &after, &settings->options, &result);
    return finish(settings, &result);
}

const Command verify_command = {
    .name = "verify",
    .operands = "BEFORE AFTER",
    .least_operands = 2,
    .most_operands = 2,
    .groups = GROUP_READ,
    .summary = "prove that two files behave the same, or show where they differ",
    .details = "Proves that AFTER behaves as BEFORE does (exit status 0), finds an input on which\n"
               "they differ (1), or says why it can do neither (3).",
    .example = "flixsched verify saxpy_f32.s fast.s",
    .run = verify,
};
