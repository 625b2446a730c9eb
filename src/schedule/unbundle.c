#include "schedule/unbundle.h"

/* Narrow forms stay, as any assembler takes them. */
static OpcodeId serial_form(const Machine *machine, const Op *op)
{
    const Opcode *info = op_info(machine, op);

    return op->opcode == OPCODE_UNKNOWN || info->form[FORM_NARROW] == op->opcode
               ? op->opcode
               : info->form[FORM_PLAIN];
}

bool is_serial(const Program *program, const Block *block)
{
    for (uint32_t i = 0; i < block->bundle_count; i++) {
        const Bundle *bundle = &block_bundles(program, block)[i];
        const Op *op = bundle_ops(program, bundle);

        if ((bundle->flags & BUNDLE_BRACED) || serial_form(program->machine, op) != op->opcode)
            return false;
    }
    return true;
}

static Op plain_op(const Program *program, const Block *block, const Op *op)
{
    const Machine *machine = program->machine;
    const OpId id = block_op_written_at(program, block, op->span);
    const Op *written = id == NONE ? op : &program->ops.at[id];
    const Op plain = op_with_opcode(machine, op, serial_form(machine, written));

    return plain.opcode == written->opcode && !memcmp(plain.reg, written->reg, sizeof plain.reg)
               ? *written
               : plain;
}

Packets serial_packets(Arena *arena, const Program *program, const Block *block, Packets packets)
{
    Packets lines = {0};

    for (uint32_t i = 0; i < packets.count; i++)
        for (unsigned k = 0; k < packets.at[i].count; k++)
            VEC_PUSH(arena, lines,
                     (Packet){.op = {plain_op(program, block, &packets.at[i].op[k])},
                              .count = 1,
                              .format = NO_FORMAT});
    return lines;
}
