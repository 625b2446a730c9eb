/* Reproduces the results in observed.txt. */
#include "tests/values/trial.h"

#include <stdlib.h>

enum { OBSERVATION_COUNT = 655 };

/* Returns the number of bytes. */
static size_t read_hex(const char *text, uint8_t *bytes)
{
    const size_t count = strspn(text, "0123456789abcdef") / 2;

    for (size_t i = 0; i < count; i++)
        bytes[count - 1 - i] =
            (uint8_t)strtoul((char[]){text[2 * i], text[2 * i + 1], 0}, NULL, 16);
    return count;
}

static void take_item(Trial *trial, char *item, bool is_result, const char *line)
{
    char *value = strchr(item, '=');
    uint8_t bytes[TRIAL_BYTES] = {0}, mask[TRIAL_BYTES];

    *value++ = '\0';

    const unsigned port = *item > '9' ? trial_state_port(trial, item) : (unsigned)(*item - '0');
    const size_t count = read_hex(value, bytes);

    REQUIRE(count, "no value: %s", line);
    memset(mask, 0xff, sizeof mask);
    if (value[2 * count] == '&')
        read_hex(value + 2 * count + 1, mask);
    if (is_result)
        for (size_t i = 0; i < count; i++)
            REQUIRE((trial->out[port][i] & mask[i]) == bytes[i], "byte %zu is %02x: %s", i,
                    trial->out[port][i], line);
    else
        for (size_t i = 0; i < TRIAL_BYTES; i++)
            trial->in[port][i] = bytes[i % count];
}

static void reproduce(const char *line)
{
    char *rest;
    Trial trial = trial_of(strtok_r(arena_string(test_arena(), line, strlen(line)), " ", &rest));
    bool has_run = false;

    for (char *item; (item = strtok_r(NULL, " ", &rest));)
        if (*item == ':') {
            trial_run(&trial);
            has_run = true;
        } else {
            take_item(&trial, item, has_run, line);
        }
    REQUIRE(has_run, "no result: %s", line);
}

START_TEST(simulator_results)
{
    const char *text = test_file("tests/values/observed.txt");
    char *rest = arena_string(test_arena(), text, strlen(text));
    unsigned count = 0;

    for (char *line; (line = strtok_r(rest, "\n", &rest));)
        if (*line != '#') {
            reproduce(line);
            count++;
        }
    ck_assert_uint_eq(count, OBSERVATION_COUNT);
}
END_TEST

/* The stretches of the two seed tables that the wiki prints. */
START_TEST(seed_tables)
{
    static const struct {
        const char *mnemonic;
        uint32_t first, step;
        const char *entries;
    } STRETCHES[] = {
        {"recip0.s", 0x3f800000, 1 << 16,
         "\xff\xfd\xfb\xf9\xf7\xf5\xf4\xf2\xf0\xee\xed\xeb\xe9\xe8"},
        {"recip0.s", 0x3ff80000, 1 << 16, "\x84\x83\x83\x82\x82\x81\x81\x81"},
        {"ivp_rsqrt0n_2xf32", 0x40000000, 1 << 17,
         "\xb4\xb3\xb2\xb0\xaf\xae\xac\xab\xaa\xa9\xa8\xa7\xa6\xa5\xa3\xa2"},
        {"ivp_rsqrt0n_2xf32", 0x40780000, 1 << 17, "\x82\x81\x81\x80"},
        {"ivp_rsqrt0n_2xf32", 0x3f800000, 1 << 17, "\xff\xfd\xfb\xf9\xf7\xf6\xf4\xf2"},
        {"ivp_rsqrt0n_2xf32", 0x3ff80000, 1 << 17, "\xb8\xb7\xb6\xb5"},
    };

    for (size_t k = 0; k < COUNT_OF(STRETCHES); k++) {
        Trial trial = trial_of(STRETCHES[k].mnemonic);

        for (uint32_t i = 0; STRETCHES[k].entries[i]; i++) {
            set_element(trial.in[1], 0, 32, STRETCHES[k].first + i * STRETCHES[k].step);
            trial_run(&trial);
            expect_element(&trial, 0, 0, 32, 0x3f000000 | (STRETCHES[k].entries[i] & 0x7f) << 16);
        }
    }
}
END_TEST

void add_observed_tests(TCase *tests)
{
    tcase_add_test(tests, simulator_results);
    tcase_add_test(tests, seed_tables);
}
