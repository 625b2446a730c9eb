/* Finds the goal of a trial, and pursues it; search.h has the idea. */
#include "execute/trial/search.h"

#include "base/hash.h"

enum {
    WEAR_LIMIT = 16, /* A block this worn is left to go its own way. */
    FAILURE_WEAR = 8,
    PATIENCE = 48,       /* How many goals an explorer pursues without seeing a new block. */
    SHORT_LOOP = 16,     /* Loops outside the focus are cut off after about this many passes. */
    DECISION_LIMIT = 24, /* How many visits past the focus may be steered at random. */
    LOOKAHEAD = 8,
};

typedef struct Walk {
    Search *search;
    const Runner *runner;
    uint32_t trips;
    uint32_t settled;
    uint32_t cursor; /* The visits before this have been decided. */
    uint32_t reached_at;
    uint32_t fruitless;
    uint64_t salt;
    bool leaves_faults;
} Walk;

Search search_start(Duel *duel)
{
    const uint32_t count = duel->pairing->program[BEFORE]->blocks.count;
    Search search = {.duel = duel,
                     .input = {.arena = duel->arena},
                     .tally = NEW_RAW(duel->arena, Tally, count + 1)};

    for (BlockId i = 0; i < count; i++)
        search.tally[i] = (Tally){.distance = NONE};
    return search;
}

static uint32_t distance_of(const Walk *walk, BlockId block)
{
    return block == NONE ? NONE : walk->search->tally[block].distance;
}

/* The same each time that the walk looks at the visit. */
static uint32_t whim(const Walk *walk, uint32_t visit, uint32_t limit)
{
    uint64_t random = walk->salt + visit;

    return random_below(&random, limit);
}

static bool wants_count(const Walk *walk, const Visit *visit, Goal *goal)
{
    const BlockId head = walk->runner->program->blocks.at[visit->block].next;
    const bool in_focus = !distance_of(walk, visit->block) || !distance_of(walk, head);
    const uint32_t least = promised_trips(walk->search->duel, head);

    goal->aim = AIM_GAP;
    goal->gap = (int32_t)(least + (in_focus ? walk->trips : 1 + walk->trips % 3));
    if (!in_focus && visit->left - least - 1 < SHORT_LOOP)
        return false;
    /* Now and then a count is negative, where that skips the loop as 0 does. */
    if (!goal->gap && goal->moment.step->condition == CONDITION_LE && !whim(walk, 0, 4))
        goal->gap = -1;
    return visit->left != (uint32_t)goal->gap;
}

/* For a branch that goes back. `passes` counts the times that it has just done so. */
static bool wants_iterations(const Walk *walk, const Visit *visit, uint32_t passes, Goal *goal)
{
    const Block *block = &walk->runner->program->blocks.at[visit->block];
    const bool in_focus = !distance_of(walk, visit->block) || !distance_of(walk, block->target);
    const uint32_t least = MAX(promised_trips(walk->search->duel, block->target), 1U);

    goal->aim = visit->taken ? AIM_OUTCOME : AIM_STAY;
    if (visit->taken)
        return passes + 1 >= least + (in_focus ? walk->trips : walk->trips % SHORT_LOOP);
    return passes + 1 < least + (in_focus ? walk->trips : 0);
}

