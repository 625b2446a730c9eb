/* Results and flags in every rounding mode, against the host's floating point. */
#include "execute/values/softfloat.h"
#include "tests/values/trial.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

enum { FLOAT_ROUNDS = 40000 };

static const int HOST_MODES[] = {FE_TONEAREST, FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};

static unsigned host_flags(void)
{
    static const int IN_FSR_ORDER[] = {FE_INVALID, FE_DIVBYZERO, FE_OVERFLOW, FE_UNDERFLOW,
                                       FE_INEXACT};
    const int raised = fetestexcept(FE_ALL_EXCEPT);
    unsigned flags = 0;

    for (unsigned i = 0; i < COUNT_OF(IN_FSR_ORDER); i++)
        flags |= raised & IN_FSR_ORDER[i] ? 1U << i : 0;
    return flags;
}

typedef union Single {
    uint32_t bits;
    float number;
} Single;

/* Often near the ends of the range or near 1, and with few bits set, so that ties, cancellation
 * and subnormal results are common. */
static uint32_t random_float(uint64_t *seed, const FloatFormat *format)
{
    const uint32_t fraction_mask = 2 * format->quiet - 1, bias = (uint32_t)format->bias;
    const uint32_t near = random_below(seed, 4), kind = random_below(seed, 6);
    const uint32_t fields[] = {near,
                               2 * bias + 1 - near,
                               bias + near,
                               bias / 2 + near - 1,
                               bias + random_below(seed, bias),
                               random_below(seed, 2 * bias + 2)};
    uint32_t fraction = (uint32_t)random_next(seed);

    for (uint32_t thin = random_below(seed, 6); thin; thin--)
        fraction &= (uint32_t)random_next(seed);
    fraction = random_below(seed, 4) ? fraction : ~fraction;
    return (random_below(seed, 2) ? format->sign : 0) | fields[kind] << format->fraction_bits |
           (fraction & fraction_mask);
}

/* Fills lane 0 of three operands and sets both rounding modes. The other lanes are zero. */
static void choose_operands(Trial *trial, const FloatFormat *format, unsigned mode, uint32_t *bits)
{
    for (unsigned port = 0; port < 3; port++) {
        bits[port] = random_float(&trial->seed, format);
        set_element(trial->in[port], 0, 32, bits[port]);
    }
    trial->in[trial_state_port(trial, "FCR")][0] = (uint8_t)mode;
    fesetround(HOST_MODES[mode]);
    feclearexcept(FE_ALL_EXCEPT);
}

static void expect_flags(const Trial *trial, unsigned flags, unsigned ignored)
{
    const unsigned found = trial->out[trial_state_port(trial, "FSR")][0];

    REQUIRE(!((found ^ flags) & ~ignored), "%s of %x %x %x raises %x, not %x",
            opcode_name(trial->machine, trial->opcode),
            (unsigned)element(trial->in[0], 0, 32, false),
            (unsigned)element(trial->in[1], 0, 32, false),
            (unsigned)element(trial->in[2], 0, 32, false), found, flags);
}

/* X(name, mnemonic, flags that the host may or may not raise, result) */
#define SINGLE_CASES(X)                                                                            \
    X(add, "ivp_addn_2xf32", 0, a + b)                                                             \
    X(sub, "sub.s", 0, a - b)                                                                      \
    X(mul, "ivp_muln_2xf32", 0, (a * b))                                                           \
    X(madd, "ivp_mulan_2xf32", 0, fmaf(a, b, x))                                                   \
    X(msub, "msub.s", 0, fmaf(-a, b, x))                                                           \
    X(msubone, "ivp_mulsonen_2xf32", 0, fmaf(-a, b, 1))                                            \
    X(rint, "ivp_firintn_2xf32", FLAG_INVALID, rintf(a))                                           \
    X(round, "ivp_firoundn_2xf32", FLAG_INVALID | FLAG_INEXACT, roundf(a))                         \
    X(ceil, "ivp_ficeiln_2xf32", FLAG_INVALID | FLAG_INEXACT, copysignf(ceilf(a), a))              \
    X(floor, "ivp_fifloorn_2xf32", FLAG_INVALID | FLAG_INEXACT, copysignf(floorf(a), a))

#define REFERENCE(name, mnemonic, ignored, result)                                                 \
    static float single_##name(volatile float x, volatile float a, volatile float b)               \
    {                                                                                              \
        (void)x, (void)b;                                                                          \
        return result;                                                                             \
    }
SINGLE_CASES(REFERENCE)

#define CASE(name, mnemonic, ignored, result) {mnemonic, ignored, single_##name},
static const struct {
    const char *mnemonic;
    unsigned ignored;
    float (*reference)(float, float, float);
} SINGLES[] = {SINGLE_CASES(CASE)};

