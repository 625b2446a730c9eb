/* Finds a block's comments, labels and directives, and the new place of each. */
#include "program/asides.h"

#include <ctype.h>

/* How far back to look for the .loc that is in force when a block starts. */
enum { LOC_LOOKBACK = 256 };

static bool only_space(const Source *source, uint32_t from, uint32_t to, bool same_line)
{
    for (; from < to; from++) {
        const char c = source->text[from];

        if ((!isspace((unsigned char)c) && c != ';') || (c == '\n' && same_line))
            return false;
    }
    return true;
}

bool aside_introduces(const Program *program, const Aside *aside, uint32_t at)
{
    const Source *source = &program->source;
    uint32_t start = aside->span.begin;

    while (start > 0 && isblank((unsigned char)source->text[start - 1]))
        start--;
    return (start == 0 || source->text[start - 1] == '\n') &&
           only_space(source, aside->span.end, at, false);
}

/* Takes in the lines that introduce the first operation. What trails another statement, heads the
 * file or speaks of the whole loop stays. */
static void extend_backward(Printer *printer)
{
    const uint32_t own = printer->first, begin = printer->span.begin;

    for (; printer->first > 0; printer->first--) {
        const uint32_t id = printer->first - 1;
        const Aside *aside = &printer->program->asides.at[id];

        if (!aside_introduces(printer->program, aside, printer->span.begin) ||
            (aside->kind == ASIDE_COMMENT && aside_find(printer, id, "flixsched loop:")))
            break;
        printer->span.begin = aside->span.begin;
    }
    if (printer->first == 0 && printer->span.begin == 0) {
        printer->first = own;
        printer->span.begin = begin;
    }
}

/* Takes in the last line's comments, and the frame directives that describe the last operations. */
static void extend_forward(Printer *printer)
{
    const Program *program = printer->program;
    const bool falls_out = !block_control(program, printer->block);
    const Bundle *next = block_last_bundle(program, printer->block) + 1;
    const uint32_t limit =
        next < program->bundles.at + program->bundles.count ? next->span.begin : NONE;
    uint32_t at = printer->span.end, id = printer->end;

    for (; id < program->asides.count && is_comment(aside_kind(printer, id)) &&
           only_space(&program->source, at, program->asides.at[id].span.begin, true);
         id++)
        at = printer->span.end = program->asides.at[id].span.end;
    printer->end = id;
    for (; falls_out && id < program->asides.count && aside_kind(printer, id) == ASIDE_CFI &&
           only_space(&program->source, at, program->asides.at[id].span.begin, false);
         id++)
        at = program->asides.at[id].span.end;
    /* With nothing but asides up to the next block, they are that block's. */
    for (uint32_t rest = id, end = at; id > printer->end;
         end = program->asides.at[rest++].span.end) {
        const uint32_t following =
            rest < program->asides.count ? program->asides.at[rest].span.begin : NONE;

        if (MIN(following, limit) == NONE ||
            !only_space(&program->source, end, MIN(following, limit), false)) {
            printer->span.end = at;
            printer->end = id;
        } else if (limit < following)
            return;
    }
}

void asides_claim(Printer *printer)
{
    printer->first = first_aside_from(printer->program, printer->span.begin);
    printer->end = first_aside_from(printer->program, printer->span.end);
    extend_backward(printer);
    extend_forward(printer);
}

static void attach(Printer *printer, uint32_t aside, uint32_t op)
{
    OpNotes *notes = &printer->notes[op];

    printer->next_aside[aside - printer->first] = NONE;
    if (notes->first_aside == NONE)
        notes->first_aside = aside;
    else
        printer->next_aside[notes->last_aside - printer->first] = aside;
    notes->last_aside = aside;
}

/* Our own marks on stalls are made afresh, and the vendor's note of the format would go stale. */
static bool is_outdated(const Printer *printer, uint32_t aside)
{
    const char *text = aside_text(printer, aside), *end = text + aside_length(printer, aside);

    if (aside_kind(printer, aside) == ASIDE_ALLOW) {
        const char *rule = aside_find(printer, aside, "flixsched: allow ");

        return rule && rule_named(rule, (size_t)(end - rule)) <= RULE_STALL;
    }
    const char *format = aside_find(printer, aside, "# format ");
    return format == text + strlen("# format ") &&
           machine_format(printer->program->machine, format, (size_t)(end - format)) != NO_FORMAT;
}

bool asides_survive(const Printer *printer)
{
    for (uint32_t id = printer->first; id < printer->end; id++)
        if (!is_comment(aside_kind(printer, id)) || !is_outdated(printer, id))
            return true;
    return false;
}

/* The operation whose line a comment ends, or NONE; `passed` operations start before it. */
static uint32_t trailed_op(const Printer *printer, uint32_t aside, uint32_t passed)
{
    const Source *source = &printer->program->source;
    uint32_t line = printer->program->asides.at[aside].span.begin, found = NONE;

    while (line > printer->span.begin && source->text[line - 1] != '\n')
        line--;
    for (; passed > 0 && printer->ops[passed - 1].span.end > line && found == NONE; passed--)
        if (printer->notes[passed - 1].packet != NONE)
            found = passed - 1;
    return found;
}

