/* Walks a run backward from a value to the words of the input that it was computed from. The
 * answer only guides a search, so it need not be complete. */
#include "execute/trial/search.h"

enum { WORD_LIMIT = 8, FRAME_LIMIT = 16, WINDOW_MASK = (1 << WINDOW_REGISTERS) - 1 };

typedef struct Slice {
    const Duel *duel;
    const Machine *machine;
    Causes *causes;
    RegSet registers;
    Key words[WORD_LIMIT];
    unsigned word_count;
    uint8_t callers[FRAME_LIMIT]; /* By depth: the registers wanted in windows out of sight. */
    uint32_t touches;             /* How much of the log lies before this point. */
} Slice;

static void add_cause(Causes *causes, Key key)
{
    for (unsigned i = 0; i < causes->count; i++)
        if (causes->key[i] == key)
            return;
    if (causes->count < CAUSE_LIMIT)
        causes->key[causes->count++] = key;
}

static void want_address(Slice *slice, const Op *op)
{
    const Opcode *info = op_info(slice->machine, op);

    ACCESS_EACH (access, slice->machine, op)
        if (access->operand != NO_OPERAND && (access->operand == info->memory.base_operand ||
                                              access->operand == info->memory.offset_operand))
            regset_add(&slice->registers, op_register(op, access));
}

/* Returns whether a wanted word was stored to. A part of a word leaves the rest still wanted. */
static bool undo_store(Slice *slice, const Touch *touch)
{
    bool wanted = false;

    for (unsigned i = slice->word_count; i--;) {
        const uint32_t address = key_where(slice->words[i]);
        const unsigned bytes = touch->mask >> address % ROW_BYTES & 0xf;

        if (address / ROW_BYTES != touch->address / ROW_BYTES || !bytes)
            continue;
        wanted = true;
        if (bytes == 0xf)
            slice->words[i] = slice->words[--slice->word_count];
    }
    return wanted;
}

static void want_loaded(Slice *slice, const Touch *touch)
{
    if (touch->constant)
        want_address(slice, touch->moment.step->op);
    else if (slice->word_count < WORD_LIMIT)
        slice->words[slice->word_count++] = touch_key(touch);
}

/* Returns the step's first access, or NULL; sets `stored` if it wrote a wanted word. */
static const Touch *undo_touches(Slice *slice, Moment moment, bool *stored)
{
    const Touch *log = slice->duel->sandbox.log[BEFORE].at, *first = NULL;

    while (slice->touches && log[slice->touches - 1].moment.visit == moment.visit &&
           log[slice->touches - 1].moment.step == moment.step) {
        first = &log[--slice->touches];
        if (first->write)
            *stored |= undo_store(slice, first);
    }
    return first;
}

static void undo_step(Slice *slice, Moment moment)
{
    const Step *step = moment.step;
    bool stored = false;
    const Touch *touch = undo_touches(slice, moment, &stored);
    Effects effects = {0};

    if (step->kind == STEP_SAVE || step->kind == STEP_PAUSE)
        return;
    op_add_effects(slice->machine, step->op, &effects);
    const RegSet written = regset_and(effects.writes, slice->registers);

    if (regset_empty(written) && !stored)
        return;
    slice->registers = regset_minus(slice->registers, written);
    if (!touch) {
        slice->registers = regset_or(slice->registers, effects.reads);
        return;
    }
    if (stored)
        regset_add(&slice->registers, step->d);
    else if (regset_has(&written, step->d) && !touch->write)
        want_loaded(slice, touch);
    if (!regset_empty(regset_and(written, effects.reads)))
        slice->registers = regset_or(slice->registers, effects.reads);
}

static void undo_transfer(Slice *slice, const Visit *visit, const Step *control)
{
    uint64_t *wanted = &slice->registers.word[0];
    const uint64_t window = *wanted & (WINDOW_MASK << WINDOW_REGISTERS | WINDOW_MASK);

    if (visit->unknown_call) {
        for (unsigned i = 0; i < RESULT_REGISTERS; i++) {
            const unsigned reg = FIRST_ARGUMENT + (uint8_t)control->n + i;

            if (regset_has(&slice->registers, reg))
                add_cause(slice->causes, key_make(KEY_RESULT, reg, visit->unknown_call));
            regset_remove(&slice->registers, reg);
        }
    } else if (control->kind == ACTION_RETURN && control->n) {
        slice->callers[visit->depth % FRAME_LIMIT] = window & WINDOW_MASK;
        *wanted ^= window ^ window >> WINDOW_REGISTERS;
    } else if (control->kind == ACTION_CALL && control->n) {
        uint8_t *hidden = &slice->callers[(visit->depth + 1) % FRAME_LIMIT];

        *wanted ^= window ^ ((window & WINDOW_MASK) << WINDOW_REGISTERS | *hidden);
        *hidden = 0;
    }
}

static void start_at(Slice *slice, Moment moment)
{
    const Touch *log = slice->duel->sandbox.log[BEFORE].at;
    Effects effects = {0};

    slice->touches = slice->duel->sandbox.log[BEFORE].count;
    for (; slice->touches; slice->touches--) {
        const Moment last = log[slice->touches - 1].moment;

        if (last.visit < moment.visit || (last.visit == moment.visit && last.step < moment.step))
            break;
    }
    if (op_info(slice->machine, moment.step->op)->memory.kind != MEMORY_NONE) {
        want_address(slice, moment.step->op);
        return;
    }
    op_add_effects(slice->machine, moment.step->op, &effects);
    slice->registers = effects.reads;
}

static bool wants_nothing(const Slice *slice)
{
    static const uint8_t none[FRAME_LIMIT];

    return regset_empty(slice->registers) && !slice->word_count &&
           !memcmp(slice->callers, none, sizeof none);
}

void slice_causes(const Duel *duel, Moment moment, Causes *causes)
{
    const Runner *runner = &duel->runner[BEFORE];
    Slice slice = {.duel = duel, .machine = runner->program->machine, .causes = causes};

    start_at(&slice, moment);
    for (uint32_t i = moment.visit + 1; i-- && !wants_nothing(&slice);) {
        const Routine *routine = runner->code.by_block[runner->path.at[i].block];

        if (i < moment.visit && routine->control)
            undo_transfer(&slice, &runner->path.at[i], routine->control);
        for (const Step *step = i < moment.visit ? routine->end : moment.step;
             step-- > routine->first;)
            undo_step(&slice, (Moment){i, step});
    }
    for (unsigned i = 0; i < slice.word_count; i++)
        add_cause(causes, slice.words[i]);
    REGSET_EACH (reg, &slice.registers)
        if (duel->scope.region || reg > runner->cpu.sp)
            add_cause(causes, key_make(KEY_REGISTER, reg, 0));
}
