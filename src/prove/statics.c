#include "prove/statics.h"

#include "base/bisect.h"
#include "prove/names.h"

#include <stdlib.h>

/* An item and where it starts. Among instructions, which any schedule moves, only data is counted.
 */
typedef struct Piece {
    const Datum *item;
    uint32_t start;
} Piece;

typedef VEC(Piece) Pieces;

typedef struct Comparison {
    Arena *arena;
    const Pairing *pairing;
    Terms terms;
    Pieces *pieces[SIDE_COUNT]; /* By section, in order. */
    bool with_literals;
    Discrepancies found;
} Comparison;

static void report(Comparison *comparison, bool certain, Span before, Span after, const char *what)
{
    VEC_PUSH(comparison->arena, comparison->found, (Discrepancy){certain, {before, after}, what});
}

static int by_start(const void *a, const void *b)
{
    const Piece *first = a, *second = b;

    return (first->start > second->start) - (first->start < second->start);
}

static Pieces *sort_pieces(Arena *arena, const Data *data)
{
    Pieces *sections = NEW(arena, Pieces, data->sections.count);

    for (uint32_t i = 0; i < data->items.count; i++)
        if (data->items.at[i].size > 0)
            VEC_PUSH(arena, sections[data->items.at[i].section],
                     (Piece){&data->items.at[i], data->items.at[i].address});
    for (uint32_t id = 0; id < data->sections.count; id++) {
        Piece *pieces = sections[id].at;

        if (pieces == NULL)
            continue;
        qsort(pieces, sections[id].count, sizeof(Piece), by_start);
        for (uint32_t i = 0; (data->sections.at[id].flags & SECTION_CODE) && i < sections[id].count;
             i++)
            pieces[i].start = i == 0 ? 0 : pieces[i - 1].start + pieces[i - 1].item->size;
    }
    return sections;
}

/* Where a data label stands, counted as the pieces are. */
static uint32_t position_of(const Comparison *comparison, Side side, const Symbol *symbol)
{
    const Pieces *pieces = &comparison->pieces[side][symbol->section];
    uint32_t after;

    if (!(comparison->pairing->program[side]->data.sections.at[symbol->section].flags &
          SECTION_CODE))
        return symbol->value;
    BISECT(after, pieces->count, pieces->at[after].item->address < symbol->value);
    if (after == 0)
        return 0;
    const Piece *last = &pieces->at[after - 1];

    return last->start + MIN(last->item->size, symbol->value - last->item->address);
}

static const Section *section_of(const Comparison *comparison, Side side, uint32_t id)
{
    return &comparison->pairing->program[side]->data.sections.at[id];
}

static bool same_value(Comparison *comparison, SymbolId before, SymbolId after)
{
    return names_symbol(&comparison->terms, comparison->pairing, BEFORE, before) ==
           names_symbol(&comparison->terms, comparison->pairing, AFTER, after);
}

static bool same_place(const Comparison *comparison, const Symbol *before, const Symbol *after)
{
    const Section *section = section_of(comparison, BEFORE, before->section);

    return strcmp(section->name, section_of(comparison, AFTER, after->section)->name) == 0 &&
           ((section->flags & (SECTION_DEBUG | SECTION_UNWIND)) ||
            position_of(comparison, BEFORE, before) == position_of(comparison, AFTER, after));
}

static bool is_exported(const Symbol *symbol)
{
    return (symbol->flags & SYMBOL_GLOBAL) && symbol->kind != SYMBOL_UNDEFINED;
}

bool statics_lost_export(const Pairing *pairing, SymbolId symbol)
{
    if (!is_exported(&pairing->program[BEFORE]->symbols.at[symbol]))
        return false;
    const SymbolId other = names_namesake(pairing, BEFORE, symbol);

    return other == NONE || !is_exported(&pairing->program[AFTER]->symbols.at[other]);
}

