/* The method as a textbook has it, for the model and dimension that the build names: one thread, the mesh
 * file's order, and a loop over faces that takes from one cell and gives to the other. */
#include FF_MODEL_HEADER

#include "solver/backends/reference/arrays.h"
#include "solver/kernels/boundary_flux.h"
#include "solver/kernels/face_state.h"
#include "solver/kernels/runge_kutta.h"
#ifndef FF_SINGLE
#include "solver/kernels/host_kernels.h"
#endif

static vec vec_of_floats(const float *components)
{
    vec v;
    FOR_EACH (a, AXES)
        v.at[a] = components[a];
    return v;
}

static real *values_of(const ff_reference_arrays *arrays, int64_t cell)
{
    return (real *)arrays->values + cell * PRIMITIVES;
}

static real *sums_of(const ff_reference_arrays *arrays, int64_t cell)
{
    return (real *)arrays->sums + cell * SUMS;
}

static void find_primitives(const ff_stage *stage, const ff_reference_arrays *arrays)
{
    for (int64_t cell = 0; cell < arrays->held; cell++) {
        wide state[STATES], data[ALL_CELL_DATA];
        int32_t index = (int32_t)cell;
        if (stage_is_substep(stage))
            substep_state_load(stage, stage->now, &index, state);
        else
            wide_state_load(stage, state_buffer(stage, stage->now, stage->reads), cell, state);
        wide_data_load(stage, cell, data);
        primitives_of(stage, state, data, values_of(arrays, cell));
    }
}

static void neighbour_load(const ff_stage *stage, const ff_reference_arrays *arrays, int64_t entry,
                           real neighbour[PRIMITIVES])
{
    memcpy(neighbour, values_of(arrays, arrays->stencil_cells[entry]), PRIMITIVES * sizeof *neighbour);
    values_turn(stage->rotation, arrays->stencil_turns[entry], neighbour);
}

static slope_fit fit_stencil(const ff_stage *stage, const ff_reference_arrays *arrays, int64_t cell,
                             bool again)
{
    const real *value = values_of(arrays, cell);
    slope_fit fit = slope_fit_begin(value, again);
    int64_t first = arrays->stencil_start[cell], end = arrays->stencil_start[cell + 1];
    real neighbour[PRIMITIVES];
    for (int64_t entry = first; entry < end; entry++) {
        neighbour_load(stage, arrays, entry, neighbour);
        slope_fit_add(&fit, value, neighbour, vec_of_floats(arrays->stencil_weights + entry * AXES));
    }
    if (!HAS_VECTOR)
        return fit;
    for (int64_t entry = first; entry < end; entry++) {
        neighbour_load(stage, arrays, entry, neighbour);
        slope_fit_bound(&fit, value, neighbour);
    }
    return fit;
}

static void find_slopes(const ff_stage *stage, const ff_reference_arrays *arrays)
{
    const ff_mesh *mesh = arrays->mesh;
    find_primitives(stage, arrays);
    for (int64_t cell = 0; cell < arrays->sloped; cell++) {
        const real *value = values_of(arrays, cell);
        slope_fit fit = fit_stencil(stage, arrays, cell, false);
        vec offsets[FF_MAX_CELL_FACES];
        offsets[0] = vec_zero();
        int faces = 0;
        const int32_t *start = mesh->cell_face_start + arrays->order[cell];
        for (int32_t at = start[0]; at < start[1]; at++)
            offsets[faces++] = vec_of_floats(arrays->reach[at]);
        cell_surroundings around = slope_fit_around(&fit, value, offsets, faces, &stage->now->beta_cutoff);
        real slopes[SLOPES];
        slope_fit_end(&stage->physics, &fit, &around, slopes);
        if (model_is_rough(&around)) {
            slope_fit refit = fit_stencil(stage, arrays, cell, true);
            slope_refit_end(&stage->physics, &refit, &around, slopes);
        }
        slopes_add_coefficients(stage, cell, value, slopes);
        far_records_store(stage_slopes(stage), (int)cell, SLOPES, slopes);
        damping_store(stage, stage->now, FF_DAMPING_SENSOR, cell, slopes[SLOPES - 1]);
    }
}

static void predict_values(const ff_stage *stage, const ff_reference_arrays *arrays)
{
    for (int32_t cell = 0; cell < arrays->sloped; cell++) {
        real data[ALL_CELL_DATA], slopes[SLOPES];
        cell_data_load(stage, cell, data);
        far_records_load(stage_slopes(stage), &cell, SLOPES, slopes);
        real span = 0.5 * stage->now->dt;
        if (stage_is_substep(stage))
            span = span * own_step_shares(stage, cell);
        predict_value(&stage->physics, data, slopes, source_rate_among(stage, &cell, true), span,
                      values_of(arrays, cell));
    }
}

static face_side side_of(const ff_stage *stage, const ff_reference_arrays *arrays, bool sloped, int64_t face,
                         const face_side *left)
{
    int32_t side = left != NULL, cell = arrays->position[arrays->mesh->face_cells[face][side]];
    real value[PRIMITIVES];
    memcpy(value, values_of(arrays, cell), sizeof value);
    if (left)
        values_rebase(left->center, value);
    if (!sloped)
        return side_flat(value);
    real slopes[SLOPES];
    far_records_load(stage_slopes(stage), &cell, SLOPES, slopes);
    return side_sloped(value, slopes, vec_of_floats(arrays->mesh->face_offset + (2 * face + side) * AXES));
}

