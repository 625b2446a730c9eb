#include "execute/code.h"

#include "execute/vector.h"

typedef struct Decoder {
    const Code *code;
    const Machine *machine;
    Step *next;
    uint32_t operations, vector_steps;
} Decoder;

Code code_start(Arena *arena, const Program *program, Plans *plans, Linker linker)
{
    Code code = {.program = program,
                 .arena = arena,
                 .plans = plans,
                 .linker = linker,
                 .by_block = NEW(arena, const Routine *, program->blocks.count),
                 .scalars = REGSET_ALL};

    for (FileId file = 0; file < FILE_COUNT; file++)
        if (file != FILE_AR && file != FILE_BR)
            code.scalars = regset_minus(code.scalars, program->machine->files[file].members);
    return code;
}

static BlockId symbol_block(const Program *program, SymbolId id)
{
    return id != NONE && program->symbols.at[id].kind == SYMBOL_CODE ? program->symbols.at[id].block
                                                                     : NONE;
}

BlockId block_labelled(const Program *program, const char *name)
{
    return symbol_block(program, symbols_find(&program->symbols, name, strlen(name)));
}

BlockId named_block(const Program *program, const Op *op)
{
    return op_label_offset(program->machine, op) ? NONE : symbol_block(program, op->symbol);
}

static uint32_t symbol_value(const Code *code, const Op *op)
{
    return op->symbol == NONE ? 0 : code->linker.value(code->linker.context, op->symbol);
}

/* The label of a control transfer is left to whoever follows the flow graph. */
static inline void decode_source(const Code *code, const Opcode *info, const Op *op,
                                 unsigned operand, Reg *reg, uint32_t *plus)
{
    if (operand == NO_OPERAND || operand >= info->operand_count)
        return;
    const Operand *shape = &info->operand[operand];

    if (shape->kind == OPERAND_REGISTER)
        *reg = op->reg[operand];
    else if (shape->kind == OPERAND_IMMEDIATE || !(info->traits & TRAIT_CONTROL))
        *plus = (uint32_t)op->imm[shape->immediate] +
                (shape->immediate + 1 == info->immediate_count ? symbol_value(code, op) : 0);
}

static inline void decode_sources(const Code *code, const Opcode *info, Step *step, unsigned a,
                                  unsigned b)
{
    decode_source(code, info, step->op, a, &step->a, &step->a_plus);
    decode_source(code, info, step->op, b, &step->b, &step->b_plus);
}

static void decode_address(const Code *code, const Opcode *info, Step *step)
{
    decode_sources(code, info, step, info->memory.base_operand, info->memory.offset_operand);
}

static void decode_access(const Code *code, const Opcode *info, Step *step)
{
    const Op *op = step->op;

    if (code->linker.literal && op_loads_literal(code->program, op)) {
        step->kind = ACTION_COPY;
        step->a_plus = code->linker.literal(code->linker.context, op->symbol, op->imm[0]);
        return;
    }
    step->size = info->memory.bytes;
    decode_address(code, info, step);
}

static void decode_state(const Machine *machine, Step *step)
{
    step->extra = (uint32_t)low_bits((uint8_t)step->n);
    ACCESS_EACH (access, machine, step->op) {
        if (access->operand != NO_OPERAND)
            continue;
        if (step->b == ZERO_REG)
            step->b = access->offset;
        if (register_file(machine, access->offset) == FILE_BR)
            step->size++;
    }
    if (step->b == ZERO_REG)
        step->kind = STEP_HASH;
}

static void decode_shift(const Code *code, const Opcode *info, Step *step)
{
    decode_sources(code, info, step, 1, 2);
    if (info->operand_count > 2)
        return;
    if (info->action == ACTION_SHIFT_LEFT)
        step->kind = ACTION_FUNNEL;
    else
        step->b = (Reg)regset_next(&code->program->machine->shift_amount, 0);
}

