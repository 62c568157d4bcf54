#include "app/bench/cases.h"

#include <stddef.h>

/* Every cell differs from its neighbours, so that no limiter or Riemann solver gets an easy case. */
#define GAS(model, numerics)                                                                                 \
    "model: " model "\n"                                                                                     \
    "initial: {density: 1 + 0.2 * sin(9 * x + 7 * y + 5 * z), mach: 0.5, angle_of_attack: 30,\n"             \
    "          pressure: 1 + 0.2 * cos(5 * x - 8 * y + 6 * z)}\n"                                            \
    "boundaries: {xmin: farfield, xmax: farfield, default: slip_wall}\n"                                     \
    "numerics: " numerics "\n"
#define EULER GAS("{name: euler}", "{order: 2}")
#define FIRST_ORDER GAS("{name: euler}", "{order: 1, flux: rusanov}")
#define VISCOUS GAS("{name: navier_stokes, viscosity: 1e-5}", "{order: 2}")
#define WATER(wet)                                                                                           \
    "model: {name: shallow_water, bed: 0.01 * sin(9 * x + 7 * y), manning: 0.02}\n"                          \
    "initial: {depth: 'if(x < " wet ", 0.1 + 0.01 * cos(5 * x - 8 * y), 0)', velocity: [0.2, 0.1]}\n"        \
    "boundaries: {xmax: outflow, default: wall}\n"
#define TRANSPORT                                                                                            \
    "model: {name: transport, velocity: [0.5 - y, x - 0.5], diffusivity: 1e-6}\n"                            \
    "initial: {concentration: sin(9 * x + 7 * y)}\n"                                                         \
    "boundaries: {default: outflow}\n"

const ff_bench_case bench_cases[] = {
    {"solver", "triangles", "triangle", EULER, {2000, 2000}, true, false, true, 0},
    {"solver", "hexahedra", "hex", EULER, {200, 200, 200}, true, false, true, 0},
    {"solver", "triangles-jittered", "triangle", EULER, {2000, 2000}, true, false, false, 0.2},
    {"solver", "hexahedra-jittered", "hex", EULER, {200, 200, 200}, true, false, false, 0.2},
    {"solver", "triangles-small", "triangle", EULER, {100, 100}, true, false, false, 0},
    {"solver", "first-order", "quad", FIRST_ORDER, {4000, 2500}, true, false, false, 0},
    {"solver", "first-order-small", "quad", FIRST_ORDER, {1200, 600}, true, false, false, 0},
    {"shuffled", "triangles-shuffled", "triangle", EULER, {2000, 2000}, true, true, false, 0},
    {"shuffled", "hexahedra-shuffled", "hex", EULER, {200, 200, 200}, true, true, false, 0},
    {"shuffled", "triangles-small-shuffled", "triangle", EULER, {100, 100}, true, true, false, 0},
    {"shuffled", "first-order-shuffled", "quad", FIRST_ORDER, {4000, 2500}, true, true, false, 0},
    {"shuffled", "first-order-small-shuffled", "quad", FIRST_ORDER, {1200, 600}, true, true, false, 0},
    {"shapes", "quadrilaterals", "quad", EULER, {2800, 2800}, true, false, false, 0},
    {"shapes", "tetrahedra", "tet", EULER, {110, 110, 110}, true, false, false, 0},
    {"models", "viscous-triangles", "triangle", VISCOUS, {2000, 2000}, true, false, false, 0},
    {"models", "viscous-hexahedra", "hex", VISCOUS, {200, 200, 200}, true, false, false, 0},
    {"models", "water", "triangle", WATER("2"), {2000, 2000}, true, false, false, 0},
    {"models", "water-mostly-dry", "triangle", WATER("0.1"), {2000, 2000}, true, false, false, 0},
    {"models", "transport", "triangle", TRANSPORT, {2000, 2000}, true, false, false, 0},

    {"solver", "triangles", "triangle", EULER, {304, 304}, false, false, true, 0},
    {"solver", "hexahedra", "hex", EULER, {64, 64, 64}, false, false, true, 0},
    {"solver", "triangles-jittered", "triangle", EULER, {304, 304}, false, false, false, 0.2},
    {"solver", "hexahedra-jittered", "hex", EULER, {64, 64, 64}, false, false, false, 0.2},
    {"solver", "triangles-small", "triangle", EULER, {32, 32}, false, false, false, 0},
    {"solver", "triangles-large", "triangle", EULER, {1415, 1415}, false, false, false, 0},
    {"solver", "first-order", "quad", FIRST_ORDER, {1200, 600}, false, false, false, 0},
    {"shuffled", "triangles-shuffled", "triangle", EULER, {304, 304}, false, true, false, 0},
    {"shapes", "quadrilaterals", "quad", EULER, {430, 430}, false, false, false, 0},
    {"shapes", "tetrahedra", "tet", EULER, {32, 32, 32}, false, false, false, 0},
    {"models", "viscous-triangles", "triangle", VISCOUS, {304, 304}, false, false, false, 0},
    {"models", "viscous-hexahedra", "hex", VISCOUS, {64, 64, 64}, false, false, false, 0},
    {"models", "water", "triangle", WATER("2"), {304, 304}, false, false, false, 0},
    {"models", "water-mostly-dry", "triangle", WATER("0.1"), {304, 304}, false, false, false, 0},
    {"models", "transport", "triangle", TRANSPORT, {304, 304}, false, false, false, 0},
    {.name = NULL},
};
