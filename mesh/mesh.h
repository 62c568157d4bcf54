/* An unstructured mesh: cells in the file's order, the faces between them, and their geometry. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "mesh/ranks/collective.h"
#include "mesh/text/text.h"
#include "reduce/ordered.h"
#include "reduce/status.h"

FF_BEGIN_C

typedef enum {
    FF_TRIANGLE,
    FF_QUAD,
    FF_TET,
    FF_HEX,
    FF_PRISM,
    FF_PYRAMID,
    FF_POLYGON,
    FF_POLYHEDRON,
    FF_SHAPE_COUNT
} ff_shape;

enum { FF_NO_CELL = -1 };

/* Of one cell. Its corners are those of all its faces. */
enum {
    FF_MAX_CELL_FACES = 1000,
    FF_MAX_CELL_NODES = 2000,
    FF_MAX_CELL_CORNERS = 8192,
    FF_MAX_FACE_NODES = 1000
};

/* Faces and corners are counted in 32 bits, which these leave room for. */
enum { FF_MAX_CELLS = 250000000, FF_MAX_NODES = 2000000000 };

/* What a mesh file says that a boundary is. */
typedef enum {
    FF_KIND_UNSTATED,
    FF_KIND_WALL,
    FF_KIND_SLIP_WALL,
    FF_KIND_SYMMETRY, /* or an axis */
    FF_KIND_INLET,
    FF_KIND_SUPERSONIC_INLET,
    FF_KIND_OUTLET,
    FF_KIND_FARFIELD,
} ff_boundary_kind;

/* A named set, in ascending order. Sets may overlap. */
typedef struct {
    char *name;
    int32_t count;
    int32_t *members;
    ff_boundary_kind kind;
} ff_group;

/* The cells of a mesh made as a grid, x fastest. All 0 for a mesh that is not one. */
typedef struct {
    int32_t cells[3];  /* squares or cubes along each axis; cells[2] is 1 in 2D */
    double step[3];    /* their size; 0 in a jittered box */
    int32_t *position; /* [cell] the square or cube that holds it, x fastest */
} ff_grid;

/* What carries the first side of a periodic pair onto the second. */
typedef struct {
    double shift[3];
} ff_period;

/* The same for the pairs that match by rotation: about the line through `center` along the unit `axis`. */
typedef struct {
    double angle; /* in radians, right-handed; 0 if there is no such pair */
    double axis[3], center[3];
    double matrix[3][3];
} ff_rotation;

/* Layers of face neighbours around a rank's own cells: the widest stencil of a cell across a face. */
enum { FF_HALO_LAYERS = 3 };

/* With several ranks, each holds a mesh of its own cells and their halo, which may be empty. Its cells keep
 * the whole mesh's order and corners, so faces, their order and all geometry have the whole mesh's bits for
 * every cell short of the last layer. The last layer's outer faces count as boundary faces, but mean nothing
 * and are in no boundary. Every rank lists all of the whole mesh's boundaries and zones, in its order, also
 * those it has no member of. A grid's counts and positions are the whole mesh's. All zero for a mesh that is
 * whole. */
