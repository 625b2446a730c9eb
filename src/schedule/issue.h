/* One cycle's bundle, as nodes are offered to it. */
#ifndef SCHEDULE_ISSUE_H
#define SCHEDULE_ISSUE_H

#include "machine/slots.h"
#include "schedule/graph.h"

/* Start one by setting `count` to 0. */
typedef struct Issue {
    unsigned count, bytes;
    unsigned format; /* None before it fits, so none will once more is added. */
    const Node *nodes[BUNDLE_LIMIT];
    SlotSet allowed[BUNDLE_LIMIT];
} Issue;

/* Adds the node if some format and the ports allow it, and the bundle then has at most
 * `byte_limit` bytes. The first node is always taken. */
bool issue_add(const Machine *machine, Issue *issue, const Node *node, unsigned byte_limit);

static inline bool issue_is_closed(const Issue *issue)
{
    return issue->count == BUNDLE_LIMIT || (issue->count && !issue->allowed[0]);
}

#endif
