#include "app/results/mesh_file.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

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

enum { OF_POINTS, OF_CELLS, OF_SHOWN_CELLS, OF_CENTERS, OF_VOLUMES, MESH_ARRAYS };

struct ff_mesh_draft {
    ff_path path;
    ff_mesh_rows rows;
    ff_array arrays[MESH_ARRAYS]; /* one without rows is left out */
    int64_t offsets[MESH_ARRAYS];
    int descriptor;
    int filling; /* which array */
};

static void make_volume(const void *mesh, int32_t cell, void *row)
{
    *(double *)row = ((const ff_mesh *)mesh)->cell_volume[cell];
}

static ff_status put_slabs(void *context, ff_slabs slabs, ff_error *error)
{
    const ff_mesh_draft *draft = context;
    const ff_array *array = &draft->arrays[draft->filling];
    for (int64_t first = 0; first < array->rows; first += FF_SLAB_ROWS) {
        const void *slab;
        int64_t rows = slab_rows(array, first);
        FF_TRY(slabs.next(slabs.context, array, rows, &slab, error));
        FF_TRY(file_write_at(draft->descriptor, draft->path.text, slab, array_bytes(array, rows),
                             draft->offsets[draft->filling] + (int64_t)array_bytes(array, first), error));
    }
    return FF_OK;
}

static ff_status put_words(void *context, ff_slabs flat, int64_t words, ff_error *error)
{
    (void)words;
    return put_slabs(context, flat, error);
}

static ff_status put_lists(ff_mesh_draft *draft, int array, ff_list_maker maker, ff_error *error)
{
    draft->filling = array;
    return share_gather_lists(maker, put_words, draft, error);
}

/* `whole` is the same array as a whole mesh holds it, or NULL. */
static ff_status put_rows(ff_mesh_draft *draft, int array, ff_row_maker maker, const void *whole,
                          ff_error *error)
{
    draft->filling = array;
    ff_slabs slabs = whole && !maker.share->ranks ? slabs_in_memory(&whole) : slabs_of_rows(&maker);
    return share_gather(maker.share, slabs, put_slabs, draft, error);
}

ff_status mesh_file_fill(ff_mesh_draft *draft, ff_error *error)
{
    const ff_mesh *mesh = draft->rows.mesh;
    const ff_share *cells = &draft->rows.cells;
    FF_TRY(put_rows(draft, OF_POINTS, mesh_rows_of_points(&draft->rows), mesh->points, error));
    if (draft->arrays[OF_CELLS].width == 1)
        FF_TRY(put_lists(draft, OF_CELLS, (ff_list_maker){cells, topology_list_cell, mesh}, error));
    else
        FF_TRY(put_rows(draft, OF_CELLS, mesh_rows_of_corners(&draft->rows), mesh->cell_nodes, error));
    if (draft->arrays[OF_SHOWN_CELLS].rows > 0)
        FF_TRY(
            put_lists(draft, OF_SHOWN_CELLS, (ff_list_maker){cells, topology_list_shown_cell, mesh}, error));
    FF_TRY(put_rows(draft, OF_CENTERS, mesh_rows_of_centers(cells, mesh),
                    mesh->dimension == 3 ? mesh->cell_center : NULL, error));
    return put_rows(draft, OF_VOLUMES, (ff_row_maker){cells, make_volume, mesh, 0}, mesh->cell_volume, error);
}

static ff_status lay_out(ff_mesh_draft *draft, ff_mesh_identity identity, ff_error *error)
{
    ff_hdf file;
    hdf_create(&file, draft->path.text, error);
    hdf_put_integer(&file, "dimension", draft->rows.mesh->dimension);
    if (draft->rows.mesh->axisymmetric)
        hdf_put_integer(&file, "axisymmetric", 1);
    identity_put(&file, identity);
    for (int i = 0; i < MESH_ARRAYS; i++)
        if (draft->arrays[i].rows > 0)
            draft->offsets[i] = hdf_reserve_array(&file, &draft->arrays[i]);
    FF_TRY(hdf_close_draft(&file));
    draft->descriptor = open(path_of_draft(draft->path.text).text, O_WRONLY | O_CLOEXEC);
    if (draft->descriptor < 0)
        return file_failure("write", draft->path.text, error);
    file_reserve(draft->descriptor, lseek(draft->descriptor, 0, SEEK_END));
    return FF_OK;
}

ff_status mesh_file_begin(const char *folder, const ff_mesh *mesh, ff_mesh_identity identity,
                          ff_mesh_draft **begun, ff_error *error)
{
    const ff_ranks *ranks = mesh->part.ranks;
    census all = take_census(mesh);
    ff_mesh_layout plain = plain_layout(mesh, &all), shown = shown_layout(mesh, &all);
    ff_status status = FF_NEW(*begun, 1, error);
    if (*begun)
        **begun =
            (ff_mesh_draft){.path = path_in(folder, FF_MESH_FILE),
                            .rows = {.mesh = mesh},
                            .arrays = {plain.points,
                                       plain.cells,
                                       mesh_file_shows_others(&shown) ? shown.cells : (ff_array){.rows = 0},
                                       {"cell_center", FF_FLOAT64, plain.cell_count, 3},
                                       {"cell_volume", FF_FLOAT64, plain.cell_count, 1}},
                            .descriptor = -1};
    FF_TRY(FF_ON_ALL(ranks, status, error));
    FF_TRY(mesh_rows_create(&(*begun)->rows, mesh, error));
    return FF_ON_FIRST(ranks, lay_out(*begun, identity, error), error);
}

ff_status mesh_file_finish(ff_mesh_draft *draft, ff_status status, ff_error *error)
{
    if (!draft)
        return status;
    if (draft->descriptor >= 0 && close(draft->descriptor) != 0 && status == FF_OK)
        status = file_failure("write", draft->path.text, error);
    if (ranks_self(draft->rows.mesh->part.ranks) == 0)
        status = file_publish(draft->path.text, status, error);
    mesh_rows_destroy(&draft->rows);
    free(draft);
    return status;
}

ff_status mesh_file_write(const char *folder, const ff_mesh *mesh, ff_mesh_identity identity, ff_error *error)
{
    ff_mesh_draft *draft = NULL;
    ff_status status = mesh_file_begin(folder, mesh, identity, &draft, error);
    if (status == FF_OK)
        status = mesh_file_fill(draft, error);
    return FF_ON_ALL(mesh->part.ranks, mesh_file_finish(draft, status, error), error);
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
    FF_TRY(hdf_close(&file));
    FF_TRY(mesh_find_faces(mesh, error));
    return mesh_measure(mesh, error);
}
