/* The directives, and the sections and data that they make. */
#ifndef READ_DIRECTIVE_H
#define READ_DIRECTIVE_H

#include "read/reader.h"

/* How the scanner reads the rest of the statement. */
typedef enum Syntax {
    SYNTAX_EXPRESSIONS,
    SYNTAX_TEXT,
    SYNTAX_EXPANDED, /* Not at all: expand.c takes over. */
} Syntax;

/* The parameter of a SYNTAX_EXPANDED directive. */
typedef enum Expander {
    EXPAND_MACRO,
    EXPAND_END_MACRO,
    EXPAND_EXIT_MACRO,
    EXPAND_PURGE,
    EXPAND_REPEAT,
    EXPAND_EACH,
    EXPAND_EACH_CHARACTER,
    EXPAND_END_REPEAT,
    EXPAND_INCLUDE,
    EXPAND_ELSE,
    EXPAND_ELSE_IF,
    EXPAND_END_IF,
    EXPAND_IF, /* The conditions, from here on. */
    EXPAND_IF_ZERO,
    EXPAND_IF_NEGATIVE,
    EXPAND_IF_NOT_NEGATIVE,
    EXPAND_IF_POSITIVE,
    EXPAND_IF_NOT_POSITIVE,
    EXPAND_IF_DEFINED,
    EXPAND_IF_UNDEFINED,
    EXPAND_IF_BLANK,
    EXPAND_IF_NOT_BLANK,
    EXPAND_IF_SAME,
    EXPAND_IF_DIFFERENT,
} Expander;

struct Directive {
    const char *name;
    void (*end)(Reader *reader);                            /* Gets the arguments that are kept. */
    void (*item)(Reader *reader, const Argument *argument); /* Takes each as it is parsed. */
    uint8_t syntax;                                         /* Syntax */
    uint8_t parameter;
    uint8_t least, most; /* Arguments; `most` is not checked if it is 0. */
};

/* directives.c */
const Directive *directive_find(const char *name, size_t length);
/* Begins a statement, whether it is a directive or not. */
Syntax directive_start(Reader *reader, Span head);
/* Begins NAME = VALUE, or NAME == VALUE. */
void directive_assign(Reader *reader, Span name, bool fixed);
void directive_end(Reader *reader);

/* declare.c */
/* The text of a SYNTAX_TEXT directive; empty if it has none. */
Span directive_text(const Reader *reader);
bool argument_is_name(Reader *reader, const Argument *argument);
void declare_binding(Reader *reader, const Argument *argument);
void declare_type(Reader *reader);
void declare_value(Reader *reader);
void declare_aside(Reader *reader);
void declare_begin(Reader *reader);
void declare_end(Reader *reader);
void declare_failure(Reader *reader);
void declare_relocation(Reader *reader);
enum { BINDING_LOCAL = 0, ASSIGN_FIXED = 1 };

/* sections.c */
uint16_t section_named(Reader *reader, const char *name, size_t length);
uint16_t section_of_literals(Reader *reader);
void section_standard(Reader *reader);
void section_switch(Reader *reader);
void section_subsection(Reader *reader);
void section_absolute(Reader *reader);
/* Moves to an offset in the absolute section. */
void section_offset(Reader *reader);
void section_pop(Reader *reader);
void section_previous(Reader *reader);
enum { SECTION_PUSHED = 1 };

/* emit.c */
void emit_integer(Reader *reader, const Argument *argument);
void emit_leb(Reader *reader, const Argument *argument);
void emit_strings(Reader *reader, const Argument *argument);
void emit_literal(Reader *reader, const Argument *argument);
void emit_floats(Reader *reader);
void emit_file(Reader *reader);
/* Adds `size` bytes to the section, and returns their datum, or NULL if data is not kept. */
Datum *emit_datum(Reader *reader, DatumKind kind, int64_t size, Span span);
/* Makes a datum repeat a number of `width` bytes. */
void emit_pattern(Reader *reader, Datum *datum, int64_t number, unsigned width);
/* The bytes of adjacent string literals, and then `terminators` NULs. */
void strings_decode(const Reader *reader, Span span, unsigned terminators, Text *out);

/* gaps.c */
void gap_space(Reader *reader);
void gap_fill(Reader *reader);
void gap_align(Reader *reader);
void gap_org(Reader *reader);
void gap_common(Reader *reader);
enum { SECTION_SIZE_LIMIT = 1 << 30, ALIGN_POWER = 0x80, COMMON_LOCAL = 1 };

/* include.c */
/* Reads a file from the -I folders, the current one or that of `beside`. NULL after an error. */
const Source *include_load(Reader *reader, Span quoted_name, const char *beside, Span span);

#endif
