#include "base/bisect.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "base/relay.h"
#include "tests/support/support.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static void count_release(void *count)
{
    ++*(int *)count;
}

static void ask_too_much(void *arena)
{
    arena_raw(arena_child(arena), SIZE_MAX / 2, 4);
}

START_TEST(running_out_of_memory_unwinds_and_releases)
{
    Arena *arena = arena_create();
    int released = 0;

    arena_defer(arena_child(arena), count_release, &released);
    ck_assert(!arena_guard(arena, ask_too_much, arena));
    ck_assert_int_eq(released, 0);
    arena_destroy(arena);
    ck_assert_int_eq(released, 1);
}
END_TEST

START_TEST(vectors_keep_their_items_as_they_grow)
{
    VEC(uint32_t) odd = {0}, even = {0};

    for (uint32_t i = 0; i < 100000; i++) {
        VEC_PUSH(test_arena(), odd, 2 * i + 1);
        VEC_PUSH(test_arena(), even, 2 * i);
    }
    uint32_t wrong = 0;
    for (uint32_t i = 0; i < odd.count; i++)
        wrong += odd.at[i] != 2 * i + 1 || even.at[i] != 2 * i;
    ck_assert_uint_eq(wrong, 0);
}
END_TEST

static void visit(void *visits, uint32_t item, Worker *worker)
{
    ((atomic_uint *)visits)[item] += 1 + *NEW(worker->scratch, unsigned, 1);
}

static void fail_once(void *context, uint32_t item, Worker *worker)
{
    (void)context;
    if (item == 7)
        arena_fail(worker->scratch);
}

static void fail_in_parallel(void *arena)
{
    parallel_for(arena, 4, 100, fail_once, NULL);
}

START_TEST(threads_visit_each_item_once_and_pass_failure_on)
{
    atomic_uint *visits = NEW(test_arena(), atomic_uint, 1000);

    parallel_for(test_arena(), 4, 1000, visit, visits);
    for (unsigned i = 0; i < 1000; i++)
        ck_assert_uint_eq(visits[i], 1);
    ck_assert(!arena_guard(test_arena(), fail_in_parallel, test_arena()));
}
END_TEST

START_TEST(the_earliest_findings_are_kept_whatever_their_order)
{
    const Source source = {.name = "f", .text = ""};
    Diagnostics diagnostics = {.arena = test_arena(), .limit = 10};

    for (uint32_t i = 0; i < 1000; i++) {
        const uint32_t at = i * 389 % 1000;

        diagnose(&diagnostics, RULE_H2, at % 2 ? SEVERITY_ERROR : SEVERITY_WARNING, &source,
                 (Span){at, at}, "%u", at);
    }
    diagnostics_sort(&diagnostics);
    ck_assert_uint_eq(diagnostics.count[SEVERITY_ERROR], 500);
    ck_assert_uint_eq(diagnostics.kept.count, 20);
    for (uint32_t i = 0; i < 20; i++)
        ck_assert_uint_eq(diagnostics.kept.at[i]->span.begin, i < 10 ? 2 * i + 1 : 2 * (i - 10));
}
END_TEST

START_TEST(positions_follow_origins)
{
    Source source = {.name = "main.s", .text = "one\r\ntwo\nthree\nfour", .size = 19};
    Locator locator = {.arena = test_arena(), .source = &source};

    VEC_PUSH(test_arena(), source.origins,
             (Origin){.begin = 9, .place = {.file = "inc.s", .line = 40}});
    const Position last = source_locate(&locator, 17), first = source_locate(&locator, 1);
    ck_assert_str_eq(last.file, "inc.s");
    ck_assert_uint_eq(last.line, 41);
    ck_assert_uint_eq(last.column, 3);
    ck_assert_str_eq(first.file, "main.s");
    ck_assert_uint_eq(first.line_span.end, 3);
}
END_TEST

START_TEST(words_and_hashes)
{
    ck_assert_uint_eq(edit_distance("l32i", 4, "l23i", 4), 1);
    ck_assert_uint_eq(edit_distance("add", 3, "addmi", 5), 2);
    ck_assert_uint_eq(edit_distance("", 0, "nop", 3), 3);
    ck_assert_uint_ne(hash_combine(1, 0), hash_combine(2, 0));
    ck_assert_uint_ne(hash_combine(1, 2), hash_combine(2, 1));
}
END_TEST

