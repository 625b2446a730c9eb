#include "prove/guess.h"

typedef struct Guesser {
    Walk *walk;
    const Samples *samples;
    Invariant *invariant;
    bool prefer_following;
} Guesser;

/* One register, in each sample. Those from `count` on repeat the last. */
typedef struct Seen {
    unsigned reg, count;
    Value value[SAMPLES];
} Seen;

static Seen see(const Guesser *guesser, const State *const state[SAMPLES], unsigned reg)
{
    Seen seen = {reg, .count = guesser->samples->count};

    for (unsigned i = 0; i < SAMPLES; i++)
        seen.value[i] = value_in(guesser->walk, state[i], reg);
    return seen;
}

static bool changes(const Seen *seen)
{
    return seen->value[0] != seen->value[1];
}

/* What was loaded in the loop may look steady in the samples, but a later pass loads anew. */
static bool was_loaded(const Walk *walk, const Seen *seen)
{
    return walk->stepper.terms.nodes.at[node_of(seen->value[1])].newest >= walk->loop->first_node;
}

/* Whether a stride is made of what was there before the loop began. */
static bool predates_loop(const Walk *walk, Value stride)
{
    Value parts[SUM_LIMIT];
    const unsigned count = terms_parts(&walk->stepper.terms, stride, parts);

    return count == 0 || node_of(parts[count - 1]) < walk->loop->first_node;
}

static Claim guess_strides(Walk *walk, const Seen *seen)
{
    Terms *terms = &walk->stepper.terms;
    const Value *value = seen->value;

    if (changes(seen) && seen->reg != COUNTER &&
        register_file(walk->stepper.machine, seen->reg) != FILE_AR)
        return (Claim){0};
    const Value stride = changes(seen) ? terms_subtract(terms, value[1], value[0]) : 0;
    const bool even = seen->count == 2 ? predates_loop(walk, stride)
                                       : terms_add(terms, value[1], stride, 1) == value[2];

    return even ? (Claim){CLAIM_STRIDES, .stride = stride} : (Claim){0};
}

/* Whether BEFORE's value at a position, and those whole passes later, are what was seen. */
static bool follows(const Guesser *guesser, const Seen *seen, uint32_t position)
{
    const Unrolling *loop = guesser->walk->loop;
    const Value first = loop->values.at[position];

    for (unsigned i = 1; i < seen->count; i++) {
        position += guesser->invariant->unroll * loop->value_count;
        unrolling_extend(guesser->walk, position / loop->value_count + 1);
        if (in_step(loop->values.at[position], first, seen->value[0]) != seen->value[i])
            return false;
    }
    return true;
}

static Claim guess_following(const Guesser *guesser, const Seen *seen)
{
    const Unrolling *loop = guesser->walk->loop;
    Invariant *invariant = guesser->invariant;
    const uint32_t first = invariant->origin * loop->value_count, node = node_of(seen->value[0]);
    uint32_t end = first + guesser->samples->searched * loop->value_count;

    /* What never changes is not worth running further ahead for. */
    if (!changes(seen))
        end = MIN(end, loop->values.count);
    for (uint32_t at = first; at < end; at++) {
        if (at == loop->values.count)
            unrolling_extend(guesser->walk, loop->iterations.count);
        if (node_of(loop->values.at[at]) == node && follows(guesser, seen, at)) {
            invariant->horizon = MAX(invariant->horizon, (at - first) / loop->value_count + 1);
            return (Claim){CLAIM_FOLLOWS, .position = at - first};
        }
    }
    return (Claim){0};
}

/* Two registers of BEFORE that stay a constant apart cannot be told apart by AFTER's samples. */
static Claim guess_same(const Guesser *guesser, const State *const state[SAMPLES], const Seen *seen)
{
    const RegSet *written = &state[1]->written;

    for (unsigned reg = regset_next(written, 0); reg < seen->reg;
         reg = regset_next(written, reg + 1)) {
        const Value first = value_in(guesser->walk, state[0], reg);
        bool same = guesser->invariant->claims[BEFORE][reg].kind == CLAIM_NOTHING;

        for (unsigned i = 0; i < SAMPLES && same; i++)
            same = in_step(value_in(guesser->walk, state[i], reg), first, seen->value[0]) ==
                   seen->value[i];
        if (same)
            return (Claim){CLAIM_SAME, .twin = reg};
    }
    return (Claim){0};
}

