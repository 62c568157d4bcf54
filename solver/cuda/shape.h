/* The shape of the tile kernels' blocks. */
#ifndef FF_SOLVER_CUDA_SHAPE_H
#define FF_SOLVER_CUDA_SHAPE_H

enum { FF_CUDA_REPLICAS = 32 };

#ifndef TUNE_R1
#define TUNE_R1 (AXES == 2 ? 80 : 96)
#define TUNE_R2 (AXES == 2 && !DIFFUSIVE ? 96 : 128)
#define TUNE_RS 128
#endif

#endif
