/* The loop-nesting forest of a function. With its inner loops collapsed into their headers, and
 * without its back edges, each loop is an acyclic graph; so is the function. */
#ifndef PROGRAM_NEST_H
#define PROGRAM_NEST_H

#include "program/program.h"

/* A block, numbered from its function's first. */
typedef uint32_t NodeId;

typedef struct NestEdge {
    NodeId from, to;
    NodeId source; /* `from`, or the header of the collapsed loop that holds it. */
    uint32_t next; /* In the same list, or NONE. */
} NestEdge;

typedef struct NestNode {
    NodeId parent;     /* The header of the innermost loop around it but its own, or NONE. */
    uint32_t entering; /* The edges into it, or into its loop, from elsewhere in `parent`. */
    uint32_t back;     /* Its back edges; NONE unless it is a header. */
} NestNode;

typedef struct Nest {
    NestNode *nodes;
    VEC(NestEdge) edges;
    NodeId *postorder; /* A loop's header comes after all its blocks. */
    uint32_t reached;  /* So many at the start of `postorder` are reachable from node 0. */
} Nest;

Nest nest_build(Arena *arena, const Program *program, const Function *function);

#endif
