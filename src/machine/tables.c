/* The statements that describe the core as a whole. */
#include "machine/tables.h"

#include "machine/table_reader.h"

enum { TABLE_BYTE_LIMIT = 16 << 20 };

static const char *const file_names[FILE_COUNT] = {"ar",     "br",   "vec", "vbool",
                                                   "valign", "wvec", "pr",  "gvr"};

static void read_version(TableReader *reader)
{
    const Words words = table_words(reader, 1, 1);
    const int64_t version = words.count ? word_number(reader, words.at[0], 1, INT32_MAX) : 1;

    reader->has_version = true;
    if (version > TABLE_FORMAT_VERSION) {
        table_fault(reader, words.at[0],
                    "this table needs a newer flixsched: this one reads versions up to %d",
                    TABLE_FORMAT_VERSION);
        reader->unreadable = true;
    }
}

static void add_register(TableReader *reader, StringId name, FileId file)
{
    Machine *machine = reader->machine;
    const uint8_t lag = (uint8_t)table_number(reader, "lag", STAGE_LIMIT, 0);

    if (table_has_room(reader, machine->register_count, REG_LIMIT, "registers and states"))
        machine->registers[machine->register_count++] = (Register){name, (uint8_t)file, lag};
}

static void read_file(TableReader *reader)
{
    Machine *machine = reader->machine;
    const Words words = table_words(reader, 1, 1);

    if (!words.count)
        return;
    const FileId id = word_choice(reader, words.at[0], file_names, FILE_COUNT);
    RegFile *file = &machine->files[id];
    if (file->count) {
        table_fault(reader, words.at[0], "an overlay cannot change a register file");
        return;
    }
    file->name = table_name(reader, words.at[0]);
    file->prefix = table_name(reader, table_value(reader, "prefix"));
    file->earliest_read = STAGE_LIMIT;
    file->first = (Reg)machine->register_count;
    file->count = (uint8_t)table_number(reader, "count", FILE_SIZE_LIMIT, 1);
    file->bits = (uint16_t)table_number(reader, "bits", UINT16_MAX, 0);
    for (unsigned i = 0; i < file->count; i++) {
        const char *name =
            arena_printf(reader->arena, "%s%u", machine_string(machine, file->prefix), i);

        add_register(reader, table_string(reader, name, strlen(name)), id);
        regset_add(&file->members, machine->register_count - 1);
    }
}

static void read_state(TableReader *reader)
{
    const Words words = table_words(reader, 1, NONE);

    for (uint32_t i = 0; i < words.count; i++) {
        RegSet known = {{0}};

        /* A later release may come to know a state that an overlay adds. */
        if (machine_add_registers(reader->machine, word_start(reader, words.at[i]),
                                  word_length(words.at[i]), &known))
            table_value(reader, "lag");
        else
            add_register(reader, table_name(reader, words.at[i]), FILE_STATE);
    }
}

#define SET_NAME(field, name) name,
#define SET_ADDRESS(field, name) &reader->machine->field,

static void read_registers(TableReader *reader)
{
    static const char *const names[] = {MACHINE_SETS(SET_NAME)};
    RegSet *const sets[] = {MACHINE_SETS(SET_ADDRESS)};
    const Words words = table_words(reader, 1, NONE);
    RegSet members = {{0}};

    if (!words.count)
        return;
    for (uint32_t i = 1; i < words.count; i++)
        if (!machine_add_registers(reader->machine, word_start(reader, words.at[i]),
                                   word_length(words.at[i]), &members))
            table_fault(reader, words.at[i], "there is no register '%.*s'",
                        WORD_TEXT(reader, words.at[i]));
    RegSet *set = sets[word_choice(reader, words.at[0], names, COUNT_OF(names))];
    const bool is_wiring = set == &reader->machine->stack_pointer ||
                           set == &reader->machine->shift_amount ||
                           set == &reader->machine->loop_state;
    if (is_wiring && !regset_empty(*set))
        table_fault(reader, words.at[0], "an overlay cannot change this set");
    *set = members;
}

