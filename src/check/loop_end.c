/* The rule loop-end: where a zero-overhead loop may end. */
#include "check/checker.h"

/* The first block that starts at a label or after it. */
static BlockId block_from(const Program *program, const Symbol *label)
{
    if (label->kind == SYMBOL_CODE && label->block != NONE)
        return label->block;
    return first_block_from(program, label->span.begin);
}

static void report_label(const Checker *checker, const Bundle *bundle, const Op *loop,
                         const char *fault)
{
    const Symbol *label = &checker->program->symbols.at[loop->symbol];
    Diagnostic *diagnostic = checker_open(checker, RULE_LOOP_END, bundle, loop->span);

    if (!diagnostic)
        return;
    CHECKER_SAY(checker, diagnostic, "'%s' %s", checker_name(checker, loop), fault);
    if (label->span.end > label->span.begin)
        CHECKER_NOTE(checker, diagnostic, label->span, "its end label is here");
}

static void check_last_bundle(const Checker *checker, const Bundle *last, const Op *loop)
{
    const Op *ops = bundle_ops(checker->program, last);

    for (const Op *op = ops; op < ops + last->op_count; op++) {
        if (!op_has(checker->machine, op, TRAIT_NOT_LAST))
            continue;
        Diagnostic *diagnostic = checker_open(checker, RULE_LOOP_END, last, op->span);
        if (!diagnostic)
            return;
        CHECKER_SAY(checker, diagnostic, "'%s' cannot end the body of '%s'; put a nop after it",
                    checker_name(checker, op), checker_name(checker, loop));
        CHECKER_NOTE(checker, diagnostic, loop->span, "the loop starts here");
        return;
    }
}

void check_loop_end(const Checker *checker, BlockId id, const Op *loop)
{
    const Program *program = checker->program;
    const Block *block = &program->blocks.at[id];
    const Bundle *bundle = block_last_bundle(program, block);

    if (loop->symbol == NONE || loop->imm[0] != 0)
        return;
    const Symbol *label = &program->symbols.at[loop->symbol];
    if (label->kind != SYMBOL_CODE && label->kind != SYMBOL_DATA)
        return;
    if (label->section != block->section) {
        report_label(checker, bundle, loop, "ends in another section");
        return;
    }
    BlockId end = block_from(program, label);
    if (end <= id) {
        report_label(checker, bundle, loop, "points backward: its end label must follow its body");
        return;
    }
    while (program->blocks.at[end - 1].section != block->section)
        end--;
    const Block *last = &program->blocks.at[end - 1];
    /* Data or padding before the label may spell the body's real last instruction. */
    if (label->value != last->address + block_bytes(program, last))
        return;
    if (last == block)
        report_label(checker, bundle, loop, "has an empty body");
    else
        check_last_bundle(checker, block_last_bundle(program, last), loop);
}
