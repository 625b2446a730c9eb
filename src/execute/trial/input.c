#include "execute/trial/input.h"

#include "execute/bytes.h"

#include <stdlib.h>

void input_reseed(Input *input, uint64_t seed, Style style)
{
    input->seed = hash_scramble(seed + 1);
    input->style = input->upper_style = style;
    input->settings.count = 0;
}

void input_assign(Input *input, const Input *from)
{
    input->seed = from->seed;
    input->style = from->style;
    input->upper_style = from->upper_style;
    input->settings.count = 0;
    VEC_RESERVE(input->arena, input->settings, from->settings.count);
    for (uint32_t i = 0; i < from->settings.count; i++)
        input->settings.at[input->settings.count++] = from->settings.at[i];
}

SPECIALISED void draw_half_row(Style style, uint64_t seed, Key key, Key stride, uint8_t *bytes)
{
#pragma GCC unroll 8
    for (unsigned at = 0; at < HALF_ROW_BYTES; at += sizeof(uint32_t), key += stride)
        put32(bytes + at, style_draw(style, hash_scramble(seed ^ key)));
}

void input_fill(const Input *input, Key key, Key stride, uint8_t *bytes, unsigned size)
{
    const uint32_t at = input_position(input, key);
    const Key end = key + stride * (size / sizeof(uint32_t));
    const bool any_set = at < input->settings.count && input->settings.at[at].key < end;

    for (; !any_set && size >= HALF_ROW_BYTES; size -= HALF_ROW_BYTES) {
        const Style style = input_style(input, key);

        if (style == STYLE_APART)
            draw_half_row(STYLE_APART, input->seed, key, stride, bytes);
        else if (style == STYLE_UNIT)
            draw_half_row(STYLE_UNIT, input->seed, key, stride, bytes);
        else if (style == STYLE_WILD)
            draw_half_row(STYLE_WILD, input->seed, key, stride, bytes);
        else
            break;
        key += stride * (HALF_ROW_BYTES / sizeof(uint32_t));
        bytes += HALF_ROW_BYTES;
    }
    for (; key != end; key += stride, bytes += sizeof(uint32_t))
        put32(bytes, input_value(input, key));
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
    const uint32_t at = input_position(input, key);

    if (at == input->settings.count || input->settings.at[at].key != key) {
        VEC_RESERVE(input->arena, input->settings, 1);
        memmove(input->settings.at + at + 1, input->settings.at + at,
                (input->settings.count++ - at) * sizeof(Setting));
    }
    input->settings.at[at] = (Setting){key, value};
}