START_TEST(bisection_counts_the_leading_items)
{
    static const uint32_t items[] = {1, 3, 3, 3, 4, 7};

    for (uint32_t count = 0; count <= COUNT_OF(items); count++) {
        for (uint32_t key = 0; key <= 8; key++) {
            uint32_t found, expected = 0;

            while (expected < count && items[expected] < key)
                expected++;
            BISECT(found, count, items[found] < key);
            ck_assert_uint_eq(found, expected);
        }
    }
}

static void square(void *context, uint32_t item, unsigned thread)
{
    (void)thread;
    ((uint32_t *)context)[item % RELAY_DEPTH] = item * item;
}

/* It is stopped before its last item, at it, and at once. */
START_TEST(a_relay_keeps_each_item_until_the_next_is_wanted)
{
    static const uint32_t wanted[] = {5000, 20000, 0};
    uint32_t room[RELAY_DEPTH];
    Arena *arena = arena_child(test_arena());
    Relay *relay = relay_start(arena, 20000, square, room);
    uint32_t wrong = 0;

    for (uint32_t item = 0; item < wanted[_i]; item++) {
        relay_await(relay, item);
        wrong += room[item % RELAY_DEPTH] != item * item;
    }
    arena_destroy(arena);
    ck_assert_uint_eq(wrong, 0);
}
END_TEST

enum { LINE_BYTES = 8, FILE_LINES = 5 * SHELF_PIECE / LINE_BYTES };

/* Each line holds its own number, from 0. */
static Source numbered_lines(FILE *file)
{
    for (unsigned line = 0; line < FILE_LINES; line++)
        ck_assert_int_eq(fprintf(file, "%07u\n", line), LINE_BYTES);
    ck_assert_int_eq(fflush(file), 0);
    Shelf *shelf = shelf_load(test_arena(), fileno(file), 2);
    ck_assert_ptr_nonnull(shelf);
    return (Source){.text = shelf_text(shelf), .size = shelf_size(shelf), .shelf = shelf};
}

START_TEST(shelved_text_comes_back)
{
    FILE *file = tmpfile();
    const Source source = numbered_lines(file);
    Locator locator = {.arena = test_arena(), .source = &source};
    const char *whole = arena_string(test_arena(), source.text, source.size);

    source_shelve(&source, (Span){0, source.size});
    const Position position = source_locate(&locator, 30000 * LINE_BYTES + 2);
    ck_assert_uint_eq(position.line, 30001);
    ck_assert_mem_eq(source.text + position.line_span.begin, "0030000\n", LINE_BYTES);
    ck_assert_mem_eq(source_whole(&source), whole, source.size + 1);
    ck_assert(!shelf_is_stale(source.shelf));
    ck_assert_int_eq(fclose(file), 0);
}
END_TEST

START_TEST(a_file_that_shrinks_is_noticed)
{
    FILE *file = tmpfile();
    const Source source = numbered_lines(file);
    Locator locator = {.arena = test_arena(), .source = &source};

    source_shelve(&source, (Span){0, source.size});
    ck_assert_int_eq(ftruncate(fileno(file), SHELF_PIECE + 3), 0);
    ck_assert(!shelf_is_stale(source.shelf));
    ck_assert_uint_le(source_locate(&locator, source.size - 1).line_span.end, source.size);
    ck_assert(shelf_is_stale(source.shelf));
    ck_assert_int_eq(fclose(file), 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("base");
    TCase *all = tcase_create("all");

    tcase_add_test(all, running_out_of_memory_unwinds_and_releases);
    tcase_add_test(all, vectors_keep_their_items_as_they_grow);
    tcase_add_test(all, threads_visit_each_item_once_and_pass_failure_on);
    tcase_add_test(all, the_earliest_findings_are_kept_whatever_their_order);
    tcase_add_test(all, positions_follow_origins);
    tcase_add_loop_test(all, a_relay_keeps_each_item_until_the_next_is_wanted, 0, 3);
    tcase_add_test(all, shelved_text_comes_back);
    tcase_add_test(all, a_file_that_shrinks_is_noticed);
    tcase_add_test(all, bisection_counts_the_leading_items);
    tcase_add_test(all, words_and_hashes);
    suite_add_tcase(suite, all);
    return suite;
}
