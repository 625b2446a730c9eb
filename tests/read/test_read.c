#include "tests/support/support.h"

#include "base/hash.h"
#include "tests/read/describe.h"
#include "tests/read/examine.h"

static const char *repeated(const char *before, const char *piece, unsigned count,
                            const char *after)
{
    Text text = {.arena = test_arena()};

    text_put(&text, before);
    while (count--)
        text_put(&text, piece);
    text_put(&text, after);
    return text_string(&text);
}

/* The only error in a text. */
static const Diagnostic *refusal(const char *text, size_t size)
{
    Diagnostics diagnostics = {.arena = test_arena()};

    read_program(test_arena(), machine_builtin(), "test.s", text, size, &(ReadOptions){0},
                 &diagnostics);
    ck_assert_uint_eq(diagnostics.count[SEVERITY_ERROR], 1);
    return diagnostics.kept.at[0];
}

static void expect_limit(const char *text, const char *words)
{
    const Diagnostic *error = refusal(text, strlen(text));

    ck_assert_int_eq(error->rule, RULE_LIMIT);
    ck_assert_msg(strstr(error->message, words), "%s", error->message);
}

START_TEST(limits_are_refused_with_one_error)
{
    expect_limit(repeated("#", "x", READ_LINE_LIMIT, "\nnop\n"), "a line may be");
    test_read(repeated("#", "x", READ_LINE_LIMIT - 1, "\nnop\n"), NULL);
    expect_limit(repeated("movi a2, ", "(", 300, "1"), "nests");
    test_read(repeated(repeated("movi a2, ", "(", 200, "1"), ")", 200, "\n"), NULL);
    expect_limit(repeated(".word x", " * y", TERM_LIMIT + 1, "\n"), "steps");
    expect_limit(".macro m\nm\n.endm\nm\n", "nest more than");
    expect_limit(".rept 1000000000\nnop\n.endr\n", "expansions");
    expect_limit(".macro m x\nm \\x\\x\\x\\x\\x\\x\\x\\x\\x\\x\\x\\x\n.endm\nm a\n",
                 "a line may be");
    expect_limit(".space 0x7fffffff\n", "a section may hold");
    expect_limit(".macro m\n.section s\\@\n.endm\n.rept 70000\nm\n.endr\n", "sections");
}
END_TEST

/* Each macro uses the one before twice, so the last takes 2^levels uses of the first. */
static const char *doubling(const char *first, unsigned levels)
{
    Text text = {.arena = test_arena()};

    text_printf(&text, ".macro m0\n%s\n.endm\n", first);
    for (unsigned i = 0; i < levels; i++)
        text_printf(&text, ".macro m%u\nm%u\nm%u\n.endm\n", i + 1, i, i);
    return text_string(&text);
}

static uint32_t bytes_expanded(const char *macros, const char *use, uint32_t errors)
{
    Diagnostics diagnostics = {.arena = test_arena()};
    const Program *program =
        test_read(arena_printf(test_arena(), "%s%s", macros, use), &diagnostics);

    ck_assert_uint_eq(diagnostics.rule_count[SEVERITY_ERROR][RULE_LIMIT], errors);
    ck_assert_uint_eq(diagnostics.count[SEVERITY_ERROR], errors);
    return program->source.size;
}

START_TEST(what_is_sure_to_pass_a_limit_is_not_expanded)
{
    const char *macros = doubling("nop", 40);

    ck_assert_uint_lt(bytes_expanded(macros, "m40\n", 1), 100);
    ck_assert_uint_lt(bytes_expanded(macros, ".rept 4000\nm10\n.endr\n", 1), 100);
    ck_assert_uint_lt(bytes_expanded("", ".rept 9999\n.rept 9999\nnop\n.endr\n.endr\n", 1), 100);
    ck_assert_uint_lt(bytes_expanded(doubling(repeated("", "nop;", 999, ""), 18), "m18\n", 1), 100);
}
END_TEST

START_TEST(what_may_not_be_expanded_is_not_counted)
{
    static const char *const bodies[] = {
        ".if 0\nm40\n.endif",  ".exitm\nm40",
        ".rept 0\nm40\n.endr", "\\x\nm40",
        "m40\\()th = 1",       ".purgem m40\n.macro m40\n.endm\nm40",
        ".end\nm40",           ".rept 9999999 - 9999998\nm1\n.endr"};

    for (unsigned i = 0; i < COUNT_OF(bodies); i++)
        bytes_expanded(doubling("nop", 40),
                       arena_printf(test_arena(), ".macro t x\n%s\n.endm\nt .exitm\n", bodies[i]),
                       0);
}
END_TEST

