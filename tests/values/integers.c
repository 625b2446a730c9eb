/* Integer lanes, masks, selects and division, against plain C. */
#include "tests/values/trial.h"

static Big magnitude(Big x)
{
    return x < 0 ? -x : x;
}

/* Left for a positive amount, by doubling and halving. */
static Big shifted(Big x, Big amount)
{
    for (Big n = MIN(magnitude(amount), 40); n > 0; n--)
        x = amount > 0 ? x * 2 : (x - (x & 1)) / 2;
    return x;
}

/* X(mnemonic, bits, signed, result), for lanes a and b; n is b, signed. */
#define BINARY_CASES(X)                                                                            \
    X(add2nx8, 8, true, a + b)                                                                     \
    X(subn_2x32, 32, true, a - b)                                                                  \
    X(addsnx16, 16, true, saturated(a + b, 16, true))                                              \
    X(subsnx16, 16, true, saturated(a - b, 16, true))                                              \
    X(negsnx16, 16, true, saturated(-a, 16, true))                                                 \
    X(absn_2x32, 32, true, magnitude(a))                                                           \
    X(minu2nx8, 8, false, MIN(a, b))                                                               \
    X(maxn_2x32, 32, true, MAX(a, b))                                                              \
    X(maxun_2x32, 32, false, MAX(a, b))                                                            \
    X(abssubu2nx8, 8, false, magnitude(a - b))                                                     \
    X(absssubnx16, 16, true, saturated(magnitude(a - b), 16, true))                                \
    X(avgnx16, 16, true, shifted(a + b, -1))                                                       \
    X(avgr2nx8, 8, true, shifted(a + b + 1, -1))                                                   \
    X(avgrunx16, 16, false, (a + b + 1) / 2)                                                       \
    X(xor2nx8, 8, false, a ^ b)                                                                    \
    X(mulnx16packl, 16, true, (a * b))                                                             \
    X(slln_2x32, 32, false, shifted(a, n))                                                         \
    X(srlnx16, 16, false, shifted(a, -n))                                                          \
    X(sran_2x32, 32, true, shifted(a, -n))                                                         \
    X(slsn_2x32, 32, true, saturated(shifted(a, n), 32, true))                                     \
    X(srsnx16, 16, true, saturated(shifted(a, -n), 16, true))                                      \
    X(rotrn_2x32, 32, false, (a << 32 | a) >> (b & 31))

#define REFERENCE(name, bits, is_signed, result)                                                   \
    static Big reference_##name(Big a, Big b, Big n)                                               \
    {                                                                                              \
        (void)b, (void)n;                                                                          \
        return result;                                                                             \
    }
BINARY_CASES(REFERENCE)

#define CASE(name, bits, is_signed, result) {"ivp_" #name, bits, is_signed, reference_##name},
static const struct {
    const char *mnemonic;
    unsigned bits;
    bool is_signed;
    Big (*reference)(Big, Big, Big);
} BINARIES[] = {BINARY_CASES(CASE)};

START_TEST(lanewise)
{
    Trial trial = trial_of(BINARIES[_i].mnemonic);
    const unsigned bits = BINARIES[_i].bits;
    const bool is_signed = BINARIES[_i].is_signed;

    for (unsigned round = 0; round < ROUNDS; round++) {
        trial_shuffle(&trial);
        for (unsigned i = 0; round % 2 && i < 512 / bits; i++)
            set_element(trial.in[2], i, bits, (int)random_below(&trial.seed, 81) - 40);
        trial_run(&trial);
        for (unsigned i = 0; i < 512 / bits; i++)
            expect_element(&trial, 0, i, bits,
                           BINARIES[_i].reference(element(trial.in[1], i, bits, is_signed),
                                                  element(trial.in[2], i, bits, is_signed),
                                                  element(trial.in[2], i, bits, true)));
    }
}
END_TEST

START_TEST(masked_sum_and_flagged_minimum)
{
    Trial sum = trial_of("ivp_radd2nx8t"), least = trial_of("ivp_rbminun_2x32");

    for (unsigned round = 0; round < ROUNDS; round++) {
        Big total = 0, lowest = UINT32_MAX;

        trial_shuffle(&sum);
        trial_shuffle(&least);
        trial_run(&sum);
        trial_run(&least);
        for (unsigned i = 0; i < 64; i++)
            total += flag_of(sum.in[2], i, 8) ? element(sum.in[1], i, 8, true) : 0;
        expect_element(&sum, 0, 0, 16, total);
        for (unsigned i = 0; i < 16; i++)
            lowest = MIN(lowest, element(least.in[2], i, 32, false));
        expect_element(&least, 1, 0, 32, lowest);
        for (unsigned i = 0; i < 16; i++)
            expect_flag(&least, 0, i, 32, element(least.in[2], i, 32, false) == lowest);
    }
}
END_TEST

START_TEST(dual_select)
{
    Trial trial = trial_of("ivp_dselnx16");

    for (unsigned round = 0; round < ROUNDS; round++) {
        trial_shuffle(&trial);
        trial_run(&trial);
        for (unsigned byte = 0; byte < VECTOR_BYTES; byte++) {
            const unsigned k = trial.in[4][byte] % 64;

            expect_element(&trial, byte % 2 ? 0 : 1, byte / 2, 16,
                           element(trial.in[k < 32 ? 3 : 2], k % 32, 16, false));
        }
    }
}
END_TEST

