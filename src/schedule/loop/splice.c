#include "schedule/loop/splice.h"

#include "schedule/loop/explain.h"

#include <ctype.h>
#include <inttypes.h>

typedef struct Splicer {
    Arena *arena, *keep; /* Only the edits are kept. */
    const Site *site;
    const Program *program;
    const Block *body;
    const Outcome *outcome;
    uint64_t number;
    Text text;
    Edits edits;
    bool locates;     /* The body has `.loc` lines, which its copies are to repeat. */
    const Aside *loc; /* The one that was last repeated. */
} Splicer;

static const Aside *first_aside(const Program *program, uint32_t offset)
{
    return program->asides.at + first_aside_from(program, offset);
}

static bool aside_before(const Program *program, const Aside *aside, uint32_t offset)
{
    return aside < program->asides.at + program->asides.count && aside->span.begin < offset;
}

const char *splice_refusal(const Site *site)
{
    const Program *program = site->program;
    const Block *body = &program->blocks.at[site->block];
    const uint32_t end = block_last_bundle(program, body)->span.end;

    if (site->branch && body->label == NONE)
        return "it has no label";
    for (const Aside *aside = first_aside(program, block_bundles(program, body)[-1].span.end);
         aside_before(program, aside, end); aside++)
        if (aside->kind == ASIDE_CFI)
            return "it has unwind information";
    return NULL;
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static uint32_t skip_blanks_back(const Source *source, uint32_t offset)
{
    while (offset && is_blank(source->text[offset - 1]))
        offset--;
    return offset;
}

static bool starts_line(const Source *source, uint32_t offset)
{
    return !offset || source->text[offset - 1] == '\n';
}

/* Its line goes too, if nothing else is on that. */
static void erase(Splicer *self, Span span)
{
    const Source *source = &self->program->source;
    Span line = {skip_blanks_back(source, span.begin), span.end};

    while (line.end < source->size && is_blank(source->text[line.end]))
        line.end++;
    if (starts_line(source, line.begin) && line.end < source->size &&
        source->text[line.end] == '\n')
        span.end = line.end + 1;
    VEC_PUSH(self->keep, self->edits, (Edit){{line.begin, span.end}, "", 0});
}

/* Puts the lines written so far in place of a span, starting on a line of their own. */
static void replace(Splicer *self, Span span)
{
    const Source *source = &self->program->source;
    const uint32_t begin = skip_blanks_back(source, span.begin);
    /* The text has a line break in front, for when it is needed. */
    const uint32_t skipped = starts_line(source, begin), length = self->text.count - skipped;

    VEC_PUSH(self->keep, self->edits,
             (Edit){{begin, span.begin == span.end ? begin : span.end},
                    arena_string(self->keep, self->text.at + skipped, length),
                    length});
}

static void erase_old_comment(Splicer *self, const Bundle *after)
{
    const Program *program = self->program;
    const size_t length = strlen(LOOP_COMMENT);

    for (const Aside *aside =
             first_aside(program, after == program->bundles.at ? 0 : after[-1].span.end);
         aside_before(program, aside, after->span.begin); aside++)
        if (aside->kind == ASIDE_COMMENT && aside->span.end - aside->span.begin > length &&
            !memcmp(program->source.text + aside->span.begin, LOOP_COMMENT, length))
            erase(self, aside->span);
}

static const char *label(const Splicer *self, const char *suffix)
{
    Text name = {.arena = self->arena};

    text_put(&name, PIPELINE_LABEL);
    text_number(&name, (int64_t)self->number);
    text_put(&name, suffix);
    return text_string(&name);
}

static void put_label(Splicer *self, const char *suffix)
{
    text_put(&self->text, label(self, suffix));
    text_put(&self->text, ":\n");
}

static bool is_loc(const Program *program, const Aside *aside)
{
    static const char directive[] = ".loc";
    const char *text = program->source.text + aside->span.begin;

    return aside->kind == ASIDE_LOC && aside->span.end - aside->span.begin > strlen(directive) &&
           !memcmp(text, directive, strlen(directive)) && is_blank(text[strlen(directive)]);
}

/* The `.loc` in force at a place in the text, or NULL. */
static const Aside *loc_at(const Program *program, uint32_t offset)
{
    for (const Aside *aside = first_aside(program, offset); aside > program->asides.at;)
        if (is_loc(program, --aside))
            return aside;
    return NULL;
}

/* Not if the body numbers a file, as the copies come before that. */
static bool has_locations(const Program *program, const Block *body, uint32_t from)
{
    bool found = false;

    for (const Aside *aside = first_aside(program, from);
         aside_before(program, aside, block_last_bundle(program, body)->span.end); aside++) {
        if (aside->kind == ASIDE_FILE)
            return false;
        found |= is_loc(program, aside);
    }
    return found;
}

/* Repeats only the file, line and column: a view's symbol may be defined just once. */
static void put_location(Splicer *self, uint32_t offset)
{
    const Aside *loc = self->locates ? loc_at(self->program, offset) : NULL;
    const char *text = self->program->source.text;

    if (!loc || loc == self->loc)
        return;
    uint32_t end = loc->span.begin + (uint32_t)strlen(".loc");
    while (end < loc->span.end && (is_blank(text[end]) || isdigit((unsigned char)text[end])))
        end++;
    text_printf(&self->text, "\t%.*s\n",
                (int)(skip_blanks_back(&self->program->source, end) - loc->span.begin),
                text + loc->span.begin);
    self->loc = loc;
}

/* Of its operations that come from the input, the one in the lowest slot; or NULL. */
static const Op *first_written(const Packet *packet)
{
    unsigned first = NONE;

    for (unsigned i = 0; i < packet->count; i++)
        if (packet->op[i].span.end && (first == NONE || packet->slot[i] < packet->slot[first]))
            first = i;
    return first == NONE ? NULL : &packet->op[first];
}

static void put_packets(Splicer *self, const Packet *packets, uint32_t count, const char *target)
{
    for (uint32_t i = 0; i < count; i++) {
        Packet packet = packets[i];

        packet.label = NULL;
        for (unsigned k = 0; k < packet.count; k++)
            if (op_has(self->program->machine, &packet.op[k], TRAIT_CONTROL))
                packet.label = target;
        const Op *first = first_written(&packet);
        if (first)
            put_location(self, first->span.begin);
        print_packets(self->program, &packet, 1, &self->text);
    }
}

static void put(Splicer *self, const Packets *packets, const char *target)
{
    put_packets(self, packets->at, packets->count, target);
}

/* A comment, and where the operation that it is about starts. */
typedef struct Remark {
    Span span;
    uint32_t op_begin;
} Remark;
typedef VEC(Remark) Remarks;

/* A comment belongs to the operation before it on its line, or else to the next one. */
static Remarks find_remarks(const Splicer *self)
{
    const Program *program = self->program;
    const char *text = program->source.text;
    const Op *op = program->ops.at + block_first_op(program, self->body);
    const Op *end = program->ops.at + block_end_op(program, self->body);
    Remarks remarks = {0};

    for (const Aside *aside = first_aside(program, op[-1].span.end);
         aside_before(program, aside, program->source.size); aside++) {
        while (op < end && op->span.begin < aside->span.begin)
            op++;
        const bool trails =
            !memchr(text + op[-1].span.end, '\n', aside->span.begin - op[-1].span.end);
        if (op == end && !trails)
            break;
        if (aside->kind == ASIDE_COMMENT && aside->span.end > aside->span.begin &&
            !strstr(arena_string(self->arena, text + aside->span.begin,
                                 aside->span.end - aside->span.begin),
                    "flixsched"))
            VEC_PUSH(self->arena, remarks, (Remark){aside->span, op[-trails].span.begin});
    }
    return remarks;
}

/* Each operation's comments go above its first copy. */
static void put_kernel(Splicer *self, const char *target)
{
    const Packets *body = &self->outcome->kernel.body;
    const Remarks remarks = find_remarks(self);
    const bool replaces = self->site->loop && self->outcome->dispatch.remaining == NO_REG;

    for (const Packet *packet = body->at; packet < body->at + body->count; packet++) {
        for (const Op *op = packet->op; op < packet->op + packet->count; op++)
            for (uint32_t i = 0; i < remarks.count; i++) {
                Remark *remark = &remarks.at[i];

                if (remark->op_begin != op->span.begin)
                    continue;
                text_printf(&self->text, "\t%.*s\n", (int)(remark->span.end - remark->span.begin),
                            self->program->source.text + remark->span.begin);
                remark->op_begin = NONE;
                if (replaces)
                    erase(self, remark->span);
            }
        put_packets(self, packet, 1, target);
    }
}

/* The original no longer makes the trips that were promised, and its budget is now the kernel's. */
static void put_heading(Splicer *self)
{
    const Annotation *trips = block_annotation(self->program, self->site->block, ANNOTATION_TRIPS);
    const Annotation *budget =
        block_annotation(self->program, self->site->block, ANNOTATION_BUDGET);

    explain_outcome(self->outcome, &self->text);
    if (trips)
        erase(self, trips->span);
    if (budget) {
        const uint64_t cycles =
            (uint64_t)budget->value * kernel_pass_iterations(&self->outcome->kernel);

        erase(self, budget->span);
        text_printf(&self->text, "\t# flixsched: budget %" PRIu64 "\n", MIN(cycles, INT32_MAX));
    }
}

static void put_entry(Splicer *self)
{
    const Dispatch *dispatch = &self->outcome->dispatch;

    put(self, &dispatch->companions, NULL);
    put(self, &dispatch->guard, label(self, SHORT_SUFFIX));
    put(self, &dispatch->count, NULL);
    put(self, &self->outcome->kernel.prologue, NULL);
}

/* Where a loop instruction or a branch spells its label. */
static Span last_operand(const Splicer *self, const Op *op)
{
    const Span span = op->span;
    const char *text = self->program->source.text;
    uint32_t begin = span.end;

    while (text[begin - 1] != ',')
        begin--;
    while (is_blank(text[begin]))
        begin++;
    return (Span){begin, span.end};
}

static const char *end_label(const Splicer *self)
{
    const Span span = last_operand(self, self->site->loop);

    return arena_string(self->arena, self->program->source.text + span.begin,
                        span.end - span.begin);
}

static void put_zero_overhead(Splicer *self)
{
    const Dispatch *dispatch = &self->outcome->dispatch;
    const Kernel *kernel = &self->outcome->kernel;
    Op loop = *self->site->loop;
    Packets original = {0};

    put_entry(self);
    put_packets(self, dispatch->start.at, dispatch->start.count - 1, NULL);
    put_heading(self);
    put_packets(self, &dispatch->start.at[dispatch->start.count - 1], 1, label(self, DRAIN_SUFFIX));
    put_kernel(self, NULL);
    put_label(self, DRAIN_SUFFIX);
    put(self, &kernel->epilogue, NULL);
    put(self, &dispatch->leave, end_label(self));
    if (dispatch->guard.count)
        put_label(self, SHORT_SUFFIX);
    if (dispatch->remaining == NO_REG) {
        put_label(self, DONE_SUFFIX);
        for (uint32_t i = 0; i < self->body->bundle_count; i++)
            erase(self, block_bundles(self->program, self->body)[i].span);
    } else {
        op_set_register(&loop, 0, dispatch->remaining);
        packets_add(self->arena, self->site, &original, &loop, 1);
        put(self, &original, NULL);
    }
    self->text.count--; /* The loop instruction's line has its own ending. */
}

static void put_branch_closed(Splicer *self)
{
    const char *original = label(self, SHORT_SUFFIX);

    put_entry(self);
    put_heading(self);
    put_label(self, KERNEL_SUFFIX);
    put_kernel(self, label(self, KERNEL_SUFFIX));
    put(self, &self->outcome->kernel.epilogue, NULL);
    put(self, &self->outcome->dispatch.leave, NULL);
    put_label(self, SHORT_SUFFIX);
    if (self->site->jumped_into)
        VEC_PUSH(self->keep, self->edits,
                 (Edit){last_operand(self, self->site->branch),
                        arena_string(self->keep, original, strlen(original)),
                        (uint32_t)strlen(original)});
    /* The original may start under a `.loc` from above the copies. */
    const uint32_t first = block_bundles(self->program, self->body)->span.begin;
    const Aside *loc = self->locates ? loc_at(self->program, first) : NULL;
    if (loc && (self->site->jumped_into ||
                loc->span.begin < self->program->symbols.at[self->body->label].span.begin))
        put_location(self, first);
}

bool starts_zero_overhead_loop(const Program *program, BlockId block)
{
    const Op *control = block ? block_control(program, &program->blocks.at[block - 1]) : NULL;

    return control && op_info(program->machine, control)->action == ACTION_LOOP;
}

Edits splice_loop(Arena *keep, Arena *scratch, const Site *site, const Outcome *outcome,
                  uint64_t number)
{
    const Program *program = site->program;
    const Block *body = &program->blocks.at[site->block];
    const bool zero_overhead = starts_zero_overhead_loop(program, site->block);
    const Bundle *anchor = block_bundles(program, body) - zero_overhead;
    const uint32_t start = zero_overhead || body->label == NONE
                               ? anchor->span.begin
                               : program->symbols.at[body->label].span.begin;
    const uint32_t before = outcome->pipelined && site->jumped_into ? anchor->span.begin : start;
    Splicer self = {.arena = scratch,
                    .keep = keep,
                    .site = site,
                    .program = program,
                    .body = body,
                    .outcome = outcome,
                    .number = number,
                    .text = {.arena = scratch},
                    .locates = outcome->pipelined && has_locations(program, body, start)};

    text_char(&self.text, '\n');
    erase_old_comment(&self, anchor);
    if (!outcome->pipelined)
        explain_outcome(outcome, &self.text);
    else if (zero_overhead)
        put_zero_overhead(&self);
    else
        put_branch_closed(&self);
    replace(&self, outcome->pipelined && zero_overhead ? anchor->span : (Span){before, before});
    return self.edits;
}
