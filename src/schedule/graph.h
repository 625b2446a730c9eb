/* A scheduling problem: operations, and how far apart they must issue. */
#ifndef SCHEDULE_GRAPH_H
#define SCHEDULE_GRAPH_H

#include "program/op.h"

typedef struct Node {
    Op op;
    SlotSet slots;        /* From permitted_slots; 0 if it must issue alone. */
    uint8_t extra_cycles; /* For which a relaxed line keeps everything else from issuing. */
} Node;

typedef enum EdgeKind {
    EDGE_FLOW,   /* Read after write. */
    EDGE_ANTI,   /* Write after read. */
    EDGE_OUTPUT, /* Write after write. */
    EDGE_MEMORY,
    EDGE_ORDER, /* Barriers, the stack pointer and the block's last branch. */
} EdgeKind;

/* cycle(to) + distance * interval >= cycle(from) + latency */
typedef struct Edge {
    uint32_t from, to;
    int16_t latency;
    uint8_t distance; /* In iterations; 0 within a block, and then from < to. */
    uint8_t kind;     /* EdgeKind */
    Reg reg;          /* Or NO_REG. */
} Edge;

typedef struct Graph {
    const Machine *machine;
    VEC(Node) nodes;
    VEC(Edge) edges;
} Graph;

#endif
