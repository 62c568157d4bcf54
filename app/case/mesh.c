/* The section `mesh`. */
#include <math.h>
#include <string.h>

#include "app/case/together.h"
#include "app/case/value.h"
#include "mesh/ranks/parts.h"
#include "mesh/shape.h"

/* Up to this size, rank 0 makes a faulty mesh whole to find the fault that one process would name. */
enum { MOST_CELLS_TO_EXPLAIN = 2000000 };

typedef struct {
    ff_section section;
    ff_case *loaded;
    const char *backend;
    ff_node *source;
    double scale;
    int64_t refine;
    const ff_ranks *ranks; /* that share the mesh, or NULL for one that is made whole */
    ff_mesh *mesh;
} mesh_job;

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
    if (cells > FF_MOST_CELLS)
        return NODE_FAIL(blamed, error, "that makes %.3g cells, and a mesh holds at most %d", cells,
                         FF_MOST_CELLS);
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
                             "must be above 'from' on every axis, but %c runs from %g to %g", "xyz"[axis],
                             box -> from[axis], box -> to[axis]);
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
    if (job->ranks && mesh_rounds_before_cutting(job->ranks, count, box.dimension, (int)job->refine) == 0)
        NODE_TRY(section.node, mesh_make_box_piece(&box, job->ranks, job->mesh, error), error);
    else if (ranks_self(job->ranks) == 0)
        NODE_TRY(section.node, mesh_make_box(&box, job->mesh, error), error);
    return FF_OK;
}

static ff_status make_from_raster(const mesh_job *job, ff_error *error)
{
    ff_case *loaded = job->loaded;
    ff_section section;
    FF_TRY(section_child(&job->section, "raster", "mesh.raster", &section, error));
    FF_TRY(section_check(&section, error));
    FF_TRY(value_read_raster(&section, "file", loaded, &loaded->storage->mesh_terrain, error));
    const ff_raster *terrain = loaded->output.maps.terrain = loaded->storage->mesh_terrain->context;

    int64_t valid = 0;
    for (int64_t pixel = 0; pixel < (int64_t)terrain->columns * terrain->rows; pixel++)
        valid += !isnan(terrain->values[pixel]);
    FF_TRY(check_size(job, section.node, FF_QUAD, (double)valid, error));
    if (ranks_self(job->ranks) == 0)
        NODE_TRY(section.node, raster_make_mesh(terrain, job->mesh, error), error);
    return FF_OK;
}

/* With ranks, gives each its piece of a box, or else rank 0 the whole and the others nothing. */
static ff_status make_cells(const mesh_job *job, ff_error *error)
{
    ff_node *source = job->source;
    ff_mesh *mesh = job->mesh;
    if (strcmp(source->key, "box") == 0)
        return make_box(job, error);
    if (strcmp(source->key, "raster") == 0)
        return make_from_raster(job, error);
    const char *path;
    FF_TRY(deck_path(job->section.deck, source, &path, error));
    if (case_file_kind(path) == FF_FILE_RASTER)
        return NODE_FAIL(source, error, "'%s' is a raster: write `mesh: {raster: FILE}`", path);
    if (ranks_self(job->ranks) != 0)
        return FF_OK;
    NODE_TRY(source, mesh_read(path, mesh, error), error);
    return check_size(job, source, (ff_shape)mesh->cell_shape[0], mesh->cell_count, error);
}

static ff_status check_side(const ff_node *side, ff_names boundaries, ff_error *error)
{
    const ff_node *pair = side->parent;
    int index;
    for (const ff_node *earlier = pair->parent->first; earlier != pair; earlier = earlier->next)
        if (node_equal(side, earlier->first) || node_equal(side, earlier->last))
            return NODE_FAIL(side, error, "'%s' is in an earlier pair already", side->text);
    return deck_choice(side, boundaries, "boundary", &index, error);
}

static ff_status join_pair(ff_case *loaded, ff_mesh *mesh, const ff_node *pair, ff_error *error)
{
    const char **names;
    const ff_node *first = pair->first, *second = pair->last;
    if (pair->kind != FF_NODE_LIST || pair->count != 2)
        return deck_expected(pair, "a pair in its own brackets, as in `periodic: [[xmin, xmax]]`", error);
    FF_TRY(case_group_names(loaded, mesh->boundaries, mesh->boundary_count, &names, error));
    FF_TRY(check_side(first, NAMES_OF(names), error));
    FF_TRY(check_side(second, NAMES_OF(names), error));
    if (mesh->part.ranks)
        FF_TRY(case_meet(loaded, error));
    NODE_TRY(pair, mesh_join_periodic(mesh, first->text, second->text, error), error);
    return FF_OK;
}

