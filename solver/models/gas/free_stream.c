/* Built on scalar lanes in three dimensions, so that it can use the kernels' own gas law. */
#include "solver/models/gas/hooks.h"
#include "solver/models/gas/state.h"
#include "solver/problem/sample.h"

ff_status gas_free_stream(const ff_problem *problem, const ff_prescribed *given, const ff_points *slot,
                          ff_free_stream *state, ff_error *error)
{
    ff_location feeds[FF_INPUT_COUNT];
    double pool[FF_INPUT_COUNT] = {0};
    ff_points first = {1, slot->at, slot->cell, false};
    for (int input = 0; input < FF_INPUT_COUNT; input++) {
        feeds[input] = (ff_location){given->of[input_base(input)] ? input : -1, 0, -1};
        if (given->of[input])
            FF_TRY(sample_points(given->of[input], ff_inputs[input_base(input)].sign, &first,
                                 problem->mesh->dimension, NULL, 0, &pool[input], error));
    }
    ff_physics physics = physics_of(&problem->constants, &problem->numerics);
    gas_state gas = gas_prescribed(
        &physics, &(prescribed_data){feeds, pool, &(const double){1}, 0, &(int32_t){0}, NULL, 0, NULL});
    *state = (ff_free_stream){.density = gas.density,
                              .pressure = gas.pressure,
                              .temperature = gas.pressure / (gas.density * problem->constants.gas_constant),
                              .viscosity = gas_viscosity(&physics, gas.pressure / gas.density)};
    vec_put(gas.velocity, state->velocity);
    return FF_OK;
}
