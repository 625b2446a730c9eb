/* The invariant, at the start of the kernel's pass j, is that for some fixed U:
 *   - BEFORE runs at least jU + horizon iterations;
 *   - AFTER has done the events of the first jU, and a fixed pattern of those that follow;
 *   - each register of BEFORE at the head of iteration jU, and each of AFTER, is its first value
 *     plus j strides, or is a value that BEFORE computes a fixed way into iteration jU or later, or
 *     is what another register holds, or is anything at all;
 *   - j is at most the pass at which the kernel's test would end it.
 * It is guessed from the first three passes, so it holds for j = 0 as made. Then one pass is
 * executed from a state that is known only by the invariant, to show that it holds for j + 1 if
 * the kernel repeats, and that the programs agree if it does not. A wrong guess fails there.
 * Iterations are counted from an origin, which leaves out those of any passes already made. */
#include "prove/induction.h"

#include "prove/unrolling.h"

enum { SAMPLES = 3, COUNTER = REG_LIMIT };

typedef enum ClaimKind { CLAIM_NOTHING, CLAIM_STRIDES, CLAIM_FOLLOWS, CLAIM_SAME } ClaimKind;

typedef struct Claim {
    unsigned reg; /* Or COUNTER. */
    ClaimKind kind;
    Value now, stride;         /* `now` is its first value plus j strides. */
    uint32_t position, offset; /* Into Unrolling.values, and what is added to that. */
    unsigned twin; /* The register that it is the same as, of which nothing is claimed. */
} Claim;

typedef struct Claims {
    Claim at[REG_LIMIT + 1];
    unsigned count;
} Claims;

typedef struct Induction {
    Walk *walk;
    Unrolling *base; /* BEFORE's loop from its start. */
    Trace *base_trace;
    BlockId kernel;
    uint32_t peeled;
    RegSet kernel_inputs;
    State sample[SAMPLES]; /* AFTER at the start of its first passes. */
    Fact test[SAMPLES];
    uint32_t touched[SAMPLES]; /* Iterations begun by then. */
    uint32_t searched;         /* Iterations in which AFTER's values are looked for. */
    /* The guess in hand. */
    uint32_t unroll, origin, horizon;
    bool prefer_following;
    Claims claims[SIDE_COUNT];
    Value pass; /* j */
} Induction;

static Value value_in(Walk *walk, const State *state, unsigned reg)
{
    return reg == COUNTER ? state->counter : state_read(&walk->stepper, state, reg);
}

static bool is_word(const Walk *walk, unsigned reg)
{
    return reg == COUNTER || register_file(walk->stepper.machine, reg) == FILE_AR;
}

/* Executes a pass, leaving the state as the next would find it. */
static bool run_pass(Induction *induction, const State *from, State *state, Edge *repeat,
                     Edge *exit)
{
    Walk *walk = induction->walk;
    Edges edges;

    unrolling_prepare(walk, induction->kernel);
    if (!walk_step_after(walk, from, induction->kernel, state, &edges))
        return false;
    if (!loop_edges(&edges, induction->kernel, repeat, exit) ||
        state->barrier != induction->sample[0].barrier)
        return walk_fail(walk, NONE, induction->kernel, "this loop has more than one way out");
    state->counter = repeat->counter;
    return true;
}

static bool take_samples(Induction *induction)
{
    Trace *trace = induction->base_trace;
    const Progress progress = trace->progress;
    bool ran = true;

    induction->touched[0] = unrolling_touched(induction->walk);
    for (unsigned i = 1; i < SAMPLES && ran; i++) {
        Edge repeat = {0}, exit;

        ran = run_pass(induction, &induction->sample[i - 1], &induction->sample[i], &repeat, &exit);
        induction->test[i] = repeat.when[0];
        induction->touched[i] = unrolling_touched(induction->walk);
    }
    trace_rewind(trace, progress);
    return ran;
}

