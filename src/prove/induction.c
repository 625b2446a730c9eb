/* The invariant, at the start of the kernel's pass j, is that for some fixed U:
 *   - BEFORE runs at least jU + horizon iterations;
 *   - AFTER has done the events of the first jU, and a fixed pattern of those that follow;
 *   - each register of BEFORE at the head of iteration jU, and each of AFTER, is its first value
 *     plus j strides, or is a constant away from a value that BEFORE computes a fixed way into
 *     iteration jU or later, or from what another register holds, or is anything at all;
 *   - j is at most the pass at which the kernel's test would end it.
 * It is guessed (guess.c), and checked for j = 0. Then one pass is executed from a state that is
 * known only by the invariant, to show that it holds for j + 1 if the kernel repeats, and that the
 * programs agree if it does not. Iterations are counted from an origin, which leaves out those of
 * any passes already made. */
#include "prove/induction.h"

#include "prove/guess.h"

typedef struct Induction {
    Walk *walk;
    Unrolling *base; /* BEFORE's loop from its start. */
    Trace *base_trace;
    BlockId kernel;
    Value pass; /* j */
    Samples samples;
    Invariant invariant;
} Induction;

/* Executes a pass, leaving the state as the next would find it. */
static bool run_pass(Induction *induction, const State *from, State *state, Edge *repeat,
                     Edge *exit)
{
    Walk *walk = induction->walk;
    Edges edges;

    unrolling_prepare(walk, induction->kernel);
    if (!walk_step_after(walk, from, induction->kernel, state, &edges))
        return false;
    if (!loop_edges(&edges, induction->kernel, repeat, exit) || state->barrier != from->barrier)
        return walk_fail(walk, NONE, induction->kernel, "this loop has more than one way out");
    state->counter = repeat->counter;
    return true;
}

static bool take_samples(Induction *induction, unsigned count)
{
    Samples *samples = &induction->samples;
    Trace *trace = induction->base_trace;
    const Progress progress = trace->progress;
    bool ran = true;

    samples->touched[0] = unrolling_touched(induction->walk);
    samples->count = count;
    for (unsigned i = 1; i < count && ran; i++) {
        Edge repeat, exit;

        ran = run_pass(induction, &samples->state[i - 1], &samples->state[i], &repeat, &exit);
        samples->touched[i] = unrolling_touched(induction->walk);
    }
    trace_rewind(trace, progress);
    return ran;
}

/* A side as it is when j = 0. */
static const State *first_state(const Induction *induction, Side side)
{
    return side == BEFORE ? induction->base->iterations.at[induction->invariant.origin].head
                          : &induction->samples.state[0];
}

/* What a claim says that a register holds at pass j, as the state's earlier registers do already.
 * A claim that would be false for j = 0 is withdrawn. */
static Value assumed(const Induction *induction, Claim *claim, const State *state, unsigned reg)
{
    Walk *walk = induction->walk;
    Terms *terms = &walk->stepper.terms;
    const Unrolling *base = induction->base;
    const State *at_first = first_state(induction, state->side);
    const Value first = value_in(walk, at_first, reg);

    if (claim->kind == CLAIM_STRIDES)
        return claim->stride == 0
                   ? first
                   : terms_add(terms, first, terms_multiply(terms, induction->pass, claim->stride),
                               1);
    if (claim->kind == CLAIM_SAME && claim->twin < reg) {
        const Value twin = value_in(walk, at_first, claim->twin);

        if (node_of(twin) == node_of(first))
            return in_step(value_in(walk, state, claim->twin), twin, first);
    }
    if (claim->kind == CLAIM_FOLLOWS && state->side == AFTER &&
        claim->position < induction->invariant.horizon * base->value_count) {
        const Value followed =
            base->values.at[induction->invariant.origin * base->value_count + claim->position];

        if (node_of(followed) == node_of(first))
            return in_step(walk->loop->values.at[claim->position], followed, first);
    }
    claim->kind = CLAIM_NOTHING;
    return terms_fresh(terms);
}

/* Makes a side's state at pass j. A pass changes only what `later` has written. */
static void assume_claims(Induction *induction, const State *later, State *state)
{
    Claim *claims = induction->invariant.claims[later->side];

    *state = *first_state(induction, later->side);
    REGSET_EACH (reg, &later->written)
        state_write(state, reg, assumed(induction, &claims[reg], state, reg));
    state->counter = assumed(induction, &claims[COUNTER], state, COUNTER);
}

