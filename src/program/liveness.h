/* The registers whose values a schedule must preserve. All are live at calls, barriers and exits,
 * but for the scratch registers at the returns of a global function. */
#ifndef PROGRAM_LIVENESS_H
#define PROGRAM_LIVENESS_H

#include "program/program.h"

typedef struct Liveness {
    RegSet *in, *out;       /* By block. `out` holds after its last bundle, a return included. */
    RegSet *dead_at_return; /* By function: what the ABI lets a schedule borrow there. */
} Liveness;

/* Pinned and reserved registers are live everywhere. Machine.loop_state is live only in functions
 * that read or write it by name: elsewhere it holds code addresses, which any schedule moves. */
Liveness liveness_compute(Arena *arena, const Program *program);
/* The same for a rewritten program, with more registers live at the start of each block, and with
 * what was dead at each function's returns in the original. */
Liveness liveness_compute_keeping(Arena *arena, const Program *program, const RegSet *kept,
                                  const RegSet *dead_at_return);

/* What is live before `count` operations that issue together, given what is live after. */
RegSet liveness_before(const Machine *machine, const Op *ops, unsigned count, RegSet after);

#endif