static void find_entry_loc(Printer *printer)
{
    printer->current_loc = NONE;
    printer->statement = true;
    for (uint32_t id = printer->first; id-- > 0 && printer->first - id < LOC_LOOKBACK;) {
        if (aside_kind(printer, id) != ASIDE_LOC)
            continue;
        if (printer->current_loc == NONE)
            printer->current_loc = id;
        if (sets_statement(printer, id, &printer->statement))
            break;
    }
    printer->entry_statement = printer->statement;
}

static bool touches_frame(const Machine *machine, const Op *op, bool is_last)
{
    Effects effects = {{{0}}, {{0}}};

    op_add_effects(machine, op, &effects);
    return !regset_empty(regset_and(effects.writes, machine->stack_pointer)) ||
           (!regset_empty(regset_and(effects.reads, machine->stack_pointer)) &&
            (is_last || op_has(machine, op, TRAIT_WRITES_MEMORY)));
}

/* A frame directive follows the saves and stack adjustments that it describes. Returns the first
 * packet that it may precede; `scanned` operations were counted for an earlier one. */
static uint32_t frame_position(const Printer *printer, uint32_t *scanned, uint32_t passed)
{
    uint32_t position = 0;

    for (; *scanned < passed; ++*scanned)
        if (printer->notes[*scanned].packet != NONE &&
            touches_frame(printer->program->machine, &printer->ops[*scanned],
                          *scanned + 1 == passed))
            position = MAX(position, printer->notes[*scanned].packet + 1);
    return position;
}

/* Debug tables subtract markers, so they keep their order: frame directives are placed exactly,
 * and the labels between them as near to their operation as that allows. */
static void order_markers(Printer *printer)
{
    const bool ends_in_control = block_control(printer->program, printer->block);
    uint32_t bound = printer->packet_count - ends_in_control, floor = 0;

    for (uint32_t id = printer->first; id < printer->end; id++) {
        uint32_t *before = &printer->marker_before[id - printer->first];

        if (aside_kind(printer, id) == ASIDE_CFI)
            floor = *before = MAX(floor, *before);
    }
    for (uint32_t id = printer->end; id-- > printer->first;) {
        uint32_t *before = &printer->marker_before[id - printer->first];

        if (*before != NONE)
            *before = MIN(*before, bound);
        if (aside_kind(printer, id) == ASIDE_CFI)
            bound = *before;
    }
}

static void assign_asides(Printer *printer)
{
    uint32_t passed = 0, scanned = 0, loc = printer->current_loc;
    uint32_t survivor = 0, last_survivor = NONE;
    bool statement = printer->statement;

    for (uint32_t i = 0; i < printer->op_count; i++)
        if (printer->notes[i].packet != NONE)
            last_survivor = i;
    for (uint32_t id = printer->first; id < printer->end; id++) {
        const Aside *aside = &printer->program->asides.at[id];
        const uint32_t index = id - printer->first;
        uint32_t owner = NONE;

        for (; passed < printer->op_count && printer->ops[passed].span.begin < aside->span.begin;
             passed++)
            printer->notes[passed].loc = loc;
        while (survivor < printer->op_count &&
               (survivor < passed || printer->notes[survivor].packet == NONE))
            survivor++;
        printer->marker_before[index] = NONE;
        if ((passed && aside->span.end <= printer->ops[passed - 1].span.end) ||
            (is_comment(aside->kind) && is_outdated(printer, id)))
            continue;
        if (is_comment(aside->kind))
            owner = trailed_op(printer, id, passed);
        printer->trails[index] = owner != NONE;
        if (aside->kind == ASIDE_LOC) {
            sets_statement(printer, id, &statement);
            printer->is_statement[index] = statement;
            loc = id;
        }
        if (owner == NONE && (is_comment(aside->kind) || aside->kind == ASIDE_LOC))
            owner = MIN(survivor, last_survivor);
        if (owner < printer->op_count)
            attach(printer, id, owner);
        else if (aside->kind == ASIDE_CFI)
            printer->marker_before[index] = frame_position(printer, &scanned, passed);
        else if (aside->kind == ASIDE_LABEL && passed && printer->notes[passed - 1].packet != NONE)
            printer->marker_before[index] = printer->notes[passed - 1].packet + 1;
        else
            printer->marker_before[index] = 0;
    }
    for (; passed < printer->op_count; passed++)
        printer->notes[passed].loc = loc;
    order_markers(printer);
}

void asides_place(Arena *arena, Printer *printer)
{
    printer->notes = NEW_RAW(arena, OpNotes, printer->op_count);
    printer->next_aside = NEW_RAW(arena, uint32_t, printer->end - printer->first);
    printer->marker_before = NEW_RAW(arena, uint32_t, printer->end - printer->first);
    printer->trails = NEW(arena, bool, printer->end - printer->first);
    printer->is_statement = NEW(arena, bool, printer->end - printer->first);
    memset(printer->notes, 0xff, printer->op_count * sizeof *printer->notes);
    for (uint32_t i = printer->packet_count; i-- > 0;) {
        for (unsigned k = 0; k < printer->packets[i].count; k++) {
            const uint32_t op = op_index(printer, &printer->packets[i].op[k]);

            if (op != NONE)
                printer->notes[op].packet = i;
        }
    }
    find_entry_loc(printer);
    assign_asides(printer);
}
