/* The program's commands. */
#pragma once

#include <faceflux.h>

typedef struct {
    const void *communicator; /* NULL for one process */
    int rank;
} ff_place_in_job;

/* Carries out a command line, without the program's name. */
faceflux_status commands_run(ff_place_in_job job, int count, char *const *words, faceflux_error *error);
