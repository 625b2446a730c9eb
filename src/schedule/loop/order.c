#include "schedule/loop/order.h"

/* Memory counts as one more register. */
enum { MEMORY = REG_LIMIT - 1 };

static Effects fixed_effects(const Machine *machine, const Step *step)
{
    Effects effects = {0};

    if (step->reach)
        regset_add(step->reach->footprint.writes ? &effects.writes : &effects.reads, MEMORY);
    ACCESS_EACH (access, machine, &step->op) {
        if (access->sticky ||
            (access->operand != NO_OPERAND && step->binding[access->operand].web != NONE))
            continue;
        if (access->read)
            regset_add(&effects.reads, op_register(&step->op, access));
        if (access->write)
            regset_add(&effects.writes, op_register(&step->op, access));
    }
    return effects;
}

static bool order_fixed(const Problem *problem, const Row *row, Order *order)
{
    Effects effects[BUNDLE_LIMIT];

    for (uint32_t i = 0; i < row->count; i++)
        effects[i] = fixed_effects(problem->site->machine, &problem->steps.at[row->node[i]]);
    for (uint32_t writer = 0; writer < row->count; writer++) {
        unsigned readers = 0;

        for (uint32_t i = 0; i < row->count; i++)
            readers |= (unsigned)!regset_empty(regset_and(effects[i].reads, effects[writer].writes))
                       << i;
        if (!order_require(order, readers, writer))
            return false;
    }
    return true;
}

/* What overwrites a value in place comes after its other readers. */
static bool order_web(const Table *table, const Web *web, Order *orders)
{
    for (const Touch *touch = web->touches.at; touch < web->touches.at + web->touches.count;
         touch++) {
        if (!touch->writes || (!touch->reads && !web->steady))
            continue;
        const int32_t time = table->time[touch->step] + touch->lag * table->interval;
        if (!order_require(&orders[table->row_of[touch->step] - table->rows],
                           table_readers(table, web, time), table_seat(table, touch->step)))
            return false;
    }
    return true;
}

const Order *orders_find(Arena *arena, const Table *table)
{
    const Problem *problem = table->problem;
    Order *orders = NEW(arena, Order, (size_t)table->interval);

    for (int32_t row = 0; row < table->interval; row++)
        if (table->rows[row].count > 1 && !order_fixed(problem, &table->rows[row], &orders[row]))
            return NULL;
    for (uint32_t i = 0; i < problem->webs.count; i++)
        if (!order_web(table, &problem->webs.at[i], orders))
            return NULL;
    return orders;
}

Row order_row(const Order *order, const Row *row)
{
    Row ordered = {0};

    for (unsigned left = (1U << row->count) - 1; left;) {
        unsigned next = (unsigned)__builtin_ctz(left);

        for (unsigned rest = left; rest; rest &= rest - 1) {
            const unsigned i = (unsigned)__builtin_ctz(rest);

            if (!(order->earlier[i] & left) &&
                ((order->earlier[next] & left) || row->node[i] < row->node[next]))
                next = i;
        }
        left &= ~(1U << next);
        ordered.node[ordered.count++] = row->node[next];
    }
    return ordered;
}
