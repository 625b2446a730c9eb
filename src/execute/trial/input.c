#include "execute/trial/input.h"

#include "base/bisect.h"
#include "base/hash.h"
#include "execute/bytes.h"

#include <stdlib.h>

enum { POINTER_BASE = 0x38000000, POINTER_BITS = 0x07fffffc, NEAR_BASE = 0x3f800000 };

static inline uint32_t draw(Style style, uint64_t random)
{
    static const int8_t small[16] = {0, 0, 0, 0, 1, 1, 2, 3, 4, 4, 8, 16, 32, 64, -1, -4};
    static const uint8_t mix[4] = {STYLE_APART, STYLE_NEAR, STYLE_SMALL, STYLE_SMALL};
    const uint32_t bits = (uint32_t)random;

    switch (style == STYLE_MIXED ? mix[random >> 62] : style) {
    case STYLE_APART:
        return POINTER_BASE | (bits & POINTER_BITS);
    case STYLE_NEAR:
        return NEAR_BASE + (bits & (bits & 1 ? 0x1c : 0xfc));
    case STYLE_SMALL:
        return (uint32_t)small[bits % COUNT_OF(small)];
    case STYLE_WILD:
        return bits;
    default:
        return 0;
    }
}

uint32_t style_draw(Style style, uint64_t random)
{
    return draw(style, random);
}

void input_reseed(Input *input, uint64_t seed, Style style)
{
    input->seed = hash_scramble(seed + 1);
    input->style = style;
    input->settings.count = 0;
}

void input_assign(Input *input, const Input *from)
{
    input->seed = from->seed;
    input->style = from->style;
    input->settings.count = 0;
    VEC_RESERVE(input->arena, input->settings, from->settings.count);
    for (uint32_t i = 0; i < from->settings.count; i++)
        input->settings.at[input->settings.count++] = from->settings.at[i];
}

/* The first setting whose key is not less. */
static uint32_t position(const Input *input, Key key)
{
    uint32_t at;

    BISECT(at, input->settings.count, input->settings.at[at].key < key);
    return at;
}

uint32_t input_value(const Input *input, Key key)
{
    const uint32_t at = position(input, key);

    if (at < input->settings.count && input->settings.at[at].key == key)
        return input->settings.at[at].value;
    return draw(input->style, hash_scramble(input->seed ^ key));
}

void input_fill(const Input *input, Key first, Key stride, uint8_t *bytes, unsigned size)
{
    const uint32_t at = position(input, first);
    const Key end = first + stride * (size / sizeof(uint32_t));
    const bool any_set = at < input->settings.count && input->settings.at[at].key < end;
    const uint64_t seed = input->seed;
    const Style style = input->style;

    for (Key key = first; key != end; key += stride, bytes += sizeof(uint32_t))
        put32(bytes, any_set ? input_value(input, key) : draw(style, hash_scramble(seed ^ key)));
}

static int by_key(const void *left, const void *right)
{
    const Key a = ((const Setting *)left)->key, b = ((const Setting *)right)->key;

    return (a > b) - (a < b);
}

void input_sort(Input *input)
{
    if (input->settings.count)
        qsort(input->settings.at, input->settings.count, sizeof(Setting), by_key);
}

void input_set(Input *input, Key key, uint32_t value)
{
    const uint32_t at = position(input, key);

    if (at == input->settings.count || input->settings.at[at].key != key) {
        VEC_RESERVE(input->arena, input->settings, 1);
        memmove(input->settings.at + at + 1, input->settings.at + at,
                (input->settings.count++ - at) * sizeof(Setting));
    }
    input->settings.at[at] = (Setting){key, value};
}
