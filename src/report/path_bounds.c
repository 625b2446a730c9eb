#include "report/path_bounds.h"

#include "schedule/graph.h"

/* The search for a recurrence is not linear. */
enum { STEP_LIMIT = 1000 };

static Graph graph_of(Arena *arena, const Subject *subject, const Timeline *timeline)
{
    Graph graph = {.machine = subject->program->machine};

    for (uint32_t i = 0; i < timeline->steps.count; i++) {
        const Op *op = &subject->program->ops.at[timeline->steps.at[i].op];

        VEC_PUSH(arena, graph.nodes,
                 (Node){.op = *op, .slots = permitted_slots(subject->permits, op)});
    }
    for (uint32_t i = 0; i < timeline->dependences.count; i++) {
        const Dependence *dependence = &timeline->dependences.at[i];

        VEC_PUSH(arena, graph.edges,
                 (Edge){.from = dependence->from,
                        .to = dependence->to,
                        .latency = dependence->latency,
                        .distance = dependence->carried,
                        .kind = EDGE_FLOW});
    }
    return graph;
}

const char *path_analyse(Arena *arena, const Subject *subject, const Timeline *timeline,
                         LoopBounds *bounds)
{
    if (timeline->steps.count > STEP_LIMIT)
        return "its body is too long";
    const Graph graph = graph_of(arena, subject, timeline);

    *bounds = graph_bounds(arena, &graph);
    for (uint32_t i = 0; i < bounds->chain.count; i++) {
        const Dependence *dependence = &timeline->dependences.at[bounds->chain.at[i]];

        bounds->chain.at[i] = timeline->steps.at[dependence->from].op;
        if (dependence->carried)
            bounds->through = dependence->reg;
    }
    return NULL;
}
