/* Each style of rewriting is a candidate, with the lowest interval that it has not yet failed at.
 * The candidate that promises most is tried next, so the first success is the best. */
#include "schedule/loop/search.h"

enum {
    UNROLL_LIMIT = 4,        /* Before scheduling, */
    UNROLLED_STEPS = 128,    /* and to this many operations. */
    PASS_LIMIT = 16,         /* The input's iterations in one pass of a kernel. */
    GROWTH_BASE = 1536,      /* The cap on a pipeline's bytes, */
    GROWTH_PER_STEP = 64,    /* and what each operation of the body adds to it. */
    UNROLL_GAIN = 2,         /* The percentage that each doubling must save, */
    ZERO_OVERHEAD_GAIN = 2,  /* and that pipelining must. */
    BRANCH_CLOSED_GAIN = 10, /* These are mostly a compiler's, and seldom hot. */
    ATTEMPT_LIMIT = 40,
    PLAIN_BYTES = 3,
};

typedef struct Effort {
    uint32_t variations, placements; /* Orders to try; placements of each operation in one. */
    uint32_t rounds, moves;          /* Of tightening; moves for each operation in the first. */
} Effort;

typedef struct Candidate {
    const Problem *problem;
    int32_t interval;
    uint32_t failures;
} Candidate;

typedef struct Search {
    Arena *arena;
    const Site *site;
    const ScheduleOptions *options;
    Outcome *outcome;
    Effort effort;
    VEC(Candidate) candidates;
    uint64_t *memo;
    Rate goal;      /* To be beaten. */
    Rate potential; /* What no style could beat, however far it were unrolled. */
    /* By unrolling: why its first interval that is not known to be impossible failed. */
    Standing doubt[UNROLL_LIMIT + 1];
    bool used_exact;
} Search;

static Rate rate_of(const Candidate *candidate)
{
    return (Rate){(uint32_t)candidate->interval + candidate->problem->extra_cycles,
                  candidate->problem->style.unroll};
}

static Rate weighted(Rate rate, unsigned unroll)
{
    return (Rate){rate.cycles * (100 + UNROLL_GAIN * (unsigned)__builtin_ctz(unroll)),
                  rate.iterations * 100};
}

static Rate promise(const Candidate *candidate)
{
    return weighted(rate_of(candidate), candidate->problem->style.unroll);
}

static uint32_t whole_cycles(Rate rate, unsigned iterations)
{
    return (rate.cycles * iterations + rate.iterations - 1) / rate.iterations;
}

static const Problem *add_candidate(Search *self, Style style)
{
    for (uint32_t i = 0; i < self->candidates.count; i++)
        if (!memcmp(&self->candidates.at[i].problem->style, &style, sizeof style))
            return NULL;
    const Problem *problem = problem_create(self->arena, self->site, style);
    if (!problem)
        return NULL;
    const Rate bound = problem_bound(problem);
    const uint32_t rows =
        MAX(1, whole_cycles(problem->resource, style.unroll) - problem->extra_cycles);
    const uint32_t interval = MAX(rows, whole_cycles(problem->recurrence, style.unroll));
    VEC_PUSH(self->arena, self->candidates, (Candidate){problem, (int32_t)interval, 0});
    /* A recurrence might have hidden the extra cycles, which the rows do not show. */
    if (problem->extra_cycles && interval > rows)
        self->doubt[style.unroll] = STANDING_NOT_FOUND;
    if (!self->outcome->problem || rate_less(bound, problem_bound(self->outcome->problem)))
        self->outcome->problem = problem;
    return problem;
}

static Rate larger(Rate a, Rate b)
{
    return rate_less(a, b) ? b : a;
}

/* Unrolling thins out the pipeliner's own operations, and chains of pointer updates. */
static Rate potential_of(Search *self, const Problem *problem)
{
    const Rate floor = larger(problem_floor(self->arena, problem), (Rate){1, 1});

    for (uint32_t i = 0; i < problem->cycle.count; i++) {
        const Step *step = &problem->steps.at[problem->graph.edges.at[problem->cycle.at[i]].from];

        if (!step->advance && step->origin != NONE)
            return larger(floor, problem->recurrence);
    }
    return floor;
}

static Candidate *most_promising(Search *self)
{
    Candidate *best = NULL;

    for (Candidate *at = self->candidates.at; at < self->candidates.at + self->candidates.count;
         at++)
        if (rate_less(promise(at), best ? promise(best) : self->goal))
            best = at;
    return best;
}

