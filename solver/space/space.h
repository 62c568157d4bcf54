/* The discretisation in space: a problem laid out where a back end computes, and the interface of a back end.
 */
#pragma once

#include "mesh/list.h"
#include "mesh/ranks/exchange.h"
#include "solver/kernels/halo_buffer.h"
#include "solver/kernels/implicit_job.h"
#include "solver/kernels/linear_pass.h"
#include "solver/problem/outcome.h"
#include "solver/problem/sample.h"
#include "solver/space/dry_tiles.h"

typedef struct ff_space ff_space;
typedef ff_status ff_step_function(void *context, ff_error *error);

/* Work may be queued: it is complete when an array is next downloaded. */
typedef struct {
    const char *name;
    /* Sets the space's context, kernels, device and order. */
    ff_status (*open)(ff_space *space, const ff_solver_options *options, ff_error *error);
    /* Lays out the geometry, and sets the stage's slopes and the size of its global sums. */
    ff_status (*build)(ff_space *space, const double *face_data, ff_error *error);
    ff_status (*stage)(ff_space *space, const ff_stage *stage, ff_error *error);
    void (*slopes)(ff_space *space, const ff_stage *stage);
    void (*job)(ff_space *space, const ff_stage *stage, const ff_job *job);
    void (*implicit)(ff_space *space, const ff_stage *stage, const ff_implicit_job *job);
    /* `placed` is a copy of the passes where it computes. */
    void (*linear)(ff_space *space, const ff_linear_pass *passes, const ff_linear_pass *placed, int count);
    /* Gathers the step into its record, and if `decide` lets the controller go on. */
    void (*end_step)(ff_space *space, bool decide);
    /* Calls `step`, which queues the same work each time, up to `count` times. */
    ff_status (*repeat)(ff_space *space, int count, ff_step_function *step, void *context, ff_error *error);
    /* Runs the jobs that fill a frame, the first with its fields, and starts that on its way to a slot on the
     * host. */
    ff_status (*send_frame)(ff_space *space, int slot, ff_job *jobs, int count, ff_error *error);
    ff_status (*await_frame)(ff_space *space, int slot, const double **frame, ff_error *error);
    /* For the halo. Sets a halo buffer's message, in memory that both the back end and MPI reach. */
    ff_status (*make_message)(ff_space *space, ff_halo_buffer *halo, ff_error *error);
    void (*copy_halo)(ff_space *space, const ff_stage *stage, const ff_halo_buffer *halo);
    /* Waits for the outgoing halo buffer and all work before it. NULL if nothing is ever queued. */
    void (*await_halo)(ff_space *space);
    /* Makes copies to and from whole pages of the host quicker, and says whether it could. NULL on the host.
     */
    bool (*pin)(void *memory, size_t bytes);
    void (*unpin)(void *memory);
    void (*close)(ff_space *space);
} ff_backend;

/* What a model does on the host beside its kernels. If it has these, it has all of them. */
typedef struct ff_space_hooks {
    size_t data_bytes; /* of the space's `model_data`, which starts zeroed */
    /* Collective, once the back end is open and before the cells are filled. */
    ff_status (*prepare)(ff_space *space, ff_error *error);
    /* Fills its FACE_DATA, [value][face], in place of the face materials. */
    ff_status (*describe_faces)(const ff_problem *problem, const ff_mesh *mesh, double *data,
                                ff_error *error);
    /* Collective. May give a condition values of its own, in room that it adds to the pool, for `upload` to
     * fill. `area` is the whole boundary's. */
    ff_status (*describe_condition)(ff_space *space, const ff_condition *condition, const ff_places *faces,
                                    double area, ff_bc *bc, int64_t *pool_size, ff_error *error);
    ff_status (*upload)(const ff_space *space, ff_error *error);
    /* Collective, before a step from that state, if the model has set `shares_state`. */
    ff_status (*share_state)(ff_space *space, const double *state, ff_error *error);
    /* Fills the last of the model's variables in a saved state; collectively, takes them back and fits the
     * state.
     */
    ff_status (*save)(const ff_space *space, int buffer, double *state, ff_error *error);
    ff_status (*restore)(ff_space *space, int buffer, double *state, ff_bed_change *change, ff_error *error);
    void (*survey)(const ff_space *space, ff_outflow_survey *surveys);
    void (*destroy)(ff_space *space);
} ff_space_hooks;