static bool labels_data(const Comparison *comparison, const Symbol *symbol)
{
    if (symbol->kind == SYMBOL_CODE)
        return symbol->block == NONE && (symbol->flags & (SYMBOL_GLOBAL | SYMBOL_ADDRESS_TAKEN));
    return symbol->kind == SYMBOL_DATA ||
           (symbol->kind == SYMBOL_LITERAL && comparison->with_literals);
}

/* How a symbol has changed, or NULL. A local one matters only where it is used, and proofs see to
 * that; but they take labels of data by their names. */
static const char *symbol_change(Comparison *comparison, SymbolId id, SymbolId other, bool *certain)
{
    const Symbol *before = &comparison->pairing->program[BEFORE]->symbols.at[id];
    const Symbol *after =
        other == NONE ? NULL : &comparison->pairing->program[AFTER]->symbols.at[other];

    *certain = statics_lost_export(comparison->pairing, id);
    if (*certain)
        return after == NULL || after->kind == SYMBOL_UNDEFINED ? "is no longer defined"
                                                                : "is no longer global";
    if (after == NULL)
        return NULL;
    if ((before->flags ^ after->flags) & SYMBOL_WEAK)
        return "is weak in only one of the files";
    if (is_exported(before) && !same_value(comparison, id, other)) {
        *certain = before->kind == SYMBOL_CONSTANT && after->kind == SYMBOL_CONSTANT;
        return "has another value";
    }
    if (labels_data(comparison, before) && after->kind == before->kind &&
        !same_place(comparison, before, after))
        return "has moved among the data";
    return NULL;
}

static void compare_symbols(Comparison *comparison)
{
    const Symbols *symbols = &comparison->pairing->program[BEFORE]->symbols;

    for (SymbolId id = 0; id < symbols->count; id++) {
        const Symbol *symbol = &symbols->at[id];
        bool certain = false;

        if (symbol->kind == SYMBOL_CODE && symbol->block != NONE && !is_exported(symbol))
            continue;
        const SymbolId other = names_namesake(comparison->pairing, BEFORE, id);
        const char *change = symbol_change(comparison, id, other, &certain);

        if (change != NULL)
            report(comparison, certain, symbol->span,
                   other == NONE ? (Span){0}
                                 : comparison->pairing->program[AFTER]->symbols.at[other].span,
                   arena_printf(comparison->arena, "'%s' %s", symbol->name, change));
    }
}

/* What one side holds from some position on: a piece, or zeros. */
typedef struct Stretch {
    const Datum *item;
    const uint8_t *bytes;
    uint32_t offset, length;
    uint32_t period; /* The bytes repeat after so many. */
} Stretch;

static Stretch stretch_at(const Data *data, const Pieces *pieces, uint32_t *next, uint32_t position)
{
    static const uint8_t zero = 0;

    while (*next < pieces->count &&
           pieces->at[*next].start + pieces->at[*next].item->size <= position)
        ++*next;
    if (*next == pieces->count || pieces->at[*next].start > position)
        return (Stretch){NULL, &zero, 0,
                         (*next == pieces->count ? NONE : pieces->at[*next].start) - position, 1};
    const Datum *item = pieces->at[*next].item;
    const uint32_t offset = position - pieces->at[*next].start;
    const bool plain = item->kind == DATUM_BYTES || item->kind == DATUM_FILL;

    return (Stretch){item, plain ? data->bytes.at + item->bytes : NULL, offset, item->size - offset,
                     item->kind == DATUM_FILL ? item->width : item->size};
}

static uint8_t byte_of(const Stretch *stretch, uint32_t index)
{
    return stretch->bytes[(stretch->offset + index) % stretch->period];
}

static Span span_of(const Stretch *stretch)
{
    return stretch->item == NULL ? (Span){0} : stretch->item->span;
}

/* The region whose text comes last before an item; data may be executed, so its place matters. */
static uint32_t region_before(const Pairing *pairing, Side side, const Datum *item)
{
    const Program *program = pairing->program[side];
    uint32_t low = 0, high = program->blocks.count;

    while (item != NULL && low < high) {
        const uint32_t middle = low + (high - low) / 2;

        if (block_bundles(program, &program->blocks.at[middle])->span.begin < item->span.begin)
            low = middle + 1;
        else
            high = middle;
    }
    return low == 0 ? NONE : pairing->region_at[side][low - 1];
}

