/* What a model is. Its header, in its folder in solver/models/, defines these sizes, includes this file, and
 * then defines the functions declared here. They see values, never arrays, threads or back ends.
 *
 *   STATES      conserved values of a cell; the first is the one that the history follows
 *   PRIMITIVES  values that are reconstructed at faces. If there are over AXES states, a vector follows the
 * first of each; nothing else has a direction CELL_DATA   fixed values of a cell: its materials, in the order
 * of ff_input FACE_DATA   fixed values of a face: its materials, a vector by its mean normal component
 *   AUXILIARY   further fields of a cell that last from step to step, such as maxima
 *   DIFFUSIVE   1 if fluxes need gradients as well as values
 *   SOURCE_GRADIENTS  1 if its source term needs them too
 *   COEFFICIENTS      values that its fluxes need of a cell and that follow from those gradients
 *   SURFACE_VALUES    how many of the FF_SURFACE values a boundary face tells; at least 1
 *   FLUX_SIDES  2 if what enters the right cell is not what leaves the left one, else 1
 *   ROUGH       1 if some cells and faces need more care than most: see model_is_rough and model_rough_flux
 *   DITHERS     1 if the first state, never negative, is to be rounded without bias, for a budget
 *
 * It also defines PRECONDITIONS, as 1, or takes model_precondition from solver/physics/no_preconditioning.h.
 * It defines SENSES_SHOCKS as 1, the SENSING_FLUX and the number of CALM_SENSORS, or takes those and their
 * functions from solver/physics/no_shock_sensor.h.
 * A model that keeps a value on each face defines FF_STAGGERED, and the sizes and the function below.
 * One that takes `integrator: hancock` defines FF_PREDICTS, and model_predict.
 * With its functions it defines FLUXES, the number of its Riemann solvers.
 * solver/physics/no_coefficients.h has the functions for a model with neither COEFFICIENTS nor source rates.
 * solver/physics/no_dry_cells.h has the functions about empty cells for a model that has none.
 */
#pragma once

#include "solver/physics/prescribed.h"

/* The length of an array of `count` values, which C wants above 0. */
#define AT_LEAST_ONE(count) ((count) > 0 ? (count) : 1)

#ifdef FF_FLOODS
enum { CAN_BE_DRY = 1 };
#else
enum { CAN_BE_DRY = 0 };
#endif

/* Then the last primitive is that of solver/physics/datum.h. */
enum { HAS_DATUM = CAN_BE_DRY && SINGLE };

/* STAGGERED  1 if each face keeps a value from step to step. The face's first datum is then its number
 * CONSERVED  the first states, which have equations; the others only hand sums on to the next stage
 * FLUXED     values that cells sum over their faces; the first are the conserved states' fluxes
 * FITTED     the first primitives, which have slopes */
#ifndef FF_STAGGERED
enum { STAGGERED = 0, CONSERVED = STATES, FLUXED = STATES, FITTED = PRIMITIVES - HAS_DATUM };
#endif

/* A cell's data end with 1 / its radius, which is 0 unless the flow is axisymmetric. */
enum { PER_RADIUS = CELL_DATA, ALL_CELL_DATA };

/* A vector's first component has this place among the values. */
enum { HAS_VECTOR = STATES > FF_DIMENSION };

FF_INLINE bool is_component(int place)
{
    return HAS_VECTOR && place >= HAS_VECTOR && place < HAS_VECTOR + AXES;
}

/* One cell as a face sees it. */
typedef struct {
    real center[PRIMITIVES];
    real face[PRIMITIVES];
    vec gradient[PRIMITIVES]; /* the limited slope, but if DIFFUSIVE the gradient as it is */
    vec offset;               /* from the cell's centroid to the face's; 0 without slopes */
    real sensor;              /* of model_sensor; only if the flux needs it */
    real coefficient[AT_LEAST_ONE(COEFFICIENTS)];
} face_side;

typedef struct {
    vec normal; /* of unit length, from left to right */
    real area;
    real share;      /* of the step, that its flux counts for; only with local time steps */
    real per_radius; /* 0 unless the flow is axisymmetric, and on the axis */
    real data[AT_LEAST_ONE(FACE_DATA)];
    real rest[AT_LEAST_ONE(FACE_DATA)]; /* only in single precision: see model_halve_face_datum */
    const double *beta_cutoff;          /* of the step, if it is preconditioned */
    real kept;                          /* its own value, if STAGGERED */
    real dt, whole_dt; /* as in ff_step_state; 0 between steps. What keeps a step stable goes by the second */
} face_frame;

/* All per unit of area. */
typedef struct {
    real across[FLUX_SIDES][FLUXED]; /* along the normal, as the left and the right cell count it */
    real speed;                      /* of the fastest wave, plus a speed that stands for diffusion */
    real surface[SURFACE_VALUES];    /* on a boundary */
    real kept;                       /* the face's value after the stage, if STAGGERED */
} face_flux;

