/* A bundle is larger than its operations would be alone, so a plan should bundle only where that
 * saves a cycle, and let operations ride free where it must bundle anyway. */
#include "schedule/issue.h"
#include "schedule/plan.h"

/* How far an operation looks for a cheaper cycle. */
enum { REACH = 3 };

typedef struct {
    uint8_t task[BUNDLE_LIMIT];
    uint8_t count, bytes;
    bool busy; /* With the later cycles of a relaxed line. */
} Row;

typedef struct {
    const Problem *problem;
    int32_t length, end;
    int32_t *cycle;
    Row *rows;
    uint32_t bytes;
} Layout;

/* The size of a row without one task and with another, either of which may be NONE; 0 if there is
 * no such bundle. Any part of a row fits, so only the last to join needs a test. */
static unsigned row_bytes(const Problem *problem, const Row *row, uint32_t without, uint32_t with)
{
    const Node *last = with == NONE ? NULL : &problem->tasks[with].node;
    Issue issue;

    issue_start(problem->machine, &issue);
    for (unsigned i = 0; i < row->count; i++) {
        const Node *node = &problem->tasks[row->task[i]].node;

        if (row->task[i] == without)
            continue;
        if (last)
            issue_put(problem->machine, &issue, node);
        else
            last = node;
    }
    return last ? issue_bytes_with(problem->machine, &issue, last) : 0;
}

static void place(Layout *layout, uint32_t task, int32_t cycle)
{
    Row *row = &layout->rows[cycle];

    layout->cycle[task] = cycle;
    row->task[row->count++] = (uint8_t)task;
    for (unsigned i = 1; i <= layout->problem->tasks[task].node.extra_cycles; i++)
        row[i].busy = true;
}

/* Sets no sizes. Returns whether any cycle has several operations. */
static bool lay_out(Arena *arena, Layout *layout, int32_t *cycle)
{
    bool bundles = false;

    layout->cycle = cycle;
    layout->rows = NEW(arena, Row, (size_t)layout->end);
    for (uint32_t task = 0; task < layout->problem->count; task++) {
        bundles |= layout->rows[cycle[task]].count > 0;
        place(layout, task, cycle[task]);
    }
    return bundles;
}

static void size_rows(Layout *layout)
{
    for (Row *row = layout->rows; row < layout->rows + layout->end; row++) {
        row->bytes = row->count ? (uint8_t)row_bytes(layout->problem, row, NONE, NONE) : 0;
        layout->bytes += row->bytes;
    }
}

/* INT32_MAX while something that it waits for has no cycle. */
static int32_t earliest_cycle(const Layout *layout, const Task *task)
{
    int32_t earliest = task->release;

    ARC_EACH (arc, layout->problem, task, BACKWARD) {
        const int32_t from = layout->cycle[arc->end[BACKWARD]];

        if (from < 0)
            return INT32_MAX;
        earliest = MAX(earliest, from + arc->latency);
    }
    return earliest;
}

/* What is due in a cycle fits it, being part of a bundle that did. A cycle with nothing due takes
 * the most urgent operation, and a wide one takes free riders. */
static unsigned fill_lazily(Layout *lazy, const Layout *due, int32_t now)
{
    enum { LOOKAHEAD = 12, SMALLEST_BUNDLE = 4 };
    const Machine *machine = due->problem->machine;
    const Node *unseated = NULL;
    unsigned bytes = 0;
    Issue issue;

    issue_start(machine, &issue);
    for (int32_t later = now;
         later < MIN(due->end, now + LOOKAHEAD) && (bytes == 0 || bytes >= SMALLEST_BUNDLE);
         later++) {
        for (unsigned i = 0; i < due->rows[later].count; i++) {
            const uint8_t id = due->rows[later].task[i];
            const Task *task = &due->problem->tasks[id];

            if (lazy->cycle[id] >= 0 ||
                (later > now && (task->head > now || task->node.extra_cycles ||
                                 (bytes && !(task->node.slots & issue.seating.open)) ||
                                 earliest_cycle(lazy, task) > now)))
                continue;
            if (unseated)
                issue_put(machine, &issue, unseated);
            const unsigned grown = issue_bytes_with(machine, &issue, &task->node);
            const bool joins =
                grown && (later == now || bytes == 0 ||
                          grown <= bytes + op_info(machine, &task->node.op)->lone_bytes);
            unseated = joins ? &task->node : NULL;
            if (joins) {
                bytes = grown;
                place(lazy, id, now);
            }
        }
    }
    return bytes;
}

/* Treats a layout as deadlines. */
static Layout issue_lazily(Arena *arena, const Layout *due)
{
    Layout lazy = {due->problem,
                   due->length,
                   due->end,
                   NEW_RAW(arena, int32_t, due->problem->count),
                   NEW(arena, Row, (size_t)due->end),
                   0};

    memset(lazy.cycle, 0xff, due->problem->count * sizeof *lazy.cycle);
    for (int32_t now = 0; now < due->end; now++) {
        lazy.rows[now].bytes = due->rows[now].busy ? 0 : (uint8_t)fill_lazily(&lazy, due, now);
        lazy.bytes += lazy.rows[now].bytes;
    }
    return lazy;
}

static void move_if_cheaper(Layout *layout, uint8_t id, int32_t latest)
{
    const Problem *problem = layout->problem;
    const int32_t now = layout->cycle[id], last = MIN(latest, now + REACH);
    Row *from = &layout->rows[now];
    const int32_t first = MAX(earliest_cycle(layout, &problem->tasks[id]), now - REACH);

    if (first == last)
        return;
    const unsigned left = row_bytes(problem, from, id, NONE);
    for (int32_t cycle = first; cycle <= last && left < from->bytes; cycle++) {
        Row *to = &layout->rows[cycle];
        const unsigned joined =
            to == from || to->busy || (from->count == 1 && to->bytes + from->bytes < 8)
                ? 0
                : row_bytes(problem, to, NONE, id);

        if (!joined || joined + left >= (unsigned)(to->bytes + from->bytes))
            continue;
        for (unsigned i = 0; i < from->count; i++)
            if (from->task[i] == id)
                from->task[i] = from->task[--from->count];
        place(layout, id, cycle);
        from->bytes = (uint8_t)left;
        to->bytes = (uint8_t)joined;
        return;
    }
}

static void move_singly(Layout *layout)
{
    const Problem *problem = layout->problem;

    for (uint32_t id = problem->count; id-- > 0;) {
        const Task *task = &problem->tasks[id];
        int32_t latest = MIN(layout->end - 1, layout->length - task->tail);

        if (!task->node.slots || task->head + task->height == layout->length)
            continue;
        ARC_EACH (arc, problem, task, FORWARD)
            latest = MIN(latest, layout->cycle[arc->end[FORWARD]] - arc->latency);
        move_if_cheaper(layout, (uint8_t)id, latest);
    }
}

void plan_compact(Arena *arena, const Problem *problem, Plan *plan)
{
    Layout best = {problem, plan->length, plan->end, NULL, NULL, 0};

    if (!lay_out(arena, &best, plan->cycle))
        return;
    size_rows(&best);
    const Plan late = plan_late(arena, problem, plan);
    Layout deadlines = best;
    if (late.cycle)
        lay_out(arena, &deadlines, late.cycle);
    const Layout lazy = issue_lazily(arena, &deadlines);
    if (lazy.bytes < best.bytes)
        best = lazy;
    move_singly(&best);
    plan->cycle = best.cycle;
}
