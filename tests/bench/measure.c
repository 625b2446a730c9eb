/* usage: measure SECONDS COMMAND...
 *
 * Runs the command, with its output discarded, until SECONDS have passed and at least three times.
 * Prints the median wall and CPU seconds of a run, the peak memory in MiB, and the exit status (128
 * + N for signal N). */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum {
    LEAST_RUNS = 3,
    RUN_LIMIT = 1001,
    CPU_SECONDS_LIMIT = 60,
    CANNOT_RUN = 127,
    SIGNALLED = 128
};

static double now(void)
{
    struct timespec time;

    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static struct rusage children(void)
{
    struct rusage usage;

    getrusage(RUSAGE_CHILDREN, &usage);
    return usage;
}

static double children_cpu(void)
{
    const struct rusage usage = children();

    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static int run(char **command, int sink)
{
    const struct rlimit limit = {CPU_SECONDS_LIMIT, CPU_SECONDS_LIMIT};
    const pid_t child = fork();
    int status;

    if (child == 0) {
        if (dup2(sink, STDOUT_FILENO) >= 0 && dup2(sink, STDERR_FILENO) >= 0 &&
            setrlimit(RLIMIT_CPU, &limit) == 0)
            execvp(command[0], command);
        _exit(CANNOT_RUN);
    }
    if (child < 0 || waitpid(child, &status, 0) < 0)
        return CANNOT_RUN;
    return WIFEXITED(status) ? WEXITSTATUS(status) : SIGNALLED + WTERMSIG(status);
}

static int ascending(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;

    return (a > b) - (a < b);
}

static double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

int main(int argc, char **argv)
{
    const int sink = open("/dev/null", O_WRONLY);
    double wall[RUN_LIMIT], cpu[RUN_LIMIT];
    size_t count = 0;
    int status;

    if (argc < 3 || sink < 0) {
        (void)fputs("usage: measure SECONDS COMMAND...\n", stderr);
        return EXIT_FAILURE;
    }
    const double deadline = now() + strtod(argv[1], NULL);

    do {
        const double started = now(), cpu_before = children_cpu();

        status = run(argv + 2, sink);
        wall[count] = now() - started;
        cpu[count++] = children_cpu() - cpu_before;
    } while (count < RUN_LIMIT && (count < LEAST_RUNS || now() < deadline) && status < CANNOT_RUN);
    printf("%.6f %.6f %.1f %d\n", median(wall, count), median(cpu, count),
           (double)children().ru_maxrss / 1024, status);
    return EXIT_SUCCESS;
}
