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
    plan.formula = value_compile(arena, machine, opcode);
    if (plan.formula)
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
    if (!plan.formula)
        return plan.transfer.partial ? FIDELITY_PARTLY : FIDELITY_REAL;
    if (value_is_partial(plan.formula) || value_is_open(plan.formula))
        return FIDELITY_PARTLY;
    return value_is_inferred(plan.formula) ? FIDELITY_INFERRED : FIDELITY_REAL;
}

bool takes_other_reading(Cpu *cpu, const Step *step)
{
    cpu->bus->remark(cpu, step, REMARK_UNDOCUMENTED, 0);
    return cpu->other_reading == step->op->opcode || cpu->other_reading == EVERY_OPCODE;
}

uint32_t step_operand(const Cpu *cpu, const Step *step, unsigned operand)
{
    const Opcode *info = op_info(cpu->machine, step->op);

    if (operand == NO_OPERAND)
        return 0;
    if (info->operand[operand].kind == OPERAND_REGISTER)
        return get32(step_input(cpu, step, step->op->reg[operand]));
    const unsigned index = info->operand[operand].immediate;

    return (uint32_t)step->op->imm[index] + (index + 1 == info->immediate_count ? step->extra : 0);
}

Addressing step_addressing(const Cpu *cpu, const Step *step)
{
    const Memory *memory = &op_info(cpu->machine, step->op)->memory;
    Addressing result = {
        .address = step_operand(cpu, step, memory->base_operand) +
                   step_operand(cpu, step, memory->offset_operand),
        .advance = memory->step,
    };

    if (memory->step_operand == NO_OPERAND)
        return result;
    const int32_t asked = (int32_t)step_operand(cpu, step, memory->step_operand);

    result.counted = memory->step != 0;
    result.advance = (uint32_t)(result.counted ? MIN(MAX(asked, 0), memory->step) : asked);
    return result;
}

void step_advance_base(Cpu *cpu, const Step *step, Addressing addressing)
{
    const Opcode *info = op_info(cpu->machine, step->op);
    const unsigned base = info->memory.base_operand;

    if (base != NO_OPERAND && info->operand[base].write)
        cpu_set_word(cpu, step->op->reg[base],
                     addressing.address - step_operand(cpu, step, info->memory.offset_operand) +
                         addressing.advance);
}

static void set_interim(Cpu *cpu, unsigned reg, bool interim)
{
    if (interim)
        regset_add(&cpu->interim, reg);
    else
        regset_remove(&cpu->interim, reg);
}

static void copy_wide(Cpu *cpu, const Step *step)
{
    const unsigned size = MIN(cpu->size[step->d], cpu->size[step->a]);

    memmove(cpu_register(cpu, step->d), step_input(cpu, step, step->a), size);
    memset(cpu_register(cpu, step->d) + size, 0, cpu->size[step->d] - size);
    set_interim(cpu, step->d, regset_has(&cpu->interim, step->a));
}

typedef struct Result {
    Reg reg;
    bool sticky;
    uint8_t bytes[REGISTER_BYTES_LIMIT];
} Result;

typedef struct Wiring {
    ValuePorts ports;
    uint8_t immediate[IMMEDIATE_LIMIT][sizeof(uint32_t)];
    Result result[VALUE_PORT_LIMIT];
    unsigned result_count;
} Wiring;

static void wire(const Cpu *cpu, const Step *step, Wiring *wiring)
{
    const Opcode *info = op_info(cpu->machine, step->op);
    unsigned implicit = info->operand_count;

    wiring->result_count = 0;
    for (unsigned i = 0; info->immediate_count && i < info->operand_count; i++) {
        if (info->operand[i].kind == OPERAND_REGISTER)
            continue;
        uint8_t *bytes = wiring->immediate[info->operand[i].immediate];

        put32(bytes, step_operand(cpu, step, i));
        wiring->ports.in[i] = bytes;
    }
    ACCESS_EACH (access, cpu->machine, step->op) {
        const unsigned port = access->operand == NO_OPERAND ? implicit++ : access->operand;
        const Reg reg = op_register(step->op, access);

        if (port >= VALUE_PORT_LIMIT || (access->operand != NO_OPERAND && access->offset))
            continue;
        wiring->ports.in[port] = step_input(cpu, step, reg);
        if (access->write) {
            Result *result = &wiring->result[wiring->result_count++];

            result->reg = reg;
            result->sticky = access->sticky;
            memset(result->bytes, 0, CELL_BYTES);
            wiring->ports.out[port] = result->bytes;
        }
    }
}

static bool execute_formula(Cpu *cpu, const Step *step, const ValuePlan *formula)
{
    Wiring wiring;

    wire(cpu, step, &wiring);
    wiring.ports.fill = value_is_open(formula) && takes_other_reading(cpu, step) ? OTHER_FILL : 0;
    const ValueStatus status = value_apply(formula, &wiring.ports);

    if (status == VALUE_UNPUBLISHED)
        return execute_hash(cpu, step);
    if (value_is_inferred(formula))
        cpu->bus->remark(cpu, step, REMARK_INFERRED, 0);
    for (const Result *result = wiring.result; result < wiring.result + wiring.result_count;
         result++) {
        uint8_t *bytes = cpu_register(cpu, result->reg);

        if (result->sticky) {
            for (unsigned i = 0; i < cpu->size[result->reg]; i++)
                bytes[i] |= result->bytes[i];
            continue;
        }
        memcpy(bytes, result->bytes, cpu->size[result->reg]);
        set_interim(cpu, result->reg, status == VALUE_INTERIM);
    }
    return true;
}

/* The steps of a sequence update their registers in place; any other reader would expose them. */
static bool exposes_interim(const Cpu *cpu, const Step *step)
{
    if (cpu->lenient || regset_empty(cpu->interim))
        return false;
    ACCESS_EACH (access, cpu->machine, step->op)
        if (access->read && !access->write &&
            regset_has(&cpu->interim, op_register(step->op, access)))
            return true;
    return false;
}

bool execute_vector(Cpu *cpu, const Step *step)
{
    if (step->kind == STEP_SAVE) {
        if (!cpu->sketching || cpu->size[step->d] <= CELL_BYTES)
            memcpy(cpu->saved + cpu->offset[step->d], cpu_register(cpu, step->d),
                   cpu->size[step->d]);
        return true;
    }
    if (cpu->sketching) {
        if (step->kind == STEP_TRANSFER)
            step_advance_base(cpu, step, step_addressing(cpu, step));
        return true;
    }
    if (step->kind == STEP_COPY_WIDE) {
        copy_wide(cpu, step);
        return true;
    }
    if (exposes_interim(cpu, step))
        return cpu_fault(cpu, step, FAULT_INTERIM, 0);
    if (op_has(cpu->machine, step->op, TRAIT_DRAIN) && !check_drain(cpu, step))
        return false;
    if (step->kind == STEP_HASH)
        return execute_hash(cpu, step);
    const Plan *plan = cpu->plans->by_opcode[step->op->opcode];

    return plan->formula ? execute_formula(cpu, step, plan->formula)
                         : execute_transfer(cpu, step, &plan->transfer);
}
