#include "schedule/loop/rows.h"

#include "base/hash.h"
#include "schedule/issue.h"

/* Even, as the memo keeps its answer in the lowest bit. */
static uint64_t kind_of(const Machine *machine, const Node *node)
{
    Ports ports = {0};
    uint64_t words[(sizeof ports + 7) / 8] = {0}, kind = hash_scramble(node->slots);

    ports_add(&ports, op_info(machine, &node->op));
    memcpy(words, &ports, sizeof ports);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        kind = hash_scramble(kind + words[i] + 1);
    return kind << 1;
}

Fitter fitter_create(Arena *arena, const Graph *graph, uint64_t *memo)
{
    Fitter fitter = {.graph = graph, .kind = NEW_RAW(arena, uint64_t, graph->nodes.count)};

    fitter.memo = memo;
    for (uint32_t node = 0; node < graph->nodes.count; node++)
        fitter.kind[node] = kind_of(graph->machine, &graph->nodes.at[node]);
    return fitter;
}

bool row_try(const Fitter *fitter, const Row *row, uint32_t node, unsigned without)
{
    const Node *nodes = fitter->graph->nodes.at;
    const Machine *machine = fitter->graph->machine;
    Issue issue;

    issue_start(machine, &issue);
    for (uint32_t i = 0; i < row->count; i++)
        if (!(without >> i & 1))
            issue_put(machine, &issue, &nodes[row->node[i]]);
    return issue_bytes_with(machine, &issue, &nodes[node]) != 0;
}
