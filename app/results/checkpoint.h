/* checkpoint.h5: what a run needs, beside its deck and history, to go on with the same bits. */
#ifndef FF_APP_RESULTS_CHECKPOINT_H
#define FF_APP_RESULTS_CHECKPOINT_H

#include "app/results/mesh_file.h"
#include "app/results/share.h"
#include "solver/solver.h"

typedef struct {
    ff_mesh_identity mesh;
    char model[32];
    char constants[256]; /* of the model, in words */
    ff_position position;
    int64_t state_count;
    int64_t closing_frame; /* 1 if this step has a frame only because the run stopped here */
} ff_checkpoint;

/* Fills in the model and its constants. */
void checkpoint_name_model(ff_checkpoint *checkpoint, const ff_problem *problem);

/* All together, and only rank 0 has the file. A rank's `state` is arrays of one number for each of its own
 * cells. */
ff_status checkpoint_write(const char *folder, const ff_checkpoint *checkpoint, const ff_share *cells,
                           const double *state, ff_error *error);

/* Both verify their checksum. The second reads the first `count` arrays of the state. */
ff_status checkpoint_describe(const char *folder, const ff_ranks *ranks, ff_checkpoint *checkpoint,
                              ff_error *error);
ff_status checkpoint_read_state(const char *folder, const ff_checkpoint *checkpoint, int64_t count,
                                const ff_share *cells, double *state, ff_error *error);

#endif
