#include "report/identity.h"

#include "base/bisect.h"
#include "report/escape.h"

enum { CODE_LIMIT = 400 };

/* The last operation that starts at or before the offset, or NONE. */
static OpId op_at(const Program *program, uint32_t offset)
{
    OpId after;

    BISECT(after, program->ops.count, program->ops.at[after].span.begin <= offset);
    return after ? after - 1 : NONE;
}

static uint32_t function_start(const Program *program, const Function *function)
{
    uint32_t start = UINT32_MAX;

    if (function->block_count)
        start = block_bundles(program, &program->blocks.at[function->first_block])->span.begin;
    if (function->symbol != NONE)
        start = MIN(start, program->symbols.at[function->symbol].span.begin);
    return start;
}

static bool is_about(const Program *program, const Diagnostic *diagnostic)
{
    return program && diagnostic->source && diagnostic->source->text == program->source.text;
}

FunctionId diagnostic_function(const Program *program, const Diagnostic *diagnostic)
{
    if (!is_about(program, diagnostic))
        return NONE;
    FunctionId after;

    BISECT(after, program->functions.count,
           function_start(program, &program->functions.at[after]) <= diagnostic->span.begin);
    return after ? after - 1 : NONE;
}

void diagnostic_code(const Program *program, const Diagnostic *diagnostic, Text *out)
{
    const Source *source = diagnostic->source;
    Span span = diagnostic->span;

    if (!source)
        return;
    const OpId op = is_about(program, diagnostic) ? op_at(program, span.begin) : NONE;
    if (op != NONE && span.end <= program->ops.at[op].span.end)
        span = program->ops.at[op].span;
    span.end = MIN(span.end, source->size);
    if (span.begin < span.end)
        canonical_code(source_text(source, span) + span.begin, span.end - span.begin, out);
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool in_name(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
           c == '.' || c == '$' || (uint8_t)c > '\x7f';
}

/* Compilers number local labels (.L12, .LBB3_4) and clones (f.part.0, f$isra$1); people number
 * labels too (1f). */
static void add_name(const char *name, size_t length, Text *out)
{
    const bool local = length > 2 && name[0] == '.' && name[1] == 'L';
    size_t digits = 0;

    while (digits < length && is_digit(name[digits]))
        digits++;
    bool numbering = digits && digits + 1 == length && strchr("fb", name[digits]);

    for (size_t i = 0; i < length; i++) {
        if (!is_digit(name[i])) {
            text_char(out, name[i]);
            numbering = local || name[i] == '.' || name[i] == '$';
        } else if (!numbering) {
            text_char(out, name[i]);
        } else if (i == 0 || !is_digit(name[i - 1])) {
            text_char(out, '#');
        }
    }
}

/* The length of the comment at the start of the text; 0 if there is none. */
static size_t comment_length(const char *text, size_t length)
{
    const bool slash = length > 1 && text[0] == '/';
    size_t end = 2;

    if (text[0] == '#' || (slash && text[1] == '/')) {
        const char *newline = memchr(text, '\n', length);

        return newline ? (size_t)(newline - text) : length;
    }
    if (!slash || text[1] != '*')
        return 0;
    while (end + 1 < length && !(text[end] == '*' && text[end + 1] == '/'))
        end++;
    return MIN(end + 2, length);
}

/* A listing gives a target as `204 <f+0x34>` and a literal as `1c0 (23b0 <s>)`, which move with the
 * code before them. */
static size_t listed_target_length(const char *text, size_t length, size_t name_length)
{
    if (name_length + 1 >= length || text[name_length] != ' ')
        return 0;
    const char opening = text[name_length + 1];
    const char *close =
        opening == '<' || opening == '(' ? memchr(text, opening == '<' ? '>' : ')', length) : NULL;

    return close && (*close == '>' || close[-1] == '>') ? (size_t)(close - text) + 1 : 0;
}

static size_t add_token(const char *text, size_t length, Text *out)
{
    size_t name_length = 0;

    while (name_length < length && in_name(text[name_length]))
        name_length++;
    if (!name_length) {
        text_char(out, *text);
        return 1;
    }
    const size_t target_length = listed_target_length(text, length, name_length);
    if (target_length) {
        text_char(out, '#');
        return target_length;
    }
    add_name(text, name_length, out);
    return name_length;
}

void canonical_code(const char *text, size_t length, Text *out)
{
    const uint32_t start = out->count;
    bool space = false, statement_ended = false;

    for (size_t at = 0; at < length && out->count - start <= CODE_LIMIT;) {
        const size_t comment = comment_length(text + at, length - at);
        const char c = text[at];
        const char last = *(out->count > start ? &out->at[out->count - 1] : "");

        if (comment || c == ';' || (uint8_t)c <= ' ') {
            space = true;
            statement_ended |= c == ';' || c == '\n';
            at += MAX(comment, 1);
            continue;
        }
        if (last && last != '{' && c != '}' && statement_ended)
            text_put(out, "; ");
        else if (last == ',' || last == '{' || c == '}' || (space && in_name(last) && in_name(c)))
            text_char(out, ' ');
        at += add_token(text + at, length - at, out);
        space = statement_ended = false;
    }
    if (out->count - start > CODE_LIMIT)
        out->count = start + utf8_boundary(out->at + start, CODE_LIMIT);
}
