/* A finished software pipeline: registers for a modulo schedule, and the code that it stands for.
 *
 * Iteration i issues a step at time[step] + i * interval. With S stages, the prologue is every
 * cycle before (S - 1) * interval; one pass of the kernel is the next `copies` intervals; and the
 * epilogue is what remains of the iterations begun. Instance j of a web has the same register as
 * instance j + copies, so that every pass is the same code. */
#ifndef SCHEDULE_LOOP_KERNEL_H
#define SCHEDULE_LOOP_KERNEL_H

#include "schedule/loop/pressure.h"

typedef VEC(Packet) Packets;

typedef struct Kernel {
    const Problem *problem;
    const int32_t *time;
    int32_t interval, stages, copies;
    Reg *reg;    /* [web * copies + instance % copies]; NO_REG if only the prologue needs it. */
    Row *cycles; /* For each cycle of a pass, its steps in a serial order. */
    /* By register: the instance that it holds when the first pass starts, or a web of NONE. */
    struct Holder {
        uint32_t web;
        int32_t instance;
    } holder[REG_LIMIT];
    Packets prologue, body, epilogue;
    Reg spare;                   /* An `a` register that holds nothing between passes, or NO_REG. */
    Rate rate;                   /* As measured, for each iteration of the input. */
    uint32_t bytes, total_bytes; /* Of the body; with the prologue and epilogue. */
} Kernel;

/* Both return false if they run out of registers, and say in which file. */
bool kernel_colour(Arena *arena, const Table *table, int32_t most_copies, Kernel *kernel,
                   FileId *scarce);
bool kernel_write(Arena *arena, Kernel *kernel, FileId *scarce);

/* How many of the input's iterations the prologue and epilogue do between them, and one pass. */
static inline uint32_t kernel_ramp_iterations(const Kernel *kernel)
{
    return (uint32_t)(kernel->stages - 1) * kernel->problem->style.unroll;
}

static inline uint32_t kernel_pass_iterations(const Kernel *kernel)
{
    return (uint32_t)kernel->copies * kernel->problem->style.unroll;
}

/* Adds operations that are in a serial order, as one bundle if they fit. */
void packets_add(Arena *arena, const Site *site, Packets *packets, const Op *ops, unsigned count);
void packets_issue(Scoreboard *board, const Machine *machine, const Packets *packets);

#endif
