#include "app/results/mesh_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "app/results/share.h"
#include "mesh/shape.h"

static const struct {
    const char *name;
    int32_t code;
} xdmf_shapes[FF_SHAPE_COUNT] = {
    [FF_TRIANGLE] = {"Triangle", 4}, [FF_QUAD] = {"Quadrilateral", 5}, [FF_TET] = {"Tetrahedron", 6},
    [FF_PYRAMID] = {"Pyramid", 7},   [FF_PRISM] = {"Wedge", 8},        [FF_HEX] = {"Hexahedron", 9},
};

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

ff_status identity_require(const char *path, ff_mesh_identity found, ff_mesh_identity wanted, ff_error *error)
{
    if (found.cell_count != wanted.cell_count)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s belongs to another mesh, with %" PRId64 " cells, not %" PRId64, path,
                       found.cell_count, wanted.cell_count);
    if (found.checksum != wanted.checksum)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s belongs to another mesh, with as many cells but other points, numbering or "
                       "periodic sides",
                       path);
    return FF_OK;
}

ff_mesh_layout mesh_file_layout(const ff_mesh *mesh)
{
    int64_t of_shape[FF_SHAPE_COUNT] = {0}, cells = mesh_whole_cells(mesh);
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        of_shape[mesh->cell_shape[cell]] += mesh_owns(mesh, cell);
    ranks_sum(mesh->part.ranks, of_shape, FF_SHAPE_COUNT);
    int64_t points = mesh->part.ranks ? mesh->part.whole_node_count : mesh->node_count;
    ff_mesh_layout layout = {
        "Mixed", cells, {"points", FF_FLOAT64, points, 3}, {"cells", FF_INT32, cells, 1}};
    for (int shape = 0; shape < FF_SHAPE_COUNT; shape++)
        if (of_shape[shape] == cells) {
            layout.topology = xdmf_shapes[shape].name;
            layout.cells.width = mesh_shapes[shape].node_count;
        } else {
            layout.cells.rows += of_shape[shape] * mesh_shapes[shape].node_count;
        }
    return layout;
}

double mesh_file_bytes(const ff_mesh_layout *layout)
{
    size_t geometry = (size_t)layout->cell_count * 4 * sizeof(double);
    return (double)(array_bytes(&layout->points, layout->points.rows) +
                    array_bytes(&layout->cells, layout->cells.rows) + geometry);
}

typedef struct {
    const ff_mesh *mesh;
    ff_mesh_layout layout;
    ff_share cells, points;
    int32_t *entries; /* room for the entries of a slab of cells */
    ff_hdf file;
} mesh_stream;

static ff_status stream_open(mesh_stream *stream, const ff_mesh *mesh, ff_error *error)
{
    const ff_ranks *ranks = mesh->part.ranks;
    *stream = (mesh_stream){.mesh = mesh, .layout = mesh_file_layout(mesh)};
    FF_TRY(share_create(&stream->points, ranks, mesh->node_count, mesh->part.node_number, error));
    FF_TRY(share_cells(&stream->cells, mesh, error));
    return FF_ON_ALL(ranks, FF_NEW(stream->entries, FF_SLAB_ROWS * FF_MOST_CELL_NODES, error), error);
}

static void stream_close(mesh_stream *stream)
{
    share_destroy(&stream->cells);
    share_destroy(&stream->points);
    free(stream->entries);
}

static void make_point(const void *stream, int32_t node, void *row)
{
    memcpy(row, ((const mesh_stream *)stream)->mesh->points[node], 3 * sizeof(double));
}

static void make_center(const void *stream, int32_t cell, void *row)
{
    mesh_cell_center(((const mesh_stream *)stream)->mesh, cell, row);
}

static void make_volume(const void *stream, int32_t cell, void *row)
{
    *(double *)row = ((const mesh_stream *)stream)->mesh->cell_volume[cell];
}

static void make_corners(const void *subject, int32_t cell, void *row)
{
    const mesh_stream *stream = subject;
    const int32_t *corners = mesh_cell_corners(stream->mesh, cell),
                  *number_of = stream->mesh->part.node_number;
    for (int i = 0; i < mesh_cell_facts(stream->mesh, cell)->node_count; i++)
        ((int32_t *)row)[i] = number_of ? number_of[corners[i]] : corners[i];
}

