#include "schedule/loop/kit.h"

#include "program/relax.h"

static OpcodeId doing(const Machine *machine, Action action, int argument, const char *operands)
{
    return machine_opcode_doing(machine, action, CONDITION_NEVER, argument, operands);
}

static OpcodeId branch(const Machine *machine, Condition condition, const char *operands)
{
    return machine_opcode_doing(machine, ACTION_BRANCH, condition, 0, operands);
}

Kit kit_find(const Machine *machine)
{
    Kit kit = {
        .machine = machine,
        .constant = doing(machine, ACTION_COPY, 0, "ri"),
        .add_constant = doing(machine, ACTION_ADD, 1, "rri"),
        .subtract = doing(machine, ACTION_SUB, 1, "rrr"),
        .shift_right = doing(machine, ACTION_SHIFT_RIGHT, 0, "rri"),
        .extract = doing(machine, ACTION_EXTRACT, 0, "rrii"),
        .jump = doing(machine, ACTION_JUMP, 0, "l"),
        .loop_unless_zero = machine_opcode_doing(machine, ACTION_LOOP, CONDITION_EQ, 0, "rl"),
        .if_zero = branch(machine, CONDITION_EQ, "rl"),
        .if_not_zero = branch(machine, CONDITION_NE, "rl"),
        .if_below = branch(machine, CONDITION_LTU, "rrl"),
        .if_below_constant = branch(machine, CONDITION_LTU, "ril"),
        .if_less_constant = branch(machine, CONDITION_LT, "ril"),
    };

    for (int shift = 0; shift < SCALE_COUNT; shift++)
        kit.add[shift] = doing(machine, ACTION_ADD, 1 << shift, "rrr");
    for (FileId file = 0; file < FILE_COUNT; file++)
        kit.copy[file] = machine_copy_opcode(machine, file);
    return kit;
}

Op kit_op(const Kit *kit, OpcodeId opcode, int32_t first, int32_t second, int32_t third)
{
    const Opcode *info = &kit->machine->opcodes[opcode];
    const int32_t given[OPERAND_LIMIT] = {first, second, third};
    Op op = {.opcode = opcode, .flags = OP_REWRITTEN | OP_DISPLACED, .symbol = NONE};

    for (unsigned i = 0; i < info->operand_count; i++) {
        if (info->operand[i].kind == OPERAND_REGISTER)
            op.reg[i] = (Reg)given[i];
        else
            op.imm[info->operand[i].immediate] = given[i];
    }
    return op;
}

Op kit_offset(const Kit *kit, Reg to, Reg from, int32_t amount)
{
    Op op = kit_op(kit, amount ? kit->add_constant : kit->copy[FILE_AR], to, from, amount);

    if (!op_immediates_fit(kit->machine, &op))
        op.flags |= OP_RELAXED;
    return op;
}

Op op_early(const Machine *machine, const Op *op)
{
    const Opcode *info = op_info(machine, op);
    const OpcodeId early = info->form[FORM_EARLY];

    if (early == OPCODE_UNKNOWN || early == op->opcode || (op->flags & OP_RELAXED) ||
        (info->action == ACTION_OR && !op_is_copy(machine, op)))
        return *op;
    return op_with_opcode(machine, op, early);
}

bool op_is_pure(const Machine *machine, const Op *op)
{
    const Opcode *info = op_info(machine, op);
    bool has_result = false;

    if (info->traits || info->memory.kind != MEMORY_NONE || info->action == ACTION_READ_STATE ||
        info->action == ACTION_QUOTIENT || info->action == ACTION_REMAINDER)
        return false;
    ACCESS_EACH (access, machine, op) {
        if (access->write && access->operand == NO_OPERAND)
            return false;
        has_result |= access->write != 0;
    }
    return has_result; /* One with none, such as a prefetch, is there for some other effect. */
}

Effects op_effects(const Machine *machine, const Op *op)
{
    Effects effects = {0};

    op_add_effects(machine, op, &effects);
    return effects;
}

void op_set_register(Op *op, unsigned operand, Reg reg)
{
    if (op->reg[operand] != reg)
        op->flags |= OP_REWRITTEN;
    op->reg[operand] = reg;
}

RegSet registers_in_files(const Machine *machine)
{
    RegSet all = {0};

    for (unsigned file = 0; file < FILE_COUNT; file++)
        all = regset_or(all, machine->files[file].members);
    return all;
}

unsigned op_extra_cycles(const Machine *machine, const Op *op)
{
    Op expansion[EXPANSION_LIMIT];

    if (!(op->flags & OP_RELAXED) || op_has(machine, op, TRAIT_CONTROL))
        return 0;
    return relax_expand(machine, op, expansion) - 1;
}
