/* What a model declares of itself, and the choices that all models share. The deck is checked against these.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "reduce/portable.h"

FF_BEGIN_C

/* A quantity that the user prescribes. A vector takes three numbers in a row. */
typedef enum {
    FF_INPUT_DENSITY,
    FF_INPUT_PRESSURE,
    FF_INPUT_TEMPERATURE,
    FF_INPUT_VELOCITY,
    FF_INPUT_MACH = FF_INPUT_VELOCITY + 3,
    FF_INPUT_ANGLE_OF_ATTACK,
    FF_INPUT_TOTAL_PRESSURE,
    FF_INPUT_TOTAL_TEMPERATURE,
    FF_INPUT_DIRECTION,
    FF_INPUT_BODY_FORCE = FF_INPUT_DIRECTION + 3,
    FF_INPUT_DEPTH = FF_INPUT_BODY_FORCE + 3,
    FF_INPUT_LEVEL,
    FF_INPUT_DISCHARGE,
    FF_INPUT_BED,
    FF_INPUT_MANNING,
    FF_INPUT_SLOPE,
    FF_INPUT_RATE,
    FF_INPUT_CONCENTRATION,
    FF_INPUT_DIFFUSIVITY,
    FF_INPUT_HEAT_FLUX,
    FF_INPUT_VISCOSITY_RATIO,
    FF_INPUT_TURBULENCE_INTENSITY,
    FF_INPUT_FROM_VORTEX, /* on a far field; the deck's `circulation` gives it */
    FF_INPUT_COUNT = FF_INPUT_FROM_VORTEX + 3
} ff_input;

/* A set of inputs; a vector is in it by its first number. */
typedef uint32_t ff_input_set;
#define FF_BIT(index) (UINT32_C(1) << (index))
#define FF_SET(input) FF_BIT(FF_INPUT_##input)

/* They may be left out, and only a model whose `initial` takes them takes them on a boundary. */
#define FF_TURBULENCE_INPUTS (FF_SET(VISCOSITY_RATIO) | FF_SET(TURBULENCE_INTENSITY))

typedef enum { FF_ANY_SIGN, FF_NOT_NEGATIVE, FF_POSITIVE } ff_sign;

typedef struct {
    const char *name; /* NULL for a vector's second and third numbers */
    bool vector;
    ff_sign sign;
    const char *help; /* NULL if no key has its name */
    const char *unit; /* that files are converted to; NULL if any will do */
} ff_input_info;

extern const ff_input_info ff_inputs[FF_INPUT_COUNT];

/* Every list below ends with a row whose name is NULL. A choice is passed on as its row's index. */
typedef struct {
    const char *name;
    const char *help;
} ff_choice;

typedef enum {
    FF_LIMITER_NONE,
    FF_LIMITER_BARTH_JESPERSEN,
    FF_LIMITER_VENKATAKRISHNAN,
    FF_LIMITER_COUNT
} ff_limiter;
typedef enum {
    FF_INTEGRATOR_EULER,
    FF_INTEGRATOR_HANCOCK,
    FF_INTEGRATOR_RK2,
    FF_INTEGRATOR_RK3,
    FF_INTEGRATOR_MULTISTAGE,
    FF_INTEGRATOR_BDF2
} ff_integrator;
typedef enum { FF_STEADY_IMPLICIT, FF_STEADY_EXPLICIT } ff_steady_method;
typedef enum { FF_REDUCE_ORDERED, FF_REDUCE_THRUST, FF_REDUCE_ATOMIC } ff_reduce_method;

typedef enum { FF_DOUBLE_PRECISION, FF_SINGLE_PRECISION } ff_precision;

extern const ff_choice ff_precisions[], ff_limiters[], ff_integrators[], ff_reduce_methods[],
    ff_steady_methods[];

typedef struct {
    const char *name;
    const char *help;
    ff_input_set allowed, required;
    bool takes_state;       /* `allowed` is a whole state, as in `initial`, which supplies what is left out */
    bool takes_temperature; /* `initial` supplies that alone */
    bool closed;            /* no mass crosses it */
    bool zero_gradient; /* waves that come in get the state inside, so slopes beside it can feed on themselves
                         */
    bool no_slip;
    bool extrapolates; /* a cell beside it keeps the slope of its terrain, with no neighbour to bound that by
                        */
} ff_boundary_type;

/* What a map shows on the pixels below a cell. From FF_SHOWS_ARRIVAL on, the cell must note when each was
 * wet. */
typedef enum {
    FF_SHOWS_CELL_IF_WET,
    FF_SHOWS_LOSS, /* the cell's value where there was water or rain */
    FF_SHOWS_GROUND,
    FF_SHOWS_DEPTH,
    FF_SHOWS_LEVEL,
    FF_SHOWS_SPEED,
    FF_SHOWS_DISCHARGE,
    FF_SHOWS_ARRIVAL,
    FF_SHOWS_PEAK_TIME,
    FF_SHOWS_DURATION
} ff_pixel_showing;

