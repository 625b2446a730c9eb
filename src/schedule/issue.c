#include "schedule/issue.h"

bool issue_add(const Machine *machine, Issue *issue, const Node *node, unsigned byte_limit)
{
    if (issue->count == 0) {
        issue->count = 1;
        issue->bytes = op_info(machine, &node->op)->lone_bytes;
        issue->first = node;
        issue->prepared = false;
        return true;
    }
    if (!node->slots || issue_is_closed(issue))
        return false;
    if (!issue->prepared) {
        issue->prepared = true;
        issue->ports = (Ports){0};
        ports_add(&issue->ports, op_info(machine, &issue->first->op));
        slot_fit_start(machine, &issue->fit);
        slot_fit_add(machine, &issue->fit, issue->first->slots);
    }
    Ports ports = issue->ports;
    ports_add(&ports, op_info(machine, &node->op));
    if (ports_broken_rule(machine, &ports) != RULE_COUNT)
        return false;
    SlotFit fit = issue->fit;
    const unsigned bytes = slot_fit_add(machine, &fit, node->slots);
    if (bytes == 0 || bytes > byte_limit)
        return false;
    issue->fit = fit;
    issue->ports = ports;
    issue->bytes = bytes;
    issue->count++;
    return true;
}
