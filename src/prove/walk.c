#include "prove/walk.h"

#include "prove/unrolling.h"

/* How many blocks one attempt may execute; this bounds the depth of the stack, too. */
enum { BLOCK_LIMIT = 200 };
/* How many invariants it may try. */
enum { GUESS_LIMIT = 96 };

void walk_assume(Walk *walk, const Annotation *annotation)
{
    for (uint32_t i = 0; i < walk->annotations.count; i++)
        if (walk->annotations.at[i] == annotation)
            return;
    VEC_PUSH(walk->prover->cuts.arena, walk->annotations, annotation);
}

static bool separates(void *context, Lineage a, Lineage b)
{
    Walk *walk = context;
    const Annotation *annotation = walk->means & MEANS_NOALIAS
                                       ? lineages_separate(&walk->prover->addresses.lineages, a, b)
                                       : NULL;

    if (annotation != NULL)
        walk_assume(walk, annotation);
    return annotation != NULL;
}

static bool run_on(void *context)
{
    Walk *walk = context;

    return walk->loop != NULL && unrolling_run_on(walk);
}

Walk *walk_create(Prover *prover)
{
    Arena *arena = prover->cuts.arena;
    const Pairing *pairing = prover->cuts.pairing;
    const Machine *machine = pairing->program[BEFORE]->machine;
    Walk *walk = NEW(arena, Walk, 1);

    walk->prover = prover;
    walk->twin = NONE;
    walk->stepper = (Stepper){pairing, machine, terms_create(arena), &walk->trace,
                              .loop_state = prover->loop_state};
    walk->trace =
        trace_create(arena, &walk->stepper.terms, machine, (TraceOwner){walk, separates, run_on});
    return walk;
}

bool walk_stops_at(const Walk *walk, Side side, BlockId block)
{
    return block == NONE || block == walk->start[side] ||
           cuts_partner(&walk->prover->cuts, side, block) != NONE;
}

/* Adds an edge's conditions to the facts; false if one is plainly not so. */
static bool take_edge(Walk *walk, const Edge *edge)
{
    for (unsigned i = 0; i < edge->fact_count; i++) {
        if (facts_state(&walk->facts, fact_not(edge->when[i])))
            return false;
        if (!facts_state(&walk->facts, edge->when[i]))
            walk_push(walk, &walk->facts, edge->when[i]);
    }
    return true;
}

/* A failure counts only on paths that can be taken together; asking is slow. */
static bool impossible(Walk *walk)
{
    return walk->blocks_left > 0 && facts_contradict(&walk->stepper.terms, &walk->facts);
}

static bool arrive(Walk *walk, const State *after, const Edge *edge)
{
    const uint32_t fact_count = walk->facts.count;
    bool agree = true;

    for (unsigned i = 0; i < walk->exit_count && agree; i++) {
        agree = !take_edge(walk, &walk->exits[i]) ||
                walk_agree(walk, (const State *[]){walk->before, after},
                           (const Edge *[]){&walk->exits[i], edge},
                           walk->stepper.trace->events.count) ||
                impossible(walk);
        walk->facts.count = fact_count;
    }
    return agree;
}

static bool may_execute(Walk *walk, Side side, BlockId block)
{
    const BlockId before = side == BEFORE ? block : NONE, after = side == AFTER ? block : NONE;
    const Block *info = &program_of(walk, side)->blocks.at[block];

    if (walk->blocks_left == 0)
        return walk_fail(walk, before, after, "the two differ in too many branches or loops");
    walk->blocks_left--;
    if ((info->flags & BLOCK_ESCAPES) && info->loop_head != NONE && block != walk->start[side])
        return walk_fail(walk, before, after, "two loops end here");
    return !(info->flags & BLOCK_PROTECTED) ||
           walk_fail(walk, before, after, "this code is protected, and differs");
}

static bool try_step(Walk *walk, const State *from, BlockId block, State *to, Edges *edges)
{
    *to = *from;
    return step_block(&walk->stepper, to, block, NULL, edges);
}

