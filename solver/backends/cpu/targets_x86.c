#include "solver/backends/cpu/targets.h"

#include <stddef.h>

const char *const *cpu_targets(void)
{
    static const char *const targets[] = {"avx512", "avx2", "portable", NULL};
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512vl"))
        return targets;
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? targets + 1 : targets + 2;
}
