#include "program/data.h"

#include <stdlib.h>

#define OPERATOR_SPELLING(constant, spelling) spelling,

const char *operator_spelling(Operator operation)
{
    static const char *const spellings[] = {OPERATORS(OPERATOR_SPELLING)};

    return spellings[operation];
}

static bool divide(Operator operation, int64_t left, int64_t right, int64_t *result)
{
    if (right == 0)
        return false;
    if (right == -1) /* The most negative number would overflow. */
        *result = operation == OPERATOR_DIVIDE ? (int64_t)(0 - (uint64_t)left) : 0;
    else
        *result = operation == OPERATOR_DIVIDE ? left / right : left % right;
    return true;
}

static bool compare(Operator operation, int64_t left, int64_t right)
{
    if (left < right)
        return operation == OPERATOR_LESS || operation == OPERATOR_AT_MOST ||
               operation == OPERATOR_UNEQUAL;
    if (left > right)
        return operation == OPERATOR_GREATER || operation == OPERATOR_AT_LEAST ||
               operation == OPERATOR_UNEQUAL;
    return operation == OPERATOR_EQUAL || operation == OPERATOR_AT_MOST ||
           operation == OPERATOR_AT_LEAST;
}

static uint64_t compute(Operator operation, uint64_t a, uint64_t b)
{
    switch (operation) {
    case OPERATOR_ADD:
        return a + b;
    case OPERATOR_SUBTRACT:
        return a - b;
    case OPERATOR_MULTIPLY:
        return a * b;
    case OPERATOR_SHIFT_LEFT:
        return b < 64 ? a << b : 0;
    case OPERATOR_SHIFT_RIGHT:
        return b < 64 ? a >> b : 0;
    case OPERATOR_OR:
        return a | b;
    case OPERATOR_OR_NOT:
        return a | ~b;
    case OPERATOR_AND:
        return a & b;
    case OPERATOR_XOR:
        return a ^ b;
    case OPERATOR_BOTH:
        return a && b;
    case OPERATOR_EITHER:
        return a || b;
    case OPERATOR_HIGH:
        return a >> 16 & 0xffff;
    case OPERATOR_LOW:
        return a & 0xffff;
    case OPERATOR_PLT:
        return a;
    default:
        return compare(operation, (int64_t)a, (int64_t)b) ? UINT64_MAX : 0;
    }
}

bool operator_apply(Operator operation, int64_t left, int64_t right, int64_t *result)
{
    if (operation == OPERATOR_DIVIDE || operation == OPERATOR_REMAINDER)
        return divide(operation, left, right, result);
    if (operation > OPERATOR_PLT)
        return false;
    *result = (int64_t)compute(operation, (uint64_t)left, (uint64_t)right);
    return true;
}

typedef struct {
    const Data *data;
    const Symbols *symbols;
    SymbolAddress *address_of;
    void *context;
    unsigned steps; /* Bounds the work where a faulty program defines a symbol by itself. */
} Evaluation;

static bool evaluate(Evaluation *evaluation, Sum sum, int64_t *result)
{
    int64_t base = 0;

    if (sum.symbol != NONE) {
        const Symbol *symbol = &evaluation->symbols->at[sum.symbol];
        uint32_t address = 0;

        if (symbol->kind == SYMBOL_EXPRESSION)
            sum.term = symbol->value;
        else if (symbol->kind == SYMBOL_CONSTANT)
            base = (int32_t)symbol->value;
        else if (evaluation->address_of(evaluation->context, sum.symbol, &address))
            base = address;
        else
            return false;
    }
    if (sum.term != NONE) {
        const Term *term = &evaluation->data->terms.at[sum.term];
        int64_t left, right;

        if (++evaluation->steps > 2 * TERM_LIMIT || !evaluate(evaluation, term->left, &left) ||
            !evaluate(evaluation, term->right, &right) ||
            !operator_apply((Operator)term->operation, left, right, &base))
            return false;
    }
    return operator_apply(OPERATOR_ADD, base, sum.number, result);
}

bool data_evaluate(const Data *data, const Symbols *symbols, SymbolId symbol,
                   SymbolAddress *address_of, void *context, uint32_t *value)
{
    Evaluation evaluation = {data, symbols, address_of, context, 0};
    int64_t result;

    if (!evaluate(&evaluation, (Sum){0, symbol, NONE}, &result))
        return false;
    *value = (uint32_t)result;
    return true;
}

static int compare_literals(const void *left, const void *right)
{
    const uint32_t a = ((const Literal *)left)->address, b = ((const Literal *)right)->address;

    return (a > b) - (a < b);
}

bool data_literal(const Data *data, const Symbols *symbols, SymbolId symbol, int32_t offset,
                  uint32_t *number)
{
    if (symbol == NONE || symbols->at[symbol].kind != SYMBOL_LITERAL || !data->literals.count)
        return false;
    const Literal key = {symbols->at[symbol].value + (uint32_t)offset, 0};
    const Literal *found =
        bsearch(&key, data->literals.at, data->literals.count, sizeof key, compare_literals);
    if (found)
        *number = found->number;
    return found;
}

static void describe_side(const Data *data, const Symbols *symbols, Sum sum, Text *out)
{
    const bool compound = sum.term != NONE || (sum.symbol != NONE && sum.number != 0);

    text_put(out, compound ? "(" : "");
    data_describe(data, symbols, sum, out);
    text_put(out, compound ? ")" : "");
}

void data_describe(const Data *data, const Symbols *symbols, Sum sum, Text *out)
{
    if (sum.symbol != NONE) {
        text_put(out, symbols->at[sum.symbol].name);
    } else if (sum.term != NONE) {
        const Term *term = &data->terms.at[sum.term];

        text_put(out, sum.number ? "(" : "");
        describe_side(data, symbols, term->left, out);
        text_put(out, operator_spelling((Operator)term->operation));
        if (term->operation < OPERATOR_HIGH)
            describe_side(data, symbols, term->right, out);
        text_put(out, sum.number ? ")" : "");
    } else {
        text_number(out, sum.number);
        return;
    }
    text_put(out, sum.number > 0 ? "+" : "");
    if (sum.number)
        text_number(out, sum.number);
}
