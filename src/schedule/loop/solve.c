/* Exact modulo scheduling. As in place.c, only the edges within a component matter. One member of
 * each can be held to a single interval, and the longest paths to and from it then bound the rest;
 * so these windows lose no schedule, and "impossible" is a proof. */
#include "schedule/loop/table.h"

static void find_windows(const Table *table, const Component *component, int32_t width,
                         int32_t *earliest, int32_t *latest)
{
    const uint32_t *members = table->members + component->first;
    int32_t origin = 0;

    for (uint32_t rank = 1; rank < component->count; rank++)
        origin = MIN(origin, component->distance[rank]);
    for (uint32_t rank = 0; rank < component->count; rank++) {
        earliest[members[rank]] = (rank ? component->distance[rank] : 0) - origin;
        latest[members[rank]] =
            width - 1 - (rank ? component->distance[(size_t)rank * component->count] : 0) - origin;
    }
}

Verdict table_solve(Table *table, uint32_t conflict_budget)
{
    const Graph *whole = &table->problem->graph;
    Graph graph = {.machine = whole->machine, .nodes = whole->nodes};
    int32_t *earliest = NEW_RAW(table->arena, int32_t, table->count);
    int32_t *latest = NEW_RAW(table->arena, int32_t, table->count);
    int32_t *cycles = NEW_RAW(table->arena, int32_t, table->count);
    const Component *largest = table->components.at;

    for (const Edge *edge = whole->edges.at; edge < whole->edges.at + whole->edges.count; edge++)
        if (edge->from != edge->to &&
            table->component_of[edge->from] == table->component_of[edge->to])
            VEC_PUSH(table->arena, graph.edges, *edge);
    for (uint32_t i = 0; i < table->components.count; i++) {
        const Component *component = &table->components.at[i];

        find_windows(table, component, table->interval, earliest, latest);
        largest = component->count > largest->count ? component : largest;
    }
    /* Any schedule can be turned so that one chosen node is in a chosen row. */
    find_windows(table, largest, 1, earliest, latest);
    const ExactQuestion question = {&graph, (uint32_t)table->interval, earliest, latest,
                                    conflict_budget};
    const Verdict verdict = exact_schedule(table->arena, &question, cycles);

    if (verdict == VERDICT_FOUND) {
        table_clear(table);
        for (uint32_t node = 0; node < table->count; node++)
            table_put(table, node, cycles[node]);
        table_settle(table);
    }
    return verdict;
}
