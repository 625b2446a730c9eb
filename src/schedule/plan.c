/* What can be said of a problem, or of a plan, without a search. */
#include "schedule/plan.h"
#include "machine/slots.h"

/* Tasks that compete for something, and the least that must come before and after them. */
typedef struct {
    int32_t count, head, height;
} Crowd;

static const Crowd nobody = {0, INT32_MAX, INT32_MAX};

static void crowd_join(Crowd *crowd, Crowd more)
{
    *crowd = (Crowd){crowd->count + more.count, MIN(crowd->head, more.head),
                     MIN(crowd->height, more.height)};
}

/* A bundle takes `room` of the crowd, and `lone` cycles take none. */
static void bound_by_crowd(Bounds *bounds, Crowd crowd, uint32_t room, int32_t lone)
{
    if (crowd.count == 0)
        return;
    const int32_t bundles = (int32_t)(((uint32_t)crowd.count + room - 1) / room);

    bounds->resources = MAX(bounds->resources, lone + bundles);
    bounds->length = MAX(bounds->length, crowd.head + bundles - 1 + crowd.height);
}

/* resource_bound is stronger, but this is what most blocks reach. */
static void bound_by_resources(Problem *problem, const Permits *permits)
{
    Crowd by_slots[1 << BUNDLE_LIMIT], memory = nobody, shared = nobody;
    uint32_t present = 0;
    int32_t lone = 0;

    for (const Task *task = problem->tasks; task < problem->tasks + problem->count; task++) {
        const Crowd one = {1, task->head, task->height};

        if (!task->node.slots) {
            lone += task_duration(task);
            continue;
        }
        const unsigned numbers = permits->slot_numbers[task->node.op.opcode];
        if (present >> numbers & 1)
            crowd_join(&by_slots[numbers], one);
        else
            by_slots[numbers] = one;
        present |= 1U << numbers;
        if (op_info(problem->machine, &task->node.op)->memory.ports)
            crowd_join(&memory, one);
    }
    problem->bounds.resources = lone;
    for (uint32_t rest = present; rest; rest &= rest - 1) {
        const unsigned within = (unsigned)__builtin_ctz(rest);
        Crowd crowd = by_slots[within];

        crowd_join(&shared, crowd);
        for (uint32_t fewer = present & ~rest; fewer; fewer &= fewer - 1)
            if (!((unsigned)__builtin_ctz(fewer) & ~within))
                crowd_join(&crowd, by_slots[__builtin_ctz(fewer)]);
        bound_by_crowd(&problem->bounds, crowd, slots_counted(within), lone);
    }
    bound_by_crowd(&problem->bounds, shared, BUNDLE_LIMIT, lone);
    bound_by_crowd(&problem->bounds, memory, problem->machine->memory_ports, lone);
}

void problem_bound(Problem *problem, const Permits *permits, int32_t true_path)
{
    Task *tasks = problem->tasks;
    Bounds *bounds = &problem->bounds;

    *bounds = (Bounds){0};
    for (uint32_t i = 0; i < problem->count; i++) {
        tasks[i].height = tasks[i].tail;
        bounds->length = MAX(bounds->length, tasks[i].head + tasks[i].tail);
    }
    for (uint32_t i = problem->arcs.count; --i != NO_ARC;) {
        const Arc *arc = &problem->arcs.at[i];
        Task *from = &tasks[arc->end[BACKWARD]];

        from->height = MAX(from->height, tasks[arc->end[FORWARD]].height + arc->latency);
    }
    bound_by_resources(problem, permits);
    bounds->length = MAX(bounds->length, bounds->resources);
    bounds->renamed = MAX(true_path, bounds->resources);
}

Graph problem_graph(Arena *arena, const Problem *problem)
{
    Graph graph = {.machine = problem->machine};

    for (uint32_t i = 0; i < problem->count; i++)
        VEC_PUSH(arena, graph.nodes, problem->tasks[i].node);
    for (uint32_t i = NO_ARC + 1; i < problem->arcs.count; i++) {
        const Arc *arc = &problem->arcs.at[i];

        VEC_PUSH(
            arena, graph.edges,
            (Edge){arc->end[BACKWARD], arc->end[FORWARD], arc->latency, 0, EDGE_ORDER, NO_REG});
    }
    return graph;
}

Plan plan_from_cycles(const Problem *problem, int32_t *cycle)
{
    Plan plan = {0};

    plan.cycle = cycle;
    for (uint32_t i = 0; i < problem->count; i++) {
        plan.length = MAX(plan.length, cycle[i] + problem->tasks[i].tail);
        plan.end = MAX(plan.end, cycle[i] + task_duration(&problem->tasks[i]));
    }
    return plan;
}
