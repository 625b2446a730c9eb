#include "api/pieces.h"

#include "program/pairing.h"
#include "program/territory.h"

/* Threads share whole pieces, so none may be more than this part of the file. */
/* A longer piece keeps each pass in the caches for longer, but must leave the threads their shares.
 */
enum { LEAST_PIECES = 8, USUAL_PIECES = 32, LONG_PIECE_BUNDLES = 8192 };

/* What is in force from a `.loc` runs on through the file, and protected code has its hazards
 * accepted on the file's last line. */
static bool must_stay_whole(const Program *program)
{
    for (uint32_t i = 0; i < program->asides.count; i++)
        if (program->asides.at[i].kind == ASIDE_LOC)
            return true;
    for (BlockId id = 0; id < program->blocks.count; id++)
        if (program->blocks.at[id].flags & BLOCK_PROTECTED)
            return true;
    return false;
}

/* Where the line of the bundle before a territory ends. */
static uint32_t cut_before(const Program *program, const Territory *territory)
{
    const Source *source = &program->source;
    uint32_t at = program->bundles.at[territory->first_bundle - 1].span.end;

    while (at < source->size && source->text[at] != '\n')
        at++;
    return source->text[at - 1] == '\r' ? at - 1 : at;
}

/* Where the earliest of the literals that a territory loads is defined, or NONE. */
static uint32_t earliest_literal(const Program *program, const Territory *territory)
{
    const Block *blocks = program->blocks.at + territory->first_block;
    const OpId end = block_end_op(program, &blocks[territory->block_count - 1]);
    uint32_t earliest = NONE;

    for (OpId id = block_first_op(program, blocks); id < end; id++) {
        const Op *op = &program->ops.at[id];

        if (op->symbol != NONE && op_loads_literal(program, op))
            earliest = MIN(earliest, program->symbols.at[op->symbol].span.begin);
    }
    return earliest;
}

/* By territory: where a piece may start for it, or NONE. */
static uint32_t *find_cuts(Arena *arena, const Program *program, const Territories *territories)
{
    uint32_t *cuts = NEW(arena, uint32_t, territories->count);
    uint32_t needed = NONE;

    for (uint32_t i = territories->count; i-- > 1;) {
        const Territory *territory = &territories->at[i];
        const uint32_t cut = cut_before(program, territory);

        needed = MIN(needed, earliest_literal(program, territory));
        cuts[i] = cut <= MIN(needed, program->bundles.at[territory->first_bundle].span.begin)
                      ? cut
                      : NONE;
    }
    return cuts;
}

static uint32_t count_loops(const Program *program, const Territory *territory)
{
    uint32_t loops = 0;

    for (BlockId id = territory->first_block; id < territory->first_block + territory->block_count;
         id++)
        loops += program->blocks.at[id].loop_head != NONE || block_repeats(program, id);
    return loops;
}

Pieces pieces_find(Arena *arena, const Program *whole)
{
    const Territories territories = territories_find(arena, whole);
    const uint32_t length = MIN(whole->bundles.count / USUAL_PIECES, LONG_PIECE_BUNDLES);
    Pieces pieces = {0};
    uint32_t loops = 0, next_cut = 0;

    if (territories.count < LEAST_PIECES || must_stay_whole(whole))
        return pieces;
    const uint32_t *cuts = find_cuts(arena, whole, &territories);
    for (uint32_t i = 0; i < territories.count; i++) {
        const Territory *territory = &territories.at[i];

        if (i == 0 || (cuts[i] != NONE && territory->first_bundle >= next_cut)) {
            next_cut = territory->first_bundle + length;
            if (pieces.count)
                pieces.at[pieces.count - 1].span.end = cuts[i];
            VEC_PUSH(arena, pieces,
                     (Piece){{cuts[i], whole->source.size}, territory->first_block, 0, loops});
        }
        Piece *piece = &pieces.at[pieces.count - 1];
        piece->block_count += territory->block_count;
        loops += count_loops(whole, territory);
        if (territory->first_bundle + territory->bundle_count -
                whole->blocks.at[piece->first_block].first_bundle >
            whole->bundles.count / LEAST_PIECES)
            return (Pieces){0};
    }
    return pieces;
}

