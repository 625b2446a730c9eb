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

/* Room for the next bundle, which bundle_add keeps once it is filled in. */
static inline Bundle *bundle_next(Reader *reader)
{
    VEC_RESERVE(reader->arena, reader->program->bundles, 1);
    return &reader->program->bundles.at[reader->program->bundles.count];
}

static inline void bundle_add(Reader *reader, Bundle *bundle, unsigned bytes, unsigned flags)
{
    SectionState *section = &reader->sections.at[reader->section];

    if (reader->marks.at[reader->marks.count - 1].section != reader->section)
        reader_mark(reader, MARK_CODE, 0);
    reader->marks.at[reader->marks.count - 1].bytes += bytes;
    section->last = reader->program->bundles.count++;
    section->run++;
    flags |= reader->next_flags | (reader_in_mode(reader, REGION_SCHEDULE) ? 0U : BUNDLE_PROTECTED);
    bundle->bytes = (uint8_t)bytes;
    bundle->flags = (uint8_t)flags;
    reader->next_flags = 0;
}

static void bundle_finish(Reader *reader)
{
    const Bundle *open = &reader->bundle;
    Op *ops = reader->program->ops.at + open->first_op;
    Bundle *bundle = bundle_next(reader);
    unsigned flags = open->flags;

    for (unsigned i = 0; i < open->op_count; i++)
        flags |= admit_operation(reader, &ops[i], bundle_is_packed(open));
    const unsigned bytes = bundle_bytes(reader, open);
    *bundle = *open;
    bundle_add(reader, bundle, bytes, flags);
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

static inline void mark_operation(Reader *reader, Op *op, OpId id)
{
    const Opcode *info = op_info(reader->machine, op);
    const uint32_t mark = reader_mark(reader, MARK_OPERATION, id);

    reader->marks.at[mark].is_control = info->traits & TRAIT_CONTROL;
    if (op->flags & OP_SCRATCH ||
        (info->relax == RELAX_CALL && reader_in_mode(reader, REGION_LONGCALLS)))
        op->flags |= OP_LONG;
}

static void take_alone(Reader *reader, Op *op, OpId id)
{
    const unsigned flags = admit_operation(reader, op, false);
    Bundle *bundle = bundle_next(reader);

    *bundle = (Bundle){.first_op = id, .span = op->span, .op_count = 1, .format = NO_FORMAT};
    bundle_add(reader, bundle, lone_bytes(reader->machine, op), flags);
}

void bundle_take(Reader *reader, Op *op)
{
    const OpId id = reader->program->ops.count++;

    if (!reader_in_mode(reader, REGION_TRANSFORM))
        op->flags |= OP_LITERAL;
    if (op->flags & OP_PENDING || opcode_has_label(op_info(reader->machine, op)))
        mark_operation(reader, op, id);
    /* `.` would name another place if the operation moved. */
    if (reader->names_here)
        reader->next_flags |= BUNDLE_PROTECTED;
    if (!reader->in_braces) {
        take_alone(reader, op, id);
        return;
    }
    reader->bundle.span.end = op->span.end;
    if (++reader->bundle.op_count == UINT8_MAX)
        bundle_abandon(reader);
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
