#include "prove/unrolling.h"

#include "prove/induction.h"

/* How many tests of a loop that a branch closes are taken from `trips`. */
enum { TRUSTED_TESTS = 16 };
/* How many passes of a kernel may go by before its values settle into an invariant. */
enum { PEEL_LIMIT = 3 };
/* The one operation of a stage may be from the last of several iterations that were unrolled. */
enum { LEAST_LEAD = 8 };

bool loop_edges(const Edges *edges, BlockId body, Edge *repeat, Edge *exit)
{
    if (edges->count != 2)
        return false;
    *repeat = edges->at[0];
    *exit = edges->at[1];
    return repeat->block == body && exit->block != body && repeat->fact_count == 1;
}

/* Of the iteration that has just been executed. */
static void note_values(Walk *walk, Unrolling *loop, const State *head)
{
    const RegSet *live = &walk->prover->cuts.liveness->in[loop->body];
    const Deferred *deferred = &walk->stepper.deferred[BEFORE];

    VEC_RESERVE(loop->arena, loop->values, REG_LIMIT + deferred->writes.count);
    Value *value = loop->values.at + loop->values.count;

    /* What is dead at the head counts as 0, as it would only lead the guessing astray. */
    REGSET_EACH (reg, &loop->writes)
        *value++ = regset_has(live, reg) ? state_read(&walk->stepper, head, reg) : 0;
    for (uint32_t i = 0; i < deferred->writes.count; i++)
        *value++ = deferred->writes.at[i].value;
    loop->values.count = (uint32_t)(value - loop->values.at);
}

static bool add_iteration(Walk *walk, Unrolling *loop)
{
    Stepper *stepper = &walk->stepper;
    Iteration *last = &loop->iterations.at[loop->iterations.count - 1];
    State *state = arena_copy(loop->arena, last->head, 1, sizeof(State));
    Edges edges;
    Edge repeat;

    step_block(stepper, state, loop->body,
               addresses_in(&walk->prover->addresses, loop->body, &loop->lineage), &edges);
    if (!loop_edges(&edges, loop->body, &repeat, &last->exit) ||
        state->barrier != last->head->barrier)
        return false;
    note_values(walk, loop, last->head);
    last->repeats = repeat.when[0];
    state->counter = repeat.counter;
    VEC_PUSH(loop->arena, loop->iterations, (Iteration){.head = state});
    return true;
}

bool unrolling_start(Walk *walk, Unrolling *loop, Arena *arena, const State *head, BlockId body)
{
    const Program *program = program_of(walk, BEFORE);
    const Block *block = &program->blocks.at[body];
    State *first = arena_copy(arena, head, 1, sizeof(State));
    const OpId first_op = block_first_op(program, block);
    const Effects effects = ops_effects(program->machine, program->ops.at + first_op,
                                        block_end_op(program, block) - first_op);

    *loop = (Unrolling){arena,
                        body,
                        effects.writes,
                        .kernel = NONE,
                        .running = 1,
                        .first_event = walk->stepper.trace->events.count,
                        .first_node = walk->stepper.terms.nodes.count};
    addresses_enter(&walk->prover->addresses, body, walk->stepper.trace, &loop->lineage);
    VEC_RESERVE(arena, loop->iterations, LEAD_LIMIT);
    VEC_PUSH(arena, loop->iterations, (Iteration){.head = first});
    if ((block->loop_head == body && head->loop_head != body) || !add_iteration(walk, loop))
        return walk_fail(walk, body, NONE,
                         "this loop was restructured, and has a call, a barrier or a second way in "
                         "or out");
    loop->event_count = walk->stepper.trace->events.count - loop->first_event;
    loop->value_count = loop->values.count;
    return true;
}

void unrolling_extend(Walk *walk, uint32_t iterations)
{
    walk->loop->reach = MAX(walk->loop->reach, iterations);
    while (walk->loop->iterations.count <= iterations)
        add_iteration(walk, walk->loop);
}

