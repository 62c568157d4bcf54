/* The zones' coordinates: their system, their units, and the plane and axis of a 2D mesh. */
#include "mesh/readers/cgns/reader.h"

enum { RADIUS = 3, ANGLE, COORDINATE_COUNT };
enum { LENGTH_UNIT = 1, ANGLE_UNIT = 4, UNIT_LETTERS = 32 };

/* The nearest DimensionalUnits_t from an array up holds for it. */
static bool has_unit(const cgns_reader *reader, const cgns_node *node, int which, const char *unit)
{
    const cgns_node *units = NULL;
    for (; node && !units; node = node->parent)
        units = node == reader->base ? reader->base_units : cgns_labelled(node, "DimensionalUnits_t");
    return units && units->type == CGNS_TEXT && units->count >= which * UNIT_LETTERS + (int)strlen(unit) &&
           memcmp((const char *)units->data + which * UNIT_LETTERS, unit, strlen(unit)) == 0;
}

/* What turns an array's values into metres, or 1 if the file does not say. */
static double scale_of(const cgns_reader *reader, const cgns_node *array)
{
    static const struct {
        const char *name;
        double metres;
    } units[] = {{"Centimeter", 0.01}, {"Millimeter", 0.001}, {"Foot", 0.3048}, {"Inch", 0.0254}};
    const cgns_node *conversion = cgns_labelled(array, "DataConversion_t");
    double scale = conversion ? cgns_number(conversion, 0) : 1;
    for (int i = 0; i < FF_LENGTH(units); i++)
        scale *= has_unit(reader, array, LENGTH_UNIT, units[i].name) ? units[i].metres : 1;
    return scale;
}

typedef struct {
    const cgns_node *arrays[COORDINATE_COUNT]; /* x, y, z, radius and angle; NULL for those it lacks */
    int32_t before[3], stored[3];              /* planes of rind, and of all vertices */
} zone_grid;

static ff_status find_arrays(const cgns_reader *reader, const cgns_zone *zone, zone_grid *grid)
{
    static const char *const names[] = {"CoordinateX", "CoordinateY", "CoordinateZ", "CoordinateR",
                                        "CoordinateTheta"};
    const cgns_node *parent = cgns_child(zone->node, "GridCoordinates");
    if (!parent)
        return CGNS_FAIL(
            reader, zone->node,
            "the zone has no GridCoordinates; if this file holds only a solution, give the grid's");
    int found = 0;
    for (int i = 0; i < COORDINATE_COUNT; i++)
        grid->arrays[i] = cgns_child(parent, names[i]);
    for (int axis = 0; axis < 3; axis++)
        found += grid->arrays[axis] != NULL;
    if (found >= zone->dimension || !grid->arrays[RADIUS])
        grid->arrays[RADIUS] = grid->arrays[ANGLE] = NULL;
    bool is_clear = !grid->arrays[RADIUS] || (found < 2 && !cgns_child(parent, "CoordinatePhi"));
    if (!is_clear || found + !!grid->arrays[RADIUS] + !!grid->arrays[ANGLE] < zone->dimension)
        return CGNS_FAIL(reader, parent,
                         "the coordinates are incomplete, or neither Cartesian nor cylindrical. Export them "
                         "as CoordinateX, CoordinateY and CoordinateZ");
    return FF_OK;
}

/* An unstructured zone's rind follows its own vertices, and only rind elements use it. */
static ff_status find_grid(const cgns_reader *reader, const cgns_zone *zone, zone_grid *grid)
{
    FF_TRY(find_arrays(reader, zone, grid));
    const cgns_node *rind = cgns_labelled(cgns_child(zone->node, "GridCoordinates"), "Rind_t");
    const int32_t *planes = cgns_integers(rind, 2 * zone->index_count);
    double total = 1;
    for (int axis = 0; axis < 3; axis++) {
        bool has_rind = planes && axis < zone->index_count;
        grid->before[axis] = has_rind ? planes[2 * axis] : 0;
        double after = has_rind ? planes[2 * axis + 1] : 0,
               stored = after + grid->before[axis] + zone->size[axis];
        if (grid->before[axis] < 0 || after < 0 || stored > INT32_MAX ||
            (grid->before[axis] && !zone->is_structured))
            return CGNS_FAIL(reader, rind,
                             "the rind is negative or huge, or comes before an unstructured zone's vertices");
        grid->stored[axis] = (int32_t)stored;
        total *= stored;
    }
    for (int i = 0; i < COORDINATE_COUNT; i++) {
        const cgns_node *array = grid->arrays[i];
        if (array && (array->type < CGNS_INTEGERS || array->count != total))
            return CGNS_FAIL(reader, array, "it holds %d numbers, but the zone has %.15g vertices",
                             array->type < CGNS_INTEGERS ? 0 : array->count, total);
    }
    return FF_OK;
}

