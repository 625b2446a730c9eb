/* Which path is longest depends on what it leaves in flight as well as on its cycles so far. So
 * each part of a loop or function keeps all the paths to it that no other path outlasts, and the
 * winner is then run whole on the scoreboard: the figure given is that of a path that exists. */
#include "program/loops.h"

#include "program/flights.h"
#include "program/nest.h"

/* Beyond so many rival paths to one place, those with the fewest cycles are dropped. */
enum { RIVAL_LIMIT = 8 };

/* A path through blocks and collapsed loops, up to the end of one. */
typedef struct Trail {
    const struct Trail *before, *rival;
    uint64_t cycles;
    NodeId node;
    NodeId from; /* The block through which it left `before`. */
    uint32_t count;
    Flight flights[];
} Trail;

/* A trail that has been followed along one more edge. */
typedef struct Arrival {
    const Trail *trail;
    NodeId from;
    uint32_t penalty;
} Arrival;

typedef struct Arrivals {
    Arrival at[RIVAL_LIMIT];
    unsigned count;
} Arrivals;

/* A block or collapsed loop on a path, and the block through which the path leaves it. */
typedef struct Step {
    NodeId node, exit;
} Step;

typedef struct Route {
    Step *steps;
    uint32_t count;
    uint32_t omitted; /* The cycles of the loops that are too deep to be in its Path. */
} Route;

/* A node, or its loop, as a part of the loop around it. */
typedef struct Part {
    const Trail *trails;
    NodeId next;       /* The following part, in topological order. */
    NodeId first_part; /* Of its own loop. */
} Part;

