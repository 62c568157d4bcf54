#include "app/run/recorder.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "app/results/surface_file.h"
#include "app/run/deck_copy.h"
#include "app/run/maps.h"

/* Two slots let computing and writing overlap. More keep several writers busy, where memory is no concern. */
enum { MIN_SLOTS = 2, SLOT_BYTES = 64 << 20 };

int recorder_frame_slots(const ff_case *loaded)
{
    if (loaded->output.every == 0 && loaded->output.interval == 0)
        return 1;
    ff_frame frame = frame_of_problem(&loaded->problem, &loaded->mesh, false);
    int64_t surfaces =
        loaded->problem.shows_surfaces ? FF_SITE_ROWS * (int64_t)loaded->mesh.boundary_face_count : 0;
    int64_t fitting = SLOT_BYTES / (1 + (frame_size(&frame) + surfaces) * (int64_t)sizeof(double));
    return fitting < MIN_SLOTS ? MIN_SLOTS : fitting > FF_MAX_FRAME_SLOTS ? FF_MAX_FRAME_SLOTS : (int)fitting;
}

static bool same_folder(const char *first, const char *second)
{
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

static bool has_file(const ff_recorder *recorder, const char *name)
{
    return file_exists(path_in(recorder->path, name).text);
}

/* Collective. */
static bool first_finds(const ff_recorder *recorder, const char *name)
{
    bool found = ranks_self(recorder->ranks) == 0 && has_file(recorder, name);
    ranks_broadcast(recorder->ranks, 0, &found, sizeof found);
    return found;
}

static ff_status require_same_mesh(const ff_recorder *recorder, ff_error *error)
{
    ff_mesh_identity found;
    FF_TRY(mesh_file_identify(recorder->path, &found, error));
    return identity_require(path_in(recorder->path, FF_MESH_FILE).text, found, recorder->identity, error);
}

/* Before its first checkpoint a run has little to lose, unless the folder is plainly another case's. */
static ff_status require_no_other_mesh(const ff_recorder *recorder, ff_error *error)
{
    ff_mesh_identity found;
    return mesh_file_identify(recorder->path, &found, error) == FF_OK ? require_same_mesh(recorder, error)
                                                                      : FF_OK;
}

static ff_status require_other_source(const ff_recorder *recorder, ff_error *error)
{
    const char *from = recorder->loaded->initial_from;
    if (from && same_folder(from, recorder->path))
        return FF_FAIL(error, FF_BAD_INPUT,
                       "initial.from names the output folder, %s, whose state would be lost; choose another "
                       "--output, or --resume to go on there",
                       recorder->path);
    return FF_OK;
}

static ff_status open_folder(ff_recorder *recorder, bool *holds_results, ff_error *error)
{
    FF_TRY(folder_open(&recorder->folder, recorder->path, recorder->loaded->deck,
                       recorder->surfaces.block_count > 0, holds_results, error));
    return folder_require_no_inputs(&recorder->folder, recorder->loaded->deck, error);
}

static ff_status open_unused_folder(ff_recorder *recorder, ff_old_results old, ff_error *error)
{
    bool holds_results;
    FF_TRY(open_folder(recorder, &holds_results, error));
    if (!holds_results || old == FF_OVERWRITE)
        return FF_OK;
    if (old == FF_RESUME && folder_owns(&recorder->folder, FF_CHECKPOINT_FILE))
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s holds results, but has lost the " FF_CHECKPOINT_FILE
                       " to go on from; --overwrite replaces them, or choose another --output",
                       recorder->path);
    if (old == FF_RESUME)
        return require_no_other_mesh(recorder, error);
    return FF_FAIL(
        error, FF_BAD_INPUT,
        "%s already holds results; add --resume to go on with them or --overwrite to replace them, "
        "or choose another --output",
        recorder->path);
}

static ff_status open_to_start(ff_recorder *recorder, ff_old_results old, ff_error *error)
{
    FF_TRY(FF_ON_FIRST(recorder->ranks, require_other_source(recorder, error), error));
    FF_TRY(simulation_start(recorder->simulation, recorder->identity, error));
    return FF_ON_FIRST(recorder->ranks, open_unused_folder(recorder, old, error), error);
}

