#include "cli/cli.h"

static int isa(Settings *settings)
{
    flixsched_result result;

    if (settings->list == (settings->operands.count != 0))
        return trouble("isa needs either a MNEMONIC or --list");
    flixsched_describe(settings->list ? NULL : settings->operands.at[0], &settings->options,
                       &result);
    return finish(settings, &result);
}

const Command isa_command = {
    .name = "isa",
    .operands = "MNEMONIC",
    .most_operands = 1,
    .groups = GROUP_ISA,
    .summary = "describe an opcode",
    .details = "Shows an opcode's operands, stages and slots, how sure each is, and whether its\n"
               "value is published. F3.4 is slot 4 of format F3.",
    .example = "flixsched isa ivp_mula2nx8",
    .run = isa,
};
