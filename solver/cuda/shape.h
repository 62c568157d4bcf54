/* The shape of the tile kernels' blocks. */
#ifndef FF_SOLVER_CUDA_SHAPE_H
#define FF_SOLVER_CUDA_SHAPE_H

enum { FF_CUDA_THREADS = 256, FF_CUDA_REPLICAS = 32 };

/* Blocks that must fit on a multiprocessor together, which sets the registers that a thread may use. */
#ifndef TUNE_R1
#define TUNE_R1 80
#define TUNE_R2 (AXES == 2 ? 96 : 128)
#define TUNE_RS 128
#endif
#ifndef TUNE_PF
#define TUNE_PF 2
#endif
#define FF_CUDA_BLOCKS(pass, sloped, axes, diffusive) (((sloped) ? ((axes) == 2 ? 3 : 2) : 4) + FF_TUNE)

#endif