bool walk_step_after(Walk *walk, const State *from, BlockId block, State *to, Edges *edges)
{
    const Progress progress = walk->stepper.trace->progress;

    if (try_step(walk, from, block, to, edges))
        return true;
    /* The attempt has failed without `noalias`. Going on with it spares starting again. */
    if (!(walk->prover->means & ~walk->means & MEANS_NOALIAS) || impossible(walk))
        return false;
    trace_rewind(walk->stepper.trace, progress);
    walk->means |= MEANS_NOALIAS;
    if (try_step(walk, from, block, to, edges))
        return true;
    walk->means &= ~(unsigned)MEANS_NOALIAS;
    return false;
}

bool walk_run_after(Walk *walk, const State *after, BlockId block)
{
    State state;
    Edges edges;
    bool proved = false;

    walk->arrival[BEFORE] =
        walk->loop == NULL ? walk->exits[0].block : walk->loop->iterations.at[0].exit.block;
    walk->arrival[AFTER] = NONE;
    if (walk->loop != NULL) {
        unrolling_prepare(walk, block);
        if (unrolling_close(walk, after, block, &proved))
            return proved;
    }
    if (!may_execute(walk, AFTER, block) || !walk_step_after(walk, after, block, &state, &edges))
        return false;
    for (unsigned i = 0; i < edges.count; i++)
        if (!walk_follow(walk, &state, &edges.at[i]))
            return false;
    return true;
}

static bool go_on(Walk *walk, State *after, const Edge *edge)
{
    const bool repeats = block_repeats(program_of(walk, AFTER), edge->block);

    /* An impossible path is given up before it runs into a loop, or past a guard against one. */
    if ((repeats ? edge->block != walk->twin : walk->loop == NULL && edge->fact_count > 0) &&
        impossible(walk))
        return true;
    after->counter = edge->counter;
    if (walk->loop != NULL && repeats)
        return unrolling_meet_loop(walk, after, edge);
    return walk_run_after(walk, after, edge->block);
}

bool walk_follow(Walk *walk, State *after, const Edge *edge)
{
    const uint32_t fact_count = walk->facts.count;
    const Progress progress = walk->stepper.trace->progress;
    bool proved = true;

    if (!take_edge(walk, edge))
        proved = true;
    else if (!walk_stops_at(walk, AFTER, edge->block))
        proved = go_on(walk, after, edge) || impossible(walk);
    else if (walk->loop != NULL)
        proved = unrolling_arrive(walk, after, edge) || impossible(walk);
    else
        proved = arrive(walk, after, edge);
    walk->facts.count = fact_count;
    trace_rewind(walk->stepper.trace, progress);
    return proved;
}

bool walk_catch_up(Walk *walk)
{
    const Progress progress = walk->stepper.trace->progress;
    const bool proved = walk_run_after(walk, walk->after, walk->after_block);

    trace_rewind(walk->stepper.trace, progress);
    return proved;
}

/* Leaves out the way round a loop that `trips` says is never skipped. */
static void trust_trips(Walk *walk, BlockId id, Edges *edges)
{
    const Program *program = program_of(walk, BEFORE);
    const Block *block = &program->blocks.at[id];
    const Op *control = walk->means & MEANS_TRIPS ? block_control(program, block) : NULL;

    if (control == NULL || op_info(program->machine, control)->action != ACTION_LOOP ||
        edges->count != 2 || block->next == NONE)
        return;
    const Annotation *trips = block_annotation(program, block->next, ANNOTATION_TRIPS);

    if (trips != NULL && trips->value > 0) {
        edges->at[0] = edges->at[--edges->count];
        walk_assume(walk, trips);
    }
}

static bool run_before(Walk *walk, State *before, BlockId block);

static bool follow_before(Walk *walk, const State *from, const Edge *edge)
{
    if (walk_stops_at(walk, BEFORE, edge->block)) {
        walk->before = from;
        walk->exits = edge;
        walk->exit_count = 1;
        return walk_catch_up(walk);
    }
    State before = *from;

    before.counter = edge->counter;
    return run_before(walk, &before, edge->block);
}