/* For the actions that take d, a and b in that order. */
static void decode_regular(const Code *code, const Opcode *info, Step *step)
{
    const FileId file = info->operand[0].file;

    decode_sources(code, info, step, 1, 2);
    if (info->action == ACTION_COPY && file != FILE_AR && file != FILE_BR)
        step->kind = step->a == ZERO_REG ? STEP_HASH : STEP_COPY_WIDE;
    else if (info->action == ACTION_EXTRACT)
        step->extra = (uint32_t)low_bits((uint32_t)step->op->imm[1] + symbol_value(code, step->op));
    else if (info->action == ACTION_ALL || info->action == ACTION_ANY)
        step->size = info->operand[1].span;
    else if (info->argument == 1)
        step->extra = file == FILE_BR ? 1 : UINT32_MAX;
}

static void decode_action(const Code *code, const Opcode *info, Step *step)
{
    const Machine *machine = code->program->machine;

    switch (info->action) {
    case ACTION_OTHER:
        step->kind = plan_of(code->plans, step->op->opcode)->kind;
        step->extra = info->immediate_count ? symbol_value(code, step->op) : 0;
        if (info->memory.kind != MEMORY_NONE)
            decode_address(code, info, step);
        break;
    case ACTION_LOAD:
    case ACTION_STORE:
        decode_access(code, info, step);
        break;
    case ACTION_READ_STATE:
    case ACTION_WRITE_STATE:
    case ACTION_SWAP_STATE:
        decode_state(machine, step);
        break;
    case ACTION_SHIFT_LEFT:
    case ACTION_SHIFT_RIGHT:
    case ACTION_SHIFT_SIGNED:
        decode_shift(code, info, step);
        break;
    case ACTION_SAR_RIGHT:
    case ACTION_SAR_LEFT:
        step->d = (Reg)regset_next(&machine->shift_amount, 0);
        decode_sources(code, info, step, 0, NO_OPERAND);
        break;
    case ACTION_RETURN:
        step->a = 0;
        break;
    case ACTION_BRANCH:
    case ACTION_JUMP:
    case ACTION_CALL:
    case ACTION_LOOP:
        decode_sources(code, info, step, 0, 1);
        if (info->condition == CONDITION_UNKNOWN)
            step->kind = STEP_HASH;
        break;
    default:
        decode_regular(code, info, step);
    }
}

static void decode_op(Decoder *decoder, const Op *op, BundleId bundle, bool reads_saved)
{
    const Opcode *info = op_info(decoder->machine, op);
    const Step blank = {
        .kind = STEP_PAUSE, .a = ZERO_REG, .b = ZERO_REG, .bundle = bundle, .op = op};

    if (info->traits & TRAIT_BARRIER) {
        if (info->action != ACTION_CALL && info->action != ACTION_RETURN)
            *decoder->next++ = blank;
    } else if (info->action == ACTION_TRAP || info->action == ACTION_SYSTEM_CALL) {
        *decoder->next++ = blank;
    }
    decoder->operations += !op_is_nop(decoder->machine, op);
    if (info->action == ACTION_NOP || info->action == ACTION_TRAP ||
        info->action == ACTION_SYSTEM_CALL)
        return;
    Step *step = decoder->next++;

    *step = blank;
    step->kind = info->action;
    step->condition = info->condition;
    step->n = info->argument;
    step->reads_saved = reads_saved;
    step->d = op->reg[0];
    decode_action(decoder->code, info, step);
    decoder->vector_steps += step->kind >= STEP_TRANSFER;
}

/* Within a bundle, loads see memory as it was, accesses see the stack pointer as it was, and
 * control goes last. */
typedef enum Turn { TURN_PLAIN, TURN_STORE, TURN_STACK, TURN_CONTROL } Turn;

static Turn turn_of(const Machine *machine, const Op *op)
{
    if (op_has(machine, op, TRAIT_CONTROL))
        return TURN_CONTROL;
    if (op_has(machine, op, TRAIT_WRITES_MEMORY))
        return TURN_STORE;
    WRITE_EACH (access, machine, op)
        if (regset_has(&machine->stack_pointer, op_register(op, access)))
            return TURN_STACK;
    return TURN_PLAIN;
}

