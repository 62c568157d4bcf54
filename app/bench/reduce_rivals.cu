/* What a careful user of atomics, Thrust and CUB would write. All scratch is allocated beforehand. */
#define CCCL_IGNORE_DEPRECATED_API /* the one form of ArgMin that toolkits 12 and 13 share */

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/extrema.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/transform.h>

#include "app/bench/reduce_job.h"

namespace
{

constexpr int threads = 256;

int blocks_for(int64_t count)
{
    return (int)((count + threads - 1) / threads);
}

ff_status checked(const bench_job *job, cudaError_t result)
{
    result = result ? result : cudaGetLastError();
    return result ? FF_FAIL(job->error, FF_SYSTEM_FAILED, "the GPU failed: %s", cudaGetErrorString(result))
                  : FF_OK;
}

/* Hands out the job's scratch from front to back. */
struct scratch_allocator {
    using value_type = char;
    char *next, *end;

    char *allocate(std::ptrdiff_t bytes)
    {
        if (bytes > end - next)
            throw std::bad_alloc();
        char *memory = next;
        next += (bytes + 255) / 256 * 256;
        return memory;
    }

    void deallocate(char *, size_t)
    {
    }
};

template <class Call> ff_status with_thrust(const bench_job *job, Call call)
{
    try {
        scratch_allocator allocator = {(char *)job->scratch, (char *)job->scratch + job->scratch_bytes};
        call(thrust::cuda::par_nosync(allocator));
        return checked(job, cudaSuccess);
    } catch (const std::exception &failure) {
        return FF_FAIL(job->error, FF_SYSTEM_FAILED, "Thrust failed: %s", failure.what());
    }
}

template <class Function> auto tabulated(Function function, int first = 0)
{
    return thrust::make_transform_iterator(thrust::counting_iterator<int>(first), function);
}

ff_status copy(const bench_job *job)
{
    return checked(job,
                   cudaMemcpyAsync(job->spare_values[0], job->y, job->n * sizeof(double), cudaMemcpyDefault));
}

/* ---- Update and sum by id ---- */

__device__ double updated_term(const bench_job &job, int i)
{
    double y = ((const double *)job.y)[i], x = ((double *)job.x)[i] += y;
    return y >= 0 ? x : -x;
}

__global__ void swap_terms_in(bench_job job)
{
    int i = blockIdx.x * threads + threadIdx.x;
    if (i >= job.n)
        return;
    double term = updated_term(job, i);
    auto *sum = (unsigned long long *)job.out + job.keys[i];
    unsigned long long seen = *sum, assumed;
    do {
        assumed = seen;
        seen = atomicCAS(sum, assumed, __double_as_longlong(__longlong_as_double(assumed) + term));
    } while (seen != assumed);
}

__global__ void write_terms(bench_job job)
{
    int i = blockIdx.x * threads + threadIdx.x;
    if (i < job.n)
        job.spare_values[0][i] = updated_term(job, i);
}

/* The number of keys found follows the list of them. */
__global__ void add_sums(bench_job job)
{
    int i = blockIdx.x * threads + threadIdx.x;
    if (i < job.spare_keys[1][job.n])
        ((double *)job.out)[job.spare_keys[1][i]] += job.spare_values[2][i];
}

template <class Values>
ff_status reduce_by_key(const bench_job *job, const int32_t *keys, Values values, double *sums)
{
    size_t bytes = job->scratch_bytes;
    return checked(job, cub::DeviceReduce::ReduceByKey(job->scratch, bytes, keys, job->spare_keys[1], values,
                                                       sums, job->spare_keys[1] + job->n, cuda::std::plus<>(),
                                                       (int)job->n));
}

ff_status sort_and_reduce(const bench_job *job, const double *values, double *sums)
{
    size_t bytes = job->scratch_bytes;
    FF_TRY(checked(job,
                   cub::DeviceRadixSort::SortPairs(job->scratch, bytes, job->keys, job->spare_keys[0], values,
                                                   job->spare_values[1], (int)job->n, 0, job->key_bits)));
    return reduce_by_key<const double *>(job, job->spare_keys[0], job->spare_values[1], sums);
}

ff_status update_compare_and_swap(const bench_job *job)
{
    swap_terms_in<<<blocks_for(job->n), threads>>>(*job);
    return checked(job, cudaSuccess);
}

template <bool sorted> ff_status update_cub(const bench_job *job)
{
    const double *terms = job->spare_values[0];
    write_terms<<<blocks_for(job->n), threads>>>(*job);
    FF_TRY(sorted ? reduce_by_key(job, job->sorted_keys, terms, job->spare_values[2])
                  : sort_and_reduce(job, terms, job->spare_values[2]));
    add_sums<<<blocks_for(job->outputs), threads>>>(*job);
    return checked(job, cudaSuccess);
}

ff_status by_id_cub_planned(const bench_job *job)
{
    return reduce_by_key(job, job->sorted_keys,
                         thrust::make_permutation_iterator((const double *)job->y, job->order),
                         (double *)job->out);
}

ff_status by_id_cub_once(const bench_job *job)
{
    return sort_and_reduce(job, (const double *)job->y, (double *)job->out);
}

/* ---- Dense sums ---- */

/* By multiplication, so that index arithmetic does not hold the rivals back. */
struct divide_by {
    uint64_t inverse; /* 0 to divide by 1 */

    explicit divide_by(int64_t divisor) : inverse(UINT64_MAX / divisor + 1)
    {
    }

