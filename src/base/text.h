/* Strings built in an arena. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include "base/arena.h"

#include <stdarg.h>
#include <string.h>

#define PRINTF_LIKE(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

/* Start one as `Text text = {.arena = arena}`. */
typedef struct Text {
    Arena *arena;
    char *at;
    uint32_t count, capacity;
} Text;

static inline void text_add(Text *text, const char *bytes, size_t length)
{
    VEC_RESERVE(text->arena, *text, length + 1);
    memcpy(text->at + text->count, bytes, length);
    text->count += (uint32_t)length;
}

static inline void text_put(Text *text, const char *string)
{
    text_add(text, string, strlen(string));
}

static inline void text_char(Text *text, char c)
{
    text_add(text, &c, 1);
}

void text_number(Text *text, int64_t number);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_vprintf(Text *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* The text so far, NUL-terminated; valid until the next addition. */
const char *text_string(Text *text);

const char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

/* "s" unless count is 1. */
static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

static inline char lower_case(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c | 0x20 : c);
}

/* Whether the bytes spell the word, in any case. */
static inline bool text_is_word(const char *bytes, size_t length, const char *word)
{
    for (size_t i = 0; i < length; i++)
        if (((word[i] ^ bytes[i]) & ~0x20) || !word[i] ||
            (word[i] != bytes[i] && lower_case(word[i]) != lower_case(bytes[i])))
            return false;
    return word[length] == '\0';
}

/* Insertions, deletions, changes and swaps between two words, for suggesting the nearest. */
unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length);

#endif