START_TEST(single_precision)
{
    Trial trial = trial_of(SINGLES[_i].mnemonic);

    for (unsigned round = 0; round < FLOAT_ROUNDS; round++) {
        uint32_t bits[3];

        choose_operands(&trial, &FLOAT_SINGLE, round % 4, bits);

        const volatile Single wanted = {.number = SINGLES[_i].reference((Single){bits[0]}.number,
                                                                        (Single){bits[1]}.number,
                                                                        (Single){bits[2]}.number)};
        const unsigned flags = host_flags();
        /* Hosts differ on when a result is tiny, and on NaN + 0 * infinity. */
        const unsigned ignored = (fabsf(wanted.number) == FLT_MIN ? FLAG_UNDERFLOW : 0) |
                                 (isnan((Single){bits[0]}.number) ? FLAG_INVALID : 0);

        trial_run(&trial);
        if (isnan(wanted.number))
            REQUIRE((~element(trial.out[0], 0, 32, false) & 0x7fc00000) == 0, "not a quiet NaN");
        else
            expect_element(&trial, 0, 0, 32, wanted.bits);
        expect_flags(&trial, flags, ignored | SINGLES[_i].ignored);
    }
}
END_TEST

/* The half-precision number to which the host's mode rounds x. */
static double to_half(double x)
{
    if (!isfinite(x) || x == 0)
        return x;

    const int unit = MAX(ilogb(x), -14) - 10, mode = fegetround();
    const double rounded = ldexp(nearbyint(ldexp(x, -unit)), unit);
    const bool stops_short = mode == FE_TOWARDZERO || mode == (x < 0 ? FE_UPWARD : FE_DOWNWARD);

    return fabs(rounded) <= 65504 ? rounded : copysign(stops_short ? 65504 : INFINITY, x);
}

static void expect_half(const Trial *trial, double wanted)
{
    const double found = half_to_double((uint16_t)element(trial->out[0], 0, 16, false));

    REQUIRE(isnan(wanted) ? isnan(found) : found == wanted && !signbit(found) == !signbit(wanted),
            "%a, not %a", found, wanted);
}

/* The sum may not fit a double, but an odd last bit keeps a second rounding right. */
static double fused_to_odd(double a, double b, double x)
{
    union {
        double number;
        uint64_t bits;
    } sum = {fma(a, b, x)};

    if (fetestexcept(FE_INEXACT)) {
        const int mode = fegetround();

        fesetround(FE_TOWARDZERO);
        sum.number = fma(*(volatile double *)&a, b, x);
        sum.bits |= 1;
        *(volatile double *)&x = sum.number;
        fesetround(mode);
    }
    return sum.number;
}

START_TEST(half_precision_fused)
{
    Trial trial = trial_of("ivp_mulanxf16");

    for (unsigned round = 0; round < FLOAT_ROUNDS; round++) {
        uint32_t bits[3];

        choose_operands(&trial, &FLOAT_HALF, round % 4, bits);
        trial_run(&trial);
        expect_half(&trial, to_half(fused_to_odd(half_to_double((uint16_t)bits[1]),
                                                 half_to_double((uint16_t)bits[2]),
                                                 half_to_double((uint16_t)bits[0]))));
    }
}
END_TEST

START_TEST(narrowing)
{
    Trial trial = trial_of("ivp_cvtf16f32");

    for (unsigned round = 0; round < FLOAT_ROUNDS; round++) {
        uint32_t bits[3];

        choose_operands(&trial, &FLOAT_SINGLE, round % 4, bits);
        if (round % 8 < 4)
            bits[1] = (bits[1] & 0x807fffff) | (100 + random_below(&trial.seed, 45)) << 23;
        set_element(trial.in[1], 0, 32, bits[1]);
        trial_run(&trial);
        expect_half(&trial, to_half((Single){bits[1]}.number));
    }
}
END_TEST

START_TEST(every_half_widens_exactly)
{
    Trial trial = trial_of("ivp_cvtf32f16");

    for (uint32_t half = 0; half <= UINT16_MAX; half++) {
        const double number = half_to_double((uint16_t)half);

        if (isnan(number))
            continue;
        set_element(trial.in[1], 0, 16, half);
        trial_run(&trial);
        expect_element(&trial, 0, 0, 32, (Single){.number = (float)number}.bits);
        REQUIRE(half_from_double(number) == half, "%x does not come back", half);
    }
    ck_assert(half_to_double(0x3555) == 0x1.554p-2);
}
END_TEST

