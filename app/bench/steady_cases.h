/* The decks of `faceflux bench steady`. */
#pragma once

#include <stdbool.h>

typedef struct {
    const char *name;
    const char *file; /* under FACEFLUX_DATA, perhaps packed with xz; NULL for a square of 64 by 64 cells */
    const char *physics; /* the deck without `mesh` and `time` */
    int on_cpu, on_gpu;  /* the most refinements; each count up to that is timed */
} ff_steady_case;

/* Ends with a row whose name is NULL. */
extern const ff_steady_case steady_cases[];
