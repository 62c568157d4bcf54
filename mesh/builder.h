/* What the steps that make a mesh share. Private to mesh/. */
#pragma once

#include "mesh/doubts.h"
#include "mesh/list.h"
#include "mesh/shape.h"
#include "mesh/text/text.h"

/* Loops over fewer items than this are quicker than waking the threads. */
enum { MESH_PARALLEL_FROM = 50000 };

/* Boundaries, and zones, that one mesh may have. */
enum { MESH_MAX_GROUPS = 20000 };

enum { MESH_MAX_WARNINGS = 50, MESH_WARNING_BYTES = 512 };

/* One cell's view of one of its faces. It is that cell's `cell_face_start` plus the face's place in it. */
typedef int32_t mesh_side;
enum { MESH_NO_SIDE = -1 };

/* A face that the input puts on a boundary, known only by its nodes until the faces are found. */
typedef struct {
    size_t first; /* in `mark_nodes` */
    int node_count;
    int boundary;
    bool is_baffle; /* a wall on both sides, if it lies between two cells */
    bool is_sided;  /* it is such a wall in any case, and only on the side of the cell that winds it so */
    bool is_open;   /* on purpose, if it lies between two cells */
} mesh_mark;

/* A node on a periodic pair's first side, and the same on its second. */
typedef struct {
    int32_t node, image;
} mesh_twins;

struct mesh_builder {
    FF_LIST(mesh_mark) marks;
    FF_LIST(int32_t) mark_nodes;
    uint32_t *grid_corners; /* [cell] three bits a corner: its x, y and z within the cell's square or cube */
    int32_t *side_cells;    /* [side] */
    mesh_side *partners;    /* [side] the same face from its other cell */
    int8_t *side_turns;     /* [side] as mesh_turns_across; NULL without a rotation */
    mesh_side *open_sides;  /* [boundary_face_count] the sides with no partner, ascending */
    FF_LIST(mesh_side) baffle_sides; /* those of them that a baffle took the partner from */
    int32_t *strays; /* [boundary of the input] marks on no cell; only in a connectivity pass and rank 0's
                        submesh */
    bool is_connectivity;      /* see mesh_make_connectivity */
    FF_LIST(mesh_twins) twins; /* of a connectivity pass */
    FF_LIST(ff_doubt) doubts;
};

static inline mesh_side side_of(const ff_mesh *mesh, int32_t cell, int place)
{
    return mesh->cell_face_start[cell] + place;
}

static inline int32_t side_cell(const ff_mesh *mesh, mesh_side side)
{
    return mesh->builder->side_cells[side];
}

static inline int side_place(const ff_mesh *mesh, mesh_side side)
{
    return side - mesh->cell_face_start[side_cell(mesh, side)];
}

static inline int side_nodes(const ff_mesh *mesh, mesh_side side, int32_t *nodes)
{
    return mesh_cell_face_nodes(mesh, side_cell(mesh, side), side_place(mesh, side), nodes);
}

static inline int32_t *mark_nodes(const ff_mesh *mesh, const mesh_mark *mark)
{
    return mesh->builder->mark_nodes.items + mark->first;
}

static inline bool mesh_has_open_side(const ff_mesh *mesh, int32_t cell)
{
    bool is_open = false;
    for (mesh_side side = mesh->cell_face_start[cell]; side < mesh->cell_face_start[cell + 1]; side++)
        is_open |= mesh->builder->partners[side] == MESH_NO_SIDE;
    return is_open;
}

