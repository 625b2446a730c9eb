/* Slots as the tables spell them. */
#ifndef API_SLOT_NAMES_H
#define API_SLOT_NAMES_H

#include "machine/machine.h"

/* "x24", "F3.4" and so on, with the separator between them; "none" for the empty set. */
void write_slot_names(const Machine *machine, SlotSet slots, const char *separator, Text *out);

#endif
