/* The walks through a region. */
#include "base/hash.h"
#include "execute/trial/search.h"

enum {
    LEAST_WALKS = 4,
    TRIP_LIMIT = 96,
    KERNEL_PASSES = 2, /* By then each remainder has run, after one pass. */
    WORK_PER_OPERATION = 512,
};

/* An input that a sketch has steered, to be run in full. */
typedef struct Sketch {
    Input input;
    uint64_t random;
    uint32_t trips, settled;
    uint32_t shape;
    bool agreed;
} Sketch;

typedef struct Sweep {
    Search *search;
    Arena *arena;
    bool thorough;
    uint32_t *passes; /* By block of the region in AFTER: the most in a row. */
    VEC(Sketch) sketches;
} Sweep;

/* Returns a hash of the order in which the last run took blocks, not counting a loop's repeats. */
static uint32_t note_path(Sweep *sweep, const Runner *after, const Region *region)
{
    uint32_t shape = 0;

    for (uint32_t i = 0, run = 0; i < after->path.count; i++) {
        const BlockId block = after->path.at[i].block;
        uint32_t *passes = &sweep->passes[block - region->first[AFTER]];

        run = i && after->path.at[i - 1].block == block ? run + 1 : 1;
        *passes = MAX(*passes, run);
        if (run == 1)
            shape = (shape + block + 1) * 0x9e3779b1U;
    }
    return shape;
}

/* Whether every block has run, and the longest loop often enough. */
static bool is_covered(const Sweep *sweep, const Runner *after, const Region *region)
{
    uint32_t longest = 0, longest_passes = KERNEL_PASSES;

    for (uint32_t i = 0; i < region->count[AFTER]; i++) {
        const BlockId block = region->first[AFTER] + i;

        if (!sweep->passes[i])
            return false;
        if (block_repeats(after->program, block) &&
            after->code.by_block[block]->operations > longest) {
            longest = after->code.by_block[block]->operations;
            longest_passes = sweep->passes[i];
        }
    }
    return longest_passes >= KERNEL_PASSES;
}

static void allow_work(Search *search)
{
    const Duel *duel = search->duel;

    search->work_limit = duel->work + WORK_PER_OPERATION * duel->scope.operation_limit;
}

static void reseed(Search *search, uint32_t number, Style style)
{
    search->random = hash_combine(search->duel->scope.entry[BEFORE], number);
    allow_work(search);
    input_reseed(&search->input, search->random, style);
}

bool search_region_once(Search *search, uint32_t number, uint32_t trips)
{
    static const Style styles[] = {STYLE_APART, STYLE_MIXED, STYLE_APART, STYLE_NEAR,
                                   STYLE_APART, STYLE_WILD,  STYLE_SMALL};

    reseed(search, number, styles[number % COUNT_OF(styles)]);
    return search_walk(search, (Course){.trips = trips});
}

/* Keeps the first sketch of each shape, and any that left a doubt. The last sketch of all, in which
 * the kernel has repeated, takes the place of the first of its shape. */
static void keep_sketch(Sweep *sweep, uint32_t trips, uint32_t shape, bool last)
{
    const Search *search = sweep->search;
    const bool agreed = search->verdict == VERDICT_SAME;
    const uint32_t visits = search->duel->runner[BEFORE].path.count;
    uint32_t at = agreed && !sweep->thorough ? 0 : sweep->sketches.count;

    while (at < sweep->sketches.count &&
           !(sweep->sketches.at[at].agreed && sweep->sketches.at[at].shape == shape))
        at++;
    if (at == sweep->sketches.count)
        VEC_PUSH(sweep->arena, sweep->sketches, (Sketch){0});
    else if (!last)
        return;
    Sketch *sketch = &sweep->sketches.at[at];

    *sketch = (Sketch){.input.arena = sweep->arena,
                       .random = search->random,
                       .trips = trips,
                       .settled = search->verdict == VERDICT_UNFINISHED ? 0 : visits,
                       .shape = shape,
                       .agreed = agreed};
    input_assign(&sketch->input, &search->input);
}

/* A loop's count is most often a word of the input, shifted right. */
typedef struct Counter {
    Key key;
    uint32_t count, unit; /* The unit is 0 if the last run did not look so. */
} Counter;

