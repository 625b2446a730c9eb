/* Each node has a variable for "issues at cycle t or later". Each row, which is a cycle or a cycle
 * modulo the interval, picks one format and gives each of its slots to at most one node. Ports
 * seldom bind, so they are enforced only when a solution breaks them. */
#include "schedule/exact.h"

#include "machine/slots.h"

#include <ccadical.h>
#include <stdlib.h>

enum {
    DEFAULT_CONFLICTS = 20000,
    QUICK_CONFLICTS = 200, /* Enough for most questions. */
    CELL_LIMIT = 150000,   /* Pairs of a node and a cycle. */
    BYTES_PER_CELL = 8192,
    REFINEMENT_LIMIT = 200,
    ALWAYS = 1,
    NEVER = -1,
    ALONE = BUNDLE_LIMIT, /* The pseudo-slot of a node that shares no bundle. */
};

typedef VEC(int) Literals;

typedef struct {
    Arena *arena;
    const ExactQuestion *question;
    const Graph *graph;
    CCaDiCaL *solver;
    int variables;
    int32_t *earliest, *latest;
    int *first_later; /* By node: the variable for earliest + 1. */
    uint32_t rows;
    int *in_row; /* By node and row; 0 where it cannot be. */
} Encoding;

static void release_solver(void *solver)
{
    ccadical_release(solver);
}

static void clause(const Encoding *encoding, const int *literals, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (literals[i] == ALWAYS)
            return;
    for (size_t i = 0; i < count; i++)
        if (literals[i] != NEVER)
            ccadical_add(encoding->solver, literals[i]);
    ccadical_add(encoding->solver, 0);
}

#define CLAUSE(encoding, ...)                                                                      \
    clause((encoding), (const int[]){__VA_ARGS__}, COUNT_OF(((const int[]){__VA_ARGS__})))

static void at_most_one(Encoding *encoding, const int *literals, uint32_t count)
{
    int any_before = count ? literals[0] : NEVER;

    for (uint32_t i = 1; i < count; i++) {
        CLAUSE(encoding, -any_before, -literals[i]);
        if (i + 1 == count)
            break;
        const int any = ++encoding->variables;
        CLAUSE(encoding, -any_before, any);
        CLAUSE(encoding, -literals[i], any);
        any_before = any;
    }
}

static int not_before(const Encoding *encoding, uint32_t node, int32_t cycle)
{
    if (cycle <= encoding->earliest[node])
        return ALWAYS;
    if (cycle > encoding->latest[node])
        return NEVER;
    return encoding->first_later[node] + cycle - encoding->earliest[node] - 1;
}

static int32_t edge_gap(const Encoding *encoding, const Edge *edge)
{
    return edge->latency - edge->distance * (int32_t)encoding->question->interval;
}

/* False if a window closes. */
static bool narrow_windows(Encoding *encoding)
{
    const Graph *graph = encoding->graph;

    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 0; i < graph->edges.count; i++) {
            const Edge *edge = &graph->edges.at[i];
            const Edge *mirror = &graph->edges.at[graph->edges.count - 1 - i];
            const int32_t start = encoding->earliest[edge->from] + edge_gap(encoding, edge);
            const int32_t end = encoding->latest[mirror->to] - edge_gap(encoding, mirror);

            changed |= start > encoding->earliest[edge->to] || end < encoding->latest[mirror->from];
            encoding->earliest[edge->to] = MAX(encoding->earliest[edge->to], start);
            encoding->latest[mirror->from] = MIN(encoding->latest[mirror->from], end);
        }
        for (uint32_t node = 0; node < graph->nodes.count; node++)
            if (encoding->earliest[node] > encoding->latest[node])
                return false;
    }
    return true;
}

static int *in_row(const Encoding *encoding, uint32_t node, uint32_t row)
{
    return &encoding->in_row[(size_t)node * encoding->rows + row];
}

static void encode_times(Encoding *encoding)
{
    const Graph *graph = encoding->graph;

    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        encoding->first_later[node] = encoding->variables + 1;
        encoding->variables += encoding->latest[node] - encoding->earliest[node];
        for (int32_t t = encoding->earliest[node]; t <= encoding->latest[node]; t++) {
            CLAUSE(encoding, -not_before(encoding, node, t + 1), not_before(encoding, node, t));
            for (uint32_t busy = 0; busy <= graph->nodes.at[node].extra_cycles; busy++) {
                int *here = in_row(encoding, node, ((uint32_t)t + busy) % encoding->rows);

                if (!*here)
                    *here = ++encoding->variables;
                CLAUSE(encoding, -not_before(encoding, node, t), not_before(encoding, node, t + 1),
                       *here);
            }
        }
    }
    for (uint32_t i = 0; i < graph->edges.count; i++) {
        const Edge *edge = &graph->edges.at[i];

        for (int32_t t = encoding->earliest[edge->from] + 1; t <= encoding->latest[edge->from]; t++)
            CLAUSE(encoding, -not_before(encoding, edge->from, t),
                   not_before(encoding, edge->to, t + edge_gap(encoding, edge)));
    }
}

