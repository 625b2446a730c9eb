/* Apart from host.c, as _GNU_SOURCE changes the meaning of strerror_r. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for sched_getaffinity */
#include "api/host.h"

#include <sched.h>
#include <unistd.h>

unsigned host_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;

    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);

    return online > 1 ? (unsigned)online : 1;
}
