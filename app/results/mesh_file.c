#include "app/results/mesh_file.h"

#include <string.h>

#include "app/results/mesh_rows.h"
#include "app/results/share_lists.h"
#include "app/results/topology.h"

#define SHOWN_CELLS "shown_cells"

/* Of the whole mesh: its cells of each shape, and its words as a mixed topology. */
typedef struct {
    int64_t of_shape[FF_SHAPE_COUNT], words;
} census;

static census take_census(const ff_mesh *mesh)
{
    int64_t of_shape[FF_SHAPE_COUNT] = {0}, count = 0;
#pragma omp parallel for reduction(+ : of_shape, count) if (mesh->cell_count > FF_SLAB_ROWS)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        if (mesh_owns(mesh, cell)) {
            int32_t words[FF_MAX_LIST_WORDS];
            of_shape[mesh->cell_shape[cell]]++;
            count += mesh->face_table_start ? topology_list_cell(mesh, cell, words)
                                            : 1 + mesh_corner_count(mesh, cell);
        }
    census all = {.words = count};
    memcpy(all.of_shape, of_shape, sizeof of_shape);
    ranks_sum(mesh->part.ranks, (int64_t *)&all, sizeof all / sizeof all.words);
    return all;
}

/* As `/cells` has them. */
static ff_mesh_layout plain_layout(const ff_mesh *mesh, const census *all)
{
    int64_t cells = mesh_whole_cells(mesh);
    ff_mesh_layout layout = {"Mixed",
                             cells,
                             mesh_point_array(mesh),
                             {"cells", FF_INT32, all->words, 1},
                             all->of_shape[FF_POLYHEDRON] > 0 ? FF_POLYHEDRAL_INDEX_FILE : FF_INDEX_FILE,
                             0};
    for (ff_shape shape = 0; !shape_is_general(shape); shape++)
        if (all->of_shape[shape] == cells) {
            layout.topology = topology_name(shape);
            layout.cells = (ff_array){"cells", FF_INT32, cells, mesh_shapes[shape].node_count};
        }
    layout.bytes =
        (double)(array_bytes(&layout.points, layout.points.rows) +
                 array_bytes(&layout.cells, layout.cells.rows) + (size_t)cells * 4 * sizeof(double));
    return layout;
}

static ff_mesh_layout shown_layout(const ff_mesh *mesh, const census *all)
{
    ff_mesh_layout layout = plain_layout(mesh, all);
    if (all->of_shape[FF_PRISM] == 0 || all->of_shape[FF_POLYHEDRON] > 0)
        return layout;
    layout.topology = "Mixed";
    layout.cells = (ff_array){SHOWN_CELLS, FF_INT32, all->words + 2 * all->of_shape[FF_PRISM], 1};
    layout.bytes += (double)array_bytes(&layout.cells, layout.cells.rows);
    return layout;
}

ff_mesh_layout mesh_file_layout(const ff_mesh *mesh)
{
    census all = take_census(mesh);
    return shown_layout(mesh, &all);
}

bool mesh_file_shows_others(const ff_mesh_layout *layout)
{
    return strcmp(layout->cells.name, SHOWN_CELLS) == 0;
}

typedef struct {
    ff_mesh_rows rows;
    ff_mesh_layout layout, shown;
    ff_hdf file;
} mesh_stream;

static void make_volume(const void *mesh, int32_t cell, void *row)
{
    *(double *)row = ((const ff_mesh *)mesh)->cell_volume[cell];
}

typedef struct {
    ff_hdf *file;
    const ff_array *array;
} list_target;

static ff_status put_words(void *context, ff_slabs flat, int64_t words, ff_error *error)
{
    (void)words, (void)error;
    const list_target *target = context;
    hdf_put_array(target->file, target->array, flat);
    return target->file->status;
}

/* `whole` is the same array as a whole mesh holds it, or NULL. */
static ff_status put_rows(ff_hdf *file, ff_array array, ff_row_maker maker, const void *whole,
                          ff_error *error)
{
    ff_slabs slabs = whole && !maker.share->ranks ? slabs_in_memory(&whole) : slabs_of_rows(&maker);
    return share_put_array(maker.share, file, &array, slabs, error);
}

