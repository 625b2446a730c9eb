#include "api/slot_names.h"

void write_slot_names(const Machine *machine, SlotSet slots, const char *separator, Text *out)
{
    const char *gap = "";

    if (!slots)
        text_put(out, "none");
    for (const Format *format = machine->formats; format < machine->formats + machine->format_count;
         format++)
        for (unsigned slot = 0; slot < format->slot_count; slot++) {
            if (!(slots & slot_bit(format, slot)))
                continue;
            text_printf(out, "%s%s", gap, machine_string(machine, format->name));
            if (format->slot_count > 1)
                text_printf(out, ".%u", slot);
            gap = separator;
        }
}
