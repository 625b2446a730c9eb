/* Gathers the facts of facts.h for one function. */
#include "report/facts.h"

#include "report/path_bounds.h"
#include "report/tally.h"
#include "report/timeline.h"
#include "report/totals.h"
#include "report/usage.h"

#include <stdlib.h>

typedef struct Study {
    Arena *arena, *scratch;
    const Subject *subject;
    const Program *program;
    const Function *function;
    Loops loops;
    Lineages lineages;
} Study;

Subject subject_of(Arena *arena, const Program *program, const Permits *permits, unsigned jobs)
{
    Subject subject = {program,
                       timing_compute(arena, program, jobs),
                       permits,
                       {.arena = arena, .source = &program->source}};

    source_locate(&subject.locator, program->source.size);
    return subject;
}

Rate rate_of_iteration(const Program *program, const Loop *loop, Rate pass)
{
    return (Rate){pass.cycles,
                  MAX(pass.iterations, 1) * loop_pass_iterations(program, loop->header)};
}

Rate loop_facts_bound(const LoopFacts *loop)
{
    const LoopBounds *bounds = &loop->bounds;

    return rate_exceeds(bounds->recurrence, bounds->resource) ? bounds->recurrence
                                                              : bounds->resource;
}

static Site block_site(const Study *study, BlockId block)
{
    return site_of(study->subject,
                   block_bundles(study->program, &study->program->blocks.at[block])->span.begin);
}

static const char *kept(const Study *study, const char *text)
{
    return text && *text ? arena_string(study->arena, text, strlen(text)) : NULL;
}

static void find_bounds(const Study *study, const Loop *loop, LoopFacts *facts)
{
    LoopBounds *bounds = &facts->bounds;

    arena_reset(study->scratch);
    facts->path_only =
        loop->block_count > 1 || loop_analyse(study->scratch, study->subject->permits,
                                              &study->lineages, loop->header, bounds);
    if (facts->path_only)
        facts->unbounded = path_analyse(study->scratch, study->subject, &facts->timeline, bounds);
    if (facts->unbounded)
        return;
    bounds->resource = rate_of_iteration(study->program, loop, bounds->resource);
    bounds->recurrence = rate_of_iteration(study->program, loop, bounds->recurrence);
    bounds->limit = kept(study, bounds->limit);
    bounds->through = kept(study, bounds->through);
    bounds->advice = kept(study, bounds->advice);
    bounds->chain.at =
        arena_copy(study->arena, bounds->chain.at, bounds->chain.count, sizeof(OpId));
}

static uint32_t loop_budget(const Study *study, const Loop *loop)
{
    const Annotation *budget = block_annotation(study->program, loop->header, ANNOTATION_BUDGET);

    if (!budget && &study->loops.at[loop_around(&study->loops, loop->first)] == loop)
        budget = block_annotation(study->program, loop->first, ANNOTATION_BUDGET);
    return budget ? budget->value : NONE;
}

/* Marks the steps and dependences of the longest recurrence. */
static void mark_chain(Arena *arena, LoopFacts *facts)
{
    Timeline *timeline = &facts->timeline;
    uint32_t *feeder = NEW(arena, uint32_t, timeline->steps.count);
    Dependence **links = NEW(arena, Dependence *, timeline->steps.count);
    Tally step_of = {.arena = arena};

    for (uint32_t i = 0; i < timeline->steps.count; i++)
        *tally_at(&step_of, timeline->steps.at[i].op) = i + 1;
    for (uint32_t i = 0; i < facts->bounds.chain.count; i++) {
        const uint32_t number = *tally_at(&step_of, facts->bounds.chain.at[i]);

        if (number) {
            timeline->steps.at[number - 1].on_chain = true;
            VEC_PUSH(arena, facts->chain, number - 1);
        }
    }
    for (uint32_t i = 0; i < facts->chain.count; i++)
        feeder[facts->chain.at[(i + 1) % facts->chain.count]] = facts->chain.at[i];
    for (uint32_t i = 0; i < timeline->dependences.count; i++) {
        Dependence *dependence = &timeline->dependences.at[i], **link = &links[dependence->to];

        if (!timeline->steps.at[dependence->to].on_chain ||
            feeder[dependence->to] != dependence->from)
            continue;
        if (!*link || dependence->latency > (*link)->latency ||
            strcmp(dependence->reg, facts->bounds.through) == 0)
            *link = dependence;
    }
    for (uint32_t i = 0; i < timeline->steps.count; i++)
        if (links[i])
            links[i]->on_chain = true;
}

