/* Meets a goal by changing one word of the input. Most quantities are linear in such a word, so a
 * nudge shows the slope and the next value is worked out; the rest get some likely guesses. */
#include "base/hash.h"
#include "execute/trial/search.h"

enum { LONG_WAY = 0x1000, GAP_LIMIT = 5, SLOPE_TRIES = 3, JUMP_TRIES = 48 };

/* The state of a goal in one run. */
typedef struct Reading {
    bool reached, met;
    uint32_t left, right;
} Reading;

typedef struct Steering {
    Search *search;
    const Goal *goal;
    Visit visit; /* The goal's, when steering began. */
    bool faulted;
    Reading first;
    Key key;
    uint32_t value; /* The key's, when steering began. */
} Steering;

static bool is_later(Moment a, Moment b)
{
    return a.visit > b.visit || (a.visit == b.visit && a.step > b.step);
}

static Reading read_collision(const Duel *duel, const Goal *goal)
{
    const Touch *log = duel->sandbox.log[BEFORE].at;

    if (goal->swap.second >= duel->sandbox.log[BEFORE].count)
        return (Reading){0};
    const uint32_t left = log[goal->swap.first].address, right = log[goal->swap.second].address;

    return (Reading){true, left == right, left, right};
}

static bool jumps_nearer(const Steering *steering)
{
    const Runner *runner = &steering->search->duel->runner[BEFORE];
    const Tally *tally = steering->search->tally;

    return runner->target != NONE &&
           tally[runner->target].distance < tally[steering->visit.block].distance;
}

static Reading read_goal(const Steering *steering)
{
    const Goal *goal = steering->goal;
    const Runner *runner = &steering->search->duel->runner[BEFORE];

    if (goal->moment.visit >= runner->path.count ||
        runner->path.at[goal->moment.visit].trail != steering->visit.trail)
        return (Reading){0};
    const Visit *visit = &runner->path.at[goal->moment.visit];
    const bool clean = is_later(runner->fault, goal->moment);
    Reading reading = {visit->finished, false, visit->left, visit->right};

    if (goal->aim == AIM_REPAIR)
        return (Reading){!is_later(goal->moment, runner->fault), clean, runner->cpu.fault_address,
                         0};
    if (goal->aim == AIM_COLLISION)
        reading = read_collision(steering->search->duel, goal);
    else if (goal->aim == AIM_GAP)
        reading.met = visit->left - visit->right == (uint32_t)goal->gap;
    else
        reading.met =
            goal->aim == AIM_JUMP ? jumps_nearer(steering) : visit->taken != steering->visit.taken;
    reading.met &= reading.reached && (clean || steering->faulted);
    return reading;
}

static Reading attempt(const Steering *steering, uint32_t value)
{
    Search *search = steering->search;

    if (value == steering->value || search->duel->work > search->work_limit)
        return (Reading){0};
    input_set(&search->input, steering->key, value);
    duel_probe(search->duel, &search->input, steering->goal->moment.visit + 1);
    return read_goal(steering);
}

/* The values of left - right that would meet the goal. */
static unsigned wanted_gaps(const Steering *steering, uint32_t gaps[GAP_LIMIT])
{
    static const int32_t choices[GAP_LIMIT] = {-LONG_WAY, LONG_WAY, 0, -1, 1};
    const Goal *goal = steering->goal;
    const Reading *first = &steering->first;
    unsigned count = 0;

    if (goal->aim == AIM_REPAIR) {
        gaps[count++] = first->left & ~UINT32_C(3);
        gaps[count++] = style_draw(STYLE_APART, random_next(&steering->search->random));
    } else if (goal->aim == AIM_GAP || goal->aim == AIM_COLLISION) {
        gaps[count++] = (uint32_t)goal->gap;
    } else {
        for (unsigned i = goal->aim == AIM_STAY ? 0 : 2; i < GAP_LIMIT; i++) {
            const Condition condition = goal->moment.step->condition;
            const uint32_t gap = (uint32_t)choices[i];

            if (condition_holds(condition, first->right + gap, first->right) !=
                    steering->visit.taken ||
                condition_holds(condition, first->left, first->left - gap) != steering->visit.taken)
                gaps[count++] = gap;
        }
    }
    return count;
}

static bool try_slopes(const Steering *steering)
{
    static const uint32_t nudges[] = {0x100, 4, 1, 0x10000, 0x1000000, UINT32_MAX};
    const uint32_t gap = steering->first.left - steering->first.right;
    uint32_t gaps[GAP_LIMIT];
    const unsigned count = wanted_gaps(steering, gaps);

    for (unsigned i = 0, useful = 0; count && i < COUNT_OF(nudges) && useful < SLOPE_TRIES; i++) {
        const Reading nudged = attempt(steering, steering->value + nudges[i]);
        const int32_t change = (int32_t)(nudged.left - nudged.right - gap);

        if (nudged.met)
            return true;
        useful += nudged.reached && change;
        for (unsigned k = 0; nudged.reached && change && k < count; k++) {
            const int64_t move = (int64_t)(int32_t)(gaps[k] - gap) * (int32_t)nudges[i] / change;

            if (attempt(steering, steering->value + (uint32_t)move).met)
                return true;
        }
    }
    return false;
}

