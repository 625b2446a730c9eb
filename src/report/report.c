#include "report/report.h"

#include "base/parallel.h"
#include "report/usage.h"
#include "report/writer.h"

/* Functions are written a batch at a time, which bounds the text that waits for its turn. */
enum { BATCH_OPERATIONS = 32 * 1024 };

typedef struct Entry {
    FunctionId function;
    uint32_t operations_before;
    Text text;
} Entry;

typedef struct Job {
    const Writer *writer;
    Overview overview;
    Subject input, scheduled;
    VEC(Entry) entries;
    uint32_t operations, batch_start;
} Job;

/* By its own name, or by any label at its start. */
static bool is_named(const Program *program, FunctionId id, const char *name)
{
    const SymbolId found = symbols_find(&program->symbols, name, strlen(name));
    const Symbol *symbol = found == NONE ? NULL : &program->symbols.at[found];

    return strcmp(name, function_name(program, id)) == 0 ||
           (symbol && symbol->kind == SYMBOL_CODE &&
            symbol->block == program->functions.at[id].first_block);
}

static void choose_functions(Arena *arena, const ReportRequest *request, Job *job)
{
    const Program *program = request->program;

    for (FunctionId id = 0; id < program->functions.count; id++) {
        const Function *function = &program->functions.at[id];

        if (!function->block_count ||
            (request->function && !is_named(program, id, request->function)))
            continue;
        const Block *blocks = &program->blocks.at[function->first_block];

        VEC_PUSH(arena, job->entries, (Entry){id, job->operations, {0}});
        job->operations += block_end_op(program, &blocks[function->block_count - 1]) -
                           block_first_op(program, blocks);
    }
}

static void write_chapter(Arena *scratch, const Job *job, uint32_t number, Text *out)
{
    const Entry *entry = &job->entries.at[number];
    const bool dependences = job->writer->block_dependences;
    const FunctionFacts input = facts_of(scratch, &job->input, entry->function, dependences);
    Chapter chapter = {&job->overview, number, entry->operations_before, &input, NULL};
    FunctionFacts scheduled;

    if (job->scheduled.program) {
        scheduled = facts_of(scratch, &job->scheduled, entry->function, dependences);
        chapter.scheduled = &scheduled;
    }
    job->writer->chapter(scratch, &chapter, out);
}

static void write_item(void *context, uint32_t item, Worker *worker)
{
    const Job *job = context;
    Text text = {.arena = worker->keep};

    write_chapter(worker->scratch, job, job->batch_start + item, &text);
    job->entries.at[job->batch_start + item].text = text;
}

/* Writes the entries from job->batch_start on that make one batch, and returns how many. */
static uint32_t write_batch(Arena *scratch, Job *job, unsigned jobs, Text *out)
{
    const Entry *batch = &job->entries.at[job->batch_start];
    const uint32_t left = job->entries.count - job->batch_start;
    uint32_t count = 1;

    while (jobs > 1 && count < left &&
           batch[count].operations_before - batch->operations_before < BATCH_OPERATIONS)
        count++;
    if (count == 1) {
        write_chapter(scratch, job, job->batch_start, out);
        return 1;
    }
    parallel_for(scratch, job->operations < BATCH_OPERATIONS / 16 ? 1 : jobs, count, write_item,
                 job);
    for (uint32_t i = 0; i < count; i++)
        text_add(out, batch[i].text.at, batch[i].text.count);
    return count;
}

bool report_write(Arena *arena, const ReportRequest *request, Text *out)
{
    static const Writer *const writers[] = {
        [REPORT_TEXT] = &text_writer, [REPORT_JSON] = &json_writer, [REPORT_HTML] = &html_writer};
    const Program *program = request->program, *scheduled = request->scheduled;
    Job job = {.writer = writers[request->format]};

    choose_functions(arena, request, &job);
    if (request->function && !job.entries.count)
        return false;
    job.overview = (Overview){program->machine, program->source.name, job.entries.count,
                              multiplies_peak(program->machine), program->incomplete};
    const Permits *permits = permits_learn(arena, program, request->trust_likely);

    job.input = subject_of(arena, program, permits, request->jobs);
    if (scheduled && scheduled->functions.count == program->functions.count)
        job.scheduled = subject_of(arena, scheduled, permits, request->jobs);
    Arena *scratch = arena_child(arena);

    job.writer->begin(scratch, &job.overview, out);
    while (job.batch_start < job.entries.count) {
        arena_reset(scratch);
        job.batch_start += write_batch(scratch, &job, request->jobs, out);
    }
    job.writer->end(scratch, &job.overview, out);
    arena_destroy(scratch);
    return true;
}
