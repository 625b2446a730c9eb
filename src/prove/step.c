#include "prove/step.h"

#include "program/liveness.h"
#include "prove/edges.h"
#include "prove/names.h"
#include "prove/scalar.h"

enum { INPUT_LIMIT = UINT8_MAX + IMMEDIATE_LIMIT + 3, FIRST_WRITES = 256 };

Value step_symbol(Stepper *stepper, Side side, const Op *op)
{
    const unsigned count = op_info(stepper->machine, op)->immediate_count;
    const int32_t number = count == 0 ? 0 : op->imm[count - 1];
    if (op_loads_literal(stepper->pairing->program[side], op))
        return names_literal(&stepper->terms, stepper->pairing, side, op->symbol, number);
    return plus_constant(names_symbol(&stepper->terms, stepper->pairing, side, op->symbol),
                         (uint32_t)number);
}

/* A block in the midst of its execution. */
typedef struct Run {
    Stepper *stepper;
    State *state;
    Deferred *deferred;
    const Op *first_op;
    const Lineage *lineages;
} Run;

/* Records the event for BEFORE, or matches it for AFTER; *value is what it reads. */
static bool happen(const Run *run, const Event *event, Value *value)
{
    Stepper *stepper = run->stepper;
    Mismatch mismatch;

    if (run->state->side == BEFORE) {
        *value = trace_record(stepper->trace, event);
        return true;
    }
    const Event *original = trace_match(stepper->trace, event->kind, event->key, &mismatch);

    if (original != NULL) {
        *value = original->value;
        return true;
    }
    stepper->failure = (Failure){mismatch.reason, .span[AFTER] = event->op->span, .reg = NO_REG};
    if (mismatch.event != NULL)
        stepper->failure.span[BEFORE] = mismatch.event->op->span;
    return false;
}

static Event make_event(const Run *run, const Op *op, EventKind kind, Value what, Reg flags)
{
    const Value key = terms_pair(&run->stepper->terms, NODE_EVENT, (Value)flags << 8 | kind, what);

    return (Event){.key = key, .op = op, .kind = (uint8_t)kind, .flags = flags};
}

static void defer_change(const Run *run, Event event)
{
    VEC_PUSH(run->stepper->terms.arena, run->deferred->changes, event);
}

static inline void defer_write(const Run *run, Reg reg, Value value)
{
    VEC_PUSH(run->stepper->terms.arena, run->deferred->writes, (Write){reg, value});
}

/* What an operation's results are a function of. */
typedef struct Inputs {
    unsigned count;
    Value at[INPUT_LIMIT];
} Inputs;

/* The operands that are not inputs as they stand, as a bit for each. The modes of one access differ
 * only in how they find the address and move the base; and two that commute are sorted first. */
static unsigned indirect_operands(const Opcode *info)
{
    const Memory *memory = &info->memory;

    if (memory->kind != MEMORY_NONE)
        return 1U << memory->base_operand | 1U << memory->offset_operand |
               (unsigned)(info->form[FORM_OFFSET] != OPCODE_UNKNOWN) << memory->step_operand;
    if (info->operand_count >= 2 && ((info->traits & TRAIT_COMMUTES) || scalar_commutes(info)))
        return 3U << (info->operand_count - 2);
    return 0;
}

static void read_immediates(const Run *run, Issue *issue, unsigned indirect, Inputs *inputs)
{
    const Opcode *info = issue->info;
    const Op *op = issue->op;

    for (unsigned i = info->operand_count, left = info->immediate_count; left > 0 && i-- > 0;) {
        const Operand *operand = &info->operand[i];

        if (operand->kind == OPERAND_REGISTER)
            continue;
        left--;
        if (!is_edge_label(info, i))
            issue->operand[i] =
                op->symbol != NONE && operand->immediate + 1 == info->immediate_count
                    ? step_symbol(run->stepper, run->state->side, op)
                    : (uint32_t)op->imm[operand->immediate];
        if (!(indirect >> i & 1))
            inputs->at[inputs->count++] = issue->operand[i];
    }
}

