/* Finds code whose size or layout the program observes, and so must not change. */
#include "base/bisect.h"
#include "read/reader.h"

#include <stdlib.h>

void protect(Reader *reader, uint16_t section, BundleId first, BundleId end)
{
    if (first < end)
        VEC_PUSH(reader->scratch, reader->protected, (Stretch){first, end, section});
}

static int compare_sites(const void *left, const void *right)
{
    const Site *a = left, *b = right;

    if (a->section != b->section)
        return a->section < b->section ? -1 : 1;
    return (a->bundle > b->bundle) - (a->bundle < b->bundle);
}

/* Few programs compute addresses in their code, so the list is made on first use. */
static void list_sites(Reader *reader)
{
    const Program *program = reader->program;

    reader->sites = NEW_RAW(reader->scratch, Site, program->bundles.count);
    for (uint32_t i = 0; i < reader->marks.count; i++) {
        const Mark *mark = &reader->marks.at[i];
        uint32_t address = mark_code_address(mark);

        for (BundleId id = mark->bundle; id < mark_end(reader, mark); id++) {
            reader->sites[id] = (Site){id, address, mark->section};
            address += program->bundles.at[id].bytes;
        }
    }
    qsort(reader->sites, program->bundles.count, sizeof(Site), compare_sites);
}

/* The first site at or after an address. */
static uint32_t site_from(Reader *reader, uint16_t section, int64_t address)
{
    uint32_t at;

    if (!reader->sites)
        list_sites(reader);
    const Site *sites = reader->sites;
    BISECT(at, reader->program->bundles.count,
           sites[at].section < section ||
               (sites[at].section == section && sites[at].address < address));
    return at;
}

/* The label's mark, if it is in a section with code. */
static const Mark *code_mark(const Reader *reader, SymbolId symbol)
{
    if (symbol == NONE || reader->names.at[symbol].mark == NONE)
        return NULL;
    const Mark *mark = &reader->marks.at[reader->names.at[symbol].mark];
    return reader->program->data.sections.at[mark->section].flags & SECTION_CODE ? mark : NULL;
}

BundleId bundle_at(Reader *reader, SymbolId label, int32_t offset)
{
    const Mark *mark = offset ? code_mark(reader, label) : NULL;

    if (!mark)
        return offset || label == NONE ? NONE : reader->names.at[label].bundle;
    const int64_t address = (int64_t)mark->address + offset;
    const uint32_t at = site_from(reader, mark->section, address);
    const Site *site = &reader->sites[at];
    return at < reader->program->bundles.count && site->section == mark->section &&
                   site->address == address
               ? site->bundle
               : NONE;
}

static void observe_offset(Reader *reader, Sum sum)
{
    const Mark *mark = code_mark(reader, sum.symbol);
    const int64_t offset = (int32_t)(uint32_t)sum.number;

    if (!mark || !offset)
        return;
    const int64_t from = mark->address;
    const BundleId target = bundle_at(reader, sum.symbol, (int32_t)offset);
    if (target != NONE)
        reader->program->bundles.at[target].flags |= BUNDLE_LEADS | BUNDLE_ENTRY;
    if (site_from(reader, mark->section, from) == site_from(reader, mark->section, from + offset))
        return;
    /* The assembler may narrow three bytes to two, so the true place may be half as far again. */
    const int64_t to = from + offset + offset / 2;
    const uint32_t first = site_from(reader, mark->section, MIN(from, to));
    const uint32_t end = site_from(reader, mark->section, MAX(from, to));
    protect(reader, mark->section, reader->sites[first].bundle, reader->sites[end - 1].bundle + 1);
}

/* The first function that starts after a bundle. */
static uint32_t function_after(const Reader *reader, BundleId bundle)
{
    uint32_t at;

    BISECT(at, reader->function_starts.count, reader->function_starts.at[at] <= bundle);
    return at;
}

static Stretch function_around(const Reader *reader, BundleId bundle)
{
    const uint32_t next = function_after(reader, bundle);

    return (Stretch){next ? reader->function_starts.at[next - 1] : 0,
                     next < reader->function_starts.count ? reader->function_starts.at[next]
                                                          : reader->program->bundles.count,
                     0};
}

static bool names_code(const Reader *reader, SymbolId symbol)
{
    return symbol != NONE && reader->names.at[symbol].bundle != NONE;
}

/* For an address that could lead anywhere near the label. */
static void protect_function_of(Reader *reader, SymbolId label)
{
    const Stretch function = function_around(reader, reader->names.at[label].bundle);

    protect(reader, reader_symbol(reader, label)->section, function.first, function.end);
}

typedef struct {
    const Mark *previous; /* The last label seen that is in a section with code. */
    SymbolId code;        /* One that names code, or NONE. */
    bool paired;          /* Two labels are in one section. */
    bool computed;        /* More is done than to take a difference, or half of an address. */
} Survey;

static void survey_sum(Reader *reader, Sum sum, Survey *survey)
{
    if (sum.term != NONE) {
        const Term term = reader->program->data.terms.at[sum.term];

        survey->computed |= term.operation != OPERATOR_SUBTRACT && term.operation < OPERATOR_HIGH;
        survey->computed |= sum.number != 0;
        survey_sum(reader, term.left, survey);
        survey_sum(reader, term.right, survey);
        return;
    }
    const Mark *mark = code_mark(reader, sum.symbol), *other = survey->previous;
    if (!mark)
        return;
    observe_offset(reader, sum);
    if (other && other->section == mark->section) {
        protect(reader, mark->section, MIN(mark->bundle, other->bundle),
                MAX(mark->bundle, other->bundle));
        survey->paired = true;
    }
    survey->previous = mark;
    survey->code = names_code(reader, sum.symbol) ? sum.symbol : survey->code;
}

