/* Gathers and scatters: accesses with an offset for each lane. */
#include "execute/transfer.h"

/* The lanes of a gather or a scatter. */
typedef struct Indexes {
    const uint8_t *offsets;
    uint64_t flags;
    unsigned width; /* Of a lane, in bytes. */
} Indexes;

static Indexes indexes_of(const Transfer *t)
{
    return (Indexes){transfer_input(t, t->plan->offsets), transfer_flags(t),
                     ROW_BYTES / t->plan->count};
}

static inline uint32_t lane_address(const Transfer *t, Indexes indexes, size_t lane)
{
    const unsigned width = MIN(indexes.width, 4U);

    return transfer_aligned(t, t->address + get_element(indexes.offsets + lane * width, width),
                            t->plan->bytes);
}

static bool lane_is_on(Indexes indexes, unsigned lane)
{
    return indexes.flags >> lane * indexes.width & 1;
}

static Gather *gather_record(const Cpu *cpu, unsigned reg)
{
    if (register_file(cpu->machine, reg) != FILE_GVR)
        return NULL;
    return &cpu->gathers[reg - cpu->machine->files[FILE_GVR].first];
}

static void find_clusters(const Transfer *t, Indexes indexes, Gather *record)
{
    const bool merges = t->cpu->bus->merges_lanes;
    const uint64_t element = low_bits(t->plan->bytes);
    uint8_t latest[LANE_LIMIT] = {0}; /* By a hash of the row: a cluster, from 1. */
    uint8_t count = 0;

    for (unsigned i = 0, lanes = t->plan->count; i < lanes; i++) {
        if (!lane_is_on(indexes, i))
            continue;
        const uint32_t address = lane_address(t, indexes, i);
        uint8_t *known = &latest[address / ROW_BYTES % LANE_LIMIT];

        if (!merges || !*known || (record->cluster[*known - 1].address ^ address) >= ROW_BYTES) {
            record->cluster[count] = (Cluster){.address = address};
            *known = ++count;
        }
        Cluster *cluster = &record->cluster[*known - 1];

        cluster->mask |= element << address % ROW_BYTES;
        cluster->lanes |= UINT64_C(1) << i;
        record->place[i] = address % ROW_BYTES;
    }
    record->count = count;
    record->bytes = t->plan->bytes;
}

/* Reads the elements into the record, or for a drain, compares them with it. */
SPECIALISED bool read_clusters(Cpu *cpu, const Step *step, Gather *record, bool drains)
{
    const unsigned bytes = record->bytes;

    for (const Cluster *cluster = record->cluster; cluster < record->cluster + record->count;
         cluster++) {
        const uint8_t *row = cpu->bus->row(cpu, step, cluster->address, cluster->mask, false);

        if (!row && !cpu_fault(cpu, step, FAULT_UNMAPPED, cluster->address))
            return false;
        for (uint64_t rest = cluster->lanes; rest; rest &= rest - 1) {
            const int i = __builtin_ctzll(rest);
            const uint32_t value = row ? get_element(row + record->place[i], bytes) : 0;

            if (!drains)
                record->value[i] = value;
            else if (value != record->value[i])
                cpu->bus->remark(cpu, step, REMARK_STALE_GATHER, cluster->address);
        }
    }
    return true;
}

bool transfer_gather(const Transfer *t)
{
    const TransferPlan plan = *t->plan;
    const Indexes indexes = indexes_of(t);
    Gather unkept, *kept = gather_record(t->cpu, t->step->op->reg[plan.data]);
    Gather *record = kept ? kept : &unkept;

    find_clusters(t, indexes, record);
    if (!read_clusters(t->cpu, t->step, record, false))
        return false;
    uint8_t *lanes = memset(transfer_output(t, plan.data), 0, ROW_BYTES);

    for (unsigned i = 0; i < plan.count; i++) {
        uint8_t *lane = lanes + (size_t)i * plan.lane;

        if (lane_is_on(indexes, i))
            put_element(lane, plan.lane, element_extended(plan, record->value[i]));
        else if (takes_other_reading(t->cpu, t->step))
            put_element(lane, plan.lane, UINT32_MAX);
    }
    return true;
}

/* The core reads memory at some time from the gather to its drain, so the two must agree. */
bool check_drain(Cpu *cpu, const Step *step)
{
    ACCESS_EACH (access, cpu->machine, step->op) {
        Gather *record = gather_record(cpu, op_register(step->op, access));

        if (!record)
            continue;
        if (!read_clusters(cpu, step, record, true))
            return false;
        record->count = 0;
    }
    return true;
}

static bool repeats(const uint32_t *addresses, unsigned count)
{
    for (unsigned i = 0; i + 1 < count; i++)
        if (addresses[i] == addresses[count - 1])
            return true;
    return false;
}

/* Of the lanes that share an address the last is taken to win, though the first may. */
bool transfer_scatter(const Transfer *t)
{
    const TransferPlan *plan = t->plan;
    const Indexes indexes = indexes_of(t);
    uint32_t addresses[LANE_LIMIT];
    unsigned count = 0;

    for (unsigned i = 0; i < plan->count; i++) {
        if (!lane_is_on(indexes, i))
            continue;
        const uint8_t *lane =
            transfer_input(t, plan->data) + (size_t)(plan->first + i) * plan->lane;

        addresses[count++] = lane_address(t, indexes, i);
        if (repeats(addresses, count) && takes_other_reading(t->cpu, t->step))
            continue;
        if (!cpu_write(t->cpu, t->step, addresses[count - 1], lane, low_bits(plan->bytes)))
            return false;
    }
    return true;
}

bool transfer_increment(const Transfer *t)
{
    const Indexes indexes = indexes_of(t);

    for (unsigned i = 0; i < t->plan->count; i++) {
        if (!lane_is_on(indexes, i))
            continue;
        const uint32_t address = lane_address(t, indexes, i);
        uint8_t bytes[sizeof(uint32_t)] = {0};

        if (!cpu_read(t->cpu, t->step, address, bytes, t->plan->bytes))
            return false;
        put32(bytes, get32(bytes) + 1);
        if (!cpu_write(t->cpu, t->step, address, bytes, low_bits(t->plan->bytes)))
            return false;
    }
    return true;
}
