/* Water's hooks, and what it needs beside its state to restart: the bed that it lay on, and the seas beyond
 * its outflows. */
#include <math.h>
#include <stdlib.h>

#include "solver/models/water/open_boundaries.h"
#include "solver/models/water/tables.h"
#include "solver/models/water/terrain.h"
#include "solver/problem/sample_cells.h"
#include "solver/problem/subgrid.h"
#include "solver/space/corners.h"
#include "solver/space/floods.h"
#include "solver/space/order.h"
#include "solver/space/staggered.h"

/* The last arrays of a saved state, as declaration.h lists them, counted from the kept ones that follow. NaN
 * is not known. The bed is the level less the mean depth. */
enum { SAVED_BED = -2, SAVED_SEA };

/* Of a height: the rounding of a frame in single precision, or of another machine's formulas. */
static const double rounding = 2e-7;

/* The arrays of a saved state, with the present bed and what finds a face's cell in them. */
typedef struct {
    const ff_space *space;
    double *state, *kept;
    double *bed;       /* in the space's order */
    int32_t *position; /* in that order, of the mesh's cells */
} saved;

static double *saved_at(const saved *self, int array, int32_t index)
{
    return (array < 0 ? self->kept : self->state) + (int64_t)array * self->space->stage.cells +
           self->space->place[index];
}

static int32_t index_of_face(const saved *self, int32_t face)
{
    return self->position[self->space->mesh->face_cells[face][0]];
}

static ff_status saved_open(saved *self, ff_error *error)
{
    const ff_space *space = self->space;
    const ff_subgrid *subgrid = space->problem->subgrid;
    self->kept = self->state + (int64_t)model_count_variables(space->problem->model, 2) * space->stage.cells;
    FF_TRY(bed_of_cells(space, &self->bed, error));
    for (int32_t i = 0; subgrid && i < space->stage.cells; i++)
        self->bed[i] = subgrid_level(subgrid, space->order[i], *saved_at(self, 0, i)) - *saved_at(self, 0, i);
    return order_invert(self->space, &self->position, error);
}

static void save(const saved *self, const ff_ends *ends)
{
#pragma omp parallel for if (self->space->stage.cells > FF_CELLS_WORTH_THREADS)
    for (int32_t i = 0; i < self->space->stage.cells; i++) {
        *saved_at(self, SAVED_BED, i) = self->bed[i];
        *saved_at(self, SAVED_SEA, i) = NAN;
    }
    for (const ff_outflow *it = ends->outflows.items; it && it < ends->outflows.items + ends->outflows.count;
         it++)
        for (int32_t i = 0; i < it->count; i++)
            *saved_at(self, SAVED_SEA, index_of_face(self, it->faces[i].face)) = it->sea.values[i];
}

static ff_status restart_save(const ff_space *space, int buffer, double *state, ff_error *error)
{
    saved self = {.space = space, .state = state};
    ff_status status = saved_open(&self, error);
    if (status == FF_OK)
        save(&self, space->model_data);
    if (status == FF_OK && space->problem->subgrid)
        status = subgrid_save_faces(space, buffer, self.kept, error);
    if (status == FF_OK)
        status = floods_save_soil(space, buffer, self.kept, error);
    free(self.bed);
    free(self.position);
    return status;
}

/* Water keeps its level, and the lesser of its velocity and its discharge. Films stay as they are. */
static void keep_levels(const saved *self, ff_exact *cells, ff_exact *gained)
{
    int max_depth = model_find_variable(self->space->problem->model, 2, "max_depth");
    for (int32_t i = 0; i < self->space->stage.cells; i++) {
        double *depth = saved_at(self, 0, i), before = *saved_at(self, SAVED_BED, i);
        if (!(fabs(before - self->bed[i]) >
              rounding * (fabs(before) + fmax(*depth, *saved_at(self, max_depth, i))) + 1e-12))
            continue;
        ff_exact_add(cells, 1);
        if (*depth <= WATER_ARRIVAL_DEPTH)
            continue;
        const ff_subgrid *subgrid = self->space->problem->subgrid;
        double fitted = subgrid ? subgrid_depth(subgrid, self->space->order[i], before + *depth)
                                : fmax((before + *depth) - self->bed[i], 0);
        ff_exact_add(gained, (fitted - *depth) * self->space->mesh->cell_volume[self->space->order[i]]);
        for (int axis = 0; axis < 2; axis++)
            *saved_at(self, 1 + axis, i) *= fmin(fitted / *depth, 1);
        *depth = fitted;
    }
}

