/* One try at a kernel: one candidate, at one interval. */
#ifndef SCHEDULE_LOOP_ATTEMPT_H
#define SCHEDULE_LOOP_ATTEMPT_H

#include "schedule/loop/candidates.h"
#include "schedule/loop/kernel.h"
#include "schedule/schedule.h"

typedef struct Effort {
    uint32_t patience;      /* Of the placer, for each operation; it grows with each aim. */
    uint32_t persistence;   /* The same, once it has none. */
    uint32_t squeezes;      /* Fresh placements once a file has run out. */
    uint32_t rounds, moves; /* Of tightening; moves for each operation in one. */
    uint32_t attempts;      /* For the whole loop. */
    uint32_t fuel; /* Moves for each operation of the body, after which attempts are brief. */
} Effort;

/* What lasts from one attempt at a loop to the next. */
typedef struct Bench {
    Arena *arena;
    const Site *site;
    const ScheduleOptions *options;
    Effort effort;
    uint64_t spent; /* Moves so far. */
    bool proved;    /* Exact search has ruled an interval out. */
    FileId scarce;  /* The file that last ran out. */
} Bench;

typedef enum Attempt {
    ATTEMPT_BUILT,
    ATTEMPT_IMPOSSIBLE,
    ATTEMPT_NOT_PLACED,
    ATTEMPT_NO_REGISTERS,
    ATTEMPT_TOO_LARGE,
} Attempt;

/* The kernel lives in `arena`. An impossible interval may leave the candidate at a higher one. */
Attempt attempt_kernel(Bench *bench, Arena *arena, Candidate *candidate, Kernel *kernel);

static inline bool bench_is_tired(const Bench *bench)
{
    return bench->spent >= (uint64_t)bench->effort.fuel * bench->site->steps.count;
}

#endif
