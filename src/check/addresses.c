/* The rule address. An address is constant if every path gives it the same value. */
#include "check/checker.h"

#include "program/flow.h"

enum { HALF_BITS = 16 };

/* The `a` registers; the masks have a bit for each. */
typedef struct Constants {
    uint16_t known;
    uint16_t low_known; /* At least the low half is, which is all that a shift-in keeps. */
    uint32_t value[AR_LIMIT];
} Constants;

typedef struct Value {
    uint32_t bits;
    bool known, low_known;
} Value;

typedef struct Tracker {
    const Checker *checker;
    bool *suspect; /* By block of the territory: its last step met a bad address. */
    bool *entered; /* Likewise: it starts a loop, and has been given the first iteration's state. */
    bool reporting;
} Tracker;

#define UNKNOWN ((Value){0})

static Value constant(uint32_t bits)
{
    return (Value){bits, true, true};
}

static Value operand_value(const Constants *constants, const Opcode *info, const Op *op,
                           unsigned index)
{
    const Operand *operand = &info->operand[index];
    const Reg reg = op->reg[index];

    if (operand->kind != OPERAND_REGISTER)
        return op->symbol == NONE ? constant((uint32_t)op->imm[operand->immediate]) : UNKNOWN;
    if (reg >= AR_LIMIT)
        return UNKNOWN;
    return (Value){constants->value[reg], constants->known >> reg & 1,
                   constants->low_known >> reg & 1};
}

static Value combine(const Opcode *info, uint32_t a, uint32_t b)
{
    const uint32_t scaled = a * (uint8_t)info->argument;

    switch (info->action) {
    case ACTION_ADD:
        return constant(scaled + b);
    case ACTION_SUB:
        return constant(scaled - b);
    case ACTION_AND:
        return constant(a & b);
    case ACTION_OR:
        return constant(a | b);
    case ACTION_XOR:
        return constant(a ^ b);
    case ACTION_SHIFT_LEFT:
        return constant(a << b % 32);
    case ACTION_SHIFT_RIGHT:
        return constant(a >> b % 32);
    case ACTION_MULTIPLY:
        return info->argument ? UNKNOWN : constant(a * b);
    default:
        return UNKNOWN;
    }
}

static Value literal_value(const Program *program, const Op *op)
{
    uint32_t number;

    if (op_info(program->machine, op)->action == ACTION_LOAD && op->symbol != NONE &&
        data_literal(&program->data, &program->symbols, op->symbol, op->imm[0], &number))
        return constant(number);
    return UNKNOWN;
}

/* What an operation writes to its first operand. */
static Value result_of(const Program *program, const Constants *constants, const Op *op)
{
    const Opcode *info = op_info(program->machine, op);

    if (info->operand_count < 2)
        return UNKNOWN;
    if (info->operand[1].kind == OPERAND_LABEL)
        return literal_value(program, op);
    const Value a = operand_value(constants, info, op, 1);
    if (info->action == ACTION_COPY || !a.known)
        return info->action == ACTION_COPY ? a : UNKNOWN;
    if (info->action == ACTION_SHIFT_IN) {
        const Value old = operand_value(constants, info, op, 0);

        return (Value){old.bits << HALF_BITS | (a.bits & UINT16_MAX), old.low_known, true};
    }
    const Value b = info->operand_count == 3 ? operand_value(constants, info, op, 2) : UNKNOWN;
    return b.known ? combine(info, a.bits, b.bits) : UNKNOWN;
}

static Value base_plus(const Constants *constants, const Opcode *info, const Op *op, Value term)
{
    const Value base = operand_value(constants, info, op, info->memory.base_operand);

    return base.known && term.known ? constant(base.bits + term.bits) : UNKNOWN;
}

static Value advanced_base(const Constants *constants, const Opcode *info, const Op *op)
{
    const Memory *memory = &info->memory;

    if (memory->step_operand == NO_OPERAND)
        return memory->step ? base_plus(constants, info, op, constant(memory->step)) : UNKNOWN;
    if (memory->step)
        return UNKNOWN;
    return base_plus(constants, info, op, operand_value(constants, info, op, memory->step_operand));
}

