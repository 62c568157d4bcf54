#include "app/results/surface_file.h"

#include <stdlib.h>
#include <string.h>

enum { XDMF_POLYLINE = 2, XDMF_POLYGON = 3 };

static void put_whole(ff_hdf *file, const ff_array *array, const void *values)
{
    hdf_put_array(file, array, slabs_in_memory(&values));
}

/* Moves `next` past the block's corners. A name is an attribute's value, where any text can stand. */
static ff_status put_block(ff_hdf *file, const ff_surfaces *surfaces, int index,
                           const ff_surface_corner **next, ff_error *error)
{
    const ff_surface_block *block = &surfaces->blocks[index];
    FF_SCOPED double *points = NULL;
    FF_SCOPED int32_t *entries = NULL;
    FF_TRY(FF_NEW(points, 3 * block->points.rows, error));
    FF_TRY(FF_NEW(entries, block->faces.rows, error));
    for (int64_t used = 0, count_at = 0; used < block->faces.rows; ++*next) {
        const ff_surface_corner *corner = *next;
        if (corner->place == 0) {
            entries[used++] = surfaces->mesh->dimension == 2 ? XDMF_POLYLINE : XDMF_POLYGON;
            count_at = used++;
        }
        entries[count_at]++;
        entries[used++] = corner->node;
        memcpy(points + 3 * (int64_t)corner->node, corner->point, sizeof corner->point);
    }
    hdf_put_text(file, path_format("name_%d", index).text, block->name.bytes);
    put_whole(file, &block->points, points);
    put_whole(file, &block->faces, entries);
    return file->status;
}

static ff_status put_blocks(ff_hdf *file, const ff_surfaces *surfaces, ff_error *error)
{
    FF_SCOPED int64_t *first = NULL;
    FF_TRY(FF_NEW(first, surfaces->block_count + 1, error));
    const ff_surface_corner *next = surfaces->corners.items;
    for (int i = 0; i < surfaces->block_count; i++) {
        first[i + 1] = first[i] + surfaces->blocks[i].count;
        FF_TRY(put_block(file, surfaces, i, &next, error));
    }
    put_whole(file, &(ff_array){"first_face", FF_INT64, surfaces->block_count + 1, 1}, first);
    return file->status;
}

static void make_center(const void *subject, int32_t item, void *row)
{
    const ff_surfaces *surfaces = subject;
    mesh_face_center(surfaces->mesh, surfaces->mesh->boundary_faces[surfaces->sites[item].number], row);
}

static void make_normal(const void *subject, int32_t item, void *row)
{
    memcpy(row, ((const ff_surfaces *)subject)->sites[item].normal, 3 * sizeof(double));
}

static void make_area(const void *subject, int32_t item, void *row)
{
    *(double *)row = ((const ff_surfaces *)subject)->sites[item].area;
}

static ff_status put_geometry(ff_hdf *file, const ff_surfaces *surfaces, ff_error *error)
{
    int64_t faces = surfaces->frame.fields[0].rows;
    const ff_array arrays[] = {{"face_center", FF_FLOAT64, faces, 3},
                               {"face_normal", FF_FLOAT64, faces, 3},
                               {"face_area", FF_FLOAT64, faces, 1}};
    void (*const makers[])(const void *, int32_t, void *) = {make_center, make_normal, make_area};
    for (int i = 0; i < FF_LENGTH(arrays); i++) {
        ff_row_maker maker = {&surfaces->faces, makers[i], surfaces, 0};
        FF_TRY(share_put_array(&surfaces->faces, file, &arrays[i], slabs_of_rows(&maker), error));
    }
    return FF_OK;
}

ff_status surface_file_write(const char *folder, const ff_surfaces *surfaces, ff_mesh_identity mesh,
                             ff_error *error)
{
    const ff_ranks *ranks = surfaces->faces.ranks;
    ff_hdf file = {0};
    if (ranks_self(ranks) == 0) {
        hdf_create(&file, path_in(folder, FF_SURFACE_FILE).text, error);
        identity_put(&file, mesh);
        hdf_put_integer(&file, FF_FACE_CHECKSUM, surfaces->frame.face_checksum);
        file.status = put_blocks(&file, surfaces, error);
    }
    put_geometry(&file, surfaces, error); /* the file remembers a failure */
    return FF_ON_FIRST(ranks, hdf_close(&file), error);
}

ff_status surface_file_make_way(const char *folder, const ff_surfaces *surfaces, ff_path *aside,
                                ff_error *error)
{
    ff_path path = path_in(folder, FF_SURFACE_FILE);
    ff_hdf file;
    ff_error ignored; /* one that is lost or damaged is written anew */
    hdf_open(&file, path.text, &ignored);
    int64_t checksum = hdf_get_integer(&file, FF_FACE_CHECKSUM);
    bool differs = hdf_close(&file) == FF_OK && checksum != surfaces->frame.face_checksum;
    return differs ? file_set_aside(path.text, aside, error) : FF_OK;
}

ff_status surface_file_list_steps(const char *folder, const ff_surfaces *surfaces, int64_t end,
                                  ff_steps *steps, ff_error *error)
{
    FF_TRY(file_list_steps(folder, FF_SURFACES_FOLDER, FF_FRAME_SUFFIX, steps, error));
    size_t kept = 0;
    for (size_t i = 0; i < steps->count && steps->items[i] < end; i++) {
        ff_frame frame;
        FF_TRY(frame_describe(folder, FF_OF_SURFACES, steps->items[i], &frame, error));
        if (frame.face_checksum == surfaces->frame.face_checksum)
            steps->items[kept++] = steps->items[i];
    }
    steps->count = kept;
    return FF_OK;
}
