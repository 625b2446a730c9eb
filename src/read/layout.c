/* Gives every mark its address, relaxing branches until all reach their labels. */
#include "read/directive.h"

#include "program/relax.h"

/* One relaxation can force the next, all along a file. After this many rounds each label must be
 * nearer by a margin that doubles, so the number of rounds is bounded. */
enum { EXACT_ROUNDS = 16 };

/* An operation and its label, in one section. */
typedef struct {
    uint32_t from, to; /* Marks. */
    int32_t addend, low, high;
} Reach;

typedef VEC(Reach) Reaches;

static bool label_address(void *context, SymbolId symbol, uint32_t *address)
{
    const Reader *reader = context;
    const uint32_t mark = reader->names.at[symbol].mark;

    *address = mark == NONE ? 0 : reader->marks.at[mark].address;
    return mark != NONE;
}

static uint32_t gap_size(Reader *reader, const Mark *mark, uint32_t address, bool report)
{
    const Program *program = reader->program;
    const Gap *gap = &reader->gaps.at[mark->value];
    uint32_t amount = 0;
    const bool known =
        gap->symbol == NONE || data_evaluate(&program->data, &program->symbols, gap->symbol,
                                             label_address, reader, &amount);

    amount += (uint32_t)gap->number;
    if (mark->kind == MARK_ALIGN) {
        amount = (0 - address) & (amount - 1);
        return gap->most && amount > gap->most ? 0 : amount;
    }
    const int64_t size = (int32_t)amount - (int64_t)(mark->kind == MARK_ORG ? address : 0);
    if (report && !known)
        READ_ERROR(reader, RULE_SYNTAX, gap->span, "this size depends on an undefined symbol");
    /* The assembler may narrow the code that comes before, so only data is sure to overrun. */
    else if (report && size < 0 && mark->kind == MARK_ORG &&
             !(program->data.sections.at[mark->section].flags & SECTION_CODE))
        READ_ERROR(reader, RULE_SYNTAX, gap->span, "this address is already passed");
    return known && size > 0 ? (uint32_t)size : 0;
}

static void assign_addresses(Reader *reader, bool last)
{
    Data *data = &reader->program->data;

    for (uint32_t i = 0; i < data->sections.count; i++)
        data->sections.at[i].size = 0;
    for (Mark *mark = reader->marks.at, *end = mark + reader->marks.count; mark < end; mark++) {
        uint32_t *size = &data->sections.at[mark->section].size;

        if (mark_is_gap(mark)) {
            const Gap *gap = &reader->gaps.at[mark->value];
            uint32_t skipped = gap_size(reader, mark, *size, last);

            if ((uint64_t)*size + skipped > SECTION_SIZE_LIMIT) {
                if (last && skipped)
                    READ_ERROR(reader, RULE_LIMIT, gap->span, "a section may hold %d MiB at most",
                               SECTION_SIZE_LIMIT >> 20);
                skipped = 0;
            }
            if (gap->datum != NONE) { /* It ends at its mark's address. */
                data->items.at[gap->datum].size = skipped;
                data->items.at[gap->datum].address = 0 - skipped;
            }
            *size += skipped;
        }
        mark->address = *size;
        *size += mark->bytes;
    }
}

static bool is_rigid(const Reader *reader, const Mark *mark)
{
    return reader->program->ops.at[mark->value].flags & OP_LITERAL ||
           bundle_is_packed(&reader->program->bundles.at[mark->bundle]);
}

/* The opcode whose label range applies. */
static const Opcode *placed_form(const Reader *reader, const Mark *mark)
{
    const Op *op = &reader->program->ops.at[mark->value];
    const Opcode *info = op_info(reader->machine, op);
    const bool widens = !(op->flags & OP_LITERAL) && info->form[FORM_BUNDLED] &&
                        bundle_is_packed(&reader->program->bundles.at[mark->bundle]);

    if (widens)
        return &reader->machine->opcodes[info->form[FORM_BUNDLED]];
    if (op->flags & OP_RELAXED)
        info = &reader->machine->opcodes[info->form[FORM_PLAIN]];
    return op->flags & OP_FAR && info->relax == RELAX_BRANCH
               ? &reader->machine->opcodes[info->relax_with[0]]
               : info;
}

static void set_range(const Reader *reader, Reach *reach)
{
    const Opcode *info = placed_form(reader, &reader->marks.at[reach->from]);
    const Range *range = &reader->machine->ranges[info->operand[info->operand_count - 1].range];
    const bool is_far = reader->program->ops.at[reader->marks.at[reach->from].value].flags & OP_FAR;
    /* A far loop or call computes its address. */
    const bool known = range->kind == RANGE_STEPPED && (!is_far || info->action == ACTION_JUMP);

    /* A loop that is empty or points backward breaks a rule of its own. */
    reach->low = known && info->action != ACTION_LOOP ? range->low : INT32_MIN;
    reach->high = known ? range->high : INT32_MAX;
}

/* Takes the next step: from a narrow branch to a wide one, or from that to a sequence. */
static void relax(Reader *reader, Mark *mark, bool at_once)
{
    Op *op = &reader->program->ops.at[mark->value];
    const bool widens = op_info(reader->machine, op)->relax == RELAX_WIDEN;

    op->flags |= widens && !at_once && !(op->flags & OP_RELAXED) ? OP_RELAXED : OP_RELAXED | OP_FAR;
    bundle_resize(reader, mark);
}

