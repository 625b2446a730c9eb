/* Labels that both programs define are anchors. Between two anchors, blocks that end alike are
 * paired from the front and from the back, and what is left over becomes one region. */
#include "program/pairing.h"

/* Blocks [begin, end) of each side. */
typedef struct Gap {
    BlockId begin[SIDE_COUNT], end[SIDE_COUNT];
} Gap;

typedef struct Pairer {
    Arena *arena;
    Pairing *pairing;
    uint32_t first_region; /* Of the function in hand. */
    Gap waiting;           /* Blocks of AFTER that lead into the next region. */
} Pairer;

typedef enum Ending {
    ENDING_FALL,
    ENDING_BRANCH,
    ENDING_REPEAT, /* A branch to the block itself. */
    ENDING_LOOP,
    ENDING_LOOP_END,
    ENDING_CALL,
    ENDING_LEAVE,
} Ending;

static Ending ending_of(const Program *program, BlockId id)
{
    const Block *block = &program->blocks.at[id];
    const Op *control = block_control(program, block);

    if (control == NULL)
        return block->loop_head == NONE ? ENDING_FALL : ENDING_LOOP_END;
    switch (op_info(program->machine, control)->action) {
    case ACTION_BRANCH:
        return block->target == id ? ENDING_REPEAT : ENDING_BRANCH;
    case ACTION_JUMP:
        return block->target == id + 1 ? ENDING_FALL : ENDING_LEAVE;
    case ACTION_LOOP:
        return ENDING_LOOP;
    case ACTION_CALL:
        return ENDING_CALL;
    default:
        return ENDING_LEAVE;
    }
}

static bool end_alike(const Pairing *pairing, BlockId before, BlockId after)
{
    return ending_of(pairing->program[BEFORE], before) == ending_of(pairing->program[AFTER], after);
}

static bool holds_loop(const Program *program, BlockId begin, BlockId end)
{
    for (BlockId id = begin; id < end; id++)
        if (block_repeats(program, id))
            return true;
    return false;
}

/* The block of AFTER that has the name of a symbol of BEFORE, or NONE. */
static BlockId namesake_block(const Pairing *pairing, SymbolId symbol)
{
    const Symbols *symbols = &pairing->program[AFTER]->symbols;

    if (symbol == NONE)
        return NONE;
    const char *name = pairing->program[BEFORE]->symbols.at[symbol].name;
    const SymbolId found = symbols_find(symbols, name, strlen(name));

    return found != NONE && symbols->at[found].kind == SYMBOL_CODE ? symbols->at[found].block
                                                                   : NONE;
}

static uint32_t gap_size(const Gap *gap, Side side)
{
    return gap->end[side] - gap->begin[side];
}

/* Pairs the first blocks of the gap, with any that were waiting, and takes them out of it. */
static void take(Pairer *pairer, Gap *gap, uint32_t before, uint32_t after)
{
    const uint32_t waiting = gap_size(&pairer->waiting, AFTER);
    const Region region = {{gap->begin[BEFORE], gap->begin[AFTER] - waiting},
                           {before, after + waiting}};

    VEC_PUSH(pairer->arena, pairer->pairing->regions, region);
    pairer->waiting = (Gap){0};
    gap->begin[BEFORE] += before;
    gap->begin[AFTER] += after;
}

static Region *last_region(const Pairer *pairer)
{
    Pairing *pairing = pairer->pairing;

    return &pairing->regions.at[pairing->regions.count - 1];
}

static void extend_last(const Pairer *pairer, uint32_t before, uint32_t after)
{
    last_region(pairer)->count[BEFORE] += before;
    last_region(pairer)->count[AFTER] += after;
}

/* Whether the gap's front is the loop instruction of a one-block loop that ends the gap. */
static bool at_closing_loop(const Program *program, const Gap *gap)
{
    const BlockId body = gap->begin[BEFORE] + 1;

    return gap_size(gap, BEFORE) == 2 && program->blocks.at[body].loop_head == body;
}

