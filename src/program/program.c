#include "program/program.h"

#include "base/bisect.h"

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
    const OpId first = block_first_op(program, block);
    const uint32_t count = span.end > span.begin ? block_end_op(program, block) - first : 0;
    const Op *ops = program->ops.at + first;
    uint32_t at;

    BISECT(at, count, ops[at].span.begin < span.begin);
    return at < count && ops[at].span.begin == span.begin ? first + at : NONE;
}

uint32_t block_bytes(const Program *program, const Block *block)
{
    uint32_t bytes = 0;

    for (uint32_t i = 0; i < block->bundle_count; i++)
        bytes += block_bundles(program, block)[i].bytes;
    return bytes;
}

BlockId first_block_from(const Program *program, uint32_t offset)
{
    BlockId id;

    BISECT(id, program->blocks.count,
           block_bundles(program, &program->blocks.at[id])->span.begin < offset);
    return id;
}

BlockId block_holding(const Program *program, uint32_t offset)
{
    BlockId after;

    BISECT(after, program->blocks.count,
           block_bundles(program, &program->blocks.at[after])->span.begin <= offset);
    return after ? after - 1 : 0;
}

const Annotation *block_annotation(const Program *program, BlockId block, AnnotationKind kind)
{
    const Annotation *annotations = program->annotations.at;
    uint32_t at;

    BISECT(at, program->annotations.count, annotations[at].block < block);
    for (; at < program->annotations.count && annotations[at].block == block; at++)
        if (annotations[at].kind == kind && !annotations[at].for_function)
            return &annotations[at];
    return NULL;
}

bool op_loads_literal(const Program *program, const Op *op)
{
    const Opcode *info = op_info(program->machine, op);

    return info->action == ACTION_LOAD && op->symbol != NONE &&
           info->operand[info->memory.base_operand].kind == OPERAND_LABEL &&
           program->symbols.at[op->symbol].kind == SYMBOL_LITERAL;
}

bool function_is_global(const Program *program, const Function *function)
{
    const unsigned both = SYMBOL_GLOBAL | SYMBOL_FUNCTION;

    return function->symbol != NONE && (program->symbols.at[function->symbol].flags & both) == both;
}

const char *function_name(const Program *program, FunctionId function)
{
    const SymbolId symbol = program->functions.at[function].symbol;

    return symbol == NONE ? "(top)" : program->symbols.at[symbol].name;
}

uint32_t first_aside_from(const Program *program, uint32_t offset)
{
    uint32_t at;

    BISECT(at, program->asides.count, program->asides.at[at].span.begin < offset);
    return at;
}
