/* An opcode whose value is not published still has its operand effects. For confirmation, each
 * of its results is a hash of the opcode and of all that it reads. */
#include "base/hash.h"
#include "execute/vector.h"

static uint64_t mix_bytes(uint64_t hash, const uint8_t *bytes, unsigned size)
{
    for (unsigned i = 0; i < size; i += 8)
        hash = hash_scramble(hash + get_bytes(bytes + i, MIN(8, size - i))) + i;
    return hash;
}

static void spread(uint64_t *hash, uint8_t *bytes, unsigned size)
{
    for (unsigned i = 0; i < size; i += 8)
        put_bytes(bytes + i, MIN(8, size - i), random_next(hash));
}

/* These count only through the address, so that a change of addressing mode changes nothing. */
static bool forms_address(const Opcode *info, unsigned operand)
{
    const Memory *memory = &info->memory;

    return memory->kind != MEMORY_NONE && operand != NO_OPERAND &&
           (operand == memory->base_operand || operand == memory->offset_operand ||
            (operand == memory->step_operand && info->form[FORM_OFFSET]));
}

static uint64_t hash_inputs(Cpu *cpu, const Step *step)
{
    const Opcode *info = op_info(cpu->machine, step->op);
    uint64_t hash = hash_scramble(op_family(cpu->machine, step->op) + 1U);

    cpu->hashed |= UINT64_C(1) << hash % 64;
    if (cpu->anonymous_hashes)
        hash = 1;
    for (unsigned i = 0; i < info->operand_count; i++)
        if (info->operand[i].kind == OPERAND_IMMEDIATE && !forms_address(info, i))
            hash = hash_combine(hash, step_operand(cpu, step, i));
    ACCESS_EACH (access, cpu->machine, step->op) {
        const Reg reg = op_register(step->op, access);

        if (access->read && !access->sticky && !forms_address(info, access->operand))
            hash = mix_bytes(hash, step_input(cpu, step, reg), cpu->size[reg]);
    }
    return hash;
}

/* Of all that the tables let it touch, it touches the unit that holds its address. */
static uint64_t touch_memory(Cpu *cpu, const Step *step, uint32_t address, uint64_t hash)
{
    const Opcode *info = op_info(cpu->machine, step->op);
    const unsigned size = info->memory.grain ? MIN(info->memory.grain, ROW_BYTES) : 1;
    uint8_t bytes[ROW_BYTES] = {0};

    hash = hash_combine(hash, address);
    address &= ~(size - 1);
    if (info->traits & TRAIT_READS_MEMORY) {
        cpu_read(cpu, step, address, bytes, size);
        hash = mix_bytes(hash, bytes, size);
    }
    if (info->traits & TRAIT_WRITES_MEMORY) {
        spread(&hash, bytes, size);
        cpu_write(cpu, step, address, bytes, low_bits(size));
    }
    return hash;
}

static void write_results(Cpu *cpu, const Step *step, uint64_t hash)
{
    const Opcode *info = op_info(cpu->machine, step->op);

    ACCESS_EACH (access, cpu->machine, step->op) {
        const Reg reg = op_register(step->op, access);
        uint8_t *bytes = cpu_register(cpu, reg);

        if (!access->write || forms_address(info, access->operand))
            continue;
        if (access->sticky)
            bytes[0] |= (uint8_t)(1U << random_below(&hash, 8));
        else if (register_file(cpu->machine, reg) == FILE_BR)
            bytes[0] = random_next(&hash) & 1;
        else
            spread(&hash, bytes, cpu->size[reg]);
    }
}

bool acts_outside_the_model(const Machine *machine, OpcodeId opcode)
{
    const Op op = {.opcode = opcode};
    Effects effects = {0};

    op_add_effects(machine, &op, &effects);
    return opcode != OPCODE_UNKNOWN && regset_empty(effects.writes) &&
           !op_has(machine, &op, TRAIT_CONTROL | TRAIT_READS_MEMORY | TRAIT_WRITES_MEMORY);
}

bool execute_hash(Cpu *cpu, const Step *step)
{
    const Opcode *info = op_info(cpu->machine, step->op);

    if (!cpu->lenient)
        return acts_outside_the_model(cpu->machine, step->op->opcode) ||
               cpu_fault(cpu, step, FAULT_UNPUBLISHED, 0);
    uint64_t hash = hash_inputs(cpu, step);

    if (info->memory.kind != MEMORY_NONE) {
        const Addressing addressing = step_addressing(cpu, step);

        hash = touch_memory(cpu, step, addressing.address, hash);
        step_advance_base(cpu, step, addressing);
    }
    write_results(cpu, step, hash);
    if (info->traits & TRAIT_CONTROL) {
        cpu->left = (uint32_t)hash;
        cpu->right = 0;
        cpu->taken = hash >> 32 & 1;
    }
    return true;
}
