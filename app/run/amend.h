/* Changes to the deck of a driven run, between its steps. Every call is collective, and FF_BAD_INPUT has
 * changed nothing. */
#pragma once

#include "app/run/run.h"

/* `settings` are all that the run is to have; the last `new_count` of them are new. */
ff_status amend_deck(ff_run *run, const char *const *settings, int count, int new_count, ff_error *error);

/* Whether the state is still only what the case makes it. A start from another run is more than that. */
bool amend_is_at_start(const ff_run *run);

/* Starts again from that state. If that succeeds, the run has taken its arrays and left its old ones. */
ff_status amend_start(ff_run *run, ff_given_start *start, ff_error *error);

/* So that its solver can give the fields that come from gradients. */
ff_status amend_with_gradients(ff_run *run, ff_error *error);

/* Refuses a run whose state is not one to go on from. */
ff_status amend_require_sound(const ff_run *run, ff_error *error);

/* After any change to what the solver computes. */
ff_status amend_conclude(ff_run *run, bool is_disturbed, ff_error *error);
