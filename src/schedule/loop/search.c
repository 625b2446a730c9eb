/* Each style of rewriting is a candidate, with the lowest interval that it has not yet failed at.
 * The candidate that promises most is tried next, so the first success is the best. */
#include "schedule/loop/search.h"

enum {
    UNROLL_LIMIT = 4,     /* Before scheduling, */
    UNROLLED_STEPS = 128, /* and to this many operations. */
    PASS_LIMIT = 16,      /* The input's iterations in one pass of a kernel. */
    GROWTH_BASE = 1536,   /* The cap on a pipeline's bytes, */
    GROWTH_PER_STEP = 64, /* and what each operation of the body adds to it. */
    UNROLL_GAIN = 2,      /* The percentage that each doubling must save, */
    PIPELINE_GAIN = 2,    /* and that pipelining must. */
    COMPILED_GAIN = 10,   /* Most of a compiler's loops are not hot. */
    PLACEMENT_MOVES = 8,  /* What one placement costs. */

    NEAR_MISS = 3,     /* At most one value too many in this many rows. */
    LATER_MOVES = 4,   /* For each of the first round of tightening. */
    MESH_MOVES = 4,    /* For each of the tightening that follows. */
    TIRED_STRIDE = 12, /* Once the fuel is spent, an interval grows by this share of itself. */
    PLAIN_BYTES = 3,
};

typedef struct Effort {
    uint32_t variations, placements; /* Orders to try; placements of each operation in one. */
    uint32_t rounds, moves;          /* Of tightening; moves for each operation in the first. */
    uint32_t attempts;               /* At intervals, over all the candidates. */
    uint32_t fuel; /* Moves for each operation of the body, after which attempts are brief. */
} Effort;

typedef struct Candidate {
    Problem *problem;
    int32_t interval;
    uint32_t failures;
    Rate potential; /* What no unrolling of its style could beat. */
    bool abandoned;
    bool sharpened; /* Its resource bound is the exact one. */
} Candidate;