static ff_status connect_cells(const mesh_job *job, ff_mesh *mesh, ff_error *error)
{
    NODE_TRY(job->source, mesh_find_faces(mesh, error), error);
    const ff_node *pairs = section_find(&job->section, "periodic");
    if (pairs && pairs->kind != FF_NODE_LIST)
        return deck_expected(pairs, "a list of pairs, as [[xmin, xmax]]", error);
    for (const ff_node *pair = pairs ? pairs->first : NULL; pair; pair = pair->next)
        FF_TRY(join_pair(job->loaded, mesh, pair, error));
    return FF_OK;
}

static ff_status make_scaled_cells(const mesh_job *job, ff_error *error)
{
    FF_TRY(make_cells(job, error));
    if (job->scale != 1)
        mesh_scale(job->mesh, job->scale);
    return FF_OK;
}

static ff_status finish(const mesh_job *job, int rounds, ff_error *error)
{
    if (rounds > 0)
        NODE_TRY(section_find(&job->section, "refine"), mesh_refine(job->mesh, rounds, error), error);
    FF_TRY(connect_cells(job, job->mesh, error));
    NODE_TRY(job->source, mesh_measure(job->mesh, error), error);
    return FF_OK;
}

static ff_status make_whole(const mesh_job *job, ff_error *error)
{
    FF_TRY(make_scaled_cells(job, error));
    return finish(job, (int)job->refine, error);
}

/* Makes the rounds of refinement that come before the cut, and takes them off `rounds`. */
static ff_status survey_whole(const mesh_job *job, ff_mesh *whole, ff_mesh *survey, int *rounds,
                              ff_error *error)
{
    int now = mesh_rounds_before_cutting(job->ranks, whole->cell_count, whole->dimension, *rounds);
    if (*rounds > 0)
        NODE_TRY(section_find(&job->section, "refine"), mesh_start_refining(whole, *rounds, now, error),
                 error);
    *rounds -= now;
    FF_TRY(mesh_make_survey(whole, survey, error));
    return connect_cells(job, survey, error);
}

/* Puts each rank's piece in the place of rank 0's whole mesh. */
static ff_status cut(const mesh_job *job, int *rounds, ff_error *error)
{
    ff_mesh whole = *job->mesh, survey = {0};
    *job->mesh = (ff_mesh){0};
    ff_status status =
        ranks_self(job->ranks) == 0 ? survey_whole(job, &whole, &survey, rounds, error) : FF_OK;
    status = ranks_agree(job->ranks, status, error);
    if (status == FF_OK)
        status = mesh_scatter(job->ranks, &whole, &survey, job->mesh, error);
    ranks_broadcast(job->ranks, 0, rounds, sizeof *rounds);
    mesh_destroy(&whole);
    mesh_destroy(&survey);
    return status;
}

/* Pieces may come to another of the mesh's faults first, or to the same one before refining. */
static void explain_as_one_process(const mesh_job *job, ff_error *error)
{
    ff_error whole_error;
    mesh_job alone = *job;
    alone.ranks = NULL;
    mesh_destroy(job->mesh);
    if (make_whole(&alone, &whole_error) == FF_BAD_INPUT)
        *error = whole_error;
}

static ff_status make_part(const mesh_job *job, ff_error *error)
{
    FF_TRY(make_scaled_cells(job, error));
    FF_TRY(case_meet(job->loaded, error));
    int rounds = (int)job->refine;
    double cells = ldexp(mesh_whole_cells(job->mesh), job->mesh->dimension * rounds);
    ff_status status = job->mesh->part.ranks ? FF_OK : cut(job, &rounds, error);
    if (status == FF_OK)
        status = finish(job, rounds, error);
    if (status == FF_BAD_INPUT && ranks_self(job->ranks) == 0 && cells <= MOST_CELLS_TO_EXPLAIN)
        explain_as_one_process(job, error);
    return status;
}

ff_status read_mesh(const ff_section *top, const char *backend, ff_case *loaded, ff_error *error)
{
    mesh_job job = {.loaded = loaded,
                    .backend = backend,
                    .scale = 1,
                    .ranks = loaded->storage->ranks,
                    .mesh = &loaded->mesh};
    FF_TRY(section_child(top, "mesh", "mesh", &job.section, error));
    FF_TRY(section_check(&job.section, error));
    FF_TRY(section_one_of(&job.section, (const char *[]){"file", "box", "raster", NULL}, true, &job.source,
                          error));
    FF_TRY(section_number(&job.section, "scale", &job.scale, error));
    FF_TRY(section_integer(&job.section, "refine", &job.refine, error));
    if (job.scale != 1 && strcmp(job.source->key, "raster") == 0)
        return KEY_FAIL(section_find(&job.section, "scale"), error,
                        "'scale' would move the cells off their raster; convert the raster to metres");

    FF_TRY(job.ranks ? make_part(&job, error) : make_whole(&job, error));
    return case_warn_of_mesh(loaded, error);
}
