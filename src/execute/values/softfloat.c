#include "execute/values/softfloat.h"

#include "base/arena.h"
#include "execute/bytes.h"

const FloatFormat FLOAT_HALF = {0x8000, 0x7c00, 0x200, 10, 15};
const FloatFormat FLOAT_SINGLE = {0x80000000, 0x7f800000, 0x400000, 23, 127};

/* Where a sum lines its terms up: room for a carry above, and for a whole product below. */
enum { SUM_TOP = 61, PACK_TOP = 62 };
/* So low that a zero, or a product with one, is never the greater term of a sum. */
enum { ZERO_EXPONENT = -10000 };

static uint32_t sign_of(const FloatFormat *format, bool negative)
{
    return format->sign * negative;
}

static bool is_signalling(const FloatFormat *format, uint32_t x)
{
    return float_is_nan(format, x) && !(x & format->quiet);
}

void float_check_signalling(FloatUnit *unit, uint32_t x)
{
    if (is_signalling(unit->format, x))
        unit->flags |= FLAG_INVALID;
}

static Real normalise(Real real, int top)
{
    const int shift = __builtin_clzll(real.significand) - (63 - top);

    return (Real){real.significand << shift, real.exponent - shift, real.negative};
}

SPECIALISED Real unpack(const FloatFormat *format, uint32_t x)
{
    const uint32_t hidden = UINT32_C(1) << format->fraction_bits, fraction = x & (hidden - 1);
    const int field = (int)((x & format->infinity) >> format->fraction_bits);
    const int exponent = field - format->bias - format->fraction_bits;
    const bool negative = x & format->sign;

    if (__builtin_expect(field != 0, true))
        return (Real){fraction | hidden, exponent, negative};
    if (!fraction)
        return (Real){0, ZERO_EXPONENT, negative};
    return normalise((Real){fraction, exponent + 1, negative}, format->fraction_bits);
}

Real float_unpack(const FloatFormat *format, uint32_t x)
{
    return unpack(format, x);
}

/* Shifts right, and sets the lowest bit if any is lost. */
static inline uint64_t shift_sticky(uint64_t bits, int shift)
{
    const int places = MIN(shift, 63);

    return bits >> places | (bits >> places << places != bits);
}

/* A significand below 2^63 without its lowest `drop` bits, of which there is at least one. */
SPECIALISED uint64_t round_off(Real real, int drop, Rounding rounding, bool *inexact)
{
    const int places = MIN(drop, 63);
    const uint64_t bits = drop > 63 ? real.significand != 0 : real.significand;
    const uint64_t lost = (UINT64_C(1) << places) - 1;
    uint64_t nudge;

    if (rounding == ROUND_EVEN)
        nudge = lost / 2 + (bits >> places & 1);
    else if (rounding == ROUND_AWAY)
        nudge = lost / 2 + 1;
    else
        nudge = lost * (rounding == (real.negative ? ROUND_DOWN : ROUND_UP));
    *inexact = bits & lost;
    return (bits + nudge) >> places;
}

static uint32_t overflow(FloatUnit *unit, bool negative)
{
    const bool stops_short =
        unit->rounding == ROUND_ZERO || unit->rounding == (negative ? ROUND_UP : ROUND_DOWN);

    unit->flags |= FLAG_OVERFLOW | FLAG_INEXACT;
    return sign_of(unit->format, negative) | (unit->format->infinity - stops_short);
}

/* A result is tiny if it would be below the least normal number even after rounding. */
static uint32_t pack_subnormal(FloatUnit *unit, Real real, int field)
{
    const int bits = unit->format->fraction_bits;
    bool inexact;
    const bool tiny =
        field < 0 || !(round_off(real, PACK_TOP - bits, unit->rounding, &inexact) >> (bits + 1));
    const uint64_t rounded = round_off(real, PACK_TOP - bits + 1 - field, unit->rounding, &inexact);

    if (inexact)
        unit->flags |= FLAG_INEXACT | (tiny ? FLAG_UNDERFLOW : 0);
    return sign_of(unit->format, real.negative) | (uint32_t)rounded;
}

SPECIALISED uint32_t pack(FloatUnit *unit, const FloatFormat *format, Real real)
{
    if (!real.significand)
        return sign_of(format, real.negative);
    real = normalise(real, PACK_TOP);

    const int field = real.exponent + PACK_TOP + format->bias;

    if (field < 1)
        return pack_subnormal(unit, real, field);

    /* The hidden bit, and any carry out of the rounding, add into the exponent. */
    bool inexact;
    const uint64_t magnitude =
        ((uint64_t)(field - 1) << format->fraction_bits) +
        round_off(real, PACK_TOP - format->fraction_bits, unit->rounding, &inexact);

    if (magnitude >= format->infinity)
        return overflow(unit, real.negative);
    unit->flags |= inexact ? FLAG_INEXACT : 0;
    return sign_of(format, real.negative) | (uint32_t)magnitude;
}

