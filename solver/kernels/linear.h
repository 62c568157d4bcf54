/* One row of a pass of solver/kernels/linear_pass.h. Each sum runs in one order, and never across lanes or
 * threads: those go across the states. A call does the `width` states from `part` on. */
#pragma once

#include "reduce/ordered.h"
#include "solver/kernels/linear_pass.h"
#include "solver/numeric/real.h"

enum { BLOCK = STATES * STATES };

FF_INLINE void block_times(const float *block, const float *vector, int part, int width, float *product)
{
    FOR_EACH (k, width)
        product[k] = block[part + k] * vector[0];
    FOR_EACH (column, STATES - 1)
        FOR_EACH (k, width)
            product[k] = product[k] + block[(column + 1) * STATES + part + k] * vector[column + 1];
}

/* `coupled` is the sum of the row's blocks times their parts of the solution. */
FF_INLINE float relaxed(const ff_linear_pass *pass, float value, float given, float coupled)
{
    return value + pass->relaxation * (given - value - coupled);
}

FF_INLINE void linear_sweep(const ff_linear_pass *pass, int64_t row, int part, int width)
{
    float sum[STATES] = {0}, product[STATES], *out = pass->out + row * STATES + part;
    for (int64_t entry = pass->start[row], end = pass->start[row + 1]; entry < end; entry++) {
        block_times(pass->blocks + entry * BLOCK, pass->out + (int64_t)pass->index[entry] * STATES, part,
                    width, product);
        FOR_EACH (k, width)
            sum[k] = sum[k] + product[k];
    }
    FOR_EACH (k, width)
        sum[k] = relaxed(pass, out[k], pass->in[row * STATES + part + k], sum[k]);
    FOR_EACH (k, width)
        out[k] = sum[k];
}

FF_INLINE void linear_multiply(const ff_linear_pass *pass, int64_t row, int part, int width)
{
    float sum[STATES] = {0};
    block_times(pass->blocks + row * BLOCK, pass->in + row * STATES, part, width, sum);
    FOR_EACH (k, width)
        pass->out[row * STATES + part + k] = sum[k];
}

/* Here the parts are a block's columns, so that it can be replaced. */
FF_INLINE void linear_scale(const ff_linear_pass *pass, int64_t row, int part, int width)
{
    for (int64_t entry = pass->start[row], end = pass->start[row + 1]; entry < end; entry++)
        FOR_EACH (column, width) {
            float sum[STATES] = {0}, *vector = pass->out + entry * BLOCK + (part + column) * STATES;
            block_times(pass->in + row * BLOCK, vector, 0, STATES, sum);
            FOR_EACH (k, STATES)
                vector[k] = sum[k];
        }
}

/* The reduce-by-key, of values that are `columns` vectors each. */
FF_INLINE void linear_sum(const ff_linear_pass *pass, int64_t key, int columns, int part, int width)
{
    const int32_t *sources = pass->index + pass->start[key];
    float sums[BLOCK] = {0}, *out = pass->out + key * columns * STATES + part;
    int length = pass->start[key + 1] - pass->start[key];
    FF_FOLD_SEGMENT(float, sums, BLOCK, length, {
        const float *value = pass->in + (int64_t)sources[place] * columns * STATES + part;
        FOR_EACH (k, BLOCK) /* the compiler drops the sums that are not wanted */
            terms[k] = k < columns * width ? value[k / width * STATES + k % width] : 0;
    })
    FOR_EACH (k, columns * width) {
        float *to = out + k / width * STATES + k % width;
        *to = pass->kind == FF_LINEAR_SUBTRACT_BLOCKS ? *to - sums[k] : sums[k];
    }
}

FF_INLINE void linear_pick(const ff_linear_pass *pass, int64_t row, int columns, int part, int width)
{
    const float *value = pass->in + (int64_t)pass->index[row] * columns * STATES + part;
    float picked[BLOCK];
    FOR_EACH (k, columns * width)
        picked[k] = value[k / width * STATES + k % width];
    FOR_EACH (k, columns * width)
        pass->out[(row * columns + k / width) * STATES + part + k % width] = picked[k];
}

/* Gauss-Jordan with partial pivoting, in double precision, with a block on each lane. */
FF_INLINE void linear_invert(const ff_linear_pass *pass, int64_t first)
{
    real rows[STATES][2 * STATES];
    FOR_EACH (k, BLOCK) {
        float entries[LANES];
        FOR_EACH (i, LANES)
            entries[i] = pass->out[(first + i < pass->end ? first + i : first) * BLOCK + k];
        rows[k % STATES][k / STATES] = load_floats(entries);
        rows[k % STATES][STATES + k / STATES] = to_real(k % STATES == k / STATES ? 1.0 : 0.0);
    }
    FOR_EACH (pivot, STATES) {
        FOR_EACH (row, STATES) {
            if (row <= pivot)
                continue;
            mask swaps = real_abs(rows[row][pivot]) > real_abs(rows[pivot][pivot]);
            FOR_EACH (k, 2 * STATES) {
                real lower = rows[row][k];
                rows[row][k] = choose(swaps, rows[pivot][k], lower);
                rows[pivot][k] = choose(swaps, lower, rows[pivot][k]);
            }
        }
        real per_pivot = 1 / rows[pivot][pivot];
        FOR_EACH (k, 2 * STATES)
            rows[pivot][k] = rows[pivot][k] * per_pivot;
        FOR_EACH (row, STATES) {
            real factor = rows[row][pivot];
            FOR_EACH (k, 2 * STATES)
                if (row != pivot && k > pivot)
                    rows[row][k] = rows[row][k] - factor * rows[pivot][k];
        }
    }
    FOR_EACH (i, LANES)
        FOR_EACH (k, BLOCK)
            if (first + i < pass->end)
                pass->out[(first + i) * BLOCK + k] = (float)lane(rows[k % STATES][STATES + k / STATES], i);
}

/* An inversion does a group of lanes from `row` on, and all of its states. */
FF_INLINE void linear_row(const ff_linear_pass *pass, ff_linear_kind kind, int64_t row, int part, int width)
{
    switch (kind) {
    case FF_LINEAR_SUM_VECTORS:
        linear_sum(pass, row, 1, part, width);
        break;
    case FF_LINEAR_SUM_BLOCKS:
    case FF_LINEAR_SUBTRACT_BLOCKS:
        linear_sum(pass, row, STATES, part, width);
        break;
    case FF_LINEAR_INVERT:
        linear_invert(pass, row);
        break;
    case FF_LINEAR_SCALE:
        linear_scale(pass, row, part, width);
        break;
    case FF_LINEAR_MULTIPLY:
        linear_multiply(pass, row, part, width);
        break;
    case FF_LINEAR_PICK:
        linear_pick(pass, row, 1, part, width);
        break;
    case FF_LINEAR_PICK_BLOCKS:
        linear_pick(pass, row, STATES, part, width);
        break;
    case FF_LINEAR_SWEEP:
        linear_sweep(pass, row, part, width);
        break;
    case FF_LINEAR_KINDS:
        break;
    }
}
