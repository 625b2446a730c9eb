/* The candidate that promises most is tried next, so the first success is the best. */
#include "schedule/loop/search.h"

#include "schedule/loop/attempt.h"

enum {
    PIPELINE_GAIN = 2, /* The percentage that pipelining must save; */
    HURRIED_GAIN = 10, /* most of a compiler's loops are not hot. */
    TIRED_STRIDE = 12, /* Once the fuel is spent, an interval grows by this share of itself. */
};

static const Effort light = {
    .patience = 1, .persistence = 2, .squeezes = 2, .rounds = 1, .moves = 2, .attempts = 24};
static const Effort usual = {.patience = 1,
                             .persistence = 24,
                             .squeezes = 2,
                             .rounds = 6,
                             .moves = 40,
                             .attempts = 40,
                             .fuel = 4000};
static const Effort thorough = {.patience = 12,
                                .persistence = 100,
                                .squeezes = 4,
                                .rounds = 10,
                                .moves = 400,
                                .attempts = 60,
                                .fuel = 200000};

typedef struct Search {
    Bench bench;
    Candidates candidates;
    Outcome *outcome;
    /* By unrolling: why its first interval that is not known to be impossible failed. */
    Standing doubt[UNROLL_LIMIT + 1];
} Search;

/* Failures lengthen the strides. An unrolled body is given up sooner, as its gain is small. */
static void note_failure(Search *self, Candidate *candidate, Standing standing)
{
    Outcome *outcome = self->outcome;
    const unsigned unroll = candidate->problem->style.unroll;

    if (self->doubt[unroll] == STANDING_OPTIMAL &&
        (!outcome->pipelined || rate_less(candidate_rate(candidate), outcome->kernel.rate))) {
        self->doubt[unroll] = standing;
        outcome->scarce = standing == STANDING_REGISTERS ? self->bench.scarce : outcome->scarce;
    }
    candidate->interval += 1 + (int32_t)++candidate->failures / 3;
    if (standing == STANDING_REGISTERS && bench_is_tired(&self->bench))
        candidate->interval += candidate->interval / TIRED_STRIDE;
    candidate->abandoned = unroll > 1 && candidate->failures > 1;
}

/* Keeps a kernel if it is the best so far; returns whether the search is over. */
static bool consider(Search *self, Candidate *candidate, const Kernel *kernel)
{
    const Site *site = self->bench.site;
    const unsigned unroll = kernel->problem->style.unroll;
    Outcome *outcome = self->outcome;
    Dispatch dispatch;

    if (!rate_less(kernel->rate, self->candidates.goal) ||
        (outcome->pipelined && kernel->bytes >= outcome->kernel.bytes)) {
        candidate->abandoned = true;
        return false;
    }
    const char *refusal = dispatch_plan(self->bench.arena, kernel, outcome->listed, &dispatch);
    if (refusal) {
        /* A slower kernel has fewer stages, and may pay where this does not. */
        outcome->refusal = outcome->pipelined ? NULL : refusal;
        note_failure(self, candidate, STANDING_TRIPS);
        return self->candidates.hurried && unroll == 1;
    }
    outcome->refusal = NULL;
    outcome->pipelined = candidate->abandoned = true;
    outcome->kernel = *kernel;
    outcome->dispatch = dispatch;
    /* An equal rate is still of interest, if it might fit the loop buffer. */
    self->candidates.goal = rate_with_unrolling(kernel->rate, unroll);
    self->candidates.goal.cycles++;
    return !site->loop || kernel->bytes <= site->machine->loop_buffer_bytes || kernel->copies == 1;
}

/* Returns whether the search is over. */
static bool try_candidate(Search *self, Candidate *candidate)
{
    const int32_t interval = candidate->interval;
    Kernel kernel;

    if (self->candidates.misled && candidate_sharpen(self->bench.arena, candidate)) {
        candidates_add_looser(&self->candidates, candidate->problem);
        return false;
    }
    Arena *arena = arena_child(self->bench.arena);
    switch (attempt_kernel(&self->bench, arena, candidate, &kernel)) {
    case ATTEMPT_BUILT:
        return consider(self, candidate, &kernel);
    case ATTEMPT_IMPOSSIBLE:
        self->candidates.misled = true;
        candidate->interval = MAX(candidate->interval, interval + 1);
        candidates_add_looser(&self->candidates, candidate->problem);
        break;
    case ATTEMPT_NOT_PLACED:
        note_failure(self, candidate, STANDING_NOT_FOUND);
        candidates_add_looser(&self->candidates, candidate->problem);
        break;
    case ATTEMPT_NO_REGISTERS:
        note_failure(self, candidate, STANDING_REGISTERS);
        candidates_add_thriftier(&self->candidates, candidate->problem, self->bench.scarce);
        break;
    case ATTEMPT_TOO_LARGE:
        note_failure(self, candidate, STANDING_SIZE);
        break;
    }
    arena_destroy(arena);
    return false;
}