static ff_status put_arrays(mesh_stream *stream, ff_error *error)
{
    const ff_mesh_layout *layout = &stream->layout;
    const ff_mesh *mesh = stream->rows.mesh;
    const ff_share *cells = &stream->rows.cells;
    ff_hdf *file = &stream->file;
    FF_TRY(put_rows(file, layout->points, mesh_rows_of_points(&stream->rows), mesh->points, error));
    if (layout->cells.width == 1)
        FF_TRY(share_gather_lists((ff_list_maker){cells, topology_list_cell, mesh}, put_words,
                                  &(list_target){file, &layout->cells}, error));
    else
        FF_TRY(put_rows(file, layout->cells, mesh_rows_of_corners(&stream->rows), mesh->cell_nodes, error));
    if (mesh_file_shows_others(&stream->shown))
        FF_TRY(share_gather_lists((ff_list_maker){cells, topology_list_shown_cell, mesh}, put_words,
                                  &(list_target){file, &stream->shown.cells}, error));
    FF_TRY(put_rows(file, (ff_array){"cell_center", FF_FLOAT64, layout->cell_count, 3},
                    mesh_rows_of_centers(cells, mesh), mesh->dimension == 3 ? mesh->cell_center : NULL,
                    error));
    return put_rows(file, (ff_array){"cell_volume", FF_FLOAT64, layout->cell_count, 1},
                    (ff_row_maker){cells, make_volume, mesh, 0}, mesh->cell_volume, error);
}

static ff_status write_mesh(mesh_stream *stream, const char *folder, ff_mesh_identity identity,
                            ff_error *error)
{
    const ff_ranks *ranks = stream->rows.mesh->part.ranks;
    if (ranks_self(ranks) == 0) {
        hdf_create(&stream->file, path_in(folder, FF_MESH_FILE).text, error);
        hdf_put_integer(&stream->file, "dimension", stream->rows.mesh->dimension);
        if (stream->rows.mesh->axisymmetric)
            hdf_put_integer(&stream->file, "axisymmetric", 1);
        identity_put(&stream->file, identity);
    }
    put_arrays(stream, error); /* the file remembers a failure */
    return FF_ON_FIRST(ranks, hdf_close(&stream->file, false), error);
}

ff_status mesh_file_write(const char *folder, const ff_mesh *mesh, ff_mesh_identity identity, ff_error *error)
{
    census all = take_census(mesh);
    mesh_stream stream = {.layout = plain_layout(mesh, &all), .shown = shown_layout(mesh, &all)};
    ff_status status = mesh_rows_create(&stream.rows, mesh, error);
    if (status == FF_OK)
        status = write_mesh(&stream, folder, identity, error);
    mesh_rows_destroy(&stream.rows);
    return status;
}

ff_status mesh_file_identify(const char *folder, ff_mesh_identity *identity, ff_error *error)
{
    return identity_read(path_in(folder, FF_MESH_FILE).text, identity, error);
}

static ff_status read_cells(ff_hdf *file, ff_mesh_identity identity, ff_mesh *mesh, ff_error *error)
{
    enum { CELLS = 2, POINTS, SHOWN, ARRAYS }; /* in the order of their names */
    ff_array arrays[ARRAYS] = {0};
    const char *path = file->path.text;
    ff_mesh_identity found = identity_get(file);
    hdf_list_arrays(file, arrays, ARRAYS);
    FF_TRY(file->status);
    FF_TRY(identity_require(path, found, identity, error));
    const ff_array cells = {"cells", FF_INT32, arrays[CELLS].rows, arrays[CELLS].width};
    int64_t count = cells.rows * cells.width;
    FF_SCOPED int32_t *words = NULL;
    FF_SCOPED_BY(cell_list_destroy) cell_list list = {0};
    ff_status status =
        found.cell_count > 0 && count / FF_MAX_LIST_WORDS <= found.cell_count ? FF_OK : FF_BAD_INPUT;
    if (status == FF_OK) {
        FF_TRY(mesh_make_blank(path, arrays[POINTS].rows, mesh, error));
        FF_TRY(FF_NEW(words, count, error));
        mesh->dimension = (int)hdf_get_integer(file, "dimension");
        hdf_get_array(file, &(ff_array){"points", FF_FLOAT64, mesh->node_count, 3}, mesh->points);
        hdf_get_array(file, &cells, words);
        FF_TRY(file->status);
        status = topology_unpack(words, count, cells.width, mesh, &list, error);
    }
    if (status == FF_BAD_INPUT || (status == FF_OK && (int64_t)list.shapes.count != found.cell_count))
        return FF_FAIL(error, FF_BAD_INPUT, "%s is damaged: its cells make no mesh", path);
    return status == FF_OK ? cell_list_finish(&list, mesh, error) : status;
}

ff_status mesh_file_read(const char *folder, ff_mesh_identity identity, ff_mesh *mesh, ff_error *error)
{
    ff_hdf file;
    hdf_open(&file, path_in(folder, FF_MESH_FILE).text, error);
    file.status = read_cells(&file, identity, mesh, error);
    FF_TRY(hdf_close(&file, false));
    FF_TRY(mesh_find_faces(mesh, error));
    return mesh_measure(mesh, error);
}