/* The other ranks' cells that stages read, in the space's order. The first `sloped` need their slopes. */
typedef struct {
    int32_t first, sloped, count;
} ff_ghosts;

struct ff_space {
    const ff_problem *problem;
    const ff_mesh *mesh;
    const ff_backend *backend;
    void *own; /* the back end's */
    char device[160];
    int double_cost;             /* as in ff_solver_info */
    const ff_space_hooks *hooks; /* the model's, or NULL */
    void *model_data;
    bool shares_state;
    ff_restart_scalars restart;
    FF_LIST(ff_kept_array) kept;

    const ff_kernels *host, *jobs; /* in double precision: on the host, and where the back end computes */
    const ff_kernels *kernels;     /* of a stage, in the run's precision */
    const ff_kernels *implicit;    /* only in an implicit run */
    ff_context *context;
    FF_LIST(void *) arrays;
    size_t array_bytes, tile_bytes;

    int32_t *order;     /* [stride] the mesh's cell at each index; the one before fills padding */
    int32_t *place;     /* [ghosts.first] in a frame; with one process, this is the order */
    int32_t *bc, *slot; /* [boundary face] its boundary's first condition, and its index in that patch */
    uint8_t *inlets;    /* [ghosts.first] 1 where a dry cell may fill by itself; NULL if no cell can be dry */
    bool sloped;        /* stages need slopes */
    bool frame_gradients; /* a field in the frames does */
    int frame_slots;
    int64_t frame_doubles;

    const ff_ranks *ranks;
    ff_ghosts ghosts;
    ff_exchange *exchange; /* NULL for one process */
    ff_halo_buffer outgoing, incoming;

    ff_dry_tiles dry;
    ff_job corner_job;
    bool corners_join_ranks; /* anywhere */

    const ff_location *pumped; /* [link] where the back end finds each pump's discharge */
    ff_stage stage;            /* what all stages share */
    ff_step_end step_end;
};

/* Passes on a status of the reduction library with its message. */
ff_status space_check(const ff_space *space, ff_status status, ff_error *error);

/* An array that lives as long as the space, copied from `host` or else zeroed; NULL after a failure. */
void *space_array(ff_space *space, size_t bytes, const void *host, ff_error *error);

#define FF_SPACE_ARRAY(space, pointer, count, host, error)                                                   \
    (((pointer) = space_array(space, (size_t)(count) * sizeof(__typeof__(*(pointer))), host, error))         \
         ? FF_OK                                                                                             \
         : FF_SYSTEM_FAILED)

/* The same, of zeros in the run's precision. */
ff_status space_scalars(ff_space *space, void **array, int64_t count, ff_error *error);

ff_status space_upload(const ff_space *space, const void *array, const void *host, size_t bytes,
                       ff_error *error);
ff_status space_download(const ff_space *space, void *host, const void *array, size_t bytes, ff_error *error);

/* Has checkpoints hold a row, [stride], under a name that no variable of the model has. Every rank calls it
 * alike, while the solver is set up. Resuming fills the own cells and their padding, but no ghosts, and with
 * zeros if the checkpoint lacks the name. `initial.from` leaves the row alone. With no `row`, the model's
 * hooks fill and read that array of a saved state. */
ff_status space_keep(ff_space *space, double *row, ff_error *error, const char *format, ...) FF_PRINTF(4);

/* Rows, [stride], to and from the own cells in the mesh's order. */
ff_status space_save_rows(const ff_space *space, const double *row, int rows, double *saved, ff_error *error);
ff_status space_restore_row(const ff_space *space, const double *row, const double *saved, ff_error *error);

/* The kept rows, [row][own cell] in the mesh's order. */
ff_status space_save_kept(const ff_space *space, double *rows, ff_error *error);
ff_status space_restore_kept(const ff_space *space, const double *rows, ff_error *error);

/* For a back end's `open`: the context and kernels. */
ff_status space_open(ff_space *space, ff_context_kind kind, const char *target, ff_error *error);

/* One of the state buffers, [value][stride]. */
double *space_state(const ff_space *space, int buffer);

/* A job over all cells. */
ff_job space_cell_job(const ff_space *space, ff_job_kind kind);

void space_destroy(ff_space *space);