bool unrolling_run_on(Walk *walk)
{
    return walk->loop->iterations.count <= walk->loop->reach && add_iteration(walk, walk->loop);
}

uint32_t unrolling_touched(const Walk *walk)
{
    const Unrolling *loop = walk->loop;
    const uint32_t high = walk->stepper.trace->progress.high;

    return high <= loop->first_event ? 0 : (high - loop->first_event - 1) / loop->event_count + 1;
}

void unrolling_prepare(Walk *walk, BlockId after)
{
    const Program *program = program_of(walk, AFTER);
    const Block *block = &program->blocks.at[after];
    Unrolling *loop = walk->loop;
    const uint32_t body_size = MAX(1, loop->value_count / 8);
    const uint32_t ops = block_end_op(program, block) - block_first_op(program, block);

    /* A prologue starts an iteration for each stage, with as little as one operation each. Larger
     * bodies come with larger stages, and would be slow to unroll that far. */
    const uint32_t reach = unrolling_touched(walk) + LEAST_LEAD + MIN(ops / body_size, LEAD_LIMIT);

    loop->reach = MAX(loop->reach, reach);
}

void unrolling_want(Walk *walk, uint32_t iterations)
{
    unrolling_extend(walk, iterations);
    for (uint32_t i = walk->loop->running; i < iterations; i++)
        walk_push(walk, &walk->goals, walk->loop->iterations.at[i - 1].repeats);
}

static void trust_trips(Walk *walk)
{
    const Program *program = program_of(walk, BEFORE);
    const Unrolling *loop = walk->loop;
    const Annotation *trips = block_annotation(program, loop->body, ANNOTATION_TRIPS);

    if (!(walk->means & MEANS_TRIPS) || trips == NULL || trips->value < 2)
        return;
    if (program->blocks.at[loop->body].loop_head == loop->body) {
        walk_push(walk, &walk->facts,
                  (Fact){loop->iterations.at[0].head->counter, trips->value - 1, false});
    } else if (walk->start[BEFORE] != loop->body) {
        /* Were the loop a cut, the walk might have started in any iteration. */
        unrolling_extend(walk, TRUSTED_TESTS);
        for (uint32_t i = 0; i < MIN(trips->value - 1, TRUSTED_TESTS); i++)
            walk_push(walk, &walk->facts, loop->iterations.at[i].repeats);
    }
    walk_assume(walk, trips);
}

bool unrolling_open(Walk *walk, const State *head, BlockId body)
{
    const uint32_t fact_count = walk->facts.count;
    Arena *arena = arena_child(walk->prover->cuts.arena);
    Unrolling loop;
    bool proved = unrolling_start(walk, &loop, arena, head, body);

    if (proved) {
        walk->loop = &loop;
        walk->twin = NONE; /* That of a loop just left is none of this one's. */
        trust_trips(walk);
        proved = walk_catch_up(walk);
    }
    walk->loop = NULL;
    walk->twin = NONE;
    walk->facts.count = fact_count;
    arena_destroy(arena);
    return proved;
}

static bool ends_after(Walk *walk, uint32_t count)
{
    unrolling_want(walk, count);
    walk_push(walk, &walk->goals, walk->loop->iterations.at[count - 1].exit.when[0]);
    return walk_prove_goals(walk);
}

bool unrolling_close(Walk *walk, const State *after, BlockId block, bool *proved)
{
    const Unrolling *loop = walk->loop;
    Trace *trace = walk->stepper.trace;
    const uint32_t least = MAX(1, unrolling_touched(walk));
    const uint32_t limit = MIN(loop->reach + 1, least + LEAD_LIMIT);
    uint32_t count = least;

    if (walk_stops_at(walk, BEFORE, loop->iterations.at[0].exit.block))
        return false;
    while (count < limit && !ends_after(walk, count))
        count++;
    if (count >= limit)
        return false;
    /* The iterations that do not run are set aside, as other paths of AFTER may need them. */
    const uint32_t end = loop->first_event + count * loop->event_count;
    const uint32_t spare_count = trace->events.count - end;
    const Event *spare = spare_count == 0 ? NULL
                                          : arena_copy(loop->arena, trace->events.at + end,
                                                       spare_count, sizeof(Event));

    trace_truncate(trace, end);
    *proved = walk_leave_loop(walk, loop->iterations.at[count].head,
                              &loop->iterations.at[count - 1].exit, after, block);
    trace_truncate(trace, end);
    for (uint32_t i = 0; i < spare_count; i++) {
        Event event = spare[i];

        event.value_known = true;
        trace_record(trace, &event);
    }
    return true;
}

