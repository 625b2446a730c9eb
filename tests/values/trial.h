/* Runs one opcode on bytes that a test can set and read. */
#ifndef TESTS_VALUES_TRIAL_H
#define TESTS_VALUES_TRIAL_H

#include "base/hash.h"
#include "execute/values/values.h"
#include "tests/support/support.h"

enum { TRIAL_BYTES = 192, VECTOR_BYTES = 64, ROUNDS = 200 };

typedef __int128 Big;

typedef struct Trial {
    const Machine *machine;
    OpcodeId opcode;
    const ValuePlan *plan;
    uint64_t seed;
    uint8_t fill;
    uint8_t in[VALUE_PORT_LIMIT][TRIAL_BYTES], out[VALUE_PORT_LIMIT][TRIAL_BYTES];
} Trial;

/* All inputs start as zeros. */
Trial trial_on(const Machine *machine, OpcodeId opcode);
Trial trial_of(const char *mnemonic);
unsigned trial_state_port(const Trial *trial, const char *name);
/* Random inputs, rich in extreme elements. */
void trial_shuffle(Trial *trial);
ValueStatus trial_apply(Trial *trial);
/* Fails the test unless the value is exact. */
void trial_run(Trial *trial);

Big element(const uint8_t *bytes, unsigned index, unsigned bits, bool is_signed);
void set_element(uint8_t *bytes, unsigned index, unsigned bits, Big value);
Big saturated(Big value, unsigned bits, bool is_signed);
/* Compares the low bits of `wanted` with an element of a result. */
void expect_element(const Trial *trial, unsigned port, unsigned index, unsigned bits, Big wanted);
/* The same for the mask bits of a lane of `bits` bits. */
void expect_flag(const Trial *trial, unsigned port, unsigned lane, unsigned bits, bool wanted);
bool flag_of(const uint8_t *mask, unsigned lane, unsigned bits);

void add_accumulator_tests(TCase *tests);
void add_float_tests(TCase *tests);
void add_formula_tests(TCase *tests);
void add_integer_tests(TCase *tests);
void add_observed_tests(TCase *tests);

/* Unlike ck_assert_msg, costs nothing when it holds. */
#define REQUIRE(condition, ...)                                                                    \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg(__VA_ARGS__);                                                             \
    } while (0)

#endif