/* Leaves out each format that another can stand in for, for these nodes. */
static uint32_t useful_formats(const Graph *graph)
{
    const Machine *machine = graph->machine;
    uint32_t formats = (1U << machine->format_count) - 1;

    for (unsigned id = 0; id < machine->format_count; id++) {
        for (unsigned other = 0; other < machine->format_count; other++) {
            bool covered = other != id && (formats >> other & 1);

            for (uint32_t node = 0; node < graph->nodes.count && covered; node++)
                covered = !(format_slots(&machine->formats[id], graph->nodes.at[node].slots) &
                            ~format_slots(&machine->formats[other], graph->nodes.at[node].slots));
            if (covered)
                formats &= ~(1U << id);
        }
    }
    return formats;
}

/* `format` has a variable for each format in use, and one more for a row that is one node's. */
static void encode_placement(Encoding *encoding, const Node *node, int present, const int *format,
                             Literals *takers)
{
    const Machine *machine = encoding->graph->machine;
    int choices[BUNDLE_LIMIT + 1] = {-present};
    unsigned choice_count = 1;

    if (!node->slots) {
        CLAUSE(encoding, -present, format[FORMAT_LIMIT]);
        VEC_PUSH(encoding->arena, takers[ALONE], present);
        return;
    }
    for (unsigned slot = 0; slot < BUNDLE_LIMIT; slot++) {
        int admitting[FORMAT_LIMIT + 1];
        unsigned count = 1;

        for (unsigned id = 0; id < machine->format_count; id++)
            if (format[id] && (format_slots(&machine->formats[id], node->slots) >> slot & 1))
                admitting[count++] = format[id];
        if (count == 1)
            continue;
        choices[choice_count++] = ++encoding->variables;
        admitting[0] = -encoding->variables;
        clause(encoding, admitting, count);
        VEC_PUSH(encoding->arena, takers[slot], encoding->variables);
    }
    clause(encoding, choices, choice_count);
}

static void encode_rows(Encoding *encoding)
{
    const Graph *graph = encoding->graph;
    const uint32_t formats = useful_formats(graph) | 1U << FORMAT_LIMIT;
    Literals takers[BUNDLE_LIMIT + 1] = {{0}};

    for (uint32_t row = 0; row < encoding->rows; row++) {
        int format[FORMAT_LIMIT + 1] = {0}, used[FORMAT_LIMIT + 1];
        uint32_t count = 0;

        for (unsigned id = 0; id <= FORMAT_LIMIT; id++)
            if (formats >> id & 1)
                used[count++] = format[id] = ++encoding->variables;
        at_most_one(encoding, used, count);
        for (uint32_t node = 0; node < graph->nodes.count; node++)
            if (*in_row(encoding, node, row))
                encode_placement(encoding, &graph->nodes.at[node], *in_row(encoding, node, row),
                                 format, takers);
        for (unsigned slot = 0; slot <= ALONE; slot++) {
            at_most_one(encoding, takers[slot].at, takers[slot].count);
            takers[slot].count = 0;
        }
    }
}

static bool breaks_ports(const Graph *graph, const uint32_t *nodes, unsigned count,
                         unsigned without)
{
    Ports ports = {0};

    for (unsigned i = 0; i < count; i++)
        if (i != without)
            ports_add(&ports, op_info(graph->machine, &graph->nodes.at[nodes[i]].op));
    return count - (without < count) > 1 && ports_broken_rule(graph->machine, &ports) != RULE_COUNT;
}

/* Forbids, in every row, each least set of nodes that the solution has over a port's limit. */
static bool refine_ports(const Encoding *encoding, const int32_t *cycles)
{
    const Graph *graph = encoding->graph;
    bool refined = false;

    for (uint32_t row = 0; row < encoding->rows; row++) {
        uint32_t nodes[BUNDLE_LIMIT];
        unsigned count = 0;

        for (uint32_t node = 0; node < graph->nodes.count && count < BUNDLE_LIMIT; node++)
            if ((uint32_t)cycles[node] % encoding->rows == row)
                nodes[count++] = node;
        if (!breaks_ports(graph, nodes, count, count))
            continue;
        for (unsigned i = count; i-- > 0;)
            if (breaks_ports(graph, nodes, count, i))
                nodes[i] = nodes[--count];
        for (uint32_t other = 0; other < encoding->rows; other++) {
            int absent[BUNDLE_LIMIT];

            for (unsigned i = 0; i < count; i++)
                absent[i] = *in_row(encoding, nodes[i], other) ? -*in_row(encoding, nodes[i], other)
                                                               : ALWAYS;
            clause(encoding, absent, count);
        }
        refined = true;
    }
    return refined;
}

static bool is_first_with_its(const int32_t *bounds, uint32_t node)
{
    for (uint32_t earlier = 0; earlier < node; earlier++)
        if (bounds[earlier] == bounds[node])
            return false;
    return true;
}

