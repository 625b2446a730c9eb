/* The entry point of a libFuzzer target; fuzz.sh builds and runs them. */
#ifndef TESTS_READ_FUZZ_H
#define TESTS_READ_FUZZ_H

#include <stddef.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
