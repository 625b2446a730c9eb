/* Each example kernel against plain C. */
#include "base/hash.h"
#include "execute/bytes.h"
#include "tests/execute/trials.h"

#include <math.h>

enum { SIZE = 1024, BUFFER_COUNT = 4 };

/* The kernel sees these as w, x, y and z. */
typedef union Array {
    uint8_t u8[SIZE];
    int8_t i8[SIZE];
    int16_t i16[SIZE / 2];
    uint16_t u16[SIZE / 2];
    int32_t i32[SIZE / 4];
    uint32_t u32[SIZE / 4];
    float f32[SIZE / 4];
} Array;

static Array w, x, y, z;
static uint64_t random_state;
static RunResult result;

static void fill_with_noise(void)
{
    Array *const arrays[] = {&w, &x, &y, &z};

    random_state = 7;
    for (size_t i = 0; i < (size_t)BUFFER_COUNT * SIZE; i++)
        arrays[i / SIZE]->u8[i % SIZE] = (uint8_t)random_next(&random_state);
}

static void fill_with_floats(Array *array, float limit)
{
    for (size_t i = 0; i < COUNT_OF(array->f32); i++)
        array->f32[i] = limit * ((float)random_below(&random_state, 20001) / 10000 - 1);
}

/* Runs on copies, so that the reference can then change the arrays themselves. */
static void run_kernel(const char *name, const char *const *arguments)
{
    const char *text = test_file(arena_printf(test_arena(), "examples/kernels/%s.s", name));
    const RunBuffer buffers[BUFFER_COUNT] = {{"w", NULL, w.u8, SIZE},
                                             {"x", NULL, x.u8, SIZE},
                                             {"y", NULL, y.u8, SIZE},
                                             {"z", NULL, z.u8, SIZE}};
    const RunOptions options = {.arguments = arguments,
                                .outputs = LIST("w", "x", "y", "z", "a2"),
                                .buffers = buffers,
                                .buffer_count = BUFFER_COUNT};

    ck_assert_ptr_nonnull(text);
    result = run_to_return(test_read(text, NULL), &options);
}

static void expect_same_memory(void)
{
    ck_assert_mem_eq(result.outputs[0].bytes, &w, SIZE);
    ck_assert_mem_eq(result.outputs[1].bytes, &x, SIZE);
    ck_assert_mem_eq(result.outputs[2].bytes, &y, SIZE);
    ck_assert_mem_eq(result.outputs[3].bytes, &z, SIZE);
}

static uint32_t returned(void)
{
    return get32(result.outputs[BUFFER_COUNT].bytes);
}

/* For a kernel that approximates: its floats in w must be close to those now there. */
static void expect_close_floats(float tolerance)
{
    Array got;

    memcpy(&got, result.outputs[0].bytes, SIZE);
    for (size_t i = 0; i < COUNT_OF(w.f32); i++)
        ck_assert_float_le(fabsf(got.f32[i] - w.f32[i]), tolerance * fabsf(w.f32[i]));
}

static int64_t rounded(int64_t value, int shift, int64_t low, int64_t high)
{
    const int64_t shifted = (value + (INT64_C(1) << (shift - 1))) >> shift;

    return MIN(MAX(shifted, low), high);
}

START_TEST(biquad)
{
    const float *c = y.f32;

    fill_with_floats(&x, 4);
    fill_with_floats(&y, 0.9F);
    fill_with_floats(&z, 1);
    run_kernel("biquad_f32", LIST("w", "x", "y", "z", "9"));
    for (int i = 0; i < 9 * 16; i++) {
        float *s1 = &z.f32[i % 16], *s2 = s1 + 16;
        const float out = w.f32[i] = fmaf(c[0], x.f32[i], *s1);

        *s1 = fmaf(-c[3], out, fmaf(c[1], x.f32[i], *s2));
        *s2 = fmaf(-c[4], out, c[2] * x.f32[i]);
    }
    expect_same_memory();
}
END_TEST

START_TEST(compact)
{
    uint32_t kept = 0;

    run_kernel("compact_i16", LIST("w+6", "x", "256", "-1000"));
    for (int i = 0; i < 256; i++)
        if (x.i16[i] > -1000)
            w.i16[3 + kept++] = x.i16[i];
    ck_assert_uint_eq(returned(), kept);
    expect_same_memory();
}
END_TEST

START_TEST(convolution)
{
    for (int i = 0; i < 64; i++)
        z.u8[i] = (uint8_t)i;
    y.u8[9] = 7;
    run_kernel("conv3x3_row_i8", LIST("w", "x", "256", "y", "3", "z"));
    for (int i = 0; i < 3 * 64; i++) {
        int sum = 0;

        for (int k = 0; k < 9; k++)
            sum += x.i8[k / 3 * 256 + i + k % 3] * y.i8[k];
        w.i8[i] = (int8_t)rounded(sum, 7, INT8_MIN, INT8_MAX);
    }
    expect_same_memory();
}
END_TEST

START_TEST(dot)
{
    int sum = 0;

    run_kernel("dot_i8", LIST("w", "x", "960"));
    for (int i = 0; i < 960; i++)
        sum += w.i8[i] * x.i8[i];
    ck_assert_int_eq((int32_t)returned(), sum);
}
END_TEST