static bool follow_each_before(Walk *walk, const State *before, const Edges *edges)
{
    const uint32_t fact_count = walk->facts.count, event_count = walk->stepper.trace->events.count;
    bool proved = true;

    for (unsigned i = 0; i < edges->count && proved; i++) {
        proved = !take_edge(walk, &edges->at[i]) || follow_before(walk, before, &edges->at[i]) ||
                 impossible(walk);
        walk->facts.count = fact_count;
        trace_truncate(walk->stepper.trace, event_count);
    }
    return proved;
}

bool walk_leave_loop(Walk *walk, const State *before, const Edge *exit, const State *after,
                     BlockId block)
{
    const Walk outer = *walk;

    walk->loop = NULL;
    walk->after = after;
    walk->after_block = block;
    const bool proved = follow_before(walk, before, exit);

    walk->loop = outer.loop;
    walk->after = outer.after;
    walk->after_block = outer.after_block;
    walk->twin = NONE;
    return proved;
}

/* A loop is unrolled as far as AFTER needs, unless a loop of AFTER keeps step with it. */
static bool is_open_loop(const Walk *walk, const State *before, BlockId block)
{
    return block_repeats(program_of(walk, BEFORE), block) &&
           (before->block != NONE || !block_repeats(program_of(walk, AFTER), walk->start[AFTER]));
}

static bool run_before(Walk *walk, State *before, BlockId block)
{
    Edges edges;

    if (!may_execute(walk, BEFORE, block))
        return false;
    if (is_open_loop(walk, before, block))
        return unrolling_open(walk, before, block);
    Addresses *addresses = &walk->prover->addresses;
    LineageState lineage;

    addresses_enter(addresses, block, walk->stepper.trace, &lineage);
    step_block(&walk->stepper, before, block, addresses_in(addresses, block, &lineage), &edges);
    trust_trips(walk, block, &edges);
    bool all_stop = edges.count > 1;

    for (unsigned i = 0; i < edges.count; i++)
        all_stop = all_stop && walk_stops_at(walk, BEFORE, edges.at[i].block);
    if (!all_stop)
        return follow_each_before(walk, before, &edges);
    /* The usual case: AFTER runs once, and the two sides' last branches are compared. */
    walk->before = before;
    walk->exits = edges.at;
    walk->exit_count = edges.count;
    return walk_catch_up(walk);
}

static bool attempt(Walk *walk, unsigned means)
{
    Prover *prover = walk->prover;
    Stepper *stepper = &walk->stepper;
    State before, after;

    trace_truncate(&walk->trace, 0);
    terms_clear(&stepper->terms);
    stepper->agreed = prover->cuts.liveness->in[walk->start[BEFORE]];
    stepper->fold = means & MEANS_FOLDING;
    stepper->read_stray = walk->used_abi = false;
    walk->means = means;
    walk->blocks_left = BLOCK_LIMIT;
    walk->guesses_left = GUESS_LIMIT;
    walk->annotations.count = 0;
    walk->arrival[BEFORE] = walk->arrival[AFTER] = NONE;
    state_start(&before, BEFORE, true);
    state_start(&after, AFTER, cuts_counter_live(&prover->cuts, walk->start[BEFORE]));
    walk->after = &after;
    walk->after_block = walk->start[AFTER];
    const bool proved = run_before(walk, &before, walk->start[BEFORE]);

    walk->after = NULL;
    /* A search that found a return is forgotten with the attempt, and must be made again. */
    if (!proved && walk->used_abi)
        prover->cuts.unequal = NULL;
    return proved;
}

static void keep_assumptions(Walk *walk)
{
    Proof *proof = walk->prover->proof;

    proof->used_abi |= walk->used_abi;
    for (uint32_t i = 0; i < walk->annotations.count; i++) {
        uint32_t k = proof->annotations.count;

        while (k > 0 && proof->annotations.at[k - 1] != walk->annotations.at[i])
            k--;
        if (k == 0)
            VEC_PUSH(walk->prover->cuts.arena, proof->annotations, walk->annotations.at[i]);
    }
}

bool walk_prove(Walk *walk, BlockId before, BlockId after)
{
    walk->start[BEFORE] = before;
    walk->start[AFTER] = after;
    for (unsigned means = 0; means < MEANS_END; means++)
        if ((means & ~walk->prover->means) == 0 && attempt(walk, means)) {
            keep_assumptions(walk);
            return true;
        }
    return false;
}
