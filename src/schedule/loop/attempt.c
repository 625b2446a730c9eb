#include "schedule/loop/attempt.h"

#include "schedule/loop/place.h"

enum {
    GROWTH_BASE = 1536,   /* The cap on a pipeline's bytes, */
    GROWTH_PER_STEP = 64, /* and what each operation of the body adds to it. */
    PLAIN_BYTES = 3,      /* The most that an operation takes outside a bundle. */
    BRIEF_PATIENCE = 4,   /* Enough for most loops, and cheaper than sharpening their bounds. */
    AIMS = 4,             /* To try before having none, */
    SQUEEZED_AIMS = 6,    /* or before keeping the schedule that ran out of registers. */
    NEAR_MISS = 4,        /* A round of tightening may cure one value too many in this many rows. */
    POLISH_SHARE = 8,     /* The parts of a round, after each of which it may stop. */
    PLACEMENT_MOVES = 2,  /* What one placement costs. */
};

typedef struct Trial {
    Bench *bench;
    Table *table;
    Pressure pressure;
    Kernel *kernel;
} Trial;

static bool fits_size(const Bench *self, const Kernel *kernel)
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

/* Notes the file that runs out, if one does. */
static Attempt build(Trial *self)
{
    Arena *arena = self->table->arena;
    FileId *scarce = &self->bench->scarce;

    if (kernel_colour(arena, self->table, self->pressure.most_copies, self->kernel, scarce) &&
        kernel_write(arena, self->kernel, scarce))
        return fits_size(self->bench, self->kernel) ? ATTEMPT_BUILT : ATTEMPT_TOO_LARGE;
    self->pressure.counted[*scarce] = true;
    return ATTEMPT_NO_REGISTERS;
}

static bool run_placer(Trial *self, Placer *placer, uint32_t effort)
{
    const uint32_t patience = effort * self->table->count + BRIEF_PATIENCE;
    const bool placed = placer_run(placer, patience);

    self->bench->spent += placed ? 0 : patience * PLACEMENT_MOVES;
    return placed;
}

static bool place_with_aim(Trial *self, Placer *placer, Aim *aim, uint32_t aims)
{
    while (!run_placer(self, placer, self->bench->effort.patience * (aim->concessions + 1))) {
        if (aim->concessions + 1 == aims)
            return false;
        aim_lower(aim);
    }
    return true;
}

static Verdict solve(Trial *self)
{
    const ScheduleOptions *options = self->bench->options;
    Table *table = self->table;

    if (options->level < 3 ||
        (table->problem->style.unroll > 1 && table->count > UNROLLED_STEPS / 2))
        return VERDICT_GAVE_UP;
    const Verdict verdict = table_solve(table, options->conflict_budget);
    self->bench->proved |= verdict == VERDICT_IMPOSSIBLE;
    return verdict;
}

static int32_t tighten(Trial *self, uint32_t effort)
{
    const uint32_t moves = effort * self->table->count;

    self->bench->spent += moves;
    return table_tighten(self->table, &self->pressure, moves);
}

/* One long lifetime doubles the kernel, so it goes on until there is none, for one round at most.
 */
static void polish(Trial *self, int32_t copies)
{
    table_reseat(self->table);
    for (unsigned left = POLISH_SHARE; left > 0; left--) {
        tighten(self, self->bench->effort.moves / POLISH_SHARE);
        if (lifetimes_within(self->table, copies) || self->bench->effort.moves < POLISH_SHARE)
            return;
    }
}

static Verdict place(Trial *self, Candidate *candidate)
{
    Table *table = self->table;
    Aim aim = aim_highest(table, &self->pressure);
    Placer *placer = placer_create(table, &aim);
    const int32_t copies = aim.copies;

    if (placer_run(placer, BRIEF_PATIENCE))
        return VERDICT_FOUND;
    if (candidate_sharpen(self->bench->arena, candidate))
        return VERDICT_IMPOSSIBLE;
    if (place_with_aim(self, placer, &aim, AIMS))
        return VERDICT_FOUND;
    aim_drop(&aim);
    const uint32_t persistence =
        self->bench->effort.persistence / (bench_is_tired(self->bench) ? 2 : 1);
    const Verdict verdict = run_placer(self, placer, persistence) ? VERDICT_FOUND : solve(self);
    if (verdict == VERDICT_FOUND)
        polish(self, copies);
    return verdict;
}

/* Places everything again, with short lifetimes in the counted files; or leaves it as it was. */
static bool squeeze(Trial *self)
{
    Table *table = self->table;
    int32_t *time = arena_copy(table->arena, table->time, table->count, sizeof *time);
    Aim aim = aim_highest(table, &self->pressure);

    if (place_with_aim(self, placer_create(table, &aim), &aim, SQUEEZED_AIMS))
        return true;
    table->time = time;
    table_shift(table, 0);
    return false;
}

/* Presses harder on whichever file runs out. */
static Attempt allocate(Trial *self)
{
    const Effort *effort = &self->bench->effort;
    Attempt result = build(self);

    for (uint32_t i = 0; i < effort->squeezes && result == ATTEMPT_NO_REGISTERS && squeeze(self);
         i++)
        result = build(self);
    for (uint32_t left = effort->rounds; left > 0 && result != ATTEMPT_BUILT; left--) {
        const int32_t excess = tighten(self, effort->moves);

        if (!excess)
            result = build(self);
        if (excess * NEAR_MISS > self->table->interval * (int32_t)left ||
            bench_is_tired(self->bench))
            break;
    }
    return result;
}

Attempt attempt_kernel(Bench *bench, Arena *arena, Candidate *candidate, Kernel *kernel)
{
    Trial self = {
        .bench = bench,
        .table = table_create(arena, candidate->problem, candidate->interval, &candidate->fitter),
        .kernel = kernel};

    if (!pressure_estimate(self.table, &self.pressure, &bench->scarce))
        return ATTEMPT_NO_REGISTERS;
    const Verdict verdict = place(&self, candidate);
    if (verdict != VERDICT_FOUND)
        return verdict == VERDICT_IMPOSSIBLE ? ATTEMPT_IMPOSSIBLE : ATTEMPT_NOT_PLACED;
    return allocate(&self);
}
