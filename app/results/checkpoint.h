/* checkpoint.h5: what a run needs to go on with the same bits, and which case it is of. */
#pragma once

#include "app/results/mesh_file.h"
#include "app/results/share.h"
#include "solver/solver.h"

/* The deck as run, in YAML; and in JSON the checksums of its files by key, the changes that resuming has
 * made, and the history's last row by column. */
enum { FF_TEXT_DECK, FF_TEXT_CHECKSUMS, FF_TEXT_CHANGES, FF_TEXT_LAST_ROW, FF_CHECKPOINT_TEXTS };

/* Starts zeroed; checkpoint_destroy is safe after any failure. */
typedef struct {
    int64_t version;
    ff_mesh_identity mesh;
    char model[32];
    char constants[256]; /* format 1 has these of the model, in words, in place of the texts */
    ff_position position;
    int64_t closing_frame;            /* 1 if this step has a frame only because the run stopped here */
    int64_t checksum;                 /* of all this */
    char *texts[FF_CHECKPOINT_TEXTS]; /* on rank 0 */
} ff_checkpoint;

void checkpoint_destroy(ff_checkpoint *checkpoint);

/* All are collective, and only rank 0 has the file. A rank's `state` is the solver's arrays, for its own
 * cells. */
ff_status checkpoint_draft(const char *folder, const ff_checkpoint *checkpoint, const ff_problem *problem,
                           const ff_solver_info *solver, const ff_share *cells, const double *state,
                           ff_error *error);

/* For rank 0 alone. The draft is on the disk before it takes the place of the old checkpoint. If `status` is
 * a failure, removes the draft and returns that. */
ff_status checkpoint_publish(const char *folder, ff_status status, ff_error *error);

/* Both verify their checksums. The second reads the model's variables by name, and leaves those that the file
 * lacks as they are. */
ff_status checkpoint_describe(const char *folder, const ff_ranks *ranks, ff_checkpoint *checkpoint,
                              ff_error *error);
ff_status checkpoint_read_state(const char *folder, const ff_checkpoint *checkpoint,
                                const ff_problem *problem, const ff_share *cells, double *state,
                                ff_error *error);

/* Likewise the solver's kept arrays, which follow the variables in `state`. `found` gets a flag for each. */
ff_status checkpoint_read_kept(const char *folder, const ff_checkpoint *checkpoint,
                               const ff_solver_info *solver, const ff_share *cells, double *state,
                               bool *found, ff_error *error);