START_TEST(exponential)
{
    static const float constants[] = {
        -86, 88, 1.44269504F, 0.693359375F, -2.12194440e-4F, 1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F,
        1,   1};

    fill_with_floats(&x, 100);
    memcpy(y.f32, constants, sizeof constants);
    run_kernel("exp_horner_f32", LIST("w", "x", "256", "y"));
    for (int i = 0; i < 256; i++)
        w.f32[i] = expf(fminf(fmaxf(x.f32[i], -86), 88));
    expect_close_floats(1e-5F);
}
END_TEST

START_TEST(fir)
{
    run_kernel("fir4_q15", LIST("w", "x+10", "y", "128"));
    for (int i = 0; i < 128; i++) {
        int64_t sum = 0;

        for (int k = 0; k < 4; k++)
            sum += (int64_t)y.i16[k] * x.i16[5 + i + k];
        w.i16[i] = (int16_t)rounded(sum, 15, INT16_MIN, INT16_MAX);
    }
    expect_same_memory();
}
END_TEST

START_TEST(gemm)
{
    run_kernel("gemm_i8_4x64", LIST("w", "x", "y", "12", "2", "8"));
    for (int i = 0; i < 8 * 64; i++) {
        const int row = i / 64;
        int sum = 0;

        for (int k = 0; k < 12; k++)
            sum += x.i8[row / 4 * 48 + k / 4 * 16 + row % 4 * 4 + k % 4] * y.i8[k * 64 + i % 64];
        w.i8[i] = (int8_t)rounded(sum, 8, INT8_MIN, INT8_MAX);
    }
    expect_same_memory();
}
END_TEST

static uint32_t rotated(uint32_t value, int left)
{
    return value << left | value >> (32 - left);
}

START_TEST(murmur)
{
    uint32_t hash = 42;

    run_kernel("hash_murmur3", LIST("w", "37", "42"));
    for (int i = 0; i < 37; i++)
        hash = rotated(hash ^ rotated(w.u32[i] * 0xcc9e2d51, 15) * 0x1b873593, 13) * 5 + 0xe6546b64;
    hash ^= 4 * 37;
    hash = (hash ^ hash >> 16) * 0x85ebca6b;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35;
    ck_assert_uint_eq(returned(), hash ^ hash >> 16);
}
END_TEST

START_TEST(histogram)
{
    run_kernel("histogram_u8", LIST("w", "x+1", "1000"));
    for (int i = 1; i <= 1000; i++)
        w.u32[x.u8[i]]++;
    expect_same_memory();
}
END_TEST

START_TEST(look_up)
{
    run_kernel("lut_gather_i16", LIST("w", "x", "y", "160"));
    for (int i = 0; i < 160; i++) {
        const int16_t *entry = &y.i16[x.u16[i] >> 8];
        const int part = x.u16[i] & 0xff;

        w.i16[i] =
            (int16_t)rounded(entry[0] * (256 - part) + entry[1] * part, 8, INT16_MIN, INT16_MAX);
    }
    expect_same_memory();
}
END_TEST

START_TEST(copy)
{
    const size_t to = (size_t)_i * 29 % 64, from = (size_t)_i * 43 % 64, size = (size_t)_i * 47;
    Arena *arena = test_arena();

    run_kernel("memcpy_unaligned",
               LIST(arena_printf(arena, "w+%zu", to), arena_printf(arena, "x+%zu", from),
                    arena_printf(arena, "%zu", size)));
    memcpy(w.u8 + to, x.u8 + from, size);
    expect_same_memory();
}
END_TEST

START_TEST(requantise)
{
    static const int32_t parameters[] = {300, 32, -3, -100, 110};

    memcpy(y.i32, parameters, sizeof parameters);
    for (int i = 0; i < 32; i++)
        z.i16[i] = (int16_t)i;
    run_kernel("requantise_i32_i8", LIST("w", "x", "224", "y", "z"));
    for (int i = 0; i < 224; i++)
        w.i8[i] = (int8_t)(rounded((int64_t)x.i32[i] * 300, 32, -100 + 3, 110 + 3) - 3);
    expect_same_memory();
}
END_TEST

START_TEST(saxpy)
{
    fill_with_floats(&w, 100);
    fill_with_floats(&x, 100);
    run_kernel("saxpy_f32", LIST("w", "x", "f32:1.7", "208"));
    for (int i = 0; i < 208; i++)
        w.f32[i] = fmaf(1.7F, x.f32[i], w.f32[i]);
    expect_same_memory();
}
END_TEST

START_TEST(softmax)
{
    fill_with_floats(&w, 10);
    run_kernel("softmax_scale_f32", LIST("w", "101", "f32:37.3"));
    for (int i = 0; i < 101; i++)
        w.f32[i] /= 37.3F;
    expect_close_floats(3e-7F);
}
END_TEST

TCase *kernel_cases(void)
{
    const TTest *const tests[] = {biquad,     compact, convolution, dot,       exponential,
                                  fir,        gemm,    murmur,      histogram, look_up,
                                  requantise, saxpy,   softmax};
    TCase *cases = tcase_create("kernels");

    /* The references read the kernels' memory in the host's byte order. */
    if (little_endian(1) != 1)
        return cases;
    tcase_add_checked_fixture(cases, fill_with_noise, NULL);
    for (size_t i = 0; i < COUNT_OF(tests); i++)
        tcase_add_test(cases, tests[i]);
    tcase_add_loop_test(cases, copy, 0, 20);
    return cases;
}