static bool wants_branch(const Walk *walk, const Visit *visit, uint32_t passes, Goal *goal)
{
    const Block *block = &walk->runner->program->blocks.at[visit->block];
    const uint32_t index = goal->moment.visit;
    const uint32_t chosen = distance_of(walk, visit->taken ? block->target : block->next);
    const BlockId alternative = visit->taken ? block->next : block->target;
    const uint32_t other = distance_of(walk, alternative);
    const Region *region = walk->search->duel->scope.region;
    const bool one_pass = region && region_is_one_pass(region);

    goal->aim = AIM_OUTCOME;
    if (walk->reached_at == NONE && !visit->depth && (other == NONE) != (chosen == NONE))
        return chosen == NONE;
    if (walk->reached_at == NONE && alternative != NONE && !walk->search->tally[alternative].seen &&
        (index == walk->settled || !whim(walk, index, other < chosen ? 1 : 4)))
        return true;
    if (walk->reached_at == NONE && !visit->depth && other != chosen)
        return !whim(walk, ~index, other < chosen ? 2 : 8);
    /* In a callee nothing says which way is better, so some walks keep to the way they have gone.
     */
    if (visit->depth && block->target > visit->block && passes && passes < SHORT_LOOP &&
        walk->salt % 2 && visit->taken != walk->search->tally[visit->block].last_taken)
        return true;
    if (block->target <= visit->block && !one_pass)
        return wants_iterations(walk, visit, passes, goal);
    if (passes >= SHORT_LOOP + walk->trips &&
        visit->taken == walk->search->tally[visit->block].last_taken)
        return true;
    if (walk->reached_at == NONE || index - walk->reached_at > DECISION_LIMIT)
        return !visit->depth && !whim(walk, index, 8);
    if (distance_of(walk, visit->block) || goal->moment.step->condition >= CONDITION_NO_BITS ||
        whim(walk, ~index, 2))
        return whim(walk, index, 2);
    goal->aim = AIM_GAP;
    goal->gap = (int32_t)whim(walk, index, 3) - 1;
    return visit->left - visit->right != (uint32_t)goal->gap;
}

static bool wants_change(const Walk *walk, const Visit *visit, Goal *goal)
{
    const Step *control = goal->moment.step;
    const Tally *tally = &walk->search->tally[visit->block];
    const Block *block = &walk->runner->program->blocks.at[visit->block];

    if (!control || !visit->finished || tally->wear >= WEAR_LIMIT ||
        (goal->moment.visit != walk->settled && whim(walk, visit->trail, 1 + tally->misses / 4)))
        return false;
    if (control->kind == ACTION_LOOP)
        return wants_count(walk, visit, goal);
    if (control->kind == ACTION_BRANCH)
        return wants_branch(walk, visit,
                            block->target > visit->block || tally->last_taken ? tally->passes : 0,
                            goal);
    goal->aim = AIM_JUMP;
    return control->kind == ACTION_JUMP && !step_is_direct(control) && walk->reached_at == NONE &&
           tally->distance != NONE &&
           (goal->moment.visit + 1 == walk->runner->path.count ||
            distance_of(walk, visit[1].block) >= tally->distance);
}

static bool find_goal(Walk *walk, Goal *goal)
{
    const Runner *runner = walk->runner;
    const Visit *path = runner->path.at;

    walk->reached_at = NONE;
    for (uint32_t i = 0; i < runner->path.count; i++)
        walk->search->tally[path[i].block].passes = 0;
    for (uint32_t i = 0; i < runner->path.count; i++) {
        Tally *tally = &walk->search->tally[path[i].block];

        if (!tally->distance && walk->reached_at == NONE)
            walk->reached_at = i;
        *goal = (Goal){.aim = AIM_REPAIR, .moment = runner->fault};
        if (runner->fault.visit == i && !walk->leaves_faults)
            return true;
        goal->moment = (Moment){i, runner->code.by_block[path[i].block]->control};
        if (i >= walk->cursor && wants_change(walk, &path[i], goal))
            return true;
        tally->passes = tally->last_taken == path[i].taken ? tally->passes + 1 : 1;
        tally->last_taken = path[i].taken;
    }
    return false;
}

static bool run_trial(Search *search, uint32_t visit_limit)
{
    search->verdict = duel_run(search->duel, &search->input, visit_limit);
    return duel_proves_difference(search->duel, search->verdict);
}

