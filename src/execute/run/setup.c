/* Links and loads the programs, and does what the options ask before the run. */
#include "execute/run/request.h"
#include "execute/vector.h"

enum { UNDEFINED_BASE = 0x50000000, REGISTER_ARGUMENTS = 6, STACK_ALIGNMENT = 16 };

static const char *read_contents(Arena *arena, const RunBuffer *asked, Lanes *lanes)
{
    if (asked->lanes)
        return lanes_read(arena, asked->lanes, lanes);
    *lanes = (Lanes){{'x', 1}, (uint32_t)asked->size, asked->bytes};
    return asked->size > LANES_SIZE_LIMIT ? "that is more than 512 MiB" : NULL;
}

/* Buffers are placed before the files are loaded, since the files may refer to them. */
static bool place_buffer(Simulator *simulator, const RunBuffer *asked)
{
    Image *image = simulator->image;
    const size_t length = strlen(asked->name);
    Buffer buffer = {.name = asked->name};
    const char *problem = read_contents(simulator->arena, asked, &buffer.lanes);
    uint32_t address;

    if (problem)
        return request_refuse(simulator, asked->lanes ? asked->lanes : asked->name, problem);
    VEC_PUSH(simulator->arena, simulator->buffers, buffer);
    if (request_name_length(asked->name) != length ||
        request_symbol(simulator, asked->name, length, &address))
        return true;
    const size_t rows = lanes_size(&buffer.lanes) / ROW_BYTES + 1;

    if (!image_allocate(image, &image->data, rows * ROW_BYTES, ROW_BYTES, &address))
        return request_refuse(simulator, asked->name, "the buffer does not fit in memory");
    image_define(image, asked->name, address);
    return true;
}

static bool fill_buffer(Simulator *simulator, const Buffer *buffer)
{
    const Lanes *lanes = &buffer->lanes;
    uint32_t address;
    const char *problem =
        request_extent(simulator, buffer->name, strlen(buffer->name), lanes, &address);

    if (problem)
        return request_refuse(simulator, buffer->name, problem);
    ram_write(&simulator->ram, address, lanes->bytes, lanes_size(lanes));
    return true;
}

static bool make_stack(Simulator *simulator, uint32_t argument_bytes)
{
    Image *image = simulator->image;
    const uint32_t size = simulator->options->stack_bytes;
    uint32_t top = image->machine->stack_top;

    simulator->stack_floor = (uint32_t)image->data.next;
    if (size) {
        if (!image_allocate(image, &image->system, (uint64_t)size + argument_bytes, STACK_ALIGNMENT,
                            &simulator->stack_floor))
            return request_refuse(simulator, "--stack", "the stack does not fit in memory");
        top = simulator->stack_floor + size + argument_bytes;
    }
    top = (top - argument_bytes) / STACK_ALIGNMENT * STACK_ALIGNMENT;
    cpu_set_word(&simulator->cpu, simulator->cpu.sp, top);
    return !argument_bytes || ram_holds(&simulator->ram, top, argument_bytes) ||
           request_refuse(simulator, "--arg", "the arguments do not fit on the stack");
}

static bool pass_arguments(Simulator *simulator)
{
    const char *const *arguments = simulator->options->arguments;
    Cpu *cpu = &simulator->cpu;
    uint32_t count = 0;

    while (arguments && arguments[count])
        count++;
    if (!make_stack(simulator, 4 * (count - MIN(count, (uint32_t)REGISTER_ARGUMENTS))))
        return false;
    cpu_set_word(cpu, 0, RETURN_ADDRESS);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t value = 0;
        const char *problem = request_word(simulator, arguments[i], &value);

        if (problem)
            return request_refuse(simulator, arguments[i], problem);
        if (i < REGISTER_ARGUMENTS)
            cpu_set_word(cpu, FIRST_ARGUMENT + i, value);
        else
            put32(ram_at(&simulator->ram, cpu_word(cpu, cpu->sp) + 4 * (i - REGISTER_ARGUMENTS)),
                  value);
    }
    return true;
}