static bool try_guesses(const Steering *steering)
{
    uint64_t *random = &steering->search->random;
    const uint32_t value = steering->value, left = steering->first.left,
                   right = steering->first.right;
    const uint32_t pointer = style_draw(STYLE_APART, random_next(random));
    const uint32_t wild = (uint32_t)random_next(random);
    const uint32_t repairs[] = {pointer, 0, 1};
    const uint32_t others[] = {
        value ^ UINT32_C(1) << right % 32,
        0,
        1,
        right,
        left,
        value ^ left ^ right,
        ~value,
        UINT32_MAX,
        wild,
        value ^ UINT32_C(1) << wild % 32,
        wild % 16,
    };
    const bool repair = steering->goal->aim == AIM_REPAIR;

    for (unsigned i = 0; i < (repair ? COUNT_OF(repairs) : COUNT_OF(others)); i++)
        if (attempt(steering, repair ? repairs[i] : others[i]).met)
            return true;
    return false;
}

/* The index of a jump table has been checked already, so the other cases are close by. */
static bool try_neighbours(const Steering *steering)
{
    for (uint32_t i = 1; i <= JUMP_TRIES; i++)
        if (attempt(steering, steering->value + i).met ||
            attempt(steering, steering->value - i).met)
            return true;
    return false;
}

/* Returns whether the goal is met. Otherwise it may leave the byte nearer to meeting it. */
static bool try_byte(Steering *steering, unsigned shift, uint32_t gap)
{
    const Reading now = steering->first;
    const Reading nudged = attempt(steering, steering->value ^ 1U << shift);
    const bool on_left = nudged.left != now.left;
    const uint32_t has = on_left ? now.left : now.right;
    const uint32_t moved = has ^ (on_left ? nudged.left : nudged.right);
    const uint32_t wanted = on_left ? now.right + gap : now.left - gap;

    if (nudged.met || !nudged.reached || !moved)
        return nudged.met;
    const uint32_t change = ((has ^ wanted) >> __builtin_ctz(moved) & UINT8_MAX) << shift;
    const Reading better = attempt(steering, steering->value ^ change);

    if (better.reached) {
        steering->value ^= change;
        steering->first = better;
    }
    return better.met;
}

/* For a number that is put together from bytes, perhaps of several words. */
static bool try_bytes(Steering *steering, const Causes *causes)
{
    Input *input = &steering->search->input;
    uint32_t gaps[GAP_LIMIT], original[CAUSE_LIMIT];

    if (steering->goal->aim != AIM_OUTCOME || !wanted_gaps(steering, gaps))
        return false;
    for (unsigned i = 0; i < causes->count; i++) {
        steering->key = causes->key[i];
        steering->value = original[i] = input_value(input, steering->key);
        for (unsigned shift = 0; key_kind(steering->key) == KEY_MEMORY && shift < 32; shift += 8)
            if (try_byte(steering, shift, gaps[0]))
                return true;
        input_set(input, steering->key, steering->value);
    }
    for (unsigned i = 0; i < causes->count; i++)
        input_set(input, causes->key[i], original[i]);
    return false;
}

static bool try_key(const Steering *steering)
{
    const Goal *goal = steering->goal;

    if (goal->aim == AIM_JUMP)
        return try_neighbours(steering);
    /* A count is most often the word itself. */
    if (goal->aim == AIM_GAP && steering->first.left == steering->value &&
        attempt(steering, steering->first.right + (uint32_t)goal->gap).met)
        return true;
    if (goal->aim == AIM_GAP || goal->aim == AIM_COLLISION)
        return try_slopes(steering);
    if (goal->aim == AIM_REPAIR || goal->moment.step->condition >= CONDITION_NO_BITS)
        return try_guesses(steering) || try_slopes(steering);
    return try_slopes(steering) || try_guesses(steering);
}

bool steer(Search *search, const Goal *goal)
{
    const Duel *duel = search->duel;
    const Runner *runner = &duel->runner[BEFORE];
    Steering steering = {.search = search,
                         .goal = goal,
                         .visit = runner->path.at[goal->moment.visit],
                         .faulted = !is_later(runner->fault, goal->moment)};
    Causes causes = {0};

    steering.first = read_goal(&steering);
    slice_causes(duel, goal->moment, &causes);
    if (goal->aim == AIM_COLLISION)
        slice_causes(duel, duel->sandbox.log[BEFORE].at[goal->swap.first].moment, &causes);
    const unsigned start = causes.count ? random_below(&search->random, causes.count) : 0;

    for (unsigned i = 0; i < causes.count; i++) {
        steering.key = causes.key[(start + i) % causes.count];
        steering.value = input_value(&search->input, steering.key);
        if (try_key(&steering))
            return true;
        input_set(&search->input, steering.key, steering.value);
    }
    return try_bytes(&steering, &causes);
}
