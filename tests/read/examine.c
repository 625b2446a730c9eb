#include "tests/read/examine.h"

#include "tests/read/describe.h"

static bool is_within(const Program *program, Span span)
{
    return span.begin <= span.end && span.end <= program->source.size;
}

static const char *bundle_fault(const Program *program)
{
    OpId next = 0;
    uint32_t end = 0;

    for (BundleId id = 0; id < program->bundles.count; id++) {
        const Bundle *bundle = &program->bundles.at[id];

        if (bundle->first_op != next || !bundle->op_count || !bundle->bytes)
            return "bundles do not tile the operations";
        if (!is_within(program, bundle->span) || bundle->span.begin < end)
            return "a bundle's span is out of order";
        next += bundle->op_count;
        end = bundle->span.end;
    }
    for (OpId id = 0; id < program->ops.count; id++)
        if (program->ops.at[id].flags >= 2 * OP_SCRATCH)
            return "an operation keeps one of the reader's own flags";
    return next == program->ops.count ? NULL : "an operation is in no bundle";
}

static const char *block_fault(const Program *program)
{
    BundleId next = 0;
    BlockId successors[SUCCESSOR_LIMIT];

    for (BlockId id = 0; id < program->blocks.count; id++) {
        const Block *block = &program->blocks.at[id];
        const Function *function = &program->functions.at[block->function];

        if (block->first_bundle != next || !block->bundle_count)
            return "blocks do not tile the bundles";
        if (id - function->first_block >= function->block_count)
            return "a block is outside its function";
        for (unsigned i = block_successors(block, successors); i-- > 0;)
            if (successors[i] >= program->blocks.count)
                return "an edge leads nowhere";
        for (OpId op = block_first_op(program, block);
             op < block_last_bundle(program, block)->first_op; op++)
            if (op_has(program->machine, &program->ops.at[op], TRAIT_CONTROL))
                return "a control transfer does not end its block";
        next += block->bundle_count;
    }
    return next == program->bundles.count ? NULL : "a bundle is in no block";
}

static const char *span_fault(const Program *program, const Diagnostics *diagnostics)
{
    for (uint32_t i = 0; i < diagnostics->kept.count; i++)
        if (!is_within(program, diagnostics->kept.at[i]->span))
            return "a diagnostic points outside the text";
    for (uint32_t i = 0; i < program->asides.count && !diagnostics->count[SEVERITY_ERROR]; i++)
        if (!is_within(program, program->asides.at[i].span) ||
            (i && program->asides.at[i].span.begin < program->asides.at[i - 1].span.end))
            return "asides overlap, or are out of order";
    return NULL;
}

const char *examine_text(Arena *arena, const char *text, size_t size)
{
    Text descriptions[2] = {{.arena = arena}, {.arena = arena}};

    for (unsigned way = 0; way < COUNT_OF(descriptions); way++) {
        const ReadOptions options = {.unknown_is_barrier = size % 2,
                                     .keep_asides = true,
                                     .keep_data = size / 2 % 2,
                                     .no_files = true,
                                     .jobs = 2,
                                     .grammar_only = way};
        Diagnostics diagnostics = {.arena = arena};
        const Program *program =
            read_program(arena, machine_builtin(), "any.s", text, size, &options, &diagnostics);
        const char *fault = bundle_fault(program);

        if (fault || (fault = block_fault(program)) || (fault = span_fault(program, &diagnostics)))
            return fault;
        describe_diagnostics(&diagnostics, program, &descriptions[way]);
        describe_program(program, &descriptions[way]);
    }
    return strcmp(text_string(&descriptions[0]), text_string(&descriptions[1])) != 0
               ? "the shortcut and the grammar disagree"
               : NULL;
}
