/* Keeps a simulation's output folder, such that a run killed at any moment can be read and resumed.
 * Every call is collective, and only rank 0 touches the folder. */
#pragma once

#include "app/results/folder.h"
#include "app/run/flusher.h"
#include "app/run/simulation.h"
#include "app/run/writer.h"

typedef enum { FF_KEEP_OLD_RESULTS, FF_OVERWRITE, FF_RESUME } ff_old_results;

/* Starts zeroed; recorder_destroy is safe after any failure. */
typedef struct {
    ff_simulation *simulation;
    const ff_case *loaded;
    const ff_ranks *ranks;
    char path[sizeof(ff_path)];
    ff_folder folder;
    ff_mesh_identity identity;
    ff_mesh_layout layout;
    ff_frame frame;
    ff_surfaces surfaces;
    ff_xdmf *index, *surface_index;
    ff_mesh_draft *mesh_draft; /* until the writer takes it over */
    ff_writer *writer;
    ff_flusher *flusher; /* on rank 0 */
    bool resumed;
    bool is_frame_stale;    /* the state has been changed since the last frame */
    bool is_amended;        /* the deck or the state has been changed since the last checkpoint */
    int64_t last_frame;     /* its step, or -1 */
    bool closing_frame;     /* that frame is there only because the run stopped */
    int64_t first_unsynced; /* step */
    ff_checkpoint found;    /* if resumed */
    ff_path old_history;    /* where one that could not go on was moved; or empty */
    ff_path old_surfaces;   /* likewise */
} ff_recorder;

/* How many frame slots the solver should have. */
int recorder_frame_slots(const ff_case *loaded);

/* Starts or resumes the simulation, and locks the folder. A refusal changes nothing. */
ff_status recorder_open(ff_recorder *recorder, ff_simulation *simulation, ff_old_results old,
                        ff_error *error);

/* Clears the folder or cuts it back to the checkpoint, and writes what comes before the first step;
 * its frame is only queued. A damaged frame is refused before any change. */
ff_status recorder_begin(ff_recorder *recorder, ff_error *error);

/* Queues the simulation's latest rows, and a frame if one is due. */
ff_status recorder_add(ff_recorder *recorder, ff_error *error);

/* Queues a frame, unless there is one of this step. */
ff_status recorder_add_last_frame(ff_recorder *recorder, ff_error *error);

/* The simulation has a new case and solver, with the same frames. The writer must have been drained. */
void recorder_follow(ff_recorder *recorder);

/* Of the last frame. */
ff_status recorder_write_maps(ff_recorder *recorder, ff_error *error);
ff_status recorder_checkpoint(ff_recorder *recorder, ff_error *error);
void recorder_destroy(ff_recorder *recorder);
