/* The corners of solver/problem/corners.h, where a back end computes. */
#pragma once

#include "solver/space/space.h"

/* Collective. */
ff_status corners_place(ff_space *space, ff_error *error);

/* A back end's stage, after what passes the corners has been found. */
ff_status space_stage(ff_space *space, const ff_stage *stage, ff_error *error);
