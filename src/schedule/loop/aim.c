#include "schedule/loop/aim.h"

/* Limits a web's lifetime by a bond from each use back to its start. */
static bool limit_lifetime(Aim *aim, const Web *web, int32_t longest)
{
    const Step *steps = aim->table->problem->steps.at;
    const int32_t interval = aim->table->interval;
    /* A bundle's loads come before its store, so none of them can refill what that stores. */
    const bool refilled = steps[web->head].reach && longest % interval == 0;

    for (uint32_t i = web->touches.count; i-- > 0;) {
        const Touch *touch = &web->touches.at[i];
        const Reach *reach = steps[touch->step].reach;
        const bool outlasts = touch->writes || (refilled && reach && reach->footprint.writes);

        if (!paths_add(&aim->paths, touch->step, web->head,
                       touch->lag * interval + outlasts - longest))
            return false;
    }
    return true;
}

/* If that asks too much, it asks less for the next try. */
static bool limit_lifetimes(Aim *aim)
{
    const Problem *problem = aim->table->problem;
    const Pressure *pressure = aim->pressure;
    const int32_t pass = aim->copies * aim->table->interval;
    bool squeezed = false;

    paths_copy(&aim->paths, &aim->table->paths);
    for (uint32_t i = 0; i < problem->webs.count; i++) {
        const Web *web = &problem->webs.at[i];
        const int32_t afforded = pressure->least[i] + pressure->stretch[web->file] + aim->leeway;
        const int32_t longest = pressure->counted[web->file] ? MIN(pass, afforded) : pass;

        if (web->steady)
            continue;
        squeezed |= longest < pass;
        if (limit_lifetime(aim, web, longest))
            continue;
        if (squeezed)
            aim->leeway += 1 + aim->leeway / 2;
        else
            aim->copies *= 2;
        return false;
    }
    return true;
}

/* What the last iteration leaves in a register must outlast the kernel, so cannot start early. */
static void find_floors(Aim *aim)
{
    const Table *table = aim->table;
    const Problem *problem = table->problem;

    memcpy(aim->floor, table->soonest, aim->paths.width * sizeof *aim->floor);
    for (uint32_t i = 0; i < problem->carries.count && aim->stages; i++) {
        const Binding binding = problem->carries.at[i].binding;
        const Web *web = &problem->webs.at[binding.web];
        const int32_t start = (binding.lag + 1 - aim->copies) * table->interval;

        if (!web->steady && start > aim->floor[web->head])
            times_raise(aim->floor, paths_row(&aim->paths, web->head), start, aim->paths.width);
    }
    for (uint32_t node = 0; node < table->count && aim->stages; node++)
        times_raise(aim->floor, paths_row(&aim->paths, node), aim->floor[node], aim->paths.width);
}

/* The steps that close a pass belong to no stage, and the branch is in the last row. */
static void find_ceilings(Aim *aim)
{
    const Table *table = aim->table;
    const uint32_t width = aim->paths.width, staged = problem_staged_steps(table->problem);

    for (uint32_t node = 0; node < width; node++)
        aim->ceiling[node] = FAR / 2;
    if (!aim->stages)
        return;
    for (uint32_t node = 0; node < staged; node++)
        while (aim->stages * table->interval <= aim->floor[node])
            aim->stages++;
    for (uint32_t node = 0; node < staged; node++)
        times_lower(aim->ceiling, paths_row(&aim->back, node), aim->stages * table->interval - 1,
                    width);
    for (uint32_t node = staged; node < table->count; node++)
        aim->floor[node] = -FAR / 2;
    if (staged < table->count)
        aim_narrow(aim, aim->floor, aim->ceiling, table->count - 1, table->interval - 1);
}

static void follow_paths(Aim *aim)
{
    paths_reverse(&aim->back, &aim->paths);
    find_floors(aim);
    find_ceilings(aim);
}

static void follow_limits(Aim *aim)
{
    while (!limit_lifetimes(aim))
        continue;
    follow_paths(aim);
}

Aim aim_highest(const Table *table, const Pressure *pressure)
{
    Aim aim = {.table = table,
               .pressure = pressure,
               .copies = pressure->copies,
               .stages = LEAST_STAGES,
               .paths = paths_create(table->arena, table->count),
               .back = paths_create(table->arena, table->count),
               .floor = NEW_RAW(table->arena, int32_t, table->paths.width),
               .ceiling = NEW_RAW(table->arena, int32_t, table->paths.width)};

    follow_limits(&aim);
    return aim;
}

/* A stage costs about as many bytes as a copy, and the copies can only double; so they go last. */
void aim_lower(Aim *aim)
{
    const Pressure *pressure = aim->pressure;

    aim->concessions++;
    if (memchr(pressure->counted, true, sizeof pressure->counted)) {
        aim->leeway += 1 + aim->leeway / 2;
        aim->stages += aim->leeway > 1;
        follow_limits(aim);
    } else if (aim->concessions % 3 == 0 && aim->copies < pressure->most_copies) {
        aim->copies *= 2;
        follow_limits(aim);
    } else {
        aim->stages++;
        find_ceilings(aim);
    }
}

void aim_drop(Aim *aim)
{
    aim->stages = 0;
    paths_copy(&aim->paths, &aim->table->paths);
    paths_keep_cycles(&aim->paths);
    follow_paths(aim);
}
