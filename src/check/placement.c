/* The rules on where operations stand: slot, store-slot and unconfirmed. */
#include "check/checker.h"

#include "machine/slots.h"

/* A bundle that no format admits. */
typedef struct Misfit {
    const Checker *checker;
    const Bundle *bundle;
    const Op *ops;
    unsigned count;
    uint32_t formats;                 /* Those that its length and any name leave. */
    uint32_t admitting[BUNDLE_LIMIT]; /* Of these, the ones that take each operation where it is. */
} Misfit;

static const char *format_name(const Machine *machine, unsigned format)
{
    return machine_string(machine, machine->formats[format].name);
}

static uint32_t named_formats(const Bundle *bundle)
{
    return bundle->format == NO_FORMAT ? UINT32_MAX : 1U << bundle->format;
}

static uint32_t formats_of_length(const Machine *machine, unsigned count)
{
    uint32_t formats = 0;

    for (unsigned format = 0; format < machine->format_count; format++)
        formats |= (uint32_t)(machine->formats[format].slot_count == count) << format;
    return formats;
}

/* The formats whose slot of that number is in the set. */
static uint32_t formats_with_slot(const Machine *machine, SlotSet slots, unsigned slot)
{
    uint32_t formats = 0;

    for (unsigned id = 0; id < machine->format_count; id++)
        if (slot < machine->formats[id].slot_count &&
            (slots & slot_bit(&machine->formats[id], slot)))
            formats |= 1U << id;
    return formats;
}

/* The assembler pads a lone operation, so any slot will do. */
static uint32_t lone_formats(const Machine *machine, const Op *op, bool with_likely)
{
    const Opcode *info = op_info(machine, op);
    const SlotSet slots =
        op_slots(machine, op, with_likely) | info->confirmed | (with_likely ? info->likely : 0);
    uint32_t formats = 0;

    for (unsigned slot = 0; slot < BUNDLE_LIMIT; slot++)
        formats |= formats_with_slot(machine, slots, slot);
    return formats;
}

static uint32_t admitting_formats(const Checker *checker, const Bundle *bundle, bool with_likely)
{
    const Op *ops = bundle_ops(checker->program, bundle);

    if (bundle->op_count == 1)
        return lone_formats(checker->machine, ops, with_likely) & named_formats(bundle);
    return ops_formats(checker->machine, ops, bundle->op_count, with_likely) &
           named_formats(bundle);
}

/* Places the operations in the likeliest way that keeps the most of what the user wrote. */
static bool find_order(const Misfit *misfit, const Op *const *ops, unsigned count,
                       Placement *placement)
{
    const Machine *machine = misfit->checker->machine;
    const uint32_t choices[] = {misfit->formats, named_formats(misfit->bundle), UINT32_MAX};
    SlotSet allowed[BUNDLE_LIMIT];

    for (unsigned with_likely = 0; with_likely <= 1; with_likely++) {
        for (unsigned i = 0; i < count; i++)
            allowed[i] = op_slots(machine, ops[i], with_likely);
        for (unsigned i = 0; i < COUNT_OF(choices); i++)
            if (slots_place(machine, allowed, count, choices[i], placement))
                return true;
    }
    return false;
}

static void add_op_text(const Checker *checker, const Op *op, Text *text)
{
    text_add(text, source_text(&checker->program->source, op->span) + op->span.begin,
             op->span.end - op->span.begin);
}

/* The same operations as a legal bundle, or NULL. */
static const char *legal_order(const Misfit *misfit)
{
    const Checker *checker = misfit->checker;
    const Machine *machine = checker->machine;
    const Op *ops[BUNDLE_LIMIT], *in_slot[BUNDLE_LIMIT] = {0};
    Text text = {.arena = checker->diagnostics->arena};
    Placement placement;
    unsigned count = 0;

    for (const Op *op = misfit->ops; op < misfit->ops + misfit->count; op++) {
        if (op_is_nop(machine, op))
            continue;
        if (count == BUNDLE_LIMIT)
            return NULL;
        ops[count++] = op;
    }
    if (misfit->count == 1 || !find_order(misfit, ops, count, &placement)) {
        if (count != 1 || !lone_formats(machine, ops[0], true))
            return NULL;
        add_op_text(checker, ops[0], &text);
        return text_string(&text);
    }
    for (unsigned i = 0; i < count; i++)
        in_slot[placement.slot[i]] = ops[i];
    text_put(&text, "{ ");
    if (misfit->bundle->format != NO_FORMAT)
        text_printf(&text, "%s; ", format_name(machine, placement.format));
    for (unsigned slot = 0; slot < machine->formats[placement.format].slot_count; slot++) {
        text_put(&text, slot ? "; " : "");
        if (in_slot[slot])
            add_op_text(checker, in_slot[slot], &text);
        else
            text_put(&text, opcode_name(machine, machine->nop));
    }
    text_put(&text, " }");
    return text_string(&text);
}

