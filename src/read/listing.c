/* Writes a listing as assembly, so that one grammar reads both. */
#include "read/listing.h"

#include "base/bisect.h"
#include "program/relax.h"

typedef struct {
    Reader *reader;
    Text out;
    VEC(Row) rows; /* Of one section. */
    Slice section;
    uint32_t section_count;
    uint32_t beyond; /* The nearest target after the last row, or NONE. */
    Symbols locals;  /* The section's symbols, with their addresses. */
    Arena *per_section;
    Symbols functions; /* How often each name has been used. */
    const Row *symbol; /* The last one written. */
} Listing;

/* One operation of a row. */
typedef struct {
    Slice text;            /* Without objdump's remarks, and without its target if it has one. */
    const Row *relocation; /* May be NULL. */
    bool has_target, is_local, takes_half;
    uint32_t target;
} Piece;

static const Row *relocation_for(const Listing *listing, const Row *row, unsigned slot)
{
    for (row++; row < listing->rows.at + listing->rows.count && row->kind == ROW_RELOCATION; row++)
        if (row->slot == slot)
            return row;
    return NULL;
}

/* In an object file the printed target means nothing, and the relocation says where it is. */
static void relocate(const Listing *listing, Piece *piece)
{
    const Slice name = piece->relocation->text;
    const SymbolId local = symbols_find(&listing->locals, name.at, slice_length(name));

    piece->is_local = local != NONE || slices_equal(name, listing->section);
    piece->target =
        (local == NONE ? 0 : listing->locals.at[local].value) + (uint32_t)piece->relocation->addend;
}

static Piece take_piece(const Listing *listing, const Row *row, Slice *rest, unsigned slot)
{
    const Machine *machine = listing->reader->machine;
    const char *semicolon = memchr(rest->at, ';', slice_length(*rest));
    const Slice whole = slice_trim((Slice){rest->at, semicolon ? semicolon : rest->end});
    Piece piece = {.text = {whole.at, whole.at}, .relocation = relocation_for(listing, row, slot)};
    Slice operands = whole;
    const Slice mnemonic = slice_take_name(&operands);
    const Opcode *info =
        &machine->opcodes[machine_opcode(machine, mnemonic.at, slice_length(mnemonic))];
    const char *last = operands.at;

    rest->at = semicolon ? semicolon + 1 : rest->end;
    for (; piece.text.end < whole.end && !strchr("<(#}", *piece.text.end); piece.text.end++)
        last = *piece.text.end == ',' ? piece.text.end + 1 : last;
    piece.text = slice_trim(piece.text);
    Slice number = slice_trim((Slice){MIN(last, piece.text.end), piece.text.end});
    const char *digits = number.at;
    piece.takes_half = info->action == ACTION_SHIFT_IN && piece.relocation;
    piece.has_target = opcode_has_label(info) && slice_take_hex(&number, &piece.target);
    piece.is_local = piece.has_target && info->traits & TRAIT_CONTROL;
    if (piece.is_local && piece.relocation)
        relocate(listing, &piece);
    if (piece.has_target || piece.takes_half)
        piece.text.end = digits;
    return piece;
}

static Slice operations_of(const Row *row)
{
    return (Slice){row->text.at + (*row->text.at == '{'), row->text.end};
}

static void flag_target(Listing *listing, uint32_t address)
{
    uint32_t row;

    BISECT(row, listing->rows.count, listing->rows.at[row].address < address);
    if (row == listing->rows.count)
        listing->beyond = MIN(listing->beyond, address);
    for (; row < listing->rows.count && listing->rows.at[row].address == address; row++) {
        if (listing->rows.at[row].kind == ROW_CODE || listing->rows.at[row].kind == ROW_DATA) {
            listing->rows.at[row].is_target = true;
            return;
        }
    }
}

static void flag_targets(Listing *listing, const Row *row)
{
    Slice rest = operations_of(row);

    for (unsigned slot = 0; rest.at < rest.end; slot++) {
        const Piece piece = take_piece(listing, row, &rest, slot);

        if (piece.is_local)
            flag_target(listing, piece.target);
    }
}

/* A demangled name becomes one that the grammar takes. */
static void write_name(Text *out, Slice name)
{
    if (!slice_length(name) || digit_value(*name.at) < 10)
        text_char(out, '_');
    for (; name.at < name.end; name.at++)
        text_char(out, (char)(is_name_character(*name.at) ? *name.at : '_'));
}

static void write_label(Listing *listing, uint32_t address)
{
    text_printf(&listing->out, ".L%x.%u", address, listing->section_count);
}

static void write_piece(Listing *listing, const Piece *piece)
{
    Text *out = &listing->out;

    text_add(out, piece->text.at, slice_length(piece->text));
    if (piece->is_local) {
        write_label(listing, piece->target);
    } else if (piece->relocation && (piece->has_target || piece->takes_half)) {
        /* A section's name stands for another place in each member of an archive. */
        write_name(out, piece->relocation->text);
        if (slice_length(piece->relocation->text) && *piece->relocation->text.at == '.')
            text_printf(out, ".%u", listing->section_count);
        if (piece->relocation->addend)
            text_printf(out, "%+d", (int)piece->relocation->addend);
        text_put(out, !piece->takes_half ? "" : piece->relocation->high ? "@h" : "@l");
    } else if (piece->has_target) {
        text_printf(out, "0x%x", piece->target);
    }
}

static void write_code(Listing *listing, const Row *row)
{
    const bool braced = *row->text.at == '{';
    Slice rest = operations_of(row);

    text_put(&listing->out, braced ? "\t{ " : "\t");
    for (unsigned slot = 0; rest.at < rest.end; slot++) {
        const Piece piece = take_piece(listing, row, &rest, slot);

        text_put(&listing->out, slot ? "; " : "");
        write_piece(listing, &piece);
    }
    text_put(&listing->out, braced ? " }\n" : "\n");
}

