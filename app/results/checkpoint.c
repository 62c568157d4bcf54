#include "app/results/checkpoint.h"

#include <stdlib.h>
#include <string.h>

#include "app/results/checksum.h"
#include "app/results/format_1.h"

static const char *const text_names[FF_CHECKPOINT_TEXTS] = {"deck", "input_checksums", "changes", "last_row"};

void checkpoint_destroy(ff_checkpoint *checkpoint)
{
    for (int i = 0; i < FF_CHECKPOINT_TEXTS; i++)
        free(checkpoint->texts[i]);
}

static int64_t checksum_of_attributes(const ff_checkpoint *checkpoint)
{
    const ff_position *position = &checkpoint->position;
    const int64_t integers[] = {checkpoint->mesh.cell_count, checkpoint->mesh.checksum, position->step,
                                position->limiting_cell, checkpoint->closing_frame};
    const double numbers[] = {position->time, position->stable_dt};
    int64_t checksum = checksum_add(checksum_add(0, integers, sizeof integers), numbers, sizeof numbers);
    checksum =
        checksum_add(checksum, position->scalars.values, (size_t)position->scalars.count * sizeof(double));
    for (int i = 0; i < FF_CHECKPOINT_TEXTS && checkpoint->texts[i]; i++)
        checksum = checksum_add(checksum, checkpoint->texts[i], strlen(checkpoint->texts[i]));
    return checksum_add(checksum, checkpoint->model, strlen(checkpoint->model));
}

/* Format 1 has the same arrays in the same order, up to those that came later, but by number. */
static ff_array state_array(const ff_checkpoint *checkpoint, const char *name, int index)
{
    ff_array array = {.type = FF_FLOAT64, .rows = checkpoint->mesh.cell_count, .width = 1};
    if (checkpoint->version == 1)
        snprintf(array.name, sizeof array.name, "state_%d", index);
    else
        snprintf(array.name, sizeof array.name, "%s", name);
    return array;
}

static ff_path checksum_name(const ff_array *array)
{
    return path_format("checksum_%s", array->name);
}

/* Slabs that are summed on their way. */
typedef struct {
    ff_slabs source;
    int64_t checksum;
} summed_slabs;

static ff_status next_summed(void *context, const ff_array *array, int64_t rows, const void **slab,
                             ff_error *error)
{
    summed_slabs *summed = context;
    FF_TRY(summed->source.next(summed->source.context, array, rows, slab, error));
    summed->checksum = checksum_add(summed->checksum, *slab, array_bytes(array, rows));
    return FF_OK;
}

typedef struct {
    const char *folder;
    const ff_checkpoint *checkpoint;
    const ff_problem *problem;
    const ff_solver_info *solver;
    const double *state; /* if this process has all of it; else NULL */
} checkpoint_place;

/* Threads sum a whole array in far less time than they do its slabs. */
static void put_summed(ff_hdf *file, ff_array array, ff_slabs slabs, const double **whole)
{
    summed_slabs summed = {slabs, 0};
    hdf_put_array(file, &array, *whole ? slabs : (ff_slabs){next_summed, &summed});
    if (*whole) {
        summed.checksum = checksum_add(0, *whole, array_bytes(&array, array.rows));
        *whole += array.rows;
    }
    hdf_put_integer(file, checksum_name(&array).text, summed.checksum);
}

static ff_status write_file(void *context, ff_slabs slabs, ff_error *error)
{
    checkpoint_place *place = context;
    const char *folder = place->folder;
    const ff_checkpoint *checkpoint = place->checkpoint;
    const ff_problem *problem = place->problem;
    const ff_solver_info *solver = place->solver;
    const ff_position *position = &checkpoint->position;
    ff_hdf file;
    hdf_create(&file, path_in(folder, FF_CHECKPOINT_FILE).text, error);
    identity_put(&file, checkpoint->mesh);
    hdf_put_text(&file, "model", checkpoint->model);
    for (int i = 0; i < FF_CHECKPOINT_TEXTS; i++)
        hdf_put_text(&file, text_names[i], checkpoint->texts[i]);
    hdf_put_integer(&file, "step", position->step);
    hdf_put_numbers(&file, "time", &position->time, 1);
    hdf_put_numbers(&file, "stable_dt", &position->stable_dt, 1);
    hdf_put_integer(&file, "limiting_cell", position->limiting_cell);
    ff_path names = {""};
    for (int i = 0; i < position->scalars.count; i++) {
        hdf_put_numbers(&file, position->scalars.names[i].text, &position->scalars.values[i], 1);
        names = path_format("%s%s%s", names.text, i ? " " : "", position->scalars.names[i].text);
    }
    hdf_put_text(&file, "restart_scalars", names.text);
    hdf_put_integer(&file, "closing_frame", checkpoint->closing_frame);
    hdf_put_integer(&file, "checksum", checksum_of_attributes(checkpoint));
    ff_variable_name name;
    for (int i = 0; *(name = model_variable_name(problem->model, problem->mesh->dimension, i)).text; i++)
        put_summed(&file, state_array(checkpoint, name.text, i), slabs, &place->state);
    for (int i = 0; i < solver->kept_count; i++)
        put_summed(&file, state_array(checkpoint, solver->kept[i].name, -1), slabs, &place->state);
    return hdf_close_draft(&file);
}

ff_status checkpoint_draft(const char *folder, const ff_checkpoint *checkpoint, const ff_problem *problem,
                           const ff_solver_info *solver, const ff_share *cells, const double *state,
                           ff_error *error)
{
    const void *cursor = state;
    return share_gather(cells, slabs_in_memory(&cursor), write_file,
                        &(checkpoint_place){folder, checkpoint, problem, solver, cells->ranks ? NULL : state},
                        error);
}

