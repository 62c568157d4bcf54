/* The processes of a run. Everything here also works, without MPI, for one process; NULL stands for that.
 * A function marked "collective" must be called by every rank, in the same order. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "reduce/status.h"

FF_BEGIN_C

typedef struct ff_ranks ff_ranks;

/* Starts MPI if a launcher such as mpirun started this process as one of several, all with the same `command`
 * in the same folder, and else gives NULL. The words end with NULL. Only the thread that calls it may use the
 * ranks. */
ff_status ranks_start(char *const *command, ff_ranks **ranks, ff_error *error);
void ranks_finish(ff_ranks *ranks);

/* The address of the ranks' MPI_Comm, and from that address the ranks again. */
const void *ranks_communicator(const ff_ranks *ranks);
ff_ranks *ranks_of_communicator(const void *communicator);

/* Collective. The ranks of an MPI_Comm at that address, in a program that has started MPI; NULL for one. */
ff_status ranks_adopt(const void *communicator, ff_ranks **ranks, ff_error *error);
void ranks_release(ff_ranks *ranks);

/* Collective. The same ranks, with messages and failures of their own, for work that goes on beside the rest.
 * Where ranks_allow_threads, another thread may use the copy, and sleeps while it waits for the others. */
ff_status ranks_copy(const ff_ranks *ranks, ff_ranks **copy, ff_error *error);
void ranks_destroy_copy(ff_ranks *copy);

/* The same on all ranks. */
bool ranks_allow_threads(const ff_ranks *ranks);

int ranks_count(const ff_ranks *ranks);
int ranks_self(const ff_ranks *ranks);

/* Among the ranks that share this one's node. */
int ranks_count_on_node(const ff_ranks *ranks);
int ranks_self_on_node(const ff_ranks *ranks);

/* A failure that all ranks know of: see collective.h. */
typedef struct {
    ff_status status;
    ff_error error;
} ff_failure;

ff_failure *ranks_failure(const ff_ranks *ranks);

/* Collective, in place. Exact accumulators are summed as their words. */
void ranks_sum(const ff_ranks *ranks, int64_t *words, int64_t count);
void ranks_least(const ff_ranks *ranks, ff_least *leasts, int64_t count);
void ranks_greatest(const ff_ranks *ranks, double *values, int64_t count);
void ranks_broadcast(const ff_ranks *ranks, int from, void *data, size_t bytes);

/* Collective. `all` has room for `bytes` from each rank. */
void ranks_gather_all(const ff_ranks *ranks, const void *own, size_t bytes, void *all);

/* Between two ranks; both block. */
void ranks_send(const ff_ranks *ranks, int to, const void *data, size_t bytes);
void ranks_receive(const ff_ranks *ranks, int from, void *data, size_t bytes);

FF_END_C
