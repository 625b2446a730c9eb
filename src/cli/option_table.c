#include "cli/option_table.h"

#define FLAG(member) .kind = OPTION_FLAG, .field = offsetof(Settings, member)
#define STRING(member) .kind = OPTION_STRING, .field = offsetof(Settings, member)
#define LIST(member) .kind = OPTION_LIST, .field = offsetof(Settings, member)
#define CHOICE(member) .kind = OPTION_CHOICE, .field = offsetof(Settings, member)
#define NUMBER(member, low, high)                                                                  \
    .kind = OPTION_NUMBER, .field = offsetof(Settings, member), .least = (low), .most = (high)

const Option option_table[] = {
    {GROUP_CHECK, 0, "format", "text|json|sarif", "how to write the findings", CHOICE(format)},
    {GROUP_CHECK, 0, "strict", NULL, "warn of what the tables do not confirm",
     FLAG(options.strict)},
    {GROUP_CHECK, 0, "baseline", "FILE", "fail only on what is worse than FILE records",
     STRING(baseline)},
    {GROUP_CHECK, 0, "write-baseline", "FILE", "record today's findings and cycles in FILE",
     STRING(new_baseline)},

    {GROUP_REPORT, 0, "format", "text|json|html", "how to write the report", CHOICE(format)},
    {GROUP_REPORT, 0, "function", "NAME", "report on one function", STRING(options.function)},

    {GROUP_SEARCH, 'O', NULL, "LEVEL", "0 legal slots, 1 list, 2 pipelining, 3 exact search",
     NUMBER(level, 0, 3)},
    {GROUP_SEARCH, 0, "trust-likely", NULL, "use likely placements as well as confirmed ones",
     FLAG(options.trust_likely)},
    {GROUP_SEARCH, 0, "conflicts", "N", "give up an exact search after N conflicts",
     NUMBER(conflicts, 1, INT32_MAX)},
    {GROUP_SCHEDULE, 0, "serial", NULL, "write one plain operation a line", FLAG(options.serial)},
    {GROUP_SCHEDULE, 0, "bubbles", NULL, "write stalls out as nops", FLAG(options.bubbles)},
    {GROUP_STALE, 0, "check", NULL, "write nothing; fail if OUT is not up to date",
     FLAG(check_only)},
    {GROUP_STALE, 'q', "quiet", NULL, "leave out the summary", FLAG(quiet)},

    {GROUP_RUN, 0, "entry", "NAME", "the function to call", STRING(run.entry)},
    {GROUP_RUN, 0, "arg", "VALUE", "the next argument: 16, f32:1.5, a symbol, a buffer",
     LIST(arguments)},
    {GROUP_RUN, 0, "buffer", "NAME=LANES", "memory: i16[64], u8:1,2,3, f32:0..15 or @FILE",
     LIST(buffers)},
    {GROUP_RUN, 0, "set", "REG=VALUE", "a register's first value, or its lanes", LIST(registers)},
    {GROUP_RUN, 0, "print", "PLACE", "show a2, v0:i16, a buffer or ADDRESS:TYPE[COUNT]",
     LIST(prints)},
    {GROUP_RUN, 0, "save", "PLACE=FILE", "write the bytes of a place to FILE", LIST(saves)},
    {GROUP_RUN, 0, "trace", NULL, "show each bundle as it issues", FLAG(trace)},
    {GROUP_RUN, 0, "max-steps", "N", "stop after N operations (1000000000)",
     NUMBER(max_steps, 1, INT64_MAX)},
    {GROUP_RUN, 0, "stack", "BYTES", "put a stack of this size in system RAM",
     NUMBER(stack_bytes, 1, UINT32_MAX)},
    {GROUP_RUN, 'q', "quiet", NULL, "leave out the cycles and stalls", FLAG(run.no_profile)},

    {GROUP_ISA, 0, "list", NULL, "list every mnemonic", FLAG(list)},

    {GROUP_OUTPUT, 'o', "output", "OUT", "write to OUT, whole or not at all", STRING(output)},

    {GROUP_WARNINGS, 0, "werror", NULL, "fail on warnings too", FLAG(options.werror)},
    {GROUP_READ, 'W', NULL, "no-RULE", "drop a rule's warnings", .kind = OPTION_WARNING},
    {GROUP_READ, 0, "max-findings", "N", "show N findings (100 as text); 0 for all",
     NUMBER(max_findings, 0, INT32_MAX)},
    {GROUP_READ, 0, "unknown", "error|barrier", "what an unknown opcode is", CHOICE(unknown)},
    {GROUP_READ, 'I', "include-dir", "DIR", "look in DIR for .include and #include",
     LIST(include_dirs)},
    {GROUP_READ, 'D', "define", "NAME[=VALUE]", "a macro for the preprocessor of .S files",
     LIST(defines)},
    {GROUP_READ, 0, "defsym", "NAME=VALUE", "a symbol, as for the assembler", LIST(symbols)},
    {GROUP_READ, 0, "cpp", "COMMAND", "the preprocessor for .S files",
     STRING(options.preprocessor)},
    {GROUP_READ, 0, "longcalls", NULL, "the assembler will be given --longcalls",
     FLAG(options.longcalls)},
    {GROUP_READ, 0, "read-ports", "N", "vector reads in a bundle",
     NUMBER(read_ports, 1, UINT8_MAX)},
    {GROUP_READ, 0, "write-ports", "N", "vector writes at one stage",
     NUMBER(write_ports, 1, UINT8_MAX)},
    {GROUP_READ, 'j', "jobs", "N", "use N threads (one for each core)",
     NUMBER(jobs, 0, UINT16_MAX)},

    {GROUP_COMMON, 0, "tables", "FILE", "lay an overlay over the built-in tables", LIST(tables)},
    {GROUP_COMMON, 0, "color", "auto|always|never", "when to colour diagnostics", CHOICE(colour)},
    {GROUP_COMMON, 'h', "help", NULL, "show this", FLAG(help)},
    {0},
};

_Static_assert(COUNT_OF(option_table) <= OPTION_LIMIT, "the parser has room for every option");
