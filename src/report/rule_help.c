#include "report/rule_help.h"

#define INTERLOCK "The core waits for it, which costs cycles but never changes a result."
#define HIDE_STALL                                                                                 \
    "Move independent work between the two operations, or let `flixsched schedule` do so."
#define SPLIT "Move an operation to another bundle; `flixsched schedule -O0` does so."

static const RuleHelp help[RULE_COUNT] = {
    [RULE_H1] = {INTERLOCK, HIDE_STALL},
    [RULE_H2] = {INTERLOCK " The wait is longest when the value is used as an address.",
                 HIDE_STALL},
    [RULE_H3] = {"The vector side writes late in the pipeline. " INTERLOCK, HIDE_STALL},
    [RULE_H4] = {"The vector side writes late in the pipeline. " INTERLOCK,
                 "Keep the value in a vector register if you can. " HIDE_STALL},
    [RULE_H5] = {"Chains that share an accumulator cannot overlap, and a chain that is overwritten "
                 "before it is read loses its sum.",
                 "Spread the chains over the accumulators, and read each sum before the next chain "
                 "starts in its register."},
    [RULE_STALL] = {INTERLOCK, HIDE_STALL},
    [RULE_STALE_READ] = {"All slots read before any writes, so the reader gets the old value.",
                         "Move the reader to a later bundle."},
    [RULE_STREAM] = {"An aligning access keeps part of a row in its alignment register: garbage "
                     "until it is primed, and lost unless a store stream is flushed.",
                     "Prime the register before the first access, and flush it after the last "
                     "store."},
    [RULE_ADDRESS] = {"A misaligned scalar access traps, a vector access ignores the low address "
                      "bits, and an unmapped address faults.",
                      "Correct the address, or describe your memory map with `--tables`."},
    [RULE_UNCONFIRMED] = {"Only part of the core's placement matrix is public, so the assembler "
                          "may reject this line.",
                          "Use a placement that `flixsched isa` lists as confirmed, or make the "
                          "tables exact with `flixsched import`."},
    [RULE_UNKNOWN_OPCODE] = {"Its registers, slots and timing cannot be checked.",
                             "Correct the spelling, describe the opcode with `--tables`, or carry "
                             "on with `--unknown=barrier`."},
    [RULE_OPERAND] = {"The assembler cannot encode the operation.",
                      "Compare it with the operands that `flixsched isa` lists."},
    [RULE_SYNTAX] = {"The assembler would reject it too.",
                     "Correct the text at the marked place; `man flixsched-asm` has the syntax."},
    [RULE_SLOT] = {"A bundle lists its operations in slot order, with every nop written, and one "
                   "format must admit them all.",
                   "Use the order that the fix gives, if there is one. " SPLIT},
    [RULE_STORE_SLOT] = {"Only the first slot reaches the store port, and not in every format.",
                         "Put the store first in its bundle. " SPLIT},
    [RULE_MEMORY_PORTS] = {"The core has only so many load and store ports.", SPLIT},
    [RULE_READ_PORTS] = {"The vector register file has only so many read ports.",
                         SPLIT " `--read-ports` changes the limit."},
    [RULE_WRITE_PORTS] = {"The vector and accumulator files have only so many write ports at each "
                          "pipeline stage.",
                          SPLIT " `--write-ports` changes the limit."},
    [RULE_DOUBLE_WRITE] = {"The register's value afterwards is not defined.",
                           "Remove one write, or give it another register."},
    [RULE_CONTROL] = {"Only one branch, jump, call or return can issue in a cycle.",
                      "Give each its own bundle, in the order that you mean."},
    [RULE_LOOP_END] = {"The hardware iterates only when an ordinary last instruction falls through "
                       "to an end label that lies ahead.",
                       "Put the end label after the body, and end the body with a nop if its last "
                       "instruction may not be last."},
    [RULE_BUDGET] = {"A `budget` comment limits a loop's cycles an iteration, or a function's "
                     "longest path.",
                     "See where the cycles go with `flixsched report`; then make the code faster, "
                     "or raise the budget."},
    [RULE_BASELINE] = {"The baseline records the cycles of each function and loop.",
                       "See where the cycles go with `flixsched report`; then make the code "
                       "faster, or write the baseline again."},
    [RULE_ANNOTATION] = {"It would otherwise be ignored in silence.",
                         "Correct it; `man flixsched-asm` lists the annotations."},
    [RULE_LIMIT] = {"Limits keep a runaway macro or include from using all memory.",
                    "Look for recursion that does not end, or split the file."},
    [RULE_TABLE] = {"No code is checked against tables that contradict themselves.",
                    "Correct the line; `man flixsched-tables` has the format."},
    [RULE_SCHEDULE] = {"The code is left as it was, or nothing is written.",
                       "The message says what stood in the way."},
    [RULE_VERIFY] = {"A difference comes with an input that shows it.",
                     "Compare the two lines named; if the proof was only undecided, keep the "
                     "blocks and labels of the two files alike."},
    [RULE_RUN] = {"The core would fault, or compute something that is probably not meant.",
                  "Check the arguments and buffers, and trace the run up to the line named."},
};

RuleHelp rule_help(Rule rule)
{
    return help[rule];
}