/* A piece's program beside the whole, and where its handles start there. */
typedef struct {
    const Program *whole, *alone;
    BlockId block;
    FunctionId function;
} Likeness;

static bool is_same_handle(uint32_t in_whole, uint32_t alone, uint32_t first)
{
    return alone == NONE ? in_whole == NONE : in_whole == alone + first;
}

/* A symbol of another piece is undefined in this one, which matters only if it is a literal. */
static bool same_op(const Likeness *likeness, const Op *in_whole, const Op *alone)
{
    if (memcmp(in_whole, alone, offsetof(Op, symbol)) != 0)
        return false;
    if (in_whole->symbol == NONE || alone->symbol == NONE)
        return in_whole->symbol == alone->symbol;
    return op_loads_literal(likeness->whole, in_whole) == op_loads_literal(likeness->alone, alone);
}

static bool same_bundle(const Likeness *likeness, const Bundle *in_whole, const Bundle *alone)
{
    bool same = in_whole->op_count == alone->op_count && in_whole->allowed == alone->allowed &&
                in_whole->bytes == alone->bytes;

    for (unsigned i = 0; same && i < alone->op_count; i++)
        same = same_op(likeness, bundle_ops(likeness->whole, in_whole) + i,
                       bundle_ops(likeness->alone, alone) + i);
    return same;
}

static bool same_block(const Likeness *likeness, BlockId id)
{
    const Block *in_whole = &likeness->whole->blocks.at[likeness->block + id];
    const Block *alone = &likeness->alone->blocks.at[id];
    bool same = in_whole->bundle_count == alone->bundle_count &&
                is_same_handle(in_whole->function, alone->function, likeness->function) &&
                is_same_handle(in_whole->next, alone->next, likeness->block) &&
                is_same_handle(in_whole->target, alone->target, likeness->block) &&
                is_same_handle(in_whole->loop_head, alone->loop_head, likeness->block) &&
                (in_whole->flags | BLOCK_CALLED) == (alone->flags | BLOCK_CALLED);

    for (uint32_t i = 0; same && i < alone->bundle_count; i++)
        same = same_bundle(likeness, block_bundles(likeness->whole, in_whole) + i,
                           block_bundles(likeness->alone, alone) + i);
    return same;
}

static bool same_function(const Likeness *likeness, FunctionId id)
{
    if (likeness->function + id >= likeness->whole->functions.count)
        return false;
    const Function *in_whole = &likeness->whole->functions.at[likeness->function + id];
    const Function *alone = &likeness->alone->functions.at[id];

    return regset_equal(in_whole->reserved, alone->reserved) &&
           in_whole->annotation_count == alone->annotation_count;
}

/* Whether a label or a directive ends a block, or must keep its place, can depend on the rest. */
static bool same_asides(const Program *whole, Span span, const Program *alone)
{
    const uint32_t first = first_aside_from(whole, span.begin);
    bool same = first_aside_from(whole, span.end) - first == alone->asides.count;

    for (uint32_t i = 0; same && i < alone->asides.count; i++)
        same = whole->asides.at[first + i].kind == alone->asides.at[i].kind;
    return same;
}

bool piece_stands_alone(const Program *whole, const Piece *piece, const Program *alone)
{
    const Likeness likeness = {whole, alone, piece->first_block,
                               whole->blocks.at[piece->first_block].function};
    bool same = alone->blocks.count == piece->block_count && same_asides(whole, piece->span, alone);

    for (BlockId id = 0; same && id < alone->blocks.count; id++)
        same = same_block(&likeness, id);
    for (FunctionId id = 0; same && id < alone->functions.count; id++)
        same = same_function(&likeness, id);
    return same;
}
