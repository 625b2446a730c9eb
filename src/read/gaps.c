/* Directives that skip bytes or fill them with a pattern. */
#include "read/directive.h"

/* An argument that may be left out, or left empty. */
static int64_t number_or(Reader *reader, unsigned index, int64_t fallback)
{
    if (index < reader->arguments.count && reader->arguments.at[index].kind != ARGUMENT_EMPTY)
        argument_number(reader, &reader->arguments.at[index], &fallback);
    return fallback;
}

/* Layout will find the gap's size; the pattern is in the second argument. */
static void add_gap(Reader *reader, MarkKind kind, Sum amount, int64_t most, unsigned width)
{
    Data *data = &reader->program->data;
    const int64_t pattern = width ? number_or(reader, 1, 0) : 0;
    Gap gap = {.most = (uint32_t)MIN(MAX(most, 0), NONE), .datum = NONE};

    gap.span = statement_span(reader);
    gap.symbol = sum_split(reader, amount, &gap.number);
    const uint32_t mark = reader_mark(reader, kind, reader->gaps.count);
    if (pattern && reader->options->keep_data &&
        !(data->sections.at[reader->section].flags & SECTION_DEBUG)) {
        gap.datum = data->items.count;
        VEC_PUSH(
            reader->arena, data->items,
            (Datum){DATUM_FILL, 0, reader->section, 0, 0, data->bytes.count, NONE, 0, gap.span});
        VEC_PUSH(reader->scratch, reader->datum_marks, mark);
        emit_pattern(reader, &data->items.at[gap.datum], pattern, width);
    }
    VEC_PUSH(reader->scratch, reader->gaps, gap);
}

static void add_variable_gap(Reader *reader, MarkKind kind, Sum amount)
{
    sum_observe(reader, amount, USE_TARGET, false);
    add_gap(reader, kind, amount, 0, 1);
    reader->sections.at[reader->section].run++;
    reader->sections.at[reader->section].last = NONE;
}

void gap_space(Reader *reader)
{
    const Argument *amount = reader->arguments.at;
    const Sum size = sum_reduce(reader, argument_sum(reader, amount), amount->span);
    const int64_t pattern = number_or(reader, 1, 0);

    if (sum_is_number(size))
        emit_pattern(reader, emit_datum(reader, DATUM_FILL, size.number, statement_span(reader)),
                     pattern, 1);
    else if (reader->section == reader->absolute_section)
        argument_number(reader, amount, &(int64_t){0}); /* The labels after it cannot wait. */
    else
        add_variable_gap(reader, MARK_SPACE, size);
}

void gap_fill(Reader *reader)
{
    const int64_t repeats = number_or(reader, 0, 0), asked = number_or(reader, 1, 1);
    const int64_t width = MIN(MAX(asked, 0), 8), pattern = (uint32_t)number_or(reader, 2, 0);
    const int64_t size = MIN(MAX(repeats, 0), NONE) * width;

    emit_pattern(reader, emit_datum(reader, DATUM_FILL, size, statement_span(reader)), pattern,
                 (unsigned)width);
}

static void align(Reader *reader, int64_t alignment, int64_t most, unsigned width)
{
    SectionState *state = &reader->sections.at[reader->section];
    Section *section = &reader->program->data.sections.at[reader->section];

    if (alignment < 0 || alignment > SECTION_SIZE_LIMIT || alignment & (alignment - 1)) {
        READ_ERROR(reader, RULE_SYNTAX, statement_span(reader),
                   "an alignment is a power of two, up to 2^30");
        return;
    }
    if (alignment <= 1)
        return;
    const uint32_t padding = (0 - state->size) & (uint32_t)(alignment - 1);
    section->alignment = MAX(section->alignment, (uint32_t)alignment);
    if (state->run)
        state->run++;
    else if (most <= 0 || padding <= most)
        state->size += padding;
    add_gap(reader, MARK_ALIGN, sum_number(alignment), most, width);
}

void gap_align(Reader *reader)
{
    const unsigned parameter = reader->directive->parameter;
    int64_t alignment = number_or(reader, 0, 0);

    if (parameter & ALIGN_POWER)
        alignment = alignment >= 0 && alignment < 32 ? INT64_C(1) << alignment : -1;
    align(reader, alignment, number_or(reader, 2, 0), parameter & (ALIGN_POWER - 1));
}

void gap_org(Reader *reader)
{
    if (reader->section == reader->absolute_section) {
        section_offset(reader);
        return;
    }
    const Sum address = argument_sum(reader, reader->arguments.at);

    protect(reader, reader->section, 0, reader->program->bundles.count);
    add_variable_gap(reader, MARK_ORG, address);
}

void gap_common(Reader *reader)
{
    const int64_t size = number_or(reader, 1, 0);
    const int64_t natural = size >= 16 ? 16 : size >= 8 ? 8 : size >= 4 ? 4 : size >= 2 ? 2 : 1;
    const int64_t alignment = number_or(reader, 2, natural);
    const uint16_t outer = reader->section;

    if (!argument_is_name(reader, reader->arguments.at) || reader->faulty)
        return;
    const SymbolId id = name_at(reader, reader->arguments.at->span);
    const uint16_t common = section_named(reader, "COMMON", strlen("COMMON"));
    if (name_is_defined(reader, id) && reader_symbol(reader, id)->section == common)
        return;
    if (reader->directive->parameter != COMMON_LOCAL && !(reader->names.at[id].uses & USE_LOCAL))
        reader_symbol(reader, id)->flags |= SYMBOL_GLOBAL | SYMBOL_WEAK;
    reader->section = common;
    align(reader, alignment, 0, 0);
    name_define(reader, reader->arguments.at->span);
    emit_pattern(reader, emit_datum(reader, DATUM_FILL, size, statement_span(reader)), 0, 1);
    reader->section = outer;
}