static bool holds_comments(const Misfit *misfit)
{
    const char *text = source_text(&misfit->checker->program->source, misfit->bundle->span);
    uint32_t from = misfit->bundle->span.begin;

    for (unsigned i = 0; i <= misfit->count; i++) {
        const uint32_t to =
            i < misfit->count ? misfit->ops[i].span.begin : misfit->bundle->span.end;

        for (; from < to; from++)
            if (text[from] == '#' || text[from] == '/')
                return true;
        if (i < misfit->count)
            from = misfit->ops[i].span.end;
    }
    return false;
}

static void offer_order(const Misfit *misfit, Diagnostic *diagnostic)
{
    const char *order = legal_order(misfit);

    if (!order) {
        CHECKER_REMARK(misfit->checker, diagnostic, "no order of these operations fits one bundle");
        return;
    }
    CHECKER_REMARK(misfit->checker, diagnostic, "this order is legal: %s", order);
    /* Applying the fix must not delete anything that the user wrote. */
    if (!holds_comments(misfit)) {
        diagnostic->fix = order;
        diagnostic->fix_span = misfit->bundle->span;
    }
}

/* Adds to a list of alternatives; `left` has a bit for this one and for each to come. */
static void add_choice(Text *list, const char *choice, uint32_t left)
{
    if (list->count)
        text_put(list, left & (left - 1) ? ", " : " or ");
    text_put(list, choice);
}

/* "0, 2 or 3", or NULL if it stands only alone. */
static const char *slots_taken(const Checker *checker, const Op *op)
{
    const Machine *machine = checker->machine;
    Text text = {.arena = checker->scratch};
    uint32_t slots = 0;

    for (unsigned slot = 0; slot < BUNDLE_LIMIT; slot++)
        if (formats_with_slot(machine, op_slots(machine, op, true), slot))
            slots |= 1U << slot;
    for (; slots; slots &= slots - 1)
        add_choice(&text, arena_printf(checker->scratch, "%d", __builtin_ctz(slots)), slots);
    return text.count ? text_string(&text) : NULL;
}

/* "F0, F1 or F3" */
static const char *list_formats(const Checker *checker, uint32_t formats)
{
    Text text = {.arena = checker->scratch};

    for (; formats; formats &= formats - 1)
        add_choice(&text, format_name(checker->machine, (unsigned)__builtin_ctz(formats)), formats);
    return text_string(&text);
}

static bool is_store(const Opcode *info)
{
    return info->memory.kind == MEMORY_STORE || info->memory.kind == MEMORY_SCATTER;
}

/* The slots that can store what this store does: a vector, or something else. */
static SlotSet storing_slots(const Machine *machine, const Opcode *store)
{
    SlotSet slots = 0;

    for (const Opcode *info = machine->opcodes; info < machine->opcodes + machine->opcode_count;
         info++)
        if (is_store(info) && !info->ports.vec_reads == !store->ports.vec_reads)
            slots |= info->confirmed | info->likely;
    return slots;
}

/* The formats that take all the operations but one where they are. */
static uint32_t admitting_others(const Misfit *misfit, unsigned slot)
{
    uint32_t formats = misfit->formats;

    for (unsigned i = 0; i < misfit->count; i++)
        if (i != slot)
            formats &= misfit->admitting[i];
    return formats;
}

