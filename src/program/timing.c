/* The pipeline along every path.
 *
 * Merging the states that reach a block would invent stalls: a wait on one path lets other results
 * arrive, which shortens later waits. So each block keeps every distinct state in which it can be
 * entered, and is run once for each. The states are few, as results stay in flight only briefly.
 * Every stall found is thus one that some path has. */
#include "program/timing.h"

#include "base/parallel.h"
#include "program/flights.h"

/* A block's first states are free. Further ones draw on an allowance that keeps the work linear;
 * only contrived code exhausts it, and then some paths go unseen. */
enum { FREE_STATES = 8, ALLOWANCE = 1 << 20, ALLOWANCE_PER_BUNDLE = 32, STATE_COST = 16 };

typedef struct State {
    struct State *sibling; /* Another way into the same block. */
    struct State *waiting; /* The next that has yet to be run. */
    BlockId block;
    uint32_t count;
    Flight flights[]; /* By register. */
} State;

typedef struct BlockTiming {
    State *states;
    uint32_t state_count, cycles;
} BlockTiming;

typedef struct PackedStall {
    OpId producer;
    uint8_t cycles, slot, rule;
    Reg reg;
} PackedStall;

struct Timing {
    const Program *program;
    BlockId first_block;
    BundleId first_bundle;
    BlockTiming *blocks;
    PackedStall *stalls;
};

typedef struct Walk {
    Arena *arena;
    Timing *timing;
    State *waiting;
    int64_t allowance;
    Scoreboard board;
} Walk;

static BlockTiming *block_timing(const Timing *timing, BlockId block)
{
    return &timing->blocks[block - timing->first_block];
}

static bool state_is(const State *state, const Flight *flights, uint32_t count)
{
    if (state->count != count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (state->flights[i].reg != flights[i].reg || state->flights[i].left != flights[i].left)
            return false;
    return true;
}

static void enter(Walk *walk, BlockId block, const Flight *flights, uint32_t count)
{
    BlockTiming *entered = block_timing(walk->timing, block);
    const bool charged = entered->state_count >= FREE_STATES;

    if (charged && (walk->allowance -= entered->state_count) < 0)
        return;
    for (const State *state = entered->states; state; state = state->sibling)
        if (state_is(state, flights, count))
            return;
    if (charged)
        walk->allowance -=
            STATE_COST + (int64_t)walk->timing->program->blocks.at[block].bundle_count;
    State *state = arena_raw(walk->arena, 1, sizeof(State) + count * sizeof(Flight));
    *state = (State){entered->states, walk->waiting, block, count};
    for (uint32_t i = 0; i < count; i++)
        state->flights[i] = flights[i];
    entered->states = walk->waiting = state;
    entered->state_count++;
}

static void leave(Walk *walk, const Block *block, BlockExit exit)
{
    const Machine *machine = walk->timing->program->machine;
    Flight flights[REG_LIMIT];
    uint32_t count = exit.calls ? 0 : flights_list(&walk->board, machine, 0, flights);

    if (block->loop_head != NONE)
        enter(walk, block->loop_head, flights, count);
    if (block->next != NONE)
        enter(walk, block->next, flights, count);
    if (block->target == NONE)
        return;
    if (exit.taken_penalty)
        count = flights_list(&walk->board, machine, exit.taken_penalty, flights);
    enter(walk, block->target, flights, count);
}

static void run_state(Walk *walk, const State *state)
{
    Timing *timing = walk->timing;
    const Program *program = timing->program;
    const Block *block = &program->blocks.at[state->block];
    const Bundle *bundles = block_bundles(program, block);
    PackedStall *worst = &timing->stalls[block->first_bundle - timing->first_bundle];
    Scoreboard *board = &walk->board;

    flights_restore(board, state->flights, state->count);
    const uint64_t start = board->cycle;
    for (uint32_t i = 0; i < block->bundle_count; i++) {
        const Bundle *bundle = &bundles[i];
        const Stall stall = scoreboard_issue(board, program->machine, bundle_ops(program, bundle),
                                             bundle->op_count, bundle->first_op);

        if (stall.cycles > worst[i].cycles)
            worst[i] = (PackedStall){stall.producer, (uint8_t)stall.cycles,
                                     (uint8_t)(stall.consumer - bundle->first_op),
                                     (uint8_t)stall.rule, stall.reg};
    }
    const BlockExit exit = block_exit(program, block);
    BlockTiming *run = block_timing(timing, state->block);

    run->cycles = MAX(run->cycles, (uint32_t)(board->cycle - start) + exit.taken_penalty);
    leave(walk, block, exit);
}

static void explore_from(Walk *walk, BlockId block)
{
    enter(walk, block, NULL, 0);
    while (walk->waiting) {
        const State *state = walk->waiting;

        walk->waiting = state->waiting;
        run_state(walk, state);
    }
}

static void explore(Arena *arena, Timing *timing, const Territory *territory)
{
    const BlockId end = territory->first_block + territory->block_count;
    Walk walk = {.arena = arena,
                 .timing = timing,
                 .allowance = ALLOWANCE + (int64_t)ALLOWANCE_PER_BUNDLE * territory->bundle_count};

    for (BlockId block = territory->first_block; block < end; block++)
        if (timing->program->blocks.at[block].flags & BLOCK_ENTRY)
            explore_from(&walk, block);
    /* Code that nothing is seen to reach is presumably entered somehow. */
    for (BlockId block = territory->first_block; block < end; block++)
        if (!block_timing(timing, block)->states)
            explore_from(&walk, block);
}

static Timing *timing_create(Arena *arena, const Program *program, const Territory *territory)
{
    Timing *timing = NEW(arena, Timing, 1);

    *timing = (Timing){.program = program,
                       .first_block = territory->first_block,
                       .first_bundle = territory->first_bundle,
                       .blocks = NEW(arena, BlockTiming, territory->block_count),
                       .stalls = NEW(arena, PackedStall, territory->bundle_count)};
    return timing;
}

Timing *timing_compute_territory(Arena *arena, const Program *program, const Territory *territory)
{
    Timing *timing = timing_create(arena, program, territory);

    explore(arena, timing, territory);
    return timing;
}

typedef struct Survey {
    Timing *timing;
    Territories territories;
} Survey;

static void explore_item(void *context, uint32_t item, Worker *worker)
{
    const Survey *survey = context;

    explore(worker->keep, survey->timing, &survey->territories.at[item]);
}

Timing *timing_compute(Arena *arena, const Program *program, unsigned jobs)
{
    const Territory all = {0, program->blocks.count, 0, program->bundles.count};
    Survey survey = {timing_create(arena, program, &all), territories_find(arena, program)};

    parallel_for(arena, jobs, survey.territories.count, explore_item, &survey);
    return survey.timing;
}

Stall timing_stall(const Timing *timing, BundleId bundle)
{
    const PackedStall *stall = &timing->stalls[bundle - timing->first_bundle];
    const OpId consumer = timing->program->bundles.at[bundle].first_op + stall->slot;

    return (Stall){stall->cycles, stall->producer, consumer, stall->reg, (Rule)stall->rule};
}

uint32_t timing_block_cycles(const Timing *timing, BlockId block)
{
    return block_timing(timing, block)->cycles;
}

void timing_block_entry(const Timing *timing, BlockId block, Scoreboard *board)
{
    *board = (Scoreboard){0};
    for (const State *state = block_timing(timing, block)->states; state; state = state->sibling)
        flights_add(board, state->flights, state->count);
}
