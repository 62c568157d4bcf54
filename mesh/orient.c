/* Winding each cell the positive way, and refusing cells that no flow can be computed in. */
#include <float.h>
#include <string.h>

#include "mesh/builder.h"
#include "mesh/geometry.h"

typedef enum { SOUND, REPEATS_NODE, OUT_OF_RANGE, FLAT, FLAT_FACE, CROSSED } cell_fault;

/* Offsets within a cell are kept in single precision. */
static const double least_size = 1e-30, greatest_size = 1e30;

static bool repeats_node(const int32_t *nodes, int count)
{
    bool repeats = false;
    for (int i = 1; i < count; i++)
        for (int j = 0; j < i; j++)
            repeats |= nodes[i] == nodes[j];
    return repeats;
}

/* A quadrilateral whose edges cross turns left at two corners and right at two. */
static bool is_crossed(const cell_geometry *geometry)
{
    int left = 0, right = 0;
    for (int i = 0; i < 4; i++) {
        double turn = cross(geometry->face_area[i], geometry->face_area[(i + 1) % 4]).z;
        left += turn > 0;
        right += turn < 0;
    }
    return left == 2 && right == 2;
}

static bool lie_apart(vector from, vector to, vector a, vector b)
{
    vector way = minus(to, from);
    double first = cross(way, minus(a, from)).z, second = cross(way, minus(b, from)).z;
    return first * second < 0 && fmin(fabs(first), fabs(second)) > 1e-9 * dot(way, way);
}

static bool has_crossing_edges(const cell_geometry *polygon)
{
    const vector *c = polygon->corners;
    for (int i = 2, count = polygon->node_count; i < count; i++)
        for (int j = i == count - 1; j < i - 1; j++)
            if (lie_apart(c[i], c[(i + 1) % count], c[j], c[j + 1]) &&
                lie_apart(c[j], c[j + 1], c[i], c[(i + 1) % count]))
                return true;
    return false;
}

/* Of a cell in either winding. */
static cell_fault find_fault(const ff_mesh *mesh, int32_t cell, const cell_geometry *geometry)
{
    if (geometry->shape != FF_POLYHEDRON && repeats_node(mesh_cell_corners(mesh, cell), geometry->node_count))
        return REPEATS_NODE;
    double reach = 0, widest = 0, narrowest = INFINITY; /* all squared */
    for (int i = 1; i < geometry->node_count; i++) {
        double squared = dot(geometry->corners[i], geometry->corners[i]);
        reach = squared > reach ? squared : reach;
    }
    for (int place = 0; place < table_faces(geometry->faces); place++) {
        double squared = dot(geometry->face_area[place], geometry->face_area[place]);
        widest = squared > widest ? squared : widest;
        narrowest = squared < narrowest ? squared : narrowest;
    }
    if (!isfinite(geometry->volume) || reach > greatest_size * greatest_size ||
        (reach > 0 && reach < least_size * least_size))
        return OUT_OF_RANGE;
    /* Thinner than the rounding of its own coordinates. */
    double noise = DBL_EPSILON * DBL_EPSILON * (dot(geometry->origin, geometry->origin) + 16 * reach);
    if (geometry->volume * geometry->volume <= noise * widest)
        return FLAT;
    if (narrowest == 0)
        return FLAT_FACE;
    if (geometry->shape == FF_POLYGON && has_crossing_edges(geometry))
        return CROSSED;
    return geometry->shape == FF_QUAD && is_crossed(geometry) ? CROSSED : SOUND;
}

/* Of a cell that should have the positive winding. */
static cell_fault find_fault_as_wound(const ff_mesh *mesh, int32_t cell)
{
    cell_geometry geometry;
    geometry_of_cell(mesh, cell, &geometry);
    cell_fault fault = find_fault(mesh, cell, &geometry);
    return fault == SOUND && geometry.volume < 0 ? FLAT : fault;
}

bool mesh_cell_is_sound(const ff_mesh *mesh, int32_t cell)
{
    return find_fault_as_wound(mesh, cell) == SOUND;
}