/* Of ascending numbers. */
static inline int32_t mesh_count_below(const int32_t *numbers, int32_t count, int64_t limit)
{
    int32_t low = 0;
    for (int32_t high = count; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (numbers[middle] < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The index of a number among ascending ones, or -1. */
static inline int32_t mesh_find_number(const int32_t *numbers, int32_t count, int32_t wanted)
{
    int32_t low = mesh_count_below(numbers, count, wanted);
    return low < count && numbers[low] == wanted ? low : -1;
}

ff_status mesh_begin(ff_mesh *mesh, const char *source, ff_error *error);
void mesh_drop_builder(ff_mesh *mesh);
void mesh_drop_cells(ff_mesh *mesh);

/* Adds a mark with these nodes, as many as it counts. */
ff_status mesh_add_mark(ff_mesh *mesh, mesh_mark mark, const int32_t *nodes, ff_error *error);

/* Marks a face of a cell of a fixed shape. */
ff_status mesh_mark_face(ff_mesh *mesh, int32_t cell, int place, int boundary, ff_error *error);

/* For a reader: the file says that these two boundaries are a periodic pair. */
ff_status mesh_state_pair(ff_mesh *mesh, const char *first, const char *second, ff_error *error);

/* Refuses counts over the limits. They are doubles so that a product cannot wrap. */
ff_status mesh_check_size(const ff_mesh *mesh, double cells, double nodes, ff_error *error);

/* The arrays of the cells' shapes and corners. */
ff_status mesh_allocate_cells(ff_mesh *mesh, int32_t count, size_t corners, ff_error *error);

/* Finds the group with that name, or adds an empty one. */
ff_status mesh_name_group(ff_group **groups, int *count, const char *name, int *index, ff_error *error);

/* Sorts a group's members and drops repeats. */
void mesh_tidy_group(ff_group *group);
void mesh_destroy_group(ff_group *group);

ff_status mesh_warn(ff_mesh *mesh, ff_error *error, const char *format, ...) FF_PRINTF(3);

/* "(x, y)" or "(x, y, z)" of the mean of the corners, for messages. */
ff_place_text mesh_place_of_nodes(const ff_mesh *mesh, const int32_t *nodes, int count);
ff_place_text mesh_place_of_cell(const ff_mesh *mesh, int32_t cell);
ff_place_text mesh_place_of_side(const ff_mesh *mesh, mesh_side side);

/* Turns counts in starts[1..count] into starts, in place. Returns the total, which may not have fitted. */
int64_t mesh_accumulate(int32_t *starts, int32_t count);

/* The cells that pass a test, ascending, which all threads look for. The caller destroys the group. */
typedef bool mesh_cell_test(const ff_mesh *mesh, int32_t cell);
ff_status mesh_pick_cells(const ff_mesh *mesh, mesh_cell_test *test, ff_group *picked, ff_error *error);

/* Whether all corners of a grid cell's face lie on the low or the high side of its square along an axis. */
bool mesh_is_on_side(const ff_mesh *mesh, int32_t cell, int place, int axis, unsigned high);

/* Adds the boundaries xmin to zmax, as the first, and marks the faces of a grid that lie on them. */
ff_status mesh_mark_grid_sides(ff_mesh *mesh, ff_error *error);

/* Winds every cell the positive way, and refuses one that has no volume. */
ff_status mesh_orient_cells(ff_mesh *mesh, ff_error *error);

/* As it is wound. */
bool mesh_cell_is_sound(const ff_mesh *mesh, int32_t cell);

/* After nodes have moved: the first of this rank's cells that is now flat or inside out, or FF_NO_CELL. */
int32_t mesh_find_spoilt_cell(const ff_mesh *mesh);

/* Whether the cell is 2D and not level. If it has a fault in plan, this advice is likely to help. */
bool mesh_is_sloping_surface(const ff_mesh *mesh, int32_t cell);
#define MESH_SURFACE_ADVICE                                                                                  \
    "A 2D mesh must lie along x and y; if this one should be 3D, mesh its volumes and put them in a "        \
    "physical group"

/* Fills `cell_face_start` and `side_cells`, and makes room for `partners`; once those are known, fills
 * `open_sides`. */
ff_status mesh_allocate_sides(ff_mesh *mesh, ff_error *error);
ff_status mesh_list_open_sides(ff_mesh *mesh, ff_error *error);

/* Undoes those two. */
void mesh_drop_sides(ff_mesh *mesh);

/* Turns the areas and volumes of the plane into those of rings. */
void mesh_revolve(ff_mesh *mesh);

/* Fills `on_baffle`, once `open_sides` is final. */
ff_status mesh_flag_baffles(ff_mesh *mesh, ff_error *error);

/* Fills the arrays that link faces and cells, with `cell_faces` still in the order of places. */
ff_status mesh_number_faces(ff_mesh *mesh, ff_error *error);

/* How many cells fill each square or cube of a grid. */
int mesh_cells_per_square(ff_shape shape);

/* The place of an item among those of a grid, x fastest. */
static inline void mesh_split_index(int32_t index, int32_t along_x, int32_t along_y, int32_t at[3])
{
    at[0] = index % along_x;
    at[1] = index / along_x % along_y;
    at[2] = index / along_x / along_y;
}
