/* The interlocked pipeline: when each bundle issues, and why it waits. */
#ifndef PROGRAM_TIMING_H
#define PROGRAM_TIMING_H

#include "program/program.h"

/* The longest wait of one bundle. */
typedef struct Stall {
    uint32_t cycles; /* 0 if it did not wait; the rest then means nothing. */
    OpId producer, consumer;
    Reg reg;
    Rule rule; /* H1 to H4, or RULE_STALL. */
} Stall;

/* All zeros is an empty pipeline at cycle 0. */
typedef struct Scoreboard {
    uint64_t cycle;            /* The earliest that the next bundle can issue. */
    uint64_t ready[REG_LIMIT]; /* A reader at stage R issues at ready - R or later. */
    OpId producer[REG_LIMIT];
    uint8_t rule[REG_LIMIT];
} Scoreboard;

/* Issues `count` operations together, the first of which is known as `first` in stalls. A relaxed
 * line issues as its expansion, but only the wait for earlier lines is returned as its stall. */
Stall scoreboard_issue(Scoreboard *board, const Machine *machine, const Op *ops, unsigned count,
                       OpId first);

/* Cycles per iteration, as a fraction, since the stalls may repeat only every few iterations. */
typedef struct Rate {
    uint32_t cycles, iterations;
} Rate;

/* Hazards followed along every edge. A call leaves the pipeline empty when it returns. */
typedef struct Timing Timing;

Timing *timing_compute(Arena *arena, const Program *program, unsigned jobs);
/* The worst stall of a bundle over the paths that reach it. */
Stall timing_stall(const Timing *timing, BundleId bundle);
/* The cycles of one block, with the stalls of its worst way in. */
uint32_t timing_block_cycles(const Timing *timing, BlockId block);
/* Sets the board to cycle 0, with every result that may be in flight when the block starts. */
void timing_block_entry(const Timing *timing, BlockId block, Scoreboard *board);

/* The steady state of running these blocks in this order, again and again. */
Rate timing_loop_rate(const Program *program, const BlockId *blocks, uint32_t count);

#endif
