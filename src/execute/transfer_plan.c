#include "execute/transfer_plan.h"

#include "execute/cpu.h"

#include <stdlib.h>

static bool is_word(const char *word, size_t length, const char *wanted)
{
    return strlen(wanted) == length && !memcmp(word, wanted, length);
}

static Verb verb_named(const char *word, size_t length)
{
    static const char *const names[VERB_COUNT] = {
        "load",  "replicate",   "load-flags", "load-unaligned", "prime",   "stream-in", "gather",
        "store", "store-flags", "stream-out", "flush",          "scatter", "increment",
    };
    unsigned verb = 0;

    while (verb < VERB_COUNT && !is_word(word, length, names[verb]))
        verb++;
    return (Verb)verb;
}

static bool read_number(const char *word, const char *key, uint8_t *number)
{
    if (strncmp(word, key, strlen(key)) != 0)
        return false;
    const unsigned long value = strtoul(word + strlen(key), NULL, 10);

    *number = (uint8_t)value;
    return value <= ROW_BYTES;
}

static bool read_word(TransferPlan *plan, const char *word, size_t length)
{
    if (is_word(word, length, "signed"))
        plan->is_signed = true;
    else if (is_word(word, length, "truncates"))
        plan->truncates = true;
    else
        return read_number(word, "count=", &plan->count) ||
               read_number(word, "bytes=", &plan->bytes) ||
               read_number(word, "lane=", &plan->lane) || read_number(word, "first=", &plan->first);
    return true;
}

static bool read_formula(TransferPlan *plan, const char *text)
{
    size_t length = strcspn(text, " ");

    plan->verb = (uint8_t)verb_named(text, length);
    for (text += length; *text; text += length) {
        text += strspn(text, " ");
        length = strcspn(text, " ");
        if (!read_word(plan, text, length))
            return false;
    }
    if (!plan->lane)
        plan->lane = plan->bytes;
    return plan->verb != VERB_COUNT;
}

static bool is_indexed(Verb verb)
{
    return verb == VERB_GATHER || verb == VERB_SCATTER || verb == VERB_INCREMENT;
}

static void find_operands(TransferPlan *plan, const Opcode *info)
{
    const Verb verb = plan->verb;
    const bool has_data = verb != VERB_PRIME && verb != VERB_FLUSH && verb != VERB_INCREMENT;

    plan->data = plan->stream = plan->mask = plan->offsets = NO_OPERAND;
    for (uint8_t i = 0; i < info->operand_count; i++) {
        const FileId file = info->operand[i].file;

        if (info->operand[i].kind != OPERAND_REGISTER || file == FILE_AR)
            continue;
        if (i == 0 && has_data)
            plan->data = i;
        else if (file == FILE_VALIGN)
            plan->stream = i;
        else if (file == FILE_VBOOL)
            plan->mask = i;
        else
            plan->offsets = i;
    }
}

static bool operand_has_bits(const Machine *machine, const Opcode *info, unsigned operand,
                             unsigned bits)
{
    return operand != NO_OPERAND && machine->files[info->operand[operand].file].bits == bits;
}

static bool operands_suit(const TransferPlan *plan, const Machine *machine, const Opcode *info)
{
    const Verb verb = plan->verb;
    const bool flags = verb == VERB_LOAD_FLAGS || verb == VERB_STORE_FLAGS;
    const bool bare = verb == VERB_PRIME || verb == VERB_FLUSH;
    const bool streams = bare || verb == VERB_STREAM_IN || verb == VERB_STREAM_OUT;

    return info->memory.base_operand != NO_OPERAND &&
           (verb >= VERB_STORE) == ((info->traits & TRAIT_WRITES_MEMORY) != 0) &&
           (bare || verb == VERB_INCREMENT ||
            operand_has_bits(machine, info, plan->data, flags ? ROW_BYTES : 8 * ROW_BYTES)) &&
           ((!streams && plan->stream == NO_OPERAND) ||
            operand_has_bits(machine, info, plan->stream, 8 * ROW_BYTES)) &&
           (plan->mask == NO_OPERAND || operand_has_bits(machine, info, plan->mask, ROW_BYTES)) &&
           (!is_indexed(verb) || operand_has_bits(machine, info, plan->offsets, 8 * ROW_BYTES));
}

static bool sizes_suit(const TransferPlan *plan)
{
    const unsigned total = (unsigned)plan->count * plan->bytes;

    return total && !(total & (total - 1)) && plan->bytes <= plan->lane &&
           (plan->first + plan->count) * plan->lane <= ROW_BYTES &&
           (plan->bytes == plan->lane || plan->lane <= sizeof(uint32_t)) &&
           (!is_indexed(plan->verb) || plan->bytes <= sizeof(uint32_t));
}

static bool is_partial(const TransferPlan *plan)
{
    if (plan->verb == VERB_LOAD)
        return plan->count * plan->lane < ROW_BYTES;
    if (plan->verb == VERB_GATHER)
        return plan->mask != NO_OPERAND;
    return plan->verb == VERB_SCATTER ||
           (plan->verb >= VERB_STORE && plan->bytes < plan->lane && !plan->truncates);
}

bool transfer_compile(const Machine *machine, OpcodeId opcode, TransferPlan *plan)
{
    const Opcode *info = &machine->opcodes[opcode];

    *plan = (TransferPlan){.count = 1, .bytes = 1};
    if (!read_formula(plan, machine_string(machine, info->value)))
        return false;
    find_operands(plan, info);
    plan->partial = is_partial(plan);
    return sizes_suit(plan) && operands_suit(plan, machine, info);
}
