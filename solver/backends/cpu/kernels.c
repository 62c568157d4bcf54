/* The tile pipeline and the making of frames on one core, for the model, dimension and vector width that the
 * build names. */
#include FF_MODEL_HEADER

#include "solver/kernels/kernels.h"
#include "solver/backends/cpu/reduction.h"
#include "solver/kernels/tile_pipeline.h"
#ifndef FF_SINGLE
#include "solver/backends/cpu/frame.h"
#endif

/* Phases are functions of their own, on a private copy of the work, so that the compiler knows that stores
 * do not change it and spends its registers on one loop at a time. */
#define PHASE static __attribute__((noinline))
#define PRIVATE_WORK(work, shared)                                                                           \
    ff_stage stage_copy = *(shared)->stage;                                                                  \
    const ff_tile tile_copy = *(shared)->tile;                                                               \
    const ff_step_state now_copy = *(shared)->now;                                                           \
    tile_work work = *(shared);                                                                              \
    (work).stage = &stage_copy, (work).tile = &tile_copy, (work).now = &now_copy

PHASE bool load_cells(const tile_work *shared, ff_pass pass)
{
    PRIVATE_WORK(work, shared);
    bool filled = false;
    for (int cell = 0; cell < work.loaded; cell += LANES)
        filled |= tile_load(&work, pass, cell);
    return filled;
}

PHASE void find_slopes(const tile_work *shared, ff_pass pass)
{
    PRIVATE_WORK(work, shared);
    int count = pass == FF_PASS_SLOPES ? work.tile->cells : work.tile->near_cells;
    bool rough = false;
    for (int cell = 0; cell < count; cell += LANES)
        rough |= tile_slopes(&work, pass, cell, false);
    for (int cell = 0; rough && cell < count; cell += LANES)
        tile_slopes(&work, pass, cell, true);
}

PHASE void predict_values(const tile_work *shared)
{
    PRIVATE_WORK(work, shared);
    for (int cell = 0; cell < work.tile->near_cells; cell += LANES)
        tile_predict(&work, cell);
}

/* A Riemann solver is one long chain of divisions and roots, which leaves the core waiting. Two groups of
 * faces side by side, with no branch between them, fill each other's gaps. */
FF_INLINE void put_flux_pair(const tile_work *work, int face, const face_frame frame[2], face_side side[2][2])
{
    FOR_EACH (i, 2) {
        face_flux flux = model_flux(&work->stage->physics, &frame[i], &side[i][0], &side[i][1]);
        tile_put_flux(work, face + i * LANES, &flux, &frame[i]);
    }
}

/* Telling the compiler that every sensor has one of its usual values leaves the flux no branch. */
FF_INLINE void inner_flux_pair(const tile_work *work, int face)
{
    face_frame frame[2];
    face_side side[2][2];
    FOR_EACH (i, 2) {
        frame[i] = tile_frame(work, face + i * LANES);
        side[i][0] = tile_side(work, face + i * LANES, NULL);
        side[i][1] = tile_side(work, face + i * LANES, &side[i][0]);
    }
    FOR_EACH (kind, CALM_SENSORS) {
        real calm = model_calm_sensor(kind);
        if (work->stage->physics.numerics.flux != SENSING_FLUX ||
            any((real_max(side[0][0].sensor, side[0][1].sensor) != calm) |
                (real_max(side[1][0].sensor, side[1][1].sensor) != calm)))
            continue;
        side[0][0].sensor = side[0][1].sensor = side[1][0].sensor = side[1][1].sensor = calm;
        put_flux_pair(work, face, frame, side);
        return;
    }
    put_flux_pair(work, face, frame, side);
}

/* Returns how many faces it did. */
PHASE int find_plain_fluxes(const tile_work *shared)
{
    PRIVATE_WORK(work, shared);
    int face = 0, chosen = stage_copy.physics.numerics.flux;
    stage_make_plain(&stage_copy, 2);
    stage_copy.multirate.tiers = NULL;
    work.sloped = true;
    FOR_EACH (flux, FLUXES) {
        stage_copy.physics.numerics.flux = flux;
        stage_copy.physics.numerics.low_mach = flux == SENSING_FLUX;
        for (; flux == chosen && face + 2 * LANES <= work.tile->inner_faces; face += 2 * LANES)
            inner_flux_pair(&work, face);
    }
    return face;
}

