#include "check/checker.h"

const char *checker_name(const Checker *checker, const Op *op)
{
    if (!(op->flags & OP_SPELLED) && op->opcode != OPCODE_UNKNOWN)
        return opcode_name(checker->machine, op->opcode);
    const char *text = source_text(&checker->program->source, op->span) + op->span.begin;
    size_t length = 0;

    while (length < op->span.end - op->span.begin && !strchr(" \t\f\r/", text[length]))
        length++;
    return arena_string(checker->scratch, text, length);
}

bool checker_entered_by_abi(const Checker *checker, BlockId id)
{
    const Program *program = checker->program;
    const Block *block = &program->blocks.at[id];
    const Function *function = &program->functions.at[block->function];

    if (id == function->first_block)
        return !(block->flags & BLOCK_CALLED) ||
               (function->symbol != NONE &&
                (program->symbols.at[function->symbol].flags & SYMBOL_GLOBAL));
    if ((block->flags & BLOCK_ENTRY) || block->label == NONE || program->listing)
        return false;
    /* A named label that nothing leads to is a function that was not declared as one. */
    const Symbol *label = &program->symbols.at[block->label];
    return label->name[0] != '.' && !(label->flags & SYMBOL_NUMERIC);
}