static void read_set(TableReader *reader)
{
    static const char *const names[] = {MACHINE_PARAMETERS(SET_NAME)};
    uint32_t *const fields[] = {MACHINE_PARAMETERS(SET_ADDRESS)};
    const Machine *machine = reader->machine;

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const uint32_t old = *fields[i];
        const bool is_wiring =
            fields[i] == &machine->row_bytes || fields[i] == &machine->read_port_stage;
        const uint32_t high = fields[i] == &machine->stack_top ? UINT32_MAX : UINT16_MAX;

        *fields[i] = (uint32_t)table_number(reader, names[i], high, old);
        if (is_wiring && old && *fields[i] != old)
            table_fault(reader, table_value(reader, names[i]), "an overlay cannot change %s",
                        names[i]);
    }
    if (!machine->memory_ports || !machine->store_ports || !machine->accumulate_ports)
        table_fault(reader, reader->keyword, "a core needs a port of each kind");
}

static void read_format(TableReader *reader)
{
    Machine *machine = reader->machine;
    const Words words = table_words(reader, 1, 1), classes = table_attribute(reader, "slots");
    const Format *last =
        machine->format_count ? &machine->formats[machine->format_count - 1] : NULL;
    Format format = {.bytes = (uint8_t)table_number(reader, "bytes", 16, 0),
                     .first_slot = (uint8_t)(last ? last->first_slot + last->slot_count : 0)};

    if (!words.count || !table_has_room(reader, machine->format_count, FORMAT_LIMIT, "formats") ||
        !table_has_room(reader, format.first_slot + classes.count - 1, SLOT_LIMIT, "slots"))
        return;
    if (machine_format(machine, word_start(reader, words.at[0]), word_length(words.at[0])) !=
        NO_FORMAT)
        table_fault(reader, words.at[0], "this format is already defined");
    else if (classes.count == 0 || classes.count > BUNDLE_LIMIT)
        table_fault(reader, words.at[0], "a format has 1 to %d slots", BUNDLE_LIMIT);
    else if (format.bytes < (last ? last->bytes : 1))
        table_fault(reader, words.at[0], "formats must be listed smallest first");
    else {
        format.name = table_name(reader, words.at[0]);
        for (; format.slot_count < classes.count; format.slot_count++) {
            machine->slot_format[format.first_slot + format.slot_count] =
                (uint8_t)machine->format_count;
            machine->opcodes[OPCODE_UNKNOWN].likely |= slot_bit(&format, format.slot_count);
            if (machine->nop && classes.count > 1)
                machine->opcodes[machine->nop].confirmed |= slot_bit(&format, format.slot_count);
        }
        machine->first_slots |= slot_bit(&format, 0);
        machine->last_slots |= slot_bit(&format, format.slot_count - 1U);
        if (format.slot_count == 1) {
            machine->lone_slots |= slot_bit(&format, 0);
            machine->opcodes[OPCODE_UNKNOWN].lone_bytes = format.bytes;
        }
        machine->formats[machine->format_count++] = format;
    }
}

/* The index of the entry with this name, or of a new one; NONE if there is no room. Each entry
 * starts with its name. */
static uint32_t entry_named(TableReader *reader, Span name, void *entries, size_t size,
                            uint32_t *count, uint32_t limit)
{
    uint32_t i = 0;
    StringId *entry = entries;

    for (; i < *count; i++, entry += size / sizeof *entry)
        if (word_is(reader, name, machine_string(reader->machine, *entry)))
            return i;
    if (!table_has_room(reader, i, limit, "of these"))
        return NONE;
    *entry = table_name(reader, name);
    ++*count;
    return i;
}

#define ENTRY_NAMED(reader, name, array, count)                                                    \
    entry_named((reader), (name), (array), sizeof((array)[0]), &(count), COUNT_OF(array))

static void read_region(TableReader *reader)
{
    Machine *machine = reader->machine;
    const Words words = table_words(reader, 1, 1);
    const uint32_t index =
        words.count ? ENTRY_NAMED(reader, words.at[0], machine->regions, machine->region_count)
                    : NONE;

    if (index == NONE)
        return;
    MemoryRegion *region = &machine->regions[index];
    const bool mirrored = region->mirrors != region->start;
    region->start = (uint32_t)table_number(reader, "start", UINT32_MAX, region->start);
    region->size =
        (uint32_t)table_number(reader, "size", UINT32_MAX - region->start + 1LL, region->size);
    region->mirrors = (uint32_t)table_number(reader, "mirrors", UINT32_MAX,
                                             mirrored ? region->mirrors : region->start);
    region->off_core = table_number(reader, "off-core", 1, region->off_core);
}

