/* A mesh's cells, from a file, a box or a raster. */
#include <math.h>
#include <string.h>

#include "app/case/layers.h"
#include "app/case/mesh_job.h"
#include "mesh/readers/mesh_file.h"
#include "mesh/shape.h"

/* `cells` is the count before refinement. */
static ff_status check_size(const mesh_job *job, const ff_node *blamed, ff_shape shape, double cells,
                            ff_error *error)
{
    const ff_problem *problem = &job->loaded->problem;
    int dimension = mesh_shapes[shape].dimension;
    if (dimension > problem->model->most_dimensions)
        return NODE_FAIL(blamed, error, "the mesh is 3D, and %s needs a 2D one", problem->model->name);
    cells = ldexp(cells, dimension * (int)job->refine);
    blamed = job->refine > 0 ? section_find(&job->section, "refine") : blamed;
    if (cells > FF_MAX_CELLS)
        return NODE_FAIL(blamed, error, "that makes %.3g cells, and a mesh holds at most %d", cells,
                         FF_MAX_CELLS);
    if (job->backend)
        NODE_TRY(blamed,
                 solver_check_size(job->ranks, problem->model, shape, (int64_t)cells, problem->numerics.order,
                                   job->backend, error),
                 error);
    return FF_OK;
}

static ff_status read_corners(const ff_section *section, ff_box *box, ff_error *error)
{
    FF_TRY(section_default_numbers(section, "from", box->dimension, (const double[]){0, 0, 0}, error));
    FF_TRY(section_default_numbers(section, "to", box->dimension, (const double[]){1, 1, 1}, error));
    FF_TRY(section_numbers(section, "from", box->dimension, box->from, error));
    FF_TRY(section_numbers(section, "to", box->dimension, box->to, error));
    for (int axis = 0; axis < box->dimension; axis++)
        if (!(box->to[axis] > box->from[axis]))
            return NODE_FAIL(section_find(section, "to"), error,
                             "must be above 'from' on every axis, but %c runs from %g to %g", 'x' + axis,
                             box->from[axis], box->to[axis]);
    return FF_OK;
}

static ff_status read_shape(const ff_section *section, ff_box *box, ff_error *error)
{
    int shape = 0;
    FF_TRY(section_default(section, "shape", box->dimension == 2 ? "quad" : "hex", error));
    FF_TRY(section_choice(section, "shape", &shape, error));
    box->shape = (ff_shape)shape;
    if (mesh_shapes[shape].dimension != box->dimension)
        return NODE_FAIL(section_find(section, "shape"), error, "'cells' has %d numbers, so the shape is %s",
                         box->dimension, box->dimension == 2 ? "quad or triangle" : "hex or tet");
    return FF_OK;
}

static ff_status make_box(const mesh_job *job, ff_error *error)
{
    static const int cells_per_block[] = {[FF_TRIANGLE] = 2, [FF_QUAD] = 1, [FF_TET] = 6, [FF_HEX] = 1};
    ff_section section;
    FF_TRY(section_child(&job->section, "box", "mesh.box", &section, error));
    FF_TRY(section_check(&section, error));
    const ff_node *list = section_find(&section, "cells");
    if (list->kind != FF_NODE_LIST || list->count < 2 || list->count > 3)
        return deck_expected(list, "2 or 3 numbers, as [100, 50]", error);

    ff_box box = {.dimension = list->count};
    double cells[3] = {1, 1, 1};
    FF_TRY(section_numbers(&section, "cells", box.dimension, cells, error));
    for (int axis = 0; axis < 3; axis++)
        box.cells[axis] = (int32_t)cells[axis];
    FF_TRY(read_corners(&section, &box, error));
    FF_TRY(read_shape(&section, &box, error));
    FF_TRY(section_number(&section, "jitter", &box.jitter, error));
    FF_TRY(section_boolean(&section, "shuffle", &box.shuffle, error));
    double count = cells[0] * cells[1] * cells[2] * cells_per_block[box.shape];
    FF_TRY(check_size(job, list, box.shape, count, error));
    if (job->loaded->borrows_mesh)
        return FF_OK;
    ff_cut cut = job_cut(job, (int)job->refine);
    if (job->ranks && mesh_rounds_before_cutting(job->ranks, cut, count, box.dimension) == 0)
        NODE_TRY(section.node, mesh_make_box_submesh(&box, job->ranks, cut, job->mesh, error), error);
    else if (ranks_self(job->ranks) == 0)
        NODE_TRY(section.node, mesh_make_box(&box, job->mesh, error), error);
    return FF_OK;
}