static bool guess_strides(const Induction *induction, const Value seen[SAMPLES], Claim *claim)
{
    Walk *walk = induction->walk;
    Terms *terms = &walk->stepper.terms;
    const bool strides = seen[0] != seen[1] && is_word(walk, claim->reg);
    const Value stride = strides ? terms_subtract(terms, seen[1], seen[0]) : 0;

    if (terms_add(terms, seen[0], stride, 1) != seen[1] ||
        terms_add(terms, seen[1], stride, 1) != seen[2])
        return false;
    const Value so_far = strides ? terms_multiply(terms, induction->pass, stride) : 0;

    *claim = (Claim){claim->reg, CLAIM_STRIDES, .now = terms_add(terms, seen[0], so_far, 1),
                     .stride = stride};
    return true;
}

/* Whether BEFORE's value at a position, and those whole passes later, are what was seen. */
static bool follows(const Induction *induction, const Value seen[SAMPLES], uint32_t position)
{
    const Unrolling *base = induction->base;
    const uint32_t offset = constant_of(seen[0]) - constant_of(base->values.at[position]);

    for (unsigned i = 1; i < SAMPLES; i++) {
        position += induction->unroll * base->value_count;
        unrolling_extend(induction->walk, position / base->value_count + 1);
        if (plus_constant(base->values.at[position], offset) != seen[i])
            return false;
    }
    return true;
}

static bool guess_following(Induction *induction, const Value seen[SAMPLES], Claim *claim)
{
    const Unrolling *base = induction->base;
    const uint32_t first = induction->origin * base->value_count;
    uint32_t end = first + induction->searched * base->value_count;

    /* What never changes is not worth running further ahead for. */
    if (seen[0] == seen[1])
        end = MIN(end, base->values.count);
    for (uint32_t at = first; at < end; at++) {
        if (at == base->values.count)
            unrolling_extend(induction->walk, base->iterations.count);
        const Value value = base->values.at[at];

        if (node_of(value) == node_of(seen[0]) && follows(induction, seen, at)) {
            *claim = (Claim){claim->reg, CLAIM_FOLLOWS, .position = at - first,
                             .offset = constant_of(seen[0]) - constant_of(value)};
            induction->horizon = MAX(induction->horizon, claim->position / base->value_count + 1);
            return true;
        }
    }
    return false;
}

/* What was loaded in the loop may look steady in the samples, but a later pass loads anew. */
static bool was_loaded(const Induction *induction, Value value)
{
    return induction->walk->stepper.terms.nodes.at[node_of(value)].newest >=
           induction->base->first_node;
}

/* Whether it holds just what BEFORE keeps in that register throughout the loop. */
static bool is_bystander(const Induction *induction, const Value seen[SAMPLES], unsigned reg)
{
    Walk *walk = induction->walk;
    const Iteration *iterations = induction->base->iterations.at;

    return seen[0] == seen[1] && seen[0] == value_in(walk, iterations[0].head, reg) &&
           !regset_has(&induction->base->writes, reg);
}

/* Two registers of BEFORE that start equal and stay so cannot be told apart by AFTER's samples. */
static void guess_same(Induction *induction, const State *const sample[SAMPLES], Claim *claim)
{
    const Claims *claims = &induction->claims[BEFORE];

    for (const Claim *other = claims->at; other < claim; other++) {
        bool same = other->kind == CLAIM_NOTHING;

        for (unsigned i = 0; i < SAMPLES && same; i++)
            same = value_in(induction->walk, sample[i], other->reg) ==
                   value_in(induction->walk, sample[i], claim->reg);
        if (same) {
            *claim = (Claim){claim->reg, CLAIM_SAME, .twin = other->reg};
            return;
        }
    }
}

