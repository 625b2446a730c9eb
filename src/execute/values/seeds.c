/* The estimates that start a Newton iteration. Each of the core's two tables holds 256 times the
 * result at the middle of an interval, rounded, but for one entry that is one higher. */
#include "execute/values/softfloat.h"

enum { SEED_BITS = 8, HIGH_RECIPROCAL_ENTRY = 127, HIGH_ROOT_ENTRY = 13 };

/* A number that is not zero, as 2^power * (1 + interval / 128) and less than a 128th more. */
typedef struct Binade {
    int power;
    uint32_t interval;
} Binade;

static Binade binade_of(const FloatFormat *format, uint32_t x)
{
    const int top = format->fraction_bits;
    const Real real = float_unpack(format, x);

    return (Binade){real.exponent + top, (uint32_t)(real.significand >> (top - 7)) & 127};
}

static uint32_t reciprocal_entry(uint32_t interval)
{
    const uint32_t middle = 257 + 2 * interval; /* In 256ths. */

    return (256 * 256 + middle / 2) / middle + (interval == HIGH_RECIPROCAL_ENTRY);
}

/* There are 64 entries for [1, 2) and 64 for [2, 4). */
static uint32_t root_entry(Binade binade)
{
    const bool upper = binade.power % 2;
    const uint32_t middle = (binade.interval | 129) << upper; /* In 128ths. */
    uint32_t entry = 0;

    /* The greatest entry for which (entry - 1/2)^2 * middle / 128 is at most 256^2. */
    for (uint32_t bit = 128; bit; bit /= 2) {
        const uint32_t twice = 2 * (entry | bit) - 1;

        if (twice * twice * middle <= 4 * 128 * 256 * 256)
            entry |= bit;
    }
    return entry + (upper && binade.interval / 2 == HIGH_ROOT_ENTRY);
}

/* entry / 256 * 2^power. The estimates raise no flag for their range. */
static uint32_t pack_entry(const FloatFormat *format, uint32_t entry, int power)
{
    FloatUnit quiet = {.format = format};

    return float_pack(&quiet, (Real){entry, power - SEED_BITS, false});
}

/* A NaN passes through the table like a number, and comes out with the entry as its payload. */
static uint32_t nan_from_entry(FloatUnit *unit, uint32_t x, uint32_t entry)
{
    const FloatFormat *format = unit->format;

    float_check_signalling(unit, x);
    return (x & format->sign) | format->infinity | entry << (format->fraction_bits - SEED_BITS);
}

static uint32_t seed_of_zero(FloatUnit *unit, uint32_t x)
{
    unit->flags |= FLAG_DIVIDE;
    return x | unit->format->infinity;
}

uint32_t float_reciprocal_seed(FloatUnit *unit, uint32_t x)
{
    const FloatFormat *format = unit->format;

    if (!float_magnitude(format, x))
        return seed_of_zero(unit, x);

    const Binade binade = binade_of(format, x);
    const uint32_t entry = reciprocal_entry(binade.interval);

    if (float_is_nan(format, x))
        return nan_from_entry(unit, x, entry);
    return (x & format->sign) |
           (float_is_finite(format, x) ? pack_entry(format, entry, -binade.power) : 0);
}

uint32_t float_root_seed(FloatUnit *unit, uint32_t x)
{
    const FloatFormat *format = unit->format;

    if (!float_magnitude(format, x))
        return seed_of_zero(unit, x);

    const Binade binade = binade_of(format, x);
    const uint32_t entry = root_entry(binade);
    const uint32_t seed = pack_entry(format, entry, -(binade.power >> 1));

    if (float_is_nan(format, x))
        return nan_from_entry(unit, x, entry);
    if (x & format->sign) {
        unit->flags |= FLAG_INVALID;
        return format->sign | format->infinity | format->quiet | seed;
    }
    return float_is_finite(format, x) ? seed : 0;
}

uint32_t float_unscale(const FloatFormat *format, uint32_t x, int octaves)
{
    FloatUnit quiet = {.format = format};
    Real real = float_unpack(format, x);

    if (real.significand)
        real.exponent -= binade_of(format, x).power & -octaves;
    else
        real = (Real){1, 0, real.negative};
    return float_pack(&quiet, real);
}
