/* Where batches of steps must end: at frames, at looks at convergence, and at the end. */
#pragma once

#include "app/case/case.h"

typedef struct {
    ff_stop stop;
    bool steady;
    int64_t every;
    double interval;
    double next_mark; /* the next timed frame is at this many intervals */
    int period;       /* of a steady run's judgements */
    double pause;     /* a time at which the caller wants a step to end; or INFINITY */
} ff_schedule;

typedef struct {
    int64_t step;
    double time;
} ff_target;

/* `has_frame` tells whether there is a frame of the position already. */
ff_schedule schedule_create(const ff_case *loaded, ff_position position, bool has_frame);
ff_target schedule_target(const ff_schedule *schedule, ff_position position);

/* Whether no step should come between two times, as between 3 * 0.1 and 0.3. */
bool schedule_same_time(const ff_schedule *schedule, double a, double b);

/* Called once after each batch. Whether a frame is due. */
bool schedule_pass(ff_schedule *schedule, ff_position position);
bool schedule_is_over(const ff_schedule *schedule, ff_position position);

/* Estimates, from a time step that stays as it is; INFINITY or NaN if there is no telling. */
double schedule_steps_left(const ff_schedule *schedule, ff_position position, double dt);
double schedule_frames_left(const ff_schedule *schedule, ff_position position, double dt);
