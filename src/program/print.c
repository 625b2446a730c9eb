/* Operations and packets as text. */
#include "program/print.h"

#include "program/print_packet.h"

#include <ctype.h>

/* The end of the operand that starts at `at`: the next comma outside brackets, character
 * constants and comments. */
static uint32_t operand_end(const char *text, uint32_t at, uint32_t end)
{
    for (int depth = 0; at < end && (text[at] != ',' || depth > 0); at++) {
        if (text[at] == '(' || text[at] == '[')
            depth++;
        else if (text[at] == ')' || text[at] == ']')
            depth--;
        else if (text[at] == '\'') {
            at += at + 1 < end && text[at + 1] == '\\' ? 2 : 1;
            at += at + 1 < end && text[at + 1] == '\'';
        } else if (text[at] == '/' && at + 1 < end && text[at + 1] == '*')
            for (at += 3; at < end && (text[at] != '/' || text[at - 1] != '*');)
                at++;
    }
    return MIN(at, end);
}

static Span written_operand(const Source *source, const Op *op, unsigned operand)
{
    const char *text = source->text;
    const uint32_t end = op->span.end;
    uint32_t at = op->span.begin;

    while (at < end && (isalnum((unsigned char)text[at]) || text[at] == '_' || text[at] == '.'))
        at++;
    for (unsigned i = 0; i < operand && at < end; i++)
        at = operand_end(text, at, end) + 1;
    while (at < end && isblank((unsigned char)text[at]))
        at++;
    return at < end ? (Span){at, operand_end(text, at, end)} : (Span){0, 0};
}

static void print_immediate(const Program *program, const Op *op, unsigned operand, Text *out)
{
    const Opcode *info = op_info(program->machine, op);
    const int32_t value = op_immediate(program->machine, op, operand);
    const Span written =
        op->flags & OP_DISPLACED ? (Span){0, 0} : written_operand(&program->source, op, operand);

    if (written.end > written.begin) {
        text_add(out, program->source.text + written.begin, written.end - written.begin);
        return;
    }
    if (op->symbol != NONE && info->operand[operand].immediate + 1 == info->immediate_count) {
        text_put(out, program->symbols.at[op->symbol].name);
        if (value == 0)
            return;
        if (value > 0)
            text_char(out, '+');
    }
    text_number(out, value);
}

/* For a few letters, this beats measuring and copying them. */
static inline void put_short(Text *out, const char *word)
{
    enum { USUAL = 8 };
    unsigned length = 0;

    VEC_RESERVE(out->arena, *out, USUAL + 1);
    for (char *to = out->at + out->count; length < USUAL && word[length]; length++)
        to[length] = word[length];
    out->count += length;
    if (length == USUAL)
        text_put(out, word + USUAL);
}

static void print_labelled(const Program *program, const Op *op, const char *label, Text *out)
{
    const Machine *machine = program->machine;
    const Opcode *info = op_info(machine, op);

    if (!(info->traits & TRAIT_CONTROL))
        label = NULL;
    if (!(op->flags & OP_REWRITTEN) && op->span.end > op->span.begin && !label) {
        text_add(out, program->source.text + op->span.begin, op->span.end - op->span.begin);
        return;
    }
    text_put(out, opcode_name(machine, op->opcode));
    for (unsigned i = 0; i < info->operand_count; i++) {
        if (i > 0)
            text_put(out, ", ");
        else
            text_char(out, ' ');
        if (info->operand[i].kind == OPERAND_REGISTER)
            put_short(out, register_name(machine, op->reg[i]));
        else if (info->operand[i].kind == OPERAND_LABEL && label)
            text_put(out, label);
        else
            print_immediate(program, op, i, out);
    }
}

void print_op(const Program *program, const Op *op, Text *out)
{
    print_labelled(program, op, NULL, out);
}

/* What goes before, between and after a bundle's slots. */
typedef struct {
    const char *open, *between, *close;
} Punctuation;

void print_packet(const Program *program, const Packet *packet, const Text *remarks, Text *out)
{
    static const Punctuation lone = {"\t", "", "\n"}, wide = {"\t{ ", "; ", " }\n"},
                             tall = {"\t{\n\t  ", "\n\t  ", "\n\t}\n"};
    const Machine *machine = program->machine;
    const bool braced = packet->format != NO_FORMAT;
    const unsigned slots = braced ? machine->formats[packet->format].slot_count : 1;
    const Punctuation *style = braced ? &wide : &lone;
    uint8_t in_slot[BUNDLE_LIMIT];

    memset(in_slot, BUNDLE_LIMIT, sizeof in_slot);
    for (uint8_t i = packet->count; i-- > 0;) {
        in_slot[braced ? packet->slot[i] : 0] = i;
        if (braced && remarks && remarks[i].count)
            style = &tall;
    }
    for (unsigned slot = 0; slot < slots; slot++) {
        const unsigned i = in_slot[slot];

        put_short(out, slot ? style->between : style->open);
        if (i == BUNDLE_LIMIT) {
            put_short(out, opcode_name(machine, machine->nop));
            continue;
        }
        print_labelled(program, &packet->op[i], packet->label, out);
        if (remarks && remarks[i].count)
            text_add(out, remarks[i].at, remarks[i].count);
    }
    put_short(out, style->close);
}

void print_packets(const Program *program, const Packet *packets, uint32_t count, Text *out)
{
    for (uint32_t i = 0; i < count; i++)
        print_packet(program, &packets[i], NULL, out);
}
