/* Stands in for reduce_rivals.cu in a build without the CUDA Toolkit. */
#include <stdio.h>

#include "app/bench/reduce_job.h"

const bench_rivals bench_gpu_rivals = {0};

void bench_gpu_name(char *name, size_t size)
{
    snprintf(name, size, "no GPU");
}
