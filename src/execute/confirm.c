#include "execute/confirm.h"

#include "base/hash.h"
#include "execute/trial/search.h"

enum {
    SYMBOL_BASE = 0x20000000,
    SYMBOL_BITS = 0x0fffffc0,
    SUSPECT_WALKS = 48, /* For a block whose plain trials left a doubt. */
    LEAST_WALKS = 4,
    TRIP_LIMIT = 96,
    KERNEL_PASSES = 2, /* By then each remainder has run, after one pass. */
    PASS_LIMIT = 256,  /* No block runs more often in a trial, unless `trips` says that it must. */
    PROMISED_PASS_LIMIT = 4096,
    WORK_PER_OPERATION = 512,
};

struct Confirmer {
    Duel *duel;
    Search search;
    Arena *routines;
};

static bool hashed_address(void *context, SymbolId symbol, uint32_t *address)
{
    const Program *program = *(const Program **)context;

    *address =
        SYMBOL_BASE | ((uint32_t)hash_scramble(program->symbols.at[symbol].hash) & SYMBOL_BITS);
    return true;
}

/* A symbol's name is all that the two sides are sure to share. */
static uint32_t symbol_value(void *context, SymbolId symbol)
{
    const Program *program = *(const Program **)context;
    uint32_t value;

    if (!data_evaluate(&program->data, &program->symbols, symbol, hashed_address, context, &value))
        hashed_address(context, symbol, &value);
    return value;
}

static uint32_t literal_value(void *context, SymbolId symbol, int32_t offset)
{
    const Program *program = *(const Program **)context;
    uint32_t number;

    if (data_literal(&program->data, &program->symbols, symbol, offset, &number))
        return number;
    return style_draw(STYLE_APART,
                      hash_combine(program->symbols.at[symbol].hash, (uint32_t)offset));
}

Confirmer *confirmer_create(Arena *arena, const Pairing *pairing, const Liveness *liveness)
{
    const Program **programs = arena_copy(arena, pairing->program, SIDE_COUNT, sizeof *programs);
    const Linker linker[SIDE_COUNT] = {{symbol_value, literal_value, &programs[BEFORE]},
                                       {symbol_value, literal_value, &programs[AFTER]}};
    Confirmer *confirmer = NEW(arena, Confirmer, 1);

    confirmer->duel = duel_create(arena, pairing, liveness, linker);
    confirmer->search = search_start(confirmer->duel);
    confirmer->routines = arena_child(arena);
    for (Side side = BEFORE; side < SIDE_COUNT; side++)
        confirmer->duel->runner[side].code.arena = confirmer->routines;
    return confirmer;
}

static void enter_region(Confirmer *confirmer, const Region *region)
{
    Duel *duel = confirmer->duel;
    const Cpu *cpu = &duel->runner[BEFORE].cpu;
    Scope *scope = &duel->scope;
    uint64_t passes = PASS_LIMIT, operations = 0;

    scope->region = region;
    scope->registers = cpu->machine->stack_pointer;
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        Runner *runner = &duel->runner[side];

        scope->entry[side] = region->first[side];
        for (BlockId i = region->first[side]; i < region->first[side] + region->count[side]; i++) {
            const Routine *routine = code_decode(&runner->code, i);

            scope->registers = regset_or(scope->registers, routine->touched);
            if (runner->program->blocks.at[i].loop_head != NONE)
                regset_add(&scope->registers, cpu->loop_count);
            if (side == AFTER)
                continue;
            operations += routine->operations + 1;
            passes += MIN(promised_trips(duel, i), (uint32_t)PROMISED_PASS_LIMIT);
        }
    }
    scope->operation_limit = passes * operations;
}

/* If both sides test the same values in the same way, one outcome speaks for the other. */
static bool decide_alike(const Duel *duel)
{
    const Runner *before = &duel->runner[BEFORE], *after = &duel->runner[AFTER];
    const Step *a = before->routine->control, *b = after->routine->control;

    return !a || !b
               ? a == b
               : a->kind == b->kind && a->condition == b->condition &&
                     before->cpu.left == after->cpu.left && before->cpu.right == after->cpu.right;
}

/* The quick way with one block on each side; a doubt is left to the search. */
static bool plain_trials_agree(Confirmer *confirmer, const Region *region)
{
    static const Style styles[] = {STYLE_APART, STYLE_WILD, STYLE_MIXED};
    Duel *duel = confirmer->duel;
    Input *input = &confirmer->search.input;
    bool agree = edges_correspond(duel->pairing, region->first[BEFORE], region->first[AFTER]);

    duel->scope.any_exit = true;
    for (unsigned i = 0; agree && i < COUNT_OF(styles); i++) {
        input_reseed(input, (uint64_t)region->first[BEFORE] * COUNT_OF(styles) + i, styles[i]);
        const Verdict verdict = duel_run(duel, input, NONE);

        if (verdict == VERDICT_SAME)
            agree = decide_alike(duel) && (styles[i] != STYLE_APART || !duel->swap_count);
        else
            agree = !promises_kept(duel);
    }
    duel->scope.any_exit = false;
    return agree;
}

/* What the trials of one region have covered in AFTER. */
typedef struct Coverage {
    uint32_t *passes; /* By block of the region: the most in a row. */
    uint32_t shapes[TRIP_LIMIT], shape_count;
} Coverage;

