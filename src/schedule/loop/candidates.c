#include "schedule/loop/candidates.h"

enum { UNROLL_GAIN = 2 }; /* The percentage that each doubling must save. */

Rate candidate_rate(const Candidate *candidate)
{
    return (Rate){(uint32_t)candidate->interval + candidate->problem->extra_cycles,
                  candidate->problem->style.unroll};
}

Rate rate_with_unrolling(Rate rate, unsigned unroll)
{
    return (Rate){rate.cycles * (100 + UNROLL_GAIN * (unsigned)__builtin_ctz(unroll)),
                  rate.iterations * 100};
}

static Rate promise(const Candidate *candidate)
{
    return rate_with_unrolling(candidate_rate(candidate), candidate->problem->style.unroll);
}

static Rate larger(Rate a, Rate b)
{
    return rate_less(a, b) ? b : a;
}

/* Unrolling thins out the pipeliner's own operations, and chains of pointer updates. */
static Rate potential_of(Arena *arena, const Problem *problem)
{
    const Rate floor = larger(problem_floor(arena, problem), (Rate){1, 1});

    if (problem->style.shares_shifts)
        return (Rate){1, 1}; /* The settings thin out too, so nothing more is claimed. */
    for (uint32_t i = 0; i < problem->cycle.count; i++) {
        const Step *step = &problem->steps.at[problem->graph.edges.at[problem->cycle.at[i]].from];

        if (!step->advance && step->origin != NONE)
            return larger(floor, problem->recurrence);
    }
    return floor;
}

static void start_at_bound(Arena *arena, Candidate *candidate)
{
    const Problem *problem = candidate->problem;
    const unsigned unroll = problem->style.unroll;
    const uint32_t rows = rate_whole_cycles(problem->resource, unroll) - problem->extra_cycles;
    const uint32_t interval = MAX(rows, rate_whole_cycles(problem->recurrence, unroll));

    candidate->interval = MAX(candidate->interval, (int32_t)interval);
    candidate->potential = potential_of(arena, problem);
}

static bool pointers_limit(const Problem *problem)
{
    for (uint32_t i = 0; i < problem->cycle.count; i++)
        if (problem->steps.at[problem->graph.edges.at[problem->cycle.at[i]].from].advance)
            return rate_less(problem->resource, problem->recurrence);
    return false;
}

static Style with_pointers(Style style, Pointers pointers)
{
    style.pointers = (uint8_t)pointers;
    return style;
}

/* Adds with it the styles that might lower its bound. False if there is no such problem. */
static bool add_candidate(Candidates *self, Style style)
{
    for (uint32_t i = 0; i < self->tried.count; i++)
        if (!memcmp(&self->tried.at[i], &style, sizeof style))
            return false;
    VEC_PUSH(self->arena, self->tried, style);
    Candidate candidate = {.problem = problem_create(self->arena, self->site, style),
                           .interval = 1};
    if (!candidate.problem)
        return false;
    candidate.fitter = fitter_create(self->arena, &candidate.problem->graph, self->memo);
    start_at_bound(self->arena, &candidate);
    VEC_PUSH(self->arena, self->list,
             (Candidate *)arena_copy(self->arena, &candidate, 1, sizeof candidate));
    if (pointers_limit(candidate.problem))
        add_candidate(self, with_pointers(style, POINTERS_SPLIT));
    style.eager = true;
    if (candidate.problem->passed_over &&
        rate_less(candidate.problem->resource, candidate.problem->recurrence))
        add_candidate(self, style);
    return true;
}

Candidate *candidates_best(const Candidates *self)
{
    Candidate *best = NULL;

    for (uint32_t i = 0; i < self->list.count; i++) {
        Candidate *candidate = self->list.at[i];

        if (!candidate->abandoned &&
            rate_less(promise(candidate), best ? promise(best) : self->goal))
            best = candidate;
    }
    return best;
}

