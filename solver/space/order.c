#include "solver/space/order.h"

#include <stdlib.h>

#include "mesh/ghosts.h"
#include "solver/problem/sample_cells.h"
#include "solver/space/stencil.h"

/* What a cell is to this rank. Near ghosts share a face with an own cell, and far ones are in a stencil. */
typedef enum { UNREAD, OWN, NEAR, FAR, ROLES } role;

int32_t order_count_own(const ff_mesh *mesh)
{
    int32_t count = 0;
#pragma omp parallel for reduction(+ : count) if (mesh->cell_count > FF_CELLS_WORTH_THREADS)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        count += mesh_owns(mesh, cell);
    return count;
}

static void mark_neighbours(const ff_mesh *mesh, int32_t cell, role mark, uint8_t *roles)
{
    for (int32_t at = mesh->cell_face_start[cell]; at < mesh->cell_face_start[cell + 1]; at++) {
        int32_t other = mesh_cell_across(mesh, mesh->cell_faces[at]);
        if (other != FF_NO_CELL && roles[other] == UNREAD)
            roles[other] = (uint8_t)mark;
    }
}

/* An own cell's stencil reaches the near ghosts' neighbours at most. The near ghosts' slopes are found again
 * here, which takes their stencils, but saves a second exchange. */
static void mark_ghosts(const ff_space *space, uint8_t *roles)
{
    const ff_mesh *mesh = space->mesh;
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        if (roles[cell] == OWN)
            mark_neighbours(mesh, cell, NEAR, roles);
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        if (roles[cell] != NEAR ||
            !(space->sloped || space->frame_gradients || space->problem->corner_count > 0))
            continue;
        mark_neighbours(mesh, cell, FAR, roles);
        if (!space->sloped)
            continue;
        ff_stencil stencil;
        stencil_in_problem(space->problem, mesh, cell, &stencil);
        for (int i = 0; i < stencil.count; i++)
            if (roles[stencil.cell[i]] == UNREAD)
                roles[stencil.cell[i]] = FAR;
    }
}

static int32_t padded(int32_t count)
{
    return count > 0 ? (count + 32) / 32 * 32 : 0;
}

static void pad(int32_t *order, int64_t from, int64_t to)
{
    for (int64_t index = from; index < to; index++)
        order[index] = order[from - 1];
}

/* Threads list the mesh's cells in so many runs. */
enum { RUNS = 256 };

static int32_t run_start(const ff_mesh *mesh, int64_t run)
{
    return (int32_t)(mesh->cell_count * run / RUNS);
}

static ff_status list_cells(ff_space *space, const uint8_t *roles, int tile_cells, ff_error *error)
{
    const ff_mesh *mesh = space->mesh;
    int32_t starts[RUNS + 1][ROLES] = {0}, *counts = starts[RUNS];
#pragma omp parallel for if (mesh->cell_count > FF_CELLS_WORTH_THREADS)
    for (int run = 0; run < RUNS; run++) {
        int32_t found[ROLES] = {0};
        for (int32_t cell = run_start(mesh, run), end = run_start(mesh, run + 1); cell < end; cell++)
            found[roles[cell]]++;
        memcpy(starts[run + 1], found, sizeof found);
    }
    for (int run = 0; run < RUNS; run++)
        for (role it = 0; it < ROLES; it++)
            starts[run + 1][it] += starts[run][it];
    int32_t cells = space->stage.cells = counts[OWN], first = tile_cells > 0 ? padded(cells) : cells;
    int32_t ghosts = counts[NEAR] + counts[FAR];
    space->ghosts = (ff_ghosts){first, space->sloped ? counts[NEAR] : 0, ghosts};
    space->stage.stride = padded(ghosts > 0 ? first + ghosts : cells);

    FF_TRY(FF_NEW(space->order, space->stage.stride, error));
#pragma omp parallel for if (mesh->cell_count > FF_CELLS_WORTH_THREADS)
    for (int run = 0; run < RUNS; run++) {
        int32_t next[ROLES] = {[OWN] = starts[run][OWN],
                               [NEAR] = first + starts[run][NEAR],
                               [FAR] = first + counts[NEAR] + starts[run][FAR]};
        for (int32_t cell = run_start(mesh, run), end = run_start(mesh, run + 1); cell < end; cell++)
            if (roles[cell] != UNREAD)
                space->order[next[roles[cell]]++] = cell;
    }
    if (tile_cells > 0) {
        FF_TRY(mesh_order_cells(mesh, space->order, cells, tile_cells, error));
        FF_TRY(mesh_order_cells(mesh, space->order + first, space->ghosts.sloped, tile_cells, error));
    }
    pad(space->order, cells, first);
    pad(space->order, first + ghosts, space->stage.stride);
    return FF_OK;
}

static ff_status find_places(ff_space *space, ff_error *error)
{
    const ff_mesh *mesh = space->mesh;
    int32_t *own_before = NULL;
    FF_TRY(FF_NEW(space->place, space->ghosts.first, error));
    FF_TRY(FF_NEW(own_before, mesh->cell_count, error));
    for (int32_t cell = 1; cell < mesh->cell_count; cell++)
        own_before[cell] = own_before[cell - 1] + mesh_owns(mesh, cell - 1);
    for (int32_t index = 0; index < space->ghosts.first; index++)
        space->place[index] = own_before[space->order[index]];
    free(own_before);
    return FF_OK;
}

ff_status space_order(ff_space *space, int tile_cells, ff_error *error)
{
    const ff_mesh *mesh = space->mesh;
    uint8_t *roles = NULL;
    FF_TRY(FF_NEW(roles, mesh->cell_count, error));
#pragma omp parallel for if (mesh->cell_count > FF_CELLS_WORTH_THREADS)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        roles[cell] = mesh_owns(mesh, cell) ? OWN : UNREAD;
    if (mesh->part.ranks)
        mark_ghosts(space, roles);
    ff_status status = list_cells(space, roles, tile_cells, error);
    free(roles);
    FF_TRY(status);
    FF_TRY(space->problem->model->starts_empty ? FF_NEW(space->inlets, space->ghosts.first, error) : FF_OK);
    space->place = space->order;
    return mesh->part.ranks ? find_places(space, error) : FF_OK;
}

ff_status order_invert(const ff_space *space, int32_t **position, ff_error *error)
{
    int32_t cells = space->stage.cells, first = space->ghosts.first;
    FF_TRY(FF_NEW(*position, space->mesh->cell_count, error));
    if (cells < space->mesh->cell_count)
        memset(*position, -1, (size_t)space->mesh->cell_count * sizeof(int32_t));
#pragma omp parallel for schedule(static) if (cells > FF_CELLS_WORTH_THREADS)
    for (int32_t index = 0; index < cells; index++)
        (*position)[space->order[index]] = index;
    for (int32_t index = first; index < first + space->ghosts.count; index++)
        (*position)[space->order[index]] = index;
    return FF_OK;
}

int32_t order_find_own(const ff_mesh *mesh, int32_t number)
{
    int32_t cell = mesh_find_number(mesh, number);
    return cell != FF_NO_CELL && mesh_owns(mesh, cell) ? cell : FF_NO_CELL;
}
