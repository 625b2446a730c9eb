/* Finds the loops of a program, and turns what the search makes of each into edits. */
#include "base/parallel.h"
#include "program/predecessors.h"
#include "schedule/loop/analysis.h"
#include "schedule/loop/splice.h"

#include <pthread.h>

/* With fewer, a loop is over before any pipeline has filled. */
enum { TRIPS_WORTH_TRYING = 4 };

typedef struct Job {
    BlockId head;
    Edits edits;
    bool pipelined, optimal;
    Rate rate; /* If it was pipelined. */
} Job;

typedef struct Jobs {
    const Pass *pass;
    Kit kit;
    VEC(Job) list;
    Predecessors predecessors;
    pthread_mutex_t progress;
    uint32_t done;
} Jobs;

/* What a worker keeps from one loop to the next. */
typedef struct Kept {
    Lineages lineages; /* Of the last loop's function. */
    uint64_t memo[MEMO_SIZE];
} Kept;

static Kept *prepare_worker(Worker *worker, const Program *program, FunctionId function)
{
    Kept *kept = worker->state;

    if (!kept)
        kept = worker->state = NEW(worker->keep, Kept, 1);
    if (!kept->lineages.program ||
        kept->lineages.first_block != program->functions.at[function].first_block)
        kept->lineages = lineages_compute(worker->keep, program, function);
    return kept;
}

/* False if there are too many, none, or one from outside its function. */
static bool find_ways(const Jobs *jobs, Site *site)
{
    const Block *blocks = site->program->blocks.at, *body = &blocks[site->block];

    PREDECESSOR_EACH (from, &jobs->predecessors, site->block) {
        if (*from == site->block)
            continue;
        site->jumped_into |= *from + 1 != site->block || blocks[*from].target == site->block ||
                             blocks[*from].loop_head != NONE;
        if (site->way_count == WAY_LIMIT || blocks[*from].function != body->function)
            return false;
        site->ways[site->way_count++] = *from;
    }
    return site->way_count && !(body->flags & BLOCK_ENTRY);
}

static const char *refuse_entry(const Site *site, bool ways_known)
{
    const Block *body = &site->program->blocks.at[site->block];

    if (!ways_known || (site->jumped_into && !site->branch))
        return "it can be entered from too many places";
    if (site->branch && starts_zero_overhead_loop(site->program, site->block))
        return "it starts another loop";
    if (body->next == NONE || (body->flags & BLOCK_ESCAPES))
        return "no code follows it";
    return splice_refusal(site);
}

static void decide(const Jobs *jobs, Arena *scratch, Site *site, uint64_t *memo, Outcome *outcome)
{
    const Pass *pass = jobs->pass;
    const Block *body = &site->program->blocks.at[site->block];

    if (body->loop_head != site->block && body->target != site->block) {
        outcome->refusal = "its body has more than one block";
        return;
    }
    const bool ways_known = find_ways(jobs, site);
    outcome->refusal = site_read(scratch, site);
    if (outcome->refusal)
        return;
    outcome->listed = schedule_loop_rate(pass, scratch, site->lineages, site->block);
    outcome->refusal = refuse_entry(site, ways_known);
    if (!outcome->refusal)
        outcome->refusal =
            site_prepare(site, pass->liveness->in[site->block], pass->liveness->in[body->next]);
    if (!outcome->refusal && site->known_trips < TRIPS_WORTH_TRYING)
        outcome->refusal = "it has too few iterations";
    if (!outcome->refusal)
        loop_search(scratch, site, pass->options, memo, outcome);
    if (outcome->problem)
        return;
    outcome->problem = problem_as_written(scratch, site);
    outcome->refusal = outcome->refusal ? outcome->refusal : "every iteration does the same";
}

static void report_progress(Jobs *jobs)
{
    const ScheduleOptions *options = jobs->pass->options;

    if (options->level < 3 || !options->progress)
        return;
    pthread_mutex_lock(&jobs->progress);
    options->progress(options->progress_context, ++jobs->done, jobs->list.count);
    pthread_mutex_unlock(&jobs->progress);
}

static void run_job(void *context, uint32_t item, Worker *worker)
{
    Jobs *jobs = context;
    Job *job = &jobs->list.at[item];
    const Program *program = jobs->pass->program;
    Kept *kept = prepare_worker(worker, program, program->blocks.at[job->head].function);
    Site site = {.program = program,
                 .machine = program->machine,
                 .permits = jobs->pass->permits,
                 .lineages = &kept->lineages,
                 .kit = &jobs->kit,
                 .block = job->head};
    Outcome *outcome = NEW(worker->scratch, Outcome, 1);

    decide(jobs, worker->scratch, &site, kept->memo, outcome);
    job->edits =
        splice_loop(worker->keep, worker->scratch, &site, outcome, jobs->pass->first_label + item);
    job->pipelined = outcome->pipelined;
    job->rate = outcome->kernel.rate;
    job->optimal = !outcome->refusal && outcome->standing <= STANDING_PROVED;
    report_progress(jobs);
}

static bool is_open(const Pass *pass, BlockId head, BlockId last)
{
    const Block *blocks = pass->program->blocks.at;
    const unsigned flags =
        blocks[head].flags | blocks[last].flags | (head ? blocks[head - 1].flags : 0);

    return !(flags & BLOCK_PROTECTED) && !(pass->frozen && pass->frozen[blocks[head].function]) &&
           loop_role(pass->program, head) == LOOP_PLAIN;
}

static void find_jobs(Jobs *jobs)
{
    const Pass *pass = jobs->pass;
    const Program *program = pass->program;

    for (BlockId id = 0; id < program->blocks.count; id++) {
        const Block *block = &program->blocks.at[id];
        const BlockId head = block->loop_head != NONE ? block->loop_head : id;

        if ((block->loop_head != NONE || block->target == id) && is_open(pass, head, id) &&
            (!jobs->list.count || jobs->list.at[jobs->list.count - 1].head < head))
            VEC_PUSH(pass->arena, jobs->list, (Job){.head = head});
    }
}

Edits schedule_loops(const Pass *pass)
{
    Jobs jobs = {.pass = pass, .progress = PTHREAD_MUTEX_INITIALIZER};
    Edits edits = {0};

    find_jobs(&jobs);
    if (!jobs.list.count)
        return edits;
    jobs.predecessors = predecessors_find(pass->arena, pass->program);
    jobs.kit = kit_find(pass->program->machine);
    parallel_for(pass->arena, pass->options->jobs, jobs.list.count, run_job, &jobs);
    for (const Job *job = jobs.list.at; job < jobs.list.at + jobs.list.count; job++) {
        for (uint32_t i = 0; i < job->edits.count; i++)
            VEC_PUSH(pass->arena, edits, job->edits.at[i]);
        VEC_PUSH(pass->settled->arena, *pass->settled, job->pipelined && job->optimal);
        pass->counts->loops++;
        if (job->pipelined)
            pass->counts->pipelined_cycles += (double)job->rate.cycles / job->rate.iterations;
        pass->counts->pipelined_loops += job->pipelined;
        pass->counts->optimal_loops += job->optimal;
    }
    return edits;
}
