#include "schedule/finish.h"

#include "program/chains.h"
#include "program/predecessors.h"

static bool may_change(const Block *block)
{
    return !(block->flags & BLOCK_PROTECTED);
}

static bool may_grow(const Pass *pass, BlockId id)
{
    return may_change(&pass->program->blocks.at[id]) && !(pass->tight && pass->tight[id]);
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

        if (*from < id && may_grow(pass, *from) && block->loop_head == NONE &&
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

/* The comments above a bundle stay with it: a `trips` must directly precede its loop. */
static Edit bubbles_before(const Pass *pass, BundleId bundle, uint32_t count)
{
    const Program *program = pass->program;
    uint32_t at = program->bundles.at[bundle].span.begin;

    for (uint32_t id = first_aside_from(program, at); id-- > 0;) {
        const Aside *aside = &program->asides.at[id];

        if (aside->kind > ASIDE_LOC || !aside_introduces(program, aside, at))
            break;
        at = aside->span.begin;
    }
    return edit_before(pass->arena, &program->source, at, nop_lines(pass, count));
}

static Edit bubbles_at_end(const Pass *pass, BlockId id, uint32_t count)
{
    const Block *block = &pass->program->blocks.at[id];
    const BundleId last = block->first_bundle + block->bundle_count - 1;

    return block_control(pass->program, block)
               ? bubbles_before(pass, last, count)
               : edit_after_bundle(pass->arena, pass->program, last, nop_lines(pass, count));
}

Edits finish_bubbles(const Pass *pass, const Timing *timing, bool on_edges)
{
    const Program *program = pass->program;
    const Predecessors predecessors = predecessors_find(pass->arena, program);
    Edits edits = {0};

    for (BlockId id = 0; id < program->blocks.count; id++) {
        const Block *block = &program->blocks.at[id];

        for (uint32_t i = 0; i < block->bundle_count && may_grow(pass, id); i++) {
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
                         bubbles_before(pass, block->first_bundle + i, stall.cycles));
        }
    }
    return edits;
}

/* `rules` is a set of RULE_BITs. */
static const char *annotation(Arena *arena, const char *keyword, uint32_t rules)
{
    Text text = {.arena = arena};

    text_printf(&text, "# flixsched: %s", keyword);
    for (uint32_t rest = rules; rest; rest &= rest - 1)
        text_printf(&text, "%s %s", rest == rules ? "" : ",", rule_name((Rule)__builtin_ctz(rest)));
    return text_string(&text);
}

/* Protected code stays byte for byte, so its hazards are accepted on a last line. */
static Edit allow_protected(Arena *arena, const Source *source, uint32_t rules)
{
    const char *line =
        arena_printf(arena, "%s\t%s\n", source->text[source->size - 1] == '\n' ? "" : "\n",
                     annotation(arena, "allow-protected", rules));

    return (Edit){{source->size, source->size}, line, (uint32_t)strlen(line)};
}

Edits finish_allow(const Pass *pass, const Timing *timing)
{
    const Program *program = pass->program;
    const Territory all = {0, program->blocks.count, 0, program->bundles.count};
    const Clashes clashes = chains_find_clashes(pass->arena, program, &all);
    bool *clashing = NEW(pass->arena, bool, program->bundles.count);
    const char *comments[RULE_BIT(RULE_STALL + 1)] = {NULL};
    uint32_t in_protected = 0;
    Edits edits = {0};

    for (uint32_t i = 0; i < clashes.count; i++)
        clashing[clashes.at[i].bundle] = true;
    for (BlockId id = 0; id < program->blocks.count; id++) {
        const Block *block = &program->blocks.at[id];

        for (uint32_t i = 0; i < block->bundle_count; i++) {
            const BundleId bundle = block->first_bundle + i;
            const Stall stall = timing_stall(timing, bundle);
            const uint32_t rules = ((stall.cycles ? RULE_BIT(stall.rule) : 0) |
                                    (clashing[bundle] ? RULE_BIT(RULE_H5) : 0)) &
                                   ~(uint32_t)program->bundles.at[bundle].allowed;

            if (!may_change(block))
                in_protected |= rules;
            else if (rules) {
                if (!comments[rules])
                    comments[rules] = annotation(pass->arena, "allow", rules);
                VEC_PUSH(pass->arena, edits,
                         edit_remark(pass->arena, program, bundle, comments[rules]));
            }
        }
    }
    if (in_protected)
        VEC_PUSH(pass->arena, edits, allow_protected(pass->arena, &program->source, in_protected));
    return edits;
}
