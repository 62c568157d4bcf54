#include "solver/space/residual.h"

#include "solver/space/corners.h"

ff_stage residual_stage(const ff_space *space, double *residual)
{
    ff_stage stage = space->stage;
    stage.residual = residual;
    stage.boundary_fluxes = NULL;
    stage.evaluates = true;
    return stage;
}

ff_status residual_evaluate(ff_residual *self, ff_space *space, const ff_forcing *forcing, ff_step_state now,
                            double *u, double *residual, ff_error *error)
{
    ff_time_series series = forcing_series(forcing);
    if (!self->series) {
        FF_TRY(FF_SPACE_ARRAY(space, self->placed_now, 1, NULL, error));
        FF_TRY(FF_SPACE_ARRAY(space, self->placed_series, series.count, NULL, error));
        FF_TRY(FF_NEW(self->series, series.count, error));
    }
    now.current = 0; /* `u` stands for the state buffers */
    time_series_at(&series, now.time, self->series);
    FF_TRY(space_upload(space, self->placed_now, &now, sizeof now, error));
    FF_TRY(
        space_upload(space, self->placed_series, self->series, (size_t)series.count * sizeof(double), error));
    FF_TRY(forcing_refresh(forcing, space, now.time, &now.time, 1, error));
    if (space->shares_state)
        FF_TRY(space->hooks->share_state(space, u, error));
    FF_TRY(collective_check(space->ranks, FF_OK, error));

    ff_stage stage = residual_stage(space, residual);
    stage.now = self->placed_now;
    stage.series_values = self->placed_series;
    stage.states = u;
    return space_stage(space, &stage, error);
}
