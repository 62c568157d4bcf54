/* solver/numeric/single.h needs C++. */
#include "solver/backends/cpu/kernels.c" // NOLINT(bugprone-suspicious-include)