static bool read_registers(const Run *run, Issue *issue, unsigned indirect, Inputs *inputs)
{
    unsigned count = inputs->count;

    READ_EACH (access, run->stepper->machine, issue->op) {
        if (access->sticky)
            continue;
        const Reg reg = op_register(issue->op, access);
        Value *input = &inputs->at[count++];

        if (regset_has(&run->state->written, reg)) {
            *input = run->state->value[reg];
        } else if (!regset_has(&run->stepper->machine->sticky, reg)) {
            *input = state_initial(run->stepper, run->state, reg);
        } else {
            const Event read = make_event(run, issue->op, EVENT_FLAGS_READ, 0, reg);

            if (!happen(run, &read, input))
                return false;
        }
        if (access->offset == 0 && access->operand != NO_OPERAND) {
            issue->operand[access->operand] = *input;
            count -= indirect >> access->operand & 1;
        }
    }
    inputs->count = count;
    return true;
}

static bool read_inputs(const Run *run, Issue *issue, Inputs *inputs)
{
    Stepper *stepper = run->stepper;
    const Opcode *info = issue->info;
    const unsigned indirect = indirect_operands(info);
    Value *operand = issue->operand;

    memset(issue->operand, 0, sizeof issue->operand);
    inputs->count = 0;
    if (issue->op->opcode == OPCODE_UNKNOWN)
        inputs->at[inputs->count++] = issue->op->symbol == NONE
                                          ? terms_fresh(&stepper->terms)
                                          : step_symbol(stepper, run->state->side, issue->op);
    read_immediates(run, issue, indirect, inputs);
    if (!read_registers(run, issue, indirect, inputs))
        return false;
    if (info->memory.kind != MEMORY_NONE) {
        issue->address = inputs->at[inputs->count++] =
            terms_add(&stepper->terms, operand[info->memory.base_operand],
                      operand[info->memory.offset_operand], 1);
    } else if (indirect != 0) {
        Value *pair = &operand[info->operand_count - 2];
        const Value low = MIN(pair[0], pair[1]), high = MAX(pair[0], pair[1]);

        inputs->at[inputs->count++] = pair[0] = low;
        inputs->at[inputs->count++] = pair[1] = high;
    }
    return true;
}

/* Whether it writes its first operand and does nothing else. */
static bool is_simple(const Machine *machine, const Issue *issue)
{
    if (issue->info->traits & (TRAIT_BARRIER | TRAIT_CONTROL))
        return false;
    ACCESS_EACH (access, machine, issue->op)
        if (access->operand == NO_OPERAND || access->offset != 0 ||
            (access->write != 0) != (access->operand == 0))
            return false;
    return issue->info->access_count > 0;
}

static bool simple_result(const Run *run, const Issue *issue, Value *result)
{
    Stepper *stepper = run->stepper;
    const Opcode *info = issue->info;
    const Op *op = issue->op;

    if (info->action == ACTION_OTHER || (info->memory.kind != MEMORY_NONE && op->symbol == NONE) ||
        !is_simple(stepper->machine, issue))
        return false;
    *result = issue->operand[1];
    if (info->memory.kind != MEMORY_NONE)
        return op_loads_literal(stepper->pairing->program[run->state->side], op);
    if (op_is_copy(stepper->machine, op))
        return true;

    /* A relocation keeps only some bits of a symbol; only a copy is relaxed to take them all. */
    if (op->symbol != NONE && info->action != ACTION_COPY)
        return false;
    return info->operand[0].file == FILE_AR &&
           scalar_result(&stepper->terms, info, issue->operand, stepper->fold, result);
}

static inline Event access_event(const Run *run, const Issue *issue, EventKind kind)
{
    Event event = {.key = issue->application, .op = issue->op, .kind = (uint8_t)kind};

    event.address = issue->address;
    if (run->lineages != NULL)
        event.lineage = run->lineages[issue->op - run->first_op];
    return event;
}

/* A drain reads what the gather that filled its register does. */
static Event drain_event(const Run *run, const Issue *issue)
{
    Event event = {.key = issue->application, .op = issue->op, .kind = EVENT_LOAD};

    for (unsigned i = 0; i < issue->info->operand_count && run->lineages != NULL; i++) {
        const Operand *operand = &issue->info->operand[i];

        if (operand->kind != OPERAND_REGISTER || operand->file != FILE_GVR || !operand->read)
            continue;
        const Event *gather = trace_load_of(run->stepper->trace, issue->operand[i]);

        if (gather != NULL && op_gathers_afresh(run->stepper->machine, gather->op))
            event.lineage = gather->lineage;
        break;
    }
    return event;
}