/* The block of AFTER that is what is left of the loop at the gap's front: the one with its label,
 * or if that now leads to a kernel, the loop after the kernel. */
static BlockId same_loop_in(const Pairing *pairing, const Gap *gap)
{
    const Program *before = pairing->program[BEFORE], *after = pairing->program[AFTER];
    const Op *branch = block_control(before, &before->blocks.at[gap->begin[BEFORE]]);
    const BlockId named = namesake_block(pairing, branch->symbol);
    unsigned loops = 0;

    if (named != gap->begin[AFTER] || block_repeats(after, named))
        return named;
    for (BlockId id = named; id < gap->end[AFTER]; id++)
        if (ending_of(after, id) == ENDING_REPEAT && ++loops == 2)
            return id;
    return named;
}

/* Takes one region from the front of the gap, unless the sides part there. */
static bool take_front(Pairer *pairer, Gap *gap)
{
    const Pairing *pairing = pairer->pairing;
    const Program *before = pairing->program[BEFORE];
    const bool grown = gap_size(gap, AFTER) > gap_size(gap, BEFORE);

    if (grown && at_closing_loop(before, gap)) {
        take(pairer, gap, 2, gap_size(gap, AFTER));
        return true;
    }
    if (grown && ending_of(before, gap->begin[BEFORE]) == ENDING_REPEAT) {
        const BlockId same_loop = same_loop_in(pairing, gap);

        if (same_loop > gap->begin[AFTER] && same_loop < gap->end[AFTER]) {
            take(pairer, gap, 1, same_loop + 1 - gap->begin[AFTER]);
            return true;
        }
    }
    if (!end_alike(pairing, gap->begin[BEFORE], gap->begin[AFTER]))
        return false;
    take(pairer, gap, 1, 1);
    return true;
}

/* Takes a block that one side has split in two or more. */
static bool take_split(Pairer *pairer, Gap *gap)
{
    const Side side = gap_size(gap, AFTER) > gap_size(gap, BEFORE) ? AFTER : BEFORE;
    const Program *program = pairer->pairing->program[side];
    BlockId last[SIDE_COUNT] = {gap->begin[BEFORE], gap->begin[AFTER]};

    while (last[side] + 1 < gap->end[side] && ending_of(program, last[side]) == ENDING_FALL)
        last[side]++;
    if (!end_alike(pairer->pairing, last[BEFORE], last[AFTER]))
        return false;
    take(pairer, gap, last[BEFORE] + 1 - gap->begin[BEFORE], last[AFTER] + 1 - gap->begin[AFTER]);
    return true;
}

static void take_middle_and_back(Pairer *pairer, Gap *gap)
{
    uint32_t back = 0;

    while (back + 1 < MIN(gap_size(gap, BEFORE), gap_size(gap, AFTER)) &&
           end_alike(pairer->pairing, gap->end[BEFORE] - 1 - back, gap->end[AFTER] - 1 - back))
        back++;
    take(pairer, gap, gap_size(gap, BEFORE) - back, gap_size(gap, AFTER) - back);
    for (; back > 0; back--)
        take(pairer, gap, 1, 1);
}

/* Each side of the gap has a block at least. */
static void pair_gap(Pairer *pairer, Gap gap, bool before_loop)
{
    const Program *after = pairer->pairing->program[AFTER];

    while (gap_size(&gap, BEFORE) > 0 && gap_size(&gap, AFTER) > 0) {
        const bool lead_in =
            before_loop && gap_size(&gap, BEFORE) == 1 &&
            ending_of(pairer->pairing->program[BEFORE], gap.begin[BEFORE]) == ENDING_FALL;

        if (lead_in)
            take(pairer, &gap, 1, gap_size(&gap, AFTER));
        else if (!take_front(pairer, &gap) && !take_split(pairer, &gap))
            take_middle_and_back(pairer, &gap);
    }
    if (before_loop && holds_loop(after, gap.begin[AFTER], gap.end[AFTER]))
        pairer->waiting = gap;
    else
        extend_last(pairer, gap_size(&gap, BEFORE), gap_size(&gap, AFTER));
}

