/* The phases of a stage in one tile, for any model: load, slopes, fluxes, sum and update.
 * Each function does one group of lanes. A back end loops or spreads threads over them, and finishes each
 * phase before it starts the next. */
#pragma once

#include "reduce/ordered.h"
#include "solver/kernels/boundary_flux.h"
#include "solver/kernels/face_state.h"
#include "solver/kernels/runge_kutta.h"
#include "solver/kernels/tile_slopes.h"

/* The right side is brought to the datum of the `left`; the left one is asked for with NULL. */
FF_INLINE face_side tile_side(const tile_work *work, int face, const face_side *left)
{
    int32_t index[LANES], side = left != NULL;
    real value[PRIMITIVES], slopes[SLOPES];
    indices_load(TILE_ROWS(uint16_t, work, FF_TILE_FACE_CELLS, 2, face) + side * GROUP, index);
    records_load(work->values, VALUE_PITCH, index, PRIMITIVES, value);
    if (left)
        values_rebase(left->center, value);
    if (!work->sloped)
        return side_flat(value);
    if (HOLDS_SLOPES) {
        records_load(work->slopes, SLOPE_PITCH, index, SLOPES, slopes);
    } else {
        FOR_EACH (i, LANES)
            index[i] = work->index[index[i]];
        far_records_load(stage_slopes(work->stage), index, SLOPES, slopes);
    }
    const float *offsets = TILE_ROWS(float, work, FF_TILE_FACE_OFFSETS, 2 * AXES, face);
    return side_sloped(value, slopes, vec_load_floats(offsets + side * AXES * GROUP));
}

/* In a substep. A boundary face has its cell on both sides. */
FF_INLINE real tile_face_share(const tile_work *work, int face)
{
    real share[2];
    FOR_EACH (side, 2) {
        int32_t index[LANES];
        indices_load(TILE_ROWS(uint16_t, work, FF_TILE_FACE_CELLS, 2, face) + side * GROUP, index);
        share[side] = step_shares(work->tiers, index);
    }
    return face_share(work->stage, share[0], share[1]);
}

FF_INLINE face_frame tile_frame(const tile_work *work, int face)
{
    bool has_radius = is_axisymmetric(work->stage);
    const scalar *shape = TILE_ROWS(scalar, work, FF_TILE_FACE_SHAPE, AXES + 1 + has_radius, face);
    const double *data = TILE_ROWS(double, work, FF_TILE_FACE_DATA, FACE_DATA, face);
    face_frame frame;
    frame.beta_cutoff = &work->now->beta_cutoff;
    FOR_EACH (a, AXES)
        frame.normal.at[a] = load(shape + a * GROUP);
    frame.area = load(shape + AXES * GROUP);
    frame.share = stage_is_substep(work->stage) ? tile_face_share(work, face) : to_real(1.0);
    face_data_load(data, GROUP, &frame);
    frame.per_radius = has_radius ? load(shape + (AXES + 1) * GROUP) : to_real(0.0);
    face_state_load(work->stage, work->now, &frame);
    return frame;
}

/* Where each side has a row of its own, the left one's is stored as the gain that its cell sums. */
FF_INLINE real row_flux(const tile_work *work, const face_frame *frame, int side, real flux)
{
    return through_face(work->stage, frame, FLUX_SIDES == 2 && side == 0 ? -flux : flux);
}

FF_INLINE void tile_put_flux(const tile_work *work, int face, const face_flux *flux, const face_frame *frame)
{
    face_state_store(work->stage, work->now, frame, flux);
    FOR_EACH (side, FLUX_SIDES) {
        real row[SUMS];
        FOR_EACH (k, FLUXED)
            row[k] = row_flux(work, frame, side, flux->across[side][k]);
        row[SPEED_SUM] = choose(frame->share > 0, frame->area * flux->speed, 0.0);
        records_store(work->fluxes + side * FLUX_PITCH, FLUX_SIDES * FLUX_PITCH, face, SUMS, row);
    }
}

/* In place of tile_inner_flux where every loaded cell is empty. */
FF_INLINE void tile_empty_flux(const tile_work *work, int face)
{
    face_flux flux = model_empty_flux();
    face_frame frame = tile_frame(work, face);
    tile_put_flux(work, face, &flux, &frame);
}