    __host__ __device__ int operator()(int number) const
    {
        uint64_t low = (uint64_t)(uint32_t)inverse * (uint32_t)number >> 32;
        return inverse ? (int)(((inverse >> 32) * (uint32_t)number + low) >> 32) : number;
    }
};

struct multiply_by {
    int factor;

    __host__ __device__ int operator()(int number) const
    {
        return factor * number;
    }
};

/* The terms of output 0, then those of output 1, and so on. */
template <class Real, bool masked> struct dense_terms {
    const Real *x, *y;
    const uint8_t *mask;
    int length, inner;
    divide_by by_length, by_inner;

    explicit dense_terms(const bench_job *job)
        : x((const Real *)job->x), y((const Real *)job->y), mask(job->mask), length((int)job->length),
          inner((int)job->inner), by_length(job->length), by_inner(job->inner)
    {
    }

    __host__ __device__ Real at(int output, int position) const
    {
        int outer = by_inner(output), element = (outer * (length - 1) + position) * inner + output;
        Real value = x[element];
        return !masked ? value + y[element] : mask[position] ? value : 0;
    }

    __host__ __device__ Real operator()(int i) const
    {
        if (!masked && inner == 1)
            return x[i] + y[i];
        int output = by_length(i);
        return at(output, i - output * length);
    }
};

template <class Real, bool masked> struct whole_sum {
    dense_terms<Real, masked> terms;

    __host__ __device__ Real operator()(int output, Real sum) const
    {
        for (int position = 0; position < terms.length; position++)
            sum += terms.at(output, position);
        return sum;
    }
};

enum class form { segmented, each, by_key, transform };

template <form how, class Real, bool masked> ff_status dense_sum(const bench_job *job)
{
    dense_terms<Real, masked> terms(job);
    Real *out = (Real *)job->out;
    size_t bytes = job->scratch_bytes;
    if constexpr (how == form::segmented) {
        auto starts = tabulated(multiply_by{terms.length});
        return checked(job, cub::DeviceSegmentedReduce::Sum(job->scratch, bytes, tabulated(terms), out,
                                                            (int)job->outputs, starts, starts + 1));
    } else if constexpr (how == form::each) {
        for (int i = 0; i < job->outputs; i++)
            FF_TRY(
                checked(job, cub::DeviceReduce::Sum(job->scratch, bytes, tabulated(terms, i * terms.length),
                                                    out + i, terms.length)));
        return FF_OK;
    } else if constexpr (how == form::by_key) {
        auto keys = tabulated(terms.by_length);
        return with_thrust(job, [&](auto policy) {
            thrust::reduce_by_key(policy, keys, keys + job->n, tabulated(terms),
                                  thrust::make_discard_iterator(), out);
        });
    } else {
        return with_thrust(job, [&](auto policy) {
            thrust::counting_iterator<int> outputs(0);
            thrust::transform(policy, outputs, outputs + job->outputs, out, out,
                              whole_sum<Real, masked>{terms});
        });
    }
}

template <form how> ff_status dense(const bench_job *job)
{
    if (job->single)
        return job->mask ? dense_sum<how, float, true>(job) : dense_sum<how, float, false>(job);
    return job->mask ? dense_sum<how, double, true>(job) : dense_sum<how, double, false>(job);
}

/* ---- Argmin ---- */

using cub_pair = cub::KeyValuePair<int, double>;
static_assert(sizeof(cub_pair) == sizeof(bench_pair));

ff_status argmin_cub(const bench_job *job)
{
    size_t bytes = job->scratch_bytes;
    for (int64_t i = 0; i < job->outputs; i++)
        FF_TRY(checked(job, cub::DeviceReduce::ArgMin(job->scratch, bytes,
                                                      (const double *)job->y + i * job->length,
                                                      (cub_pair *)job->out + i, (int)job->length)));
    return FF_OK;
}

ff_status argmin_cub_segmented(const bench_job *job)
{
    size_t bytes = job->scratch_bytes;
    auto starts = tabulated(multiply_by{(int)job->length});
    return checked(job, cub::DeviceSegmentedReduce::ArgMin(job->scratch, bytes, (const double *)job->y,
                                                           (cub_pair *)job->out, (int)job->outputs, starts,
                                                           starts + 1));
}

__global__ void write_pair(const double *values, int index, bench_pair *pair)
{
    *pair = {index, values[index]};
}

ff_status argmin_thrust(const bench_job *job)
{
    const double *values = (const double *)job->y;
    return with_thrust(job, [&](auto policy) {
        int index = (int)(thrust::min_element(policy, values, values + job->n) - values);
        write_pair<<<1, 1>>>(values, index, (bench_pair *)job->out);
    });
}

} // namespace

const bench_rivals bench_gpu_rivals = {
    copy,           update_compare_and_swap, update_cub<true>,  update_cub<false>,   by_id_cub_planned,
    by_id_cub_once, dense<form::segmented>,  dense<form::each>, dense<form::by_key>, dense<form::transform>,
    argmin_cub,     argmin_cub_segmented,    argmin_thrust,
};

void bench_gpu_name(char *name, size_t size)
{
    int device;
    cudaDeviceProp properties;
    bool known =
        cudaGetDevice(&device) == cudaSuccess && cudaGetDeviceProperties(&properties, device) == cudaSuccess;
    snprintf(name, size, "%s", known ? properties.name : "an unknown GPU");
}
