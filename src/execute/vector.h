/* The steps that are not scalar actions. Each function returns whether execution goes on. */
#ifndef EXECUTE_VECTOR_H
#define EXECUTE_VECTOR_H

#include "execute/cpu.h"
#include "execute/transfer_plan.h"
#include "execute/values/values.h"

typedef struct Plan {
    uint8_t kind; /* STEP_TRANSFER, STEP_FORMULA or STEP_HASH; 0 until it is compiled. */
    TransferPlan transfer;
    const ValuePlan *formula;
} Plan;

Plans *plans_create(Arena *arena, const Machine *machine);
/* For an opcode with ACTION_OTHER. */
const Plan *plan_of(Plans *plans, OpcodeId opcode);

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

/* An immediate, a label or a register of one word; 0 for NO_OPERAND. */
uint32_t step_operand(const Cpu *cpu, const Step *step, unsigned operand);

/* What an access does with its base register. */
typedef struct Addressing {
    uint32_t address, advance;
    bool counted; /* The advance is also how many bytes are moved. */
} Addressing;

Addressing step_addressing(const Cpu *cpu, const Step *step);
void step_advance_base(Cpu *cpu, const Step *step, Addressing addressing);

#endif
