/* solver/numeric/single.h needs C++. */
#include "solver/backends/reference/kernels.c" // NOLINT(bugprone-suspicious-include)
