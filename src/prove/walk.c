#include "prove/walk.h"

#include "prove/unrolling.h"

/* How many blocks one attempt may execute; this bounds the depth of the stack, too. */
enum { BLOCK_LIMIT = 200 };
/* How many invariants it may try. */
enum { GUESS_LIMIT = 64 };

static const Program *program_of(const Walk *walk, Side side)
{
    return walk->stepper.pairing->program[side];
}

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
    const Annotation *annotation =
        walk->means & MEANS_NOALIAS ? lineages_separate(&walk->prover->lineages, a, b) : NULL;

    if (annotation != NULL)
        walk_assume(walk, annotation);
    return annotation != NULL;
}

Walk *walk_create(Prover *prover)
{
    Arena *arena = prover->cuts.arena;
    const Pairing *pairing = prover->cuts.pairing;
    const Machine *machine = pairing->program[BEFORE]->machine;
    Walk *walk = NEW(arena, Walk, 1);

    walk->prover = prover;
    walk->stepper = (Stepper){pairing,
                              machine,
                              terms_create(arena),
                              &walk->trace,
                              .sticky = prover->sticky,
                              .loop_state = prover->loop_state};
    walk->trace = (Trace){arena, &walk->stepper.terms, machine, separates, .context = walk};
    return walk;
}

/* The last operation in the block that writes the register, or else the block's first bundle. */
static Span place_of(const Program *program, BlockId id, unsigned reg)
{
    if (id == NONE)
        return (Span){0};
    const Block *block = &program->blocks.at[id];

    for (OpId op = block_end_op(program, block);
         reg != NO_REG && op-- > block_first_op(program, block);)
        ACCESS_EACH (access, program->machine, &program->ops.at[op])
            if (access->write && op_register(&program->ops.at[op], access) == reg)
                return program->ops.at[op].span;
    return block_bundles(program, block)->span;
}

bool walk_fail(Walk *walk, BlockId before, BlockId after, const char *reason)
{
    walk->stepper.failure = (Failure){reason,
                                      {place_of(program_of(walk, BEFORE), before, NO_REG),
                                       place_of(program_of(walk, AFTER), after, NO_REG)},
                                      NO_REG};
    return false;
}

static bool fail_at_ends(Walk *walk, const State *const state[SIDE_COUNT], const char *reason)
{
    walk_fail(walk, NONE, NONE, reason);
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        const Program *program = program_of(walk, side);

        if (state[side]->block != NONE)
            walk->stepper.failure.span[side] =
                block_last_bundle(program, &program->blocks.at[state[side]->block])->span;
    }
    return false;
}

static bool fail_in_register(Walk *walk, const State *const state[SIDE_COUNT], unsigned reg)
{
    walk->stepper.failure = (Failure){"may not have the same value in both", .reg = (Reg)reg};
    for (Side side = BEFORE; side < SIDE_COUNT; side++)
        walk->stepper.failure.span[side] =
            place_of(program_of(walk, side), state[side]->block, reg);
    return false;
}

bool walk_stops_at(const Walk *walk, Side side, BlockId block)
{
    return block == NONE || block == walk->start[side] ||
           cuts_partner(&walk->prover->cuts, side, block) != NONE;
}

static bool blocks_pair(const Walk *walk, BlockId before, BlockId after)
{
    if (before == NONE || after == NONE)
        return before == after;
    return cuts_partner(&walk->prover->cuts, BEFORE, before) == after ||
           (before == walk->start[BEFORE] && after == walk->start[AFTER]) ||
           (walk->loop != NULL && before == walk->loop->body && after == walk->twin);
}

bool walk_prove_goals(Walk *walk)
{
    const uint32_t count = walk->goals.count;

    walk->goals.count = 0;
    return facts_imply(&walk->stepper.terms, &walk->facts, walk->goals.at, count);
}

/* Makes it a goal that two words are equal; false if they plainly need not be. */
static bool want_equal(Walk *walk, Value a, Value b)
{
    if (a == b)
        return true;
    if (node_of(a) == node_of(b) || walk->facts.count == 0)
        return false;
    walk_push(walk, &walk->goals, fact_not(fact_unequal(&walk->stepper.terms, a, b)));
    return true;
}

/* Notes whether a register that differs is dead only because the ABI says so. */
static void watch_abi(Walk *walk, const State *const state[SIDE_COUNT], BlockId next, RegSet needed)
{
    Cuts *cuts = &walk->prover->cuts;
    RegSet dead = regset_and(regset_or(state[BEFORE]->written, state[AFTER]->written),
                             regset_minus(cuts->liveness->dead_at_return[cuts->function], needed));

    if (walk->used_abi || walk->prover->proof->used_abi)
        return;
    REGSET_EACH (reg, &dead)
        if (state_read(&walk->stepper, state[BEFORE], reg) ==
            state_read(&walk->stepper, state[AFTER], reg))
            regset_remove(&dead, reg);
    walk->used_abi = !regset_empty(dead) && (next == NONE || cuts_reach_return(cuts, next, dead));
}

