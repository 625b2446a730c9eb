#include "prove/step.h"

#include "program/liveness.h"
#include "prove/edges.h"
#include "prove/names.h"
#include "prove/scalar.h"

enum { INPUT_LIMIT = UINT8_MAX + IMMEDIATE_LIMIT + 1 };

Value step_symbol(Stepper *stepper, Side side, const Op *op)
{
    const unsigned count = op_info(stepper->machine, op)->immediate_count;
    const int32_t number = count == 0 ? 0 : op->imm[count - 1];
    if (op_loads_literal(stepper->pairing->program[side], op))
        return names_literal(&stepper->terms, stepper->pairing, side, op->symbol, number);
    return plus_constant(names_symbol(&stepper->terms, stepper->pairing, side, op->symbol),
                         (uint32_t)number);
}

static Value step_immediate(Stepper *stepper, Side side, const Op *op, unsigned operand)
{
    const Opcode *info = op_info(stepper->machine, op);

    if (op->symbol != NONE && info->operand[operand].immediate + 1 == info->immediate_count)
        return step_symbol(stepper, side, op);
    return (uint32_t)op_immediate(stepper->machine, op, operand);
}

/* Records the event for BEFORE, or matches it for AFTER; *value is what it reads. */
static bool happen(Stepper *stepper, const State *state, const Event *event, Value *value)
{
    Mismatch mismatch;

    if (state->side == BEFORE) {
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

static Event make_event(Stepper *stepper, const Op *op, EventKind kind, Value what, Reg flags)
{
    const Value key = terms_pair(&stepper->terms, NODE_EVENT, (Value)flags << 8 | kind, what);

    return (Event){.key = key, .op = op, .kind = (uint8_t)kind, .flags = flags};
}

/* Every slot reads before any writes, so a change waits for the end of its bundle. */
static void defer_change(Stepper *stepper, Event event)
{
    VEC_PUSH(stepper->terms.arena, stepper->changes, event);
}

static void defer_write(Stepper *stepper, Reg reg, Value value)
{
    VEC_PUSH(stepper->terms.arena, stepper->writes, (Write){reg, value});
}

static void read_operands(Stepper *stepper, const State *state, Issue *issue)
{
    const Opcode *info = issue->info;

    memset(issue->operand, 0, sizeof issue->operand);
    for (unsigned i = 0; i < info->operand_count; i++)
        if (info->operand[i].kind != OPERAND_REGISTER && !is_edge_label(info, i))
            issue->operand[i] = step_immediate(stepper, state->side, issue->op, i);
        else if (info->operand[i].kind == OPERAND_REGISTER && info->operand[i].read)
            issue->operand[i] = state_read(stepper, state, issue->op->reg[i]);
    if (info->operand_count >= 2 && ((info->traits & TRAIT_COMMUTES) || scalar_commutes(info))) {
        Value *pair = &issue->operand[info->operand_count - 2];
        const Value first = pair[0];

        pair[0] = MIN(first, pair[1]);
        pair[1] = MAX(first, pair[1]);
    }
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

static bool simple_result(Stepper *stepper, const State *state, const Issue *issue, Value *result)
{
    const Value *operand = issue->operand;

    if (issue->info->action == ACTION_OTHER || !is_simple(stepper->machine, issue))
        return false;
    *result = operand[1];
    if (issue->info->memory.kind != MEMORY_NONE)
        return op_loads_literal(stepper->pairing->program[state->side], issue->op);
    if (op_is_copy(stepper->machine, issue->op))
        return true;

    /* A relocation keeps only some bits of a symbol; only a copy is relaxed to take them all. */
    if (issue->op->symbol != NONE && issue->info->action != ACTION_COPY)
        return false;
    return issue->info->operand[0].file == FILE_AR &&
           scalar_result(&stepper->terms, issue->info, operand, stepper->fold, result);
}

static Value address_of(Stepper *stepper, const Issue *issue)
{
    const Memory *memory = &issue->info->memory;

    return terms_add(&stepper->terms, issue->operand[memory->base_operand],
                     issue->operand[memory->offset_operand], 1);
}

/* The modes of one access differ only in how they find the address and move the base. */
static bool is_addressing(const Opcode *info, unsigned operand)
{
    const Memory *memory = &info->memory;

    return memory->kind != MEMORY_NONE && operand != NO_OPERAND &&
           (operand == memory->base_operand || operand == memory->offset_operand ||
            (operand == memory->step_operand && info->form[FORM_OFFSET] != OPCODE_UNKNOWN));
}

static bool apply(Stepper *stepper, const State *state, Issue *issue)
{
    const Opcode *info = issue->info;
    Value inputs[INPUT_LIMIT];
    unsigned count = 0;

    if (info->memory.kind != MEMORY_NONE)
        inputs[count++] = address_of(stepper, issue);
    if (issue->op->opcode == OPCODE_UNKNOWN)
        inputs[count++] = issue->op->symbol == NONE ? terms_fresh(&stepper->terms)
                                                    : step_symbol(stepper, state->side, issue->op);
    for (unsigned i = 0; i < info->operand_count; i++)
        if (info->operand[i].kind != OPERAND_REGISTER && !is_addressing(info, i))
            inputs[count++] = issue->operand[i];
    ACCESS_EACH (access, stepper->machine, issue->op) {
        const Reg reg = op_register(issue->op, access);

        if (!access->read || access->sticky || is_addressing(info, access->operand))
            continue;
        if (regset_has(&stepper->sticky, reg)) {
            const Event read = make_event(stepper, issue->op, EVENT_FLAGS_READ, 0, reg);

            if (!happen(stepper, state, &read, &inputs[count++]))
                return false;
        } else if (access->operand != NO_OPERAND && access->offset == 0) {
            inputs[count++] = issue->operand[access->operand];
        } else {
            inputs[count++] = state_read(stepper, state, reg);
        }
    }
    issue->application = terms_apply(
        &stepper->terms, NODE_OPCODE + op_family(stepper->machine, issue->op), inputs, count);
    return true;
}

/* The entry of State.gathered for the first gather register that it reads, or writes; or NULL. */
static Lineage *gather_of(const Stepper *stepper, State *state, const Issue *issue, bool written)
{
    for (unsigned i = 0; i < issue->info->operand_count; i++) {
        const Operand *operand = &issue->info->operand[i];
        const unsigned index = issue->op->reg[i] - stepper->machine->files[FILE_GVR].first;

        if (operand->kind == OPERAND_REGISTER && operand->file == FILE_GVR &&
            (written ? operand->write : operand->read) && index < GATHER_LIMIT)
            return &state->gathered[index];
    }
    return NULL;
}

static Event memory_event(Stepper *stepper, State *state, const Issue *issue, EventKind kind)
{
    Event event = {.key = issue->application, .op = issue->op, .kind = (uint8_t)kind};
    const bool lineage = stepper->follow_lineage && state->side == BEFORE;

    if (issue->info->memory.kind == MEMORY_NONE) {
        const Lineage *source = lineage ? gather_of(stepper, state, issue, false) : NULL;

        event.lineage = source != NULL ? *source : (Lineage){0};
        return event;
    }
    event.address = stepper->terms.arguments.at[stepper->terms.nodes.at[node_of(event.key)].first];
    if (lineage)
        event.lineage = lineage_of_address(stepper->machine, &state->lineage, issue->op);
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
static bool do_events(Stepper *stepper, State *state, const Issue *issue, Value *result)
{
    const Opcode *info = issue->info;
    const MemoryKind kind = info->memory.kind;
    Value ignored = 0;

    if (info->traits & TRAIT_FENCE)
        defer_change(stepper, make_event(stepper, issue->op, EVENT_FENCE, *result, 0));
    if (info->action == ACTION_QUOTIENT || info->action == ACTION_REMAINDER) {
        const Event divide = make_event(stepper, issue->op, EVENT_DIVIDE, *result, 0);

        return happen(stepper, state, &divide, &ignored);
    }
    if (kind == MEMORY_STORE || kind == MEMORY_SCATTER || kind == MEMORY_ATOMIC) {
        Event store = memory_event(stepper, state, issue, EVENT_STORE);

        store.value = issue->operand[0];
        if (kind == MEMORY_ATOMIC)
            store.key = make_event(stepper, issue->op, EVENT_STORE, store.key, 0).key;
        defer_change(stepper, store);
    }
    if (kind != MEMORY_LOAD && kind != MEMORY_GATHER && kind != MEMORY_ATOMIC &&
        !(info->traits & TRAIT_DRAIN))
        return true;
    Event load = memory_event(stepper, state, issue, EVENT_LOAD);

    if (stepper->fold && state->side == BEFORE)
        feed(stepper, issue, &load);
    return happen(stepper, state, &load, result);
}

static Value advanced_base(Stepper *stepper, const Issue *issue)
{
    const Memory *memory = &issue->info->memory;
    Value step = memory->step;

    if (memory->step_operand != NO_OPERAND)
        step = step == 0 ? issue->operand[memory->step_operand]
                         : terms_pair(&stepper->terms, NODE_CLAMP,
                                      issue->operand[memory->step_operand], step);
    return terms_add(&stepper->terms, issue->operand[memory->base_operand], step, 1);
}

static void write_results(Stepper *stepper, const Issue *issue, Value result)
{
    const Memory *memory = &issue->info->memory;
    const bool advances =
        memory->kind != MEMORY_NONE && (memory->step != 0 || memory->step_operand != NO_OPERAND);
    unsigned ordinal = 0;

    ACCESS_EACH (access, stepper->machine, issue->op) {
        const Reg reg = op_register(issue->op, access);

        if (!access->write)
            continue;
        if (advances && access->operand == memory->base_operand) {
            defer_write(stepper, reg, advanced_base(stepper, issue));
            continue;
        }
        const Value value =
            ordinal == 0 ? result : terms_pair(&stepper->terms, NODE_RESULT, result, ordinal);

        ordinal++;
        if (regset_has(&stepper->sticky, reg))
            defer_change(stepper, make_event(stepper, issue->op,
                                             access->sticky ? EVENT_FLAGS_RAISE : EVENT_FLAGS_WRITE,
                                             value, reg));
        else
            defer_write(stepper, reg, value);
    }
}

static bool issue_op(Stepper *stepper, State *state, Issue *issue)
{
    Value result = 0;

    read_operands(stepper, state, issue);
    if (simple_result(stepper, state, issue, &result)) {
        defer_write(stepper, issue->op->reg[0], result);
        return true;
    }
    if (!apply(stepper, state, issue))
        return false;
    if (op_touches_everything(stepper->machine, issue->op))
        return true;
    result = issue->application;
    if (!do_events(stepper, state, issue, &result))
        return false;
    write_results(stepper, issue, result);
    return true;
}

/* A barrier's inputs are all the registers, and so are its results. */
static bool pass_barrier(Stepper *stepper, State *state, const Issue *issue)
{
    State untouched;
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
    ACCESS_EACH (access, stepper->machine, issue->op)
        if (access->write && access->operand != NO_OPERAND)
            inputs[1] =
                terms_pair(&stepper->terms, NODE_RESULT, inputs[1], op_register(issue->op, access));
    const Event event = {.key = terms_apply(&stepper->terms, NODE_EVENT, inputs, count),
                         .op = issue->op,
                         .kind = EVENT_BARRIER};

    state->barrier = event.key;
    state->written = (RegSet){0};
    state->counter = terms_pair(&stepper->terms, NODE_LOOP_STATE, event.key, state->counter);
    return happen(stepper, state, &event, &inputs[0]);
}

static bool commit(Stepper *stepper, State *state, const Op *op)
{
    Value ignored = 0;

    for (uint32_t i = 0; i < stepper->writes.count; i++) {
        const Write *write = &stepper->writes.at[i];

        state_write(state, write->reg, write->value);
        if (regset_has(&stepper->machine->stack_pointer, write->reg))
            defer_change(stepper, make_event(stepper, op, EVENT_STACK, write->value, 0));
        if (stepper->logging)
            VEC_PUSH(stepper->terms.arena, stepper->log, write->value);
    }
    for (uint32_t i = 0; i < stepper->changes.count; i++)
        if (!happen(stepper, state, &stepper->changes.at[i], &ignored))
            return false;
    return true;
}

static void follow_lineage(Stepper *stepper, State *state, const Op *ops, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        const Issue issue = {.op = &ops[i], .info = op_info(stepper->machine, &ops[i])};
        Lineage *filled = gather_of(stepper, state, &issue, true);

        if (op_touches_everything(stepper->machine, &ops[i]))
            memset(state->gathered, 0, sizeof state->gathered);
        if (filled != NULL)
            *filled = issue.info->memory.kind == MEMORY_GATHER
                          ? lineage_of_address(stepper->machine, &state->lineage, &ops[i])
                          : (Lineage){0};
    }
    lineage_step(stepper->machine, &state->lineage, ops, count);
}

/* Leaves in *control the operation that transfers control, if there is one. */
static bool step_bundle(Stepper *stepper, State *state, const Op *ops, unsigned count,
                        Issue *control)
{
    Issue issue, barrier = {0};
    const Op *last = NULL;

    stepper->writes.count = stepper->changes.count = 0;
    for (const Op *op = ops; op < ops + count; op++) {
        if (op_is_nop(stepper->machine, op))
            continue;
        issue.op = last = op;
        issue.info = op_info(stepper->machine, op);
        if (!issue_op(stepper, state, &issue))
            return false;
        if (issue.info->traits & TRAIT_CONTROL)
            *control = issue;
        if (!op_touches_everything(stepper->machine, op))
            continue;
        /* No format holds two; the value that ties them together keeps both in the key. */
        if (barrier.op != NULL)
            issue.application = terms_fresh(&stepper->terms);
        barrier = issue;
    }
    if (stepper->follow_lineage && state->side == BEFORE)
        follow_lineage(stepper, state, ops, count);
    return commit(stepper, state, last) &&
           (barrier.op == NULL || pass_barrier(stepper, state, &barrier));
}

bool step_block(Stepper *stepper, State *state, BlockId id, Edges *edges)
{
    const Program *program = stepper->pairing->program[state->side];
    const Block *block = &program->blocks.at[id];
    const Bundle *bundles = block_bundles(program, block);
    Issue control = {0};

    state->block = id;
    for (uint32_t i = 0; i < block->bundle_count; i++)
        if (!step_bundle(stepper, state, bundle_ops(program, &bundles[i]), bundles[i].op_count,
                         &control))
            return false;
    edges_find(stepper, state, block, &control, edges);
    return true;
}
