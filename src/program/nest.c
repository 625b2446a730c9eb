/* One depth-first search. When it finishes a header, the loop is whatever reaches the back edges,
 * and is collapsed with union-find. An edge is ignored until the search finishes the nearest common
 * ancestor of its ends; a jump into the middle of a loop then counts as one to its header, which
 * keeps irreducible flow cheap (Ramalingam, "Identifying loops in almost linear time"). */
#include "program/nest.h"

typedef enum Visit { UNSEEN, OPEN, FINISHED } Visit;

typedef struct Search {
    Nest nest;
    uint32_t *first_edge; /* By node, and one more. */
    uint32_t *cursor;     /* By node: the next of its edges to follow. */
    uint32_t *deferred;   /* By node: the edges whose ends meet there. */
    NodeId *ancestor;     /* Union-find: a finished node leads to its parent in the search. */
    NodeId *collapsed;    /* Union-find: a node leads to the header of its loop. */
    NodeId *stack, *members;
    uint8_t *visit;
    uint32_t finished;
} Search;

static NodeId find(NodeId *link, NodeId node)
{
    while (link[node] != node)
        node = link[node] = link[link[node]];
    return node;
}

static void prepend(Nest *nest, uint32_t *list, uint32_t edge)
{
    nest->edges.at[edge].next = *list;
    *list = edge;
}

static bool jumps_to_register(const Program *program, const Block *block)
{
    const Op *control = block->flags & BLOCK_ESCAPES ? block_control(program, block) : NULL;

    return control && op_info(program->machine, control)->action == ACTION_JUMP &&
           control->symbol == NONE;
}

static void add_edges(Arena *arena, Nest *nest, const Program *program, const Function *function,
                      NodeId from)
{
    const Block *blocks = &program->blocks.at[function->first_block];
    BlockId successors[SUCCESSOR_LIMIT];
    const unsigned count = block_successors(&blocks[from], successors);

    for (unsigned i = 0; i < count; i++) {
        const NodeId to = successors[i] - function->first_block;

        if (to < function->block_count)
            VEC_PUSH(arena, nest->edges, (NestEdge){from, to, from, NONE});
    }
    if (!jumps_to_register(program, &blocks[from]))
        return;
    for (NodeId to = from + 1; to < function->block_count; to++) {
        if ((blocks[to].flags & (BLOCK_ENTRY | BLOCK_CALLED)) == BLOCK_ENTRY)
            VEC_PUSH(arena, nest->edges, (NestEdge){from, to, from, NONE});
        if (jumps_to_register(program, &blocks[to]))
            break;
    }
}

/* Puts the sources of these edges into the header's loop. */
static uint32_t gather(Search *search, NodeId header, uint32_t list, uint32_t count)
{
    Nest *nest = &search->nest;

    for (; list != NONE; list = nest->edges.at[list].next) {
        NestEdge *edge = &nest->edges.at[list];

        edge->source = find(search->collapsed, edge->from);
        if (edge->source != header && nest->nodes[edge->source].parent == NONE) {
            nest->nodes[edge->source].parent = header;
            search->members[count++] = edge->source;
        }
    }
    return count;
}

static void finish(Search *search, NodeId node)
{
    Nest *nest = &search->nest;

    for (uint32_t edge = search->deferred[node], next; edge != NONE; edge = next) {
        const NodeId to = find(search->collapsed, nest->edges.at[edge].to);

        next = nest->edges.at[edge].next;
        prepend(nest, &nest->nodes[to].entering, edge);
    }
    uint32_t count = gather(search, node, nest->nodes[node].back, 0);
    for (uint32_t i = 0; i < count; i++)
        count = gather(search, node, nest->nodes[search->members[i]].entering, count);
    for (uint32_t i = 0; i < count; i++)
        search->collapsed[search->members[i]] = node;
    search->visit[node] = FINISHED;
    nest->postorder[search->finished++] = node;
}

static void search_from(Search *search, NodeId root)
{
    Nest *nest = &search->nest;
    uint32_t depth = 0;

    search->stack[depth++] = root;
    search->visit[root] = OPEN;
    while (depth) {
        const NodeId node = search->stack[depth - 1];

        if (search->cursor[node] == search->first_edge[node + 1]) {
            finish(search, node);
            if (--depth)
                search->ancestor[node] = search->stack[depth - 1];
            continue;
        }
        const uint32_t edge = search->cursor[node]++;
        const NodeId to = nest->edges.at[edge].to;

        if (search->visit[to] == UNSEEN) {
            prepend(nest, &search->deferred[node], edge);
            search->stack[depth++] = to;
            search->visit[to] = OPEN;
        } else if (search->visit[to] == OPEN) {
            prepend(nest, &nest->nodes[to].back, edge);
        } else {
            prepend(nest, &search->deferred[find(search->ancestor, to)], edge);
        }
    }
}

Nest nest_build(Arena *arena, const Program *program, const Function *function)
{
    const uint32_t count = function->block_count;
    Search search = {
        .nest = {.nodes = NEW(arena, NestNode, count), .postorder = NEW(arena, NodeId, count)},
        .first_edge = NEW(arena, uint32_t, count + 1),
        .cursor = NEW(arena, uint32_t, count),
        .deferred = NEW(arena, uint32_t, count),
        .ancestor = NEW(arena, NodeId, count),
        .collapsed = NEW(arena, NodeId, count),
        .stack = NEW(arena, NodeId, count),
        .members = NEW(arena, NodeId, count),
        .visit = NEW(arena, uint8_t, count),
    };
    Nest *nest = &search.nest;

    nest->edges.at = vec_enlarge(arena, NULL, &nest->edges.capacity, count, sizeof(NestEdge));
    for (NodeId node = 0; node < count; node++) {
        nest->nodes[node] = (NestNode){NONE, NONE, NONE};
        search.deferred[node] = NONE;
        search.ancestor[node] = search.collapsed[node] = node;
        search.cursor[node] = search.first_edge[node];
        add_edges(arena, nest, program, function, node);
        search.first_edge[node + 1] = nest->edges.count;
    }
    for (NodeId node = 0; node < count; node++) {
        if (search.visit[node] == UNSEEN)
            search_from(&search, node);
        if (node == 0)
            nest->reached = search.finished;
    }
    for (NodeId node = 0; node < count; node++) {
        if (nest->nodes[node].parent != NONE)
            continue;
        for (uint32_t at = nest->nodes[node].entering; at != NONE; at = nest->edges.at[at].next)
            nest->edges.at[at].source = find(search.collapsed, nest->edges.at[at].from);
    }
    return *nest;
}
