#include "solver/models/water/open_boundaries.h"

#include <math.h>
#include <stdlib.h>

#include "solver/models/water/section.h"
#include "solver/models/water/tables.h"
#include "solver/physics/hypsometry.h"
#include "solver/problem/subgrid.h"
#include "solver/space/order.h"

/* Stands for 1 / 0: so smooth that the flow leaves at critical depth. */
static const double frictionless = 1e10;

/* One condition of one boundary, at work. */
typedef struct {
    ff_ends *ends;
    ff_space *space;
    const ff_condition *condition;
    const ff_places *faces;
    double length;
    ff_bc *bc;
    int64_t *pool_size;

    ff_places cells;      /* of the faces */
    double *per_manning;  /* of those */
    bool has_no_friction; /* somewhere */
    ff_exact *sums;       /* of a section's columns */
} end;

/* Zeros, which the ends own. */
static ff_status add_block(end *self, int slot, int64_t count, double **values, ff_error *error)
{
    FF_TRY(FF_APPEND(self->ends->blocks, ((ff_end_block){*self->pool_size, count, NULL}), error));
    ff_end_block *block = &self->ends->blocks.items[self->ends->blocks.count - 1];
    FF_TRY(FF_NEW(block->values, count, error));
    self->bc->locations[slot].offset = block->offset;
    *self->pool_size += count;
    *values = block->values;
    return FF_OK;
}

static ff_status sample_along(const end *self, ff_input input, double *out, ff_error *error)
{
    const ff_value *value = self->space->problem->materials.of[input];
    return value ? sample_places(value, ff_inputs[input].sign, &self->cells, 0, out, error) : FF_OK;
}

static ff_status add_roughness(end *self, ff_error *error)
{
    FF_TRY(add_block(self, END_PER_MANNING, self->cells.count, &self->per_manning, error));
    FF_TRY(sample_along(self, FF_INPUT_MANNING, self->per_manning, error));
    for (double *at = self->per_manning; at < self->per_manning + self->cells.count; at++) {
        *at = fmin(1 / fabs(*at), frictionless);
        self->has_no_friction |= *at == frictionless;
    }
    return collective_any(self->space->ranks, &self->has_no_friction, error);
}

/* A flat bed with no friction and no sources is a textbook's, which has no edge. */
static ff_status describe_outflow(end *self, ff_error *error)
{
    const ff_problem *problem = self->space->problem;
    const ff_mesh *mesh = self->space->mesh;
    const ff_value *stated = self->condition->given.of[FF_INPUT_SLOPE];
    if (stated && self->has_no_friction)
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s: a normal depth needs friction, but model.manning is 0 at this boundary; give it, or "
            "take `overfall`",
            stated->origin);
    if (stated)
        return FF_OK;
    ff_ends *ends = self->ends;
    double *slopes, *seas;
    if (ends->outflows.count == 0)
        FF_TRY(valleys_find(&ends->valleys, self->space, error));
    FF_TRY(add_block(self, END_SLOPE, self->cells.count, &slopes, error));
    FF_TRY(add_block(self, END_SEA, self->cells.count, &seas, error));
    ff_outflow fresh = {self->condition, self->cells.count, NULL, ends->blocks.items[ends->blocks.count - 1]};
    FF_TRY(FF_APPEND(ends->outflows, fresh, error));
    ff_outflow *outflow = &ends->outflows.items[ends->outflows.count - 1];
    FF_TRY(FF_NEW(outflow->faces, outflow->count, error));
    for (int32_t i = 0; i < outflow->count; i++) {
        const double *centroid = mesh->cell_center + 2 * (int64_t)self->cells.index[i];
        const double *normal = mesh->face_normal + 2 * (int64_t)self->faces->index[i];
        bool endless =
            ends->valleys.map.is_flat && self->per_manning[i] == frictionless && problem->source_count == 0;
        slopes[i] = endless ? END_ENDLESS : valleys_slope_beyond(&ends->valleys, centroid, normal);
        outflow->faces[i] =
            (ff_outflow_face){self->faces->index[i], slopes[i], self->per_manning[i], {normal[0], normal[1]}};
        FF_TRY(sea_in_deck(problem, mesh, &outflow->faces[i], &seas[i], error));
    }
    return FF_OK;
}

static face_opening opening_of(const end *self, int32_t i, double height)
{
    const ff_subgrid *subgrid = self->space->problem->subgrid;
    int32_t face = self->faces->index[i];
    return subgrid ? opening_at(subgrid->face_tables, face, subgrid->face_relief[face], height)
                   : (face_opening){1, 1 / self->per_manning[i]};
}

