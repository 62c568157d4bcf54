/* What a loaded deck comes to, however it is written: a checksum for each key of each section. */
#pragma once

#include <jansson.h>

#include "app/case/case.h"
#include "app/results/identity.h"

/* Collective. An object, to release with json_decref. */
ff_status stamp_create(const ff_case *loaded, ff_mesh_identity mesh, json_t **stamp, ff_error *error);

/* One checksum of the sections that are listed, each with a space before and after it; or with NULL of all.
 */
int64_t stamp_sum(const json_t *stamp, const char *sections);

/* A key in which they differ, or NULL. Those that only say when to stop do not count. */
const char *stamp_difference(const json_t *old, const json_t *now);
