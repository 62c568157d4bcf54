/* What a model of floods adds to solver/physics/model.h. Its header defines FF_FLOODS. A run pays only for
 * the parts that its deck uses. */
#pragma once

#include "solver/physics/model.h"
#include "solver/physics/structures.h"

/* model_update_auxiliary() and the next look at only so many auxiliary fields. The others they keep or
 * replace, so a stage does not read them. */
enum { AUXILIARY_READ = 2 };

/* Brings the further records up to date, before the auxiliary fields are. Doing it twice changes nothing. */
FF_INLINE void model_update_records(double time, const real state[STATES], const real *auxiliary,
                                    real records[FF_RECORDS]);

/* Adds the effect over dt of the wind and of the earth's rotation. */
FF_INLINE void model_drive(const ff_physics *physics, const real before[STATES], vec wind, real dt,
                           real after[STATES]);

/* What a cell's soil would absorb in a step. */
typedef struct {
    real depth;    /* as a mean over the cell */
    real share;    /* of the cell, that it soaks into */
    real capacity; /* the most for that share */
} soil_intake;

/* `rain` is the depth that the sources added, and `soaked` what the soil has absorbed so far. */
FF_INLINE soil_intake model_infiltrate(const ff_physics *physics, const real *data,
                                       const real soil[FF_SOIL_VALUES], double dt, real rain, real soaked,
                                       const real state[STATES]);

FF_INLINE face_flux model_weir_flux(const ff_physics *physics, const face_frame *frame,
                                    const real gate[FF_GATE_VALUES], double time, const face_side *left,
                                    const face_side *right);

#ifndef FF_STAGGERED
/* Completes a frame that has its normal, and gives the flux through it. */
FF_INLINE face_flux model_corner_flux(const ff_physics *physics, const ff_corner *corner,
                                      const real *left_data, const real *right_data, face_frame *frame,
                                      const face_side *left, const face_side *right);
#endif

typedef struct {
    real level, wet_share;
} cell_water;

FF_INLINE cell_water model_water(const ff_physics *physics, const real *data, const real state[STATES]);

/* Changes the mean depth. Water that leaves takes its momentum, and water that comes brings none. */
FF_INLINE void model_transfer(real depth, real state[STATES]);

/* The level at an end through which this discharge passes, without the dip or the mound in its own cells. */
FF_INLINE double model_undisturbed_level(const ff_physics *physics, const ff_link_water *end,
                                         double discharge, double dt);

/* The discharge of a link in a step, from its first end to its second. `wanted` is a pump's, or a culvert's
 * in the last step. The two steps are as in ff_step_state. */
FF_INLINE double model_link_discharge(const ff_physics *physics, const ff_link *link,
                                      const ff_link_water ends[2], double wanted, double dt, double whole_dt);
