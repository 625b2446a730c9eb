/* Numbers, and arithmetic on numbers and symbols. */
#include "read/reader.h"

static uint8_t numeric_escape(const char **at, const char *end, unsigned base, unsigned most)
{
    unsigned value = 0;

    for (; most && *at < end && digit_value(**at) < MAX(base, 10); most--)
        value = value * base + digit_value(*(*at)++);
    return (uint8_t)value;
}

uint8_t string_character(const char **at, const char *end)
{
    static const char letters[] = "bfnrtv", meanings[] = "\b\f\n\r\t\v";

    if (**at != '\\' || *at + 1 == end)
        return (uint8_t) * (*at)++;
    if (digit_value(*++*at) < 10)
        return numeric_escape(at, end, 8, 3);
    const char c = *(*at)++;
    if (c == 'x' || c == 'X')
        return numeric_escape(at, end, 16, NONE);
    const char *letter = memchr(letters, c, sizeof letters - 1);
    return (uint8_t)(letter ? meanings[letter - letters] : c);
}

Argument expression_character(Reader *reader, Span span)
{
    const char *at = reader_text(reader, span) + 1;
    const bool digit = *at == '\\' && digit_value(at[1]) < 10;

    /* Unlike a string, a character constant has no octal escapes. */
    return (Argument){sum_number(digit ? at[1] : string_character(&at, at + 2)), span,
                      ARGUMENT_SUM};
}

Argument expression_number(Reader *reader, Span span)
{
    const char *text = reader_text(reader, span), *at = text, *end = text + span_length(span);
    unsigned base = *at == '0' ? 8 : 10;
    uint64_t number = 0;
    bool overflow = false;

    while (at < end && digit_value(*at) < 10)
        at++;
    if (at + 1 == end && (*at == 'f' || *at == 'b'))
        return (Argument){name_numeric(reader, span), span, ARGUMENT_SUM};
    at = text;
    if (base == 8 && end - at > 2 && ((at[1] | 0x20) == 'x' || (at[1] | 0x20) == 'b')) {
        base = (at[1] | 0x20) == 'x' ? 16 : 2;
        at += 2;
    }
    for (; at < end && digit_value(*at) < base; at++) {
        overflow |= __builtin_mul_overflow(number, base, &number);
        overflow |= __builtin_add_overflow(number, digit_value(*at), &number);
    }
    /* C's suffixes arrive through headers shared with C. */
    while (at < end && ((*at | 0x20) == 'u' || (*at | 0x20) == 'l'))
        at++;
    if (at < end || overflow)
        READ_ERROR(reader, RULE_SYNTAX, span, "'%.*s' is %s", QUOTED(reader, span),
                   at < end ? "not a number" : "larger than 64 bits");
    return (Argument){sum_number((int64_t)number), span, ARGUMENT_SUM};
}

Sum argument_sum(Reader *reader, const Argument *argument)
{
    if (argument->kind == ARGUMENT_SUM)
        return argument->sum;
    if (argument->kind == ARGUMENT_NAME)
        return name_value(reader, argument->span);
    if (argument->kind == ARGUMENT_EMPTY)
        READ_ERROR(reader, RULE_SYNTAX, argument->span, "expected an expression after ','");
    else
        READ_ERROR(reader, RULE_SYNTAX, argument->span, "expected an expression, not '%.*s'",
                   QUOTED(reader, argument->span));
    return sum_number(0);
}

bool argument_number(Reader *reader, const Argument *argument, int64_t *number)
{
    const Sum sum = sum_reduce(reader, argument_sum(reader, argument), argument->span);

    if (!sum_is_number(sum) && !reader->faulty)
        READ_ERROR(reader, RULE_SYNTAX, argument->span,
                   "'%.*s' must be a number that is known at this line",
                   QUOTED(reader, argument->span));
    *number = sum.number;
    return !reader->faulty;
}

static Sum sum_plus(Sum sum, uint64_t number)
{
    sum.number = (int64_t)((uint64_t)sum.number + number);
    return sum;
}

static bool distance_is_known(const Reader *reader, SymbolId to, SymbolId from)
{
    if (to == NONE || from == NONE)
        return false;
    const Name *a = &reader->names.at[to], *b = &reader->names.at[from];
    return a->mark != NONE && b->mark != NONE && a->run == b->run &&
           reader_symbol(reader, to)->section == reader_symbol(reader, from)->section;
}

static unsigned weight(const Reader *reader, Sum sum)
{
    return sum.term == NONE ? 0 : reader->program->data.terms.at[sum.term].weight;
}

static Sum too_long(Reader *reader, Span span)
{
    if (!reader->faulty)
        READ_ERROR(reader, RULE_LIMIT, span,
                   "this expression refers to itself, or takes more than %d steps on symbols",
                   TERM_LIMIT);
    return sum_number(0);
}

static Sum combine(Reader *reader, Operator operation, Sum left, Sum right, Span span)
{
    Data *data = &reader->program->data;
    int64_t number = 0;

    if (sum_is_number(left) && sum_is_number(right)) {
        if (!operator_apply(operation, left.number, right.number, &number))
            READ_ERROR(reader, RULE_SYNTAX, span, "%s",
                       operation < OPERATOR_HIGH ? "division by zero" : "this needs a symbol");
        return sum_number(number);
    }
    if (operation == OPERATOR_ADD && sum_is_number(left))
        return sum_plus(right, (uint64_t)left.number);
    if (operation == OPERATOR_ADD && sum_is_number(right))
        return sum_plus(left, (uint64_t)right.number);
    if (operation == OPERATOR_SUBTRACT && sum_is_number(right))
        return sum_plus(left, 0 - (uint64_t)right.number);
    if (operation == OPERATOR_SUBTRACT && distance_is_known(reader, left.symbol, right.symbol))
        return sum_plus(sum_number((int64_t)reader_symbol(reader, left.symbol)->value -
                                   reader_symbol(reader, right.symbol)->value),
                        (uint64_t)left.number - (uint64_t)right.number);
    const unsigned total = 1 + weight(reader, left) + weight(reader, right);
    if (total > TERM_LIMIT)
        return too_long(reader, span);
    VEC_PUSH(reader->arena, data->terms, (Term){left, right, (uint16_t)operation, (uint16_t)total});
    return (Sum){0, NONE, data->terms.count - 1};
}

