#include "report/json.h"

#include "report/escape.h"

#include <inttypes.h>
#include <stdlib.h>

enum { USUAL_BYTES = 1024, DUMP_FLAGS = JSON_ENCODE_ANY | JSON_REAL_PRECISION(15) };

json_t *json_of_bytes(const char *bytes, size_t length)
{
    json_t *value = json_stringn(bytes, length);
    char *mended = value ? NULL : calloc(length + 1, sizeof REPLACEMENT_CHARACTER - 1);

    if (mended)
        value = json_stringn(mended, utf8_mend(mended, bytes, length));
    free(mended);
    return value;
}

json_t *json_of_string(const char *string)
{
    return string ? json_of_bytes(string, strlen(string)) : json_null();
}

json_t *json_of_ratio(uint64_t numerator, uint64_t denominator)
{
    const uint64_t rounded = (numerator * THOUSANDTHS + denominator / 2) / denominator;

    if (rounded % THOUSANDTHS)
        return json_real((double)rounded / THOUSANDTHS);
    return json_integer((json_int_t)(rounded / THOUSANDTHS));
}

json_t *json_of_fingerprint(Fingerprint fingerprint)
{
    char text[sizeof "0123456789abcdef:4294967295"];

    (void)snprintf(text, sizeof text, "%" PRIx64 ":%" PRIu32, fingerprint.hash,
                   fingerprint.occurrence);
    return json_string(text);
}

static json_t *unless_failed(json_t *container, int status)
{
    if (status == 0)
        return container;
    json_decref(container);
    return NULL;
}

json_t *json_with(json_t *object, const char *key, json_t *value)
{
    return unless_failed(object, json_object_set_new_nocheck(object, key, value));
}

json_t *json_then(json_t *array, json_t *value)
{
    return unless_failed(array, json_array_append_new(array, value));
}

static void release(void *holder)
{
    json_decref(*(json_t **)holder);
}

json_t **json_holder(Arena *arena)
{
    json_t **holder = NEW(arena, json_t *, 1);

    arena_defer(arena, release, holder);
    return holder;
}

JsonStream stream_start(Arena *arena, Text *out, unsigned depth)
{
    return (JsonStream){out, json_holder(arena), depth, true, false};
}

static void hold(JsonStream *stream, json_t *value)
{
    json_decref(*stream->held);
    *stream->held = value;
    if (!value)
        arena_fail(stream->out->arena);
}

void json_write(Text *out, const json_t *value, size_t flags)
{
    for (size_t size = USUAL_BYTES;;) {
        VEC_RESERVE(out->arena, *out, size + 1);
        const size_t room = out->capacity - out->count - 1;

        size = json_dumpb(value, out->at + out->count, room, DUMP_FLAGS | flags);
        if (size == 0)
            arena_fail(out->arena);
        if (size <= room) {
            out->count += (uint32_t)size;
            return;
        }
    }
}

static void new_line(JsonStream *stream)
{
    text_char(stream->out, '\n');
    for (unsigned i = 0; i < stream->depth; i++)
        text_char(stream->out, ' ');
}

/* Nearly every string is ASCII that needs no escape, and so no value of Jansson's. */
static void write_string(JsonStream *stream, const char *string)
{
    Text *out = stream->out;
    size_t length = 0;

    while (string[length] >= ' ' && string[length] <= '~' && string[length] != '"' &&
           string[length] != '\\')
        length++;
    if (string[length]) {
        hold(stream, json_of_string(string));
        json_write(out, *stream->held, 0);
        return;
    }
    text_char(out, '"');
    text_add(out, string, length);
    text_char(out, '"');
}

static void begin_item(JsonStream *stream, const char *key)
{
    if (!stream->empty)
        text_add(stream->out, ", ", stream->one_line ? 2 : 1);
    if (stream->depth && !stream->one_line)
        new_line(stream);
    stream->empty = false;
    if (key) {
        write_string(stream, key);
        text_put(stream->out, ": ");
    }
}

void stream_begin_line(JsonStream *stream)
{
    begin_item(stream, NULL);
    stream->empty = stream->one_line = true;
}

void stream_end_line(JsonStream *stream)
{
    stream->one_line = false;
}

void stream_number(JsonStream *stream, const char *key, uint64_t number)
{
    begin_item(stream, key);
    text_number(stream->out, (int64_t)number);
}

void stream_boolean(JsonStream *stream, const char *key, bool value)
{
    begin_item(stream, key);
    text_put(stream->out, value ? "true" : "false");
}

void stream_string(JsonStream *stream, const char *key, const char *string)
{
    begin_item(stream, key);
    write_string(stream, string);
}

void stream_open(JsonStream *stream, const char *key, char bracket)
{
    begin_item(stream, key);
    text_char(stream->out, bracket);
    stream->depth++;
    stream->empty = true;
}

void stream_value(JsonStream *stream, const char *key, json_t *value)
{
    hold(stream, value);
    begin_item(stream, key);
    json_write(stream->out, value, 0);
}

void stream_members(JsonStream *stream, json_t *object)
{
    hold(stream, object);
    begin_item(stream, NULL);
    json_write(stream->out, object, JSON_EMBED);
}

void stream_close(JsonStream *stream, char bracket)
{
    stream->depth--;
    if (!stream->empty && !stream->one_line)
        new_line(stream);
    text_char(stream->out, bracket);
    stream->empty = false;
    if (stream->depth == 0)
        text_char(stream->out, '\n');
}