static bool is_own(const ff_stage *stage, const ff_reference_arrays *arrays, int64_t cell)
{
    return cell != FF_NO_CELL && arrays->position[cell] >= 0 && arrays->position[cell] < stage->cells;
}

static void sum_fluxes(const ff_stage *stage, const ff_reference_arrays *arrays, bool sloped)
{
    const ff_mesh *mesh = arrays->mesh;
    memset(arrays->sums, 0, (size_t)arrays->held * SUMS * sizeof(real));
    int32_t bface = 0;
    for (int64_t face = 0; face < mesh->face_count; face++) {
        int64_t owner = mesh->face_cells[face][0], neighbour = mesh->face_cells[face][1];
        if (!is_own(stage, arrays, owner) && !is_own(stage, arrays, neighbour)) {
            bface += neighbour == FF_NO_CELL;
            continue;
        }
        owner = arrays->position[owner];
        neighbour = neighbour == FF_NO_CELL ? neighbour : arrays->position[neighbour];
        real area = mesh->face_area[face];
        face_frame frame = {.area = area,
                            .per_radius = face_per_radius(mesh, (int32_t)face),
                            .beta_cutoff = &stage->now->beta_cutoff};
        FOR_EACH (a, AXES)
            frame.normal.at[a] = mesh->face_normal[face * AXES + a];
        if (stage_is_substep(stage))
            frame.share =
                face_share(stage, own_step_shares(stage, (int32_t)owner),
                           own_step_shares(stage, (int32_t)(neighbour == FF_NO_CELL ? owner : neighbour)));
        face_data_load(arrays->face_data + face, mesh->face_count, &frame);
        face_state_load(stage, stage->now, &frame);
        face_side left = side_of(stage, arrays, sloped, face, NULL);
        frame_rebase(left.center, &frame);
        face_flux flux;
        int turns = 0; /* but across a sector */
        if (neighbour == FF_NO_CELL) {
            flux = boundary_face_flux(stage, stage->now, arrays->bc[bface], arrays->slot + bface, &bface,
                                      &frame, &left);
            bface++;
        } else {
            face_side right = side_of(stage, arrays, sloped, face, &left);
            turns = mesh_turns_across(mesh, FF_ENTRY((int32_t)face, 0));
            flux = flux_across_sector(&stage->physics, stage->rotation, turns, &frame, &left, &right);
            if (arrays->gate_of_face && arrays->gate_of_face[face] >= 0)
                gate_flux(stage, stage->now, arrays->gate_of_face + face, &frame, &left, &right, &flux);
        }

        face_state_store(stage, stage->now, &frame, &flux);
        FOR_EACH (k, FLUXED)
            sums_of(arrays, owner)[k] =
                sums_of(arrays, owner)[k] - through_face(stage, &frame, flux.across[0][k]);
        sums_of(arrays, owner)[SPEED_SUM] = sums_of(arrays, owner)[SPEED_SUM] + area * flux.speed;
        if (neighbour == FF_NO_CELL)
            continue;
        values_turn(stage->rotation, -turns, flux.across[FLUX_SIDES - 1]);
        FOR_EACH (k, FLUXED)
            sums_of(arrays, neighbour)[k] =
                sums_of(arrays, neighbour)[k] + through_face(stage, &frame, flux.across[FLUX_SIDES - 1][k]);
        sums_of(arrays, neighbour)[SPEED_SUM] = sums_of(arrays, neighbour)[SPEED_SUM] + area * flux.speed;
    }
}

static void run_stage(const ff_stage *stage, const ff_reference_arrays *arrays)
{
    bool sloped = needs_slopes(&stage->physics);
    if (sloped)
        find_slopes(stage, arrays);
    else
        find_primitives(stage, arrays);
    if (stage_predicts(stage))
        predict_values(stage, arrays);
    sum_fluxes(stage, arrays, sloped);
    ff_least stable = ff_least_none();
    for (int32_t cell = 0; cell < stage->cells; cell++) {
        cell_stored past = cell_fetch(stage, stage->now, cell);
        real slopes[SLOPES];
        if (update_needs_slopes(stage))
            far_records_load(stage_slopes(stage), &cell, SLOPES, slopes);
        cell_report report = cell_update(stage, stage->now, cell, &past, slopes, sums_of(arrays, cell));
        uint64_t fault =
            report.fault != 0 ? fault_code(stage->index, stage->number[cell], whole_in(report.fault, 0)) : 0;
        *stage->reductions.fault = fault > *stage->reductions.fault ? fault : *stage->reductions.fault;
        stable = ff_least_of(stable, (ff_least){lane(report.stable_dt, 0), stage->number[cell]});
        for (int sum = 0; sum < FF_STEP_SUMS; sum++)
            if (stage_reduces(stage, sum))
                ff_exact_add(stage->reductions.sums + sum, report.term[sum]);
    }
    *stage->reductions.stable = stable;
}

FF_BEGIN_C
const ff_kernels *FF_KERNELS(void);
const ff_kernels *FF_KERNELS(void)
{
    static const ff_kernels kernels = {.sizes = FF_SIZES_OF_THIS_BUILD,
#ifndef FF_SINGLE
                                       .initial = set_initial,
                                       .host_job = run_job,
                                       .halve_face_data = halve_face_data,
#endif
                                       .reference_slopes = find_slopes,
                                       .reference_stage = run_stage};
    return &kernels;
}
FF_END_C
