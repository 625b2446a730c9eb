#include "execute/wiring.h"

#include "execute/vector.h"

/* A frame is a cell that names the opcode and the fill, the inputs, a cell for the status, and the
 * results. */
enum { FRAME_LIMIT = 2 * CELL_BYTES + 2 * VALUE_PORT_LIMIT * REGISTER_BYTES_LIMIT };

#define MIXER UINT64_C(0x9e3779b97f4a7c15)

static uint16_t lay_out(Wire *wires, unsigned count, unsigned at)
{
    for (Wire *wire = wires; wire < wires + count; wire++) {
        wire->at = (uint16_t)at;
        at += (wire->bytes + CELL_BYTES - 1U) / CELL_BYTES * CELL_BYTES;
    }
    return (uint16_t)at;
}

static void add_registers(Wiring *wiring, const Machine *machine, OpcodeId opcode)
{
    const Op op = {.opcode = opcode};
    const Opcode *info = op_info(machine, &op);
    uint8_t implicit = info->operand_count;

    ACCESS_EACH (access, machine, &op) {
        const bool named = access->operand != NO_OPERAND;
        const Reg sample = named ? machine->files[info->operand[access->operand].file].first : 0;
        const uint16_t bytes = register_bytes(machine, sample + access->offset);
        const Wire wire = {.port = named ? access->operand : implicit++,
                           .operand = access->operand,
                           .offset = access->offset,
                           .sticky = access->sticky,
                           .bytes = MAX(bytes, (uint16_t)CELL_BYTES)};

        if (access->read && !access->sticky)
            wiring->input[wiring->input_count++] = wire;
        if (access->write)
            wiring->result[wiring->result_count++] = wire;
    }
}

const Wiring *wiring_compile(Arena *arena, const Machine *machine, OpcodeId opcode)
{
    const Opcode *info = &machine->opcodes[opcode];
    Wiring wiring = {.formula = value_compile(arena, machine, opcode)};

    if (!wiring.formula)
        return NULL;
    wiring.open = value_is_open(wiring.formula);
    wiring.inferred = value_is_inferred(wiring.formula);
    for (uint8_t i = 0; i < info->operand_count; i++)
        if (info->operand[i].kind != OPERAND_REGISTER)
            wiring.input[wiring.input_count++] =
                (Wire){.port = i, .operand = i, .bytes = CELL_BYTES};
    wiring.immediate_count = wiring.input_count;
    add_registers(&wiring, machine, opcode);
    wiring.question_bytes = lay_out(wiring.input, wiring.input_count, CELL_BYTES);
    wiring.frame_bytes =
        lay_out(wiring.result, wiring.result_count, wiring.question_bytes + CELL_BYTES);
    return arena_copy(arena, &wiring, 1, sizeof wiring);
}

static unsigned wire_register(const Op *op, Wire wire)
{
    return (unsigned)op->reg[wire.operand] + wire.offset;
}

/* Returns a sample of the register, to hash. */
static inline uint64_t copy_input(uint8_t *to, const uint8_t *from, unsigned bytes)
{
    if (bytes == CELL_BYTES) {
        memcpy(to, from, CELL_BYTES);
        return get64(from);
    }
    if (bytes % CELL_BYTES)
        put64(to + bytes - bytes % CELL_BYTES, 0);
    copy_bytes(to, from, bytes);
    return get64(from) + 3 * get64(from + bytes - CELL_BYTES);
}

/* Fills in the question, and returns its hash. */
static uint64_t ask(Cpu *cpu, const Step *step, const Wiring *wiring, uint8_t *frame)
{
    const uint64_t fill = wiring->open && takes_other_reading(cpu, step) ? OTHER_FILL : 0;
    const Op *const op = step->op;
    const uint8_t *const cells = step_cells(cpu, step);
    const Wire *wire = wiring->input, *const end = wire + wiring->input_count;
    uint64_t hash = (uint64_t)op->opcode << 8 | fill;

    put64(frame, hash);
    for (; wire < wiring->input + wiring->immediate_count; wire++) {
        const uint32_t value = step_immediate(op_info(cpu->machine, op), step, wire->operand);

        put64(frame + wire->at, value);
        hash = (hash + value) * MIXER;
    }
    for (; wire < end; wire++) {
        const uint8_t *from = cells + cpu->offset[wire_register(op, *wire)];

        hash = (hash + copy_input(frame + wire->at, from, wire->bytes)) * MIXER;
    }
    return hash;
}

static void answer(const Wiring *wiring, uint8_t *frame)
{
    ValuePorts ports;

    ports.fill = frame[0];
    for (const Wire *wire = wiring->input, *end = wire + wiring->input_count; wire < end; wire++)
        ports.in[wire->port] = frame + wire->at;
    for (const Wire *wire = wiring->result, *end = wire + wiring->result_count; wire < end;
         wire++) {
        ports.out[wire->port] = frame + wire->at;
        put64(frame + wire->at, 0);
    }
    frame[wiring->question_bytes] = (uint8_t)value_apply(wiring->formula, &ports);
}

static bool write_results(Cpu *cpu, const Step *step, const Wiring *wiring, const uint8_t *frame)
{
    const ValueStatus status = frame[wiring->question_bytes];

    if (status == VALUE_UNPUBLISHED)
        return execute_hash(cpu, step);
    if (wiring->inferred)
        cpu->bus->remark(cpu, step, REMARK_INFERRED, 0);
    for (const Wire *wire = wiring->result, *end = wire + wiring->result_count; wire < end;
         wire++) {
        const unsigned reg = wire_register(step->op, *wire);
        uint8_t *bytes = cpu_register(cpu, reg);

        if (wire->sticky) {
            put64(bytes, get64(bytes) | get64(frame + wire->at));
            continue;
        }
        copy_bytes(bytes, frame + wire->at, wire->bytes);
        cpu_set_interim(cpu, reg, status == VALUE_INTERIM);
    }
    return true;
}

bool execute_formula(Cpu *cpu, const Step *step, const Wiring *wiring)
{
    uint8_t own[FRAME_LIMIT];
    uint8_t *frame = cpu->recall ? recall_room(cpu->recall, wiring->frame_bytes) : own;
    const uint64_t hash = ask(cpu, step, wiring, frame);
    const uint8_t *known =
        cpu->recall ? recall_find(cpu->recall, hash, wiring->question_bytes, wiring->frame_bytes)
                    : NULL;

    if (!known)
        answer(wiring, frame);
    return write_results(cpu, step, wiring, known ? known : frame);
}
