/* A tile's phases wait for each other, so one thread sends for what each will read, into the L2 cache. It
 * does so no sooner than it must: the data of all the tiles that are running would not fit there, and what is
 * pushed out before its use is read twice. */
#pragma once

#include "reduce/warp.cuh"
#include "solver/kernels/tile_pipeline.h"

template <typename T>
FF_DEVICE void prefetch_rows(const ff_stage *stage, const ff_tile *tile, const T *rows, int count)
{
    FOR_EACH (k, count)
        FF_PREFETCH(rows + k * stage->stride + tile->first, tile->cells * (int)sizeof(T));
}

FF_DEVICE void prefetch_data(const ff_stage *stage, const ff_tile *tile, int first, int end)
{
    FOR_EACH (k, end - first)
        if (stage->cell_data && !stage->even.cell_data[first + k])
            prefetch_rows(stage, tile, stage->cell_data + (first + k) * stage->stride, 1);
}

/* Only those that it does not share. */
FF_DEVICE void prefetch_arrays(const ff_tile *tile, int first, int last)
{
    int start = first == 0 ? 0 : (int)tile->end[first - 1];
    int bytes = (int)min(tile->end[last], tile->bytes) - start;
    if (bytes > 0)
        FF_PREFETCH(tile->data + start, bytes);
}

/* Of the cells' data, loading needs a bed at most. */
enum { DATA_AT_LOAD = CAN_BE_DRY && CELL_DATA > 0 };

FF_DEVICE void prefetch_cells(const ff_stage *stage, const ff_step_state *now, const ff_tile *tile)
{
    prefetch_arrays(tile, FF_TILE_HALO, FF_TILE_HALO);
    prefetch_rows(stage, tile, state_buffer(stage, now, stage->reads), STATES);
    prefetch_data(stage, tile, 0, DATA_AT_LOAD);
}

/* About as many blocks start while the device's memory answers. Tiles that read slopes of doubles from there
 * leave the cache no room for later ones, so each of those sends for its own cells. */
enum { TILES_AHEAD = 128, LOOKS_AHEAD = SINGLE || FUSED };

/* What the first phase of a later tile reads, and the header of one twice as far on. */
FF_DEVICE void prefetch_ahead(ff_pass pass, const ff_stage *stage, const ff_step_state *now,
                              const ff_tile *own)
{
    FF_PREFETCH(own + 2 * TILES_AHEAD, (int)sizeof(ff_tile));
    const ff_tile later = own[TILES_AHEAD];
    prefetch_cells(stage, now, &later);
    if (!FUSED && pass == FF_PASS_STAGE && needs_slopes(&stage->physics))
        FF_PREFETCH(far_record(stage_slopes(stage), later.first, SLOPES),
                    ((later.cells + FAR_GROUP - 1) & -FAR_GROUP) * SLOPES * (int)sizeof(scalar));
}

FF_DEVICE void prefetch_for_slopes(ff_pass pass, const ff_stage *stage, const ff_step_state *now,
                                   const ff_tile *tile)
{
    if (!LOOKS_AHEAD)
        prefetch_cells(stage, now, tile);
    if (pass == FF_PASS_SLOPES || (FUSED && needs_slopes(&stage->physics)))
        prefetch_arrays(tile, FF_TILE_STENCIL, FF_TILE_STARTS);
}

FF_DEVICE void prefetch_for_fluxes(const ff_tile *tile)
{
    prefetch_arrays(tile, FF_TILE_BOUNDARY, FF_TILE_FACE_DATA);
    prefetch_arrays(tile, FF_TILE_STARTS, FF_TILE_ENTRIES);
}

FF_DEVICE void prefetch_for_update(const ff_stage *stage, const ff_step_state *now, const ff_tile *tile)
{
    if (!stage->even.volume)
        prefetch_rows(stage, tile, stage->volume, 1);
    prefetch_data(stage, tile, DATA_AT_LOAD, CELL_DATA);
    if (stage->index > 0)
        prefetch_rows(stage, tile, state_buffer(stage, now, 0), STATES);
    if (updates_auxiliary(stage))
        prefetch_rows(stage, tile, stage->auxiliary, AUXILIARY_READ);
    if (stage->last)
        prefetch_rows(stage, tile, stage->number, 1);
}
