/* MUSCL reconstruction: a Green-Gauss or least-squares gradient, its limiter, and the values it gives at a
 * face. */
#pragma once

#include <assert.h>

#include "solver/physics/datum.h"
#include "solver/physics/limiter.h"

/* A cell's slopes are its limited gradients, [primitive][axis]. A diffusive model needs the gradients as they
 * are, so there each primitive's limit follows them instead. Any coefficients and the shock sensor come last.
 */
enum {
    GRADIENTS = FITTED * AXES,
    LIMITS = DIFFUSIVE * GRADIENTS,
    FIRST_COEFFICIENT = GRADIENTS + DIFFUSIVE * PRIMITIVES,
    SLOPES = FIRST_COEFFICIENT + COEFFICIENTS + SENSES_SHOCKS,
    /* In 2D the cells around a tile are few, so it finds their slopes again rather than read them from
     * memory. In 3D they outnumber its own, so slopes take a pass of their own. So they do for a source term.
     */
    FUSED = AXES == 2 && !SOURCE_GRADIENTS,
    /* A GPU's tile has room for a copy of them only as floats, and without a diffusive model's limits. */
    HOLDS_SLOPES = FUSED || (SINGLE && LANES == 1 && !DIFFUSIVE)
};
static_assert(DIFFUSIVE || !SOURCE_GRADIENTS, "only a diffusive model keeps its gradients unlimited");
static_assert(SOURCE_GRADIENTS || COEFFICIENTS == 0, "only a pass of its own has a cell's data at hand");

FF_INLINE bool needs_slopes(const ff_physics *physics)
{
    return DIFFUSIVE || STAGGERED || physics->has_eddies || physics->numerics.order > 1 ||
           (SENSES_SHOCKS && physics->shock_sensor);
}

/* A cell is fitted plainly first. One that the model then finds rough is fitted again, to the model's values.
 */
typedef struct {
    vec gradient[PRIMITIVES];
    real own[PRIMITIVES], least[PRIMITIVES], greatest[PRIMITIVES];
    vector_spread spread; /* a vector has this in place of its components' extremes */
    bool again;
} slope_fit;

FF_INLINE slope_fit slope_fit_begin(const real value[PRIMITIVES], bool again)
{
    slope_fit fit;
    fit.again = again;
    fit.spread = spread_begin();
    FOR_EACH (p, PRIMITIVES)
        fit.own[p] = value[p];
    if (again)
        model_refitted(value, fit.own);
    FOR_EACH (p, PRIMITIVES) {
        fit.gradient[p] = vec_zero();
        fit.least[p] = fit.greatest[p] = fit.own[p];
    }
    return fit;
}

FF_INLINE void fitted_values(const slope_fit *fit, const real value[PRIMITIVES],
                             const real neighbour[PRIMITIVES], real fitted[PRIMITIVES])
{
    FOR_EACH (p, PRIMITIVES)
        fitted[p] = neighbour[p];
    values_rebase(value, fitted);
    if (fit->again || STAGGERED)
        model_refitted(value, fitted);
}

FF_INLINE vec vector_apart(const slope_fit *fit, const real fitted[PRIMITIVES])
{
    return minus(vec_from(fitted + HAS_VECTOR), vec_from(fit->own + HAS_VECTOR));
}

/* The cell itself with a weight of zero changes nothing, so short stencils may be padded with it. */
FF_INLINE void slope_fit_add(slope_fit *fit, const real value[PRIMITIVES], const real neighbour[PRIMITIVES],
                             vec weight)
{
    real fitted[PRIMITIVES];
    fitted_values(fit, value, neighbour, fitted);
    FOR_EACH (p, FITTED) {
        fit->gradient[p] = plus_times(fit->gradient[p], fitted[p] - fit->own[p], weight);
        if (!is_component(p)) {
            fit->least[p] = quick_min(fitted[p], fit->least[p]);
            fit->greatest[p] = quick_max(fitted[p], fit->greatest[p]);
        }
    }
    if (HAS_VECTOR)
        spread_add(&fit->spread, vector_apart(fit, fitted));
}

/* A rough cell is limited whatever the deck says. */
FF_INLINE bool slope_fit_is_limited(const ff_physics *physics, const slope_fit *fit)
{
    return physics->numerics.order > 1 && (fit->again || physics->numerics.limiter != FF_LIMITER_NONE);
}

/* A vector that is limited takes this second pass over the stencil. */
FF_INLINE void slope_fit_bound(slope_fit *fit, const real value[PRIMITIVES], const real neighbour[PRIMITIVES])
{
    real fitted[PRIMITIVES];
    fitted_values(fit, value, neighbour, fitted);
    spread_bound(&fit->spread, vector_apart(fit, fitted));
}

/* `offsets` lead from the centroid to each face's, and may be padded with zeros. A cell that has only
 * zeros is flat: it has a gradient, but no slope. */
FF_INLINE cell_surroundings slope_fit_around(const slope_fit *fit, const real value[PRIMITIVES],
                                             const vec *offsets, int faces, const double *beta_cutoff)
{
    cell_surroundings around = {value,       fit->gradient, fit->least, fit->greatest, offsets, faces,
                                beta_cutoff, NULL,          0};
    return around;
}