typedef struct {
    real state[STATES];
    real data[ALL_CELL_DATA];
    real auxiliary[AT_LEAST_ONE(AUXILIARY)];
    vec gradient[PRIMITIVES];         /* only for a field that is from_gradient */
    real records[FF_RECORDS], soaked; /* of a flood, if they are kept */
    const ff_spot *spot;              /* of a probe with terrain below the cell, or NULL */
} cell_view;

/* What a source term sees. */
typedef struct {
    const real *state, *data;
    const real *gradients; /* [primitive][axis], unlimited; only with SOURCE_GRADIENTS */
} source_cell;

/* What the fit of a cell's slopes knows. */
typedef struct {
    const real *value;
    const vec *gradient;
    const real *least, *greatest; /* of each primitive but the vector, over the stencil */
    const vec *offsets;           /* from the centroid to each face's; may be padded with zeros */
    int faces;
    const double *beta_cutoff; /* as in face_frame */
    const float *more_offsets; /* a polygon's or a polyhedron's further ones, for vec_load_floats */
    int more_faces;
} cell_surroundings;

/* Runs the statements that follow for each face of a cell, with its `offset`. */
#define FOR_EACH_OFFSET(cell, ...)                                                                           \
    FOR_EACH (face_, (cell)->faces) {                                                                        \
        vec offset = (cell)->offsets[face_];                                                                 \
        __VA_ARGS__                                                                                          \
    }                                                                                                        \
    for (int face_ = 0; face_ < (cell)->more_faces; face_++) {                                               \
        vec offset = vec_load_floats((cell)->more_offsets + face_ * AXES * GROUP);                           \
        __VA_ARGS__                                                                                          \
    }

/* What acts on the sides of a ring's section, per unit of volume. */
typedef struct {
    real force; /* away from the axis */
    real rate;  /* at which it damps the radial velocity */
} hoop_load;

/* What limits a cell's step in a preconditioned run. Sums are over its faces. */
typedef struct {
    real speed_sum;   /* of area * the face's speed */
    real conductance; /* of area / the distance across */
    vec facing[AXES]; /* of area * n n^T */
    double beta_cutoff, steps_taken;
} cell_damping;

FF_INLINE void model_initial(const ff_physics *physics, const prescribed_data *inputs, cell_view *cell);

FF_INLINE void model_primitives(const ff_physics *physics, const real state[STATES], const real *data,
                                real value[PRIMITIVES]);

/* Where nothing is in the cell, so that it has no slopes; and what model_flux gives between two such. */
FF_INLINE mask model_is_empty(const real value[PRIMITIVES]);
FF_INLINE face_flux model_empty_flux(void);

/* The square of each primitive's natural size, which makes numerics.smoothing free of units. */
FF_INLINE void model_scales(const ff_physics *physics, const real value[PRIMITIVES],
                            real squared[PRIMITIVES]);

/* Where the primitives' own slopes will not do. There the fit is made again, to what model_refitted turns the
 * primitives of each neighbour and of the cell into. model_settle_slopes turns the limited slopes of that fit
 * into those of the primitives. A STAGGERED model's first fit is made so. */
FF_INLINE mask model_is_rough(const cell_surroundings *cell);
FF_INLINE void model_refitted(const real value[PRIMITIVES], real neighbour[PRIMITIVES]);
FF_INLINE void model_settle_slopes(const ff_physics *physics, const cell_surroundings *plain,
                                   const cell_surroundings *cell, real *slopes);

/* A number that each cell gives the flux, which takes the greater of its two. It may lower the shares too. */
FF_INLINE real model_sensor(const ff_physics *physics, const cell_surroundings *cell, real share[PRIMITIVES]);

/* The values that it has away from shocks. */
FF_INLINE real model_calm_sensor(int kind);

/* Found once for each cell, so that its faces need not. `gradients` are as in source_cell. */
FF_INLINE void model_coefficients(const ff_physics *physics, const real value[PRIMITIVES], const real *data,
                                  const real *gradients, real *coefficients);

/* Advances a cell's primitives by the time `span`, from their limited slopes and from the rate at which a
 * flood's sources add to it. */
FF_INLINE void model_predict(const ff_physics *physics, const real *data, const vec slope[PRIMITIVES],
                             real added, real span, real value[PRIMITIVES]);
#ifdef FF_PREDICTS
enum { PREDICTS = 1 };
#else
enum { PREDICTS = 0 };
FF_INLINE void model_predict(const ff_physics *physics, const real *data, const vec slope[PRIMITIVES],
                             real added, real span,
                             real value[PRIMITIVES]) // NOLINT(readability-non-const-parameter)
{
    (void)physics, (void)data, (void)slope, (void)added, (void)span, (void)value;
}
#endif

