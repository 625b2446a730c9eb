/* One flat text, after any preprocessing and expansion, and the way back to the user's lines. */
#ifndef BASE_SOURCE_H
#define BASE_SOURCE_H

#include "base/shelf.h"

/* Bytes [begin, end) of a source's text. */
typedef struct Span {
    uint32_t begin, end;
} Span;

/* A line in one of the user's files. */
typedef struct Place {
    const char *file;
    uint32_t line;
    const char *role;        /* How it led to the inner place: "in macro 'step', used here". */
    const char *line_text;   /* The line as the user wrote it, or NULL. */
    const struct Place *use; /* What expanded or included this place, or NULL. */
} Place;

/* From `begin` until the next origin, the text's lines are consecutive lines from `place`. */
typedef struct Origin {
    uint32_t begin;
    Place place;
    const char *address; /* In a listing: "1d3 <f+0x3>". */
} Origin;

typedef struct Source {
    const char *name;
    const char *text;
    uint32_t size;
    VEC(Origin) origins; /* By `begin`; empty where the text is the file itself. */
    Shelf *shelf;        /* If not NULL it holds the text, and parts of that may be away. */
} Source;

/* The text, in which the span and the byte after it are now present. */
static inline const char *source_text(const Source *source, Span span)
{
    if (source->shelf)
        shelf_fetch(source->shelf, span.begin, span.end);
    return source->text;
}

static inline const char *source_whole(const Source *source)
{
    return source_text(source, (Span){0, source->size});
}

/* Frees what can be of a part of the text. From then on, only source_text may look at that. */
static inline void source_shelve(const Source *source, Span span)
{
    if (source->shelf)
        shelf_put_away(source->shelf, span.begin, span.end);
}

/* Whether its file has changed, so that a part which came back cannot be trusted. */
static inline bool source_is_stale(const Source *source)
{
    return source->shelf && shelf_is_stale(source->shelf);
}

static inline void source_replace(Source *source, const char *text, uint32_t size)
{
    source->text = text;
    source->size = size;
    source->shelf = NULL;
}

typedef struct Position {
    const char *file;
    uint32_t line, column; /* From 1; the column counts bytes. */
    Span line_span;        /* Without its line ending. */
    const char *address;   /* See Origin; may be NULL. */
    const Place *use;      /* See Place; may be NULL. */
} Position;

/* An index of a source's lines, built only as far as it is asked. */
typedef struct Locator {
    Arena *arena;
    const Source *source;
    VEC(uint32_t) line_starts;
    uint32_t scanned;
    char *room; /* For a piece of the text that is away. */
} Locator;

/* Start one as `Locator locator = {.arena = arena, .source = source}`. The position's line is
 * then present in the text. */
Position source_locate(Locator *locator, uint32_t offset);
/* The number, from 0, of the text's own line that holds the offset. */
uint32_t source_line(Locator *locator, uint32_t offset);

#endif
