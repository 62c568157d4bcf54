#include "app/run/schedule.h"

#include <float.h>
#include <math.h>

#include "app/run/convergence.h"

bool schedule_same_time(const ff_schedule *schedule, double a, double b)
{
    return fabs(a - b) <= 1e-9 * schedule->interval + 4 * DBL_EPSILON * fabs(a);
}

static double next_frame_time(const ff_schedule *schedule)
{
    double time = schedule->next_mark * schedule->interval, end = schedule->stop.end;
    if (schedule->interval == 0 || time > end || schedule_same_time(schedule, time, end))
        return end;
    return schedule_same_time(schedule, time, schedule->pause) ? schedule->pause : time;
}

ff_schedule schedule_create(const ff_case *loaded, ff_position position, bool has_frame)
{
    double interval = loaded->output.interval;
    ff_schedule schedule = {loaded->stop,
                            loaded->problem.steady,
                            interval > 0 ? 0 : loaded->output.every,
                            interval,
                            0,
                            convergence_period(&loaded->problem),
                            INFINITY};
    if (interval == 0)
        return schedule;
    schedule.next_mark = round(position.time / interval);
    double nearest = schedule.next_mark * interval;
    if (nearest <= position.time || (has_frame && schedule_same_time(&schedule, nearest, position.time)))
        schedule.next_mark++;
    return schedule;
}

static int64_t stop_at_multiple(int64_t last, int64_t step, int64_t period)
{
    int64_t ahead = period > 0 ? period - step % period : INT64_MAX;
    return ahead < last - step ? step + ahead : last;
}

ff_target schedule_target(const ff_schedule *schedule, ff_position position)
{
    int64_t last = stop_at_multiple(schedule->stop.steps, position.step, schedule->every);
    if (schedule->steady)
        last = stop_at_multiple(last, position.step, schedule->period);
    return (ff_target){last, fmin(next_frame_time(schedule), schedule->pause)};
}

bool schedule_pass(ff_schedule *schedule, ff_position position)
{
    bool timed = position.time >= next_frame_time(schedule);
    schedule->next_mark += timed;
    return timed || (schedule->every > 0 && position.step % schedule->every == 0);
}

bool schedule_is_over(const ff_schedule *schedule, ff_position position)
{
    return position.step >= schedule->stop.steps || position.time >= schedule->stop.end;
}

double schedule_steps_left(const ff_schedule *schedule, ff_position position, double dt)
{
    const ff_stop *stop = &schedule->stop;
    double by_count = stop->steps == INT64_MAX ? INFINITY : (double)(stop->steps - position.step);
    double by_time = ceil((stop->end - position.time) / dt - 1e-9);
    return schedule->steady || !(by_time < by_count) ? by_count : by_time;
}

double schedule_frames_left(const ff_schedule *schedule, ff_position position, double dt)
{
    if (schedule->every > 0)
        return ceil(schedule_steps_left(schedule, position, dt) / (double)schedule->every);
    if (schedule->interval == 0)
        return 1;
    double steps = (double)(schedule->stop.steps - position.step);
    double span = fmin(schedule->stop.end - position.time, steps * dt);
    return fmin(ceil(span / schedule->interval - 1e-9), steps);
}
