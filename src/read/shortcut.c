/* Most statements are a name and a list of registers, numbers and names. Splitting those here costs
 * a fraction of what tokens and a parser's stack do. The shortcut reports nothing: it leaves
 * whatever is unusual or wrong to the grammar, and the tests compare the two. */
#include "read/directive.h"

#include "program/relax.h"

enum { WORD = 8, KEY_WORDS = 3, SLACK = 2 * WORD, CACHE_BITS = 10 };
enum { ITEM_LIMIT = 8, DIGIT_LIMIT = 15, NO_FILE = UINT8_MAX };

/* What a mnemonic, directive or register of under KEY_WORDS words stands for. */
typedef struct {
    uint64_t key[KEY_WORDS];
    const Directive *directive;
    OpcodeId opcode;
    uint16_t flags; /* OpFlag */
    Reg reg;
    uint8_t file;  /* The register's, or NO_FILE. */
    uint8_t width; /* For a directive of integers, the size of each. */
} Meaning;

struct Shortcut {
    const Machine *machine;
    Meaning cache[1 << CACHE_BITS];
    Meaning uncached;
};

static uint64_t word_at(const char *at)
{
    uint64_t word;

    memcpy(&word, at, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    return word;
}

/* The top bit of the first byte that is below '.', or is ':' or ';', and perhaps of later ones. */
static uint64_t stops_in(uint64_t word)
{
    const uint64_t ones = UINT64_MAX / 255, colons = (word | ones) ^ ones * ';';

    return (((word - ones * '.') & ~word) | ((colons - ones) & ~colons)) & ones << 7;
}

/* These two take the stops, and give what comes before the first. */
static uint64_t token_in(uint64_t word, uint64_t stops)
{
    return word & (((stops & (0 - stops)) >> 7) - 1);
}

static unsigned token_bytes(uint64_t stops)
{
    return stops ? (unsigned)__builtin_ctzll(stops) / 8 : WORD;
}

static const char *past_name(const char *at)
{
    while (is_name_character(*at))
        at++;
    return at;
}

static const char *past_blanks(const char *at)
{
    while ((uint8_t)*at <= ' ' && (*at == '\t' || *at == ' ' || *at == '\r'))
        at++;
    return at;
}

static void look_up(const Machine *machine, const char *name, size_t length, Meaning *meaning)
{
    meaning->directive = directive_find(name, length);
    meaning->reg = machine_register(machine, name, length);
    meaning->file = meaning->reg < REG_LIMIT ? machine->registers[meaning->reg].file : NO_FILE;
    const bool may_be_opcode = *name != '_' && !meaning->directive && meaning->reg == NO_REG;
    meaning->opcode = may_be_opcode ? machine_opcode(machine, name, length) : OPCODE_UNKNOWN;
    const Alias *alias =
        may_be_opcode && !meaning->opcode ? machine_alias(machine, name, length) : NULL;
    meaning->width = meaning->directive && meaning->directive->item == emit_integer
                         ? meaning->directive->parameter
                         : 0;
    meaning->flags = alias ? OP_SPELLED : 0;
    if (alias && !alias->scratch_operands)
        meaning->opcode = alias->opcode;
}

static inline Meaning *cached(Shortcut *shortcut, uint64_t key)
{
    return &shortcut->cache[key * 0x9e3779b97f4a7c15U >> (64 - CACHE_BITS)];
}

/* For a name that is long, or is not in the cache yet. */
__attribute__((noinline)) static const Meaning *find_meaning(Shortcut *shortcut, const char *name,
                                                             const char **end)
{
    static const Meaning label = {.file = NO_FILE};
    uint64_t key[KEY_WORDS] = {0}, stops = 0;
    Meaning *meaning = &shortcut->uncached;
    const char *at = name;

    for (unsigned i = 0; i < KEY_WORDS && !stops; i++) {
        stops = stops_in(word_at(at));
        key[i] = token_in(word_at(at), stops);
        at += token_bytes(stops);
    }
    *end = at = stops ? at : past_name(at);
    /* Labels are many and are seldom repeated, so they are kept out of the cache. */
    if (*at == ':')
        return &label;
    if (stops) {
        meaning = cached(shortcut, key[0] + key[1] + key[2]);
        if (meaning->key[0] == key[0] && meaning->key[1] == key[1] && meaning->key[2] == key[2] &&
            key[0])
            return meaning;
        memcpy(meaning->key, key, sizeof key);
    }
    look_up(shortcut->machine, name, (size_t)(at - name), meaning);
    return meaning;
}

static inline const Meaning *take_meaning(Shortcut *shortcut, const char **at)
{
    const uint64_t stops = stops_in(word_at(*at)), key = token_in(word_at(*at), stops);
    const Meaning *meaning = cached(shortcut, key);
    const char *end;

    if (meaning->key[0] == key && key && stops) {
        *at += token_bytes(stops);
        return meaning;
    }
    meaning = find_meaning(shortcut, *at, &end);
    *at = end;
    return meaning;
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

static inline const char *take_register(Shortcut *shortcut, const char *at, const Operand *operand,
                                        Reg *reg)
{
    const Meaning *meaning = take_meaning(shortcut, &at);
    const bool suits = meaning->file == operand->file && operand->span <= 1;

    *reg = meaning->reg;
    return suits ? at : NULL;
}

/* These return where the statement ends, or NULL having changed nothing. */
static const char *take_operation(Reader *reader, const char *head, const char *at,
                                  const Meaning *meaning)
{
    Shortcut *const shortcut = reader->shortcut;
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
            if (!(end = take_register(shortcut, at, operand, &op->reg[i])))
                return NULL;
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
        meaning = take_meaning(reader->shortcut, &at);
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
        const Meaning *meaning = take_meaning(reader->shortcut, &at);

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
    reader->shortcut_end =
        span_length(span) > SLACK && !reader->options->grammar_only ? span.end - SLACK : span.begin;
    while (reader->shortcut_end > span.begin && text[reader->shortcut_end - 1] != '\n')
        reader->shortcut_end--;
    if (!reader->shortcut && reader->shortcut_end > span.begin) {
        reader->shortcut = NEW(reader->scratch, Shortcut, 1);
        reader->shortcut->machine = reader->machine;
    }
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
