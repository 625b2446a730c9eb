#include "schedule/issue.h"

static bool within_ports(const Machine *machine, const Issue *issue, unsigned count)
{
    Ports ports = {0};

    for (unsigned i = 0; i < count; i++)
        ports_add(&ports, op_info(machine, &issue->nodes[i]->op));
    return ports_broken_rule(machine, &ports) == RULE_COUNT;
}

bool issue_add(const Machine *machine, Issue *issue, const Node *node, unsigned byte_limit)
{
    const unsigned count = issue->count + 1;
    Placement placement;

    if (issue->count && (!node->slots || issue_is_closed(issue)))
        return false;
    issue->nodes[issue->count] = node;
    issue->allowed[issue->count] = node->slots;
    if (count == 1) {
        issue->format = 0;
        issue->bytes = op_info(machine, &node->op)->lone_bytes;
    } else if (slots_place(machine, issue->allowed, count, UINT32_MAX << issue->format,
                           &placement) &&
               machine->formats[placement.format].bytes <= byte_limit &&
               within_ports(machine, issue, count)) {
        issue->format = placement.format;
        issue->bytes = machine->formats[placement.format].bytes;
    } else
        return false;
    issue->count = count;
    return true;
}