static Claim guess_claim(Induction *induction, const State *const sample[SAMPLES], unsigned reg)
{
    Claim claim = {.reg = reg};
    Value seen[SAMPLES];

    for (unsigned i = 0; i < SAMPLES; i++)
        seen[i] = value_in(induction->walk, sample[i], reg);
    const bool loaded = was_loaded(induction, seen[1]);

    if (sample[0]->side == BEFORE) {
        if (!loaded)
            guess_strides(induction, seen, &claim);
    } else if (reg != COUNTER && seen[0] != seen[1] &&
               !regset_has(&induction->kernel_inputs, reg)) {
        return claim; /* A pass overwrites it unread. */
    } else if (loaded || (induction->prefer_following && reg != COUNTER &&
                          !is_bystander(induction, seen, reg))) {
        if (!guess_following(induction, seen, &claim))
            guess_strides(induction, seen, &claim);
    } else if (!guess_strides(induction, seen, &claim)) {
        guess_following(induction, seen, &claim);
    }
    return claim;
}

static void guess_claims(Induction *induction, const State *const sample[SAMPLES])
{
    Claims *claims = &induction->claims[sample[0]->side];

    claims->count = 0;
    REGSET_EACH (reg, &sample[SAMPLES - 1]->written) {
        Claim *claim = &claims->at[claims->count++];

        *claim = guess_claim(induction, sample, reg);
        if (sample[0]->side == BEFORE && claim->kind == CLAIM_NOTHING)
            guess_same(induction, sample, claim);
    }
    claims->at[claims->count++] = guess_claim(induction, sample, COUNTER);
}

static void guess_invariant(Induction *induction)
{
    const uint32_t unroll = induction->unroll;
    const Unrolling *base = induction->base;
    const State *after = induction->sample;

    const uint32_t origin = induction->origin = induction->peeled * unroll;
    const uint32_t touched = MAX(induction->touched[0] + unroll, induction->touched[1]);

    induction->horizon = touched > origin + unroll ? touched - origin - unroll : 1;
    unrolling_extend(induction->walk, origin + 2 * unroll);
    const Iteration *first = base->iterations.at + origin;

    guess_claims(induction, (const State *[]){first[0].head, first[unroll].head,
                                              first[(size_t)2 * unroll].head});
    guess_claims(induction, (const State *[]){&after[0], &after[1], &after[2]});
}

/* What a claim says that a register holds, in a state at pass j + later. */
static Value claimed(const Induction *induction, const Claim *claim, const State *state,
                     uint32_t later)
{
    Terms *terms = &induction->walk->stepper.terms;
    const Unrolling *loop = induction->walk->loop;

    if (claim->kind == CLAIM_NOTHING)
        return terms_fresh(terms);
    if (claim->kind == CLAIM_SAME)
        return value_in(induction->walk, state, claim->twin);
    if (claim->kind == CLAIM_FOLLOWS)
        return plus_constant(
            loop->values.at[claim->position + later * induction->unroll * loop->value_count],
            claim->offset);
    return later == 0 ? claim->now : terms_add(terms, claim->now, claim->stride, 1);
}

static void assume_claims(const Induction *induction, State *state)
{
    const Claims *claims = &induction->claims[state->side];

    for (const Claim *claim = claims->at; claim < claims->at + claims->count; claim++)
        if (claim->reg == COUNTER)
            state->counter = claimed(induction, claim, state, 0);
        else
            state_write(state, claim->reg, claimed(induction, claim, state, 0));
}

/* Withdraws each claim that does not hold a pass later. Returns whether all did. */
static bool check_claims(Induction *induction, const State *state)
{
    Claims *claims = &induction->claims[state->side];
    bool held = true;

    for (Claim *claim = claims->at; claim < claims->at + claims->count; claim++)
        if (claim->kind != CLAIM_NOTHING &&
            claimed(induction, claim, state, 1) != value_in(induction->walk, state, claim->reg)) {
            claim->kind = CLAIM_NOTHING;
            held = false;
        }
    return held;
}

static uint32_t origin_event(const Induction *induction)
{
    return induction->base->first_event + induction->origin * induction->base->event_count;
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
    const uint32_t shift = induction->unroll * walk->loop->event_count;
    const uint32_t end = shift + induction->horizon * walk->loop->event_count;
    bool even = trace->progress.high <= end;

    for (uint32_t i = 0; i < end && even; i++)
        even = !trace_requires(trace, &trace->events.at[i]) ||
               trace->events.at[i].done == (i < shift || done_at_first(induction, i - shift));
    return even || walk_fail(walk, walk->loop->body, induction->kernel,
                             "a pass of this loop does not do whole iterations of the original");
}

