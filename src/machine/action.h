/* The vocabulary in which the tables say what an opcode does. d is the first operand; a, b and c
 * are the following ones, registers or immediates alike; n is the number given in the table. */
#ifndef MACHINE_ACTION_H
#define MACHINE_ACTION_H

/* X(constant, name) */
#define ACTIONS(X)                                                                                 \
    X(OTHER, "other") /* Its `value` formula says, if it has one. */                               \
    X(NOP, "nop")     /* Nothing that a program can see; fences too. */                            \
    X(COPY, "copy")   /* d = a, in any file; a may be an immediate. */                             \
    X(ADD, "add")     /* d = n * a + b */                                                          \
    X(SUB, "sub")     /* d = n * a - b */                                                          \
    X(NEG, "neg")                                                                                  \
    X(ABS, "abs")                                                                                  \
    X(AND, "and") /* These five work on a or b registers; n = 1 complements b. */                  \
    X(OR, "or")                                                                                    \
    X(XOR, "xor")                                                                                  \
    X(ALL, "all") /* d = whether all of a group of booleans are set. */                            \
    X(ANY, "any")                                                                                  \
    X(SHIFT_LEFT, "shift-left") /* By the immediate b, or without one, as SAR says. */             \
    X(SHIFT_RIGHT, "shift-right")                                                                  \
    X(SHIFT_SIGNED, "shift-signed")                                                                \
    X(FUNNEL, "funnel")       /* d = (a:b) >> SAR */                                               \
    X(SAR_RIGHT, "sar-right") /* SAR = n * d & 31 */                                               \
    X(SAR_LEFT, "sar-left")   /* SAR = 32 - (n * d & 31) */                                        \
    X(EXTRACT, "extract")     /* d = c bits of a, from bit b */                                    \
    X(SHIFT_IN, "shift-in")   /* d = d << 16 | a */                                                \
    X(MOVE_IF, "move-if")     /* d = a if the condition holds of b and 0 */                        \
    X(SET_IF, "set-if")       /* d = whether the condition holds of a and b */                     \
    X(PICK, "pick")           /* d = a if the condition holds of a and b, else b */                \
    X(MULTIPLY, "multiply")   /* The low word; n = 16 or -16 takes unsigned or signed halves. */   \
    X(MULTIPLY_HIGH, "multiply-high") /* These three are signed if n = -1. */                      \
    X(QUOTIENT, "quotient")                                                                        \
    X(REMAINDER, "remainder")                                                                      \
    X(LEADING_BITS, "leading-bits") /* Zeros; if n = -1, copies of the sign, less one. */          \
    X(SIGN_EXTEND, "sign-extend")                                                                  \
    X(CLAMP, "clamp")                                                                              \
    X(LOAD, "load") /* A scalar access; n = -1 extends the sign. */                                \
    X(STORE, "store")                                                                              \
    X(READ_STATE, "read-state") /* These three move n bits of the first implicit state. */         \
    X(WRITE_STATE, "write-state")                                                                  \
    X(SWAP_STATE, "swap-state")                                                                    \
    X(BRANCH, "branch") /* If the condition holds of the operands before the label, or of d, 0. */ \
    X(JUMP, "jump")     /* To a label or a register. */                                            \
    X(CALL, "call")     /* n is the window's rotation: 0 or 8. */                                  \
    X(RETURN, "return")                                                                            \
    X(ENTER, "enter")                                                                              \
    X(LOOP, "loop") /* Goes to the label, skipping the body, if the condition holds of d and 0. */ \
    X(TRAP, "trap") /* Illegal instructions, breakpoints and halts. */                             \
    X(SYSTEM_CALL, "system-call")

#define CONDITIONS(X)                                                                              \
    X(NEVER, "never")                                                                              \
    X(EQ, "eq")                                                                                    \
    X(NE, "ne")                                                                                    \
    X(LT, "lt")                                                                                    \
    X(GE, "ge")                                                                                    \
    X(LE, "le")                                                                                    \
    X(LTU, "ltu")                                                                                  \
    X(GEU, "geu")                                                                                  \
    X(NO_BITS, "no-bits")                                                                          \
    X(ANY_BITS, "any-bits")                                                                        \
    X(ALL_BITS, "all-bits")                                                                        \
    X(NOT_ALL_BITS, "not-all-bits")                                                                \
    X(BIT_CLEAR, "bit-clear")                                                                      \
    X(BIT_SET, "bit-set")                                                                          \
    X(UNKNOWN, "unknown")

#define ACTION_CONSTANT(constant, name) ACTION_##constant,
typedef enum Action { ACTIONS(ACTION_CONSTANT) ACTION_COUNT } Action;
#define CONDITION_CONSTANT(constant, name) CONDITION_##constant,
typedef enum Condition { CONDITIONS(CONDITION_CONSTANT) CONDITION_COUNT } Condition;

#endif
