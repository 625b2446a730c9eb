/* Cuts the bundles into blocks and functions, and names them. */
#include "base/bisect.h"
#include "read/reader.h"

BlockId block_of_bundle(const Program *program, BundleId bundle)
{
    BlockId after;

    BISECT(after, program->blocks.count, program->blocks.at[after].first_bundle <= bundle);
    return after ? after - 1 : 0;
}

typedef struct {
    Reader *reader;
    BlockId *open;       /* By section: the block that would fall into its next, or NONE. */
    uint32_t next_start; /* Into Reader.function_starts. */
    uint8_t previous;    /* The flags of the last bundle. */
} Cutter;

static void start_block(Cutter *cutter, BundleId id, uint16_t section, uint32_t address)
{
    Reader *reader = cutter->reader;
    Program *program = reader->program;
    const BlockId number = program->blocks.count;
    const uint8_t flags = program->bundles.at[id].flags;
    bool entry = number == 0;

    for (; cutter->next_start < reader->function_starts.count &&
           reader->function_starts.at[cutter->next_start] == id;
         cutter->next_start++)
        entry = true;
    if (entry)
        VEC_PUSH(reader->arena, program->functions,
                 (Function){.symbol = NONE, .first_block = number});
    program->functions.at[program->functions.count - 1].block_count++;
    /* The data may be instructions that the assembler does not know. */
    entry |= flags & BUNDLE_ENTRY || cutter->open[section] == NONE;
    if (cutter->open[section] != NONE)
        program->blocks.at[cutter->open[section]].next = number;
    cutter->open[section] = number;
    VEC_PUSH(
        reader->arena, program->blocks,
        (Block){id, 0, NONE, NONE, NONE, program->functions.count - 1, NONE, address, section,
                (uint16_t)((entry ? BLOCK_ENTRY : 0) | (flags & BUNDLE_CALLED ? BLOCK_CALLED : 0) |
                           (flags & BUNDLE_PROTECTED ? BLOCK_PROTECTED : 0))});
}

static void cut_mark(Cutter *cutter, const Mark *mark)
{
    Program *program = cutter->reader->program;
    const BundleId end = mark_end(cutter->reader, mark);
    uint32_t address = mark_code_address(mark);
    uint8_t previous = cutter->previous;

    if (mark_holds_data(mark))
        cutter->open[mark->section] = NONE;
    for (BundleId id = mark->bundle; id < end; id++) {
        Bundle *bundle = &program->bundles.at[id];
        const uint8_t flags = bundle->flags;

        if ((flags & BUNDLE_LEADS) | (previous & BUNDLE_CONTROL) |
            ((flags ^ previous) & BUNDLE_PROTECTED))
            start_block(cutter, id, mark->section, address);
        bundle->flags = flags & (BUNDLE_BRACED | BUNDLE_INVALID);
        address += bundle->bytes;
        previous = flags;
    }
    cutter->previous = previous;
}

/* Of a function's names, the one that other files call it by. */
static unsigned name_rank(const Symbol *symbol)
{
    return (symbol->flags & SYMBOL_GLOBAL ? 1U : 0) + (symbol->flags & SYMBOL_FUNCTION ? 2U : 0);
}

static void name_block(Reader *reader, SymbolId id, BlockId number)
{
    Program *program = reader->program;
    Symbol *symbol = reader_symbol(reader, id);
    Block *block = &program->blocks.at[number];
    Function *function = &program->functions.at[block->function];

    symbol->block = number;
    if (block->label == NONE && !label_is_aside(reader, id))
        block->label = id;
    if (name_rank(symbol) >
        (function->symbol == NONE ? 0 : name_rank(reader_symbol(reader, function->symbol))))
        function->symbol = id;
}

/* Adds the other asides that start before `offset`, but not those that were withdrawn. */
static void copy_asides(Reader *reader, const Aside **next, const Aside *end, uint32_t offset)
{
    for (; *next != end && (*next)->span.begin < offset; ++*next)
        if (span_length((*next)->span))
            VEC_PUSH(reader->arena, reader->program->asides, **next);
}

static void name_blocks(Reader *reader)
{
    Program *program = reader->program;
    const Aside *aside = reader->asides.at, *end = aside ? aside + reader->asides.count : NULL;
    BlockId cursor = 0;

    for (uint32_t i = 0; i < reader->marks.count; i++) {
        const Mark *mark = &reader->marks.at[i];

        if (mark->kind != MARK_LABEL || reader->names.at[mark->value].bundle == NONE)
            continue;
        const Name *name = &reader->names.at[mark->value];
        while (cursor + 1 < program->blocks.count &&
               program->blocks.at[cursor + 1].first_bundle <= mark->bundle)
            cursor++;
        const BlockId block =
            name->bundle == mark->bundle ? cursor : block_of_bundle(program, name->bundle);
        const Span span = reader_symbol(reader, mark->value)->span;
        if (program->blocks.at[block].first_bundle == name->bundle) {
            name_block(reader, mark->value, block);
        } else if (reader->options->keep_asides) {
            copy_asides(reader, &aside, end, span.begin);
            VEC_PUSH(reader->arena, program->asides,
                     (Aside){span, name->uses & USE_FRAME ? ASIDE_CFI : ASIDE_LABEL});
        }
    }
    copy_asides(reader, &aside, end, NONE);
}

void blocks_build(Reader *reader)
{
    Program *program = reader->program;
    Cutter cutter = {reader, NEW_RAW(reader->scratch, BlockId, reader->sections.count), 0,
                     BUNDLE_CONTROL};

    memset(cutter.open, 0xff, reader->sections.count * sizeof *cutter.open);
    for (uint32_t i = 0; i < reader->marks.count; i++) {
        mark_prefetch(reader, i);
        cut_mark(&cutter, &reader->marks.at[i]);
    }
    for (BlockId id = program->blocks.count, end = program->bundles.count; id-- > 0;) {
        program->blocks.at[id].bundle_count = end - program->blocks.at[id].first_bundle;
        end = program->blocks.at[id].first_bundle;
    }
    name_blocks(reader);
}
