#include "schedule/serial.h"

/* Whether `reader` must come before `writer`, to see what the bundle would have shown it. */
static bool must_precede(const Machine *machine, const Op *reader, const Op *writer, bool apart)
{
    if (op_has(machine, writer, TRAIT_CONTROL))
        return true;
    if (!apart && op_has(machine, writer, TRAIT_WRITES_MEMORY) &&
        (op_has(machine, reader, TRAIT_WRITES_MEMORY)
             ? reader < writer
             : op_has(machine, reader, TRAIT_READS_MEMORY | TRAIT_DRAIN)))
        return true;
    WRITE_EACH (write, machine, writer)
        READ_EACH (read, machine, reader)
            if (op_register(reader, read) == op_register(writer, write) &&
                !(read->sticky && write->sticky))
                return true;
    return false;
}

#define BIT(index) (UINT64_C(1) << (index))

/* The first knot, or lone operation, that nothing else still to come must precede. */
static uint64_t first_group(const uint64_t *ancestors, uint64_t left)
{
    uint64_t group = left;

    for (uint64_t rest = left; rest; rest &= rest - 1) {
        const uint64_t needed = ancestors[__builtin_ctzll(rest)] & left;

        if (!(needed & (needed - 1)))
            return needed;
        if (!(needed & ~group))
            group = needed;
    }
    return group;
}

/* Makes each operation's set hold itself and all that must precede it, however indirectly. */
static void find_ancestors(const Machine *machine, const Op *ops, uint64_t real, bool apart,
                           uint64_t *ancestors)
{
    for (uint64_t rest = real; rest; rest &= rest - 1) {
        const int i = __builtin_ctzll(rest);

        ancestors[i] = BIT(i);
        for (uint64_t others = real & ~BIT(i); others; others &= others - 1)
            if (must_precede(machine, &ops[__builtin_ctzll(others)], &ops[i], apart))
                ancestors[i] |= others & -others;
    }
    for (uint64_t through = real; through; through &= through - 1) {
        const uint64_t theirs = ancestors[__builtin_ctzll(through)];

        for (uint64_t rest = theirs & (theirs - 1) ? real : 0; rest; rest &= rest - 1)
            if (ancestors[__builtin_ctzll(rest)] & through & -through)
                ancestors[__builtin_ctzll(rest)] |= theirs;
    }
}

void serial_sequence(const Machine *machine, const Op *ops, unsigned count, bool apart,
                     Sequence *sequence)
{
    uint64_t ancestors[SEQUENCE_LIMIT], left = 0;

    for (unsigned i = 0; i < count; i++)
        left |= op_is_nop(machine, &ops[i]) ? 0 : BIT(i);
    find_ancestors(machine, ops, left, apart, ancestors);
    sequence->op_count = sequence->group_count = 0;
    while (left) {
        const unsigned first = sequence->op_count;
        const uint64_t group = first_group(ancestors, left);

        for (uint64_t rest = group; rest; rest &= rest - 1)
            sequence->ops[sequence->op_count++] = ops[__builtin_ctzll(rest)];
        sequence->size[sequence->group_count++] = (uint8_t)(sequence->op_count - first);
        left &= ~group;
    }
}

uint32_t serial_order(const Machine *machine, const Op *ops, unsigned count, Op *out)
{
    Sequence sequence;

    serial_sequence(machine, ops, count, false, &sequence);
    memcpy(out, sequence.ops, sequence.op_count * sizeof *out);
    return sequence_has_knot(&sequence) ? NONE : sequence.op_count;
}
