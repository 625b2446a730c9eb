/* Rewrites a block, with each comment, label and directive in its new place. */
#include "program/asides.h"
#include "program/print_packet.h"

#include <ctype.h>

static void print_aside(Printer *printer, uint32_t aside)
{
    const uint32_t length = aside_length(printer, aside);

    if (is_comment(aside_kind(printer, aside)) || aside_text(printer, aside)[length - 1] != ':')
        text_char(&printer->out, '\t');
    text_add(&printer->out, aside_text(printer, aside), length);
    text_char(&printer->out, '\n');
}

/* The options of a .loc may define symbols, so a repetition has only its place. */
static void print_loc(Printer *printer, uint32_t aside, bool repeated)
{
    const char *text = aside_text(printer, aside);
    const bool wanted = aside < printer->first ? printer->entry_statement
                                               : printer->is_statement[aside - printer->first];
    const uint32_t whole = aside_length(printer, aside), name = (uint32_t)strlen(".loc");
    uint32_t length = repeated ? name : whole;

    if (whole <= name || memcmp(text, ".loc", name) != 0 || !isblank((unsigned char)text[name])) {
        if (!repeated)
            print_aside(printer, aside);
        return;
    }
    for (uint32_t at = length;
         at < whole && (isdigit((unsigned char)text[at]) || isblank((unsigned char)text[at])); at++)
        length = isdigit((unsigned char)text[at]) ? at + 1 : length;
    text_char(&printer->out, '\t');
    text_add(&printer->out, text, length);
    const char *discriminator = repeated ? aside_find(printer, aside, "discriminator ") : NULL;
    if (discriminator) {
        text_put(&printer->out, " discriminator ");
        for (; discriminator < text + whole && isalnum((unsigned char)*discriminator);
             discriminator++)
            text_char(&printer->out, *discriminator);
    }
    if (!repeated)
        sets_statement(printer, aside, &printer->statement);
    if (printer->statement != wanted)
        text_printf(&printer->out, " is_stmt %d", wanted);
    text_char(&printer->out, '\n');
    printer->statement = wanted;
    printer->current_loc = aside;
}

static void print_with_asides(Printer *printer, const Packet *packet)
{
    Text remarks[BUNDLE_LIMIT];
    uint32_t loc = NONE;

    for (unsigned i = 0; i < packet->count; i++) {
        const uint32_t op = op_index(printer, &packet->op[i]);

        remarks[i] = (Text){.arena = printer->out.arena};
        if (op == NONE)
            continue;
        for (uint32_t id = printer->notes[op].first_aside; id != NONE;
             id = printer->next_aside[id - printer->first]) {
            if (printer->trails[id - printer->first]) {
                text_char(&remarks[i], remarks[i].count ? ' ' : '\t');
                text_add(&remarks[i], aside_text(printer, id), aside_length(printer, id));
            } else if (aside_kind(printer, id) == ASIDE_LOC)
                print_loc(printer, id, false);
            else
                print_aside(printer, id);
        }
        printer->notes[op].first_aside = NONE;
        if (loc == NONE || (printer->notes[op].loc != NONE && printer->notes[op].loc > loc))
            loc = printer->notes[op].loc;
    }
    if (loc != NONE && loc != printer->current_loc)
        print_loc(printer, loc, true);
    print_packet(printer->program, packet, remarks, &printer->out);
}

static void print_all(Printer *printer)
{
    uint32_t marker = printer->first;

    for (uint32_t id = printer->first; id < printer->end; id++) {
        if (aside_kind(printer, id) == ASIDE_FILE) {
            print_aside(printer, id);
            printer->marker_before[id - printer->first] = NONE;
        }
    }
    for (uint32_t i = 0; i <= printer->packet_count; i++) {
        for (; marker < printer->end; marker++) {
            const uint32_t before = printer->marker_before[marker - printer->first];

            if (before != NONE && before > i)
                break;
            if (before != NONE)
                print_aside(printer, marker);
        }
        if (i < printer->packet_count)
            print_with_asides(printer, &printer->packets[i]);
    }
    /* The next block may rely on the line that was in force. */
    const uint32_t last_loc = printer->notes[printer->op_count - 1].loc;
    if (last_loc != NONE && last_loc != printer->current_loc)
        print_loc(printer, last_loc, true);
}

Edit print_block(Arena *arena, const Program *program, BlockId id, const Packet *packets,
                 uint32_t count)
{
    const Block *block = &program->blocks.at[id];
    const OpId first_op = block_first_op(program, block);
    Printer printer = {
        .program = program,
        .block = block,
        .ops = program->ops.at + first_op,
        .op_count = block_end_op(program, block) - first_op,
        .packets = packets,
        .packet_count = count,
        .span = {block_bundles(program, block)->span.begin,
                 block_last_bundle(program, block)->span.end},
        .out = {.arena = arena},
    };

    asides_claim(&printer);
    VEC_RESERVE(arena, printer.out, 2 * (size_t)(printer.span.end - printer.span.begin));
    if (!asides_survive(&printer)) {
        print_packets(program, packets, count, &printer.out);
    } else {
        asides_place(arena, &printer);
        print_all(&printer);
    }
    return edit_lines(arena, &program->source, printer.span, printer.out.at, printer.out.count);
}
