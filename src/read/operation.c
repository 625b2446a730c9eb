/* Turns a mnemonic and its arguments into an operation. */
#include "read/reader.h"

#include "program/relax.h"

/* The operation being read, until it is known to be sound. */
typedef struct {
    Op op;
    Sum sum[IMMEDIATE_LIMIT];
    unsigned count;   /* Of the arguments that are operands. */
    unsigned scratch; /* Registers that an alias takes after them. */
} Draft;

Span operand_span(const Reader *reader, const Op *op, unsigned operand)
{
    Span rest = op->span, field = op->span;

    while (rest.begin < rest.end && (uint8_t)*reader_text(reader, rest) > ' ')
        rest.begin++;
    for (unsigned i = 0; i <= operand; i++)
        field = span_take_field(reader, &rest);
    return span_length(field) ? field : op->span;
}

/* A guessed operand list may itself be what is wrong, so breaking it is only a warning. */
#define MISMATCH(reader, op, span, ...)                                                            \
    explain_guess((reader), (op),                                                                  \
                  diagnose(is_guess((reader), (op)) ? &(reader)->warnings : (reader)->diagnostics, \
                           RULE_OPERAND,                                                           \
                           is_guess((reader), (op)) ? SEVERITY_WARNING : SEVERITY_ERROR,           \
                           &(reader)->program->source, (span), __VA_ARGS__))

static bool is_guess(const Reader *reader, const Op *op)
{
    return op_info(reader->machine, op)->operand_basis == BASIS_GUESS;
}

static Diagnostic *explain_guess(Reader *reader, const Op *op, Diagnostic *diagnostic)
{
    if (is_guess(reader, op))
        READ_NOTE(reader, diagnostic,
                  "the tables only guess this opcode's operands, so the line is kept as a barrier");
    return diagnostic;
}

