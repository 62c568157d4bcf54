/* What a frame holds, and the jobs that fill it where the state lives. */
#pragma once

#include "solver/time/stepper.h"

/* Starts zeroed; its owner frees `sites`. */
typedef struct {
    ff_job jobs[3]; /* the fields; then the time averages and the surfaces, if there are any */
    int job_count;
    ff_surface_site *sites; /* on the host */
    int32_t site_count;
    int64_t surface_offset;
    double *boundary_fluxes; /* of the frame's state; NULL if frames have no surfaces */
    ff_job single;           /* for one field at a time, once one has been asked for */
} ff_frames;

/* Before the back end opens: tells the space how large a frame is, and whether it needs gradients. */
ff_status frames_measure(ff_frames *self, ff_space *space, ff_error *error);

/* Also sets up the monitors' time averages. */
ff_status frames_create(ff_frames *self, ff_space *space, ff_monitors *monitors, ff_error *error);

/* As solver_frame_begin. */
ff_status frames_send(ff_frames *self, ff_stepper *stepper, int slot, ff_error *error);

/* As solver_get_field. */
ff_status frames_get_field(ff_frames *self, ff_stepper *stepper, int field, double *values, ff_error *error);