START_TEST(other_files_get_one_message)
{
    ck_assert_ptr_nonnull(strstr(refusal("\177ELF\1\1\1\0\0\n?\n", 12)->message, "objdump"));
    ck_assert_ptr_nonnull(strstr(refusal("\xff\xfen\0o\0p\0", 8)->message, "UTF-16"));
    ck_assert_uint_eq(refusal("nop\nre\0t\n?\n", 11)->span.begin, 6);
    ck_assert_uint_eq(test_read("", NULL)->blocks.count, 0);
}
END_TEST

static const char *structure_of(const char *text)
{
    Program program = *test_read(text, NULL);
    Text out = {.arena = test_arena()};

    program.asides.count = 0;
    describe_program(&program, &out);
    return text_string(&out);
}

static const char *with_line_ends(const char *text, const char *ending)
{
    Text out = {.arena = test_arena()};

    for (; *text; text++)
        text_add(&out, *text == '\n' ? ending : text, *text == '\n' ? strlen(ending) : 1);
    return text_string(&out);
}

static const char *const sound_cases[] = {"bundles.s", "annotations.s", "debug.s",
                                          "macros-bundled.s", "sections.s"};

static const char *case_text(const char *name)
{
    return test_file(arena_printf(test_arena(), "tests/read/cases/%s", name));
}

START_TEST(the_way_a_file_was_saved_does_not_matter)
{
    const char *text = case_text(sound_cases[_i]), *expected = structure_of(text);
    const char *const endings[] = {"\r\n", "\r", " \t\n", "\n\f\n", " # caf\xe9 \xe2\x82\xac\n"};
    const char *marked = repeated("\xef\xbb\xbf", text, 1, "");

    for (unsigned i = 0; i < COUNT_OF(endings); i++)
        ck_assert_str_eq(structure_of(with_line_ends(text, endings[i])), expected);
    ck_assert_str_eq(structure_of(marked), expected);
    ck_assert_str_eq(structure_of(arena_string(test_arena(), text, strlen(text) - 1)), expected);
    const Program *program = test_read(marked, NULL);
    ck_assert(program->expanded || program->source.text == marked);
}
END_TEST

START_TEST(mutants_keep_the_invariants)
{
    static const char *const names[] = {
        "bundles.s",   "labels.s",      "expressions.s", "macros.s", "protected-layout.s",
        "listing.lst", "annotations.s", "debug.s",       "data.s"};
    static const char alphabet[] = " \t\n,;:{}#\"'\\/*-+.$_01afx";
    uint64_t seed = 1;

    for (unsigned round = 0; round < 4000; round++) {
        const char *original = case_text(names[round % COUNT_OF(names)]);
        const uint32_t size = (uint32_t)strlen(original);
        Arena *arena = arena_child(test_arena());
        char *text = arena_string(arena, original, size);

        for (unsigned edits = round % 7; edits-- > 0;)
            text[random_below(&seed, size)] = alphabet[random_below(&seed, sizeof alphabet - 1)];
        const char *fault = examine_text(arena, text, size);
        ck_assert_msg(!fault, "%s, in round %u", fault, round);
        arena_destroy(arena);
    }
}
END_TEST

/* There are more mnemonics than the shortcut's cache holds. */
START_TEST(the_shortcut_knows_every_opcode_and_register)
{
    const Machine *machine = machine_builtin();
    Text text = {.arena = test_arena()};
    uint64_t seed = 1;

    for (unsigned line = 0; line < 4 * machine->opcode_count; line++) {
        const OpcodeId id = (OpcodeId)(1 + random_below(&seed, machine->opcode_count - 1));
        const Opcode *info = &machine->opcodes[id];

        text_printf(&text, "%s", opcode_name(machine, id));
        for (unsigned i = 0; i < info->operand_count; i++) {
            const RegFile *file = &machine->files[info->operand[i].file];
            const bool is_register = info->operand[i].kind == OPERAND_REGISTER;

            text_printf(&text, "%s %s%u", i ? "," : "",
                        is_register ? machine_string(machine, file->prefix) : "",
                        random_below(&seed, file->count + 1U));
        }
        text_char(&text, '\n');
    }
    ck_assert_pstr_eq(examine_text(test_arena(), text.at, text.count), NULL);
}
END_TEST

/* Enough for a second thread, with statements that span batches and lines that overfill one. */
START_TEST(a_long_text_is_split_the_same_ahead)
{
    const char *const parts[] = {repeated("/*\n", "\tadd a2, a3, a4\n", 2000, "*/ ret\n"),
                                 repeated("", "{nop};", 6000, "\n"),
                                 repeated("", "\t.byte 1\n\t.zero 2\n", 1000, ""),
                                 repeated("# ", "-", 40000, "\n"),
                                 "{ nop\n\t.byte 1\n\t.byte 2\n nop }\n",
                                 ".ascii \"; nop # \"; ret\n",
                                 "1: beqz a2, 1b; j far # flixsched: allow stall\n",
                                 case_text("bundles.s")};
    Text text = {.arena = test_arena()};
    uint64_t seed = 1;

    while (text.count < 1200000)
        text_put(&text, parts[random_below(&seed, COUNT_OF(parts))]);
    /* The size chooses whether data is kept. */
    text_add(&text, "\n\n", 2 * (size_t)_i);
    ck_assert_pstr_eq(examine_text(test_arena(), text.at, text.count), NULL);
}
END_TEST

