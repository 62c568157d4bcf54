/* The negative Spalart-Allmaras model, SA-neg (Allmaras, Johnson and Spalart 2012,
 * ICCFD7-1902), with the term f_t2 and without a trip. */
#pragma once

enum { TURBULENCE = 1, OWN_COEFFICIENTS = 0, NU_TILDE = 0 };

#include "solver/models/spalart_allmaras/tables.h"
#include "solver/models/turbulence/wall_law.h"

#define SA_CB1 0.1355
#define SA_CB2 0.622
#define SA_SIGMA (2.0 / 3)
#define SA_CW1 (SA_CB1 / (KARMAN * KARMAN) + (1 + SA_CB2) / SA_SIGMA)
#define SA_CW2 0.3
#define SA_CW3_TO_THE_SIXTH 64.0
#define SA_CV1_CUBED (7.1 * 7.1 * 7.1)
#define SA_CV2 0.7
#define SA_CV3 0.9
#define SA_CT3 1.2
#define SA_CT4 0.5
#define SA_CN1 16.0

FF_INLINE real cube(real x)
{
    return x * square(x);
}

FF_INLINE real sa_fv1(real chi)
{
    return cube(chi) * inverse(cube(chi) + SA_CV1_CUBED);
}

/* The chi that gives this ratio of eddy to molecular viscosity: Newton's method on a quartic, from above. */
FF_INLINE real sa_chi_of(real ratio)
{
    real chi = ratio + real_sqrt(real_sqrt(ratio * SA_CV1_CUBED));
    FF_KEEP_LOOP
    for (int round = 0; round < 7; round++)
        chi =
            chi - (cube(chi) * (chi - ratio) - ratio * SA_CV1_CUBED) / (square(chi) * (4 * chi - 3 * ratio));
    return chi;
}

FF_INLINE void closure_stream(const ff_physics *gas, const prescribed_data *inputs, gas_state stream,
                              real wall_distance, real *value)
{
    (void)wall_distance;
    real chi = is_prescribed(inputs, FF_INPUT_VISCOSITY_RATIO)
                   ? sa_chi_of(prescribed(inputs, FF_INPUT_VISCOSITY_RATIO))
                   : to_real(3.0);
    value[NU_TILDE] = chi * kinematic_viscosity(gas, stream);
}

FF_INLINE void closure_seed(real viscosity, real speed, real wall_distance, real *value)
{
    value[NU_TILDE] = value[NU_TILDE] + seed_layer_at(viscosity, speed, wall_distance).eddy_viscosity;
}

FF_INLINE real sa_eddy_viscosity(real chi, real viscosity)
{
    chi = real_max(chi, 0.0);
    return viscosity * chi * sa_fv1(chi);
}

/* From the geometric mean of chi, which lies halfway between the cells on the scale of the law of the wall.
 */
FF_INLINE real closure_between(real viscosity, const face_side *left, const face_side *right)
{
    real ours = real_max(left->center[DENSITY] * left->center[TURBULENT], 0.0);
    real theirs = real_max(right->center[DENSITY] * right->center[TURBULENT], 0.0);
    return sa_eddy_viscosity(real_sqrt(ours * theirs) * inverse(viscosity), viscosity);
}

FF_INLINE void closure_coefficients(const eddy_cell *cell, real *coefficients)
{
    real dynamic = cell->density * cell->value[NU_TILDE], chi = dynamic * inverse(cell->viscosity);
    coefficients[EDDY_VISCOSITY] = sa_eddy_viscosity(chi, cell->viscosity);
    real fn = to_real(1.0);
    if (any(chi < 0))
        fn = (SA_CN1 + cube(real_min(chi, 0.0))) / (SA_CN1 - cube(real_min(chi, 0.0)));
    coefficients[EDDY_DIFFUSIVITY] = (cell->viscosity + dynamic * fn) * inverse(cell->density);
}

FF_INLINE real closure_diffusivity(int t, real coefficient, const face_side *cell, const real *rises)
{
    return cell->center[DENSITY] * diffusivity_with(coefficient, SA_CB2 * rises[t]) * (1 / SA_SIGMA);
}

