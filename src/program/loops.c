/* A longest path is chosen by the cycles of its blocks and the stalls across its edges, and then
 * run on the scoreboard: the figure given is always that of a path that exists. */
#include "program/loops.h"

#include "program/nest.h"

/* A block or collapsed loop on a path, and the block through which the path leaves it. */
typedef struct Step {
    NodeId node, exit;
} Step;

typedef struct Route {
    Step *steps;
    uint32_t count;
} Route;

/* What is known of a node, or of its loop, as a part of the loop around it. */
typedef struct Reach {
    uint64_t cycles;   /* Of the longest path up to its end. */
    uint32_t via;      /* That path's edge into it, or NONE where paths start. */
    NodeId next;       /* The following part, in topological order. */
    NodeId first_part; /* Of its own loop. */
} Reach;

typedef struct Finder {
    Arena *arena, *scratch;
    const Program *program;
    Loops loops;
    Nest nest;
    Reach *reach;
    Route *routes; /* By loop. */
    VEC(BlockId) path;
    Scoreboard board;
} Finder;

static const Block *block_of(const Finder *finder, NodeId node)
{
    return &finder->program->blocks.at[finder->loops.first_block + node];
}

static bool is_header(const Finder *finder, NodeId node)
{
    return finder->nest.nodes[node].back != NONE;
}

static uint64_t issue_bundles(Finder *finder, const Bundle *bundle, uint32_t count)
{
    const uint64_t start = finder->board.cycle;

    for (; count--; bundle++)
        scoreboard_issue(&finder->board, finder->program->machine,
                         bundle_ops(finder->program, bundle), bundle->op_count, bundle->first_op);
    return finder->board.cycle - start;
}

static uint64_t issue_afresh(Finder *finder, const Bundle *bundle, uint32_t count)
{
    finder->board.cycle += DRAIN_CYCLES;
    return issue_bundles(finder, bundle, count);
}

/* How much longer a block takes for following another. */
static uint64_t edge_cycles(Finder *finder, const NestEdge *edge)
{
    const Block *from = block_of(finder, edge->from), *to = block_of(finder, edge->to);
    const uint32_t tail = MIN(from->bundle_count, STAGE_LIMIT);
    const uint32_t head = MIN(to->bundle_count, STAGE_LIMIT);
    const BlockExit exit = block_exit(finder->program, from);
    const bool taken = from->target == finder->loops.first_block + edge->to;
    const uint32_t penalty = taken ? exit.taken_penalty : 0;

    if (exit.calls)
        return 0;
    const uint64_t alone = issue_afresh(finder, block_bundles(finder->program, to), head);
    issue_afresh(finder, block_last_bundle(finder->program, from) + 1 - tail, tail);
    finder->board.cycle += penalty;
    return penalty + issue_bundles(finder, block_bundles(finder->program, to), head) - alone;
}

static uint64_t node_cycles(Finder *finder, NodeId node)
{
    const Block *block = block_of(finder, node);

    if (!is_header(finder, node))
        return issue_afresh(finder, block_bundles(finder->program, block), block->bundle_count);
    return rate_ceiling(finder->loops.at[finder->loops.around[node]].rate);
}

/* The edge of a list that ends the longest path, and that path's cycles. */
static uint32_t longest_edge(Finder *finder, uint32_t list, uint64_t *cycles)
{
    uint32_t best = NONE;

    *cycles = 0;
    for (; list != NONE; list = finder->nest.edges.at[list].next) {
        const NestEdge *edge = &finder->nest.edges.at[list];
        const uint64_t through = finder->reach[edge->source].cycles + edge_cycles(finder, edge);

        if (through >= *cycles) {
            *cycles = through;
            best = list;
        }
    }
    return best;
}

/* Finds the longest path to each part, and returns the part whose path is longest of all. */
static NodeId reach_parts(Finder *finder, NodeId first)
{
    NodeId furthest = first;

    for (NodeId node = first; node != NONE; node = finder->reach[node].next) {
        Reach *reach = &finder->reach[node];

        reach->via = longest_edge(finder, finder->nest.nodes[node].entering, &reach->cycles);
        reach->cycles += node_cycles(finder, node);
        if (reach->cycles > finder->reach[furthest].cycles)
            furthest = node;
    }
    return furthest;
}

static Step step_before(const Finder *finder, uint32_t edge)
{
    return (Step){finder->nest.edges.at[edge].source, finder->nest.edges.at[edge].from};
}

static Route trace_route(const Finder *finder, Step last)
{
    Route route = {.count = 1};

    for (Step step = last; finder->reach[step.node].via != NONE; route.count++)
        step = step_before(finder, finder->reach[step.node].via);
    route.steps = NEW_RAW(finder->scratch, Step, route.count);
    route.steps[route.count - 1] = last;
    for (uint32_t i = route.count - 1; i > 0; i--)
        route.steps[i - 1] = step_before(finder, finder->reach[route.steps[i].node].via);
    return route;
}