static ff_status make_from_raster(const mesh_job *job, ff_error *error)
{
    ff_case *loaded = job->loaded;
    ff_section section;
    ff_node *tiles = job->source, list = *tiles;
    if (tiles->kind == FF_NODE_LIST) { /* short for {file: LIST} */
        tiles->kind = FF_NODE_MAP, tiles->first = tiles->last = NULL, tiles->count = 0;
        FF_TRY(node_add(case_arena(loaded), tiles, "file", NULL, &tiles, error));
        node_replace(tiles, &list);
    }
    FF_TRY(section_child(&job->section, "raster", "mesh.raster", &section, error));
    FF_TRY(read_terrain(&section, loaded, error));
    const ff_raster *terrain = loaded->output.maps.terrain;

    double cell_size = 0, pixel = fmin(terrain->step[0], terrain->step[1]);
    FF_TRY(section_number(&section, "cell_size", &cell_size, error));
    if (cell_size > 0 && cell_size < 0.75 * pixel)
        return NODE_FAIL(section_find(&section, "cell_size"), error,
                         "the pixels are %g m across; for smaller cells, give `mesh.refine`", pixel);
    if (loaded->borrows_mesh)
        return FF_OK;
    ff_blocks blocks = raster_blocks(terrain, cell_size);
    FF_SCOPED uint8_t *marks = NULL;
    int64_t valid;
    FF_TRY(raster_mark_blocks(terrain, blocks, &marks, &valid, error));
    FF_TRY(check_size(job, section.node, FF_QUAD, (double)valid, error));
    if (ranks_self(job->ranks) == 0)
        NODE_TRY(section.node,
                 raster_make_mesh(terrain, blocks, loaded->storage->terrain_path, job->mesh, error), error);
    return FF_OK;
}

static ff_status make_cells(const mesh_job *job, ff_error *error)
{
    ff_node *source = job->source;
    ff_mesh *mesh = job->mesh;
    FF_TRY(section_names(&job->section, "open", &(ff_node *){NULL}, error)); /* which makes it a list */
    if (strcmp(source->key, "box") == 0)
        return make_box(job, error);
    if (strcmp(source->key, "raster") == 0)
        return make_from_raster(job, error);
    const char *path;
    ff_file_kind kind;
    FF_TRY(deck_path(job->section.deck, source, &path, error));
    NODE_TRY(source, case_file_kind(path, &kind, error), error);
    if (kind == FF_FILE_RASTER)
        return NODE_FAIL(source, error, "'%s' is a raster: write `mesh: {raster: FILE}`", path);
    if (ranks_self(job->ranks) != 0 || job->loaded->borrows_mesh)
        return FF_OK;
    NODE_TRY(source, mesh_read(path, mesh, error), error);
    FF_TRY(job_settle_doubts(job, error));
    bool discards = false;
    FF_TRY(section_boolean(&job->section, "discard_offsets", &discards, error));
    if ((mesh->angle_offsets[0] != 0 || mesh->angle_offsets[1] != 0) && !discards &&
        job->loaded->problem.model->initial & FF_SET(ANGLE_OF_ATTACK))
        return NODE_FAIL(source, error,
                         "%s has AOA_OFFSET= %g and AOS_OFFSET= %g, degrees that SU2 adds to the angles of "
                         "attack and sideslip. Add them to "
                         "the deck's own if you mean the same, and give `mesh.discard_offsets: true`",
                         path, mesh->angle_offsets[0], mesh->angle_offsets[1]);
    return check_size(job, source, (ff_shape)mesh->cell_shape[0], mesh->cell_count, error);
}

/* Ranks that have no cells yet learn it with their submeshes. */
static ff_status set_symmetry(const mesh_job *job, ff_error *error)
{
    const ff_model *model = job->loaded->problem.model;
    const ff_node *entry = section_find(&job->section, "axisymmetric"), *blamed = entry ? entry : job->source;
    bool axisymmetric = job->mesh->axisymmetric;
    FF_TRY(section_boolean(&job->section, "axisymmetric", &axisymmetric, error));
    if (axisymmetric && model->most_dimensions < 3)
        return NODE_FAIL(
            blamed, error,
            "%s is a flow in plan, which cannot be axisymmetric; give `mesh.axisymmetric: false`",
            model->name);
    NODE_TRY(blamed, mesh_set_axisymmetric(job->mesh, axisymmetric, error), error);
    return FF_OK;
}

ff_status job_make_cells(const mesh_job *job, ff_error *error)
{
    FF_TRY(make_cells(job, error));
    if (job->scale != 1)
        mesh_scale(job->mesh, job->scale);
    return set_symmetry(job, error);
}

ff_status job_pass_over(const mesh_job *job, ff_error *error)
{
    return make_cells(job, error);
}
