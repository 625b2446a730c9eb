/* Labels and assigned symbols. A name that the text may reuse (`1:`, `.`, a symbol set twice)
 * becomes a series of symbols "NAME:N", numbered in the order of the text. */
#include "read/directive.h"

SymbolId name_intern(Reader *reader, const char *text, size_t length)
{
    const SymbolId id = symbols_intern(reader->arena, &reader->program->symbols, text, length);

    if (id == reader->names.count) {
        VEC_PUSH(reader->scratch, reader->names, (Name){NONE, NONE, NONE, 0, NONE, NONE, 0});
        reader_symbol(reader, id)->block = NONE;
    }
    return id;
}

static SymbolId name_in_series(Reader *reader, const char *text, size_t length, uint32_t number)
{
    reader->spelling.count = 0;
    text_add(&reader->spelling, text, length);
    text_char(&reader->spelling, ':');
    text_number(&reader->spelling, number);
    return name_intern(reader, reader->spelling.at, reader->spelling.count);
}

static SymbolId newest_version(const Reader *reader, SymbolId first)
{
    const Name *name = &reader->names.at[first];

    return name->assignment != NONE && name->content != NONE ? name->content : first;
}

SymbolId name_at(Reader *reader, Span span)
{
    return newest_version(reader,
                          name_intern(reader, reader_text(reader, span), span_length(span)));
}

bool name_is_defined(const Reader *reader, SymbolId symbol)
{
    return reader->names.at[symbol].mark != NONE || reader->names.at[symbol].assignment != NONE;
}

/* The last definition of a numeric label (step 0), the next (1), or NONE if there is no last. */
static SymbolId numeric_label(Reader *reader, Span digits, uint32_t step, bool defining)
{
    while (span_length(digits) > 1 && *reader_text(reader, digits) == '0')
        digits.begin++;
    const char *text = reader_text(reader, digits);
    const SymbolId numeral =
        symbols_intern(reader->scratch, &reader->numerals, text, span_length(digits));
    const uint32_t number = reader->numerals.at[numeral].value + step;

    if (number == 0)
        return NONE;
    reader->numerals.at[numeral].value += defining;
    const SymbolId id = name_in_series(reader, text, span_length(digits), number);
    reader_symbol(reader, id)->flags |= SYMBOL_NUMERIC;
    return id;
}

static void place_label(Reader *reader, SymbolId id, Span span)
{
    const SectionState *section = &reader->sections.at[reader->section];
    Symbol *symbol = reader_symbol(reader, id);
    Name *name = &reader->names.at[id];

    symbol->kind = reader->section == reader->literal_section ? SYMBOL_LITERAL : SYMBOL_DATA;
    symbol->section = reader->section;
    symbol->value = section->size;
    symbol->span = span;
    name->mark = reader_mark(reader, MARK_LABEL, id);
    name->before = section->last;
    name->run = section->run;
}

static bool is_here(const Reader *reader, Span span)
{
    return span_length(span) == 1 && *reader_text(reader, span) == '.';
}

/* In a condition, `.` must leave no label behind, as the flat text will not have one. */
static SymbolId passing_label(Reader *reader)
{
    const SymbolId id = name_intern(reader, ".", 1);

    reader_symbol(reader, id)->section = reader->section;
    reader_symbol(reader, id)->value = reader->sections.at[reader->section].size;
    reader->names.at[id].run = reader->sections.at[reader->section].run;
    reader->names.at[id].mark = 0;
    return id;
}

/* Between .struct and the next section, the current place is a plain number. */
static Sum absolute_place(Reader *reader)
{
    reader->names_here = true;
    return sum_number(reader->sections.at[reader->section].size);
}

