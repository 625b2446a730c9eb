#include "tests/read/describe.h"

#include "program/relax.h"

static void describe_place(Locator *locator, uint32_t offset, Text *out)
{
    const Position position = source_locate(locator, offset);

    text_printf(out, "%s:%u:%u: ", position.file, position.line, position.column);
    if (position.address)
        text_printf(out, "at %s: ", position.address);
}

void describe_diagnostics(Diagnostics *diagnostics, const Program *program, Text *out)
{
    Locator locator = {.arena = out->arena, .source = &program->source};

    diagnostics_sort(diagnostics);
    for (uint32_t i = 0; i < diagnostics->kept.count; i++) {
        const Diagnostic *diagnostic = diagnostics->kept.at[i];

        describe_place(&locator, diagnostic->span.begin, out);
        text_printf(out, "%s: %s [%s]\n", diagnostic->severity ? "warning" : "error",
                    diagnostic->message, rule_name(diagnostic->rule));
        for (const Place *use = source_locate(&locator, diagnostic->span.begin).use; use;
             use = use->use)
            text_printf(out, "  %s:%u: %s\n", use->file, use->line, use->role);
        for (uint32_t n = 0; n < diagnostic->notes.count; n++) {
            text_put(out, "  ");
            if (diagnostic->notes.at[n].source)
                describe_place(&locator, diagnostic->notes.at[n].span.begin, out);
            text_printf(out, "note: %s\n", diagnostic->notes.at[n].message);
        }
    }
}

/* `names` has a word for each bit, from the lowest. */
static void describe_flags(unsigned flags, const char *names, Text *out)
{
    for (; *names; flags >>= 1) {
        const size_t length = strcspn(names, " ");

        if (flags & 1)
            text_printf(out, " %.*s", (int)length, names);
        names += length + (names[length] == ' ');
    }
    if (flags)
        text_put(out, " UNKNOWN-FLAG");
}

static void describe_sum(const Program *program, SymbolId symbol, int32_t number, Text *out)
{
    data_describe(&program->data, &program->symbols, (Sum){number, symbol, NONE}, out);
}

static void describe_op(const Program *program, const Op *op, Text *out)
{
    const Machine *machine = program->machine;
    const Opcode *info = op_info(machine, op);
    Op expansion[EXPANSION_LIMIT];

    if (op->opcode == OPCODE_UNKNOWN)
        text_printf(out, "'%s'", program->symbols.at[op->symbol].name);
    else
        text_put(out, opcode_name(machine, op->opcode));
    for (unsigned i = 0; i < info->operand_count; i++) {
        const Operand *operand = &info->operand[i];

        text_put(out, i ? "," : " ");
        if (operand->kind == OPERAND_REGISTER)
            text_put(out, register_name(machine, op->reg[i]));
        else
            describe_sum(program,
                         operand->immediate + 1 == info->immediate_count ? op->symbol : NONE,
                         op->imm[operand->immediate], out);
    }
    describe_flags(op->flags, "literal relaxed invalid rewritten spelled displaced far scratch",
                   out);
    const unsigned count = op->flags & OP_RELAXED ? relax_expand(machine, op, expansion) : 0;
    for (unsigned i = 0; i < count; i++)
        text_printf(out, "%s%s", i ? "+" : " = ", opcode_name(machine, expansion[i].opcode));
}

static void describe_bundle(const Program *program, const Bundle *bundle, Text *out)
{
    text_printf(out, "    %2u  %s", bundle->bytes, bundle->flags & BUNDLE_BRACED ? "{ " : "");
    if (bundle->format != NO_FORMAT)
        text_printf(
            out, "%s; ",
            machine_string(program->machine, program->machine->formats[bundle->format].name));
    for (unsigned i = 0; i < bundle->op_count; i++) {
        text_put(out, i ? "; " : "");
        describe_op(program, bundle_ops(program, bundle) + i, out);
    }
    text_put(out, bundle->flags & BUNDLE_BRACED ? " }" : "");
    describe_flags(bundle->flags >> 1, "(invalid)", out);
    for (unsigned rule = 0; rule < RULE_COUNT; rule++)
        if (bundle->allowed & RULE_BIT(rule))
            text_printf(out, " allow:%s", rule_name((Rule)rule));
    text_char(out, '\n');
}

static void describe_edge(const char *name, BlockId block, Text *out)
{
    if (block != NONE)
        text_printf(out, " %s=%u", name, block);
}

static void describe_block(const Program *program, BlockId id, Text *out)
{
    const Block *block = &program->blocks.at[id];

    text_printf(out, "  block %u at %s+%u", id, program->data.sections.at[block->section].name,
                block->address);
    if (block->label != NONE)
        text_printf(out, " (%s)", program->symbols.at[block->label].name);
    describe_flags(block->flags, "entry escapes protected called", out);
    describe_edge("next", block->next, out);
    describe_edge("target", block->target, out);
    describe_edge("loop", block->loop_head, out);
    text_char(out, '\n');
    for (uint32_t i = 0; i < block->bundle_count; i++)
        describe_bundle(program, block_bundles(program, block) + i, out);
}

static void describe_function(const Program *program, FunctionId id, Text *out)
{
    static const char *const kinds[] = {"noalias", "trips", "budget"};
    const Function *function = &program->functions.at[id];

    text_printf(out, "function %s", function_name(program, id));
    REGSET_EACH (reg, &function->reserved)
        text_printf(out, " reserves:%s", register_name(program->machine, reg));
    text_char(out, '\n');
    for (uint32_t i = 0; i < function->annotation_count; i++) {
        const Annotation *annotation = &program->annotations.at[function->first_annotation + i];

        text_printf(out, "  %s %u on %s %u\n", kinds[annotation->kind], annotation->value,
                    annotation->for_function ? "the function, from block" : "block",
                    annotation->block);
    }
    for (uint32_t i = 0; i < function->block_count; i++)
        describe_block(program, function->first_block + i, out);
}

static void describe_datum(const Program *program, const Datum *datum, Text *out)
{
    static const char *const kinds[] = {"bytes", "fill", "value", "leb"};
    const uint32_t shown = datum->kind == DATUM_BYTES ? datum->size : datum->width;

    text_printf(out, "data %s+%u size %u %s ", program->data.sections.at[datum->section].name,
                datum->address, datum->size, kinds[datum->kind]);
    for (uint32_t i = 0; i < shown; i++)
        text_printf(out, "%02x", program->data.bytes.at[datum->bytes + i]);
    if (datum->kind >= DATUM_VALUE)
        describe_sum(program, datum->symbol, datum->addend, out);
    text_char(out, '\n');
}

void describe_program(const Program *program, Text *out)
{
    static const char *const kinds[] = {"comment", "allow", "loc", "label", "cfi", "file"};

    for (FunctionId id = 0; id < program->functions.count; id++)
        describe_function(program, id, out);
    for (uint32_t i = 0; i < program->data.items.count; i++)
        describe_datum(program, &program->data.items.at[i], out);
    for (uint32_t i = 0; i < program->asides.count; i++) {
        const Aside *aside = &program->asides.at[i];

        text_printf(out, "aside %s: %.*s\n", kinds[aside->kind],
                    (int)(aside->span.end - aside->span.begin),
                    program->source.text + aside->span.begin);
    }
}