static void read_shape(TableReader *reader)
{
    Machine *machine = reader->machine;
    const Words words = table_words(reader, 2, NONE);

    if (!words.count)
        return;
    Shape shape = table_shape(reader, (Words){words.at + 1, words.count - 1});
    const uint32_t index = ENTRY_NAMED(reader, words.at[0], machine->shapes, machine->shape_count);
    if (index != NONE) {
        shape.name = machine->shapes[index].name;
        machine->shapes[index] = shape;
    }
}

static void read_slots(TableReader *reader)
{
    Machine *machine = reader->machine;
    const Words words = table_words(reader, 2, NONE);

    if (!words.count)
        return;
    const SlotSet slots = table_slots(reader, (Words){words.at + 1, words.count - 1});
    const uint32_t index =
        ENTRY_NAMED(reader, words.at[0], machine->slot_names, machine->slot_name_count);
    if (index != NONE)
        machine->slot_names[index].slots = slots;
}

/* X(keyword, function) */
#define STATEMENTS(X)                                                                              \
    X("version", read_version)                                                                     \
    X("opcode", table_opcode_statement)                                                            \
    X("value", table_value_statement)                                                              \
    X("shape", read_shape)                                                                         \
    X("slots", read_slots)                                                                         \
    X("forms", table_forms_statement)                                                              \
    X("modes", table_modes_statement)                                                              \
    X("inverses", table_inverses_statement)                                                        \
    X("alias", table_alias_statement)                                                              \
    X("set", read_set)                                                                             \
    X("region", read_region)                                                                       \
    X("registers", read_registers)                                                                 \
    X("state", read_state)                                                                         \
    X("format", read_format)                                                                       \
    X("file", read_file)
#define STATEMENT_KEYWORD(keyword, function) keyword,
#define STATEMENT_FUNCTION(keyword, function) function,

static void require_version(TableReader *reader, Span span)
{
    if (reader->has_version)
        return;
    table_fault(reader, span, "a table starts with its format version: 'version %d'",
                TABLE_FORMAT_VERSION);
    reader->unreadable = true;
}

void table_statement(TableReader *reader, Span keyword)
{
    static const char *const keywords[] = {STATEMENTS(STATEMENT_KEYWORD)};
    static void (*const functions[])(TableReader *) = {STATEMENTS(STATEMENT_FUNCTION)};
    const uint32_t faults = reader->faults;

    reader->keyword = keyword;
    if (!word_is(reader, keyword, "version"))
        require_version(reader, keyword);
    const unsigned choice = word_choice(reader, keyword, keywords, COUNT_OF(keywords));
    if (reader->faults == faults && !reader->unreadable)
        functions[choice](reader);
    for (uint32_t i = 0; i < reader->items.count && reader->faults == faults; i++)
        if (!reader->items.at[i].used)
            table_fault(reader, reader->items.at[i].name,
                        "'%.*s' is repeated, or does not belong in this statement",
                        WORD_TEXT(reader, reader->items.at[i].name));
    reader->items.count = 0;
    reader->values.count = 0;
}

void tables_begin(Machine *machine)
{
    machine->string_bytes = 1;
    machine->range_count = 1;
    machine->opcode_count = 1;
    machine->opcodes[OPCODE_UNKNOWN] = (Opcode){
        .traits = TRAIT_BARRIER,
        .hazard = RULE_STALL,
        .memory = {.base_operand = NO_OPERAND,
                   .offset_operand = NO_OPERAND,
                   .step_operand = NO_OPERAND},
    };
}

bool tables_read(Machine *machine, const Source *source, Diagnostics *diagnostics)
{
    TableReader reader = {.arena = arena_child(diagnostics->arena),
                          .machine = machine,
                          .source = source,
                          .diagnostics = diagnostics};

    if (source->size > TABLE_BYTE_LIMIT)
        table_fault(&reader, reader.token, "a table is at most %d MiB", TABLE_BYTE_LIMIT >> 20);
    else if (memchr(source->text, '\0', source->size))
        table_fault(&reader, reader.token, "this has NUL bytes: a table is ASCII or UTF-8 text");
    else
        table_parse_source(&reader);
    if (!reader.faults)
        require_version(&reader, (Span){0, 0});
    arena_destroy(reader.arena);
    return reader.faults == 0;
}
