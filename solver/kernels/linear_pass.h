/* One pass over the rows of a block-sparse matrix in single precision. A vector is [row][state], and a block
 * [column][row]. Pointers lead to memory where the back end computes. */
#pragma once

#include "solver/kernels/kernels.h"

typedef enum {
    /* Of factoring. */
    FF_LINEAR_SUM_BLOCKS,      /* out = the sum of each key's segment of `in` */
    FF_LINEAR_SUBTRACT_BLOCKS, /* out -= that sum */
    FF_LINEAR_INVERT,          /* each block of `out` */
    FF_LINEAR_SCALE,           /* each of a row's blocks in `out`, by the row's block of `in` */
    FF_LINEAR_PICK_BLOCKS,     /* out = in[index] */
    /* Of a cycle, on vectors. */
    FF_LINEAR_SUM_VECTORS,
    FF_LINEAR_PICK,
    FF_LINEAR_MULTIPLY, /* out = each row's block times its part of `in` */
    FF_LINEAR_SWEEP,    /* out += relaxation * (in - out - the row's blocks times their parts of out) */
    FF_LINEAR_KINDS
} ff_linear_kind;

struct ff_linear_pass {
    ff_linear_kind kind;
    int32_t first, end;
    float relaxation;
    const int32_t *start, *index; /* a row's entries and their columns, or a key's and their sources */
    const float *blocks, *in;
    float *out;
};
