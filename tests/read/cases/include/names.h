#define POINTER a2
#define STEP(reg, by) addi reg, reg, by