uint32_t float_pack(FloatUnit *unit, Real real)
{
    return pack(unit, unit->format, real);
}

/* Makes a term of a sum from a real whose leading bit is at `top`, or just below. */
SPECIALISED Real lined_up(Real real, int top)
{
    return (Real){real.significand << (SUM_TOP - top), real.exponent - (SUM_TOP - top),
                  real.negative};
}

SPECIALISED Real term_of(const FloatFormat *format, uint32_t x)
{
    return lined_up(unpack(format, x), format->fraction_bits);
}

/* Signs and sizes are as good as random, so nothing here branches on them. */
SPECIALISED uint32_t pack_sum(FloatUnit *unit, const FloatFormat *format, Real a, Real b)
{
    const int exponent = MAX(a.exponent, b.exponent);
    const int64_t first = (int64_t)shift_sticky(a.significand, exponent - a.exponent);
    const int64_t second = (int64_t)shift_sticky(b.significand, exponent - b.exponent);
    const int64_t opposed = -(int64_t)(a.negative != b.negative);
    const int64_t sum = first + ((second ^ opposed) - opposed), turned = sum >> 63;

    if (!sum)
        return sign_of(format, opposed ? unit->rounding == ROUND_DOWN : a.negative);
    return pack(unit, format,
                (Real){(uint64_t)((sum ^ turned) - turned), exponent, a.negative != (sum < 0)});
}

static uint32_t invalid(FloatUnit *unit)
{
    unit->flags |= FLAG_INVALID;
    return unit->format->infinity | unit->format->quiet;
}

/* The first NaN among three operands, made quiet; 0 if there is none. */
static uint32_t first_nan(FloatUnit *unit, uint32_t first, uint32_t second, uint32_t third)
{
    const uint32_t last_to_first[] = {third, second, first};
    uint32_t nan = 0;

    for (unsigned i = 0; i < COUNT_OF(last_to_first); i++) {
        float_check_signalling(unit, last_to_first[i]);
        if (float_is_nan(unit->format, last_to_first[i]))
            nan = last_to_first[i] | unit->format->quiet;
    }
    return nan;
}

/* A sum of which one term at least is infinite, and none a NaN. */
static uint32_t infinite_sum(FloatUnit *unit, uint32_t a, uint32_t b)
{
    if ((a ^ b) == unit->format->sign)
        return invalid(unit);
    return float_is_finite(unit->format, a) ? b : a;
}

SPECIALISED uint32_t add(FloatUnit *unit, const FloatFormat *format, uint32_t a, uint32_t b,
                         bool subtract)
{
    const uint32_t term = b ^ sign_of(format, subtract);

    if (float_is_finite(format, a) && float_is_finite(format, b))
        return pack_sum(unit, format, term_of(format, a), term_of(format, term));

    const uint32_t nan = first_nan(unit, a, b, 0);

    return nan ? nan : infinite_sum(unit, a, term);
}

SPECIALISED Real exact_product(const FloatFormat *format, uint32_t a, uint32_t b)
{
    const Real x = unpack(format, a), y = unpack(format, b);

    return (Real){x.significand * y.significand, x.exponent + y.exponent, x.negative != y.negative};
}

SPECIALISED uint32_t multiply(FloatUnit *unit, const FloatFormat *format, uint32_t a, uint32_t b)
{
    if (float_is_finite(format, a) && float_is_finite(format, b))
        return pack(unit, format, exact_product(format, a, b));

    const uint32_t nan = first_nan(unit, b, a, 0);

    if (nan)
        return nan;
    if (!float_magnitude(format, a) || !float_magnitude(format, b))
        return invalid(unit);
    return ((a ^ b) & format->sign) | format->infinity;
}

SPECIALISED uint32_t fuse(FloatUnit *unit, const FloatFormat *format, uint32_t addend, uint32_t a,
                          uint32_t b, bool subtract)
{
    const uint32_t factor = a ^ sign_of(format, subtract);
    const bool finite_product = float_is_finite(format, a) && float_is_finite(format, b);

    if (finite_product && float_is_finite(format, addend))
        return pack_sum(unit, format,
                        lined_up(exact_product(format, factor, b), 2 * format->fraction_bits + 1),
                        term_of(format, addend));

    const uint32_t nan = first_nan(unit, addend, b, a);

    if (nan)
        return nan;
    if (finite_product)
        return addend;

    const uint32_t product = float_multiply(unit, factor, b);

    return float_is_nan(format, product) ? product : infinite_sum(unit, addend, product);
}

