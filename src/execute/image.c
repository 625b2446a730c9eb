#include "execute/image.h"

#include "execute/bytes.h"

#include <stdlib.h>

enum { FIRST_CODE_OFFSET = 0x400, WORD_BYTES = 4 };

static Space space_of(const MemoryRegion *region)
{
    return (Space){region->start, (uint64_t)region->start + region->size};
}

/* Code goes on core; data takes the lower half of the stack's region; the largest region takes
 * whatever does not fit. */
Image *image_create(Arena *arena, const Machine *machine, uint32_t undefined_base)
{
    Image *image = NEW(arena, Image, 1);
    const MemoryRegion *stack = machine_region(machine, machine->stack_top);

    *image = (Image){.arena = arena, .machine = machine, .undefined_base = undefined_base};
    for (const MemoryRegion *region = machine->regions;
         region < machine->regions + machine->region_count; region++) {
        if (region == stack)
            image->data = (Space){region->start, region->start + region->size / 2};
        else if (!region->off_core && !image->code.end)
            image->code = space_of(region);
        else if (region->size > image->system.end - image->system.next)
            image->system = space_of(region);
    }
    image->code.next += FIRST_CODE_OFFSET;
    return image;
}

bool image_allocate(Image *image, Space *space, uint64_t size, uint32_t alignment,
                    uint32_t *address)
{
    const uint64_t start = (space->next + alignment - 1) / alignment * alignment;

    if (start > space->end || size > space->end - start)
        return space != &image->system &&
               image_allocate(image, &image->system, size, alignment, address);
    space->next = start + size;
    *address = (uint32_t)start;
    return true;
}

static const Symbol *symbol_named(const Symbols *symbols, const char *name)
{
    const SymbolId id = symbols_find(symbols, name, strlen(name));

    return id == NONE ? NULL : &symbols->at[id];
}

/* A section that is laid out as in the original takes its place, so that its own bytes count. */
static bool shares_section(Unit *unit, uint32_t index)
{
    const Program *own = unit->program, *other = unit->original ? unit->original->program : NULL;

    if (!other || index >= other->data.sections.count ||
        own->data.sections.at[index].size != other->data.sections.at[index].size ||
        strcmp(own->data.sections.at[index].name, other->data.sections.at[index].name) != 0 ||
        unit->rearranged[index])
        return false;
    unit->section_address[index] = unit->original->section_address[index];
    return true;
}

static void find_rearranged(Unit *unit)
{
    const Symbols *symbols = &unit->program->symbols;

    unit->rearranged = NEW(unit->image->arena, bool, unit->program->data.sections.count + 1);
    for (SymbolId id = 0; id < symbols->count; id++) {
        const Symbol *symbol = &symbols->at[id];
        const Symbol *twin = symbol->kind == SYMBOL_DATA
                                 ? symbol_named(&unit->original->program->symbols, symbol->name)
                                 : NULL;

        if (twin && (twin->section != symbol->section || twin->value != symbol->value))
            unit->rearranged[symbol->section] = true;
    }
}

static bool place_sections(Unit *unit, Diagnostics *diagnostics)
{
    Image *image = unit->image;
    const Data *data = &unit->program->data;

    for (uint32_t i = 0; i < data->sections.count; i++) {
        const Section *section = &data->sections.at[i];
        const bool with_code = section->flags & SECTION_CODE || strstr(section->name, ".literal");
        Space *space = unit->original ? &image->system : with_code ? &image->code : &image->data;
        uint32_t *address = &unit->section_address[i];

        if (section->flags & SECTION_DEBUG || (!with_code && shares_section(unit, i)))
            continue;
        if (!image_allocate(image, space, section->size,
                            MAX(section->alignment, (uint32_t)WORD_BYTES), address)) {
            diagnose(diagnostics, RULE_RUN, SEVERITY_ERROR, &unit->program->source, (Span){0},
                     "section %s, of %u bytes, does not fit in memory", section->name,
                     section->size);
            return false;
        }
        if (section->size && !(section->flags & SECTION_WRITABLE))
            VEC_PUSH(image->arena, image->read_only, (Span){*address, *address + section->size});
    }
    return true;
}

