/* A case on one back end, stepped from stop to stop of its schedule. It writes and prints nothing.
 * Every call is collective, and only rank 0 reads files and follows convergence. */
#pragma once

#include "app/run/changes.h"
#include "app/run/convergence.h"
#include "app/run/schedule.h"
#include "app/run/trend.h"

/* Among the checksums: the shares and folders of the trend that the run started with. */
#define FF_TREND_NOTE "trend"

/* Starts zeroed; simulation_destroy is safe after any failure. */
typedef struct {
    const ff_case *loaded;
    const ff_ranks *ranks;
    ff_share cells;
    ff_solver *solver;
    bool needs_gradients; /* set before simulation_create */
    ff_history history;
    ff_convergence convergence;
    ff_schedule schedule;
    ff_position position;
    double *last_row;
    double *state;            /* room for solver_save, got early so that no checkpoint fails for want of it */
    bool *found_kept;         /* for each of the solver's kept arrays, whether resuming has brought it back */
    ff_trend trend;           /* the caller may set it before the start */
    ff_bed_change bed_change; /* against the run that this one starts from */
    bool bed_is_unknown;      /* of that run */
    bool is_interpolated;     /* from another mesh */
    int64_t cells_outside;    /* of that; on rank 0 */
    json_t *checksums;        /* of its inputs, by key */
    json_t *changes;          /* to its deck, at every resuming */
    size_t earlier_changes;

    /* Of the last start or advance. The caller may take the rows, leaving NULL. */
    double *rows; /* [row][column of the history], on rank 0 */
    int row_count;
    bool frame_due;
} ff_simulation;

ff_status simulation_create(ff_simulation *simulation, const ff_case *loaded,
                            const ff_solver_options *options, ff_error *error);
void simulation_destroy(ff_simulation *simulation);

/* From the deck's initial state, or from the run that `initial.from` names. */
ff_status simulation_start(ff_simulation *simulation, ff_mesh_identity mesh, ff_error *error);

/* Judges the last row again, as after a change of the tolerances. If the flow itself was disturbed, no step
 * so far counts as converged. */
ff_status simulation_judge_again(ff_simulation *simulation, bool is_disturbed, ff_error *error);

/* From the checkpoint in the output folder, if it is sound and of this case. */
ff_status simulation_resume(ff_simulation *simulation, ff_mesh_identity mesh, ff_checkpoint *checkpoint,
                            ff_error *error);

/* On rank 0: fills in the texts of a checkpoint. */
ff_status simulation_describe(const ff_simulation *simulation, ff_checkpoint *checkpoint, ff_error *error);

/* One batch, to `last_step` at most. After a breakdown, or a value that went bad in time, the rows and
 * position are the last good ones. */
ff_status simulation_advance(ff_simulation *simulation, int64_t last_step, ff_error *error);
bool simulation_is_over(const ff_simulation *simulation);
