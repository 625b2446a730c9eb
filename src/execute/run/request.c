#include "execute/run/request.h"

#include <ctype.h>

bool request_refuse(Simulator *simulator, const char *request, const char *problem)
{
    simulator->result.status = RUN_BAD_REQUEST;
    simulator->result.complaint =
        arena_printf(simulator->arena, "in '%.80s': %s", request, problem);
    return false;
}

bool request_symbol(const Simulator *simulator, const char *name, size_t length, uint32_t *value)
{
    const Symbols *globals = &simulator->image->globals;
    SymbolId id = symbols_find(globals, name, length);

    if (id != NONE) {
        *value = globals->at[id].value;
        return true;
    }
    for (size_t i = 0; i < simulator->file_count; i++) {
        Unit *unit = simulator->files[i].unit;

        id = symbols_find(&unit->program->symbols, name, length);
        if (id != NONE && unit->program->symbols.at[id].kind != SYMBOL_UNDEFINED) {
            *value = unit_value(unit, id);
            return true;
        }
    }
    return false;
}

size_t request_name_length(const char *text)
{
    size_t length = 0;

    while (isalnum((unsigned char)text[length]) || (text[length] && strchr("_.$", text[length])))
        length++;
    return isdigit((unsigned char)*text) ? 0 : length;
}

const char *request_address(const Simulator *simulator, const char *text, size_t length,
                            uint32_t *value)
{
    const size_t name = request_name_length(text);
    uint64_t offset = 0;

    *value = 0;
    if (name && !request_symbol(simulator, text, name, value))
        return arena_printf(simulator->arena, "there is no symbol or buffer '%.*s'", (int)name,
                            text);
    const char *problem =
        name && name == length ? NULL : lane_read(text + name, length - name, WORD_LANE, &offset);

    *value += (uint32_t)offset;
    return problem;
}

const char *request_word(const Simulator *simulator, const char *text, uint32_t *value)
{
    Lanes lanes;

    if (!strpbrk(text, ":["))
        return request_address(simulator, text, strlen(text), value);
    const char *problem = lanes_read(simulator->arena, text, &lanes);

    if (problem || lanes_size(&lanes) > sizeof *value)
        return problem ? problem : "that is more than one word; pass a buffer";
    *value = lanes.bytes ? (uint32_t)get_bytes(lanes.bytes, (unsigned)lanes_size(&lanes)) : 0;
    return NULL;
}

const char *request_extent(const Simulator *simulator, const char *text, size_t length,
                           const Lanes *lanes, uint32_t *address)
{
    const char *problem = request_address(simulator, text, length, address);

    if (problem || ram_holds(&simulator->ram, *address, lanes_size(lanes)))
        return problem;
    return "that memory is not all mapped";
}

Reg request_register(const Simulator *simulator, const char *name, size_t length)
{
    const Machine *machine = simulator->cpu.machine;
    const Reg reg = machine_register(machine, name, length);

    return reg != NO_REG ? reg
                         : machine_state(machine, arena_string(simulator->arena, name, length));
}
