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
        text_put(out, i ? ", " : " ");
        if (info->operand[i].kind == OPERAND_REGISTER)
            text_put(out, register_name(machine, op->reg[i]));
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

void print_packet(const Program *program, const Packet *packet, const Text *remarks, Text *out)
{
    const Machine *machine = program->machine;
    const bool braced = packet->format != NO_FORMAT;
    const unsigned slots = braced ? machine->formats[packet->format].slot_count : 1;
    bool tall = false;

    for (unsigned i = 0; i < packet->count && remarks; i++)
        tall |= remarks[i].count > 0;
    text_put(out, !braced ? "\t" : tall ? "\t{\n\t  " : "\t{ ");
    for (unsigned slot = 0; slot < slots; slot++) {
        unsigned i = 0;

        while (braced && i < packet->count && packet->slot[i] != slot)
            i++;
        if (slot > 0)
            text_put(out, tall ? "\n\t  " : "; ");
        if (i == packet->count) {
            text_put(out, opcode_name(machine, machine->nop));
            continue;
        }
        print_labelled(program, &packet->op[i], packet->label, out);
        if (tall && remarks[i].count)
            text_add(out, remarks[i].at, remarks[i].count);
    }
    text_put(out, !braced ? "\n" : tall ? "\n\t}\n" : " }\n");
}

void print_packets(const Program *program, const Packet *packets, uint32_t count, Text *out)
{
    for (uint32_t i = 0; i < count; i++)
        print_packet(program, &packets[i], NULL, out);
}
