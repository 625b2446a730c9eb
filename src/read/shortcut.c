/* Most statements are a name and a list of registers, numbers and names. Splitting those here costs
 * a fraction of what tokens and a parser's stack do. The shortcut reports nothing: it leaves
 * whatever is unusual or wrong to the grammar, and the tests compare the two. */
#include "read/lexicon.h"

enum { ITEM_LIMIT = 8, DIGIT_LIMIT = 15 };

static const char *past_blanks(const char *at)
{
    while ((uint8_t)*at <= ' ' && (*at == '\t' || *at == ' ' || *at == '\r'))
        at++;
    return at;
}

static Span span_between(const Reader *reader, const char *begin, const char *end)
{
    const char *text = reader->program->source.text;

    return (Span){(uint32_t)(begin - text), (uint32_t)(end - text)};
}

/* A decimal or hexadecimal number, or a name other than `.`. Returns its end, or NULL. */
static inline const char *take_item(const char *at, int64_t *number, bool *is_name)
{
    const bool negative = *at == '-';
    const char *first = at + negative;
    uint64_t value = 0;

    *is_name = (uint8_t)(*first - '0') >= 10;
    if (*is_name) {
        first = past_name(at);
        return first > at + (*at == '.') ? first : NULL;
    }
    if (first[0] == '0' && first[1] == 'x') {
        for (at = first += 2; digit_value(*at) < 16; at++)
            value = value << 4 | digit_value(*at);
    } else {
        for (at = first + (*first == '0'); *first != '0' && (uint8_t)(*at - '0') < 10; at++)
            value = value * 10 + (uint64_t)(*at - '0');
    }
    *number = (int64_t)(negative ? 0 - value : value);
    return at > first && at - first <= DIGIT_LIMIT ? at : NULL;
}

static bool ends_statement(char c)
{
    return c == '\n' || c == ';' || c == '}' || c == '#';
}

static inline const char *past_comma(const char *at)
{
    if (at[0] == ',' && at[1] == ' ' && at[2] > ' ')
        return at + 2;
    at = past_blanks(at);
    return *at == ',' ? past_blanks(at + 1) : NULL;
}

/* These return where the statement ends, or NULL having changed nothing. */
static const char *take_operation(Reader *reader, const char *head, const char *at,
                                  const Meaning *meaning)
{
    const Lexicon *const lexicon = reader->lexicon;
    const Opcode *info = &reader->machine->opcodes[meaning->opcode];
    const unsigned count = info->operand_count;
    Op *op = operation_next(reader);
    const char *end = at, *name = NULL;
    bool fits = !info->immediate_sum;

    *op = (Op){.opcode = meaning->opcode, .symbol = NONE};
    const uint16_t flags = meaning->flags;
    if (count && *at != '\t' && *at != ' ')
        return NULL;
    for (unsigned i = 0; i < count; i++) {
        const Operand *operand = &info->operand[i];
        int64_t number = 0;
        bool is_name;

        if (!(at = i ? past_comma(end) : past_blanks(end + 1)))
            return NULL;
        if (operand->kind == OPERAND_REGISTER) {
            const Reg reg = take_register(lexicon, &at, operand->file);

            if (reg == NO_REG || operand->span > 1)
                return NULL;
            op->reg[i] = reg;
            end = at;
            continue;
        }
        end = take_item(at, &number, &is_name);
        if (!end || number != (int32_t)number || (is_name && operand->kind != OPERAND_LABEL))
            return NULL;
        op->imm[operand->immediate] = (int32_t)number;
        fits &= operand->kind == OPERAND_LABEL ||
                range_holds(&reader->machine->ranges[operand->range], number);
        name = is_name ? at : NULL;
    }
    if (at = past_blanks(end), !ends_statement(*at))
        return NULL;
    op->flags = fits ? flags | OP_FITS : flags;
    op->span = span_between(reader, head, end);
    if (name)
        op->symbol = sum_split(reader, name_value(reader, span_between(reader, name, end)),
                               &op->imm[info->immediate_count - 1]);
    bundle_take(reader, op);
    return at;
}

static const char *take_text(const Reader *reader, const char *at, Argument *item)
{
    const char *end = at;

    while (!ends_statement(*end) && *end != '"' && *end != '/')
        end++;
    *item =
        (Argument){.span = span_trim(reader, span_between(reader, at, end)), .kind = ARGUMENT_TEXT};
    return end;
}

