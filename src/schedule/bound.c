/* A lower bound on the bundles that a set of operations needs.
 *
 * Give each operation a weight. No bundle weighs more than the heaviest format, so the total
 * weight over that is a bound. We try the weights that count some classes of operation, and those
 * that count each class by the share of a bundle that it takes at best. */
#include "machine/slots.h"
#include "schedule/exact.h"

enum { CLASS_LIMIT = 32, MIXED_CLASSES = 7, WHOLE = 60 };

typedef struct {
    SlotSet slots;
    uint32_t count, share;
    uint64_t weight_before; /* Of the classes that are listed before it. */
} Class;

typedef struct {
    const Machine *machine;
    Class classes[CLASS_LIMIT];
    unsigned class_count;
    uint32_t count, scale, best;
    SlotSet best_slots; /* Those of the classes that set it; 0 for a port. */
    const char *port;
} Search;

static void offer(Search *search, uint64_t weight, uint32_t capacity, SlotSet slots,
                  const char *port)
{
    const uint32_t bound =
        capacity ? (uint32_t)((weight * search->scale + capacity - 1) / capacity) : 0;

    if (bound > search->best ||
        (bound == search->best && !port && !search->port &&
         __builtin_popcountll(slots) < __builtin_popcountll(search->best_slots))) {
        search->best = bound;
        search->best_slots = slots;
        search->port = port;
    }
}

static uint32_t most_in_a_bundle(const Machine *machine, SlotSet slots)
{
    uint32_t most = 1;

    for (unsigned id = 0; id < machine->format_count; id++)
        most = MAX(most, slots_counted(format_slots(&machine->formats[id], slots)));
    return most;
}

/* `by_share[n]` has the slots of the chosen classes of which a bundle holds at most n + 1. */
static uint32_t heaviest_format(const Machine *machine, const SlotSet *by_share)
{
    uint32_t heaviest = 0;

    for (unsigned id = 0; id < machine->format_count; id++) {
        uint32_t weight = 0;
        unsigned taken = 0;

        for (unsigned n = 0; n < BUNDLE_LIMIT; n++)
            for (unsigned open = format_slots(&machine->formats[id], by_share[n]) & ~taken; open;
                 open &= open - 1) {
                taken |= open & -open;
                weight += WHOLE / (n + 1);
            }
        heaviest = MAX(heaviest, weight);
    }
    return heaviest;
}

/* Some of the classes. A choice of more never has a lower capacity. */
typedef struct {
    SlotSet slots, by_share[BUNDLE_LIMIT];
    uint64_t weight;
    uint32_t most, heaviest; /* At most the capacities, in operations and in weight. */
} Choice;

static bool may_match_best(const Search *search, uint64_t weight, uint32_t capacity)
{
    return weight * search->scale + capacity > (uint64_t)search->best * capacity;
}

/* Counts every class that fits within the chosen ones' slots, as those come free. */
static void try_count(Search *search, Choice *choice)
{
    uint64_t count = 0;

    for (unsigned i = 0; i < search->class_count; i++)
        count += search->classes[i].slots & ~choice->slots ? 0 : search->classes[i].count;
    if (!may_match_best(search, count, choice->most))
        return;
    choice->most = most_in_a_bundle(search->machine, choice->slots);
    offer(search, count, choice->most, choice->slots, NULL);
}

/* Tries each way of adding to a choice from the first `limit` classes. */
static void try_choices(Search *search, const Choice *choice, unsigned limit)
{
    for (unsigned i = 0; i < limit; i++) {
        const Class *kind = &search->classes[i];
        Choice more = *choice;

        more.slots |= kind->slots;
        more.by_share[kind->share - 1] |= kind->slots;
        more.weight += (uint64_t)kind->count * (WHOLE / kind->share);
        more.most = MAX(more.most, kind->share);
        if (more.slots != choice->slots)
            try_count(search, &more);
        if (choice->slots && more.weight * search->scale > (uint64_t)search->best * WHOLE &&
            may_match_best(search, more.weight, more.heaviest)) {
            more.heaviest = heaviest_format(search->machine, more.by_share);
            offer(search, more.weight, more.heaviest, more.slots, NULL);
        }
        if (may_match_best(search, search->count, more.most) ||
            may_match_best(search, more.weight + kind->weight_before, more.heaviest))
            try_choices(search, &more, i);
    }
}

