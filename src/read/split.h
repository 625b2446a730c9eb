/* The first half of the shortcut: what plain statements say, from their text alone. That is the
 * same wherever they stand and whatever came before, so it can be done ahead, and on another
 * thread. */
#ifndef READ_SPLIT_H
#define READ_SPLIT_H

#include "read/lexicon.h"

enum { DIGIT_LIMIT = 15 };

typedef enum StepKind {
    STEP_OPERATION, /* value: where the name of its label starts, or 0. */
    STEP_OPEN,
    STEP_CLOSE,
    STEP_LABEL,
    STEP_COMMENT,
    STEP_DATA,  /* Lines of data that is not kept. value: their size. */
    STEP_OTHER, /* A directive, or something unusual. The next step may start within it. */
} StepKind;

typedef struct Step {
    Op op; /* The other kinds have only the span. */
    uint32_t value;
    uint32_t hash; /* Of a name that it will look up, or 0. */
    StepKind kind;
} Step;

typedef struct Splitter {
    const char *text;
    Lexicon *lexicon;
    bool keep_data;
} Splitter;

/* Makes at most `room` steps of a span that ends with a newline, and returns how many. */
uint32_t split_lines(const Splitter *splitter, Span lines, Step *steps, uint32_t room);

static inline Span span_between(const char *text, const char *begin, const char *end)
{
    return (Span){(uint32_t)(begin - text), (uint32_t)(end - text)};
}

/* Where the next statement starts, or `end`. */
static inline const char *past_separators(const char *at, const char *end)
{
    while (at < end && (*at == '\n' || *at == '\t' || *at == ' ' || *at == ';' || *at == '\r'))
        at++;
    return at;
}

static inline const char *past_blanks(const char *at)
{
    while ((uint8_t)*at <= ' ' && (*at == '\t' || *at == ' ' || *at == '\r'))
        at++;
    return at;
}

/* A decimal or hexadecimal number, or a name other than `.`. Returns its end, or NULL. */
static inline const char *take_item(const char *at, int64_t *number, bool *is_name)
{
    const bool negative = *at == '-';
    const char *first = at + negative;
    uint64_t value = 0;

    *is_name = (uint8_t)(*first - '0') >= 10;
    if (*is_name) {
        first = past_name(at);
        return first > at + (*at == '.') ? first : NULL;
    }
    if (first[0] == '0' && first[1] == 'x') {
        for (at = first += 2; digit_value(*at) < 16; at++)
            value = value << 4 | digit_value(*at);
    } else {
        for (at = first + (*first == '0'); *first != '0' && (uint8_t)(*at - '0') < 10; at++)
            value = value * 10 + (uint64_t)(*at - '0');
    }
    *number = (int64_t)(negative ? 0 - value : value);
    return at > first && at - first <= DIGIT_LIMIT ? at : NULL;
}

static inline bool ends_statement(char c)
{
    return c == '\n' || c == ';' || c == '}' || c == '#';
}

static inline const char *past_comma(const char *at)
{
    if (at[0] == ',' && at[1] == ' ' && at[2] > ' ')
        return at + 2;
    at = past_blanks(at);
    return *at == ',' ? past_blanks(at + 1) : NULL;
}

#endif
