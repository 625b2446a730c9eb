/* The rule budget: the cycles that the user allows a loop or a function. */
#include "check/checker.h"

#include "program/loops.h"

static Span block_start(const Program *program, BlockId block)
{
    return block_bundles(program, &program->blocks.at[block])->span;
}

static void note_path(const Checker *checker, Diagnostic *diagnostic, Path path, const char *what)
{
    const Program *program = checker->program;
    const Block *last = &program->blocks.at[path.blocks[path.count - 1]];

    CHECKER_NOTE(checker, diagnostic, block_start(program, path.blocks[0]), "the %s starts here",
                 what);
    CHECKER_NOTE(checker, diagnostic, block_last_bundle(program, last)->span, "and ends here");
}

static void check_function(const Checker *checker, const Loops *loops, const Annotation *budget)
{
    const Program *program = checker->program;

    if (loops->cycles <= budget->value)
        return;
    note_path(checker,
              diagnose(checker->diagnostics, RULE_BUDGET, SEVERITY_ERROR, &program->source,
                       budget->span,
                       "'%s' takes %u cycle%s on its longest path, over its budget of %u",
                       function_name(program, program->blocks.at[budget->block].function),
                       loops->cycles, plural(loops->cycles), budget->value),
              loops->path, "path");
}

/* The loop that starts at a block: where it is entered, or where its text begins. */
static const Loop *loop_starting_at(const Loops *loops, BlockId block)
{
    const LoopId id = loop_around(loops, block);

    if (id == NONE || (loops->at[id].header != block && loops->at[id].first != block))
        return NULL;
    return &loops->at[id];
}

static void check_loop(const Checker *checker, const Loops *loops, const Annotation *budget)
{
    const Source *source = &checker->program->source;
    const Loop *loop = loop_starting_at(loops, budget->block);

    if (!loop) {
        diagnose(checker->diagnostics, RULE_ANNOTATION, SEVERITY_ERROR, source, budget->span,
                 "a budget must stand before a loop or a function's first instruction");
        return;
    }
    const Rate rate = loop->rate;
    if (rate_ceiling(rate) <= budget->value)
        return;
    const char *each = rate.iterations == 1
                           ? "an iteration"
                           : arena_printf(checker->scratch, "every %u iterations", rate.iterations);
    note_path(checker,
              diagnose(checker->diagnostics, RULE_BUDGET, SEVERITY_ERROR, source, budget->span,
                       "the loop takes %u cycle%s %s, over its budget of %u", rate.cycles,
                       plural(rate.cycles), each, budget->value),
              loop->path, "longest iteration");
}

void check_budgets(const Checker *checker, FunctionId id)
{
    const Program *program = checker->program;
    const Function *function = &program->functions.at[id];
    Loops loops = {0};

    for (uint32_t i = 0; i < function->annotation_count; i++) {
        const Annotation *budget = &program->annotations.at[function->first_annotation + i];

        if (budget->kind != ANNOTATION_BUDGET)
            continue;
        if (!loops.around)
            loops = loops_find(checker->scratch, program, id);
        (budget->for_function ? check_function : check_loop)(checker, &loops, budget);
    }
}