/* With the format a constant, its masks and shifts cost less. */
#define IN_FORMAT(function, unit, ...)                                                             \
    ((unit)->format == &FLOAT_SINGLE ? function(unit, &FLOAT_SINGLE, __VA_ARGS__)                  \
                                     : function(unit, &FLOAT_HALF, __VA_ARGS__))

uint32_t float_add(FloatUnit *unit, uint32_t a, uint32_t b, bool subtract)
{
    return IN_FORMAT(add, unit, a, b, subtract);
}

uint32_t float_multiply(FloatUnit *unit, uint32_t a, uint32_t b)
{
    return IN_FORMAT(multiply, unit, a, b);
}

uint32_t float_fused(FloatUnit *unit, uint32_t addend, uint32_t a, uint32_t b, bool subtract)
{
    return IN_FORMAT(fuse, unit, addend, a, b, subtract);
}

/* An integer that is ordered as the number is. */
static int64_t ordinal(const FloatFormat *format, uint32_t x)
{
    const int64_t magnitude = float_magnitude(format, x);

    return x & format->sign ? -magnitude : magnitude;
}

Order float_compare(FloatUnit *unit, uint32_t a, uint32_t b)
{
    const FloatFormat *format = unit->format;
    const int64_t difference = ordinal(format, a) - ordinal(format, b);

    if (float_is_nan(format, a) || float_is_nan(format, b)) {
        float_check_signalling(unit, a);
        float_check_signalling(unit, b);
        return ORDER_NONE;
    }
    return (Order)(ORDER_LESS << ((difference >= 0) + (difference > 0)));
}

uint32_t float_pick_number(FloatUnit *unit, uint32_t a, uint32_t b, Order wanted)
{
    const Order order = float_compare(unit, a, b);

    return order == wanted || (order == ORDER_NONE && !float_is_nan(unit->format, a)) ? a : b;
}

unsigned float_classify(const FloatFormat *format, uint32_t x)
{
    enum { ZERO = 2, SUBNORMAL = 4, NORMAL = 8, INFINITE = 16, QUIET = 32, SIGNALS = 64 };
    enum { FINITE = 128 };
    const unsigned negative = (x & format->sign) != 0;

    if (float_is_nan(format, x))
        return negative | QUIET | (is_signalling(format, x) ? SIGNALS : 0);
    if (!float_is_finite(format, x))
        return negative | INFINITE;
    if (x & format->infinity)
        return negative | FINITE | NORMAL;
    return negative | FINITE | (float_magnitude(format, x) ? SUBNORMAL : ZERO);
}

uint32_t float_convert(FloatUnit *unit, const FloatFormat *from, uint32_t x)
{
    const FloatFormat *to = unit->format;

    if (float_is_finite(from, x))
        return float_pack(unit, float_unpack(from, x));

    const uint64_t payload = float_magnitude(from, x) - from->infinity;

    if (is_signalling(from, x))
        unit->flags |= FLAG_INVALID;
    return sign_of(to, x & from->sign) | to->infinity | (payload ? to->quiet : 0) |
           (uint32_t)(payload << to->fraction_bits >> from->fraction_bits);
}

uint32_t float_round(FloatUnit *unit, uint32_t x, Rounding rounding)
{
    const Real real = float_unpack(unit->format, x);
    bool inexact;

    if (float_is_nan(unit->format, x))
        return first_nan(unit, x, 0, 0);
    if (real.exponent >= 0)
        return x;
    return float_pack(
        unit, (Real){round_off(real, -real.exponent, rounding, &inexact), 0, real.negative});
}

/* A negative number gives the signed result even where an unsigned one is asked for. */
int64_t float_to_integer(FloatUnit *unit, uint32_t x, int scale, bool is_signed)
{
    const FloatFormat *format = unit->format;
    const Real real = float_unpack(format, x);
    const bool negative = real.negative && !float_is_nan(format, x);
    const uint64_t half_range = format->sign;
    const uint64_t most = negative ? half_range : (half_range << !is_signed) - 1;
    const int exponent = real.exponent + scale;
    bool inexact = false;
    uint64_t magnitude = exponent < 0 ? round_off(real, -exponent, ROUND_ZERO, &inexact)
                                      : real.significand << MIN(exponent, 33);

    if (!float_is_finite(format, x) || magnitude > most) {
        magnitude = most;
        unit->flags |= FLAG_INVALID;
    } else if (negative && magnitude && !is_signed) {
        unit->flags |= FLAG_INVALID;
    } else if (inexact) {
        unit->flags |= FLAG_INEXACT;
    }
    return negative ? -(int64_t)magnitude : (int64_t)magnitude;
}