static Claim guess_before(const Guesser *guesser, const State *const state[SAMPLES], unsigned reg)
{
    const Seen seen = see(guesser, state, reg);
    const Claim claim =
        was_loaded(guesser->walk, &seen) ? (Claim){0} : guess_strides(guesser->walk, &seen);

    return claim.kind != CLAIM_NOTHING || reg == COUNTER ? claim
                                                         : guess_same(guesser, state, &seen);
}

/* Whether it holds just what BEFORE keeps in that register throughout the loop. */
static bool is_bystander(Walk *walk, const Seen *seen)
{
    return !changes(seen) && !regset_has(&walk->loop->writes, seen->reg) &&
           seen->value[0] == value_in(walk, walk->loop->iterations.at[0].head, seen->reg);
}

static Claim guess_after(const Guesser *guesser, const State *const state[SAMPLES], unsigned reg)
{
    Walk *walk = guesser->walk;
    const Seen seen = see(guesser, state, reg);

    if (reg != COUNTER && changes(&seen) && !regset_has(&guesser->samples->inputs, reg))
        return (Claim){0};
    const bool following_first =
        was_loaded(walk, &seen) ||
        (guesser->prefer_following && reg != COUNTER && !is_bystander(walk, &seen));
    const Claim claim =
        following_first ? guess_following(guesser, &seen) : guess_strides(walk, &seen);

    if (claim.kind != CLAIM_NOTHING)
        return claim;
    return following_first ? guess_strides(walk, &seen) : guess_following(guesser, &seen);
}

static void guess_claims(const Guesser *guesser, const State *const state[SAMPLES])
{
    const Side side = state[0]->side;
    Claim *claims = guesser->invariant->claims[side];

    CLAIMED_EACH (reg, &state[1]->written)
        claims[reg] =
            side == BEFORE ? guess_before(guesser, state, reg) : guess_after(guesser, state, reg);
}

void guess_invariant(Walk *walk, const Samples *samples, bool prefer_following,
                     Invariant *invariant)
{
    const Guesser guesser = {walk, samples, invariant, prefer_following};
    const uint32_t unroll = invariant->unroll, origin = samples->peeled * unroll;
    const uint32_t touched = samples->touched[1];
    const State *before[SAMPLES], *after[SAMPLES];

    invariant->origin = origin;
    invariant->horizon = touched > origin + unroll ? touched - origin - unroll : 1;
    unrolling_extend(walk, origin + (samples->count - 1) * unroll);
    for (unsigned i = 0; i < SAMPLES; i++) {
        const unsigned taken = MIN(i, samples->count - 1);

        before[i] = walk->loop->iterations.at[origin + taken * unroll].head;
        after[i] = &samples->state[taken];
    }
    guess_claims(&guesser, before);
    guess_claims(&guesser, after);
}

/* The test must compare something that strides by a constant with zero, and every part of that
 * must be a multiple of the stride. */
bool guess_last_pass(Terms *terms, Fact test, Value pass, Value *last)
{
    Value parts[SUM_LIMIT + 1];
    const unsigned count = terms_parts(terms, test.high, parts);
    int64_t step = 0;

    for (unsigned i = 0; i < count; i++)
        if (node_of(parts[i]) == node_of(pass))
            step = -(int64_t)(int32_t)constant_of(parts[i]);
    if (test.low != 0 || !test.holds || step == 0)
        return false;
    parts[count] = constant_of(test.high);
    *last = pass; /* Which its own part cancels. */
    for (unsigned i = 0; i <= count; i++) {
        const int64_t factor = (int32_t)constant_of(parts[i]);

        if (factor % step != 0)
            return false;
        *last = terms_add(terms, *last, i < count ? make_value(node_of(parts[i]), 0) : 1,
                          (uint32_t)(factor / step));
    }
    return true;
}
