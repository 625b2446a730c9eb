#include "machine/slots.h"

/* A SlotSet has a field for each format, and these work on all the fields at once. */

/* Each field less one, where it is not empty; its last bit is of no use. */
static inline SlotSet each_less_one(const Machine *machine, SlotSet slots)
{
    return (slots | machine->last_slots) - machine->first_slots;
}

/* In each format, the slots up to the last of those given. */
static inline SlotSet up_to(const Machine *machine, SlotSet slots)
{
    const SlotSet inner = ~machine->last_slots, deep = inner & inner >> 1;

    slots |= slots >> 1 & inner;
    slots |= slots >> 2 & deep;
    return slots | (slots >> 1 & inner);
}
_Static_assert(BUNDLE_LIMIT == 5, "up_to and seating_add are unrolled for five slots");

/* All the slots of the formats that have one of those given. */
static inline SlotSet whole_formats(const Machine *machine, SlotSet slots)
{
    return up_to(machine, (each_less_one(machine, slots) | slots) & machine->last_slots);
}

uint32_t slots_admit(const Machine *machine, const SlotSet *allowed, unsigned count)
{
    SlotSet reached = machine->first_slots;
    uint32_t formats = 0;

    if (count == 0)
        return 0;
    for (unsigned slot = 0; slot + 1 < count; slot++)
        reached = (reached & allowed[slot] & ~machine->last_slots) << 1;
    for (reached &= allowed[count - 1] & machine->last_slots; reached; reached &= reached - 1)
        formats |= 1U << machine->slot_format[__builtin_ctzll(reached)];
    return formats;
}

/* By Hall's theorem, a slot is lost to newcomers exactly when it is one of the n slots that some n
 * of the operations have between them. This gives the slots that `count` of them do not take so. */
static inline SlotSet left_by(const Machine *machine, SlotSet theirs, unsigned count)
{
    SlotSet spare = theirs;

#pragma GCC unroll 4
    for (unsigned i = 0; i < count; i++)
        spare &= each_less_one(machine, spare);
    return ~theirs | up_to(machine, spare);
}

/* With `seated` a constant, this unrolls. */
static inline void seat_after(const Machine *restrict machine, Seating *restrict seating,
                              SlotSet allowed, unsigned seated)
{
    const unsigned subsets = 1U << seated;
    SlotSet open = seating->open & whole_formats(machine, seating->open & allowed);

#pragma GCC unroll 8
    for (unsigned subset = 0; subset < subsets; subset++) {
        const SlotSet theirs = seating->unions[subset] | allowed;

        seating->unions[subsets + subset] = theirs;
        open &= left_by(machine, theirs, slots_counted(subset) + 1);
    }
    seating->open = open;
}

void seating_add(const Machine *machine, Seating *seating, SlotSet allowed)
{
    switch (seating->count++) {
    case 0:
        seat_after(machine, seating, allowed, 0);
        break;
    case 1:
        seat_after(machine, seating, allowed, 1);
        break;
    case 2:
        seat_after(machine, seating, allowed, 2);
        break;
    case 3:
        seat_after(machine, seating, allowed, 3);
        break;
    default:
        seating->open = 0;
    }
}

/* Gives each the lowest slot that leaves room for those after it. There must be a way. */
static void assign(const Format *format, const SlotSet *allowed, unsigned count, uint8_t *slot)
{
    unsigned untried[BUNDLE_LIMIT] = {format_slots(format, allowed[0])}, taken = 0;

    for (unsigned i = 0;;) {
        if (!untried[i]) {
            taken &= ~(1U << slot[--i]);
            continue;
        }
        slot[i] = (uint8_t)__builtin_ctz(untried[i]);
        untried[i] &= untried[i] - 1;
        taken |= 1U << slot[i];
        if (++i == count)
            return;
        untried[i] = format_slots(format, allowed[i]) & ~taken;
    }
}

bool slots_place(const Machine *machine, const SlotSet *allowed, unsigned count, uint32_t formats,
                 Placement *placement)
{
    Seating seating = {0};

    seating_start(machine, &seating);
    for (unsigned i = 0; i + 1 < count; i++)
        seating_add(machine, &seating, allowed[i]);
    for (SlotSet open = seating.open & (count ? allowed[count - 1] : machine->first_slots); open;
         open &= open - 1) {
        const uint8_t format = machine->slot_format[__builtin_ctzll(open)];

        if (formats >> format & 1) {
            placement->format = format;
            if (count)
                assign(&machine->formats[format], allowed, count, placement->slot);
            return true;
        }
    }
    return false;
}