RegSet block_inputs(const Program *program, BlockId id)
{
    const Block *block = &program->blocks.at[id];
    RegSet inputs = {0};

    for (uint32_t i = block->bundle_count; i-- > 0;) {
        const Effects effects = bundle_effects(program, block_bundles(program, block) + i);

        inputs = regset_or(regset_minus(inputs, effects.writes), effects.reads);
    }
    return inputs;
}

/* How many operations a side of the region has, without its padding and branches. */
static uint32_t work_in(const Pairing *pairing, const Region *region, Side side)
{
    const Program *program = pairing->program[side];
    const Block *first = &program->blocks.at[region->first[side]];
    const OpId end = block_end_op(program, first + region->count[side] - 1);
    uint32_t work = 0;

    for (OpId op = block_first_op(program, first); op < end; op++)
        work += !op_is_nop(program->machine, &program->ops.at[op]) &&
                !op_has(program->machine, &program->ops.at[op], TRAIT_CONTROL);
    return work;
}

static bool has_grown(const Pairing *pairing, const Region *region)
{
    return work_in(pairing, region, AFTER) > work_in(pairing, region, BEFORE);
}

/* Whether a one-block loop has one way out and no barrier, so that its iterations can be moved. */
static bool is_plain_loop(const Program *program, BlockId id)
{
    const Block *block = &program->blocks.at[id];

    for (OpId op = block_first_op(program, block); op < block_end_op(program, block); op++)
        if (op_touches_everything(program->machine, &program->ops.at[op]))
            return false;
    return block->next != NONE && (block->target == NONE || block->loop_head == NONE) &&
           !(block->flags & (BLOCK_ESCAPES | BLOCK_PROTECTED));
}

/* Whether a loop of BEFORE belongs with the region before it, which starts its work in AFTER:
 * with a loop of its own, by setting up registers for this one, or by doing whole iterations or
 * counting several as one. */
static bool loop_starts_early(const Pairing *pairing, const Region *lead, const Region *loop)
{
    const Program *before = pairing->program[BEFORE];
    const Program *after = pairing->program[AFTER];
    const BlockId body = loop->first[BEFORE];

    if (!block_repeats(before, body) || before->blocks.at[body - 1].next != body ||
        (before->blocks.at[body].flags & BLOCK_ENTRY) ||
        holds_loop(before, lead->first[BEFORE], body) || ending_of(before, body - 1) == ENDING_CALL)
        return false;
    /* A pipeline that comes after the loop's label is whole in itself. */
    if (namesake_block(pairing, before->blocks.at[body].label) == loop->first[AFTER] &&
        !block_repeats(after, loop->first[AFTER]))
        return false;
    if (holds_loop(after, lead->first[AFTER], loop->first[AFTER]) ||
        ((has_grown(pairing, lead) || has_grown(pairing, loop)) && is_plain_loop(before, body)))
        return true;
    return holds_loop(after, loop->first[AFTER] + 1, loop->first[AFTER] + loop->count[AFTER]) ||
           !regset_empty(
               regset_minus(block_inputs(after, loop->first[AFTER]), block_inputs(before, body)));
}

static void join_loops(const Pairer *pairer)
{
    Pairing *pairing = pairer->pairing;
    const uint32_t count = pairing->regions.count;

    pairing->regions.count = pairer->first_region + 1;
    for (uint32_t i = pairer->first_region + 1; i < count; i++) {
        const Region region = pairing->regions.at[i];

        if (loop_starts_early(pairing, last_region(pairer), &region))
            extend_last(pairer, region.count[BEFORE], region.count[AFTER]);
        else
            pairing->regions.at[pairing->regions.count++] = region;
    }
}

