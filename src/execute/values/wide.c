/* The functions on 128-bit integers, for the 96-bit accumulator lanes. */
#include "execute/values/functions.h"

#include "base/arena.h"

typedef struct Wide {
    uint64_t low, high;
} Wide;

static Wide widen(Lane value)
{
    return (Wide){(uint64_t)value, (uint64_t)(value >> 63)};
}

static Wide add(Wide a, Wide b)
{
    const uint64_t low = a.low + b.low;

    return (Wide){low, a.high + b.high + (low < a.low)};
}

static Wide subtract(Wide a, Wide b)
{
    return (Wide){a.low - b.low, a.high - b.high - (a.low < b.low)};
}

/* The 64 bits from a bit of `low` on. */
static inline uint64_t funnel(uint64_t high, uint64_t low, Lane bit)
{
    return low >> bit | high << 1 << (63 - bit);
}

static inline Wide shift_right(Wide a, Lane amount)
{
    const uint64_t fill = (uint64_t)((Lane)a.high >> 63);
    const Lane places = lane_clamp(amount, -128, 127), bit = places & 63;

    if (places >= 64)
        return (Wide){funnel(fill, a.high, bit), fill};
    if (places >= 0)
        return (Wide){funnel(a.high, a.low, bit), funnel(fill, a.high, bit)};
    if (places >= -64)
        return (Wide){funnel(a.low, 0, bit), funnel(a.high, a.low, bit)};
    return (Wide){0, funnel(a.low, 0, bit)};
}

static inline Wide shift_left(Wide a, Lane amount)
{
    return shift_right(a, -MAX(amount, -128));
}

static inline Wide shift_rounding(Wide a, Lane amount)
{
    const Wide last_out = {amount > 0 ? shift_right(a, amount - 1).low & 1 : 0, 0};

    return add(shift_right(a, amount), last_out);
}

/* By 32-bit halves, of which the upper are signed. */
static Wide multiply(Lane a, Lane b)
{
    const Lane a_high = a >> 32, b_high = b >> 32, a_low = (uint32_t)a, b_low = (uint32_t)b;
    const Wide outer = {(uint64_t)a_low * (uint64_t)b_low, (uint64_t)(a_high * b_high)};

    return add(outer, shift_left(add(widen(a_high * b_low), widen(a_low * b_high)), 32));
}

static Wide clamp(Wide a, Lane low, Lane high)
{
    const Lane limit = (Lane)a.high < 0 ? INT64_MIN : INT64_MAX;

    return widen(lane_clamp(widen((Lane)a.low).high == a.high ? (Lane)a.low : limit, low, high));
}

#define NARROW(k) (arguments[k][i])
#define WIDE(k) ((Wide){(uint64_t)arguments[k][i], (uint64_t)arguments[k][i + WIDE_HIGH]})

#define DEFINE(identifier, ...)                                                                    \
    static void row_##identifier(Lanes *lanes, Lane *out, const Lane *const *arguments)            \
    {                                                                                              \
        for (size_t i = 0, count = lanes->count; i < count; i++) {                                 \
            const Wide result = identifier(__VA_ARGS__);                                           \
                                                                                                   \
            out[i] = (Lane)result.low;                                                             \
            out[i + WIDE_HIGH] = (Lane)result.high;                                                \
        }                                                                                          \
    }
DEFINE(widen, NARROW(0))
DEFINE(add, WIDE(0), WIDE(1))
DEFINE(subtract, WIDE(0), WIDE(1))
DEFINE(multiply, NARROW(0), NARROW(1))
DEFINE(shift_left, WIDE(0), NARROW(1))
DEFINE(shift_right, WIDE(0), NARROW(1))
DEFINE(shift_rounding, WIDE(0), NARROW(1))
DEFINE(clamp, WIDE(0), NARROW(1), NARROW(2))

const Function WIDEN_FUNCTION = {"widen", row_widen, 1, 0, true, NULL};

const Function WIDE_FUNCTIONS[] = {
    {"+", row_add, 2, 2, true, NULL},          {"-", row_subtract, 2, 2, true, NULL},
    {"*", row_multiply, 2, 0, true, NULL},     {"<<", row_shift_left, 2, 1, true, NULL},
    {">>", row_shift_right, 2, 1, true, NULL}, {"round", row_shift_rounding, 2, 1, true, NULL},
    {"clamp", row_clamp, 3, 1, false, NULL},   {0},
};