static bool report_store(const Misfit *misfit, unsigned slot)
{
    const Checker *checker = misfit->checker;
    const Machine *machine = checker->machine;
    const Op *op = &misfit->ops[slot];
    const Opcode *info = op_info(machine, op);
    const uint32_t formats = admitting_others(misfit, slot);

    if (!is_store(info) ||
        (slot
             ? misfit->admitting[slot]
             : !formats || (formats & formats_with_slot(machine, storing_slots(machine, info), 0))))
        return false;
    Diagnostic *diagnostic = checker_open(checker, RULE_STORE_SLOT, misfit->bundle, op->span);
    if (!diagnostic)
        return true;
    if (slot)
        CHECKER_SAY(checker, diagnostic, "'%s' is in slot %u, but only slot 0 can store",
                    checker_name(checker, op), slot);
    else
        CHECKER_SAY(checker, diagnostic, "'%s' cannot store from slot 0 of %s, which %s",
                    checker_name(checker, op), list_formats(checker, formats),
                    misfit->bundle->format == NO_FORMAT ? "the other operations need"
                                                        : "the bundle names");
    offer_order(misfit, diagnostic);
    return true;
}

static void explain_length(const Misfit *misfit, Diagnostic *diagnostic)
{
    const Checker *checker = misfit->checker;
    const unsigned format = misfit->bundle->format;

    if (format == NO_FORMAT)
        CHECKER_SAY(checker, diagnostic, "no format has %u slots", misfit->count);
    else
        CHECKER_SAY(checker, diagnostic, "the bundle has %u operations, but %s has %u slot%s",
                    misfit->count, format_name(checker->machine, format),
                    checker->machine->formats[format].slot_count,
                    plural(checker->machine->formats[format].slot_count));
}

static void explain_op(const Misfit *misfit, unsigned slot, Diagnostic *diagnostic)
{
    const Checker *checker = misfit->checker;
    const Op *op = &misfit->ops[slot];
    const char *name = checker_name(checker, op), *slots = slots_taken(checker, op);
    const uint32_t elsewhere =
        formats_with_slot(checker->machine, op_slots(checker->machine, op, true), slot);

    if (misfit->count == 1)
        CHECKER_SAY(checker, diagnostic, "'%s' has no slot in %s", name,
                    misfit->bundle->format == NO_FORMAT
                        ? "any format"
                        : format_name(checker->machine, misfit->bundle->format));
    else if (!slots)
        CHECKER_SAY(checker, diagnostic, "'%s' cannot share a bundle", name);
    else if (!elsewhere)
        CHECKER_SAY(checker, diagnostic, "'%s' is in slot %u, but takes only slot %s", name, slot,
                    slots);
    else
        CHECKER_SAY(checker, diagnostic, "'%s' takes slot %u only in %s, and this bundle %s %s",
                    name, slot, list_formats(checker, elsewhere),
                    misfit->bundle->format == NO_FORMAT ? "has the length of" : "names",
                    list_formats(checker, misfit->formats));
}

/* Each operation up to this one suits some format, but no format suits them all. */
static void explain_mixture(const Misfit *misfit, unsigned slot, Diagnostic *diagnostic)
{
    const Checker *checker = misfit->checker;
    Text others = {.arena = checker->scratch};
    uint32_t formats = misfit->admitting[slot];

    for (unsigned i = 0; i < slot; i++) {
        const Op *op = &misfit->ops[i];

        if (!(formats & ~misfit->admitting[i]))
            continue;
        formats &= misfit->admitting[i];
        text_printf(&others, " and '%s' in slot %u", checker_name(checker, op), i);
        CHECKER_NOTE(checker, diagnostic, op->span, "'%s' in slot %u needs %s",
                     checker_name(checker, op), i, list_formats(checker, misfit->admitting[i]));
    }
    CHECKER_SAY(checker, diagnostic, "no format takes '%s' in slot %u (it needs %s)%s",
                checker_name(checker, &misfit->ops[slot]), slot,
                list_formats(checker, misfit->admitting[slot]), text_string(&others));
}

/* The first operation that no format takes, or else the one that leaves no format for all. */
static unsigned culprit_slot(const Misfit *misfit)
{
    uint32_t formats = misfit->formats;
    unsigned slot = 0;

    for (unsigned i = 0; i < misfit->count; i++)
        if (!misfit->admitting[i])
            return i;
    while (slot + 1 < misfit->count && (formats &= misfit->admitting[slot]))
        slot++;
    return slot;
}

