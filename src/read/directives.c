/* The table of directives, and what is common to reading any of them. */
#include "read/directive.h"

#include <stdlib.h>

#define ITEMS(name, item, parameter)                                                               \
    {                                                                                              \
        name, NULL, item, SYNTAX_EXPRESSIONS, parameter, 0, 0                                      \
    }
#define VALUES(name, end, parameter, least, most)                                                  \
    {                                                                                              \
        name, end, NULL, SYNTAX_EXPRESSIONS, parameter, least, most                                \
    }
#define TEXT(name, end, parameter)                                                                 \
    {                                                                                              \
        name, end, NULL, SYNTAX_TEXT, parameter, 0, 0                                              \
    }
#define IGNORED(name) TEXT(name, NULL, 0)
#define EXPANDED(name, expander)                                                                   \
    {                                                                                              \
        name, NULL, NULL, SYNTAX_EXPANDED, EXPAND_##expander, 0, 0                                 \
    }

/* Sorted by name, without the dot. */
static const Directive directives[] = {
    ITEMS("2byte", emit_integer, 2),
    ITEMS("4byte", emit_integer, 4),
    ITEMS("8byte", emit_integer, 8),
    TEXT("abort", declare_failure, 0),
    IGNORED("addrsig"),
    IGNORED("addrsig_sym"),
    VALUES("align", gap_align, 1, 0, 3),
    ITEMS("ascii", emit_strings, 0),
    ITEMS("asciz", emit_strings, 1),
    IGNORED("attach_to_group"),
    VALUES("balign", gap_align, 1, 0, 3),
    VALUES("balignl", gap_align, 4, 0, 3),
    VALUES("balignw", gap_align, 2, 0, 3),
    TEXT("begin", declare_begin, 0),
    VALUES("bss", section_standard, 0, 0, 1),
    ITEMS("byte", emit_integer, 1),
    TEXT("cfi_adjust_cfa_offset", declare_aside, ASIDE_CFI),
    TEXT("cfi_def_cfa", declare_aside, ASIDE_CFI),
    TEXT("cfi_def_cfa_offset", declare_aside, ASIDE_CFI),
    TEXT("cfi_def_cfa_register", declare_aside, ASIDE_CFI),
    IGNORED("cfi_endproc"),
    TEXT("cfi_escape", declare_aside, ASIDE_CFI),
    IGNORED("cfi_label"),
    IGNORED("cfi_lsda"),
    TEXT("cfi_offset", declare_aside, ASIDE_CFI),
    IGNORED("cfi_personality"),
    IGNORED("cfi_personality_id"),
    TEXT("cfi_register", declare_aside, ASIDE_CFI),
    TEXT("cfi_rel_offset", declare_aside, ASIDE_CFI),
    TEXT("cfi_remember_state", declare_aside, ASIDE_CFI),
    TEXT("cfi_restore", declare_aside, ASIDE_CFI),
    TEXT("cfi_restore_state", declare_aside, ASIDE_CFI),
    IGNORED("cfi_return_column"),
    TEXT("cfi_same_value", declare_aside, ASIDE_CFI),
    IGNORED("cfi_sections"),
    IGNORED("cfi_signal_frame"),
    IGNORED("cfi_startproc"),
    TEXT("cfi_undefined", declare_aside, ASIDE_CFI),
    IGNORED("cfi_val_encoded_addr"),
    TEXT("cfi_val_offset", declare_aside, ASIDE_CFI),
    TEXT("cfi_window_save", declare_aside, ASIDE_CFI),
    VALUES("comm", gap_common, 0, 2, 3),
    VALUES("common", gap_common, 0, 2, 3),
    VALUES("data", section_standard, 0, 0, 1),
    ITEMS("dc", emit_integer, 2),
    ITEMS("dc.a", emit_integer, 4),
    ITEMS("dc.b", emit_integer, 1),
    ITEMS("dc.l", emit_integer, 4),
    ITEMS("dc.w", emit_integer, 2),
    TEXT("double", emit_floats, 8),
    IGNORED("eject"),
    EXPANDED("else", ELSE),
    EXPANDED("elseif", ELSE_IF),
    TEXT("end", declare_end, 0),
    IGNORED("endfunc"),
    EXPANDED("endif", END_IF),
    EXPANDED("endm", END_MACRO),
    EXPANDED("endr", END_REPEAT),
    VALUES("equ", declare_value, 0, 2, 2),
    VALUES("equiv", declare_value, ASSIGN_FIXED, 2, 2),
    VALUES("eqv", declare_value, ASSIGN_FIXED, 2, 2),
    TEXT("err", declare_failure, 0),
    TEXT("error", declare_failure, 0),
    EXPANDED("exitm", EXIT_MACRO),
    IGNORED("extern"),
    TEXT("file", declare_aside, ASIDE_FILE),
    VALUES("fill", gap_fill, 0, 1, 3),
    TEXT("float", emit_floats, 4),
    IGNORED("frame"),
    IGNORED("frequency"),
    IGNORED("func"),
    ITEMS("global", declare_binding, SYMBOL_GLOBAL),
    ITEMS("globl", declare_binding, SYMBOL_GLOBAL),
    IGNORED("gnu_attribute"),
    IGNORED("hidden"),
    ITEMS("hword", emit_integer, 2),
    IGNORED("ident"),
    EXPANDED("if", IF),
    EXPANDED("ifb", IF_BLANK),
    EXPANDED("ifc", IF_SAME),
    EXPANDED("ifdef", IF_DEFINED),
    EXPANDED("ifeq", IF_ZERO),
    EXPANDED("ifeqs", IF_SAME),
    EXPANDED("ifge", IF_NOT_NEGATIVE),
    EXPANDED("ifgt", IF_POSITIVE),
    EXPANDED("ifle", IF_NOT_POSITIVE),
    EXPANDED("iflt", IF_NEGATIVE),
    EXPANDED("ifnb", IF_NOT_BLANK),
    EXPANDED("ifnc", IF_DIFFERENT),
    EXPANDED("ifndef", IF_UNDEFINED),
    EXPANDED("ifne", IF),
    EXPANDED("ifnes", IF_DIFFERENT),
    EXPANDED("ifnotdef", IF_UNDEFINED),
    VALUES("incbin", emit_file, 0, 1, 3),
    EXPANDED("include", INCLUDE),
    ITEMS("int", emit_integer, 4),
    IGNORED("internal"),
    EXPANDED("irep", EACH),
    EXPANDED("irepc", EACH_CHARACTER),
    EXPANDED("irp", EACH),
    EXPANDED("irpc", EACH_CHARACTER),
    VALUES("lcomm", gap_common, COMMON_LOCAL, 2, 3),
    TEXT("line", declare_aside, ASIDE_LOC),
    IGNORED("list"),
    ITEMS("literal", emit_literal, 4),
    IGNORED("literal_position"),
    TEXT("ln", declare_aside, ASIDE_LOC),
    TEXT("loc", declare_aside, ASIDE_LOC),
    IGNORED("loc_mark_labels"),
    ITEMS("local", declare_binding, BINDING_LOCAL),
    ITEMS("long", emit_integer, 4),
    EXPANDED("macro", MACRO),
    IGNORED("noaltmacro"),
    IGNORED("nolist"),
    ITEMS("octa", emit_integer, 16),
    VALUES("offset", section_absolute, 0, 1, 1),
    VALUES("org", gap_org, 0, 1, 2),
    VALUES("p2align", gap_align, ALIGN_POWER | 1, 0, 3),
    VALUES("p2alignl", gap_align, ALIGN_POWER | 4, 0, 3),
    VALUES("p2alignw", gap_align, ALIGN_POWER | 2, 0, 3),
    TEXT("popsection", section_pop, 0),
    TEXT("previous", section_previous, 0),
    IGNORED("print"),
    IGNORED("protected"),
    IGNORED("psize"),
    EXPANDED("purgem", PURGE),
    TEXT("pushsection", section_switch, SECTION_PUSHED),
    ITEMS("quad", emit_integer, 8),
    VALUES("reloc", declare_relocation, 0, 2, 3),
    EXPANDED("rep", REPEAT),
    EXPANDED("rept", REPEAT),
    IGNORED("sbttl"),
    TEXT("section", section_switch, 0),
    VALUES("set", declare_value, 0, 2, 2),
    ITEMS("short", emit_integer, 2),
    TEXT("single", emit_floats, 4),
    IGNORED("size"),
    VALUES("skip", gap_space, 0, 1, 2),
    ITEMS("sleb128", emit_leb, true),
    VALUES("space", gap_space, 0, 1, 2),
    TEXT("stabd", declare_aside, ASIDE_LOC),
    TEXT("stabn", declare_aside, ASIDE_LOC),
    TEXT("stabs", declare_aside, ASIDE_LOC),
    ITEMS("string", emit_strings, 1),
    ITEMS("string8", emit_strings, 1),
    VALUES("struct", section_absolute, 0, 1, 1),
    VALUES("subsection", section_subsection, 0, 1, 1),
    IGNORED("symver"),
    VALUES("text", section_standard, 0, 0, 1),
    IGNORED("title"),
    TEXT("type", declare_type, 0),
    ITEMS("uleb128", emit_leb, false),
    IGNORED("version"),
    IGNORED("vtable_entry"),
    IGNORED("vtable_inherit"),
    IGNORED("warning"),
    ITEMS("weak", declare_binding, SYMBOL_GLOBAL | SYMBOL_WEAK),
    VALUES("weakref", declare_value, ASSIGN_FIXED, 2, 2),
    ITEMS("word", emit_integer, 4),
    VALUES("zero", gap_space, 0, 1, 2),
};