/* What an address must be a multiple of. Streams and unaligned loads take any. */
static unsigned alignment_of(const Opcode *info)
{
    if (info->traits & TRAIT_TRAPS)
        return info->memory.bytes;
    return info->stream != STREAM_NONE || info->memory.extent ? 1 : info->memory.grain;
}

static void report_address(const Checker *checker, const Bundle *bundle, const Op *op,
                           uint32_t address)
{
    const Opcode *info = op_info(checker->machine, op);
    Diagnostic *diagnostic = checker_open(checker, RULE_ADDRESS, bundle, op->span);

    if (!diagnostic)
        return;
    const char *access = arena_printf(
        checker->scratch, "'%s' uses the address 0x%08x through %s", checker_name(checker, op),
        address, register_name(checker->machine, op->reg[info->memory.base_operand]));
    if (!machine_region(checker->machine, address))
        CHECKER_SAY(checker, diagnostic, "%s, which is unmapped", access);
    else
        CHECKER_SAY(checker, diagnostic, "%s, which is misaligned for %u bytes, so %s", access,
                    alignment_of(info),
                    info->traits & TRAIT_TRAPS ? "it traps" : "its low bits are ignored");
}

static bool address_is_bad(const Tracker *tracker, const Constants *constants, const Bundle *bundle,
                           const Op *op)
{
    const Machine *machine = tracker->checker->machine;
    const Opcode *info = op_info(machine, op);
    const unsigned offset = info->memory.offset_operand;

    /* A flush writes only below its pointer, which may stand at the very end of a region. */
    if (!info->memory.grain || info->stream == STREAM_FLUSH ||
        info->operand[info->memory.base_operand].kind != OPERAND_REGISTER)
        return false;
    const Value address =
        base_plus(constants, info, op,
                  offset == NO_OPERAND ? constant(0) : operand_value(constants, info, op, offset));
    if (!address.known ||
        (machine_region(machine, address.bits) && address.bits % alignment_of(info) == 0))
        return false;
    if (tracker->reporting)
        report_address(tracker->checker, bundle, op, address.bits);
    return true;
}

static void assign(Constants *constants, Reg reg, Value value)
{
    const unsigned others = ~(1U << reg);

    constants->value[reg] = value.bits;
    constants->known = (uint16_t)((constants->known & others) | (unsigned)value.known << reg);
    constants->low_known =
        (uint16_t)((constants->low_known & others) | (unsigned)value.low_known << reg);
}

/* `before` may be `after` for a lone operation: each value is worked out before it is assigned,
 * and one that writes two registers leaves at most its base known. */
static void step_op(const Program *program, const Constants *before, Constants *after, const Op *op)
{
    const Machine *machine = program->machine;
    const Opcode *info = op_info(machine, op);

    WRITE_EACH (access, machine, op) {
        const Reg reg = op_register(op, access);

        if (reg >= AR_LIMIT)
            continue;
        if (info->memory.kind != MEMORY_NONE && access->operand == info->memory.base_operand)
            assign(after, reg, advanced_base(before, info, op));
        else
            assign(after, reg, access->operand == 0 ? result_of(program, before, op) : UNKNOWN);
    }
    if (op_touches_everything(machine, op))
        after->known = after->low_known = 0;
}

/* Most operations start from nothing that is known: neither a first source nor a base. */
static bool meets_constant(const Machine *machine, const Constants *constants, const Op *op)
{
    const Opcode *info = op_info(machine, op);
    const unsigned source = op->reg[1] % AR_LIMIT;
    const unsigned base = op->reg[info->memory.base_operand] % AR_LIMIT;

    return (info->operand[1].kind != OPERAND_REGISTER) | (constants->low_known >> source & 1) |
           (info->memory.grain != 0 && (constants->known >> base & 1));
}

