#include "program/program.h"

const Op *block_control(const Program *program, const Block *block)
{
    const Bundle *last = block_last_bundle(program, block);
    const Op *ops = bundle_ops(program, last);

    for (unsigned i = 0; i < last->op_count; i++)
        if (op_has(program->machine, &ops[i], TRAIT_CONTROL))
            return &ops[i];
    return NULL;
}

OpId block_op_written_at(const Program *program, const Block *block, Span span)
{
    OpId low = block_first_op(program, block),
         high = span.end > span.begin ? block_end_op(program, block) : low;

    while (low < high) {
        const OpId middle = low + (high - low) / 2;

        if (program->ops.at[middle].span.begin == span.begin)
            return middle;
        if (program->ops.at[middle].span.begin < span.begin)
            low = middle + 1;
        else
            high = middle;
    }
    return NONE;
}

uint32_t block_bytes(const Program *program, const Block *block)
{
    uint32_t bytes = 0;

    for (uint32_t i = 0; i < block->bundle_count; i++)
        bytes += block_bundles(program, block)[i].bytes;
    return bytes;
}

BlockId block_holding(const Program *program, uint32_t offset)
{
    BlockId low = 0, high = program->blocks.count;

    while (high - low > 1) {
        const BlockId middle = low + (high - low) / 2;

        *(block_bundles(program, &program->blocks.at[middle])->span.begin <= offset ? &low
                                                                                    : &high) =
            middle;
    }
    return low;
}

uint32_t block_first_annotation(const Program *program, BlockId block)
{
    uint32_t low = 0, high = program->annotations.count;

    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;

        if (program->annotations.at[middle].block < block)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const Annotation *block_annotation(const Program *program, BlockId block, AnnotationKind kind)
{
    for (uint32_t i = block_first_annotation(program, block);
         i < program->annotations.count && program->annotations.at[i].block == block; i++)
        if (program->annotations.at[i].kind == kind && !program->annotations.at[i].for_function)
            return &program->annotations.at[i];
    return NULL;
}

const char *function_name(const Program *program, FunctionId function)
{
    const SymbolId symbol = program->functions.at[function].symbol;

    return symbol == NONE ? "(top)" : program->symbols.at[symbol].name;
}

uint32_t first_aside_from(const Program *program, uint32_t offset)
{
    uint32_t low = 0, high = program->asides.count;

    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;

        if (program->asides.at[middle].span.begin < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