typedef struct Search {
    Arena *arena;
    const Site *site;
    const ScheduleOptions *options;
    Outcome *outcome;
    Effort effort;
    uint64_t spent; /* Moves so far. */
    VEC(Candidate) candidates;
    VEC(Style) tried;
    bool compiled; /* It looks like a compiler's loop: scalar, and closed by a branch. */
    uint64_t *memo;
    Rate goal; /* To be beaten. */

    /* By unrolling: why its first interval that is not known to be impossible failed. */
    Standing doubt[UNROLL_LIMIT + 1];
    bool used_exact;
    FileId scarce; /* The file that last ran out. */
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

static void start_at_bound(Search *self, Candidate *candidate)
{
    const Problem *problem = candidate->problem;
    const unsigned unroll = problem->style.unroll;
    const uint32_t rows = whole_cycles(problem->resource, unroll) - problem->extra_cycles;
    const uint32_t interval = MAX(rows, whole_cycles(problem->recurrence, unroll));

    candidate->interval = MAX(candidate->interval, (int32_t)interval);
    candidate->potential = potential_of(self, problem);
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
static bool add_candidate(Search *self, Style style)
{
    for (uint32_t i = 0; i < self->tried.count; i++)
        if (!memcmp(&self->tried.at[i], &style, sizeof style))
            return false;
    VEC_PUSH(self->arena, self->tried, style);
    Candidate candidate = {.problem = problem_create(self->arena, self->site, style),
                           .interval = 1};
    if (!candidate.problem)
        return false;
    start_at_bound(self, &candidate);
    VEC_PUSH(self->arena, self->candidates, candidate);
    if (pointers_limit(candidate.problem))
        add_candidate(self, with_pointers(style, POINTERS_SPLIT));
    style.eager = true;
    if (candidate.problem->passed_over &&
        rate_less(candidate.problem->resource, candidate.problem->recurrence))
        add_candidate(self, style);
    return true;
}

static Candidate *most_promising(Search *self)
{
    Candidate *best = NULL;

    for (Candidate *at = self->candidates.at; at < self->candidates.at + self->candidates.count;
         at++)
        if (!at->abandoned && rate_less(promise(at), best ? promise(best) : self->goal))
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
    const Style plain = {.unroll = 1};
    const bool folded = add_candidate(self, with_pointers(plain, POINTERS_FOLDED));

    /* A vector access may fit other slots in the mode that the input gave it. */
    if (!folded || !self->compiled) {
        const Rate bound = folded ? problem_bound(self->candidates.at[0].problem) : (Rate){1, 0};
        const uint32_t count = self->candidates.count, tried = self->tried.count;

        if (add_candidate(self, plain) &&
            !rate_less(problem_bound(self->candidates.at[count].problem), bound)) {
            self->candidates.count = count;
            self->tried.count = tried;
        }
    }
    for (uint32_t i = 0, count = self->candidates.count; i < count; i++)
        add_unrolled(self, self->candidates.at[i].problem->style, self->candidates.at[i].potential);
}

/* Two ways out when a file is short of registers: hoist less, or rename nothing in it. */
static void add_fallbacks(Search *self, const Problem *problem, FileId scarce)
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

/* Raises the resource bound to its exact value; returns whether that rules out the interval. */
static bool sharpen(Search *self, Candidate *candidate, Table *table)
{
    Problem *problem = candidate->problem;
    const uint32_t least = candidate->sharpened ? 0 : table_least_bundles(table, BOUND_SCALE);
    const Rate exact = {least + problem->extra_cycles * BOUND_SCALE, problem->resource.iterations};

    if (candidate->sharpened)
        return false;
    candidate->sharpened = true;
    if (rate_less(problem->resource, exact)) {
        problem->resource = exact;
        problem->limit =
            arena_printf(self->arena, "%s, as the formats combine them", problem->limit);
    }
    bounds_count_lone(self->arena, problem);
    start_at_bound(self, candidate);
    return candidate->interval > table->interval;
}

static bool build(Search *self, Table *table, int32_t copies, Kernel *kernel)
{
    FileId *scarce = &self->scarce;

    return kernel_colour(table->arena, table,
                         MIN(copies, PASS_LIMIT / table->problem->style.unroll), kernel, scarce) &&
           kernel_write(table->arena, kernel, scarce);
}

static bool is_tired(const Search *self)
{
    return self->spent >= (uint64_t)self->effort.fuel * self->site->steps.count;
}

/* Presses harder on whichever file runs out. STANDING_OPTIMAL stands for success. */
static Standing allocate(Search *self, Table *table, Pressure pressure, Kernel *kernel)
{
    Standing standing = STANDING_REGISTERS;
    int32_t excess = 0;

    table_tighten(table, &pressure);
    if (table_is_tight(table, &pressure) && build(self, table, pressure.copies, kernel) &&
        fits_size(self, kernel))
        return STANDING_OPTIMAL;
    for (uint32_t round = 0; round < self->effort.rounds; round++) {
        const uint32_t moves = self->effort.moves * table->count;

        /* A near miss is worth pressing on with; anything else starts afresh. */
        const bool afresh =
            round == 1 || excess * NEAR_MISS > table->interval || (!excess && round % 2);

        if (round > 1 && is_tired(self))
            break;
        pressure.moves = round && !is_tired(self) ? moves * LATER_MOVES : moves;
        self->spent += pressure.moves + (afresh ? pressure.moves * MESH_MOVES : 0);
        if (afresh)
            table_mesh(table, &pressure, pressure.moves * MESH_MOVES);
        excess = table_tighten(table, &pressure);
        if (excess > table->interval * (int32_t)(self->effort.rounds - round))
            break;
        if (excess)
            continue;
        if (!build(self, table, PASS_LIMIT, kernel))
            pressure.counted[self->scarce] = true;
        else if (fits_size(self, kernel))
            return STANDING_OPTIMAL;
        else
            standing = STANDING_SIZE;
    }
    return standing;
}

static Verdict place(Search *self, Candidate *candidate, Table *table)
{
    for (uint32_t variation = 0; variation < self->effort.variations; variation++) {
        const uint32_t steps = self->effort.placements * (table->count + 4);

        if (variation > 1 && is_tired(self))
            break;
        if (table_place(table, variation, steps))
            return VERDICT_FOUND;
        self->spent += (uint64_t)steps * PLACEMENT_MOVES;
        if (sharpen(self, candidate, table))
            return VERDICT_IMPOSSIBLE;
    }
    if (self->options->level < 3 ||
        (table->problem->style.unroll > 1 && table->count > UNROLLED_STEPS / 2))
        return VERDICT_GAVE_UP;
    const Verdict verdict = table_solve(table, self->options->conflict_budget);
    self->used_exact |= verdict == VERDICT_IMPOSSIBLE;
    return verdict;
}

/* STANDING_OPTIMAL for success, and STANDING_PROVED if the interval is impossible. */
static Standing try_interval(Search *self, Arena *arena, Candidate *candidate, Kernel *kernel)
{
    Table *table = table_create(arena, candidate->problem, candidate->interval, self->memo);
    Standing standing = STANDING_REGISTERS;
    Pressure pressure = {0};

    if (pressure_estimate(table, &pressure, &self->scarce)) {
        const Verdict verdict = place(self, candidate, table);

        candidate->interval = MAX(table->interval, candidate->interval - 1);
        if (verdict != VERDICT_FOUND && table->problem->style.pointers == POINTERS_FOLDED &&
            !self->compiled)
            add_candidate(self, with_pointers(table->problem->style, POINTERS_SPLIT));
        if (verdict != VERDICT_FOUND)
            return verdict == VERDICT_IMPOSSIBLE ? STANDING_PROVED : STANDING_NOT_FOUND;
        standing = allocate(self, table, pressure, kernel);
    }
    if (standing == STANDING_REGISTERS)
        add_fallbacks(self, table->problem, self->scarce);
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
             rate_less(rate_of(candidate), self->outcome->kernel.rate))) {
            self->doubt[unroll] = standing;
            self->outcome->scarce =
                standing == STANDING_REGISTERS ? self->scarce : self->outcome->scarce;
        }
    }
    /* Failures lengthen the strides. An unrolled body is given up sooner, as its gain is small. */
    candidate->interval += 1 + (int32_t)candidate->failures / 3;
    if (standing == STANDING_REGISTERS && is_tired(self))
        candidate->interval += candidate->interval / TIRED_STRIDE;
    candidate->abandoned = unroll > 1 && candidate->failures > 1;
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

