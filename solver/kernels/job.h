/* Work on single cells or boundary faces, outside a stage: for frames and monitors. */
#pragma once

#include <stdbool.h>

#include <faceflux/reduce.h>

#include "solver/physics/settings.h"

enum { FF_FIELD_ONE = -1 }; /* a field that is 1 everywhere */

/* Some components of a field. Component c of the cell at `place` goes to
 * out[offset + place * pitch + (c - first) * spacing]. */
typedef struct {
    int32_t field, first, count, pitch;
    int64_t offset, spacing;
} ff_column;

typedef struct {
    int32_t cell, field, component, slot;
    bool has_spot;
    ff_spot spot;
} ff_probe;

/* One cell of a link's end. */
typedef struct {
    int32_t cell; /* in the space's order; FF_NO_MEMBER if it is another rank's */
    int32_t link, end;
    int32_t next;       /* the next member in the same cell, or FF_NO_MEMBER */
    bool is_first;      /* of those */
    double area, share; /* the share of the cell's water that this end may draw on */
    double *memory;     /* of a link's first: whether a pump runs, or a culvert's last discharge */
} ff_link_member;

enum { FF_NO_MEMBER = -1 };

/* What the ranks pool about each member, by taking the greatest: the first three after the step, the others
 * before. */
enum {
    FF_MEMBER_LEVEL,
    FF_MEMBER_WET_AREA,
    FF_MEMBER_VOLUME,
    FF_MEMBER_OLD_LEVEL,
    FF_MEMBER_OLD_WET_AREA,
    FF_MEMBER_MEMORY,
    FF_MEMBER_VALUES
};

typedef struct {
    const ff_link *links;
    const ff_location *wanted; /* [link] a pump's discharge */
    const ff_link_member *members;
    double *values; /* [member][value] */
    double *gains;  /* [member] in m3 */
} ff_links;

typedef struct {
    int32_t cell, count, entries[4]; /* 2 * corner + side */
} ff_cornered_cell;

/* A boundary face whose force is wanted. */
typedef struct {
    double area_normal[3]; /* out of the domain, so into the body */
    double arm[3];
    double area;
    int32_t number; /* among the boundary faces */
} ff_surface_face;

/* A boundary face whose values are shown. */
typedef struct {
    double normal[3];     /* into the gas */
    double downstream[3]; /* the unit vector in the face along the reference velocity, or 0 */
    double area;
    double ambient_pressure, dynamic_pressure; /* the second is 0 without a reference */
    int32_t number;                            /* among the boundary faces */
} ff_surface_site;

/* Where the array of each of those values starts, in rows. Friction is [site][3]. */
enum {
    FF_SITE_PRESSURE,
    FF_SITE_FRICTION,
    FF_SITE_TEMPERATURE = FF_SITE_FRICTION + 3,
    FF_SITE_HEAT_FLUX,
    FF_SITE_Y_PLUS,
    FF_SITE_CP,
    FF_SITE_CF,
    FF_SITE_ROWS
};

enum { FF_FORCE_PRESSURE = 0, FF_FORCE_FRICTION = 3, FF_FORCE_MOMENT = 6, FF_FORCE_ROWS = 9 };
enum { FF_ERROR_L1, FF_ERROR_L2, FF_ERROR_NEGATED, FF_ERROR_ROWS };

/* A cell's rows for the residuals: each state's imbalance without its sign and with it, each
 * equation's flux, sources and terms, and the wave flux: see solver/physics/residual_scales.h. */
#define FF_RESIDUAL_SIZE(state) (2 * (int64_t)(state))
#define FF_RESIDUAL_NET(state) (FF_RESIDUAL_SIZE(state) + 1)
#define FF_RESIDUAL_FLUX(states, equation) (2 * (int64_t)(states) + 3 * (int64_t)(equation))
#define FF_RESIDUAL_SOURCE(states, equation) (FF_RESIDUAL_FLUX(states, equation) + 1)
#define FF_RESIDUAL_TERMS(states, equation) (FF_RESIDUAL_FLUX(states, equation) + 2)
#define FF_RESIDUAL_WAVE_FLUX(states, equations) FF_RESIDUAL_FLUX(states, equations)
#define FF_RESIDUAL_ROWS(states, equations) (2 * (states) + 3 * (equations) + 1)

