/* List scheduling by critical path. It runs in either direction, each run giving the next its
 * priorities, which closes most of the gaps that one greedy run leaves. */
#include "schedule/issue.h"
#include "schedule/window.h"

typedef struct {
    uint16_t to;
    int16_t gap;
} Arc;

/* The problem with time running forward or backward. */
typedef struct {
    const Problem *problem;
    bool backward;
    uint32_t *first; /* By node, and one more: into `arcs`. */
    Arc *arcs;
    uint16_t *inputs;
    int32_t *start;
} View;

static int32_t duration(const Problem *problem, uint32_t node)
{
    return 1 + problem->graph.nodes.at[node].extra_cycles;
}

int32_t plan_length(const Problem *problem, const int32_t *cycle)
{
    int32_t length = 0;

    for (uint32_t i = 0; i < problem->graph.nodes.count; i++)
        length = MAX(length, cycle[i] + problem->tail[i]);
    return length;
}

int32_t plan_end(const Problem *problem, const int32_t *cycle)
{
    int32_t end = 0;

    for (uint32_t i = 0; i < problem->graph.nodes.count; i++)
        end = MAX(end, cycle[i] + duration(problem, i));
    return end;
}

static int32_t *heights(Arena *arena, const Problem *problem)
{
    const Graph *graph = &problem->graph;
    int32_t *height = arena_copy(arena, problem->tail, graph->nodes.count, sizeof *height);

    for (uint32_t i = graph->edges.count; i-- > 0;) {
        const Edge *edge = &graph->edges.at[i];

        height[edge->from] = MAX(height[edge->from], height[edge->to] + edge->latency);
    }
    return height;
}

int32_t critical_path(Arena *arena, const Problem *problem)
{
    const int32_t *height = heights(arena, problem);
    int32_t length = 0;

    for (uint32_t i = 0; i < problem->graph.nodes.count; i++)
        length = MAX(length, problem->release[i] + height[i]);
    return length;
}

static View view_of(Arena *arena, const Problem *problem, bool backward)
{
    const Graph *graph = &problem->graph;
    const uint32_t count = graph->nodes.count;
    View view = {problem,
                 backward,
                 NEW(arena, uint32_t, count + 1),
                 NEW_RAW(arena, Arc, graph->edges.count),
                 NEW(arena, uint16_t, count),
                 NEW_RAW(arena, int32_t, count)};

    for (uint32_t i = 0; i < graph->edges.count; i++)
        view.first[backward ? graph->edges.at[i].to : graph->edges.at[i].from]++;
    for (uint32_t i = 0; i < count; i++) {
        view.first[i + 1] += view.first[i];
        view.start[i] = backward ? problem->tail[i] - duration(problem, i) : problem->release[i];
    }
    for (uint32_t i = 0; i < graph->edges.count; i++) {
        const Edge *edge = &graph->edges.at[i];
        const int32_t skew =
            backward ? duration(problem, edge->to) - duration(problem, edge->from) : 0;
        const Arc arc = {(uint16_t)(backward ? edge->from : edge->to),
                         (int16_t)(edge->latency + skew)};

        view.arcs[--view.first[backward ? edge->to : edge->from]] = arc;
        view.inputs[arc.to]++;
    }
    return view;
}

typedef struct {
    const int32_t *priority;
    /* Most urgent first; ties go to the earlier in the run's order. */
    uint16_t ready[WINDOW_LIMIT];
    uint16_t waiting[WINDOW_LIMIT];
    uint32_t count;
    bool backward;
} Queue;

/* Returns where it went. */
static uint32_t enqueue(Queue *queue, uint16_t node)
{
    uint32_t at = queue->count++;

    for (; at > 0; at--) {
        const uint16_t ahead = queue->ready[at - 1];

        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): each node has one. */
        if (queue->priority[ahead] > queue->priority[node] ||
            (queue->priority[ahead] == queue->priority[node] && (ahead < node) != queue->backward))
            break;
        queue->ready[at] = ahead;
    }
    queue->ready[at] = node;
    return at;
}

/* Fills one cycle, and returns the next that is worth a look. time[] holds each node's earliest
 * cycle until it issues. */