/* Returns whether it marked any face. */
FF_INLINE bool tile_inner_flux(const tile_work *work, int face)
{
    face_frame frame = tile_frame(work, face);
    if (!any(frame.share > 0)) {
        face_flux nothing = no_flux(0);
        tile_put_flux(work, face, &nothing, &frame);
        return false;
    }
    face_side left = tile_side(work, face, NULL), right = tile_side(work, face, &left);
    frame_rebase(left.center, &frame);
    face_flux flux = model_flux(&work->stage->physics, &frame, &left, &right);
    tile_put_flux(work, face, &flux, &frame);
    return any(flux_is_rough(flux.speed));
}

FF_INLINE void tile_rough_flux(const tile_work *work, int face)
{
    int32_t index[LANES];
    real first[FLUX_SIDES][SUMS];
    indices_from(face, index);
    FOR_EACH (side, FLUX_SIDES)
        records_load(work->fluxes + side * FLUX_PITCH, FLUX_SIDES * FLUX_PITCH, index, SUMS, first[side]);
    mask rough = flux_is_rough(first[0][SPEED_SUM]);
    if (!any(rough))
        return;
    face_frame frame = tile_frame(work, face);
    face_side left = tile_side(work, face, NULL), right = tile_side(work, face, &left);
    frame_rebase(left.center, &frame);
    face_flux flux = model_rough_flux(&work->stage->physics, &frame, &left, &right);
    FOR_EACH (side, FLUX_SIDES) {
        real row[SUMS];
        FOR_EACH (k, SUMS)
            row[k] = choose(rough,
                            k < FLUXED ? row_flux(work, &frame, side, flux.across[side][k % FLUXED])
                                       : frame.area * flux.speed,
                            first[side][k]);
        records_store(work->fluxes + side * FLUX_PITCH, FLUX_SIDES * FLUX_PITCH, face, SUMS, row);
    }
}

FF_INLINE void tile_boundary_flux(const tile_work *work, int face)
{
    face_frame frame = tile_frame(work, face);
    face_side inside = tile_side(work, face, NULL);
    frame_rebase(inside.center, &frame);
    const int32_t *bface =
        TILE_ROWS(int32_t, work, FF_TILE_BOUNDARY, FF_BOUNDARY_ROWS, face - work->tile->inner_faces);
    bool is_gate =
        HAS_GATES && work->stage->floods.gate_count > 0 && bface[FF_BOUNDARY_BC * GROUP] == FF_THROUGH_GATE;
    if (is_gate || (work->stage->rotation && bface[FF_BOUNDARY_BC * GROUP] == FF_ACROSS_SECTOR)) {
        face_side beyond = tile_side(work, face, &inside);
        face_flux flux =
            flux_across_sector(&work->stage->physics, work->stage->rotation,
                               is_gate ? to_real(0.0) : load_integers(bface + FF_BOUNDARY_INDEX * GROUP),
                               &frame, &inside, &beyond);
        if (is_gate)
            gate_flux(work->stage, work->now, bface + FF_BOUNDARY_INDEX * GROUP, &frame, &inside, &beyond,
                      &flux);
        values_turn(work->stage->rotation, load_integers(bface + FF_BOUNDARY_NUMBER * GROUP),
                    flux.across[FLUX_SIDES - 1]);
        tile_put_flux(work, face, &flux, &frame);
        return;
    }
    face_flux flux = boundary_face_flux(work->stage, work->now, bface[FF_BOUNDARY_BC * GROUP],
                                        bface + FF_BOUNDARY_INDEX * GROUP, bface + FF_BOUNDARY_NUMBER * GROUP,
                                        &frame, &inside);
    tile_put_flux(work, face, &flux, &frame);
}

/* Cells with fewer faces than the tile's others sum this row in their place. */
FF_INLINE void tile_clear_spare_row(const tile_work *work)
{
    FOR_EACH (k, FLUX_PITCH)
        work->fluxes[work->tile->faces * FLUX_SIDES * FLUX_PITCH + k] = 0;
}