static Symbol *global_named(Image *image, const char *name)
{
    const SymbolId id = symbols_intern(image->arena, &image->globals, name, strlen(name));

    return &image->globals.at[id];
}

void image_define(Image *image, const char *name, uint32_t address)
{
    Symbol *global = global_named(image, name);

    global->kind = SYMBOL_DATA;
    global->value = address;
}

static uint32_t own_address(const Unit *unit, const Symbol *symbol)
{
    return unit->section_address[symbol->section] + symbol->value;
}

static bool is_label(const Symbol *symbol)
{
    return symbol->kind == SYMBOL_CODE || symbol->kind == SYMBOL_DATA ||
           symbol->kind == SYMBOL_LITERAL;
}

static bool publish(Unit *unit, SymbolId id, Diagnostics *diagnostics)
{
    const Symbol *symbol = &unit->program->symbols.at[id];
    const uint32_t value = is_label(symbol) ? own_address(unit, symbol) : unit_value(unit, id);
    Symbol *global = global_named(unit->image, symbol->name);
    const bool defined = global->kind != SYMBOL_UNDEFINED;

    if (defined && symbol->flags & SYMBOL_WEAK)
        return true;
    if (defined && !(global->flags & SYMBOL_WEAK)) {
        diagnose(diagnostics, RULE_RUN, SEVERITY_ERROR, &unit->program->source, symbol->span,
                 "'%s' is defined in an earlier file too", symbol->name);
        return false;
    }
    global->kind = symbol->kind;
    global->flags = symbol->flags;
    global->value = value;
    return true;
}

Unit *image_add(Image *image, const Program *program, const Unit *original,
                Diagnostics *diagnostics)
{
    Unit *unit = NEW(image->arena, Unit, 1);
    bool sound = true;

    *unit = (Unit){image,    program, NEW(image->arena, uint32_t, program->data.sections.count + 1),
                   original, NULL,    NULL};
    if (original)
        find_rearranged(unit);
    if (!place_sections(unit, diagnostics))
        return NULL;
    for (BlockId i = 0; i < program->blocks.count; i++)
        VEC_PUSH(image->arena, image->blocks, (PlacedBlock){unit_block_address(unit, i), i, unit});
    for (SymbolId i = 0; !original && i < program->symbols.count; i++)
        if (program->symbols.at[i].flags & SYMBOL_GLOBAL &&
            program->symbols.at[i].kind != SYMBOL_UNDEFINED)
            sound &= publish(unit, i, diagnostics);
    return sound ? unit : NULL;
}

/* For items that begin with an address. */
static int by_address(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

    return (a > b) - (a < b);
}

void image_seal(Image *image)
{
    if (image->blocks.count)
        qsort(image->blocks.at, image->blocks.count, sizeof *image->blocks.at, by_address);
    if (image->read_only.count)
        qsort(image->read_only.at, image->read_only.count, sizeof(Span), by_address);
}

static uint32_t undefined_address(Image *image, const char *name)
{
    const SymbolId id = symbols_intern(image->arena, &image->undefined, name, strlen(name));

    return image->undefined_base + id % UNDEFINED_LIMIT * UNDEFINED_SPACING;
}

static bool address_of(void *context, SymbolId id, uint32_t *address)
{
    const Unit *unit = context;
    const Symbol *symbol = &unit->program->symbols.at[id];

    if (unit->original && symbol->kind != SYMBOL_LITERAL) {
        const Symbol *twin = symbol_named(&unit->original->program->symbols, symbol->name);

        if (twin && is_label(twin)) {
            *address = own_address(unit->original, twin);
            return true;
        }
    }
    const bool shared = !is_label(symbol) || symbol->flags & SYMBOL_WEAK;
    const Symbol *global = shared ? symbol_named(&unit->image->globals, symbol->name) : NULL;

    if (global)
        *address = global->value;
    else if (is_label(symbol))
        *address = own_address(unit, symbol);
    else
        *address = symbol->flags & SYMBOL_WEAK ? 0 : undefined_address(unit->image, symbol->name);
    return true;
}

