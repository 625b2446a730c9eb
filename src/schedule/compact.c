/* A bundle is larger than its operations would be alone, so a plan should bundle only where that
 * saves a cycle, and let operations ride free where it must bundle anyway. */
#include "schedule/issue.h"
#include "schedule/window.h"

/* How far an operation looks for a cheaper cycle. */
enum { REACH = 3 };

typedef struct {
    uint16_t node[BUNDLE_LIMIT];
    uint8_t count, bytes;
    bool busy; /* With the later cycles of a relaxed line. */
} Row;

typedef struct {
    const Problem *problem;
    const Graph *graph;
    int32_t length, end;
    uint32_t *first_in; /* By node, and one more: into the edges. */
    int32_t *cycle;
    Row *rows;
    uint32_t bytes;
} Layout;

/* The size of a row without one node and with another, either of which may be NONE; 0 if there is
 * no such bundle. */
static unsigned row_bytes(const Graph *graph, const Row *row, uint32_t without, uint32_t with)
{
    Issue issue;

    issue_start(graph->machine, &issue);
    for (unsigned i = 0; i <= row->count; i++) {
        const uint32_t node = i < row->count ? row->node[i] : with;

        if (node != without && node != NONE &&
            !issue_add(graph->machine, &issue, &graph->nodes.at[node], UINT8_MAX))
            return 0;
    }
    return issue.bytes;
}

/* Returns whether any cycle has several operations. */
static bool lay_out(Arena *arena, Layout *layout, int32_t *cycle)
{
    bool bundles = false;

    layout->cycle = cycle;
    layout->rows = NEW(arena, Row, (size_t)layout->end);
    layout->bytes = 0;
    for (uint16_t node = 0; node < layout->graph->nodes.count; node++) {
        Row *row = &layout->rows[cycle[node]];

        bundles |= row->count > 0;
        row->node[row->count++] = node;
        for (unsigned i = 1; i <= layout->graph->nodes.at[node].extra_cycles; i++)
            row[i].busy = true;
    }
    for (Row *row = layout->rows; row < layout->rows + layout->end; row++) {
        row->bytes = (uint8_t)row_bytes(layout->graph, row, NONE, NONE);
        layout->bytes += row->bytes;
    }
    return bundles;
}

/* INT32_MAX while something that it waits for has no cycle. */
static int32_t earliest_cycle(const Layout *layout, const int32_t *cycle, uint32_t node)
{
    int32_t earliest = layout->problem->release[node];

    for (uint32_t i = layout->first_in[node]; i < layout->first_in[node + 1]; i++) {
        const Edge *edge = &layout->graph->edges.at[i];

        if (cycle[edge->from] < 0)
            return INT32_MAX;
        earliest = MAX(earliest, cycle[edge->from] + edge->latency);
    }
    return earliest;
}

/* Treats a layout as deadlines. What is due in a cycle fits it, being part of a bundle that did;
 * a cycle with nothing due takes the most urgent operation, and a wide one takes free riders. */
static int32_t *issue_lazily(Arena *arena, const Layout *due)
{
    enum { LOOKAHEAD = 12, SMALLEST_BUNDLE = 4 };
    const Graph *graph = due->graph;
    int32_t *cycle = NEW_RAW(arena, int32_t, graph->nodes.count);

    memset(cycle, 0xff, graph->nodes.count * sizeof *cycle);
    for (int32_t now = 0; now < due->end; now++) {
        Issue issue;

        issue_start(graph->machine, &issue);
        for (int32_t later = now; later < MIN(due->end, now + LOOKAHEAD) && !due->rows[now].busy;
             later++) {
            if (later > now && !issue_is_empty(&issue) &&
                (issue.bytes < SMALLEST_BUNDLE || issue_is_closed(&issue)))
                break;
            for (unsigned i = 0; i < due->rows[later].count; i++) {
                const uint16_t id = due->rows[later].node[i];
                const Node *node = &graph->nodes.at[id];

                if (cycle[id] >= 0 ||
                    (later > now && (node->extra_cycles || earliest_cycle(due, cycle, id) > now)))
                    continue;
                if (issue_add(graph->machine, &issue, node,
                              later == now || issue_is_empty(&issue)
                                  ? UINT8_MAX
                                  : issue.bytes + op_info(graph->machine, &node->op)->lone_bytes))
                    cycle[id] = now;
            }
        }
    }
    return cycle;
}

static void move_if_cheaper(Layout *layout, uint16_t node, int32_t latest)
{
    const int32_t now = layout->cycle[node];
    Row *from = &layout->rows[now];
    const int32_t first = MAX(earliest_cycle(layout, layout->cycle, node), now - REACH);
    const int32_t last = MIN(latest, now + REACH);

    if (first == last || !layout->graph->nodes.at[node].slots)
        return;
    const unsigned left = row_bytes(layout->graph, from, node, NONE);
    for (int32_t cycle = first; cycle <= last && left < from->bytes; cycle++) {
        Row *to = &layout->rows[cycle];
        const unsigned joined =
            to == from || to->busy || (from->count == 1 && to->bytes + from->bytes < 8)
                ? 0
                : row_bytes(layout->graph, to, NONE, node);

        if (!joined || joined + left >= (unsigned)(to->bytes + from->bytes))
            continue;
        for (unsigned i = 0; i < from->count; i++)
            if (from->node[i] == node)
                from->node[i] = from->node[--from->count];
        to->node[to->count++] = node;
        from->bytes = (uint8_t)left;
        to->bytes = (uint8_t)joined;
        layout->cycle[node] = cycle;
        return;
    }
}

static void move_singly(Arena *arena, Layout *layout)
{
    const uint32_t count = layout->graph->nodes.count;
    int32_t *latest = NEW_RAW(arena, int32_t, count);

    for (uint32_t node = 0; node < count; node++)
        latest[node] = MIN(layout->end - 1, layout->length - layout->problem->tail[node]);
    for (uint32_t node = count; node-- > 0;) {
        move_if_cheaper(layout, (uint16_t)node, latest[node]);
        for (uint32_t i = layout->first_in[node]; i < layout->first_in[node + 1]; i++) {
            const Edge *edge = &layout->graph->edges.at[i];

            latest[edge->from] = MIN(latest[edge->from], layout->cycle[node] - edge->latency);
        }
    }
}

void plan_compact(Arena *arena, const Problem *problem, Plan *plan)
{
    const Graph *graph = &problem->graph;
    Layout best = {problem, graph, plan->length, plan_end(problem, plan->cycle),
                   .first_in = NEW(arena, uint32_t, graph->nodes.count + 1)};

    if (!lay_out(arena, &best, plan->cycle))
        return;
    for (uint32_t i = 0; i < graph->edges.count; i++)
        best.first_in[graph->edges.at[i].to + 1]++;
    for (uint32_t node = 0; node < graph->nodes.count; node++)
        best.first_in[node + 1] += best.first_in[node];
    const Plan late = plan_late(arena, problem, plan);
    Layout deadlines = best, lazy = best;
    if (late.cycle)
        lay_out(arena, &deadlines, late.cycle);
    lay_out(arena, &lazy, issue_lazily(arena, &deadlines));
    if (lazy.bytes < best.bytes)
        best = lazy;
    move_singly(arena, &best);
    plan->cycle = best.cycle;
}
