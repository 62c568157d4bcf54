/* Repeatable reductions for C, C++ and CUDA programs: the same bits on a GPU, on any number of CPU threads
 * and on every rerun.
 *
 * Arrays live where the context computes, and those of one call must not overlap. Sums are added to `out`.
 * On a CUDA context a reduction is queued on the stream, and the call returns without waiting. One thread at
 * a time may use a context and its plans, and the plans are destroyed first. */
#ifndef FACEFLUX_REDUCE_H
#define FACEFLUX_REDUCE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    FF_OK = 0,
    FF_BAD_INPUT = 2,     /* an argument or a file is wrong */
    FF_BROKE_DOWN = 3,    /* the solution is no longer physical */
    FF_SYSTEM_FAILED = 4, /* memory, disk or GPU */
} ff_status;

typedef enum { FF_CUDA, FF_CPU, FF_REFERENCE } ff_context_kind;

typedef enum {
    FF_ORDERED, /* the default, and the only method that promises the same bits */
    FF_THRUST,  /* thrust::reduce_by_key; waits for the stream, so a CUDA graph cannot capture it */
    FF_ATOMIC,  /* atomic additions */
} ff_method;

typedef enum {
    FF_FAST,  /* a fixed tree of additions in double precision */
    FF_EXACT, /* the true sum, `out` included, rounded once: it does not depend on the order of the terms */
} ff_mode;

typedef enum { FF_ROW_MAJOR, FF_COLUMN_MAJOR } ff_storage;

typedef struct {
    double value;
    int32_t key;
} ff_least;

/* The most entries of a plan, a one-shot sum or an argmin: 2^31 - 2^16. */
#define FF_MAX_ENTRIES 2147418112

/* ---- Contexts ---- */

typedef struct ff_context ff_context;

/* After a failure too, read the message from *context and destroy it. A CUDA context uses the current device
 * and the default stream. */
ff_status ff_context_create(ff_context **context, ff_context_kind kind);
void ff_context_destroy(ff_context *context);

/* Why the last call that failed did so. */
const char *ff_context_message(const ff_context *context);

/* Takes a cudaStream_t. Work that is still queued on the old stream must be ordered before the new one's. */
ff_status ff_context_set_stream(ff_context *context, void *stream);

/* For FF_CPU; 0 is OpenMP's default. */
ff_status ff_context_set_threads(ff_context *context, int threads);

/* For the ff_plans made afterwards. */
ff_status ff_context_set_method(ff_context *context, ff_method method);

ff_status ff_context_wait(ff_context *context);

/* ---- Memory where the context computes. Any other memory there will do as well. ---- */

/* Zeroed, and aligned to 64 bytes. */
ff_status ff_array_create(ff_context *context, size_t bytes, void **array);
void ff_array_destroy(ff_context *context, void *array);

/* Both follow the work queued so far, and are complete on return. */
ff_status ff_array_upload(ff_context *context, void *array, const void *host, size_t bytes);
ff_status ff_array_download(ff_context *context, void *host, const void *array, size_t bytes);

/* Queued. */
ff_status ff_array_clear(ff_context *context, void *array, size_t bytes);

/* ---- Update: x[i] += y[i]; out[z[i]] += y[i] >= 0 ? x[i] : -x[i]; ----
 * A key with at most 32 entries gets the bits of that serial loop. */

typedef struct ff_plan ff_plan;

/* Sorts n keys in 0..m-1 once, and waits for that. The plan keeps no pointer to z. */
ff_status ff_plan_create(ff_plan **plan, ff_context *context, int64_t n, const int32_t *z, int64_t m);
void ff_plan_destroy(ff_plan *plan);

/* x and y in the order of z. */
ff_status ff_update(ff_plan *plan, double *x, const double *y, double *out);

/* x and y in the plan's order: the fastest. */
ff_status ff_update_sorted(ff_plan *plan, double *x, const double *y, double *out);