typedef struct Finder {
    Arena *arena, *scratch;
    const Program *program;
    Loops loops;
    Nest nest;
    Part *parts;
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

static uint64_t arrival_cycles(const Arrival *arrival)
{
    return arrival->trail->cycles + arrival->penalty;
}

/* Whether no continuation can end later after `b` than after `a`. */
static bool outlasts(const Arrival *a, const Arrival *b)
{
    const Flight *own = a->trail->flights, *end = own + a->trail->count;

    if (arrival_cycles(a) < arrival_cycles(b))
        return false;
    for (const Flight *its = b->trail->flights; its < b->trail->flights + b->trail->count; its++) {
        const uint64_t ready = b->trail->cycles + its->left;

        while (own < end && own->reg < its->reg)
            own++;
        if (ready > arrival_cycles(a) + 1 &&
            (own == end || own->reg != its->reg || ready > a->trail->cycles + own->left))
            return false;
    }
    return true;
}

static void arrive(Arrivals *arrivals, Arrival arrival)
{
    unsigned kept = 0, shortest = 0;

    for (unsigned i = 0; i < arrivals->count; i++)
        if (outlasts(&arrivals->at[i], &arrival))
            return;
    for (unsigned i = 0; i < arrivals->count; i++) {
        if (outlasts(&arrival, &arrivals->at[i]))
            continue;
        arrivals->at[kept] = arrivals->at[i];
        if (arrival_cycles(&arrivals->at[kept]) < arrival_cycles(&arrivals->at[shortest]))
            shortest = kept;
        kept++;
    }
    if (kept < RIVAL_LIMIT)
        arrivals->at[kept++] = arrival;
    else if (arrival_cycles(&arrival) > arrival_cycles(&arrivals->at[shortest]))
        arrivals->at[shortest] = arrival;
    arrivals->count = kept;
}

static Arrivals arrivals_by(const Finder *finder, uint32_t edges)
{
    Arrivals arrivals = {0};

    for (; edges != NONE; edges = finder->nest.edges.at[edges].next) {
        const NestEdge *edge = &finder->nest.edges.at[edges];
        const uint32_t penalty = block_exit_cycles(finder->program, block_of(finder, edge->from),
                                                   finder->loops.first_block + edge->to);

        for (const Trail *trail = finder->parts[edge->source].trails; trail; trail = trail->rival)
            arrive(&arrivals, (Arrival){trail, edge->from, penalty});
    }
    return arrivals;
}

/* Runs a node after an arrival, which may be empty; with `whole`, one iteration of its loop. */
static void add_trail(Finder *finder, NodeId node, Arrival arrival, bool whole)
{
    const Program *program = finder->program;
    const BlockId block = finder->loops.first_block + node;
    const LoopId loop = finder->loops.around[node];
    const Path path = whole ? finder->loops.at[loop].path : (Path){&block, 1};
    const Block *last = &program->blocks.at[path.blocks[path.count - 1]];
    const Trail *before = arrival.trail;
    Scoreboard *board = &finder->board;
    Flight flights[REG_LIMIT];

    flights_restore(board, before ? before->flights : flights, before ? before->count : 0);
    const uint64_t start = board->cycle;
    board->cycle += arrival.penalty + (whole ? finder->routes[loop].omitted : 0);
    for (uint32_t i = 0; i + 1 < path.count; i++)
        scoreboard_run_block(board, program, path.blocks[i], path.blocks[i + 1]);
    scoreboard_issue_block(board, program, last);

    const uint32_t count =
        block_exit(program, last).calls ? 0 : flights_list(board, program->machine, 0, flights);
    Trail *trail = arena_raw(finder->scratch, 1, sizeof(Trail) + count * sizeof(Flight));
    *trail = (Trail){before,
                     finder->parts[node].trails,
                     (before ? before->cycles : 0) + board->cycle - start,
                     node,
                     arrival.from,
                     count};
    memcpy(trail->flights, flights, count * sizeof(Flight));
    finder->parts[node].trails = trail;
}

static void reach_parts(Finder *finder, NodeId first)
{
    for (NodeId node = first; node != NONE; node = finder->parts[node].next) {
        Arrivals arrivals = arrivals_by(finder, finder->nest.nodes[node].entering);

        /* Nothing arrives where the function starts. */
        arrivals.count = MAX(arrivals.count, 1);
        finder->parts[node].trails = NULL;
        for (unsigned i = 0; i < arrivals.count; i++)
            add_trail(finder, node, arrivals.at[i], is_header(finder, node));
    }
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

/* Also leaves the route's blocks in finder->path. */
static Route trace_route(Finder *finder, const Trail *last, NodeId exit, NodeId header)
{
    Route route = {0};

    for (const Trail *trail = last; trail; trail = trail->before)
        route.count++;
    Step *step = (route.steps = NEW_RAW(finder->scratch, Step, route.count)) + route.count;
    for (const Trail *trail = last; trail; trail = trail->before) {
        *--step = (Step){trail->node, exit};
        exit = trail->from;
    }
    finder->path.count = 0;
    route.omitted = spell_route(finder, route, header, 0);
    return route;
}

static Path copy_path(const Finder *finder)
{
    const uint32_t count = finder->path.count;

    return (Path){arena_copy(finder->arena, finder->path.at, count, sizeof(BlockId)), count};
}

static void measure_loop(Finder *finder, NodeId header)
{
    const LoopId id = finder->loops.around[header];
    Loop *loop = &finder->loops.at[id];

    add_trail(finder, header, (Arrival){0}, false);
    reach_parts(finder, finder->parts[header].first_part);
    const Arrivals back = arrivals_by(finder, finder->nest.nodes[header].back);
    for (unsigned i = 0; i < back.count; i++) {
        const Route route = trace_route(finder, back.at[i].trail, back.at[i].from, header);
        Rate rate = timing_loop_rate(finder->program, finder->path.at, finder->path.count);

        rate.cycles += route.omitted * rate.iterations;
        if (i && (uint64_t)rate.cycles * loop->rate.iterations <=
                     (uint64_t)loop->rate.cycles * rate.iterations)
            continue;
        finder->routes[id] = route;
        loop->path = copy_path(finder);
        loop->rate = rate;
    }
}

static void measure_function(Finder *finder, NodeId first_part)
{
    Loops *loops = &finder->loops;
    const Trail *longest = NULL;

    reach_parts(finder, first_part);
    for (NodeId node = first_part; node != NONE; node = finder->parts[node].next)
        for (const Trail *trail = finder->parts[node].trails; trail; trail = trail->rival)
            if (!longest || trail->cycles > longest->cycles)
                longest = trail;
    const Route route = trace_route(finder, longest, NONE, NONE);
    loops->path = copy_path(finder);
    loops->cycles =
        route.omitted + timing_path_cycles(finder->program, loops->path.blocks, loops->path.count);
}

static void list_loops(Finder *finder, uint32_t node_count)
{
    Loops *loops = &finder->loops;
    const NestNode *nodes = finder->nest.nodes;

    for (NodeId node = 0; node < node_count; node++) {
        loops->around[node] = is_header(finder, node) ? loops->count++ : NONE;
        finder->parts[node].first_part = NONE;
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
    finder->parts[node].next = finder->parts[parent].first_part;
    finder->parts[parent].first_part = node;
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
    finder.parts = NEW(finder.scratch, Part, count);
    list_loops(&finder, count);
    finder.routes = NEW(finder.scratch, Route, finder.loops.count);
    for (uint32_t i = 0; i < count; i++) {
        const NodeId node = finder.nest.postorder[i], parent = finder.nest.nodes[node].parent;

        if (is_header(&finder, node))
            measure_loop(&finder, node);
        if (parent != NONE) {
            join_parent(&finder, node, parent);
        } else if (i < finder.nest.reached) {
            finder.parts[node].next = first_part;
            first_part = node;
        }
    }
    measure_function(&finder, first_part);
    arena_destroy(finder.scratch);
    return finder.loops;
}
