/* A line for each bundle: when it issued, where it is, and what it wrote. */
#include "execute/run/simulator.h"

#include <ctype.h>
#include <inttypes.h>

static void write_op(const Program *program, const Op *op, Text *out)
{
    const char *text = program->source.text;

    for (uint32_t i = op->span.begin; i < op->span.end; i++) {
        const bool blank = !isgraph((unsigned char)text[i]);

        if (!blank || out->at[out->count - 1] != ' ')
            text_add(out, blank ? " " : text + i, 1);
    }
}

/* Registers that control transfers set, and states that only order operations, are left out. */
static void write_results(const Simulator *simulator, const File *file, const Op *op, Text *out)
{
    const Cpu *cpu = &simulator->cpu;
    const bool doubtful =
        file->remarked[op - file->unit->program->ops.at] >> REMARK_UNDOCUMENTED & 1;

    if (op_has(cpu->machine, op, TRAIT_CONTROL))
        return;
    ACCESS_EACH (access, cpu->machine, op) {
        const Reg reg = op_register(op, access);
        const bool state = register_file(cpu->machine, reg) == FILE_STATE;

        if (!access->write || (state && reg != cpu->sar))
            continue;
        const Lanes lanes = {{'x', 4}, state ? 1 : cpu->size[reg] / 4U, cpu_register(cpu, reg)};

        text_printf(out, "  %s=", register_name(cpu->machine, reg));
        if (regset_has(&cpu->interim, reg)) {
            text_put(out, "(not published)");
            continue;
        }
        lanes_write(&lanes, out);
        text_put(out, doubtful && reg >= AR_LIMIT ? " (in part undocumented)" : "");
    }
}

void trace_bundle(Simulator *simulator, BundleId id, bool finished)
{
    File *file = simulator->site->file;
    const Program *program = file->unit->program;
    const Bundle *bundle = &program->bundles.at[id];
    const Op *ops = bundle_ops(program, bundle);
    const Position position = source_locate(&file->locator, bundle->span.begin);
    const Stall *stall =
        &simulator->passage->beats[id - simulator->site->block->first_bundle].stall;
    Text *line = &simulator->trace_line;

    line->count = 0;
    text_printf(line, "%8" PRIu64 "  %s:%" PRIu32 ": %s",
                clock_issue_cycle(&simulator->clock, simulator->passage, id), position.file,
                position.line, bundle->op_count > 1 ? "{ " : "");
    for (unsigned i = 0; i < bundle->op_count; i++) {
        text_put(line, i ? "; " : "");
        write_op(program, &ops[i], line);
    }
    text_put(line, bundle->op_count > 1 ? " }" : "");
    if (stall->cycles)
        text_printf(line, "  [%s: %" PRIu32 "]", rule_name(stall->rule), stall->cycles);
    for (unsigned i = 0; finished && i < bundle->op_count; i++)
        write_results(simulator, file, &ops[i], line);
    simulator->options->trace(simulator->options->context, text_string(line));
}