/* Whether the edges of both sides are the same, so that labels have nothing to add. */
static bool same_shape(const Pairing *pairing, const Gap *whole)
{
    const uint32_t shift = whole->begin[AFTER] - whole->begin[BEFORE];

    if (gap_size(whole, BEFORE) != gap_size(whole, AFTER))
        return false;
    for (BlockId id = whole->begin[BEFORE]; id < whole->end[BEFORE]; id++) {
        const Block *before = &pairing->program[BEFORE]->blocks.at[id];
        const Block *after = &pairing->program[AFTER]->blocks.at[id + shift];

        if ((before->next == NONE) != (after->next == NONE) ||
            after->target != (before->target == NONE ? NONE : before->target + shift) ||
            after->loop_head != (before->loop_head == NONE ? NONE : before->loop_head + shift))
            return false;
    }
    return true;
}

static void pair_by_anchors(Pairer *pairer, Gap rest)
{
    const Program *before = pairer->pairing->program[BEFORE];

    for (BlockId id = rest.begin[BEFORE] + 1; id < rest.end[BEFORE]; id++) {
        const BlockId anchor = namesake_block(pairer->pairing, before->blocks.at[id].label);

        if (anchor <= rest.begin[AFTER] || anchor >= rest.end[AFTER])
            continue;
        pair_gap(pairer, (Gap){{rest.begin[BEFORE], rest.begin[AFTER]}, {id, anchor}},
                 block_repeats(before, id));
        rest.begin[BEFORE] = id;
        rest.begin[AFTER] = anchor;
    }
    pair_gap(pairer, rest, false);
}

static void pair_function(Pairer *pairer, const Function *before, const Function *after)
{
    Gap whole = {
        {before->first_block, after->first_block},
        {before->first_block + before->block_count, after->first_block + after->block_count}};

    if (before->block_count == 0 || after->block_count == 0)
        return;
    if (same_shape(pairer->pairing, &whole))
        while (gap_size(&whole, BEFORE) > 0)
            take(pairer, &whole, 1, 1);
    else
        pair_by_anchors(pairer, whole);
    join_loops(pairer);
}

/* Functions pair by name, and those without one in their order. */
static FunctionId counterpart(const Pairing *pairing, const Function *function,
                              FunctionId *next_unnamed)
{
    const Program *after = pairing->program[AFTER];

    if (function->symbol != NONE) {
        const BlockId block = namesake_block(pairing, function->symbol);

        return block == NONE ? NONE : after->blocks.at[block].function;
    }
    while (*next_unnamed < after->functions.count)
        if (after->functions.at[(*next_unnamed)++].symbol == NONE)
            return *next_unnamed - 1;
    return NONE;
}

static void index_regions(Arena *arena, Pairing *pairing, Side side)
{
    const uint32_t blocks = pairing->program[side]->blocks.count;
    uint32_t *region_at = NEW_RAW(arena, uint32_t, blocks + 1);

    memset(region_at, 0xff, blocks * sizeof *region_at);
    for (uint32_t i = 0; i < pairing->regions.count; i++) {
        const Region *region = &pairing->regions.at[i];

        for (uint32_t k = 0; k < region->count[side]; k++)
            region_at[region->first[side] + k] = i;
    }
    pairing->region_at[side] = region_at;
}

Pairing pairing_compute(Arena *arena, const Program *before, const Program *after)
{
    Pairing pairing = {.program = {before, after}};
    bool *taken = NEW(arena, bool, after->functions.count + 1);
    FunctionId next_unnamed = 0;

    VEC_RESERVE(arena, pairing.regions, before->blocks.count);
    pairing.first_region = NEW_RAW(arena, uint32_t, before->functions.count + 1);
    for (FunctionId id = 0; id < before->functions.count; id++) {
        const Function *function = &before->functions.at[id];
        const FunctionId other = counterpart(&pairing, function, &next_unnamed);
        Pairer pairer = {
            .arena = arena, .pairing = &pairing, .first_region = pairing.regions.count};

        pairing.first_region[id] = pairing.regions.count;
        if (other != NONE && !taken[other]) {
            taken[other] = true;
            pair_function(&pairer, function, &after->functions.at[other]);
        }
    }
    pairing.first_region[before->functions.count] = pairing.regions.count;
    index_regions(arena, &pairing, BEFORE);
    index_regions(arena, &pairing, AFTER);
    return pairing;
}
