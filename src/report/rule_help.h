/* Why each rule matters and what to do about it, for viewers that show help beside a finding. */
#ifndef REPORT_RULE_HELP_H
#define REPORT_RULE_HELP_H

#include "base/diagnostics.h"

typedef struct RuleHelp {
    const char *reason, *remedy; /* Plain text that is also Markdown, without braces or brackets. */
} RuleHelp;

RuleHelp rule_help(Rule rule);

#endif
