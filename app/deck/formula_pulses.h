/* Finds a formula's pulses that are too brief for samples over the run to meet. */
#pragma once

#include "app/deck/formula.h"
#include "solver/problem/problem.h"

/* Those before `end`, anywhere between the two corners. They live as long as the arena. */
ff_status formula_find_pulses(ff_arena *arena, const ff_formula *formula, const double low[3],
                              const double high[3], double end, ff_pulses *pulses, ff_error *error);
