/* What a model defines besides, in the implicit.h of its folder, so that its steady runs can be implicit. It
 * has as many primitives as states, and a number of MEASURES, FF_MAX_MEASURES at most. */
#pragma once

#include "solver/physics/model.h"

/* What a cell tells of the flow. Their means over all cells set its scales. */
FF_INLINE void model_measures(const real value[PRIMITIVES], real *measures);
FF_INLINE void model_flow_scales(const ff_physics *physics, const double *means, double beta_cutoff,
                                 ff_flow_scales *scales);

/* The change of each primitive that counts as 1. A coarse level changes all cells of an aggregate by the same
 * multiple of it. */
FF_INLINE void model_unknown_sizes(const ff_flow_scales *scales, const real value[PRIMITIVES],
                                   real size[PRIMITIVES]);

/* How much of the jump between two cells is left at their face: from 0 in smooth flow to 1 at a shock. */
FF_INLINE real model_steepness(const real left[PRIMITIVES], const real right[PRIMITIVES]);

/* The state's derivative along a change of the primitives; and the same under the run's preconditioning. */
FF_INLINE void model_state_change(const ff_physics *physics, const real value[PRIMITIVES],
                                  const real change[PRIMITIVES], real amounts[STATES]);
FF_INLINE void model_inertia(const ff_physics *physics, double beta_cutoff, const real value[PRIMITIVES],
                             const real change[PRIMITIVES], real amounts[STATES]);

/* The volume in which a residual would, in a unit of time, change the state by as much as it is. */
FF_INLINE real model_upset(const ff_physics *physics, double beta_cutoff, const real value[PRIMITIVES],
                           const real residual[STATES]);

/* How much of these amounts the state can take and stay physical, from 0 to 1. */
FF_INLINE real model_safe_share(const ff_physics *physics, const real state[STATES],
                                const real amounts[STATES]);

/* Where a Jacobian that was found for `base` no longer serves. */
FF_INLINE mask model_has_strayed(const real base[PRIMITIVES], const real value[PRIMITIVES]);