FF_INLINE real closure_carried(int t, const face_side *from, const face_side *to)
{
    (void)to;
    return from->center[TURBULENT + t];
}

/* The modified vorticity, kept above a tenth of the true one. */
FF_INLINE real sa_s_tilde(real vorticity, real s_bar)
{
    mask plain = s_bar >= -SA_CV2 * vorticity;
    real bent = vorticity * (SA_CV2 * SA_CV2 * vorticity + SA_CV3 * s_bar) /
                choose(plain, 1.0, (SA_CV3 - 2 * SA_CV2) * vorticity - s_bar);
    return vorticity + choose(plain, s_bar, bent);
}

FF_INLINE real sa_fw(real r)
{
    real g = r + SA_CW2 * (square(cube(r)) - r);
    return g * inverse_cube_root(
                   real_sqrt((square(cube(g)) + SA_CW3_TO_THE_SIXTH) * (1 / (1 + SA_CW3_TO_THE_SIXTH))));
}

/* Production less destruction, over nu tilde. */
FF_INLINE real sa_growth(const eddy_cell *cell, real nu_tilde)
{
    real vorticity = vorticity_magnitude(cell), per_distance_squared = inverse(square(cell->wall_distance));
    real positive = real_max(nu_tilde, 0.0), chi = positive * cell->density * inverse(cell->viscosity);
    real fv2 = 1 - chi * inverse(1 + chi * sa_fv1(chi));
    real mixing = positive * per_distance_squared * (1 / (KARMAN * KARMAN));
    real s_tilde = sa_s_tilde(vorticity, mixing * fv2);
    real r = mixing / (real_max(s_tilde, 0.1 * mixing) + REAL_MIN), ft2 = to_real(0.0);
    if (any(chi < 10))
        ft2 = choose(chi < 10, SA_CT3 * exponential(-SA_CT4 * square(chi)), 0.0);
    real growth =
        SA_CB1 * (1 - ft2) * s_tilde - (SA_CW1 * KARMAN * KARMAN * sa_fw(r) - SA_CB1 * ft2) * mixing;
    return choose(nu_tilde >= 0, growth,
                  SA_CB1 * (1 - SA_CT3) * vorticity + SA_CW1 * nu_tilde * per_distance_squared);
}

FF_INLINE void closure_sources(const eddy_cell *cell, real *sources)
{
    sources[NU_TILDE] = sa_growth(cell, cell->value[NU_TILDE]) * cell->value[NU_TILDE];
}

/* Of the two terms of the source's derivative, each where it damps (Spalart and Allmaras 1992, AIAA 92-0439).
 */
FF_INLINE void closure_rates(const eddy_cell *cell, real *rates)
{
    real growth = sa_growth(cell, cell->value[NU_TILDE]);
    real bending = (sa_growth(cell, cell->value[NU_TILDE] * (1 + 0x1p-10)) - growth) * 0x1p10;
    rates[NU_TILDE] = real_max(-growth, 0.0) + real_max(-bending, 0.0);
}

/* Nu tilde grows linearly from the wall, right through the buffer layer. */
FF_INLINE wall_layer closure_wall_layer(const ff_physics *gas, const wall_site *site)
{
    const wall_law law = {KARMAN, 8.1, 7.7};
    bridged_layer bridged = wall_law_bridge(gas, law, site);
    bridged.layer.coefficient[NU_TILDE] = bridged.viscosity;
    bridged.layer.by_law[NU_TILDE] =
        KARMAN * bridged.friction_velocity * site->height * real_sqrt(site->center_rt / site->wall_rt);
    return bridged.layer;
}

FF_INLINE void closure_sizes(const real *value, real viscosity, real speed, real *sizes)
{
    (void)speed;
    sizes[NU_TILDE] = real_abs(value[NU_TILDE]) + 10 * viscosity;
}

FF_INLINE real closure_field(int field, const eddy_cell *cell)
{
    real coefficients[COEFFICIENTS];
    closure_coefficients(cell, coefficients);
    return field == SA_FIELD_eddy_viscosity ? coefficients[EDDY_VISCOSITY]
           : field == SA_FIELD_nu_tilde     ? cell->value[NU_TILDE]
                                            : cell->wall_distance;
}

#include "solver/models/gas/residual_scales.h"