/* Names the first differing byte by the label that it follows. */
static void report_byte(Comparison *comparison, uint32_t section, uint32_t position,
                        const Stretch stretch[SIDE_COUNT], uint32_t index)
{
    const Symbols *symbols = &comparison->pairing->program[BEFORE]->symbols;
    const Symbol *label = NULL;
    uint32_t start = 0;

    for (const Symbol *symbol = symbols->at; symbol < symbols->at + symbols->count; symbol++) {
        if (symbol->kind != SYMBOL_DATA || symbol->section != section)
            continue;
        const uint32_t at = position_of(comparison, BEFORE, symbol);

        if (at <= position &&
            (at > start || label == NULL || (at == start && is_exported(symbol)))) {
            label = symbol;
            start = at;
        }
    }
    const SymbolId other = label == NULL ? NONE
                                         : names_namesake(comparison->pairing, BEFORE,
                                                          (SymbolId)(label - symbols->at));

    report(
        comparison,
        other != NONE && is_exported(label) &&
            same_place(comparison, label, &comparison->pairing->program[AFTER]->symbols.at[other]),
        span_of(&stretch[BEFORE]), span_of(&stretch[AFTER]),
        arena_printf(comparison->arena, "the byte at %s+%u is 0x%02x before and 0x%02x after",
                     label != NULL ? label->name : section_of(comparison, BEFORE, section)->name,
                     position - start, byte_of(&stretch[BEFORE], index),
                     byte_of(&stretch[AFTER], index)));
}

static bool same_reference(Comparison *comparison, const Stretch stretch[SIDE_COUNT])
{
    const Datum *before = stretch[BEFORE].item, *after = stretch[AFTER].item;

    return before != NULL && after != NULL && before->kind == after->kind &&
           before->size == after->size && stretch[BEFORE].offset == stretch[AFTER].offset &&
           before->addend == after->addend && same_value(comparison, before->symbol, after->symbol);
}

static bool compare_stretch(Comparison *comparison, uint32_t section, uint32_t position,
                            const Stretch stretch[SIDE_COUNT], uint32_t length)
{
    const Pairing *pairing = comparison->pairing;
    const char *doubt = NULL;

    if ((section_of(comparison, BEFORE, section)->flags & SECTION_CODE) &&
        ((stretch[BEFORE].item == NULL) != (stretch[AFTER].item == NULL) ||
         region_before(pairing, BEFORE, stretch[BEFORE].item) !=
             region_before(pairing, AFTER, stretch[AFTER].item)))
        doubt = "the data among the instructions is not in the same place in both";
    else if (stretch[BEFORE].bytes == NULL || stretch[AFTER].bytes == NULL)
        doubt =
            same_reference(comparison, stretch) ? NULL : "this data may not be the same in both";
    else
        for (uint32_t i = 0;
             i < MIN(length, (uint64_t)stretch[BEFORE].period * stretch[AFTER].period); i++)
            if (byte_of(&stretch[BEFORE], i) != byte_of(&stretch[AFTER], i)) {
                report_byte(comparison, section, position + i, stretch, i);
                return false;
            }
    if (doubt != NULL)
        report(comparison, false, span_of(&stretch[BEFORE]), span_of(&stretch[AFTER]), doubt);
    return doubt == NULL;
}

/* How much data a section holds. */
static uint32_t extent_of(const Comparison *comparison, Side side, uint32_t id)
{
    const Section *section = section_of(comparison, side, id);

    return position_of(comparison, side,
                       &(const Symbol){.section = (uint16_t)id, .value = section->size});
}

static Span first_span(const Comparison *comparison, Side side, uint32_t id)
{
    const Pieces *pieces = &comparison->pieces[side][id];

    return pieces->count == 0 ? (Span){0} : pieces->at[0].item->span;
}