/* The share of each gradient that the limiter leaves. A vector's first place stands for it along its bend. */
FF_INLINE void limit_gradients(const ff_physics *physics, const slope_fit *fit,
                               const cell_surroundings *around, real share[PRIMITIVES])
{
    vec gradient[PRIMITIVES];
    real scale[PRIMITIVES], up[PRIMITIVES], down[PRIMITIVES];
    model_scales(physics, around->value, scale);
    FOR_EACH (p, FITTED) {
        gradient[p] =
            is_component(p) ? spread_gradient(&fit->spread, fit->gradient + HAS_VECTOR) : fit->gradient[p];
        up[p] = down[p] = to_real(0.0);
    }
    FOR_EACH_OFFSET(around, {
        FOR_EACH (p, FITTED) {
            real change = dot(gradient[p], offset);
            up[p] = quick_max(change, up[p]);
            down[p] = quick_min(change, down[p]);
}
})
    FOR_EACH (p, FITTED)
        share[p] = !is_component(p) ? limit_slope(&physics->numerics, fit->greatest[p] - fit->own[p], up[p],
                                                  fit->own[p] - fit->least[p], -down[p], scale[p])
                   : p == HAS_VECTOR ? limit_vector(&physics->numerics, &fit->spread, up[p], -down[p], scale[p])
                                     : share[HAS_VECTOR];
}

FF_INLINE void slope_fit_end(const ff_physics *physics, const slope_fit *fit, const cell_surroundings *around,
                             real slopes[SLOPES])
{
    real share[PRIMITIVES];
    FOR_EACH (p, FITTED)
        share[p] = to_real(physics->numerics.order == 1 ? 0.0 : 1.0);
    if (slope_fit_is_limited(physics, fit))
        limit_gradients(physics, fit, around, share);
    mask has_no_offsets = dot(around->offsets[0], around->offsets[0]) == 0;
    mask flat = model_is_empty(around->value) | has_no_offsets;
    FOR_EACH (p, FITTED)
        share[p] = choose(flat, 0.0, share[p]);
    if (SENSES_SHOCKS)
        slopes[SLOPES - 1] = model_sensor(physics, around, share);
    FOR_EACH (p, FITTED) {
        real limit = physics->gradients_only ? to_real(1.0) : share[p];
        vec_put(DIFFUSIVE ? fit->gradient[p] : times(limit, fit->gradient[p]), slopes + p * AXES);
        if (DIFFUSIVE)
            slopes[LIMITS + p] = limit;
    }
}

FF_INLINE void slope_refit_end(const ff_physics *physics, const slope_fit *refit,
                               const cell_surroundings *plain, real slopes[SLOPES])
{
    cell_surroundings around =
        slope_fit_around(refit, plain->value, plain->offsets, plain->faces, plain->beta_cutoff);
    around.more_offsets = plain->more_offsets;
    around.more_faces = plain->more_faces;
    slope_fit_end(physics, refit, &around, slopes);
    model_settle_slopes(physics, plain, &around, slopes);
}

/* The MUSCL-Hancock scheme takes its fluxes from the middle of the step, and so is of second order in one
 * stage (van Leer 1984, SIAM J. Sci. Stat. Comput. 5). */
FF_INLINE void predict_value(const ff_physics *physics, const real *data, const real slopes[SLOPES],
                             real added, real span, real value[PRIMITIVES])
{
    vec slope[PRIMITIVES];
    FOR_EACH (p, FITTED)
        slope[p] =
            DIFFUSIVE ? times(slopes[LIMITS + p], vec_from(slopes + p * AXES)) : vec_from(slopes + p * AXES);
    model_predict(physics, data, slope, added, span, value);
}

FF_INLINE face_side side_flat(const real value[PRIMITIVES])
{
    face_side side;
    side.offset = vec_zero();
    side.sensor = to_real(0.0);
    FOR_EACH (p, PRIMITIVES) {
        side.center[p] = side.face[p] = value[p];
        side.gradient[p] = vec_zero();
    }
    FOR_EACH (k, AT_LEAST_ONE(COEFFICIENTS))
        side.coefficient[k] = to_real(0.0);
    return side;
}

/* A state that would not be physical at the face falls back to first order there. */
FF_INLINE face_side side_sloped(const real value[PRIMITIVES], const real slopes[SLOPES], vec offset)
{
    face_side side = side_flat(value);
    side.offset = offset;
    side.sensor = SENSES_SHOCKS ? slopes[SLOPES - 1] : to_real(0.0);
    FOR_EACH (p, FITTED) {
        side.gradient[p] = vec_from(slopes + p * AXES);
        real change = dot(side.gradient[p], offset);
        side.face[p] = value[p] + (DIFFUSIVE ? slopes[LIMITS + p] * change : change);
    }
    FOR_EACH (k, COEFFICIENTS)
        side.coefficient[k] = slopes[FIRST_COEFFICIENT + k];
    mask physical = model_is_physical(value, side.face);
    if (any(unless(physical)))
        FOR_EACH (p, PRIMITIVES)
            side.face[p] = choose(physical, side.face[p], value[p]);
    return side;
}