static void add_unrolled(Search *self, Style style, Rate potential)
{
    for (style.unroll = 2; style.unroll <= UNROLL_LIMIT; style.unroll *= 2) {
        const Candidate *best = most_promising(self);

        if (style.unroll * self->site->steps.count > UNROLLED_STEPS ||
            !rate_less(weighted(potential, style.unroll), best ? promise(best) : self->goal))
            return;
        add_candidate(self, style);
    }
}

static void add_styles(Search *self)
{
    static const Pointers order[] = {POINTERS_FOLDED, POINTERS_SPLIT, POINTERS_KEPT};
    Rate potentials[2 * POINTERS_COUNT];

    for (unsigned i = 0; i < 2 * POINTERS_COUNT; i++) {
        const Problem *problem = add_candidate(
            self, (Style){.unroll = 1, .pointers = (uint8_t)order[i / 2], .eager = i % 2});

        if (!problem)
            continue;
        const Rate potential = potentials[self->candidates.count - 1] = potential_of(self, problem);
        if (self->candidates.count == 1 || rate_less(potential, self->potential))
            self->potential = potential;
    }
    for (uint32_t i = 0, count = self->candidates.count; i < count; i++)
        add_unrolled(self, self->candidates.at[i].problem->style, potentials[i]);
}

/* Two ways out when a file is short of registers: hoist nothing, or rename nothing in it. */
static void add_fallbacks(Search *self, const Problem *problem, FileId scarce)
{
    Style style = problem->style;

    if (style.unroll > 1)
        return;
    style.literal = true;
    if (problem->hoisted.count)
        add_candidate(self, style);
    style = problem->style;
    style.fixed_files |= (uint8_t)(1U << scarce);
    add_candidate(self, style);
}

static bool fits_size(const Search *self, const Kernel *kernel)
{
    const Site *site = self->site;
    uint32_t serial_bytes = 0;

    if (kernel->total_bytes > GROWTH_BASE + GROWTH_PER_STEP * site->steps.count ||
        kernel_ramp_iterations(kernel) >= HORIZON)
        return false;
    if (!site->loop || !self->options->serial)
        return true;
    /* Without bundles there is no long form of the loop instruction to fall back on. */
    const Opcode *loop = &site->machine->opcodes[site->kit->loop_unless_zero];
    const Range *reach = &site->machine->ranges[loop->operand[1].range];
    for (uint32_t i = 0; i < kernel->body.count; i++)
        serial_bytes += PLAIN_BYTES * kernel->body.at[i].count;
    return range_holds(reach, serial_bytes + loop->lone_bytes);
}

static bool place(Search *self, Table *table, uint32_t *variation)
{
    while (*variation < self->effort.variations)
        if (table_place(table, (*variation)++, self->effort.placements * (table->count + 4)))
            return true;
    return false;
}

/* Presses harder on whichever file runs out. STANDING_OPTIMAL stands for success. */
static Standing allocate(Search *self, Table *table, Pressure pressure, Kernel *kernel)
{
    const int32_t most_copies = PASS_LIMIT / table->problem->style.unroll;
    Standing standing = STANDING_REGISTERS;

    pressure.moves = self->effort.moves * table->count;
    for (uint32_t round = 0; round < self->effort.rounds; round++) {
        FileId *scarce = &self->outcome->scarce;

        table_tighten(table, &pressure);
        if (kernel_colour(table->arena, table, most_copies, kernel, scarce) &&
            kernel_write(table->arena, kernel, scarce)) {
            if (fits_size(self, kernel))
                return STANDING_OPTIMAL;
            standing = STANDING_SIZE;
        } else
            pressure.weight[*scarce] *= 2;
        pressure.moves += 2 * self->effort.moves * table->count;
    }
    return standing;
}

/* STANDING_OPTIMAL for success, and STANDING_PROVED if the interval is impossible. */
static Standing try_interval(Search *self, const Candidate *candidate, Kernel *kernel)
{
    Table *table = table_create(self->arena, candidate->problem, candidate->interval, self->memo);
    Pressure pressure;
    uint32_t variation = 0;

    if (!pressure_estimate(table, &pressure, &self->outcome->scarce)) {
        add_fallbacks(self, table->problem, self->outcome->scarce);
        return STANDING_REGISTERS;
    }
    if (!place(self, table, &variation)) {
        const Verdict verdict = self->options->level < 3
                                    ? VERDICT_GAVE_UP
                                    : table_solve(table, self->options->conflict_budget);

        self->used_exact |= verdict == VERDICT_IMPOSSIBLE;
        if (verdict != VERDICT_FOUND)
            return verdict == VERDICT_IMPOSSIBLE ? STANDING_PROVED : STANDING_NOT_FOUND;
    }
    const Standing standing = allocate(self, table, pressure, kernel);
    if (standing == STANDING_REGISTERS)
        add_fallbacks(self, table->problem, self->outcome->scarce);
    return standing;
}

