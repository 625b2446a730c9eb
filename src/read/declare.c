/* Directives that describe symbols and code, and emit nothing. */
#include "read/directive.h"

Span directive_text(const Reader *reader)
{
    return reader->arguments.count ? reader->arguments.at[0].span
                                   : (Span){reader->head.end, reader->head.end};
}

bool argument_is_name(Reader *reader, const Argument *argument)
{
    if (argument->kind != ARGUMENT_NAME)
        READ_ERROR(reader, RULE_SYNTAX, argument->span, "expected a symbol's name, not '%.*s'",
                   QUOTED(reader, argument->span));
    return argument->kind == ARGUMENT_NAME;
}

void declare_binding(Reader *reader, const Argument *argument)
{
    if (argument->kind == ARGUMENT_EMPTY || !argument_is_name(reader, argument))
        return;
    const SymbolId id = name_at(reader, argument->span);
    Symbol *symbol = reader_symbol(reader, id);

    symbol->flags |= reader->directive->parameter;
    if (reader->directive->parameter == BINDING_LOCAL) {
        symbol->flags &= (uint8_t) ~(SYMBOL_GLOBAL | SYMBOL_WEAK);
        reader->names.at[id].uses |= USE_LOCAL;
    }
}

void declare_type(Reader *reader)
{
    Span rest = directive_text(reader);
    const Span name = span_take_word(reader, &rest);
    Span type = span_take_word(reader, &rest);

    if (!span_length(type)) {
        READ_ERROR(reader, RULE_SYNTAX, reader->head, "'.type' needs a symbol and its type");
        return;
    }
    type.begin += strchr("@%\"", *reader_text(reader, type)) != NULL;
    type.end -= span_length(type) && reader->program->source.text[type.end - 1] == '"';
    if (span_is(reader, type, "function") || span_is(reader, type, "STT_FUNC")) {
        const SymbolId id = name_at(reader, name);

        reader_symbol(reader, id)->flags |= SYMBOL_FUNCTION;
    }
}

void declare_value(Reader *reader)
{
    const Argument *arguments = reader->arguments.at;

    if (!argument_is_name(reader, &arguments[0]))
        return;
    if (span_is(reader, arguments[0].span, ".")) {
        reader->arguments.at[0] = arguments[1];
        reader->arguments.count = 1;
        reader->next_flags |= BUNDLE_LEADS;
        gap_org(reader);
        return;
    }
    const Sum sum = sum_reduce(reader, argument_sum(reader, &arguments[1]), arguments[1].span);
    name_assign(reader, arguments[0].span, sum, reader->directive->parameter == ASSIGN_FIXED);
}

void declare_aside(Reader *reader)
{
    reader_aside(reader, statement_span(reader), (AsideKind)reader->directive->parameter);
}

/* Takes the region's name off `name`, without any "no-". REGION_COUNT after an error. */
static RegionKind region_named(Reader *reader, Span *name, bool *on)
{
    static const char *const names[REGION_COUNT] = {
        "transform", "schedule", "longcalls", "literal", "literal_prefix", "absolute-literals",
        "density",   "freeregs", "generics",  "relax",   "target-align"};
    Span rest = directive_text(reader);

    *name = span_take_word(reader, &rest);
    *on = span_length(*name) < 3 || memcmp(reader_text(reader, *name), "no-", 3) != 0;
    const Span bare = {name->begin + (*on ? 0 : 3), name->end};
    for (unsigned kind = 0; kind < REGION_COUNT; kind++)
        if (span_is(reader, bare, names[kind]))
            return (RegionKind)kind;
    READ_ERROR(reader, RULE_SYNTAX, span_length(*name) ? *name : reader->head,
               "'%.*s' takes a region's name, such as no-transform or longcalls",
               QUOTED(reader, reader->head));
    return REGION_COUNT;
}

void declare_begin(Reader *reader)
{
    Span name;
    bool on;
    const RegionKind kind = region_named(reader, &name, &on);
    /* Old assemblers had two other names for `transform`. */
    const unsigned mode = kind == REGION_GENERICS || kind == REGION_RELAX ? REGION_TRANSFORM : kind;

    if (kind == REGION_COUNT)
        return;
    VEC_PUSH(reader->scratch, reader->regions,
             (OpenRegion){name, (uint8_t)kind, reader->modes, reader->section});
    if (kind == REGION_LITERAL && on)
        reader->section = section_of_literals(reader);
    reader->modes = (uint16_t)((reader->modes & ~(1U << mode)) | (unsigned)on << mode);
}

void declare_end(Reader *reader)
{
    Span name;
    bool on;

    if (!reader->arguments.count) { /* Alone, it ends the file. */
        reader->ended = true;
        return;
    }
    const RegionKind kind = region_named(reader, &name, &on);
    if (kind == REGION_COUNT)
        return;
    if (!reader->regions.count) {
        READ_ERROR(reader, RULE_SYNTAX, name, "there is no '.begin %.*s' to end",
                   QUOTED(reader, name));
        return;
    }
    const OpenRegion region = reader->regions.at[--reader->regions.count];
    reader->modes = region.outer;
    if (region.kind == REGION_LITERAL)
        reader->section = region.section;
    if (region.kind != kind)
        READ_ERROR(reader, RULE_SYNTAX, name, "the region to end here is '%.*s'",
                   QUOTED(reader, region.name));
}

void declare_failure(Reader *reader)
{
    const Span text = directive_text(reader);

    reader->spelling.count = 0;
    strings_decode(reader, text, 0, &reader->spelling);
    READ_ERROR(reader, RULE_SYNTAX, statement_span(reader), "%.200s",
               reader->spelling.count ? text_string(&reader->spelling)
                                      : "the file stops its own assembly here");
}

/* The linker patches the bytes at an address, so the instruction there must stay. */
void declare_relocation(Reader *reader)
{
    Sum place = argument_sum(reader, &reader->arguments.at[0]);

    place.number += place.number >= 0 && place.number < INT32_MAX;
    sum_observe(reader, place, USE_ADDRESS, false);
    if (reader->arguments.count > 2)
        sum_observe(reader, argument_sum(reader, &reader->arguments.at[2]), USE_ADDRESS, false);
}
