/* Advances a problem in time on one of the back ends.
 *
 * On a part of a mesh, the calls that take the mesh or a solver and give a status are collective, but for
 * solver_frame_wait. They give all the same status, message, rows and tables. Frames and saved states hold a
 * rank's own cells. */
#pragma once

#include "solver/given_fields.h"
#include "solver/kernels/job.h"
#include "solver/models/catalog.h"
#include "solver/problem/outcome.h"

FF_BEGIN_C

typedef struct ff_solver ff_solver;

typedef struct {
    const char *backend;  /* the one taken */
    char device[160];     /* "NVIDIA H100 80GB HBM3", "2 threads, AVX2" */
    char why_no_gpu[256]; /* if `auto` took the CPU; else empty */
    int double_cost;      /* how many times as long as in single precision a GPU takes to compute; else 0 */
    int stages;
    int64_t implicit_evaluations; /* of the residual so far; an implicit step has no fixed number */
    int column_count;             /* of a row, after the fixed ones: the monitors' */
    const char *const *columns;
    int residual_columns; /* the last of those, in a steady run: one for each state, and then the net one */
    int state_count;      /* arrays that solver_save gives: the model's variables */
    int kept_count;       /* arrays that follow those */
    const ff_kept_array *kept;
    int32_t own_cells;     /* this rank's; all that follows is this rank's too */
    int64_t frame_doubles; /* in one frame */
    int32_t site_count;    /* boundary faces in a frame: boundary by boundary, and then in the mesh's order */
    const ff_surface_site *sites;
    int64_t surface_offset; /* where their FF_SITE_ROWS begin in a frame */
    int32_t halo_cells;     /* whose state it receives in each stage */
    int64_t halo_bytes;     /* of that state */
    bool has_gradients;
    size_t device_bytes;
    double stage_bytes; /* that an average stage must read and write; 0 on the reference */
} ff_solver_info;

/* The back end that a name stands for here: for "auto" or NULL, "cuda" if there is a GPU and else "cpu". */
ff_status solver_pick_backend(const char *name, const char **picked, ff_error *error);

/* Checks every value and sets the initial state. FF_BAD_INPUT names the value and the place. */
ff_status solver_create(const ff_problem *problem, const ff_mesh *mesh, const ff_solver_options *options,
                        ff_solver **solver, ff_error *error);

/* The same, with room for the gradients that some fields need, whether or not frames have those. */
ff_status solver_create_with_gradients(const ff_problem *problem, const ff_mesh *mesh,
                                       const ff_solver_options *options, ff_solver **solver, ff_error *error);
void solver_destroy(ff_solver *solver);
const ff_solver_info *solver_info(const ff_solver *solver);
ff_position solver_position(const ff_solver *solver);

/* Checks the values as solver_create does, with no back end. `surveys` has zeros for each boundary, or is
 * NULL. */
ff_status solver_check(const ff_problem *problem, const ff_mesh *mesh, ff_outflow_survey *surveys,
                       ff_error *error);

/* Starts the GPU that a back end of that name may take, which takes tenths of a second. Any thread may call
 * it, at any time; a failure is told when the GPU is needed. */
void solver_start_gpu(const ff_ranks *ranks, const char *backend);

/* Refuses a case that cannot fit in memory, from its size alone, so before its mesh is made. `cells` are the
 * whole mesh's; each rank judges its share alone. */
ff_status solver_check_size(const ff_ranks *ranks, const ff_model *model, ff_shape shape, int64_t cells,
                            int order, const char *backend, ff_error *error);

/* Finds the first time step and gives row 0. Not called when solver_restore was given a position. */
ff_status solver_start(ff_solver *solver, ff_rows *rows, ff_error *error);

/* Takes a batch of steps, a fraction of a second's worth, never past step `last_step` or time `until`
 * (INFINITY for none), which it hits exactly. No result depends on where batches end. On FF_BROKE_DOWN the
 * rows are those before the breakdown, the state is the last good one, and the message names step, cell and
 * place. A steady run's time is its step number. */
ff_status solver_advance(ff_solver *solver, int64_t last_step, double until, ff_rows *rows, ff_error *error);

/* Lets implicit steady steps end once the residuals have fallen to this share of themselves; 0 for never. */
void solver_aim(ff_solver *solver, double share);

/* The last change of a steady run's boundaries and sources. Formulas are followed up to step `limit`, and
 * tables and `until` to their ends. */
ff_status solver_last_change(ff_solver *solver, int64_t limit, ff_change *change, ff_error *error);

/* Starts to copy the present state's frame into a slot, and returns without waiting. */
ff_status solver_frame_begin(ff_solver *solver, int slot, ff_error *error);

/* Waits for that copy; may be called from another thread while the solver advances. The frame is the
 * problem's fields one after another and then the mean and the RMS of each averaged one, all [cell] or
 * [cell][3] in the mesh's order, and then the surfaces. It lasts until the slot's next use. */
ff_status solver_frame_wait(ff_solver *solver, int slot, const double **frame, ff_error *error);

/* One of the model's fields, [cell] or [cell][3]. A record or a gradient must be one that the solver has. */
ff_status solver_get_field(ff_solver *solver, int field, double *values, ff_error *error);

/* Goes on from those fields. `state` is room for solver_save. FF_BAD_INPUT has changed nothing. */
ff_status solver_set_fields(ff_solver *solver, const ff_given_fields *given, double *state, ff_error *error);

/* Goes on with the new numbers that the problem's boundaries have in place of their constant values. */
ff_status solver_renew_constants(ff_solver *solver, ff_error *error);

/* The present profile of an `average` monitor, or the surface values of a `force` monitor. */
ff_status solver_monitor_table(ff_solver *solver, int monitor, ff_monitor_table *table, ff_error *error);

/* The state is [state_count + kept_count][cell], in the mesh's order. */
ff_status solver_save(ff_solver *solver, double *state, ff_error *error);

/* With a position, goes on from there. With NULL, the state replaces the initial one, and the kept
 * arrays are not read: call solver_start. The model may first fit it to the problem, in place. */
ff_status solver_restore(ff_solver *solver, double *state, const ff_position *position, ff_bed_change *change,
                         ff_error *error);

/* The space, the present state there, and the residual operator of solver/space/residual.h at the present
 * time. */
struct ff_space *solver_space(ff_solver *solver);
double *solver_state(ff_solver *solver);
ff_status solver_residual(ff_solver *solver, double *u, double *residual, ff_error *error);

FF_END_C
