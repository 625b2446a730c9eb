/* The shortcut's ways to know a mnemonic, a directive or a register at a glance. They read whole
 * words, so the line must end at least LEXICON_SLACK bytes before the text does. */
#ifndef READ_LEXICON_H
#define READ_LEXICON_H

#include "read/directive.h"

enum { WORD = 8, LEXICON_SLACK = 2 * WORD, KEY_WORDS = 3, MEANING_BITS = 10 };

/* What the head of a statement stands for; all zeros if the shortcut does not know. */
typedef struct Meaning {
    uint64_t key[KEY_WORDS]; /* The name, and then zeros. */
    const Directive *directive;
    OpcodeId opcode;
    uint16_t flags; /* OpFlag */
    uint8_t width;  /* For a directive of integers, the size of each. */
} Meaning;

/* How the registers of a file are spelt. */
typedef struct Prefix {
    uint64_t letters, mask;
    uint8_t length, count; /* A count of 0 leaves them to machine_register. */
    Reg first;
} Prefix;

typedef struct Lexicon {
    const Machine *machine;
    Prefix prefixes[FILE_COUNT + 1];
    Meaning uncached;
    uint32_t cached_count;
    Meaning cache[1 << MEANING_BITS];
} Lexicon;

Lexicon *lexicon_create(Arena *arena, const Machine *machine);
/* These two take any name, and set `end`. The second gives NO_REG unless it is of that file. */
const Meaning *lexicon_find(Lexicon *lexicon, const char *name, const char **end);
Reg lexicon_find_register(const Lexicon *lexicon, const char *name, unsigned file,
                          const char **end);

static inline const char *past_name(const char *at)
{
    while (is_name_character(*at))
        at++;
    return at;
}

static inline uint64_t word_at(const char *at)
{
    uint64_t word;

    memcpy(&word, at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* The top bit of the first byte that is below '.', or is ':' or ';', and perhaps of later ones. */
static inline uint64_t stops_in(uint64_t word)
{
    const uint64_t ones = UINT64_MAX / 255, colons = (word | ones) ^ ones * ';';

    return (((word - ones * '.') & ~word) | ((colons - ones) & ~colons)) & ones << 7;
}

/* These two take the stops, and give what comes before the first. */
static inline uint64_t token_in(uint64_t word, uint64_t stops)
{
    return word & (((stops & (0 - stops)) >> 7) - 1);
}

static inline unsigned token_bytes(uint64_t stops)
{
    return stops ? (unsigned)__builtin_ctzll(stops) / 8 : WORD;
}

static inline uint32_t first_probe(uint64_t key)
{
    return (uint32_t)(key * 0x9e3779b97f4a7c15U >> (64 - MEANING_BITS));
}

/* Moves `at` past the name. The meaning is valid until the next call. */
static inline const Meaning *take_meaning(Lexicon *lexicon, const char **at)
{
    uint64_t stops = stops_in(word_at(*at)), first = token_in(word_at(*at), stops), second = 0;
    const char *end = *at, *found;

    if (!stops) {
        end += WORD;
        stops = stops_in(word_at(end));
        second = token_in(word_at(end), stops);
    }
    const Meaning *meaning = &lexicon->cache[first_probe(first + second)];
    if (!stops || meaning->key[0] != first || meaning->key[1] != second)
        meaning = lexicon_find(lexicon, *at, &found);
    else
        found = end + token_bytes(stops);
    *at = found;
    return meaning;
}

/* NO_REG unless it is of the file. The name may go on after where `at` is left. */
static inline Reg take_register(const Lexicon *lexicon, const char **at, unsigned file)
{
    const Prefix *prefix = &lexicon->prefixes[file];
    const char *digits = *at + prefix->length;
    const unsigned high = (uint8_t)(digits[0] - '0'), low = (uint8_t)(digits[1] - '0');
    const unsigned number = low < 10 ? high * 10 + low : high;

    if ((word_at(*at) & prefix->mask) != prefix->letters || high >= 10 || number >= prefix->count) {
        const char *end;
        const Reg reg = lexicon_find_register(lexicon, *at, file, &end);

        *at = end;
        return reg;
    }
    *at = digits + 1 + (low < 10);
    return (Reg)(prefix->first + number);
}

#endif
