/* The ways of rewriting one loop that are in the running, each at the lowest interval that it has
 * not yet failed at. */
#ifndef SCHEDULE_LOOP_CANDIDATES_H
#define SCHEDULE_LOOP_CANDIDATES_H

#include "schedule/loop/problem.h"
#include "schedule/loop/rows.h"

enum {
    UNROLL_LIMIT = 4,     /* Before scheduling, */
    UNROLLED_STEPS = 128, /* and to this many operations. */
};

typedef struct Candidate {
    Problem *problem;
    Fitter fitter;
    int32_t interval;
    uint32_t failures;
    Rate potential; /* What no unrolling of its style could beat. */
    bool abandoned;
    bool sharpened; /* Its bounds are the dearer, higher ones. */
} Candidate;

typedef struct Candidates {
    Arena *arena;
    const Site *site;
    uint64_t *memo; /* See fitter_create. */
    bool hurried;   /* Leave out the styles that seldom win. */
    bool misled;    /* The cheaper bounds of one of them were too low. */
    Rate goal;      /* To be beaten. */
    VEC(Candidate *) list;
    VEC(Style) tried;
} Candidates;

void candidates_start(Candidates *self);
/* NULL if none could beat the goal. */
Candidate *candidates_best(const Candidates *self);
/* Adds the styles that might get round a failure to place a problem, or to find it registers. */
void candidates_add_looser(Candidates *self, const Problem *problem);
void candidates_add_thriftier(Candidates *self, const Problem *problem, FileId scarce);
/* Raises a candidate's bounds as far as can be done; returns whether that raised its interval. */
bool candidate_sharpen(Arena *arena, Candidate *candidate);

/* Cycles for each iteration of the input, if it succeeds at its interval. */
Rate candidate_rate(const Candidate *candidate);
/* A rate, made worse by what unrolling must gain to be worth its bytes. */
Rate rate_with_unrolling(Rate rate, unsigned unroll);

#endif
