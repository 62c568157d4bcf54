/* The method as a textbook has it, for the model and dimension that the build names: one thread, the mesh
 * file's order, and a loop over faces that takes from one cell and gives to the other. */
#include FF_MODEL_HEADER

#include "solver/backends/reference/arrays.h"
#include "solver/kernels/boundary_flux.h"
#include "solver/kernels/face_state.h"
#include "solver/kernels/host_kernels.h"
#include "solver/physics/muscl.h"
#include "solver/space/shapes.h"

static vec vec_of_floats(const float *components)
{
    vec v;
    FOR_EACH (a, AXES)
        v.at[a] = components[a];
    return v;
}

static void find_primitives(const ff_stage *stage, const ff_reference_arrays *arrays)
{
    for (int64_t cell = 0; cell < arrays->held; cell++) {
        real state[STATES], data[ALL_CELL_DATA];
        state_load(stage, state_buffer(stage, stage->now, stage->reads), cell, state);
        cell_data_load(stage, cell, data);
        model_primitives(&stage->physics, state, data, arrays->values + cell * PRIMITIVES);
    }
}

static void neighbour_load(const ff_stage *stage, const ff_reference_arrays *arrays, int64_t entry,
                           real neighbour[PRIMITIVES])
{
    memcpy(neighbour, arrays->values + (int64_t)arrays->stencil_cells[entry] * PRIMITIVES,
           PRIMITIVES * sizeof *neighbour);
    values_turn(stage->rotation, arrays->stencil_turns[entry], neighbour);
}

static slope_fit fit_stencil(const ff_stage *stage, const ff_reference_arrays *arrays, int64_t cell,
                             bool again)
{
    const real *value = arrays->values + cell * PRIMITIVES;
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
        const real *value = arrays->values + cell * PRIMITIVES;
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
        far_records_store(stage->slopes, (int)cell, SLOPES, slopes);
        damping_store(stage, stage->now, FF_DAMPING_SENSOR, cell, slopes[SLOPES - 1]);
    }
}

static void predict_values(const ff_stage *stage, const ff_reference_arrays *arrays)
{
    for (int32_t cell = 0; cell < arrays->sloped; cell++) {
        real data[ALL_CELL_DATA], slopes[SLOPES];
        cell_data_load(stage, cell, data);
        far_records_load(stage->slopes, &cell, SLOPES, slopes);
        predict_value(&stage->physics, data, slopes, 0.5 * stage->now->dt,
                      arrays->values + (int64_t)cell * PRIMITIVES);
    }
}

static face_side side_of(const ff_stage *stage, const ff_reference_arrays *arrays, bool sloped, int64_t face,
                         int side)
{
    int32_t cell = arrays->position[arrays->mesh->face_cells[face][side]];
    const real *value = arrays->values + (int64_t)cell * PRIMITIVES;
    if (!sloped)
        return side_flat(value);
    real slopes[SLOPES];
    far_records_load(stage->slopes, &cell, SLOPES, slopes);
    return side_sloped(value, slopes, vec_of_floats(arrays->mesh->face_offset + (2 * face + side) * AXES));
}

static bool is_own(const ff_stage *stage, const ff_reference_arrays *arrays, int64_t cell)
{
    return cell != FF_NO_CELL && arrays->position[cell] >= 0 && arrays->position[cell] < stage->cells;
}

static void sum_fluxes(const ff_stage *stage, const ff_reference_arrays *arrays, bool sloped)
{
    const ff_mesh *mesh = arrays->mesh;
    memset(arrays->sums, 0, (size_t)arrays->held * SUMS * sizeof(double));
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
        face_frame frame = {.normal = vec_from(mesh->face_normal + face * AXES),
                            .area = area,
                            .per_radius = face_per_radius(mesh, (int32_t)face),
                            .beta_cutoff = &stage->now->beta_cutoff};
        FOR_EACH (k, FACE_DATA)
            frame.data[k] = arrays->face_data[k * (int64_t)mesh->face_count + face];
        face_state_load(stage, stage->now, &frame);
        face_side left = side_of(stage, arrays, sloped, face, 0);
        face_flux flux;
        int turns = 0; /* but across a sector */
        if (neighbour == FF_NO_CELL) {
            flux = boundary_face_flux(stage, stage->now, arrays->bc[bface], arrays->slot + bface, &bface,
                                      &frame, &left);
            bface++;
        } else {
            face_side right = side_of(stage, arrays, sloped, face, 1);
            turns = mesh_turns_across(mesh, FF_ENTRY((int32_t)face, 0));
            flux = flux_across_sector(&stage->physics, stage->rotation, turns, &frame, &left, &right);
            if (arrays->gate_of_face && arrays->gate_of_face[face] >= 0)
                gate_flux(stage, stage->now, arrays->gate_of_face + face, &frame, &left, &right, &flux);
        }

        face_state_store(stage, stage->now, &frame, &flux);
        FOR_EACH (k, FLUXED)
            arrays->sums[owner * SUMS + k] -= area * flux.across[0][k];
        arrays->sums[owner * SUMS + SPEED_SUM] += area * flux.speed;
        if (neighbour == FF_NO_CELL)
            continue;
        values_turn(stage->rotation, -turns, flux.across[FLUX_SIDES - 1]);
        FOR_EACH (k, FLUXED)
            arrays->sums[neighbour * SUMS + k] += area * flux.across[FLUX_SIDES - 1][k];
        arrays->sums[neighbour * SUMS + SPEED_SUM] += area * flux.speed;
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
        cell_past past = cell_fetch(stage, stage->now, cell);
        real slopes[SLOPES];
        if (update_needs_slopes(stage))
            far_records_load(stage->slopes, &cell, SLOPES, slopes);
        cell_report report =
            cell_update(stage, stage->now, cell, &past, slopes, arrays->sums + (int64_t)cell * SUMS);
        uint64_t fault =
            report.fault != 0 ? fault_code(stage->index, stage->number[cell], (int)report.fault) : 0;
        *stage->reductions.fault = fault > *stage->reductions.fault ? fault : *stage->reductions.fault;
        stable = ff_least_of(stable, (ff_least){report.stable_dt, stage->number[cell]});
        for (int sum = 0; sum < FF_STEP_SUMS; sum++)
            if (stage_reduces(stage, sum))
                ff_exact_add(stage->reductions.sums + sum, report.term[sum]);
    }
    *stage->reductions.stable = stable;
}

const ff_kernels *FF_KERNELS(void);
const ff_kernels *FF_KERNELS(void)
{
    static const ff_kernels kernels = {.sizes = FF_SIZES_OF_THIS_BUILD,
                                       .initial = set_initial,
                                       .host_job = run_job,
                                       .reference_slopes = find_slopes,
                                       .reference_stage = run_stage};
    return &kernels;
}
