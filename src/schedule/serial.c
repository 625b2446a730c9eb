#include "schedule/serial.h"

/* Whether `reader` must come before `writer`, to see what the bundle would have shown it. */
static bool must_precede(const Machine *machine, const Op *reader, const Op *writer)
{
    if (op_has(machine, writer, TRAIT_CONTROL))
        return true;
    if (op_has(machine, writer, TRAIT_WRITES_MEMORY) &&
        (op_has(machine, reader, TRAIT_WRITES_MEMORY)
             ? reader < writer
             : op_has(machine, reader, TRAIT_READS_MEMORY | TRAIT_DRAIN)))
        return true;
    ACCESS_EACH (read, machine, reader)
        ACCESS_EACH (write, machine, writer)
            if (read->read && write->write && !(read->sticky && write->sticky) &&
                op_register(reader, read) == op_register(writer, write))
                return true;
    return false;
}

/* An operation that none of the others must precede, or if `last`, follow; `count` if none. */
static unsigned find_free(const Machine *machine, const Op *ops, unsigned count, const bool *done,
                          bool last)
{
    for (unsigned next = 0; next < count; next++) {
        bool bound = done[next];

        for (unsigned other = 0; other < count && !bound; other++)
            bound = other != next && !done[other] &&
                    must_precede(machine, &ops[last ? next : other], &ops[last ? other : next]);
        if (!bound)
            return next;
    }
    return count;
}

Knot serial_untangle(const Machine *machine, const Op *ops, unsigned count, Op *out)
{
    bool done[UINT8_MAX + 1];
    Knot knot = {0, 0, 0};

    for (unsigned i = 0; i < count; i++) {
        done[i] = op_is_nop(machine, &ops[i]);
        knot.total += !done[i];
    }
    knot.end = knot.total;
    for (bool last = false; knot.begin < knot.end;) {
        const unsigned next = find_free(machine, ops, count, done, last);

        if (next == count && last)
            break;
        if (next == count)
            last = true;
        else {
            done[next] = true;
            out[last ? --knot.end : knot.begin++] = ops[next];
        }
    }
    for (unsigned i = 0, at = knot.begin; i < count; i++)
        if (!done[i])
            out[at++] = ops[i];
    return knot;
}

uint32_t serial_order(const Machine *machine, const Op *ops, unsigned count, Op *out)
{
    const Knot knot = serial_untangle(machine, ops, count, out);

    return knot.begin == knot.end ? knot.total : NONE;
}