static const char *take_directive(Reader *reader, const char *head, const char *at,
                                  const Directive *directive)
{
    const Span name = span_between(reader, head, at);
    Argument items[ITEM_LIMIT];
    unsigned count = 0;

    if (reader->in_braces || directive->syntax == SYNTAX_EXPANDED ||
        directive->end == declare_end || (*at != '\t' && *at != ' ' && *at != '\r' && *at != '\n'))
        return NULL;
    at = past_blanks(at);
    if (*at == '=' || *at == ':' || *at == '\f' || *at == '\v')
        return NULL;
    if (directive->syntax == SYNTAX_TEXT && !ends_statement(*at))
        at = take_text(reader, at, &items[count++]);
    for (; directive->syntax != SYNTAX_TEXT && !ends_statement(*at); count++) {
        const char *begin = count ? past_comma(at) : at;
        int64_t number = 0;
        bool is_name;

        if (count == ITEM_LIMIT || !begin || !(at = take_item(begin, &number, &is_name)))
            return NULL;
        items[count] = (Argument){sum_number(number), span_between(reader, begin, at),
                                  is_name ? ARGUMENT_NAME : ARGUMENT_SUM};
        at = past_blanks(at);
    }
    if (!ends_statement(*at))
        return NULL;
    reader->head = name;
    reader->directive = directive;
    for (unsigned i = 0; i < count; i++)
        statement_argument(reader, &items[i]);
    statement_end(reader);
    return at;
}

/* The end of a line that is one number, and what it adds to the section; or NULL. */
static inline const char *measure_datum(const char *at, const Meaning *meaning, int64_t *size)
{
    int64_t number = 0;
    bool is_name;

    if (!meaning->directive || (!meaning->width && meaning->directive->end != gap_space) ||
        (*at != '\t' && *at != ' '))
        return NULL;
    at = take_item(at + 1, &number, &is_name);
    *size = meaning->width ? meaning->width : number;
    return at && !is_name && *at == '\n' && *size >= 0 ? at : NULL;
}

/* Where data is not kept, lines of it in a row are no more than their size. */
static const char *skip_data(Reader *reader, const char *head, const char *at,
                             const Meaning *meaning)
{
    const char *last = reader->program->source.text + reader->shortcut_end - 1, *end = NULL;
    const int64_t room = SECTION_SIZE_LIMIT - (int64_t)reader->sections.at[reader->section].size;
    int64_t total = 0, size;

    if (reader->options->keep_data || reader->in_braces)
        return NULL;
    while ((at = measure_datum(at, meaning, &size)) && total + size <= room) {
        total += size;
        end = at;
        if (end == last || end - head > SHELVE_STRIDE || *(at = past_blanks(end + 1)) != '.')
            break;
        meaning = take_meaning(reader->lexicon, &at);
    }
    if (end) {
        emit_datum(reader, DATUM_FILL, total, span_between(reader, head, end));
        reader->next_flags |= BUNDLE_LEADS;
    }
    return end;
}

static const char *take_statement(Reader *reader, const char *head)
{
    const char *at = head;

    if (head[0] != '.' || head[1] != 'L') {
        const Meaning *meaning = take_meaning(reader->lexicon, &at);

        if (meaning->opcode && *at != ':')
            return take_operation(reader, head, at, meaning);
        if (meaning->directive && *at != ':') {
            const char *end = skip_data(reader, head, at, meaning);

            return end ? end : take_directive(reader, head, at, meaning->directive);
        }
    }
    at = past_name(head);
    if (at == head || *at != ':' || digit_value(*head) < 10)
        return NULL;
    statement_label(reader, span_between(reader, head, at + 1));
    return at + 1;
}

static const char *take_punctuation(Reader *reader, const char *at, const char *end)
{
    if (*at == '{') {
        bundle_open(reader, span_between(reader, at, at).begin);
    } else if (*at == '}') {
        bundle_close(reader, span_between(reader, at, at + 1).end);
    } else if (*at == '#') {
        end = memchr(at, '\n', (size_t)(end - at));
        reader_comment(reader, span_between(reader, at, end));
        return end;
    }
    return at + 1;
}

void shortcut_begin(Reader *reader, Span span)
{
    const char *text = reader->program->source.text;

    /* Stopping after a newline, short of the text's end, spares every loop a bound. */
    reader->shortcut_end = span_length(span) > LEXICON_SLACK && !reader->options->grammar_only
                               ? span.end - LEXICON_SLACK
                               : span.begin;
    while (reader->shortcut_end > span.begin && text[reader->shortcut_end - 1] != '\n')
        reader->shortcut_end--;
    if (!reader->lexicon && reader->shortcut_end > span.begin)
        reader->lexicon = lexicon_create(reader->scratch, reader->machine);
}

/* Returns where it stopped, which is short of `stop` only if the grammar must go on. */
static const char *take_stretch(Reader *reader, const char *at, const char *stop, const char *end)
{
    while (at < stop && !reader->ended) {
        const char *head = past_blanks(at);
        const char *next = ends_statement(*head) || *head == '{'
                               ? take_punctuation(reader, head, end)
                               : take_statement(reader, head);
        if (!next)
            break;
        at = next + ((*next == '\n' || *next == ';') && next < end);
    }
    return at;
}

uint32_t shortcut_read(Reader *reader, uint32_t offset)
{
    const char *text = reader->program->source.text;
    const uint32_t end = reader->shortcut_end;

    for (uint32_t stop = offset; offset >= stop && offset < end;) {
        reader_shelve(reader, offset);
        stop = MIN(offset + SHELVE_STRIDE, end);
        offset = (uint32_t)(take_stretch(reader, text + offset, text + stop, text + end) - text);
    }
    return offset;
}
