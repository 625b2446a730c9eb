/* Builds the flat text, with the way back to the user's lines, and hands it to the parser. */
#include "read/expand.h"

static void publish(Expansion *expansion)
{
    Source *source = &expansion->reader->program->source;

    source_replace(source, text_string(&expansion->flat), expansion->flat.count);
}

/* Removes a last line that is blank, or else ends it. */
static void end_line(Expansion *expansion)
{
    Text *flat = &expansion->flat;
    uint32_t end = flat->count;

    while (end && is_blank(flat->at[end - 1]) && flat->at[end - 1] != '\n')
        end--;
    flat->count = end;
    expansion->parsed = MIN(expansion->parsed, end);
    if (end && flat->at[end - 1] != '\n')
        text_put(flat, expansion->newline);
}

void flat_begin(Expansion *expansion, Reader *reader, uint32_t already_read)
{
    const Source *source = &reader->program->source;
    const char *newline = memchr(source->text, '\n', source->size);

    *expansion = (Expansion){.reader = reader, .flat.arena = reader->arena, .parsed = already_read};
    expansion->newline = newline && newline > source->text && newline[-1] == '\r' ? "\r\n" : "\n";
    expansion->name.arena = expansion->operands.arena = reader->scratch;
    text_add(&expansion->flat, source->text, already_read);
    if (already_read > byte_order_mark(source))
        end_line(expansion);
    reader->expanding = reader->program->expanded = true;
}

static void add_origin(Expansion *expansion, Place place)
{
    Source *source = &expansion->reader->program->source;

    if (source->origins.count &&
        source->origins.at[source->origins.count - 1].begin >= expansion->flat.count)
        source->origins.count--;
    VEC_PUSH(expansion->reader->arena, source->origins,
             (Origin){expansion->flat.count, place, NULL});
}

void flat_copy(Expansion *expansion, Input *input, const char *until, Slice suffix)
{
    if (until <= input->copied)
        return;
    add_origin(expansion, input->copied_place);
    text_add(&expansion->flat, input->copied, (size_t)(until - input->copied));
    if (slice_length(suffix)) {
        text_char(&expansion->flat, '\t');
        text_add(&expansion->flat, suffix.at, slice_length(suffix));
    }
    end_line(expansion);
}

void flat_skip(Input *input)
{
    input->copied = input->rest.at;
    input->copied_place = input_place(input, input->rest.at);
}

void flat_line(Expansion *expansion, Slice text, Place place)
{
    add_origin(expansion, place);
    text_char(&expansion->flat, '\t');
    text_add(&expansion->flat, text.at, slice_length(text));
    text_put(&expansion->flat, expansion->newline);
}

void flat_parse(Expansion *expansion)
{
    publish(expansion);
    if (expansion->parsed < expansion->flat.count && !expansion->reader->ended)
        reader_parse(expansion->reader, (Span){expansion->parsed, expansion->flat.count});
    expansion->parsed = expansion->flat.count;
}

Span flat_show(Expansion *expansion, const Line *line)
{
    const Slice text = {line->head.at,
                        slice_length(line->operands) ? line->operands.end : line->head.end};

    flat_parse(expansion);
    const uint32_t begin = expansion->flat.count + 1;
    flat_line(expansion, text, line->place);
    expansion->parsed = expansion->flat.count;
    publish(expansion);
    return (Span){begin, begin + (uint32_t)slice_length(text)};
}

bool flat_evaluate(Expansion *expansion, const Line *line, int64_t *number)
{
    Reader *reader = expansion->reader;
    Span span = flat_show(expansion, line);
    const uint32_t begin = span.begin - 1;

    if (reader->ended)
        return false;
    if (!slice_length(line->operands)) {
        READ_ERROR(reader, RULE_SYNTAX, span, "'%.*s' needs an expression", QUOTED(reader, span));
        return false;
    }
    span.begin = span.end - (uint32_t)slice_length(line->operands);
    if (!reader_evaluate(reader, span, number))
        return false;
    expansion->parsed = expansion->flat.count = begin;
    return true;
}
