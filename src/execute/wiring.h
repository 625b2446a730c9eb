/* How an opcode's formula meets the registers. Its inputs are copied into a frame, where its
 * results are made, so that no result overlaps an input. */
#ifndef EXECUTE_WIRING_H
#define EXECUTE_WIRING_H

#include "execute/cpu.h"
#include "execute/values/values.h"

typedef struct Wire {
    uint8_t port;
    uint8_t operand, offset; /* As in an Access. */
    bool sticky;
    uint16_t at, bytes; /* In the frame; a small register takes its whole cell. */
} Wire;

typedef struct Wiring {
    const ValuePlan *formula;
    bool open, inferred;
    uint8_t input_count, result_count;
    uint8_t immediate_count; /* The first inputs. */
    uint16_t question_bytes, frame_bytes;
    Wire input[VALUE_PORT_LIMIT], result[VALUE_PORT_LIMIT];
} Wiring;

/* NULL if the opcode has no formula. */
const Wiring *wiring_compile(Arena *arena, const Machine *machine, OpcodeId opcode);
bool execute_formula(Cpu *cpu, const Step *step, const Wiring *wiring);

#endif