static int32_t fill_cycle(const View *view, Queue *queue, int32_t *time, int32_t now)
{
    const Graph *graph = &view->problem->graph;
    int32_t soonest = INT32_MAX, next = 0;
    Issue issue;

    issue_start(graph->machine, &issue);
    for (uint32_t at = 0; at < queue->count && !issue_is_closed(&issue);) {
        const uint16_t node = queue->ready[at];

        soonest = MIN(soonest, time[node]);
        if (time[node] > now ||
            !issue_add(graph->machine, &issue, &graph->nodes.at[node], UINT8_MAX)) {
            at++;
            continue;
        }
        time[node] = now;
        next = now + duration(view->problem, node);
        memmove(queue->ready + at, queue->ready + at + 1,
                (--queue->count - at) * sizeof *queue->ready);
        for (const Arc *arc = view->arcs + view->first[node];
             arc < view->arcs + view->first[node + 1]; arc++) {
            time[arc->to] = MAX(time[arc->to], now + arc->gap);
            if (--queue->waiting[arc->to] == 0) {
                const uint32_t place = enqueue(queue, arc->to);

                at = place > at ? at : time[arc->to] <= now ? place : at + 1;
            }
        }
    }
    return next ? next : soonest;
}

static Plan run(Arena *arena, const View *view, const int32_t *priority)
{
    const Problem *problem = view->problem;
    const uint32_t count = problem->graph.nodes.count;
    Plan plan = {arena_copy(arena, view->start, count, sizeof(int32_t)), 0};
    Queue queue;

    queue.priority = priority;
    queue.backward = view->backward;
    queue.count = 0;
    for (uint16_t node = 0; node < count; node++) {
        queue.waiting[node] = view->inputs[node];
        if (view->inputs[node] == 0)
            enqueue(&queue, node);
    }
    for (int32_t now = 0; queue.count > 0;)
        now = fill_cycle(view, &queue, plan.cycle, now);
    if (view->backward) {
        for (uint32_t i = 0; i < count; i++)
            plan.length =
                MAX(plan.length, plan.cycle[i] + duration(problem, i) + problem->release[i]);
        for (uint32_t i = 0; i < count; i++)
            plan.cycle[i] = plan.length - plan.cycle[i] - duration(problem, i);
    }
    plan.length = plan_length(problem, plan.cycle);
    return plan;
}

/* Runs in the order of another plan. */
static Plan rerun(Arena *arena, const View *view, const Plan *plan)
{
    int32_t priority[WINDOW_LIMIT];

    for (uint32_t i = 0; i < view->problem->graph.nodes.count; i++)
        priority[i] = view->backward ? plan->cycle[i] : -plan->cycle[i];
    return run(arena, view, priority);
}

static void keep_better(const Problem *problem, Plan *best, Plan plan)
{
    if (plan.length < best->length ||
        (plan.length == best->length &&
         plan_end(problem, plan.cycle) < plan_end(problem, best->cycle)))
        *best = plan;
}

Plan plan_by_list(Arena *arena, const Problem *problem, int32_t bound)
{
    /* A lone operation wastes a bundle's other slots, so it may pay to hurry or to delay it. */
    static const int32_t lone_bonus[] = {0, 5, -3};
    const uint32_t count = problem->graph.nodes.count;
    const View forward = view_of(arena, problem, false);
    const int32_t *height = heights(arena, problem);
    Plan best = {NULL, INT32_MAX};
    View backward = {0};
    uint32_t lone = 0;

    for (uint32_t i = 0; i < count; i++)
        lone += !problem->graph.nodes.at[i].slots;
    for (size_t try = 0;
         try < (lone && lone < count ? COUNT_OF(lone_bonus) : 1) && best.length > bound; try++) {
        int32_t priority[WINDOW_LIMIT];

        for (uint32_t i = 0; i < count; i++)
            priority[i] = 2 * height[i] + (problem->graph.nodes.at[i].slots ? 0 : lone_bonus[try]);
        const Plan first = run(arena, &forward, priority);
        keep_better(problem, &best, first);
        if (best.length <= bound || (try > 0 && first.length > best.length))
            continue;
        if (!backward.problem)
            backward = view_of(arena, problem, true);
        const Plan late = rerun(arena, &backward, &first);
        if (late.length < best.length || try == 0)
            keep_better(problem, &best, rerun(arena, &forward, &late));
        keep_better(problem, &best, late);
    }
    return best;
}

Plan plan_late(Arena *arena, const Problem *problem, const Plan *plan)
{
    const uint32_t count = problem->graph.nodes.count;
    const int32_t end = plan_end(problem, plan->cycle);
    View backward = view_of(arena, problem, true);

    for (uint32_t i = 0; i < count; i++)
        backward.start[i] = MAX(backward.start[i], plan->length - end);
    const Plan late = rerun(arena, &backward, plan);
    return late.length <= plan->length && plan_end(problem, late.cycle) <= end ? late
                                                                               : (Plan){NULL, 0};
}
