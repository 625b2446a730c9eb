#include "schedule/finish.h"

#include "program/chains.h"
#include "program/predecessors.h"
#include "schedule/serial.h"

static bool may_change(const Block *block)
{
    return !(block->flags & BLOCK_PROTECTED);
}

/* Narrow forms stay, as any assembler takes them. */
static OpcodeId serial_form(const Machine *machine, const Op *op)
{
    const Opcode *info = op_info(machine, op);

    return op->opcode == OPCODE_UNKNOWN || info->form[FORM_NARROW] == op->opcode
               ? op->opcode
               : info->form[FORM_PLAIN];
}

static bool is_serial(const Program *program, const Block *block)
{
    for (uint32_t i = 0; i < block->bundle_count; i++) {
        const Bundle *bundle = &block_bundles(program, block)[i];
        const Op *op = bundle_ops(program, bundle);

        if ((bundle->flags & BUNDLE_BRACED) || serial_form(program->machine, op) != op->opcode)
            return false;
    }
    return true;
}

static Edit serial_block(Arena *arena, const Program *program, BlockId id)
{
    const Machine *machine = program->machine;
    const Block *block = &program->blocks.at[id];
    VEC(Packet) packets = {0};
    Sequence sequence;

    for (uint32_t i = 0; i < block->bundle_count; i++) {
        const Bundle *bundle = &block_bundles(program, block)[i];
        const Op *written = bundle_ops(program, bundle), *ops = sequence.ops;
        const unsigned slots = MIN(bundle->op_count, SEQUENCE_LIMIT);

        serial_sequence(machine, written, slots, false, &sequence);
        /* The block pass leaves such a knot only where it knows the accesses to be apart. */
        if (sequence_has_knot(&sequence))
            serial_sequence(machine, written, slots, true, &sequence);
        const unsigned count = MAX(1, sequence.op_count);
        if (sequence.op_count == 0)
            ops = written;
        VEC_RESERVE(arena, packets, count);
        for (uint32_t k = 0; k < count; k++) {
            Packet *packet = &packets.at[packets.count++];

            packet->op[0] = op_with_opcode(machine, &ops[k], serial_form(machine, &ops[k]));
            packet->count = 1;
            packet->format = NO_FORMAT;
            packet->label = NULL;
        }
    }
    return print_block(arena, program, id, packets.at, packets.count);
}

Edits finish_serial(const Pass *pass)
{
    const Program *program = pass->program;
    Arena *scratch = arena_child(pass->arena);
    Edits edits = {0};

    for (BlockId id = 0; id < program->blocks.count; id++) {
        if (!may_change(&program->blocks.at[id]) || is_serial(program, &program->blocks.at[id]))
            continue;
        Edit edit = serial_block(scratch, program, id);
        edit.text = arena_copy(pass->arena, edit.text, edit.length, 1);
        VEC_PUSH(pass->arena, edits, edit);
        arena_reset(scratch);
    }
    return edits;
}

static bool is_loop_header(const Predecessors *predecessors, BlockId id)
{
    PREDECESSOR_EACH (from, predecessors, id)
        if (*from >= id)
            return true;
    return false;
}

/* The last block before a loop that has room for nops after the producer, or NONE. */
static BlockId block_before_loop(const Pass *pass, const Predecessors *predecessors, BlockId id,
                                 OpId producer)
{
    const Program *program = pass->program;

    if (producer >= block_first_op(program, &program->blocks.at[id]) ||
        !is_loop_header(predecessors, id))
        return NONE;
    BlockId found = NONE;
    PREDECESSOR_EACH (from, predecessors, id) {
        const Block *block = &program->blocks.at[*from];

        if (*from < id && may_change(block) && block->loop_head == NONE &&
            producer < block_end_op(program, block) &&
            (!block_control(program, block) ||
             producer < block_last_bundle(program, block)->first_op))
            found = MIN(found, *from);
    }
    return found;
}

static const char *nop_lines(const Pass *pass, uint32_t count)
{
    const Machine *machine = pass->program->machine;
    Text text = {.arena = pass->arena};

    while (count-- > 0)
        text_printf(&text, "\t%s\n", opcode_name(machine, machine->nop));
    return text_string(&text);
}

static Edit bubbles_at_end(const Pass *pass, BlockId id, uint32_t count)
{
    const Block *block = &pass->program->blocks.at[id];
    const BundleId last = block->first_bundle + block->bundle_count - 1;

    return (block_control(pass->program, block) ? edit_before_bundle : edit_after_bundle)(
        pass->arena, pass->program, last, nop_lines(pass, count));
}

Edits finish_bubbles(const Pass *pass, const Timing *timing, bool on_edges)
{
    const Program *program = pass->program;
    const Predecessors predecessors = predecessors_find(pass->arena, program);
    Edits edits = {0};

    for (BlockId id = 0; id < program->blocks.count; id++) {
        const Block *block = &program->blocks.at[id];

        for (uint32_t i = 0; i < block->bundle_count && may_change(block); i++) {
            const Stall stall = timing_stall(timing, block->first_bundle + i);
            const BlockId before = stall.cycles && on_edges
                                       ? block_before_loop(pass, &predecessors, id, stall.producer)
                                       : NONE;

            if (before != NONE) {
                VEC_PUSH(pass->arena, edits, bubbles_at_end(pass, before, stall.cycles));
                break;
            }
            if (stall.cycles)
                VEC_PUSH(pass->arena, edits,
                         edit_before_bundle(pass->arena, program, block->first_bundle + i,
                                            nop_lines(pass, stall.cycles)));
        }
    }
    return edits;
}

Edits finish_allow(const Pass *pass, const Timing *timing)
{
    const Program *program = pass->program;
    const Territory all = {0, program->blocks.count, 0, program->bundles.count};
    const Clashes clashes = chains_find_clashes(pass->arena, program, &all);
    bool *clashing = NEW(pass->arena, bool, program->bundles.count);
    const char *comments[RULE_STALL + 1];
    Edits edits = {0};

    for (unsigned rule = 0; rule <= RULE_STALL; rule++)
        comments[rule] = arena_printf(pass->arena, "# flixsched: allow %s", rule_name(rule));
    for (uint32_t i = 0; i < clashes.count; i++)
        clashing[clashes.at[i].bundle] = true;
    for (BlockId id = 0; id < program->blocks.count; id++) {
        const Block *block = &program->blocks.at[id];

        for (uint32_t i = 0; i < block->bundle_count && may_change(block); i++) {
            const BundleId bundle = block->first_bundle + i;
            const Stall stall = timing_stall(timing, bundle);
            const uint32_t rules = ((stall.cycles ? RULE_BIT(stall.rule) : 0) |
                                    (clashing[bundle] ? RULE_BIT(RULE_H5) : 0)) &
                                   ~(uint32_t)program->bundles.at[bundle].allowed;

            if (!rules)
                continue;
            const char *comment = comments[__builtin_ctz(rules)];
            if (rules & (rules - 1))
                comment =
                    arena_printf(pass->arena, "%s, %s", comments[stall.rule], rule_name(RULE_H5));
            VEC_PUSH(pass->arena, edits, edit_remark(pass->arena, program, bundle, comment));
        }
    }
    return edits;
}
