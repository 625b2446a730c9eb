/* The statements that relate opcodes to each other, or give them a formula. */
#include "machine/table_reader.h"

static Opcode *opcode_of(TableReader *reader, OpcodeId id)
{
    return &reader->machine->opcodes[id];
}

void table_forms_statement(TableReader *reader)
{
    static const struct {
        const char *name;
        Form form;
    } kinds[] = {{"narrow", FORM_NARROW}, {"early", FORM_EARLY}, {"bundled", FORM_BUNDLED}};
    const Words words = table_words(reader, 1, 1);
    const OpcodeId id = words.count ? word_opcode(reader, words.at[0]) : OPCODE_UNKNOWN;
    Opcode *plain = opcode_of(reader, id);

    for (size_t i = 0; i < COUNT_OF(kinds) && id != OPCODE_UNKNOWN; i++) {
        const Span word = table_value(reader, kinds[i].name);
        const OpcodeId other = word.end ? word_opcode(reader, word) : OPCODE_UNKNOWN;

        if (other == OPCODE_UNKNOWN)
            continue;
        if (other == id || plain->form[FORM_PLAIN] != id ||
            !opcodes_interchange(plain, opcode_of(reader, other)))
            table_fault(reader, word, "this cannot stand for %s", opcode_name(reader->machine, id));
        else {
            plain->form[kinds[i].form] = other;
            opcode_of(reader, other)->form[FORM_PLAIN] = id;
        }
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const OpcodeId other = plain->form[kinds[i].form];
        OpcodeId *forms = opcode_of(reader, other)->form;

        if (other == OPCODE_UNKNOWN)
            continue;
        forms[FORM_NARROW] = plain->form[FORM_NARROW];
        forms[FORM_EARLY] = plain->form[FORM_EARLY];
        if (kinds[i].form == FORM_NARROW)
            forms[FORM_BUNDLED] = plain->form[FORM_BUNDLED] ? plain->form[FORM_BUNDLED] : id;
    }
}

void table_inverses_statement(TableReader *reader)
{
    const Words words = table_words(reader, 2, 2);

    if (!words.count)
        return;
    const OpcodeId a = word_opcode(reader, words.at[0]), b = word_opcode(reader, words.at[1]);
    if (a == OPCODE_UNKNOWN || b == OPCODE_UNKNOWN)
        return;
    if (opcode_of(reader, a)->action != ACTION_BRANCH ||
        opcode_of(reader, b)->action != ACTION_BRANCH ||
        !opcodes_interchange(opcode_of(reader, a), opcode_of(reader, b))) {
        table_fault(reader, words.at[1], "these are not branches with the same operands");
        return;
    }
    opcode_of(reader, a)->form[FORM_INVERSE] = b;
    opcode_of(reader, b)->form[FORM_INVERSE] = a;
}

/* FORM_COUNT if it has none of the four. */
static Form addressing_mode(const Opcode *opcode)
{
    const Memory *memory = &opcode->memory;
    const bool steps = memory->step_operand != NO_OPERAND;
    const unsigned operand = steps ? memory->step_operand : memory->offset_operand;

    if (operand == NO_OPERAND || memory->step)
        return FORM_COUNT;
    if (opcode->operand[operand].kind == OPERAND_REGISTER)
        return steps ? FORM_INDEX_STEP : FORM_INDEX;
    return steps ? FORM_OFFSET_STEP : FORM_OFFSET;
}

void table_modes_statement(TableReader *reader)
{
    const Words words = table_words(reader, 2, 4);
    OpcodeId modes[FORM_COUNT + 1] = {OPCODE_UNKNOWN};
    const Opcode *first = NULL;

    for (uint32_t i = 0; i < words.count; i++) {
        const OpcodeId id = word_opcode(reader, words.at[i]);
        const Opcode *opcode = opcode_of(reader, id);
        const Form mode = addressing_mode(opcode);

        if (id == OPCODE_UNKNOWN)
            return;
        first = first ? first : opcode;
        if (mode == FORM_COUNT || modes[mode] || opcode->memory.kind != first->memory.kind ||
            opcode->memory.bytes != first->memory.bytes ||
            opcode->memory.base_operand != first->memory.base_operand ||
            opcode->operand_count != first->operand_count) {
            table_fault(reader, words.at[i], "this is not another mode of the same access");
            return;
        }
        modes[mode] = id;
    }
    for (unsigned mode = FORM_OFFSET; mode < FORM_COUNT; mode++)
        if (modes[mode])
            memcpy(opcode_of(reader, modes[mode])->form + FORM_OFFSET, modes + FORM_OFFSET,
                   (FORM_COUNT - FORM_OFFSET) * sizeof *modes);
}

void table_alias_statement(TableReader *reader)
{
    Machine *machine = reader->machine;
    const Words words = table_words(reader, 2, 2);

    if (!words.count)
        return;
    const Alias *known =
        machine_alias(machine, word_start(reader, words.at[0]), word_length(words.at[0]));
    if (known || table_has_room(reader, machine->alias_count, ALIAS_LIMIT, "aliases"))
        machine->aliases[known ? (uint32_t)(known - machine->aliases) : machine->alias_count++] =
            (Alias){table_name(reader, words.at[0]), word_opcode(reader, words.at[1]),
                    (uint8_t)table_number(reader, "scratch", 1, 0)};
}

void table_value_statement(TableReader *reader)
{
    const Words words = table_words(reader, 1, NONE);
    const OpcodeId id = words.count ? word_opcode(reader, words.at[0]) : OPCODE_UNKNOWN;
    Text formula = {.arena = reader->arena};

    for (uint32_t i = 1; i < words.count; i++) {
        text_put(&formula, i > 1 ? " " : "");
        text_add(&formula, word_start(reader, words.at[i]), word_length(words.at[i]));
    }
    if (id != OPCODE_UNKNOWN)
        opcode_of(reader, id)->value =
            formula.count ? table_string(reader, formula.at, formula.count) : 0;
}
