/* What the files that call MPI share. MPI's own errors end the whole job, so no call's result is checked. */
#pragma once

#include <mpi.h>

#include "mesh/ranks/ranks.h"

struct ff_ranks {
    MPI_Comm all; /* first, so that its address is that of the ranks */
    int count, self, count_on_node, self_on_node;
    bool allows_threads, sleeps;
    MPI_Datatype least_type;
    MPI_Op least_of;
    ff_failure failure;
};

/* The tag of ranks_send. */
enum { RANKS_PLAIN_TAG = 0 };
