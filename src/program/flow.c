/* Blocks are swept once in the order of the text; one that changes behind the sweep is redone at
 * once. A block is stepped only when its state has changed, so deep nests cost nothing extra. */
#include "program/flow.h"

typedef enum Progress { UNREACHED, CHANGED, SETTLED } Progress;

typedef struct Solver {
    const Flow *flow;
    void *context;
    const Block *blocks;
    BlockId first;
    char *states;
    void *state;
    uint8_t *progress;
    uint32_t *behind, behind_count;
    uint32_t count, swept;
} Solver;

static void arrive(Solver *solver, uint32_t index)
{
    void *into = solver->states + index * solver->flow->state_size;

    if (solver->progress[index] == UNREACHED)
        memcpy(into, solver->state, solver->flow->state_size);
    else if (!solver->flow->join(into, solver->state) || solver->progress[index] == CHANGED)
        return;
    solver->progress[index] = CHANGED;
    if (index < solver->swept)
        solver->behind[solver->behind_count++] = index;
}

static void start_at(Solver *solver, uint32_t index)
{
    solver->flow->start(solver->context, solver->first + index, solver->state);
    arrive(solver, index);
}

static void settle(Solver *solver)
{
    const size_t size = solver->flow->state_size;

    while (solver->behind_count) {
        const uint32_t index = solver->behind[--solver->behind_count];
        BlockId successors[SUCCESSOR_LIMIT];

        solver->progress[index] = SETTLED;
        memcpy(solver->state, solver->states + index * size, size);
        solver->flow->step(solver->context, solver->first + index, solver->state);
        for (unsigned i = block_successors(&solver->blocks[index], successors); i-- > 0;)
            if (successors[i] - solver->first < solver->count)
                arrive(solver, successors[i] - solver->first);
    }
}

void *flow_solve(Arena *arena, const Program *program, const Territory *territory, const Flow *flow,
                 void *context)
{
    const uint32_t count = territory->block_count;
    Solver solver = {.flow = flow,
                     .context = context,
                     .blocks = &program->blocks.at[territory->first_block],
                     .first = territory->first_block,
                     .count = count,
                     .states = arena_raw(arena, count, flow->state_size),
                     .state = arena_raw(arena, 1, flow->state_size),
                     .progress = NEW(arena, uint8_t, count),
                     .behind = NEW_RAW(arena, uint32_t, count)};

    for (uint32_t index = 0; index < count; index++) {
        if (solver.blocks[index].flags & BLOCK_ENTRY)
            start_at(&solver, index);
        solver.swept++;
        if (solver.progress[index] == CHANGED)
            solver.behind[solver.behind_count++] = index;
        settle(&solver);
    }
    for (uint32_t index = 0; index < count; index++) {
        if (solver.progress[index] == UNREACHED)
            start_at(&solver, index);
        settle(&solver);
    }
    return solver.states;
}
