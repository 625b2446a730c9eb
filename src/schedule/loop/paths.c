#include "schedule/loop/paths.h"

Paths paths_create(Arena *arena, uint32_t count)
{
    const uint32_t width = (count + LANES - 1) / LANES * LANES;
    const Paths paths = {count, width, NEW_RAW(arena, int32_t, (size_t)count * width)};

    for (size_t i = 0; i < whole_lanes((size_t)count * width); i++)
        paths.length[i] = NO_PATH;
    return paths;
}

bool paths_add(Paths *paths, uint32_t from, uint32_t to, int32_t gap)
{
    const int32_t *onward = paths_row(paths, to);

    if (gap <= paths_row(paths, from)[to])
        return true;
    if (gap + onward[from] > 0)
        return false;
    for (uint32_t node = 0; node < paths->count; node++) {
        int32_t *row = paths_row(paths, node);

        if (row[from] + gap > row[to] && row[from] > NO_PATH / 2)
            times_raise(row, onward, row[from] + gap, paths->width);
    }
    return true;
}

/* One sweep follows the edges that lead forward in the body, which are most of them. */
Paths paths_find(Arena *arena, const Problem *problem, int32_t interval)
{
    const Edge *edges = problem->graph.edges.at, *end = edges + problem->graph.edges.count;
    Paths paths = paths_create(arena, problem->steps.count);

    for (uint32_t node = 0; node < paths.count; node++)
        paths_row(&paths, node)[node] = 0;
    for (const Edge *edge = end; edge-- > edges;)
        if (edge->to > edge->from)
            times_raise(paths_row(&paths, edge->from), paths_row(&paths, edge->to),
                        edge_gap(edge, interval), paths.width);
    for (const Edge *edge = edges; edge < end; edge++)
        if (edge->to < edge->from)
            paths_add(&paths, edge->from, edge->to, edge_gap(edge, interval));
    return paths;
}

void paths_copy(Paths *copy, const Paths *paths)
{
    memcpy(copy->length, paths->length,
           (size_t)paths->count * paths->width * sizeof *paths->length);
}

void paths_reverse(Paths *reversed, const Paths *paths)
{
    const size_t count = paths->count, width = paths->width;
    const int32_t *restrict length = paths->length;
    int32_t *restrict turned = reversed->length;

    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b < count; b++)
            turned[b * width + a] = length[a * width + b];
}

void paths_keep_cycles(Paths *paths)
{
    for (uint32_t a = 0; a < paths->count; a++)
        for (uint32_t b = 0; b < a; b++)
            if (!paths_circle(paths, a, b))
                paths_row(paths, a)[b] = paths_row(paths, b)[a] = NO_PATH;
}