PHASE void find_inner_fluxes(const tile_work *shared, bool filled)
{
    PRIVATE_WORK(work, shared);
    bool plain = !DIFFUSIVE && !STAGGERED && stage_is_plain(&stage_copy) && !stage_is_substep(&stage_copy) &&
                 stage_copy.physics.numerics.order == 2 &&
                 stage_copy.physics.numerics.low_mach == (stage_copy.physics.numerics.flux == SENSING_FLUX);
    if (!filled)
        for (int face = 0; face < work.tile->inner_faces; face += LANES)
            tile_empty_flux(&work, face);
    else
        for (int face = plain ? find_plain_fluxes(shared) : 0; face < work.tile->inner_faces; face += LANES)
            tile_inner_flux(&work, face);
}

PHASE void find_rough_fluxes(const tile_work *shared)
{
    PRIVATE_WORK(work, shared);
    for (int face = 0; face < work.tile->inner_faces; face += LANES)
        tile_rough_flux(&work, face);
}

PHASE void find_boundary_fluxes(const tile_work *work)
{
    for (int face = work->tile->inner_faces; face < work->tile->faces; face += LANES)
        tile_boundary_flux(work, face);
}

PHASE void update_cells(const tile_work *shared, const ff_tiles *summed, int part, int worker)
{
    PRIVATE_WORK(work, shared);
    wide terms[FF_STEP_SUMS][MAX_WAITING / LANES];
    host_reduce term = reduction_begin(work.stage, worker, terms);
    mask is_wet = NOWHERE;
    for (int cell = 0; cell < work.tile->cells; cell += LANES) {
        cell_report report = tile_update(&work, summed, cell);
        is_wet |= report.is_wet;
        reduction_add(&term, work.stage, work.tile->first + cell, &report);
    }
    reduction_end(&term, work.stage, part);
    if (!CAN_BE_DRY || !work.stage->awake.wet_step || !stage_steps(work.stage) || !any(is_wet))
        return;
    const ff_awake *awake = &work.stage->awake;
    for (int i = 0; i < FF_TILE_NEIGHBOURS && !tile_was_wet(awake, part, work.now->step); i++)
        tile_wake_neighbour(awake, part, i);
    awake->wet_step[part] = work.now->step;
}

static void run_tile(ff_pass pass, const ff_stage *stage, const ff_tiles *tiles, int index, void *scratch,
                     int worker)
{
    if (stage_is_substep(stage) && !tile_is_due(&stage->multirate, index))
        return;
    bool sloped = needs_slopes(&stage->physics);
    tile_work work = tile_begin(pass, sloped, stage, tiles->tiles + index, stage->now, (scalar *)scratch);
    if (stage->boundaries_only && (pass == FF_PASS_UPDATE || work.tile->faces == work.tile->inner_faces))
        return;
    if (pass == FF_PASS_UPDATE) {
        update_cells(&work, tiles, index, worker);
        return;
    }
    bool filled = load_cells(&work, pass);
    if (pass == FF_PASS_SLOPES || (FUSED && sloped))
        find_slopes(&work, pass);
    if (pass == FF_PASS_SLOPES)
        return;
    if (stage->boundaries_only) {
        find_boundary_fluxes(&work);
        return;
    }
    if (stage_predicts(stage) && filled)
        predict_values(&work);
    find_inner_fluxes(&work, filled);
    if (ROUGH && filled)
        find_rough_fluxes(&work);
    find_boundary_fluxes(&work);
    tile_clear_spare_row(&work);
    if (stage->physics.numerics.reduce == FF_REDUCE_ORDERED)
        update_cells(&work, NULL, index, worker);
    else
        for (int row = 0; row < work.tile->faces * FLUX_SIDES; row++)
            tile_spill(&work, tiles, row);
}

FF_BEGIN_C
const ff_kernels *FF_KERNELS(void);
const ff_kernels *FF_KERNELS(void)
{
    static const ff_kernels kernels = {
        .sizes = FF_SIZES_OF_THIS_BUILD, .tile = run_tile, .frame = IN_PRECISION(fill_frame, NULL)};
    return &kernels;
}
FF_END_C
