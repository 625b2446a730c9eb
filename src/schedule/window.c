/* Tries a window as written, renamed, folded and with early forms, and keeps the shortest plan. */
#include "schedule/window.h"
#include "schedule/exact.h"

typedef struct {
    const Window *window;
    const Op *plain; /* Before early forms were chosen. */
    Op *ops;
    Problem problem;
    int32_t bound;
    Plan plan;
} Attempt;

static int32_t lower_bound(Arena *arena, const Problem *problem)
{
    const Graph *graph = &problem->graph;
    int32_t lone = 0, shared = 0, memory = 0;

    /* resource_bound is stronger, but this is what most blocks reach. */
    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.at[i];

        lone += node->slots ? 0 : 1 + node->extra_cycles;
        shared += node->slots != 0;
        memory += node->slots && op_info(graph->machine, &node->op)->memory.ports;
    }
    const int32_t ports = (int32_t)graph->machine->memory_ports;
    const int32_t bundles =
        MAX((shared + BUNDLE_LIMIT - 1) / BUNDLE_LIMIT, (memory + ports - 1) / ports);
    return MAX(critical_path(arena, problem), lone + bundles);
}

static void search_exactly(Arena *arena, const Window *window, Attempt *attempt, int32_t to_beat)
{
    const Problem *problem = &attempt->problem;
    const uint32_t count = window->count;
    int32_t latest[WINDOW_LIMIT];
    const ExactQuestion question = {&problem->graph, 0, problem->release, latest,
                                    window->pass->options->conflict_budget};

    if (attempt->bound < to_beat)
        attempt->bound =
            MAX(attempt->bound, (int32_t)resource_bound(arena, &problem->graph, 1, NULL));
    while (attempt->bound < to_beat) {
        int32_t *cycle = NEW_RAW(arena, int32_t, count);

        for (uint32_t i = 0; i < count; i++)
            latest[i] = to_beat - 1 - problem->tail[i];
        const Verdict verdict = exact_schedule(arena, &question, cycle);
        if (verdict == VERDICT_IMPOSSIBLE)
            attempt->bound = to_beat;
        if (verdict != VERDICT_FOUND)
            return;
        attempt->plan = (Plan){cycle, plan_length(problem, cycle)};
        to_beat = attempt->plan.length;
    }
}

static void try_ops(Arena *arena, const Window *window, const Op *plain, Op *ops, Attempt *best)
{
    Attempt attempt = {window, plain, ops, problem_build(arena, window, ops), 0, {NULL, 0}};

    attempt.bound = lower_bound(arena, &attempt.problem);
    if (attempt.bound >= best->plan.length)
        return;
    attempt.plan = plan_by_list(arena, &attempt.problem, attempt.bound);
    if (window->pass->options->level >= 3)
        search_exactly(arena, window, &attempt, MIN(attempt.plan.length, best->plan.length));
    if (attempt.plan.length < best->plan.length)
        *best = attempt;
}

static Op *copy_of(Arena *arena, const Window *window, const Op *ops)
{
    return arena_copy(arena, ops, window->count, sizeof *ops);
}

static void try_forms(Arena *arena, const Window *window, Op *ops, Attempt *best)
{
    Op *early = copy_of(arena, window, ops);

    try_ops(arena, window, ops, ops, best);
    if (window->pass->options->level < 2 || window->single_issue)
        return;
    if (choose_early_forms(window, early, false))
        try_ops(arena, window, ops, early, best);
    if (window->pass->options->level < 3)
        return;
    Op *eager = copy_of(arena, window, ops);
    if (choose_early_forms(window, eager, true) &&
        memcmp(eager, early, window->count * sizeof *ops) != 0)
        try_ops(arena, window, ops, eager, best);
}

/* NOLINTBEGIN(clang-analyzer-core.NullDereference): the first attempt always beats none. */
static void add_packets(Arena *arena, const Window *window, const Attempt *attempt, Packet *packets,
                        uint32_t *packet_count)
{
    const int32_t end = plan_end(&attempt->problem, attempt->plan.cycle);
    uint32_t *first = NEW_RAW(arena, uint32_t, (size_t)end), next[WINDOW_LIMIT];

    memset(first, 0xff, (size_t)end * sizeof *first);
    for (uint32_t i = window->count; i-- > 0;) {
        next[i] = first[attempt->plan.cycle[i]];
        first[attempt->plan.cycle[i]] = i;
    }
    for (int32_t cycle = 0; cycle < end; cycle++) {
        Op ops[BUNDLE_LIMIT];
        unsigned count = 0;

        for (uint32_t i = first[cycle]; i != NONE; i = next[i])
            ops[count++] = attempt->ops[i];
        if (count && packet_make(window->pass->permits, ops, count, &packets[*packet_count]))
            ++*packet_count;
    }
}
/* NOLINTEND(clang-analyzer-core.NullDereference) */

static void try_renamed(Arena *arena, const Window *window, Attempt *best, bool even_if_same)
{
    Op *renamed = copy_of(arena, window, window->ops);

    if ((window->count > 2 && rename_registers(arena, window, renamed)) || even_if_same)
        try_forms(arena, window, renamed, best);
}

uint32_t window_schedule(Arena *arena, const Window *window, Packet *packets, uint32_t *count)
{
    Attempt best = {.plan.length = INT32_MAX};
    Window folded;

    try_forms(arena, window, copy_of(arena, window, window->ops), &best);
    if (window->pass->options->level >= 2) {
        try_renamed(arena, window, &best, false);
        if (!window->single_issue && fold_offsets(arena, window, &folded))
            try_renamed(arena, &folded, &best, true);
    }
    if (best.ops != best.plain &&
        drop_idle_early_forms(best.window, &best.plan, best.plain, best.ops))
        best.problem = problem_build(arena, best.window, best.ops);
    plan_compact(arena, &best.problem, &best.plan);
    add_packets(arena, best.window, &best, packets, count);
    return best.plan.length <= best.bound ? (uint32_t)best.plan.length : 0;
}
