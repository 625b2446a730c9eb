#include "prove/trace.h"

/* How far back a load looks for a like load, and for a store that feeds it. */
enum { REUSE_REACH = 2048, FEED_REACH = 256 };
enum { FIRST_EVENTS = 256 };
/* Keeps a file whose accesses have all moved a long way from taking quadratic time. */
#define COMPARISON_LIMIT UINT64_C(400000000)

#define KIND(name) (1U << EVENT_##name)
#define MEMORY_ORDER (KIND(STORE) | KIND(STACK) | KIND(FENCE) | KIND(BARRIER))
#define FLAGS_ORDER (KIND(FLAGS_WRITE) | KIND(BARRIER))

/* For each kind, the kinds of change that it may fail to commute with. */
static const unsigned ordered_against[] = {
    [EVENT_LOAD] = MEMORY_ORDER,
    [EVENT_DIVIDE] = KIND(BARRIER),
    [EVENT_FLAGS_READ] = FLAGS_ORDER | KIND(FLAGS_RAISE),
    [EVENT_STORE] = MEMORY_ORDER,
    [EVENT_FLAGS_RAISE] = FLAGS_ORDER,
    [EVENT_FLAGS_WRITE] = FLAGS_ORDER | KIND(FLAGS_RAISE),
    [EVENT_STACK] = MEMORY_ORDER,
    [EVENT_FENCE] = MEMORY_ORDER,
    [EVENT_BARRIER] = MEMORY_ORDER | KIND(FLAGS_WRITE) | KIND(FLAGS_RAISE),
};

Trace trace_create(Arena *arena, Terms *terms, const Machine *machine, TraceOwner owner)
{
    Trace trace = {arena, terms, machine, .owner = owner};

    VEC_RESERVE(arena, trace.events, FIRST_EVENTS);
    VEC_RESERVE(arena, trace.ticks, FIRST_EVENTS);
    VEC_RESERVE(arena, trace.chains, terms->nodes.capacity);
    return trace;
}

static bool changes_something(EventKind kind)
{
    return kind >= EVENT_STORE;
}

/* Whether `high`, whose address is `distance` past that of `low`, starts after low's last byte. */
static bool clears(const Opcode *low, const Opcode *high, uint32_t distance)
{
    /* An access that traps starts at its address; any other may start at that of its unit. */
    const uint32_t unit =
        high->traits & TRAIT_TRAPS ? low->memory.grain : MAX(low->memory.grain, high->memory.grain);

    return distance >= low->memory.extent + unit;
}

static bool apart_by(const Opcode *a, const Opcode *b, uint32_t distance)
{
    return clears(a, b, distance) && clears(b, a, 0U - distance);
}

static bool addresses_apart(const Machine *machine, const Event *a, const Event *b)
{
    const Opcode *first = op_info(machine, a->op), *second = op_info(machine, b->op);
    const uint32_t distance = constant_of(b->address) - constant_of(a->address);

    if (node_of(a->address) != node_of(b->address) || first->memory.grain == 0 ||
        second->memory.grain == 0 || !apart_by(first, second, distance))
        return false;
    /* Two addresses may be one byte, seen through a mirror; no mirror is near its original. */
    for (uint32_t i = 0; i < machine->region_count && MIN(distance, 0U - distance) > UINT8_MAX;
         i++) {
        const uint32_t shift = machine->regions[i].start - machine->regions[i].mirrors;

        if (shift != 0 && (!apart_by(first, second, distance - shift) ||
                           !apart_by(first, second, distance + shift)))
            return false;
    }
    return true;
}

/* For two whose kinds are ordered against each other. */
static bool may_clash(const Trace *trace, const Event *event, const Event *change)
{
    if (event->kind == EVENT_BARRIER || change->kind == EVENT_BARRIER)
        return true;
    if (change->kind == EVENT_FLAGS_RAISE || change->kind == EVENT_FLAGS_WRITE)
        return event->flags == change->flags;
    if (change->kind != EVENT_STORE || (event->kind != EVENT_LOAD && event->kind != EVENT_STORE))
        return true;
    return !addresses_apart(trace->machine, event, change) &&
           !trace->owner.separates(trace->owner.context, event->lineage, change->lineage);
}

/* Whether the order of an event and a change can matter. */
static inline bool conflict(Trace *trace, const Event *event, const Event *change)
{
    trace->comparisons++;
    return (ordered_against[event->kind] >> change->kind & 1) && may_clash(trace, event, change);
}

