/* How a deck differs from the one that a checkpoint was run with. On rank 0 alone. */
#pragma once

#include <jansson.h>

#include "app/case/case.h"
#include "app/results/checkpoint.h"

/* Adds those of the deck's files, by key. */
void changes_note_checksums(const ff_node *node, json_t *checksums);

/* Refuses a difference that would pass off one case as another, and adds the others to the list. `checksums`
 * are the checkpoint's. */
ff_status changes_find(const ff_case *loaded, const ff_checkpoint *found, const json_t *checksums,
                       bool is_over, json_t *changes, ff_error *error);

/* The same against the case of a run that goes on in memory. */
ff_status changes_since(const ff_case *old, const ff_case *loaded, int64_t step, const json_t *checksums,
                        json_t *changes, ff_error *error);

/* Takes `was` and `is`. */
void changes_add(json_t *changes, int64_t step, const char *key, json_t *was, json_t *is);
