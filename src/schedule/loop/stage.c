/* Chooses the stages that need the fewest registers, for operations whose rows are given.
 *
 * Each step, the end of each web, and the first and last stage are points with whole-number stages.
 * Edges give least differences between points, and the aim is a weighted sum of differences: the
 * dual of a minimum-cost flow. Weight flows from where lifetimes start to where they end, over the
 * differences that have no slack; whatever cannot get there moves later, with all that it reaches.
 */
#include "schedule/loop/pressure.h"

/* The first stage and the last come after the steps and the webs. */
enum { SPAN_WEIGHT = 3, SPAN_POINTS = 2 };

/* Links come in pairs: a least difference, and the way back against the flow along it. */
typedef struct Link {
    uint32_t to, next;
    int32_t least, flow;
} Link;

typedef struct Point {
    int32_t stage, supply;
    uint32_t first_link, via, visit;
} Point;

typedef struct Stager {
    Table *table;
    Point *points;
    VEC(Link) links;
    uint32_t *queue, reached, visit;
} Stager;

/* Raises `to` if need be, which is safe for the points that only follow others. */
static void add_link(Stager *self, uint32_t from, uint32_t to, int32_t least)
{
    Point *points = self->points;

    points[to].stage = MAX(points[to].stage, points[from].stage + least);
    VEC_PUSH(self->table->arena, self->links, (Link){to, points[from].first_link, least, 0});
    points[from].first_link = self->links.count - 1;
    VEC_PUSH(self->table->arena, self->links, (Link){from, points[to].first_link, 0, 0});
    points[to].first_link = self->links.count - 1;
}

/* The stages that must part two nodes for the second to issue `gap` cycles after the first. */
static int32_t stages_between(const Stager *self, uint32_t from, uint32_t to, int32_t gap)
{
    const Table *table = self->table;
    const int32_t rows = (int32_t)(table->row_of[to] - table->row_of[from]);

    return -floor_divide(rows - gap, table->interval);
}

static void add_web(Stager *self, const Web *web, uint32_t end, int32_t weight)
{
    for (const Touch *touch = web->touches.at; touch < web->touches.at + web->touches.count;
         touch++)
        add_link(self, touch->step, end,
                 stages_between(self, touch->step, web->head,
                                touch->lag * self->table->interval + touch->writes));
    self->points[web->head].supply += weight;
    self->points[end].supply -= weight;
}

/* Returns a point that lacks weight, or NONE with *slack the least on any link out of those
 * reached. */
static uint32_t explore(Stager *self, uint32_t start, int32_t *slack)
{
    Point *points = self->points;

    self->queue[0] = start;
    self->reached = 1;
    points[start].visit = ++self->visit;
    *slack = INT32_MAX;
    for (uint32_t done = 0; done < self->reached; done++) {
        const Point *from = &points[self->queue[done]];

        for (uint32_t i = from->first_link; i != NONE; i = self->links.at[i].next) {
            const Link *link = &self->links.at[i];
            Point *to = &points[link->to];
            const int32_t room = to->stage - from->stage - link->least;

            if (to->visit == self->visit || (i % 2 && !self->links.at[i - 1].flow))
                continue;
            if (i % 2 == 0 && room > 0) {
                *slack = MIN(*slack, room);
                continue;
            }
            to->visit = self->visit;
            to->via = i;
            if (to->supply < 0)
                return link->to;
            self->queue[self->reached++] = link->to;
        }
    }
    return NONE;
}

static void send(Stager *self, uint32_t start, uint32_t end)
{
    Point *points = self->points;
    Link *links = self->links.at;
    int32_t amount = MIN(points[start].supply, -points[end].supply);

    for (uint32_t at = end; at != start; at = links[points[at].via ^ 1].to)
        if (points[at].via % 2)
            amount = MIN(amount, links[points[at].via - 1].flow);
    for (uint32_t at = end; at != start; at = links[points[at].via ^ 1].to)
        links[points[at].via & ~1U].flow += points[at].via % 2 ? -amount : amount;
    points[start].supply -= amount;
    points[end].supply += amount;
}

static void drain(Stager *self, uint32_t start)
{
    while (self->points[start].supply > 0) {
        int32_t slack;
        const uint32_t end = explore(self, start, &slack);

        if (end != NONE)
            send(self, start, end);
        for (uint32_t i = 0; end == NONE && i < self->reached; i++)
            self->points[self->queue[i]].stage += slack;
    }
}

void table_stage(Table *table, const Pressure *pressure)
{
    const Problem *problem = table->problem;
    const uint32_t first = table->count + problem->webs.count, last = first + 1,
                   count = first + SPAN_POINTS;
    Stager self = {.table = table,
                   .points = NEW_RAW(table->arena, Point, count),
                   .queue = NEW_RAW(table->arena, uint32_t, count)};

    for (uint32_t i = 0; i < count; i++)
        self.points[i] = (Point){
            .stage = i < table->count ? floor_divide(table->time[i], table->interval) : -HORIZON,
            .first_link = NONE};
    for (const Edge *edge = problem->graph.edges.at;
         edge < problem->graph.edges.at + problem->graph.edges.count; edge++)
        if (edge->from != edge->to)
            add_link(&self, edge->from, edge->to,
                     stages_between(&self, edge->from, edge->to, edge_gap(edge, table->interval)));
    for (uint32_t i = 0; i < problem->webs.count; i++)
        if (!problem->webs.at[i].steady)
            add_web(&self, &problem->webs.at[i], table->count + i,
                    (int32_t)pressure->weight[problem->webs.at[i].file]);
    for (uint32_t node = 0; node < table->count; node++)
        self.points[first].stage = MIN(self.points[first].stage, self.points[node].stage);
    for (uint32_t node = 0; node < table->count; node++) {
        add_link(&self, first, node, 0);
        add_link(&self, node, last, 0);
    }
    self.points[first].supply = SPAN_WEIGHT;
    self.points[last].supply = -SPAN_WEIGHT;
    for (uint32_t point = count; point-- > 0;)
        drain(&self, point);
    for (uint32_t node = 0; node < table->count; node++)
        table->time[node] = (int32_t)(table->row_of[node] - table->rows) +
                            (self.points[node].stage - self.points[first].stage) * table->interval;
}
