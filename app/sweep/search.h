/* Finds where one column meets a target, by secants that are kept within what the trials so far allow (after
 * Dekker 1969). It stays on the rising or falling stretch on which it starts, so it finds no lift past stall.
 * Each move follows from the trials alone, so a search that is resumed makes the same ones. */
#pragma once

#include "app/sweep/study.h"

typedef struct {
    const char *key, *column;
    double target, tolerance;
    bool must_settle;     /* the key too, which makes the tolerance finer */
    double reach;         /* of the trials from the guess, while the column stays flat */
    double guess, stride; /* the first trial, and the way from there to the second */
    bool is_lift;         /* by the angle of attack, with which it rises below stall */
    bool is_time;         /* at which water came, or peaked */
    ff_point *line;       /* any trial so far, or NULL */
    int trials;           /* that this search has made */
} ff_search;

/* A trial that meets the target; or else a value to try, which is NaN if there is no hope. */
typedef struct {
    ff_point *found;
    double next;
    bool is_last; /* it is expected to meet the target */
} ff_move;

ff_move search_move(const ff_search *search, ff_error *why_no_hope);

/* How near the target that trial must be. */
double search_tolerance(const ff_search *search, const ff_point *trial);

ff_point *search_lowest(const ff_search *search);