/* `.word CASE - TABLE` in the table itself only says where a case is. */
static bool is_table_entry(const Reader *reader, const Observation *observation, Sum sum)
{
    if (sum.term == NONE || sum.number)
        return false;
    const Term *term = &reader->program->data.terms.at[sum.term];
    const Mark *table = code_mark(reader, term->right.symbol);
    return term->operation == OPERATOR_SUBTRACT && table &&
           table->section == observation->section &&
           reader->names.at[term->right.symbol].run == observation->run &&
           names_code(reader, term->left.symbol) && !term->left.number;
}

static void observe(Reader *reader, const Observation *observation)
{
    const Sum sum = sum_reduce(reader, observation->sum, (Span){0, 0});
    Survey survey = {.code = NONE};

    if (is_table_entry(reader, observation, sum))
        return;
    survey_sum(reader, sum, &survey);
    if (survey.code != NONE && survey.computed && !survey.paired)
        protect_function_of(reader, survey.code);
}

static SymbolId first_label(const Reader *reader, Sum sum)
{
    if (sum.term == NONE)
        return names_code(reader, sum.symbol) ? sum.symbol : NONE;
    const Term *term = &reader->program->data.terms.at[sum.term];
    return term->operation >= OPERATOR_HIGH ? first_label(reader, term->left) : NONE;
}

/* The code label whose address an operation puts in a register, or NONE. */
static SymbolId label_taken(const Reader *reader, const Op *op)
{
    const Opcode *info = op_info(reader->machine, op);
    SymbolId id = op->symbol;

    if (id == NONE || info->traits & TRAIT_CONTROL)
        return NONE;
    if (info->memory.kind == MEMORY_LOAD && reader->names.at[id].mark != NONE)
        id = reader->names.at[id].content;
    if (id != NONE && reader_symbol(reader, id)->kind == SYMBOL_EXPRESSION)
        return first_label(reader, (Sum){0, NONE, reader_symbol(reader, id)->value});
    return names_code(reader, id) ? id : NONE;
}

/* What an `a` register derives from. */
typedef struct {
    SymbolId label;
    bool moved;
} Taint;

static void taint_step(Reader *reader, const Op *op, Taint taints[AR_LIMIT])
{
    const Machine *machine = reader->machine;
    const Opcode *info = op_info(machine, op);
    Taint result = {NONE, false};

    ACCESS_EACH (access, machine, op) {
        const Reg reg = op_register(op, access);

        if (access->read && reg < AR_LIMIT && taints[reg].label != NONE && !result.moved &&
            (access->operand != NO_OPERAND || info->action == ACTION_RETURN))
            result = taints[reg];
    }
    if (result.moved && (info->action == ACTION_JUMP || info->action == ACTION_CALL ||
                         info->action == ACTION_RETURN))
        protect_function_of(reader, result.label);
    result.moved |= !op_is_copy(machine, op) && info->action != ACTION_MOVE_IF;
    if (info->memory.kind || info->traits & TRAIT_CONTROL || label_taken(reader, op) != NONE)
        result = (Taint){label_taken(reader, op), false};
    result.moved &= result.label != NONE;
    ACCESS_EACH (access, machine, op)
        if (access->write && op_register(op, access) < AR_LIMIT)
            taints[op_register(op, access)] = result;
}

/* Follows labels' addresses, in the order of the text, to a jump that adds something to one. */
static void find_computed_jumps(Reader *reader)
{
    const Program *program = reader->program;
    BundleId done = 0;

    for (uint32_t i = 0; i < reader->marks.count; i++) {
        const Mark *mark = &reader->marks.at[i];
        Taint taints[AR_LIMIT];

        if (mark->kind != MARK_OPERATION || mark->is_control || mark->bundle < done ||
            label_taken(reader, &program->ops.at[mark->value]) == NONE)
            continue;
        done = function_around(reader, mark->bundle).end;
        for (unsigned reg = 0; reg < AR_LIMIT; reg++)
            taints[reg] = (Taint){NONE, false};
        const Bundle *last = &program->bundles.at[done - 1];
        for (OpId id = mark->value; id < last->first_op + last->op_count; id++)
            taint_step(reader, &program->ops.at[id], taints);
    }
}

static int compare_stretches(const void *left, const void *right)
{
    const Stretch *a = left, *b = right;

    return (a->first > b->first) - (a->first < b->first);
}

static void flag_stretches(Reader *reader)
{
    BundleId *until = NEW(reader->scratch, BundleId, reader->sections.count);
    const Stretch *next = reader->protected.at, *end = next + reader->protected.count;

    qsort(reader->protected.at, reader->protected.count, sizeof(Stretch), compare_stretches);
    for (uint32_t i = 0; i < reader->marks.count; i++) {
        const Mark *mark = &reader->marks.at[i];

        for (BundleId id = mark->bundle; id < mark_end(reader, mark); id++) {
            for (; next < end && next->first <= id; next++)
                until[next->section] = MAX(until[next->section], next->end);
            if (id < until[mark->section])
                reader->program->bundles.at[id].flags |= BUNDLE_PROTECTED;
        }
    }
}

void protection_compute(Reader *reader)
{
    reader->faulty = true; /* Whatever is wrong with an expression was said at its own line. */
    for (uint32_t i = 0; i < reader->observations.count; i++)
        observe(reader, &reader->observations.at[i]);
    find_computed_jumps(reader);
    if (reader->protected.count)
        flag_stretches(reader);
}
