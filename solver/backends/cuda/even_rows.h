#pragma once

#include <stdint.h>

#include "reduce/portable.h"

FF_BEGIN_C

/* Queues a kernel that sets varies[k] to 1 unless all of row k has the bits of its first value. */
void cuda_find_varying(const double *rows, int count, int64_t stride, int32_t *varies, void *stream);

FF_END_C
