/* An early form reads and writes at the address stage. It gains where its operands are ready soon
 * and its result goes to an address or a branch. */
#include "schedule/plan.h"

static OpcodeId early_form(const Machine *machine, const Op *op)
{
    const Opcode *info = op_info(machine, op);
    const OpcodeId id = info->form[FORM_EARLY];

    if (id == OPCODE_UNKNOWN || id == op->opcode || !machine->opcodes[id].confirmed ||
        (op->flags & OP_RELAXED) || op->symbol != NONE ||
        (machine->opcodes[id].operand_count < info->operand_count && !op_is_copy(machine, op)))
        return OPCODE_UNKNOWN;
    const Op early = op_with_opcode(machine, op, id);
    return op_immediates_fit(machine, &early) ? id : OPCODE_UNKNOWN;
}

/* Sets forms[i] where something would rather have the result sooner. */
static bool find_wanted(const Window *window, const Op *ops, OpcodeId *forms)
{
    const Machine *machine = window->pass->program->machine;
    uint8_t wanted_at[AR_LIMIT];
    uint32_t first = 0;
    bool any = false;

    while (first < window->count && !op_info(machine, &ops[first])->form[FORM_EARLY])
        forms[first++] = OPCODE_UNKNOWN;
    memcpy(wanted_at, window->demand.at, sizeof wanted_at);
    for (uint32_t i = window->count; i-- > first;) {
        const Op *op = &ops[i];
        const Opcode *info = op_info(machine, op);

        forms[i] = info->form[FORM_EARLY] && op->reg[0] < AR_LIMIT &&
                           register_delay(machine, op->reg[0], info->operand[0].write,
                                          wanted_at[op->reg[0]]) > 1
                       ? early_form(machine, op)
                       : OPCODE_UNKNOWN;
        any |= forms[i] != OPCODE_UNKNOWN;
        WRITE_EACH (access, machine, op)
            if (op_register(op, access) < AR_LIMIT)
                wanted_at[op_register(op, access)] = NOT_READ;
        READ_EACH (access, machine, op) {
            const Reg reg = op_register(op, access);
            const uint8_t stage =
                forms[i] ? machine->opcodes[forms[i]].operand[1].read : access->read;

            if (reg < AR_LIMIT)
                wanted_at[reg] = MIN(wanted_at[reg], stage);
        }
    }
    return any;
}

/* When it could issue if only its `a` operands held it up. */
static int32_t soonest_issue(const Machine *machine, const Op *op, const int32_t *ready)
{
    int32_t cycle = 0;

    READ_EACH (access, machine, op)
        if (op_register(op, access) < AR_LIMIT)
            cycle = MAX(cycle, ready[op_register(op, access)] - access->read);
    return cycle;
}

static int32_t soonest_result(const Machine *machine, const Op *op, const int32_t *ready)
{
    return soonest_issue(machine, op, ready) + op_info(machine, op)->operand[0].write;
}

bool choose_early_forms(const Window *window, Op *ops, bool eager)
{
    const Machine *machine = window->pass->program->machine;
    OpcodeId forms[WINDOW_LIMIT];
    int32_t ready[AR_LIMIT];
    bool changed = false;

    if (!find_wanted(window, ops, forms))
        return false;
    for (unsigned reg = 0; reg < AR_LIMIT; reg++)
        ready[reg] = window->entry.at[reg];
    for (uint32_t i = 0; i < window->count; i++) {
        if (forms[i]) {
            const Op early = op_with_opcode(machine, &ops[i], forms[i]);

            if (soonest_result(machine, &early, ready) <
                soonest_result(machine, &ops[i], ready) + eager) {
                ops[i] = early;
                changed = true;
            }
        }
        const int32_t cycle = soonest_issue(machine, &ops[i], ready);
        WRITE_EACH (access, machine, &ops[i]) {
            const Reg reg = op_register(&ops[i], access);

            if (reg < AR_LIMIT)
                ready[reg] = cycle + access->write + machine->registers[reg].lag;
        }
    }
    return changed;
}

bool drop_idle_early_forms(const Window *window, const Plan *plan, const Op *plain, Op *ops)
{
    const Machine *machine = window->pass->program->machine;
    const Permits *permits = window->pass->permits;
    int32_t needed[AR_LIMIT]; /* The least cycle + stage at which each is next read. */
    bool changed = false;

    for (unsigned reg = 0; reg < AR_LIMIT; reg++)
        needed[reg] = plan->length + window->demand.at[reg];
    for (uint32_t i = window->count; i-- > 0;) {
        const Reg result = ops[i].reg[0];

        if (ops[i].opcode != plain[i].opcode &&
            plan->cycle[i] + op_info(machine, &plain[i])->operand[0].write +
                    machine->registers[result].lag <=
                needed[result] &&
            !(permitted_slots(permits, &ops[i]) & ~permitted_slots(permits, &plain[i]))) {
            ops[i] = plain[i];
            changed = true;
        }
        WRITE_EACH (access, machine, &ops[i])
            if (op_register(&ops[i], access) < AR_LIMIT)
                needed[op_register(&ops[i], access)] = INT32_MAX;
        READ_EACH (access, machine, &ops[i]) {
            const Reg reg = op_register(&ops[i], access);

            if (reg < AR_LIMIT)
                needed[reg] = MIN(needed[reg], plan->cycle[i] + access->read);
        }
    }
    return changed;
}
