#include "execute/vector.h"

#include "execute/run.h"

struct Plans {
    Arena *arena;
    const Machine *machine;
    Plan **by_opcode;
};

Plans *plans_create(Arena *arena, const Machine *machine)
{
    Plans *plans = NEW(arena, Plans, 1);

    *plans = (Plans){arena, machine, NEW(arena, Plan *, machine->opcode_count)};
    return plans;
}

static Plan compile(Arena *arena, const Machine *machine, OpcodeId opcode)
{
    Plan plan = {.kind = STEP_HASH};

    if (machine->opcodes[opcode].memory.kind != MEMORY_NONE) {
        if (transfer_compile(machine, opcode, &plan.transfer))
            plan.kind = STEP_TRANSFER;
        return plan;
    }
    plan.wiring = wiring_compile(arena, machine, opcode);
    if (plan.wiring)
        plan.kind = STEP_FORMULA;
    return plan;
}

const Plan *plan_of(Plans *plans, OpcodeId opcode)
{
    if (!plans->by_opcode[opcode]) {
        const Plan plan = compile(plans->arena, plans->machine, opcode);

        plans->by_opcode[opcode] = arena_copy(plans->arena, &plan, 1, sizeof plan);
    }
    return plans->by_opcode[opcode];
}

Fidelity opcode_fidelity(Arena *arena, const Machine *machine, OpcodeId opcode)
{
    const Opcode *info = &machine->opcodes[opcode];

    if (info->action != ACTION_OTHER)
        return info->condition == CONDITION_UNKNOWN ? FIDELITY_UNPUBLISHED : FIDELITY_REAL;
    const Plan plan = compile(arena, machine, opcode);

    if (plan.kind == STEP_HASH)
        return acts_outside_the_model(machine, opcode) ? FIDELITY_PARTLY : FIDELITY_UNPUBLISHED;
    if (!plan.wiring)
        return plan.transfer.partial ? FIDELITY_PARTLY : FIDELITY_REAL;
    if (value_is_partial(plan.wiring->formula) || plan.wiring->open)
        return FIDELITY_PARTLY;
    return plan.wiring->inferred ? FIDELITY_INFERRED : FIDELITY_REAL;
}

bool takes_other_reading(Cpu *cpu, const Step *step)
{
    cpu->bus->remark(cpu, step, REMARK_UNDOCUMENTED, 0);
    return cpu->other_reading == step->op->opcode || cpu->other_reading == EVERY_OPCODE;
}

void execute_copy(Cpu *cpu, const Step *step)
{
    const unsigned size = MIN(cpu->size[step->d], cpu->size[step->a]);
    uint8_t *const to = cpu_register(cpu, step->d);
    const uint8_t *const from = step_input(cpu, step, step->a);

    if (to != from)
        copy_bytes(to, from, size);
    if (size < cpu->size[step->d])
        memset(to + size, 0, cpu->size[step->d] - size);
    cpu_set_interim(cpu, step->d, regset_has(&cpu->interim, step->a));
}

/* The steps of a sequence update their registers in place; any other reader would expose them. */
static bool exposes_interim(const Cpu *cpu, const Step *step)
{
    READ_EACH (access, cpu->machine, step->op)
        if (!access->write && regset_has(&cpu->interim, op_register(step->op, access)))
            return true;
    return false;
}

static bool execute_plan(Cpu *cpu, const Step *step)
{
    const Plan *plan = cpu->plans->by_opcode[step->op->opcode];

    if (step->kind == STEP_HASH)
        return execute_hash(cpu, step);
    return plan->wiring ? execute_formula(cpu, step, plan->wiring)
                        : execute_transfer(cpu, step, &plan->transfer);
}

/* Kept out of line, so that the usual step is passed straight on. */
__attribute__((noinline)) static bool execute_warily(Cpu *cpu, const Step *step)
{
    if (exposes_interim(cpu, step))
        return cpu_fault(cpu, step, FAULT_INTERIM, 0);
    return (!op_has(cpu->machine, step->op, TRAIT_DRAIN) || check_drain(cpu, step)) &&
           execute_plan(cpu, step);
}

bool execute_vector(Cpu *cpu, const Step *step)
{
    return regset_empty(cpu->interim) && !op_has(cpu->machine, step->op, TRAIT_DRAIN)
               ? execute_plan(cpu, step)
               : execute_warily(cpu, step);
}
