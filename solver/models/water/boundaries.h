/* Boundary conditions for shallow water. Each gives the flux less the inside's hydrostatic force, and its
 * fastest wave. An open one finds the water on the face from the Riemann invariant u + 2c that leaves. */
#pragma once

#include "solver/models/water/fluxes.h"
#include "solver/models/water/section.h"
#include "solver/physics/datum.h"

typedef struct {
    const ff_physics *water;
    const prescribed_data *inputs;
    water_side inside; /* at the face */
    real level;        /* at the face */
    const face_side *cell;
    const face_frame *frame;
    vec n; /* out of the domain */
} water_boundary;

/* Each scheme has its own, by the height of the water over the face's lowest point. The conditions see a
 * rectangle of that height, with this conveyance for each metre, which fills this share of the face's length.
 */
FF_INLINE real face_conveyance(const water_boundary *boundary, real height);
FF_INLINE real face_fill(const water_boundary *boundary, real height);

FF_INLINE water_flux boundary_wall(const water_boundary *boundary, real *speed)
{
    water_side inside = boundary->inside;
    *speed = fastest_wave(inside);
    water_flux flux = {to_real(0.0),
                       times(inside.depth * inside.normal * (inside.normal + *speed), boundary->n)};
    return flux;
}

FF_INLINE real prescribed_level(const water_boundary *boundary, int input)
{
    return over_datum(boundary->cell->center, prescribed_wide(boundary->inputs, input));
}

/* The depth at the face if the surface stood at `level`. */
FF_INLINE real depth_below(const water_boundary *boundary, real level)
{
    return real_max(boundary->inside.depth + (level - boundary->level), 0.0);
}

FF_INLINE real celerity_at(const water_boundary *boundary, real depth)
{
    return real_sqrt(boundary->water->constants.gravity * depth);
}

/* The rise of the celerity at which the water leaves at critical depth, or 0 if it is faster already. */
FF_INLINE real critical_rise(const water_boundary *boundary)
{
    return real_min((boundary->inside.normal - boundary->inside.celerity) * (1.0 / 3), 0.0);
}

/* Water leaves with a celerity that exceeds the inside's by `rise`, but no faster than critical unless it
 * came so. Against inflow this is a wall. */
FF_INLINE water_flux leaving_with(const water_boundary *boundary, real rise, real *speed)
{
    const ff_physics *water = boundary->water;
    water_side inside = boundary->inside;
    water_flux wall = boundary_wall(boundary, speed);
    rise = real_max(rise, critical_rise(boundary));
    real normal = inside.normal - 2 * rise;
    real depth =
        real_max(inside.depth + rise * (2 * inside.celerity + rise) * (1 / water->constants.gravity), 0.0);
    mask leaves = (normal > 0) & (inside.celerity + rise > 0);
    real leaving = choose(leaves, depth * normal, 0.0);
    mask held = (inside.normal >= inside.celerity) & (leaving >= inside.depth * inside.normal);
    vec momentum = plus_times(times(leaving, inside.velocity),
                              hydrostatic_force(water, depth) - hydrostatic_force(water, inside.depth) -
                                  2 * rise * leaving,
                              boundary->n);
    water_flux flux = {leaving, choose_vec(leaves, momentum, wall.momentum)};
    /* A jump too weak to run upstream is swept out. */
    flux.volume = choose(held, inside.depth * inside.normal, flux.volume);
    flux.momentum = choose_vec(held, times(flux.volume, inside.velocity), flux.momentum);
    return flux;
}

FF_INLINE water_flux boundary_overfall(const water_boundary *boundary, real *speed)
{
    return leaving_with(boundary, critical_rise(boundary), speed);
}

/* A sheet that is thinner than its fall across the cell knows nothing of the valley, and keeps the slope that
 * its bed and its surface share. */
FF_INLINE real slope_of_sheet(const water_boundary *boundary, vec heading)
{
    const face_side *cell = boundary->cell;
    real surface = -dot(cell->gradient[LEVEL], heading), bed = surface + dot(cell->gradient[DEPTH], heading);
    real fall = 2 * surface * dot(cell->offset, boundary->n);
    return real_min(surface, bed) * ramp(2 * fall / (boundary->inside.depth + WATER_FILM) - 1);
}

/* Manning's velocity, in the direction that the water has: so a flow along the edge stays. Water with under
 * half that speed is held up by something, and turns outwards. */
FF_INLINE real normal_flow_rise(const water_boundary *boundary, real slope, bool with_sheets)
{
    water_side inside = boundary->inside;
    real speed = real_sqrt(dot(inside.velocity, inside.velocity) + WATER_NEXT_TO_NOTHING);
    vec heading = times(1 / speed, inside.velocity);
    if (with_sheets)
        slope = real_max(slope, slope_of_sheet(boundary, heading));
    real depth = real_max(inside.depth, WATER_FILM);
    real manning = real_sqrt(slope) * face_conveyance(boundary, depth) / depth;
    real outwards = dot(heading, boundary->n);
    outwards = outwards + (1 - outwards) * ramp(1 - 2 * speed / (manning + WATER_NEXT_TO_NOTHING));
    real froude = manning * real_max(outwards, 0.0) / celerity_at(boundary, depth);
    return (inside.normal - froude * inside.celerity) / (2 + froude);
}