/* Returns whether the last run took blocks in a new order, not counting a loop's repeats. */
static bool note_path(Coverage *coverage, const Runner *after, const Region *region)
{
    uint32_t shape = 0;

    for (uint32_t i = 0, run = 0; i < after->path.count; i++) {
        const BlockId block = after->path.at[i].block;
        uint32_t *passes = &coverage->passes[block - region->first[AFTER]];

        run = i && after->path.at[i - 1].block == block ? run + 1 : 1;
        *passes = MAX(*passes, run);
        shape = run == 1 ? (uint32_t)hash_combine(shape, block) : shape;
    }
    for (uint32_t i = 0; i < coverage->shape_count; i++)
        if (coverage->shapes[i] == shape)
            return false;
    coverage->shapes[coverage->shape_count++] = shape;
    return true;
}

/* Whether every block has run, and the longest loop often enough. */
static bool is_covered(const Coverage *coverage, const Runner *after, const Region *region)
{
    uint32_t longest = 0, longest_passes = KERNEL_PASSES;

    for (uint32_t i = 0; i < region->count[AFTER]; i++) {
        const BlockId block = region->first[AFTER] + i;

        if (!coverage->passes[i])
            return false;
        if (block_repeats(after->program, block) &&
            after->code.by_block[block]->operations > longest) {
            longest = after->code.by_block[block]->operations;
            longest_passes = coverage->passes[i];
        }
    }
    return longest_passes >= KERNEL_PASSES;
}

static void reseed(Search *search, uint32_t number, Style style)
{
    const Scope *scope = &search->duel->scope;

    search->random = hash_combine(scope->entry[BEFORE], number);
    search->work_limit = search->duel->work + WORK_PER_OPERATION * scope->operation_limit;
    input_reseed(&search->input, search->random, style);
}

static bool walk_differs(Search *search, uint32_t number, uint32_t trips)
{
    static const Style styles[] = {STYLE_APART, STYLE_MIXED, STYLE_APART, STYLE_NEAR,
                                   STYLE_APART, STYLE_WILD,  STYLE_SMALL};

    reseed(search, number, styles[number % COUNT_OF(styles)]);
    return search_walk(search, 0, trips);
}

/* Steers the input to a trip count, and compares the scalar registers, without the vector work. */
static void sketch(Search *search, uint32_t trips)
{
    Runner *runner = search->duel->runner;

    reseed(search, trips, trips % 2 ? STYLE_WILD : STYLE_APART);
    runner[BEFORE].cpu.sketching = runner[AFTER].cpu.sketching = true;
    search_walk(search, 0, trips);
    runner[BEFORE].cpu.sketching = runner[AFTER].cpu.sketching = false;
}

static bool has_vector_work(const Runner *before, const Region *region)
{
    for (uint32_t i = 0; i < region->count[BEFORE]; i++)
        if (before->code.by_block[region->first[BEFORE] + i]->vector_steps)
            return true;
    return false;
}

/* Tries each trip count in turn, until every path has run or more trips change nothing. Vector
 * work is dear, so it is done once for each order of blocks, and for the last count. */
static bool sweep_differs(Confirmer *confirmer, const Region *region)
{
    Search *search = &confirmer->search;
    const Runner *before = &confirmer->duel->runner[BEFORE], *after = before + 1;
    const bool sketches = has_vector_work(before, region);
    Coverage coverage = {.passes = NEW(confirmer->routines, uint32_t, region->count[AFTER])};
    bool last = false;

    for (uint32_t trips = 0, idle = 0, longest = 0; !last; trips++) {
        if (sketches)
            sketch(search, trips);
        else if (walk_differs(search, trips, trips))
            return true;
        const bool finished = search->verdict != VERDICT_UNFINISHED;
        const bool is_new = finished && note_path(&coverage, after, region);

        idle = finished && before->path.count > longest ? 0 : idle + 1;
        longest = finished ? MAX(longest, before->path.count) : longest;
        last = trips + 1 == TRIP_LIMIT || idle == 2 * LEAST_WALKS ||
               (trips + 1 >= LEAST_WALKS && is_covered(&coverage, after, region));
        if (sketches && (is_new || last || search->verdict != VERDICT_SAME) &&
            search_walk(search, finished ? before->path.count : 0, trips))
            return true;
    }
    return false;
}

static void set_focus(Search *search, const Region *region, uint32_t distance)
{
    for (uint32_t i = 0; i < region->count[BEFORE]; i++)
        search->tally[region->first[BEFORE] + i].distance = distance;
}

static bool region_differs(Confirmer *confirmer, const Region *region)
{
    bool differs = false;

    enter_region(confirmer, region);
    if (region_is_one_pass(region) && plain_trials_agree(confirmer, region))
        return false;
    set_focus(&confirmer->search, region, 0);
    if (!region_is_one_pass(region))
        differs = sweep_differs(confirmer, region);
    for (uint32_t i = 0; region_is_one_pass(region) && !differs && i < SUSPECT_WALKS; i++)
        differs = walk_differs(&confirmer->search, i, i % LEAST_WALKS);
    set_focus(&confirmer->search, region, NONE);
    return differs;
}

bool confirm_function(Confirmer *confirmer, FunctionId function, Difference *difference)
{
    const Pairing *pairing = confirmer->duel->pairing;

    duel_begin_function(confirmer->duel, function);
    for (uint32_t i = pairing->first_region[function]; i < pairing->first_region[function + 1];
         i++) {
        const Region *region = &pairing->regions.at[i];

        if (region_is_unchanged(pairing, region))
            continue;
        /* A region's blocks are decoded afresh, and no trial of it goes beyond them. */
        arena_reset(confirmer->routines);
        if (region_differs(confirmer, region)) {
            *difference = duel_describe(confirmer->duel);
            return false;
        }
    }
    return true;
}
