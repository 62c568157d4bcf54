/* A weir among the `structures`, and its breach. */
#include <math.h>

#include "app/case/lines.h"
#include "app/case/structures.h"
#include "app/data/units.h"
#include "reduce/argmin.h"

/* An embankment ends within this many metres of its crest, and where the ground falls more gently than this.
 */
static const double widest_embankment = 300, gentlest_side = 0.02;

/* m from the line. */
static const double farthest_top = 10;

/* The strip through an embankment in which the ground is cut down to a breach's floor. */
typedef struct {
    const ff_value *bed; /* or NULL */
    ff_line_point middle;
    double half_width, reach[2]; /* to the left and to the right */
    double floor;
} cutting;

static void place_in(const cutting *self, const double *point, double *along, double *right)
{
    double x = point[0] - self->middle.at[0], y = point[1] - self->middle.at[1];
    *along = x * self->middle.along[0] + y * self->middle.along[1];
    *right = x * self->middle.along[1] - y * self->middle.along[0];
}

static ff_status evaluate_cut_bed(const ff_value *value, const ff_points *points, double time, double *out,
                                  ff_error *error)
{
    const cutting *self = value->context;
    FF_TRY(self->bed->evaluate(self->bed, points, time, out, error));
    for (int32_t i = 0; i < points->count; i++) {
        double along, right;
        place_in(self, points->at[i], &along, &right);
        if (fabs(along) < self->half_width && fabs(right) < self->reach[right > 0] && out[i] > self->floor)
            out[i] = self->floor;
    }
    return FF_OK;
}

/* Collective. How far to the right of the line the embankment's top is, since a line may be drawn along its
 * toe. */
static ff_status find_top(const ff_case *loaded, const cutting *self, double *top, ff_error *error)
{
    enum { SAMPLES = 9 };
    const ff_mesh *mesh = &loaded->mesh;
    ff_least best = ff_least_none();
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        double center[3], along, right, size = sqrt(mesh->cell_volume[cell]);
        mesh_cell_center(mesh, cell, center);
        place_in(self, center, &along, &right);
        if (!mesh_owns(mesh, cell) || fabs(along) > size || fabs(right) > farthest_top + size)
            continue;
        for (int i = 0; i < SAMPLES; i++) {
            double aside = ((i + 0.5) / SAMPLES - 0.5) * size, height;
            const double at[1][3] = {
                {center[0] + aside * self->middle.along[1], center[1] - aside * self->middle.along[0]}};
            FF_TRY(self->bed->evaluate(self->bed, &(ff_points){1, at, &cell, true}, 0, &height, error));
            double cost = 0.1 * fabs(right + aside) - fmax(height, self->floor);
            if (fabs(right + aside) < farthest_top && cost < best.value)
                best = (ff_least){cost, mesh_cell_number(mesh, cell)}, *top = right + aside;
        }
    }
    ff_least own = best;
    FF_TRY(collective_least(loaded->storage->ranks, &best, 1, error));
    *top = own.key == best.key ? *top : -INFINITY;
    return collective_greatest(loaded->storage->ranks, top, 1, error);
}

/* Each side's foot is the nearest cell that is as low as the floor, or where the embankment levels out. */
static ff_status find_feet(const ff_case *loaded, cutting *self, ff_error *error)
{
    const ff_mesh *mesh = &loaded->mesh;
    ff_least feet[2] = {ff_least_none(), ff_least_none()}, own[2];
    double facts[3] = {0}; /* how far each foot is, and the size of the cells */
    double top = 0;
    FF_TRY(find_top(loaded, self, &top, error));
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        double at[1][3], along, right, height, size = sqrt(mesh->cell_volume[cell]);
        mesh_cell_center(mesh, cell, at[0]);
        place_in(self, at[0], &along, &right);
        if (!mesh_owns(mesh, cell) || fabs(along) > fmax(self->half_width, size) ||
            fabs(right) > widest_embankment + size)
            continue;
        FF_TRY(self->bed->evaluate(self->bed, &(ff_points){1, (const double(*)[3])at, &cell, true}, 0,
                                   &height, error));
        facts[2] = fabs(right) < size ? fmax(facts[2], size) : facts[2];
        ff_least foot = {fmax(height - self->floor, 0) + gentlest_side * fabs(right),
                         mesh_cell_number(mesh, cell)};
        if (isfinite(height) && !(right * top > 0 && fabs(right) < fabs(top)) &&
            foot.value < feet[right > 0].value)
            feet[right > 0] = foot, facts[right > 0] = fabs(right);
    }
    own[0] = feet[0], own[1] = feet[1];
    FF_TRY(collective_least(loaded->storage->ranks, feet, 2, error));
    for (int side = 0; side < 2; side++)
        facts[side] *= own[side].key == feet[side].key;
    FF_TRY(collective_greatest(loaded->storage->ranks, facts, 3, error));
    self->half_width += facts[2];
    for (int side = 0; side < 2; side++)
        self->reach[side] = facts[side] + facts[2] / 2;
    return FF_OK;
}