static void feed(Stepper *stepper, const Issue *issue, Event *load)
{
    const Opcode *info = issue->info;

    if (info->action != ACTION_LOAD || info->argument != 0)
        return;
    const Event *store = trace_feeding_store(stepper->trace, load);

    if (store != NULL) {
        load->value = terms_field(&stepper->terms, store->value, 0, 8U * info->memory.bytes);
        load->value_known = true;
    }
}

/* Does the operation's events; *result starts as its application, and becomes what it reads. */
static bool do_events(const Run *run, const Issue *issue, Value *result)
{
    const Opcode *info = issue->info;
    const MemoryKind kind = info->memory.kind;
    Value ignored = 0;

    if (info->traits & TRAIT_FENCE)
        defer_change(run, make_event(run, issue->op, EVENT_FENCE, *result, 0));
    if (info->action == ACTION_QUOTIENT || info->action == ACTION_REMAINDER) {
        const Event divide = make_event(run, issue->op, EVENT_DIVIDE, *result, 0);

        return happen(run, &divide, &ignored);
    }
    if (kind == MEMORY_NONE && !(info->traits & TRAIT_DRAIN))
        return true;
    if (kind == MEMORY_STORE || kind == MEMORY_SCATTER || kind == MEMORY_ATOMIC) {
        Event store = access_event(run, issue, EVENT_STORE);

        store.value = issue->operand[0];
        if (kind == MEMORY_ATOMIC)
            store.key = make_event(run, issue->op, EVENT_STORE, store.key, 0).key;
        defer_change(run, store);
        if (kind != MEMORY_ATOMIC && !(info->traits & TRAIT_DRAIN))
            return true;
    }
    Event load =
        kind == MEMORY_NONE ? drain_event(run, issue) : access_event(run, issue, EVENT_LOAD);

    if (run->stepper->fold && run->state->side == BEFORE)
        feed(run->stepper, issue, &load);
    return happen(run, &load, result);
}

static Value advanced_base(Terms *terms, const Issue *issue)
{
    const Memory *memory = &issue->info->memory;
    Value step = memory->step;

    if (memory->step_operand != NO_OPERAND)
        step = step == 0
                   ? issue->operand[memory->step_operand]
                   : terms_pair(terms, NODE_CLAMP, issue->operand[memory->step_operand], step);
    return terms_add(terms, issue->operand[memory->base_operand], step, 1);
}

static void write_results(const Run *run, const Issue *issue, Value result)
{
    Stepper *stepper = run->stepper;
    const Memory *memory = &issue->info->memory;
    const bool advances =
        memory->kind != MEMORY_NONE && (memory->step != 0 || memory->step_operand != NO_OPERAND);
    unsigned ordinal = 0;

    WRITE_EACH (access, stepper->machine, issue->op) {
        const Reg reg = op_register(issue->op, access);

        if (advances && access->operand == memory->base_operand)
            defer_write(run, reg, advanced_base(&stepper->terms, issue));
        else if (regset_has(&stepper->machine->sticky, reg))
            defer_change(run, make_event(run, issue->op,
                                         access->sticky ? EVENT_FLAGS_RAISE : EVENT_FLAGS_WRITE,
                                         result, reg));
        else if (ordinal++ == 0)
            defer_write(run, reg, result);
        else
            defer_write(run, reg, terms_pair(&stepper->terms, NODE_RESULT, result, ordinal));
    }
}

static bool issue_op(const Run *run, Issue *issue)
{
    Stepper *stepper = run->stepper;
    Inputs inputs;
    Value result = 0;

    if (!read_inputs(run, issue, &inputs))
        return false;
    if (simple_result(run, issue, &result)) {
        defer_write(run, issue->op->reg[0], result);
        return true;
    }
    result = issue->application =
        terms_apply(&stepper->terms, NODE_OPCODE + op_family(stepper->machine, issue->op),
                    inputs.at, inputs.count);
    if (op_touches_everything(stepper->machine, issue->op))
        return true;
    if (!do_events(run, issue, &result))
        return false;
    write_results(run, issue, result);
    return true;
}

