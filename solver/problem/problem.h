/* What to solve. The solver borrows a problem, and its mesh, for as long as it lives. */
#pragma once

#include "mesh/point_tree.h"
#include "solver/physics/settings.h"

FF_BEGIN_C

/* Places at which a value is wanted: centroids of cells or of faces. */
typedef struct {
    int32_t count;
    const double (*at)[3];
    const int32_t *cell; /* the cell of each place; for a face its owner */
    bool are_pixels; /* of terrain below the cell: each stands for itself, and gets NaN where a map has a gap
                      */
} ff_points;

/* Linear in time between its rows, and held past its ends. Times ascend. */
typedef struct {
    int32_t count;
    const double *time, *value;
} ff_table;

double table_interpolate(const ff_table *table, double time);

/* The pixels on which a value changes; all 0 if it has none. */
typedef struct {
    double corner[2], step[2];
} ff_grain;

/* The ascending times at which a value changes. It has its new value at each, and is constant in between. */
typedef struct {
    int32_t count;
    const double *time;
    const bool
        *needs_check; /* [count] what begins then may be flawed, so it is tried before the first step */
    double end;       /* of the run: nothing later is tried */
} ff_jumps;

/* Samples are sure to meet a pulse that lasts for one such span. A formula lists its briefer ones. */
enum { FF_SPANS_OF_RUN = 1000 };

typedef struct {
    int32_t count;
    const double *time;  /* within each; they ascend */
    const double *width; /* how long each lasts, or down to a quarter of that */

    /* Those that come to each place at another time: the width of the briefest or else 0, and when any may
     * come. */
    struct {
        double width, from, until;
    } roaming;
} ff_pulses;

/* A number that may vary in space and time. The solver checks that it is finite and has the right sign. */
typedef struct ff_value {
    const char *origin;    /* "deck.yaml:14:3: initial.density", for messages */
    const ff_table *table; /* if set, the value is this table everywhere, and is read on the device */
    const ff_jumps *jumps; /* of a source, or NULL: the host evaluates it only at those */
    bool varies_in_time;   /* other than by those two: the host must evaluate it at each step */
    bool same_everywhere;  /* known to be */
    bool is_constant;      /* in time too, with this value: */
    double constant;
    ff_pulses pulses;
    ff_grain grain;
    double narrowest; /* the width of its narrowest outline; 0 if it has none */
    int part_count;
    const struct ff_value *const
        *parts; /* that `evaluate` combines: their tables' rows and pulses count too */
    /* Called from one thread at a time. */
    ff_status (*evaluate)(const struct ff_value *value, const ff_points *points, double time, double *out,
                          ff_error *error);
    /* Of a region: what is sure of the points in a box that also holds the centres of their cells. */
    ff_verdict (*judge)(const struct ff_value *value, const ff_bounds *box, double time);
    void *context;
} ff_value;

/* Some of this rank's cells, its halo's too, ascending. */
typedef struct {
    int32_t count;
    int32_t *cells;
    double *areas; /* of a region on pixels: how much of it each cell's water would cover; else NULL */
} ff_region;

/* NULL where an input is not given. A vector is given with one value for each of the mesh's axes. */
typedef struct {
    const ff_value *of[FF_INPUT_COUNT];
} ff_prescribed;

typedef struct {
    int type;     /* a row of the model's boundary_types */
    double until; /* the next condition holds from this time on; INFINITY for the last */
    ff_prescribed given;
    bool is_static;     /* a level of water is that of its surface, and not of still water */
    ff_table rating;    /* discharge by level, which stands in the place of time */
    const char *origin; /* of that, as in ff_value */
} ff_condition;

typedef struct {
    const char *name;
    int condition_count;
    const ff_condition *conditions;
} ff_boundary;

/* Added to the first state in the cells of a region. */
typedef struct {
    ff_input input; /* FF_INPUT_RATE in mm per hour, or FF_INPUT_DISCHARGE in m3/s spread over the region */
    const ff_value *value;
    const ff_region *where; /* NULL for everywhere */
} ff_source;

typedef enum {
    FF_MONITOR_PROBE,
    FF_MONITOR_FLUX,
    FF_MONITOR_INTEGRAL,
    FF_MONITOR_AVERAGE,
    FF_MONITOR_FORCE,
    FF_MONITOR_ERROR,
    FF_MONITOR_LINE /* a deck's `flux` with a line */
} ff_monitor_type;

typedef struct {
    double density, velocity[3], pressure, area, length, origin[3];
    double lift[3]; /* its part square to the velocity is the direction of lift */
} ff_force_reference;

typedef struct {
    const char *name;
    const char *origin; /* as in ff_value */
    ff_monitor_type type;
    int32_t cell;           /* probe */
    ff_spot spot;           /* probe, with terrain below the cell */
    int32_t crossing_count; /* line: those whose faces' owners are this rank's */
    ff_crossing *crossings;
    int boundary_count;           /* flux, force */
    const int *boundaries;        /* flux, force: indices into the problem's boundaries */
    const ff_region *where;       /* integral: NULL for everywhere */
    bool along[3];                /* average: the axes of the mesh's grid to average over */
    ff_force_reference reference; /* force */
    int field, component;         /* error: a row of the model's fields, not from_gradient; a vector's axis */
    const ff_value *exact;        /* error */
} ff_monitor;

/* The faces that lines cross, among those of this rank's mesh. */
typedef struct {
    int32_t count;
    int32_t *of_face; /* [face] a gate or -1; NULL without any line */
    double (*values)[FF_GATE_VALUES];
} ff_gates;

