/* Expands macros, repetitions, conditions and includes into one flat text. The reader follows close
 * behind, so a condition sees the symbols that the lines before it define. */
#ifndef READ_EXPAND_H
#define READ_EXPAND_H

#include "read/directive.h"

enum { NESTING_LIMIT = 100, PARAMETER_LIMIT = 256 };
/* A fuzzer would spend all its time reaching the real limits. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { EXPANSION_COUNT_LIMIT = 1 << 9, EXPANSION_SIZE_LIMIT = 1 << 16 };
#else
enum { EXPANSION_COUNT_LIMIT = 1 << 22, EXPANSION_SIZE_LIMIT = READ_SIZE_LIMIT };
#endif

typedef struct Slice {
    const char *at, *end;
} Slice;

/* As much of a statement as expansion needs to know. */
typedef struct Line {
    Slice head, operands; /* After any labels; both may be empty. */
    Slice comment;        /* One that ends the line. */
    const char *begin;
    Place place;
    bool is_marker, ends_line;
} Line;

/* A file, or the text of one expansion. */
typedef struct Input {
    Slice rest;
    const char *begin;
    const char *counted; /* `place` is the line that holds this. */
    Place place;
    const char *copied; /* What precedes this has been copied or dropped. */
    Place copied_place;
    unsigned open_conditions;
    Line condition; /* The outermost. */
} Input;

typedef struct Parameter {
    Slice name, fallback, value;
    bool required, takes_rest;
} Parameter;

/* The least that expanding a text takes. */
typedef struct Forecast {
    uint64_t count, bytes;
    bool complete; /* Nothing in it can change what follows. */
} Forecast;

typedef struct Macro {
    VEC(Parameter) parameters;
    Slice body;
    Place place; /* Of the body's first line. */
    const char *role;
    Forecast forecast;
    uint32_t forecast_edition; /* The Expansion.edition that it holds for. */
} Macro;

typedef struct Expansion {
    Reader *reader;
    Text flat;
    uint32_t parsed;
    const char *newline;
    Symbols macro_names; /* In lower case; `value` is 1 + the index of the macro, or 0. */
    VEC(Macro) macros;
    uint32_t edition; /* Counts the definitions and purges. */
    Text name, operands;
    Text bodies[NESTING_LIMIT + 1]; /* By depth. */
    unsigned depth, open_bodies;
    uint32_t uses;         /* Of macros, for \@. */
    uint64_t count, bytes; /* Of expansions of any kind. */
    Slice allowance;       /* An `allow` on the use of a macro, which is for each of its lines. */
    bool exiting;
} Expansion;

static inline size_t slice_length(Slice slice)
{
    return (size_t)(slice.end - slice.at);
}

static inline bool slices_equal(Slice a, Slice b)
{
    return slice_length(a) == slice_length(b) && !memcmp(a.at, b.at, slice_length(a));
}

#define SLICE_QUOTED(slice) (int)MIN(slice_length(slice), 80), (slice).at
#define EXPAND_ERROR(expansion, line, ...)                                                         \
    READ_ERROR((expansion)->reader, RULE_SYNTAX, flat_show((expansion), (line)), __VA_ARGS__)

/* lines.c */
Slice slice_take_name(Slice *rest);
/* The place of a position at or after any that was asked for before. */
Place input_place(Input *input, const char *at);
/* Takes the next statement and what ends it; false at the end of the input. */
bool input_next(Arena *arena, Input *input, Line *line);
/* The operands without comments, and with a space only between two words, as the assembler sees
 * them. They are valid until `room` changes. */
Slice line_operands(const Line *line, Text *room);
/* Takes one of the arguments of a macro, without its quotes, and the separator after it. */
Slice operands_take(Slice *rest);

/* flat.c */
void flat_begin(Expansion *expansion, Reader *reader, uint32_t already_read);
/* Copies the input up to a position, and ends the line there. */
void flat_copy(Expansion *expansion, Input *input, const char *until, Slice suffix);
/* Drops the input up to where it has been scanned. */
void flat_skip(Input *input);
void flat_line(Expansion *expansion, Slice text, Place place);
/* Adds a statement, not to be parsed, for a diagnostic to point at. */
Span flat_show(Expansion *expansion, const Line *line);
void flat_parse(Expansion *expansion);
/* The value of a statement's operand; false after an error. */
bool flat_evaluate(Expansion *expansion, const Line *line, int64_t *number);

/* expand.c */
/* Reads the rest of the text, from a statement that needs expansion. */
void expand_text(Reader *reader, uint32_t from);
/* Whether that much more expansion is within the limits; if not, reading stops. */
bool expansion_afford(Expansion *expansion, const Line *line, uint64_t count, uint64_t bytes);
void expand_nested(Expansion *expansion, Slice text, Place place);
/* The place of a line, as what led to another. */
const Place *line_as_use(Expansion *expansion, const Line *line, const char *role);
/* An Expander, or -1. */
int line_expander(const Line *line);

/* macros.c */
Macro *macro_find(Expansion *expansion, Slice name);
void macro_define(Expansion *expansion, Input *input, const Line *line);
void macro_purge(Expansion *expansion, const Line *line);
void macro_use(Expansion *expansion, Macro *macro, const Line *line);
void repetition_expand(Expansion *expansion, Input *input, const Line *line);

/* forecast.c */
/* Reading stops if the expansion is sure to pass a limit; the first is then false. */
bool forecast_macro(Expansion *expansion, Macro *macro, const Line *line);
void forecast_repetition(Expansion *expansion, Slice body, uint64_t times, const Line *line);

/* conditions.c */
void condition_open(Expansion *expansion, Input *input, const Line *line);
/* An .else, .elseif or .endif, met at the end of a branch that was taken. */
void condition_close(Expansion *expansion, Input *input, const Line *line);

#endif