typedef struct {
    const ff_ranks *ranks;
    int32_t whole_cell_count, whole_node_count;
    int32_t *number;        /* [cell] in the whole mesh, ascending */
    int32_t *owner;         /* [cell] a rank */
    int32_t *node_number;   /* [node] in the whole mesh, ascending; a node that no cell has is on rank 0 */
    double low[3], high[3]; /* the whole mesh's bounds */
} ff_part;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): a run has one, so fields go by subject */
typedef struct {
    char *source; /* the file's path or "the box", for messages */
    int dimension;
    /* In 2D, x is then the axis and y the radius. Areas and volumes are those of whole rings, while centroids
     * and normals are those of the plane. */
    bool axisymmetric;
    double
        angle_offsets[2]; /* of attack and sideslip, in degrees, as an SU2 file has them; a part has none */
    char named_unit[24];  /* not metres, and not applied: the file leaves open whether its coordinates are in
                             it */

    int32_t node_count;
    double (*points)[3]; /* in 2D, z is kept but takes no part in the geometry */

    int32_t cell_count;
    uint8_t *cell_shape;
    int32_t *cell_node_start;  /* [cell_count + 1] */
    int32_t *cell_nodes;       /* corners as mesh/shape.h has them */
    int64_t *face_table_start; /* [cell_count + 1]; NULL if no cell is a polygon or a polyhedron */
    uint16_t *face_tables;     /* of those cells */
    double *cell_center;       /* [cell * dimension + axis], the centroid */
    double *cell_volume;

    /* Faces are sorted by owner, then by their place in the owner, and the owner is the cell with the lower
     * number. So the order and the orientation of faces follow from the order of cells alone. A periodic
     * pair is one interior face; both of its cells may be the same. */
    int32_t face_count;
    int32_t (*face_cells)[2]; /* owner; neighbour or FF_NO_CELL */
    uint16_t *face_place;     /* which of its owner's faces it is */
    double *face_normal;      /* [face * dimension + axis], of unit length, out of the owner */
    double *face_area;
    float *face_offset; /* [(2 * face + side) * dimension + axis], from that side's centroid to the face's,
                           subtracted in double; across a periodic pair each side has its own copy in mind */

    /* [face] how many times the rotation must be made to bring the neighbour beside the owner: -1, 0 or 1.
     * The normal is as the owner sees it. NULL without a rotation. */
    int8_t *face_turns;

    int32_t *cell_face_start; /* [cell_count + 1] */
    int32_t *cell_faces;      /* 2 * face + side, ascending; side 0 is the owner */

    int32_t boundary_face_count;
    int32_t *boundary_faces; /* the faces with no neighbour, ascending */
    bool *on_baffle;         /* [boundary face] it is one of the two sides of a wall of no thickness */

    int boundary_count;
    ff_group *boundaries; /* members index boundary_faces, and every boundary face is in at least one */
    int interior_group_count;
    ff_group *interior_groups; /* no members; each counts its faces between two cells, on all ranks */
    int zone_count;
    ff_group *zones; /* members are cells */

    int period_count;
    ff_period *periods; /* of the whole mesh, in the order that the pairs were joined */
    ff_rotation rotation;
    int stated_side_count;
    ff_group *stated_sides; /* no members; the periodic pairs that the file states, two by two */

    ff_grid grid;
    ff_part part;

    int warning_count;
    char **warnings;

    struct mesh_builder *builder; /* what the steps below hand each other; NULL after mesh_measure */
} ff_mesh;

typedef struct {
    int dimension;
    int32_t cells[3];
    double from[3], to[3];
    ff_shape shape;
    double jitter; /* fraction of a cell: a node moves by up to half of it either way along each axis */
    bool shuffle;
} ff_box;

/* A raster's pixels, x fastest from the lowest y up. */
typedef struct {
    int32_t columns, rows;
    double corner[2];     /* the lowest x and y of the first pixel's square */
    double step[2];       /* positive */
    const uint8_t *valid; /* [row * columns + column] nonzero where there is a cell; NULL for all */
} ff_pixels;

/* A mesh is made in steps, so that the caller can say which line of its input a failure belongs to:
 * mesh_read or mesh_make_box; then optionally mesh_scale, mesh_set_axisymmetric, mesh_refine and
 * mesh_request_baffle; mesh_find_faces, after which the boundaries have their names; mesh_join_stated_pairs,
 * and mesh_join_periodic for each other pair; and last mesh_measure, which numbers the faces and fills the
 * arrays about them. The mesh starts zeroed, and mesh_destroy is safe after any failure. */
