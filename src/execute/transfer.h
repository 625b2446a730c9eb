/* What the kinds of vector access share. */
#ifndef EXECUTE_TRANSFER_H
#define EXECUTE_TRANSFER_H

#include "execute/vector.h"

typedef struct Transfer {
    Cpu *cpu;
    const Step *step;
    const TransferPlan *plan;
    uint32_t address;
    unsigned size; /* In memory. */
} Transfer;

static inline const uint8_t *transfer_input(const Transfer *t, unsigned operand)
{
    return step_input(t->cpu, t->step, t->step->op->reg[operand]);
}

static inline uint8_t *transfer_output(const Transfer *t, unsigned operand)
{
    cpu_set_interim(t->cpu, t->step->op->reg[operand], false);
    return cpu_register(t->cpu, t->step->op->reg[operand]);
}

static inline uint32_t transfer_aligned(const Transfer *t, uint32_t address, unsigned size)
{
    if (address & (size - 1))
        t->cpu->bus->remark(t->cpu, t->step, REMARK_UNALIGNED, address);
    return address & ~(size - 1);
}

static inline uint64_t transfer_flags(const Transfer *t)
{
    const unsigned mask = t->plan->mask;

    return mask == NO_OPERAND ? UINT64_MAX : get64(transfer_input(t, mask));
}

static inline uint32_t element_extended(TransferPlan plan, uint32_t element)
{
    const uint32_t sign = (uint32_t)plan.is_signed << (8 * plan.bytes - 1);

    return (element ^ sign) - sign;
}

/* indexed.c */
bool transfer_gather(const Transfer *t);
bool transfer_scatter(const Transfer *t);
bool transfer_increment(const Transfer *t);

#endif
