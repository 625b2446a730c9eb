#include "prove/cuts.h"

static const Function *function_of(const Cuts *cuts)
{
    return &cuts->pairing->program[BEFORE]->functions.at[cuts->function];
}

static bool ends_with(const Program *program, const Block *block, Action action)
{
    const Op *control = block_control(program, block);

    return control != NULL && op_info(program->machine, control)->action == action;
}

bool cuts_counter_live(const Cuts *cuts, BlockId block)
{
    const Program *program = cuts->pairing->program[BEFORE];
    const FunctionId function = program->blocks.at[block].function;

    if (function != cuts->function)
        return block != program->functions.at[function].first_block;
    return cuts->counter_live != NULL && cuts->counter_live[block - function_of(cuts)->first_block];
}

static bool needs_counter(const Cuts *cuts, const Block *block)
{
    BlockId successors[SUCCESSOR_LIMIT];
    bool needs = block->loop_head != NONE;

    for (unsigned i = block_successors(block, successors); i-- > 0 && !needs;)
        needs = cuts_counter_live(cuts, successors[i]);
    return needs && !ends_with(cuts->pairing->program[BEFORE], block, ACTION_LOOP);
}

static void find_counter_liveness(Cuts *cuts)
{
    const Function *function = function_of(cuts);
    const Block *blocks = cuts->pairing->program[BEFORE]->blocks.at + function->first_block;

    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = function->block_count; i-- > 0;) {
            if (cuts_counter_live(cuts, function->first_block + i) ||
                !needs_counter(cuts, &blocks[i]))
                continue;
            if (cuts->counter_live == NULL)
                cuts->counter_live = NEW(cuts->arena, bool, function->block_count);
            cuts->counter_live[i] = changed = true;
        }
    }
}

Cuts cuts_create(Arena *arena, const Pairing *pairing, const Liveness *liveness,
                 FunctionId function)
{
    const uint32_t first = pairing->first_region[function];
    const uint32_t count = pairing->first_region[function + 1] - first;
    Cuts cuts = {
        arena, pairing, liveness, function, first, count, .dropped = NEW(arena, bool, count)};

    find_counter_liveness(&cuts);
    return cuts;
}

BlockId cuts_partner(const Cuts *cuts, Side side, BlockId block)
{
    const Pairing *pairing = cuts->pairing;
    const uint32_t index = block == NONE ? NONE : pairing->region_at[side][block];

    if (index == NONE || pairing->regions.at[index].first[side] != block)
        return NONE;
    const BlockId *first = pairing->regions.at[index].first;
    const uint32_t own = index - cuts->first_region;

    /* Another function's proof may drop any of its cuts but those at its entries. */
    if (own < cuts->region_count
            ? cuts->dropped[own]
            : !(pairing->program[BEFORE]->blocks.at[first[BEFORE]].flags & BLOCK_ENTRY))
        return NONE;
    return first[!side];
}

bool cuts_drop(Cuts *cuts, Side side, BlockId block)
{
    const BlockId partner = cuts_partner(cuts, side, block);

    if (partner == NONE)
        return false;
    const BlockId before = side == BEFORE ? block : partner;

    if (cuts->pairing->program[BEFORE]->blocks.at[before].flags & BLOCK_ENTRY)
        return false;
    cuts->dropped[cuts->pairing->region_at[BEFORE][before] - cuts->first_region] = true;
    return true;
}

typedef struct Visit {
    BlockId block;
    RegSet registers;
} Visit;

bool cuts_reach_return(Cuts *cuts, BlockId block, RegSet registers)
{
    const Program *program = cuts->pairing->program[BEFORE];
    const Function *function = function_of(cuts);
    VEC(Visit) visits = {0};

    if (cuts->unequal == NULL)
        cuts->unequal = NEW(cuts->arena, RegSet, function->block_count);
    for (Visit visit = {block, registers};; visit = visits.at[--visits.count]) {
        const Block *at = &program->blocks.at[visit.block];
        BlockId successors[SUCCESSOR_LIMIT];
        Effects effects = {0};

        if (at->function != cuts->function)
            return true;
        RegSet *seen = &cuts->unequal[visit.block - function->first_block];
        RegSet rest = regset_minus(visit.registers, *seen);

        *seen = regset_or(*seen, rest);
        for (OpId op = block_first_op(program, at); op < block_end_op(program, at); op++)
            if (!regset_empty(rest))
                op_add_effects(program->machine, &program->ops.at[op], &effects);
        rest = regset_minus(rest, effects.writes);
        if (!regset_empty(rest) && ends_with(program, at, ACTION_RETURN))
            return true;
        for (unsigned i = block_successors(at, successors); i-- > 0 && !regset_empty(rest);)
            VEC_PUSH(cuts->arena, visits, (Visit){successors[i], rest});
        if (visits.count == 0)
            return false;
    }
}
