/* Schedules one block, given how its neighbours meet it. */
#ifndef SCHEDULE_BLOCK_H
#define SCHEDULE_BLOCK_H

#include "schedule/unpack.h"

enum { ENTRY_LIMIT = 5 };

typedef struct Surroundings {
    /* The ways in, other than from the block itself: first all merged, then an empty pipeline,
     * then as many single ones as there is room for. No two are alike. */
    Pending entry[ENTRY_LIMIT];
    Demand exit[SUCCESSOR_LIMIT];
    unsigned entry_count, exit_count;
    bool loops; /* It is its own successor. */
} Surroundings;

typedef struct BlockResult {
    Packets packets;
    bool changed, optimal;
    Rate rate;           /* If it loops. */
    const Pending *left; /* In flight after it, by the merged way in; NULL if that was not timed. */
} BlockResult;

typedef struct BlockJob {
    Arena *arena;
    const Pass *pass;
    BlockId id;
    const Lineages *lineages;
    const Surroundings *around;
    Rehearsal *rehearsal;
    Diagnostics *diagnostics;
    bool timed_only; /* As in Window. */
} BlockJob;

/* The result is never slower than a legal input, by any of the ways in and out. It has no packets
 * after an error. */
BlockResult block_schedule(const BlockJob *job);

#endif
