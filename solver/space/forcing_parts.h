/* The parts of forcing_create. Each kind of value first adds its terms, and tells the kernels of them once
 * all have their places in the pool. All are collective. */
#pragma once

#include "solver/space/forcing.h"

ff_status forcing_add_boundaries(ff_forcing *forcing, ff_space *space, ff_error *error);
ff_status forcing_add_sources(ff_forcing *forcing, ff_space *space, ff_error *error);

/* `terms` is the first that they added. */
ff_status forcing_upload_boundaries(ff_forcing *forcing, ff_space *space, const ff_forcing_term *terms,
                                    ff_error *error);
ff_status forcing_upload_sources(ff_space *space, const ff_forcing_term *terms, ff_error *error);
