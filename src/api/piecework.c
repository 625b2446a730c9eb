#include "api/piecework.h"

#include "api/pieces.h"
#include "base/parallel.h"

#include <pthread.h>
#include <stdatomic.h>

typedef struct {
    Text text; /* A copy in a root arena, while it waits for an earlier piece. */
    Tallies tallies;
} Part;

typedef struct {
    const Brief *brief;
    Pieces pieces;
    Part *parts; /* By piece. */
    atomic_bool abandoned;
    pthread_mutex_t lock; /* Over the rest, and the parts' texts. */
    Text joined;          /* In a root arena. */
    uint32_t next;        /* The first piece that is not in it. */
} Workshop;

typedef struct {
    Text *into;
    const Source *from;
} Addition;

static void append(void *context)
{
    const Addition *addition = context;

    text_add(addition->into, addition->from->text, addition->from->size);
}

/* False if memory ran out, which must not unwind past the lock. */
static bool try_append(Text *into, Source from)
{
    return into->arena && arena_guard(into->arena, append, &(Addition){into, &from});
}

static Source source_of(const Text *text)
{
    return (Source){.text = text->at, .size = text->count};
}

static bool deliver(Workshop *shop, uint32_t piece, Source text)
{
    if (piece != shop->next) {
        shop->parts[piece].text.arena = arena_create();
        return try_append(&shop->parts[piece].text, text);
    }
    bool fits = try_append(&shop->joined, text);
    while (fits && ++shop->next < shop->pieces.count && shop->parts[shop->next].text.at) {
        Text *waiting = &shop->parts[shop->next].text;

        fits = try_append(&shop->joined, source_of(waiting));
        arena_destroy(waiting->arena);
        *waiting = (Text){0};
    }
    return fits;
}

/* NULL unless it is the same there as in its place. */
static const Program *read_alone(Arena *arena, const Brief *brief, const Piece *piece)
{
    const Program *whole = brief->input;
    Diagnostics diagnostics = {.arena = arena, .limit = 1};
    ReadOptions options = *brief->read_options;

    options.flat = true;
    const Program *alone = read_program(
        arena, whole->machine, whole->source.name, whole->source.text + piece->span.begin,
        piece->span.end - piece->span.begin, &options, &diagnostics);
    return !diagnostics.count[SEVERITY_ERROR] && piece_stands_alone(whole, piece, alone) ? alone
                                                                                         : NULL;
}

/* What is live in a piece depends on its callers in other pieces, so that comes from the whole. */
static Brief brief_for(const Brief *whole, const Piece *piece, const Program *alone)
{
    const BlockId block = piece->first_block;
    const FunctionId function = whole->input->blocks.at[block].function;
    Brief brief = *whole;

    brief.input = alone;
    brief.liveness = (Liveness){whole->liveness.in + block, whole->liveness.out + block,
                                whole->liveness.dead_at_return + function};
    brief.setbacks =
        (Setbacks){whole->setbacks.unpipelined + function, whole->setbacks.frozen + function};
    brief.first_label += piece->loops_before;
    return brief;
}

static bool has_errors(const Draft *draft)
{
    return draft->said.count[SEVERITY_ERROR] || draft->unreadable.count[SEVERITY_ERROR];
}

static void draft_piece(void *context, uint32_t item, Worker *worker)
{
    Workshop *shop = context;
    const Piece *piece = &shop->pieces.at[item];
    const Program *alone =
        atomic_load(&shop->abandoned) ? NULL : read_alone(worker->scratch, shop->brief, piece);

    if (!alone) {
        atomic_store(&shop->abandoned, true);
        return;
    }
    const Brief brief = brief_for(shop->brief, piece, alone);
    const Draft draft = draft_propose(worker->scratch, &brief);
    if (has_errors(&draft)) {
        atomic_store(&shop->abandoned, true);
        return;
    }
    shop->parts[item].tallies = draft.tallies;
    pthread_mutex_lock(&shop->lock);
    const bool fits =
        deliver(shop, item, draft.text.arena ? source_of(&draft.text) : alone->source);
    pthread_mutex_unlock(&shop->lock);
    if (!fits)
        arena_fail(worker->scratch);
}

static void release_texts(void *context)
{
    const Workshop *shop = context;

    arena_destroy(shop->joined.arena);
    for (uint32_t i = 0; i < shop->pieces.count; i++)
        arena_destroy(shop->parts[i].text.arena);
}

static void add_tallies(Tallies *sum, const Tallies *part)
{
    sum->cycles_before += part->cycles_before;
    sum->cycles_after += part->cycles_after;
    sum->bytes_after += part->bytes_after;
    sum->counts.blocks += part->counts.blocks;
    sum->counts.optimal_blocks += part->counts.optimal_blocks;
    sum->counts.loops += part->counts.loops;
    sum->counts.pipelined_loops += part->counts.pipelined_loops;
    sum->counts.optimal_loops += part->counts.optimal_loops;
    sum->counts.pipelined_cycles += part->counts.pipelined_cycles;
}

static bool join_pieces(Arena *arena, Arena *scratch, const Brief *whole, Draft *draft)
{
    ScheduleOptions on_one_thread = *whole->options;
    Brief brief = *whole;
    Workshop *shop = NEW(scratch, Workshop, 1);

    on_one_thread.jobs = 1;
    brief.options = &on_one_thread;
    *shop = (Workshop){.brief = &brief,
                       .pieces = pieces_find(scratch, whole->input),
                       .lock = PTHREAD_MUTEX_INITIALIZER};
    if (shop->pieces.count == 0)
        return false;
    shop->parts = NEW(scratch, Part, shop->pieces.count);
    arena_defer(scratch, release_texts, shop);
    shop->joined.arena = arena_create();
    parallel_for(scratch, whole->options->jobs, shop->pieces.count, draft_piece, shop);
    if (atomic_load(&shop->abandoned))
        return false;
    *draft = (Draft){.text = shop->joined, .said.arena = arena};
    arena_adopt(arena, shop->joined.arena);
    shop->joined.arena = NULL;
    for (uint32_t i = 0; i < shop->pieces.count; i++)
        add_tallies(&draft->tallies, &shop->parts[i].tallies);
    return true;
}

bool draft_in_pieces(Arena *arena, const Brief *brief, Draft *draft)
{
    /* Exact search takes far longer than all that this saves, and it tells of its progress. */
    if (brief->cautious || brief->options->level >= 3)
        return false;
    Arena *scratch = arena_child(arena);
    const bool joined = join_pieces(arena, scratch, brief, draft);

    arena_destroy(scratch);
    if (!joined)
        return false;
    source_shelve(&brief->input->source, (Span){0, brief->input->source.size});
    arenas_trim();
    draft_read(arena, brief, draft);
    /* Alignment can differ in place, and so what the assembler must relax. */
    if (!has_errors(draft) && program_bytes(draft->program) == draft->tallies.bytes_after)
        return true;
    arena_destroy(draft->home);
    arena_destroy(draft->text.arena);
    return false;
}
