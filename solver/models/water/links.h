/* The discharge of culverts and pumps, on scalar lanes. Culverts follow Schall, Thompson, Zerges, Kilgore and
 * Morris 2012, Hydraulic Design of Highway Culverts (FHWA HDS-5). */
#pragma once

#include <math.h>

#include "solver/models/water/cell.h"

/* At a share of a table's span. */
FF_INLINE double barrel_table(const double table[FF_BARREL_ROWS], double share)
{
    double place = (share < 0 ? 0 : share < 1 ? share : 1) * (FF_BARREL_ROWS - 1);
    int row = place < FF_BARREL_ROWS - 2 ? (int)place : FF_BARREL_ROWS - 2;
    return table[row] + (place - row) * (table[row + 1] - table[row]);
}

/* The headwater over the invert that the inlet needs (appendix A). The barrel's slope counts less in a
 * trickle. */
FF_INLINE double inlet_control(const ff_barrel *barrel, double discharge, double fall)
{
    double head = discharge < barrel->submerging
                      ? barrel_table(barrel->inlet_head, sqrt(discharge / barrel->submerging))
                      : barrel->orifice_head + barrel->per_orifice * discharge * discharge;
    return head + barrel->slope_head * fall * fmin(2 * head / barrel->height, 1.0);
}

/* What the entry, the barrel's friction and the exit cost, with these depths at its two ends. */
FF_INLINE double barrel_losses(const ff_barrel *barrel, double gravity, double discharge, double in,
                               double out)
{
    double entry = discharge / (barrel_table(barrel->area, in / barrel->height) + 1e-100);
    double exit = discharge / (barrel_table(barrel->area, out / barrel->height) + 1e-100);
    double area = barrel_table(barrel->area, 0.5 * (in + out) / barrel->height) + 1e-50;
    double radius = area / (barrel_table(barrel->perimeter, 0.5 * (in + out) / barrel->height) + 1e-30);
    double per_root = lane(inverse_cube_root(to_real(radius)), 0),
           friction = barrel->manning * discharge / area * per_root * per_root;
    return (barrel->entry_loss * entry * entry + barrel->exit_loss * exit * exit) / (2 * gravity) +
           barrel->length * friction * friction;
}

/* The headwater over the outlet's invert that the barrel needs (section 3.1.4). HDS-5 takes it as full, with
 * the water at its outlet at least halfway from critical depth to the crown. That holds from a headwater of
 * about the barrel's height; below three quarters of it, the flow is that of an open channel. That goes by
 * the higher invert, of which the outlet's is `rise` over the inlet's. */
FF_INLINE double outlet_control(const ff_barrel *barrel, double gravity, double discharge, double headwater,
                                double tailwater, double rise)
{
    double critical = barrel_table(barrel->critical_depth, sqrt(discharge / barrel->submerging)),
           height = barrel->height;
    critical = discharge < barrel->submerging
                   ? critical
                   : fmin(critical * lane(power(to_real(discharge / barrel->submerging), 0.6), 0), height);
    double full = fmax(tailwater, 0.5 * (critical + height)) +
                  barrel_losses(barrel, gravity, discharge, height, height);
    double out = fmax(tailwater, critical),
           open = out + barrel_losses(barrel, gravity, discharge, fmin(headwater, height), fmin(out, height));
    return open + fmin(fmax(4 * (headwater - fmax(rise, 0.0)) / height - 3, 0.0), 1.0) * (full - open);
}

/* How far an end's level gives way for each m3/s: as a wave from its rim, and by what one step takes. */
FF_INLINE double end_yield(const ff_physics *physics, const ff_link_water *end, double dt)
{
    double depth = fmax(end->volume / end->wet_area, 0.1);
    return 0.5 / sqrt(physics->constants.gravity * depth * end->area) + dt / end->wet_area;
}

/* The dip or the mound that a link makes in its own cells depends on their size. So the level around them
 * counts, as far as the discharge explains the difference. */
FF_INLINE double model_undisturbed_level(const ff_physics *physics, const ff_link_water *end,
                                         double discharge, double dt)
{
    double most = fabs(discharge) * end_yield(physics, end, dt);
    return end->level + fmin(fmax(end->gauged - end->level, -most), most);
}

/* Each trial is judged at the levels that its change from the `last` discharge would leave, so the flow does
 * not ring. Nor does it slosh: where the barrel's losses vanish with the flow, a linear one is left. */
FF_INLINE double culvert_discharge(const ff_physics *physics, const ff_link *link, const ff_link_water *from,
                                   const ff_link_water *to, double inlet, double outlet, double last,
                                   double dt, double whole_dt)
{
    double gravity = physics->constants.gravity, falls = end_yield(physics, from, whole_dt),
           rises = end_yield(physics, to, whole_dt);
    double head = model_undisturbed_level(physics, from, last, whole_dt) - inlet,
           tail = model_undisturbed_level(physics, to, last, whole_dt) - outlet;
    const ff_barrel *barrel = &link->barrel;
    double fall = (inlet - outlet) / barrel->length, low = 0;
    double high = 2 * barrel->area[FF_BARREL_ROWS - 1] * sqrt(2 * gravity * fmax(head, 0.0));
    high = dt > 0 ? fmin(high, from->volume / (dt * link->barrels)) : high;
    FF_KEEP_LOOP
    for (int halving = 0; halving < 40 && high > 0; halving++) {
        double trial = 0.5 * (low + high), more = trial * link->barrels - last;
        double headwater = head - falls * more, tailwater = tail + rises * more;
        bool passes =
            (headwater + inlet) - (tailwater + outlet) > 0.1 * (falls + rises) * trial * link->barrels &&
            headwater > inlet_control(barrel, trial, fall) &&
            headwater + inlet - outlet >
                outlet_control(barrel, gravity, trial, headwater, tailwater, outlet - inlet);
        *(passes ? &low : &high) = trial;
    }
    return low * link->barrels;
}

FF_INLINE double model_link_discharge(const ff_physics *physics, const ff_link *link,
                                      const ff_link_water ends[2], double wanted, double dt, double whole_dt)
{
    if (link->barrels == 0)
        return ends[0].volume <= 0 ? 0 : dt > 0 ? fmin(wanted, ends[0].volume / dt) : wanted;
    int from = model_undisturbed_level(physics, ends, wanted, whole_dt) +
                   wanted * end_yield(physics, ends, whole_dt) <
               model_undisturbed_level(physics, ends + 1, wanted, whole_dt) -
                   wanted * end_yield(physics, ends + 1, whole_dt);
    if ((from == 1 && link->has_flap) || ends[from].volume <= 0)
        return 0;
    double discharge = culvert_discharge(physics, link, ends + from, ends + !from, link->floor[from],
                                         link->floor[!from], from ? -wanted : wanted, dt, whole_dt);
    return from ? 0 - discharge : discharge;
}
