/* The prover's arithmetic against plain numbers: a term has the value of what it was made from,
 * and facts that some numbers satisfy are never found contradictory. */
#include "base/hash.h"
#include "prove/scalar.h"
#include "tests/support/support.h"

enum { ROUNDS = 4000, VARIABLES = 3, POOL = 9 };

/* Terms, and what each is worth for one choice of the variables. */
typedef struct World {
    Terms terms;
    uint64_t seed;
    Value value[POOL];
    uint32_t number[POOL];
} World;

/* Mostly near the places where arithmetic wraps. */
static uint32_t some_number(uint64_t *seed)
{
    static const uint32_t edges[] = {0, 0, 0x80000000, 0x40000000};
    const uint32_t kind = random_below(seed, COUNT_OF(edges) + 1);

    return kind == COUNT_OF(edges) ? (uint32_t)random_next(seed)
                                   : edges[kind] + random_below(seed, 17) - 8;
}

static void derive(World *world, unsigned made)
{
    static const uint32_t factors[] = {1, UINT32_MAX, 2, 4, 0U - 8, 64, 0x80000000};
    const unsigned a = random_below(&world->seed, made), b = random_below(&world->seed, made);
    const uint32_t factor = factors[random_below(&world->seed, COUNT_OF(factors))];
    const uint32_t bits = random_below(&world->seed, 1U << (1 + random_below(&world->seed, 5)));
    const uint32_t constant = some_number(&world->seed), width = 1 + random_below(&world->seed, 16);

    switch (random_below(&world->seed, 5)) {
    case 0:
        world->value[made] = terms_add(&world->terms, world->value[a], world->value[b], factor);
        world->number[made] = world->number[a] + factor * world->number[b];
        break;
    case 1:
        world->value[made] = terms_shift_right(&world->terms, world->value[a], bits);
        world->number[made] = world->number[a] >> bits;
        break;
    case 2:
        world->value[made] = terms_field(&world->terms, world->value[a], bits, width);
        world->number[made] = world->number[a] >> bits & ((1U << width) - 1);
        break;
    case 3:
        world->value[made] = plus_constant(world->value[a], constant);
        world->number[made] = world->number[a] + constant;
        break;
    default:
        world->value[made] = world->number[made] = constant;
    }
}

static void populate(World *world)
{
    terms_clear(&world->terms);
    for (unsigned i = 0; i < VARIABLES; i++) {
        world->value[i] = terms_fresh(&world->terms);
        world->number[i] = some_number(&world->seed);
    }
    for (unsigned i = VARIABLES; i < POOL; i++)
        derive(world, i);
}

/* A comparison of two of the terms that is true of their numbers. */
static Fact true_fact(World *world)
{
    const unsigned i = random_below(&world->seed, POOL), k = random_below(&world->seed, POOL);
    const uint32_t a = world->number[i], b = world->number[k];
    const bool holds[] = {[CONDITION_EQ] = a == b,
                          [CONDITION_NE] = a != b,
                          [CONDITION_LT] = (int32_t)a < (int32_t)b,
                          [CONDITION_GE] = (int32_t)a >= (int32_t)b,
                          [CONDITION_LE] = (int32_t)a <= (int32_t)b,
                          [CONDITION_LTU] = a < b,
                          [CONDITION_GEU] = a >= b};
    const Condition condition = CONDITION_EQ + random_below(&world->seed, CONDITION_GEU);
    const Fact fact = scalar_condition(&world->terms, condition, world->value[i], world->value[k]);

    return holds[condition] ? fact : fact_not(fact);
}

START_TEST(true_facts_never_contradict)
{
    World world = {terms_create(test_arena()), .seed = 1};
    unsigned implied = 0;

    for (unsigned round = 0; round < ROUNDS; round++) {
        Fact known[VARIABLES + POOL];
        Facts facts = {.at = known};

        populate(&world);
        /* In every other round the variables are pinned down, so that most goals are decided. */
        for (unsigned i = 0; i < VARIABLES && round % 2 == 0; i++)
            known[facts.count++] =
                fact_not(fact_unequal(&world.terms, world.value[i], world.number[i]));
        for (unsigned i = random_below(&world.seed, 5); i > 0; i--)
            known[facts.count++] = true_fact(&world);
        const Fact goal = true_fact(&world), wrong = fact_not(goal);

        if (facts_contradict(&world.terms, &facts) || facts_imply(&world.terms, &facts, &wrong, 1))
            ck_abort_msg("a falsehood was proved in round %u", round);
        implied += round % 2 == 0 && facts_imply(&world.terms, &facts, &goal, 1);
    }
    ck_assert_uint_gt(implied, ROUNDS / 2 * 9 / 10);
}
END_TEST

START_TEST(long_sums_stay_short_and_commute)
{
    Terms terms = terms_create(test_arena());
    Value left = 0, right = 0, parts[SUM_LIMIT];

    for (unsigned i = 0; i < 10 * SUM_LIMIT; i++) {
        const Value addend = terms_fresh(&terms);

        left = terms_add(&terms, plus_constant(left, 1), addend, 1);
        right = plus_constant(terms_add(&terms, addend, right, 1), 1);
        ck_assert_uint_eq(left, right);
        ck_assert_uint_le(terms_parts(&terms, left, parts), SUM_LIMIT);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("arithmetic");
    TCase *cases = tcase_create("cases");

    tcase_add_test(cases, true_facts_never_contradict);
    tcase_add_test(cases, long_sums_stay_short_and_commute);
    suite_add_tcase(suite, cases);
    return suite;
}