static const char *set_register(Simulator *simulator, const char *setting)
{
    Cpu *cpu = &simulator->cpu;
    const size_t length = strcspn(setting, "=");
    const Reg reg = request_register(simulator, setting, length);
    uint8_t word[sizeof(uint32_t)];
    Lanes lanes = {WORD_LANE, 1, word};
    uint32_t value = 0;

    if (reg == NO_REG || !setting[length])
        return "expected a register, '=' and a value";
    const char *text = setting + length + 1;
    const char *problem = strpbrk(text, ":[") ? lanes_read(simulator->arena, text, &lanes)
                                              : request_word(simulator, text, &value);

    put32(word, value);
    if (problem || lanes_size(&lanes) > cpu->size[reg])
        return problem ? problem : "that is more than the register holds";
    memset(cpu_register(cpu, reg), 0, cpu->size[reg]);
    if (lanes.bytes)
        memcpy(cpu_register(cpu, reg), lanes.bytes, lanes_size(&lanes));
    return register_file(cpu->machine, reg) == FILE_BR && cpu_word(cpu, reg) > 1
               ? "a boolean is 0 or 1"
               : NULL;
}

static const char *default_entry(const Simulator *simulator, unsigned *candidates)
{
    const Symbols *globals = &simulator->image->globals;
    const char *name = NULL;
    uint32_t address;

    *candidates = 0;
    if (request_symbol(simulator, "main", strlen("main"), &address))
        return "main";
    for (SymbolId i = 0; i < globals->count; i++) {
        if (globals->at[i].kind == SYMBOL_CODE && !(*candidates)++)
            name = globals->at[i].name;
    }
    return name;
}

static bool find_entry(Simulator *simulator)
{
    unsigned candidates = 0;
    const char *name = simulator->options->entry ? simulator->options->entry
                                                 : default_entry(simulator, &candidates);
    const Unit *first = simulator->files[0].unit;
    uint32_t address = first->program->blocks.count ? unit_block_address(first, 0) : 0;

    if (candidates > 1)
        return request_refuse(
            simulator, first->program->source.name,
            arena_printf(simulator->arena,
                         "there are %u global functions; choose one, as in --entry %s", candidates,
                         name));
    const char *problem = name ? request_address(simulator, name, strlen(name), &address) : NULL;

    simulator->site = problem ? NULL : simulator_site_at(simulator, address);
    return simulator->site || request_refuse(simulator, name ? name : first->program->source.name,
                                             problem ? problem : "there is no code to run");
}

static bool link_files(Simulator *simulator, const Program *const *programs, Plans *plans)
{
    Arena *arena = simulator->arena;

    simulator->image = image_create(arena, programs[0]->machine, UNDEFINED_BASE);
    simulator->files = NEW(arena, File, simulator->file_count);
    for (size_t i = 0; i < simulator->file_count; i++) {
        const Program *program = programs[i];
        Unit *unit = image_add(simulator->image, program, NULL, simulator->diagnostics);

        if (!unit) {
            simulator->result.status = RUN_FAILED;
            return false;
        }
        simulator->files[i] = (File){
            .unit = unit,
            .code = code_start(arena, program, plans, (Linker){unit_value, NULL, unit}),
            .sites = NEW(arena, Site *, program->blocks.count),
            .remarked = NEW(arena, uint8_t, program->ops.count),
            .locator = {.arena = arena, .source = &program->source},
        };
    }
    image_seal(simulator->image);
    return true;
}

bool simulator_prepare(Simulator *simulator, const Program *const *programs, size_t count)
{
    Arena *arena = simulator->arena;
    const Machine *machine = programs[0]->machine;
    const RunOptions *options = simulator->options;
    Plans *plans = plans_create(arena, machine);

    simulator->file_count = count;
    simulator->console.arena = simulator->trace_line.arena = simulator->ram.arena = arena;
    simulator->ram.machine = machine;
    simulator->clock = clock_start(arena, programs);
    simulator->waits_off_core = machine->off_core_load_cycles || machine->off_core_store_cycles;
    simulator->cycle_counter = machine_state(machine, "CCOUNT");
    cpu_start(&simulator->cpu, arena, machine, plans, host_bus(), simulator);
    if (!link_files(simulator, programs, plans))
        return false;
    for (size_t i = 0; i < options->buffer_count; i++)
        if (!place_buffer(simulator, &options->buffers[i]))
            return false;
    for (size_t i = 0; i < count; i++)
        unit_load(simulator->files[i].unit, &simulator->ram, true);
    for (uint32_t i = 0; i < simulator->buffers.count; i++)
        if (!fill_buffer(simulator, &simulator->buffers.at[i]))
            return false;
    if (!pass_arguments(simulator))
        return false;
    for (const char *const *setting = options->settings; setting && *setting; setting++) {
        const char *problem = set_register(simulator, *setting);

        if (problem)
            return request_refuse(simulator, *setting, problem);
    }
    return find_entry(simulator) && simulator_outputs(simulator, false);
}
