/* Directives that spell data out. */
#include "read/directive.h"

#include <locale.h>
#include <stdlib.h>

enum { WORD_LEB_BYTES = 5 };

static bool is_kept(const Reader *reader)
{
    return reader->options->keep_data &&
           !(reader->program->data.sections.at[reader->section].flags & SECTION_DEBUG);
}

/* The run of data that the section's next bytes belong to. */
static Mark *data_mark(Reader *reader)
{
    const Mark *last = &reader->marks.at[reader->marks.count - 1];

    if (last->kind != MARK_DATA || last->section != reader->section ||
        last->bundle != reader->program->bundles.count)
        reader_mark(reader, MARK_DATA, 0);
    return &reader->marks.at[reader->marks.count - 1];
}

Datum *emit_datum(Reader *reader, DatumKind kind, int64_t size, Span span)
{
    SectionState *section = &reader->sections.at[reader->section];
    Data *data = &reader->program->data;

    if (size > SECTION_SIZE_LIMIT - (int64_t)section->size) {
        READ_ERROR(reader, RULE_LIMIT, span, "a section may hold %d MiB at most",
                   SECTION_SIZE_LIMIT >> 20);
        return NULL;
    }
    if (size <= 0)
        return NULL;
    Mark *mark = data_mark(reader);
    const Datum datum = {
        (uint8_t)kind, 0, reader->section, mark->value, (uint32_t)size, data->bytes.count, NONE, 0,
        span};
    mark->value += datum.size;
    mark->bytes += datum.size;
    section->size += datum.size;
    section->last = NONE;
    if (!is_kept(reader))
        return NULL;
    VEC_PUSH(reader->arena, data->items, datum);
    VEC_PUSH(reader->scratch, reader->datum_marks, reader->marks.count - 1);
    return &data->items.at[data->items.count - 1];
}

static void emit_bytes(Reader *reader, const void *bytes, uint32_t size, Span span)
{
    Data *data = &reader->program->data;
    Datum *datum = emit_datum(reader, DATUM_BYTES, size, span);
    const uint32_t *marks = reader->datum_marks.at, count = data->items.count;

    if (!datum)
        return;
    VEC_RESERVE(reader->arena, data->bytes, size);
    memcpy(data->bytes.at + data->bytes.count, bytes, size);
    data->bytes.count += size;
    if (count > 1 && datum[-1].kind == DATUM_BYTES && marks[count - 2] == marks[count - 1] &&
        datum[-1].address + datum[-1].size == datum->address) {
        datum[-1].size += size;
        datum[-1].span.end = span.end;
        reader->datum_marks.count = --data->items.count;
    }
}

static void little_endian(int64_t number, uint8_t *bytes, unsigned width)
{
    for (unsigned i = 0; i < width; i++)
        bytes[i] = (uint8_t)(i < 8 ? (uint64_t)number >> 8 * i : number < 0 ? UINT8_MAX : 0);
}

void emit_pattern(Reader *reader, Datum *datum, int64_t number, unsigned width)
{
    Data *data = &reader->program->data;

    if (!datum)
        return;
    datum->width = (uint8_t)width;
    VEC_RESERVE(reader->arena, data->bytes, width);
    little_endian(number, data->bytes.at + data->bytes.count, width);
    data->bytes.count += width;
}

static void emit_symbolic(Reader *reader, DatumKind kind, Sum sum, unsigned size, Span span)
{
    Data *data = &reader->program->data;
    const Mark last = reader->marks.at[reader->marks.count - 1];

    if (data->sections.at[reader->section].flags & (SECTION_DEBUG | SECTION_UNWIND))
        sum_use(reader, sum, reader->sections.at[reader->section].use);
    else
        sum_observe(reader, sum, USE_ADDRESS, size >= sizeof(uint32_t));
    if (last.kind == MARK_LABEL && last.section == reader->section)
        reader->names.at[last.value].content = sum.symbol;
    Datum *datum = emit_datum(reader, kind, size, span);
    if (datum)
        datum->symbol = sum_split(reader, sum, &datum->addend);
    else if (data->sections.at[reader->section].flags & SECTION_DEBUG && sum.term != NONE &&
             sum.term + 1 == data->terms.count)
        data->terms.count--;
}

static Sum item_sum(Reader *reader, const Argument *argument)
{
    return argument->kind == ARGUMENT_EMPTY ? sum_number(0) : argument_sum(reader, argument);
}

static void emit_sum(Reader *reader, Sum sum, Span span)
{
    const unsigned width = reader->directive->parameter;
    uint8_t bytes[16];

    if (sum_is_number(sum)) {
        little_endian(sum.number, bytes, width);
        emit_bytes(reader, bytes, width, span);
    } else {
        emit_symbolic(reader, DATUM_VALUE, sum, width, span);
    }
}

void emit_integer(Reader *reader, const Argument *argument)
{
    emit_sum(reader, item_sum(reader, argument), argument->span);
}

