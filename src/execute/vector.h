/* The steps that are not scalar actions. Each function returns whether execution goes on. */
#ifndef EXECUTE_VECTOR_H
#define EXECUTE_VECTOR_H

#include "execute/cpu.h"
#include "execute/transfer_plan.h"
#include "execute/wiring.h"

typedef struct Plan {
    uint8_t kind; /* STEP_TRANSFER, STEP_FORMULA or STEP_HASH; 0 until it is compiled. */
    TransferPlan transfer;
    const Wiring *wiring;
} Plan;

Plans *plans_create(Arena *arena, const Machine *machine);
/* For an opcode with ACTION_OTHER. */
const Plan *plan_of(Plans *plans, OpcodeId opcode);

void execute_copy(Cpu *cpu, const Step *step);
/* For STEP_TRANSFER, STEP_FORMULA and STEP_HASH. */
bool execute_vector(Cpu *cpu, const Step *step);
bool execute_transfer(Cpu *cpu, const Step *step, const TransferPlan *plan);
bool execute_hash(Cpu *cpu, const Step *step);
/* Remarks on it if memory has changed since the gather that the step drains. */
bool check_drain(Cpu *cpu, const Step *step);

/* Whether it changes no register, no memory and no flow of control, as a prefetch does not. */
bool acts_outside_the_model(const Machine *machine, OpcodeId opcode);

/* Undocumented bytes are 0 in one reading, and this in the other. */
enum { OTHER_FILL = 0x5b };
/* For a step whose result is in part undocumented. */
bool takes_other_reading(Cpu *cpu, const Step *step);

/* An immediate or a label. */
static inline uint32_t step_immediate(const Opcode *info, const Step *step, unsigned operand)
{
    const unsigned index = info->operand[operand].immediate;

    return (uint32_t)step->op->imm[index] + (index + 1 == info->immediate_count ? step->extra : 0);
}

/* One of those, or an `a` register. */
static inline uint32_t step_operand(const Cpu *cpu, const Step *step, unsigned operand)
{
    const Opcode *info = op_info(cpu->machine, step->op);

    return info->operand[operand].kind == OPERAND_REGISTER
               ? cell_word(step_cells(cpu, step), step->op->reg[operand])
               : step_immediate(info, step, operand);
}

/* What an access does with its base register. */
typedef struct Addressing {
    uint32_t base, address, advance;
    bool counted; /* The advance is also how many bytes are moved. */
    bool advances;
} Addressing;

static inline Addressing step_addressing(const Cpu *cpu, const Step *step)
{
    const Opcode *info = op_info(cpu->machine, step->op);
    const Memory *memory = &info->memory;
    const uint8_t *cells = step_cells(cpu, step);
    const uint32_t base = cell_word(cells, step->a) + step->a_plus;
    Addressing result = {
        .base = base,
        .address = base + cell_word(cells, step->b) + step->b_plus,
        .advance = memory->step,
        .advances = step->a != ZERO_REG && info->operand[memory->base_operand].write,
    };

    if (memory->step_operand == NO_OPERAND)
        return result;
    const int32_t asked = (int32_t)step_operand(cpu, step, memory->step_operand);

    result.counted = memory->step != 0;
    result.advance = (uint32_t)(result.counted ? MIN(MAX(asked, 0), memory->step) : asked);
    return result;
}

static inline void step_advance_base(Cpu *cpu, const Step *step, Addressing addressing)
{
    if (addressing.advances)
        cpu_set_word(cpu, step->a, addressing.base + addressing.advance);
}

#endif