/* Whether BEFORE, after `count` iterations, goes on to another or leaves, as AFTER does. */
static bool agree_after(Walk *walk, uint32_t count, bool goes_on, const State *after,
                        const Edge *edge)
{
    const Unrolling *loop = walk->loop;

    unrolling_want(walk, count + goes_on);
    const State *before = loop->iterations.at[count].head;
    Edge taken = {.block = loop->body, .counter = before->counter};

    if (!goes_on) {
        taken = loop->iterations.at[count - 1].exit;
        walk_push(walk, &walk->goals, taken.when[0]);
    }
    return walk_agree(walk, (const State *[]){before, after}, (const Edge *[]){&taken, edge},
                      loop->first_event + count * loop->event_count);
}

/* Tries each number of iterations that the trace allows, and keeps the first failure. */
static bool agree_after_some(Walk *walk, uint32_t least, bool goes_on, const State *after,
                             const Edge *edge)
{
    const Unrolling *loop = walk->loop;
    const uint32_t first = MAX(least, unrolling_touched(walk));

    if (agree_after(walk, first, goes_on, after, edge))
        return true;
    const Failure failure = walk->stepper.failure;

    const uint32_t last =
        unrolling_touched(walk) == 0 ? LEAD_LIMIT : MIN(first + LEAD_LIMIT, loop->reach);

    for (uint32_t count = first + 1; count <= last; count++) {
        unrolling_extend(walk, count);
        if (trace_first_undone(walk->stepper.trace, loop->first_event + count * loop->event_count))
            break;
        if (agree_after(walk, count, goes_on, after, edge))
            return true;
    }
    walk->stepper.failure = failure;
    return false;
}

bool unrolling_arrive(Walk *walk, const State *after, const Edge *edge)
{
    const bool goes_on =
        edge->block == walk->start[AFTER] && walk->loop->body == walk->start[BEFORE];

    return agree_after_some(walk, 1, goes_on, after, edge);
}

/* Whether a loop of AFTER keeps step with BEFORE's from any states that agree, as the copy that
 * runs the iterations left over from a kernel does. */
static bool is_twin(Walk *walk, BlockId block)
{
    const Program *program = program_of(walk, AFTER);

    if (walk->twin == block)
        return true;
    if (!walk_stops_at(walk, AFTER, program->blocks.at[block].next))
        return false;
    if (walk->sub == NULL)
        walk->sub = walk_create(walk->prover);
    if (!walk_prove(walk->sub, walk->loop->body, block))
        return false;
    walk->twin = block;
    return true;
}

bool unrolling_meet_loop(Walk *walk, const State *after, const Edge *edge)
{

    if (is_twin(walk, edge->block))
        return agree_after_some(walk, 0, true, after, edge);
    Unrolling *loop = walk->loop;
    const BlockId kernel = loop->kernel;
    const uint32_t peeled = loop->peeled, passes = kernel == edge->block ? peeled : 0;

    if (induction_prove(walk, after, edge->block, passes))
        return true;
    if (passes == PEEL_LIMIT)
        return false;
    const Failure failure = walk->stepper.failure;

    loop->kernel = edge->block;
    loop->peeled = passes + 1;
    const bool proved = walk_run_after(walk, after, edge->block);

    loop->kernel = kernel;
    loop->peeled = peeled;
    walk->stepper.failure = failure;
    return proved;
}
