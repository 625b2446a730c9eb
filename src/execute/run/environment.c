/* What a running program meets outside the core: memory, the console, counters and faults. */
#include "execute/run/simulator.h"

enum { CONSOLE_LIMIT = 1 << 28, STACK_REACH = 0x10000 };

static const Program *current_program(const Simulator *simulator)
{
    return simulator->site->file->unit->program;
}

void host_fail(Simulator *simulator, Span span, const char *format, ...)
{
    Text message = {.arena = simulator->arena};
    va_list arguments;

    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    simulator->result.status = RUN_FAILED;
    diagnose(simulator->diagnostics, RULE_RUN, SEVERITY_ERROR, &current_program(simulator)->source,
             span, "%s", text_string(&message));
}

static void warn(Simulator *simulator, const Step *step, const char *message)
{
    diagnose(simulator->diagnostics, RULE_RUN, SEVERITY_WARNING,
             &current_program(simulator)->source, step->op->span, "%s", message);
}

static bool stack_has_overflowed(const Simulator *simulator, uint32_t address)
{
    const uint32_t sp = cpu_word(&simulator->cpu, simulator->cpu.sp);

    return address < simulator->stack_floor && address >= sp && address - sp < STACK_REACH;
}

void host_fault(Simulator *simulator)
{
    const Cpu *cpu = &simulator->cpu;
    const bool unmapped = cpu->fault == FAULT_UNMAPPED;
    const char *undefined = image_undefined_at(simulator->image, cpu->fault_address);
    const Span span = cpu->fault_step->op->span;

    if (unmapped && undefined)
        host_fail(simulator, span, "no file or buffer defines '%s'", undefined);
    else
        host_fail(simulator, span, "%s%s", fault_describe(simulator->arena, cpu),
                  unmapped && stack_has_overflowed(simulator, cpu->fault_address)
                      ? ": the stack has overflowed; see --stack"
                      : "");
}

static void wait_off_core(Simulator *simulator, const Step *step, uint32_t address, bool write)
{
    const Machine *machine = simulator->cpu.machine;
    const MemoryRegion *region = machine_region(machine, address);

    if (!region || !region->off_core || op_has(machine, step->op, TRAIT_DRAIN))
        return;
    if (write)
        clock_store_off_core(&simulator->clock, simulator->passage, step->bundle, step->op);
    else
        clock_load_off_core(&simulator->clock, simulator->passage, step->op);
}

static uint8_t *reach_row(Cpu *cpu, const Step *step, uint32_t address, uint64_t mask, bool write)
{
    Simulator *simulator = cpu->owner;
    uint8_t *row = ram_at(&simulator->ram, address - address % ROW_BYTES);

    (void)mask;
    if (simulator->waits_off_core)
        wait_off_core(simulator, step, address, write);
    if (write && row && stack_has_overflowed(simulator, address)) {
        warn(simulator, step, "the stack has grown down into other data; see --stack");
        simulator->stack_floor = 0;
    }
    return row;
}

static void assume(Simulator *simulator, const Step *step)
{
    for (uint32_t i = 0; i < simulator->assumptions.count; i++)
        if (simulator->assumptions.at[i].op->opcode == step->op->opcode)
            return;
    VEC_PUSH(simulator->arena, simulator->assumptions,
             (Assumption){current_program(simulator), step->op});
}

/* Each is made once for a line. */
static void take_remark(Cpu *cpu, const Step *step, Remark remark, uint32_t address)
{
    Simulator *simulator = cpu->owner;
    uint8_t *made = &simulator->site->file->remarked[step->op - current_program(simulator)->ops.at];

    if (*made >> remark & 1)
        return;
    *made |= (uint8_t)(1U << remark);
    if (remark == REMARK_UNDOCUMENTED)
        assume(simulator, step);
    else if (remark == REMARK_INFERRED)
        warn(simulator, step,
             arena_printf(simulator->arena, "the value of '%s' is inferred, not published",
                          opcode_name(cpu->machine, step->op->opcode)));
    else if (remark == REMARK_UNALIGNED)
        warn(simulator, step,
             arena_printf(simulator->arena,
                          "address 0x%08x is not aligned, and the core ignores its low bits",
                          address));
    else
        warn(simulator, step,
             arena_printf(simulator->arena,
                          "memory at 0x%08x changed after the gather, which may see either value",
                          address));
}

