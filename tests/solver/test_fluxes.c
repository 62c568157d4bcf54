/* What every Riemann solver for a gas must do, on seeded random states. */
#include "solver/models/gas/euler.h"
#include "tests/mesh/support.h"
#include "tests/solver/draw.h"

enum { TRIALS = 5000 };
static const double ratio_of_heats = 1.4;

typedef struct {
    dice seed;
    ff_physics gas;
    gas_state left, right;
    vec n;
    double sensor;
} trial;

static vec draw_direction(dice *seed)
{
    vec v;
    for (int a = 0; a < AXES; a++)
        v.at[a] = draw(seed, -1, 1);
    return times(1 / sqrt(dot(v, v)), v);
}

static double sound_of(gas_state gas)
{
    return sqrt(ratio_of_heats * gas.pressure / gas.density);
}

static gas_state draw_state(dice *seed)
{
    gas_state gas = {.density = draw_size(seed, 1e-2, 1e2)};
    gas.pressure = draw_size(seed, 1e-2, 1e2);
    double speed = draw_size(seed, 1e-2, 5) * sound_of(gas);
    gas.velocity = times(speed, draw_direction(seed));
    return gas;
}

static void for_each_trial(void (*check)(trial *), bool low_mach)
{
    for (int flux = 0; flux < GAS_FLUX_COUNT; flux++) {
        ff_numerics numerics = {.flux = flux, .low_mach = low_mach};
        trial t = {.seed = {{1, 2, 3}},
                   .gas = physics_of(&(ff_constants){.gamma = ratio_of_heats}, &numerics)};
        for (int i = 0; i < TRIALS; i++) {
            t.left = draw_state(&t.seed);
            t.right = draw_state(&t.seed);
            t.n = draw_direction(&t.seed);
            t.sensor = ramp(draw(&t.seed, -1, 2)) - (i % 2) * SENSOR_CORRECTED;
            check(&t);
        }
    }
}

static face_frame frame_of(vec n)
{
    static const double unslowed = 1;
    return (face_frame){.normal = n, .beta_cutoff = &unslowed};
}

static gas_flux flux_of(const trial *t, gas_state left, gas_state right, vec n)
{
    double speed;
    face_frame frame = frame_of(n);
    return flux_between(&t->gas, left, right, &frame, t->sensor, 0, &speed);
}

static gas_flux amounts_in(gas_state gas)
{
    double energy = gas.pressure / (ratio_of_heats - 1) + gas.density * dot(gas.velocity, gas.velocity) / 2;
    return (gas_flux){gas.density, times(gas.density, gas.velocity), energy};
}

static gas_flux euler_flux(gas_state gas, vec n)
{
    double normal = dot(gas.velocity, n);
    return (gas_flux){gas.density * normal,
                      plus_times(times(gas.density * normal, gas.velocity), gas.pressure, n),
                      (amounts_in(gas).energy + gas.pressure) * normal};
}

static gas_flux scaled(double factor, gas_flux flux)
{
    return (gas_flux){factor * flux.mass, times(factor, flux.momentum), factor * flux.energy};
}

static double top_speed(const trial *t)
{
    return fmax(sound_of(t->left) + sqrt(dot(t->left.velocity, t->left.velocity)),
                sound_of(t->right) + sqrt(dot(t->right.velocity, t->right.velocity)));
}

static void assert_same_flux(const trial *t, gas_flux found, gas_flux expected)
{
    double speed = top_speed(t), tolerance = 1e-14 * fmax(t->left.density, t->right.density) * speed;
    assert_near(found.mass, expected.mass, tolerance);
    for (int a = 0; a < AXES; a++)
        assert_near(found.momentum.at[a], expected.momentum.at[a], tolerance * speed);
    assert_near(found.energy, expected.energy, 4 * tolerance * speed * speed);
}

static void check_consistent(trial *t)
{
    t->right = t->left;
    assert_same_flux(t, flux_of(t, t->left, t->right, t->n), euler_flux(t->left, t->n));
}

