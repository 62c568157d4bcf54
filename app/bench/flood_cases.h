/* The decks of `faceflux bench floods`. */
#pragma once

typedef struct {
    const char *name;
    const char *physics; /* the deck without `mesh` and `output`, on a square of 2048 m */
} ff_flood_case;

/* Ends with a row whose name is NULL. */
extern const ff_flood_case flood_cases[];
