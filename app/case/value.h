/* The deck's values and regions as the solver's ff_value. The case owns them. */
#pragma once

#include "app/case/steps.h"

enum { FF_POINTS_WORTH_THREADS = 20000 };

typedef ff_status ff_evaluate(const ff_value *value, const ff_points *points, double time, double *out,
                              ff_error *error);

/* `allowed` is a set of variables; a table needs time among them. */
ff_status value_read(ff_case *loaded, ff_node *node, unsigned allowed, const ff_value **value,
                     ff_error *error);

/* A value that is not 0 inside, and has a `judge`. */
ff_status region_read(ff_case *loaded, ff_node *node, unsigned allowed, const ff_value **region,
                      ff_error *error);

/* Reads those of the section's `inputs` that it gives. */
ff_status prescribed_read(const ff_section *section, ff_case *loaded, unsigned allowed, ff_prescribed *given,
                          ff_error *error);

ff_status value_make(ff_case *loaded, const ff_node *node, ff_evaluate *evaluate, void *context,
                     ff_value **value, ff_error *error);

/* The key that would read the file whose bare name the node holds, as "raster"; NULL if it holds none. */
const char *value_form_of_file(const ff_node *node);

/* The solver checks signs too, but does not know the line of a table's file. Passes any other value. */
ff_status value_check_table(const ff_value *value, ff_sign sign, ff_error *error);

typedef struct {
    const ff_value *where, *amount;
    bool adds;
} ff_patch;

/* `value` is the base, and becomes the whole. */
ff_status value_with_patches(ff_case *loaded, const ff_node *node, const ff_patch *patches, int count,
                             const ff_value **value, ff_error *error);

/* The forms that hold no others. A section has been checked. */
ff_status region_read_named(ff_case *loaded, ff_node *node, ff_value **made, ff_error *error);
ff_status value_read_formula(ff_case *loaded, const ff_node *node, unsigned allowed, const ff_value **value,
                             ff_error *error);
ff_status value_read_mesh_height(ff_case *loaded, const ff_node *node, const ff_value **value,
                                 ff_error *error);
ff_status value_read_table(const ff_section *section, ff_case *loaded, const ff_value **value,
                           ff_error *error);

ff_status value_read_attribute(const ff_section *section, ff_case *loaded, const ff_value **value,
                               ff_error *error);

/* What the node is a value of, or a part of one; an input of no name and unit if it is none. */
const ff_input_info *value_quantity(const ff_node *node);

/* Rain from rasters in time. Leaves `value` NULL if the section names one plain raster, or its tiles. */
ff_status value_read_stack(const ff_section *section, ff_case *loaded, unsigned allowed,
                           const ff_value **value, ff_error *error);

/* From the section's other keys and the file that `key` names. */
ff_status value_read_raster(const ff_section *section, const char *key, ff_case *loaded,
                            const ff_value **value, ff_error *error);
