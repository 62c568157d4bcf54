#include "solver/time/iteration.h"

#include "solver/space/cells.h"
#include "solver/space/residual.h"
#include "solver/time/anderson.h"

enum { START, ITERATE = FF_ITERATE, DAMPING }; /* state buffers */

/* Defect correction overshoots the shortest waves by up to their whole size (Desideri and Hemker 1995, SIAM
 * J. Sci. Comput. 16). So a correction that is not mixed with others is relaxed. */
static const double plain_relaxation = 0.7;

/* Corrections are floats, so mixing them can gain little more than this. */
static const double greatest_gain = 1e-5;

ff_status iteration_create(ff_iteration *self, ff_space *space, ff_error *error)
{
    int64_t floats = FF_MAX_ITERATIONS * space->stage.stride * space->host->sizes.states;
    self->space = space;
    if (!space->stage.sums)
        FF_TRY(FF_SPACE_ARRAY(space, self->residual, space->stage.stride * space->host->sizes.states, NULL,
                              error));
    else
        self->residual = space->stage.sums;
    FF_TRY(cells_volume(space, &self->volume, error));
    FF_TRY(jacobian_create(&self->jacobian, space, &self->job, error));
    FF_TRY(FF_SPACE_ARRAY(space, self->job.corrections, floats, NULL, error));
    return FF_SPACE_ARRAY(space, self->job.sums, FF_IMPLICIT_SUMS, NULL, error);
}

void iteration_destroy(ff_iteration *self)
{
    jacobian_destroy(&self->jacobian);
}

/* A rank that has failed goes on to the next sum, because its neighbours wait for its messages. */
static void note(ff_iteration *self, ff_status status)
{
    self->status = self->status == FF_OK ? status : self->status;
}

static ff_stage stage_on(const ff_iteration *self, int reads, int writes)
{
    const ff_space *space = self->space;
    ff_stage stage = residual_stage(space, self->residual);
    stage.series_values = space->step_end.schedule.series_values;
    stage.reads = reads;
    stage.writes = writes;
    return stage;
}

static void run_job(ff_iteration *self, const ff_stage *stage, ff_implicit_kind kind, int sum_count)
{
    self->job.kind = kind;
    self->job.count = stage->cells;
    self->job.sum_count = sum_count;
    self->space->backend->implicit(self->space, stage, &self->job);
}

static ff_status sum_job(ff_iteration *self, const ff_stage *stage, ff_implicit_kind kind, int count,
                         double *sums, ff_error *error)
{
    static const ff_exact zeros[FF_IMPLICIT_SUMS];
    ff_exact exact[FF_IMPLICIT_SUMS];
    size_t bytes = (size_t)count * sizeof *exact;
    note(self, space_upload(self->space, self->job.sums, zeros, bytes, &self->error));
    run_job(self, stage, kind, count);
    note(self, space_download(self->space, exact, self->job.sums, bytes, &self->error));
    if (self->status != FF_OK)
        return FF_FAIL(error, self->status, "%s", self->error.message);
    FF_TRY(collective_sum_exact(self->space->ranks, exact, count, error));
    for (int i = 0; i < count; i++)
        sums[i] = ff_exact_round(exact + i);
    return FF_OK;
}

static ff_status measure(ff_iteration *self, double totals[2], double means[FF_MAX_MEASURES], ff_error *error)
{
    ff_stage stage = stage_on(self, START, ITERATE);
    double sums[2 + FF_MAX_MEASURES] = {0};
    FF_TRY(sum_job(self, &stage, FF_IMPLICIT_MEASURE, FF_LENGTH(sums), sums, error));
    memcpy(totals, sums, 2 * sizeof *sums);
    for (int m = 0; m < FF_MAX_MEASURES; m++)
        means[m] = sums[2 + m] / mesh_whole_cells(self->space->mesh);
    return FF_OK;
}

static ff_status find_scales(ff_iteration *self, double beta_cutoff, ff_error *error)
{
    double means[FF_MAX_MEASURES];
    FF_TRY(measure(self, (double[2]){0}, means, error));
    self->space->implicit->flow_scales(&self->space->stage.physics, means, beta_cutoff, &self->job.scales);
    return FF_OK;
}

ff_status iteration_run(ff_iteration *self, ff_implicit_kind kind, double beta_cutoff, ff_error *error)
{
    ff_stage stage = stage_on(self, START, ITERATE);
    if (kind == FF_IMPLICIT_PREDICT)
        FF_TRY(find_scales(self, beta_cutoff, error));
    run_job(self, &stage, kind, 0);
    return FF_OK;
}

static void copy_to_iterate(ff_iteration *self, double scale, double warming)
{
    ff_stage stage = stage_on(self, START, ITERATE);
    self->job.scale = scale;
    self->job.warming = warming;
    run_job(self, &stage, FF_IMPLICIT_RESCALE, 0);
}

