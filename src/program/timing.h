/* The interlocked pipeline: when each bundle issues, and why it waits. */
#ifndef PROGRAM_TIMING_H
#define PROGRAM_TIMING_H

#include "program/territory.h"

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
    RegSet written; /* What has been issued to since its user last emptied this. */
} Scoreboard;

/* After so many idle cycles, nothing is in flight. */
enum { DRAIN_CYCLES = 2 * STAGE_LIMIT };

/* Issues `count` operations together, the first of which is known as `first` in stalls. A relaxed
 * line issues as its expansion, but only the wait for earlier lines is returned as its stall. The
 * jump of a far branch is left to branch_penalty. A division adds Machine.divide_cycles. */
Stall scoreboard_issue(Scoreboard *board, const Machine *machine, const Op *ops, unsigned count,
                       OpId first);

/* The further cycles that a branch or jump costs when it is taken. */
uint32_t branch_penalty(const Machine *machine, const Op *op);

/* Cycles per iteration, as a fraction, since the stalls may repeat only every few iterations. */
typedef struct Rate {
    uint32_t cycles, iterations;
} Rate;

Rate rate_lowest_terms(uint64_t cycles, uint64_t iterations);

static inline uint32_t rate_ceiling(Rate rate)
{
    return (rate.cycles + rate.iterations - 1) / rate.iterations;
}

/* Hazards followed along every edge. A call leaves the pipeline empty when it returns. */
typedef struct Timing Timing;

Timing *timing_compute(Arena *arena, const Program *program, unsigned jobs);
/* The same answers, for the bundles and blocks of one territory only. */
Timing *timing_compute_territory(Arena *arena, const Program *program, const Territory *territory);
/* The worst stall of a bundle over the paths that reach it. */
Stall timing_stall(const Timing *timing, BundleId bundle);
/* A block's cycles, with the stalls of its worst way in and the cost of its worst way out. */
uint32_t timing_block_cycles(const Timing *timing, BlockId block);
/* Sets the board to cycle 0, with every result that may be in flight when the block starts. */
void timing_block_entry(const Timing *timing, BlockId block, Scoreboard *board);

/* What leaving a block costs: the penalty of a taken branch, and whether it waits out a call. */
typedef struct BlockExit {
    uint32_t taken_penalty;
    bool calls;
} BlockExit;

BlockExit block_exit(const Program *program, const Block *block);
/* The cycles that leaving a block for `to`, which may be NONE, adds. */
uint32_t block_exit_cycles(const Program *program, const Block *block, BlockId to);
void scoreboard_issue_block(Scoreboard *board, const Program *program, const Block *block);
/* Runs a block on the board, and leaves it for `to`, which may be NONE. */
void scoreboard_run_block(Scoreboard *board, const Program *program, BlockId block, BlockId to);
/* The cycles of running these blocks once, in this order, from an empty pipeline. */
uint32_t timing_path_cycles(const Program *program, const BlockId *blocks, uint32_t count);
/* The steady state of running these blocks in this order, again and again; in lowest terms. */
Rate timing_loop_rate(const Program *program, const BlockId *blocks, uint32_t count);

#endif
