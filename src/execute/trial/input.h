/* A starting state: a value for every word of every register and of memory. Most are drawn from
 * the seed, when they are needed; steering sets the rest. */
#ifndef EXECUTE_TRIAL_INPUT_H
#define EXECUTE_TRIAL_INPUT_H

#include "base/arena.h"
#include "base/bisect.h"
#include "base/hash.h"

typedef enum Style {
    STYLE_APART, /* Aligned pointers far from each other, which are also floats of modest size. */
    STYLE_MIXED,
    STYLE_WILD,
    STYLE_SMALL,
    STYLE_NEAR, /* Pointers that are equal or a few words apart. */
    STYLE_UNIT, /* Floats from 1/2 to 2 in size, so that no term of a sum is lost. */
    STYLE_ZERO,
} Style;

typedef enum KeyKind {
    KEY_REGISTER, /* `where` is the register, and `when` the word of it. */
    KEY_MEMORY,   /* The address, and how many barriers have changed memory. */
    KEY_RESULT,   /* The register, and which call to unknown code returned it. */
} KeyKind;

/* Names one word of a state. */
typedef uint64_t Key;

static inline Key key_make(KeyKind kind, uint32_t where, uint32_t when)
{
    return (Key)kind << 62 | (Key)where << 30 | (when & 0x3fffffff);
}

static inline KeyKind key_kind(Key key)
{
    return (KeyKind)(key >> 62);
}

static inline uint32_t key_where(Key key)
{
    return (uint32_t)(key >> 30);
}

static inline uint32_t key_when(Key key)
{
    return key & 0x3fffffff;
}

typedef struct Setting {
    Key key;
    uint32_t value;
} Setting;

typedef struct Input {
    Arena *arena;
    uint64_t seed;
    Style style;
    Style upper_style;     /* For the upper half of each vector, and of each row of memory. */
    VEC(Setting) settings; /* By key. */
} Input;

enum { POINTER_BASE = 0x38000000, POINTER_BITS = 0x07fffffc, NEAR_BASE = 0x3f800000 };
enum { UNIT_BASE = 0x3f000000, UNIT_FIXED = 0x7f000003 };

static inline uint32_t style_draw(Style style, uint64_t random)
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
    case STYLE_UNIT:
        return UNIT_BASE | (bits & ~(uint32_t)UNIT_FIXED);
    case STYLE_WILD:
        return bits;
    default:
        return 0;
    }
}

/* The first setting whose key is not less. */
static inline uint32_t input_position(const Input *input, Key key)
{
    uint32_t at;

    BISECT(at, input->settings.count, input->settings.at[at].key < key);
    return at;
}

enum { HALF_ROW_BYTES = 32 };

static inline Style input_style(const Input *input, Key key)
{
    const uint32_t at = key_kind(key) == KEY_MEMORY     ? key_where(key)
                        : key_kind(key) == KEY_REGISTER ? 4 * key_when(key)
                                                        : 0;

    return at & HALF_ROW_BYTES ? input->upper_style : input->style;
}

/* What the word is if it is not set. */
static inline uint32_t input_drawn(const Input *input, Key key)
{
    return style_draw(input_style(input, key), hash_scramble(input->seed ^ key));
}

static inline uint32_t input_value(const Input *input, Key key)
{
    const uint32_t at = input_position(input, key);

    if (at < input->settings.count && input->settings.at[at].key == key)
        return input->settings.at[at].value;
    return input_drawn(input, key);
}

void input_reseed(Input *input, uint64_t seed, Style style);
void input_assign(Input *input, const Input *from);
/* The words at evenly spaced keys. */
void input_fill(const Input *input, Key key, Key stride, uint8_t *bytes, unsigned size);
/* Puts settings that were added in any order in theirs. */
void input_sort(Input *input);
void input_set(Input *input, Key key, uint32_t value);

#endif
