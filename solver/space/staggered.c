#include "solver/space/staggered.h"

#include <math.h>
#include <string.h>

#include "solver/physics/hypsometry.h"
#include "solver/problem/subgrid.h"

enum { MAX_SIDES = 64 };

ff_status subgrid_place(ff_space *space, ff_error *error)
{
    const ff_mesh *mesh = space->mesh;
    const ff_subgrid *subgrid = space->problem->subgrid;
    ff_stage *stage = &space->stage;
    double sides = 0;
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        sides = fmax(sides, mesh->cell_face_start[cell + 1] - mesh->cell_face_start[cell]);
    FF_TRY(collective_greatest(space->ranks, &sides, 1, error));
    if (sides > MAX_SIDES)
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s is finer than the mesh, but a cell has %g sides, and with terrain below it the most is %d",
            subgrid->ground.bed->origin, sides, MAX_SIDES);
    for (int side = 0; side < sides; side++)
        FF_TRY(space_keep(space, NULL, error, "face_velocity_%d", side));
    stage->face_stride = mesh->face_count;
    FF_TRY(FF_SPACE_ARRAY(space, stage->face_states, FF_STATE_BUFFERS * stage->face_stride, NULL, error));
    FF_TRY(FF_SPACE_ARRAY(space, stage->physics.cell_tables, (int64_t)mesh->cell_count * CELL_TABLE,
                          subgrid->cell_tables, error));
    return FF_SPACE_ARRAY(space, stage->physics.face_tables, stage->face_stride * FACE_TABLE,
                          subgrid->face_tables, error);
}

void subgrid_describe_faces(const ff_problem *problem, double *data)
{
    size_t faces = (size_t)problem->mesh->face_count;
    for (size_t face = 0; face < faces; face++)
        data[face] = (double)face;
    memcpy(data + faces, problem->subgrid->crest, faces * sizeof *data);
    memcpy(data + 2 * faces, problem->subgrid->face_relief, faces * sizeof *data);
    memcpy(data + 3 * faces, problem->subgrid->slant, faces * sizeof *data);
    memcpy(data + 4 * faces, problem->subgrid->step, faces * sizeof *data);
}

/* Runs the statement that follows for each `face` of the own cells, with its place `at` in the kept arrays.
 */
#define FOR_EACH_SAVED(space, ...)                                                                           \
    for (int32_t i = 0; i < (space)->stage.cells; i++) {                                                     \
        const int32_t *start = (space)->mesh->cell_face_start + (space)->order[i];                           \
        for (int64_t side = 0; side < start[1] - start[0]; side++) {                                         \
            int32_t face = FF_ENTRY_SOURCE((space)->mesh->cell_faces[start[0] + side]);                      \
            int64_t at = side * (space)->stage.cells + (space)->place[i];                                    \
            __VA_ARGS__                                                                                      \
        }                                                                                                    \
    }

ff_status subgrid_save_faces(const ff_space *space, int buffer, double *kept, ff_error *error)
{
    int64_t faces = space->stage.face_stride;
    FF_SCOPED double *velocity = NULL;
    FF_TRY(FF_NEW(velocity, faces, error));
    FF_TRY(space_download(space, velocity, space->stage.face_states + buffer * faces,
                          (size_t)faces * sizeof *velocity, error));
    FOR_EACH_SAVED(space, kept[at] = velocity[face];)
    return FF_OK;
}

ff_status subgrid_restore_faces(const ff_space *space, int buffer, const double *kept, ff_error *error)
{
    int64_t faces = space->stage.face_stride;
    FF_SCOPED double *velocity = NULL;
    FF_TRY(FF_NEW(velocity, faces, error));
    FOR_EACH_SAVED(space, velocity[face] = kept[at];)
    return space_upload(space, space->stage.face_states + buffer * faces, velocity,
                        (size_t)faces * sizeof *velocity, error);
}
