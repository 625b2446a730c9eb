/* One cycle's bundle, as nodes are offered to it. */
#ifndef SCHEDULE_ISSUE_H
#define SCHEDULE_ISSUE_H

#include "machine/slots.h"
#include "schedule/graph.h"

typedef struct Issue {
    Seating seating; /* Its `open` says at a glance which nodes have no chance. */
    Ports ports;
} Issue;

static inline void issue_start(const Machine *machine, Issue *issue)
{
    seating_start(machine, &issue->seating);
    issue->ports = (Ports){0};
}

static inline bool issue_is_empty(const Issue *issue)
{
    return issue->seating.count == 0;
}

static inline bool issue_is_closed(const Issue *issue)
{
    return !issue->seating.open;
}

/* The bundle's size with the node in it, or 0 if no format or port allows that. The first node
 * always fits. */
static inline unsigned issue_bytes_with(const Machine *machine, const Issue *issue,
                                        const Node *node)
{
    const Opcode *info = op_info(machine, &node->op);

    if (issue_is_empty(issue))
        return info->lone_bytes;
    const unsigned format = seating_format(machine, &issue->seating, node->slots);
    if (format == NO_FORMAT)
        return 0;
    Ports ports = issue->ports;
    ports_add(&ports, info);
    return ports_broken_rule(machine, &ports) == RULE_COUNT ? machine->formats[format].bytes : 0;
}

/* Adds a node that fits. */
static inline void issue_put(const Machine *machine, Issue *issue, const Node *node)
{
    seating_add(machine, &issue->seating, node->slots);
    ports_add(&issue->ports, op_info(machine, &node->op));
}

#endif