Sum name_value(Reader *reader, Span span)
{
    if (is_here(reader, span) && reader->section == reader->absolute_section)
        return absolute_place(reader);
    if (is_here(reader, span) && reader->evaluating)
        return sum_symbol(passing_label(reader));
    if (is_here(reader, span)) {
        const SymbolId here = numeric_label(reader, span, 1, true);

        place_label(reader, here, span);
        reader->names_here = true;
        return sum_symbol(here);
    }
    const SymbolId first = name_intern(reader, reader_text(reader, span), span_length(span));
    Sum value = sum_symbol(newest_version(reader, first));
    const uint32_t assignment = reader->names.at[value.symbol].assignment;

    if (assignment != NONE && sum_is_number(reader->assignments.at[assignment].sum))
        value = reader->assignments.at[assignment].sum;
    else if (assignment != NONE)
        reader->assignments.at[assignment].referenced = true;
    if (!reader->directive && !reader->evaluating)
        counter_named(reader, first, span, value);
    return value;
}

Sum name_numeric(Reader *reader, Span span)
{
    const Span digits = {span.begin, span.end - 1};
    const bool forward = reader->program->source.text[digits.end] == 'f';
    const SymbolId id = numeric_label(reader, digits, forward, false);

    if (id == NONE) {
        READ_ERROR(reader, RULE_SYNTAX, span, "no label '%.*s:' comes before this line",
                   QUOTED(reader, digits));
        return sum_number(0);
    }
    if (forward && !span_length(reader_symbol(reader, id)->span))
        reader_symbol(reader, id)->span = span;
    return sum_symbol(id);
}

static void report_redefinition(Reader *reader, SymbolId id, Span span)
{
    Diagnostic *error =
        READ_ERROR(reader, RULE_SYNTAX, span, "'%.*s' is already defined", QUOTED(reader, span));

    diagnostic_note(reader->diagnostics, error, &reader->program->source,
                    reader_symbol(reader, id)->span, "the first definition is here");
}

/* The assembler lets a label be repeated at the same place. */
static bool is_label_here(const Reader *reader, SymbolId id)
{
    const Symbol *symbol = reader_symbol(reader, id);
    const SectionState *section = &reader->sections.at[reader->section];

    return reader->names.at[id].mark != NONE && symbol->section == reader->section &&
           symbol->value == section->size && reader->names.at[id].run == section->run;
}

void name_define(Reader *reader, Span span)
{
    const bool colon = reader->program->source.text[span.end - 1] == ':';
    const Span name = span_trim(reader, (Span){span.begin, span.end - colon});
    const bool numeric = digit_value(*reader_text(reader, name)) < 10;

    if (reader->section == reader->absolute_section && !numeric) {
        name_assign(reader, name, absolute_place(reader), true);
        reader->names_here = false; /* That was the label's doing, not the next statement's. */
        return;
    }
    const SymbolId id = numeric ? numeric_label(reader, name, 1, true) : name_at(reader, name);
    if (!name_is_defined(reader, id))
        place_label(reader, id, span);
    else if (!is_label_here(reader, id))
        report_redefinition(reader, id, name);
}

void name_assign(Reader *reader, Span span, Sum sum, bool fixed)
{
    const uint32_t known = reader->names.count;
    const SymbolId first = name_intern(reader, reader_text(reader, span), span_length(span));
    SymbolId id = newest_version(reader, first);
    const uint32_t old = reader->names.at[id].assignment;
    Assignment assignment = {id, sum, 1, fixed, .referenced = id < known && old == NONE};

    if (name_is_defined(reader, id) &&
        (old == NONE || fixed || reader->assignments.at[old].fixed)) {
        report_redefinition(reader, id, span);
        return;
    }
    reader->names.at[first].uses |= old == NONE ? 0 : USE_SET_AGAIN;
    if (sum_is_number(sum) && !reader->names_here)
        counter_set(reader, first, statement_span(reader));
    else
        reader->next_flags |= BUNDLE_LEADS;
    if (old != NONE && !reader->assignments.at[old].referenced) {
        reader->assignments.at[old].sum = sum;
        return;
    }
    if (old != NONE) { /* What referred to the old value keeps it. */
        assignment.version = reader->assignments.at[old].version + 1;
        id = name_in_series(reader, reader_text(reader, span), span_length(span),
                            assignment.version);
        assignment.symbol = reader->names.at[first].content = id;
    }
    reader->names.at[id].assignment = reader->assignments.count;
    reader_symbol(reader, id)->span = span;
    VEC_PUSH(reader->scratch, reader->assignments, assignment);
}