/* Finds the lowest cell, and sums the section's columns over the whole boundary. */
static ff_status measure_section(end *self, ff_least *lowest, ff_error *error)
{
    const ff_mesh *mesh = self->space->mesh;
    const ff_subgrid *subgrid = self->space->problem->subgrid;
    double *height;
    FF_TRY(add_block(self, END_HEIGHT, self->cells.count, &height, error));
    FF_TRY(sample_along(self, FF_INPUT_BED, height, error));
    for (int32_t i = 0; subgrid && i < self->cells.count; i++)
        height[i] = subgrid->crest[self->faces->index[i]];
    FF_TRY(FF_NEW(self->sums, 2 * SECTION_ROWS, error));
    *lowest = (ff_least){INFINITY, INT32_MAX};
    for (int32_t i = 0; i < self->cells.count; i++) {
        int32_t number = mesh_cell_number(mesh, self->cells.index[i]);
        if (height[i] < lowest->value || (height[i] == lowest->value && number < lowest->key))
            *lowest = (ff_least){height[i], number};
    }
    FF_TRY(collective_least(self->space->ranks, lowest, 1, error));
    for (int32_t i = 0; i < self->cells.count; i++) {
        height[i] -= lowest->value;
        self->per_manning[i] = self->has_no_friction ? 1 : self->per_manning[i];
    }
    for (int row = 0; row < SECTION_ROWS; row++)
        for (int32_t i = 0; i < self->cells.count; i++) {
            double depth = stage_of_row(row) - height[i], width = mesh->face_area[self->faces->index[i]];
            if (depth <= 0)
                continue;
            face_opening opening = opening_of(self, i, depth);
            width *= opening.fill;
            ff_exact_add(self->sums + SECTION_CONVEYANCE + row,
                         width * conveyance(depth, 1 / opening.manning));
            ff_exact_add(self->sums + SECTION_CRITICAL + row,
                         width * depth * real_sqrt(self->space->problem->constants.gravity * depth));
        }
    return collective_sum_exact(self->space->ranks, self->sums, 2 * (int64_t)SECTION_ROWS, error);
}

/* `cell` is in the space's order, or FF_NO_CELL on the ranks that do not own it. The column always rises. */
static ff_status tabulate_gauge(const ff_space *space, int32_t cell, double lowest, double *column,
                                ff_error *error)
{
    const ff_subgrid *subgrid = space->problem->subgrid;
    for (int row = 0; row < SECTION_ROWS && cell != FF_NO_CELL; row++)
        column[row] = subgrid ? 1e-9 * stage_of_row(row) +
                                    subgrid_depth(subgrid, space->order[cell], lowest + stage_of_row(row))
                              : stage_of_row(row);
    return collective_greatest(space->ranks, column, SECTION_ROWS, error);
}

static ff_status describe_discharge(end *self, ff_error *error)
{
    const ff_space *space = self->space;
    ff_least lowest;
    double *table;
    FF_TRY(measure_section(self, &lowest, error));
    if (!isfinite(lowest.value))
        return FF_OK;
    FF_TRY(add_block(self, END_SECTION, 3 * (int64_t)SECTION_ROWS, &table, error));
    for (int i = 0; i < 2 * SECTION_ROWS; i++)
        table[i] = ff_exact_round(self->sums + i) / self->length;
    ff_gauge gauge = {FF_NO_CELL, (*self->pool_size)++};
    int32_t own = order_find_own(space->mesh, lowest.key);
    FF_TRY(self->ends->position ? FF_OK : order_invert(space, &self->ends->position, error));
    gauge.cell = own == FF_NO_CELL ? FF_NO_CELL : self->ends->position[own];
    FF_TRY(tabulate_gauge(space, gauge.cell, lowest.value, table + SECTION_GAUGED, error));
    self->bc->gauge_is_own = gauge.cell != FF_NO_CELL;
    self->bc->gauge = self->bc->gauge_is_own ? gauge.cell : gauge.copy;
    self->space->shares_state = space->ranks != NULL;
    return FF_APPEND(self->ends->gauges, gauge, error);
}

static double conveyance_at(const end *self, double stage)
{
    double place = real_min(real_max(row_of_stage(stage), 0.0), SECTION_ROWS - 2.0);
    int row = (int)place;
    double below = ff_exact_round(self->sums + SECTION_CONVEYANCE + row);
    return below + (place - row) * (ff_exact_round(self->sums + SECTION_CONVEYANCE + row + 1) - below);
}

/* Past its ends a rating keeps the slope that it has there, as the slope-conveyance method does. */
static ff_status describe_rating(end *self, ff_error *error)
{
    const ff_table *rating = &self->condition->rating;
    ff_least lowest;
    double *table, first = rating->time[0], last = rating->time[rating->count - 1];
    FF_TRY(measure_section(self, &lowest, error));
    if (isfinite(lowest.value) && last <= lowest.value)
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s: its levels run from %.10g to %.10g, but the lowest bed on this boundary is at %.10g; "
            "give levels in the terrain's datum, not depths",
            self->condition->origin, first, last, lowest.value);
    FF_TRY(add_block(self, END_SECTION, SECTION_ROWS, &table, error));
    for (int row = 0; row < SECTION_ROWS && isfinite(lowest.value); row++) {
        double stage = fmin(fmax(stage_of_row(row), first - lowest.value), last - lowest.value);
        table[SECTION_RATED + row] =
            table_interpolate(rating, lowest.value + stage) / conveyance_at(self, stage);
    }
    return FF_OK;
}

