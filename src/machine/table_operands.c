/* The notations for operands, implicit state and slots. */
#include "machine/table_reader.h"

static int32_t read_bound(TableReader *reader, Span word)
{
    return (int32_t)word_number(reader, word, INT32_MIN, INT32_MAX);
}

/* ?, LOW..HIGH, LOW..HIGH/STEP or {A|B|C} */
static uint8_t read_range(TableReader *reader, Span word)
{
    Machine *machine = reader->machine;
    Span rest = word;
    Range range;

    if (word_length(word) == 0 || word_is(reader, word, "?"))
        return 0;
    memset(&range, 0, sizeof range);
    if (*word_start(reader, word) == '{' && reader->source->text[word.end - 1] == '}') {
        range.kind = RANGE_LISTED;
        range.low = INT32_MAX;
        range.high = INT32_MIN;
        range.step = 1;
        rest = (Span){word.begin + 1, word.end - 1};
        do {
            const int32_t value = read_bound(reader, word_cut(reader, &rest, "|"));

            if (table_has_room(reader, range.listed_count, COUNT_OF(range.listed), "values"))
                range.listed[range.listed_count++] = value;
            range.low = MIN(range.low, value);
            range.high = MAX(range.high, value);
        } while (word_length(rest));
    } else {
        range.kind = RANGE_STEPPED;
        range.low = read_bound(reader, word_cut(reader, &rest, ".."));
        range.high =
            (int32_t)word_number(reader, word_cut(reader, &rest, "/"), range.low, INT32_MAX);
        range.step = word_length(rest) ? (int32_t)word_number(reader, rest, 1, INT32_MAX) : 1;
    }
    for (uint32_t i = 0; i < machine->range_count; i++) {
        const Range *known = &machine->ranges[i];

        if (known->kind == range.kind && known->low == range.low && known->high == range.high &&
            known->step == range.step && known->listed_count == range.listed_count &&
            !memcmp(known->listed, range.listed, sizeof range.listed))
            return (uint8_t)i;
    }
    if (!table_has_room(reader, machine->range_count, RANGE_LIMIT, "ranges"))
        return 0;
    machine->ranges[machine->range_count] = range;
    return (uint8_t)machine->range_count++;
}

static uint8_t read_stage(TableReader *reader, Span word)
{
    return (uint8_t)word_number(reader, word, 1, STAGE_LIMIT - 1);
}

/* r@R, w@W, rw@R/W, or for state, any of them without stages, or `or`. */
static Access read_use(TableReader *reader, Span word, bool is_operand)
{
    enum { READ, WRITE, BOTH, STICKY };
    static const char *const uses[] = {"r", "w", "rw", "or"};
    const unsigned use =
        word_choice(reader, word_cut(reader, &word, "@"), uses, is_operand ? STICKY : STICKY + 1);
    Access access = {.read = use != WRITE, .write = use != READ, .sticky = use == STICKY};

    if (!is_operand && word_length(word) == 0)
        return access;
    if (access.read)
        access.read = read_stage(reader, access.write ? word_cut(reader, &word, "/") : word);
    if (access.write)
        access.write = read_stage(reader, word);
    return access;
}

static Operand read_register_operand(TableReader *reader, Span file, Span use)
{
    const Machine *machine = reader->machine;
    const char *names[FILE_COUNT + 2] = {[FILE_COUNT] = "br4", "br8"};

    for (unsigned i = 0; i < FILE_COUNT; i++)
        names[i] = machine_string(machine, machine->files[i].name);
    const unsigned choice = word_choice(reader, file, names, COUNT_OF(names));
    const Access access = read_use(reader, use, true);
    return (Operand){.kind = OPERAND_REGISTER,
                     .file = (uint8_t)(choice < FILE_COUNT ? choice : FILE_BR),
                     .span = (uint8_t)(choice < FILE_COUNT ? 1 : 4 << (choice - FILE_COUNT)),
                     .read = access.read,
                     .write = access.write};
}