static void resolve_assignment(Reader *reader, Assignment *assignment)
{
    Data *data = &reader->program->data;
    Symbol *symbol = reader_symbol(reader, assignment->symbol);
    const Sum sum = assignment->sum = sum_reduce(reader, assignment->sum, symbol->span);

    if (sum_is_number(sum)) {
        symbol->kind = SYMBOL_CONSTANT;
        symbol->value = (uint32_t)sum.number;
        return;
    }
    symbol->kind = SYMBOL_EXPRESSION;
    symbol->value = data->terms.count;
    VEC_PUSH(reader->arena, data->terms, (Term){sum, sum_number(0), OPERATOR_ADD, 1});
    const unsigned uses = (reader->names.at[assignment->symbol].uses & USE_REFERENCES) |
                          (symbol->flags & SYMBOL_GLOBAL ? USE_ADDRESS : 0);
    if (uses && !(uses & ~(unsigned)(USE_DEBUG | USE_FRAME)))
        sum_use(reader, sum, uses);
    else
        sum_observe(reader, sum, uses | USE_TARGET, false);
}

/* A section's name stands for its start, which is its first mark. */
static void define_section_names(Reader *reader)
{
    const Program *program = reader->program;
    bool *seen = NEW(reader->scratch, bool, reader->sections.count);

    for (uint32_t i = 0; i < reader->marks.count; i++) {
        const uint16_t section = reader->marks.at[i].section;

        if (seen[section])
            continue;
        seen[section] = true;
        const char *name = program->data.sections.at[section].name;
        const SymbolId id = symbols_find(&program->symbols, name, strlen(name));
        if (id != NONE && *name == '.' && !name_is_defined(reader, id)) {
            reader->names.at[id].mark = i;
            reader_symbol(reader, id)->kind = SYMBOL_DATA;
            reader_symbol(reader, id)->section = section;
        }
    }
}

void names_resolve(Reader *reader)
{
    define_section_names(reader);
    for (uint32_t i = 0; i < reader->assignments.count; i++) {
        reader->faulty = false;
        resolve_assignment(reader, &reader->assignments.at[i]);
    }
    for (SymbolId id = 0; reader->numerals.count && id < reader->names.count; id++) {
        const Symbol *symbol = reader_symbol(reader, id);

        if (symbol->flags & SYMBOL_NUMERIC && symbol->kind == SYMBOL_UNDEFINED && !reader->stopped)
            READ_ERROR(reader, RULE_SYNTAX, symbol->span, "no label '%.*s:' comes after this line",
                       (int)strcspn(symbol->name, ":"), symbol->name);
    }
}

void names_finish(Reader *reader)
{
    for (uint32_t i = 0; i < reader->assignments.count; i++) {
        const Assignment *assignment = &reader->assignments.at[i];
        const Sum sum = assignment->sum;

        if (sum.symbol == NONE || reader->names.at[sum.symbol].mark == NONE)
            continue;
        const Symbol *label = reader_symbol(reader, sum.symbol);
        Symbol *alias = reader_symbol(reader, assignment->symbol);
        alias->kind = label->kind;
        alias->section = label->section;
        alias->value = label->value + (uint32_t)sum.number;
        alias->block = sum.number ? NONE : label->block;
    }
    for (SymbolId id = 0; id < reader->names.count; id++)
        if (reader->names.at[id].uses & USE_ADDRESS)
            reader_symbol(reader, id)->flags |= SYMBOL_ADDRESS_TAKEN;
}