bool mesh_is_sloping_surface(const ff_mesh *mesh, int32_t cell)
{
    const int32_t *nodes = mesh_cell_corners(mesh, cell);
    bool rises = false;
    for (int i = 1; i < mesh_corner_count(mesh, cell); i++)
        rises |= mesh->points[nodes[i]][2] != mesh->points[nodes[0]][2];
    return mesh->dimension == 2 && rises;
}

static ff_status refuse_cell(const ff_mesh *mesh, int32_t cell, ff_error *error)
{
    const char *flat = mesh->dimension == 3 ? "has no volume" : "has no area";
    if (mesh_is_sloping_surface(mesh, cell))
        flat = "has no area in plan. " MESH_SURFACE_ADVICE;
    const char *causes[] = {
        [SOUND] = "is sound",
        [REPEATS_NODE] = "names a node twice, which leaves it no volume or makes it another shape",
        [OUT_OF_RANGE] = "is not between 1e-30 and 1e30 across",
        [FLAT] = flat,
        [FLAT_FACE] = "has a face of no area: two of its corners are at one place",
        [CROSSED] = "has edges that cross: its corners are not listed in turn",
    };
    ff_place_text place = mesh_place_of_cell(mesh, cell);
    return FF_FAIL(error, FF_BAD_INPUT, "%s: cell %d, a %s at %s, %s", mesh->source,
                   mesh_cell_number(mesh, cell), mesh_shapes[mesh->cell_shape[cell]].name, place.text,
                   causes[find_fault_as_wound(mesh, cell)]);
}

/* All but the first change ends. */
#define REVERSE_CYCLE(items, count)                                                                          \
    for (int low = 1, high = (count)-1; low < high; low++, high--) {                                         \
        __typeof__(*(items)) kept = (items)[low];                                                            \
        (items)[low] = (items)[high];                                                                        \
        (items)[high] = kept;                                                                                \
    }

static void mirror(ff_mesh *mesh, int32_t cell)
{
    int32_t *nodes = mesh_cell_corners(mesh, cell), before[FF_SHAPE_NODES];
    int count = mesh_corner_count(mesh, cell);
    if (mesh->cell_shape[cell] == FF_POLYGON) {
        REVERSE_CYCLE(nodes, count)
    } else if (mesh->cell_shape[cell] == FF_POLYHEDRON) {
        uint16_t *table = mesh->face_tables + mesh->face_table_start[cell];
        for (int place = 0; place < table_faces(table); place++)
            REVERSE_CYCLE(table + table[place + 1], table_face_size(table, place))
    } else {
        memcpy(before, nodes, count * sizeof *nodes);
        for (int i = 0; i < count; i++)
            nodes[i] = before[mesh_shapes[mesh->cell_shape[cell]].mirror[i]];
    }
}

/* False for a cell with a fault. A needle's volume may be mere rounding, and then need not change sign with
 * its winding, so a mirrored cell is measured again. */
static bool orient(ff_mesh *mesh, int32_t cell)
{
    cell_geometry geometry;
    geometry_of_cell(mesh, cell, &geometry);
    if (find_fault(mesh, cell, &geometry) != SOUND)
        return false;
    if (geometry.volume > 0)
        return true;
    mirror(mesh, cell);
    return mesh_cell_is_sound(mesh, cell);
}

ff_status mesh_orient_cells(ff_mesh *mesh, ff_error *error)
{
    int32_t faulty = INT32_MAX;
#pragma omp parallel for reduction(min : faulty) if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        if (!orient(mesh, cell) && cell < faulty)
            faulty = cell;
    return faulty == INT32_MAX ? FF_OK : refuse_cell(mesh, faulty, error);
}

int32_t mesh_find_spoilt_cell(const ff_mesh *mesh)
{
    int32_t spoilt = INT32_MAX;
#pragma omp parallel for reduction(min : spoilt) if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        if (cell < spoilt && mesh_owns(mesh, cell) && !mesh_cell_is_sound(mesh, cell))
            spoilt = cell;
    return spoilt == INT32_MAX ? FF_NO_CELL : spoilt;
}