/* With no step left to take, the maps come from the frame that is there. */
static ff_status require_fitting_files(const ff_recorder *recorder, ff_error *error)
{
    int64_t step = recorder->simulation->position.step;
    if (simulation_is_over(recorder->simulation) && file_exists(path_of_frame(recorder->path, step).text))
        FF_TRY(maps_require_fields(recorder->loaded, step, error));
    ff_status status = has_file(recorder, FF_MESH_FILE) ? require_same_mesh(recorder, error) : FF_OK;
    if (status == FF_BAD_INPUT)
        ff_error_set(error, "%s\n  Nothing was changed. Delete that file, and --resume writes it anew.",
                     error->message);
    return status;
}

static ff_status open_to_resume(ff_recorder *recorder, ff_error *error)
{
    bool holds_results;
    ff_checkpoint *found = &recorder->found;
    FF_TRY(FF_ON_FIRST(recorder->ranks, open_folder(recorder, &holds_results, error), error));
    ff_status status = simulation_resume(recorder->simulation, recorder->identity, found, error);
    if (status != FF_OK)
        return FF_FAIL(error, status,
                       "%s\n  Nothing was changed. --overwrite starts again from the beginning.",
                       error->message);
    /* An unbroken run would have no closing frame here, so it goes if the run goes on. */
    recorder->closing_frame = found->closing_frame && simulation_is_over(recorder->simulation);
    bool keep_last = !found->closing_frame || recorder->closing_frame;
    recorder->first_unsynced = found->position.step + keep_last;
    return FF_ON_FIRST(recorder->ranks, require_fitting_files(recorder, error), error);
}

ff_status recorder_open(ff_recorder *recorder, ff_simulation *simulation, ff_old_results old, ff_error *error)
{
    const ff_case *loaded = simulation->loaded;
    *recorder = (ff_recorder){
        .simulation = simulation,
        .loaded = loaded,
        .ranks = simulation->ranks,
        .frame = frame_of_problem(&loaded->problem, &loaded->mesh, loaded->output.single_precision),
        .last_frame = -1,
    };
    snprintf(recorder->path, sizeof recorder->path, "%s", loaded->output.directory);
    FF_TRY(mesh_identify(&loaded->mesh, &recorder->identity, error));
    recorder->layout = mesh_file_layout(&loaded->mesh);
    FF_TRY(surfaces_create(&recorder->surfaces, &loaded->problem, solver_info(simulation->solver),
                           loaded->output.single_precision, error));
    FF_TRY(maps_check_size(loaded, error));
    recorder->resumed = old == FF_RESUME && first_finds(recorder, FF_CHECKPOINT_FILE);
    return recorder->resumed ? open_to_resume(recorder, error) : open_to_start(recorder, old, error);
}

static ff_status create_indexes(ff_recorder *recorder, const ff_steps *cells, const ff_steps *surfaces,
                                ff_error *error)
{
    FF_TRY(xdmf_create(recorder->path, &recorder->layout, NULL, cells, &recorder->index, error));
    if (recorder->surfaces.block_count > 0)
        return xdmf_create(recorder->path, NULL, &recorder->surfaces, surfaces, &recorder->surface_index,
                           error);
    return folder_owns(&recorder->folder, FF_SURFACE_INDEX_FILE)
               ? file_remove(path_in(recorder->path, FF_SURFACE_INDEX_FILE).text, error)
               : FF_OK;
}

/* One process leaves most of this to the writer, and gets on with its steps. */
static ff_status begin_mesh(ff_recorder *recorder, ff_error *error)
{
    const ff_mesh *mesh = &recorder->loaded->mesh;
    flusher_follow(recorder->flusher, path_in(recorder->path, FF_MESH_FILE).text, recorder->layout.bytes);
    return recorder->ranks
               ? mesh_file_write(recorder->path, mesh, recorder->identity, error)
               : mesh_file_begin(recorder->path, mesh, recorder->identity, &recorder->mesh_draft, error);
}