static bool registers_agree(Walk *walk, const State *const state[SIDE_COUNT], BlockId next)
{
    Stepper *stepper = &walk->stepper;
    const Liveness *liveness = walk->prover->cuts.liveness;
    const BlockId last = state[BEFORE]->block;
    const bool leaves =
        next == NONE ||
        (last != NONE && (program_of(walk, BEFORE)->blocks.at[last].flags & BLOCK_ESCAPES));
    const RegSet needed = leaves ? liveness->out[last] : liveness->in[next];
    const RegSet suspects = state_suspects(stepper, state[BEFORE], state[AFTER], needed);
    unsigned doubted = NO_REG;

    REGSET_EACH (reg, &suspects) {
        const Value before = state_read(stepper, state[BEFORE], reg);
        const Value after = state_read(stepper, state[AFTER], reg);

        if (before == after)
            continue;
        if (register_file(stepper->machine, reg) != FILE_AR || !want_equal(walk, before, after))
            return fail_in_register(walk, state, reg);
        doubted = MIN(doubted, reg);
    }
    if (!walk_prove_goals(walk))
        return doubted != NO_REG ? fail_in_register(walk, state, doubted)
                                 : fail_at_ends(walk, state, "the loops may not run equally often");
    watch_abi(walk, state, next, needed);
    return true;
}

bool walk_all_done(Walk *walk, uint32_t end, BlockId after)
{
    const Event *undone = trace_first_undone(walk->stepper.trace, end);

    if (undone == NULL)
        return true;
    walk_fail(walk, NONE, after, "something that the original does is missing");
    walk->stepper.failure.span[BEFORE] = undone->op->span;
    return false;
}

static bool states_agree(Walk *walk, const State *const state[SIDE_COUNT],
                         const Edge *const edge[SIDE_COUNT], uint32_t end)
{
    const BlockId next = edge[BEFORE]->block;

    if (!blocks_pair(walk, next, edge[AFTER]->block) ||
        (next == NONE && edge[BEFORE]->away != edge[AFTER]->away))
        return fail_at_ends(walk, state, "control may not go the same way in both");
    if (!walk_all_done(walk, end, state[AFTER]->block))
        return false;
    if (walk->stepper.trace->progress.high > end)
        return fail_at_ends(walk, state, "this may do more iterations than the original");
    if (next != NONE && cuts_counter_live(&walk->prover->cuts, next) &&
        (!blocks_pair(walk, state[BEFORE]->loop_head, state[AFTER]->loop_head) ||
         !want_equal(walk, edge[BEFORE]->counter, edge[AFTER]->counter)))
        return fail_at_ends(walk, state, "the loops may not run equally often");
    return registers_agree(walk, state, next);
}

bool walk_agree(Walk *walk, const State *const state[SIDE_COUNT],
                const Edge *const edge[SIDE_COUNT], uint32_t end)
{
    const bool read_stray = walk->stepper.read_stray;
    const bool agree = states_agree(walk, state, edge, end);

    walk->goals.count = 0;
    walk->stepper.read_stray = read_stray;
    walk->arrival[BEFORE] = edge[BEFORE]->block;
    walk->arrival[AFTER] = edge[AFTER]->block;
    return agree;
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

bool walk_run_after(Walk *walk, State *after, BlockId block)
{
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
    if (!may_execute(walk, AFTER, block) || !step_block(&walk->stepper, after, block, &edges))
        return false;
    for (unsigned i = 0; i < edges.count; i++)
        if (!walk_follow(walk, after, &edges.at[i]))
            return false;
    return true;
}

static bool go_on(Walk *walk, const State *from, const Edge *edge)
{
    State after = *from;

    const bool repeats = block_repeats(program_of(walk, AFTER), edge->block);

    /* An impossible path is given up before it runs into a loop, or past a guard against one. */
    if ((repeats || (walk->loop == NULL && edge->fact_count > 0)) && impossible(walk))
        return true;
    after.counter = edge->counter;
    if (walk->loop != NULL && repeats)
        return unrolling_meet_loop(walk, &after, edge);
    return walk_run_after(walk, &after, edge->block);
}

bool walk_follow(Walk *walk, const State *after, const Edge *edge)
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
    State after = *walk->after;
    const bool proved = walk_run_after(walk, &after, walk->after_block);

    trace_rewind(walk->stepper.trace, progress);
    return proved;
}

void walk_enter_lineage(Walk *walk, State *before, BlockId block)
{
    const Program *program = program_of(walk, BEFORE);
    const bool own = program->blocks.at[block].function == walk->prover->cuts.function;
    Trace *trace = walk->stepper.trace;

    if (!walk->stepper.follow_lineage)
        return;
    before->lineage = own ? lineages_at(&walk->prover->lineages, block) : (LineageState){0};
    /* An annotation that is passed again names new values. */
    if (block_annotation(program, block, ANNOTATION_NOALIAS) != NULL) {
        memset(before->gathered, 0, sizeof before->gathered);
        for (uint32_t i = 0; i < trace->events.count; i++)
            trace->events.at[i].lineage.based_on = 0;
    }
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
    walk_enter_lineage(walk, before, block);
    step_block(&walk->stepper, before, block, &edges);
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

    if ((means & MEANS_NOALIAS) && prover->lineages.program == NULL)
        prover->lineages =
            lineages_compute(prover->cuts.arena, program_of(walk, BEFORE), prover->cuts.function);
    trace_truncate(&walk->trace, 0);
    terms_clear(&stepper->terms);
    stepper->agreed = prover->cuts.liveness->in[walk->start[BEFORE]];
    stepper->fold = means & MEANS_FOLDING;
    stepper->follow_lineage = means & MEANS_NOALIAS;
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
    walk->twin = NONE;
    for (unsigned means = 0; means < MEANS_END; means++)
        if ((means & ~walk->prover->means) == 0 && attempt(walk, means)) {
            keep_assumptions(walk);
            return true;
        }
    return false;
}
