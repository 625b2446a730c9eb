/* Pairs braces, and gathers operations into bundles. */
#include "read/reader.h"

#include "program/relax.h"

/* How far to look for the brace that closes a bundle. */
enum { LOOK_AHEAD = 4096 };

static unsigned lone_bytes(const Machine *machine, const Op *op)
{
    return op->flags & OP_RELAXED ? relax_bytes(machine, op) : op_info(machine, op)->lone_bytes;
}

static uint8_t bundle_bytes(const Reader *reader, const Bundle *bundle)
{
    const Machine *machine = reader->machine;
    const Op *ops = bundle_ops(reader->program, bundle);

    if (bundle->format != NO_FORMAT && !(ops->flags & OP_RELAXED))
        return machine->formats[bundle->format].bytes;
    if (!bundle_is_packed(bundle))
        return (uint8_t)lone_bytes(machine, ops);
    uint32_t formats = ops_formats(machine, ops, bundle->op_count, false);
    if (!formats)
        formats = ops_formats(machine, ops, bundle->op_count, true);
    return machine->formats[formats ? (uint32_t)__builtin_ctz(formats) : machine->format_count - 1]
        .bytes;
}

void bundle_resize(Reader *reader, Mark *mark)
{
    Bundle *bundle = &reader->program->bundles.at[mark->bundle];

    if (reader->program->ops.at[mark->value].flags & OP_INVALID)
        bundle->flags |= BUNDLE_INVALID;
    if (bundle_is_packed(bundle))
        return;
    mark->bytes -= bundle->bytes;
    bundle->bytes = bundle_bytes(reader, bundle);
    mark->bytes += bundle->bytes;
}

/* Judges an operation, and returns the flags that it gives its bundle. */
static inline unsigned admit_operation(Reader *reader, Op *op, bool packed)
{
    if (!(op->flags & OP_FITS))
        operation_judge(reader, op, packed);
    op->flags &= (uint16_t)~OP_FITS;
    return (op->flags & OP_INVALID ? BUNDLE_INVALID : 0U) |
           (op->flags & OP_LITERAL ? BUNDLE_PROTECTED : 0U) |
           (op_has(reader->machine, op, TRAIT_CONTROL) ? BUNDLE_CONTROL : 0U);
}

static inline void bundle_add(Reader *reader, Bundle bundle)
{
    Program *program = reader->program;
    SectionState *section = &reader->sections.at[reader->section];

    bundle.flags |= reader->next_flags;
    bundle.flags |= reader_in_mode(reader, REGION_SCHEDULE) ? 0 : BUNDLE_PROTECTED;
    reader->next_flags = 0;
    if (reader->marks.at[reader->marks.count - 1].section != reader->section)
        reader_mark(reader, MARK_CODE, 0);
    reader->marks.at[reader->marks.count - 1].bytes += bundle.bytes;
    section->last = program->bundles.count;
    section->run++;
    VEC_PUSH(reader->arena, program->bundles, bundle);
}

static void bundle_finish(Reader *reader)
{
    Bundle *bundle = &reader->bundle;

    for (unsigned i = 0; i < bundle->op_count; i++)
        bundle->flags |= (uint8_t)admit_operation(
            reader, &reader->program->ops.at[bundle->first_op + i], bundle_is_packed(bundle));
    bundle->bytes = bundle_bytes(reader, bundle);
    bundle_add(reader, *bundle);
}

void bundle_abandon(Reader *reader)
{
    if (!reader->in_braces)
        return;
    const Span brace = {reader->bundle.span.begin, reader->bundle.span.begin + 1};
    if (!reader->stopped)
        READ_ERROR(reader, RULE_SYNTAX, brace, "this '{' has no closing '}'");
    reader->bundle.flags |= BUNDLE_INVALID;
    reader->faulty = reader->in_braces = false;
    if (reader->bundle.op_count)
        bundle_finish(reader);
}

void bundle_open(Reader *reader, uint32_t offset)
{
    bundle_abandon(reader);
    reader->in_braces = true;
    reader->bundle = (Bundle){.first_op = reader->program->ops.count,
                              .span = {offset, offset + 1},
                              .format = NO_FORMAT,
                              .flags = BUNDLE_BRACED};
}

void bundle_close(Reader *reader, uint32_t offset)
{
    reader->bundle.span.end = offset;
    if (!reader->in_braces)
        READ_ERROR(reader, RULE_SYNTAX, ((Span){offset - 1, offset}), "this '}' closes no bundle");
    else if (reader->bundle.op_count)
        bundle_finish(reader);
    else if (!(reader->bundle.flags & BUNDLE_INVALID))
        READ_ERROR(reader, RULE_SYNTAX, reader->bundle.span, "this bundle is empty");
    reader->faulty = reader->in_braces = false;
}

bool bundle_outside(Reader *reader, Span span, const char *what)
{
    const Source *source = &reader->program->source;

    for (uint32_t at = span.end; reader->in_braces; at++) {
        if (at == MIN(source->size, span.end + LOOK_AHEAD) || source->text[at] == '{') {
            bundle_abandon(reader);
        } else if (source->text[at] == '}') {
            READ_ERROR(reader, RULE_SYNTAX, span, "a %s may not stand inside braces", what);
            reader->bundle.flags |= BUNDLE_INVALID;
            return false;
        }
    }
    return true;
}

void bundle_take(Reader *reader)
{
    const OpId id = reader->program->ops.count - 1;
    Op *op = &reader->program->ops.at[id];

    /* `.` would name another place if the operation moved. */
    if (reader->names_here)
        reader->next_flags |= BUNDLE_PROTECTED;
    if (reader->in_braces) {
        reader->bundle.span.end = op->span.end;
        if (++reader->bundle.op_count == UINT8_MAX)
            bundle_abandon(reader);
        return;
    }
    const unsigned flags = admit_operation(reader, op, false);
    bundle_add(reader, (Bundle){id, op->span, 0, 1, NO_FORMAT,
                                (uint8_t)lone_bytes(reader->machine, op), (uint8_t)flags});
}

bool bundle_name_format(Reader *reader)
{
    if (!reader->in_braces || reader->arguments.count)
        return false;
    const unsigned format = machine_format(reader->machine, reader_text(reader, reader->head),
                                           span_length(reader->head));
    if (format == NO_FORMAT)
        return false;
    if (reader->bundle.op_count || reader->bundle.format != NO_FORMAT) {
        READ_ERROR(reader, RULE_SYNTAX, reader->head, "a format's name comes first in its bundle");
        reader->bundle.flags |= BUNDLE_INVALID;
    }
    reader->bundle.format = (uint8_t)format;
    return true;
}