/* A cell that had no outflow has its state to go by. */
static void take_seas(const saved *self, ff_ends *ends)
{
    const ff_space *space = self->space;
    for (ff_outflow *it = ends->outflows.items; it && it < ends->outflows.items + ends->outflows.count; it++)
        for (int32_t i = 0; i < it->count; i++) {
            int32_t index = index_of_face(self, it->faces[i].face);
            double *sea = saved_at(self, SAVED_SEA, index);
            const double state[] = {*saved_at(self, 0, index), *saved_at(self, 1, index),
                                    *saved_at(self, 2, index)};
            if (isnan(*sea))
                *sea = sea_in_state(space->problem, &it->faces[i], self->bed[index], state);
            it->sea.values[i] = *sea;
        }
}

/* A run that goes on keeps its seas, which a program's fields may have given in place of the deck. A cell has
 * saved one for all its faces, so it counts only if it is that of none of them. */
static void keep_other_seas(const saved *self, ff_ends *ends)
{
    for (int pass = 0; pass < 2; pass++)
        for (ff_outflow *it = ends->outflows.items; it && it < ends->outflows.items + ends->outflows.count;
             it++)
            for (int32_t i = 0; i < it->count; i++) {
                double *sea = saved_at(self, SAVED_SEA, index_of_face(self, it->faces[i].face));
                if (pass == 0 && *sea == it->sea.values[i])
                    *sea = NAN;
                else if (pass == 1 && !isnan(*sea))
                    it->sea.values[i] = *sea;
            }
}

/* Fits a saved state to the present bed, and takes the seas from it unless a new run's deck gives them. */
static ff_status restart_fit(ff_space *space, int buffer, double *state, ff_bed_change *change,
                             ff_error *error)
{
    const ff_prescribed *initial = &space->problem->initial;
    saved self = {.space = space, .state = state};
    ff_exact sums[2] = {0};
    ff_status status = saved_open(&self, error);
    if (status == FF_OK)
        keep_levels(&self, &sums[0], &sums[1]);
    if (status == FF_OK && !initial->of[FF_INPUT_LEVEL] && !initial->of[FF_INPUT_DEPTH])
        take_seas(&self, space->model_data);
    else if (status == FF_OK && !space->problem->restarts)
        keep_other_seas(&self, space->model_data);
    if (status == FF_OK && space->problem->subgrid)
        status = subgrid_restore_faces(space, buffer, self.kept, error);
    if (status == FF_OK)
        status = floods_restore_soil(space, buffer, self.kept, error);
    free(self.bed);
    free(self.position);
    FF_TRY(status);
    FF_TRY(collective_sum_exact(space->ranks, sums, 2, error));
    *change = (ff_bed_change){(int64_t)ff_exact_round(&sums[0]), ff_exact_round(&sums[1])};
    return ends_upload(space, error);
}

static ff_status prepare(ff_space *space, ff_error *error)
{
    FF_TRY(space->problem->subgrid ? subgrid_place(space, error) : FF_OK);
    FF_TRY(corners_place(space, error));
    return floods_place(space, error);
}

static ff_status describe_faces(const ff_problem *problem, const ff_mesh *mesh, double *data, ff_error *error)
{
    if (!problem->subgrid)
        return terrain_describe_faces(problem, mesh, data, error);
    subgrid_describe_faces(problem, data);
    return FF_OK;
}

const ff_space_hooks water_hooks = {sizeof(ff_ends), prepare,           describe_faces, ends_describe,
                                    ends_upload,     ends_share_gauges, restart_save,   restart_fit,
                                    survey_outflows, ends_destroy};