static void report_misfit(const Checker *checker, const Bundle *bundle)
{
    const Machine *machine = checker->machine;
    Misfit misfit = {checker, bundle, bundle_ops(checker->program, bundle), bundle->op_count,
                     .formats = named_formats(bundle)};

    if (misfit.count > 1)
        misfit.formats &= formats_of_length(machine, misfit.count);
    for (unsigned i = 0; misfit.formats && i < misfit.count; i++)
        misfit.admitting[i] =
            misfit.formats & formats_with_slot(machine, op_slots(machine, &misfit.ops[i], true), i);
    for (unsigned i = 0; misfit.formats && i < misfit.count; i++)
        if (report_store(&misfit, i))
            return;
    const unsigned slot = misfit.formats ? culprit_slot(&misfit) : 0;
    Diagnostic *diagnostic = checker_open(checker, RULE_SLOT, bundle,
                                          misfit.formats ? misfit.ops[slot].span : bundle->span);
    if (!diagnostic)
        return;
    if (!misfit.formats)
        explain_length(&misfit, diagnostic);
    else if (!misfit.admitting[slot])
        explain_op(&misfit, slot, diagnostic);
    else
        explain_mixture(&misfit, slot, diagnostic);
    offer_order(&misfit, diagnostic);
}

/* The operations whose placement in a format is only likely, as bits. */
static unsigned unconfirmed_slots(const Checker *checker, const Bundle *bundle, unsigned format)
{
    const Op *ops = bundle_ops(checker->program, bundle);
    unsigned slots = 0;

    if (bundle->op_count == 1)
        return 1;
    for (unsigned i = 0; i < bundle->op_count; i++)
        if (!(op_slots(checker->machine, &ops[i], false) &
              slot_bit(&checker->machine->formats[format], i)))
            slots |= 1U << i;
    return slots;
}

/* Speaks of the format that needs the least trust. */
static void report_likely(const Checker *checker, const Bundle *bundle, uint32_t formats)
{
    const Op *ops = bundle_ops(checker->program, bundle);
    unsigned best = 0, slots = UINT32_MAX;

    for (; formats; formats &= formats - 1) {
        const unsigned format = (unsigned)__builtin_ctz(formats);
        const unsigned doubted = unconfirmed_slots(checker, bundle, format);

        if (__builtin_popcount(doubted) < __builtin_popcount(slots)) {
            slots = doubted;
            best = format;
        }
    }
    for (; slots; slots &= slots - 1) {
        const unsigned slot = (unsigned)__builtin_ctz(slots);
        Diagnostic *diagnostic = checker_open(checker, RULE_UNCONFIRMED, bundle, ops[slot].span);

        if (diagnostic && bundle->op_count == 1)
            CHECKER_SAY(checker, diagnostic, "'%s' in %s is likely, but not confirmed",
                        checker_name(checker, ops), format_name(checker->machine, best));
        else if (diagnostic)
            CHECKER_SAY(checker, diagnostic, "'%s' in slot %u of %s is likely, but not confirmed",
                        checker_name(checker, &ops[slot]), slot,
                        format_name(checker->machine, best));
    }
}

void check_placement(const Checker *checker, const Bundle *bundle)
{
    if (!bundle->op_count)
        return;
    const uint32_t formats = admitting_formats(checker, bundle, true);

    if (!formats)
        report_misfit(checker, bundle);
    else if (checker_runs(checker, RULE_UNCONFIRMED) && !admitting_formats(checker, bundle, false))
        report_likely(checker, bundle, formats);
}

void check_guesses(const Checker *checker, const Bundle *bundle)
{
    const Op *ops = bundle_ops(checker->program, bundle);

    for (const Op *op = ops; op < ops + bundle->op_count; op++) {
        if (op->opcode == OPCODE_UNKNOWN ||
            op_info(checker->machine, op)->operand_basis != BASIS_GUESS)
            continue;
        Diagnostic *diagnostic = checker_open(checker, RULE_UNCONFIRMED, bundle, op->span);
        if (diagnostic)
            CHECKER_SAY(checker, diagnostic, "the operand list of '%s' is a guess",
                        checker_name(checker, op));
    }
}