enum { NAME_LIMIT = 24 };

static int compare_name(const void *name, const void *directive)
{
    const char *wanted = name, *found = ((const Directive *)directive)->name;

    return *wanted != *found ? *wanted - *found : strcmp(wanted, found);
}

const Directive *directive_find(const char *name, size_t length)
{
    char lower[NAME_LIMIT] = {0};

    if (length > NAME_LIMIT || *name != '.')
        return NULL;
    for (size_t i = 1; i < length; i++)
        lower[i - 1] = lower_case(name[i]);
    return bsearch(lower, directives, COUNT_OF(directives), sizeof *directives, compare_name);
}

static void report_unknown(Reader *reader)
{
    const Span head = reader->head;
    const char *nearest = NULL;
    unsigned best = MIN(3, span_length(head) / 2);

    if (reader->options->unknown_is_barrier) {
        READ_WARNING(reader, RULE_UNKNOWN_OPCODE, head,
                     "unknown directive '%.*s'; no code is moved across it", QUOTED(reader, head));
        return;
    }
    Diagnostic *error =
        READ_ERROR(reader, RULE_SYNTAX, head, "unknown directive '%.*s'", QUOTED(reader, head));
    for (size_t i = 0; error && span_length(head) <= NAME_LIMIT && i < COUNT_OF(directives); i++) {
        const unsigned distance =
            edit_distance(reader_text(reader, head) + 1, span_length(head) - 1, directives[i].name,
                          strlen(directives[i].name));

        nearest = distance < best ? directives[i].name : nearest;
        best = MIN(best, distance);
    }
    if (nearest)
        READ_NOTE(reader, error, "did you mean '.%s'?", nearest);
}

