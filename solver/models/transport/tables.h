/* What the transport model offers; the rows are as in solver/models/gas/tables.h. */
#pragma once

#include "solver/physics/declaration.h"

#define TRANSPORT_FLUXES(ROW)                                                                                \
    ROW(rusanov, "upwind, which every Riemann solver is for a scalar")                                       \
    ROW(hll, "the same")                                                                                     \
    ROW(hllc, "the same")                                                                                    \
    ROW(roe, "the same")

#define TRANSPORT_BOUNDARIES(ROW)                                                                            \
    ROW(wall, "nothing crosses it", .closed = true)                                                          \
    ROW(outflow, "the concentration inside, continued", .zero_gradient = true)                               \
    ROW(value, "a given concentration", .allowed = FF_SET(CONCENTRATION), .required = FF_SET(CONCENTRATION))

#define TRANSPORT_FIELDS(ROW)                                                                                \
    ROW(concentration, "in any unit", .standard = true, .integrated = true) FF_COMMON_FIELDS(ROW)

#define TRANSPORT_BOUNDARY_CODE(name, ...) TRANSPORT_BOUNDARY_##name,
enum { TRANSPORT_BOUNDARIES(TRANSPORT_BOUNDARY_CODE) };
