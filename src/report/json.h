/* JSON written a value at a time, so that a large document is never held as a tree.
 *
 * Jansson's values belong to no arena. They are therefore built only by calls that return NULL when
 * memory runs out, a NULL spreads to whatever was to hold it, and writing a NULL is arena_fail. */
#ifndef REPORT_JSON_H
#define REPORT_JSON_H

#include "base/text.h"
#include "report/line_hash.h"

#include <jansson.h>

enum { THOUSANDTHS = 1000 };

/* A string from any bytes; see utf8_mend. */
json_t *json_of_bytes(const char *bytes, size_t length);
/* The same, but null for NULL. */
json_t *json_of_string(const char *string);
/* An integer if it is whole, and otherwise rounded to three decimals. */
json_t *json_of_ratio(uint64_t numerator, uint64_t denominator);
json_t *json_of_fingerprint(Fingerprint fingerprint);
/* These take over both values, and return the first with the second added. */
json_t *json_with(json_t *object, const char *key, json_t *value);
json_t *json_then(json_t *array, json_t *value);
/* A variable whose value, if any, is released with the arena. */
json_t **json_holder(Arena *arena);
/* Adds a value, which stays the caller's, with these flags of Jansson's. */
void json_write(Text *out, const json_t *value, size_t flags);

typedef struct JsonStream {
    Text *out;
    json_t **held;
    unsigned depth;
    bool empty;    /* Nothing has been written in the innermost object, array or line. */
    bool one_line; /* Between stream_begin_line and stream_end_line. */
} JsonStream;

/* A stream that is `depth` objects and arrays deep, for writing part of a document. */
JsonStream stream_start(Arena *arena, Text *out, unsigned depth);
/* In these, `key` is NULL except in an object, and each value takes a line. */
void stream_open(JsonStream *stream, const char *key, char bracket);
void stream_close(JsonStream *stream, char bracket);
void stream_number(JsonStream *stream, const char *key, uint64_t number);
void stream_boolean(JsonStream *stream, const char *key, bool value);
void stream_string(JsonStream *stream, const char *key, const char *string);
/* It takes the value over. */
void stream_value(JsonStream *stream, const char *key, json_t *value);
/* Writes an object's members into the object that is open. */
void stream_members(JsonStream *stream, json_t *object);
/* Whatever is written between these two, which must be something, shares one line. */
void stream_begin_line(JsonStream *stream);
void stream_end_line(JsonStream *stream);

#endif
