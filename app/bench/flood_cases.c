#include "app/bench/flood_cases.h"

#include <stddef.h>

/* A reservoir runs down a rough valley, and wets a tenth of the map. */
#define DRY                                                                                                  \
    "model:\n"                                                                                               \
    "  name: shallow_water\n"                                                                                \
    "  bed: 30 - 0.008*x + 40*((y - 1024)/1024)^2 + 0.8*sin(x/23)*cos(y/31) + 0.25*sin(x/7 + 1)*sin(y/9)\n"  \
    "  manning: 0.035\n"                                                                                     \
    "initial: {level: 'if(x < 250, 35, -100)'}\n"                                                            \
    "boundaries: {default: wall}\n"                                                                          \
    "time: {end: 60}\n"
/* A round dam breaks in a pond. */
#define WET                                                                                                  \
    "model: {name: shallow_water, bed: 0}\n"                                                                 \
    "initial: {depth: 'if((x - 1024)^2 + (y - 1024)^2 < 400^2, 10, 2)'}\n"                                   \
    "boundaries: {default: wall}\n"                                                                          \
    "time: {end: 30}\n"

const ff_flood_case flood_cases[] = {
    {"dry-first-order", DRY "numerics: {order: 1}\n"},
    {"dry", DRY},
    {"wet-first-order-single", WET "numerics: {order: 1, precision: single}\n"},
    {"wet-first-order", WET "numerics: {order: 1}\n"},
    {"wet-single", WET "numerics: {precision: single}\n"},
    {"wet", WET},
    {.name = NULL},
};
