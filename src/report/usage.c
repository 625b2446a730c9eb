#include "report/usage.h"

#include "machine/slots.h"

static const char *port_name(Port port)
{
    static const char *const names[PORT_COUNT] = {"memory ports", "store port", "read ports",
                                                  "write ports", "accumulator port"};

    return names[port];
}

static uint32_t port_count(const Machine *machine, Port port)
{
    const uint32_t counts[PORT_COUNT] = {machine->memory_ports, machine->store_ports,
                                         machine->read_ports, machine->write_ports,
                                         machine->accumulate_ports};

    return counts[port];
}

/* A limit reads "the store port" or "slots 2 and 3", and then perhaps ", plus" other cycles. */
static bool limit_names(const char *limit, const char *name)
{
    const size_t prefix = strlen("slot");
    const char *rest = strstr(limit, ", plus"), *digit = strchr(limit, name[prefix + 1]);

    if (strncmp(limit, "slot", prefix) == 0 && strncmp(name, "slot", prefix) == 0)
        return digit && (!rest || digit < rest);
    return strstr(limit, name);
}

static void add_usage(Arena *arena, LoopFacts *loop, const char *name, uint32_t used,
                      uint32_t count)
{
    const char *limit = loop->unbounded ? NULL : loop->bounds.limit;

    VEC_PUSH(arena, loop->usage,
             (Usage){name, used, count * loop->timeline.cycles, limit && limit_names(limit, name)});
}

void usage_of_loop(Arena *arena, const Machine *machine, LoopFacts *loop)
{
    const Timeline *timeline = &loop->timeline;
    uint32_t slots[BUNDLE_LIMIT] = {0}, ports[PORT_COUNT] = {0};

    for (uint32_t i = 0; i < timeline->steps.count; i++) {
        const unsigned slot = timeline->steps.at[i].slot;

        slots[slot < BUNDLE_LIMIT ? slot : 0]++;
    }
    for (uint32_t i = 0; i < timeline->rows.count; i++)
        for (Port port = 0; port < PORT_COUNT; port++)
            ports[port] += timeline->rows.at[i].ports[port];
    for (unsigned slot = 0; slot < BUNDLE_LIMIT; slot++)
        add_usage(arena, loop, arena_printf(arena, "slot %u", slot), slots[slot], 1);
    for (Port port = 0; port < PORT_COUNT; port++)
        if (ports[port])
            add_usage(arena, loop, port_name(port), ports[port], port_count(machine, port));
}

/* The better of `peak` and what a bundle full of this opcode does. */
static uint32_t raise_peak(const Machine *machine, const Opcode *opcode, uint32_t peak)
{
    uint32_t copies = 0;
    Ports ports = {0};
    SlotSet allowed[BUNDLE_LIMIT];
    Placement placement;

    if ((uint32_t)opcode->macs * BUNDLE_LIMIT <= peak)
        return peak;
    for (; copies < BUNDLE_LIMIT; copies++) {
        allowed[copies] = opcode->confirmed | opcode->likely;
        ports_add(&ports, opcode);
        if (ports_broken_rule(machine, &ports) != RULE_COUNT ||
            !slots_place(machine, allowed, copies + 1, UINT32_MAX, &placement))
            break;
    }
    return MAX(peak, opcode->macs * MAX(copies, 1));
}

Multiplies multiplies_of(const Program *program, Path path, uint32_t cycles)
{
    Multiplies multiplies = {.cycles = cycles};

    for (uint32_t i = 0; i < path.count; i++) {
        const Block *block = &program->blocks.at[path.blocks[i]];

        for (OpId op = block_first_op(program, block); op < block_end_op(program, block); op++) {
            const Opcode *opcode = op_info(program->machine, &program->ops.at[op]);

            multiplies.count += opcode->macs;
            multiplies.peak = raise_peak(program->machine, opcode, multiplies.peak);
        }
    }
    return multiplies;
}

uint32_t multiplies_peak(const Machine *machine)
{
    uint32_t peak = 0;

    for (uint32_t id = 0; id < machine->opcode_count; id++)
        peak = raise_peak(machine, &machine->opcodes[id], peak);
    return peak;
}