static bool worth_unrolling(const Candidates *self, unsigned unroll, Rate potential)
{
    const Candidate *best = candidates_best(self);

    return !self->site->borrows && unroll <= UNROLL_LIMIT &&
           unroll * self->site->steps.count <= UNROLLED_STEPS &&
           rate_less(rate_with_unrolling(potential, unroll), best ? promise(best) : self->goal);
}

static void add_unrolled(Candidates *self, Style style, Rate potential)
{
    for (style.unroll = 2; worth_unrolling(self, style.unroll, potential); style.unroll *= 2)
        add_candidate(self, style);
}

/* A vector access may fit other slots in the mode that the input gave it. */
static bool input_may_be_better(const Site *site, const Problem *folded)
{
    for (uint32_t i = 0; i < problem_staged_steps(folded); i++) {
        const OpId origin = folded->steps.at[i].origin;

        if (origin == NONE || (permitted_slots(site->permits, &site->program->ops.at[origin]) &
                               ~folded->graph.nodes.at[i].slots))
            return true;
    }
    return rate_less(folded->resource, folded->recurrence);
}

void candidates_start(Candidates *self)
{
    const Style plain = {.unroll = 1};
    const bool folded = add_candidate(self, with_pointers(plain, POINTERS_FOLDED));

    if (!folded || (!self->hurried && input_may_be_better(self->site, self->list.at[0]->problem))) {
        const Rate bound = folded ? problem_bound(self->list.at[0]->problem) : (Rate){1, 0};
        const uint32_t count = self->list.count, tried = self->tried.count;

        if (add_candidate(self, plain) &&
            !rate_less(problem_bound(self->list.at[count]->problem), bound)) {
            self->list.count = count;
            self->tried.count = tried;
        }
    }
    for (uint32_t i = 0, count = self->list.count; i < count; i++)
        add_unrolled(self, self->list.at[i]->problem->style, self->list.at[i]->potential);
    if (self->list.count &&
        !regset_empty(regset_and(self->site->effects.writes, self->site->machine->shift_amount))) {
        Style style = self->list.at[0]->problem->style;

        style.shares_shifts = true;
        add_unrolled(self, style, (Rate){1, 1});
    }
}

void candidates_add_looser(Candidates *self, const Problem *problem)
{
    if (problem->style.pointers == POINTERS_FOLDED && !self->hurried)
        add_candidate(self, with_pointers(problem->style, POINTERS_SPLIT));
}

/* Two ways out when a file is short of registers: hoist less, or rename nothing in it. */
void candidates_add_thriftier(Candidates *self, const Problem *problem, FileId scarce)
{
    Style style = problem->style;
    bool hoists = false;

    if (style.unroll > 1)
        return;
    for (uint32_t i = 0; i < problem->hoisted.count; i++)
        hoists |=
            op_info(self->site->machine, &problem->hoisted.at[i].op)->operand[0].file == scarce;
    style.thrift += 2;
    if (hoists)
        add_candidate(self, style);
    style = problem->style;
    if (scarce == FILE_AR && problem->before.count)
        add_candidate(self, with_pointers(style, POINTERS_KEPT));
    style.fixed_files |= (uint8_t)(1U << scarce);
    add_candidate(self, style);
}

bool candidate_sharpen(Arena *arena, Candidate *candidate)
{
    Problem *problem = candidate->problem;
    const int32_t interval = candidate->interval;

    if (candidate->sharpened)
        return false;
    candidate->sharpened = true;
    const uint32_t extra = problem->extra_cycles * BOUND_SCALE;
    const uint32_t exact =
        least_bundles(&candidate->fitter, BOUND_SCALE, problem->resource.cycles - extra) + extra;
    if (exact > problem->resource.cycles) {
        problem->resource.cycles = exact;
        problem->limit = arena_printf(arena, "%s, as the formats combine them", problem->limit);
    }
    bounds_count_lone(arena, problem);
    start_at_bound(arena, candidate);
    return candidate->interval > interval;
}
