/* The keys of `model` that only water has, and terrain below the cell. */
#include <math.h>

#include "app/case/extent.h"
#include "app/case/value.h"
#include "solver/problem/subgrid.h"

static const double earth_rotation = 7.2921e-5; /* rad/s */

static ff_status read_infiltration(const ff_section *model, ff_case *loaded, ff_error *error)
{
    static const char *const keys[][3] = {{"conductivity", "suction", "deficit"}, {"rate", "initial"}};
    ff_section section;
    int type;
    FF_TRY(section_child(model, "infiltration", "model.infiltration", &section, error));
    FF_TRY(section_type(&section, "type", NAMES_OF(schema_find(section.name, "type")->choices),
                        "infiltration", &type, error));
    FF_TRY(section_check(&section, error));
    loaded->problem.constants.soil = (ff_soil_type)(type + 1);
    for (int k = 0; k < 3 && keys[type][k]; k++)
        FF_TRY(value_read(loaded, section_find(&section, keys[type][k]), FF_IN_SPACE,
                          &loaded->problem.soil[k], error));
    if (loaded->problem.steady)
        return KEY_FAIL(section.node, error, "a soil fills in time, and this run is steady; give time.end");
    return FF_OK;
}

static ff_status read_eddy_viscosity(const ff_section *model, ff_constants *constants, ff_error *error)
{
    ff_section section;
    FF_TRY(section_child(model, "eddy_viscosity", "model.eddy_viscosity", &section, error));
    FF_TRY(section_check(&section, error));
    if (section.node->count == 0)
        return deck_expected(section.node, "a number in m2/s, or {smagorinsky: 0.2}", error);
    FF_TRY(section_number(&section, "constant", &constants->eddy_viscosity, error));
    return section_number(&section, "smagorinsky", &constants->smagorinsky, error);
}

static ff_status read_wind(ff_node *list, ff_case *loaded, ff_error *error)
{
    FF_TRY(deck_vector(&loaded->storage->deck, list, 2, error));
    FF_TRY(value_read(loaded, list->first, FF_IN_SPACE | FF_IN_TIME, &loaded->problem.wind[0], error));
    return value_read(loaded, list->first->next, FF_IN_SPACE | FF_IN_TIME, &loaded->problem.wind[1], error);
}

static ff_status find_latitude(const ff_node *node, ff_case *loaded, double *latitude, ff_error *error)
{
    const ff_maps *maps = &loaded->output.maps;
    ff_extent extent = case_extent(loaded);
    if (!maps->crs.wkt)
        return NODE_FAIL(node, error,
                         "the mesh has no coordinate system to tell its latitude; give `mesh.crs`, or write "
                         "{latitude: DEGREES}");
    NODE_TRY(node,
             maps->gis->find_latitude(&maps->crs, (extent.low[0] + extent.high[0]) / 2 - maps->offset[0],
                                      (extent.low[1] + extent.high[1]) / 2 - maps->offset[1], latitude,
                                      error),
             error);
    return case_describe_input(loaded, node, error, "the mesh's middle is at latitude %.2f", *latitude);
}

/* Rounding to a float removes the last bits, in which mathematics libraries differ. */
static ff_status read_coriolis(const ff_section *model, ff_case *loaded, ff_error *error)
{
    ff_node *node = section_find(model, "coriolis");
    double latitude = 0;
    bool wanted = false;
    ff_section section;
    if (node->kind == FF_NODE_MAP) {
        FF_TRY(section_child(model, "coriolis", "model.coriolis", &section, error));
        FF_TRY(section_check(&section, error));
        FF_TRY(section_number(&section, "latitude", &latitude, error));
    } else if (deck_boolean(node, &wanted, error) != FF_OK) {
        return deck_expected(node, "true, false or {latitude: DEGREES}", error);
    }
    FF_TRY(wanted ? find_latitude(node, loaded, &latitude, error) : FF_OK);
    loaded->problem.constants.coriolis = (float)(2 * earth_rotation * sin(latitude * (M_PI / 180)));
    return FF_OK;
}

ff_status read_water(const ff_section *model, ff_case *loaded, ff_error *error)
{
    ff_node *wind = section_find(model, "wind");
    FF_TRY(section_find(model, "infiltration") ? read_infiltration(model, loaded, error) : FF_OK);
    FF_TRY(section_find(model, "eddy_viscosity")
               ? read_eddy_viscosity(model, &loaded->problem.constants, error)
               : FF_OK);
    FF_TRY(wind ? read_wind(wind, loaded, error) : FF_OK);
    FF_TRY(section_number(model, "wind_drag", &loaded->problem.constants.wind_drag, error));
    return section_find(model, "coriolis") ? read_coriolis(model, loaded, error) : FF_OK;
}

ff_status take_terrain_below_cells(const ff_section *top, ff_case *loaded, ff_error *error)
{
    ff_problem *problem = &loaded->problem;
    ff_grain grain;
    FF_TRY(subgrid_choose_grain(problem, &grain, error));
    if (grain.step[0] == 0)
        return FF_OK;
    top->deck->model = problem->model = &ff_subgrid_water;
    ff_node *integrator = node_find(section_find(top, "numerics"), "integrator");
    if (integrator->is_default)
        change_default_integrator(problem, integrator, problem->model->unsteady.integrator);
    if (problem->numerics.integrator == FF_INTEGRATOR_HANCOCK)
        return NODE_FAIL(integrator, error,
                         "with terrain below the cell a step has one stage already; leave this out");
    loaded->storage->pixel_size = fmax(grain.step[0], grain.step[1]);
    FF_TRY(subgrid_create(problem, grain, error));
    return case_describe_input(loaded, section_find(top, "model"), error,
                               "the terrain is used below the cell, on pixels of %.4g m", grain.step[0]);
}
