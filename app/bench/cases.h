/* The cases of the solver's benchmarks. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *group; /* the NAME of `faceflux bench NAME` that runs it */
    const char *name;  /* which also runs it alone */
    const char *shape;
    const char *physics; /* the deck's other sections */
    int cells[3];        /* squares or cubes along each axis */
    bool for_gpu;        /* or else for the host */
    bool shuffle;
    bool rivals;   /* also with the thrust and atomic methods */
    double jitter; /* which gives each tile a geometry of its own, as in a mesh from a file */
} ff_bench_case;

/* Ends with a case whose name is NULL. */
extern const ff_bench_case bench_cases[];
