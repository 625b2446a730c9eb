/* Fuzzes the table grammar as an overlay, and reads a little code with whatever it accepts. */
#include "tests/read/fuzz.h"

#include "machine/tables.h"
#include "read/read.h"

static const char sample[] = "f: { add a2, a3, a4; nop }\n movi a2, 99999\n addi a2, a3, 300\n"
                             " l32i a2, a3, 4096\n loop a2, f\n beqz.n a2, far\n my_op a2, a3, 1\n"
                             " mov a2, a3\n call8 f\n ivp_addnx16 v0, v1, v2\n retw\n";

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena *arena = arena_create();
    Machine *machine = arena_copy(arena, machine_builtin(), 1, sizeof(Machine));
    const Source source = {.name = "any.tbl", .text = (const char *)data, .size = (uint32_t)size};
    Diagnostics diagnostics = {.arena = arena};

    if (tables_read(machine, &source, &diagnostics))
        read_program(arena, machine, "any.s", sample, sizeof sample - 1,
                     &(ReadOptions){.longcalls = true}, &diagnostics);
    arena_destroy(arena);
    return 0;
}
