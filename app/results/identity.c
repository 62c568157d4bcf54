#include "app/results/identity.h"

#include <inttypes.h>

#include "app/results/checksum.h"
#include "app/results/mesh_rows.h"
#include "app/results/share_lists.h"
#include "mesh/shape.h"

void identity_put(ff_hdf *file, ff_mesh_identity identity)
{
    hdf_put_integer(file, "cell_count", identity.cell_count);
    hdf_put_integer(file, "mesh_checksum", identity.checksum);
}

ff_mesh_identity identity_get(ff_hdf *file)
{
    ff_mesh_identity identity = {.cell_count = hdf_get_integer(file, "cell_count")};
    identity.checksum = hdf_get_integer(file, "mesh_checksum");
    return identity;
}

ff_status identity_read(const char *path, ff_mesh_identity *identity, ff_error *error)
{
    ff_hdf file;
    hdf_open(&file, path, error);
    *identity = identity_get(&file);
    return hdf_close(&file);
}

ff_status identity_require(const char *path, ff_mesh_identity found, ff_mesh_identity wanted, ff_error *error)
{
    if (found.cell_count != wanted.cell_count)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s belongs to another mesh, with %" PRId64 " cells, not %" PRId64, path,
                       found.cell_count, wanted.cell_count);
    if (found.checksum != wanted.checksum)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s belongs to another mesh, with as many cells but other points, numbering, "
                       "periodic sides or symmetry",
                       path);
    return FF_OK;
}

typedef struct {
    ff_mesh_rows rows;
    int64_t sum;
} mesh_summer;

static ff_status sum_array(mesh_summer *self, const ff_array *array, ff_slabs slabs, ff_error *error)
{
    for (int64_t first = 0; first < array->rows; first += FF_SLAB_ROWS) {
        const void *slab;
        FF_TRY(slabs.next(slabs.context, array, slab_rows(array, first), &slab, error));
        self->sum = checksum_add(self->sum, slab, array_bytes(array, slab_rows(array, first)));
    }
    return FF_OK;
}

static ff_status sum_points(void *context, ff_slabs slabs, ff_error *error)
{
    const ff_array points = mesh_point_array(((mesh_summer *)context)->rows.mesh);
    return sum_array(context, &points, slabs, error);
}

static void make_shape(const void *mesh, int32_t cell, void *row)
{
    *(int32_t *)row = ((const ff_mesh *)mesh)->cell_shape[cell];
}

/* A byte each. */
static ff_status sum_shapes(void *context, ff_slabs slabs, ff_error *error)
{
    mesh_summer *self = context;
    const ff_array array = {"", FF_INT32, mesh_whole_cells(self->rows.mesh), 1};
    uint8_t shapes[FF_SLAB_ROWS];
    for (int64_t first = 0; first < array.rows; first += FF_SLAB_ROWS) {
        const void *slab;
        int64_t rows = slab_rows(&array, first);
        FF_TRY(slabs.next(slabs.context, &array, rows, &slab, error));
        for (int64_t i = 0; i < rows; i++)
            shapes[i] = (uint8_t)((const int32_t *)slab)[i];
        self->sum = checksum_add(self->sum, shapes, (size_t)rows);
    }
    return FF_OK;
}

static int list_corners(const void *mesh, int32_t cell, int32_t *words)
{
    for (int i = 0; i < mesh_corner_count(mesh, cell); i++)
        words[i] = mesh_node_number(mesh, mesh_cell_corners(mesh, cell)[i]);
    return mesh_corner_count(mesh, cell);
}

static ff_status sum_corners(void *context, ff_slabs slabs, int64_t words, ff_error *error)
{
    return sum_array(context, &(ff_array){"", FF_INT32, words, 1}, slabs, error);
}

/* A baffle's two sides count as one face: a wall is a condition of the deck, and makes no other mesh. */
static int32_t count_faces(const ff_mesh *mesh)
{
    int64_t halves = 0;
#pragma omp parallel for reduction(+ : halves) if (mesh->face_count > FF_SLAB_ROWS)
    for (int32_t face = 0; face < mesh->face_count; face++)
        halves += mesh_owns(mesh, mesh->face_cells[face][0]) ? 2 : 0;
    halves -= mesh_count_baffle_sides(mesh);
    ranks_sum(mesh->part.ranks, &halves, 1);
    return (int32_t)(halves / 2);
}

/* What ranks must stream, one process has in place. */
static ff_status sum_arrays(mesh_summer *self, const ff_mesh *mesh, ff_error *error)
{
    if (!mesh->part.ranks) {
        size_t corners = (size_t)mesh->cell_node_start[mesh->cell_count];
        self->sum = checksum_add(self->sum, mesh->points, (size_t)mesh->node_count * sizeof *mesh->points);
        self->sum = checksum_add(self->sum, mesh->cell_shape, (size_t)mesh->cell_count);
        self->sum = checksum_add(self->sum, mesh->cell_nodes, corners * sizeof *mesh->cell_nodes);
        return FF_OK;
    }
    FF_TRY(mesh_rows_create(&self->rows, mesh, error));
    ff_row_maker points = mesh_rows_of_points(&self->rows);
    ff_row_maker shapes = {&self->rows.cells, make_shape, mesh, 0};
    FF_TRY(share_gather(points.share, slabs_of_rows(&points), sum_points, self, error));
    FF_TRY(share_gather(shapes.share, slabs_of_rows(&shapes), sum_shapes, self, error));
    return share_gather_lists((ff_list_maker){shapes.share, list_corners, mesh}, sum_corners, self, error);
}

static ff_status sum_mesh(mesh_summer *self, const ff_mesh *mesh, ff_error *error)
{
    FF_TRY(sum_arrays(self, mesh, error));
    int32_t faces = mesh->axisymmetric ? -count_faces(mesh) : count_faces(mesh);
    self->sum = checksum_add(self->sum, &faces, sizeof faces);
    ranks_broadcast(mesh->part.ranks, 0, &self->sum, sizeof self->sum);
    return FF_OK;
}

ff_status mesh_identify(const ff_mesh *mesh, ff_mesh_identity *identity, ff_error *error)
{
    mesh_summer self = {.sum = 0};
    ff_status status = sum_mesh(&self, mesh, error);
    mesh_rows_destroy(&self.rows);
    *identity = (ff_mesh_identity){mesh_whole_cells(mesh), self.sum};
    return status;
}