Argument expression_apply(Reader *reader, Operator operation, const Argument *left,
                          const Argument *right)
{
    const Span span = {left->span.begin, right->span.end};
    const Sum first = argument_sum(reader, left), second = argument_sum(reader, right);

    return (Argument){combine(reader, operation, first, second, span), span, ARGUMENT_SUM};
}

Argument expression_prefix(Reader *reader, Span sign, const Argument *operand)
{
    const Argument zero = {sum_number(0), sign, ARGUMENT_SUM};
    const char c = *reader_text(reader, sign);
    const Operator operation = c == '+'   ? OPERATOR_ADD
                               : c == '-' ? OPERATOR_SUBTRACT
                               : c == '~' ? OPERATOR_OR_NOT
                                          : OPERATOR_EQUAL;
    const Argument result = expression_apply(reader, operation, &zero, operand);

    /* A true comparison is -1, but `!0` is 1. */
    return c == '!' ? expression_apply(reader, OPERATOR_SUBTRACT, &zero, &result) : result;
}

Argument expression_suffix(Reader *reader, const Argument *operand, Span suffix)
{
    const Argument nothing = {sum_number(0), suffix, ARGUMENT_SUM};

    for (unsigned operation = OPERATOR_HIGH; operation < OPERATOR_COUNT; operation++)
        if (span_is(reader, suffix, operator_spelling((Operator)operation)))
            return expression_apply(reader, (Operator)operation, operand, &nothing);
    READ_ERROR(reader, RULE_SYNTAX, suffix, "unknown suffix '%.*s'", QUOTED(reader, suffix));
    return nothing;
}

Argument expression_suffix_offset(Reader *reader, const Argument *operand, Span suffix,
                                  const Argument *offset)
{
    const char sign = *reader_text(reader, offset->span);

    if (sign != '+' && sign != '-')
        READ_ERROR(reader, RULE_SYNTAX, offset->span, "only '+' or '-' may follow '%.*s'",
                   QUOTED(reader, suffix));
    const Argument whole = expression_apply(reader, OPERATOR_ADD, operand, offset);
    return (Argument){expression_suffix(reader, &whole, suffix).sum, whole.span, ARGUMENT_SUM};
}

static Sum reduce(Reader *reader, Sum sum, Span span, unsigned *steps)
{
    const uint32_t assignment = sum.symbol == NONE ? NONE : reader->names.at[sum.symbol].assignment;

    /* Another file may replace a weak symbol, so it stands for nothing but itself. */
    if (sum.term == NONE &&
        (assignment == NONE || reader_symbol(reader, sum.symbol)->flags & SYMBOL_WEAK))
        return sum;
    if (++*steps > TERM_LIMIT)
        return too_long(reader, span);
    if (sum.term == NONE)
        return sum_plus(reduce(reader, reader->assignments.at[assignment].sum, span, steps),
                        (uint64_t)sum.number);
    const Term term = reader->program->data.terms.at[sum.term];
    const Sum left = reduce(reader, term.left, span, steps);
    const Sum right = reduce(reader, term.right, span, steps);
    if (*steps > TERM_LIMIT)
        return sum_number(0);
    if (!memcmp(&left, &term.left, sizeof left) && !memcmp(&right, &term.right, sizeof right) &&
        !distance_is_known(reader, left.symbol, right.symbol))
        return sum;
    return sum_plus(combine(reader, (Operator)term.operation, left, right, span),
                    (uint64_t)sum.number);
}

Sum sum_reduce(Reader *reader, Sum sum, Span span)
{
    unsigned steps = 0;

    return reduce(reader, sum, span, &steps);
}

SymbolId sum_split(Reader *reader, Sum sum, int32_t *number)
{
    const Program *program = reader->program;

    *number = (int32_t)(uint32_t)sum.number;
    if (sum.term == NONE)
        return sum.symbol;
    sum.number = 0;
    reader->spelling.count = 0;
    data_describe(&program->data, &program->symbols, sum, &reader->spelling);
    const SymbolId id = name_intern(reader, reader->spelling.at, reader->spelling.count);
    reader_symbol(reader, id)->kind = SYMBOL_EXPRESSION;
    reader_symbol(reader, id)->value = sum.term;
    return id;
}

void sum_use(Reader *reader, Sum sum, unsigned uses)
{
    if (sum.symbol != NONE) {
        reader->names.at[sum.symbol].uses |= (uint8_t)uses;
    } else if (sum.term != NONE) {
        sum_use(reader, reader->program->data.terms.at[sum.term].left, uses);
        sum_use(reader, reader->program->data.terms.at[sum.term].right, uses);
    }
}

void sum_observe(Reader *reader, Sum sum, unsigned uses, bool is_word)
{
    sum_use(reader, sum, uses);
    if (sum.term != NONE || (sum.symbol != NONE && sum.number != 0))
        VEC_PUSH(reader->scratch, reader->observations,
                 (Observation){sum, reader->sections.at[reader->section].run,
                               is_word ? reader->section : NONE});
}