static int64_t distance(const Reader *reader, const Reach *reach)
{
    return (int64_t)reader->marks.at[reach->to].address + reach->addend -
           reader->marks.at[reach->from].address;
}

/* Relaxes what is out of reach, and moves what can relax no further to `rigid`. False if nothing
 * changed. */
static bool relax_round(Reader *reader, Reaches *reaches, Reaches *rigid, int64_t margin)
{
    uint32_t kept = 0;
    bool changed = false;

    for (uint32_t i = 0; i < reaches->count; i++) {
        Reach reach = reaches->at[i];
        const int64_t bytes = distance(reader, &reach);

        if (bytes - margin < reach.low || bytes + margin > reach.high) {
            Mark *mark = &reader->marks.at[reach.from];

            relax(reader, mark, false);
            changed = true;
            set_range(reader, &reach);
            if (reader->program->ops.at[mark->value].flags & OP_FAR) {
                VEC_PUSH(reader->scratch, *rigid, reach);
                continue;
            }
        }
        reaches->at[kept++] = reach;
    }
    reaches->count = kept;
    return changed;
}

static void check_reach(Reader *reader, const Reach *reach)
{
    const int64_t bytes = distance(reader, reach);
    const Mark *mark = &reader->marks.at[reach->from];
    Op *op = &reader->program->ops.at[mark->value];

    if (bytes >= reach->low && bytes <= reach->high)
        return;
    const Span span = operand_span(reader, op, op_info(reader->machine, op)->operand_count - 1U);
    const bool ahead = bytes > reach->high;
    Diagnostic *error = READ_ERROR(
        reader, RULE_OPERAND, span,
        "'%.*s' is out of reach: it is %lld bytes away, and '%s' takes %s %d", QUOTED(reader, span),
        (long long)bytes, machine_string(reader->machine, placed_form(reader, mark)->name),
        ahead ? "at most" : "at least", (int)(ahead ? reach->high : reach->low));
    if (op_info(reader->machine, op)->relax && !(op->flags & OP_FAR))
        READ_NOTE(reader, error, "the assembler would rewrite this line, but not %s",
                  op->flags & OP_LITERAL ? "with '_' or under no-transform" : "in a bundle");
    operation_disown(reader, op, true);
    reader->program->bundles.at[mark->bundle].flags |= BUNDLE_INVALID;
}

/* Sorts an operation that has a label into those that may relax and those that must reach. */
static void gather(Reader *reader, uint32_t index, Reaches *elastic, Reaches *rigid)
{
    Mark *mark = &reader->marks.at[index];
    Op *op = &reader->program->ops.at[mark->value];
    const Opcode *info = op_info(reader->machine, op);
    const bool is_long = op->flags & OP_LONG, stiff = is_rigid(reader, mark);
    const uint32_t label = op->symbol == NONE ? NONE : reader->names.at[op->symbol].mark;
    const bool is_near = label != NONE && reader->marks.at[label].section == mark->section;
    Reach reach = {index, label, op->imm[info->immediate_count - 1], 0, 0};
    const bool relaxes = !stiff && (is_long || (info->relax && info->relax != RELAX_CALL));

    op->flags &= (uint16_t)~OP_LONG;
    if (reader->program->listing)
        return;
    /* Only the linker knows where a weak label, or one in another section, will be. A jump with a
     * scratch register has no form that a bundle could hold. */
    if (relaxes && (!is_near || !info->relax ||
                    (is_long && reader_symbol(reader, op->symbol)->flags & SYMBOL_WEAK))) {
        if (info->action != ACTION_LOOP)
            relax(reader, mark, true);
        return;
    }
    /* A far call is the business of --longcalls, or of the linker. */
    if (!is_near || (!stiff && !relaxes && info->action == ACTION_CALL))
        return;
    set_range(reader, &reach);
    VEC_PUSH(reader->scratch, *(relaxes ? elastic : rigid), reach);
}

static void publish_addresses(Reader *reader)
{
    Data *data = &reader->program->data;

    for (SymbolId id = 0; id < reader->names.count; id++)
        if (reader->names.at[id].mark != NONE)
            reader_symbol(reader, id)->value = reader->marks.at[reader->names.at[id].mark].address;
    for (uint32_t i = 0; i < data->items.count; i++)
        data->items.at[i].address += reader->marks.at[reader->datum_marks.at[i]].address;
}

void layout_compute(Reader *reader)
{
    Reaches elastic = {0}, rigid = {0};

    for (uint32_t i = 0; i < reader->marks.count; i++) {
        const Mark *mark = &reader->marks.at[i];

        mark_prefetch(reader, i);
        if (mark->kind == MARK_OPERATION && target_resolve(reader, mark))
            gather(reader, i, &elastic, &rigid);
    }
    for (unsigned round = 0;; round++) {
        assign_addresses(reader, false);
        if (!relax_round(reader, &elastic, &rigid,
                         round < EXACT_ROUNDS ? 0 : INT64_C(1) << (round - EXACT_ROUNDS)))
            break;
    }
    assign_addresses(reader, true);
    for (uint32_t i = 0; i < rigid.count; i++)
        check_reach(reader, &rigid.at[i]);
    publish_addresses(reader);
}
