/* The reconstruction of shallow water on rough ground. There the level and the bed are each limited by their
 * own neighbours, and the depth is what lies between them. So a lake stays flat, and no crest is raised or
 * lowered. */
#pragma once

#include "solver/models/water/state.h"
#include "solver/physics/model.h"

enum { FITTED_BED = DEPTH }; /* the fit takes the bed in place of the depth */

/* Near a shore or a bore, or where the bed varies by over 2% of the depth. On a level bed the extremes of the
 * depth and of the level lie the bed's height apart. */
FF_INLINE mask model_is_rough(const cell_surroundings *cell)
{
    real depth = cell->value[DEPTH], bed = cell->value[LEVEL] - depth;
    real relief = real_abs(cell->least[LEVEL] - cell->least[DEPTH] - bed) +
                  real_abs(cell->greatest[LEVEL] - cell->greatest[DEPTH] - bed);
    return (depth > 0) &
           ((relief > 0.02 * depth) | (cell->greatest[DEPTH] - cell->least[DEPTH] > 0.75 * depth));
}

/* The level of a bank that is next to dry says nothing of the surface. The velocity of a neighbour on higher
 * ground counts by its depth: with little energy it can be fast, and would drive the deeper water's slope. */
FF_INLINE void model_refitted(const real value[PRIMITIVES], real neighbour[PRIMITIVES])
{
    mask dry = neighbour[DEPTH] <= WATER_FILM + 0.02 * value[DEPTH];
    real bed = neighbour[LEVEL] - neighbour[DEPTH], reached = real_max(neighbour[DEPTH], value[LEVEL] - bed);
    real weight = choose(dry, 0.0, real_min(reached * inverse(value[DEPTH] + WATER_NEXT_TO_NOTHING), 1.0));
    neighbour[FITTED_BED] = bed;
    neighbour[LEVEL] = choose(dry & (neighbour[LEVEL] > value[LEVEL]), value[LEVEL], neighbour[LEVEL]);
    FOR_EACH (a, AXES)
        neighbour[VELOCITY + a] =
            value[VELOCITY + a] + weight * (neighbour[VELOCITY + a] - value[VELOCITY + a]);
}

FF_INLINE real range_of(const cell_surroundings *cell, int fitted)
{
    return cell->greatest[fitted] - cell->least[fitted];
}

/* How far a slope carries a value up and down, to the faces. */
typedef struct {
    real up, down;
} excursion;

/* Offsets add up to nothing. Where they do not, the rest stands for a boundary that they leave out. */
FF_INLINE excursion excursion_of(const cell_surroundings *cell, vec slope, bool with_rest)
{
    excursion most = {to_real(0.0), to_real(0.0)};
    real rest = to_real(0.0);
    FOR_EACH_OFFSET(cell, {
        real change = dot(slope, offset);
        most.up = real_max(change, most.up);
        most.down = real_max(-change, most.down);
        rest = rest + change;
    })
    most.down = with_rest ? real_max(rest, most.down) : most.down;
    return most;
}

/* 1 for a sheet, whose surface follows its bed, and 0 for a lake. */
FF_INLINE real follows_bed(const cell_surroundings *cell, vec bed)
{
    vec surface = cell->gradient[LEVEL], apart = minus(surface, bed);
    return ramp(2 - (4 * dot(apart, apart) + 2 * WATER_NEXT_TO_NOTHING) *
                        inverse(dot(surface, surface) + WATER_NEXT_TO_NOTHING));
}

/* Across a sill or a brink the flow jumps, and a slope fitted to that feeds ripples or chokes a weir. Such a
 * step is the part of the bed's range that its slope does not account for. The order falls to 1 as that grows
 * from a quarter of the depth to half of it. */
FF_INLINE real step_height(const cell_surroundings *cell, vec bed)
{
    excursion sloped = excursion_of(cell, bed, false);
    return 4 * (range_of(cell, FITTED_BED) - 2 * (sloped.up + sloped.down));
}

FF_INLINE real share_within(real room, real reach)
{
    return choose(reach > room, room * inverse(reach + WATER_NEXT_TO_NOTHING), 1.0);
}

/* A sheet keeps its slopes at steps, and its depth within the neighbours'. Over an uneven bed every face
 * keeps 70% of the depth: with less, the slope would speed up water that is slow to leave. On an even
 * bed a sheet gives up only its depth's slope for that, or the bed would turn into steps; but not above a
 * Froude number of 3 to 4, where little friction is left to take up the error. Depths within a
 * thousandth of the range count as in it, as in model_flux, so that smooth water returns early. */
FF_INLINE void model_settle_slopes(const ff_physics *physics, const cell_surroundings *plain,
                                   const cell_surroundings *cell, real *slopes)
{
    real depth = cell->value[DEPTH];
    vec bed = vec_from(slopes + FITTED_BED * AXES), level = vec_from(slopes + LEVEL * AXES);
    real step = step_height(cell, bed), slack = 0.001 * depth;
    real room_up = plain->greatest[DEPTH] - depth + slack, room_down = depth - plain->least[DEPTH] + slack;
    real room = real_max(0.3 * depth, (1 - IN_PRECISION(1e-9, 1e-5)) * depth - range_of(cell, FITTED_BED));
    excursion deepening = excursion_of(cell, minus(level, bed), true);
    vec_put(minus(level, bed), slopes + DEPTH * AXES);
    mask uneven = (step > depth) | (deepening.up > room_up) | (deepening.down > real_min(room_down, room));
    if (!any(uneven))
        return;
    real sheet = follows_bed(cell, bed), per_depth = inverse(depth + WATER_NEXT_TO_NOTHING);
    real even = ramp(2 - step * per_depth), smooth = real_max(sheet, even);
    vec velocity = vec_from(cell->value + VELOCITY);
    real held = even * ramp(2 - dot(velocity, velocity) * per_depth * (0.125 / physics->constants.gravity));
    excursion inner = excursion_of(cell, minus(level, bed), false);
    real within = real_min(share_within(room_up, inner.up), share_within(room_down, inner.down));
    real bounded = 1 - sheet * (1 - real_min(within, 1 - held * (1 - share_within(room, deepening.down))));
    real kept = smooth * share_within(room, smooth * bounded * deepening.down);
    vec cut = times(1 - bounded, minus(level, bed));
    FOR_EACH (a, AXES) {
        real *of_level = slopes + LEVEL * AXES + a, *of_depth = slopes + DEPTH * AXES + a;
        *of_level = choose(uneven, kept * (*of_level - cut.at[a]), *of_level);
        *of_depth = choose(uneven, kept * (*of_depth - cut.at[a]), *of_depth);
    }
    FOR_EACH (k, AXES * AXES)
        slopes[VELOCITY * AXES + k] = choose(uneven, smooth, 1.0) * slopes[VELOCITY * AXES + k];
}
