/* Schedules each file named on a thread of its own, and then prints the schedules in order.
 *
 *   cc -pthread -o schedule_files schedule_files.c $(pkg-config --cflags --libs flixsched) */
#include <flixsched.h>

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Task {
    pthread_t thread;
    flixsched_input input;
    flixsched_result result;
} Task;

static void show_diagnostic(void *context, const flixsched_diagnostic *diagnostic)
{
    const Task *task = context;

    fprintf(stderr, "%s, line %" PRIu32 ": %s (%s)\n", task->input.name, diagnostic->location.line,
            diagnostic->message, diagnostic->rule);
}

static void *schedule(void *context)
{
    Task *task = context;
    flixsched_options options = flixsched_defaults();

    options.on_diagnostic = show_diagnostic;
    options.context = task;
    flixsched_schedule(&task->input, &options, &task->result);
    return NULL;
}

static bool finish(Task *task)
{
    flixsched_result *result = &task->result;

    pthread_join(task->thread, NULL);
    const flixsched_status status = result->status;
    if (status == FLIXSCHED_OK) {
        fwrite(result->output, 1, result->output_size, stdout);
        fprintf(stderr, "%s: %" PRIu64 " cycles, from %" PRIu64 "\n", task->input.name,
                result->summary.cycles_after, result->summary.cycles_before);
    } else if (status != FLIXSCHED_FINDINGS) {
        fputs(result->messages, stderr);
    }
    flixsched_result_free(result);
    return status == FLIXSCHED_OK;
}

int main(int argc, char **argv)
{
    Task *tasks = calloc((size_t)argc, sizeof *tasks);
    int started = 0, finished = 0;

    for (; tasks && started < argc - 1; started++) {
        tasks[started].input.name = argv[started + 1];
        if (pthread_create(&tasks[started].thread, NULL, schedule, &tasks[started]) != 0)
            break;
    }
    for (int i = 0; i < started; i++)
        finished += finish(&tasks[i]);
    free(tasks);
    return finished == argc - 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