const Bus *host_bus(void)
{
    static const Bus bus = {reach_row, take_remark, .merges_lanes = false};

    return &bus;
}

/* The calls that a program can make, numbered in a2: those of Xtensa simulators and of Linux. */
typedef struct HostCall {
    const char *mnemonic;
    uint32_t number;
    Reg status;        /* To exit with; 0 for a write. */
    Reg bytes, length; /* To write. */
} HostCall;

static bool write_console(Simulator *simulator, const Step *step, const HostCall *call)
{
    Cpu *cpu = &simulator->cpu;
    Text *console = &simulator->console;
    const uint32_t address = cpu_word(cpu, call->bytes), length = cpu_word(cpu, call->length);

    if (length && !ram_holds(&simulator->ram, address, length)) {
        host_fail(simulator, step->op->span, "the %u bytes at 0x%08x are not all mapped", length,
                  address);
        return false;
    }
    if (length > CONSOLE_LIMIT - console->count) {
        host_fail(simulator, step->op->span, "the program has written more than 256 MiB");
        return false;
    }
    VEC_RESERVE(console->arena, *console, length + 1);
    ram_read(&simulator->ram, address, (uint8_t *)console->at + console->count, length);
    console->count += length;
    cpu_set_word(cpu, FIRST_ARGUMENT, length);
    return true;
}

static bool call_host(Simulator *simulator, const Step *step)
{
    static const HostCall calls[] = {
        {"simcall", 1, .status = 3},
        {"simcall", 4, .bytes = 4, .length = 5},
        {"syscall", 118, .status = 6},
        {"syscall", 13, .bytes = 3, .length = 4},
    };
    const Cpu *cpu = &simulator->cpu;
    const char *mnemonic = opcode_name(cpu->machine, step->op->opcode);
    const uint32_t number = cpu_word(cpu, FIRST_ARGUMENT);

    for (const HostCall *call = calls; call < calls + COUNT_OF(calls); call++) {
        if (call->number != number || strcmp(call->mnemonic, mnemonic) != 0)
            continue;
        if (!call->status)
            return write_console(simulator, step, call);
        simulator->result.status = RUN_EXITED;
        simulator->result.exit_status = (int32_t)cpu_word(cpu, call->status);
        return false;
    }
    host_fail(simulator, step->op->span, "%s %u is neither 'exit' nor 'write'", mnemonic, number);
    return false;
}

/* The cycle counter is brought up to date only when it is about to be used. */
static void update_counter(Simulator *simulator, const Step *pause)
{
    Cpu *cpu = &simulator->cpu;
    const Step *step = pause + 1;

    if (step->b != simulator->cycle_counter)
        return;
    const uint32_t now =
        (uint32_t)clock_issue_cycle(&simulator->clock, simulator->passage, step->bundle);

    cpu_set_word(cpu, step->b, now + simulator->counter_bias);
    if (step->kind != ACTION_READ_STATE)
        simulator->counter_bias = cpu_word(cpu, step->d) - now;
}

bool host_barrier(Simulator *simulator, const Step *pause)
{
    const Opcode *info = op_info(simulator->cpu.machine, pause->op);

    switch (info->action) {
    case ACTION_TRAP:
        host_fail(simulator, pause->op->span, "'%s' stops the core",
                  opcode_name(simulator->cpu.machine, pause->op->opcode));
        return false;
    case ACTION_SYSTEM_CALL:
        return call_host(simulator, pause);
    case ACTION_READ_STATE:
    case ACTION_WRITE_STATE:
    case ACTION_SWAP_STATE:
        update_counter(simulator, pause);
        return true;
    default:
        if (info->traits & TRAIT_FENCE)
            clock_fence(&simulator->clock, simulator->passage, pause->bundle, pause->op);
        return true;
    }
}
