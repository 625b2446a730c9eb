#include "schedule/loop/table.h"

#include "base/hash.h"

/* Operations of one kind take the same slots and ports. */
static uint64_t kind_of(const Machine *machine, const Node *node)
{
    const Opcode *info = op_info(machine, &node->op);
    const uint64_t ports = (uint64_t)hash_bytes((const char *)info->vec_writes, STAGE_LIMIT) << 32 |
                           (uint64_t)info->memory.kind << 24 | (uint64_t)info->memory.ports << 20 |
                           (uint64_t)info->vec_reads << 12 | (uint64_t)info->accumulations << 8 |
                           (info->traits & TRAIT_CONTROL);

    return hash_scramble(hash_scramble(node->slots) + ports) << 1;
}

bool table_try_bundle(const Table *table, const Row *row, uint32_t node, unsigned without)
{
    const Node *nodes = table->problem->graph.nodes.at;
    Op ops[BUNDLE_LIMIT + 1] = {nodes[node].op};
    unsigned count = 1;
    Packet packet;

    for (uint32_t i = 0; i < row->count; i++)
        if (!(without >> i & 1))
            ops[count++] = nodes[row->node[i]].op;
    return packet_make(table->problem->site->permits, ops, count, &packet);
}

void table_clear(Table *table)
{
    memset(table->rows, 0, (size_t)table->interval * sizeof *table->rows);
}

static void visit_forward(const Table *table, uint32_t node, bool *seen, Indexes *finished)
{
    const Problem *problem = table->problem;

    if (seen[node])
        return;
    seen[node] = true;
    for (uint32_t i = problem->first_out[node]; i < problem->first_out[node + 1]; i++)
        visit_forward(table, problem->graph.edges.at[i].to, seen, finished);
    VEC_PUSH(table->arena, *finished, node);
}

static void visit_backward(Table *table, uint32_t node, Component *component)
{
    const Problem *problem = table->problem;

    if (table->component_of[node] != NONE)
        return;
    table->component_of[node] = table->components.count;
    table->rank[node] = component->count;
    table->members[component->first + component->count++] = node;
    for (uint32_t i = problem->first_in[node]; i < problem->first_in[node + 1]; i++)
        visit_backward(table, problem->graph.edges.at[problem->in[i]].from, component);
}

/* Floyd and Warshall's longest paths. */
static void find_distances(const Table *table, Component *component)
{
    const Problem *problem = table->problem;
    const size_t count = component->count;
    int32_t *distance = NEW_RAW(table->arena, int32_t, count * count);

    for (size_t i = 0; i < count * count; i++)
        distance[i] = NO_PATH;
    for (size_t a = 0; a < count; a++) {
        const uint32_t node = table->members[component->first + a];

        for (uint32_t i = problem->first_out[node]; i < problem->first_out[node + 1]; i++) {
            const Edge *edge = &problem->graph.edges.at[i];
            int32_t *cell = &distance[a * count + table->rank[edge->to]];

            if (table->component_of[edge->to] == table->component_of[node])
                *cell = MAX(*cell, edge_gap(table, edge));
        }
    }
    for (size_t k = 0; k < count; k++)
        for (size_t a = 0; a < count; a++) {
            const int32_t first = distance[a * count + k];

            for (size_t b = 0; b < count && first > NO_PATH / 2; b++)
                distance[a * count + b] =
                    MAX(distance[a * count + b], first + distance[k * count + b]);
        }
    component->distance = distance;
}

/* Kosaraju's algorithm. */
static void find_components(Table *table)
{
    bool *seen = NEW(table->arena, bool, table->count);
    Indexes finished = {0};
    uint32_t placed = 0;

    for (uint32_t node = 0; node < table->count; node++)
        visit_forward(table, node, seen, &finished);
    memset(table->component_of, 0xff, table->count * sizeof *table->component_of);
    for (uint32_t i = finished.count; i-- > 0;) {
        Component component = {.first = placed};

        visit_backward(table, finished.at[i], &component);
        if (!component.count)
            continue;
        placed += component.count;
        find_distances(table, &component);
        VEC_PUSH(table->arena, table->components, component);
    }
}

static void find_soonest(Table *table)
{
    const Graph *graph = &table->problem->graph;

    for (bool changed = true; changed;) {
        changed = false;
        for (const Edge *edge = graph->edges.at; edge < graph->edges.at + graph->edges.count;
             edge++)
            if (table->soonest[edge->from] + edge_gap(table, edge) > table->soonest[edge->to]) {
                table->soonest[edge->to] = table->soonest[edge->from] + edge_gap(table, edge);
                changed = true;
            }
    }
}

Table *table_create(Arena *arena, const Problem *problem, int32_t interval, uint64_t *memo)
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
                     .kind = NEW_RAW(arena, uint64_t, count),
                     .members = NEW_RAW(arena, uint32_t, count),
                     .component_of = NEW_RAW(arena, uint32_t, count),
                     .rank = NEW(arena, uint32_t, count),
                     .soonest = NEW(arena, int32_t, count)};
    table->memo = memo;
    for (uint32_t node = 0; node < count; node++)
        table->kind[node] = kind_of(problem->graph.machine, &problem->graph.nodes.at[node]);
    find_components(table);
    find_soonest(table);
    return table;
}

void table_settle(Table *table)
{
    const Problem *problem = table->problem;

    for (uint32_t index = 0; index < table->components.count; index++) {
        const Component *component = &table->components.at[index];
        const uint32_t *members = table->members + component->first;
        int32_t late = INT32_MIN;

        for (const uint32_t *node = members; node < members + component->count; node++) {
            late = MAX(late, table->soonest[*node] - table->time[*node]);
            for (uint32_t i = problem->first_in[*node]; i < problem->first_in[*node + 1]; i++) {
                const Edge *edge = &problem->graph.edges.at[problem->in[i]];

                if (table->component_of[edge->from] != index)
                    late = MAX(late, table->time[edge->from] + edge_gap(table, edge) -
                                         table->time[*node]);
            }
        }
        for (const uint32_t *node = members; node < members + component->count; node++)
            table->time[*node] -= floor_divide(-late, table->interval) * table->interval;
    }
}
