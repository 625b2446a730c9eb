/* The operations that the pipeliner writes of its own accord, found in the tables by what they do.
 */
#ifndef SCHEDULE_LOOP_KIT_H
#define SCHEDULE_LOOP_KIT_H

#include "program/op.h"

enum { SCALE_COUNT = 4 };

typedef struct Kit {
    const Machine *machine;
    OpcodeId copy[FILE_COUNT]; /* OPCODE_UNKNOWN in a file that has none. */
    OpcodeId add[SCALE_COUNT]; /* (a << index) + b */
    OpcodeId constant, add_constant, subtract, shift_right, extract;
    OpcodeId jump, loop_unless_zero, if_zero, if_not_zero;
    OpcodeId if_below, if_below_constant, if_less_constant;
} Kit;

typedef VEC(Op) Ops;

Kit kit_find(const Machine *machine);
/* An operation from its operands in order, registers and numbers alike; labels and the rest are 0.
 */
Op kit_op(const Kit *kit, OpcodeId opcode, int32_t first, int32_t second, int32_t third);
/* to = from + amount, which may be relaxed. */
Op kit_offset(const Kit *kit, Reg to, Reg from, int32_t amount);
/* The most that kit_offset adds, either way, with no need of a literal. */
enum { OFFSET_LIMIT = 32000 };

/* The operation as its `.a` form, or as it is if there is none. */
Op op_early(const Machine *machine, const Op *op);
/* Whether writing its named registers is all that it does, so that it may be moved or dropped. */
bool op_is_pure(const Machine *machine, const Op *op);
RegSet registers_in_files(const Machine *machine);
/* The instructions beyond the first that a relaxed line becomes; a branch only counts untaken. */
unsigned op_extra_cycles(const Machine *machine, const Op *op);
Effects op_effects(const Machine *machine, const Op *op);
void op_set_register(Op *op, unsigned operand, Reg reg);

#endif
