/* Finds `flixsched:` annotations in comments, and parses them. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for memrchr */
#include "read/reader.h"

static const char tool[] = "flixsched";
static const char *const keywords[] = {
    [REMARK_NOALIAS] = "noalias", [REMARK_TRIPS] = "trips",
    [REMARK_BUDGET] = "budget",   [REMARK_ALLOW] = "allow",
    [REMARK_RESERVE] = "reserve", [REMARK_OFF] = "off",
    [REMARK_ON] = "on",           [REMARK_ALLOW_PROTECTED] = "allow-protected",
};
enum { KEYWORD_COUNT = COUNT_OF(keywords), NEAR = 2 };

#define REMARK_ERROR(reader, span, ...)                                                            \
    (READ_ERROR(reader, RULE_ANNOTATION, span, __VA_ARGS__), false)

static unsigned keyword_at(const Reader *reader, Span word)
{
    unsigned kind = 0;

    while (kind < KEYWORD_COUNT && !span_is(reader, word, keywords[kind]))
        kind++;
    return kind;
}

static bool is_near(const Reader *reader, Span span, const char *word)
{
    return span_length(span) <= strlen(word) + NEAR && span_length(span) + NEAR >= strlen(word) &&
           edit_distance(reader_text(reader, span), span_length(span), word, strlen(word)) <= NEAR;
}

static void report_keyword(Reader *reader, Span word)
{
    Diagnostic *error = READ_ERROR(reader, RULE_ANNOTATION, word,
                                   "unknown annotation '%.*s'; there are noalias, reserve, trips, "
                                   "budget, allow, allow-protected, off and on",
                                   QUOTED(reader, word));

    for (unsigned kind = 0; error && !error->fix && kind < KEYWORD_COUNT; kind++) {
        if (span_length(word) > NEAR && is_near(reader, word, keywords[kind])) {
            error->fix_span = word;
            error->fix = keywords[kind];
            READ_NOTE(reader, error, "did you mean '%s'?", error->fix);
        }
    }
}

static bool read_rule(Reader *reader, Remark *remark, Span word)
{
    const Rule rule = rule_named(reader_text(reader, word), span_length(word));

    if (rule == RULE_COUNT)
        return REMARK_ERROR(reader, word, "there is no rule '%.*s'", QUOTED(reader, word));
    if (!(RULE_BIT(rule) & WARNING_RULES))
        return REMARK_ERROR(reader, word, "'%s' is an error, and only a warning can be allowed",
                            rule_name(rule));
    remark->value |= RULE_BIT(rule);
    return true;
}

static bool read_pointer(Reader *reader, Remark *remark, Span word)
{
    const Reg reg = machine_register(reader->machine, reader_text(reader, word), span_length(word));

    if (reg >= AR_LIMIT)
        return REMARK_ERROR(reader, word, "'noalias' takes address registers, not '%.*s'",
                            QUOTED(reader, word));
    if (remark->value >> reg & 1)
        return REMARK_ERROR(reader, word, "'%.*s' is listed twice", QUOTED(reader, word));
    remark->value |= 1U << reg;
    return true;
}

static bool read_number(Reader *reader, Remark *remark, Span word)
{
    const char *text = reader_text(reader, word);
    uint64_t number = 0;

    for (uint32_t i = 0; i < span_length(word) && number <= UINT32_MAX; i++)
        number =
            text[i] >= '0' && text[i] <= '9' ? number * 10 + (uint64_t)(text[i] - '0') : UINT64_MAX;
    remark->value = (uint32_t)number;
    return number <= UINT32_MAX ||
           REMARK_ERROR(reader, word, "'%s' takes a decimal number of 32 bits, not '%.*s'",
                        keywords[remark->kind], QUOTED(reader, word));
}

static bool read_reserved(Reader *reader, Remark *remark, Span word, unsigned index)
{
    if (index == 0) {
        remark->value = reader->reservations.count;
        VEC_PUSH(reader->scratch, reader->reservations, (RegSet){{0}});
    }
    return machine_add_registers(reader->machine, reader_text(reader, word), span_length(word),
                                 &reader->reservations.at[remark->value]) ||
           REMARK_ERROR(reader, word, "'%.*s' is not a register, or a range such as v20-v31",
                        QUOTED(reader, word));
}

static bool read_word(Reader *reader, Remark *remark, Span word, unsigned index)
{
    if (remark->kind == REMARK_ALLOW || remark->kind == REMARK_ALLOW_PROTECTED)
        return read_rule(reader, remark, word);
    if (remark->kind == REMARK_NOALIAS)
        return read_pointer(reader, remark, word);
    if (remark->kind == REMARK_RESERVE)
        return read_reserved(reader, remark, word, index);
    if (index == 0 && remark->kind != REMARK_OFF && remark->kind != REMARK_ON)
        return read_number(reader, remark, word);
    return REMARK_ERROR(reader, word, "unexpected '%.*s'; start a remark with another '#'",
                        QUOTED(reader, word));
}

