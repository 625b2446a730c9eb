/* The scheduler's passes. Each proposes edits to a program's text, and none is trusted. */
#ifndef SCHEDULE_SCHEDULE_H
#define SCHEDULE_SCHEDULE_H

#include "program/lineage.h"
#include "program/liveness.h"
#include "program/print.h"
#include "program/timing.h"
#include "schedule/permits.h"

typedef struct ScheduleOptions {
    unsigned level; /* 0 to 3 */
    bool serial, bubbles, trust_likely;
    unsigned jobs;
    uint32_t conflict_budget; /* For each question put to exact search; 0 for the default. */
    /* Told of each function finished at level 3, from any thread, one call at a time. */
    void (*progress)(void *context, uint32_t done, uint32_t total);
    void *progress_context;
} ScheduleOptions;

typedef struct ScheduleCounts {
    uint32_t blocks, optimal_blocks;
    uint32_t loops, pipelined_loops, optimal_loops;
    double pipelined_cycles; /* The sum of the pipelined loops' cycles per iteration. */
} ScheduleCounts;

/* By loop, from Pass.first_label: its kernel is optimal, so schedule_blocks leaves that alone. */
typedef struct Settled {
    Arena *arena;
    bool *at;
    uint32_t count, capacity;
} Settled;

typedef struct Pass {
    Arena *arena;
    const Program *program;
    const Liveness *liveness;
    const ScheduleOptions *options;
    const Permits *permits; /* From the user's input, not from an earlier pass's output. */
    const bool *frozen;     /* By function: only make it legal. */
    const bool *tight; /* By block: it must not grow. NULL until some target has left its reach. */
    uint64_t first_label; /* The number in the labels of the first loop; the others count on. */
    Settled *settled;     /* Filled by schedule_loops. */
    Diagnostics *diagnostics;
    ScheduleCounts *counts;
} Pass;

/* Level 2 and up: pipelines loops, and writes each loop's comment. It adds blocks, whose labels
 * start with PIPELINE_LABEL, and always writes bundles; schedule_blocks runs on its result. */
Edits schedule_loops(const Pass *pass);

/* Reorders and packs the operations within each block. Under the `serial` option, it also gives
 * the edits that write the same schedule one plain operation a line. */
Edits schedule_blocks(const Pass *pass, Edits *serial);
/* What schedule_blocks would make of a block that is a loop by itself. */
Rate schedule_loop_rate(const Pass *pass, Arena *scratch, const Lineages *lineages, BlockId block);

#endif