static void forget_results(const Machine *machine, Constants *constants, const Op *op)
{
    unsigned written = op_touches_everything(machine, op) ? UINT16_MAX : 0;

    WRITE_EACH (access, machine, op) {
        const Reg reg = op_register(op, access);

        written |= (unsigned)(reg < AR_LIMIT) << reg % AR_LIMIT;
    }
    constants->known &= (uint16_t)~written;
    constants->low_known &= (uint16_t)~written;
}

static void constants_step(void *context, BlockId id, void *state)
{
    const Tracker *tracker = context;
    const Program *program = tracker->checker->program;
    const Block *block = &program->blocks.at[id];
    const Bundle *bundle = block_bundles(program, block), *end = bundle + block->bundle_count;
    Constants *constants = state, copy;
    bool suspect = false;

    for (; bundle < end; bundle++) {
        const Op *ops = bundle_ops(program, bundle);
        const Constants *before = constants;

        if (bundle->op_count > 1) {
            copy = *constants;
            before = &copy;
        }
        for (const Op *op = ops; op < ops + bundle->op_count; op++) {
            if (meets_constant(program->machine, before, op)) {
                suspect |= address_is_bad(tracker, before, bundle, op);
                step_op(program, before, constants, op);
            } else if (constants->low_known) {
                forget_results(program->machine, constants, op);
            }
        }
    }
    tracker->suspect[id - tracker->checker->territory.first_block] = suspect;
}

static void constants_start(void *context, BlockId block, void *state)
{
    (void)context;
    (void)block;
    *(Constants *)state = (Constants){0};
}

static bool constants_join(void *into, const void *from)
{
    Constants *constants = into;
    const Constants *other = from;
    unsigned known = constants->known & other->known, low = constants->low_known & other->low_known;

    for (unsigned rest = low; rest; rest &= rest - 1) {
        const int reg = __builtin_ctz(rest);
        const uint32_t difference = constants->value[reg] ^ other->value[reg];

        known &= ~((unsigned)(difference != 0) << reg);
        low &= ~((unsigned)((difference & UINT16_MAX) != 0) << reg);
    }
    const bool changed = known != constants->known || low != constants->low_known;
    constants->known = (uint16_t)known;
    constants->low_known = (uint16_t)low;
    return changed;
}

/* A loop's first block surely runs with the values that fall into it, though later iterations
 * change them; so it is judged on those. */
static void enter_loops(Tracker *tracker, Constants *before)
{
    const Territory *territory = &tracker->checker->territory;
    const Block *blocks = tracker->checker->program->blocks.at;
    const BlockId first = territory->first_block;

    for (BlockId id = first; id < first + territory->block_count; id++) {
        const BlockId head = MIN(blocks[id].loop_head, blocks[id].target);

        if (head > id || head == first || blocks[head - 1].next != head)
            continue;
        /* What a loop just before leaves is not what its first iteration leaves. */
        if (tracker->entered[head - first] || tracker->entered[head - 1 - first])
            continue;
        Constants constants = before[head - 1 - first];
        tracker->entered[head - first] = true;
        constants_step(tracker, head - 1, &constants);
        before[head - first] = constants;
        tracker->suspect[head - first] |= constants.known != 0;
    }
}

void check_addresses(const Checker *checker)
{
    static const Flow flow = {sizeof(Constants), constants_start, constants_step, constants_join};
    const Territory *territory = &checker->territory;
    Tracker tracker = {checker, NEW(checker->scratch, bool, territory->block_count),
                       NEW(checker->scratch, bool, territory->block_count), false};
    Constants *before = flow_solve(checker->scratch, checker->program, territory, &flow, &tracker);

    enter_loops(&tracker, before);
    tracker.reporting = true;
    for (uint32_t index = 0; index < territory->block_count; index++)
        if (tracker.suspect[index])
            constants_step(&tracker, territory->first_block + index, &before[index]);
}
