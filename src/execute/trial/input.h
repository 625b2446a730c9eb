/* A starting state: a value for every word of every register and of memory. Most are drawn from
 * the seed, when they are needed; steering sets the rest. */
#ifndef EXECUTE_TRIAL_INPUT_H
#define EXECUTE_TRIAL_INPUT_H

#include "base/arena.h"

typedef enum Style {
    STYLE_APART, /* Aligned pointers far from each other, which are also floats of modest size. */
    STYLE_MIXED,
    STYLE_WILD,
    STYLE_SMALL,
    STYLE_NEAR, /* Pointers that are equal or a few words apart. */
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
    VEC(Setting) settings; /* By key. */
} Input;

uint32_t style_draw(Style style, uint64_t random);
void input_reseed(Input *input, uint64_t seed, Style style);
void input_assign(Input *input, const Input *from);
uint32_t input_value(const Input *input, Key key);
/* The words at evenly spaced keys. */
void input_fill(const Input *input, Key first, Key stride, uint8_t *bytes, unsigned size);
/* Puts settings that were added in any order in theirs. */
void input_sort(Input *input);
void input_set(Input *input, Key key, uint32_t value);

#endif
