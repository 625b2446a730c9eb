/* A compiled formula: steps in order, each of which may leave a row for later ones. */
#ifndef EXECUTE_VALUES_PLAN_H
#define EXECUTE_VALUES_PLAN_H

#include "execute/values/functions.h"
#include "execute/values/values.h"

enum { STEP_LIMIT = 96, PORT_BYTE_LIMIT = 192, WIDE_BITS = 96, NO_PORT = VALUE_PORT_LIMIT };

typedef struct Row {
    const Lane *constant; /* Or NULL, and then the step computes it. */
    uint8_t step;
    bool wide;
    bool uniform; /* The same in every lane; a step computes only lane 0, unless it spreads. */
} Row;

typedef struct ElementType {
    uint8_t bits;
    bool is_signed;
    bool is_flag; /* Reads as its lowest bit; a value that is not 0 sets all of its bits. */
} ElementType;

/* A port seen as an array. */
typedef struct View {
    ElementType type;
    uint8_t port;
    uint8_t high_port; /* Continues the array, or NO_PORT. */
    uint16_t bytes;    /* Of each port. */
    uint16_t count;    /* A power of two, around which indexes wrap. */
} View;

typedef enum StepKind {
    STEP_CALL,
    STEP_FOLD,
    STEP_LOAD,   /* From an index. */
    STEP_STORE,  /* To an index, a value. */
    STEP_ENABLE, /* Only the lanes that are not 0 go on. */
    STEP_NEED,   /* The value is unpublished if a lane is 0. */
} StepKind;

typedef struct Step {
    StepKind kind;
    bool uniform;
    uint8_t spread; /* How many lanes its uniform row is needed in, or 0. */
    bool in_order;  /* The index counts up by one, and does not wrap. */
    View view;
    RowFunction *apply;
    Row argument[ARGUMENT_LIMIT];
} Step;

typedef struct Output {
    uint8_t port, bytes;
    bool keeps; /* What is not stored keeps its old value; otherwise it is open. */
} Output;

struct ValuePlan {
    const Step *steps;
    const FloatFormat *format; /* NULL for integer lanes. */
    uint8_t step_count, lane_count, output_count;
    uint8_t rounding_port, flags_port; /* Or NO_PORT. */
    bool partial, open, interim, inferred;
    Output outputs[VALUE_PORT_LIMIT]; /* Those that the steps may not fill. */
};

void view_load(const Step *step, const ValuePorts *ports, unsigned count, const Lane *index,
               Lane *out);
/* The row is wide if the elements are. */
void view_store(const Step *step, const ValuePorts *ports, const Lanes *lanes, const Lane *index,
                const Lane *row);

#endif
