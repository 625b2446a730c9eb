/* Changes to a program's text. */
#include "program/print_packet.h"

#include <stdlib.h>

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static uint32_t skip_blanks(const Source *source, uint32_t at)
{
    while (at < source->size && is_blank(source->text[at]))
        at++;
    return at;
}

static bool ends_line(const Source *source, uint32_t at)
{
    return at == source->size || source->text[at] == '\n' || source->text[at] == '\r';
}

/* The start of the line, if only blanks precede `at` on it; otherwise NONE. */
static uint32_t bare_line_start(const Source *source, uint32_t at)
{
    while (at > 0 && is_blank(source->text[at - 1]))
        at--;
    return at == 0 || source->text[at - 1] == '\n' ? at : NONE;
}

/* The end of the line, if at most a comment that runs to it follows `at`; otherwise NONE. */
static uint32_t bare_line_end(const Source *source, uint32_t at)
{
    at = skip_blanks(source, at);
    if (!ends_line(source, at) && source->text[at] != '#' &&
        !(source->text[at] == '/' && at + 1 < source->size && source->text[at + 1] == '/'))
        return NONE;
    const char *newline = memchr(source->text + at, '\n', source->size - at);
    const uint32_t end = newline ? (uint32_t)(newline - source->text) : source->size;
    return end > at && source->text[end - 1] == '\r' ? end - 1 : end;
}

static Edit edit_of(Span span, Text *text)
{
    return (Edit){span, text_string(text), text->count};
}

Edit edit_lines(Arena *arena, const Source *source, Span span, const char *lines, size_t length)
{
    const uint32_t start = bare_line_start(source, span.begin);
    const size_t lead = start == NONE;
    char *text = NEW_RAW(arena, char, length + 1);

    text[0] = '\n';
    memcpy(text + lead, lines, length);
    while (span.begin > 0 && is_blank(source->text[span.begin - 1]))
        span.begin--;
    uint32_t rest = span.end;
    while (rest < source->size && (is_blank(source->text[rest]) || source->text[rest] == ';'))
        rest++;
    span.end = rest;
    if (length > 0 && ends_line(source, rest))
        length--;
    return (Edit){span, text, (uint32_t)(lead + length)};
}

Edit edit_before(Arena *arena, const Source *source, uint32_t at, const char *lines)
{
    const uint32_t start = bare_line_start(source, at);
    Text text = {.arena = arena};

    text_printf(&text, start == NONE ? "\n%s\t" : "%s", lines);
    return edit_of(start == NONE ? (Span){at, at} : (Span){start, start}, &text);
}

Edit edit_after_bundle(Arena *arena, const Program *program, BundleId bundle, const char *lines)
{
    const uint32_t at = program->bundles.at[bundle].span.end;
    const uint32_t end = bare_line_end(&program->source, at);
    Text text = {.arena = arena};

    text_printf(&text, "\n%s", lines);
    if (end != NONE)
        text.count--;
    return edit_of(end == NONE ? (Span){at, at} : (Span){end, end}, &text);
}

Edit edit_remark(Arena *arena, const Program *program, BundleId bundle, const char *comment)
{
    const Span span = program->bundles.at[bundle].span;
    const uint32_t end = bare_line_end(&program->source, span.end);
    const size_t length = strlen(comment);

    if (end == NONE)
        return edit_before(arena, &program->source, program->bundles.at[bundle].span.begin,
                           arena_printf(arena, "\t%s\n", comment));
    char *text = NEW_RAW(arena, char, length + 2);
    text[0] = '\t';
    memcpy(text + 1, comment, length + 1);
    return (Edit){{end, end}, text, (uint32_t)length + 1};
}

static int compare_edits(const void *left, const void *right)
{
    const Edit *a = *(const Edit *const *)left, *b = *(const Edit *const *)right;

    if (a->span.begin != b->span.begin)
        return a->span.begin < b->span.begin ? -1 : 1;
    if (a->span.end != b->span.end)
        return a->span.end < b->span.end ? -1 : 1;
    return (a > b) - (a < b);
}

static void add_with_returns(Text *out, const Edit *edit)
{
    for (uint32_t i = 0; i < edit->length; i++) {
        if (edit->text[i] == '\n' && (i == 0 || edit->text[i - 1] != '\r'))
            text_char(out, '\r');
        text_char(out, edit->text[i]);
    }
}

Text edits_apply(Arena *arena, const Source *source, Edits *edits)
{
    const char *newline = memchr(source->text, '\n', source->size);
    const bool returns = newline && newline > source->text && newline[-1] == '\r';
    Arena *scratch = arena_child(arena);
    const Edit **order = NEW_RAW(scratch, const Edit *, edits->count);
    Text out = {.arena = arena};
    size_t size = (size_t)source->size + 2;
    uint32_t done = 0;
    bool sorted = true;

    for (uint32_t i = 0; i < edits->count; i++) {
        order[i] = &edits->at[i];
        size += order[i]->length;
        size -= MIN(size, order[i]->span.end - order[i]->span.begin);
        sorted = sorted && (i == 0 || compare_edits(&order[i - 1], &order[i]) < 0);
    }
    if (!sorted)
        qsort(order, edits->count, sizeof *order, compare_edits);
    VEC_RESERVE(arena, out, size);
    for (uint32_t i = 0; i < edits->count; i++) {
        if (order[i]->span.begin > done)
            text_add(&out, source->text + done, order[i]->span.begin - done);
        if (returns)
            add_with_returns(&out, order[i]);
        else if (order[i]->length)
            text_add(&out, order[i]->text, order[i]->length);
        done = MAX(done, order[i]->span.end);
    }
    text_add(&out, source->text + done, source->size - done);
    text_string(&out);
    arena_destroy(scratch);
    return out;
}
