/* Puts a plan together, and checks it against the opcode's operands. Only the first problem is
 * kept; after it every call is harmless, so the parser need not test for one. */
#ifndef EXECUTE_VALUES_BUILDER_H
#define EXECUTE_VALUES_BUILDER_H

#include "execute/values/plan.h"

typedef struct Word {
    const char *text;
    int length;
} Word;

/* For "%.*s". */
#define WORD_ARGUMENTS(word) (word).length, (word).text

typedef struct Port {
    const char *name;
    uint8_t file; /* FileId; an immediate counts as an `a` register. */
    uint8_t bytes;
    bool readable, writable, stored;
    bool open;        /* Its old value is not kept. */
    uint64_t covered; /* A bit for each 64th of it that is always stored. */
} Port;

typedef struct Builder {
    Arena *arena;
    const char *problem;
    ValuePlan plan;
    ElementType lane_type;
    bool wide_products; /* The value in hand is bound for 96-bit elements. */
    bool conditional;   /* Some lanes may be off. */
    Row lane_numbers;
    uint8_t port_count;
    Port ports[VALUE_PORT_LIMIT];
    Step steps[STEP_LIMIT];
} Builder;

static inline Word word_of(const char *text)
{
    return (Word){text, (int)strlen(text)};
}

static inline bool word_is(Word word, const char *text)
{
    return *word.text == *text && !strncmp(word.text, text, (size_t)word.length) &&
           !text[word.length];
}

void builder_fail(Builder *builder, const char *format, ...) PRINTF_LIKE(2, 3);

/* Rows and steps. */

Row builder_constant(Builder *builder, Lane value);
void builder_set_lanes(Builder *builder, unsigned count);
Row builder_step(Builder *builder, Step step);
Row builder_call(Builder *builder, Word name, const Row *arguments, unsigned count);
Row builder_fold(Builder *builder, Word name, Row row);
/* For the places that take no wide row. */
Row builder_narrow(Builder *builder, Row row);
Row builder_widen(Builder *builder, Row row);

/* Operands. */

void builder_bind_ports(Builder *builder, const Machine *machine, const Opcode *opcode);
void builder_set_lane_type(Builder *builder, Word name, bool scalar);
/* The port of that name, or NO_PORT. */
uint8_t builder_port(const Builder *builder, Word name);
/* With a NULL type, the elements are the usual ones of the port's file. */
View builder_view(Builder *builder, uint8_t port, uint8_t high_port, const Word *type);
/* The index of a view that is written without one. */
Row builder_usual_index(Builder *builder, const View *view);
Row builder_load(Builder *builder, const View *view, Row index);
void builder_store(Builder *builder, const View *view, Row index, Row value);
void builder_open(Builder *builder, uint8_t port);
/* Checks that every result has been given a value. */
void builder_finish_outputs(Builder *builder);

#endif
