#include "schedule/loop/table.h"

unsigned table_readers(const Table *table, const Web *web, int32_t time)
{
    const Row *row = table_row(table, time);
    unsigned readers = 0;

    for (const Touch *touch = web->touches.at; touch < web->touches.at + web->touches.count;
         touch++)
        if (touch->reads && table->row_of[touch->step] == row &&
            (web->steady || table->time[touch->step] + touch->lag * table->interval == time))
            readers |= 1U << table_seat(table, touch->step);
    return readers;
}

void table_clear(Table *table)
{
    memset(table->rows, 0, (size_t)table->interval * sizeof *table->rows);
}

void table_swap_rows(Table *table, int32_t first, int32_t second)
{
    Row *rows[2] = {table_row(table, first), table_row(table, second)};
    const Row swapped = *rows[0];

    *rows[0] = *rows[1];
    *rows[1] = swapped;
    for (unsigned side = 0; side < 2; side++)
        for (uint32_t i = 0; i < rows[side]->count; i++) {
            const uint32_t node = rows[side]->node[i];

            table->row_of[node] = rows[side];
            table->time[node] += side ? second - first : first - second;
        }
}

void table_shift(Table *table, int32_t amount)
{
    table_clear(table);
    for (uint32_t node = 0; node < table->count; node++)
        table_put(table, node, table->time[node] + amount);
}

Table *table_create(Arena *arena, const Problem *problem, int32_t interval, const Fitter *fitter)
{
    const uint32_t count = problem->steps.count;
    Table *table = NEW(arena, Table, 1);

    *table = (Table){.arena = arena,
                     .problem = problem,
                     .count = count,
                     .interval = interval,
                     .time = NEW(arena, int32_t, count),
                     .rows = NEW(arena, Row, (size_t)interval),
                     .row_of = NEW_RAW(arena, Row *, count),
                     .fitter = *fitter,
                     .paths = paths_find(arena, problem, interval)};
    table->soonest = NEW(arena, int32_t, table->paths.width);
    for (uint32_t node = 0; node < count; node++)
        times_raise(table->soonest, paths_row(&table->paths, node), 0, table->paths.width);
    return table;
}

void table_settle(Table *table)
{
    const Edge *edges = table->problem->graph.edges.at;
    const int32_t interval = table->interval;
    int32_t *time = table->time;

    for (uint32_t node = 0; node < table->count; node++)
        time[node] = floor_modulo(time[node], interval);
    for (bool changed = true; changed;) {
        changed = false;
        for (const Edge *edge = edges; edge < edges + table->problem->graph.edges.count; edge++) {
            const int32_t late = time[edge->from] + edge_gap(edge, interval) - time[edge->to];

            if (late > 0) {
                time[edge->to] += (late + interval - 1) / interval * interval;
                changed = true;
            }
        }
    }
}
