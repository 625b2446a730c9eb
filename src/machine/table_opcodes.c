/* The `opcode` statement, which adds opcodes or changes the attributes that it gives. */
#include "machine/table_reader.h"

#include <ctype.h>

#define ENTRY_NAME(constant, name) name,

enum { MEMORY_TRAITS = TRAIT_READS_MEMORY | TRAIT_WRITES_MEMORY };

static OpcodeId find_or_add(TableReader *reader, Span word)
{
    Machine *machine = reader->machine;
    char *name = arena_string(reader->arena, word_start(reader, word), word_length(word));
    const uint32_t bucket = machine_name_bucket(machine, name, word_length(word));

    if (machine->opcode_by_name[bucket] != OPCODE_UNKNOWN)
        return machine->opcode_by_name[bucket];
    for (char *c = name; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    if (!islower((unsigned char)name[0]) ||
        name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_.")])
        table_fault(reader, word, "'%.*s' cannot be a mnemonic", WORD_TEXT(reader, word));
    else if (!table_attribute(reader, "confirmed").count &&
             !table_attribute(reader, "likely").count)
        table_fault(reader, word, "'%.*s' is new, so it needs confirmed= or likely= slots",
                    WORD_TEXT(reader, word));
    else if (table_has_room(reader, machine->opcode_count, OPCODE_LIMIT, "opcodes")) {
        const OpcodeId id = (OpcodeId)machine->opcode_count++;

        machine->opcodes[id] = (Opcode){.name = table_string(reader, name, word_length(word)),
                                        .hazard = RULE_STALL,
                                        .form[FORM_PLAIN] = id,
                                        .memory = machine->opcodes[OPCODE_UNKNOWN].memory};
        machine->opcode_by_name[bucket] = id;
        return id;
    }
    return OPCODE_UNKNOWN;
}

/* Where an equal run of accesses is, or has now been put; NONE if there is no room. */
static uint32_t intern_accesses(TableReader *reader, const Access *run, unsigned count)
{
    Machine *machine = reader->machine;

    for (uint32_t first = 0; first + count <= machine->access_count; first++)
        if (!memcmp(machine->accesses + first, run, count * sizeof *run))
            return first;
    if (!table_has_room(reader, machine->access_count + count, ACCESS_LIMIT, "register accesses"))
        return NONE;
    memcpy(machine->accesses + machine->access_count, run, count * sizeof *run);
    machine->access_count += count;
    return machine->access_count - count;
}

static void store_accesses(TableReader *reader, Opcode *opcode, const Access *list, unsigned count)
{
    Machine *machine = reader->machine;
    Access run[3 * OPCODE_ACCESS_LIMIT];
    unsigned reads = 0, writes = 0;

    memcpy(run, list, count * sizeof *list);
    for (unsigned i = 0; i < count; i++)
        if (list[i].read)
            run[count + reads++] = list[i];
    for (unsigned i = 0; i < count; i++)
        if (list[i].write)
            run[count + reads + writes++] = list[i];
    const uint32_t first = intern_accesses(reader, run, count + reads + writes);
    if (first == NONE)
        return;
    opcode->files_read = opcode->files_written = 0;
    for (unsigned i = 0; i < count; i++) {
        const unsigned file = list[i].operand == NO_OPERAND ? register_file(machine, list[i].offset)
                                                            : opcode->operand[list[i].operand].file;

        opcode->files_read |= (uint16_t)(list[i].read ? 1U << file : 0);
        opcode->files_written |= (uint16_t)(list[i].write ? 1U << file : 0);
        if (list[i].sticky)
            regset_add(&machine->sticky, list[i].offset);
        if (file < FILE_COUNT && list[i].read)
            machine->files[file].earliest_read =
                MIN(machine->files[file].earliest_read, list[i].read);
    }
    opcode->first_access = (uint16_t)first;
    opcode->first_read = (uint16_t)(first + count);
    opcode->first_write = (uint16_t)(first + count + reads);
    opcode->write_end = (uint16_t)(first + count + reads + writes);
    opcode->access_count = (uint8_t)count;
}

static void read_operands(TableReader *reader, Opcode *opcode)
{
    const Words operands = table_attribute(reader, "operands"),
                implicit = table_attribute(reader, "implicit");
    const Access *old = reader->machine->accesses + opcode->first_access;
    Access list[OPCODE_ACCESS_LIMIT];
    unsigned count = 0;

    if (!operands.count && !implicit.count)
        return;
    if (operands.count) {
        const Shape shape = table_shape(reader, operands);

        memcpy(opcode->operand, shape.operand, sizeof shape.operand);
        opcode->operand_count = shape.operand_count;
        opcode->immediate_count = shape.immediate_count;
        opcode->memory.base_operand = shape.base_operand;
        opcode->memory.offset_operand = shape.offset_operand;
        opcode->memory.step_operand = shape.step_operand;
        opcode->operand_basis = BASIS_OPCODE;
        opcode->stage_basis = BASIS_OPCODE;
    }
    for (uint8_t i = 0; i < opcode->operand_count; i++)
        for (uint8_t k = 0; k < opcode->operand[i].span; k++)
            list[count++] =
                (Access){i, k, opcode->operand[i].read, opcode->operand[i].write, false};
    for (unsigned i = 0; i < opcode->access_count && !implicit.count; i++)
        if (old[i].operand == NO_OPERAND &&
            table_has_room(reader, count, OPCODE_ACCESS_LIMIT, "registers in one opcode"))
            list[count++] = old[i];
    store_accesses(reader, opcode, list, table_implicit(reader, implicit, list, count));
}

static void read_memory(TableReader *reader, Opcode *opcode)
{
    static const char *const kinds[] = {"none",    "load",   "store", "gather",
                                        "scatter", "atomic", "load2"};
    static const char *const roles[] = {"none", "prime", "load", "store", "flush", "save"};
    static const uint16_t traits[] = {0,
                                      TRAIT_READS_MEMORY,
                                      TRAIT_WRITES_MEMORY,
                                      TRAIT_READS_MEMORY,
                                      MEMORY_TRAITS,
                                      MEMORY_TRAITS};
    Memory *memory = &opcode->memory;
    Span size = table_value(reader, "memory");
    const Span stream = table_value(reader, "stream");

    if (size.end) {
        const unsigned kind =
            word_choice(reader, word_cut(reader, &size, ":"), kinds, COUNT_OF(kinds));
        const bool both_ports = kind > MEMORY_ATOMIC;

        memory->kind = (uint8_t)(both_ports ? MEMORY_LOAD : kind);
        memory->ports = (uint8_t)((kind != MEMORY_NONE) + both_ports);
        memory->bytes = memory->kind == MEMORY_LOAD || memory->kind == MEMORY_STORE
                            ? (uint8_t)word_number(reader, size, 1, 128)
                            : 0;
        memory->grain = (uint8_t)MIN(memory->bytes, reader->machine->row_bytes);
        memory->extent = both_ports ? memory->bytes : 0;
        opcode->traits = (uint16_t)((opcode->traits & ~MEMORY_TRAITS) | traits[memory->kind]);
    }
    if (stream.end)
        opcode->stream = (uint8_t)word_choice(reader, stream, roles, COUNT_OF(roles));
    memory->grain = (uint8_t)table_number(reader, "grain", 128, memory->grain);
    memory->extent = (uint8_t)table_number(reader, "extent", UINT8_MAX, memory->extent);
    memory->step = (uint8_t)table_number(reader, "advance", UINT8_MAX, memory->step);
    if (memory->base_operand == NO_OPERAND)
        memory->grain = 0;
}

static void read_traits(TableReader *reader, Opcode *opcode)
{
    /* After "none", in the order of Trait's bits. */
    static const char *const names[] = {"none",  "control", "barrier",  "fence",   "not-last",
                                        "traps", "drain",   "optional", "commutes"};
    const Words words = table_attribute(reader, "is");

    if (words.count)
        opcode->traits &= MEMORY_TRAITS;
    for (uint32_t i = 0; i < words.count; i++)
        opcode->traits |=
            (uint16_t)(1U << word_choice(reader, words.at[i], names, COUNT_OF(names)) >> 1);
}

static void read_placements(TableReader *reader, Opcode *opcode)
{
    const Machine *machine = reader->machine;
    const Words confirmed = table_attribute(reader, "confirmed"),
                likely = table_attribute(reader, "likely");

    if (confirmed.count)
        opcode->confirmed = table_slots(reader, confirmed);
    if (likely.count)
        opcode->likely = table_slots(reader, likely);
    opcode->likely &= ~opcode->confirmed;
    for (uint32_t i = machine->format_count; i-- > 0;) {
        const Format *format = &machine->formats[i];

        if ((opcode->confirmed | opcode->likely) >> format->first_slot &
            ((1U << format->slot_count) - 1))
            opcode->lone_bytes = format->bytes;
    }
}

static void read_behaviour(TableReader *reader, Opcode *opcode)
{
    static const char *const actions[] = {ACTIONS(ENTRY_NAME)};
    static const char *const conditions[] = {CONDITIONS(ENTRY_NAME)};
    static const char *const relaxations[] = {"never",   "widen", "constant", "add",  "offset",
                                              "extract", "copy",  "branch",   "loop", "call"};
    Span argument = table_value(reader, "does");
    const Span condition = table_value(reader, "when");
    const Words relax = table_attribute(reader, "relax");

    if (argument.end) {
        opcode->action = (uint8_t)word_choice(reader, word_cut(reader, &argument, ":"), actions,
                                              COUNT_OF(actions));
        opcode->argument =
            (int8_t)(word_length(argument) ? word_number(reader, argument, -32, 32) : 0);
    }
    if (condition.end)
        opcode->condition =
            (uint8_t)word_choice(reader, condition, conditions, COUNT_OF(conditions));
    if (relax.count && table_has_room(reader, relax.count - 1, RELAX_LIMIT + 1, "opcodes")) {
        opcode->relax =
            (uint8_t)word_choice(reader, relax.at[0], relaxations, COUNT_OF(relaxations));
        for (uint32_t i = 0; i < RELAX_LIMIT; i++)
            opcode->relax_with[i] =
                i + 1 < relax.count ? word_opcode(reader, relax.at[i + 1]) : OPCODE_UNKNOWN;
    }
    opcode->immediate_sum = (uint8_t)table_number(reader, "sum", UINT8_MAX, opcode->immediate_sum);
    opcode->macs = (uint16_t)table_number(reader, "macs", UINT16_MAX, opcode->macs);
}

static void read_basis(TableReader *reader, Opcode *opcode)
{
    static const char *const pairs[] = {"oo", "of", "og", "fo", "ff", "fg", "go", "gf", "gg"};
    const Span word = table_value(reader, "basis");

    if (word.end) {
        const unsigned pair = word_choice(reader, word, pairs, COUNT_OF(pairs));

        opcode->operand_basis = (uint8_t)(pair / 3);
        opcode->stage_basis = (uint8_t)(pair % 3);
    }
}

static void read_hazard(TableReader *reader, Opcode *opcode)
{
    static const char *const names[] = {"H1", "H2", "H3", "H4", "stall"};
    const Span word = table_value(reader, "hazard");
    bool vector_side = false;

    if (word.end) {
        const char *name = names[word_choice(reader, word, names, COUNT_OF(names))];

        opcode->hazard = (uint8_t)rule_named(name, strlen(name));
        return;
    }
    for (unsigned i = 0; i < opcode->operand_count; i++)
        vector_side |= opcode->operand[i].file >= FILE_VEC;
    if (opcode->hazard == RULE_STALL && vector_side)
        opcode->hazard = RULE_H4;
    else if (opcode->hazard == RULE_STALL && (opcode->traits & TRAIT_READS_MEMORY))
        opcode->hazard = RULE_H2;
}

static void count_ports(const Machine *machine, Opcode *opcode)
{
    Ports *ports = &opcode->ports;

    memset(ports, 0, sizeof *ports);
    ports->memory = opcode->memory.ports;
    ports->stores = (opcode->traits & TRAIT_WRITES_MEMORY) != 0;
    ports->controls = (opcode->traits & TRAIT_CONTROL) != 0;
    for (unsigned i = 0; i < opcode->operand_count; i++) {
        const Operand *operand = &opcode->operand[i];

        if (operand->file == FILE_VEC && operand->read == machine->read_port_stage)
            ports->vec_reads++;
        if (operand->file == FILE_VEC && operand->write) {
            ports->vec_writes[operand->write]++;
            ports->vec_results++;
        }
        if (operand->file == FILE_WVEC && operand->read && operand->write)
            ports->accumulations = 1;
    }
}

void table_opcode_statement(TableReader *reader)
{
    Machine *machine = reader->machine;
    const Words names = table_words(reader, 1, NONE);
    const uint32_t faults = reader->faults;

    for (uint32_t i = 0; i < names.count && reader->faults == faults; i++) {
        const OpcodeId id = find_or_add(reader, names.at[i]);
        Opcode *opcode = &machine->opcodes[id];

        if (id == OPCODE_UNKNOWN)
            return;
        read_operands(reader, opcode);
        read_memory(reader, opcode);
        read_traits(reader, opcode);
        read_placements(reader, opcode);
        read_behaviour(reader, opcode);
        read_basis(reader, opcode);
        read_hazard(reader, opcode);
        count_ports(machine, opcode);
        if (!machine->nop && opcode->action == ACTION_NOP)
            machine->nop = id;
        const char *contradiction = opcode_contradiction(machine, opcode);
        if (contradiction && reader->faults == faults)
            table_fault(reader, names.at[i], "%s: %s", opcode_name(machine, id), contradiction);
    }
}
