/* Whether an operation's immediates fit, relax or are wrong. */
#include "read/judge.h"

#include "program/relax.h"

Span operand_span(const Reader *reader, const Op *op, unsigned operand)
{
    Span rest = op->span, field = op->span;

    while (rest.begin < rest.end && (uint8_t)*reader_text(reader, rest) > ' ')
        rest.begin++;
    for (unsigned i = 0; i <= operand; i++)
        field = span_take_field(reader, &rest);
    return span_length(field) ? field : op->span;
}

Diagnostic *explain_guess(Reader *reader, const Op *op, Diagnostic *diagnostic)
{
    if (is_guess(reader, op))
        READ_NOTE(reader, diagnostic,
                  "the tables only guess this opcode's operands, so the line is kept as a barrier");
    return diagnostic;
}

void operation_disown(Reader *reader, Op *op, bool invalid)
{
    const char *source = reader_source(reader, op->span);
    Text *text = &reader->spelling;
    bool in_mnemonic = true;

    if (op->opcode && op->symbol != NONE)
        reader->names.at[op->symbol].uses |= USE_ADDRESS;
    text->count = 0;
    for (uint32_t at = op->span.begin; at < op->span.end; at++) {
        const char c = source[at];

        if ((uint8_t)c > ' ')
            text_char(text, (char)(in_mnemonic ? lower_case(c) : c));
        else if (in_mnemonic)
            text_char(text, ' ');
        in_mnemonic &= (uint8_t)c > ' ';
    }
    /* No label has a space in it. */
    text_put(text, in_mnemonic ? " " : "");
    *op = (Op){.flags = (uint16_t)((op->flags & OP_LITERAL) | (invalid ? OP_INVALID : 0)),
               .symbol = name_intern(reader, text->at, text->count),
               .span = op->span};
    reader_symbol(reader, op->symbol)->kind = SYMBOL_TEXT;
    reader->program->incomplete = true;
}

static void report_range(Reader *reader, const Op *op, const Opcode *info, bool packed)
{
    const Machine *machine = reader->machine;

    for (unsigned i = 0; i < info->operand_count; i++) {
        const Operand *operand = &info->operand[i];
        const int32_t value = op->imm[operand->immediate];

        if (operand->kind != OPERAND_IMMEDIATE ||
            range_holds(&machine->ranges[operand->range], value))
            continue;
        reader->spelling.count = 0;
        range_describe(&machine->ranges[operand->range], &reader->spelling);
        Diagnostic *diagnostic = MISMATCH(reader, op, operand_span(reader, op, i),
                                          "%d does not fit '%s', which takes %s", (int)value,
                                          mnemonic(reader, op), text_string(&reader->spelling));
        if (relax_bytes(machine, op))
            READ_NOTE(reader, diagnostic, "the assembler would rewrite this line, but not %s",
                      packed ? "in a bundle" : "with '_' or under no-transform");
        return;
    }
    MISMATCH(reader, op, op->span, "the immediates of '%s' may add up to %u at most, not %d",
             mnemonic(reader, op), info->immediate_sum, (int)(op->imm[0] + op->imm[1]));
}

static bool names_a_symbol_in(const Reader *reader, Sum sum, SymbolKind kind)
{
    if (sum.term == NONE)
        return sum.symbol != NONE && reader_symbol(reader, sum.symbol)->kind == kind;
    const Term *term = &reader->program->data.terms.at[sum.term];
    return names_a_symbol_in(reader, term->left, kind) ||
           names_a_symbol_in(reader, term->right, kind);
}

/* Only a constant can hold an address; elsewhere the assembler must be able to work it out. */
static bool judge_symbol(Reader *reader, Op *op, bool packed)
{
    const Opcode *info = op_info(reader->machine, op);
    const Opcode *plain = &reader->machine->opcodes[info->form[FORM_PLAIN]];
    const Symbol *symbol = reader_symbol(reader, op->symbol);
    const bool rigid = packed || op->flags & OP_LITERAL;
    const bool computed =
        symbol->kind == SYMBOL_EXPRESSION &&
        !names_a_symbol_in(reader, (Sum){0, NONE, symbol->value}, SYMBOL_UNDEFINED);

    if (info->action == ACTION_SHIFT_IN || (computed && (rigid || !plain->relax)))
        return true;
    if (!rigid && (computed || plain->relax == RELAX_CONSTANT)) {
        op->flags |= OP_RELAXED;
        return true;
    }
    const Span span = operand_span(reader, op, info->operand_count - 1U);
    if (machine_register(reader->machine, symbol->name, strlen(symbol->name)) != NO_REG)
        MISMATCH(reader, op, span, "'%s' takes an immediate here, not the register %s",
                 mnemonic(reader, op), symbol->name);
    else
        MISMATCH(reader, op, span, "'%s' takes a number here%s, and '%.*s' is %s",
                 mnemonic(reader, op), packed ? " in a bundle" : "", QUOTED(reader, span),
                 symbol->kind == SYMBOL_UNDEFINED || symbol->kind == SYMBOL_EXPRESSION
                     ? "not defined"
                     : "an address");
    return false;
}

