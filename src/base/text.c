#include "base/text.h"

#include <stdio.h>

void text_number(Text *text, int64_t number)
{
    char digits[sizeof "-9223372036854775808"];
    size_t first = sizeof digits;
    uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;

    do {
        digits[--first] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (number < 0)
        digits[--first] = '-';
    text_add(text, digits + first, sizeof digits - first);
}

void text_vprintf(Text *text, const char *format, va_list arguments)
{
    size_t room = 128;

    for (;;) {
        va_list copy;

        VEC_RESERVE(text->arena, *text, room);
        room = text->capacity - text->count;
        va_copy(copy, arguments);
        const int length = vsnprintf(text->at + text->count, room, format, copy);
        va_end(copy);
        if (length < 0)
            arena_fail(text->arena);
        if ((size_t)length < room) {
            text->count += (uint32_t)length;
            return;
        }
        room = (size_t)length + 1;
    }
}

void text_printf(Text *text, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

const char *text_string(Text *text)
{
    VEC_RESERVE(text->arena, *text, 1);
    text->at[text->count] = '\0';
    return text->at;
}

const char *arena_printf(Arena *arena, const char *format, ...)
{
    Text text = {.arena = arena};
    va_list arguments;

    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text_string(&text);
}

unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    enum { LONGEST = 63 };
    unsigned rows[3][LONGEST + 1];

    if (a_length > LONGEST || b_length > LONGEST)
        return LONGEST;
    for (unsigned j = 0; j <= b_length; j++)
        rows[0][j] = j;
    for (unsigned i = 1; i <= a_length; i++) {
        unsigned *row = rows[i % 3];
        const unsigned *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];

        row[0] = i;
        for (unsigned j = 1; j <= b_length; j++) {
            row[j] = MIN(MIN(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}
