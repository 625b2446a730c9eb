#include "prove/names.h"

#include "base/bisect.h"

typedef enum NameKind { NAME_SHARED, NAME_REGION, NAME_ALONE } NameKind;

SymbolId names_namesake(const Pairing *pairing, Side side, SymbolId symbol)
{
    const char *name = pairing->program[side]->symbols.at[symbol].name;

    return symbols_find(&pairing->program[!side]->symbols, name, strlen(name));
}

/* The region that starts at a code symbol, or NONE. */
static uint32_t region_named(const Pairing *pairing, Side side, const Symbol *symbol)
{
    if (symbol->kind != SYMBOL_CODE || symbol->block == NONE)
        return NONE;
    const uint32_t region = pairing->region_at[side][symbol->block];

    return region != NONE && pairing->regions.at[region].first[side] == symbol->block ? region
                                                                                      : NONE;
}

static bool stand_alike(const Pairing *pairing, const Symbol *before, const Symbol *after)
{
    if (before->kind != after->kind)
        return false;
    if (before->kind != SYMBOL_CODE || (before->block == NONE && after->block == NONE))
        return true;
    const uint32_t region = region_named(pairing, BEFORE, before);

    return region != NONE && region == region_named(pairing, AFTER, after);
}

static Value expression(Terms *terms, const Pairing *pairing, Side side, uint32_t index)
{
    const Term *term = &pairing->program[side]->data.terms.at[index];
    Value parts[5] = {term->operation};

    for (unsigned i = 0; i < 2; i++) {
        const Sum *sum = i == 0 ? &term->left : &term->right;
        const Value named = sum->term != NONE ? expression(terms, pairing, side, sum->term)
                                              : names_symbol(terms, pairing, side, sum->symbol);

        parts[1 + i] = plus_constant(named, (uint32_t)sum->number);
        parts[3 + i] = (uint64_t)sum->number >> 32;
    }
    return terms_apply(terms, NODE_NAME, parts, COUNT_OF(parts));
}

Value names_symbol(Terms *terms, const Pairing *pairing, Side side, SymbolId symbol)
{
    if (symbol == NONE)
        return 0;
    const Symbol *info = &pairing->program[side]->symbols.at[symbol];
    const uint32_t region = region_named(pairing, side, info);

    if (info->kind == SYMBOL_CONSTANT)
        return info->value;
    if (info->kind == SYMBOL_EXPRESSION)
        return expression(terms, pairing, side, info->value);
    if (region != NONE && !(info->flags & SYMBOL_GLOBAL))
        return terms_pair(terms, NODE_NAME, NAME_REGION, region);
    if (side == BEFORE)
        return terms_pair(terms, NODE_NAME, NAME_SHARED, symbol);
    const SymbolId original = names_namesake(pairing, AFTER, symbol);

    if (original != NONE &&
        stand_alike(pairing, &pairing->program[BEFORE]->symbols.at[original], info))
        return terms_pair(terms, NODE_NAME, NAME_SHARED, original);
    return terms_pair(terms, NODE_NAME, NAME_ALONE, symbol);
}

/* The item of a literal that is a symbol's value, or NULL. It follows the literal's label. */
static const Datum *find_literal(const Data *data, const Symbol *label, uint32_t address)
{
    uint32_t at;

    BISECT(at, data->items.count, data->items.at[at].span.end <= label->span.begin);
    for (; at < data->items.count && data->items.at[at].section == label->section; at++) {
        const Datum *item = &data->items.at[at];

        if (item->address >= address)
            return item->address == address && item->kind == DATUM_VALUE ? item : NULL;
    }
    return NULL;
}

Value names_literal(Terms *terms, const Pairing *pairing, Side side, SymbolId symbol,
                    int32_t offset)
{
    const Program *program = pairing->program[side];
    const Symbol *info = &program->symbols.at[symbol];
    uint32_t number = 0;

    if (data_literal(&program->data, &program->symbols, symbol, offset, &number))
        return number;
    if (pairing->program[BEFORE]->data.items.count == 0 ||
        pairing->program[AFTER]->data.items.count == 0)
        return terms_pair(terms, NODE_LITERAL, names_symbol(terms, pairing, side, symbol),
                          (uint32_t)offset);
    const Datum *item = find_literal(&program->data, info, info->value + (uint32_t)offset);

    return item == NULL ? terms_fresh(terms)
                        : plus_constant(names_symbol(terms, pairing, side, item->symbol),
                                        (uint32_t)item->addend);
}