/* Until the focus is reached, the sides are alike, and one of them will do. */
static bool run_ahead(const Walk *walk, uint32_t visit_limit)
{
    Search *search = walk->search;
    bool arrived = !search->explorer || walk->reached_at != NONE;

    if (!arrived) {
        duel_probe(search->duel, &search->input, visit_limit);
        search->verdict = walk->runner->pause == PAUSE_LIMIT ? VERDICT_UNFINISHED : VERDICT_SAME;
    }
    for (uint32_t i = 0; !arrived && i < walk->runner->path.count; i++)
        arrived = !distance_of(walk, walk->runner->path.at[i].block);
    return arrived && run_trial(search, visit_limit);
}

/* Returns false if the walk has nothing more to offer. */
static bool pursue(Walk *walk, const Goal *goal)
{
    Search *search = walk->search;
    const BlockId block = walk->runner->path.at[goal->moment.visit].block;
    const bool met = steer(search, goal);

    if (goal->aim == AIM_REPAIR) {
        walk->leaves_faults = !met;
        return met || search->duel->scope.region;
    }
    walk->cursor = goal->moment.visit + 1;
    if (search->explorer)
        search->tally[block].misses = met ? 0 : search->tally[block].misses + 1;
    if (!search->tally[block].wear)
        VEC_PUSH(search->duel->arena, search->worn, block);
    search->tally[block].wear += met ? search->explorer != NULL : FAILURE_WEAR;
    return true;
}

/* Whether the run will not end, or there is no longer a way to the focus. */
static bool is_lost(const Walk *walk)
{
    const Visit *last = runner_visit(walk->runner);

    return (walk->search->verdict == VERDICT_UNFINISHED && runner_has_wrapped(walk->runner)) ||
           (walk->reached_at == NONE && !last->depth && distance_of(walk, last->block) == NONE);
}

/* Each collision is tried on top of those before it, while the path stays the same. */
static bool try_collisions(Search *search)
{
    Duel *duel = search->duel;
    Swap swaps[SWAP_LIMIT];
    const unsigned count = duel->swap_count;

    memcpy(swaps, duel->swaps, sizeof swaps);
    for (unsigned i = 0, start = random_below(&search->random, SWAP_LIMIT); i < count; i++) {
        Goal goal = {.aim = AIM_COLLISION, .swap = swaps[(start + i) % count]};

        if (goal.swap.second >= duel->sandbox.log[BEFORE].count)
            continue;
        goal.moment = duel->sandbox.log[BEFORE].at[goal.swap.second].moment;
        steer(search, &goal);
        if (run_trial(search, NONE))
            return true;
    }
    return false;
}

bool search_walk(Search *search, Course course)
{
    const uint32_t trips = course.trips;
    Duel *duel = search->duel;
    Walk walk = {.search = search,
                 .runner = &duel->runner[BEFORE],
                 .trips = trips,
                 .settled = course.settled,
                 .cursor = course.settled,
                 .reached_at = NONE,
                 .salt = random_next(&search->random)};
    Goal goal;

    while (search->worn.count)
        search->tally[search->worn.at[--search->worn.count]].wear = 0;
    /* Most runs would go on for ever, so each goes only a little past what has been decided. */
    for (uint64_t ahead = 1 + (uint64_t)course.foreseen; duel->work <= search->work_limit;) {
        const uint32_t limit = (uint32_t)MIN(walk.cursor + ahead, NONE);

        if (run_ahead(&walk, limit))
            return true;
        const bool wanted = find_goal(&walk, &goal);

        if (search->explorer && explorer_observe(search))
            walk.fruitless = 0;
        if (search->explorer && wanted && ++walk.fruitless > PATIENCE)
            return walk.reached_at != NONE && run_trial(search, NONE);
        if (wanted ? !pursue(&walk, &goal) : is_lost(&walk))
            return false;
        if (wanted)
            ahead = LOOKAHEAD + trips + walk.cursor / 8;
        else if (search->verdict != VERDICT_UNFINISHED || walk.runner->path.count < limit)
            return try_collisions(search);
        else
            ahead = 4 * ahead + trips + walk.cursor / 8;
    }
    return false;
}
