#include "cli/cli.h"

static int import(Settings *settings)
{
    const flixsched_input listing =
        input_named(settings->operands.count ? settings->operands.at[0] : "-");
    flixsched_result result;

    flixsched_import(&listing, &settings->options, &result);
    return finish(settings, &result);
}

const Command import_command = {
    .name = "import",
    .operands = "[LISTING]",
    .most_operands = 1,
    .groups = GROUP_OUTPUT,
    .summary = "make an overlay of exact placements from the vendor's symbols",
    .details = "Reads the Opcode_MNEMONIC_Slot_SLOT_encode names in the output of nm, or in an\n"
               "xtensa-modules.c, and writes an overlay for --tables.",
    .example = "nm libisa-core.so | flixsched import >site.tbl",
    .run = import,
};
