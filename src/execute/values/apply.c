/* Runs a plan. */
#include "execute/bytes.h"
#include "execute/values/plan.h"

enum { ROUNDING_MASK = 3 };

static void start_outputs(const ValuePlan *plan, const ValuePorts *ports)
{
    for (unsigned i = 0; i < plan->output_count; i++) {
        const Output *output = &plan->outputs[i];
        uint8_t *const to = ports->out[output->port];

        if (output->keeps)
            copy_bytes(to, ports->in[output->port], output->bytes);
        else
            for (unsigned at = 0; at < output->bytes; at += sizeof(uint32_t))
                put32(to + at, ports->fill * 0x01010101U);
    }
}

static void spread(Lane *row, unsigned count)
{
    const Lane value = row[0];

    LANES_EACH (i, count)
        row[i] = value;
}

/* Combines the upper half of the lanes with the lower until one is left. */
static void fold(RowFunction *apply, Lanes *lanes, const Lane *row, Lane *out)
{
    Lanes half = {lanes->count / 2, UINT64_MAX, lanes->unit};

    out[0] = row[0];
    for (; half.count; half.count /= 2, row = out)
        apply(&half, out, (const Lane *const[ARGUMENT_LIMIT]){row, row + half.count});
    lanes->unit = half.unit;
    spread(out, lanes->count);
}

static uint64_t true_lanes(const Lane *row, unsigned count)
{
    uint64_t set = 0;

    LANES_EACH (i, count)
        set = 2 * set + (row[count - 1 - i] != 0);
    return set;
}

/* False if the value is unpublished. */
static bool run_step(const Step *step, const ValuePorts *ports, Lanes *lanes,
                     const Lane *const *arguments, Lane *out)
{
    switch (step->kind) {
    case STEP_CALL:
        step->apply(lanes, out, arguments);
        break;
    case STEP_FOLD:
        fold(step->apply, lanes, arguments[0], out);
        break;
    case STEP_LOAD:
        view_load(step, ports, lanes->count, arguments[0], out);
        break;
    case STEP_STORE:
        view_store(step, ports, lanes, arguments[0], arguments[1]);
        return true;
    case STEP_ENABLE:
        lanes->enabled &= true_lanes(arguments[0], lanes->count);
        return true;
    case STEP_NEED:
        return !(lanes->enabled & ~true_lanes(arguments[0], lanes->count));
    }
    if (step->spread)
        spread(out, step->spread);
    return true;
}

ValueStatus value_apply(const ValuePlan *plan, const ValuePorts *ports)
{
    Lane rows[STEP_LIMIT][LANE_LIMIT];
    Lanes lanes = {.enabled = UINT64_MAX >> (LANE_LIMIT - plan->lane_count),
                   .unit.format = plan->format};

    if (plan->rounding_port != NO_PORT)
        lanes.unit.rounding = (Rounding)(ports->in[plan->rounding_port][0] & ROUNDING_MASK);
    start_outputs(plan, ports);
    for (unsigned i = 0; i < plan->step_count; i++) {
        const Step *step = &plan->steps[i];
        const Lane *arguments[ARGUMENT_LIMIT];

#pragma GCC unroll 4
        for (unsigned k = 0; k < ARGUMENT_LIMIT; k++) {
            const Row *row = &step->argument[k];

            arguments[k] = row->constant ? row->constant : rows[row->step];
        }
        lanes.count = step->uniform ? 1 : plan->lane_count;
        if (!run_step(step, ports, &lanes, arguments, rows[i]))
            return VALUE_UNPUBLISHED;
    }
    if (plan->flags_port != NO_PORT)
        put64(ports->out[plan->flags_port], lanes.unit.flags);
    return plan->interim ? VALUE_INTERIM : VALUE_EXACT;
}

bool value_is_partial(const ValuePlan *plan)
{
    return plan->partial;
}

bool value_is_open(const ValuePlan *plan)
{
    return plan->open;
}

bool value_is_inferred(const ValuePlan *plan)
{
    return plan->inferred;
}