ff_status mesh_make_box(const ff_box *box, ff_mesh *mesh, ff_error *error);
void mesh_scale(ff_mesh *mesh, double factor);
ff_status mesh_set_axisymmetric(ff_mesh *mesh, bool axisymmetric, ff_error *error);
ff_status mesh_refine(ff_mesh *mesh, int times, ff_error *error);
ff_status mesh_find_faces(ff_mesh *mesh, ff_error *error);
ff_status mesh_join_stated_pairs(ff_mesh *mesh, ff_error *error);
ff_status mesh_join_periodic(ff_mesh *mesh, const char *first, const char *second, ff_error *error);
ff_status mesh_measure(ff_mesh *mesh, ff_error *error);
void mesh_destroy(ff_mesh *mesh);

/* All steps after the first, with the axisymmetry and the periodic pairs that the file states. */
ff_status mesh_finish_as_stated(ff_mesh *mesh, ff_error *error);

/* Each face of that group that lies between two cells will be two boundary faces, one for each cell. A name
 * that the mesh lacks is passed over. */
void mesh_request_baffle(ff_mesh *mesh, const char *name);

/* What the cut of a mesh among ranks goes by. */
typedef struct {
    bool
        is_patchy; /* the work may lie in any small part of a 2D mesh, so each rank needs cells all over it */
    int refinements; /* that are still to come */
} ff_cut;

/* A first step on several ranks: this rank's submesh of the box, which is cut into blocks. */
ff_status mesh_make_box_submesh(const ff_box *box, const ff_ranks *ranks, ff_cut cut, ff_mesh *submesh,
                                ff_error *error);

/* How many of the refinements are better made before the mesh is cut, since it has too few cells to be
 * cut evenly or with a thin margin. Never the last. */
int mesh_rounds_before_cutting(const ff_ranks *ranks, ff_cut cut, double cells, int dimension);

/* Readies a whole mesh that is to be refined `times` in all, and makes the first `now` of them. */
ff_status mesh_start_refining(ff_mesh *whole, int times, int now, ff_error *error);

/* Another first step. A grid's boundaries are xmin, xmax, ymin, ymax and nodata; `source` is for messages. */
ff_status mesh_make_grid(const ff_pixels *pixels, const char *source, ff_mesh *mesh, ff_error *error);

/* Another, for a caller that has the cells in a list of mesh/cell_list.h: room for the points. */
ff_status mesh_make_blank(const char *source, int64_t nodes, ff_mesh *mesh, ff_error *error);

/* Frees the faces' normals, areas and offsets, which are half of a mesh's memory. */
void mesh_drop_face_geometry(ff_mesh *mesh);

/* The least and greatest coordinates of the cells' corners, in the whole mesh. */
void mesh_bounds(const ff_mesh *mesh, double low[3], double high[3]);

static inline int32_t mesh_whole_cells(const ff_mesh *mesh)
{
    return mesh->part.ranks ? mesh->part.whole_cell_count : mesh->cell_count;
}

static inline int32_t mesh_whole_nodes(const ff_mesh *mesh)
{
    return mesh->part.ranks ? mesh->part.whole_node_count : mesh->node_count;
}

static inline int32_t mesh_cell_number(const ff_mesh *mesh, int32_t cell)
{
    return mesh->part.ranks ? mesh->part.number[cell] : cell;
}

static inline int32_t mesh_node_number(const ff_mesh *mesh, int32_t node)
{
    return mesh->part.ranks ? mesh->part.node_number[node] : node;
}

static inline bool mesh_owns(const ff_mesh *mesh, int32_t cell)
{
    return !mesh->part.ranks || mesh->part.owner[cell] == ranks_self(mesh->part.ranks);
}

/* The cell on the other side of an entry of `cell_faces`, or FF_NO_CELL. */
static inline int32_t mesh_cell_across(const ff_mesh *mesh, int32_t entry)
{
    return mesh->face_cells[FF_ENTRY_SOURCE(entry)][1 - FF_ENTRY_SIDE(entry)];
}

