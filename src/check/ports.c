/* The rules on what a bundle's operations share: memory-ports, read-ports, write-ports, control
 * and double-write. */
#include "check/checker.h"

#include "machine/slots.h"

/* One counter of Ports, and how to speak of it. */
typedef struct Shortage {
    size_t counter; /* Its offset. */
    unsigned limit;
    const char *what;
} Shortage;

static unsigned shortage_demand(const Shortage *shortage, const Ports *ports)
{
    return ((const uint8_t *)ports)[shortage->counter];
}

static Shortage write_shortage(const Checker *checker, const Ports *ports)
{
    const Machine *machine = checker->machine;

    for (unsigned stage = 0; stage < STAGE_LIMIT; stage++)
        if (ports->vec_writes[stage] > machine->write_ports)
            return (Shortage){offsetof(Ports, vec_writes) + stage, machine->write_ports,
                              arena_printf(checker->scratch, "vector writes at stage %u", stage)};
    return (Shortage){offsetof(Ports, accumulations), machine->accumulate_ports,
                      "accumulator read-modify-writes"};
}

static Shortage find_shortage(const Checker *checker, Rule rule, const Ports *ports)
{
    const Machine *machine = checker->machine;

    if (rule == RULE_CONTROL)
        return (Shortage){offsetof(Ports, controls), 1, "control transfers"};
    if (rule == RULE_WRITE_PORTS)
        return write_shortage(checker, ports);
    if (rule == RULE_READ_PORTS)
        return (Shortage){
            offsetof(Ports, vec_reads), machine->read_ports,
            arena_printf(checker->scratch, "vector reads at stage %u", machine->read_port_stage)};
    if (ports->stores > machine->store_ports)
        return (Shortage){offsetof(Ports, stores), machine->store_ports, "stores"};
    return (Shortage){offsetof(Ports, memory), machine->memory_ports, "memory accesses"};
}

static unsigned op_demand(const Checker *checker, const Shortage *shortage, const Op *op)
{
    Ports ports = {0};

    ports_add(&ports, op_info(checker->machine, op));
    return shortage_demand(shortage, &ports);
}

static void report_shortage(const Checker *checker, const Bundle *bundle, Rule rule,
                            const Ports *ports)
{
    const Shortage shortage = find_shortage(checker, rule, ports);
    const Op *ops = bundle_ops(checker->program, bundle), *end = ops + bundle->op_count;
    const Op *excess = ops;
    Text names = {.arena = checker->scratch};

    for (unsigned sum = 0; excess + 1 < end; excess++)
        if ((sum += op_demand(checker, &shortage, excess)) > shortage.limit)
            break;
    Diagnostic *diagnostic = checker_open(checker, rule, bundle, excess->span);
    if (!diagnostic)
        return;
    for (const Op *op = ops; op < end; op++) {
        const unsigned demand = op_demand(checker, &shortage, op);

        if (!demand)
            continue;
        text_printf(&names, "%s'%s'", names.count ? ", " : "", checker_name(checker, op));
        if (op != excess || demand > 1)
            CHECKER_NOTE(checker, diagnostic, op->span, "'%s' accounts for %u",
                         checker_name(checker, op), demand);
    }
    CHECKER_SAY(checker, diagnostic, "the bundle has %u %s (%s), and the limit is %u",
                shortage_demand(&shortage, ports), shortage.what, text_string(&names),
                shortage.limit);
}

bool check_ports(const Checker *checker, const Bundle *bundle)
{
    const Op *ops = bundle_ops(checker->program, bundle);
    Ports ports = {0};

    for (unsigned i = 0; i < bundle->op_count; i++)
        ports_add(&ports, op_info(checker->machine, &ops[i]));
    const Rule rule = ports_broken_rule(checker->machine, &ports);
    if (rule == RULE_COUNT || !checker_runs(checker, rule))
        return false;
    report_shortage(checker, bundle, rule, &ports);
    return true;
}

static const Op *first_writer(const Machine *machine, const Op *op, Reg reg)
{
    for (;; op++)
        ACCESS_EACH (access, machine, op)
            if (access->write && !access->sticky && op_register(op, access) == reg)
                return op;
}

/* Returns whether the second write is a fault of its own. */
static bool report_double_write(const Checker *checker, const Bundle *bundle, const Op *op,
                                const Access *access)
{
    const Machine *machine = checker->machine;
    const Reg reg = op_register(op, access);
    const Op *first = first_writer(machine, bundle_ops(checker->program, bundle), reg);

    /* An operand may name what its opcode writes anyway; two transfers have their own rule. */
    if (first == op ? access->operand == NO_OPERAND
                    : op_has(machine, first, TRAIT_CONTROL) && op_has(machine, op, TRAIT_CONTROL))
        return false;
    Diagnostic *diagnostic = checker_open(checker, RULE_DOUBLE_WRITE, bundle, op->span);
    const char *name = register_name(machine, reg);

    if (diagnostic && first == op) {
        CHECKER_SAY(checker, diagnostic, "'%s' writes %s twice", checker_name(checker, op), name);
    } else if (diagnostic) {
        CHECKER_SAY(checker, diagnostic, "'%s' and '%s' both write %s in one bundle",
                    checker_name(checker, first), checker_name(checker, op), name);
        CHECKER_NOTE(checker, diagnostic, first->span, "'%s' writes %s here",
                     checker_name(checker, first), name);
    }
    return true;
}

bool check_writes(const Checker *checker, const Bundle *bundle)
{
    const Op *ops = bundle_ops(checker->program, bundle);
    RegSet written = {0}, only_read = {0};

    for (const Op *op = ops; op < ops + bundle->op_count; op++) {
        bool reported = false;

        ACCESS_EACH (access, checker->machine, op) {
            const Reg reg = op_register(op, access);

            if (!access->write)
                regset_add(&only_read, reg);
            else if (access->sticky)
                continue;
            else if (!regset_has(&written, reg))
                regset_add(&written, reg);
            else if (!reported)
                reported = report_double_write(checker, bundle, op, access);
        }
    }
    return bundle->op_count > 1 && !regset_empty(regset_and(written, only_read));
}