static bool read_words(Reader *reader, Remark *remark, Span rest)
{
    static const struct {
        unsigned least;
        const char *what;
    } needs[KEYWORD_COUNT] = {
        [REMARK_NOALIAS] = {2, "two registers or more"}, [REMARK_TRIPS] = {1, "a number"},
        [REMARK_BUDGET] = {1, "a number of cycles"},     [REMARK_ALLOW] = {1, "a rule"},
        [REMARK_ALLOW_PROTECTED] = {1, "a rule"},        [REMARK_RESERVE] = {1, "a register"},
    };
    unsigned count = 0;

    for (Span word; word = span_take_word(reader, &rest), span_length(word); count++)
        if (!read_word(reader, remark, word, count))
            return false;
    return count >= needs[remark->kind].least ||
           REMARK_ERROR(reader, remark->span, "'%s' needs %s", keywords[remark->kind],
                        needs[remark->kind].what);
}

/* Never looks behind the last remark, so a line that is full of them is scanned once. */
static uint32_t line_begin(const Reader *reader, uint32_t at)
{
    const char *text = reader->program->source.text;
    const Remark last =
        reader->remarks.count ? reader->remarks.at[reader->remarks.count - 1] : (Remark){0};
    const char *newline = memrchr(text + last.span.begin, '\n', at - MIN(at, last.span.begin));

    return newline ? (uint32_t)(newline + 1 - text) : last.line_begin;
}

/* Reads one part of a comment, whose text is `body`; true if it is a valid `allow`. */
static bool read_part(Reader *reader, Span comment, Span part, Span body)
{
    const char *text = reader->program->source.text;
    Span rest = span_trim(reader, body), name = {rest.begin, rest.begin};

    while (name.end < rest.end && (text[name.end] | 0x20) >= 'a' && (text[name.end] | 0x20) <= 'z')
        name.end++;
    rest = span_trim(reader, (Span){name.end, rest.end});
    const bool colon = rest.begin < rest.end && text[rest.begin] == ':';
    const bool exact = span_is(reader, name, tool);
    if (!exact && !(colon && is_near(reader, name, tool)))
        return false;
    rest.begin += colon;
    const Span word = span_take_word(reader, &rest);
    Remark remark = {.kind = (uint8_t)keyword_at(reader, word),
                     .span = part,
                     .comment = comment,
                     .bundle = reader->program->bundles.count};
    if (!colon || !exact) {
        /* "flixsched on this core ..." is prose. */
        if (remark.kind < (colon ? KEYWORD_COUNT : REMARK_OFF) ||
            ((unsigned)remark.kind < KEYWORD_COUNT && rest.begin == rest.end))
            READ_ERROR(reader, RULE_ANNOTATION, name, "an annotation starts with '%s:'", tool);
        return false;
    }
    if ((unsigned)remark.kind == KEYWORD_COUNT) {
        report_keyword(reader, word);
        return false;
    }
    if (!read_words(reader, &remark, rest))
        return false;
    remark.line_begin = line_begin(reader, part.begin);
    VEC_PUSH(reader->scratch, reader->remarks, remark);
    return remark.kind == REMARK_ALLOW;
}

/* A line comment's parts each start with `#` or `//`. */
static uint32_t part_end(const char *text, Span rest)
{
    const char *hash = memchr(text + rest.begin, '#', span_length(rest));
    const char *end = hash ? hash : text + rest.end;

    for (const char *at = text + rest.begin; (at = memchr(at, '/', (size_t)(end - at))); at++)
        if (at + 1 < end && at[1] == '/')
            return (uint32_t)(at - text);
    return (uint32_t)(end - text);
}

void remarks_read(Reader *reader, Span comment)
{
    const char *text = reader->program->source.text;
    const bool block = text[comment.begin] == '/' && text[comment.begin + 1] == '*';
    uint32_t plain = comment.begin;

    for (Span part = comment; part.begin < comment.end; part.begin = part.end) {
        Span body = {part.begin + (text[part.begin] == '#' ? 1 : 2), comment.end - (block ? 2 : 0)};

        if (!block)
            part.end = body.end = part_end(text, body);
        if (read_part(reader, comment, span_trim(reader, part), body)) {
            reader_aside(reader, span_trim(reader, (Span){plain, part.begin}), ASIDE_COMMENT);
            reader_aside(reader, span_trim(reader, part), ASIDE_ALLOW);
            plain = part.end;
        }
    }
    reader_aside(reader, (Span){plain, comment.end}, ASIDE_COMMENT);
}
