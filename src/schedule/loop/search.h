/* Finds the fastest pipeline for a loop, over every way of rewriting its body. */
#ifndef SCHEDULE_LOOP_SEARCH_H
#define SCHEDULE_LOOP_SEARCH_H

#include "schedule/loop/dispatch.h"
#include "schedule/schedule.h"

/* Why a loop is no faster than it is. */
typedef enum Standing {
    STANDING_OPTIMAL,    /* It is at its bound. */
    STANDING_WHOLE,      /* No lower interval is possible without unrolling further, */
    STANDING_PROVED,     /* as exact search showed. */
    STANDING_SMALL_GAIN, /* What is left to gain is not worth the bytes. */
    STANDING_REGISTERS,
    STANDING_SIZE,
    STANDING_TRIPS,
    STANDING_NOT_FOUND,
} Standing;

typedef struct Outcome {
    Rate listed;            /* The loop's rate if it is left to the block scheduler. */
    const Problem *problem; /* The one with the lowest bound, unless another was pipelined. */
    bool pipelined;
    Kernel kernel;
    Dispatch dispatch;
    Standing standing;
    FileId scarce;       /* With STANDING_REGISTERS. */
    const char *refusal; /* If not NULL, it says why in place of the standing. */
} Outcome;

/* The site must have been prepared, and `listed` set. The memo is that of fitter_create. */
void loop_search(Arena *arena, const Site *site, const ScheduleOptions *options, uint64_t *memo,
                 Outcome *outcome);

/* How far the body was unrolled before it was scheduled. */
static inline unsigned outcome_unroll(const Outcome *outcome)
{
    return outcome->pipelined ? outcome->kernel.problem->style.unroll : 1;
}

#endif
