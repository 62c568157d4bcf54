/* What a solver is asked and gives back, beside its problem and its frames. */
#pragma once

#include "solver/problem/problem.h"

typedef struct {
    const char *backend; /* "auto", "cuda", "cpu" or "reference" */
    int threads;         /* 0 for as many as help */
    int frame_slots;     /* frames that can be on their way out at once; may be 0 */
} ff_solver_options;

/* One line of the history. */
typedef struct {
    int64_t step;
    double time, dt, residual;
    int32_t limiting_cell; /* -1 in row 0 */
    double total;
    const double *columns;
} ff_row;

/* The solver owns the rows until its next call. */
typedef struct {
    int count;
    const ff_row *rows;
} ff_rows;

enum { FF_MAX_RESTART_SCALARS = 24 };

/* Numbers that a restart must bring back, such as running sums. Each part of the solver adds its own by name.
 */
typedef struct {
    int count;
    ff_variable_name names[FF_MAX_RESTART_SCALARS];
    double values[FF_MAX_RESTART_SCALARS];
} ff_restart_scalars;

/* The one of that name, which is added as 0 if it is new. */
double *restart_scalar(ff_restart_scalars *scalars, const char *format, ...) FF_PRINTF(2);

/* An array of one number a cell that a restart must bring back: see space_keep. */
typedef struct {
    char name[48];
    double *row;    /* where the back end computes */
    bool is_record; /* of the whole run, so that none can go on without it */
} ff_kept_array;

/* Time averages in a checkpoint: how their kept arrays' names begin, and their restart scalar. */
#define FF_AVERAGE_MEAN_OF "mean_of_"
#define FF_AVERAGE_SQUARES_OF "squares_of_"
#define FF_AVERAGE_FROM "average_from"

/* What, beside the state, a run needs to go on with the same bits. */
typedef struct {
    int64_t step;
    double time;
    double stable_dt;      /* the next step's limit, before the CFL number */
    int64_t limiting_cell; /* where that limit is */
    ff_restart_scalars scalars;
    bool spoilt; /* unstable steps led here, so nothing should go on from this state */
} ff_position;

/* What lies beyond the faces of an `outflow` of water. */
typedef struct {
    int32_t seas, brinks, rises, slopes;
    double least_slope, greatest_slope;
} ff_outflow_survey;

typedef struct {
    double step;      /* from which on it stays as it is; 0 if nothing ever changes */
    char origin[256]; /* the value or the boundary, for messages */
} ff_change;

/* Named columns of numbers, owned by the solver until its next call. */
typedef struct {
    int column_count;
    const char *const *names;
    int64_t row_count;
    const double *values; /* [row][column] */
} ff_monitor_table;

/* How the bed differs from that of a saved state. */
typedef struct {
    int64_t cells;
    double volume; /* that the water gains by keeping its level */
} ff_bed_change;