ff_status iteration_totals(ff_iteration *self, double totals[2], ff_error *error)
{
    return measure(self, totals, (double[FF_MAX_MEASURES]){0}, error);
}

ff_status iteration_restore(ff_iteration *self, const double totals[2], ff_error *error)
{
    double now[2];
    FF_TRY(iteration_totals(self, now, error));
    double scale = totals[0] / now[0];
    copy_to_iterate(self, scale,
                    self->space->problem->is_insulated ? (totals[1] - scale * now[1]) / self->volume : 0);
    return FF_OK;
}

/* What an insulated gas gains is taken out evenly, or no state would balance. That leaves the flow which it
 * has while it warms. */
static ff_status find_right_side(ff_iteration *self, ff_stage stage, bool linearises, double *imbalance,
                                 ff_error *error)
{
    stage.linearises = linearises;
    self->evaluations++;
    note(self, self->space->backend->stage(self->space, &stage, &self->error));
    if (self->job.start)
        run_job(self, &stage, FF_IMPLICIT_INERTIA, 0);
    if (linearises)
        note(self, jacobian_assemble(&self->jacobian, self->space, &stage, self->job, &self->error));
    double sums[2] = {0};
    for (int pass = 0; pass <= self->space->problem->is_insulated; pass++) {
        self->job.warming = -sums[1] / self->volume;
        FF_TRY(sum_job(self, &stage, FF_IMPLICIT_RIGHT_SIDE, FF_LENGTH(sums), sums, error));
    }
    *imbalance = isfinite(sums[0]) ? sums[0] : INFINITY;
    return FF_OK;
}

static ff_status queue_cycle(void *context, ff_error *error)
{
    ff_iteration *self = context;
    return passes_run(&self->jacobian.multigrid.cycle, self->space, error);
}

/* Gives its products with those so far. A cycle that sends messages cannot be replayed. */
static ff_status find_correction(ff_iteration *self, const ff_stage *stage, double *products, ff_error *error)
{
    ff_space *space = self->space;
    note(self, space->ranks ? queue_cycle(self, &self->error)
                            : space->backend->repeat(space, 1, queue_cycle, self, &self->error));
    return sum_job(self, stage, FF_IMPLICIT_PRODUCTS, self->job.iteration + 1, products, error);
}

static ff_status update(ff_iteration *self, const ff_stage *stage, ff_anderson *mixing, const ff_round *round,
                        bool *strayed, ff_error *error)
{
    ff_implicit_job *job = &self->job;
    bool mixes = !round->marches && job->iteration > 0;
    if (mixes)
        anderson_mix(mixing, job->iteration, job->weights);
    if (!mixes || (round->lets_grow && anderson_goes_back(mixing, job->iteration, job->weights)))
        anderson_plain_step(mixing, job->iteration, plain_relaxation, job->weights);
    double count = 0;
    FF_TRY(sum_job(self, stage, FF_IMPLICIT_UPDATE, 1, &count, error));
    *strayed = count != 0;
    return FF_OK;
}

ff_status iteration_round(ff_iteration *self, ff_round round, ff_round_outcome *outcome, ff_error *error)
{
    ff_stage stage = stage_on(self, ITERATE, DAMPING);
    ff_anderson mixing = {0};
    FF_TRY(find_scales(self, round.beta_cutoff, error));
    copy_to_iterate(self, 1, 0);
    self->job.cfl = round.cfl;

    *outcome = (ff_round_outcome){0};
    while (outcome->iterations < round.iterations && !outcome->strayed && !outcome->solved) {
        int k = self->job.iteration = outcome->iterations++;
        FF_TRY(find_right_side(self, stage, k == 0, outcome->imbalance + 1, error));
        FF_TRY(find_correction(self, &stage, mixing.products[k], error));
        outcome->correction[1] = sqrt(mixing.products[k][k]);
        if (k == 0) {
            outcome->imbalance[0] = outcome->imbalance[1];
            outcome->correction[0] = outcome->correction[1];
        }
        if (!isfinite(outcome->correction[1])) {
            outcome->imbalance[1] = INFINITY;
            return FF_OK;
        }
        FF_TRY(update(self, &stage, &mixing, &round, &outcome->strayed, error));
        outcome->solved = !outcome->strayed &&
                          outcome->correction[1] <=
                              fmax(fmax(round.gain, greatest_gain) * outcome->correction[0], round.enough);
        outcome->solved |= !outcome->strayed && outcome->imbalance[1] < round.aim * outcome->imbalance[0];
    }
    return outcome->strayed ? find_right_side(self, stage, false, outcome->imbalance + 1, error) : FF_OK;
}