/* The pass at which the kernel's test first fails, if it compares something that strides by a
 * constant with zero, and every part of that is a multiple of the stride. */
static bool guess_last_pass(const Induction *induction, Value *last)
{
    Terms *terms = &induction->walk->stepper.terms;
    const Fact first = induction->test[1], second = induction->test[2];
    const int64_t step = (int32_t)(constant_of(first.high) - constant_of(second.high));
    Value parts[SUM_LIMIT + 1];
    const unsigned count = terms_parts(terms, first.high, parts);

    if (first.low != 0 || !first.holds || node_of(first.high) != node_of(second.high) || step == 0)
        return false;
    parts[count] = constant_of(first.high);
    *last = 0;
    for (unsigned i = 0; i <= count; i++) {
        const int64_t factor = (int32_t)constant_of(parts[i]);

        if (factor % step != 0)
            return false;
        *last = terms_add(terms, *last, i < count ? make_value(node_of(parts[i]), 0) : 1,
                          (uint32_t)(factor / step));
    }
    return true;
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
    Value last = 0;

    if (guess_last_pass(induction, &last)) {
        walk_push(walk, &walk->facts, (Fact){last, induction->pass, false});
        walk_push(walk, &walk->goals, (Fact){induction->pass, last, true});
    }
    walk_push(walk, &walk->facts, repeat->when[0]);
    unrolling_want(walk, induction->horizon + induction->unroll);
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
    State state = *induction->base->iterations.at[induction->origin].head, next;
    Edge repeat, exit;

    assume_claims(induction, &state);
    if (!unrolling_start(walk, loop, arena, &state, induction->base->body))
        return OUTCOME_FAILED;
    walk->loop = loop;
    loop->running = induction->horizon;
    unrolling_extend(walk, induction->horizon + induction->unroll);
    if (!check_claims(induction, loop->iterations.at[induction->unroll].head))
        return OUTCOME_WEAKENED;

    for (uint32_t i = 0; i < induction->horizon * loop->event_count; i++)
        if (done_at_first(induction, i))
            trace_tick(walk->stepper.trace, i);
    state = induction->sample[0];
    assume_claims(induction, &state);
    if (!run_pass(induction, &state, &next, &repeat, &exit))
        return OUTCOME_FAILED;
    if (!check_claims(induction, &next))
        return OUTCOME_WEAKENED;
    return check_events(induction) && check_both_ways(induction, &next, &repeat, &exit)
               ? OUTCOME_PROVED
               : OUTCOME_FAILED;
}

static bool prove_with(Induction *induction, uint32_t unroll, bool prefer_following)
{
    Walk *walk = induction->walk;
    const Trace *base = induction->base_trace;
    Outcome outcome = OUTCOME_WEAKENED;

    const unsigned blocks_left = walk->blocks_left;

    if (walk->guesses_left == 0)
        return walk_fail(walk, NONE, induction->kernel, "no invariant was found for this loop");
    walk->guesses_left--;
    induction->unroll = unroll;
    induction->prefer_following = prefer_following;
    guess_invariant(induction);
    if (!walk_all_done(walk, origin_event(induction), induction->kernel))
        return false;
    unrolling_want(walk, induction->origin + induction->horizon);
    if (!prove_goals(induction))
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
static bool prove_with_some_unroll(Induction *induction)
{
    static const uint32_t usual[] = {1, 2, 4, 8, 16, 32, 3};
    Walk *walk = induction->walk;
    const Unrolling *base = induction->base;
    const uint32_t likely = MAX(1, induction->touched[2] - induction->touched[1]);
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
    induction->peeled = peeled;
    induction->sample[0] = *after;
    induction->kernel_inputs = block_inputs(program_of(walk, AFTER), kernel);
    induction->searched = walk->loop->reach;
    induction->pass = terms_fresh(&walk->stepper.terms);
    return take_samples(induction) && prove_with_some_unroll(induction);
}
