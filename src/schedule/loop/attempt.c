#include "schedule/loop/attempt.h"

enum {
    PASS_LIMIT = 16,      /* The input's iterations in one pass of a kernel. */
    GROWTH_BASE = 1536,   /* The cap on a pipeline's bytes, */
    GROWTH_PER_STEP = 64, /* and what each operation of the body adds to it. */
    PLAIN_BYTES = 3,      /* The most that an operation takes outside a bundle. */
    PLACEMENT_MOVES = 8,  /* What one placement costs. */
    NEAR_MISS = 3,        /* At most one value too many in this many rows. */
    LATER_MOVES = 4,      /* For each of the first round of tightening. */
    MESH_MOVES = 4,       /* For each of the tightening that follows. */
};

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

static bool build(Bench *self, Table *table, int32_t copies, Kernel *kernel)
{
    const int32_t most = self->site->borrows ? 1 : PASS_LIMIT / table->problem->style.unroll;
    FileId *scarce = &self->scarce;

    return kernel_colour(table->arena, table, MIN(copies, most), kernel, scarce) &&
           kernel_write(table->arena, kernel, scarce);
}

/* Presses harder on whichever file runs out. */
static Attempt allocate(Bench *self, Table *table, Pressure pressure, Kernel *kernel)
{
    Attempt result = ATTEMPT_NO_REGISTERS;
    int32_t excess = 0;

    table_tighten(table, &pressure);
    if (table_is_tight(table, &pressure) && build(self, table, pressure.copies, kernel) &&
        fits_size(self, kernel))
        return ATTEMPT_BUILT;
    for (uint32_t round = 0; round < self->effort.rounds; round++) {
        const uint32_t moves = self->effort.moves * table->count;
        /* A near miss is worth pressing on with; anything else starts afresh. */
        const bool afresh =
            round == 1 || excess * NEAR_MISS > table->interval || (!excess && round % 2);

        if (round > 1 && (bench_is_tired(self) || result == ATTEMPT_BUILT))
            break;
        pressure.moves = round && !bench_is_tired(self) ? moves * LATER_MOVES : moves;
        self->spent += pressure.moves + (afresh ? pressure.moves * MESH_MOVES : 0);
        if (afresh)
            table_mesh(table, &pressure, pressure.moves * MESH_MOVES);
        excess = table_tighten(table, &pressure);
        if (excess > table->interval * (int32_t)(self->effort.rounds - round))
            break;
        if (excess)
            continue;
        Kernel built;
        if (!build(self, table, PASS_LIMIT, &built))
            pressure.counted[self->scarce] = true;
        else if (!fits_size(self, &built))
            result = result == ATTEMPT_BUILT ? result : ATTEMPT_TOO_LARGE;
        else {
            const bool had_one = result == ATTEMPT_BUILT;

            *kernel = had_one && kernel->total_bytes <= built.total_bytes ? *kernel : built;
            result = ATTEMPT_BUILT;
            /* One more round often saves stages, and so code and cycles at small counts. */
            if (round || table_is_tight(table, &pressure))
                break;
        }
    }
    return result;
}

static Verdict place(Bench *self, Candidate *candidate, Table *table)
{
    for (uint32_t variation = 0; variation < self->effort.variations; variation++) {
        const uint32_t steps = self->effort.placements * (table->count + 4);

        if (variation > 1 && bench_is_tired(self))
            break;
        if (table_place(table, variation, steps))
            return VERDICT_FOUND;
        self->spent += (uint64_t)steps * PLACEMENT_MOVES;
        candidate_sharpen(self->arena, candidate, table);
        if (candidate->interval > table->interval)
            return VERDICT_IMPOSSIBLE;
    }
    if (self->options->level < 3 ||
        (table->problem->style.unroll > 1 && table->count > UNROLLED_STEPS / 2))
        return VERDICT_GAVE_UP;
    const Verdict verdict = table_solve(table, self->options->conflict_budget);
    self->proved |= verdict == VERDICT_IMPOSSIBLE;
    return verdict;
}

Attempt attempt_kernel(Bench *bench, Arena *arena, Candidate *candidate, Kernel *kernel)
{
    Table *table = table_create(arena, candidate->problem, candidate->interval, bench->memo);
    Pressure pressure = {0};

    if (!pressure_estimate(table, &pressure, &bench->scarce))
        return ATTEMPT_NO_REGISTERS;
    if (bench->site->borrows && pressure.copies > 1) {
        bench->scarce = FILE_AR;
        return ATTEMPT_NO_REGISTERS;
    }
    const Verdict verdict = place(bench, candidate, table);
    if (verdict != VERDICT_FOUND)
        return verdict == VERDICT_IMPOSSIBLE ? ATTEMPT_IMPOSSIBLE : ATTEMPT_NOT_PLACED;
    return allocate(bench, table, pressure, kernel);
}