Syntax directive_start(Reader *reader, Span head)
{
    static const Directive unknown = TEXT("", report_unknown, 0);

    if (*reader_text(reader, head) != '.') {
        reader->head = head;
        return SYNTAX_EXPRESSIONS;
    }
    const Directive *directive = directive_find(reader_text(reader, head), span_length(head));
    if (directive && directive->syntax == SYNTAX_EXPANDED && !reader->expanding) {
        reader->expand_from = head.begin;
        return SYNTAX_EXPANDED;
    }
    bundle_outside(reader, head, "directive");
    reader->head = head;
    reader->directive = directive && directive->syntax != SYNTAX_EXPANDED ? directive : &unknown;
    return (Syntax)reader->directive->syntax;
}

void directive_assign(Reader *reader, Span name, bool fixed)
{
    static const Directive assignments[] = {VALUES("=", declare_value, 0, 2, 2),
                                            VALUES("==", declare_value, ASSIGN_FIXED, 2, 2)};

    bundle_outside(reader, name, "directive");
    reader->head = name;
    reader->directive = &assignments[fixed];
}

void directive_end(Reader *reader)
{
    const Directive *directive = reader->directive;
    const uint32_t count = reader->argument_count;

    if (directive->end != declare_aside && directive->end != declare_value)
        reader->next_flags |= BUNDLE_LEADS;
    if (reader->faulty)
        return;
    if (count < directive->least)
        READ_ERROR(reader, RULE_SYNTAX, reader->head, "'%.*s' needs %u operand%s",
                   QUOTED(reader, reader->head), directive->least, plural(directive->least));
    else if (directive->most && count > directive->most)
        READ_ERROR(reader, RULE_SYNTAX, reader->arguments.at[directive->most].span,
                   "'%.*s' takes at most %u operand%s", QUOTED(reader, reader->head),
                   directive->most, plural(directive->most));
    else if (directive->end)
        directive->end(reader);
}
