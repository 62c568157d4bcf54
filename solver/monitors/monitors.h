/* The monitors of a run. They reduce the state where it lives to exact sums and minima, which travel to the
 * host in the step's record and are rounded only there. */
#pragma once

#include "solver/monitors/sums.h"
#include "solver/monitors/time_average.h"

typedef struct ff_monitors ff_monitors;
typedef struct ff_monitor_instance ff_monitor_instance;

/* One step's results, as a monitor sees them. */
typedef struct {
    double dt;
    double withdrawn; /* by pumps, after the step's total was taken */
    const ff_exact *reductions, *sums;
    const ff_least *leasts;
} ff_outcome;

/* A type of monitor. All but `create` may be NULL. */
typedef struct {
    /* Names its columns, and says how many sums and minima and how much scratch it needs. */
    ff_status (*create)(ff_monitors *set, ff_monitor_instance *instance, ff_error *error);
    /* On the host, before a step that ends at `time`, if the monitor is live. */
    ff_status (*refresh)(ff_monitors *set, ff_monitor_instance *instance, double time, ff_error *error);
    /* Changes the state that the step has made, before any monitor looks at it. */
    ff_status (*act)(ff_monitors *set, const ff_monitor_instance *instance, const ff_stage *stage,
                     ff_error *error);
    /* Queues reductions of the monitor's job, which has run. Fails as the reduction library does. */
    ff_status (*reduce)(ff_monitors *set, const ff_monitor_instance *instance, ff_exact *sums,
                        ff_least *leasts);
    void (*report)(const ff_monitors *set, const ff_monitor_instance *instance, const ff_outcome *outcome,
                   double *columns);
    ff_status (*table)(ff_monitors *set, ff_monitor_instance *instance, ff_error *error);
} ff_monitor_methods;

extern const ff_monitor_methods ff_probe_monitor, ff_flux_monitor, ff_integral_monitor, ff_average_monitor,
    ff_force_monitor, ff_error_monitor, ff_line_monitor, ff_links_monitor, ff_budget_monitor,
    ff_residual_monitor;

/* A monitor at work. */
struct ff_monitor_instance {
    const ff_monitor_methods *type;
    const ff_monitor *monitor; /* NULL for the budget and the residuals */
    int first_column, first_sum, first_least;
    int sum_count, least_count;
    int first_list, list_count; /* that it has added to the set's; their sums are its columns */
    int64_t scratch_doubles;
    bool live, needs_boundary_fluxes;
    ff_job job; /* run after each step if it has items and `reduce` exists; its `out` is the scratch */
    double *scalars[7]; /* of the restart scalars */
    const uint8_t *mask;
    void *own; /* on the host; freed with the monitor */
};

typedef FF_LIST(char *) ff_names;

struct ff_monitors {
    ff_space *space;
    FF_LIST(ff_monitor_instance) instances; /* a budget, the problem's monitors, a steady run's residuals */
    int residual_columns;                   /* the last ones */
    int first_link_least;
    ff_names columns;
    FF_LIST(ff_probe) probes;
    ff_job probe_job;
    ff_list_sums lists;
    ff_job integral_job;          /* that the integrals over small regions share */
    int32_t *position;            /* while they are made: see monitors_find_cell */
    ff_time_average time_average; /* set up with the frames */
    double *scratch;
    bool live;

    ff_names table_names;
    FF_LIST(double) table_values;
};

/* Also sets the monitors' part of the space's `step_end`, and its stage's `boundary_fluxes`. */
ff_status monitors_create(ff_monitors *set, ff_space *space, ff_error *error);
ff_status monitors_refresh(ff_monitors *set, double time, ff_error *error);

/* Queued after a step's last stage, or after an evaluation. An evaluation while the controller is not halted
 * counts as the end of an implicit step that stands. */
ff_status monitors_measure(ff_monitors *set, const ff_stage *stage, ff_error *error);
void monitors_report(const ff_monitors *set, ff_record *record, double *columns);

/* A force monitor's table shows the stage's `boundary_fluxes`, so an evaluation must come first. */
ff_status monitors_table(ff_monitors *set, int monitor, ff_monitor_table *table, ff_error *error);
void monitors_destroy(ff_monitors *set);

/* The volume that pumps with nowhere to deliver it took in a step. */
double links_withdrawn(const ff_monitors *set, ff_record *record);

/* For the types of monitor. */

/* The index in the space's order of one of the mesh's own cells. */
ff_status monitors_find_cell(ff_monitors *set, int32_t cell, int32_t *index, ff_error *error);

/* A `report` whose columns are the values that its job left in its slots. */
void monitor_report_slots(const ff_monitors *set, const ff_monitor_instance *instance,
                          const ff_outcome *outcome, double *columns);

ff_status names_add(ff_names *names, ff_error *error, const char *format, ...) FF_PRINTF(3);

/* Names a field's components: "density", or "velocity_x" and so on, after `prefix` and a dot if there is one.
 */
ff_status names_add_field(ff_names *names, const char *prefix, const ff_field *field, int dimension,
                          ff_error *error);

/* Whether probes and averages report it: the standard fields, and those that the frames hold. */
bool field_is_monitored(const ff_problem *problem, int field);

/* Makes the monitor's job fill one row of `spacing` doubles with the cells' volumes, and one with each
 * component of each wanted field times the volume. Gives the number of rows. */
ff_status monitor_weighted_rows(ff_monitors *set, ff_monitor_instance *instance,
                                bool (*wanted)(const ff_problem *, int), int64_t spacing, int *rows,
                                ff_error *error);

/* A `reduce` that sums the first `sum_count` rows of the job's output under the monitor's mask. */
ff_status monitor_sum_rows(ff_monitors *set, const ff_monitor_instance *instance, ff_exact *sums,
                           ff_least *leasts);
