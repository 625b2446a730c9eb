/* Walks a whole function again and again. A walk from scratch seldom gets deep, so the inputs that
 * came to a branch whose other way is still untried are kept, and most walks go on from those. */
#include "base/hash.h"
#include "execute/trial/search.h"

enum {
    IDLE_LIMIT = 600,
    ARRIVAL_LIMIT = 150, /* After so many walks to the focus, more are unlikely to show anything. */
    FRESH_EVERY = 5,
    SWEEP_WALKS = 40,
    CALLEE_PENALTY = 6,
    RETRY_PENALTY = 3,
    ARRIVALS_KEPT = 8,
    RECENT_READS = 12,
};

typedef struct Foothold {
    const Input *input;
    uint32_t visit;
    BlockId untried;
    uint32_t cost; /* The cheapest is taken next. */
    uint32_t tries;
} Foothold;

struct Explorer {
    Arena *arena;
    VEC(Foothold) frontier;
    VEC(BlockId) seen;
    Foothold arrivals[ARRIVALS_KEPT];
    uint32_t arrival_count, walks;
    bool arrived;      /* In this walk. */
    const Input *copy; /* Of the last trial's input, once it is needed. */
};

static const Input *keep_input(Search *search)
{
    Explorer *explorer = search->explorer;

    if (!explorer->copy) {
        Input copy = {.arena = explorer->arena};

        input_assign(&copy, &search->input);
        explorer->copy = arena_copy(explorer->arena, &copy, 1, sizeof copy);
    }
    return explorer->copy;
}

/* Each untried block has one foothold, which a shorter way there replaces, as does any other way
 * once it has failed. */
static void offer(Search *search, uint32_t visit, BlockId untried, uint32_t cost)
{
    Explorer *explorer = search->explorer;
    Tally *tally = &search->tally[untried];

    if (!tally->foothold) {
        VEC_PUSH(explorer->arena, explorer->frontier, (Foothold){NULL, NONE, untried, cost, 0});
        tally->foothold = explorer->frontier.count;
    }
    Foothold *foothold = &explorer->frontier.at[tally->foothold - 1];

    if (visit < foothold->visit || (foothold->tries && !random_below(&search->random, 16))) {
        foothold->input = keep_input(search);
        foothold->visit = visit;
    }
}

bool explorer_observe(Search *search)
{
    Explorer *explorer = search->explorer;
    const Runner *runner = &search->duel->runner[BEFORE];
    const uint32_t known = explorer->seen.count;
    uint32_t outer = NONE; /* The distance of the last block outside any call. */

    explorer->copy = NULL;
    for (uint32_t i = 0; i < runner->path.count && i < runner->fault.visit; i++) {
        const Visit *visit = &runner->path.at[i];
        const Block *block = &runner->program->blocks.at[visit->block];
        const BlockId other = visit->taken ? block->next : block->target;
        Tally *tally = &search->tally[visit->block];

        if (!tally->seen)
            VEC_PUSH(explorer->arena, explorer->seen, visit->block);
        tally->seen = true;
        outer = visit->depth ? outer : tally->distance;
        if (!tally->distance) {
            if (!explorer->arrived)
                explorer->arrivals[explorer->arrival_count++ % ARRIVALS_KEPT] =
                    (Foothold){.input = keep_input(search), .visit = i};
            explorer->arrived = true;
            break;
        }
        if (other == NONE || !visit->finished || search->tally[other].seen || outer == NONE)
            continue;
        if (visit->depth || search->tally[other].distance != NONE)
            offer(search, i, other,
                  visit->depth ? outer + CALLEE_PENALTY : search->tally[other].distance);
    }
    return explorer->seen.count > known;
}

static Foothold *cheapest(const Search *search)
{
    const Explorer *explorer = search->explorer;
    Foothold *best = NULL;

    for (uint32_t i = 0; i < explorer->frontier.count; i++) {
        Foothold *foothold = &explorer->frontier.at[i];

        if (!search->tally[foothold->untried].seen && (!best || foothold->cost < best->cost))
            best = foothold;
    }
    return best;
}

/* Mostly a little, sometimes a lot. */
static uint32_t step_back(Search *search, uint32_t visit)
{
    const uint32_t back = random_below(&search->random, 2U << random_below(&search->random, 7));

    return visit - MIN(visit, back);
}

