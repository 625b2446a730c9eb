/* Rejects descriptions that contradict themselves, so that the rest can rely on the tables. */
#include "machine/table_reader.h"

/* The operand lists that each action understands, in the letters of operand_letter. */
static const char *const signatures[ACTION_COUNT] = {
    [ACTION_NOP] = "||i|",
    [ACTION_COPY] = "|Aa|Ai|Vv|",
    [ACTION_ADD] = "|Aaa|Aai|",
    [ACTION_SUB] = "|Aaa|Aai|",
    [ACTION_NEG] = "|Aa|",
    [ACTION_ABS] = "|Aa|",
    [ACTION_AND] = "|Aaa|Bbb|",
    [ACTION_OR] = "|Aaa|Bbb|",
    [ACTION_XOR] = "|Aaa|Bbb|",
    [ACTION_ALL] = "|Bb|",
    [ACTION_ANY] = "|Bb|",
    [ACTION_SHIFT_LEFT] = "|Aa|Aai|",
    [ACTION_SHIFT_RIGHT] = "|Aa|Aai|",
    [ACTION_SHIFT_SIGNED] = "|Aa|Aai|",
    [ACTION_FUNNEL] = "|Aaa|",
    [ACTION_SAR_RIGHT] = "|a|i|",
    [ACTION_SAR_LEFT] = "|a|i|",
    [ACTION_EXTRACT] = "|Aaii|",
    [ACTION_SHIFT_IN] = "|Ai|",
    [ACTION_MOVE_IF] = "|Aaa|Aab|",
    [ACTION_SET_IF] = "|Aaa|",
    [ACTION_PICK] = "|Aaa|",
    [ACTION_MULTIPLY] = "|Aaa|",
    [ACTION_MULTIPLY_HIGH] = "|Aaa|",
    [ACTION_QUOTIENT] = "|Aaa|",
    [ACTION_REMAINDER] = "|Aaa|",
    [ACTION_LEADING_BITS] = "|Aa|",
    [ACTION_SIGN_EXTEND] = "|Aai|",
    [ACTION_CLAMP] = "|Aai|",
    [ACTION_LOAD] = "|Aai|Al|",
    [ACTION_STORE] = "|aai|",
    [ACTION_READ_STATE] = "|A|",
    [ACTION_WRITE_STATE] = "|a|",
    [ACTION_SWAP_STATE] = "|A|",
    [ACTION_BRANCH] = "|al|Al|bl|aal|ail|",
    [ACTION_JUMP] = "|a|l|",
    [ACTION_CALL] = "|a|l|",
    [ACTION_RETURN] = "||",
    [ACTION_ENTER] = "|Ai|",
    [ACTION_LOOP] = "|al|",
};

/* a, b and v (any other file), in capitals if written; i and l. */
static char operand_letter(const Operand *operand)
{
    if (operand->kind != OPERAND_REGISTER)
        return operand->kind == OPERAND_LABEL ? 'l' : 'i';
    return (operand->write ? "ABV" : "abv")[MIN(operand->file, FILE_VEC)];
}

static bool suits_action(const Opcode *opcode)
{
    char spelling[OPERAND_LIMIT + 3] = "|";

    for (unsigned i = 0; i < opcode->operand_count; i++)
        spelling[i + 1] = operand_letter(&opcode->operand[i]);
    spelling[opcode->operand_count + 1] = '|';
    if (opcode->action == ACTION_COPY && opcode->operand[1].kind == OPERAND_REGISTER &&
        opcode->operand[0].file != opcode->operand[1].file)
        return false;
    return !signatures[opcode->action] || strstr(signatures[opcode->action], spelling);
}

bool opcodes_interchange(const Opcode *a, const Opcode *b)
{
    const bool repeats_source = a->action == ACTION_OR && b->action == ACTION_COPY;

    if (!repeats_source && (a->action != b->action || a->operand_count != b->operand_count))
        return false;
    for (unsigned i = 0; i < b->operand_count; i++)
        if (operand_letter(&a->operand[i]) != operand_letter(&b->operand[i]) ||
            a->operand[i].file != b->operand[i].file)
            return false;
    return true;
}

static bool has_file(const Opcode *opcode, FileId file)
{
    for (unsigned i = 0; i < opcode->operand_count; i++)
        if (opcode->operand[i].kind == OPERAND_REGISTER && opcode->operand[i].file == file)
            return true;
    return false;
}