/* For a map that changes: sorts on each call, and waits for the sort. */
ff_status ff_update_once(ff_context *context, int64_t n, const int32_t *z, int64_t m, double *x,
                         const double *y, double *out);

/* Place p of the plan's order holds entry permutation[p]. The array belongs to the plan. */
const int32_t *ff_plan_permutation(const ff_plan *plan);

/* Copies an array into the plan's order, and back. */
ff_status ff_plan_sort(ff_plan *plan, const double *unsorted, double *sorted);
ff_status ff_plan_unsort(ff_plan *plan, const double *sorted, double *unsorted);

/* ---- Signed scatter: out[owner[i]] -= flux[i]; out[neighbour[i]] += flux[i]; ---- */

/* -1 on either side is no cell. The plan has 2n entries: 2i for the owner and 2i + 1 for the neighbour. */
ff_status ff_plan_create_signed(ff_plan **plan, ff_context *context, int64_t n, const int32_t *owner,
                                const int32_t *neighbour, int64_t m);
ff_status ff_scatter_signed(ff_plan *plan, const double *flux, double *out);

/* ---- Sum by id: one sum for each distinct id, in ascending order of the ids ---- */

typedef struct ff_id_plan ff_id_plan;

/* Any int32_t is an id. The plan keeps no pointer to them. */
ff_status ff_id_plan_create(ff_id_plan **plan, ff_context *context, int64_t n, const int32_t *ids);
void ff_id_plan_destroy(ff_id_plan *plan);

/* How many ids are distinct, and an array of them that belongs to the plan. */
int64_t ff_id_plan_count(const ff_id_plan *plan);
const int32_t *ff_id_plan_ids(const ff_id_plan *plan);

ff_status ff_sum_by_id(ff_id_plan *plan, ff_mode mode, const double *values, double *out);
ff_status ff_sum_by_id_float(ff_id_plan *plan, ff_mode mode, const float *values, float *out);

/* Sorts on each call, and waits for the sort. Overwrites the first *count places of `distinct` and `sums`,
 * which have `room` places. If that is too few it fails, and *count, on the host, says how many it needs. */
ff_status ff_sum_by_id_once(ff_context *context, ff_mode mode, int64_t n, const int32_t *ids,
                            const double *values, int64_t room, int32_t *distinct, double *sums,
                            int64_t *count);
ff_status ff_sum_by_id_once_float(ff_context *context, ff_mode mode, int64_t n, const int32_t *ids,
                                  const float *values, int64_t room, int32_t *distinct, float *sums,
                                  int64_t *count);

/* ---- Sum of b + c over axis 0, 1 or 2 of a row-major array. c may be NULL; `shape` is on the host. ---- */

ff_status ff_sum_axis(ff_context *context, ff_mode mode, const double *b, const double *c,
                      const int64_t shape[3], int axis, double *out);
ff_status ff_sum_axis_float(ff_context *context, ff_mode mode, const float *b, const float *c,
                            const int64_t shape[3], int axis, float *out);

/* ---- Row sums over the columns whose mask is not 0. The mask may be NULL. ---- */

ff_status ff_sum_rows(ff_context *context, ff_mode mode, const double *values, const uint8_t *mask,
                      int64_t rows, int64_t columns, ff_storage storage, double *out);
ff_status ff_sum_rows_float(ff_context *context, ff_mode mode, const float *values, const uint8_t *mask,
                            int64_t rows, int64_t columns, ff_storage storage, float *out);

/* ---- Argmin: a NaN wins, then the lower value, then the lower key. ----
 * Keys are distinct; where `keys` is NULL a value's key is its index. `least` is overwritten. */

/* No values give infinity and the key INT32_MAX. */
ff_status ff_argmin(ff_context *context, int64_t n, const double *values, const int32_t *keys,
                    ff_least *least);

/* One result for every `block` values; the last block may be shorter. */
ff_status ff_argmin_blocks(ff_context *context, int64_t n, const double *values, const int32_t *keys,
                           int64_t block, ff_least *least);

#ifdef __cplusplus
}
#endif

#endif