static bool judge_numbers(Reader *reader, Op *op, bool packed)
{
    const Machine *machine = reader->machine;
    const OpcodeId bundled = op_info(machine, op)->form[FORM_BUNDLED];
    if (op_immediates_fit(machine, op))
        return true;
    Op placed = *op;
    if (packed && bundled && !(op->flags & OP_LITERAL))
        placed.opcode = bundled;
    if (op_immediates_fit(machine, &placed))
        return true;
    if (!packed && !(op->flags & OP_LITERAL) && relax_bytes(machine, op)) {
        op->flags |= OP_RELAXED;
        return true;
    }
    report_range(reader, op, op_info(machine, &placed), packed);
    return false;
}

void operation_judge(Reader *reader, Op *op, bool packed)
{
    const Opcode *info = op_info(reader->machine, op);

    if (!info->immediate_count || op->flags & OP_PENDING)
        return;
    if (!(op->symbol != NONE && !opcode_has_label(info) ? judge_symbol : judge_numbers)(reader, op,
                                                                                        packed))
        operation_disown(reader, op, !is_guess(reader, op));
}

bool fits_word(Reader *reader, const Op *op, Sum sum, Span span)
{
    if (sum.number >= -(int64_t)UINT32_MAX && sum.number <= UINT32_MAX)
        return true;
    MISMATCH(reader, op, span, "'%.*s' does not fit in 32 bits", QUOTED(reader, span));
    return false;
}

/* `movi a2, a3` assembles, as the address of a symbol that the linker will not find. */
static void doubt_register_name(Reader *reader, const Op *op)
{
    const Symbol *symbol = reader_symbol(reader, op->symbol);
    const Opcode *info = op_info(reader->machine, op);

    if (symbol->kind == SYMBOL_UNDEFINED && !(symbol->flags & SYMBOL_GLOBAL) &&
        machine_register(reader->machine, symbol->name, strlen(symbol->name)) < AR_LIMIT)
        READ_WARNING(reader, RULE_OPERAND, operand_span(reader, op, info->operand_count - 1U),
                     "'%s' is taken as an undefined symbol here, not as a register", symbol->name);
}

static bool resolve_immediates(Reader *reader, Op *op, const Pending *pending)
{
    const Opcode *info = op_info(reader->machine, op);

    for (unsigned i = 0; i < info->operand_count; i++) {
        const Operand *operand = &info->operand[i];

        if (operand->kind == OPERAND_REGISTER)
            continue;
        const Sum sum = sum_reduce(reader, pending->sum[operand->immediate], op->span);
        if (reader->faulty || !fits_word(reader, op, sum, op->span))
            return false;
        if (!sum_is_number(sum) && operand->immediate + 1 < info->immediate_count) {
            MISMATCH(reader, op, operand_span(reader, op, i), "operand %u of '%s' must be a number",
                     i + 1, mnemonic(reader, op));
            return false;
        }
        op->symbol = sum_split(reader, sum, &op->imm[operand->immediate]);
        if (operand->kind == OPERAND_IMMEDIATE || sum.term != NONE)
            sum_observe(reader, sum, USE_ADDRESS, false);
    }
    return true;
}

void operations_resolve(Reader *reader)
{
    for (uint32_t i = 0; i < reader->pending.count; i++) {
        Mark *mark = &reader->marks.at[reader->pending.at[i].mark];
        Op *op = &reader->program->ops.at[mark->value];

        reader->faulty = false;
        op->flags &= (uint16_t)~OP_PENDING;
        if (resolve_immediates(reader, op, &reader->pending.at[i]))
            operation_judge(reader, op,
                            bundle_is_packed(&reader->program->bundles.at[mark->bundle]));
        else
            operation_disown(reader, op, reader->faulty || !is_guess(reader, op));
        if (op->symbol != NONE && op->flags & OP_RELAXED)
            doubt_register_name(reader, op);
        bundle_resize(reader, mark);
    }
}