/* Where a cell can offer `value` at a face and stay physical. */
FF_INLINE mask model_is_physical(const real center[PRIMITIVES], const real value[PRIMITIVES]);

FF_INLINE face_flux model_flux(const ff_physics *physics, const face_frame *frame, const face_side *left,
                               const face_side *right);

/* For the faces that model_flux leaves to it, by giving them a negative speed. */
FF_INLINE face_flux model_rough_flux(const ff_physics *physics, const face_frame *frame,
                                     const face_side *left, const face_side *right);

FF_INLINE mask flux_is_rough(real speed)
{
    return ROUGH ? speed < 0 : NOWHERE;
}

FF_INLINE face_flux model_boundary_flux(const ff_physics *physics, int type, const prescribed_data *inputs,
                                        const face_frame *frame, const face_side *inside);

/* Changes what a forward step adds to a cell so that a steady run converges sooner, keeping its zeros, and
 * brings the auxiliary fields one step on. Returns the eighth power of the cell's Mach number, whose mean
 * gives the next step's `beta_cutoff`. */
FF_INLINE real model_precondition(const ff_physics *physics, const cell_damping *cell,
                                  const real state[STATES], real step[STATES], real *auxiliary);

/* Adds `factor` times the source term, which is per unit of volume and time. */
FF_INLINE void model_source(const ff_physics *physics, const source_cell *cell, real factor,
                            real sum[STATES]);

/* Adds its effect over dt to `after`, the cell's state advanced by the fluxes alone. A stiff one does so
 * implicitly. */
FF_INLINE void model_integrate_source(const ff_physics *physics, const source_cell *cell, real dt,
                                      real after[STATES]);

/* If STAGGERED: sets all states but the first, from the cell's sums per unit of volume. */
FF_INLINE void model_gather(const real sums[FLUXED], real after[STATES]);
#ifndef FF_STAGGERED
FF_INLINE void model_gather(const real sums[FLUXED],
                            real after[STATES]) // NOLINT(readability-non-const-parameter)
{
    (void)sums, (void)after;
}
#endif

/* How fast the source term pulls each primitive back, per unit of time; at least 0. It shortens an explicit
 * step, and stands on the diagonal of an implicit one. Only with SOURCE_GRADIENTS; `rates` start as zeros. */
FF_INLINE void model_source_rates(const ff_physics *physics, const source_cell *cell, real rates[PRIMITIVES]);

/* Only in axisymmetric flow. `coefficients` are the cell's, and `gradients` are there if the model is
 * DIFFUSIVE. */
FF_INLINE hoop_load model_hoop(const ff_physics *physics, const real value[PRIMITIVES], const real *data,
                               const real *gradients, const real *coefficients);

/* Shortens a stable step in which the deck's sources add this much of the first state per unit of volume and
 * time. */
FF_INLINE real model_source_dt(const ff_physics *physics, real volume, real added, real dt);

/* FF_FAULT_NONE, or the model's code for what is wrong with a finite state. */
FF_INLINE real model_fault(const real state[STATES]);

/* Brings the auxiliary fields up to date with the state. Doing it twice changes nothing. It sees no `data`.
 */
FF_INLINE void model_update_auxiliary(const ff_physics *physics, double time, cell_view *cell);

/* `out` starts as zeros; a scalar field sets out[0]. */
FF_INLINE void model_field(const ff_physics *physics, int field, const cell_view *cell, real out[3]);

/* In single precision a face holds two floats in the place of each datum, which come to a frame as its `data`
 * and their `rest`. This finds them, in double precision. */
FF_INLINE void model_halve_face_datum(int k, real datum, real halves[2]);
#ifndef FF_FLOODS
FF_INLINE void model_halve_face_datum(int k, real datum, real halves[2])
{
    (void)k;
    halves[0] = datum, halves[1] = to_real(0.0);
}
#endif

/* Nothing crosses the face. */
FF_INLINE face_flux no_flux(double speed)
{
    face_flux flux;
    FOR_EACH (side, FLUX_SIDES)
        FOR_EACH (k, FLUXED)
            flux.across[side][k] = to_real(0.0);
    flux.kept = to_real(0.0);
    flux.speed = to_real(speed);
    FOR_EACH (k, SURFACE_VALUES)
        flux.surface[k] = to_real(0.0);
    return flux;
}

/* Between two cells. */
FF_INLINE face_flux choose_face_flux(mask condition, const face_flux *a, const face_flux *b)
{
    face_flux flux = no_flux(0);
    FOR_EACH (side, FLUX_SIDES)
        FOR_EACH (k, FLUXED)
            flux.across[side][k] = choose(condition, a->across[side][k], b->across[side][k]);
    flux.speed = choose(condition, a->speed, b->speed);
    flux.kept = STAGGERED ? choose(condition, a->kept, b->kept) : flux.kept;
    return flux;
}
