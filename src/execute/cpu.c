#include "execute/cpu.h"

uint16_t register_bytes(const Machine *machine, unsigned reg)
{
    const FileId file = register_file(machine, reg);

    if (file == FILE_STATE)
        return CELL_BYTES;
    return (uint16_t)MIN(MAX(machine->files[file].bits / 8U, 4U), (unsigned)REGISTER_BYTES_LIMIT);
}

void cpu_start(Cpu *cpu, Arena *arena, const Machine *machine, Plans *plans, const Bus *bus,
               void *owner)
{
    *cpu = (Cpu){
        .machine = machine,
        .arena = arena,
        .plans = plans,
        .bus = bus,
        .owner = owner,
        .state_bytes = ZERO_REG * CELL_BYTES + ROW_BYTES,
        .sp = (Reg)regset_next(&machine->stack_pointer, 0),
        .sar = (Reg)regset_next(&machine->shift_amount, 0),
        .loop_begin = machine_state(machine, "LBEG"),
        .loop_end = machine_state(machine, "LEND"),
        .loop_count = machine_state(machine, "LCOUNT"),
        .gathers = NEW(arena, Gather, machine->files[FILE_GVR].count),
    };
    for (unsigned reg = 0; reg < machine->register_count; reg++) {
        const unsigned size = register_bytes(machine, reg);

        cpu->size[reg] = (uint16_t)size;
        cpu->offset[reg] = size <= CELL_BYTES ? reg * CELL_BYTES : cpu->state_bytes;
        cpu->state_bytes += size <= CELL_BYTES ? 0 : size;
    }
    cpu->now = NEW(arena, uint8_t, cpu->state_bytes);
    cpu->saved = NEW(arena, uint8_t, cpu->state_bytes);
}

void cpu_restart(Cpu *cpu)
{
    cpu->window_call = false;
    cpu->windows.count = 0;
    cpu->hashed = 0;
    cpu->interim = (RegSet){0};
    cpu->fault = FAULT_NONE;
    for (unsigned i = 0; i < cpu->machine->files[FILE_GVR].count; i++)
        cpu->gathers[i].count = 0;
}

void cpu_link(Cpu *cpu, const Step *call, uint32_t return_address)
{
    const unsigned rotation = (uint8_t)call->n;

    cpu->window_call = rotation != 0;
    cpu_set_word(cpu, rotation, return_address | rotation / 4 * (LINK_ADDRESS_MASK + 1U));
}

/* The windows that the core would spill to the stack are kept aside instead. The outermost frame
 * was not called, so its registers are given as the function sees them. */
void cpu_enter(Cpu *cpu, const Step *step)
{
    const uint32_t top = get32(step_input(cpu, step, step->d));

    if (cpu->window_call) {
        Window window;

        for (unsigned i = 0; i < WINDOW_REGISTERS; i++) {
            window.reg[i] = cpu_word(cpu, i);
            cpu_set_word(cpu, i, cpu_word(cpu, i + WINDOW_REGISTERS));
        }
        VEC_PUSH(cpu->arena, cpu->windows, window);
        cpu->window_call = false;
    }
    cpu_set_word(cpu, step->d, top - step->a_plus);
}

uint32_t cpu_return(Cpu *cpu, const Step *step)
{
    if (!step->n)
        return cpu->left;
    if (cpu->windows.count) {
        const Window *window = &cpu->windows.at[--cpu->windows.count];

        for (unsigned i = 0; i < WINDOW_REGISTERS; i++) {
            cpu_set_word(cpu, i + WINDOW_REGISTERS, cpu_word(cpu, i));
            cpu_set_word(cpu, i, window->reg[i]);
        }
    }
    return cpu->left & LINK_ADDRESS_MASK;
}

void cpu_begin_loop(Cpu *cpu, uint32_t begin, uint32_t end)
{
    cpu_set_word(cpu, cpu->loop_begin, begin);
    cpu_set_word(cpu, cpu->loop_end, end);
    cpu_set_word(cpu, cpu->loop_count, cpu->left - 1);
}

bool cpu_fault(Cpu *cpu, const Step *step, Fault fault, uint32_t address)
{
    if (cpu->fault == FAULT_NONE) {
        cpu->fault = fault;
        cpu->fault_address = address;
        cpu->fault_step = step;
    }
    return cpu->lenient;
}

const char *fault_describe(Arena *arena, const Cpu *cpu)
{
    const char *name = opcode_name(cpu->machine, cpu->fault_step->op->opcode);

    switch (cpu->fault) {
    case FAULT_MISALIGNED:
        return arena_printf(arena, "address 0x%08x is not aligned to %u bytes", cpu->fault_address,
                            cpu->fault_step->size);
    case FAULT_UNMAPPED:
        return arena_printf(arena, "address 0x%08x is %s", cpu->fault_address,
                            machine_region(cpu->machine, cpu->fault_address) ? "not writable"
                                                                             : "not mapped");
    case FAULT_DIVIDE:
        return "division by zero";
    case FAULT_INTERIM:
        return arena_printf(arena, "'%s' reads a step of a sequence, whose bits are not published",
                            name);
    default:
        return arena_printf(arena, "the value of '%s' is not published", name);
    }
}

bool cpu_read(Cpu *cpu, const Step *step, uint32_t address, uint8_t *bytes, unsigned size)
{
    while (size) {
        const unsigned part = MIN(size, ROW_BYTES - address % ROW_BYTES);
        const uint8_t *from = cpu_reach(cpu, step, address, low_bits(part), false);

        if (!from)
            return cpu->lenient;
        copy_bytes(bytes, from, part);
        address += part;
        bytes += part;
        size -= part;
    }
    return true;
}

static bool write_in_row(Cpu *cpu, const Step *step, uint32_t address, const uint8_t *bytes,
                         uint64_t mask)
{
    mask &= low_bits(ROW_BYTES - address % ROW_BYTES);
    if (!mask)
        return true;
    uint8_t *to = cpu_reach(cpu, step, address, mask, true);

    if (!to)
        return cpu->lenient;
    const unsigned first = (unsigned)__builtin_ctzll(mask);
    const uint64_t run = mask >> first;

    if (!(run & (run + 1))) {
        copy_bytes(to + first, bytes + first, 64 - (unsigned)__builtin_clzll(run));
        return true;
    }
    for (; mask; mask &= mask - 1)
        to[__builtin_ctzll(mask)] = bytes[__builtin_ctzll(mask)];
    return true;
}

bool cpu_write(Cpu *cpu, const Step *step, uint32_t address, const uint8_t *bytes, uint64_t mask)
{
    const unsigned room = ROW_BYTES - address % ROW_BYTES;

    if (!write_in_row(cpu, step, address, bytes, mask))
        return false;
    return room == ROW_BYTES || !(mask >> room) ||
           write_in_row(cpu, step, address + room, bytes + room, mask >> room);
}
