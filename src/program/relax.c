#include "program/relax.h"

typedef struct {
    const Machine *machine;
    const Op *line;
    Op *out;
    unsigned count;
} Expansion;

/* Adds an instruction that writes the line's first register; it reads `first`, then `other`. */
static void emit(Expansion *expansion, OpcodeId opcode, Reg first, Reg other)
{
    const Opcode *info = &expansion->machine->opcodes[opcode];
    Op op = {.opcode = opcode, .symbol = expansion->line->symbol, .span = expansion->line->span};
    const Reg regs[] = {expansion->line->reg[0], first, other};

    for (unsigned i = 0; i < info->operand_count && i < COUNT_OF(regs); i++)
        if (info->operand[i].kind == OPERAND_REGISTER)
            op.reg[i] = regs[i];
    expansion->out[expansion->count++] = op;
}

static void emit_as_written(Expansion *expansion, OpcodeId opcode)
{
    Op *op = &expansion->out[expansion->count++];

    *op = *expansion->line;
    op->opcode = opcode;
    op->flags &= (uint16_t) ~(OP_RELAXED | OP_FAR);
}

static bool takes(const Machine *machine, OpcodeId opcode, int64_t value)
{
    const Opcode *info = &machine->opcodes[opcode];

    return opcode && info->operand_count &&
           range_holds(&machine->ranges[info->operand[info->operand_count - 1].range], value);
}

static void emit_constant(Expansion *expansion, OpcodeId move)
{
    const OpcodeId load = expansion->machine->opcodes[move].relax_with[0];

    emit(expansion, takes(expansion->machine, move, expansion->line->imm[0]) ? move : load, 0, 0);
}

static void expand_add(Expansion *expansion, OpcodeId opcode)
{
    const OpcodeId *with = expansion->machine->opcodes[opcode].relax_with;
    const Op *line = expansion->line;
    const int64_t value = line->imm[0], high = (value + 128) & ~INT64_C(255);

    if (takes(expansion->machine, with[0], high)) {
        emit(expansion, with[0], line->reg[1], 0);
        if (high != value || line->symbol != NONE)
            emit(expansion, opcode, line->reg[0], 0);
    } else if (line->reg[0] != line->reg[1]) {
        emit_constant(expansion, with[1]);
        emit(expansion, with[2], line->reg[1], line->reg[0]);
    }
}

static void expand_label(Expansion *expansion, OpcodeId opcode)
{
    const Opcode *info = &expansion->machine->opcodes[opcode];
    const Reg reg = info->relax == RELAX_CALL ? (Reg)info->argument : expansion->line->reg[0];

    if (info->relax == RELAX_BRANCH && !info->form[FORM_INVERSE])
        return;
    if (info->relax != RELAX_CALL)
        emit_as_written(expansion, info->relax == RELAX_LOOP ? opcode : info->form[FORM_INVERSE]);
    for (unsigned i = 0; i < RELAX_LIMIT && info->relax_with[i]; i++) {
        emit(expansion, info->relax_with[i], reg, reg);
        if (info->relax == RELAX_CALL)
            expansion->out[expansion->count - 1].reg[0] = reg;
        if (info->relax == RELAX_BRANCH)
            expansion->out[expansion->count - 1].reg[0] = 0;
    }
}

static void expand_number(Expansion *expansion, OpcodeId opcode)
{
    const Opcode *info = &expansion->machine->opcodes[opcode];
    const Op *line = expansion->line;

    if (info->relax == RELAX_CONSTANT) {
        emit(expansion, info->relax_with[0], 0, 0);
    } else if (info->relax == RELAX_ADD) {
        expand_add(expansion, opcode);
    } else if (info->relax == RELAX_OFFSET && line->reg[0] != line->reg[1]) {
        emit_constant(expansion, info->relax_with[0]);
        emit(expansion, info->relax_with[1], line->reg[0], line->reg[1]);
        emit(expansion, opcode, line->reg[0], 0);
    } else if ((info->relax == RELAX_EXTRACT && line->imm[0] >= 0 && line->imm[0] < 32) ||
               (info->relax == RELAX_COPY && line->imm[0] == 0)) {
        emit(expansion, info->relax_with[0], line->reg[1], line->reg[1]);
    }
}

/* No branch on an immediate encodes 0, but the assembler has the signed ones test for zero. */
static bool compares_with_zero(const Opcode *info, const Op *op)
{
    return info->relax == RELAX_BRANCH && info->immediate_count == 2 && op->imm[0] == 0 &&
           info->condition >= CONDITION_EQ && info->condition <= CONDITION_GE;
}

unsigned relax_expand(const Machine *machine, const Op *op, Op out[EXPANSION_LIMIT])
{
    const Opcode *info = op_info(machine, op);
    const bool widens = info->relax == RELAX_WIDEN;
    const bool labelled = opcode_has_label(info);
    Expansion expansion = {machine, op, out, 0};
    Op wide = *op;

    wide.opcode = widens ? info->form[FORM_PLAIN] : op->opcode;
    const bool fits = ((labelled || op->symbol == NONE) && op_immediates_fit(machine, &wide)) ||
                      compares_with_zero(info, op);
    if (fits && op->flags & OP_FAR && op_info(machine, &wide)->relax >= RELAX_BRANCH)
        expand_label(&expansion, wide.opcode);
    else if (!fits && !labelled)
        expand_number(&expansion, wide.opcode);
    if (!expansion.count && (fits || op->flags & OP_RELAXED))
        emit_as_written(&expansion, wide.opcode);
    return expansion.count;
}

unsigned relax_bytes(const Machine *machine, const Op *op)
{
    Op expansion[EXPANSION_LIMIT];
    unsigned bytes = 0;

    for (unsigned i = relax_expand(machine, op, expansion); i-- > 0;)
        bytes += op_info(machine, &expansion[i])->lone_bytes;
    return bytes;
}
