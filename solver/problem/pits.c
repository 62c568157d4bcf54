#include "solver/problem/pits.h"

#include <math.h>

#include "solver/problem/flooding.h"
#include "solver/problem/sample_cells.h"
#include "solver/problem/subgrid.h"

typedef struct {
    const ff_mesh *mesh;
    int32_t (*diagonal)[5]; /* [cell] how many cells its ditches lead to, and those; NULL without any */
} ways;

static int cells_beside(const ff_terrain *terrain, int32_t cell, int32_t found[FF_MAX_NEIGHBOURS])
{
    const ways *self = terrain->context;
    const ff_mesh *mesh = self->mesh;
    int count = 0;
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        int32_t other = mesh_cell_across(mesh, mesh->cell_faces[at]);
        if (other != FF_NO_CELL)
            found[count++] = other;
    }
    for (int i = 0; self->diagonal && i < self->diagonal[cell][0]; i++)
        found[count++] = self->diagonal[cell][1 + i];
    return count;
}

static bool lets_out(const ff_problem *problem, const ff_boundary *boundary)
{
    for (int i = 0; i < boundary->condition_count; i++)
        if (!problem->model->boundary_types[boundary->conditions[i].type].closed &&
            !boundary->conditions[i].given.of[FF_INPUT_DISCHARGE])
            return true;
    return false;
}

/* By cells; or with terrain below them by faces, which follow the cells. */
static void mark_outlets(const ff_problem *problem, const ff_mesh *mesh, uint8_t *is_outlet)
{
    bool closed = true;
    for (int32_t i = 0; problem->boundary_count > 0 && i < mesh->boundary_face_count; i++)
        closed &= !lets_out(problem, &problem->boundaries[problem->boundary_of_face[i]]);
    for (int32_t i = 0; i < mesh->boundary_face_count; i++)
        is_outlet[problem->subgrid ? mesh->cell_count + mesh->boundary_faces[i]
                                   : mesh->face_cells[mesh->boundary_faces[i]][0]] |=
            closed ? !mesh->on_baffle[i]
                   : lets_out(problem, &problem->boundaries[problem->boundary_of_face[i]]);
}

static ff_status measure_below_cells(const ff_problem *problem, const ff_mesh *mesh, ff_pits *pits,
                                     ff_error *error)
{
    const ff_subgrid *subgrid = problem->subgrid;
    int32_t cells = mesh->cell_count, places = cells + mesh->face_count;
    FF_SCOPED double *height = NULL;
    FF_SCOPED uint8_t *is_outlet = NULL;
    FF_SCOPED_BY(flooding_destroy) ff_flooding flooding = {0};
    FF_TRY(FF_NEW(height, places, error));
    FF_TRY(FF_NEW(is_outlet, places, error));
    for (int32_t place = 0; place < places; place++)
        height[place] = place < cells ? subgrid_level(subgrid, place, 0) : subgrid->crest[place - cells];
    mark_outlets(problem, mesh, is_outlet);
    FF_TRY(flooding_find(&(ff_terrain){places, height, is_outlet, flooding_cells_and_faces, mesh}, &flooding,
                         error));
    for (int32_t cell = 0; cell < cells; cell++) {
        double deepest = flooding.spill[cell] - height[cell];
        if (!(deepest > 1e-6 && flooding.spill[cell] < FF_NEVER_REACHED))
            continue;
        double depth = subgrid_depth(subgrid, cell, flooding.spill[cell]);
        double lower = subgrid_depth(subgrid, cell, flooding.spill[cell] - 1e-6);
        pits->volume += depth * mesh->cell_volume[cell];
        pits->area += 1e6 * (depth - lower) * mesh->cell_volume[cell];
        pits->depth = fmax(pits->depth, deepest);
    }
    return FF_OK;
}

ff_status pits_measure(const ff_problem *problem, const ff_mesh *mesh, ff_pits *pits, ff_error *error)
{
    *pits = (ff_pits){0};
    if (!problem->materials.of[FF_INPUT_BED])
        return FF_OK;
    if (problem->subgrid)
        return measure_below_cells(problem, mesh, pits, error);
    FF_SCOPED double *bed = NULL;
    FF_SCOPED uint8_t *is_outlet = NULL;
    FF_SCOPED_BY(flooding_destroy) ff_flooding flooding = {0};
    FF_TRY(FF_NEW(bed, mesh->cell_count, error));
    FF_TRY(FF_NEW(is_outlet, mesh->cell_count, error));
    FF_TRY(sample_material(problem, mesh, FF_INPUT_BED, bed, error));
    mark_outlets(problem, mesh, is_outlet);
    FF_SCOPED int32_t(*diagonal)[5] = NULL;
    FF_TRY(problem->corner_count > 0 ? FF_NEW(diagonal, mesh->cell_count, error) : FF_OK);
    for (int32_t i = 0; diagonal && i < 2 * problem->corner_count; i++) {
        const int32_t *cells = problem->corners[i / 2].cells;
        int32_t *list = diagonal[cells[i % 2]];
        list[++list[0]] = cells[1 - i % 2];
    }
    ff_terrain terrain = {mesh->cell_count, bed, is_outlet, cells_beside, &(ways){mesh, diagonal}};
    FF_TRY(flooding_find(&terrain, &flooding, error));
    for (int32_t i = 0; i < flooding.reached; i++) {
        int32_t cell = flooding.order[i];
        double depth = flooding.spill[cell] - bed[cell];
        pits->volume += depth * mesh->cell_volume[cell];
        pits->area += depth > 0 ? mesh->cell_volume[cell] : 0;
        pits->depth = fmax(pits->depth, depth);
    }
    return FF_OK;
}
