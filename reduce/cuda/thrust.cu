/* The method FF_THRUST: the Update kernel, then thrust::reduce_by_key over the sorted keys. */
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>

#include "reduce/cuda/thrust.cuh"

namespace faceflux
{

struct term_at_place {
    const double *terms;
    const int32_t *order;

    __host__ __device__ double operator()(int32_t place) const
    {
        return terms[order ? order[place] : place];
    }
};

struct thrust_arrays {
    double *terms, *sums;
    int32_t *keys;
};

static ff_status take_arrays(ff_context *context, const ff_loose_sum *sum, thrust_arrays *arrays)
{
    int64_t most_keys = ff_fewer(sum->places, sum->key_count);
    FF_TRY(FF_TAKE(context, sum->scratch, arrays->terms, sum->entries));
    FF_TRY(FF_TAKE(context, sum->scratch, arrays->sums, most_keys));
    return FF_TAKE(context, sum->scratch, arrays->keys, most_keys);
}

/* Returns the number of keys found. */
template <class Policy>
static int64_t reduce_terms(Policy policy, const ff_loose_sum *sum, thrust_arrays arrays)
{
    auto terms = thrust::make_transform_iterator(thrust::counting_iterator<int32_t>(0),
                                                 term_at_place{arrays.terms, sum->terms.order});
    auto ends =
        thrust::reduce_by_key(policy, sum->keys, sum->keys + sum->places, terms, arrays.keys, arrays.sums);
    return ends.first - arrays.keys;
}

static __global__ void add_sums(int64_t count, thrust_arrays arrays, double *out)
{
    int64_t i = thread_index();
    if (i < count)
        out[arrays.keys[i]] += arrays.sums[i];
}

static ff_status reduce_on_device(ff_context *context, const ff_loose_sum *sum)
{
    thrust_arrays arrays;
    int64_t count = 0;
    FF_TRY(take_arrays(context, sum, &arrays));
    FF_TRY(write_terms(context, sum->entries, sum->terms, arrays.terms));
    FF_TRY(
        with_thrust(context, sum->scratch, [&](auto policy) { count = reduce_terms(policy, sum, arrays); }));
    return launch_threads(context, add_sums, count, count, arrays, sum->out);
}

static ff_status reduce_on_host(ff_context *context, const ff_loose_sum *sum)
{
    thrust_arrays arrays;
    FF_TRY(take_arrays(context, sum, &arrays));
    for (int32_t entry = 0; entry < sum->entries; entry++)
        arrays.terms[entry] = ff_term_finish(sum->terms, entry, ff_term_load(sum->terms, entry));
    for (int64_t i = 0, count = reduce_terms(thrust::host, sum, arrays); i < count; i++)
        sum->out[arrays.keys[i]] += arrays.sums[i];
    return FF_OK;
}

} // namespace faceflux

ff_loose_call *ff_thrust_call(ff_context_kind kind)
{
    return kind == FF_CUDA ? faceflux::reduce_on_device : faceflux::reduce_on_host;
}
