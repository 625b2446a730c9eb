/* The two lower bounds on a loop's interval. */
#include "schedule/exact.h"
#include "schedule/loop/problem.h"

/* A node on a cycle of the edges by which the nodes were last improved, or NONE. */
static uint32_t find_cycle(const Graph *graph, const uint32_t *via, uint32_t *walk)
{
    memset(walk, 0xff, graph->nodes.count * sizeof *walk);
    for (uint32_t start = 0; start < graph->nodes.count; start++) {
        uint32_t node = start;

        while (walk[node] == NONE && via[node] != NONE) {
            walk[node] = start;
            node = graph->edges.at[via[node]].from;
        }
        if (walk[node] == start)
            return node;
    }
    return NONE;
}

/* Bellman and Ford's search for a recurrence that is slower than the rate. */
static uint32_t find_slower(const Graph *graph, Rate rate, int64_t *length, uint32_t *via,
                            uint32_t *walk)
{
    uint32_t node = NONE;

    memset(length, 0, graph->nodes.count * sizeof *length);
    memset(via, 0xff, graph->nodes.count * sizeof *via);
    for (bool changed = true; changed && node == NONE;) {
        changed = false;
        for (uint32_t i = 0; i < graph->edges.count; i++) {
            const Edge *edge = &graph->edges.at[i];
            const int64_t reached = length[edge->from] + (int64_t)edge->latency * rate.iterations -
                                    (int64_t)edge->distance * rate.cycles;

            if (reached > length[edge->to]) {
                length[edge->to] = reached;
                via[edge->to] = i;
                changed = true;
            }
        }
        node = changed ? find_cycle(graph, via, walk) : NONE;
    }
    return node;
}

/* Records the cycle through a node, from the operation after a loop-carried edge on. */
static Rate record_cycle(Arena *arena, const Edge *edges, const uint32_t *via, uint32_t node,
                         Indexes *cycle)
{
    Rate rate = {0};

    while (!edges[via[node]].distance)
        node = edges[via[node]].from;
    cycle->count = 0;
    for (uint32_t at = node; !cycle->count || at != node; at = edges[via[at]].from) {
        VEC_PUSH(arena, *cycle, via[at]);
        rate.cycles += (uint16_t)edges[via[at]].latency;
        rate.iterations += edges[via[at]].distance;
    }
    for (uint32_t i = 0, k = cycle->count - 1; i < k; i++, k--) {
        const uint32_t swapped = cycle->at[i];

        cycle->at[i] = cycle->at[k];
        cycle->at[k] = swapped;
    }
    return rate;
}

static Rate resource_rate(Arena *arena, const Problem *problem, const Graph *graph,
                          const char **limit)
{
    return (Rate){resource_bound(arena, graph, BOUND_SCALE, limit) +
                      problem->extra_cycles * BOUND_SCALE,
                  BOUND_SCALE * problem->style.unroll};
}

static Rate longest_recurrence(Arena *arena, const Graph *graph, Indexes *cycle)
{
    int64_t *length = NEW_RAW(arena, int64_t, graph->nodes.count);
    uint32_t *via = NEW_RAW(arena, uint32_t, graph->nodes.count);
    uint32_t *walk = NEW_RAW(arena, uint32_t, graph->nodes.count);
    Rate rate = {0, 1};

    for (uint32_t node; (node = find_slower(graph, rate, length, via, walk)) != NONE;)
        rate = record_cycle(arena, graph->edges.at, via, node, cycle);
    return rate;
}

bool bounds_infinite(Arena *arena, const Graph *graph)
{
    const size_t count = graph->nodes.count;

    return find_slower(graph, (Rate){UINT32_MAX, 1}, NEW_RAW(arena, int64_t, count),
                       NEW_RAW(arena, uint32_t, count), NEW_RAW(arena, uint32_t, count)) != NONE;
}

void bounds_compute(Arena *arena, Problem *problem)
{
    problem->recurrence = longest_recurrence(arena, &problem->graph, &problem->cycle);
    problem->recurrence.iterations *= problem->style.unroll;
    problem->resource = resource_rate(arena, problem, &problem->graph, &problem->limit);
}

/* Measures time in the rows that can be shared: each sharer on a chain moves it on by one. */
void bounds_count_lone(Arena *arena, Problem *problem)
{
    Graph shared = problem->graph;
    Indexes cycle = {0};
    uint32_t lone = 0;

    for (uint32_t node = 0; node < shared.nodes.count; node++)
        lone += !shared.nodes.at[node].slots;
    if (!lone)
        return;
    shared.edges.at = arena_copy(arena, shared.edges.at, shared.edges.count, sizeof(Edge));
    for (Edge *edge = shared.edges.at; edge < shared.edges.at + shared.edges.count; edge++)
        edge->latency = (int16_t)(edge->latency > 0 && shared.nodes.at[edge->from].slots);
    Rate rate = longest_recurrence(arena, &shared, &cycle);
    rate = (Rate){rate.cycles + lone * rate.iterations, rate.iterations * problem->style.unroll};
    if (cycle.count && rate_less(problem_bound(problem), rate)) {
        problem->recurrence = rate;
        problem->cycle = cycle;
        problem->with_lone = true;
    }
}

Rate problem_floor(Arena *arena, const Problem *problem)
{
    Graph own = {.machine = problem->graph.machine};

    for (uint32_t i = 0; i < problem->steps.count; i++)
        if (problem->steps.at[i].origin != NONE)
            VEC_PUSH(arena, own.nodes, problem->graph.nodes.at[i]);
    return own.nodes.count == problem->steps.count ? problem->resource
                                                   : resource_rate(arena, problem, &own, NULL);
}
