/* What the table grammar and the code for its statements share. */
#ifndef MACHINE_TABLE_READER_H
#define MACHINE_TABLE_READER_H

#include "machine/machine.h"

/* A word, or with values, an attribute. */
typedef struct TableItem {
    Span name;
    uint32_t first_value, value_count;
    bool used;
} TableItem;

typedef struct TableReader {
    Arena *arena;
    Machine *machine;
    const Source *source;
    Diagnostics *diagnostics;
    Span token, keyword;
    VEC(TableItem) items; /* Of the statement being read. */
    VEC(Span) values;
    uint32_t faults;
    bool has_version, unreadable;
} TableReader;

typedef struct Words {
    const Span *at;
    uint32_t count;
} Words;

/* For the grammar. */
void table_parse_source(TableReader *reader);
Span table_advance(TableReader *reader, size_t length);
void table_add_item(TableReader *reader, Span name);
void table_add_value(TableReader *reader, Span value);
void table_statement(TableReader *reader, Span keyword);

/* Reports an error; always false. */
bool table_fault(TableReader *reader, Span span, const char *format, ...) PRINTF_LIKE(3, 4);

static inline const char *word_start(const TableReader *reader, Span word)
{
    return reader->source->text + word.begin;
}

static inline uint32_t word_length(Span word)
{
    return word.end - word.begin;
}

/* The arguments for "%.*s". */
#define WORD_TEXT(reader, word) (int)MIN(word_length(word), 80), word_start((reader), (word))

bool word_is(const TableReader *reader, Span word, const char *text);
/* Cuts off and returns what stands before the separator; all of it if there is none. */
Span word_cut(const TableReader *reader, Span *rest, const char *separator);
/* Its index among the names; reports an error and returns 0 if it is not one of them. */
unsigned word_choice(TableReader *reader, Span word, const char *const *names, size_t count);
/* Reports an error and returns `low` unless it is a number in the range. */
int64_t word_number(TableReader *reader, Span word, int64_t low, int64_t high);
OpcodeId word_opcode(TableReader *reader, Span word);

/* The statement's words; reports an error and returns none unless there are `least` to `most`. */
Words table_words(TableReader *reader, uint32_t least, uint32_t most);
/* The values of an attribute; none if the statement lacks it. */
Words table_attribute(TableReader *reader, const char *name);
/* The one value of an attribute, or an empty span. */
Span table_value(TableReader *reader, const char *name);
int64_t table_number(TableReader *reader, const char *name, int64_t high, int64_t otherwise);

StringId table_string(TableReader *reader, const char *text, size_t length);
StringId table_name(TableReader *reader, Span word);
/* Reports an error and returns false if a list of that many is full. */
bool table_has_room(TableReader *reader, uint32_t count, uint32_t limit, const char *what);

/* table_operands.c */
Shape table_shape(TableReader *reader, Words words);
SlotSet table_slots(TableReader *reader, Words words);
/* Appends the accesses of a list such as SAR:r@4, and returns the new count. */
unsigned table_implicit(TableReader *reader, Words words, Access *accesses, unsigned count);
enum { OPCODE_ACCESS_LIMIT = 96 };

/* table_opcodes.c */
void table_opcode_statement(TableReader *reader);

/* table_forms.c */
void table_forms_statement(TableReader *reader);
void table_inverses_statement(TableReader *reader);
void table_modes_statement(TableReader *reader);
void table_alias_statement(TableReader *reader);
void table_value_statement(TableReader *reader);

/* validate.c: why an opcode contradicts itself or the machine, or NULL. */
const char *opcode_contradiction(const Machine *machine, const Opcode *opcode);
/* Whether two opcodes take the same kinds of operand, one repeated source aside. */
bool opcodes_interchange(const Opcode *a, const Opcode *b);

#endif