static const char *memory_contradiction(const Opcode *opcode)
{
    const Memory *memory = &opcode->memory;
    const bool steps = memory->step_operand != NO_OPERAND || memory->step;
    const uint8_t parts[] = {memory->base_operand, memory->offset_operand, memory->step_operand};

    if (opcode->stream != STREAM_NONE && !has_file(opcode, FILE_VALIGN))
        return "a stream needs a valign operand";
    if ((opcode->action == ACTION_LOAD || opcode->action == ACTION_STORE) &&
        (memory->kind != (opcode->action == ACTION_LOAD ? MEMORY_LOAD : MEMORY_STORE) ||
         memory->bytes > 4 || !memory->grain))
        return "a scalar access needs memory=, with at most 4 bytes, and a :base operand";
    if (memory->base_operand == NO_OPERAND)
        return steps || memory->offset_operand != NO_OPERAND ? "no operand is marked :base" : NULL;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i] != NO_OPERAND && opcode->operand[parts[i]].kind == OPERAND_REGISTER &&
            (opcode->operand[parts[i]].file != FILE_AR || !opcode->operand[parts[i]].read))
            return "an address is made of `a` registers that are read";
    if (memory->kind == MEMORY_NONE)
        return "it has a :base operand but no memory=";
    if (opcode->operand[memory->base_operand].kind == OPERAND_IMMEDIATE)
        return "a base is a register or a label";
    if (steps && !opcode->operand[memory->base_operand].write)
        return "a base that advances must be read and written";
    if ((memory->grain & (memory->grain - 1)) || (memory->bytes & (memory->bytes - 1)))
        return "sizes and grains are powers of two";
    return NULL;
}

static bool has_implicit(const Machine *machine, const Opcode *opcode)
{
    return opcode->access_count &&
           machine->accesses[opcode->first_access + opcode->access_count - 1].operand == NO_OPERAND;
}

static bool ends_in_twin_sources(const Opcode *opcode)
{
    const Operand *last = &opcode->operand[MAX(2, opcode->operand_count) - 1];

    return last->read && !last->write && !memcmp(last - 1, last, sizeof *last);
}

static bool can_relax(const Opcode *opcode)
{
    static const struct {
        Action action;
        uint8_t helpers;
    } needs[] = {
        [RELAX_CONSTANT] = {ACTION_COPY, 1},   [RELAX_ADD] = {ACTION_ADD, 3},
        [RELAX_OFFSET] = {ACTION_LOAD, 2},     [RELAX_EXTRACT] = {ACTION_SHIFT_RIGHT, 1},
        [RELAX_COPY] = {ACTION_SHIFT_LEFT, 1}, [RELAX_BRANCH] = {ACTION_BRANCH, 1},
        [RELAX_LOOP] = {ACTION_LOOP, 1},       [RELAX_CALL] = {ACTION_CALL, 2},
    };

    return opcode->relax <= RELAX_WIDEN ||
           (opcode->action == needs[opcode->relax].action &&
            opcode->relax_with[needs[opcode->relax].helpers - 1] != OPCODE_UNKNOWN);
}

static bool forms_agree(const Machine *machine, const Opcode *opcode)
{
    const Opcode *plain = &machine->opcodes[opcode->form[FORM_PLAIN]];

    for (unsigned form = FORM_BUNDLED; form <= FORM_EARLY; form++)
        if (plain->form[form] && !opcodes_interchange(plain, &machine->opcodes[plain->form[form]]))
            return false;
    for (unsigned form = FORM_INVERSE; form < FORM_COUNT; form++) {
        const Opcode *other = &machine->opcodes[opcode->form[form]];

        if (opcode->form[form] && (other->operand_count != opcode->operand_count ||
                                   other->memory.base_operand != opcode->memory.base_operand))
            return false;
    }
    return true;
}

const char *opcode_contradiction(const Machine *machine, const Opcode *opcode)
{
    const bool transfers = opcode->action >= ACTION_BRANCH && opcode->action <= ACTION_LOOP &&
                           opcode->action != ACTION_ENTER;

    if (!(opcode->confirmed | opcode->likely))
        return "it has no slot";
    if (!suits_action(opcode))
        return "its operands do not suit what it does; does=other forgets that";
    if (transfers && !(opcode->traits & TRAIT_CONTROL))
        return "it transfers control, so it needs is=control";
    if ((opcode->traits & TRAIT_FENCE) && !(opcode->traits & TRAIT_BARRIER))
        return "a fence is a barrier too";
    if ((opcode->traits & TRAIT_OPTIONAL) &&
        (!opcode->operand_count ||
         opcode->operand[opcode->operand_count - 1].kind != OPERAND_IMMEDIATE))
        return "only a last immediate can be optional";
    if (opcode->action >= ACTION_READ_STATE && opcode->action <= ACTION_SWAP_STATE &&
        (!has_implicit(machine, opcode) || opcode->argument < 1))
        return "it needs the state that it moves, and a number of bits";
    if ((opcode->traits & TRAIT_COMMUTES) && !ends_in_twin_sources(opcode))
        return "only two like sources can commute";
    if (!can_relax(opcode))
        return "it cannot relax in that way";
    if (!forms_agree(machine, opcode))
        return "its operands no longer match those of its other forms";
    return memory_contradiction(opcode);
}