void emit_leb(Reader *reader, const Argument *argument)
{
    const Sum sum = item_sum(reader, argument);
    const bool is_signed = reader->directive->parameter;
    const uint64_t sign = is_signed && sum.number < 0 ? UINT64_MAX : 0;
    uint8_t bytes[10];
    unsigned count = 0;

    if (!sum_is_number(sum)) {
        emit_symbolic(reader, DATUM_LEB, sum, WORD_LEB_BYTES, argument->span);
        return;
    }
    for (uint64_t rest = (uint64_t)sum.number ^ sign;; rest >>= 7) {
        const bool last = rest < (is_signed ? 0x40U : 0x80U);

        bytes[count++] = (uint8_t)(((rest ^ sign) & 0x7f) | (last ? 0 : 0x80));
        if (last)
            break;
    }
    emit_bytes(reader, bytes, count, argument->span);
}

void strings_decode(const Reader *reader, Span span, unsigned terminators, Text *out)
{
    const char *at = reader_text(reader, span), *end = at + span_length(span);

    while ((at = memchr(at, '"', (size_t)(end - at)))) {
        for (at++; at < end && *at != '"';)
            text_char(out, (char)string_character(&at, end));
        at += at < end;
    }
    text_add(out, "", terminators);
}

static bool argument_is_string(Reader *reader, const Argument *argument)
{
    if (argument->kind != ARGUMENT_STRING)
        READ_ERROR(reader, RULE_SYNTAX, argument->span, "expected a string, not '%.*s'",
                   QUOTED(reader, argument->span));
    return argument->kind == ARGUMENT_STRING;
}

void emit_strings(Reader *reader, const Argument *argument)
{
    if (argument->kind == ARGUMENT_EMPTY || !argument_is_string(reader, argument))
        return;
    reader->spelling.count = 0;
    strings_decode(reader, argument->span, reader->directive->parameter, &reader->spelling);
    emit_bytes(reader, reader->spelling.at, reader->spelling.count, argument->span);
}

void emit_literal(Reader *reader, const Argument *argument)
{
    Data *data = &reader->program->data;
    const uint16_t outer = reader->section;
    const bool is_label = reader->argument_count == 1;
    const Sum sum = is_label ? sum_number(0) : argument_sum(reader, argument);

    reader->section = section_of_literals(reader);
    const SectionState *pool = &reader->sections.at[reader->section];
    if (!is_label && sum_is_number(sum) && pool->run == 0)
        VEC_PUSH(reader->arena, data->literals, (Literal){pool->size, (uint32_t)sum.number});
    if (!is_label)
        emit_sum(reader, sum, argument->span);
    else if (argument_is_name(reader, argument))
        name_define(reader, argument->span);
    reader->section = outer;
}

/* A caller of the library may have chosen a locale with a decimal comma. */
static bool parse_float(Reader *reader, const char *text, unsigned width, uint64_t *bits)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *end;

    if (!plain)
        arena_fail(reader->arena);
    const locale_t outer = uselocale(plain);
    const float narrow = strtof(text, &end);
    const double wide = strtod(text, &end);
    uint32_t word;
    uselocale(outer);
    freelocale(plain);
    memcpy(&word, &narrow, sizeof word);
    memcpy(bits, &wide, sizeof wide);
    *bits = width == sizeof word ? word : *bits;
    return end != text && !*end;
}

void emit_floats(Reader *reader)
{
    for (Span rest = directive_text(reader); rest.begin < rest.end && !reader->faulty;) {
        const Span field = span_take_field(reader, &rest);
        const char *text = reader_text(reader, field);
        /* The assembler allows a prefix such as 0f or 0d. */
        const unsigned prefix =
            span_length(field) > 2 && text[0] == '0' && strchr("fFdDrRsS", text[1]) ? 2 : 0;
        uint64_t bits;

        reader->spelling.count = 0;
        text_add(&reader->spelling, text + prefix, span_length(field) - prefix);
        if (parse_float(reader, text_string(&reader->spelling), reader->directive->parameter,
                        &bits))
            emit_sum(reader, sum_number((int64_t)bits), field);
        else
            READ_ERROR(reader, RULE_SYNTAX, field, "'%.*s' is not a floating-point number",
                       QUOTED(reader, field));
    }
}

void emit_file(Reader *reader)
{
    const Argument *arguments = reader->arguments.at;
    int64_t skip = 0, count = 0;

    if (!argument_is_string(reader, arguments) ||
        (reader->arguments.count > 1 && !argument_number(reader, &arguments[1], &skip)) ||
        (reader->arguments.count > 2 && !argument_number(reader, &arguments[2], &count)))
        return;
    const Source *file =
        include_load(reader, arguments->span, reader->program->source.name, arguments->span);
    if (!file)
        return;
    if (skip < 0 || count < 0 || skip > file->size || count > file->size - skip)
        READ_ERROR(reader, RULE_SYNTAX, arguments->span, "the file has only %u byte%s", file->size,
                   plural(file->size));
    else
        emit_bytes(reader, file->text + skip, (uint32_t)(count ? count : file->size - skip),
                   arguments->span);
}
