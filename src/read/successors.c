/* Where control goes from each block. On entry, `next` is whatever block follows in the section. */
#include "read/reader.h"

#include "program/relax.h"

static BlockId target_block(Reader *reader, const Op *op)
{
    const Opcode *info = op_info(reader->machine, op);

    if (!opcode_has_label(info) || op->symbol == NONE)
        return NONE;
    const int32_t offset = op->imm[info->immediate_count - 1];
    if (!offset)
        return reader_symbol(reader, op->symbol)->block;
    const BundleId bundle = bundle_at(reader, op->symbol, offset);
    return bundle == NONE ? NONE : block_of_bundle(reader->program, bundle);
}

/* The block that falls through to a loop's end label, or NONE. */
static BlockId loop_tail(Reader *reader, const Op *loop)
{
    const Program *program = reader->program;

    if (loop->symbol == NONE)
        return NONE;
    if (loop->imm[0]) {
        const BlockId after = target_block(reader, loop);

        return after == NONE || after == 0 ? NONE : after - 1;
    }
    const BundleId last = reader->names.at[loop->symbol].before;
    return last == NONE ? NONE : block_of_bundle(program, last);
}

static void close_loop(Reader *reader, BlockId id, const Op *loop)
{
    Block *blocks = reader->program->blocks.at;
    const BlockId head = blocks[id].next, tail = loop_tail(reader, loop);

    if (head == NONE)
        return;
    if (tail == NONE || tail < head || blocks[tail].section != blocks[id].section) {
        blocks[head].flags |= BLOCK_ENTRY;
        return;
    }
    /* Where two loops share an end, a block has room for only one of the ways back. */
    if (blocks[tail].loop_head != NONE) {
        blocks[blocks[tail].loop_head].flags |= BLOCK_ENTRY;
        blocks[tail].flags |= BLOCK_ESCAPES;
    }
    blocks[tail].loop_head = head;
}

static void link_block(Reader *reader, BlockId id)
{
    Block *block = &reader->program->blocks.at[id];
    const Op *control = block_control(reader->program, block);
    const Opcode *info = control ? op_info(reader->machine, control) : NULL;
    const Action action = info ? (Action)info->action : ACTION_NOP;
    const bool stops = action == ACTION_JUMP || action == ACTION_RETURN;
    bool escapes = !stops && block->next == NONE;

    if (action == ACTION_LOOP)
        close_loop(reader, id, control);
    if (action == ACTION_CALL && control->imm[0] && target_block(reader, control) != NONE)
        reader->program->blocks.at[target_block(reader, control)].flags |= BLOCK_CALLED;
    if (info && action != ACTION_CALL && action != ACTION_RETURN &&
        !(action == ACTION_LOOP && info->condition == CONDITION_NEVER)) {
        block->target = target_block(reader, control);
        escapes |= block->target == NONE;
    }
    if (stops)
        block->next = NONE;
    block->flags |= escapes ? BLOCK_ESCAPES : 0;
}

/* A block's last operation is two loads away, so each is asked for in its turn. */
PREFETCHER prefetch_control(const Program *program, BlockId id)
{
    if (id + 2 * PREFETCH_DISTANCE >= program->blocks.count)
        return;
    const Block *ahead = &program->blocks.at[id + PREFETCH_DISTANCE];
    __builtin_prefetch(block_last_bundle(program, ahead + PREFETCH_DISTANCE));
    __builtin_prefetch(bundle_ops(program, block_last_bundle(program, ahead)));
}

void edges_build(Reader *reader)
{
    const Program *program = reader->program;
    BlockId successors[SUCCESSOR_LIMIT];

    for (BlockId id = 0; id < program->blocks.count; id++) {
        const Block *block = &program->blocks.at[id];
        const Function *function = &program->functions.at[block->function];

        prefetch_control(program, id);
        link_block(reader, id);
        for (unsigned i = block_successors(block, successors); i-- > 0;)
            if (successors[i] - function->first_block >= function->block_count)
                program->blocks.at[successors[i]].flags |= BLOCK_ENTRY;
    }
}