static void add_chains(Trace *trace, uint32_t node)
{
    const uint32_t extra = node + 256 - trace->chains.count;

    VEC_RESERVE(trace->arena, trace->chains, extra);
    memset(trace->chains.at + trace->chains.count, 0, extra * sizeof(Chain));
    trace->chains.count += extra;
}

static inline Chain *chain_of(Trace *trace, Value key)
{
    if (node_of(key) >= trace->chains.count)
        add_chains(trace, node_of(key));
    return &trace->chains.at[node_of(key)];
}

static Value value_read(Trace *trace, const Event *event, uint32_t like)
{
    if (like == 0 || trace->events.count - like > REUSE_REACH)
        return terms_fresh(trace->terms);
    const Event *earlier = &trace->events.at[like - 1];

    for (uint32_t i = like; i < trace->events.count; i++)
        if (conflict(trace, event, &trace->events.at[i]) &&
            conflict(trace, earlier, &trace->events.at[i]))
            return terms_fresh(trace->terms);
    return earlier->value;
}

Value trace_record(Trace *trace, const Event *event)
{
    Chain *chain = chain_of(trace, event->key);
    const uint32_t position = trace->events.count + 1;
    const Value value = changes_something(event->kind) || event->value_known
                            ? event->value
                            : value_read(trace, event, chain->last);

    VEC_PUSH(trace->arena, trace->events, *event);
    Event *recorded = &trace->events.at[position - 1];

    recorded->value = value;
    recorded->previous = chain->last;
    recorded->next = 0;
    *(chain->last == 0 ? &chain->first : &trace->events.at[chain->last - 1].next) = position;
    chain->last = position;
    trace->fences += event->kind == EVENT_FENCE;
    trace->kinds |= 1U << event->kind;
    return value;
}

const Event *trace_load_of(const Trace *trace, Value value)
{
    const uint32_t count = trace->events.count;

    for (uint32_t i = count; i-- > count - MIN(count, REUSE_REACH);)
        if (trace->events.at[i].kind == EVENT_LOAD && trace->events.at[i].value == value)
            return &trace->events.at[i];
    return NULL;
}

const Event *trace_feeding_store(Trace *trace, const Event *load)
{
    const uint32_t count = trace->events.count;

    for (uint32_t i = count; i-- > count - MIN(count, FEED_REACH);) {
        const Event *event = &trace->events.at[i];
        const Opcode *info = op_info(trace->machine, event->op);

        if (conflict(trace, load, event))
            return event->kind == EVENT_STORE && info->action == ACTION_STORE &&
                           event->address == load->address &&
                           info->memory.bytes == op_info(trace->machine, load->op)->memory.bytes
                       ? event
                       : NULL;
    }
    return NULL;
}

/* A change that comes before the event, is not done yet and conflicts with it; or NULL. */
static const Event *overtaken(Trace *trace, uint32_t index)
{
    const Event *events = trace->events.at;
    uint32_t *pending = &trace->progress.pending;

    while (*pending < index && (events[*pending].done || !changes_something(events[*pending].kind)))
        ++*pending;
    for (uint32_t i = *pending; i < index; i++)
        if (!events[i].done && conflict(trace, &events[index], &events[i]))
            return &events[i];
    return NULL;
}

/* A change that comes after the event, is done already and conflicts with it; or NULL. */
static const Event *overtaking(Trace *trace, uint32_t index)
{
    const Event *events = trace->events.at;

    for (uint32_t i = index + 1; i < trace->progress.high; i++)
        if (events[i].done && conflict(trace, &events[index], &events[i]))
            return &events[i];
    return NULL;
}

void trace_tick(Trace *trace, uint32_t index)
{
    Chain *chain = chain_of(trace, trace->events.at[index].key);

    VEC_PUSH(trace->arena, trace->ticks, (Tick){index, chain->last_done});
    chain->last_done = index + 1;
    trace->events.at[index].done = true;
    trace->progress.ticks = trace->ticks.count;
    trace->progress.high = MAX(trace->progress.high, index + 1);
}