static ff_status begin_afresh(ff_recorder *recorder, ff_error *error)
{
    const ff_steps none = {0};
    FF_TRY(FF_ON_FIRST(recorder->ranks, folder_clear(&recorder->folder, error), error));
    FF_TRY(FF_ON_FIRST(recorder->ranks, folder_claim(&recorder->folder, error), error));
    FF_TRY(begin_mesh(recorder, error));
    return FF_ON_FIRST(recorder->ranks, create_indexes(recorder, &none, &none, error), error);
}

/* The indexes let go of frames before they are removed. Surfaces past the last frame may be written again. */
static ff_status cut_back(ff_recorder *recorder, ff_error *error)
{
    ff_steps kept, surfaces = {0};
    ff_status status = file_list_steps(recorder->path, FF_FRAMES_FOLDER, FF_FRAME_SUFFIX, &kept, error);
    while (kept.count > 0 && kept.items[kept.count - 1] >= recorder->first_unsynced)
        kept.count--;
    recorder->last_frame = kept.count > 0 ? kept.items[kept.count - 1] : -1;
    if (status == FF_OK && recorder->surfaces.block_count > 0)
        status = surface_file_list_steps(recorder->path, &recorder->surfaces, recorder->last_frame + 1,
                                         &surfaces, error);
    if (status == FF_OK)
        status = create_indexes(recorder, &kept, &surfaces, error);
    free(kept.items);
    free(surfaces.items);
    if (status == FF_BAD_INPUT)
        ff_error_set(error, "%s\n  Nothing was changed. Delete that frame to go on without it.",
                     error->message);
    FF_TRY(status);
    FF_TRY(file_remove(path_in(recorder->path, FF_SUMMARY_FILE).text, error));
    FF_TRY(simulation_is_over(recorder->simulation) ? FF_OK : folder_remove_maps(&recorder->folder, error));
    FF_TRY(folder_remove_from(&recorder->folder, recorder->first_unsynced, error));
    return folder_claim(&recorder->folder, error);
}

static ff_status begin_again(ff_recorder *recorder, ff_error *error)
{
    FF_TRY(FF_ON_FIRST(recorder->ranks, cut_back(recorder, error), error));
    ranks_broadcast(recorder->ranks, 0, &recorder->last_frame, sizeof recorder->last_frame);
    return first_finds(recorder, FF_MESH_FILE) && !mesh_file_shows_others(&recorder->layout)
               ? FF_OK
               : mesh_file_write(recorder->path, &recorder->loaded->mesh, recorder->identity, error);
}

/* Also on resuming, when the deck may have renamed the boundaries or divided them otherwise. */
static ff_status write_surface_file(ff_recorder *recorder, ff_error *error)
{
    const ff_surfaces *surfaces = &recorder->surfaces;
    if (surfaces->block_count == 0)
        return FF_OK;
    FF_TRY(FF_ON_FIRST(recorder->ranks,
                       surface_file_make_way(recorder->path, surfaces, &recorder->old_surfaces, error),
                       error));
    return surface_file_write(recorder->path, surfaces, recorder->identity, error);
}

/* A finished run of format 1 keeps its deck, since today's defaults are not those that it ran with. */
static ff_status begin_records(ff_recorder *recorder, ff_error *error)
{
    if (recorder->found.version != 1 || !simulation_is_over(recorder->simulation))
        FF_TRY(deck_copy_write(recorder->path, recorder->simulation, error));
    return history_open(&recorder->simulation->history, recorder->path, &recorder->old_history, error);
}