/* Waves run out into a sea, whose invariant u - 2c comes in. On land, or where the sea is too low to hold it
 * back, the flow is uniform. It falls over a brink where the ground has no slope to carry it on. */
FF_INLINE water_flux boundary_outflow(const water_boundary *boundary, real *speed)
{
    water_side inside = boundary->inside;
    bool stated = is_prescribed(boundary->inputs, FF_INPUT_SLOPE);
    real slope = prescribed(boundary->inputs, stated ? (int)FF_INPUT_SLOPE : (int)END_SLOPE);
    real rise = normal_flow_rise(boundary, real_max(slope, 0.0), !stated);
    if (!stated) {
        mask endless = slope == END_ENDLESS; /* then the cell itself lies beyond */
        real sea = prescribed_level(boundary, END_SEA);
        real far =
            celerity_at(boundary, depth_below(boundary, choose(endless, boundary->cell->center[LEVEL], sea)));
        real current = choose(endless, dot(vec_from(boundary->cell->center + VELOCITY), boundary->n), 0.0);
        real into_sea = 0.25 * (inside.normal - current) + 0.5 * (far - inside.celerity);
        rise = choose(slope > 0, rise, critical_rise(boundary));
        rise = choose(sea > IN_PRECISION(END_NO_SEA, -REAL_MAX), real_max(into_sea, rise),
                      choose(slope == END_RISING, 0.5 * inside.normal, rise));
        rise = choose(endless, into_sea, rise);
        rise = choose((inside.normal >= inside.celerity) & (slope != END_RISING), 0.0, rise);
    }
    return leaving_with(boundary, rise, speed);
}

/* With the water at a row's stage: its celerity, and by how much it would leave faster than the rating
 * allows. */
FF_INLINE real rating_excess(const water_boundary *boundary, real row, real *celerity)
{
    const prescribed_data *inputs = boundary->inputs;
    int32_t index[LANES];
    FOR_EACH (i, LANES)
        index[i] = SECTION_RATED + (int32_t)lane(row, i);
    real over_bed = stage_of_row(row) - prescribed(inputs, END_HEIGHT);
    real discharge = gather(inputs->pool + inputs->locations[END_SECTION].offset, index) *
                     face_conveyance(boundary, over_bed);
    real depth =
        depth_below(boundary, over_bed + (boundary->cell->center[LEVEL] - boundary->cell->center[DEPTH]));
    *celerity = celerity_at(boundary, depth);
    return boundary->inside.normal + 2 * (boundary->inside.celerity - *celerity) -
           discharge / (depth + WATER_FILM);
}

/* Each face passes its share by conveyance of the table's discharge at its own level. That level is found by
 * bisection, since a flat rating would make an explicit one ring. */
FF_INLINE water_flux boundary_rating(const water_boundary *boundary, real *speed)
{
    real row = to_real(0.0), low = to_real(0.0), high = to_real(0.0);
    real low_excess = to_real(REAL_MIN), high_excess = to_real(-1.0);
    FF_KEEP_LOOP
    for (int stride = SECTION_ROWS / 2; stride > 0; stride /= 2) {
        real celerity, excess = rating_excess(boundary, row + stride, &celerity);
        mask higher = excess > 0;
        row = choose(higher, row + stride, row);
        low = choose(higher, celerity, low);
        low_excess = choose(higher, excess, low_excess);
        high = choose(higher, high, celerity);
        high_excess = choose(higher, high_excess, excess);
    }
    real celerity = low + (high - low) * low_excess / (low_excess - high_excess);
    return leaving_with(boundary, celerity - boundary->inside.celerity, speed);
}

FF_INLINE real critical_depth(const water_boundary *boundary, real discharge)
{
    real cubed = square(discharge) * (1 / boundary->water->constants.gravity) + REAL_MIN;
    return cubed * square(inverse_cube_root(cubed));
}

/* A level that begins above the water inside is a dam that has just gone. The sea is taken to go on at that
 * depth for a hundred depths, so until a wave has been there and back it gives a dam break's discharge at
 * most (Ritter 1892). In as long again that grows to a weir's. A flow that is already there goes on. */
FF_INLINE real opening_discharge(const water_boundary *boundary, real depth, real celerity)
{
    const double dam_break = 8.0 / 27, weir = 0.5443310539518175;
    real opened = ramp(boundary->inputs->age * celerity / (200 * depth + WATER_NEXT_TO_NOTHING) - 1);
    return real_max((dam_break + (weir - dam_break) * opened) * depth * celerity,
                    -boundary->inside.depth * boundary->inside.normal);
}

