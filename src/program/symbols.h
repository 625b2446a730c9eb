/* The names in a program. Two programs' symbols correspond if their names are equal. */
#ifndef PROGRAM_SYMBOLS_H
#define PROGRAM_SYMBOLS_H

#include "program/op.h"

typedef enum SymbolKind {
    SYMBOL_UNDEFINED,
    SYMBOL_CODE,
    SYMBOL_DATA,
    SYMBOL_LITERAL, /* From .literal: read-only, so no store can change it. */
    SYMBOL_CONSTANT,
    SYMBOL_EXPRESSION, /* More than a symbol and a number, as in `tab@h`; named by its text. */
    SYMBOL_TEXT,       /* The statement of an unknown opcode. */
} SymbolKind;

typedef enum SymbolFlag {
    SYMBOL_GLOBAL = 1 << 0,        /* .global or .weak */
    SYMBOL_FUNCTION = 1 << 1,      /* .type @function */
    SYMBOL_ADDRESS_TAKEN = 1 << 2, /* Used otherwise than as a target, outside debug sections. */
    SYMBOL_NUMERIC = 1 << 3, /* Its name is the digits, a colon, and which such label it is. */
    SYMBOL_WEAK = 1 << 4,    /* .weak or .comm: a definition in another file wins. */
} SymbolFlag;

/* The start of each label that the pipeliner writes. Such a label starts a block even if unused. */
#define PIPELINE_LABEL ".Lflix"

typedef struct Symbol {
    const char *name;
    uint32_t hash; /* hash_bytes of the name. */
    uint8_t kind;  /* SymbolKind */
    uint8_t flags; /* SymbolFlag */
    uint16_t section;
    uint32_t block; /* For SYMBOL_CODE, the block that starts there; NONE if none does. */
    uint32_t value; /* A constant's value, or the address within the section. */
    Span span;      /* Its definition. */
} Symbol;

typedef struct Symbols {
    Symbol *at;
    uint32_t count, capacity;
    SymbolId *buckets;
    uint32_t bucket_count;
} Symbols;

/* NONE if there is none. */
SymbolId symbols_find(const Symbols *symbols, const char *name, size_t length);
SymbolId symbols_intern(Arena *arena, Symbols *symbols, const char *name, size_t length);

/* Asks for the memory that a look-up of a name with this hash_bytes will need. */
__attribute__((always_inline)) static inline void symbols_prefetch(const Symbols *symbols,
                                                                   uint32_t hash)
{
    if (symbols->buckets)
        __builtin_prefetch(&symbols->buckets[hash & (symbols->bucket_count - 1)]);
}

#endif