/* What its claim says that a register holds in the state for pass j + 1. */
static Value expected(const Induction *induction, unsigned reg, const State *now, const State *next)
{
    Walk *walk = induction->walk;
    const Claim *claim = &induction->invariant.claims[now->side][reg];
    const Value value = value_in(walk, now, reg);

    if (claim->kind == CLAIM_STRIDES)
        return terms_add(&walk->stepper.terms, value, claim->stride, 1);
    if (claim->kind == CLAIM_SAME)
        return in_step(value_in(walk, next, claim->twin), value_in(walk, now, claim->twin), value);
    const Value *followed = walk->loop->values.at + claim->position;

    return in_step(followed[(size_t)induction->invariant.unroll * walk->loop->value_count],
                   followed[0], value);
}

/* Withdraws each claim that does not hold a pass later. Returns whether all did. */
static bool check_claims(Induction *induction, const State *now, const State *next)
{
    Walk *walk = induction->walk;
    bool held = true;

    CLAIMED_EACH (reg, &now->written) {
        Claim *claim = &induction->invariant.claims[now->side][reg];

        if (claim->kind != CLAIM_NOTHING &&
            expected(induction, reg, now, next) != value_in(walk, next, reg)) {
            claim->kind = CLAIM_NOTHING;
            held = false;
        }
    }
    return held;
}

static uint32_t origin_event(const Induction *induction)
{
    return induction->base->first_event +
           induction->invariant.origin * induction->base->event_count;
}

/* Whether AFTER had done the event this far past the origin when it came to the kernel. */
static bool done_at_first(const Induction *induction, uint32_t index)
{
    const uint32_t at = origin_event(induction) + index;

    return at < induction->base_trace->progress.high && induction->base_trace->events.at[at].done;
}

static bool check_events(const Induction *induction)
{
    Walk *walk = induction->walk;
    const Trace *trace = walk->stepper.trace;
    const uint32_t shift = induction->invariant.unroll * walk->loop->event_count;
    const uint32_t end = shift + induction->invariant.horizon * walk->loop->event_count;
    bool even = trace->progress.high <= end;

    for (uint32_t i = 0; i < end && even; i++)
        even = !trace_requires(trace, &trace->events.at[i]) ||
               trace->events.at[i].done == (i < shift || done_at_first(induction, i - shift));
    return even || walk_fail(walk, walk->loop->body, induction->kernel,
                             "a pass of this loop does not do whole iterations of the original");
}

static bool prove_goals(const Induction *induction)
{
    Walk *walk = induction->walk;

    return walk_prove_goals(walk) ||
           walk_fail(walk, walk->loop->body, induction->kernel,
                     "this loop may start an iteration that the original does not");
}

/* After a pass whose registers and events are as claimed: the counts, and the way out. */
static bool check_both_ways(Induction *induction, State *after, const Edge *repeat,
                            const Edge *exit)
{
    Walk *walk = induction->walk;
    const uint32_t fact_count = walk->facts.count;
    Terms *terms = &walk->stepper.terms;
    Value last = 0;

    /* The bound must be the same in every pass, and so older than j. */
    if (guess_last_pass(terms, repeat->when[0], induction->pass, &last) &&
        terms->nodes.at[node_of(last)].newest < node_of(induction->pass)) {
        walk_push(walk, &walk->facts, (Fact){last, induction->pass, false});
        walk_push(walk, &walk->goals, (Fact){induction->pass, last, true});
    }
    walk_push(walk, &walk->facts, repeat->when[0]);
    unrolling_want(walk, induction->invariant.horizon + induction->invariant.unroll);
    bool proved = prove_goals(induction);

    walk->facts.count--;
    proved = proved && walk_follow(walk, after, exit);
    walk->facts.count = fact_count;
    return proved;
}

typedef enum Outcome { OUTCOME_FAILED, OUTCOME_WEAKENED, OUTCOME_PROVED } Outcome;

/* The walk has a new trace, and `loop` is still to be started. */
static Outcome check_pass(Induction *induction, Unrolling *loop, Arena *arena)
{
    Walk *walk = induction->walk;
    const Invariant *invariant = &induction->invariant;
    State state, next;
    Edge repeat, exit;

    induction->pass = terms_fresh(&walk->stepper.terms);
    assume_claims(induction, induction->base->iterations.at[invariant->origin + 1].head, &state);
    if (!unrolling_start(walk, loop, arena, &state, induction->base->body))
        return OUTCOME_FAILED;
    walk->loop = loop;
    loop->running = invariant->horizon;
    unrolling_extend(walk, invariant->horizon + invariant->unroll);
    if (!check_claims(induction, &state, loop->iterations.at[invariant->unroll].head))
        return OUTCOME_WEAKENED;

    for (uint32_t i = 0; i < invariant->horizon * loop->event_count; i++)
        if (done_at_first(induction, i))
            trace_tick(walk->stepper.trace, i);
    assume_claims(induction, &induction->samples.state[1], &state);
    if (!run_pass(induction, &state, &next, &repeat, &exit))
        return OUTCOME_FAILED;
    if (!check_claims(induction, &state, &next))
        return OUTCOME_WEAKENED;
    return check_events(induction) && check_both_ways(induction, &next, &repeat, &exit)
               ? OUTCOME_PROVED
               : OUTCOME_FAILED;
}