/* A wave speed counts the same on both sides. */
FF_INLINE void tile_terms(const tile_work *work, const uint16_t *entry, real terms[SUMS])
{
    int32_t row[LANES];
    real side = load_low_bits(entry);
    FOR_EACH (i, LANES)
        row[i] = FLUX_SIDES == 2 ? entry[i] : FF_ENTRY_SOURCE(entry[i]);
    records_load(work->fluxes, FLUX_PITCH, row, SUMS, terms);
    FOR_EACH (k, FLUX_SIDES == 2 ? 0 : FLUXED)
        terms[k] = FF_SIGNED_TERM(side, terms[k]);
}

FF_INLINE void ordered_sums(const tile_work *work, int sides, int cell, real sums[SUMS])
{
    const uint16_t *entries = TILE_ROWS(uint16_t, work, FF_TILE_ENTRIES, sides, cell);
    FOR_EACH (k, SUMS)
        sums[k] = to_real(0.0);
    FF_UNROLL
    FF_FOLD_SEGMENT(real, sums, SUMS, sides, tile_terms(work, entries + place * GROUP, terms))
}

FF_INLINE void ragged_sums(const tile_work *work, int cell, real sums[SUMS])
{
    const ff_group_start *start = tile_group_start(work->tile, GROUP, cell);
    const uint16_t *entries = RAGGED_ROWS(uint16_t, work, FF_TILE_ENTRIES, start->sides, 1, cell);
    int length = start[1].sides - start->sides;
    FOR_EACH (k, SUMS)
        sums[k] = to_real(0.0);
    FF_FOLD_SEGMENT(real, sums, SUMS, length, tile_terms(work, entries + place * GROUP, terms))
}

/* With `summed`, another method has left the sums there. */
FF_INLINE cell_report tile_update(const tile_work *work, const ff_tiles *summed, int cell)
{
    int32_t index = work->tile->first + cell;
    if (cells_wait(work->stage, work->tiers + cell)) {
        cell_report nothing = {};
        return nothing;
    }
    cell_stored past = cell_fetch(work->stage, work->now, index);
    real sums[SUMS], slopes[SLOPES];
    int32_t far[LANES];
    indices_from(index, far);
    if (update_needs_slopes(work->stage))
        far_records_load(stage_slopes(work->stage), far, SLOPES, slopes);
    if (summed)
        FOR_EACH (k, SUMS)
            sums[k] = load(summed->sums + k * work->stage->stride + index);
    else if (work->tile->sides == SIMPLEX_SIDES)
        ordered_sums(work, SIMPLEX_SIDES, cell, sums);
    else if (tile_is_ragged(work))
        ragged_sums(work, cell, sums);
    else
        ordered_sums(work, BOX_SIDES, cell, sums);
    return cell_update(work->stage, work->now, index, &past, slopes, sums);
}

/* Hands one row to another method than the ordered one; this takes no lanes. */
FF_INLINE void tile_spill(const tile_work *work, const ff_tiles *tiles, int row)
{
    double value[SUMS];
    FOR_EACH (k, SUMS)
        value[k] =
            (FLUX_SIDES == 2 && row % 2 == 0 && k < FLUXED ? -1 : 1) * work->fluxes[row * FLUX_PITCH + k];
    int64_t at = (int64_t)work->tile->first_face * FLUX_SIDES + row;
    if (work->stage->physics.numerics.reduce == FF_REDUCE_THRUST) {
        FOR_EACH (k, FLUXED)
            tiles->fluxes[k * tiles->rows + at] = value[k];
        tiles->speeds[2 * at] = -value[SPEED_SUM];
        tiles->speeds[2 * at + 1] = value[SPEED_SUM];
        return;
    }
    int32_t losing = tiles->losing[at], gaining = tiles->gaining[at];
    FOR_EACH (k, SUMS) {
        double *sums = tiles->sums + k * work->stage->stride;
        if (losing >= 0)
            FF_ADD_ATOMICALLY(sums + losing, k == SPEED_SUM ? value[k] : -value[k]);
        if (gaining >= 0)
            FF_ADD_ATOMICALLY(sums + gaining, value[k]);
    }
}
