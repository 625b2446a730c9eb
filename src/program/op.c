#include "program/op.h"

#include "machine/slots.h"

bool op_is_copy(const Machine *machine, const Op *op)
{
    const Opcode *info = op_info(machine, op);

    if (info->action == ACTION_OR)
        return info->argument == 0 && op->reg[1] == op->reg[2];
    return info->action == ACTION_COPY && info->operand[1].kind == OPERAND_REGISTER &&
           !(info->traits & TRAIT_BARRIER);
}

void op_add_effects(const Machine *machine, const Op *op, Effects *effects)
{
    READ_EACH (access, machine, op)
        regset_add(&effects->reads, op_register(op, access));
    WRITE_EACH (access, machine, op)
        regset_add(&effects->writes, op_register(op, access));
}

Effects ops_effects(const Machine *machine, const Op *ops, uint32_t count)
{
    Effects effects = {0};

    for (uint32_t i = 0; i < count; i++)
        op_add_effects(machine, &ops[i], &effects);
    return effects;
}

SlotSet op_slots(const Machine *machine, const Op *op, bool with_likely)
{
    const Opcode *info = op_info(machine, op);
    SlotSet slots = info->confirmed | (with_likely ? info->likely : 0);

    if (info->form[FORM_BUNDLED] && !(op->flags & OP_LITERAL)) {
        const Opcode *wide = &machine->opcodes[info->form[FORM_BUNDLED]];

        slots |= wide->confirmed | (with_likely ? wide->likely : 0);
    }
    return slots & ~machine->lone_slots;
}

uint32_t ops_formats(const Machine *machine, const Op *ops, unsigned count, bool with_likely)
{
    SlotSet allowed[BUNDLE_LIMIT];

    if (count > BUNDLE_LIMIT)
        return 0;
    for (unsigned i = 0; i < count; i++)
        allowed[i] = op_slots(machine, &ops[i], with_likely);
    return slots_admit(machine, allowed, count);
}

Op op_with_opcode(const Machine *machine, const Op *op, OpcodeId opcode)
{
    const unsigned had = op_info(machine, op)->operand_count,
                   has = machine->opcodes[opcode].operand_count;
    Op result = *op;

    if (opcode == op->opcode)
        return result;
    result.opcode = opcode;
    result.flags |= OP_REWRITTEN;
    if (has > had && had > 0)
        result.reg[had] = op->reg[had - 1];
    if (has < had)
        result.reg[has] = 0;
    return result;
}

bool op_immediates_fit(const Machine *machine, const Op *op)
{
    const Opcode *info = op_info(machine, op);

    for (unsigned i = 0; i < info->operand_count; i++) {
        const Operand *operand = &info->operand[i];
        const bool symbolic = op->symbol != NONE && operand->immediate + 1 == info->immediate_count;

        if (operand->kind == OPERAND_IMMEDIATE && !symbolic &&
            !range_holds(&machine->ranges[operand->range], op->imm[operand->immediate]))
            return false;
    }
    return !info->immediate_sum || op->symbol != NONE ||
           (int64_t)op->imm[0] + op->imm[1] <= info->immediate_sum;
}
