/* The cells of a region, found at a cost that follows its size. */
#pragma once

#include "app/case/value.h"

/* Replaces `found` by cells, ascending, among which are all that the judge does not rule out. */
ff_status case_search_cells(const ff_case *loaded, ff_judge *judge, const void *context, ff_indices *found,
                            ff_error *error);

/* Likewise the points of a tree at which a region may hold at that time. */
ff_status region_search(const ff_value *region, double time, ff_point_tree *tree, ff_indices *found,
                        ff_error *error);

/* Likewise the cells within `margin` of where a region may hold at the start. */
ff_status region_near_cells(const ff_case *loaded, const ff_value *region, double margin, ff_indices *found,
                            ff_error *error);

/* All that follow are collective. */
ff_status region_holds_a_cell(const ff_case *loaded, const ff_value *region, bool *holds, ff_error *error);

/* The cells whose centres the section's `where` holds, of which there must be one; NULL without a `where`. */
ff_status region_read_cells(const ff_section *section, ff_case *loaded, const ff_region **region,
                            ff_error *error);

/* The same for a source, whose water must reach every part of the region. `on_pixels` places it on the
 * terrain below the cells. */
ff_status region_read_watered(const ff_section *section, ff_case *loaded, bool on_pixels,
                              const ff_region **region, ff_error *error);

/* For that: refuses or warns of what `where` holds of the `near` cells far from all that it has `taken`. */
ff_status region_check_parts(ff_case *loaded, const ff_node *node, const ff_value *where,
                             const ff_indices *near, const ff_region *taken, ff_error *error);
