/* Ranks in a build without MPI: there is one, so nothing is left to combine or to send. */
#include <string.h>

#include "mesh/ranks/launcher.h"
#include "mesh/ranks/ranks.h"

ff_status ranks_start(char *const *command, ff_ranks **ranks, ff_error *error)
{
    (void)command;
    *ranks = NULL;
    if (!launcher_started_several())
        return FF_OK;
    return FF_FAIL(error, FF_BAD_INPUT,
                   "this build of faceflux has no MPI, so it cannot run on several ranks; start it without "
                   "mpirun, or install MPI and METIS and build it again");
}

void ranks_finish(ff_ranks *ranks)
{
    (void)ranks;
}

const void *ranks_communicator(const ff_ranks *ranks)
{
    (void)ranks;
    return NULL;
}

ff_ranks *ranks_of_communicator(const void *communicator)
{
    (void)communicator;
    return NULL;
}

ff_status ranks_adopt(const void *communicator, ff_ranks **ranks, ff_error *error)
{
    *ranks = NULL;
    if (!communicator)
        return FF_OK;
    return FF_FAIL(error, FF_BAD_INPUT,
                   "this build of faceflux has no MPI, so it takes no communicator; install MPI and METIS "
                   "and build it again");
}

void ranks_release(ff_ranks *ranks)
{
    (void)ranks;
}

ff_status ranks_copy(const ff_ranks *ranks, ff_ranks **copy, ff_error *error)
{
    (void)ranks, (void)error;
    *copy = NULL;
    return FF_OK;
}

void ranks_destroy_copy(ff_ranks *copy)
{
    (void)copy;
}

bool ranks_allow_threads(const ff_ranks *ranks)
{
    (void)ranks;
    return true;
}

int ranks_count(const ff_ranks *ranks)
{
    (void)ranks;
    return 1;
}

int ranks_self(const ff_ranks *ranks)
{
    (void)ranks;
    return 0;
}

int ranks_count_on_node(const ff_ranks *ranks)
{
    return ranks_count(ranks);
}

int ranks_self_on_node(const ff_ranks *ranks)
{
    return ranks_self(ranks);
}

ff_failure *ranks_failure(const ff_ranks *ranks)
{
    (void)ranks;
    return NULL;
}

/* NOLINTBEGIN(readability-non-const-parameter): with MPI they are written to */
void ranks_sum(const ff_ranks *ranks, int64_t *words, int64_t count)
{
    (void)ranks, (void)words, (void)count;
}

void ranks_least(const ff_ranks *ranks, ff_least *leasts, int64_t count)
{
    (void)ranks, (void)leasts, (void)count;
}

void ranks_greatest(const ff_ranks *ranks, double *values, int64_t count)
{
    (void)ranks, (void)values, (void)count;
}
/* NOLINTEND(readability-non-const-parameter) */

void ranks_broadcast(const ff_ranks *ranks, int from, void *data, size_t bytes)
{
    (void)ranks, (void)from, (void)data, (void)bytes;
}

void ranks_gather_all(const ff_ranks *ranks, const void *own, size_t bytes, void *all)
{
    (void)ranks;
    memmove(all, own, bytes);
}

void ranks_send(const ff_ranks *ranks, int to, const void *data, size_t bytes)
{
    (void)ranks, (void)to, (void)data, (void)bytes;
}

void ranks_receive(const ff_ranks *ranks, int from, void *data, size_t bytes)
{
    (void)ranks, (void)from, (void)data, (void)bytes;
}
