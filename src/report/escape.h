/* Users' bytes made safe to show. They are read as UTF-8; what is not valid is never passed on. */
#ifndef REPORT_ESCAPE_H
#define REPORT_ESCAPE_H

#include "base/text.h"

/* For a terminal: tabs stay, and what does not print becomes <1B> or <U+202E>. Returns the columns
 * taken, without those of tabs. */
uint32_t escape_terminal(Text *out, const char *bytes, size_t length);

static inline uint32_t escape_string(Text *out, const char *string)
{
    return escape_terminal(out, string, strlen(string));
}

/* The same, for the content of an element or a quoted attribute. */
void escape_html(Text *out, const char *string);
/* As a URI's path: percent-encoded but for slashes. */
void escape_uri(Text *out, const char *path);

#define REPLACEMENT_CHARACTER "\xef\xbf\xbd"
/* Copies bytes with REPLACEMENT_CHARACTER for each invalid one, and returns the new length. */
size_t utf8_mend(char *out, const char *bytes, size_t length);
/* A mended copy of a string. */
const char *utf8_mended(Arena *arena, const char *string);
/* Returns the length in UTF-16 code units, which is at most `length`; `out` may be NULL. */
uint32_t utf16_encode(uint16_t *out, const char *bytes, size_t length);
/* 0 if the text starts with none. */
uint32_t byte_order_mark_length(const char *bytes, size_t length);
/* The nearest offset at or before `at` that splits no character. */
uint32_t utf8_boundary(const char *bytes, uint32_t at);

#endif