ff_status recorder_begin(ff_recorder *recorder, ff_error *error)
{
    ff_simulation *simulation = recorder->simulation;
    FF_TRY(FF_ON_FIRST(recorder->ranks, flusher_create(&recorder->flusher, error), error));
    FF_TRY(recorder->resumed ? begin_again(recorder, error) : begin_afresh(recorder, error));
    FF_TRY(write_surface_file(recorder, error));
    FF_TRY(FF_ON_FIRST(recorder->ranks, begin_records(recorder, error), error));
    const ff_writer_options options = {
        .folder = recorder->path,
        .solver = simulation->solver,
        .slot_count = recorder_frame_slots(recorder->loaded),
        .series_count = recorder->surfaces.block_count > 0 ? FF_FRAME_KINDS : 1,
        .series = {{&recorder->frame, &simulation->cells, 0, recorder->index},
                   {&recorder->surfaces.frame, &recorder->surfaces.faces,
                    solver_info(simulation->solver)->surface_offset, recorder->surface_index}},
        .history = &simulation->history};
    FF_TRY(writer_create(&options, &recorder->writer, error));
    if (recorder->mesh_draft)
        writer_add_mesh(recorder->writer, recorder->mesh_draft);
    recorder->mesh_draft = NULL;
    return recorder_add(recorder, error);
}

static ff_status add_tables(ff_recorder *recorder, ff_monitor_type type, ff_error *error)
{
    const ff_problem *problem = &recorder->loaded->problem;
    for (int i = 0; i < problem->monitor_count; i++) {
        if (problem->monitors[i].type != type)
            continue;
        const char *name = problem->monitors[i].name;
        ff_path path = type == FF_MONITOR_AVERAGE
                           ? path_of_step(recorder->path, name, recorder->last_frame, FF_TABLE_SUFFIX)
                           : path_format("%s" FF_TABLE_SUFFIX, path_in(recorder->path, name).text);
        ff_monitor_table table;
        FF_TRY(solver_monitor_table(recorder->simulation->solver, i, &table, error));
        FF_TRY(writer_add_table(recorder->writer, path.text, &table, error));
    }
    return FF_OK;
}

static ff_status add_frame(ff_recorder *recorder, bool closing, ff_error *error)
{
    bool replaces = recorder->last_frame == recorder->simulation->position.step && recorder->is_frame_stale;
    recorder->last_frame = recorder->simulation->position.step;
    recorder->closing_frame = replaces ? recorder->closing_frame : closing;
    recorder->is_frame_stale = false;
    if (recorder->first_unsynced > recorder->last_frame) /* a closing frame at the last checkpoint's step */
        recorder->first_unsynced = recorder->last_frame;
    flusher_follow(recorder->flusher, path_of_frame(recorder->path, recorder->last_frame).text,
                   (double)frame_size(&recorder->frame) * sizeof(double));
    FF_TRY(writer_add_frame(recorder->writer, replaces, error));
    return add_tables(recorder, FF_MONITOR_AVERAGE, error);
}

ff_status recorder_add(ff_recorder *recorder, ff_error *error)
{
    ff_simulation *simulation = recorder->simulation;
    if (simulation->row_count == 0)
        return FF_OK;
    double *rows = simulation->rows;
    simulation->rows = NULL;
    FF_TRY(writer_add_rows(recorder->writer, rows, simulation->row_count, error));
    return simulation->frame_due ? add_frame(recorder, false, error) : FF_OK;
}

ff_status recorder_add_last_frame(ff_recorder *recorder, ff_error *error)
{
    bool is_there = recorder->last_frame == recorder->simulation->position.step && !recorder->is_frame_stale;
    return is_there ? FF_OK : add_frame(recorder, true, error);
}

void recorder_follow(ff_recorder *recorder)
{
    const ff_simulation *simulation = recorder->simulation;
    recorder->loaded = simulation->loaded;
    recorder->surfaces.mesh = &simulation->loaded->mesh;
    recorder->surfaces.sites = solver_info(simulation->solver)->sites;
    if (recorder->writer)
        writer_follow(recorder->writer, simulation->solver);
}

static ff_status sync_folder(const ff_recorder *recorder, ff_error *error)
{
    return FF_ON_FIRST(recorder->ranks, folder_sync(&recorder->folder, recorder->first_unsynced, error),
                       error);
}

