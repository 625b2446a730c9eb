/* List scheduling by critical path. It runs in either direction, each run giving the next its
 * priorities, which closes most of the gaps that one greedy run leaves. */
#include "schedule/issue.h"
#include "schedule/plan.h"

_Static_assert(WINDOW_LIMIT == UINT8_MAX + 1, "a task is named in the low byte of its urgency");

/* A task that waits for no other. */
typedef struct {
    SlotSet slots;
    int32_t time;    /* Its earliest cycle. */
    int32_t urgency; /* Its priority, and in the low byte its place in the run's order. */
} Ready;

typedef struct {
    const Problem *problem;
    const Task *tasks;
    Direction direction;
    uint8_t flip; /* Turns a task into its place in the run's order, from the end, and back. */
    const int32_t *priority;
    int32_t *time; /* By task: its earliest cycle, until it issues. */
    Ready *end;
    uint32_t waiting[WINDOW_LIMIT];
    Ready ready[WINDOW_LIMIT]; /* Most urgent last; ties go to the earlier in the run's order. */
} Run;

/* Backward, a task issues in its last cycle, but its arcs count from its first. */
static inline int32_t lead_of(const Run *run, uint32_t task)
{
    return run->direction == BACKWARD ? run->tasks[task].node.extra_cycles : 0;
}

static inline uint32_t task_of(const Run *run, const Ready *ready)
{
    return (uint8_t)ready->urgency ^ run->flip;
}

static inline void enqueue(Run *run, uint32_t task)
{
    const int32_t urgency = run->priority[task] * WINDOW_LIMIT + (int32_t)(task ^ run->flip);
    Ready *at = run->end++;

    for (; at > run->ready && at[-1].urgency > urgency; at--)
        *at = at[-1];
    *at = (Ready){run->tasks[task].node.slots, run->time[task] - lead_of(run, task), urgency};
}

static inline const Node *take(Run *run, Ready *at, int32_t now)
{
    const uint32_t id = task_of(run, at);
    const Direction direction = run->direction;
    const int32_t time = run->time[id] = now + lead_of(run, id);

    for (run->end--; at < run->end; at++)
        *at = at[1];
    ARC_EACH (arc, run->problem, &run->tasks[id], direction) {
        const uint32_t to = arc->end[direction];

        run->time[to] = MAX(run->time[to], time + arc->latency);
        if (--run->waiting[to] == 0)
            enqueue(run, to);
    }
    return &run->tasks[id].node;
}

/* Gives the cycle's first node whatever can share its bundle. The latest to join is seated only
 * when another has a chance, which spares most bundles that work. */
static void fill_bundle(Run *run, const Node *latest, int32_t now)
{
    const Machine *machine = run->problem->machine;
    bool seated = false;
    Issue issue;

    issue_start(machine, &issue);
    for (Ready *at = run->end; at-- > run->ready;) {
        if (at->time > now || !(at->slots & issue.seating.open))
            continue;
        if (!seated)
            issue_put(machine, &issue, latest);
        seated = true;
        if (issue_bytes_with(machine, &issue, &run->tasks[task_of(run, at)].node)) {
            latest = take(run, at, now);
            seated = false;
            at = run->end;
        }
    }
}

/* Fills one cycle, and returns the next that is worth a look. */
static int32_t fill_cycle(Run *run, int32_t now)
{
    int32_t soonest = INT32_MAX;

    for (Ready *at = run->end; at-- > run->ready;) {
        if (at->time <= now) {
            const Node *first = take(run, at, now);

            if (first->slots)
                fill_bundle(run, first, now);
            return now + 1 + first->extra_cycles;
        }
        soonest = MIN(soonest, at->time);
    }
    return soonest;
}