/* Chooses the bounds to show, and returns the least potential of any style. */
static Rate choose_problem(const Candidates *candidates, Outcome *outcome)
{
    Rate potential = candidates->list.at[0]->potential;

    outcome->problem =
        outcome->pipelined ? outcome->kernel.problem : candidates->list.at[0]->problem;
    for (uint32_t i = 0; i < candidates->list.count; i++) {
        const Candidate *candidate = candidates->list.at[i];

        if (rate_less(candidate->potential, potential))
            potential = candidate->potential;
        if (candidate->problem->style.unroll <= outcome->problem->style.unroll &&
            rate_less(problem_bound(candidate->problem), problem_bound(outcome->problem)))
            outcome->problem = candidate->problem;
    }
    return potential;
}

/* Why a loop that is above its potential is no faster. */
static Standing standing_at(const Search *self, Rate rate, unsigned unroll)
{
    const Problem *problem = self->outcome->problem;

    for (unsigned i = 1; i <= unroll; i++)
        if (self->doubt[i] != STANDING_OPTIMAL)
            return self->doubt[i];
    /* A recurrence might have hidden the extra cycles, which the rows do not show. */
    if (problem->extra_cycles &&
        rate_whole_cycles(problem_bound(problem), unroll) < rate_whole_cycles(rate, unroll))
        return STANDING_NOT_FOUND;
    for (uint32_t i = 0; i < self->candidates.list.count; i++) {
        const Candidate *candidate = self->candidates.list.at[i];

        if (candidate->problem->style.unroll <= unroll &&
            rate_less(candidate_rate(candidate), rate))
            return STANDING_SMALL_GAIN;
    }
    return self->bench.proved ? STANDING_PROVED : STANDING_WHOLE;
}

static void judge(const Search *self)
{
    Outcome *outcome = self->outcome;
    const Rate rate = outcome->pipelined ? outcome->kernel.rate : outcome->listed;
    const Rate potential = choose_problem(&self->candidates, outcome);

    if (rate_less(rate, problem_bound(outcome->problem)) && rate_less(rate, potential))
        outcome->refusal = "it already beats what confirmed placements allow";
    outcome->standing = rate_less(potential, rate)
                            ? standing_at(self, rate, outcome_unroll(outcome))
                            : STANDING_OPTIMAL;
}

/* A compiler writes thousands of scalar loops that a branch closes, and must not be kept waiting.
 */
static bool looks_compiled(const Site *site)
{
    return site->branch &&
           regset_empty(regset_and(site->effects.writes, site->machine->files[FILE_VEC].members));
}

void loop_search(Arena *arena, const Site *site, const ScheduleOptions *options, uint64_t *memo,
                 Outcome *outcome)
{
    const bool hurried = options->level < 3 && looks_compiled(site);
    const Rate goal = {outcome->listed.cycles *
                           (hurried ? 100U - HURRIED_GAIN : 100U - PIPELINE_GAIN),
                       outcome->listed.iterations * 100};
    Search self = {.bench = {.arena = arena, .site = site, .options = options},
                   .candidates = {.arena = arena, .site = site, .hurried = hurried, .goal = goal},
                   .outcome = outcome};

    self.candidates.memo = memo;
    self.bench.effort = hurried ? light : options->level < 3 ? usual : thorough;
    candidates_start(&self.candidates);
    for (uint32_t left = self.bench.effort.attempts; left > 0; left--) {
        Candidate *candidate = candidates_best(&self.candidates);

        if (!candidate || try_candidate(&self, candidate))
            break;
    }
    if (self.candidates.list.count)
        judge(&self);
}
