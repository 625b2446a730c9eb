#include "execute/confirm.h"

#include "base/hash.h"
#include "execute/trial/search.h"

enum {
    SYMBOL_BASE = 0x20000000,
    SYMBOL_BITS = 0x0fffffc0,
    SUSPECT_WALKS = 48, /* For a block whose plain trials left a doubt. */
    SUSPECT_TRIPS = 4,
    JOINED_BEFORE = 2,
    JOINED_AFTER = 12,
    PASS_LIMIT = 256, /* No block runs more often in a trial, unless `trips` says that it must. */
    PROMISED_PASS_LIMIT = 4096,
};

struct Confirmer {
    Duel *duel;
    Search search;
    Arena *routines;
    Region joined;
    const uint32_t *passes; /* From the last sweep. */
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
    scope->dead = regset_minus(regset_minus(scope->registers, duel->runner[BEFORE].code.scalars),
                               duel->liveness->in[region->first[BEFORE]]);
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

static void set_focus(Search *search, const Region *region, uint32_t distance)
{
    for (uint32_t i = 0; i < region->count[BEFORE]; i++)
        search->tally[region->first[BEFORE] + i].distance = distance;
}

static bool block_differs(Confirmer *confirmer, const Region *region)
{
    if (plain_trials_agree(confirmer, region))
        return false;
    for (uint32_t i = 0; i < SUSPECT_WALKS; i++)
        if (search_region_once(&confirmer->search, i, i % SUSPECT_TRIPS))
            return true;
    return false;
}

static bool region_differs(Confirmer *confirmer, const Region *region)
{
    /* A region's blocks are decoded afresh, and no trial of it goes beyond them. */
    arena_reset(confirmer->routines);
    enter_region(confirmer, region);
    set_focus(&confirmer->search, region, 0);
    const bool differs = region_is_one_pass(region)
                             ? block_differs(confirmer, region)
                             : search_sweep(&confirmer->search, confirmer->routines,
                                            region == &confirmer->joined, &confirmer->passes);

    set_focus(&confirmer->search, region, NONE);
    return differs;
}

/* Whether one side of a run of regions has a loop, no call, and no way in but at its start. */
static bool is_closed_loop(const Program *program, BlockId first, uint32_t count)
{
    const Function *function = &program->functions.at[program->blocks.at[first].function];
    bool loops = false;

    for (BlockId id = function->first_block; id < function->first_block + function->block_count;
         id++) {
        const Block *block = &program->blocks.at[id];
        const bool inside = id - first < count;
        const Op *control = inside && id + 1 < first + count ? block_control(program, block) : NULL;
        BlockId next[SUCCESSOR_LIMIT];

        loops |= inside && block_repeats(program, id);
        if ((inside && id != first && block->flags & BLOCK_ENTRY) ||
            (control && op_info(program->machine, control)->action == ACTION_CALL))
            return false;
        for (unsigned i = inside ? 0 : block_successors(block, next); i--;)
            if (next[i] - first - 1 < count - 1)
                return false;
    }
    return loops;
}

static bool join_regions(const Pairing *pairing, uint32_t first, uint32_t last, Region *joined)
{
    *joined = pairing->regions.at[first];
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        const Region *end = &pairing->regions.at[last];

        joined->count[side] = end->first[side] + end->count[side] - joined->first[side];
        if (!is_closed_loop(pairing->program[side], joined->first[side], joined->count[side]))
            return false;
    }
    return true;
}

/* A pipelined loop can have the same blocks as its original, which are then paired one to one but
 * are not in step. Returns the last of the neighbours with which the region agrees, or NONE.
 * That overrules a difference that was seen, so these sweeps are thorough. */
static uint32_t agrees_with_neighbours(Confirmer *confirmer, FunctionId function, uint32_t index)
{
    const Pairing *pairing = confirmer->duel->pairing;
    const uint32_t low =
        index - MIN(index - pairing->first_region[function], (uint32_t)JOINED_BEFORE);
    const uint32_t end = MIN(index + JOINED_AFTER + 1, pairing->first_region[function + 1]);
    Region *joined = &confirmer->joined;

    for (uint32_t first = index + 1; first-- > low;)
        for (uint32_t last = MAX(index, first + 1); last < end; last++)
            if (join_regions(pairing, first, last, joined) && !region_differs(confirmer, joined) &&
                confirmer->passes[pairing->regions.at[index].first[AFTER] - joined->first[AFTER]])
                return last;
    return NONE;
}

bool confirm_function(Confirmer *confirmer, FunctionId function, Difference *difference)
{
    const Pairing *pairing = confirmer->duel->pairing;

    duel_begin_function(confirmer->duel, function);
    for (uint32_t i = pairing->first_region[function]; i < pairing->first_region[function + 1];
         i++) {
        const Region *region = &pairing->regions.at[i];

        if (region_is_unchanged(pairing, region) || !region_differs(confirmer, region))
            continue;
        const Difference found = duel_describe(confirmer->duel);

        i = agrees_with_neighbours(confirmer, function, i);
        if (i == NONE) {
            *difference = found;
            return false;
        }
    }
    return true;
}
