#include "machine/machine.h"

#include <inttypes.h>

uint32_t machine_name_bucket(const Machine *machine, const char *name, size_t length)
{
    uint32_t hash = 0;

    for (size_t i = 0; i < length; i++)
        hash = hash * 33 + ((uint8_t)name[i] | 0x20);
    for (hash = hash * 0x9e3779b1U >> 16;; hash++) {
        const OpcodeId id = machine->opcode_by_name[hash % NAME_BUCKETS];

        if (id == OPCODE_UNKNOWN || text_is_word(name, length, opcode_name(machine, id)))
            return hash % NAME_BUCKETS;
    }
}

OpcodeId machine_opcode(const Machine *machine, const char *name, size_t length)
{
    return machine->opcode_by_name[machine_name_bucket(machine, name, length)];
}

const Alias *machine_alias(const Machine *machine, const char *name, size_t length)
{
    for (uint32_t i = 0; i < machine->alias_count; i++)
        if (text_is_word(name, length, machine_string(machine, machine->aliases[i].name)))
            return &machine->aliases[i];
    return NULL;
}

/* A bit for each character; words within n edits differ in at most 2n of them. */
static uint64_t letters_of(const char *name, size_t *length)
{
    uint64_t letters = 0;

    for (*length = 0; name[*length]; ++*length)
        letters |= UINT64_C(1) << ((unsigned)(name[*length] + 18) % 64);
    return letters;
}

OpcodeId machine_nearest_opcode(const Machine *machine, const char *name, size_t length)
{
    char word[48] = {0};
    OpcodeId best = OPCODE_UNKNOWN;
    unsigned within = length < 5 ? 1 : length < 12 ? 2 : 3;

    if (length >= sizeof word)
        return OPCODE_UNKNOWN;
    for (size_t i = 0; i < length; i++)
        word[i] = lower_case(name[i]);
    const uint64_t letters = letters_of(word, &length);
    for (OpcodeId id = 1; id < machine->opcode_count && within > 0; id++) {
        size_t known_length;
        const uint64_t known = letters_of(opcode_name(machine, id), &known_length);

        if (known_length > length + within || known_length + within < length ||
            (unsigned)__builtin_popcountll(known ^ letters) > 2 * within)
            continue;
        const unsigned distance =
            edit_distance(word, length, opcode_name(machine, id), known_length);
        if (distance <= within) {
            best = id;
            within = distance ? distance - 1 : 0;
        }
    }
    return best;
}

static bool has_operands(const Opcode *opcode, const char *operands)
{
    if (strlen(operands) != opcode->operand_count)
        return false;
    for (unsigned i = 0; i < opcode->operand_count; i++)
        if ("ril"[opcode->operand[i].kind] != operands[i] || opcode->operand[i].file != FILE_AR)
            return false;
    return true;
}

OpcodeId machine_opcode_doing(const Machine *machine, Action action, Condition condition,
                              int argument, const char *operands)
{
    for (OpcodeId id = 1; id < machine->opcode_count; id++) {
        const Opcode *opcode = &machine->opcodes[id];

        if (opcode->action == action && opcode->condition == condition &&
            opcode->argument == argument && opcode->form[FORM_PLAIN] == id &&
            (action >= ACTION_CALL || !(opcode->traits & TRAIT_BARRIER)) &&
            has_operands(opcode, operands))
            return id;
    }
    return OPCODE_UNKNOWN;
}

OpcodeId machine_copy_opcode(const Machine *machine, FileId file)
{
    for (OpcodeId id = 1; id < machine->opcode_count; id++) {
        const Opcode *opcode = &machine->opcodes[id];

        if (opcode->action == ACTION_COPY && opcode->operand[1].kind == OPERAND_REGISTER &&
            opcode->operand[1].file == file && !(opcode->traits & TRAIT_BARRIER))
            return id;
    }
    return OPCODE_UNKNOWN;
}

unsigned machine_format(const Machine *machine, const char *name, size_t length)
{
    for (unsigned i = 0; i < machine->format_count; i++)
        if (text_is_word(name, length, machine_string(machine, machine->formats[i].name)))
            return i;
    return NO_FORMAT;
}

Reg machine_register(const Machine *machine, const char *name, size_t length)
{
    size_t letters = 0;
    unsigned number = 0;

    while (letters < length && name[letters] >= 'a' && name[letters] <= 'z')
        letters++;
    if (length == 2 && name[0] == 's' && name[1] == 'p')
        return (Reg)regset_next(&machine->stack_pointer, 0);
    if (letters == 0 || letters == length || length - letters > 2)
        return NO_REG;
    for (size_t i = letters; i < length; i++) {
        if (name[i] < '0' || name[i] > '9')
            return NO_REG;
        number = number * 10 + (unsigned)(name[i] - '0');
    }
    for (unsigned i = 0; i < FILE_COUNT; i++) {
        const RegFile *file = &machine->files[i];

        if (text_is_word(name, letters, machine_string(machine, file->prefix)))
            return number < file->count ? (Reg)(file->first + number) : NO_REG;
    }
    return NO_REG;
}

static Reg find_state(const Machine *machine, const char *name, size_t length)
{
    for (unsigned reg = 0; reg < machine->register_count; reg++)
        if (register_file(machine, reg) == FILE_STATE &&
            text_is_word(name, length, register_name(machine, reg)))
            return (Reg)reg;
    return NO_REG;
}

Reg machine_state(const Machine *machine, const char *name)
{
    return find_state(machine, name, strlen(name));
}

bool machine_add_registers(const Machine *machine, const char *text, size_t length, RegSet *set)
{
    const char *dash = memchr(text, '-', length);
    const size_t head = dash ? (size_t)(dash - text) : length;
    Reg first = machine_register(machine, text, head);

    if (first == NO_REG && !dash)
        first = find_state(machine, text, length);
    const Reg last = dash ? machine_register(machine, dash + 1, length - head - 1) : first;
    if (first >= REG_LIMIT || last >= REG_LIMIT || last < first ||
        register_file(machine, first) != register_file(machine, last))
        return false;
    for (unsigned reg = first; reg <= last; reg++)
        regset_add(set, reg);
    return true;
}

const MemoryRegion *machine_region(const Machine *machine, uint32_t address)
{
    /* The latest first, so that an overlay's region wins. */
    for (uint32_t i = machine->region_count; i-- > 0;)
        if (address - machine->regions[i].start < machine->regions[i].size)
            return &machine->regions[i];
    return NULL;
}

bool range_holds(const Range *range, int64_t value)
{
    if (range->kind == RANGE_UNKNOWN)
        return true;
    if (value < range->low || value > range->high)
        return false;
    if (range->kind == RANGE_STEPPED)
        return range->step == 1 || (uint32_t)(value - range->low) % (uint32_t)range->step == 0;
    for (unsigned i = 0; i < range->listed_count; i++)
        if (range->listed[i] == value)
            return true;
    return false;
}

void range_describe(const Range *range, Text *out)
{
    if (range->kind == RANGE_UNKNOWN)
        text_put(out, "of unknown range");
    if (range->kind == RANGE_STEPPED)
        text_printf(out, "%" PRId32 "..%" PRId32, range->low, range->high);
    if (range->kind == RANGE_STEPPED && range->step > 1)
        text_printf(out, " in steps of %" PRId32, range->step);
    for (unsigned i = 0; i < range->listed_count; i++)
        text_printf(out, "%s%" PRId32, i ? ", " : "one of ", range->listed[i]);
}