/* Whether the nodes that must issue within some span of cycles need more bundles than it has. A
 * solver is poor at such counting. */
static bool is_overfull(const Encoding *encoding)
{
    const Graph *graph = encoding->graph;
    Graph part = {.machine = graph->machine};

    for (uint32_t a = 0; a < graph->nodes.count; a++) {
        for (uint32_t b = 0; b < graph->nodes.count && is_first_with_its(encoding->earliest, a);
             b++) {
            const int32_t first = encoding->earliest[a], last = encoding->latest[b];

            part.nodes.count = 0;
            if (last < first || !is_first_with_its(encoding->latest, b))
                continue;
            for (uint32_t i = 0; i < graph->nodes.count; i++)
                if (encoding->earliest[i] >= first &&
                    encoding->latest[i] + graph->nodes.at[i].extra_cycles <= last)
                    VEC_PUSH(encoding->arena, part.nodes, graph->nodes.at[i]);
            if ((int32_t)part.nodes.count > last - first + 1 &&
                (int32_t)resource_bound(encoding->arena, &part, 1, NULL) > last - first + 1)
                return true;
        }
    }
    return false;
}

static Verdict solve(const Encoding *encoding, uint32_t budget, int32_t *cycles)
{
    enum { SATISFIABLE = 10, UNSATISFIABLE = 20 };

    for (unsigned round = 0; round < REFINEMENT_LIMIT; round++) {
        ccadical_limit(encoding->solver, "conflicts", (int)MIN(budget, INT32_MAX));
        const int answer = ccadical_solve(encoding->solver);
        if (answer != SATISFIABLE)
            return answer == UNSATISFIABLE ? VERDICT_IMPOSSIBLE : VERDICT_GAVE_UP;
        for (uint32_t node = 0; node < encoding->graph->nodes.count; node++)
            for (cycles[node] = encoding->earliest[node];
                 cycles[node] < encoding->latest[node] &&
                 ccadical_val(encoding->solver, not_before(encoding, node, cycles[node] + 1)) > 0;)
                cycles[node]++;
        if (!refine_ports(encoding, cycles))
            return VERDICT_FOUND;
    }
    return VERDICT_GAVE_UP;
}

/* The solver aborts when memory runs out, so make sure first that there is plenty. */
static void require_memory(Arena *arena, size_t bytes)
{
    void *volatile probe = malloc(bytes);

    if (!probe)
        arena_fail(arena);
    free(probe);
}

static Verdict search(Encoding *encoding, int32_t *cycles)
{
    const uint32_t count = encoding->graph->nodes.count;
    size_t cells = 0;

    if (!narrow_windows(encoding))
        return VERDICT_IMPOSSIBLE;
    encoding->rows = MAX(1, encoding->question->interval);
    for (uint32_t node = 0; node < count; node++) {
        cells += (size_t)(encoding->latest[node] - encoding->earliest[node] + 1);
        if (!encoding->question->interval)
            encoding->rows = MAX(encoding->rows, (uint32_t)encoding->latest[node] + 1 +
                                                     encoding->graph->nodes.at[node].extra_cycles);
    }
    if (cells > CELL_LIMIT)
        return VERDICT_GAVE_UP;
    encoding->first_later = NEW(encoding->arena, int, count);
    encoding->in_row = NEW(encoding->arena, int, (size_t)count * encoding->rows);
    require_memory(encoding->arena, (cells + 4096) * BYTES_PER_CELL);
    encoding->solver = ccadical_init();
    arena_defer(encoding->arena, release_solver, encoding->solver);
    ccadical_set_option(encoding->solver, "quiet", 1);
    ccadical_set_option(encoding->solver, "phase", 0);
    encode_times(encoding);
    encode_rows(encoding);
    const uint32_t budget = encoding->question->conflict_budget
                                ? encoding->question->conflict_budget
                                : DEFAULT_CONFLICTS;
    const Verdict verdict = solve(encoding, MIN(budget, QUICK_CONFLICTS), cycles);
    if (verdict != VERDICT_GAVE_UP)
        return verdict;
    if (!encoding->question->interval && is_overfull(encoding))
        return VERDICT_IMPOSSIBLE;
    return budget > QUICK_CONFLICTS ? solve(encoding, budget - QUICK_CONFLICTS, cycles) : verdict;
}

Verdict exact_schedule(Arena *scratch, const ExactQuestion *question, int32_t *cycles)
{
    Arena *arena = arena_child(scratch);
    const uint32_t count = question->graph->nodes.count;
    Encoding encoding = {
        .arena = arena,
        .question = question,
        .graph = question->graph,
        .variables = ALWAYS,
        .earliest = arena_copy(arena, question->earliest, count, sizeof(int32_t)),
        .latest = arena_copy(arena, question->latest, count, sizeof(int32_t)),
    };
    const Verdict verdict = search(&encoding, cycles);

    arena_destroy(arena);
    return verdict;
}
