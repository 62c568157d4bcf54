#ifndef FF_SOLVER_CUDA_CLOSE_H
#define FF_SOLVER_CUDA_CLOSE_H

#include "solver/engine/stage.h"

FF_BEGIN_C

/* Queues the kernel that ends a step. */
void cuda_close_step(const ff_closing *closing, bool decide, void *stream);

/* Whether this build's kernels can run on the current device; a cudaError_t. */
int cuda_kernels_load(void);

FF_END_C

#endif
