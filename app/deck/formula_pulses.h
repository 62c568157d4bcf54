/* Finds a formula's pulses that are too brief for samples over the run to meet. */
#pragma once

#include "app/deck/formula.h"
#include "solver/problem/problem.h"

typedef struct {
    double end;
    bool is_guess; /* the run goes by steps, and will end sooner */
} ff_horizon;

/* Those before its end, anywhere between the two corners. They live as long as the arena. */
ff_status formula_find_pulses(ff_arena *arena, const ff_formula *formula, const double low[3],
                              const double high[3], ff_horizon horizon, ff_pulses *pulses, ff_error *error);