/* The angle turns right-handed about the axis. Without one, the axis becomes x and the radius y. */
static void place_cylindrical(const zone_grid *grid, int64_t index, double radians, double point[3])
{
    int axis = grid->arrays[0] ? 0 : grid->arrays[1] ? 1 : 2;
    double along = point[axis], radius = cgns_number(grid->arrays[RADIUS], index);
    double angle = radians * cgns_number(grid->arrays[ANGLE], index);
    axis = grid->arrays[ANGLE] ? axis : 0;
    point[axis] = along;
    point[(axis + 1) % 3] = radius * cos(angle);
    point[(axis + 2) % 3] = radius * sin(angle);
}

static ff_status place_points(const cgns_reader *reader, const cgns_zone *zone, const zone_grid *grid)
{
    const int32_t low[3] = {0}, high[] = {zone->size[0] - 1, zone->size[1] - 1, zone->size[2] - 1};
    double radians = has_unit(reader, grid->arrays[ANGLE], ANGLE_UNIT, "Degree") ? M_PI / 180 : 1;
    int32_t at[3] = {0};
    for (int32_t node = 0; node < zone->node_count; node++, cgns_step(at, low, high)) {
        int64_t index = 0;
        for (int axis = 2; axis >= 0; axis--)
            index = index * grid->stored[axis] + grid->before[axis] + at[axis];
        double *point = reader->mesh->points[zone->first_node + node];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = cgns_number(grid->arrays[axis], index);
        if (grid->arrays[RADIUS])
            place_cylindrical(grid, index, radians, point);
        if (!(fabs(point[0]) + fabs(point[1]) + fabs(point[2]) < 1e100))
            return CGNS_FAIL(reader, zone->node, "vertex %d has a coordinate that is huge or not a number",
                             node + 1);
    }
    return FF_OK;
}

/* `scale` is that of the zones so far, or NAN. */
static ff_status note_units(cgns_reader *reader, const zone_grid *grid, double *scale)
{
    for (int i = 0; i < COORDINATE_COUNT; i++) {
        const cgns_node *array = grid->arrays[i];
        if (!array)
            continue;
        reader->precision = fmax(reader->precision, array->type == CGNS_FLOATS ? 5e-7 : 1e-15);
        if (cgns_number(cgns_labelled(array, "DataConversion_t"), 1) != 0 ||
            (i != ANGLE && !isnan(*scale) && scale_of(reader, array) != *scale))
            return CGNS_FAIL(reader, array,
                             "its units differ from the other coordinates', or have an offset. Export all "
                             "zones in one unit");
        *scale = i == ANGLE ? *scale : scale_of(reader, array);
    }
    return FF_OK;
}

static ff_status lay_in_plane(const cgns_reader *reader)
{
    ff_mesh *mesh = reader->mesh;
    double extent[3] = {0};
    for (int32_t node = 0; node < mesh->node_count; node++)
        for (int axis = 0; axis < 3; axis++)
            extent[axis] = fmax(extent[axis], fabs(mesh->points[node][axis] - mesh->points[0][axis]));
    double flat = 1e-6 * (extent[0] + extent[1] + extent[2]);
    if (extent[2] <= flat && extent[2] <= fmin(extent[0], extent[1]))
        return FF_OK;
    if (fmin(extent[0], extent[1]) > flat && cgns_number(reader->base, 0) == 3)
        return CGNS_FAIL(reader, reader->base,
                         "the base is 3D but holds only surfaces. Mesh the volume, and export that too");
    if (fmin(extent[0], extent[1]) > flat)
        return mesh_doubt(mesh, FF_DOUBT_PLAN, NULL, reader->error,
                          "%s: this 2D mesh is not level, and is taken in plan, along x and y",
                          cgns_path(reader->base).text);
    int first = extent[0] < extent[1];
    for (int32_t node = 0; node < mesh->node_count; node++) {
        double *point = mesh->points[node];
        memcpy(point, (double[]){point[first], point[2], 0}, sizeof *mesh->points);
    }
    return cgns_warn(reader, reader->base, "this 2D mesh lies along %c and z, which become x and y",
                     "xy"[first]);
}