static Counter last_counter(const Search *search)
{
    const Runner *before = &search->duel->runner[BEFORE];
    const Setting *setting = search->input.settings.at;
    const uint32_t count = before->loop_count;

    if (search->input.settings.count != 1 || before->loop_head == NONE || !count ||
        setting->value < count)
        return (Counter){0};
    const int shift = __builtin_clz(count) - __builtin_clz(setting->value);

    return (Counter){setting->key, count, (uint32_t)(setting->value >> shift == count) << shift};
}

/* Steering costs more than the sketch itself, so it starts from a guess. */
static bool try_sketch(Search *search, uint32_t trips)
{
    const Counter last = trips ? last_counter(search) : (Counter){0};
    Input *input = &search->input;

    reseed(search, trips, trips % 2 ? STYLE_WILD : STYLE_APART);
    /* Few sketches are run in full, so each gets lanes in which floating point shows most. */
    input->upper_style = STYLE_UNIT;
    if (last.unit)
        input_set(input, last.key,
                  (last.count + 1) * last.unit + input_value(input, last.key) % last.unit);
    return search_walk(search, (Course){.trips = trips, .foreseen = last.unit ? trips + 2 : 0});
}

/* Tries each trip count in turn, until every path has run or more trips change nothing. */
static bool try_counts(Sweep *sweep)
{
    Search *search = sweep->search;
    const Runner *before = &search->duel->runner[BEFORE], *after = before + 1;
    const Region *region = search->duel->scope.region;
    bool last = false;

    for (uint32_t trips = 0, idle = 0, longest = 0; !last; trips++) {
        if (search->duel->sketching ? try_sketch(search, trips)
                                    : search_region_once(search, trips, trips))
            return true;
        const bool finished = search->verdict != VERDICT_UNFINISHED;
        const uint32_t shape = finished ? note_path(sweep, after, region) : 0;

        idle = finished && before->path.count > longest ? 0 : idle + 1;
        longest = finished ? MAX(longest, before->path.count) : longest;
        last = trips + 1 == TRIP_LIMIT || idle == 2 * LEAST_WALKS ||
               (trips + 1 >= LEAST_WALKS && is_covered(sweep, after, region));
        if (search->duel->sketching)
            keep_sketch(sweep, trips, shape, last);
    }
    return false;
}

/* Tries the counts on the outlines of the region's routines, which proves no difference. */
static void sketch_counts(Sweep *sweep)
{
    Duel *duel = sweep->search->duel;
    const Region *region = duel->scope.region;
    const Routine **whole[SIDE_COUNT], **routines[SIDE_COUNT];

    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        const Code *code = &duel->runner[side].code;

        routines[side] = code->by_block + region->first[side];
        whole[side] = NEW_RAW(sweep->arena, const Routine *, region->count[side]);
        for (uint32_t i = 0; i < region->count[side]; i++) {
            whole[side][i] = routines[side][i];
            routines[side][i] = code_outline(code, whole[side][i]);
        }
    }
    duel->sketching = true;
    try_counts(sweep);
    duel->sketching = false;
    for (Side side = BEFORE; side < SIDE_COUNT; side++)
        for (uint32_t i = 0; i < region->count[side]; i++)
            routines[side][i] = whole[side][i];
}

static bool run_in_full(Search *search, const Sketch *sketch)
{
    input_assign(&search->input, &sketch->input);
    search->random = sketch->random;
    allow_work(search);
    return search_walk(search, (Course){.trips = sketch->trips, .settled = sketch->settled});
}

static bool has_vector_work(const Runner *before, const Region *region)
{
    for (uint32_t i = 0; i < region->count[BEFORE]; i++)
        if (before->code.by_block[region->first[BEFORE] + i]->vector_steps)
            return true;
    return false;
}

/* Vector work is dear, so the counts are sketched without it, and only some are run in full. */
bool search_sweep(Search *search, Arena *arena, bool thorough, const uint32_t **passes)
{
    const Region *region = search->duel->scope.region;
    Sweep sweep = {.search = search,
                   .arena = arena,
                   .thorough = thorough,
                   .passes = NEW(arena, uint32_t, region->count[AFTER])};

    *passes = sweep.passes;
    if (!has_vector_work(&search->duel->runner[BEFORE], region))
        return try_counts(&sweep);
    sketch_counts(&sweep);
    for (uint32_t i = 0; i < sweep.sketches.count; i++)
        if (run_in_full(search, &sweep.sketches.at[i]))
            return true;
    return false;
}
