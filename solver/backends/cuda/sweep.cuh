/* linear_sweep for one state of one row, in two halves. A short pass is all waiting for memory, so a thread
 * asks for several entries at once, and for the first of them while the pass before it still runs. */
#pragma once

#include "reduce/warp.cuh"
#include "solver/kernels/linear.h"

template <int size> struct sweeper {
    int32_t row, part, first, end;
    int32_t column[size];
    float block[size][BLOCK]; /* its first row is this state's */
};

template <int size> FF_DEVICE void fetch_entries(const ff_linear_pass &pass, sweeper<size> &self)
{
    FOR_EACH (i, size) {
        bool is_there = self.first + i < self.end;
        self.column[i] = is_there ? pass.index[self.first + i] : self.row;
        FOR_EACH (k, STATES)
            self.block[i][k * STATES] =
                is_there ? pass.blocks[(int64_t)(self.first + i) * BLOCK + k * STATES + self.part] : 0;
    }
}

/* Reads only the matrix. */
template <int size>
FF_DEVICE void sweep_begin(const ff_linear_pass &pass, int32_t row, int part, sweeper<size> &self)
{
    self.row = row;
    self.part = part;
    self.first = pass.start[row];
    self.end = pass.start[row + 1];
    fetch_entries(pass, self);
}

template <int size> FF_DEVICE void sweep_end(const ff_linear_pass &pass, sweeper<size> &self)
{
    int64_t at = (int64_t)self.row * STATES + self.part;
    float value = pass.out[at], given = pass.in[at], sum = 0;
    while (true) {
        float products[size];
        FOR_EACH (i, size)
            block_times(self.block[i], pass.out + (int64_t)self.column[i] * STATES, 0, 1, products + i);
        FOR_EACH (i, size)
            sum = self.first + i < self.end ? sum + products[i] : sum;
        self.first += size;
        if (self.first >= self.end)
            break;
        fetch_entries(pass, self);
    }
    pass.out[at] = relaxed(&pass, value, given, sum);
}