/* The events and the count for j = 0; the registers are checked as they are assumed. */
static bool holds_at_first(Induction *induction)
{
    Walk *walk = induction->walk;
    Invariant *invariant = &induction->invariant;
    const uint32_t begun = MAX(unrolling_touched(walk), invariant->origin + 1);

    invariant->horizon = MAX(invariant->horizon, begun - invariant->origin);
    unrolling_extend(walk, invariant->origin + invariant->horizon);
    if (!walk_all_done(walk, origin_event(induction), induction->kernel))
        return false;
    unrolling_want(walk, invariant->origin + invariant->horizon);
    return prove_goals(induction);
}

static bool prove_with(Induction *induction, uint32_t unroll, bool prefer_following)
{
    Walk *walk = induction->walk;
    const Trace *base = induction->base_trace;
    const unsigned blocks_left = walk->blocks_left;
    Outcome outcome = OUTCOME_WEAKENED;

    if (walk->guesses_left == 0)
        return walk_fail(walk, NONE, induction->kernel, "no invariant was found for this loop");
    walk->guesses_left--;
    induction->invariant.unroll = unroll;
    guess_invariant(walk, &induction->samples, prefer_following, &induction->invariant);
    if (!holds_at_first(induction))
        return false;
    while (outcome == OUTCOME_WEAKENED) {
        Arena *arena = arena_child(induction->base->arena);
        Trace trace = trace_create(arena, base->terms, base->machine, base->owner);
        Unrolling loop;

        walk->stepper.trace = &trace;
        outcome = check_pass(induction, &loop, arena);
        walk->stepper.trace = induction->base_trace;
        walk->loop = induction->base;
        arena_destroy(arena);
    }
    walk->blocks_left = blocks_left;
    return outcome == OUTCOME_PROVED;
}

/* The events of a pass tell U, unless there are none, or AFTER has dropped some. */
static uint32_t likely_unroll(const Samples *samples)
{
    return MAX(1, samples->touched[samples->count - 1] - samples->touched[samples->count - 2]);
}

static bool prove_with_some_unroll(Induction *induction)
{
    static const uint32_t usual[] = {1, 2, 4, 8, 16, 32, 3};
    Walk *walk = induction->walk;
    const Unrolling *base = induction->base;
    const uint32_t likely = likely_unroll(&induction->samples);
    bool certain = false;

    if (prove_with(induction, likely, false))
        return true;
    const Failure failure = walk->stepper.failure;
    bool proved = prove_with(induction, likely, true);

    for (uint32_t i = 0; i < base->event_count; i++)
        certain |= trace_requires(induction->base_trace,
                                  &induction->base_trace->events.at[base->first_event + i]);
    for (size_t i = 0; i < COUNT_OF(usual) && !proved && !certain; i++)
        proved = usual[i] != likely &&
                 (prove_with(induction, usual[i], false) || prove_with(induction, usual[i], true));
    walk->stepper.failure = failure;
    return proved;
}

bool induction_prove(Walk *walk, const State *after, BlockId kernel, uint32_t peeled)
{
    const Block *block = &program_of(walk, AFTER)->blocks.at[kernel];
    Induction *induction = NEW_RAW(walk->loop->arena, Induction, 1);

    if (walk->blocks_left == 0 || (block->flags & BLOCK_PROTECTED) ||
        (block->loop_head == kernel && after->loop_head != kernel))
        return walk_fail(walk, NONE, kernel, "this loop cannot be followed");
    walk->blocks_left--;
    induction->walk = walk;
    induction->base = walk->loop;
    induction->base_trace = walk->stepper.trace;
    induction->kernel = kernel;
    induction->samples.state[0] = *after;
    induction->samples.peeled = peeled;
    induction->samples.searched = walk->loop->reach;
    induction->samples.inputs = block_inputs(program_of(walk, AFTER), kernel);
    /* One pass is usually enough to guess from. */
    return take_samples(induction, 2) &&
           (prove_with(induction, likely_unroll(&induction->samples), false) ||
            (take_samples(induction, SAMPLES) && prove_with_some_unroll(induction)));
}