/* Backward, nothing issues in the last `idle` cycles. */
static Plan run_list(Arena *arena, const Problem *problem, Direction direction,
                     const int32_t *priority, int32_t idle)
{
    const Task *tasks = problem->tasks;
    int32_t *time = NEW_RAW(arena, int32_t, problem->count), last = 0;
    Run run;

    run.problem = problem;
    run.tasks = tasks;
    run.direction = direction;
    run.flip = direction == FORWARD ? UINT8_MAX : 0;
    run.priority = priority;
    run.time = time;
    run.end = run.ready;
    for (uint32_t id = 0; id < problem->count; id++) {
        time[id] = direction == FORWARD
                       ? tasks[id].release
                       : MAX(idle + tasks[id].node.extra_cycles, tasks[id].tail - 1);
        run.waiting[id] = tasks[id].arc_count[direction == FORWARD ? BACKWARD : FORWARD];
        if (run.waiting[id] == 0)
            enqueue(&run, id);
    }
    for (int32_t now = 0; run.end > run.ready;)
        now = fill_cycle(&run, now);
    if (direction == BACKWARD) {
        for (uint32_t id = 0; id < problem->count; id++)
            last = MAX(last, time[id] + tasks[id].release);
        for (uint32_t id = 0; id < problem->count; id++)
            time[id] = last - time[id];
    }
    return plan_from_cycles(problem, time);
}

/* Runs forward in the order of another plan. */
static Plan rerun(Arena *arena, const Problem *problem, const Plan *plan)
{
    int32_t priority[WINDOW_LIMIT];

    for (uint32_t i = 0; i < problem->count; i++)
        priority[i] = -plan->cycle[i];
    return run_list(arena, problem, FORWARD, priority, 0);
}

static void keep_better(Plan *best, Plan plan)
{
    if (plan.length < best->length || (plan.length == best->length && plan.end < best->end))
        *best = plan;
}

/* Whether some operations must issue alone and others need not. A barrier's place is fixed. */
static bool has_choice_of_lone(const Problem *problem)
{
    bool lone = false, shared = false;

    for (const Task *task = problem->tasks; task < problem->tasks + problem->count; task++) {
        shared |= task->node.slots != 0;
        lone |= !task->node.slots &&
                !op_has(problem->machine, &task->node.op, TRAIT_BARRIER | TRAIT_CONTROL);
    }
    return lone && shared;
}

static Plan run_by_height(Arena *arena, const Problem *problem, int32_t lone_bonus)
{
    int32_t priority[WINDOW_LIMIT];

    for (uint32_t i = 0; i < problem->count; i++)
        priority[i] =
            2 * problem->tasks[i].height + (problem->tasks[i].node.slots ? 0 : lone_bonus);
    return run_list(arena, problem, FORWARD, priority, 0);
}

Plan plan_by_list(Arena *arena, const Problem *problem)
{
    /* A lone operation wastes a bundle's other slots, so it may pay to hurry or to delay it. */
    static const int32_t lone_bonus[] = {5, -3};
    const int32_t bound = problem->bounds.length;
    const Plan first = run_by_height(arena, problem, 0);
    Plan best = first;

    if (best.length <= bound)
        return best;
    Plan late = run_list(arena, problem, BACKWARD, first.cycle, 0);
    keep_better(&best, rerun(arena, problem, &late));
    keep_better(&best, late);
    for (size_t try = 0;
         try < COUNT_OF(lone_bonus) && best.length > bound && has_choice_of_lone(problem); try++) {
        const Plan other = run_by_height(arena, problem, lone_bonus[try]);

        keep_better(&best, other);
        if (best.length <= bound || other.length > best.length ||
            !memcmp(other.cycle, first.cycle, problem->count * sizeof *first.cycle))
            continue;
        late = run_list(arena, problem, BACKWARD, other.cycle, 0);
        if (late.length < best.length)
            keep_better(&best, rerun(arena, problem, &late));
        keep_better(&best, late);
    }
    return best;
}

Plan plan_late(Arena *arena, const Problem *problem, const Plan *plan)
{
    const Plan late = run_list(arena, problem, BACKWARD, plan->cycle, plan->length - plan->end);

    return late.length <= plan->length && late.end <= plan->end ? late : (Plan){0};
}