START_TEST(a_field_leaves_the_next_statement_alone)
{
    static const char text[] = ".struct 0\nf: entry a1, 32\nnop\ng: .text\nnop\nret\n";

    ck_assert_pstr_eq(examine_text(test_arena(), text, sizeof text - 1), NULL);
}
END_TEST

/* Each branch just reaches until the next one grows, and the last is far. */
START_TEST(a_long_chain_of_relaxations_settles)
{
    enum { LINKS = 2000 };
    Text text = {.arena = test_arena()};

    for (unsigned i = 0; i < LINKS; i++)
        text_printf(&text, "beq a2, a3, .L%u\n.L%d: nop\n.space 122\n", i,
                    (int)i - 1 < 0 ? LINKS : (int)i - 1);
    text_printf(&text, ".space 100\n.L%u: ret\n", LINKS - 1);
    const Program *program = test_read(text_string(&text), NULL);
    unsigned far = 0;
    for (OpId id = 0; id < program->ops.count; id++)
        far += !!(program->ops.at[id].flags & OP_FAR);
    ck_assert_uint_eq(far, LINKS);
}
END_TEST

static bool address_of(void *context, SymbolId symbol, uint32_t *address)
{
    const Symbol *found = &((const Program *)context)->symbols.at[symbol];

    *address = 0x12340000 + found->value;
    return found->kind != SYMBOL_UNDEFINED;
}

START_TEST(expressions_and_literals_have_values)
{
    Program program = *test_read(".literal .LC0, x, 7\n.literal .LC1, -1\nstart: nop\nx: ret\n"
                                 ".word (x + 2)@l, x@h, (x - start) * 4, y@l, x@tpoff\n",
                                 NULL);
    const uint32_t expected[] = {5, 0x1234, 12};
    const Datum *words = program.data.items.at + program.data.items.count - 5;
    const SymbolId pool = symbols_find(&program.symbols, ".LC0", 4);
    uint32_t value;

    for (unsigned i = 0; i < 5; i++) {
        const bool known = data_evaluate(&program.data, &program.symbols, words[i].symbol,
                                         address_of, &program, &value);

        ck_assert(i < COUNT_OF(expected) ? known && value == expected[i] : !known);
    }
    ck_assert(!data_literal(&program.data, &program.symbols, pool, 0, &value));
    ck_assert(data_literal(&program.data, &program.symbols, pool, 4, &value) && value == 7);
    ck_assert(data_literal(&program.data, &program.symbols, pool, 8, &value) &&
              value == UINT32_MAX);
}
END_TEST

/* Columns: verdict, format, text, reason. */
START_TEST(the_vendors_verdicts_hold)
{
    const char *row = test_file("../shared/isa/vendor-lines.tsv");

    while (row && (row = strchr(row, '\n')) && *++row) {
        const char *text = strchr(strchr(row, '\t') + 1, '\t') + 1;
        const char *line = arena_string(test_arena(), text, strcspn(text, "\t"));
        Diagnostics diagnostics = {.arena = test_arena()};

        test_read(line, &diagnostics);
        if (*row != 'd')
            ck_assert_msg((diagnostics.count[SEVERITY_ERROR] > 0) == (*row == 'r'), "%s", line);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *suite = suite_create("read");
    TCase *tests = tcase_create("read");

    tcase_add_test(tests, limits_are_refused_with_one_error);
    tcase_add_test(tests, what_is_sure_to_pass_a_limit_is_not_expanded);
    tcase_add_test(tests, what_may_not_be_expanded_is_not_counted);
    tcase_add_test(tests, other_files_get_one_message);
    tcase_add_loop_test(tests, the_way_a_file_was_saved_does_not_matter, 0, COUNT_OF(sound_cases));
    tcase_add_test(tests, mutants_keep_the_invariants);
    tcase_add_test(tests, the_shortcut_knows_every_opcode_and_register);
    tcase_add_loop_test(tests, a_long_text_is_split_the_same_ahead, 0, 2);
    tcase_add_test(tests, a_field_leaves_the_next_statement_alone);
    tcase_add_test(tests, a_long_chain_of_relaxations_settles);
    tcase_add_test(tests, expressions_and_literals_have_values);
    tcase_add_test(tests, the_vendors_verdicts_hold);
    suite_add_tcase(suite, tests);
    return suite;
}
