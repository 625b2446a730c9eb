/* Loops, restructured or not. */

/* The original sums a2 words from a3; a5, a8 and a9 are free afterwards. */
#define FREE " / movi a5, 0 / movi a8, 0 / movi a9, 0"
#define SUM_BODY "l32i a5, a3, 0 / addi a3, a3, 4 / add a6, a6, a5"
#define SUM(start) start " a2, .Le / " SUM_BODY " / .Le:" FREE
#define COUNTED "mov a8, a2 / 1: " SUM_BODY " / addi a8, a8, -1 / bnez a8, 1b" FREE
#define SUM_START "l32i a5, a3, 0 / addi a3, a3, 4"
#define SUM_STEP "add a6, a6, a5 / " SUM_START
#define SUM_END "add a6, a6, a5"
/* Two stages, with the last iteration drained. */
#define ROTATED(guard, kernel)                                                                     \
    guard " / addi a8, a2, -1 / " SUM_START " / " kernel " a8, .Ld / " SUM_STEP " / .Ld: " SUM_END \
          " / .Le:" FREE
/* Two stages, two iterations a pass, and the original for those left over. */
#define UNROLLED(guard, shift, rest, start)                                                        \
    "mov a9, a2 / " guard " / addi a9, a2, -1 / " SUM_START " / srli a8, a9, " shift               \
    " / loopnez a8, .Ld / " SUM_STEP " / " SUM_STEP " / .Ld: " SUM_END " / " rest " / .Ls: " start \
    " a9, .Le / " SUM_BODY " / .Le:" FREE

/* A loop that a branch closes, and a kernel of two iterations in front of it. */
#define WALK(close) ".Lb: " SUM_BODY " / " close " a3, a4, .Lb" FREE
#define SCALED "slli a4, a4, 7 / add a4, a4, a3 / "
#define KERNEL(guard, least, held_back, close)                                                     \
    guard " / sub a8, a4, a3 / bltui a8, " least ", .Lb / addi a8, a8, -" held_back                \
          " / srli a8, a8, 3 / " SUM_START " / .Lk: " SUM_STEP " / " SUM_STEP                      \
          " / addi a8, a8, -1 / bnez a8, .Lk / " SUM_END " / " WALK(close)

/* A copy whose loads run one iteration ahead of its stores. */
#define COPY(to, from, fence)                                                                      \
    "loopnez a4, .Le / l32i a5, " from " / " fence " / s32i a5, " to                               \
    " / addi a2, a2, 4 / addi a3, a3, 4 / .Le:" FREE
#define EARLY_COPY(to, from, fence)                                                                \
    "beqz a4, .Le / addi a8, a4, -1 / l32i a5, " from " / loopnez a8, .Ld / " fence                \
    " / l32i a9, " from "+4 / s32i a5, " to " / mov a5, a9 / addi a2, a2, 4 / addi a3, a3, 4"      \
    " / .Ld: " fence " / s32i a5, " to " / addi a2, a2, 4 / addi a3, a3, 4 / j .Le / .Le:" FREE

/* Each word goes to one place, and the kernel loads the next before it stores the last. Its first
 * pass repeats a load of the prologue's. */
#define FUNNEL(start, place)                                                                       \
    start " loopnez a4, .Le / l32i a5, a2, 0 / s32i a5, " place " / addi a2, a2, 4 / .Le:" FREE
#define EARLY_FUNNEL(place)                                                                        \
    "bltui a4, 3, .Ls / l32i a5, a2, 0 / l32i a9, a2, 4 / addi a8, a4, -1 / loop a8, .Ld /"        \
    "l32i a9, a2, 4 / s32i a5, " place " / mov a5, a9 / addi a2, a2, 4 / .Ld: s32i a5, " place     \
    " / addi a2, a2, 4 / j .Le /" FUNNEL(".Ls:", place)

#define COUNT_UP(close, bound)                                                                     \
    "movi a8, -1 / .Lb: " SUM_BODY " / addi a8, a8, 1 / " close " a8, " bound ", .Lb" FREE