ff_status recorder_write_maps(ff_recorder *recorder, ff_error *error)
{
    if (recorder->loaded->output.maps.field_count == 0)
        return FF_OK;
    FF_TRY(writer_drain(recorder->writer, error));
    FF_TRY(maps_write(recorder->simulation, recorder->last_frame, error));
    return sync_folder(recorder, error);
}

/* Such a one is left alone, as is the state that was read from it, which maps are drawn from. Saved again
 * they would differ: restoring a state brings its running maxima up to date, which otherwise the next step
 * does. */
static bool was_resumed_from(const ff_recorder *recorder, const ff_checkpoint *checkpoint)
{
    return recorder->resumed && !recorder->is_amended &&
           checkpoint->position.step == recorder->found.position.step &&
           checkpoint->closing_frame == recorder->found.closing_frame;
}

static ff_status draft_checkpoint(const ff_recorder *recorder, ff_checkpoint *checkpoint, ff_error *error)
{
    const ff_simulation *simulation = recorder->simulation;
    const ff_solver_info *info = solver_info(simulation->solver);
    FF_TRY(FF_ON_FIRST(recorder->ranks, simulation_describe(simulation, checkpoint, error), error));
    flusher_follow(recorder->flusher, path_in(recorder->path, FF_CHECKPOINT_FILE).text,
                   (double)checkpoint->mesh.cell_count * info->state_count * sizeof(double));
    return checkpoint_draft(recorder->path, checkpoint, &recorder->loaded->problem, info, &simulation->cells,
                            simulation->state, error);
}

/* Waits until all that a checkpoint relies on is written, and on the disk. */
static ff_status settle(ff_recorder *recorder, ff_error *error)
{
    FF_TRY(writer_drain(recorder->writer, error));
    FF_TRY(FF_ON_FIRST(recorder->ranks, xdmf_trim(recorder->index, error), error));
    FF_TRY(FF_ON_FIRST(recorder->ranks, xdmf_trim(recorder->surface_index, error), error));
    return sync_folder(recorder, error);
}

/* The last frames are written beside the draft. The disk has them all before the checkpoint counts. */
ff_status recorder_checkpoint(ff_recorder *recorder, ff_error *error)
{
    ff_simulation *simulation = recorder->simulation;
    ff_checkpoint checkpoint = {.mesh = recorder->identity,
                                .position = simulation->position,
                                .closing_frame = recorder->closing_frame &&
                                                 recorder->last_frame == simulation->position.step};
    snprintf(checkpoint.model, sizeof checkpoint.model, "%s",
             model_identity(recorder->loaded->problem.model));
    FF_TRY(add_tables(recorder, FF_MONITOR_FORCE, error));
    bool is_new = !was_resumed_from(recorder, &checkpoint);
    FF_TRY(is_new ? solver_save(simulation->solver, simulation->state, error) : FF_OK);
    ff_status status = is_new ? draft_checkpoint(recorder, &checkpoint, error) : FF_OK;
    checkpoint_destroy(&checkpoint);
    if (status == FF_OK)
        status = settle(recorder, error);
    else /* the summary of the failure must not meet the writer */
        writer_drain(recorder->writer, &(ff_error){""});
    recorder->first_unsynced = checkpoint.position.step + 1;
    if (!is_new)
        return status;
    FF_TRY(FF_ON_FIRST(recorder->ranks, checkpoint_publish(recorder->path, status, error), error));
    if (recorder->is_amended)
        FF_TRY(FF_ON_FIRST(recorder->ranks, deck_copy_write(recorder->path, simulation, error), error));
    recorder->is_amended = false;
    return FF_ON_FIRST(recorder->ranks, folder_claim(&recorder->folder, error), error);
}

void recorder_destroy(ff_recorder *recorder)
{
    writer_destroy(recorder->writer);
    mesh_file_finish(recorder->mesh_draft, FF_SYSTEM_FAILED, &(ff_error){0});
    flusher_destroy(recorder->flusher);
    xdmf_destroy(recorder->index);
    xdmf_destroy(recorder->surface_index);
    surfaces_destroy(&recorder->surfaces);
    checkpoint_destroy(&recorder->found);
    folder_close(&recorder->folder);
}
