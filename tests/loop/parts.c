/* The pipeliner's small algorithms, against plainer ways to the same answers. */
#include "base/hash.h"
#include "schedule/loop/order.h"
#include "tests/support/support.h"

enum { SEEDS = 200, NODES = 14, MOST_BONDS = 40 };

typedef int32_t Matrix[NODES][NODES];

/* Floyd and Warshall's; false if some cycle has a positive length. */
static bool close_paths(Matrix length, uint32_t count)
{
    for (uint32_t via = 0; via < count; via++)
        for (uint32_t a = 0; a < count; a++)
            for (uint32_t b = 0; b < count; b++)
                if (length[a][via] != NO_PATH && length[via][b] != NO_PATH)
                    length[a][b] = MAX(length[a][b], length[a][via] + length[via][b]);
    for (uint32_t node = 0; node < count; node++)
        if (length[node][node] > 0)
            return false;
    return true;
}

static void assert_same_paths(const Paths *paths, Matrix length)
{
    for (uint32_t a = 0; a < paths->count; a++)
        for (uint32_t b = 0; b < paths->count; b++)
            if ((paths_lead(paths, a, b) ? paths_row(paths, a)[b] : NO_PATH) != length[a][b])
                ck_abort_msg("the path from %u to %u differs", a, b);
}

START_TEST(paths_stay_the_longest_and_refuse_what_cannot_be)
{
    uint64_t random = (uint64_t)_i;
    const uint32_t count = 1 + random_below(&random, NODES);
    Paths paths = paths_create(test_arena(), count);
    Matrix known = {{0}}, tried;

    for (uint32_t a = 0; a < count; a++)
        for (uint32_t b = 0; b < count; b++)
            paths_row(&paths, a)[b] = known[a][b] = a == b ? 0 : NO_PATH;
    for (uint32_t left = 1 + random_below(&random, MOST_BONDS); left > 0; left--) {
        const uint32_t from = random_below(&random, count), to = random_below(&random, count);
        const int32_t gap = (int32_t)random_below(&random, 20) - 12;

        memcpy(tried, known, sizeof tried);
        tried[from][to] = MAX(tried[from][to], gap);
        const bool possible = close_paths(tried, count);
        ck_assert(paths_add(&paths, from, to, gap) == possible);
        if (possible)
            memcpy(known, tried, sizeof known);
        assert_same_paths(&paths, known);
    }
}
END_TEST

/* Whether the members that are left can follow, each after those in its mask. */
static bool has_order(const unsigned *after, unsigned left)
{
    for (unsigned i = 0; i < BUNDLE_LIMIT; i++)
        if ((left >> i & 1) && !(after[i] & left))
            return has_order(after, left & ~(1U << i));
    return !left;
}

START_TEST(a_row_is_ordered_exactly_when_it_can_be)
{
    const unsigned all = (1U << BUNDLE_LIMIT) - 1;
    uint64_t random = (uint64_t)_i;
    unsigned after[BUNDLE_LIMIT] = {0}, done = 0;
    Row row = {.count = BUNDLE_LIMIT};
    Order order = {0};

    for (unsigned i = 0; i < 2 * BUNDLE_LIMIT; i++) {
        const unsigned then = random_below(&random, BUNDLE_LIMIT), was = after[then];
        const unsigned some = random_below(&random, all + 1);
        const unsigned first = some & random_below(&random, all + 1);

        after[then] |= first & ~(1U << then);
        const bool possible = has_order(after, all);
        ck_assert(order_require(&order, first, then) == possible);
        after[then] = possible ? after[then] : was;
    }
    for (unsigned i = 0; i < BUNDLE_LIMIT; i++)
        row.node[i] = i;
    row = order_row(&order, &row);
    for (unsigned i = 0; i < row.count; i++) {
        ck_assert_uint_eq(after[row.node[i]] & ~done, 0);
        done |= 1U << row.node[i];
    }
    ck_assert_uint_eq(done, all);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("loop parts");
    TCase *random = tcase_create("random");

    tcase_add_loop_test(random, paths_stay_the_longest_and_refuse_what_cannot_be, 0, SEEDS);
    tcase_add_loop_test(random, a_row_is_ordered_exactly_when_it_can_be, 0, SEEDS);
    suite_add_tcase(suite, random);
    return suite;
}
