#include "app/bench/cases.h"

#include <stddef.h>

/* Every cell differs from its neighbours, so that no limiter or Riemann solver gets an easy case. */
#define GAS(model, numerics)                                                                                 \
    "model: " model "\n"                                                                                     \
    "initial: {density: 1 + 0.2 * sin(9 * x + 7 * y + 5 * z), pressure: 1 + 0.2 * cos(5 * x - 8 * y + 6 * z),\n" \
    "          mach: 0.5, angle_of_attack: 30}\n"                                                            \
    "boundaries: {xmin: farfield, xmax: farfield, default: slip_wall}\n"                                     \
    "numerics: " numerics "\n"
#define EULER GAS("{name: euler}", "{order: 2, flux: hllc}")
#define FIRST_ORDER GAS("{name: euler}", "{order: 1, flux: rusanov}")
#define VISCOUS GAS("{name: navier_stokes, viscosity: 1e-5}", "{order: 2, flux: hllc}")
#define WATER(wet)                                                                                           \
    "model: {name: shallow_water, bed: 0.01 * sin(9 * x + 7 * y), manning: 0.02}\n"                          \
    "initial: {depth: 'if(x < " wet ", 0.1 + 0.01 * cos(5 * x - 8 * y), 0)', velocity: [0.2, 0.1]}\n"        \
    "boundaries: {xmax: outflow, default: wall}\n"
#define TRANSPORT                                                                                            \
    "model: {name: transport, velocity: [0.5 - y, x - 0.5], diffusivity: 1e-6}\n"                            \
    "initial: {concentration: sin(9 * x + 7 * y)}\n"                                                         \
    "boundaries: {default: outflow}\n"

const ff_bench_case bench_cases[] = {
    {"solver", "triangles", true, "triangle", {2000, 2000}, false, true, EULER},
    {"solver", "hexahedra", true, "hex", {200, 200, 200}, false, true, EULER},
    {"solver", "triangles-small", true, "triangle", {100, 100}, false, false, EULER},
    {"solver", "first-order", true, "quad", {4000, 2500}, false, false, FIRST_ORDER},
    {"solver", "first-order-small", true, "quad", {1200, 600}, false, false, FIRST_ORDER},
    {"shuffled", "triangles-shuffled", true, "triangle", {2000, 2000}, true, false, EULER},
    {"shuffled", "hexahedra-shuffled", true, "hex", {200, 200, 200}, true, false, EULER},
    {"shuffled", "triangles-small-shuffled", true, "triangle", {100, 100}, true, false, EULER},
    {"shuffled", "first-order-shuffled", true, "quad", {4000, 2500}, true, false, FIRST_ORDER},
    {"shuffled", "first-order-small-shuffled", true, "quad", {1200, 600}, true, false, FIRST_ORDER},
    {"shapes", "quadrilaterals", true, "quad", {2800, 2800}, false, false, EULER},
    {"shapes", "tetrahedra", true, "tet", {110, 110, 110}, false, false, EULER},
    {"models", "viscous-triangles", true, "triangle", {2000, 2000}, false, false, VISCOUS},
    {"models", "viscous-hexahedra", true, "hex", {200, 200, 200}, false, false, VISCOUS},
    {"models", "water", true, "triangle", {2000, 2000}, false, false, WATER("2")},
    {"models", "water-mostly-dry", true, "triangle", {2000, 2000}, false, false, WATER("0.1")},
    {"models", "transport", true, "triangle", {2000, 2000}, false, false, TRANSPORT},

    {"solver", "triangles", false, "triangle", {304, 304}, false, true, EULER},
    {"solver", "hexahedra", false, "hex", {64, 64, 64}, false, true, EULER},
    {"solver", "triangles-small", false, "triangle", {32, 32}, false, false, EULER},
    {"solver", "triangles-large", false, "triangle", {1415, 1415}, false, false, EULER},
    {"solver", "first-order", false, "quad", {1200, 600}, false, false, FIRST_ORDER},
    {"shuffled", "triangles-shuffled", false, "triangle", {304, 304}, true, false, EULER},
    {"shapes", "quadrilaterals", false, "quad", {430, 430}, false, false, EULER},
    {"shapes", "tetrahedra", false, "tet", {32, 32, 32}, false, false, EULER},
    {"models", "viscous-triangles", false, "triangle", {304, 304}, false, false, VISCOUS},
    {"models", "viscous-hexahedra", false, "hex", {64, 64, 64}, false, false, VISCOUS},
    {"models", "water", false, "triangle", {304, 304}, false, false, WATER("2")},
    {"models", "water-mostly-dry", false, "triangle", {304, 304}, false, false, WATER("0.1")},
    {"models", "transport", false, "triangle", {304, 304}, false, false, TRANSPORT},
    {.name = NULL},
};