ff_status checkpoint_publish(const char *folder, ff_status status, ff_error *error)
{
    ff_path path = path_in(folder, FF_CHECKPOINT_FILE);
    if (status == FF_OK)
        status = file_sync(path_of_draft(path.text).text, error);
    FF_TRY(file_publish(path.text, status, error));
    return file_sync(folder, error);
}

static void verify(ff_hdf *file, const char *attribute, int64_t found, const char *part)
{
    int64_t stored = hdf_get_integer(file, attribute);
    if (file->status == FF_OK && stored != found)
        file->status = FF_FAIL(file->error, FF_BAD_INPUT,
                               "%.1500s is damaged: the checksum of its %s is wrong", file->path.text, part);
}

static ff_status describe(const char *folder, ff_checkpoint *checkpoint, ff_error *error)
{
    ff_position *position = &checkpoint->position;
    ff_hdf file;
    hdf_open(&file, path_in(folder, FF_CHECKPOINT_FILE).text, error);
    checkpoint->mesh = identity_get(&file);
    hdf_get_text(&file, "model", checkpoint->model, sizeof checkpoint->model);
    checkpoint->version = hdf_get_integer(&file, "format_version");
    position->step = hdf_get_integer(&file, "step");
    hdf_get_numbers(&file, "time", &position->time, 1);
    hdf_get_numbers(&file, "stable_dt", &position->stable_dt, 1);
    position->limiting_cell = hdf_get_integer(&file, "limiting_cell");
    checkpoint->closing_frame = hdf_get_integer(&file, "closing_frame");
    char names[sizeof position->scalars.names] = "", *rest;
    if (checkpoint->version > 1)
        hdf_get_text(&file, "restart_scalars", names, sizeof names);
    for (char *name = strtok_r(names, " ", &rest); name; name = strtok_r(NULL, " ", &rest))
        hdf_get_numbers(&file, name, restart_scalar(&position->scalars, "%s", name), 1);
    for (int i = 0; i < FF_CHECKPOINT_TEXTS && checkpoint->version > 1; i++)
        checkpoint->texts[i] = hdf_copy_text(&file, text_names[i]);
    checkpoint->checksum =
        checkpoint->version > 1 ? checksum_of_attributes(checkpoint) : format_1_describe(&file, checkpoint);
    verify(&file, "checksum", checkpoint->checksum, "attributes");
    return hdf_close(&file);
}

ff_status checkpoint_describe(const char *folder, const ff_ranks *ranks, ff_checkpoint *checkpoint,
                              ff_error *error)
{
    FF_TRY(FF_ON_FIRST(ranks, describe(folder, checkpoint, error), error));
    ranks_broadcast(ranks, 0, checkpoint, offsetof(ff_checkpoint, texts));
    return FF_OK;
}

/* Collective. The file remembers a wrong checksum. */
static ff_status get_summed(ff_hdf *file, const ff_array *array, const ff_share *cells, double *own,
                            ff_error *error)
{
    ff_hdf_reader reader = {file, cells->made, 0};
    summed_slabs summed = {slabs_in_file(&reader), 0};
    ff_status status = share_scatter(cells, array, (ff_slabs){next_summed, &summed}, own, error);
    if (ranks_self(cells->ranks) == 0)
        verify(file, checksum_name(array).text, summed.checksum, array->name);
    return status;
}

ff_status checkpoint_read_state(const char *folder, const ff_checkpoint *checkpoint,
                                const ff_problem *problem, const ff_share *cells, double *state,
                                ff_error *error)
{
    bool has_file = ranks_self(cells->ranks) == 0;
    ff_hdf file;
    if (has_file)
        hdf_open(&file, path_in(folder, FF_CHECKPOINT_FILE).text, error);
    ff_status status = FF_OK;
    ff_variable_name name;
    for (int i = 0;
         *(name = model_variable_name(problem->model, problem->mesh->dimension, i)).text && status == FF_OK;
         i++) {
        int stored =
            model_find_variable(catalog_find(checkpoint->model), problem->mesh->dimension, name.text);
        ff_array array = state_array(checkpoint, name.text, stored);
        bool is_there = has_file && stored >= 0 &&
                        (checkpoint->version > 1 || stored < hdf_get_integer(&file, "state_count"));
        ranks_broadcast(cells->ranks, 0, &is_there, sizeof is_there);
        if (is_there)
            status = get_summed(&file, &array, cells, state + (int64_t)i * cells->count, error);
    }
    return FF_ON_FIRST(cells->ranks, hdf_close(&file), error);
}

ff_status checkpoint_read_kept(const char *folder, const ff_checkpoint *checkpoint,
                               const ff_solver_info *solver, const ff_share *cells, double *state,
                               bool *found, ff_error *error)
{
    bool has_file = ranks_self(cells->ranks) == 0;
    ff_hdf file;
    if (has_file)
        hdf_open(&file, path_in(folder, FF_CHECKPOINT_FILE).text, error);
    ff_status status = FF_OK;
    for (int i = 0; i < solver->kept_count && status == FF_OK; i++) {
        ff_array array = state_array(checkpoint, solver->kept[i].name, -1);
        found[i] = has_file && hdf_has_attribute(&file, checksum_name(&array).text);
        ranks_broadcast(cells->ranks, 0, &found[i], sizeof found[i]);
        if (found[i])
            status = get_summed(&file, &array, cells,
                                state + (int64_t)(solver->state_count + i) * cells->count, error);
    }
    return FF_ON_FIRST(cells->ranks, hdf_close(&file), error);
}
