/* On a box or a raster most tiles are shifted copies of one. Those share its geometry, which then stays in a
 * cache, and they need not be cut. */
#pragma once

#include "solver/space/tile_cutter.h"

typedef struct ff_pattern ff_pattern;

/* Of the tile last surveyed; NULL if that is near a boundary, or is otherwise one of a kind. */
ff_status pattern_create(const ff_cutter *cutter, const ff_tile *tile, ff_pattern **pattern, ff_error *error);
void pattern_destroy(ff_pattern *pattern);

/* Of the `cells` below. */
int pattern_length(const ff_pattern *pattern);

/* Whether cutting these cells would give the pattern's geometry, to the bit. If so, `cells` are those of the
 * mesh that stand for the pattern's. */
bool pattern_fits(const ff_pattern *pattern, int32_t first, int count, int32_t *cells);

/* Writes the arrays that such a tile does not share. */
void pattern_fill(const ff_pattern *pattern, const int32_t *cells, const ff_tile *tile);