static LoopFacts loop_facts(const Study *study, const Loop *loop)
{
    const Program *program = study->program;
    LoopFacts facts = {.site = block_site(study, loop->header),
                       .label = label_of(study->arena, program, loop->header),
                       .depth = loop->depth,
                       .zero_overhead = loop->zero_overhead,
                       .innermost = loop->innermost,
                       .role = loop_role(program, loop->header),
                       .unrolled = loop_pass_iterations(program, loop->header),
                       .budget = loop_budget(study, loop)};

    facts.rate = rate_of_iteration(program, loop, loop->rate);
    if (!loop->innermost) {
        facts.unbounded = "it holds other loops";
        return facts;
    }
    facts.timeline = timeline_of_loop(study->arena, study->subject, loop);
    timeline_link(study->arena, program, &facts.timeline, true);
    find_bounds(study, loop, &facts);
    if (!facts.unbounded)
        mark_chain(study->arena, &facts);
    usage_of_loop(study->arena, program->machine, &facts);
    facts.multiplies = multiplies_of(program, loop->path, facts.timeline.cycles);
    return facts;
}

static int deepest_first(const void *left, const void *right)
{
    const uint32_t a = (*(const Loop *const *)left)->depth,
                   b = (*(const Loop *const *)right)->depth;

    return (a < b) - (a > b);
}

static void add_totals(const Study *study, FunctionId id, FunctionFacts *facts)
{
    const Loops *loops = &study->loops;
    const Totals *by_block = totals_by_block(study->arena, study->program, id);
    const Loop **order = NEW(study->arena, const Loop *, loops->count);

    for (uint32_t i = 0; i < study->function->block_count; i++) {
        totals_add(&facts->totals, &by_block[i]);
        if (loops->around[i] != NONE)
            totals_add(&facts->loops.at[loops->around[i]].totals, &by_block[i]);
    }
    for (LoopId loop = 0; loop < loops->count; loop++)
        order[loop] = &loops->at[loop];
    qsort(order, loops->count, sizeof *order, deepest_first);
    for (uint32_t i = 0; i < loops->count; i++) {
        LoopFacts *loop = &facts->loops.at[order[i] - loops->at];

        loop->fits_buffer = loop->totals.bytes <= study->program->machine->loop_buffer_bytes;
        if (order[i]->parent != NONE)
            totals_add(&facts->loops.at[order[i]->parent].totals, &loop->totals);
    }
}

static void mark_path(const Study *study, Path path, bool *marks)
{
    for (uint32_t i = 0; i < path.count; i++)
        marks[path.blocks[i] - study->function->first_block] = true;
}

static void add_blocks(const Study *study, bool dependences, FunctionFacts *facts)
{
    const uint32_t count = study->function->block_count;
    bool *shown = NEW(study->arena, bool, count), *longest = NEW(study->arena, bool, count);

    mark_path(study, study->loops.path, longest);
    for (LoopId loop = 0; loop < study->loops.count; loop++)
        if (study->loops.at[loop].innermost)
            mark_path(study, study->loops.at[loop].path, shown);
    VEC_RESERVE(study->arena, facts->blocks, count);
    for (uint32_t i = 0; i < count; i++) {
        if (shown[i])
            continue;
        Timeline timeline =
            timeline_of_block(study->arena, study->subject, study->function->first_block + i);

        timeline.on_longest_path = longest[i];
        if (dependences)
            timeline_link(study->arena, study->program, &timeline, false);
        VEC_PUSH(study->arena, facts->blocks, timeline);
    }
}

static uint32_t function_budget(const Program *program, const Function *function)
{
    for (uint32_t i = 0; i < function->annotation_count; i++) {
        const Annotation *annotation = &program->annotations.at[function->first_annotation + i];

        if (annotation->kind == ANNOTATION_BUDGET && annotation->for_function)
            return annotation->value;
    }
    return NONE;
}

FunctionFacts facts_of(Arena *arena, const Subject *subject, FunctionId id, bool block_dependences)
{
    const Program *program = subject->program;
    const Function *function = &program->functions.at[id];
    Study study = {arena, NULL, subject, program, function, loops_find(arena, program, id), {0}};
    FunctionFacts facts = {
        .name = function_name(program, id),
        .site = function->symbol == NONE
                    ? block_site(&study, function->first_block)
                    : site_of(subject, program->symbols.at[function->symbol].span.begin),
        .cycles = study.loops.cycles,
        .budget = function_budget(program, function),
        .multiplies = multiplies_of(program, study.loops.path, study.loops.cycles)};

    if (study.loops.count) {
        study.scratch = arena_child(arena);
        study.lineages = lineages_compute(arena, program, id);
    }
    facts.loops.at = NEW_RAW(arena, LoopFacts, study.loops.count);
    facts.loops.capacity = study.loops.count;
    for (LoopId loop = 0; loop < study.loops.count; loop++)
        VEC_PUSH(arena, facts.loops, loop_facts(&study, &study.loops.at[loop]));
    add_totals(&study, id, &facts);
    add_blocks(&study, block_dependences, &facts);
    return facts;
}