/* A levee that is in the terrain would stand in its own breach. It is cut away there from the start, while
 * the weir holds. */
static ff_status cut_terrain(ff_case *loaded, const ff_breach *breach, ff_line_point middle, ff_error *error)
{
    const ff_value **bed = &loaded->problem.materials.of[FF_INPUT_BED];
    cutting *self;
    ff_value *made;
    if (!*bed || (*bed)->same_everywhere)
        return FF_OK;
    FF_TRY(ARENA_NEW(case_arena(loaded), self, 1, error));
    FF_TRY(ARENA_NEW(case_arena(loaded), made, 1, error));
    *self = (cutting){.bed = *bed, .middle = middle, .half_width = breach->width / 2, .floor = breach->floor};
    *made = **bed;
    made->evaluate = evaluate_cut_bed, made->context = self;
    *bed = made;
    return find_feet(loaded, self, error);
}

static ff_status read_breach(const ff_section *weir, ff_case *loaded, ff_line *line, ff_error *error)
{
    ff_section section;
    ff_breach *breach = &line->breach;
    double at[3] = {0};
    FF_TRY(section_child(weir, "breach", "structures.NAME.breach", &section, error));
    FF_TRY(section_check(&section, error));
    FF_TRY(section_numbers(&section, "at", 2, at, error));
    FF_TRY(section_number(&section, "start", &breach->start, error));
    FF_TRY(section_number(&section, "duration", &breach->duration, error));
    FF_TRY(section_number(&section, "width", &breach->width, error));
    FF_TRY(section_number(&section, "floor", &breach->floor, error));
    if (loaded->problem.steady)
        return KEY_FAIL(section.node, error, "a breach grows in time, and this run is steady; give time.end");
    ff_line_point middle = line_nearest(line, at);
    if (middle.distance > fmax(2 * breach->width, 50))
        return NODE_FAIL(section_find(&section, "at"), error,
                         "%s is %.4g m from the line, whose nearest point is %s", place_text(at, 2).text,
                         middle.distance, place_text((const double[3]){middle.at[0], middle.at[1]}, 2).text);
    double crest = line->crest && line->crest->is_constant ? line->crest->constant
                   : line->crest                           ? INFINITY
                                                           : middle.value;
    if (breach->floor >= crest)
        return NODE_FAIL(section_find(&section, "floor"), error,
                         "must be below the crest, which is at %g there", crest);
    breach->station = middle.station;
    line->uncut_bed = loaded->problem.materials.of[FF_INPUT_BED];
    return cut_terrain(loaded, breach, middle, error);
}

/* Gives the name of the line's attribute that holds the crest, and its unit; or leaves them. */
static ff_status read_attribute(const ff_section *weir, const char **attribute, ff_conversion *conversion,
                                ff_error *error)
{
    ff_node *crest = section_find(weir, "crest");
    ff_section section;
    const char *unit = NULL;
    if (!node_find(crest, "attribute"))
        return FF_OK;
    FF_TRY(section_open(weir->deck, crest, "VALUE", &section, error));
    section.type = "attribute";
    FF_TRY(section_check(&section, error));
    FF_TRY(section_text(&section, "attribute", attribute, error));
    FF_TRY(section_text(&section, "unit", &unit, error));
    NODE_TRY(crest,
             unit ? unit_convert(unit, "m", conversion, error)
                  : unit_in_name(*attribute, "m", "say which it is with `unit`", conversion, error),
             error);
    return FF_OK;
}

ff_status read_weir(const ff_section *section, ff_case *loaded, ff_monitor *monitor, ff_error *error)
{
    const char *attribute = NULL;
    ff_conversion conversion = {.scale = 1};
    ff_node *crest = section_find(section, "crest");
    ff_line *line;
    FF_TRY(read_attribute(section, &attribute, &conversion, error));
    FF_TRY(line_read(loaded, section_find(section, "line"), attribute, monitor, &line, error));
    FF_TRY(section_number(section, "coefficient", &line->coefficient, error));
    if (crest && !attribute)
        FF_TRY(value_read(loaded, crest, FF_IN_SPACE, &line->crest, error));
    bool has_heights = true, has_relief = attribute || line->node->kind == FF_NODE_LIST;
    for (ff_vertex *it = line->vertices; it < line->vertices + line->count; it++) {
        it->value *= conversion.scale;
        has_heights &= !isnan(it->value);
        has_relief |= it->value != 0;
    }
    if (!line->crest && !(has_heights && has_relief))
        return KEY_FAIL(section->node, error,
                        "the line has no heights, so the weir needs `crest`: a height, or {attribute: NAME}");
    return section_find(section, "breach") ? read_breach(section, loaded, line, error) : FF_OK;
}
