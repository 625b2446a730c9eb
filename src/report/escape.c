#include "report/escape.h"

#include <utf8proc.h>

enum { INVALID = -1, LONGEST_SEQUENCE = 4, FIRST_PAIR = 0x10000 };

typedef struct Character {
    int32_t code; /* INVALID for a byte that starts no character. */
    uint32_t bytes;
} Character;

static Character decode(const char *bytes, size_t length)
{
    int32_t code;

    if ((uint8_t)*bytes < 0x80)
        return (Character){*bytes, 1};
    const utf8proc_ssize_t taken =
        utf8proc_iterate((const uint8_t *)bytes, (utf8proc_ssize_t)length, &code);

    return taken > 0 ? (Character){code, (uint32_t)taken} : (Character){INVALID, 1};
}

static size_t printable_ascii_run(const char *bytes, size_t length)
{
    size_t run = 0;

    while (run < length && bytes[run] >= ' ' && bytes[run] <= '~')
        run++;
    return run;
}

/* Format characters count as unprintable, since they can reorder or hide the text around them. */
static bool prints(int32_t code)
{
    const utf8proc_category_t category = utf8proc_category(code);

    return category != UTF8PROC_CATEGORY_CC && category != UTF8PROC_CATEGORY_CF &&
           category != UTF8PROC_CATEGORY_ZL && category != UTF8PROC_CATEGORY_ZP &&
           (code & 0xfffe) != 0xfffe;
}

static uint32_t show_character(Text *out, const char *bytes, Character character)
{
    const uint32_t before = out->count;

    if (character.code == '\t' || (character.code != INVALID && prints(character.code))) {
        text_add(out, bytes, character.bytes);
        return (uint32_t)utf8proc_charwidth(character.code);
    }
    if (character.bytes == 1)
        text_printf(out, "<%02X>", (uint8_t)*bytes);
    else
        text_printf(out, "<U+%04X>", (unsigned)character.code);
    return out->count - before;
}

uint32_t escape_terminal(Text *out, const char *bytes, size_t length)
{
    uint32_t columns = 0;

    for (size_t at = 0; at < length;) {
        const size_t run = printable_ascii_run(bytes + at, length - at);

        text_add(out, bytes + at, run);
        columns += (uint32_t)run;
        at += run;
        if (at < length) {
            const Character character = decode(bytes + at, length - at);

            columns += show_character(out, bytes + at, character);
            at += character.bytes;
        }
    }
    return columns;
}

static const char *entity(char c)
{
    switch (c) {
    case '<':
        return "&lt;";
    case '>':
        return "&gt;";
    case '&':
        return "&amp;";
    case '"':
        return "&quot;";
    case '\'':
        return "&#39;";
    default:
        return NULL;
    }
}

void escape_html(Text *out, const char *string)
{
    uint32_t first = out->count;

    escape_string(out, string);
    while (first < out->count && !entity(out->at[first]))
        first++;
    if (first == out->count)
        return;
    const uint32_t count = out->count - first;
    const char *rest = arena_copy(out->arena, out->at + first, count, 1);

    out->count = first;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = entity(rest[i]);

        if (name)
            text_put(out, name);
        else
            text_char(out, rest[i]);
    }
}

void escape_uri(Text *out, const char *path)
{
    static const char unreserved[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";

    for (; *path; path++) {
        if (strchr(unreserved, *path))
            text_char(out, *path);
        else
            text_printf(out, "%%%02X", (uint8_t)*path);
    }
}

size_t utf8_mend(char *out, const char *bytes, size_t length)
{
    size_t count = 0;

    for (size_t at = 0; at < length;) {
        const Character character = decode(bytes + at, length - at);
        const bool valid = character.code != INVALID;
        const size_t size = valid ? character.bytes : sizeof REPLACEMENT_CHARACTER - 1;

        memcpy(out + count, valid ? bytes + at : REPLACEMENT_CHARACTER, size);
        count += size;
        at += character.bytes;
    }
    return count;
}

uint32_t utf16_encode(uint16_t *out, const char *bytes, size_t length)
{
    uint32_t count = 0;

    for (size_t at = 0; at < length;) {
        const Character character = decode(bytes + at, length - at);
        const int32_t code = character.code == INVALID ? 0xfffd : character.code;

        if (out && code >= FIRST_PAIR) {
            out[count] = (uint16_t)(0xd800 + (code - FIRST_PAIR) / 0x400);
            out[count + 1] = (uint16_t)(0xdc00 + code % 0x400);
        } else if (out) {
            out[count] = (uint16_t)code;
        }
        count += code >= FIRST_PAIR ? 2 : 1;
        at += character.bytes;
    }
    return count;
}

uint32_t utf8_boundary(const char *bytes, uint32_t at)
{
    for (uint32_t back = 0; back < LONGEST_SEQUENCE && back <= at; back++)
        if (((uint8_t)bytes[at - back] & 0xc0) != 0x80)
            return at - back;
    return at;
}

const char *utf8_mended(Arena *arena, const char *string)
{
    const size_t length = strlen(string);
    char *copy = arena_raw(arena, length + 1, sizeof REPLACEMENT_CHARACTER - 1);

    copy[utf8_mend(copy, string, length)] = '\0';
    return copy;
}

uint32_t byte_order_mark_length(const char *bytes, size_t length)
{
    const Character first = length ? decode(bytes, length) : (Character){INVALID, 0};

    return first.code == 0xfeff ? first.bytes : 0;
}
