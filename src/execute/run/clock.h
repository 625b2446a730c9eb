/* Counts a run's cycles. A block takes the same time whenever it is entered with the same results
 * in flight, so the pipeline model is asked once for each such passage, which is then counted. */
#ifndef EXECUTE_RUN_CLOCK_H
#define EXECUTE_RUN_CLOCK_H

#include "execute/run.h"
#include "program/timing.h"

/* The rules, and then these. */
typedef enum Cause {
    CAUSE_OFF_CORE = RULE_COUNT,
    CAUSE_WRITE_BUFFER,
    CAUSE_BRANCH,
    CAUSE_DIVIDE,
    CAUSE_COUNT,
} Cause;

typedef struct Flight {
    Reg reg;
    uint8_t cycles_left, rule;
} Flight;

typedef struct Pipeline {
    const Flight *flights;
    uint32_t count;
} Pipeline;

/* One bundle of a passage; its cycles count from the passage's start. */
typedef struct Beat {
    uint32_t issue;
    Stall stall;
} Beat;

typedef struct Passage {
    uint64_t count;
    uint32_t cycles;
    uint32_t idle; /* The cycles that a taken branch put before it. */
    const Program *program;
    const Block *block;
    Pipeline entry, exit;
    Beat *beats;
    struct Passage *sibling;      /* Another through the same block. */
    struct Passage *followers[2]; /* What came next last time, by whether a branch was taken. */
} Passage;

typedef struct Wait {
    const Program *program;
    uint32_t order; /* Of the program among the files. */
    Span span;
    uint32_t cause;
    uint64_t cycles;
} Wait;

typedef struct Clock {
    Arena *arena;
    const Machine *machine;
    const Program *const *programs;
    uint64_t cycle; /* When the passage in hand started, but for the waits within it. */
    uint64_t bundles, operations;
    VEC(Wait) waits;
    uint32_t merged_waits;
    uint64_t *drained; /* A ring: when each entry of the write buffer is free again. */
    uint32_t oldest;
} Clock;

Clock clock_start(Arena *arena, const Program *const *programs);
/* Finds the passage among those of its block, or adds it. */
Passage *clock_passage(Clock *clock, Passage **known, const Program *program, BlockId block,
                       Pipeline entry, uint32_t idle);
uint64_t clock_issue_cycle(const Clock *clock, const Passage *passage, BundleId bundle);

/* Off-core waits hold the whole pipeline, so they leave every passage as it is. */
void clock_load_off_core(Clock *clock, const Passage *passage, const Op *op);
void clock_store_off_core(Clock *clock, const Passage *passage, BundleId bundle, const Op *op);
void clock_fence(Clock *clock, const Passage *passage, BundleId bundle, const Op *op);

void clock_note_wait(Clock *clock, const Program *program, const Op *op, unsigned cause,
                     uint64_t cycles);
/* Enters `times` runs of the first `bundles` of a passage in the totals. */
void clock_account(Clock *clock, const Passage *passage, uint32_t bundles, uint64_t times);
void clock_report(Clock *clock, RunResult *result);

#endif
