/* Finds what each annotation applies to, and completes the asides. */
#include "base/bisect.h"
#include "read/reader.h"

#include <stdlib.h>

/* The first bundle that ends after an offset. */
static BundleId bundle_reaching(const Program *program, uint32_t offset)
{
    BundleId id;

    BISECT(id, program->bundles.count, program->bundles.at[id].span.end <= offset);
    return id;
}

static bool is_inside(const Program *program, const Remark *remark)
{
    return remark->bundle < program->bundles.count &&
           program->bundles.at[remark->bundle].span.begin < remark->span.begin;
}

static void place_allow(Reader *reader, const Remark *remark)
{
    const Program *program = reader->program;
    Bundle *bundles = program->bundles.at;
    BundleId first = remark->bundle, end = remark->bundle;

    /* Back over the bundles on its line, as far as one that has this allowance already. */
    while (!is_inside(program, remark) && first &&
           bundles[first - 1].span.end > remark->line_begin) {
        if (!(remark->value & ~(uint32_t)bundles[--first].allowed))
            break;
    }
    if (first == end && end++ == program->bundles.count) {
        READ_ERROR(reader, RULE_ANNOTATION, remark->span, "no instruction follows this annotation");
        return;
    }
    while (first < end)
        bundles[first++].allowed |= (uint16_t)remark->value;
}

static bool starts_loop(const Program *program, const Bundle *bundle)
{
    for (unsigned i = 0; i < bundle->op_count; i++)
        if (op_info(program->machine, bundle_ops(program, bundle) + i)->action == ACTION_LOOP)
            return true;
    return false;
}

/* Returns whether it ends a block, and so must not travel with an operation. */
static bool place_marker(Reader *reader, Remark *remark)
{
    const Program *program = reader->program;
    const bool counts = remark->kind == REMARK_TRIPS || remark->kind == REMARK_BUDGET;
    const bool switches = remark->kind == REMARK_OFF || remark->kind == REMARK_ON;

    if (remark->bundle == program->bundles.count) {
        if (!switches)
            READ_ERROR(reader, RULE_ANNOTATION, remark->span,
                       "no instruction follows this annotation");
        return switches;
    }
    Bundle *bundle = &program->bundles.at[remark->bundle];
    remark->on_loop = counts && starts_loop(program, bundle);
    if (remark->on_loop)
        return false;
    if (is_inside(program, remark))
        READ_ERROR(reader, RULE_ANNOTATION, remark->span,
                   "this annotation may not stand inside braces");
    bundle->flags |= BUNDLE_LEADS;
    return true;
}

static void protect_all(Program *program, BundleId first, BundleId end)
{
    for (BundleId id = first; id < end; id++)
        program->bundles.at[id].flags |= BUNDLE_PROTECTED;
}

void remarks_place(Reader *reader)
{
    Program *program = reader->program;
    BundleId off = NONE;
    uint32_t aside = 0, allowed_if_protected = 0;

    for (uint32_t i = 0; i < reader->remarks.count; i++) {
        Remark *remark = &reader->remarks.at[i];

        /* The comment may have been scanned before the bundle ahead of it was complete. */
        while (remark->bundle < program->bundles.count &&
               program->bundles.at[remark->bundle].span.end <= remark->span.begin)
            remark->bundle++;
        if (remark->kind == REMARK_ALLOW)
            place_allow(reader, remark);
        else if (remark->kind == REMARK_ALLOW_PROTECTED)
            allowed_if_protected |= remark->value;
        else if (remark->kind != REMARK_RESERVE && place_marker(reader, remark))
            asides_withdraw(reader, remark->comment, &aside);
        if (remark->kind == REMARK_OFF)
            off = MIN(off, remark->bundle);
        if (remark->kind == REMARK_ON && off == NONE)
            READ_ERROR(reader, RULE_ANNOTATION, remark->span, "there is no 'off' for this to end");
        if (remark->kind == REMARK_ON) {
            protect_all(program, off, remark->bundle);
            off = NONE;
        }
    }
    protect_all(program, off, program->bundles.count);
    for (BundleId id = 0; id < program->bundles.count && allowed_if_protected; id++)
        if (program->bundles.at[id].flags & BUNDLE_PROTECTED)
            program->bundles.at[id].allowed |= (uint16_t)allowed_if_protected;
}

static uint32_t function_begin(const Program *program, const Function *function)
{
    return function->symbol == NONE ? 0 : program->symbols.at[function->symbol].span.begin;
}