void operation_disown(Reader *reader, Op *op, bool invalid)
{
    Text *text = &reader->spelling;
    bool in_mnemonic = true;

    if (op->opcode && op->symbol != NONE)
        reader->names.at[op->symbol].uses |= USE_ADDRESS;
    text->count = 0;
    for (uint32_t at = op->span.begin; at < op->span.end; at++) {
        const char c = reader->program->source.text[at];

        if ((uint8_t)c > ' ')
            text_char(text, in_mnemonic ? lower_case(c) : c);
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

static const char *mnemonic(const Reader *reader, const Op *op)
{
    return opcode_name(reader->machine, op->opcode);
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

static Reg register_at(const Reader *reader, Span span)
{
    span.begin += *reader_text(reader, span) == '$';
    return machine_register(reader->machine, reader_text(reader, span), span_length(span));
}

/* The first register of b8:b9:b10:b11, if they are `count` in a row. */
static Reg register_group(const Reader *reader, Span rest, unsigned count)
{
    Reg first = NO_REG;

    for (unsigned i = 0; i < count && rest.begin < rest.end; i++) {
        const char *text = reader_text(reader, rest), *colon = memchr(text, ':', span_length(rest));
        const uint32_t end = colon ? rest.begin + (uint32_t)(colon - text) : rest.end;
        const Reg reg = register_at(reader, span_trim(reader, (Span){rest.begin, end}));

        first = i ? first : reg;
        if (reg == NO_REG || reg != first + i)
            break;
        if (!colon && i + 1 == count)
            return first;
        rest.begin = end + 1;
    }
    return NO_REG;
}

static bool read_register(Reader *reader, Op *op, const Operand *operand, unsigned number, Reg *reg)
{
    const Machine *machine = reader->machine;
    const Argument *argument = &reader->arguments.at[number];
    const RegFile *file = &machine->files[operand->file];

    *reg = argument->kind == ARGUMENT_NAME ? register_at(reader, argument->span)
           : argument->kind == ARGUMENT_GROUP
               ? register_group(reader, argument->span, operand->span)
               : NO_REG;
    const unsigned index = (unsigned)*reg - file->first;
    if (index < file->count && (operand->span <= 1 || index % operand->span == 0))
        return true;
    if (operand->span > 1)
        MISMATCH(reader, op, argument->span,
                 "operand %u of '%s' is %u %s registers from a multiple of %u, not '%.*s'",
                 number + 1, mnemonic(reader, op), operand->span,
                 machine_string(machine, file->prefix), operand->span,
                 QUOTED(reader, argument->span));
    else
        MISMATCH(reader, op, argument->span, "operand %u of '%s' is one of %s to %s, not '%.*s'",
                 number + 1, mnemonic(reader, op), register_name(machine, file->first),
                 register_name(machine, file->first + file->count - 1U),
                 QUOTED(reader, argument->span));
    return false;
}

static bool fits_word(Reader *reader, const Op *op, Sum sum, Span span)
{
    if (sum.number >= -(int64_t)UINT32_MAX && sum.number <= UINT32_MAX)
        return true;
    MISMATCH(reader, op, span, "'%.*s' does not fit in 32 bits", QUOTED(reader, span));
    return false;
}

static void report_count(Reader *reader, const Draft *draft)
{
    const Machine *machine = reader->machine;
    const Opcode *info = op_info(machine, &draft->op);
    const unsigned wanted = info->operand_count + draft->scratch;
    Text *list = &reader->spelling;

    list->count = 0;
    for (unsigned i = 0; i < wanted; i++) {
        const Operand *operand = i < info->operand_count ? &info->operand[i] : &(Operand){0};

        text_put(list, i ? ", " : " (");
        if (operand->kind == OPERAND_REGISTER)
            text_printf(list, "%sN", machine_string(machine, machine->files[operand->file].prefix));
        else
            text_put(list, operand->kind == OPERAND_LABEL ? "label" : "immediate");
    }
    text_put(list, wanted ? ")" : "");
    MISMATCH(reader, &draft->op, draft->op.span, "'%.*s' takes %u operand%s%s, not %u",
             QUOTED(reader, reader->head), wanted, plural(wanted), text_string(list), draft->count);
}

static bool read_operands(Reader *reader, Draft *draft)
{
    Op *op = &draft->op;
    const Opcode *info = op_info(reader->machine, op);
    const unsigned missing = info->operand_count + draft->scratch - draft->count;
    Reg scratch;

    if (missing > (info->traits & TRAIT_OPTIONAL ? 1 : 0)) {
        report_count(reader, draft);
        return false;
    }
    for (unsigned i = 0; i < draft->count; i++) {
        const Argument *argument = &reader->arguments.at[i];

        if (i >= info->operand_count) {
            if (!read_register(reader, op, &(Operand){.file = FILE_AR}, i, &scratch))
                return false;
        } else if (info->operand[i].kind == OPERAND_REGISTER) {
            if (!read_register(reader, op, &info->operand[i], i, &op->reg[i]))
                return false;
        } else {
            const Sum sum = draft->sum[info->operand[i].immediate] = argument_sum(reader, argument);

            if (reader->faulty || !fits_word(reader, op, sum, argument->span))
                return false;
        }
    }
    return true;
}

static OpcodeId find_spelling(const Reader *reader, Draft *draft, const char *name, size_t length)
{
    const OpcodeId opcode = machine_opcode(reader->machine, name, length);
    const Alias *alias = opcode ? NULL : machine_alias(reader->machine, name, length);

    if (!alias)
        return opcode;
    draft->op.flags |= OP_SPELLED;
    draft->scratch = alias->scratch_operands;
    return alias->opcode;
}

static OpcodeId find_opcode(Reader *reader, Draft *draft)
{
    const bool literal = *reader_text(reader, reader->head) == '_';
    const Span name = {reader->head.begin + literal, reader->head.end};
    OpcodeId opcode = find_spelling(reader, draft, reader_text(reader, name), span_length(name));

    if (literal)
        draft->op.flags |= OP_LITERAL;
    if (opcode || draft->count != 2)
        return opcode;
    /* `rsr a2, sar` is `rsr.sar a2`. */
    const Span state = reader->arguments.at[1].span;
    reader->spelling.count = 0;
    text_add(&reader->spelling, reader_text(reader, name), span_length(name));
    text_char(&reader->spelling, '.');
    text_add(&reader->spelling, reader_text(reader, state), span_length(state));
    opcode = find_spelling(reader, draft, reader->spelling.at, reader->spelling.count);
    draft->op.flags |= OP_SPELLED;
    draft->count -= opcode != OPCODE_UNKNOWN;
    return opcode;
}

/* Whatever a line that we do not understand names, it may jump to or take the address of. */
static void use_arguments(Reader *reader)
{
    for (uint32_t i = 0; i < reader->arguments.count; i++) {
        const Argument *argument = &reader->arguments.at[i];

        if (argument->kind == ARGUMENT_SUM ||
            (argument->kind == ARGUMENT_NAME && register_at(reader, argument->span) == NO_REG))
            sum_use(reader, argument_sum(reader, argument), USE_ADDRESS);
    }
}

static bool must_wait(const Opcode *info, const Draft *draft)
{
    for (unsigned i = 0; i < info->immediate_count; i++) {
        const bool is_label = i + 1 == info->immediate_count && opcode_has_label(info);

        if (is_label ? draft->sum[i].term != NONE : !sum_is_number(draft->sum[i]))
            return true;
    }
    return false;
}

static void keep_immediates(Reader *reader, Draft *draft)
{
    Op *op = &draft->op;
    const Opcode *info = op_info(reader->machine, op);
    const bool waits = must_wait(info, draft);

    for (unsigned i = 0; i < info->immediate_count && !waits; i++)
        op->symbol = sum_split(reader, draft->sum[i], &op->imm[i]);
    if (waits) {
        op->flags |= OP_PENDING;
        VEC_PUSH(reader->scratch, reader->pending,
                 (Pending){reader->marks.count, {draft->sum[0], draft->sum[1]}});
    }
}

void operation_add(Reader *reader, bool has_scratch)
{
    const OpId id = reader->program->ops.count++;
    Op *op = &reader->program->ops.at[id];
    const Opcode *info = op_info(reader->machine, op);

    if (!reader_in_mode(reader, REGION_TRANSFORM))
        op->flags |= OP_LITERAL;
    if (op->flags & OP_PENDING || opcode_has_label(info)) {
        const uint32_t mark = reader_mark(reader, MARK_OPERATION, id);

        reader->marks.at[mark].is_control = info->traits & TRAIT_CONTROL;
        if (has_scratch || (info->relax == RELAX_CALL && reader_in_mode(reader, REGION_LONGCALLS)))
            op->flags |= OP_LONG;
    }
    bundle_take(reader);
}

void operation_read(Reader *reader)
{
    Draft draft = {.op = {.symbol = NONE, .span = statement_span(reader)},
                   .sum = {sum_number(0), sum_number(0)},
                   .count = reader->arguments.count};

    draft.op.opcode = find_opcode(reader, &draft);
    if (!draft.op.opcode && bundle_name_format(reader))
        return;
    if (draft.op.opcode && !reader->faulty && read_operands(reader, &draft)) {
        keep_immediates(reader, &draft);
    } else {
        const bool invalid =
            draft.op.opcode ? !is_guess(reader, &draft.op) : unknown_opcode(reader);

        use_arguments(reader);
        operation_disown(reader, &draft.op, invalid || reader->faulty);
    }
    *operation_next(reader) = draft.op;
    operation_add(reader, draft.scratch > 0);
}

void operation_invalid(Reader *reader, Span span)
{
    Op op = {.span = span};

    operation_disown(reader, &op, true);
    *operation_next(reader) = op;
    operation_add(reader, false);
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