static uint32_t resume_at_frontier(Search *search, Foothold *foothold)
{
    input_assign(&search->input, foothold->input);
    foothold->cost += RETRY_PENALTY;
    return foothold->tries++ ? step_back(search, foothold->visit) : foothold->visit;
}

/* Changes one of the words last read on the way to the focus, or in it. */
static uint32_t resume_at_focus(Search *search)
{
    const Explorer *explorer = search->explorer;
    const Sandbox *sandbox = &search->duel->sandbox;
    uint64_t *random = &search->random;
    const Foothold *arrival = &explorer->arrivals[random_below(
        random, MIN(explorer->arrival_count, (uint32_t)ARRIVALS_KEPT))];

    input_assign(&search->input, arrival->input);
    duel_probe(search->duel, &search->input, arrival->visit + 1);
    const uint32_t count = sandbox->log[BEFORE].count;

    if (!count || random_below(random, 2))
        return step_back(search, arrival->visit);
    const Touch *touch =
        &sandbox->log[BEFORE]
             .at[count - 1 - random_below(random, MIN(count, (uint32_t)RECENT_READS))];

    input_set(&search->input, touch_key(touch),
              style_draw(random_below(random, 2) ? STYLE_WILD : STYLE_MIXED, random_next(random)));
    return touch->moment.visit;
}

/* Sets the input for a walk, and returns how many of its visits stand. */
static uint32_t choose_start(Search *search, uint32_t number)
{
    static const Style styles[] = {STYLE_APART, STYLE_SMALL, STYLE_MIXED, STYLE_WILD,
                                   STYLE_MIXED, STYLE_NEAR,  STYLE_APART};
    const uint32_t arrivals = search->explorer->arrival_count;
    Foothold *foothold = cheapest(search);

    if (number % FRESH_EVERY && 2 * arrivals < number) {
        if (arrivals && (!foothold || number % 2))
            return resume_at_focus(search);
        if (foothold)
            return resume_at_frontier(search, foothold);
    }
    input_reseed(&search->input, search->random, styles[number % COUNT_OF(styles)]);
    return 0;
}

static void forget(Search *search)
{
    const Explorer *explorer = search->explorer;

    for (uint32_t i = 0; i < explorer->frontier.count; i++)
        search->tally[explorer->frontier.at[i].untried].foothold = 0;
    for (uint32_t i = 0; i < explorer->seen.count; i++) {
        search->tally[explorer->seen.at[i]].seen = false;
        search->tally[explorer->seen.at[i]].misses = 0;
    }
    arena_destroy(explorer->arena);
    search->explorer = NULL;
}

/* Makes walks until they find a difference, run out of work or stop coming to new blocks. */
static bool explore_stage(Search *search, uint64_t work)
{
    Explorer *explorer = search->explorer;
    const uint32_t arrival_limit = explorer->arrival_count + ARRIVAL_LIMIT;

    search->work_limit = search->duel->work + work;
    for (uint32_t idle = 0; idle < IDLE_LIMIT && explorer->arrival_count < arrival_limit &&
                            search->duel->work <= search->work_limit;) {
        const uint32_t number = explorer->walks++, known = explorer->seen.count;
        const uint32_t arrivals = explorer->arrival_count;
        const uint32_t trips = arrivals && arrivals < SWEEP_WALKS
                                   ? arrivals / 2
                                   : number % (number % 8 ? 5 : SWEEP_WALKS + 1);

        search->random = hash_scramble(number + 1);
        explorer->arrived = false;
        if (search_walk(search, (Course){.trips = trips, .settled = choose_start(search, number)}))
            return true;
        idle = explorer->seen.count > known || explorer->arrived ? 0 : idle + 1;
    }
    return false;
}

/* Short runs are cheap to steer, so longer ones are allowed only when those have failed. */
bool search_explore(Search *search, uint64_t work)
{
    static const uint32_t lengths[] = {1500, 12000, 400000};
    Explorer explorer = {.arena = arena_child(search->duel->scratch)};
    bool found = false;

    search->explorer = &explorer;
    for (unsigned i = 0; i < COUNT_OF(lengths) && !found; i++) {
        search->duel->scope.operation_limit = lengths[i];
        found = explore_stage(search, work / COUNT_OF(lengths));
    }
    forget(search);
    return found;
}
