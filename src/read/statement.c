/* What the grammar calls for each statement and comment. */
#include "read/directive.h"

Span span_take_field(const Reader *reader, Span *rest)
{
    const char *text = reader_source(reader, *rest);
    Span field = {rest->begin, rest->begin};
    bool quoted = false;

    for (int depth = 0; field.end < rest->end; field.end++) {
        const char c = text[field.end];

        if ((quoted ? c == '\\' : c == '\'') && field.end + 1 < rest->end)
            field.end += 1U + (!quoted && field.end + 2 < rest->end && text[field.end + 2] == '\'');
        else if (c == '"')
            quoted = !quoted;
        else if (!quoted && c == ',' && depth <= 0)
            break;
        else if (!quoted)
            depth += (c == '(') - (c == ')');
    }
    rest->begin = MIN(field.end + 1, rest->end);
    return span_trim(reader, field);
}

Span statement_span(const Reader *reader)
{
    const uint32_t count = reader->arguments.count;

    return (Span){reader->head.begin,
                  count ? reader->arguments.at[count - 1].span.end : reader->head.end};
}

static void statement_clear(Reader *reader)
{
    reader->head = (Span){0, 0};
    reader->directive = NULL;
    reader->arguments.count = reader->argument_count = 0;
    reader->faulty = reader->names_here = false;
}

void statement_label(Reader *reader, Span name)
{
    bundle_outside(reader, name, "label");
    name_define(reader, name);
    reader->faulty = false;
}

void statement_argument(Reader *reader, const Argument *argument)
{
    reader->argument_count++;
    if (reader->directive && reader->directive->item)
        reader->directive->item(reader, argument);
    else
        VEC_PUSH(reader->scratch, reader->arguments, *argument);
}

void statement_end(Reader *reader)
{
    if (reader->directive)
        directive_end(reader);
    else
        operation_read(reader);
    statement_clear(reader);
}

void statement_fail(Reader *reader)
{
    if (!reader->directive && span_length(reader->head))
        operation_invalid(reader, reader->head);
    else if (reader->in_braces)
        reader->bundle.flags |= BUNDLE_INVALID;
    statement_clear(reader);
}

void reader_aside(Reader *reader, Span span, AsideKind kind)
{
    if (!reader->options->keep_asides || span.begin == span.end)
        return;
    VEC_RESERVE(reader->scratch, reader->asides, 1);
    /* A statement ends after the comments on its line were scanned; those within it are its own. */
    uint32_t at = reader->asides.count, after = at;
    for (; at && reader->asides.at[at - 1].span.begin > span.begin; at--)
        after -= reader->asides.at[at - 1].span.begin >= span.end;
    memmove(reader->asides.at + at + 1, reader->asides.at + after,
            (reader->asides.count - after) * sizeof(Aside));
    reader->asides.at[at] = (Aside){span, kind};
    reader->asides.count = reader->asides.count + 1 - (after - at);
}

void asides_withdraw(Reader *reader, Span part, uint32_t *cursor)
{
    for (; *cursor < reader->asides.count; ++*cursor) {
        Span *span = &reader->asides.at[*cursor].span;

        if (span->begin >= part.end)
            break;
        if (span->begin >= part.begin)
            span->end = span->begin;
    }
}

void reader_comment(Reader *reader, Span span)
{
    const bool faulty = reader->faulty;

    if (reader->evaluating)
        return;
    span = span_trim(reader, span);
    marker_read(reader, span);
    remarks_read(reader, span);
    reader->faulty = faulty;
}
