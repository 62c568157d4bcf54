/* The limiters against the formulas of their papers, on seeded random data. */
#include "solver/physics/limiter.h"
#include "tests/mesh/support.h"
#include "tests/solver/draw.h"

enum { TRIALS = 20000 };

static const ff_numerics sharp = {.limiter = FF_LIMITER_BARTH_JESPERSEN};
static const ff_numerics smooth = {.limiter = FF_LIMITER_VENKATAKRISHNAN, .smoothing = 0.01};
static const ff_numerics unsmoothed = {.limiter = FF_LIMITER_VENKATAKRISHNAN};

/* Upwards, then downwards. */
typedef struct {
    double room[2], reach[2];
} slope;

static slope draw_slope(dice *seed)
{
    slope s;
    for (int i = 0; i < 2; i++) {
        s.room[i] = draw(seed, 0, 1) < 0.1 ? 0 : draw_size(seed, 1e-4, 1);
        s.reach[i] = draw_size(seed, 1e-4, 1);
    }
    return s;
}

static double limit(const ff_numerics *numerics, slope s, double unit)
{
    return limit_slope(numerics, unit * s.room[0], unit * s.reach[0], unit * s.room[1], unit * s.reach[1],
                       unit * unit);
}

static double venkatakrishnan(double room, double reach, double epsilon)
{
    return (room * room + epsilon * epsilon + 2 * reach * room) /
           (room * room + 2 * reach * reach + reach * room + epsilon * epsilon);
}

TEST(each_is_the_least_of_its_papers_values_and_one)
{
    dice seed = {{1}};
    for (int i = 0; i < TRIALS; i++) {
        slope s = draw_slope(&seed);
        assert_near(limit(&sharp, s, 1), fmin(1, fmin(s.room[0] / s.reach[0], s.room[1] / s.reach[1])),
                    1e-15);
        double up = venkatakrishnan(s.room[0], s.reach[0], 0.01);
        assert_near(limit(&smooth, s, 1), fmin(1, fmin(up, venkatakrishnan(s.room[1], s.reach[1], 0.01))),
                    1e-15);
    }
}

TEST(without_smoothing_no_face_leaves_the_range_of_the_neighbours)
{
    dice seed = {{2}};
    for (int i = 0; i < TRIALS; i++) {
        slope s = draw_slope(&seed);
        double kept = fmax(limit(&sharp, s, 1), limit(&unsmoothed, s, 1));
        for (int side = 0; side < 2; side++)
            assert_true(kept * s.reach[side] <= s.room[side] * (1 + 1e-15) + 1e-100);
    }
}

TEST(a_straight_line_and_a_constant_pass_whole)
{
    const ff_numerics *all[] = {&sharp, &smooth, &unsmoothed};
    for (int i = 0; i < FF_LENGTH(all); i++) {
        assert_near(limit(all[i], (slope){{2, 2}, {1, 1}}, 0.3), 1, 1e-15);
        assert_near(limit(all[i], (slope){{0, 0}, {0, 0}}, 1), 1, 1e-15);
    }
}

TEST(smoothing_spares_a_small_extreme_and_not_a_large_one)
{
    assert_true(limit(&smooth, (slope){{0, 4e-4}, {1e-4, 1e-4}}, 1) > 0.999);
    assert_true(limit(&smooth, (slope){{0, 4}, {1, 1}}, 1) < 0.001);
}

TEST(the_unit_of_measure_does_not_matter)
{
    dice seed = {{3}};
    for (int i = 0; i < TRIALS; i++) {
        slope s = draw_slope(&seed);
        double unit = draw_size(&seed, 1e-40, 1e40);
        assert_near(limit(&sharp, s, unit), limit(&sharp, s, 1), 1e-14);
        assert_near(limit(&smooth, s, unit), limit(&smooth, s, 1), 1e-14);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_is_the_least_of_its_papers_values_and_one),
        cmocka_unit_test(without_smoothing_no_face_leaves_the_range_of_the_neighbours),
        cmocka_unit_test(a_straight_line_and_a_constant_pass_whole),
        cmocka_unit_test(smoothing_spares_a_small_extreme_and_not_a_large_one),
        cmocka_unit_test(the_unit_of_measure_does_not_matter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