#define DIFFERENCES_FROM "movi a6, 1 / movi a7, 2 /"
#define DIFFERENCE "l32i a5, a3, 0 / addi a3, a3, 4 / sub a9, a5, a7 / mov a7, a5 / add a6, a6, a9"

/* Two loops, of which the second runs once; and one loop that does the work of both. */
#define TWO_LOOPS                                                                                  \
    "nop / .La: add a6, a6, a2 / movi a5, 1 / addi a2, a2, -1 / bnez a2, .La /"                    \
    ".Lb: addi a5, a5, -1 / bnez a5, .Lb / .Le: nop"
#define ONE_LOOP(once)                                                                             \
    "bnei a2, 1, .Lt / add a6, a6, a2 / movi a2, 0 / " once                                        \
    " / .Lt: add a6, a6, a2 / movi a5, 0 / addi a2, a2, -1 / bnez a2, .Lt / .Le: nop"

static const Case loop_cases[] = {
    {SUM("loopnez"), SUM("loop"), NEVER},
    {SUM("loopnez"), SUM("loopgtz"), NEVER},
    {SUM("loopnez"), "beqz a2, .Le / " SUM("loop"), ""},
    {"# flixsched: trips 1 / " SUM("loopnez"), SUM("loop"), "t"},
    {SUM("loopnez"), "loopnez a4, .Le / " SUM_BODY " / .Le:" FREE, NEVER},
    {SUM("loopnez"), "loopnez a2, .Le / l32i a5, a3, 0 / addi a3, a3, 4 / .Le: add a6, a6, a5" FREE,
     NEVER},
    {"loopnez a2, .Le / beqz a3, .Lc / addi a4, a4, 1 / .Lc: nop / .Le:",
     "loopnez a2, .Le / beqz a3, .Le / addi a4, a4, 1 / .Le:", NEVER},
    {"1: s32i a5, a3, 0 / addi a3, a3, 4 / bltu a3, a4, 1b",
     "1: s32i a5, a3, 0 / { bltu.w15 a3, a4, 1b; nop; addi a3, a3, 4 }", NEVER},

    {SUM("loopnez"), ROTATED("beqz a2, .Le", "loopnez"), ""},
    {SUM("loopnez"), ROTATED("nop", "loopnez"), NEVER},
    {SUM("loopnez"), ROTATED("beqz a2, .Le", "loop"), NEVER},
    {SUM("loopnez"), ROTATED("beqz a2, .Le", "loopgtz"), NEVER},
    {SUM("loop"), ROTATED("nop", "loopnez"), ""},
    {SUM("loop"), ROTATED("beqz a2, .Le", "loopnez"), NEVER},
    {SUM("loopgtz"), ROTATED("blti a2, 1, .Le", "loopgtz"), ""},
    {SUM("loopgtz"), ROTATED("beqz a2, .Le", "loopnez"), NEVER},
    {"# flixsched: trips 2 / " SUM("loopnez"), ROTATED("nop", "loop"), "t"},
    {"# flixsched: trips 1 / " SUM("loopnez"), ROTATED("nop", "loop"), NEVER},
    {"# flixsched: trips 2 / " SUM("loopnez"), ROTATED("beqz a2, .Le", "loopnez"), ""},
    {"movi a2, 100 / " SUM("loopnez"), ROTATED("movi a2, 100", "loop"), ""},
    /* Reading one word past the end changes no result. */
    {SUM("loopnez"),
     "beqz a2, .Le / l32i a5, a3, 0 / loop a2, .Le / add a6, a6, a5 / addi a3, a3, 4 /"
     "l32i a5, a3, 0 / .Le:" FREE,
     NEVER},

    {SUM("loopnez"), UNROLLED("bltui a2, 2, .Ls", "1", "extui a9, a9, 0, 1", "loopnez"), ""},
    {SUM("loopnez"), UNROLLED("bltui a2, 2, .Ls", "2", "extui a9, a9, 0, 1", "loopnez"), NEVER},
    {SUM("loopnez"), UNROLLED("bltui a2, 2, .Ls", "1", "extui a9, a9, 0, 2", "loopnez"), NEVER},
    {SUM("loopnez"), UNROLLED("bltui a2, 2, .Ls", "1", "movi a9, 0", "loopnez"), NEVER},
    {SUM("loopnez"), UNROLLED("beqi a2, 1, .Ls", "1", "extui a9, a9, 0, 1", "loopnez"), NEVER},
    {SUM("loopgtz"), UNROLLED("blti a2, 2, .Ls", "1", "extui a9, a9, 0, 1", "loopgtz"), ""},
    {SUM("loopgtz"), UNROLLED("bltui a2, 2, .Ls", "1", "extui a9, a9, 0, 1", "loopgtz"), NEVER},
    {SUM("loop"), UNROLLED("bltui a2, 2, .Ls", "1", "extui a9, a9, 0, 1 / beqz a9, .Le", "loop"),
     ""},
    {SUM("loop"), UNROLLED("bltui a2, 2, .Ls", "1", "extui a9, a9, 0, 1", "loop"), NEVER},

    {WALK("bne"), KERNEL("nop", "16", "8", "bne"), ""},
    {WALK("bne"), KERNEL("nop", "12", "8", "bne"), NEVER},
    {WALK("bne"), KERNEL("nop", "16", "4", "bne"), NEVER},
    {WALK("bltu"), KERNEL("bgeu a3, a4, .Lb", "16", "8", "bltu"), ""},
    {WALK("bltu"), KERNEL("nop", "16", "8", "bltu"), NEVER},
    {WALK("blt"), KERNEL("bge a3, a4, .Lb", "16", "8", "blt"), ""},
    {WALK("blt"), KERNEL("bgeu a3, a4, .Lb", "16", "8", "blt"), NEVER},

    {COPY("a2, 0", "a3, 0", "nop"), EARLY_COPY("a2, 0", "a3, 0", "nop"), NEVER},
    {NOALIAS COPY("a2, 0", "a3, 0", "nop"), EARLY_COPY("a2, 0", "a3, 0", "nop"), "n"},
    {NOALIAS COPY("a2, 0", "a3, 0", "memw"), EARLY_COPY("a2, 0", "a3, 0", "memw"), "n"},
    {NOALIAS COPY("a2, 0 / memw", "a3, 0", "memw"), EARLY_COPY("a2, 0 / memw", "a3, 0", "memw"),
     NEVER},
    {COPY("a2, 0", "a2, 0", "nop"), EARLY_COPY("a2, 0", "a2, 0", "nop"), ""},
    {COPY("a2, 4", "a2, 0", "nop"), EARLY_COPY("a2, 4", "a2, 0", "nop"), NEVER},
    {COPY("a2, 8", "a2, 0", "nop"), EARLY_COPY("a2, 8", "a2, 0", "nop"), ""},

    /* The two addresses meet only in the tenth iteration. */
    {"mov a3, a2 / loopnez a4, .Le / s32i a6, a2, 0 / l32i a5, a3, 40 / addi a2, a2, 4 /"
     "add a7, a7, a5 / .Le:" FREE,
     "mov a3, a2 / loopnez a4, .Le / l32i a5, a3, 40 / s32i a6, a2, 0 / addi a2, a2, 4 /"
     "add a7, a7, a5 / .Le:" FREE,
     NEVER},
    {FUNNEL("mov a3, a2 /", "a3, 40"), "mov a3, a2 /" EARLY_FUNNEL("a3, 40"), NEVER},
    {FUNNEL(NOALIAS, "a3, 40"), EARLY_FUNNEL("a3, 40"), "n"},
    /* A copy of the first loop is none of the second. */
    {TWO_LOOPS, ONE_LOOP("movi a5, 0 / j .Le"), ""},
    {TWO_LOOPS, ONE_LOOP("movi a5, 1"), NEVER},
    /* An annotation that is passed in every iteration, while its pointers change places. */
    {".Lb: " NOALIAS "s32i a5, a2, 0 / l32i a6, a3, 0 / mov a8, a2 / mov a2, a3 / mov a3, a8 /"
     "addi a4, a4, -1 / bnez a4, .Lb" FREE,
     ".Lb: l32i a6, a3, 0 / s32i a5, a2, 0 / mov a8, a2 / mov a2, a3 / mov a3, a8 /"
     "addi a4, a4, -1 / bnez a4, .Lb" FREE,
     "n"},
    {"nop / .Lb: " NOALIAS
     "l32i a6, a3, 0 / s32i a6, a2, 0 / mov a8, a2 / mov a2, a3 / mov a3, a8 /"
     "addi a4, a4, -1 / bnez a4, .Lb / movi a6, 0" FREE,
     "l32i a6, a3, 0 / addi a4, a4, -1 / beqz a4, .Ld / .Lk: l32i a5, a2, 0 / s32i a6, a2, 0 /"
     "mov a6, a5 / mov a8, a2 / mov a2, a3 / mov a3, a8 / addi a4, a4, -1 / bnez a4, .Lk /"
     ".Ld: s32i a6, a2, 0 / mov a8, a2 / mov a2, a3 / mov a3, a8 / movi a6, 0" FREE,
     NEVER},
    /* An invariant is hoisted, a register is renamed throughout, and a count becomes a loop. */
    {"loopnez a2, .Le / mull a8, a4, a7 / s32i a8, a3, 0 / addi a3, a3, 4 / .Le:" FREE,
     "mull a9, a4, a7 / loopnez a2, .Le / s32i a9, a3, 0 / addi a3, a3, 4 / .Le:" FREE, ""},
    {"loopnez a2, .Le / mull a8, a4, a3 / s32i a8, a3, 0 / addi a3, a3, 4 / .Le:" FREE,
     "mull a9, a4, a3 / loopnez a2, .Le / s32i a9, a3, 0 / addi a3, a3, 4 / .Le:" FREE, NEVER},
    {"mov a8, a2 / 1: l32i a8, a8, 0 / addi a6, a6, 1 / bnez a8, 1b" FREE,
     "mov a9, a2 / 1: l32i a9, a9, 0 / addi a6, a6, 1 / bnez a9, 1b" FREE, ""},
    {GLOBAL COUNTED, GLOBAL SUM("loop"), "a"},
    {GLOBAL COUNTED, GLOBAL SUM("loopnez"), NEVER},
    {COUNTED, SUM("loop"), NEVER},
    /* The ABI is listed although an attempt that failed was the first to need it. */
    {GLOBAL "loopnez a2, .Le / extui a5, a6, 0, 8 / s32i a5, a3, 0 / .Le:" FREE,
     GLOBAL "movi a10, 255 / beqz a2, .Le / and a5, a6, a10 / loop a2, .Le / s32i a5, a3, 0 /"
            ".Le:" FREE,
     "a"},
    /* A value that settles after one iteration, and a bound that is a multiple of 128 away. */
    {"loopnez a2, .Le / sub a5, a4, a7 / mov a7, a4 / add a6, a6, a5 / s32i a6, a3, 0 / .Le:" FREE,
     "beqz a2, .Le / sub a5, a4, a7 / mov a7, a4 / add a6, a6, a5 / addi a8, a2, -1 /"
     "loopnez a8, .Ld / s32i a6, a3, 0 / .Ld: s32i a6, a3, 0 / .Le:" FREE,
     ""},
    {SCALED WALK("bne"), SCALED KERNEL("nop", "16", "8", "bne"), ""},
    /* The rest is taken from the count itself, which only rounding relates to the passes. */
    {SUM("loopnez"),
     UNROLLED("bltui a2, 2, .Ls", "1", "addi a9, a2, 1 / extui a9, a9, 0, 1", "loopnez"), ""},
    {"movi a2, 2 / " SUM("loop"), "movi a2, 2 / " SUM_BODY " / " SUM_BODY " / j .Le / .Le:" FREE,
     ""},
    {"movi a2, 3 / " SUM("loop"), "movi a2, 3 / " SUM_BODY " / " SUM_BODY " / j .Le / .Le:" FREE,
     NEVER},
    /* Each loop keeps its shape, but has an iteration peeled, or does two at a time. */
    {"movi a2, 5 /" SUM("loopnez") "/ movi a2, 8 / loopnez a2, .Lf / s32i a6, a4, 0 / .Lf:" FREE,
     "movi a2, 5 / movi a8, 4 /" SUM_BODY "/ loopnez a8, .Le /" SUM_BODY "/ .Le:" FREE
     "/ movi a2, 8 / movi a8, 4 / loopnez a8, .Lf / s32i a6, a4, 0 / s32i a6, a4, 0 / .Lf:" FREE,
     ""},
    {"movi a8, 5 / loopnez a8, .Le /" SUM_BODY "/ .Le: mov a9, a4 / # flixsched: trips 1 /"
     "loopgtz a9, .Lf / addi a7, a7, 4 / .Lf:" FREE,
     "movi a8, 4 /" SUM_BODY "/ loopnez a8, .Le /" SUM_BODY "/ .Le: addi a9, a4, -1 /"
     "addi a7, a7, 4 / loopnez a9, .Lf / addi a7, a7, 4 / .Lf:" FREE,
     "t"},
    /* Two registers that start equal may be merged only if they stay so. */
    {"mov a8, a4 / loopnez a2, .Le / s32i a8, a3, 0 / mull a4, a4, a4 / mov a8, a4 / .Le:" FREE,
     "beqz a2, .Le / loop a2, .Le / s32i a4, a3, 0 / mull a4, a4, a4 / .Le:" FREE, ""},
    {"mov a8, a4 / movi a5, 0 / loopnez a2, .Le / s32i a8, a3, 0 / mull a4, a4, a4 /"
     "addi a5, a5, 1 / srli a9, a5, 8 / add a8, a4, a9 / .Le:" FREE,
     "movi a5, 0 / beqz a2, .Le / loop a2, .Le / s32i a4, a3, 0 / mull a4, a4, a4 /"
     "addi a5, a5, 1 / .Le:" FREE,
     NEVER},
    /* A sum of differences stays a constant away from the last word. */
    {DIFFERENCES_FROM "loop a2, .Le /" DIFFERENCE "/ .Le:" FREE,
     DIFFERENCES_FROM
     "mov a8, a2 / bltui a2, 5, .Ls /" DIFFERENCE
     "/ addi a8, a2, -1 / srli a8, a8, 1 / loopnez a8, .Ld /" DIFFERENCE "/" DIFFERENCE
     "/ .Ld: addi a8, a2, -1 / extui a8, a8, 0, 1 / beqz a8, .Le / .Ls: loop a8, .Le /" DIFFERENCE
     "/ .Le:" FREE,
     ""},
    /* A count cannot step over a bound that stays, but may over one that is loaded anew. */
    {COUNT_UP("bltu", "a4"), COUNT_UP("bne", "a4"), ""},
    {COUNT_UP("bltu", "a5"), COUNT_UP("bne", "a5"), NEVER},
    /* A shifted counter looks constant for the first passes. */
    {"movi a8, 0 / loopnez a2, .Le / srli a5, a8, 8 / s32i a5, a3, 0 / addi a8, a8, 1 / .Le:" FREE,
     "movi a9, 0 / loopnez a2, .Le / s32i a9, a3, 0 / .Le:" FREE, NEVER},
    {"loopnez a2, .Le / rsr.lcount a5 / add a6, a6, a5 / .Le:" FREE,
     "beqz a2, .Le / addi a8, a2, 1 / loop a8, .Le / rsr.lcount a5 / add a6, a6, a5 / .Le:" FREE,
     NEVER},
};