TEST(equal_states_give_the_flux_of_the_equations)
{
    for_each_trial(check_consistent, false);
    for_each_trial(check_consistent, true);
}

static void check_conservative(trial *t)
{
    assert_same_flux(t, flux_of(t, t->left, t->right, t->n),
                     scaled(-1, flux_of(t, t->right, t->left, times(-1, t->n))));
}

TEST(what_leaves_one_side_enters_the_other)
{
    for_each_trial(check_conservative, false);
    for_each_trial(check_conservative, true);
}

/* Two reflections make any rotation. */
static vec rotated(vec v, const vec mirrors[2])
{
    for (int i = 0; i < 2; i++)
        v = plus_times(v, -2 * dot(v, mirrors[i]), mirrors[i]);
    return v;
}

static void check_rotation(trial *t)
{
    vec mirrors[2];
    for (int i = 0; i < 2; i++)
        mirrors[i] = draw_direction(&t->seed);
    gas_flux expected = flux_of(t, t->left, t->right, t->n);
    expected.momentum = rotated(expected.momentum, mirrors);
    t->left.velocity = rotated(t->left.velocity, mirrors);
    t->right.velocity = rotated(t->right.velocity, mirrors);
    assert_same_flux(t, flux_of(t, t->left, t->right, rotated(t->n, mirrors)), expected);
}

TEST(a_rotated_problem_has_the_rotated_flux)
{
    for_each_trial(check_rotation, false);
    for_each_trial(check_rotation, true);
}

static void check_upwind(trial *t)
{
    if (t->gas.numerics.flux == GAS_FLUX_rusanov)
        return;
    double speed = 4 * top_speed(t);
    t->left.velocity = plus_times(t->left.velocity, speed, t->n);
    t->right.velocity = plus_times(t->right.velocity, speed, t->n);
    assert_same_flux(t, flux_of(t, t->left, t->right, t->n), euler_flux(t->left, t->n));
}

TEST(supersonic_flow_takes_nothing_from_downstream)
{
    for_each_trial(check_upwind, false);
}

static void check_contact(trial *t)
{
    if (t->gas.numerics.flux == GAS_FLUX_hll || t->gas.numerics.flux == GAS_FLUX_rusanov)
        return;
    t->sensor = 0;
    double drift = dot(t->left.velocity, t->n);
    t->right.pressure = t->left.pressure;
    t->right.velocity = plus_times(tangential(t->right.velocity, t->n), drift, t->n);
    assert_same_flux(t, flux_of(t, t->left, t->right, t->n),
                     euler_flux(drift > 0 ? t->left : t->right, t->n));
}

TEST(fluxes_of_three_waves_carry_a_contact_with_shear_exactly)
{
    for_each_trial(check_contact, false);
}

/* One step of first order in the left cell, whose other neighbour has the same state. */
static void check_positive(trial *t)
{
    double speed;
    face_frame frame = frame_of(t->n);
    gas_flux out = flux_between(&t->gas, t->left, t->right, &frame, t->sensor, 0, &speed);
    gas_flux net = flux_sum(euler_flux(t->left, t->n), scaled(-1, out));
    gas_flux after = flux_sum(amounts_in(t->left), scaled(0.4 / speed, net));
    assert_true(after.mass > 0);
    assert_true(after.energy > dot(after.momentum, after.momentum) / (2 * after.mass));
}

TEST(a_short_step_keeps_density_and_pressure_positive)
{
    for_each_trial(check_positive, false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(equal_states_give_the_flux_of_the_equations),
        cmocka_unit_test(what_leaves_one_side_enters_the_other),
        cmocka_unit_test(a_rotated_problem_has_the_rotated_flux),
        cmocka_unit_test(supersonic_flow_takes_nothing_from_downstream),
        cmocka_unit_test(fluxes_of_three_waves_carry_a_contact_with_shear_exactly),
        cmocka_unit_test(a_short_step_keeps_density_and_pressure_positive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
