/* Which cases start from which. A line is the cases that differ in one number alone. Its two ends start from
 * the deck, and the others from their neighbours. Where the flow has two steady states, a warm start stays on
 * its neighbour's for longer than a separate run would; it then jumps to the other, or disagrees with the far
 * end. So a case beside a jump is run again from the deck, until cold starts stand on both sides of every
 * jump. */
#pragma once

#include "app/sweep/study.h"

/* Joins the cases along the key that gives the fewest lines. */
ff_status lines_join(ff_study *study, ff_error *error);

/* Puts a case into the line of another, which may be NULL, by its `place`. */
void line_insert(ff_point *point, ff_point *member);

bool line_ends_at(const ff_point *point);

/* Whether any case could start this one. */
bool line_offers_start(const ff_point *point);

/* Sets `from` to the nearest converged case, and the trend to a curve through that and the next nearest. */
void line_choose_start(ff_point *point);

/* Whether the cases on both sides have converged, and this one's flow lies smoothly between theirs. */
bool line_is_smooth_at(const ff_point *point);
