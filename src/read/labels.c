/* What each label names, and whether it starts a block. */
#include "read/reader.h"

#include "program/relax.h"

#include <stdlib.h>

static bool label_starts_function(const Symbol *symbol)
{
    return symbol->flags & (SYMBOL_GLOBAL | SYMBOL_FUNCTION);
}

static bool is_local_label(const Symbol *symbol)
{
    return symbol->name[0] == '.' && symbol->name[1] == 'L';
}

bool label_is_aside(const Reader *reader, SymbolId id)
{
    const Symbol *symbol = reader_symbol(reader, id);

    return !(reader->names.at[id].uses & (USE_TARGET | USE_CALL | USE_ADDRESS)) && !symbol->flags &&
           is_local_label(symbol) &&
           strncmp(symbol->name, PIPELINE_LABEL, strlen(PIPELINE_LABEL)) != 0;
}

bool target_resolve(Reader *reader, const Mark *mark)
{
    Op *op = &reader->program->ops.at[mark->value];
    const Opcode *info = op_info(reader->machine, op);

    if (!opcode_has_label(info))
        return false;
    int32_t *addend = &op->imm[info->immediate_count - 1];
    Sum sum = {*addend, op->symbol, NONE};
    if (op->symbol != NONE && reader->names.at[op->symbol].assignment != NONE) {
        sum = sum_reduce(reader, sum, op->span);
        op->symbol = sum_split(reader, sum, addend);
    }
    sum_observe(reader, sum,
                info->action == ACTION_CALL    ? USE_CALL
                : info->traits & TRAIT_CONTROL ? USE_TARGET
                                               : USE_ADDRESS,
                false);
    return true;
}

static bool defines_local_label(const Reader *reader)
{
    for (SymbolId id = 0; id < reader->names.count; id++)
        if (name_is_defined(reader, id) && is_local_label(reader_symbol(reader, id)))
            return true;
    return false;
}

/* Most files lack only functions and data, and need no pass over their operations. */
static bool lacks_a_label(const Reader *reader)
{
    for (SymbolId id = 0; id < reader->names.count; id++)
        if (!name_is_defined(reader, id) &&
            (reader->names.at[id].uses & USE_TARGET || is_local_label(reader_symbol(reader, id))))
            return true;
    return false;
}

static void report_undefined(Reader *reader, const Op *op, const Symbol *label)
{
    const unsigned last = op_info(reader->machine, op)->operand_count - 1U;
    const bool shown = diagnostics_would_show(reader->diagnostics, SEVERITY_WARNING, op->span);

    diagnose(reader->diagnostics, RULE_OPERAND, SEVERITY_WARNING, &reader->program->source,
             shown ? operand_span(reader, op, last) : op->span,
             "the label '%.80s' is not defined in this file", label->name);
}

/* The assembler leaves a misspelt label to the linker. A branch in a fragment of code, which has
 * no local labels of its own, is let pass. */
void labels_doubt_undefined(Reader *reader)
{
    const Program *program = reader->program;

    if (program->listing || reader->stopped || !lacks_a_label(reader))
        return;
    const bool has_locals = defines_local_label(reader);
    for (const Mark *mark = reader->marks.at; mark < reader->marks.at + reader->marks.count;
         mark++) {
        if (mark->kind != MARK_OPERATION)
            continue;
        const Op *op = &program->ops.at[mark->value];
        const Opcode *info = op_info(reader->machine, op);
        if (!opcode_has_label(info) || op->symbol == NONE ||
            (program->bundles.at[mark->bundle].allowed & RULE_BIT(RULE_OPERAND)))
            continue;
        const Symbol *label = reader_symbol(reader, op->symbol);
        if (label->kind == SYMBOL_UNDEFINED && !label->flags &&
            (info->action == ACTION_LOOP || (has_locals && is_local_label(label))))
            report_undefined(reader, op, label);
    }
}

/* Going backward, each section's `next` is the bundle that comes before any data. */
void labels_classify(Reader *reader)
{
    Data *data = &reader->program->data;
    BundleId *next = NEW_RAW(reader->scratch, BundleId, data->sections.count);
    bool *ended = NEW(reader->scratch, bool, data->sections.count);

    memset(next, 0xff, data->sections.count * sizeof *next);
    for (uint32_t i = reader->marks.count; i-- > 0;) {
        const Mark *mark = &reader->marks.at[i];

        if (mark->bundle < mark_end(reader, mark)) {
            next[mark->section] = mark->bundle;
            data->sections.at[mark->section].flags |= SECTION_CODE;
        }
        if (mark_holds_data(mark)) {
            next[mark->section] = NONE;
            ended[mark->section] = true;
        }
        if (mark->kind != MARK_LABEL)
            continue;
        Name *name = &reader->names.at[mark->value];
        name->bundle = next[mark->section];
        if (name->bundle != NONE || (!ended[mark->section] && name->before != NONE))
            reader_symbol(reader, mark->value)->kind = SYMBOL_CODE;
    }
}

static int compare_bundles(const void *left, const void *right)
{
    const BundleId a = *(const BundleId *)left, b = *(const BundleId *)right;

    return (a > b) - (a < b);
}

void labels_lead(Reader *reader)
{
    const Program *program = reader->program;

    for (uint32_t i = 0; i < reader->marks.count; i++) {
        const Mark *mark = &reader->marks.at[i];

        mark_prefetch(reader, i);
        if (mark->kind != MARK_LABEL)
            continue;
        const Name *name = &reader->names.at[mark->value];
        if (name->bundle == NONE || label_is_aside(reader, mark->value))
            continue;
        uint8_t *flags = &program->bundles.at[name->bundle].flags;
        *flags |= BUNDLE_LEADS | (name->uses & USE_ADDRESS ? BUNDLE_ENTRY : 0) |
                  (name->uses & USE_CALL ? BUNDLE_ENTRY | BUNDLE_CALLED : 0);
        if (label_starts_function(reader_symbol(reader, mark->value)))
            VEC_PUSH(reader->scratch, reader->function_starts, name->bundle);
    }
    /* A label may wait for its code while another section is written. */
    if (reader->function_starts.count)
        qsort(reader->function_starts.at, reader->function_starts.count, sizeof(BundleId),
              compare_bundles);
}
