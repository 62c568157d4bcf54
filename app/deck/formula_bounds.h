/* What a formula can come to anywhere in a box, by interval arithmetic. */
#pragma once

#include "app/deck/formula.h"

/* Both ends are finite; or both are NaN, if the value may be anything or no number. */
typedef struct {
    double low, high;
} ff_interval;

/* Holds every result of formula_evaluate between the two corners and within that time, with all its rounding.
 */
ff_interval formula_bounds(const ff_formula *formula, const double low[3], const double high[3],
                           ff_interval time);
