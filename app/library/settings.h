/* A simulation's own copy of its settings. */
#pragma once

#include "mesh/list.h"

typedef FF_LIST(char *) ff_settings;

/* Those of `old` that the new ones leave in force, and then the new ones. */
ff_status settings_join(const ff_settings *old, int count, const char *const *added, ff_settings *joined,
                        ff_error *error);
void settings_destroy(ff_settings *settings);
