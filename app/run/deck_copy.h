/* deck.yaml: the deck as run, in the output folder. */
#pragma once

#include "app/run/simulation.h"

/* One that someone has written comments into is set aside. */
ff_status deck_copy_write(const char *folder, const ff_simulation *simulation, ff_error *error);
ff_status deck_copy_remove(const char *folder, ff_error *error);