static void note_failure(Search *self, uint32_t index, Standing standing)
{
    Candidate *candidate = &self->candidates.at[index];
    const unsigned unroll = candidate->problem->style.unroll;

    if (standing != STANDING_PROVED) {
        candidate->failures++;
        if (self->doubt[unroll] == STANDING_OPTIMAL &&
            (!self->outcome->pipelined ||
             rate_less(rate_of(candidate), self->outcome->kernel.rate)))
            self->doubt[unroll] = standing;
    }
    /* An unrolled body has had its chance once it is no better than a whole interval. */
    candidate->interval += unroll > 1 && candidate->failures > 1
                               ? (int32_t)self->goal.cycles
                               : 1 + (int32_t)candidate->failures / 3;
}

/* Keeps a kernel if it is the best so far; returns whether the search is over. */
static bool consider(Search *self, const Kernel *kernel)
{
    Outcome *outcome = self->outcome;
    Dispatch dispatch;

    if (!rate_less(kernel->rate, self->goal) ||
        (outcome->pipelined && !rate_less(kernel->rate, outcome->kernel.rate) &&
         kernel->bytes >= outcome->kernel.bytes))
        return !outcome->pipelined;
    const char *refusal = dispatch_plan(self->arena, kernel, outcome->listed, &dispatch);
    if (refusal) {
        outcome->refusal = outcome->pipelined ? NULL : refusal;
        return true;
    }
    outcome->pipelined = true;
    outcome->kernel = *kernel;
    outcome->dispatch = dispatch;
    /* An equal rate is still of interest, if it might fit the loop buffer. */
    self->goal = weighted(kernel->rate, kernel->problem->style.unroll);
    self->goal.cycles++;
    return !self->site->loop || kernel->bytes <= self->site->machine->loop_buffer_bytes ||
           kernel->copies == 1;
}

static void judge(const Search *self)
{
    Outcome *outcome = self->outcome;
    const Rate rate = outcome->pipelined ? outcome->kernel.rate : outcome->listed;
    const unsigned unroll = outcome->pipelined ? outcome->kernel.problem->style.unroll : 1;
    bool untried = false;

    outcome->standing = STANDING_OPTIMAL;
    if (!rate_less(self->potential, rate))
        return;
    for (uint32_t i = 0; i < self->candidates.count; i++) {
        const Candidate *candidate = &self->candidates.at[i];

        untried |=
            candidate->problem->style.unroll <= unroll && rate_less(rate_of(candidate), rate);
    }
    for (unsigned i = 1; i <= unroll && outcome->standing == STANDING_OPTIMAL; i++)
        outcome->standing = self->doubt[i];
    if (outcome->standing == STANDING_OPTIMAL)
        outcome->standing = untried            ? STANDING_SMALL_GAIN
                            : self->used_exact ? STANDING_PROVED
                                               : STANDING_WHOLE;
}

void loop_search(Arena *arena, const Site *site, const ScheduleOptions *options, Outcome *outcome)
{
    static const Effort usual = {4, 8, 3, 40}, thorough = {12, 16, 8, 80};
    const uint32_t gain = site->loop ? ZERO_OVERHEAD_GAIN : BRANCH_CLOSED_GAIN;
    Search self = {
        .arena = arena,
        .site = site,
        .options = options,
        .outcome = outcome,
        .effort = options->level < 3 ? usual : thorough,
        .goal = {outcome->listed.cycles * (100 - gain), outcome->listed.iterations * 100}};
    Candidate *candidate;

    add_styles(&self);
    for (unsigned attempts = 0; attempts < ATTEMPT_LIMIT && (candidate = most_promising(&self));
         attempts++) {
        const uint32_t index = (uint32_t)(candidate - self.candidates.at);
        Kernel kernel;

        self.memo = self.memo ? self.memo : NEW(arena, uint64_t, MEMO_SIZE);
        const Standing standing = try_interval(&self, candidate, &kernel);
        if (standing != STANDING_OPTIMAL)
            note_failure(&self, index, standing);
        else if (consider(&self, &kernel))
            break;
        else
            self.candidates.at[index].interval++;
    }
    if (outcome->pipelined)
        outcome->problem = outcome->kernel.problem;
    judge(&self);
}
