/* A state in which `noalias` or `trips` does not hold says nothing about a schedule. */
#include "execute/trial/duel.h"

#include <stdlib.h>

static void trace_addresses(Promises *promises, const Program *program, BlockId id)
{
    const Machine *machine = program->machine;
    const Block *block = &program->blocks.at[id];
    const Bundle *bundles = block_bundles(program, block);
    LineageState state = lineages_at(&promises->lineages, id);

    for (const Bundle *bundle = bundles; bundle < bundles + block->bundle_count; bundle++) {
        for (OpId i = bundle->first_op; i < bundle->first_op + bundle->op_count; i++)
            if (op_info(machine, &program->ops.at[i])->memory.kind != MEMORY_NONE)
                promises->of_address[i - promises->first_op] =
                    lineage_of_address(machine, &state, &program->ops.at[i]);
        lineage_step(machine, &state, bundle_ops(program, bundle), bundle->op_count);
    }
}

Promises promises_of(Arena *arena, const Program *program, FunctionId id)
{
    const Function *function = &program->functions.at[id];
    const BlockId end = function->first_block + function->block_count;
    Promises promises = {0};
    bool has_noalias = false;

    for (uint32_t i = 0; i < function->annotation_count; i++) {
        const AnnotationKind kind = program->annotations.at[function->first_annotation + i].kind;

        has_noalias |= kind == ANNOTATION_NOALIAS;
        promises.has_trips |= kind == ANNOTATION_TRIPS;
    }
    if (!has_noalias || !function->block_count)
        return promises;
    promises.lineages = lineages_compute(arena, program, id);
    promises.first_op = block_first_op(program, &program->blocks.at[function->first_block]);
    promises.op_count = block_end_op(program, &program->blocks.at[end - 1]) - promises.first_op;
    promises.of_address = NEW(arena, Lineage, promises.op_count);
    for (BlockId block = function->first_block; block < end; block++)
        trace_addresses(&promises, program, block);
    return promises;
}

/* A drain reads what its gather read. */
static const Touch *origin_of(const Duel *duel, const Touch *touch)
{
    const Machine *machine = duel->runner[BEFORE].program->machine;
    const Touch *origin = touch;

    while (op_has(machine, origin->moment.step->op, TRAIT_DRAIN) &&
           origin > duel->sandbox.log[BEFORE].at)
        do
            origin--;
        while (origin > duel->sandbox.log[BEFORE].at &&
               (origin->address != touch->address || origin->write));
    return origin;
}

static Lineage lineage_of(const Duel *duel, const Touch *touch)
{
    const Promises *promises = &duel->promises;
    const Op *op = origin_of(duel, touch)->moment.step->op;
    const OpId index = (OpId)(op - duel->runner[BEFORE].program->ops.at) - promises->first_op;

    return index < promises->op_count ? promises->of_address[index] : (Lineage){0};
}

bool promised_apart(const Duel *duel, const Touch *a, const Touch *b)
{
    return duel->promises.of_address &&
           lineages_separate(&duel->promises.lineages, lineage_of(duel, a), lineage_of(duel, b));
}

typedef struct Claim {
    uint32_t row;
    Lineage lineage;
} Claim;

static int by_row(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(Claim));
}

/* Some accesses reach whole rows, so what is promised to be apart may not share one. */
static bool noalias_holds(const Duel *duel)
{
    const uint32_t count = duel->sandbox.log[BEFORE].count;
    Arena *arena = arena_child(duel->scratch);
    Claim *claims = NEW_RAW(arena, Claim, count + 1);
    uint32_t kept = 0;
    bool holds = true;

    for (uint32_t i = 0; i < count; i++) {
        const Touch *touch = &duel->sandbox.log[BEFORE].at[i];

        claims[i] = (Claim){touch->address / ROW_BYTES, lineage_of(duel, touch)};
    }
    qsort(claims, count, sizeof *claims, by_row);
    for (uint32_t i = 0; i < count && holds; i++) {
        if (kept && !by_row(&claims[kept - 1], &claims[i]))
            continue;
        for (uint32_t k = kept; k-- && claims[k].row == claims[i].row;)
            holds &=
                !lineages_separate(&duel->promises.lineages, claims[k].lineage, claims[i].lineage);
        claims[kept++] = claims[i];
    }
    arena_destroy(arena);
    return holds;
}

uint32_t promised_trips(const Duel *duel, BlockId head)
{
    const Annotation *trips =
        duel->promises.has_trips && head != NONE
            ? block_annotation(duel->runner[BEFORE].program, head, ANNOTATION_TRIPS)
            : NULL;

    return trips ? trips->value : 0;
}

/* For a loop closed by a branch, entered at the given visit. A run that ends inside the loop has
 * kept the promise only if it has already gone round often enough. */
static bool ran_enough(const Runner *runner, uint32_t entered, uint32_t least)
{
    const Visit *path = runner->path.at;
    const BlockId head = path[entered].block;
    uint32_t trips = 0;

    for (uint32_t i = entered; i < runner->path.count && trips < least; i++) {
        if (path[i].depth != path[entered].depth)
            continue;
        if (path[i].block < head)
            break;
        trips += path[i].block == head;
    }
    return trips >= least;
}

static bool trips_hold(const Duel *duel)
{
    const Runner *runner = &duel->runner[BEFORE];
    const Region *region = duel->scope.region;
    const bool one_pass = region && region_is_one_pass(region);
    const Step *previous = NULL;

    for (uint32_t i = 0; i < runner->path.count; i++) {
        const Visit *visit = &runner->path.at[i];
        const Step *control = runner->code.by_block[visit->block]->control;
        const bool entered = !i || runner->path.at[i - 1].block < visit->block;

        if (entered && !one_pass && !(previous && previous->kind == ACTION_LOOP) &&
            !ran_enough(runner, i, promised_trips(duel, visit->block)))
            return false;
        if (control && control->kind == ACTION_LOOP && visit->finished &&
            (visit->taken ? 0 : visit->left) <
                promised_trips(duel, runner->program->blocks.at[visit->block].next))
            return false;
        previous = control;
    }
    return true;
}

bool promises_kept(const Duel *duel)
{
    return (!duel->promises.has_trips || trips_hold(duel)) &&
           (!duel->promises.of_address || noalias_holds(duel));
}