/* Returns the least potential of any style. */
static Rate choose_problem(const Search *self)
{
    Outcome *outcome = self->outcome;
    Rate potential = self->candidates.at[0].potential;

    outcome->problem =
        outcome->pipelined ? outcome->kernel.problem : self->candidates.at[0].problem;
    for (const Candidate *at = self->candidates.at;
         at < self->candidates.at + self->candidates.count; at++) {
        if (rate_less(at->potential, potential))
            potential = at->potential;
        if (at->problem->style.unroll <= outcome->problem->style.unroll &&
            rate_less(problem_bound(at->problem), problem_bound(outcome->problem)))
            outcome->problem = at->problem;
    }
    return potential;
}

static void judge(const Search *self)
{
    Outcome *outcome = self->outcome;
    const Rate rate = outcome->pipelined ? outcome->kernel.rate : outcome->listed;
    const unsigned unroll = outcome->pipelined ? outcome->kernel.problem->style.unroll : 1;
    bool untried = false;

    outcome->standing = STANDING_OPTIMAL;
    const Rate potential = choose_problem(self);
    if (rate_less(rate, problem_bound(outcome->problem)) && rate_less(rate, potential))
        outcome->refusal = "it already beats what confirmed placements allow";
    if (!rate_less(potential, rate))
        return;
    for (uint32_t i = 0; i < self->candidates.count; i++) {
        const Candidate *candidate = &self->candidates.at[i];

        untried |=
            candidate->problem->style.unroll <= unroll && rate_less(rate_of(candidate), rate);
    }
    for (unsigned i = 1; i <= unroll && outcome->standing == STANDING_OPTIMAL; i++)
        outcome->standing = self->doubt[i];
    /* A recurrence might have hidden the extra cycles, which the rows do not show. */
    if (outcome->standing == STANDING_OPTIMAL && outcome->problem->extra_cycles &&
        whole_cycles(problem_bound(outcome->problem), unroll) < whole_cycles(rate, unroll))
        outcome->standing = STANDING_NOT_FOUND;
    if (outcome->standing == STANDING_OPTIMAL)
        outcome->standing = untried            ? STANDING_SMALL_GAIN
                            : self->used_exact ? STANDING_PROVED
                                               : STANDING_WHOLE;
}

void loop_search(Arena *arena, const Site *site, const ScheduleOptions *options, uint64_t *memo,
                 Outcome *outcome)
{
    static const Effort light = {2, 3, 1, 8, 24, 0}, usual = {4, 8, 4, 40, 40, 4000},
                        thorough = {12, 16, 10, 120, 60, 200000};
    /* A compiler writes thousands of scalar loops, and must not be kept waiting. */
    const bool compiled =
        site->branch &&
        regset_empty(regset_and(site->effects.writes, site->machine->files[FILE_VEC].members));
    const uint32_t gain = compiled && options->level < 3 ? COMPILED_GAIN : PIPELINE_GAIN;
    Search self = {
        .arena = arena,
        .site = site,
        .options = options,
        .outcome = outcome,
        .memo = memo,
        .compiled = compiled && options->level < 3,
        .effort = options->level >= 3 ? thorough
                  : compiled          ? light
                                      : usual,
        .goal = {outcome->listed.cycles * (100 - gain), outcome->listed.iterations * 100}};
    Candidate *candidate;

    add_styles(&self);
    for (unsigned attempts = 0;
         attempts < self.effort.attempts && (candidate = most_promising(&self)); attempts++) {
        const uint32_t index = (uint32_t)(candidate - self.candidates.at);
        Kernel kernel;
        Arena *own = arena_child(arena);
        const Standing standing = try_interval(&self, own, candidate, &kernel);

        if (standing != STANDING_OPTIMAL) {
            note_failure(&self, index, standing);
            arena_destroy(own);
        } else if (consider(&self, &kernel))
            break;
        else
            self.candidates.at[index].interval++;
    }
    if (self.candidates.count)
        judge(&self);
}
