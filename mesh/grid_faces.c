/* Pairing the sides of an even grid, whose cells' neighbours need no search. */
#include "mesh/faces.h"

enum { RUN_CELLS = 1 << 14, MAX_PLACES = 6 };

/* Whether each square or cube is one cell, all with their corners in the same order, and x runs fastest. */
static bool is_plain_grid(const ff_mesh *mesh)
{
    if (mesh->grid.step[0] == 0 || mesh->cell_count == 0 || mesh_cells_per_square(mesh->cell_shape[0]) > 1)
        return false;
    const uint32_t *corners = mesh->builder->grid_corners;
    const int32_t *position = mesh->grid.position;
    int32_t odd = 0;
#pragma omp parallel for reduction(+ : odd) if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t cell = 1; cell < mesh->cell_count; cell++)
        odd += (corners[cell] != corners[0]) | (position[cell] <= position[cell - 1]);
    return odd == 0;
}

/* Where a face leads from any cell. */
typedef struct {
    int axis;
    int32_t edge;   /* the squares with this place along the axis have none beyond */
    int32_t stride; /* to the next square's position */
    int back;       /* the place of the same face in the cell there */
} way;

static void find_ways(const ff_mesh *mesh, way ways[MAX_PLACES])
{
    for (int axis = 0, stride = 1; axis < mesh->dimension; stride *= mesh->grid.cells[axis++]) {
        int places[2] = {0};
        for (int place = 0; place < 2 * mesh->dimension; place++)
            for (unsigned high = 0; high < 2; high++)
                places[high] = mesh_is_on_side(mesh, 0, place, axis, high) ? place : places[high];
        ways[places[0]] = (way){axis, 0, -stride, places[1]};
        ways[places[1]] = (way){axis, mesh->grid.cells[axis] - 1, stride, places[0]};
    }
}

/* The cells beyond one face of a run of cells ascend as those do. */
static void pair_run(const ff_mesh *mesh, const way ways[MAX_PLACES], int32_t first, int32_t end)
{
    const int32_t *position = mesh->grid.position, last = mesh->cell_count - 1;
    int places = 2 * mesh->dimension;
    int32_t beyond[MAX_PLACES], at[3];
    for (int place = 0; place < places; place++)
        /* NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): every place has its way */
        beyond[place] = mesh_count_below(position, last, (int64_t)position[first] + ways[place].stride);
    for (int32_t cell = first; cell < end; cell++) {
        mesh_split_index(position[cell], mesh->grid.cells[0], mesh->grid.cells[1], at);
        for (int place = 0; place < places; place++) {
            int64_t wanted = (int64_t)position[cell] + ways[place].stride;
            while (beyond[place] < last && position[beyond[place]] < wanted)
                beyond[place]++;
            bool is_there = at[ways[place].axis] != ways[place].edge && position[beyond[place]] == wanted;
            mesh->builder->partners[cell * places + place] =
                is_there ? beyond[place] * places + ways[place].back : MESH_NO_SIDE;
        }
    }
}

/* The cells are all alike, so if any is lost in the rounding of its coordinates, an outermost one is. */
static bool is_sound(const ff_mesh *mesh)
{
    bool sound = true;
#pragma omp parallel for reduction(&& : sound) if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        sound = sound && (!mesh_has_open_side(mesh, cell) || mesh_cell_is_sound(mesh, cell));
    return sound;
}

ff_status faces_pair_in_grid(ff_mesh *mesh, bool *paired, ff_error *error)
{
    *paired = false;
    if (!is_plain_grid(mesh))
        return FF_OK;
    way ways[MAX_PLACES];
    find_ways(mesh, ways);
    FF_TRY(mesh_allocate_sides(mesh, error));
#pragma omp parallel for if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t first = 0; first < mesh->cell_count; first += RUN_CELLS)
        pair_run(mesh, ways, first,
                 first + RUN_CELLS < mesh->cell_count ? first + RUN_CELLS : mesh->cell_count);
    *paired = is_sound(mesh);
    if (!*paired)
        mesh_drop_sides(mesh);
    return FF_OK;
}