/* Adds a route's blocks to the path, and returns the cycles of the loops too deep to add. */
static uint32_t spell_route(Finder *finder, Route route, NodeId header, unsigned depth)
{
    const BlockId first = finder->loops.first_block;
    uint32_t omitted = 0;

    for (const Step *step = route.steps; step < route.steps + route.count; step++) {
        const LoopId inner = finder->loops.around[step->node];

        if (step->node == header || !is_header(finder, step->node)) {
            VEC_PUSH(finder->scratch, finder->path, first + step->node);
        } else if (depth == PATH_DEPTH) {
            omitted += rate_ceiling(finder->loops.at[inner].rate);
        } else {
            omitted += spell_route(finder, finder->routes[inner], step->node, depth + 1);
            /* A loop that tests at its top does so once more to leave. */
            if (step->exit == step->node && finder->routes[inner].count > 1)
                VEC_PUSH(finder->scratch, finder->path, first + step->node);
        }
    }
    return omitted;
}

static Path take_path(Finder *finder)
{
    const uint32_t count = finder->path.count;

    finder->path.count = 0;
    return (Path){arena_copy(finder->arena, finder->path.at, count, sizeof(BlockId)), count};
}

static void measure_loop(Finder *finder, NodeId header)
{
    const LoopId id = finder->loops.around[header];
    Loop *loop = &finder->loops.at[id];
    uint64_t cycles;

    finder->reach[header].via = NONE;
    reach_parts(finder, finder->reach[header].first_part);
    const uint32_t back = longest_edge(finder, finder->nest.nodes[header].back, &cycles);
    finder->routes[id] = trace_route(finder, step_before(finder, back));
    const uint32_t omitted = spell_route(finder, finder->routes[id], header, 0);
    loop->path = take_path(finder);
    loop->rate = timing_loop_rate(finder->program, loop->path.blocks, loop->path.count);
    loop->rate.cycles += omitted * loop->rate.iterations;
}

static void measure_function(Finder *finder, NodeId first_part)
{
    Loops *loops = &finder->loops;
    const Route route = trace_route(finder, (Step){reach_parts(finder, first_part), NONE});
    const uint32_t omitted = spell_route(finder, route, NONE, 0);

    loops->path = take_path(finder);
    loops->cycles =
        omitted + timing_path_cycles(finder->program, loops->path.blocks, loops->path.count);
}

static void list_loops(Finder *finder, uint32_t node_count)
{
    Loops *loops = &finder->loops;
    const NestNode *nodes = finder->nest.nodes;

    for (NodeId node = 0; node < node_count; node++) {
        loops->around[node] = is_header(finder, node) ? loops->count++ : NONE;
        finder->reach[node].first_part = NONE;
    }
    loops->at = NEW(finder->arena, Loop, loops->count);
    for (uint32_t i = node_count; i-- > 0;) {
        const NodeId node = finder->nest.postorder[i];
        const LoopId parent = nodes[node].parent == NONE ? NONE : loops->around[nodes[node].parent];
        const BlockId block = loops->first_block + node;

        if (!is_header(finder, node)) {
            loops->around[node] = parent;
            continue;
        }
        Loop *loop = &loops->at[loops->around[node]];
        *loop = (Loop){block, block, block, 1, parent, .depth = 1, .innermost = true};
        if (parent != NONE) {
            loop->depth += loops->at[parent].depth;
            loops->at[parent].innermost = false;
        }
        for (uint32_t at = nodes[node].back; at != NONE; at = finder->nest.edges.at[at].next)
            loop->zero_overhead |=
                block_of(finder, finder->nest.edges.at[at].from)->loop_head == block;
    }
}

/* Makes a finished node, or its loop, a part of the loop around it. */
static void join_parent(Finder *finder, NodeId node, NodeId parent)
{
    Loop *outer = &finder->loops.at[finder->loops.around[parent]];
    const BlockId block = finder->loops.first_block + node;
    const Loop part = is_header(finder, node)
                          ? finder->loops.at[finder->loops.around[node]]
                          : (Loop){.first = block, .last = block, .block_count = 1};

    outer->first = MIN(outer->first, part.first);
    outer->last = MAX(outer->last, part.last);
    outer->block_count += part.block_count;
    finder->reach[node].next = finder->reach[parent].first_part;
    finder->reach[parent].first_part = node;
}

Loops loops_find(Arena *arena, const Program *program, FunctionId id)
{
    const Function *function = &program->functions.at[id];
    const uint32_t count = function->block_count;
    Finder finder = {
        .arena = arena,
        .program = program,
        .loops = {.first_block = function->first_block, .around = NEW(arena, LoopId, count)},
    };
    NodeId first_part = NONE;

    if (!count)
        return finder.loops;
    finder.scratch = arena_child(arena);
    finder.nest = nest_build(finder.scratch, program, function);
    finder.reach = NEW(finder.scratch, Reach, count);
    list_loops(&finder, count);
    finder.routes = NEW(finder.scratch, Route, finder.loops.count);
    for (uint32_t i = 0; i < count; i++) {
        const NodeId node = finder.nest.postorder[i], parent = finder.nest.nodes[node].parent;

        if (is_header(&finder, node))
            measure_loop(&finder, node);
        if (parent != NONE) {
            join_parent(&finder, node, parent);
        } else if (i < finder.nest.reached) {
            finder.reach[node].next = first_part;
            first_part = node;
        }
    }
    measure_function(&finder, first_part);
    arena_destroy(finder.scratch);
    return finder.loops;
}