typedef struct {
    const char *name;
    bool vector;
    bool standard;      /* written unless output.fields says otherwise */
    bool integrated;    /* by the integral monitor */
    bool from_gradient; /* so only frames have it, and no monitor */
    bool is_step;       /* the cell's stable step, which is such a one, and the same for every model */
    bool is_record;     /* it needs a flood's further records */
    bool at_peak;       /* its map goes by the greatest depth, and not by the present one */
    ff_pixel_showing on_pixels;
    const char *help;
    const char
        *shown_by; /* a map is blank where this variable and the first are at most the model's `trace` */
} ff_field;

/* A conservation law, whose residual a steady run follows. They are listed in the order of the states. */
typedef struct {
    const char *name;
    bool vector;
    bool circulates; /* where nothing comes in or goes out, what the flow carries round is still its scale */
} ff_equation;

/* Mass, momentum and energy. Any that follow are a turbulence model's. */
enum { FF_FLOW_EQUATIONS = 3 };

/* What a model keeps for each cell: its conserved variables, its auxiliary fields, and what its hooks save.
 */
typedef struct {
    const char *name;
    bool vector;
} ff_variable;

typedef struct {
    int order;
    int flux; /* a row of the model's fluxes */
    ff_limiter limiter;
    double smoothing;
    ff_integrator integrator;
    double cfl;
    ff_reduce_method reduce;
    ff_precision precision;
    bool low_mach; /* gas: scale the upwind damping with the Mach number; when steady, precondition */
} ff_numerics;

FF_INLINE bool has_one_stage(const ff_numerics *numerics)
{
    return numerics->integrator == FF_INTEGRATOR_EULER || numerics->integrator == FF_INTEGRATOR_HANCOCK;
}

/* A model's own faults follow these. */
enum { FF_FAULT_NONE, FF_FAULT_STALLED, FF_FAULT_UNSTABLE, FF_FAULT_NOT_FINITE };

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there are few, so fields go by subject */
typedef struct {
    const char *name;
    const char *help;
    const char
        *variant; /* of a model that a deck gets under another's name: that of its kernels and checkpoints */
    const char *closes; /* of a turbulence model: the name of the model that it is chosen for */
    const char *keys;   /* which it takes, of the deck's keys that only some models do */
    int most_dimensions;
    ff_input_set initial;   /* what `initial` may give */
    ff_input_set materials; /* what `model` may give that varies in space */
    const ff_choice *fluxes;
    const ff_boundary_type *boundary_types;
    const ff_field *fields;
    const ff_equation *equations;
    const ff_variable *variables;
    const char *total;           /* the history's name for the conserved total */
    const char *const *faults;   /* how a state can be wrong, by the model's code for it */
    ff_input_set face_materials; /* the materials that are kept for faces; the others are kept for cells */
    bool viscous;
    bool staggered;               /* it keeps velocities on faces, and a forward step of it is stable */
    bool predicts;                /* it takes `integrator: hancock` */
    bool steps_locally;           /* a steady run may use local time stepping */
    bool starts_empty;            /* with no initial values, its cells hold nothing */
    bool has_budget;              /* the history tells what has come in and gone out of the total */
    bool has_forces;              /* its boundary fluxes of momentum and energy are the physical ones */
    double trace;                 /* of the first variable: no more than this counts as none */
    ff_numerics unsteady, steady; /* defaults */
    /* Sets of the fluxes' rows: those with which low_mach preconditions a steady run, those that need a shock
     * sensor, and those that break down sooner than the default. */
    uint32_t preconditioned_fluxes, sensing_fluxes, fragile_fluxes;
    const struct ff_problem_hooks *problem_hooks; /* see solver/problem/problem.h; may be NULL */
    const struct ff_space_hooks *space_hooks;     /* see solver/space/space.h; may be NULL */
} ff_model;

FF_INLINE const char *model_identity(const ff_model *model)
{
    return model->variant ? model->variant : model->name;
}

/* The arrays of a saved state: a vector has one for each axis. Past the last, a name is empty and an index
 * -1. */
typedef struct {
    char text[32];
} ff_variable_name;

ff_variable_name model_variable_name(const ff_model *model, int dimension, int index);
int model_count_variables(const ff_model *model, int dimension);
int model_find_variable(const ff_model *model, int dimension, const char *name);

/* What a boundary of that type takes in this model. */
ff_input_set model_boundary_inputs(const ff_model *model, const ff_boundary_type *type);

/* Whether `source`, which may be NULL, has a variable of the same name for each that the model conserves,
 * turbulence aside. */
bool model_can_start_from(const ff_model *model, const ff_model *source);

/* For the tables of a model's declaration. */
#define FF_CHOICE(word, text) {#word, text},
#define FF_ROW(word, text, ...) {.name = #word, .help = text, __VA_ARGS__},
#define FF_COMMON_FIELDS(ROW)                                                                                \
    ROW(stable_step, "s, the step that this cell alone would allow", .from_gradient = true, .is_step = true)
#define FF_COMMON_FAULTS                                                                                     \
    [FF_FAULT_STALLED] = "the time step has collapsed",                                                      \
    [FF_FAULT_UNSTABLE] = "oscillations grow; the step is set",                                              \
    [FF_FAULT_NOT_FINITE] = "a value that is not finite"
#define FF_SECOND_ORDER(flux_code, limiter_name, ...)                                                        \
    {                                                                                                        \
        .order = 2, .flux = (flux_code), .limiter = FF_LIMITER_##limiter_name, __VA_ARGS__                   \
    }

FF_END_C