/* A cell of a link's end, by its number in the whole mesh. */
typedef struct {
    int32_t link, end, cell;
    double area; /* 0 for a gauge: a cell around those that give and take, whose level alone counts */
} ff_link_cell;

typedef struct {
    const char *name;
    ff_link link;
    const ff_value *discharge; /* of a pump */
} ff_structure;

/* How a steady run keeps what a sealed room holds, which local time steps alone would not. */
typedef enum {
    FF_KEEP_NOTHING,
    FF_KEEP_BY_SCALING,     /* of the whole state, back to its first total */
    FF_KEEP_BY_COMMON_STEP, /* of all cells */
} ff_keeping;

typedef struct {
    const ff_model *model;
    const ff_mesh *mesh;
    int refinements; /* that the mesh has had */
    bool restarts;   /* from another run's state, in place of `initial` */
    ff_constants constants;
    ff_prescribed materials;
    const struct ff_subgrid *subgrid; /* terrain below the cell, or NULL */
    ff_prescribed initial;
    ff_numerics numerics;
    double fixed_dt; /* 0 to follow numerics.cfl */
    double end;      /* of the run; INFINITY if it has none */
    bool steady, implicit;
    bool multirate;    /* a flood with local time steps: see solver/kernels/multirate.h */
    bool times_pixels; /* a map shows when the pixels below the cells were wet */
    ff_keeping keeping;
    bool is_insulated; /* it is scaled, and no heat can leave it: so whatever drives it warms it for ever */

    int boundary_count;
    const ff_boundary *boundaries;
    const int32_t *boundary_of_face; /* [the mesh's boundary faces] an index into boundaries */

    int source_count;
    int32_t corner_count;
    const ff_source *sources;
    const ff_value *wind[2]; /* NULL without any */
    const ff_value *soil[3]; /* conductivity, suction and deficit; or rate and initial */
    ff_gates gates;
    double *bed;        /* [cell], sampled once; NULL if it is level, or below the cell */
    ff_corner *corners; /* see solver/problem/corners.h */
    int weir_count, link_count;
    const ff_monitor *weirs; /* each is a line */
    const ff_structure *links;
    const ff_link_cell *link_cells; /* of all ranks, where the links' `first` lead */
    int monitor_count;
    const ff_monitor *monitors;
    const ff_monitor *lifting; /* the force monitor whose vortex the far fields feel; or NULL */
    int field_count, averaged_count;
    const int *fields;         /* rows of the model's fields that a frame holds */
    const int *averaged;       /* likewise those with time averages; none is from_gradient */
    double average_from;       /* the time at which they begin */
    bool shows_surfaces;       /* frames have the values on the boundaries */
    ff_force_reference stream; /* for their coefficients where no monitor has a reference; or all 0 */

    struct ff_slab_list *slabs; /* once problem_slabs has found them */
    FF_LIST(void *) owned;
} ff_problem;

/* Zeroed memory that lasts until problem_destroy, which frees nothing else. */
void *problem_allocate(ff_problem *problem, size_t bytes, ff_error *error);
void problem_destroy(ff_problem *problem);
#define PROBLEM_NEW(problem, pointer, count, error)                                                          \
    (((pointer) = problem_allocate(problem, (size_t)(count) * sizeof(__typeof__(*(pointer))), error))        \
         ? FF_OK                                                                                             \
         : FF_SYSTEM_FAILED)

typedef struct {
    double density, velocity[3], pressure, temperature, viscosity;
} ff_free_stream;

/* The uniform state that `given` describes at one point and time 0, for reference values. */
typedef ff_status ff_free_stream_hook(const ff_problem *problem, const ff_prescribed *given,
                                      const ff_points *slot, ff_free_stream *state, ff_error *error);

/* Collective. Sets `keeping`: see sealed_rooms.h. `reached` has a false for each cell. */
typedef ff_status ff_sealed_rooms_hook(ff_problem *problem, bool *reached, ff_error *error);

typedef struct ff_problem_hooks {
    ff_free_stream_hook *free_stream;        /* if the model has forces */
    ff_sealed_rooms_hook *plan_sealed_rooms; /* if it has a total that local steps must keep */
} ff_problem_hooks;

static inline bool problem_has_weir_on(const ff_problem *problem, int32_t face)
{
    const ff_gates *gates = &problem->gates;
    return gates->of_face && gates->of_face[face] >= 0 &&
           gates->values[gates->of_face[face]][FF_GATE_IS_WEIR] > 0;
}

double speed_of(const double velocity[3]);

/* Whether no mass ever crosses this boundary, or any of the problem's. */
bool boundary_is_closed(const ff_model *model, const ff_boundary *boundary);
bool problem_is_closed(const ff_problem *problem);

/* Whether the gas ever sticks to it. */
bool boundary_has_no_slip(const ff_model *model, const ff_boundary *boundary);

/* Whether the run uses local time stepping, which does not conserve. */
bool problem_steps_locally(const ff_problem *problem);

bool problem_has_initial_state(const ff_problem *problem);
bool problem_has_unlimited_slopes(const ff_problem *problem);

/* Whether the flux needs to know where the strong shocks are. */
bool problem_senses_shocks(const ff_problem *problem);

/* Whether forward Euler meets fluxes that damp waves less than it amplifies them. */
bool problem_euler_amplifies(const ff_problem *problem);

/* The Courant number up to which the scheme needs no watching. */
double problem_safe_cfl(const ff_problem *problem);

/* Whether a steady run has low-Mach preconditioning: see solver/models/gas/preconditioning.h. */
bool problem_is_preconditioned(const ff_problem *problem);

FF_END_C
