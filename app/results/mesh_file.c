#include "app/results/mesh_file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <zlib.h>

static const struct {
    const char *name;
    int32_t code;
} xdmf_shapes[FF_SHAPE_COUNT] = {
    [FF_TRIANGLE] = {"Triangle", 4}, [FF_QUAD] = {"Quadrilateral", 5}, [FF_TET] = {"Tetrahedron", 6},
    [FF_PYRAMID] = {"Pyramid", 7},   [FF_PRISM] = {"Wedge", 8},        [FF_HEX] = {"Hexahedron", 9},
};

ff_mesh_identity mesh_identify(const ff_mesh *mesh)
{
    size_t cells = (size_t)mesh->cell_count, corners = (size_t)mesh->cell_node_start[cells];
    uLong sum = crc32_z(0, (const Bytef *)mesh->points, (size_t)mesh->node_count * sizeof mesh->points[0]);
    sum = crc32_z(sum, mesh->cell_shape, cells);
    sum = crc32_z(sum, (const Bytef *)mesh->cell_nodes, corners * sizeof mesh->cell_nodes[0]);
    sum = crc32_z(sum, (const Bytef *)&mesh->face_count, sizeof mesh->face_count);
    return (ff_mesh_identity){mesh->cell_count, (int64_t)sum};
}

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

static bool is_mixed(const ff_mesh *mesh)
{
    for (int32_t cell = 1; cell < mesh->cell_count; cell++)
        if (mesh->cell_shape[cell] != mesh->cell_shape[0])
            return true;
    return false;
}

ff_mesh_layout mesh_file_layout(const ff_mesh *mesh)
{
    ff_mesh_layout layout = {.topology = xdmf_shapes[mesh->cell_shape[0]].name,
                             .cell_count = mesh->cell_count,
                             .points = {"points", FF_FLOAT64, mesh->node_count, 3},
                             .cells = {"cells", FF_INT32, mesh->cell_count, mesh->cell_node_start[1]}};
    if (is_mixed(mesh)) {
        layout.topology = "Mixed";
        layout.cells.rows += mesh->cell_node_start[mesh->cell_count];
        layout.cells.width = 1;
    }
    return layout;
}

double mesh_file_bytes(const ff_mesh_layout *layout)
{
    size_t geometry = (size_t)layout->cell_count * 4 * sizeof(double);
    return (double)(array_bytes(&layout->points, layout->points.rows) +
                    array_bytes(&layout->cells, layout->cells.rows) + geometry);
}

/* A walk over the cells that converts them into a slab's room. */
typedef struct {
    const ff_mesh *mesh;
    void *room;
    int32_t cell;
    int32_t entry; /* of a mixed topology, within the cell: 0 is its shape, the rest its nodes */
} cell_walk;

static ff_status next_mixed_cells(void *context, const ff_array *array, int64_t rows, const void **slab,
                                  ff_error *error)
{
    (void)array, (void)error;
    cell_walk *walk = context;
    const ff_mesh *mesh = walk->mesh;
    int32_t *entries = walk->room;
    for (int64_t row = 0; row < rows; row++) {
        int32_t start = mesh->cell_node_start[walk->cell];
        entries[row] = walk->entry == 0 ? xdmf_shapes[mesh->cell_shape[walk->cell]].code
                                        : mesh->cell_nodes[start + walk->entry - 1];
        if (start + walk->entry++ == mesh->cell_node_start[walk->cell + 1]) {
            walk->cell++;
            walk->entry = 0;
        }
    }
    *slab = entries;
    return FF_OK;
}

static ff_status next_centers(void *context, const ff_array *array, int64_t rows, const void **slab,
                              ff_error *error)
{
    (void)array, (void)error;
    cell_walk *walk = context;
    double(*centers)[3] = walk->room;
    for (int64_t row = 0; row < rows; row++)
        mesh_cell_center(walk->mesh, walk->cell++, centers[row]);
    *slab = centers;
    return FF_OK;
}

static void put_whole(ff_hdf *file, const ff_array *array, const void *values)
{
    hdf_put_array(file, array, slabs_in_memory(&values));
}

ff_status mesh_file_write(const char *folder, const ff_mesh *mesh, ff_mesh_identity identity, ff_error *error)
{
    double *room;
    FF_TRY(FF_NEW(room, 3 * FF_SLAB_ROWS, error));
    ff_mesh_layout layout = mesh_file_layout(mesh);
    ff_hdf file;
    hdf_create(&file, path_in(folder, FF_MESH_FILE).text, error);
    hdf_put_integer(&file, "dimension", mesh->dimension);
    identity_put(&file, identity);
    put_whole(&file, &layout.points, mesh->points);
    if (layout.cells.width == 1)
        hdf_put_array(&file, &layout.cells, (ff_slabs){next_mixed_cells, &(cell_walk){mesh, room, 0, 0}});
    else
        put_whole(&file, &layout.cells, mesh->cell_nodes);
    hdf_put_array(&file, &(ff_array){"cell_center", FF_FLOAT64, mesh->cell_count, 3},
                  (ff_slabs){next_centers, &(cell_walk){mesh, room, 0, 0}});
    put_whole(&file, &(ff_array){"cell_volume", FF_FLOAT64, mesh->cell_count, 1}, mesh->cell_volume);
    free(room);
    return hdf_close(&file, false);
}

ff_status mesh_file_identify(const char *folder, ff_mesh_identity *identity, ff_error *error)
{
    ff_hdf file;
    hdf_open(&file, path_in(folder, FF_MESH_FILE).text, error);
    *identity = identity_get(&file);
    return hdf_close(&file, false);
}
