/* An `inflow` or a `farfield` holds its state only where that is supersonic. Below Mach 1 the flow inside has
 * a say too. */
#pragma once

#include "app/run/simulation.h"

/* Whether delivery_check will need the faces' geometry. */
bool delivery_is_checked(const ff_problem *problem);

/* Collective. Fails a converged run in which one of them is far from the mass flow that it states. */
ff_status delivery_check(const ff_simulation *simulation, ff_error *error);