typedef struct {
    int32_t shape, corners[FF_MOST_CELL_NODES];
} mixed_cell;

static void make_mixed_cell(const void *stream, int32_t cell, void *row)
{
    mixed_cell *made = row;
    *made = (mixed_cell){.shape = ((const mesh_stream *)stream)->mesh->cell_shape[cell]};
    make_corners(stream, cell, made->corners);
}

static ff_array mixed_cells(const ff_mesh_layout *layout)
{
    return (ff_array){"", FF_INT32, layout->cell_count, sizeof(mixed_cell) / sizeof(int32_t)};
}

/* A walk over slabs of mixed cells that packs them into a topology's entries. */
typedef struct {
    mesh_stream *stream;
    ff_slabs source;
    const mixed_cell *slab;
    int64_t cell;
    int entry; /* within the cell: 0 is its shape, the rest its nodes */
} cell_walk;

static ff_status next_entries(void *context, const ff_array *array, int64_t rows, const void **slab,
                              ff_error *error)
{
    (void)array;
    cell_walk *walk = context;
    const ff_array cells = mixed_cells(&walk->stream->layout);
    for (int64_t row = 0; row < rows; row++) {
        if (walk->entry == 0 && walk->cell % FF_SLAB_ROWS == 0) {
            FF_TRY(
                walk->source.next(walk->source.context, &cells, slab_rows(&cells, walk->cell), slab, error));
            walk->slab = *slab;
        }
        const mixed_cell *cell = &walk->slab[walk->cell % FF_SLAB_ROWS];
        walk->stream->entries[row] =
            walk->entry == 0 ? xdmf_shapes[cell->shape].code : cell->corners[walk->entry - 1];
        if (walk->entry++ == mesh_shapes[cell->shape].node_count) {
            walk->cell++;
            walk->entry = 0;
        }
    }
    *slab = walk->stream->entries;
    return FF_OK;
}

static ff_status put_mixed_cells(void *context, ff_slabs cells, ff_error *error)
{
    (void)error;
    mesh_stream *stream = context;
    cell_walk walk = {.stream = stream, .source = cells};
    hdf_put_array(&stream->file, &stream->layout.cells, (ff_slabs){next_entries, &walk});
    return stream->file.status;
}

static ff_status put_rows(ff_hdf *file, ff_array array, ff_row_maker maker, ff_error *error)
{
    return share_put_array(maker.share, file, &array, slabs_of_rows(&maker), error);
}

static ff_status put_arrays(mesh_stream *stream, ff_error *error)
{
    const ff_mesh_layout *layout = &stream->layout;
    const ff_share *cells = &stream->cells;
    ff_hdf *file = &stream->file;
    FF_TRY(put_rows(file, layout->points, (ff_row_maker){&stream->points, make_point, stream, 0}, error));
    if (layout->cells.width == 1)
        FF_TRY(share_gather(cells, slabs_of_rows(&(ff_row_maker){cells, make_mixed_cell, stream, 0}),
                            put_mixed_cells, stream, error));
    else
        FF_TRY(put_rows(file, layout->cells, (ff_row_maker){cells, make_corners, stream, 0}, error));
    FF_TRY(put_rows(file, (ff_array){"cell_center", FF_FLOAT64, layout->cell_count, 3},
                    (ff_row_maker){cells, make_center, stream, 0}, error));
    return put_rows(file, (ff_array){"cell_volume", FF_FLOAT64, layout->cell_count, 1},
                    (ff_row_maker){cells, make_volume, stream, 0}, error);
}

static ff_status write_mesh(mesh_stream *stream, const char *folder, ff_mesh_identity identity,
                            ff_error *error)
{
    const ff_ranks *ranks = stream->mesh->part.ranks;
    if (ranks_self(ranks) == 0) {
        hdf_create(&stream->file, path_in(folder, FF_MESH_FILE).text, error);
        hdf_put_integer(&stream->file, "dimension", stream->mesh->dimension);
        identity_put(&stream->file, identity);
    }
    put_arrays(stream, error); /* the file remembers a failure */
    return FF_ON_FIRST(ranks, hdf_close(&stream->file, false), error);
}