static void compare_section(Comparison *comparison, const uint32_t id[SIDE_COUNT])
{
    const Section *before = section_of(comparison, BEFORE, id[BEFORE]);
    const Section *after = section_of(comparison, AFTER, id[AFTER]);
    const uint32_t size = extent_of(comparison, BEFORE, id[BEFORE]);
    const uint32_t other_size = extent_of(comparison, AFTER, id[AFTER]);
    uint32_t next[SIDE_COUNT] = {0, 0};

    for (uint32_t position = 0, length = 0; position < MIN(size, other_size); position += length) {
        Stretch stretch[SIDE_COUNT];

        for (Side side = BEFORE; side < SIDE_COUNT; side++)
            stretch[side] = stretch_at(&comparison->pairing->program[side]->data,
                                       &comparison->pieces[side][id[side]], &next[side], position);
        length = MIN(MIN(stretch[BEFORE].length, stretch[AFTER].length),
                     MIN(size, other_size) - position);
        if (!compare_stretch(comparison, id[BEFORE], position, stretch, length))
            return;
    }
    if (size != other_size ||
        (size > 0 && (before->flags != after->flags ||
                      (before->alignment > after->alignment && !(before->flags & SECTION_CODE)))))
        report(comparison, false, first_span(comparison, BEFORE, id[BEFORE]),
               first_span(comparison, AFTER, id[AFTER]),
               arena_printf(comparison->arena, "the data of %s differs in size, alignment or flags",
                            before->name));
}

/* Literals that are only loaded are compared by the proofs, each where it is used. */
static bool takes_literal_address(const Program *program)
{
    const Symbol *symbols = program->symbols.at;

    for (const Op *op = program->ops.at; op != NULL && op < program->ops.at + program->ops.count;
         op++)
        if (op->symbol != NONE && symbols[op->symbol].kind == SYMBOL_LITERAL &&
            op_info(program->machine, op)->action != ACTION_LOAD)
            return true;
    for (uint32_t i = 0; i < program->data.items.count; i++) {
        const Datum *item = &program->data.items.at[i];

        if (item->kind == DATUM_VALUE && item->symbol != NONE &&
            symbols[item->symbol].kind == SYMBOL_LITERAL)
            return true;
    }
    return false;
}

static void compare_sections(Comparison *comparison, Side side)
{
    const Data *data = &comparison->pairing->program[side]->data;
    const Data *other = &comparison->pairing->program[!side]->data;
    uint32_t match = 0;

    for (uint32_t id = 0; id < data->sections.count; id++) {
        const Section *section = &data->sections.at[id];
        uint32_t tried = 0;

        if ((section->flags & (SECTION_DEBUG | SECTION_UNWIND)) ||
            (!comparison->with_literals && strcmp(section->name, ".literal") == 0))
            continue;
        /* Sections mostly come in the same order, so the search goes on from the last match. */
        for (; tried < other->sections.count &&
               strcmp(other->sections.at[match].name, section->name) != 0;
             tried++)
            match = (match + 1) % other->sections.count;
        if (tried < other->sections.count && side == BEFORE)
            compare_section(comparison, (const uint32_t[]){id, match});
        if (tried == other->sections.count && extent_of(comparison, side, id) > 0) {
            Span span[SIDE_COUNT] = {{0}};

            span[side] = first_span(comparison, side, id);
            report(comparison, false, span[BEFORE], span[AFTER],
                   arena_printf(comparison->arena, "only one file has data in %s", section->name));
        }
    }
}

Discrepancies statics_compare(Arena *arena, const Pairing *pairing)
{
    Comparison comparison = {arena, pairing, .terms = terms_create(arena)};

    for (Side side = BEFORE; side < SIDE_COUNT; side++)
        comparison.pieces[side] = sort_pieces(arena, &pairing->program[side]->data);
    comparison.with_literals = takes_literal_address(pairing->program[BEFORE]);
    compare_symbols(&comparison);
    compare_sections(&comparison, BEFORE);
    compare_sections(&comparison, AFTER);
    return comparison.found;
}