static void write_symbol(Listing *listing, const Row *row)
{
    Reader *reader = listing->reader;
    Text *name = &reader->spelling;

    if (*row->text.at == '.') /* A section or a local label. */
        return;
    name->count = 0;
    write_name(name, row->text);
    const SymbolId id = symbols_intern(reader->scratch, &listing->functions, name->at, name->count);
    if (listing->functions.at[id].value++)
        text_printf(name, "$%u", listing->functions.at[id].value);
    text_printf(&listing->out, "%s: .type %s, @function\n", text_string(name), name->at);
}

static const char *address_of(const Listing *listing, const Row *row)
{
    Arena *arena = listing->reader->arena;
    const Row *symbol = listing->symbol;
    Text *text = &listing->reader->spelling;

    text->count = 0;
    text_printf(text, "%x", row->address);
    if (symbol) {
        text_printf(text, " <%.*s", (int)MIN(slice_length(symbol->text), 400), symbol->text.at);
        if (row->address != symbol->address)
            text_printf(text, "+0x%x", row->address - symbol->address);
        text_char(text, '>');
    }
    return arena_string(arena, text->at, text->count);
}

/* The next line of the text stands for this row. */
static void begin_line(Listing *listing, const Row *row)
{
    Source *source = &listing->reader->program->source;

    VEC_PUSH(listing->reader->arena, source->origins,
             (Origin){listing->out.count,
                      {.file = source->name, .line = row->line},
                      row->kind == ROW_DATA ? NULL : address_of(listing, row)});
}

static void write_row(Listing *listing, const Row *row)
{
    if (row->kind == ROW_RELOCATION)
        return;
    if (row->kind == ROW_SYMBOL)
        listing->symbol = row;
    /* The label is ours, so it stays off the line that diagnostics quote. */
    if (row->is_target) {
        begin_line(listing, row);
        write_label(listing, row->address);
        text_put(&listing->out, ":\n");
    }
    begin_line(listing, row);
    if (row->kind == ROW_SYMBOL)
        write_symbol(listing, row);
    else if (row->kind == ROW_CODE)
        write_code(listing, row);
    else
        text_put(&listing->out, "\t.byte\t0\n");
}

static void write_section(Listing *listing)
{
    const Machine *machine = listing->reader->machine;

    listing->beyond = NONE;
    for (uint32_t i = 0; i < listing->rows.count; i++)
        if (listing->rows.at[i].kind == ROW_CODE)
            flag_targets(listing, &listing->rows.at[i]);
    for (uint32_t i = 0; i < listing->rows.count && listing->out.count <= READ_SIZE_LIMIT; i++)
        write_row(listing, &listing->rows.at[i]);
    /* A loop may end where the section does. */
    if (listing->beyond != NONE &&
        listing->beyond - listing->rows.at[listing->rows.count - 1].address <=
            machine->formats[machine->format_count - 1].bytes) {
        write_label(listing, listing->beyond);
        text_char(&listing->out, ':');
    }
    /* Nothing falls from one section into the next. */
    text_put(&listing->out, listing->rows.count ? "\t.byte\t0\n" : "");
    listing->rows.count = 0;
    listing->symbol = NULL;
    listing->section_count++;
    listing->locals = (Symbols){0};
    arena_reset(listing->per_section);
}

static void add_row(Listing *listing, Row row)
{
    const Machine *machine = listing->reader->machine;
    const Row *last = listing->rows.count ? &listing->rows.at[listing->rows.count - 1] : NULL;

    /* Addresses that start again mean a new section, even if its heading was cut. */
    if (row.kind == ROW_SECTION ||
        (last && (row.kind == ROW_SYMBOL || row.kind == ROW_CODE) && row.address < last->address)) {
        write_section(listing);
        listing->section = row.kind == ROW_SECTION ? row.text : listing->section;
        last = NULL;
    }
    if (row.kind == ROW_SYMBOL) {
        const SymbolId id = symbols_intern(listing->per_section, &listing->locals, row.text.at,
                                           slice_length(row.text));

        listing->locals.at[id].value = row.address;
    }
    /* A bundle's bytes may run on over further lines. */
    const bool runs_on =
        row.kind == ROW_DATA && !slice_length(row.text) && last && last->kind == ROW_CODE &&
        *last->text.at == '{' &&
        row.address - last->address < machine->formats[machine->format_count - 1].bytes;
    if (last && (row.kind == ROW_RELOCATION || row.address < last->address))
        row.address = last->address;
    if (row.kind > ROW_SECTION && !runs_on)
        VEC_PUSH(listing->reader->scratch, listing->rows, row);
}

void listing_convert(Reader *reader)
{
    Source *source = &reader->program->source;
    Slice rest = {source->text + byte_order_mark(source), source->text + source->size};
    Listing listing = {.reader = reader,
                       .out.arena = reader->arena,
                       .section = {rest.at, rest.at},
                       .per_section = arena_child(reader->scratch)};

    for (uint32_t line = 1; rest.at < rest.end; line++) {
        const char *newline = memchr(rest.at, '\n', slice_length(rest));
        Row row = row_parse((Slice){rest.at, newline ? newline : rest.end});

        row.line = line;
        add_row(&listing, row);
        rest.at = newline ? newline + 1 : rest.end;
    }
    write_section(&listing);
    source_replace(source, text_string(&listing.out), listing.out.count);
    reader->program->listing = reader->expanding = true;
}