static void add_operand(TableReader *reader, Shape *shape, Span word)
{
    static const char *const roles[] = {"base", "offset", "step"};
    uint8_t *const holders[] = {&shape->base_operand, &shape->offset_operand, &shape->step_operand};
    const Span kind = word_cut(reader, &word, ":"), detail = word_cut(reader, &word, ":");
    const bool is_label = word_is(reader, kind, "label");

    if (!table_has_room(reader, shape->operand_count, OPERAND_LIMIT, "operands"))
        return;
    if (!is_label && !word_is(reader, kind, "imm"))
        shape->operand[shape->operand_count] = read_register_operand(reader, kind, detail);
    else if (table_has_room(reader, shape->immediate_count, IMMEDIATE_LIMIT, "immediates"))
        shape->operand[shape->operand_count] =
            (Operand){.kind = is_label ? OPERAND_LABEL : OPERAND_IMMEDIATE,
                      .immediate = shape->immediate_count++,
                      .range = read_range(reader, detail)};
    if (word_length(word))
        *holders[word_choice(reader, word, roles, COUNT_OF(roles))] = shape->operand_count;
    shape->operand_count++;
}

Shape table_shape(TableReader *reader, Words words)
{
    const Machine *machine = reader->machine;
    Shape shape = {
        .base_operand = NO_OPERAND, .offset_operand = NO_OPERAND, .step_operand = NO_OPERAND};

    if (words.count == 1) {
        if (word_is(reader, words.at[0], "none"))
            return shape;
        for (uint32_t i = 0; i < machine->shape_count; i++)
            if (word_is(reader, words.at[0], machine_string(machine, machine->shapes[i].name)))
                return machine->shapes[i];
        if (!memchr(word_start(reader, words.at[0]), ':', word_length(words.at[0])) &&
            !word_is(reader, words.at[0], "imm") && !word_is(reader, words.at[0], "label")) {
            table_fault(reader, words.at[0],
                        "'%.*s' is neither an operand, such as ar:r@4, nor a shape",
                        WORD_TEXT(reader, words.at[0]));
            return shape;
        }
    }
    for (uint32_t i = 0; i < words.count; i++)
        add_operand(reader, &shape, words.at[i]);
    return shape;
}

unsigned table_implicit(TableReader *reader, Words words, Access *accesses, unsigned count)
{
    for (uint32_t i = 0; i < words.count && !word_is(reader, words.at[i], "none"); i++) {
        Span use = words.at[i];
        const Span name = word_cut(reader, &use, ":");
        Access access = read_use(reader, use, false);
        RegSet registers = {{0}};

        if (!machine_add_registers(reader->machine, word_start(reader, name), word_length(name),
                                   &registers))
            table_fault(reader, name, "there is no register or state '%.*s'; 'state' adds one",
                        WORD_TEXT(reader, name));
        access.operand = NO_OPERAND;
        REGSET_EACH (reg, &registers) {
            access.offset = (uint8_t)reg;
            if (table_has_room(reader, count, OPCODE_ACCESS_LIMIT, "registers in one opcode"))
                accesses[count++] = access;
        }
    }
    return count;
}

static SlotSet read_slot(TableReader *reader, Span word)
{
    const Machine *machine = reader->machine;
    Span number = word;
    const Span name = word_cut(reader, &number, ".");

    if (word_is(reader, word, "none"))
        return 0;
    const unsigned id = machine_format(machine, word_start(reader, name), word_length(name));
    if (id != NO_FORMAT) {
        const Format *format = &machine->formats[id];

        if (format->slot_count == 1 && word_length(number) == 0)
            return slot_bit(format, 0);
        return slot_bit(format, (unsigned)word_number(reader, number, 0, format->slot_count - 1));
    }
    for (uint32_t i = 0; i < machine->slot_name_count; i++)
        if (word_is(reader, word, machine_string(machine, machine->slot_names[i].name)))
            return machine->slot_names[i].slots;
    table_fault(reader, word, "'%.*s' is neither a slot, such as F0.3, nor a set of slots",
                WORD_TEXT(reader, word));
    return 0;
}

SlotSet table_slots(TableReader *reader, Words words)
{
    SlotSet slots = 0;

    for (uint32_t i = 0; i < words.count; i++)
        slots |= read_slot(reader, words.at[i]);
    return slots;
}