ff_status mesh_file_write(const char *folder, const ff_mesh *mesh, ff_mesh_identity identity, ff_error *error)
{
    mesh_stream stream;
    ff_status status = stream_open(&stream, mesh, error);
    if (status == FF_OK)
        status = write_mesh(&stream, folder, identity, error);
    stream_close(&stream);
    return status;
}

typedef struct {
    mesh_stream stream;
    uLong sum;
} mesh_summer;

static ff_status sum_points(void *context, ff_slabs slabs, ff_error *error)
{
    mesh_summer *self = context;
    const ff_array *points = &self->stream.layout.points;
    for (int64_t first = 0; first < points->rows; first += FF_SLAB_ROWS) {
        const void *slab;
        FF_TRY(slabs.next(slabs.context, points, slab_rows(points, first), &slab, error));
        self->sum = crc32_z(self->sum, slab, array_bytes(points, slab_rows(points, first)));
    }
    return FF_OK;
}

/* All the shapes, a byte each, and then all the corners. */
static ff_status sum_cells(void *context, ff_slabs slabs, ff_error *error)
{
    mesh_summer *self = context;
    const ff_array array = mixed_cells(&self->stream.layout);
    uint8_t shapes[FF_SLAB_ROWS];
    int32_t *corners = self->stream.entries;
    uLong corner_sum = 0;
    size_t corner_bytes = 0;
    for (int64_t first = 0; first < array.rows; first += FF_SLAB_ROWS) {
        const void *slab;
        size_t rows = (size_t)slab_rows(&array, first), count = 0;
        FF_TRY(slabs.next(slabs.context, &array, (int64_t)rows, &slab, error));
        for (size_t i = 0; i < rows; i++) {
            const mixed_cell *cell = (const mixed_cell *)slab + i;
            shapes[i] = (uint8_t)cell->shape;
            memcpy(corners + count, cell->corners, sizeof cell->corners);
            count += (size_t)mesh_shapes[cell->shape].node_count;
        }
        self->sum = crc32_z(self->sum, shapes, rows);
        corner_sum = crc32_z(corner_sum, (const Bytef *)corners, count * sizeof *corners);
        corner_bytes += count * sizeof *corners;
    }
    self->sum = crc32_combine(self->sum, corner_sum, (z_off_t)corner_bytes);
    return FF_OK;
}

static int32_t count_faces(const ff_mesh *mesh)
{
    int64_t count = 0;
    for (int32_t face = 0; face < mesh->face_count; face++)
        count += mesh_owns(mesh, mesh->face_cells[face][0]);
    ranks_sum(mesh->part.ranks, &count, 1);
    return (int32_t)count;
}

static ff_status sum_mesh(mesh_summer *self, const ff_mesh *mesh, ff_error *error)
{
    mesh_stream *stream = &self->stream;
    FF_TRY(stream_open(stream, mesh, error));
    ff_row_maker points = {&stream->points, make_point, stream, 0};
    ff_row_maker cells = {&stream->cells, make_mixed_cell, stream, 0};
    FF_TRY(share_gather(points.share, slabs_of_rows(&points), sum_points, self, error));
    FF_TRY(share_gather(cells.share, slabs_of_rows(&cells), sum_cells, self, error));
    int32_t faces = count_faces(mesh);
    self->sum = crc32_z(self->sum, (const Bytef *)&faces, sizeof faces);
    ranks_broadcast(mesh->part.ranks, 0, &self->sum, sizeof self->sum);
    return FF_OK;
}

ff_status mesh_identify(const ff_mesh *mesh, ff_mesh_identity *identity, ff_error *error)
{
    mesh_summer self = {.sum = 0};
    ff_status status = sum_mesh(&self, mesh, error);
    stream_close(&self.stream);
    *identity = (ff_mesh_identity){mesh_whole_cells(mesh), (int64_t)self.sum};
    return status;
}

ff_status mesh_file_identify(const char *folder, ff_mesh_identity *identity, ff_error *error)
{
    ff_hdf file;
    hdf_open(&file, path_in(folder, FF_MESH_FILE).text, error);
    *identity = identity_get(&file);
    return hdf_close(&file, false);
}