/* Between two functions it is for both, and before the first it is for all. */
static void attach_reserve(Reader *reader, const Remark *remark, RegSet *everywhere)
{
    const Program *program = reader->program;
    const RegSet registers = reader->reservations.at[remark->value];
    Function *functions = program->functions.at;
    const FunctionId first_named = functions[0].symbol == NONE;
    const BundleId next = MIN(remark->bundle, program->bundles.count - 1);
    const FunctionId id = program->blocks.at[block_of_bundle(program, next)].function;

    if (first_named == program->functions.count ||
        remark->span.begin < function_begin(program, &functions[first_named]))
        *everywhere = regset_or(*everywhere, registers);
    functions[id].reserved = regset_or(functions[id].reserved, registers);
    if (id > 0 && remark->span.begin < function_begin(program, &functions[id]))
        functions[id - 1].reserved = regset_or(functions[id - 1].reserved, registers);
}

static bool *loop_heads(Reader *reader)
{
    const Program *program = reader->program;
    bool *is_head = NEW(reader->scratch, bool, program->blocks.count);
    BlockId successors[SUCCESSOR_LIMIT];

    for (BlockId id = 0; id < program->blocks.count; id++) {
        for (unsigned i = block_successors(&program->blocks.at[id], successors); i-- > 0;) {
            is_head[successors[i]] |= successors[i] <= id;
        }
    }
    return is_head;
}

static void attach_to_block(Reader *reader, const Remark *remark, const bool *is_head)
{
    Program *program = reader->program;
    const BlockId id = block_of_bundle(program, remark->bundle);
    const Block *block = &program->blocks.at[id];
    const Function *function = &program->functions.at[block->function];
    const bool at_entry = function->first_block == id && block->first_bundle == remark->bundle;
    const bool before_label = remark->span.begin < function_begin(program, function);
    Annotation annotation = {(AnnotationKind)remark->kind, id, false, remark->value, remark->span};

    annotation.for_function =
        remark->kind == REMARK_BUDGET && at_entry &&
        (before_label || !(remark->on_loop || (is_head[id] && function->symbol == NONE)));
    if (remark->on_loop && !annotation.for_function)
        annotation.block = block->next;
    if (remark->kind == REMARK_TRIPS && !remark->on_loop && !is_head[id])
        READ_ERROR(reader, RULE_ANNOTATION, remark->span,
                   "'trips' goes just before a loop instruction, or the first of a loop's body");
    else if (annotation.block != NONE)
        VEC_PUSH(reader->arena, program->annotations, annotation);
}

static int compare_annotations(const void *left, const void *right)
{
    const Annotation *a = left, *b = right;

    if (a->block != b->block)
        return a->block < b->block ? -1 : 1;
    return (a->span.begin > b->span.begin) - (a->span.begin < b->span.begin);
}

void remarks_attach(Reader *reader)
{
    Program *program = reader->program;
    const bool *is_head = NULL;
    RegSet everywhere = {{0}};

    if (!reader->remarks.count || !program->blocks.count)
        return;
    for (uint32_t i = 0; i < reader->remarks.count; i++) {
        const Remark *remark = &reader->remarks.at[i];

        if (remark->kind == REMARK_RESERVE) {
            attach_reserve(reader, remark, &everywhere);
        } else if (remark->kind < REMARK_ALLOW && remark->bundle < program->bundles.count) {
            is_head = is_head ? is_head : loop_heads(reader);
            attach_to_block(reader, remark, is_head);
        }
    }
    if (program->annotations.count)
        qsort(program->annotations.at, program->annotations.count, sizeof(Annotation),
              compare_annotations);
    for (uint32_t id = 0, next = 0; id < program->functions.count; id++) {
        Function *function = &program->functions.at[id];

        function->reserved = regset_or(function->reserved, everywhere);
        function->first_annotation = next;
        while (next < program->annotations.count &&
               program->blocks.at[program->annotations.at[next].block].function == id)
            next++;
        function->annotation_count = next - function->first_annotation;
    }
}

void warnings_release(Reader *reader)
{
    const Program *program = reader->program;

    for (uint32_t i = 0; i < reader->warnings.kept.count; i++) {
        const Diagnostic *held = reader->warnings.kept.at[i];
        const BundleId id = bundle_reaching(program, held->span.begin);

        if (id < program->bundles.count && program->bundles.at[id].allowed & RULE_BIT(held->rule))
            continue;
        Diagnostic *warning = diagnostic_open(reader->diagnostics, held->rule, held->severity,
                                              held->source, held->span);
        if (warning)
            *warning = *held;
    }
}
