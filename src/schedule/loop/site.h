/* A loop of one block as the input has it: its operations in sequence, and what they touch. */
#ifndef SCHEDULE_LOOP_SITE_H
#define SCHEDULE_LOOP_SITE_H

#include "schedule/address.h"
#include "schedule/loop/kit.h"
#include "schedule/permits.h"

enum {
    BODY_LIMIT = 400, /* Operations. */
    WAY_LIMIT = 4,    /* Blocks that lead into a loop. */
    HORIZON = 32,     /* The most iterations that are ever in flight together. */
};

/* Where an access goes, iteration after iteration. */
typedef struct Reach {
    Footprint footprint; /* From the registers at the start of its iteration. */
    Linear first;        /* Its first address, from the registers before the block ahead. */
    int32_t stride;
    bool regular; /* Each address is the last plus the stride. */
} Reach;

/* The operation that wrote an operand's value, and how many iterations earlier. */
typedef struct Producer {
    uint32_t step; /* NONE if the register is not renamed. */
    uint8_t operand, distance;
} Producer;

/* In iteration i, an operand names instance i - lag of a web. */
typedef struct Binding {
    uint32_t web; /* NONE if the register is not renamed. */
    int32_t lag;
} Binding;

/* An operation of the body on its way to the kernel. */
typedef struct Step {
    Op op;
    OpId origin;        /* NONE for one that the pipeliner added. */
    const Reach *reach; /* NULL unless it accesses memory. */
    uint16_t position;  /* In the body's serial order. */
    uint8_t copy;       /* Which iteration of an unrolled body it belongs to. */
    bool closes;        /* It counts or repeats the kernel's passes. */
    /* A floating access takes whatever offset makes up for its pointer's updates. */
    bool floats;
    int32_t offset;  /* Its address, from the pointer at the start of the iteration. */
    int32_t advance; /* What it adds to such a pointer; 0 for other operations. */
    Reg pointer;     /* If it floats or advances. */
    Producer producer[OPERAND_LIMIT];
    Binding binding[OPERAND_LIMIT];
} Step;

typedef VEC(Step) Steps;

/* How a closing branch counts: `index` moves by `stride` towards a bound. */
typedef struct Countdown {
    Reg index, bound; /* The bound is NO_REG if it is `limit`. */
    int32_t stride, limit;
} Countdown;

typedef struct Site {
    const Program *program;
    const Machine *machine;
    const Permits *permits;
    const Lineages *lineages;
    const Kit *kit; /* NULL if the loop is only analysed. */
    BlockId block;
    BlockId ways[WAY_LIMIT]; /* The other blocks that lead to it; none if it is only analysed. */
    uint32_t way_count;
    bool jumped_into;         /* The pipeline goes after its label, not before. */
    Steps steps;              /* Without the closing branch. */
    const Op *branch;         /* NULL in a zero-overhead loop. */
    Effects effects;          /* Of the steps. */
    RegSet regular;           /* The `a` registers that each iteration changes by a constant, */
    int32_t stride[AR_LIMIT]; /* and by how much. */
    Linear entry[AR_LIMIT];   /* On arrival, from the registers before the block ahead. */
    Linear exit[AR_LIMIT];    /* After an iteration, from the registers at its start. */
    /* The rest is set by site_prepare. */
    const Op *loop; /* The loop instruction, or NULL. */
    Countdown countdown;
    RegSet needed;        /* What must be right between any two iterations. */
    RegSet pool;          /* What the kernel may overwrite. */
    Reg counter;          /* For counting; it is kept out of the pool, unless `count_lasts`. */
    Reg gauge;            /* Holds the distance to the bound while the guard tests it. */
    bool borrows;         /* The counter is the index or the bound, and is put back afterwards. */
    bool count_lasts;     /* The loop instruction's register still has the count afterwards. */
    uint32_t least_trips; /* From `trips`; 0 if there is none. */
    uint32_t known_trips; /* NONE unless the block ahead sets a constant count. */
} Site;

/* Each of these returns NULL, or why the loop must be left as it is. The first needs the fields up
 * to `jumped_into`; the second, what is live at the body's start and after the loop. */
const char *site_read(Arena *arena, Site *site);
const char *site_prepare(Site *site, RegSet live_in, RegSet live_after);

/* Whether a kernel of so many iterations a pass needs one more register as it starts. */
static inline bool site_needs_spare(const Site *site, uint32_t iterations)
{
    return site->loop && (site->count_lasts || iterations > 1);
}

/* The block that falls into the loop and is the only way in, or NULL. */
const Block *site_ahead(const Site *site);

/* Whether `later`, that many of the input's iterations after `earlier`, may touch its bytes. */
bool reaches_overlap(const Site *site, const Reach *earlier, const Reach *later,
                     int32_t iterations);
/* Whether the distance between the two is known in every pair of iterations. */
bool reaches_related(const Reach *a, const Reach *b, int32_t *distance);

#endif
