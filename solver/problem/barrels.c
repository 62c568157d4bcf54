#include "solver/problem/barrels.h"

#include <math.h>

#include "reduce/status.h"

/* The constants of equations A.1 and A.3 in Schall and others 2012, FHWA HDS-5, with the entry loss of table
 * C.2. */
typedef struct {
    bool is_box;
    double entry_loss, k, m, c, y, slope;
} inlet;

static const inlet inlets[] = {
    {false, 0.2, 0.0018, 2.0, 0.0292, 0.74, -0.5}, /* concrete, groove end with a headwall */
    {false, 0.5, 0.0098, 2.0, 0.0398, 0.67, -0.5}, /* concrete, square edge with a headwall */
    {false, 0.7, 0.0210, 1.33, 0.0463, 0.75, 0.7}, /* corrugated metal, mitred to the slope */
    {false, 0.9, 0.0340, 1.5, 0.0553, 0.54, -0.5}, /* corrugated metal, projecting */
    {true, 0.4, 0.026, 1.0, 0.0347, 0.81, -0.5},   /* wingwalls flared by 30 to 75 degrees */
    {true, 0.5, 0.061, 0.75, 0.0400, 0.80, -0.5},  /* by 90 or 15 degrees */
    {true, 0.7, 0.061, 0.75, 0.0423, 0.82, -0.5},  /* straight on from the sides */
};

/* Discharges count as 1.811 Q / (A root(D)) in SI units. Between these two the inlet goes under. */
static const double per_si = 1.811, unsubmerged = 3.5, submerged = 4.0;

typedef struct {
    double area, perimeter, top;
} wet_part;

static wet_part wet_part_of(double width, double height, double depth)
{
    if (width > 0)
        return (wet_part){width * depth, width + 2 * depth, width};
    double angle = 2 * acos(fmax(1 - 2 * depth / height, -1));
    return (wet_part){height * height * (angle - sin(angle)) / 8, height * angle / 2,
                      height * sin(angle / 2)};
}

static double critical_depth(double width, double height, double gravity, double discharge)
{
    double low = 0, high = height;
    for (int halving = 0; halving < 50; halving++) {
        wet_part wet = wet_part_of(width, height, 0.5 * (low + high));
        *(discharge * discharge * wet.top > gravity * pow(wet.area, 3) ? &low : &high) = 0.5 * (low + high);
    }
    return low;
}

static double unsubmerged_head(const inlet *it, double width, double height, double gravity, double unit,
                               double intensity)
{
    double discharge = intensity * unit, depth = critical_depth(width, height, gravity, discharge);
    double speed = depth > 0 ? discharge / wet_part_of(width, height, depth).area : 0;
    return depth + speed * speed / (2 * gravity) + height * it->k * pow(intensity, it->m);
}

/* Rounding to floats removes the last bits, in which mathematics libraries differ. */
void barrel_tabulate(ff_barrel *barrel, double width, double gravity)
{
    const inlet *it = inlets + (width > 0 ? FF_LENGTH(inlets) - 1 : 0);
    for (const inlet *other = inlets; other < inlets + FF_LENGTH(inlets); other++)
        if (other->is_box == it->is_box &&
            fabs(other->entry_loss - barrel->entry_loss) < fabs(it->entry_loss - barrel->entry_loss))
            it = other;
    double height = barrel->height,
           unit = (float)(wet_part_of(width, height, height).area * sqrt(height) / per_si);
    barrel->submerging = submerged * unit;
    barrel->orifice_head = height * it->y;
    barrel->per_orifice = height * it->c / (unit * unit);
    barrel->slope_head = height * it->slope;
    double last_free = unsubmerged_head(it, width, height, gravity, unit, unsubmerged);
    double first_drowned = height * (it->y + it->c * submerged * submerged);
    for (int row = 0; row < FF_BARREL_ROWS; row++) {
        double share = row / (FF_BARREL_ROWS - 1.0), intensity = submerged * share * share;
        wet_part wet = wet_part_of(width, height, share * height);
        barrel->area[row] = (float)wet.area;
        barrel->perimeter[row] = (float)(wet.perimeter + (row == FF_BARREL_ROWS - 1 ? width : 0));
        barrel->critical_depth[row] = (float)critical_depth(width, height, gravity, intensity * unit);
        barrel->inlet_head[row] =
            (float)(intensity <= unsubmerged
                        ? unsubmerged_head(it, width, height, gravity, unit, intensity)
                        : last_free + (first_drowned - last_free) * (intensity - unsubmerged) /
                                          (submerged - unsubmerged));
    }
}
