/* One cycle's bundle, as nodes are offered to it. */
#ifndef SCHEDULE_ISSUE_H
#define SCHEDULE_ISSUE_H

#include "machine/slots.h"
#include "schedule/graph.h"

/* Start one by setting `count` to 0. */
typedef struct Issue {
    unsigned count, bytes;
    const Node *first;
    SlotFit fit; /* These two are set up only when a second node is offered. */
    Ports ports;
    bool prepared;
} Issue;

/* Adds the node if some format and the ports allow it, and the bundle then has at most
 * `byte_limit` bytes. The first node is always taken. */
bool issue_add(const Machine *machine, Issue *issue, const Node *node, unsigned byte_limit);

static inline bool issue_is_closed(const Issue *issue)
{
    return issue->count == BUNDLE_LIMIT || (issue->count && !issue->first->slots);
}

#endif
