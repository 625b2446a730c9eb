/* The walks through a region. */
#include "base/hash.h"
#include "execute/trial/search.h"

enum {
    LEAST_WALKS = 4,
    TRIP_LIMIT = 96,
    KERNEL_PASSES = 2, /* By then each remainder has run, after one pass. */
    WORK_PER_OPERATION = 512,
};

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

bool search_region_once(Search *search, uint32_t number, uint32_t trips)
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
bool search_sweep(Search *search, Arena *arena, const uint32_t **passes)
{
    const Region *region = search->duel->scope.region;
    const Runner *before = &search->duel->runner[BEFORE], *after = before + 1;
    const bool sketches = has_vector_work(before, region);
    Coverage coverage = {.passes = NEW(arena, uint32_t, region->count[AFTER])};
    bool last = false;

    *passes = coverage.passes;
    for (uint32_t trips = 0, idle = 0, longest = 0; !last; trips++) {
        if (sketches)
            sketch(search, trips);
        else if (search_region_once(search, trips, trips))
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
