/* What a file holds besides instructions: sections, their contents, and expressions over symbols
 * that only a linker can finish. Addresses count from the start of their section, in the model. */
#ifndef PROGRAM_DATA_H
#define PROGRAM_DATA_H

#include "program/symbols.h"

typedef enum SectionFlag {
    SECTION_CODE = 1 << 0,     /* It holds instructions. */
    SECTION_WRITABLE = 1 << 1, /* By its flags, or else by its name. */
    SECTION_DEBUG = 1 << 2,    /* Never loaded; its contents are not kept. */
    SECTION_UNWIND = 1 << 3,   /* Frame or exception tables, whose values follow the layout. */
} SectionFlag;

/* Every .literal goes to the section ".literal", and every .comm and .lcomm to "COMMON". */
typedef struct Section {
    const char *name;
    uint32_t size, alignment;
    uint8_t flags; /* SectionFlag */
} Section;

typedef enum DatumKind {
    DATUM_BYTES, /* `size` bytes, at `bytes` in Data.bytes. */
    DATUM_FILL,  /* The `width` bytes at `bytes`, repeated over `size`. */
    DATUM_VALUE, /* symbol + addend, little-endian, in `size` bytes. */
    DATUM_LEB,   /* symbol + addend as a LEB128 number, padded to `size` bytes. */
} DatumKind;

/* What no datum or instruction covers is zero. */
typedef struct Datum {
    uint8_t kind; /* DatumKind */
    uint8_t width;
    uint16_t section;
    uint32_t address, size;
    uint32_t bytes;
    SymbolId symbol; /* Of any kind; see data_evaluate. */
    int32_t addend;
    Span span;
} Datum;

/* X(constant, spelling) */
#define OPERATORS(X)                                                                               \
    X(ADD, "+")                                                                                    \
    X(SUBTRACT, "-")                                                                               \
    X(MULTIPLY, "*")                                                                               \
    X(DIVIDE, "/")                                                                                 \
    X(REMAINDER, "%")                                                                              \
    X(SHIFT_LEFT, "<<")                                                                            \
    X(SHIFT_RIGHT, ">>")                                                                           \
    X(OR, "|")                                                                                     \
    X(OR_NOT, "!")                                                                                 \
    X(AND, "&")                                                                                    \
    X(XOR, "^")                                                                                    \
    X(EQUAL, "==")                                                                                 \
    X(UNEQUAL, "!=")                                                                               \
    X(LESS, "<")                                                                                   \
    X(AT_MOST, "<=")                                                                               \
    X(GREATER, ">")                                                                                \
    X(AT_LEAST, ">=")                                                                              \
    X(BOTH, "&&")                                                                                  \
    X(EITHER, "||")                                                                                \
    X(HIGH, "@h") /* The suffixes, from here on, ignore their right side. */                       \
    X(LOW, "@l")                                                                                   \
    X(PLT, "@plt")                                                                                 \
    X(GOT, "@got")                                                                                 \
    X(PCREL, "@pcrel")                                                                             \
    X(TLSFUNC, "@tlsfunc")                                                                         \
    X(TLSARG, "@tlsarg")                                                                           \
    X(TLSCALL, "@tlscall")                                                                         \
    X(TPOFF, "@tpoff")                                                                             \
    X(DTPOFF, "@dtpoff")

#define OPERATOR_CONSTANT(constant, spelling) OPERATOR_##constant,
typedef enum Operator { OPERATORS(OPERATOR_CONSTANT) OPERATOR_COUNT } Operator;

/* The sum of a number, a symbol and a term; the last two may be NONE, and one of them is. */
typedef struct Sum {
    int64_t number;
    SymbolId symbol;
    uint32_t term;
} Sum;

/* A SYMBOL_EXPRESSION's `value` is the index of its term. */
typedef struct Term {
    Sum left, right;
    uint16_t operation; /* Operator */
    uint16_t weight;    /* How many terms it is made of. */
} Term;

/* The most terms in an expression, those of the symbols that it names included. */
enum { TERM_LIMIT = 1000 };

/* A word of .literal that is a plain number. */
typedef struct Literal {
    uint32_t address, number;
} Literal;

typedef struct Data {
    VEC(Section) sections; /* Block.section and Symbol.section index this; 0 is .text. */
    VEC(Term) terms;
    VEC(Literal) literals; /* By address. */
    VEC(Datum) items;      /* In the order of the text; only if ReadOptions.keep_data. */
    VEC(uint8_t) bytes;
} Data;

const char *operator_spelling(Operator operation);
/* As GNU as computes it. False for a division by zero, or a suffix that only a linker knows. */
bool operator_apply(Operator operation, int64_t left, int64_t right, int64_t *result);

/* Gives the address of a label or an undefined symbol, or returns false. */
typedef bool SymbolAddress(void *context, SymbolId symbol, uint32_t *address);

/* The value of any symbol: constants and expressions are worked out, and the rest asked for. */
bool data_evaluate(const Data *data, const Symbols *symbols, SymbolId symbol,
                   SymbolAddress *address_of, void *context, uint32_t *value);

/* What a load from a SYMBOL_LITERAL plus an offset gives; false unless it is a plain number. */
bool data_literal(const Data *data, const Symbols *symbols, SymbolId symbol, int32_t offset,
                  uint32_t *number);

/* Writes a sum in terms of symbols' names. Equal texts in two programs mean the same. */
void data_describe(const Data *data, const Symbols *symbols, Sum sum, Text *out);

#endif
