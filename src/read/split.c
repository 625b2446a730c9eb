#include "read/split.h"

#include "base/hash.h"

/* These fill a step but for its span, and return where it ends; NULL if it is not theirs. */
static const char *split_operation(const Splitter *splitter, const char *at, const Meaning *meaning,
                                   Step *step)
{
    const Lexicon *const lexicon = splitter->lexicon;
    const Machine *const machine = lexicon->machine;
    const Opcode *info = &machine->opcodes[meaning->opcode];
    const unsigned count = info->operand_count;
    const uint16_t flags = meaning->flags;
    const char *end = at, *name = NULL;
    bool fits = !info->immediate_sum;
    Op *op = &step->op;

    *op = (Op){.opcode = meaning->opcode, .symbol = NONE};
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
        fits &=
            operand->kind == OPERAND_LABEL || range_holds(&machine->ranges[operand->range], number);
        name = is_name ? at : NULL;
    }
    if (!ends_statement(*past_blanks(end)))
        return NULL;
    op->flags = fits ? flags | OP_FITS : flags;
    step->kind = STEP_OPERATION;
    step->value = name ? (uint32_t)(name - splitter->text) : 0;
    step->hash = name ? hash_bytes(name, (size_t)(end - name)) : 0;
    return end;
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
static const char *split_data(const Splitter *splitter, const char *at, const char *limit,
                              const Meaning *meaning, Step *step)
{
    const char *end = NULL;
    int64_t total = 0, size;

    while ((at = measure_datum(at, meaning, &size)) && total + size <= SECTION_SIZE_LIMIT) {
        total += size;
        end = at;
        if (end + 1 == limit || *(at = past_blanks(end + 1)) != '.')
            break;
        meaning = take_meaning(splitter->lexicon, &at);
    }
    step->kind = STEP_DATA;
    step->value = (uint32_t)total;
    return end;
}

static const char *split_other(const char *head, Step *step)
{
    const char *name = head, *at = past_name(head);

    if (at > head && *at == ':' && digit_value(*head) >= 10) {
        step->kind = STEP_LABEL;
        step->hash = hash_bytes(name, (size_t)(at - name));
        return at + 1;
    }
    name = past_blanks(at);
    at = past_name(name);
    step->kind = STEP_OTHER;
    step->hash = hash_bytes(name, (size_t)(at - name));
    while (!ends_statement(*at))
        at++;
    return at;
}

static const char *split_statement(const Splitter *splitter, const char *head, const char *limit,
                                   Step *step)
{
    const char *at = head, *end = NULL;

    step->hash = 0;
    if (*head == '{' || *head == '}') {
        step->kind = *head == '{' ? STEP_OPEN : STEP_CLOSE;
        return head + 1;
    }
    if (*head == '#') {
        step->kind = STEP_COMMENT;
        return memchr(head, '\n', (size_t)(limit - head));
    }
    if (head[0] != '.' || head[1] != 'L') {
        const Meaning *meaning = take_meaning(splitter->lexicon, &at);

        if (meaning->opcode && *at != ':')
            end = split_operation(splitter, at, meaning, step);
        else if (!splitter->keep_data)
            end = split_data(splitter, at, limit, meaning, step);
    }
    return end ? end : split_other(head, step);
}

uint32_t split_lines(const Splitter *splitter, Span lines, Step *steps, uint32_t room)
{
    const char *const text = splitter->text, *const limit = text + lines.end;
    const char *at = text + lines.begin;
    uint32_t count = 0;

    for (; count < room && (at = past_separators(at, limit)) < limit; count++) {
        const char *head = at;

        at = split_statement(splitter, head, limit, &steps[count]);
        steps[count].op.span = span_between(text, head, at);
    }
    return count;
}
