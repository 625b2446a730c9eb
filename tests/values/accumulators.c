/* The 24, 48 and 96-bit accumulators and their packs, against 128-bit arithmetic. */
#include "tests/values/trial.h"

#define S(port, bits, index) element(trial->in[port], (index), (bits), true)
#define U(port, bits, index) element(trial->in[port], (index), (bits), false)

/* Element `index` of the pair of vectors whose lower one is in port 2. */
static Big paired(const Trial *trial, unsigned bits, unsigned index, bool is_signed)
{
    const unsigned count = 512 / bits;

    return element(trial->in[index < count ? 2 : 1], index % count, bits, is_signed);
}

static Big four_taps(const Trial *trial, unsigned i)
{
    Big sum = 0;

    for (unsigned tap = 0; tap < 4; tap++)
        sum += paired(trial, 8, i + tap, false) * S(3, 8, tap);
    return sum;
}

static Big four_products(const Trial *trial, unsigned i, unsigned first_weight)
{
    Big sum = 0;

    for (unsigned k = 0; k < 4; k++)
        sum += S(5 - k, 8, i) * U(6, 8, first_weight + k);
    return sum;
}

static Big rounded(Big sum, Big amount, Big limit)
{
    const Big unit = (Big)1 << MIN(amount, limit);

    return (sum + unit / 2) >> MIN(amount, limit);
}

/* X(mnemonic, result port, result bits, lane i of the result) */
#define CASES(X)                                                                                   \
    X(mulusa2nx8, 0, 24, S(0, 24, i) + U(1, 8, i) * S(2, 8, i))                                    \
    X(mulsnx16, 0, 48, S(0, 48, i) - S(1, 16, i) * S(2, 16, i))                                    \
    X(mulan_2x32, 0, 96, S(0, 96, i) + S(1, 32, i) * S(2, 32, i))                                  \
    X(mulussn_2x32, 0, 96, S(0, 96, i) - U(1, 32, i) * S(2, 32, i))                                \
    X(mulsun_2x16x32_0, 0, 96, S(1, 16, 2 * i) * U(2, 32, i))                                      \
    X(muluuahn_2x16x32_1, 0, 96, S(0, 96, i) + U(1, 16, 2 * i + 1) * U(2, 32, i) * 65536)          \
    X(mulhn_2x16x32_1, 0, 96, S(1, 16, 2 * i + 1) * S(2, 32, i) * 65536)                           \
    X(muluupsnx16, 0, 48, S(0, 48, i) - U(1, 16, i) * U(2, 16, i) - U(3, 16, i) * U(4, 16, i))     \
    X(mulpn16xr16, 0, 48, S(1, 16, i) * S(3, 16, 1) + S(2, 16, i) * S(3, 16, 0))                   \
    X(mulusi2nx8x16, 0, 24, U(1, 8, i) * S(i % 2 ? 2 : 3, 16, i / 2))                              \
    X(mulus4ta2n8xr8, 0, 24, S(0, 24, i) + four_taps(trial, i))                                    \
    X(dmulsuq2n8xr8, 0, 24, four_products(trial, i, 4))                                            \
    X(dmulsuqa2n8xr8, 1, 24, S(1, 24, i) + four_products(trial, i, 0))                             \
    X(mulnx16c, 0, 48,                                                                             \
      i % 2 ? S(1, 16, i - 1) * S(2, 16, i) + S(1, 16, i) * S(2, 16, i - 1)                        \
            : S(1, 16, i) * S(2, 16, i) - S(1, 16, i + 1) * S(2, 16, i + 1))                       \
    X(subwua2nx8, 0, 24, S(0, 24, i) + U(1, 8, i) - U(2, 8, i))                                    \
    X(cvt24s2nx16, 0, 24, paired(trial, 16, i, true))                                              \
    X(cvt24unx32h, 0, 24, i < 32 ? S(0, 24, i) : paired(trial, 32, i - 32, false))                 \
    X(cvt96un_2x64, 0, 96, paired(trial, 64, i, false))                                            \
    X(cvt64snx48hl, 0, 64, S(1, 48, i + 16))                                                       \
    X(cvt32snx48h, 0, 32, saturated(S(1, 48, i + 16), 32, true))                                   \
    X(packhn_2x64w, 0, 32, S(1, 96, i) >> 32)                                                      \
    X(packvru2nx24, 0, 8, saturated(rounded(S(1, 24, i), U(2, 32, 0), 23), 8, false))              \
    X(packvr2nx24_1, 0, 16, saturated(rounded(S(1, 24, 2 * i + 1), U(2, 32, 0), 23), 16, true))    \
    X(packvnx48, 0, 16, saturated(rounded(S(1, 48, i), U(2, 16, i), 32), 16, true))                \
    X(packvrn_2x64w, 0, 32, saturated(rounded(S(1, 96, i), U(2, 32, 0), 32), 32, true))            \
    X(packvnrn_2x64w, 0, 32, S(1, 96, i) >> MIN(U(2, 32, i), 32))

#define REFERENCE(name, port, bits, result)                                                        \
    static Big reference_##name(const Trial *trial, unsigned i)                                    \
    {                                                                                              \
        return result;                                                                             \
    }
CASES(REFERENCE)

#define CASE(name, port, bits, result) {"ivp_" #name, port, bits, reference_##name},
static const struct {
    const char *mnemonic;
    unsigned port, bits;
    Big (*reference)(const Trial *, unsigned);
} REFERENCES[] = {CASES(CASE)};

/* Shifts in range, and 96-bit sums of every size, so that not every pack saturates. */
static void moderate(Trial *trial)
{
    for (unsigned i = 0; i < 16; i++) {
        set_element(trial->in[1], i, 96, S(1, 96, i) >> random_below(&trial->seed, 80));
        set_element(trial->in[2], i, 32, random_below(&trial->seed, 36));
    }
}

START_TEST(against_wide_arithmetic)
{
    Trial trial = trial_of(REFERENCES[_i].mnemonic);
    const unsigned bits = REFERENCES[_i].bits, count = (bits % 3 ? 512 : 1536) / bits;

    for (unsigned round = 0; round < ROUNDS; round++) {
        trial_shuffle(&trial);
        if (round % 2)
            moderate(&trial);
        trial_run(&trial);
        for (unsigned i = 0; i < count; i++)
            expect_element(&trial, REFERENCES[_i].port, i, bits,
                           REFERENCES[_i].reference(&trial, i));
    }
}
END_TEST

void add_accumulator_tests(TCase *tests)
{
    tcase_add_loop_test(tests, against_wide_arithmetic, 0, COUNT_OF(REFERENCES));
}
