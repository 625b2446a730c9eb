/* What limits a loop of one block, for those who explain it without changing it. */
#ifndef SCHEDULE_LOOP_ANALYSIS_H
#define SCHEDULE_LOOP_ANALYSIS_H

#include "program/lineage.h"
#include "program/timing.h"
#include "schedule/graph.h"
#include "schedule/permits.h"

/* The least cycles per iteration of the operations as they stand, with registers renamed freely.
 * Rewriting pointers or removing copies can beat them. */
typedef struct LoopBounds {
    Rate resource, recurrence; /* In lowest terms; no recurrence is 0 cycles. */
    const char *limit;         /* What sets the resource bound: "slot 2". */
    VEC(OpId) chain;     /* The longest recurrence; each feeds the next, the last the first. */
    const char *through; /* What carries the chain between iterations: "a3", "memory". */
    const char *advice;  /* "these two accesses may alias: add noalias a2, a3", or NULL. */
} LoopBounds;

/* For a block that is its own loop head or branch target; the lineages are its function's.
 * Returns NULL, or why the loop cannot be analysed: "its body has a barrier". */
const char *loop_analyse(Arena *arena, const Permits *permits, const Lineages *lineages,
                         BlockId block, LoopBounds *bounds);

/* The bounds of any graph. Here the chain holds edge numbers, and has no carrier or advice. */
LoopBounds graph_bounds(Arena *arena, const Graph *graph);

typedef enum LoopRole {
    LOOP_PLAIN,
    LOOP_KERNEL,    /* The steady state of a loop that `schedule` pipelined. */
    LOOP_REMAINDER, /* The original that follows a kernel, for short counts and leftovers. */
} LoopRole;

/* Both take the first block of a loop's body, and read the answer from the code, not comments. */
LoopRole loop_role(const Program *program, BlockId block);
/* How many of the original's iterations one pass does: 1, but for an unrolled kernel. */
uint32_t loop_pass_iterations(const Program *program, BlockId block);

#endif