/* Returns how many are not nops. A barrier keeps its place among the others. */
static unsigned order_bundle(const Machine *machine, const Op *ops, unsigned count,
                             const Op **order)
{
    uint8_t turns[UINT8_MAX];
    bool has_barrier = false;
    unsigned placed = 0;

    for (const Op *op = ops; op < ops + count; op++)
        has_barrier |=
            (op_info(machine, op)->traits & (TRAIT_BARRIER | TRAIT_CONTROL)) == TRAIT_BARRIER;
    for (const Op *op = ops; op < ops + count; op++) {
        if (op_is_nop(machine, op))
            continue;
        const Turn own = turn_of(machine, op);
        const Turn turn = has_barrier && own < TURN_CONTROL ? TURN_PLAIN : own;
        unsigned at = placed++;

        for (; at && turns[at - 1] > turn; at--) {
            turns[at] = turns[at - 1];
            order[at] = order[at - 1];
        }
        turns[at] = (uint8_t)turn;
        order[at] = op;
    }
    return placed;
}

/* Whether the operation reads what an earlier one of its bundle has written. */
static bool is_late(const Machine *machine, const Op *op, const RegSet *written)
{
    READ_EACH (access, machine, op)
        if (regset_has(written, op_register(op, access)) && !access->sticky)
            return true;
    return false;
}

static void save_sources(Decoder *decoder, const Op *op, const Op *first, BundleId bundle)
{
    READ_EACH (access, decoder->machine, op)
        if (!access->sticky)
            *decoder->next++ = (Step){.kind = STEP_SAVE,
                                      .d = op_register(op, access),
                                      .a = ZERO_REG,
                                      .b = ZERO_REG,
                                      .bundle = bundle,
                                      .op = first};
}

/* An operation that comes after a write of something that it reads takes saved copies. */
static void decode_bundle(Decoder *decoder, const Op *ops, unsigned count, BundleId bundle)
{
    const Op *order[UINT8_MAX];
    bool late[UINT8_MAX];
    RegSet written = {0};

    count = order_bundle(decoder->machine, ops, count, order);
    for (unsigned i = 0; i < count; i++) {
        late[i] = i && is_late(decoder->machine, order[i], &written);
        if (late[i])
            save_sources(decoder, order[i], ops, bundle);
        if (i + 1 < count)
            WRITE_EACH (access, decoder->machine, order[i])
                regset_add(&written, op_register(order[i], access));
    }
    for (unsigned i = 0; i < count; i++)
        decode_op(decoder, order[i], bundle, late[i]);
}

/* Notes the registers of a block, and returns the most steps that it can take. */
static size_t survey(const Program *program, const Block *block, RegSet *touched)
{
    const Op *const end = program->ops.at + block_end_op(program, block);
    size_t steps = 1;

    for (const Op *op = program->ops.at + block_first_op(program, block); op < end; op++) {
        steps += 2U + op_info(program->machine, op)->access_count;
        ACCESS_EACH (access, program->machine, op)
            regset_add(touched, op_register(op, access));
    }
    return steps;
}

const Routine *code_decode(Code *code, BlockId id)
{
    const Program *program = code->program;
    const Block *block = &program->blocks.at[id];
    Decoder decoder = {.code = code, .machine = program->machine};
    RegSet touched = {0};
    Step *const first = NEW_RAW(code->arena, Step, survey(program, block, &touched));
    Routine *routine = NEW_RAW(code->arena, Routine, 1);

    decoder.next = first;
    for (BundleId i = block->first_bundle; i < block->first_bundle + block->bundle_count; i++) {
        const Bundle *bundle = &program->bundles.at[i];
        const Op *ops = bundle_ops(program, bundle);

        if (bundle->op_count == 1)
            decode_op(&decoder, ops, i, false);
        else
            decode_bundle(&decoder, ops, bundle->op_count, i);
    }
    const bool transfers =
        decoder.next > first && op_has(program->machine, decoder.next[-1].op, TRAIT_CONTROL);

    *routine = (Routine){first,
                         decoder.next,
                         transfers ? decoder.next - 1 : NULL,
                         decoder.operations,
                         decoder.vector_steps,
                         touched};
    return code->by_block[id] = routine;
}