uint32_t unit_value(void *unit, SymbolId symbol)
{
    const Program *program = ((Unit *)unit)->program;
    uint32_t value;

    if (data_evaluate(&program->data, &program->symbols, symbol, address_of, unit, &value))
        return value;
    return undefined_address(((Unit *)unit)->image, program->symbols.at[symbol].name);
}

uint32_t unit_block_address(const Unit *unit, BlockId block)
{
    const Block *info = &unit->program->blocks.at[block];

    return unit->section_address[info->section] + info->address;
}

static void load_number(Unit *unit, const Datum *datum, Ram *ram, uint32_t address)
{
    const uint32_t base = datum->symbol == NONE ? 0 : unit_value(unit, datum->symbol);
    const uint32_t word = base + (uint32_t)datum->addend;
    const bool leb = datum->kind == DATUM_LEB;
    /* Only a plain address is unsigned. */
    const bool is_address =
        datum->symbol != NONE && unit->program->symbols.at[datum->symbol].kind != SYMBOL_EXPRESSION;
    int64_t value = is_address ? (int64_t)word : sign_extended(word, 32);

    for (uint32_t i = 0; i < datum->size; i++, value >>= leb ? 7 : 8)
        *ram_at(ram, address + i) =
            (uint8_t)(leb ? (value & 0x7f) | (i + 1 < datum->size ? 0x80 : 0) : value);
}

static void load_fill(const uint8_t *pattern, const Datum *datum, Ram *ram, uint32_t address)
{
    if (!get_bytes(pattern, MIN(datum->width, sizeof(uint64_t))))
        return;
    for (uint32_t i = 0; i < datum->size; i++)
        *ram_at(ram, address + i) = pattern[i % datum->width];
}

void unit_load(Unit *unit, Ram *ram, bool writable)
{
    const Data *data = &unit->program->data;

    unit->ram = ram;
    for (uint32_t i = 0; !writable && i < data->sections.count; i++)
        if (!(data->sections.at[i].flags & (SECTION_DEBUG | SECTION_WRITABLE | SECTION_CODE)))
            ram_write(ram, unit->section_address[i], NULL, data->sections.at[i].size);
    for (uint32_t i = 0; i < data->items.count; i++) {
        const Datum *datum = &data->items.at[i];
        const uint8_t flags = data->sections.at[datum->section].flags;
        const uint32_t address = unit->section_address[datum->section] + datum->address;

        if (flags & SECTION_DEBUG || (flags & SECTION_WRITABLE && !writable) || !datum->size ||
            !ram_holds(ram, address, datum->size))
            continue;
        if (datum->kind == DATUM_BYTES)
            ram_write(ram, address, data->bytes.at + datum->bytes, datum->size);
        else if (datum->kind == DATUM_FILL)
            load_fill(data->bytes.at + datum->bytes, datum, ram, address);
        else
            load_number(unit, datum, ram, address);
    }
}

const PlacedBlock *image_block_at(const Image *image, uint32_t address)
{
    if (!image->blocks.count)
        return NULL;
    return bsearch(&address, image->blocks.at, image->blocks.count, sizeof *image->blocks.at,
                   by_address);
}

static int by_containment(const void *address, const void *range)
{
    const uint32_t at = *(const uint32_t *)address;

    return (at >= ((const Span *)range)->end) - (at < ((const Span *)range)->begin);
}

bool image_is_read_only(const Image *image, uint32_t address)
{
    return image->read_only.count && bsearch(&address, image->read_only.at, image->read_only.count,
                                             sizeof(Span), by_containment);
}

const char *image_undefined_at(const Image *image, uint32_t address)
{
    const uint32_t id = (address - image->undefined_base) / UNDEFINED_SPACING;

    return id < MIN(image->undefined.count, (uint32_t)UNDEFINED_LIMIT)
               ? image->undefined.at[id].name
               : NULL;
}