static void try_classes(Search *search)
{
    const Choice none = {.most = 1, .heaviest = WHOLE};
    uint64_t weight = 0;

    for (Class *kind = search->classes; kind < search->classes + search->class_count; kind++) {
        kind->weight_before = weight;
        weight += (uint64_t)kind->count * (WHOLE / kind->share);
        search->count += kind->count;
    }
    try_choices(search, &none, MIN(search->class_count, MIXED_CLASSES));
}

static void try_slot_numbers(Search *search)
{
    unsigned numbers[CLASS_LIMIT];

    for (unsigned i = 0; i < search->class_count; i++)
        numbers[i] = slots_numbers(search->machine, search->classes[i].slots);
    for (unsigned within = 1; within < 1 << BUNDLE_LIMIT; within++) {
        SlotSet slots = 0;
        uint64_t count = 0;
        uint32_t share = 1;

        for (unsigned i = 0; i < search->class_count; i++) {
            if (!(numbers[i] & ~within)) {
                slots |= search->classes[i].slots;
                count += search->classes[i].count;
                share = MAX(share, search->classes[i].share);
            }
        }
        if (count && may_match_best(search, count, share))
            offer(search, count, most_in_a_bundle(search->machine, slots), slots, NULL);
    }
}

/* Keeps the most numerous classes first. Leaving one out only weakens the bound. */
static void add_to_class(Search *search, SlotSet slots)
{
    unsigned i = 0;

    while (i < search->class_count && search->classes[i].slots != slots)
        i++;
    if (i == CLASS_LIMIT)
        return;
    if (i == search->class_count)
        search->classes[search->class_count++] =
            (Class){.slots = slots, .share = most_in_a_bundle(search->machine, slots)};
    search->classes[i].count++;
    for (; i > 0 && search->classes[i].count > search->classes[i - 1].count; i--) {
        const Class larger = search->classes[i];

        search->classes[i] = search->classes[i - 1];
        search->classes[i - 1] = larger;
    }
}

static const char *describe(Arena *arena, const Search *search, uint32_t alone)
{
    const unsigned numbers = slots_numbers(search->machine, search->best_slots);
    Text text = {.arena = arena};

    if (search->port)
        text_put(&text, search->port);
    else if (numbers)
        text_put(&text, numbers & (numbers - 1) ? "slots" : "slot");
    for (unsigned rest = numbers; rest; rest &= rest - 1) {
        text_put(&text, rest == numbers ? " " : rest & (rest - 1) ? ", " : " and ");
        text_number(&text, __builtin_ctz(rest));
    }
    if (alone)
        text_printf(&text, "%s%u cycle%s of lone operations", text.count ? ", plus " : "", alone,
                    plural(alone));
    return text_string(&text);
}

uint32_t resource_bound(Arena *scratch, const Graph *graph, uint32_t scale, const char **limit)
{
    const Machine *machine = graph->machine;
    Search search = {.machine = machine, .scale = scale};
    uint32_t alone = 0, memory = 0, stores = 0, reads = 0, accumulations = 0;

    for (uint32_t i = 0; i < graph->nodes.count; i++) {
        const Node *node = &graph->nodes.at[i];
        const Opcode *info = op_info(machine, &node->op);

        if (!node->slots) {
            alone += 1 + node->extra_cycles;
            continue;
        }
        add_to_class(&search, node->slots);
        memory += MIN(info->memory.ports, machine->memory_ports);
        stores += (info->traits & TRAIT_WRITES_MEMORY) != 0;
        reads += MIN(info->ports.vec_reads, machine->read_ports);
        accumulations += info->ports.accumulations;
    }
    try_slot_numbers(&search);
    try_classes(&search);
    offer(&search, memory, machine->memory_ports, 0, "memory ports");
    offer(&search, stores, machine->store_ports, 0, "the store port");
    offer(&search, reads, machine->read_ports, 0, "vector read ports");
    offer(&search, accumulations, machine->accumulate_ports, 0, "the accumulator port");
    if (limit)
        *limit = describe(scratch, &search, alone);
    return search.best + alone * scale;
}
