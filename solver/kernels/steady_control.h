/* What a steady run adjusts from step to step, by a sum over all cells. */
#pragma once

#include "solver/kernels/step_state.h"

/* The cut-off of low-Mach preconditioning. Sound stays faster than the fast parts of the flow, which the mean
 * of the Mach number's eighth power finds: any slower, and it feeds on shear layers. A flow that starts from
 * rest has no speed to go by, so there sound is slowed by degrees. */
FF_INLINE double preconditioning_cutoff(double last, double mean_eighth_power, double decay, bool is_start)
{
    const double at_rest = 1e-6;
    double wanted = 2 * sqrt(sqrt(mean_eighth_power));
    double least = is_start && wanted > at_rest ? wanted : decay * last;
    least = wanted > least ? wanted : least;
    return least > at_rest ? least : at_rest;
}

/* Local time stepping does not conserve. The next step's factor makes up for the total's error, and for as
 * much drift as the last step had. */
FF_INLINE double conserving_factor(double last_factor, double first_total, double last_total, double total)
{
    double drift = total / (last_total * last_factor);
    return first_total / (total * drift);
}
