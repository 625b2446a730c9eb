/* Registers of every file and named states share one numbering, so that one set holds any. */
#ifndef MACHINE_REGSET_H
#define MACHINE_REGSET_H

#include <stdbool.h>
#include <stdint.h>

typedef uint8_t Reg;
enum { REG_LIMIT = 192, NO_REG = 255, REGSET_WORDS = REG_LIMIT / 64 };

typedef struct RegSet {
    uint64_t word[REGSET_WORDS];
} RegSet;

#define REGSET_ALL ((RegSet){{UINT64_MAX, UINT64_MAX, UINT64_MAX}})

static inline bool regset_has(const RegSet *set, unsigned reg)
{
    return set->word[reg / 64] >> reg % 64 & 1;
}

static inline void regset_add(RegSet *set, unsigned reg)
{
    set->word[reg / 64] |= UINT64_C(1) << reg % 64;
}

static inline void regset_remove(RegSet *set, unsigned reg)
{
    set->word[reg / 64] &= ~(UINT64_C(1) << reg % 64);
}

static inline RegSet regset_or(RegSet a, RegSet b)
{
    return (RegSet){{a.word[0] | b.word[0], a.word[1] | b.word[1], a.word[2] | b.word[2]}};
}

static inline RegSet regset_and(RegSet a, RegSet b)
{
    return (RegSet){{a.word[0] & b.word[0], a.word[1] & b.word[1], a.word[2] & b.word[2]}};
}

static inline RegSet regset_minus(RegSet a, RegSet b)
{
    return (RegSet){{a.word[0] & ~b.word[0], a.word[1] & ~b.word[1], a.word[2] & ~b.word[2]}};
}

static inline bool regset_empty(RegSet set)
{
    return !(set.word[0] | set.word[1] | set.word[2]);
}

static inline bool regset_equal(RegSet a, RegSet b)
{
    return a.word[0] == b.word[0] && a.word[1] == b.word[1] && a.word[2] == b.word[2];
}

static inline unsigned regset_size(RegSet set)
{
    return (unsigned)(__builtin_popcountll(set.word[0]) + __builtin_popcountll(set.word[1]) +
                      __builtin_popcountll(set.word[2]));
}

/* The first member from `from` on, or REG_LIMIT. */
static inline unsigned regset_next(const RegSet *set, unsigned from)
{
    for (; from < REG_LIMIT; from = (from / 64 + 1) * 64) {
        const uint64_t rest = set->word[from / 64] >> from % 64;

        if (rest)
            return from + (unsigned)__builtin_ctzll(rest);
    }
    return REG_LIMIT;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument. */
#define REGSET_EACH(reg, set)                                                                      \
    for (unsigned reg = regset_next((set), 0); (reg) < REG_LIMIT;                                  \
         (reg) = regset_next((set), (reg) + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
