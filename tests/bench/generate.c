/* usage: generate SHAPE COUNT
 *
 * Writes assembly of a shape that tends to find work that grows faster than its input. The same
 * arguments always give the same text. */
#include "base/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef uint64_t Seed;

/* a2 and a3 stay pointers, so the others hold data. */
static unsigned data_register(Seed *seed)
{
    return 4 + random_below(seed, 8);
}

static void arithmetic(Seed *seed)
{
    static const char *const mnemonics[] = {"add", "sub", "xor", "and", "or", "addx4", "mull"};
    const char *mnemonic = mnemonics[random_below(seed, sizeof mnemonics / sizeof *mnemonics)];
    const unsigned to = data_register(seed), left = data_register(seed);

    printf("\t%s a%u, a%u, a%u\n", mnemonic, to, left, data_register(seed));
}

static void operation(Seed *seed)
{
    const unsigned kind = random_below(seed, 10), reg = data_register(seed);

    if (kind < 2)
        printf("\tl32i a%u, a2, %u\n", reg, 4 * random_below(seed, 64));
    else if (kind == 2)
        printf("\ts32i a%u, a3, %u\n", reg, 4 * random_below(seed, 64));
    else if (kind == 3)
        printf("\taddi a%u, a%u, %u\n", reg, reg, random_below(seed, 100));
    else
        arithmetic(seed);
}

static void operations(Seed *seed, unsigned count)
{
    while (count-- > 0)
        operation(seed);
}

static void open_function(unsigned number)
{
    printf("\t.align 4\n\t.global f%u\n\t.type f%u, @function\nf%u:\n", number, number, number);
}

static void one_block(Seed *seed, unsigned count)
{
    operations(seed, count);
}

static void tiny_blocks(Seed *seed, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        printf(".L%u:\n", i);
        operation(seed);
        const unsigned tested = data_register(seed), target = i + 2 + random_below(seed, 4);

        printf("\tbeqz a%u, .L%u\n", tested, target < count ? target : count);
    }
    printf(".L%u:\n", count);
}

/* Through two pointers that may alias, each of which moves on now and then. */
static void stores(Seed *seed, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        printf("\ts32i a%u, a%u, %u\n", data_register(seed), i % 5 ? 2U : 3U, i % 64 * 4);
        if (i % 8 == 7)
            printf("\tl32i a%u, a2, %u\n", data_register(seed), i % 32 * 4);
        if (i % 64 == 63)
            printf("\taddmi a2, a2, 256\n\taddmi a3, a3, 256\n");
    }
}

static void nest(Seed *seed, unsigned count)
{
    for (unsigned depth = 0; depth < count; depth++) {
        printf(".Lhead%u:\n", depth);
        operations(seed, 3);
    }
    for (unsigned depth = count; depth-- > 0;) {
        operations(seed, 2);
        printf("\tbeqz a%u, .Lout%u\n\tj .Lhead%u\n.Lout%u:\n", data_register(seed), depth, depth,
               depth);
    }
}

static void switch_cases(Seed *seed, unsigned count)
{
    printf("\t.literal .Lbase, .Ltable\n.Lnext:\n\tl32r a12, .Lbase\n\taddx4 a12, a4, a12\n"
           "\tl32i a12, a12, 0\n\tjx a12\n");
    for (unsigned i = 0; i < count; i++) {
        printf(".Lcase%u:\n", i);
        operations(seed, 3);
        printf("\tj .Ljoin%u\n", i / 100);
        if (i % 100 == 99 || i + 1 == count)
            printf(".Ljoin%u:\n\tret\n", i / 100);
    }
    printf("\t.section .rodata\n.Ltable:\n");
    for (unsigned i = 0; i < count; i++)
        printf("\t.word .Lcase%u\n", i);
    printf("\t.text\n");
}

static void macros(Seed *seed, unsigned count)
{
    printf(".macro mix to, from, by=1\n.if \\by > 1\n\tslli \\to, \\from, \\by\n.else\n"
           "\tadd \\to, \\to, \\from\n.endif\n.endm\n"
           ".macro round first, offset\n\tl32i \\first, a2, \\offset\n.irp reg, a12, a13\n"
           "\tmix \\reg, \\first, \\offset / 4 + 1\n.endr\n.rept 2\n\tmix \\first, a12\n.endr\n"
           "\tbeqz \\first, .Lskip\\@\n\ts32i \\first, a3, \\offset\n.Lskip\\@:\n.endm\n");
    for (unsigned i = 0; i < count; i++)
        printf("\tround a%u, %u\n", data_register(seed), i % 16 * 4);
}

static void errors(Seed *seed, unsigned count)
{
    static const char *const lines[] = {"ad a2, a3, a4",   "add a2, a3",
                                        "add a2, a3, v4",  "slli a2, a3, 99",
                                        "movi a2, (1 +",   "{ s32i a2, a3, 0; s32i a4, a3, 4 }",
                                        "l32i a16, a2, 0", "ivp_add2nx9 v0, v1, v2"};

    while (count-- > 0)
        printf("\t%s\n", lines[random_below(seed, sizeof lines / sizeof *lines)]);
}

static void long_loop(Seed *seed, unsigned count)
{
    printf(".Lhead:\n");
    operations(seed, count);
    printf("\taddi a12, a12, -1\n\tbeqz a12, .Lout\n\tj .Lhead\n.Lout:\n");
}

/* Each leaves registers free, so that it is pipelined. */
static void many_loops(Seed *seed, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        printf("\tloopnez a3, .Lend%u\n\tl32i a6, a2, %u\n\tmull a6, a6, a5\n\tadd a4, a4, a6\n"
               "\taddi a2, a2, 4\n.Lend%u:\n",
               i, 4 * random_below(seed, 8), i);
}

static void many_functions(Seed *seed, unsigned count)
{
    for (unsigned i = 1; i < count; i++) {
        operations(seed, 3);
        printf("\tcall0 f%u\n\tret\n", i);
        open_function(i);
    }
}

/* Runs `count` times round an ordinary mix of scalar work. */
static void busy(Seed *seed, unsigned count)
{
    printf("\tmovi a2, 0x80000\n\tmovi a3, 0x80400\n\tmovi a12, %u\n.Lhead:\n", count);
    for (unsigned i = 0; i < 3; i++) {
        operations(seed, 5);
        printf("\tbbsi a12, %u, .Lover%u\n", i, i);
        operation(seed);
        printf(".Lover%u:\n", i);
    }
    printf("\taddi a12, a12, -1\n\tbnez a12, .Lhead\n");
}

static const struct {
    const char *name;
    void (*write)(Seed *seed, unsigned count);
} shapes[] = {{"block", one_block},
              {"blocks", tiny_blocks},
              {"stores", stores},
              {"nest", nest},
              {"switch", switch_cases},
              {"macros", macros},
              {"errors", errors},
              {"loop", long_loop},
              {"loops", many_loops},
              {"functions", many_functions},
              {"busy", busy}};

int main(int argc, char **argv)
{
    Seed seed = 1;

    for (size_t i = 0; argc == 3 && i < sizeof shapes / sizeof *shapes; i++) {
        if (strcmp(argv[1], shapes[i].name) != 0)
            continue;
        printf("\t.text\n");
        open_function(0);
        shapes[i].write(&seed, (unsigned)strtoul(argv[2], NULL, 10));
        printf("\tret\n");
        return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    (void)fputs("usage: generate SHAPE COUNT\n", stderr);
    return EXIT_FAILURE;
}