/* Squares: of two forward Euler changes in a row, of their difference, and of the first state. */
enum {
    FF_STABILITY_FIRST,
    FF_STABILITY_SECOND,
    FF_STABILITY_DIFFERENCE,
    FF_STABILITY_STATE,
    FF_STABILITY_ROWS
};

/* The rows of time averages: the time of each cell's last sample, and then these for each component. The
 * squares are the integral over time of the squared deviation from the mean. */
enum { FF_AVERAGE_MEAN, FF_AVERAGE_SQUARES, FF_AVERAGE_LAST, FF_AVERAGE_ROWS };

/* When the current state is sampled for them. */
typedef enum {
    FF_SAMPLE_BETWEEN_STEPS,
    FF_SAMPLE_IN_STEP,       /* an explicit one, which began with it */
    FF_SAMPLE_IN_EVALUATION, /* between steps, or at the end of an implicit one, which has made it */
    FF_SAMPLE_ON_RESUMING,   /* the means include it, but there is no last sample */
} ff_sampling;

typedef enum {
    FF_JOB_FIELDS,    /* per cell: the columns */
    FF_JOB_MEMBERS,   /* per listed cell: rows of the columns times its volume */
    FF_JOB_FLUXES,    /* per listed boundary face: the first `column_count` rows of its fluxes */
    FF_JOB_PROBES,    /* per probe: one value into its slot */
    FF_JOB_ERROR,     /* per cell: rows of the difference between the first column and `exact` */
    FF_JOB_FORCE,     /* per surface face: rows of force and moment */
    FF_JOB_SURFACE,   /* per surface site: its values, from `offset` on */
    FF_JOB_SPLIT,     /* per boundary face: rows of what came in and what went out */
    FF_JOB_STABILITY, /* per cell: the rows above */
    /* Per cell: the residual's rows. Then per surface face, in rows of their own: what crosses it, by
       equation. */
    FF_JOB_RESIDUAL,
    /* Per cell: brings the columns' time averages up to date. If there is an `out`, the means go there as in
       a frame, and the RMS a column's `spacing` further on. */
    FF_JOB_TIME_AVERAGE,
    FF_JOB_CORNERS,      /* per cornered cell: its row of the stage's `corner_sums` */
    FF_JOB_GATES,        /* per crossing: what the step's stages passed through its gate, with its sign */
    FF_JOB_LINK_LEVELS,  /* per member: its values */
    FF_JOB_LINK_FLOWS,   /* per link: its discharge into its slot, and its members' gains */
    FF_JOB_LINK_CHANGES, /* per member: the first in each cell changes that */
    FF_JOB_SPREAD_SPEED, /* per cell: the highest of its own and its neighbours' */
    FF_JOB_TIERS,        /* per cell, ghosts too: its tier, and its tile's */
} ff_job_kind;

typedef struct {
    const int32_t *start, *neighbours; /* of each own cell, across its faces */
    const double *from;
    bool gives_rate; /* the speed over the cell's size */
} ff_tier_pass;

/* Rows of `out` are `count` long. */
typedef struct {
    ff_job_kind kind;
    int32_t count;
    bool after_step; /* look at the state that the step has just made, not yet the current one */
    double *out;

    const ff_column *columns;
    int column_count;
    const int32_t *place; /* of each cell; NULL for its own index */
    bool by_volume;       /* multiply by the cell's volume */
    bool with_gradients;
    int slope_group, slope_run, slope_pitch; /* the layout of the stage's slopes */

    int step_field;             /* the model's field of the stable step, */
    const double *stable_steps; /* which is here if it is wanted */
    union {
        const void *members;
        const int32_t *listed;
        const ff_crossing *crossings;
    };
    ff_links links;
    ff_tier_pass tier_pass;
    const ff_corner *corners;
    const ff_cornered_cell *cornered;

    const ff_probe *probes;
    ff_least *slots;
    const double *exact;
    const ff_surface_face *surface;
    double ambient_pressure;
    double flow_length, cell_volume, face_area; /* for the residuals; the last two of a typical cell */
    double step_ratio;                          /* for stability: this step's length over the last one's */

    double *averages; /* [row][stride] */
    double average_from;
    ff_sampling sampling;

    const ff_surface_site *sites;
    const double *boundary_fluxes; /* as a stage leaves them; NULL if they are not known */
    int64_t offset;
    double missing;       /* a NaN, from the host so that it has the same bits everywhere */
    bool with_convection; /* the momentum that gas carries through a face counts as friction */
} ff_job;
