#include "solver/physics/declaration.h"

#include <stdio.h>
#include <string.h>

_Static_assert(FF_INPUT_COUNT <= 8 * sizeof(ff_input_set), "an ff_input_set has a bit for each input");

const ff_input_info ff_inputs[FF_INPUT_COUNT] = {
    [FF_INPUT_DENSITY] = {"density", false, FF_POSITIVE, "kg/m3", "kg/m3"},
    [FF_INPUT_PRESSURE] = {"pressure", false, FF_POSITIVE, "static pressure, Pa", "Pa"},
    [FF_INPUT_TEMPERATURE] = {"temperature", false, FF_POSITIVE, "static temperature, K", "K"},
    [FF_INPUT_VELOCITY] = {"velocity", true, FF_ANY_SIGN, "m/s", "m/s"},
    [FF_INPUT_MACH] = {"mach", false, FF_NOT_NEGATIVE, "Mach number, in place of the velocity", "1"},
    [FF_INPUT_ANGLE_OF_ATTACK] =
        {"angle_of_attack", false, FF_ANY_SIGN,
         "degrees from +x towards +y; in 3D towards +z, or within the plane of a thin mesh", "degree"},
    [FF_INPUT_TOTAL_PRESSURE] = {"total_pressure", false, FF_POSITIVE, "the reservoir's pressure, Pa", "Pa"},
    [FF_INPUT_TOTAL_TEMPERATURE] = {"total_temperature", false, FF_POSITIVE, "the reservoir's temperature, K",
                                    "K"},
    [FF_INPUT_DIRECTION] = {"direction", true, FF_ANY_SIGN, "of the inflow, of any length", NULL},
    [FF_INPUT_BODY_FORCE] = {"body_force", true, FF_ANY_SIGN, "force per unit of mass, m/s2", "m/s2"},
    [FF_INPUT_DEPTH] = {"depth", false, FF_NOT_NEGATIVE, "of the water, m", "m"},
    [FF_INPUT_LEVEL] = {"level", false, FF_ANY_SIGN, "height of the water's surface, m", "m"},
    [FF_INPUT_DISCHARGE] = {"discharge", false, FF_NOT_NEGATIVE, "inflow, m3/s", "m3/s"},
    [FF_INPUT_BED] = {"bed", false, FF_ANY_SIGN, "height of the ground, m", "m"},
    [FF_INPUT_MANNING] = {"manning", false, FF_NOT_NEGATIVE, "Manning's n, s/m^(1/3)", NULL},
    [FF_INPUT_SLOPE] = {"slope", false, FF_POSITIVE, "the fall of the land beyond an outflow, m per m", "1"},
    [FF_INPUT_RATE] = {"rate", false, FF_NOT_NEGATIVE, "of rain, mm per hour", "mm/h"},
    [FF_INPUT_CONCENTRATION] = {"concentration", false, FF_ANY_SIGN, "in any unit", NULL},
    [FF_INPUT_DIFFUSIVITY] = {"diffusivity", false, FF_NOT_NEGATIVE, "m2/s", "m2/s"},
    [FF_INPUT_HEAT_FLUX] = {"heat_flux", false, FF_ANY_SIGN, "from a wall into the gas, W/m2", "W/m2"},
    [FF_INPUT_VISCOSITY_RATIO] = {"viscosity_ratio", false, FF_POSITIVE, "eddy over molecular viscosity",
                                  "1"},
    [FF_INPUT_TURBULENCE_INTENSITY] = {"turbulence_intensity", false, FF_POSITIVE,
                                       "fluctuation over speed: 0.01 is 1%", "1"},
    [FF_INPUT_FROM_VORTEX] = {"from_vortex", true, FF_ANY_SIGN, NULL, "m"},
};

const ff_choice ff_limiters[] = {
    {"none", "for smooth flow only"},
    {"barth_jespersen", "no new extremes at all; keeps steady runs from converging"},
    {"venkatakrishnan", "smooth; leaves variations below numerics.smoothing alone"},
    {NULL, NULL},
};

const ff_choice ff_integrators[] = {
    {"euler", "forward Euler, one stage"},
    {"hancock", "MUSCL-Hancock: second order in one stage; for water and a gas without turbulence"},
    {"rk2", "strong-stability-preserving Runge-Kutta, two stages"},
    {"rk3", "strong-stability-preserving Runge-Kutta, three stages"},
    {"multistage", "five stages that make for the steady state; not accurate in time"},
    {"bdf2", "implicit steps of time.dt, of second order, however thin the cells are; for a gas"},
    {NULL, NULL},
};

const ff_choice ff_steady_methods[] = {
    {"implicit",
     "defect correction with multigrid: tens of steps; `numerics.integrator` and `cfl` play no part"},
    {"explicit", "local Runge-Kutta steps: thousands of them, in under half the memory"},
    {NULL, NULL},
};

const ff_choice ff_precisions[] = {
    {"double", "all arithmetic in float64"},
    {"single", "slopes and fluxes in float32, added to a state in float64; for explicit steps"},
    {NULL, NULL},
};

const ff_choice ff_reduce_methods[] = {
    {"ordered", "the presorted sum: the fastest, and the only one with the same bits everywhere"},
    {"thrust", "the same map through thrust::reduce_by_key"},
    {"atomic", "atomic additions, as a baseline"},
    {NULL, NULL},
};

int model_count_variables(const ff_model *model, int dimension)
{
    int count = 0;
    while (*model_variable_name(model, dimension, count).text)
        count++;
    return count;
}

int model_find_variable(const ff_model *model, int dimension, const char *name)
{
    ff_variable_name own;
    for (int index = 0; *(own = model_variable_name(model, dimension, index)).text; index++)
        if (strcmp(own.text, name) == 0)
            return index;
    return -1;
}

ff_variable_name model_variable_name(const ff_model *model, int dimension, int index)
{
    ff_variable_name name = {""};
    const ff_variable *it = model->variables;
    for (; it->name && index >= (it->vector ? dimension : 1); it++)
        index -= it->vector ? dimension : 1;
    if (it->name)
        snprintf(name.text, sizeof name.text, it->vector ? "%s_%c" : "%s", it->name, 'x' + index);
    return name;
}

ff_input_set model_boundary_inputs(const ff_model *model, const ff_boundary_type *type)
{
    return type->allowed & (model->initial | ~FF_TURBULENCE_INPUTS);
}

bool model_can_start_from(const ff_model *model, const ff_model *source)
{
    bool can = source != NULL;
    for (int e = 0; can && model->equations[e].name && e < FF_FLOW_EQUATIONS; e++)
        can = model_find_variable(source, 1, model_variable_name(model, 1, e).text) >= 0;
    return can;
}