/* How many times the rotation must be made to bring that cell beside the entry's own. */
static inline int mesh_turns_across(const ff_mesh *mesh, int32_t entry)
{
    int turns = mesh->face_turns ? mesh->face_turns[FF_ENTRY_SOURCE(entry)] : 0;
    return FF_ENTRY_SIDE(entry) ? -turns : turns;
}

/* Makes the rotation of a direction that many times; backwards if they are negative. */
void mesh_turn(const ff_mesh *mesh, int turns, double direction[3]);

/* These three have three components, as the cell of an entry of `cell_faces` sees them. From its centroid to
 * the face's: */
static inline void mesh_offset_of(const ff_mesh *mesh, int32_t entry, double offset[3])
{
    const float *stored = mesh->face_offset + (int64_t)entry * mesh->dimension;
    offset[0] = stored[0];
    offset[1] = stored[1];
    offset[2] = mesh->dimension == 3 ? stored[2] : 0;
}

/* From the centroid of the cell across to the face's; 0 on a boundary. */
static inline void mesh_offset_across(const ff_mesh *mesh, int32_t entry, double offset[3])
{
    mesh_offset_of(mesh, entry ^ 1, offset);
    if (mesh->face_turns)
        mesh_turn(mesh, mesh_turns_across(mesh, entry), offset);
}

/* The normal, out of the cell. */
static inline void mesh_normal_of(const ff_mesh *mesh, int32_t entry, double normal[3])
{
    const double *stored = mesh->face_normal + (int64_t)FF_ENTRY_SOURCE(entry) * mesh->dimension;
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = axis >= mesh->dimension ? 0 : FF_ENTRY_SIDE(entry) ? -stored[axis] : stored[axis];
    if (mesh->face_turns && FF_ENTRY_SIDE(entry))
        mesh_turn(mesh, mesh_turns_across(mesh, entry), normal);
}

/* The sizes that tell a cell's shape: as `cell_volume` and `face_area`, but never those of rings. */
double mesh_plain_volume(const ff_mesh *mesh, int32_t cell);
double mesh_plain_area(const ff_mesh *mesh, int32_t face);

/* Of an axisymmetric mesh's face. One on the axis has an area of next to nothing, so that values per area
 * exist. */
double mesh_face_radius(const ff_mesh *mesh, int32_t face);

static inline bool mesh_is_on_axis(const ff_mesh *mesh, int32_t face)
{
    return mesh->axisymmetric && mesh_face_radius(mesh, face) == 0;
}

/* Of this rank's own cells. */
int32_t mesh_count_baffle_sides(const ff_mesh *mesh);

/* The index of the group with that name, or -1. */
int mesh_find_group(const ff_group *groups, int count, const char *name);

/* Centroids with three coordinates; z is 0 in 2D. */
void mesh_cell_center(const ff_mesh *mesh, int32_t cell, double center[3]);
void mesh_face_center(const ff_mesh *mesh, int32_t face, double center[3]);

/* A face's nodes as its owner winds them; returns how many. */
int mesh_face_nodes(const ff_mesh *mesh, int32_t face, int32_t nodes[FF_MAX_FACE_NODES]);

/* In 2D. A point on an edge is in exactly one of its two cells. */
bool mesh_holds_in_plan(const ff_mesh *mesh, int32_t cell, const double point[2]);

/* Reorders `cells` so that each run of `group` of them is compact, runs that follow each other are close,
 * and so are the halves of a run. In a grid, the first runs are equal blocks with their cells in the same
 * order, as many as are wholly there. The result does not depend on the number of threads. */
ff_status mesh_order_cells(const ff_mesh *mesh, int32_t *cells, int32_t count, int32_t group,
                           ff_error *error);

/* 0 unless the mesh is axisymmetric, and on the axis. */
static inline double face_per_radius(const ff_mesh *mesh, int32_t face)
{
    double radius = mesh->axisymmetric ? mesh_face_radius(mesh, face) : 0;
    return radius > 0 ? 1 / radius : 0;
}

FF_END_C
