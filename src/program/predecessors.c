#include "program/predecessors.h"

Predecessors predecessors_within(Arena *arena, const Program *program, BlockId first,
                                 uint32_t count)
{
    Predecessors result = {.first = NEW(arena, uint32_t, (size_t)count + 1)};
    BlockId successors[SUCCESSOR_LIMIT];

    for (BlockId id = 0; id < count; id++)
        for (unsigned i = block_successors(&program->blocks.at[first + id], successors); i-- > 0;)
            if (successors[i] - first < count)
                result.first[successors[i] - first]++;
    for (BlockId id = 0; id < count; id++)
        result.first[id + 1] += result.first[id];
    result.blocks = NEW_RAW(arena, BlockId, result.first[count]);
    for (BlockId id = count; id-- > 0;)
        for (unsigned i = block_successors(&program->blocks.at[first + id], successors); i-- > 0;)
            if (successors[i] - first < count)
                result.blocks[--result.first[successors[i] - first]] = id;
    return result;
}
