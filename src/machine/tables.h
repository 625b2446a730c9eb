/* Reads table text, the built-in tables and overlays alike, into a machine. */
#ifndef MACHINE_TABLES_H
#define MACHINE_TABLES_H

#include "machine/machine.h"

enum { TABLE_FORMAT_VERSION = 1 };

/* Prepares an all-zero machine for its first table. */
void tables_begin(Machine *machine);
/* Adds to the machine, or changes it. After errors (false) the machine must be discarded. */
bool tables_read(Machine *machine, const Source *source, Diagnostics *diagnostics);

#endif