static ff_status describe(end *self, int32_t **cells, ff_error *error)
{
    const ff_mesh *mesh = self->space->mesh;
    FF_TRY(FF_NEW(*cells, self->faces->count, error));
    for (int32_t i = 0; i < self->faces->count; i++)
        (*cells)[i] = mesh->face_cells[self->faces->index[i]][0];
    self->cells = (ff_places){mesh, false, self->faces->count, *cells};
    FF_TRY(add_roughness(self, error));
    int type = self->condition->type;
    return (type == WATER_BOUNDARY_outflow  ? describe_outflow
            : type == WATER_BOUNDARY_rating ? describe_rating
                                            : describe_discharge)(self, error);
}

/* A discharge that varies along the boundary says itself where the water enters. */
ff_status ends_describe(ff_space *space, const ff_condition *condition, const ff_places *faces, double length,
                        ff_bc *bc, int64_t *pool_size, ff_error *error)
{
    int type = condition->type;
    if (condition->is_static)
        bc->locations[END_STATIC].offset = 0;
    bool shared =
        type == WATER_BOUNDARY_discharge && condition->given.of[FF_INPUT_DISCHARGE]->same_everywhere;
    if (!shared && type != WATER_BOUNDARY_outflow && type != WATER_BOUNDARY_rating)
        return FF_OK;
    end self = {.ends = space->model_data,
                .space = space,
                .condition = condition,
                .faces = faces,
                .length = length,
                .bc = bc,
                .pool_size = pool_size};
    int32_t *cells = NULL;
    ff_status status = describe(&self, &cells, error);
    free(cells);
    free(self.sums);
    return status;
}

ff_status ends_upload(const ff_space *space, ff_error *error)
{
    const ff_ends *ends = space->model_data;
    for (size_t i = 0; i < ends->blocks.count; i++) {
        const ff_end_block *block = &ends->blocks.items[i];
        FF_TRY(space_upload(space, space->stage.pool + block->offset, block->values,
                            (size_t)block->count * sizeof(double), error));
    }
    return FF_OK;
}

/* Brings each gauge's depth to the ranks that do not own it. */
ff_status ends_share_gauges(ff_space *space, const double *depths, ff_error *error)
{
    const ff_ends *ends = space->model_data;
    for (size_t i = 0; i < ends->gauges.count; i++) {
        ff_gauge gauge = ends->gauges.items[i];
        double depth = -1;
        if (gauge.cell != FF_NO_CELL)
            FF_TRY(space_download(space, &depth, depths + gauge.cell, sizeof depth, error));
        FF_TRY(collective_greatest(space->ranks, &depth, 1, error));
        FF_TRY(space_upload(space, space->stage.pool + gauge.copy, &depth, sizeof depth, error));
    }
    return FF_OK;
}

static ff_outflow_survey survey_of(const ff_outflow *outflow)
{
    ff_outflow_survey survey = {.least_slope = INFINITY};
    for (int32_t i = 0; i < outflow->count; i++) {
        double slope = outflow->faces[i].slope;
        if (outflow->sea.values[i] > END_NO_SEA && slope != END_ENDLESS) {
            survey.seas++;
        } else if (slope > 0) {
            survey.slopes++;
            survey.least_slope = fmin(survey.least_slope, slope);
            survey.greatest_slope = fmax(survey.greatest_slope, slope);
        } else {
            survey.brinks += slope == 0;
            survey.rises += slope == END_RISING;
        }
    }
    return survey;
}

void survey_outflows(const ff_space *space, ff_outflow_survey *surveys)
{
    const ff_ends *ends = space->model_data;
    const ff_problem *problem = space->problem;
    size_t next = 0;
    for (int b = 0; b < problem->boundary_count; b++)
        for (int c = 0; c < problem->boundaries[b].condition_count && next < ends->outflows.count; c++)
            if (ends->outflows.items[next].condition == &problem->boundaries[b].conditions[c])
                surveys[b] = survey_of(&ends->outflows.items[next++]);
}

void ends_destroy(ff_space *space)
{
    ff_ends *ends = space->model_data;
    for (size_t i = 0; i < ends->blocks.count; i++)
        free(ends->blocks.items[i].values);
    for (size_t i = 0; i < ends->outflows.count; i++)
        free(ends->outflows.items[i].faces);
    free(ends->blocks.items);
    free(ends->outflows.items);
    free(ends->gauges.items);
    free(ends->position);
    valleys_destroy(&ends->valleys);
}
