/* Exact modulo scheduling. Only the edges on recurrences matter, as any other can be met afterwards
 * by whole intervals. Of the nodes that share recurrences, the first can be held to a single
 * interval, and the longest paths to and from it then bound the rest; so these windows lose no
 * schedule, and "impossible" is a proof. */
#include "schedule/loop/table.h"

/* Sets the windows of the nodes that share recurrences with `first`, and returns their number. */
static uint32_t find_windows(const Paths *paths, uint32_t first, int32_t width, int32_t *earliest,
                             int32_t *latest)
{
    const int32_t *onward = paths_row(paths, first);
    int32_t origin = 0;
    uint32_t members = 0;

    for (uint32_t node = first; node < paths->count; node++)
        if (paths_circle(paths, first, node))
            origin = MIN(origin, onward[node]);
    for (uint32_t node = first; node < paths->count; node++)
        if (paths_circle(paths, first, node)) {
            earliest[node] = onward[node] - origin;
            latest[node] = width - 1 - paths_row(paths, node)[first] - origin;
            members++;
        }
    return members;
}

Verdict table_solve(Table *table, uint32_t conflict_budget)
{
    const Graph *whole = &table->problem->graph;
    Graph graph = {.machine = whole->machine, .nodes = whole->nodes};
    int32_t *earliest = NEW_RAW(table->arena, int32_t, table->count);
    int32_t *latest = NEW_RAW(table->arena, int32_t, table->count);
    int32_t *cycles = NEW_RAW(table->arena, int32_t, table->count);
    uint32_t largest = 0, most = 0;

    for (const Edge *edge = whole->edges.at; edge < whole->edges.at + whole->edges.count; edge++)
        if (edge->from != edge->to && paths_circle(&table->paths, edge->from, edge->to))
            VEC_PUSH(table->arena, graph.edges, *edge);
    memset(earliest, 0xff, table->count * sizeof *earliest);
    for (uint32_t node = 0; node < table->count; node++) {
        const uint32_t members =
            earliest[node] < 0
                ? find_windows(&table->paths, node, table->interval, earliest, latest)
                : 0;

        largest = members > most ? node : largest;
        most = MAX(most, members);
    }
    /* Any schedule can be turned so that one chosen node is in a chosen row. */
    find_windows(&table->paths, largest, 1, earliest, latest);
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
