#include "reduce/context.h"

static ff_status allocate_level(ff_context *context, ff_arena *kept, ff_segments segments, ff_cuts cuts,
                                ff_level *level)
{
    level->piece_count = segments.count + ff_cut_count(cuts);
    level->tile_count = (int32_t)ff_divide_up(segments.places, FF_WINDOW);
    level->next.count = ff_long_count(cuts);
    level->next.places = ff_long_count(cuts) + ff_cut_count(cuts);
    FF_TRY(FF_TAKE(context, kept, level->start, level->piece_count + 1));
    FF_TRY(FF_TAKE(context, kept, level->target, level->piece_count));
    FF_TRY(FF_TAKE(context, kept, level->tile, level->tile_count + 1));
    FF_TRY(FF_TAKE(context, kept, level->partial, level->next.places));
    FF_TRY(FF_TAKE(context, kept, level->partial_segment, level->next.places));
    FF_TRY(FF_TAKE(context, kept, level->next.start, level->next.count + 1));
    return FF_TAKE(context, kept, level->next.target, level->next.count);
}

static ff_status build_level(ff_context *context, ff_arena *kept, ff_arena *scratch, ff_segments segments,
                             ff_level *level)
{
    ff_cuts *before, total;
    FF_TRY(FF_TAKE(context, scratch, before, segments.count + 1));
    FF_TRY(context->backend->sort->count_cuts(context, scratch, segments, before));
    FF_TRY(ff_array_download(context, &total, &before[segments.count], sizeof total));
    FF_TRY(allocate_level(context, kept, segments, total, level));
    return context->backend->sort->fill_level(context, level, segments, before);
}

ff_status ff_layout_build(ff_context *context, ff_arena *kept, ff_arena *scratch, ff_segments segments,
                          ff_layout *layout)
{
    *layout = (ff_layout){.places = segments.places};
    if (!context->backend->cuts_sums) {
        layout->segments = segments;
        return FF_OK;
    }
    while (segments.count > 0) {
        ff_level *level = &layout->level[layout->level_count++];
        FF_TRY(build_level(context, kept, scratch, segments, level));
        segments = level->next;
    }
    return FF_OK;
}