/* Water enters from rest, so its surface drops by the velocity head, down to critical depth. */
FF_INLINE void enter_from_rest(const water_boundary *boundary, real still, real *depth, real *normal)
{
    real invariant =
        real_min(real_max(*normal + 2 * still, 0.816496580927726 * still), 2 * still); /* root(2/3) */
    real speed = (2 * real_sqrt(3 * square(still) - 0.5 * square(invariant)) - invariant) * (1.0 / 3);
    real lowered = real_max(*depth - square(speed) * (0.5 / boundary->water->constants.gravity), 0.0);
    real most = opening_discharge(boundary, *depth, still);
    mask enters = *normal<0, held = speed * lowered> most;
    lowered = choose(
        held, real_max(real_min(boundary->inside.depth, lowered), critical_depth(boundary, most)), lowered);
    *normal = choose(enters, choose(held, -most / lowered, -speed), *normal);
    *depth = choose(enters, lowered, *depth);
}

/* Water leaves against the level. A static one holds the surface itself also where water enters. */
FF_INLINE water_flux boundary_level(const water_boundary *boundary, real *speed)
{
    water_side inside = boundary->inside;
    real depth = depth_below(boundary, prescribed_level(boundary, FF_INPUT_LEVEL)),
         still = celerity_at(boundary, depth);
    real normal = inside.normal + 2 * (inside.celerity - still);
    if (!is_prescribed(boundary->inputs, END_STATIC))
        enter_from_rest(boundary, still, &depth, &normal);
    water_side outside = water_side_of(boundary->water, depth, vec_zero(), boundary->n);
    outside.normal = real_max(normal, -outside.celerity);
    vec along = choose_vec(outside.normal > 0, tangential(inside.velocity, boundary->n), vec_zero());
    outside.velocity = plus_times(along, outside.normal, boundary->n);
    *speed = real_max(fastest_wave(inside), fastest_wave(outside));
    return flux_hllc(boundary->water, inside, outside, boundary->n);
}

/* The row, with its fraction, at which a column that rises reaches a value. */
FF_INLINE double row_reaching(const double *column, double value)
{
    int row = 0;
    FF_KEEP_LOOP
    for (int stride = SECTION_ROWS / 2; stride > 0; stride /= 2)
        row += row + stride < SECTION_ROWS - 1 && column[row + stride] <= value ? stride : 0;
    return row + (value - column[row]) / (column[row + 1] - column[row]);
}

/* A face's conveyance over the mean, at one level for all: that in the lowest cell, or the critical one if it
 * is higher. The shares at the rows on either side each add up to the whole, and so does their blend. */
FF_INLINE real share_of_river(const water_boundary *boundary, double mean_inflow)
{
    const prescribed_data *inputs = boundary->inputs;
    const double *table = inputs->pool + inputs->locations[END_SECTION].offset;
    real at = real_max(row_reaching(table + SECTION_GAUGED, *inputs->gauged),
                       row_reaching(table + SECTION_CRITICAL, mean_inflow));
    double place = lane(real_min(real_max(at, 0.0), SECTION_ROWS - 2.0), 0);
    int row = (int)place;
    real share = to_real(0.0);
    FF_KEEP_LOOP
    for (int next = 0; next < 2; next++) {
        real depth = stage_of_row(to_real((double)(row + next))) - prescribed(inputs, END_HEIGHT);
        double weight = (next ? place - row : 1 - (place - row)) / table[SECTION_CONVEYANCE + row + next];
        share = share + weight * face_fill(boundary, depth) * face_conveyance(boundary, depth);
    }
    return share;
}

/* The input is per metre of boundary. It enters at the depth inside, or at critical depth if that is more. */
FF_INLINE water_flux boundary_discharge(const water_boundary *boundary, real *speed)
{
    const ff_physics *water = boundary->water;
    water_side inside = boundary->inside;
    real inflow = prescribed(boundary->inputs, FF_INPUT_DISCHARGE);
    if (is_prescribed(boundary->inputs, END_SECTION))
        inflow = inflow * share_of_river(boundary, lane(inflow, 0));
    real depth = real_max(inside.depth, critical_depth(boundary, inflow));
    real velocity = inflow / depth;
    *speed = real_max(fastest_wave(inside), velocity + real_sqrt(water->constants.gravity * depth));
    /* The last term is the sound wave's answer to a mismatch of discharge; it damps sloshing, as at a wall.
     */
    real force = inflow * velocity +
                 (hydrostatic_force(water, depth) - hydrostatic_force(water, inside.depth)) +
                 inside.celerity * (inside.depth * inside.normal + inflow);
    water_flux flux = {-inflow, times(force, boundary->n)};
    return flux;
}

FF_INLINE water_flux boundary_chosen(int type, const water_boundary *boundary, real *speed)
{
#define WATER_BOUNDARY_CASE(name, ...)                                                                       \
    if (type == WATER_BOUNDARY_##name)                                                                       \
        return boundary_##name(boundary, speed);
    WATER_BOUNDARIES(WATER_BOUNDARY_CASE)
    __builtin_unreachable();
}