static ff_status put_on_axis(const cgns_reader *reader, const cgns_node *symmetry)
{
    ff_mesh *mesh = reader->mesh;
    const cgns_node *origin = cgns_child(symmetry, "AxisymmetryReferencePoint"),
                    *along = cgns_child(symmetry, "AxisymmetryAxisVector");
    const cgns_node *names = cgns_child(symmetry, "CoordinateNames");
    const char *first = cgns_text(names),
               *second = *first && names->count > UNIT_LETTERS ? first + UNIT_LETTERS : "";
    int swap = *second && (strncmp(first, "CoordinateR", 11) == 0 ||
                           (strncmp(second, "CoordinateR", 11) != 0 && strncmp(first, second, 11) > 0));
    vector center = {cgns_number(origin, swap), cgns_number(origin, !swap), 0},
           axis = {cgns_number(along, swap), cgns_number(along, !swap), 0};
    if (!(length_of(axis) > 0 && length_of(axis) + length_of(center) < 1e100))
        return CGNS_FAIL(reader, symmetry, "the axis lacks a direction or a point");
    mesh->axisymmetric = true;
    axis = axis.y == 0 ? (vector){1, 0, 0} : over(axis, length_of(axis));
    center.x = axis.y == 0 ? 0 : center.x;
    double side = 0;
    for (int32_t node = 0; node < mesh->node_count; node++)
        side += cross(axis, minus(node_point(mesh, node), center)).z;
    if (axis.y == 0 && center.y == 0 && side >= 0)
        return FF_OK;
    for (int32_t node = 0; node < mesh->node_count; node++) {
        vector arm = minus(node_point(mesh, node), center);
        mesh->points[node][0] = dot(axis, arm);
        mesh->points[node][1] = copysign(1, side) * cross(axis, arm).z;
    }
    return cgns_warn(reader, symmetry, "the mesh is moved so that x is along this axis, and y is the radius");
}

static ff_status convert_to_metres(const cgns_reader *reader, double scale)
{
    if (!(scale > 1e-30 && scale < 1e30))
        return CGNS_FAIL(reader, reader->base, "the coordinates' unit is %.7g m, which is no length", scale);
    for (int32_t node = 0; node < reader->mesh->node_count; node++)
        for (int axis = 0; axis < 3; axis++)
            reader->mesh->points[node][axis] *= scale;
    return cgns_warn(
        reader, reader->base,
        "the file's unit is %.7g m; its coordinates are converted to metres, and need no `mesh.scale`",
        scale);
}

ff_status cgns_read_points(cgns_reader *reader)
{
    ff_mesh *mesh = reader->mesh;
    double total = 0, scale = NAN;
    zone_grid grid;
    for (size_t i = 0; i < reader->zones.count; i++) {
        cgns_zone *zone = &reader->zones.items[i];
        FF_TRY(find_grid(reader, zone, &grid));
        FF_TRY(note_units(reader, &grid, &scale));
        zone->first_node = (int32_t)total;
        total += zone->node_count;
        FF_TRY(mesh_check_size(mesh, 0, total, reader->error));
    }
    mesh->node_count = (int32_t)total;
    FF_TRY(FF_NEW(mesh->points, mesh->node_count, reader->error));
    for (size_t i = 0; i < reader->zones.count; i++) {
        FF_TRY(find_grid(reader, &reader->zones.items[i], &grid));
        FF_TRY(place_points(reader, &reader->zones.items[i], &grid));
    }
    const cgns_node *symmetry = cgns_labelled(reader->base, "Axisymmetry_t");
    FF_TRY(mesh->dimension == 2 ? lay_in_plane(reader) : FF_OK);
    FF_TRY(mesh->dimension == 2 && symmetry ? put_on_axis(reader, symmetry) : FF_OK);
    return scale == 1 ? FF_OK : convert_to_metres(reader, scale);
}
