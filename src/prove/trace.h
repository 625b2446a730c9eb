/* Everything that BEFORE does besides computing registers, in its order. AFTER must do the same
 * things, and may change the order only of those that commute. */
#ifndef PROVE_TRACE_H
#define PROVE_TRACE_H

#include "program/lineage.h"
#include "prove/terms.h"

typedef enum EventKind {
    EVENT_LOAD,
    EVENT_DIVIDE, /* It may trap. */
    EVENT_FLAGS_READ,
    EVENT_STORE, /* From here on they change something, and each must be done exactly once. */
    EVENT_FLAGS_RAISE,
    EVENT_FLAGS_WRITE,
    EVENT_STACK, /* A write of the stack pointer. */
    EVENT_FENCE,
    EVENT_BARRIER,
} EventKind;

typedef struct Event {
    Value key;   /* The operation and all its inputs; equal keys do the same. */
    Value value; /* What it reads, or what a scalar store writes. */
    Value address;
    Lineage lineage;
    const Op *op;
    uint32_t previous, next; /* The events with the same key, as 1 + their index; or 0. */
    uint8_t kind;            /* EventKind */
    Reg flags;               /* The register of sticky flags. */
    bool value_known;        /* Before it is recorded, as of a load that a store feeds. */
    bool done;               /* By AFTER. */
} Event;

/* The events with one key, as 1 + their index; or 0. */
typedef struct Chain {
    uint32_t first, last, last_done;
} Chain;

typedef struct Tick {
    uint32_t event, last_done;
} Tick;

/* How far AFTER has come. */
typedef struct Progress {
    uint32_t ticks;
    uint32_t pending; /* Every event before this that changes something is done. */
    uint32_t high;    /* No event from this on is done. */
} Progress;

/* What the trace asks of its owner. */
typedef struct TraceOwner {
    void *context;
    /* Returns whether a `noalias` annotation keeps the two apart. */
    bool (*separates)(void *context, Lineage a, Lineage b);
    /* Lets BEFORE record more events; false if it has none left. */
    bool (*run_on)(void *context);
} TraceOwner;

typedef struct Trace {
    Arena *arena;
    Terms *terms;
    const Machine *machine;
    TraceOwner owner;
    VEC(Event) events;
    VEC(Chain) chains; /* By the key's node. */
    VEC(Tick) ticks;
    Progress progress;
    uint32_t fences;
    unsigned kinds; /* A bit for each kind that has ever been recorded. */
    uint64_t comparisons;
} Trace;

typedef struct Mismatch {
    const Event *event; /* Of BEFORE, if one is to blame. */
    const char *reason;
} Mismatch;

Trace trace_create(Arena *arena, Terms *terms, const Machine *machine, TraceOwner owner);

/* BEFORE does the event. Returns the value that it reads: that of a like event if nothing between
 * them can have changed it, and otherwise a new variable. */
Value trace_record(Trace *trace, const Event *event);
/* The scalar store whose very bytes a load would read next, or NULL. */
const Event *trace_feeding_store(Trace *trace, const Event *load);
/* The last of the recent loads that read this value, or NULL. */
const Event *trace_load_of(const Trace *trace, Value value);
/* AFTER does the event with this kind and key. Returns BEFORE's, or NULL and the mismatch. */
const Event *trace_match(Trace *trace, EventKind kind, Value key, Mismatch *mismatch);
/* Marks an event as done, unchecked. */
void trace_tick(Trace *trace, uint32_t index);

/* Whether AFTER has to do the event. Near a fence loads count too, as they may be of a device. */
bool trace_requires(const Trace *trace, const Event *event);
/* The first event before `end` that AFTER has still to do, or NULL. */
const Event *trace_first_undone(const Trace *trace, uint32_t end);

/* These two go back: AFTER to an earlier progress, and then BEFORE to an earlier count. */
void trace_rewind(Trace *trace, Progress progress);
void trace_truncate(Trace *trace, uint32_t count);

#endif
