/* Tries a window as written, renamed, folded and with early forms, and keeps the shortest plan. */
#include "schedule/exact.h"
#include "schedule/plan.h"

/* Of equally short plans, the one that changes least wins. */
typedef enum { AS_WRITTEN, RENAMED, FOLDED } Rewriting;

typedef struct {
    const Window *window;
    Rewriting rewriting;
    const Op *plain; /* Before early forms were chosen. */
    Op *ops;
    Problem problem;
    int32_t bound;
    Plan plan;
} Attempt;

typedef struct {
    Arena *arena;
    unsigned level;
    Attempt best;
    int32_t renamed_bound; /* What renaming might bring the attempts so far down to. */
} Search;

static Op *copy_of(Arena *arena, const Window *window, const Op *ops)
{
    return arena_copy(arena, ops, window->count, sizeof *ops);
}

static Attempt pose(Search *search, const Window *window, Rewriting rewriting, const Op *plain,
                    Op *ops)
{
    const Problem problem = problem_build(search->arena, window, ops);

    search->renamed_bound = MIN(search->renamed_bound, problem.bounds.renamed);
    return (Attempt){window, rewriting, plain, ops, problem, problem.bounds.length, {0}};
}

static void search_exactly(Arena *arena, Attempt *attempt, int32_t to_beat)
{
    const Problem *problem = &attempt->problem;
    int32_t earliest[WINDOW_LIMIT], latest[WINDOW_LIMIT];

    if (attempt->bound >= to_beat)
        return;
    const Graph graph = problem_graph(arena, problem);
    const ExactQuestion question = {&graph, 0, earliest, latest,
                                    attempt->window->pass->options->conflict_budget};
    attempt->bound = MAX(attempt->bound, (int32_t)resource_bound(arena, &graph, 1, NULL));
    while (attempt->bound < to_beat) {
        int32_t *cycle = NEW_RAW(arena, int32_t, problem->count);

        for (uint32_t i = 0; i < problem->count; i++) {
            earliest[i] = problem->tasks[i].release;
            latest[i] = to_beat - 1 - problem->tasks[i].tail;
        }
        const Verdict verdict = exact_schedule(arena, &question, cycle);
        if (verdict == VERDICT_IMPOSSIBLE)
            attempt->bound = to_beat;
        if (verdict != VERDICT_FOUND)
            return;
        attempt->plan = plan_from_cycles(problem, cycle);
        to_beat = attempt->plan.length;
    }
}

static int32_t length_to_beat(const Search *search, Rewriting rewriting)
{
    return search->best.plan.length + (rewriting < search->best.rewriting);
}

static void solve(Search *search, Attempt attempt)
{
    const int32_t to_beat = length_to_beat(search, attempt.rewriting);

    if (attempt.bound >= to_beat)
        return;
    attempt.plan = plan_by_list(search->arena, &attempt.problem);
    if (search->level >= 3)
        search_exactly(search->arena, &attempt, MIN(attempt.plan.length, to_beat));
    if (attempt.plan.length < to_beat)
        search->best = attempt;
}

static void try_early_forms(Search *search, const Attempt *plain)
{
    const Window *window = plain->window;

    if (search->level < 2 || window->single_issue ||
        plain->problem.bounds.resources >= length_to_beat(search, plain->rewriting))
        return;
    Op *early = copy_of(search->arena, window, plain->ops);
    if (choose_early_forms(window, early, false))
        solve(search, pose(search, window, plain->rewriting, plain->ops, early));
    if (search->level < 3)
        return;
    Op *eager = copy_of(search->arena, window, plain->ops);
    if (choose_early_forms(window, eager, true) &&
        memcmp(eager, early, window->count * sizeof *eager) != 0)
        solve(search, pose(search, window, plain->rewriting, plain->ops, eager));
}

static void try_renamed(Search *search, const Window *window, Rewriting rewriting)
{
    Op *ops = copy_of(search->arena, window, window->ops);
    const bool renamed = window->count > 2 && rename_registers(search->arena, window, ops);

    if (!renamed && rewriting == RENAMED)
        return;
    const Attempt attempt = pose(search, window, rewriting, ops, ops);
    solve(search, attempt);
    try_early_forms(search, &attempt);
}

/* NOLINTBEGIN(clang-analyzer-core.NullDereference): the first attempt always beats none. */
static void add_packets(Arena *arena, const Attempt *attempt, Packet *packets,
                        uint32_t *packet_count)
{
    const Plan *plan = &attempt->plan;
    uint32_t *first = NEW_RAW(arena, uint32_t, (size_t)plan->end), next[WINDOW_LIMIT];

    memset(first, 0xff, (size_t)plan->end * sizeof *first);
    for (uint32_t i = attempt->window->count; i-- > 0;) {
        next[i] = first[plan->cycle[i]];
        first[plan->cycle[i]] = i;
    }
    for (int32_t cycle = 0; cycle < plan->end; cycle++) {
        Op ops[BUNDLE_LIMIT];
        unsigned count = 0;

        for (uint32_t i = first[cycle]; i != NONE; i = next[i])
            ops[count++] = attempt->ops[i];
        if (count &&
            packet_make(attempt->window->pass->permits, ops, count, &packets[*packet_count]))
            ++*packet_count;
    }
}
/* NOLINTEND(clang-analyzer-core.NullDereference) */

/* Each attempt is made only if its bound gives it a chance, so the likeliest winner goes first. */
WindowResult window_schedule(Arena *arena, const Window *window, Packet *packets, uint32_t *count)
{
    Search search = {arena, window->pass->options->level, {.plan.length = INT32_MAX}, INT32_MAX};
    Attempt *best = &search.best;
    Op *ops = copy_of(arena, window, window->ops);
    const Attempt written = pose(&search, window, AS_WRITTEN, ops, ops);
    const Bounds *bounds = &written.problem.bounds;
    const bool renames_first = search.level >= 2 && bounds->renamed < bounds->length;
    Window folded;

    if (renames_first)
        try_renamed(&search, window, RENAMED);
    solve(&search, written);
    try_early_forms(&search, &written);
    if (search.level >= 2 && !renames_first && search.renamed_bound < best->plan.length)
        try_renamed(&search, window, RENAMED);
    if (search.level >= 2 && !window->single_issue && bounds->resources < best->plan.length &&
        fold_offsets(arena, window, &folded))
        try_renamed(&search, &folded, FOLDED);
    if (!window->timed_only) {
        if (best->ops != best->plain &&
            drop_idle_early_forms(best->window, &best->plan, best->plain, best->ops))
            best->problem = problem_build(arena, best->window, best->ops);
        plan_compact(arena, &best->problem, &best->plan);
    }
    add_packets(arena, best, packets, count);
    return (WindowResult){best->plan.length <= best->bound ? (uint32_t)best->plan.length : 0,
                          (uint32_t)bounds->resources};
}
