/* Reads the registers and memory that the user asked to see. */
#include "execute/run/request.h"

typedef struct Output {
    Lanes lanes;
    Reg reg; /* NO_REG for memory. */
    uint32_t address;
} Output;

/* All of a buffer or a register, or else one word. */
static Output whole_output(const Simulator *simulator, const char *text, size_t length)
{
    const Cpu *cpu = &simulator->cpu;

    for (uint32_t i = 0; i < simulator->buffers.count; i++) {
        const Buffer *buffer = &simulator->buffers.at[i];

        if (strlen(buffer->name) == length && !memcmp(buffer->name, text, length))
            return (Output){buffer->lanes, NO_REG, 0};
    }
    Output output = {{WORD_LANE, 1, NULL}, request_register(simulator, text, length), 0};

    if (output.reg == NO_REG || register_file(cpu->machine, output.reg) == FILE_STATE)
        return output;
    output.lanes.count = cpu->size[output.reg] / (uint32_t)sizeof(uint32_t);
    output.lanes.type.kind = output.lanes.count > 1 ? 'x' : 'i';
    return output;
}

static const char *read_place(const Simulator *simulator, const char *text, Output *output)
{
    const size_t length = strcspn(text, ":");

    *output = whole_output(simulator, text, length);
    if (text[length]) {
        const size_t whole = lanes_size(&output->lanes);
        const bool sized = output->reg != NO_REG || output->lanes.count != 1;
        const char *shape = text + length + 1;
        const char *problem = lanes_read_shape(&shape, &output->lanes);

        if (problem || *shape)
            return problem ? problem : "expected nothing after the lane type";
        if (!output->lanes.count)
            output->lanes.count = sized ? (uint32_t)MAX(whole / output->lanes.type.bytes, 1U) : 1;
    }
    if (output->reg == NO_REG)
        return request_extent(simulator, text, length, &output->lanes, &output->address);
    return lanes_size(&output->lanes) > simulator->cpu.size[output->reg]
               ? "that is more than the register holds"
               : NULL;
}

static bool read_output(Simulator *simulator, Output output, bool as_text, RunOutput *result)
{
    const Cpu *cpu = &simulator->cpu;
    const size_t size = lanes_size(&output.lanes);
    uint8_t *bytes = NEW_RAW(simulator->arena, uint8_t, size + 1);
    Text text = {.arena = simulator->arena};

    if (output.reg != NO_REG && regset_has(&cpu->interim, output.reg)) {
        host_fail(simulator, simulator_last_span(simulator),
                  "%s is left holding a step of a sequence, whose bits are not published",
                  register_name(cpu->machine, output.reg));
        return false;
    }
    if (output.reg == NO_REG)
        ram_read(&simulator->ram, output.address, bytes, size);
    else
        memcpy(bytes, cpu_register(cpu, output.reg), size);
    output.lanes.bytes = bytes;
    if (as_text)
        lanes_write(&output.lanes, &text);
    *result = (RunOutput){text_string(&text), bytes, size};
    return true;
}

bool simulator_outputs(Simulator *simulator, bool read)
{
    const char *const *places = simulator->options->outputs;
    size_t count = 0;

    while (places && places[count])
        count++;
    simulator->result.outputs = NEW(simulator->arena, RunOutput, count + 1);
    for (size_t i = 0; i < count; i++) {
        Output output;
        const char *problem = read_place(simulator, places[i], &output);

        if (problem)
            return request_refuse(simulator, places[i], problem);
        const bool as_text = count - i > simulator->options->textless_outputs;

        if (read && !read_output(simulator, output, as_text, &simulator->result.outputs[i]))
            return false;
    }
    return true;
}