static const char *novelty(EventKind kind)
{
    static const char *const reasons[] = {
        [EVENT_LOAD] = "this may read bytes that the original does not read here",
        [EVENT_DIVIDE] = "the original has no such division here",
        [EVENT_FLAGS_READ] = "the original does not read the flags here",
        [EVENT_STORE] = "the original has no store with this address and value here",
        [EVENT_FLAGS_RAISE] = "no operation of the original raises flags from these inputs here",
        [EVENT_FLAGS_WRITE] = "the original does not write this to the flags here",
        [EVENT_STACK] = "the original does not give the stack pointer this value here",
        [EVENT_FENCE] = "the original has no such fence here",
        [EVENT_BARRIER] = "the original has no such call or barrier with these registers here",
    };

    return reasons[kind];
}

/* What an unmatched event most likely stands in place of, or NULL. */
static const Event *next_of_kind(const Trace *trace, EventKind kind)
{
    for (uint32_t i = 0; i < trace->events.count; i++)
        if (trace->events.at[i].kind == kind && !trace->events.at[i].done)
            return &trace->events.at[i];
    return NULL;
}

/* Whether AFTER may do again what it has done. An induction supposes events done that were never
 * checked, so the changes on both sides are looked at. */
static bool may_repeat(Trace *trace, uint32_t index)
{
    return !trace_requires(trace, &trace->events.at[index]) && overtaken(trace, index) == NULL &&
           overtaking(trace, index) == NULL;
}

/* The like event after the one at `position` (0 for the first), as 1 + its index; or 0. */
static uint32_t next_like(Trace *trace, Value key, uint32_t position)
{
    uint32_t next = 0;

    do
        next = position != 0 ? trace->events.at[position - 1].next : chain_of(trace, key)->first;
    while (next == 0 && trace->owner.run_on(trace->owner.context));
    return next;
}

/* Like events are matched in their order, which keeps the search short and loses nothing. */
const Event *trace_match(Trace *trace, EventKind kind, Value key, Mismatch *mismatch)
{
    const uint32_t last_done = chain_of(trace, key)->last_done;
    uint32_t blocker = NONE;

    if (trace->comparisons > COMPARISON_LIMIT) {
        *mismatch = (Mismatch){NULL, "too many accesses have moved too far"};
        return NULL;
    }
    for (uint32_t at = last_done; (at = next_like(trace, key, at)) != 0;) {
        const bool ordered = ordered_against[kind] & trace->kinds;
        const Event *early = ordered ? overtaken(trace, at - 1) : NULL;
        const Event *found = early != NULL || !ordered ? early : overtaking(trace, at - 1);

        if (found == NULL) {
            trace_tick(trace, at - 1);
            return &trace->events.at[at - 1];
        }
        blocker = blocker != NONE ? blocker : (uint32_t)(found - trace->events.at);
        if (early != NULL)
            break;
    }
    const Event *events = trace->events.at;

    if (last_done != 0 && may_repeat(trace, last_done - 1))
        return &events[last_done - 1];
    if (blocker != NONE)
        *mismatch =
            (Mismatch){&events[blocker], "this has changed places with an operation that it may "
                                         "depend on, or that operation is gone"};
    else
        *mismatch = (Mismatch){next_of_kind(trace, kind), novelty(kind)};
    return NULL;
}

bool trace_requires(const Trace *trace, const Event *event)
{
    return changes_something(event->kind) || (event->kind == EVENT_LOAD && trace->fences > 0);
}

const Event *trace_first_undone(const Trace *trace, uint32_t end)
{
    for (uint32_t i = trace->fences > 0 ? 0 : trace->progress.pending; i < end; i++)
        if (!trace->events.at[i].done && trace_requires(trace, &trace->events.at[i]))
            return &trace->events.at[i];
    return NULL;
}

void trace_rewind(Trace *trace, Progress progress)
{
    while (trace->ticks.count > progress.ticks) {
        const Tick tick = trace->ticks.at[--trace->ticks.count];
        Event *event = &trace->events.at[tick.event];

        event->done = false;
        chain_of(trace, event->key)->last_done = tick.last_done;
    }
    trace->progress = progress;
}

void trace_truncate(Trace *trace, uint32_t count)
{
    while (trace->events.count > count) {
        const Event *event = &trace->events.at[--trace->events.count];
        Chain *chain = chain_of(trace, event->key);

        chain->last = event->previous;
        *(chain->last == 0 ? &chain->first : &trace->events.at[chain->last - 1].next) = 0;
        trace->fences -= event->kind == EVENT_FENCE;
    }
}
