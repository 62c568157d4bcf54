/* Repeatable reductions for C, C++ and CUDA programs. */
#ifndef FACEFLUX_REDUCE_H
#define FACEFLUX_REDUCE_H

#include <stdint.h>

typedef enum {
    FF_OK = 0,
    FF_BAD_INPUT = 2,     /* an argument or a file is wrong */
    FF_BROKE_DOWN = 3,    /* the solution is no longer physical */
    FF_SYSTEM_FAILED = 4, /* memory, disk or GPU */
} ff_status;

typedef struct {
    double value;
    int32_t key;
} ff_least;

#endif
