/* The boundaries' conditions, and a term for each of their values. */
#include "solver/space/forcing_parts.h"

static ff_places faces_of(const ff_forcing *forcing, const ff_space *space, int boundary)
{
    const int32_t *start = forcing->faces.start + boundary;
    return (ff_places){space->mesh, true, start[1] - start[0], forcing->faces.sources + start[0]};
}

/* Lists each boundary's faces on own cells, and adds up their area. */
static ff_status list_faces(ff_forcing *forcing, ff_space *space, ff_error *error)
{
    const ff_mesh *mesh = space->mesh;
    const ff_problem *problem = space->problem;
    int32_t bfaces = space->stage.boundary_faces = mesh->boundary_face_count;
    FF_SCOPED int32_t *boundaries = NULL;
    FF_TRY(FF_NEW(boundaries, bfaces, error));
    for (int32_t bface = 0; bface < bfaces; bface++)
        boundaries[bface] = mesh_owns(mesh, mesh->face_cells[mesh->boundary_faces[bface]][0])
                                ? problem->boundary_of_face[bface]
                                : -1;
    ff_segment_plan *faces = &forcing->faces;
    FF_TRY(ff_segment_plan_create(faces, problem->boundary_count, bfaces, boundaries, NULL, error));
    FF_TRY(FF_NEW(space->bc, bfaces, error));
    FF_TRY(FF_NEW(space->slot, bfaces, error));
    FF_TRY(FF_NEW(forcing->areas, problem->boundary_count, error));
    for (int b = 0, bc = 0; b < problem->boundary_count; bc += problem->boundaries[b++].condition_count) {
        ff_exact area = {0};
        for (int32_t at = faces->start[b]; at < faces->start[b + 1]; at++) {
            int32_t bface = faces->sources[at];
            space->bc[bface] = bc;
            space->slot[bface] = at - faces->start[b];
            faces->sources[at] = mesh->boundary_faces[bface];
            ff_exact_add(&area, mesh->face_area[faces->sources[at]]);
        }
        FF_TRY(collective_sum_exact(space->ranks, &area, 1, error));
        forcing->areas[b] = ff_exact_round(&area);
    }
    return FF_OK;
}

static double start_of(const ff_boundary *boundary, int condition)
{
    return condition > 0 ? boundary->conditions[condition - 1].until : 0;
}

static ff_status add_condition(ff_forcing *forcing, const ff_space *space, int b, int c, ff_error *error)
{
    const ff_boundary *boundary = space->problem->boundaries + b;
    const ff_condition *condition = boundary->conditions + c;
    if (isfinite(condition->until))
        FF_TRY(FF_APPEND(forcing->events, condition->until, error));
    for (int input = 0; input < FF_INPUT_COUNT; input++) {
        ff_forcing_term term = {.value = condition->given.of[input],
                                .input = input_base(input),
                                .sampled = faces_of(forcing, space, b),
                                .width = faces_of(forcing, space, b).count,
                                .scale = input == FF_INPUT_DISCHARGE ? 1 / forcing->areas[b] : 1,
                                .from = start_of(boundary, c),
                                .until = condition->until};
        FF_TRY(term.value ? FF_APPEND(forcing->terms, term, error) : FF_OK);
    }
    return FF_OK;
}

ff_status forcing_add_boundaries(ff_forcing *forcing, ff_space *space, ff_error *error)
{
    FF_TRY(list_faces(forcing, space, error));
    for (int b = 0; b < space->problem->boundary_count; b++)
        for (int c = 0; c < space->problem->boundaries[b].condition_count; c++)
            FF_TRY(add_condition(forcing, space, b, c, error));
    return FF_OK;
}

ff_status forcing_upload_boundaries(ff_forcing *forcing, ff_space *space, const ff_forcing_term *terms,
                                    ff_error *error)
{
    const ff_problem *problem = space->problem;
    int count = 0;
    for (int b = 0; b < problem->boundary_count; b++)
        count += problem->boundaries[b].condition_count;
    FF_SCOPED ff_bc *bcs = NULL;
    FF_TRY(FF_NEW(bcs, count, error));
    ff_bc *bc = bcs;
    for (int b = 0; b < problem->boundary_count; b++)
        for (int c = 0; c < problem->boundaries[b].condition_count; c++, bc++) {
            const ff_condition *condition = problem->boundaries[b].conditions + c;
            ff_places faces = faces_of(forcing, space, b);
            *bc = (ff_bc){.type = condition->type,
                          .from = start_of(problem->boundaries + b, c),
                          .until = condition->until};
            for (int input = 0; input < FF_INPUT_COUNT; input++)
                bc->locations[input] =
                    condition->given.of[input] ? terms++->location : (ff_location){-1, 0, -1};
            if (space->hooks)
                FF_TRY(space->hooks->describe_condition(space, condition, &faces, forcing->areas[b], bc,
                                                        &forcing->pool_size, error));
        }
    return FF_SPACE_ARRAY(space, space->stage.bcs, count, bcs, error);
}