/* A barrier's inputs are all the registers, and so are its results. */
static bool pass_barrier(const Run *run, const Issue *issue)
{
    Stepper *stepper = run->stepper;
    State *state = run->state, untouched;
    Value inputs[3 + 2 * REG_LIMIT] = {EVENT_BARRIER, issue->application, state->barrier};
    unsigned count = 3;
    const RegSet seen = liveness_before(stepper->machine, issue->op, 1, stepper->loop_state);

    state_start(&untouched, BEFORE, true);
    untouched.barrier = state->barrier;
    const RegSet suspects = state_suspects(stepper, state, &untouched, seen);

    REGSET_EACH (reg, &suspects) {
        inputs[count] = reg;
        inputs[count + 1] = state_read(stepper, state, reg);
        if (inputs[count + 1] != state_read(stepper, &untouched, reg))
            count += 2;
    }
    /* Where it puts its results matters, as no later write of them is made. */
    WRITE_EACH (access, stepper->machine, issue->op)
        if (access->operand != NO_OPERAND)
            inputs[1] =
                terms_pair(&stepper->terms, NODE_RESULT, inputs[1], op_register(issue->op, access));
    const Event event = {.key = terms_apply(&stepper->terms, NODE_EVENT, inputs, count),
                         .op = issue->op,
                         .kind = EVENT_BARRIER};

    state->barrier = event.key;
    state->written = (RegSet){0};
    state->counter = terms_pair(&stepper->terms, NODE_LOOP_STATE, event.key, state->counter);
    return happen(run, &event, &inputs[0]);
}

/* What the core makes of such a bundle is not known, so AFTER may not rely on it. */
static bool refuse_bundle(const Run *run, const Op *op, Reg reg, const char *reason)
{
    run->stepper->failure = (Failure){reason, .span[AFTER] = op->span, .reg = reg};
    return false;
}

/* Ends a bundle, whose writes start at `first`. */
static bool commit(const Run *run, const Op *op, uint32_t first)
{
    Deferred *deferred = run->deferred;
    const Write *end = deferred->writes.at + deferred->writes.count;
    RegSet written = {0};
    Value ignored = 0;

    for (const Write *write = deferred->writes.at + first; write < end; write++) {
        if (regset_has(&written, write->reg) && run->state->side == AFTER)
            return refuse_bundle(run, op, write->reg, "is written twice in one bundle");
        regset_add(&written, write->reg);
        state_write(run->state, write->reg, write->value);
        if (regset_has(&run->stepper->machine->stack_pointer, write->reg))
            defer_change(run, make_event(run, op, EVENT_STACK, write->value, 0));
    }
    for (uint32_t i = 0; i < deferred->changes.count; i++)
        if (!happen(run, &deferred->changes.at[i], &ignored))
            return false;
    return true;
}

/* Leaves in *control the operation that transfers control, if there is one. */
static bool step_bundle(const Run *run, const Op *ops, unsigned count, Issue *control)
{
    const Machine *machine = run->stepper->machine;
    const uint32_t first_write = run->deferred->writes.count;
    Issue issue, barrier;

    issue.op = barrier.op = NULL;
    run->deferred->changes.count = 0;
    for (const Op *op = ops; op < ops + count; op++) {
        if (op_is_nop(machine, op))
            continue;
        issue.op = op;
        issue.info = op_info(machine, op);
        if (!issue_op(run, &issue))
            return false;
        if (issue.info->traits & TRAIT_CONTROL) {
            if (control->op != NULL && run->state->side == AFTER)
                return refuse_bundle(run, op, NO_REG, "this bundle transfers control twice");
            *control = issue;
        }
        if (!op_touches_everything(machine, op))
            continue;
        /* No format holds two; the value that ties them together keeps both in the key. */
        if (barrier.op != NULL)
            issue.application = terms_fresh(&run->stepper->terms);
        barrier = issue;
    }
    if (issue.op == NULL)
        return true;
    return commit(run, issue.op, first_write) &&
           (barrier.op == NULL || pass_barrier(run, &barrier));
}

bool step_block(Stepper *stepper, State *state, BlockId id, const Lineage *lineages, Edges *edges)
{
    const Program *program = stepper->pairing->program[state->side];
    const Block *block = &program->blocks.at[id];
    const Bundle *bundles = block_bundles(program, block);
    const Run run = {stepper, state, &stepper->deferred[state->side], bundle_ops(program, bundles),
                     lineages};
    Issue control;

    control.op = NULL;
    state->block = id;
    run.deferred->writes.count = 0;
    VEC_RESERVE(stepper->terms.arena, run.deferred->writes, FIRST_WRITES);
    for (uint32_t i = 0; i < block->bundle_count; i++)
        if (!step_bundle(&run, bundle_ops(program, &bundles[i]), bundles[i].op_count, &control))
            return false;
    edges_find(stepper, state, block, &control, edges);
    return true;
}
