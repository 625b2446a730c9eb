/* Turns a mnemonic and its arguments into an operation. */
#include "read/judge.h"

#include "program/relax.h"

/* The operation being read, until it is known to be sound. */
typedef struct {
    Op op;
    Sum sum[IMMEDIATE_LIMIT];
    unsigned count;   /* Of the arguments that are operands. */
    unsigned scratch; /* Registers that an alias takes after them. */
} Draft;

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

    if (missing > (info->traits & TRAIT_OPTIONAL ? 1 : 0)) {
        report_count(reader, draft);
        return false;
    }
    for (unsigned i = 0; i < draft->count; i++) {
        const Argument *argument = &reader->arguments.at[i];

        if (i >= info->operand_count) {
            if (!read_register(reader, op, &(Operand){.file = FILE_AR}, i, &op->reg[i]))
                return false;
            op->flags |= OP_SCRATCH;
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
    const unsigned room = OPERAND_LIMIT - reader->machine->opcodes[alias->opcode].operand_count;
    draft->scratch = MIN(alias->scratch_operands, room);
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

static void add_operation(Reader *reader, const Op *op)
{
    Op *added = operation_next(reader);

    *added = *op;
    bundle_take(reader, added);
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
    add_operation(reader, &draft.op);
}

void operation_invalid(Reader *reader, Span span)
{
    Op op = {.span = span};

    operation_disown(reader, &op, true);
    add_operation(reader, &op);
}