START_TEST(word_at_any_byte)
{
    Trial trial = trial_of("ivp_extrvrn_2x32");

    trial_shuffle(&trial);
    for (unsigned byte = 0; byte < 80; byte++) {
        set_element(trial.in[2], 0, 32, byte);
        if (byte > 60 && byte <= 64) {
            ck_assert_int_eq(trial_apply(&trial), VALUE_UNPUBLISHED);
            continue;
        }
        trial_run(&trial);
        expect_element(&trial, 0, 0, 32, byte > 64 ? 0 : element(trial.in[1] + byte, 0, 32, false));
    }
}
END_TEST

START_TEST(squeeze_lists_the_set_lanes)
{
    Trial trial = trial_of("ivp_sqzn");

    trial.fill = 0xa5;
    for (unsigned round = 0; round < ROUNDS; round++) {
        unsigned count = 0;

        if (round)
            trial_shuffle(&trial);
        trial_run(&trial);
        for (unsigned i = 0; i < 32; i++)
            if (flag_of(trial.in[2], i, 16))
                expect_element(&trial, 0, count++, 16, i);
        expect_element(&trial, 1, 0, 32, count);
        for (; count < 32; count++)
            expect_element(&trial, 0, count, 16, 0xa5a5);
    }
}
END_TEST

START_TEST(joining_undoes_extracting)
{
    Trial low = trial_of("ivp_extractbl"), high = trial_of("ivp_extractbh");
    Trial join = trial_of("ivp_joinb");

    for (unsigned round = 0; round < ROUNDS; round++) {
        trial_shuffle(&low);
        memcpy(high.in, low.in, sizeof high.in);
        trial_run(&low);
        trial_run(&high);
        memcpy(join.in[1], high.out[0], TRIAL_BYTES);
        memcpy(join.in[2], low.out[0], TRIAL_BYTES);
        trial_run(&join);
        expect_element(&join, 0, 0, 64, element(low.in[1], 0, 64, false));
    }
}
END_TEST

static const struct {
    const char *first, *stem;
    unsigned bits, middle_steps;
    bool is_signed, fraction;
} DIVISIONS[] = {
    {"ivp_divnx16u_4step0", "ivp_divnx16u_4step", 16, 2, false, false},
    {"ivp_divnx16s_4step0", "ivp_divnx16s_4step", 16, 2, true, false},
    {"ivp_divn_2x32x16u_4step0", "ivp_divn_2x32x16u_4step", 32, 6, false, false},
    {"ivp_divn_2x32x16s_4step0", "ivp_divn_2x32x16s_4step", 32, 6, true, false},
    {"ivp_divnx16q_4step0", "ivp_divnx16u_4step", 16, 0, false, true},
    {"ivp_divnx16q_4step0", "ivp_divnx16u_4step", 16, 2, false, true},
};

static ValueStatus continue_division(Trial *next, const Trial *previous, const Trial *first)
{
    memcpy(next->in, previous->out, 2 * sizeof next->in[0]);
    memcpy(next->in[2], first->in[3], 2 * sizeof next->in[0]);
    return trial_apply(next);
}

/* No divisor is zero, and a fraction is below one. */
static void choose_division(Trial *first, unsigned half, bool fraction)
{
    trial_shuffle(first);
    set_element(first->in[4], 0, 32, half);
    for (unsigned i = 0; i < 32; i++) {
        const Big divisor = MAX(element(first->in[3], i, 16, false), 1);

        set_element(first->in[3], i, 16, divisor);
        if (fraction)
            set_element(first->in[2], i, 16, element(first->in[2], i, 16, false) % divisor);
    }
}

START_TEST(division_sequences)
{
    const unsigned bits = DIVISIONS[_i].bits, middle_steps = DIVISIONS[_i].middle_steps;
    const bool is_signed = DIVISIONS[_i].is_signed, fraction = DIVISIONS[_i].fraction;
    Trial first = trial_of(DIVISIONS[_i].first), middle = trial_of(DIVISIONS[_i].stem);
    Trial last = trial_of(arena_printf(test_arena(), "%sn", DIVISIONS[_i].stem));

    for (unsigned round = 0; round < ROUNDS; round++) {
        const unsigned half = round % 2;
        const Trial *previous = &first;

        choose_division(&first, half, fraction);
        ck_assert_int_eq(trial_apply(&first), VALUE_INTERIM);
        for (unsigned step = 0; step < middle_steps; step++, previous = &middle)
            ck_assert_int_eq(continue_division(&middle, previous, &first), VALUE_INTERIM);
        ck_assert_int_eq(continue_division(&last, previous, &first), VALUE_EXACT);
        for (unsigned i = 0; i < 16; i++) {
            const unsigned lane = 2 * i + half, place = bits == 16 ? lane : i;
            const Big dividend = shifted(element(first.in[2], place, bits, is_signed),
                                         fraction ? 4 * (middle_steps + 2) : 0);
            const Big divisor = element(first.in[3], lane, 16, is_signed);

            expect_element(&last, 0, place, bits, dividend / divisor);
            expect_element(&last, 1, lane, 16, dividend % divisor);
            expect_element(&last, 1, lane ^ 1, 16, 0);
        }
    }
    set_element(last.in[2], 3, 32, 0);
    ck_assert_int_eq(trial_apply(&last), VALUE_UNPUBLISHED);
}
END_TEST

void add_integer_tests(TCase *tests)
{
    tcase_add_loop_test(tests, lanewise, 0, COUNT_OF(BINARIES));
    tcase_add_test(tests, masked_sum_and_flagged_minimum);
    tcase_add_test(tests, dual_select);
    tcase_add_test(tests, word_at_any_byte);
    tcase_add_test(tests, squeeze_lists_the_set_lanes);
    tcase_add_test(tests, joining_undoes_extracting);
    tcase_add_loop_test(tests, division_sequences, 0, COUNT_OF(DIVISIONS));
}