START_TEST(to_and_from_integers)
{
    Trial from = trial_of("ivp_floatn_2x32"), to = trial_of("ivp_truncn_2xf32");

    for (unsigned round = 0; round < FLOAT_ROUNDS; round++) {
        const int scale = (int)random_below(&from.seed, 32);
        uint32_t bits[3];

        choose_operands(&from, &FLOAT_SINGLE, round % 4, bits);
        set_element(from.in[2], 0, 32, scale);
        memcpy(to.in, from.in, sizeof to.in);
        trial_run(&from);
        trial_run(&to);

        const double scaled = ldexp((Single){bits[1]}.number, scale), whole = trunc(scaled);
        const bool fits = whole >= INT32_MIN && whole <= INT32_MAX;
        const int32_t limit = whole < 0 ? INT32_MIN : INT32_MAX;

        expect_element(&from, 0, 0, 32,
                       (Single){.number = (float)ldexp((int32_t)bits[1], -scale)}.bits);
        expect_element(&to, 0, 0, 32, fits ? (int32_t)whole : limit);
        expect_flags(&to, fits ? (whole != scaled) * FLAG_INEXACT : FLAG_INVALID, 0);
    }
}
END_TEST

START_TEST(comparisons)
{
    static const char *const NAMES[] = {"oeq", "un",  "uneq", "ueq",  "ule",
                                        "ult", "ole", "olt",  "uleq", "ultq"};
    enum { FIRST_STRICT = 6 };

    for (unsigned k = 0; k < COUNT_OF(NAMES); k++) {
        Trial trial = trial_of(arena_printf(test_arena(), "ivp_%sn_2xf32", NAMES[k]));

        for (unsigned round = 0; round < 10 * ROUNDS; round++) {
            const Single x = {random_float(&trial.seed, &FLOAT_SINGLE)};
            const Single y = {round % 4 ? random_float(&trial.seed, &FLOAT_SINGLE) : x.bits};
            const float a = x.number, b = y.number;
            const bool none = isunordered(a, b);
            const bool truth[] = {a == b,    none,   a != b, none || a == b, !(a > b),
                                  !(a >= b), a <= b, a < b,  !(a > b),       !(a >= b)};
            const bool signals = (isnan(a) && !(x.bits & FLOAT_SINGLE.quiet)) ||
                                 (isnan(b) && !(y.bits & FLOAT_SINGLE.quiet));

            set_element(trial.in[1], 5, 32, x.bits);
            set_element(trial.in[2], 5, 32, y.bits);
            trial_run(&trial);
            expect_flag(&trial, 0, 5, 32, truth[k]);
            expect_flags(&trial, (k >= FIRST_STRICT ? none : signals) ? FLAG_INVALID : 0, 0);
        }
    }
}
END_TEST

START_TEST(a_lane_that_is_off_raises_nothing)
{
    Trial trial = trial_of("ivp_muln_2xf32t");

    set_element(trial.in[1], 2, 32, FLOAT_SINGLE.infinity);
    set_element(trial.in[3], 0, 64, ~0xf00);
    trial_run(&trial);
    expect_flags(&trial, 0, 0);
    set_element(trial.in[3], 0, 64, 0xf00);
    trial_run(&trial);
    expect_flags(&trial, FLAG_INVALID, 0);
}
END_TEST

START_TEST(seeds_are_close)
{
    Trial reciprocal = trial_of("recip0.s"), root = trial_of("ivp_rsqrt0n_2xf32");

    for (uint32_t bits = 0x00400000; bits < FLOAT_SINGLE.infinity; bits += 0x8123) {
        const double x = (Single){bits}.number;

        set_element(reciprocal.in[1], 0, 32, bits);
        set_element(root.in[1], 0, 32, bits);
        trial_run(&reciprocal);
        trial_run(&root);

        const Single inverse = {(uint32_t)element(reciprocal.out[0], 0, 32, false)};
        const Single inverse_root = {(uint32_t)element(root.out[0], 0, 32, false)};

        REQUIRE(fabs(inverse.number * x - 1) < 0.01, "1 / %a", x);
        REQUIRE(fabs(inverse_root.number * sqrt(x) - 1) < 0.01, "1 / sqrt(%a)", x);
    }
}
END_TEST

void add_float_tests(TCase *tests)
{
    tcase_add_loop_test(tests, single_precision, 0, COUNT_OF(SINGLES));
    tcase_add_test(tests, half_precision_fused);
    tcase_add_test(tests, narrowing);
    tcase_add_test(tests, every_half_widens_exactly);
    tcase_add_test(tests, to_and_from_integers);
    tcase_add_test(tests, comparisons);
    tcase_add_test(tests, a_lane_that_is_off_raises_nothing);
    tcase_add_test(tests, seeds_are_close);
}
