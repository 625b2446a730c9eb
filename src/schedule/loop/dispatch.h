/* The code around a pipeline that shares a loop's iterations between it and the original. */
#ifndef SCHEDULE_LOOP_DISPATCH_H
#define SCHEDULE_LOOP_DISPATCH_H

#include "schedule/loop/kernel.h"

/* The most cycles that a loop may lose at any trip count. */
enum { SLOWDOWN_LIMIT = 3 };

/* In the order of the text: guard, count, the prologue, start, the kernel, the epilogue, leave, and
 * the original loop. The packets' labels are left to the writer. */
typedef struct Dispatch {
    Packets companions; /* What shared a bundle with the loop instruction. */
    Packets guard;      /* Its branches go to the original; empty if the count is known to do. */
    Packets count, start;
    Packets leave; /* It puts a borrowed counter back, or may go to the original's end. */
    Reg remaining; /* What the original loop instruction counts; NO_REG if it can never run. */
} Dispatch;

/* `listed` is the rate that the original will have. Returns NULL, or why the pipeline won't pay. */
const char *dispatch_plan(Arena *arena, const Kernel *kernel, Rate listed, Dispatch *dispatch);

#endif
