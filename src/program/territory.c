#include "program/territory.h"

enum { WORTHWHILE_BUNDLES = 1024 };

/* Marks where territories may start: at blocks that no edge passes over. */
static bool *find_borders(Arena *arena, const Program *program, bool whole_functions)
{
    const Block *blocks = program->blocks.at;
    bool *border = NEW(arena, bool, program->blocks.count);
    BlockId successors[SUCCESSOR_LIMIT], highest = 0, lowest = NONE;

    for (BlockId id = 0; id < program->blocks.count; id++) {
        border[id] =
            id > highest && (!whole_functions || blocks[id].function != blocks[id - 1].function);
        for (unsigned i = block_successors(&blocks[id], successors); i-- > 0;)
            highest = MAX(highest, successors[i]);
    }
    for (BlockId id = program->blocks.count; id-- > 0;) {
        lowest = MIN(MIN(lowest, blocks[id].next), MIN(blocks[id].target, blocks[id].loop_head));
        border[id] &= lowest >= id;
    }
    return border;
}

static Territories cut(Arena *arena, const Program *program, bool whole_functions)
{
    const bool *border = find_borders(arena, program, whole_functions);
    Territories territories = {0};
    Territory open = {0};

    for (BlockId id = 0; id < program->blocks.count; id++) {
        const Block *block = &program->blocks.at[id];

        if (border[id] && open.bundle_count >= WORTHWHILE_BUNDLES) {
            VEC_PUSH(arena, territories, open);
            open = (Territory){.first_block = id, .first_bundle = block->first_bundle};
        }
        open.block_count++;
        open.bundle_count = block->first_bundle + block->bundle_count - open.first_bundle;
    }
    if (open.block_count)
        VEC_PUSH(arena, territories, open);
    return territories;
}

Territories territories_find(Arena *arena, const Program *program)
{
    return cut(arena, program, true);
}

Territories territories_find_finer(Arena *arena, const Program *program)
{
    return cut(arena, program, false);
}
