/* The tables of a culvert's barrel. */
#pragma once

#include "solver/physics/structures.h"

/* The barrel comes with its first five numbers. A width of 0 makes it a circle. The inlet is the one of
 * HDS-5's table A.1 whose entry loss is nearest. */
void barrel_tabulate(ff_barrel *barrel, double width, double gravity);
