#include "schedule/loop/pressure.h"

enum {
    SCARCITY = 40,    /* The weight that a full file adds. */
    PASS_LIMIT = 16,  /* The input's iterations in one pass of a kernel. */
    STRETCH_RATE = 3, /* Halves of an even share, as most values take none of theirs. */
};

bool pressure_estimate(const Table *table, Pressure *pressure, FileId *scarce)
{
    const Problem *problem = table->problem;
    const int32_t interval = table->interval;
    int32_t demand[FILE_COUNT] = {0}, passing[FILE_COUNT] = {0};

    *pressure =
        (Pressure){.least = NEW_RAW(table->arena, int32_t, problem->webs.count),
                   .copies = 1,
                   .most_copies = problem->site->borrows ? 1 : PASS_LIMIT / problem->style.unroll};
    for (uint32_t i = 0; i < problem->webs.count; i++) {
        const Web *web = &problem->webs.at[i];
        const int32_t length =
            web->steady ? interval : web_end(web, paths_row(&table->paths, web->head), interval);

        pressure->least[i] = length;
        demand[web->file] += web->touches.count ? length : 0;
        passing[web->file] += !web->steady;
        while (pressure->copies * interval < length)
            pressure->copies *= 2;
        /* One that borrows its counter would have more copies with one more register. */
        *scarce = problem->site->borrows ? FILE_AR : web->file;
        if (pressure->copies > pressure->most_copies)
            return false;
    }
    for (FileId file = 0; file < FILE_COUNT; file++) {
        const int32_t supply =
            demand[file] ? (int32_t)problem_registers(problem, file) * interval : 1;

        *scarce = file;
        if (demand[file] > supply)
            return false;
        pressure->weight[file] = 2 + (uint32_t)(SCARCITY * demand[file] / supply);
        pressure->stretch[file] =
            STRETCH_RATE * (supply - demand[file]) / (2 * MAX(passing[file], 1));
    }
    return true;
}

bool lifetimes_within(const Table *table, int32_t copies)
{
    const Problem *problem = table->problem;

    for (const Web *web = problem->webs.at; web < problem->webs.at + problem->webs.count; web++)
        if (!web->steady && web_end(web, table->time, table->interval) - table->time[web->head] >
                                copies * table->interval)
            return false;
    return true;
}
