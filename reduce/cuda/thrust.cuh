/* Thrust and CUB on a context's stream, with their scratch from an arena and their failures as a status. */
#ifndef FF_REDUCE_CUDA_THRUST_CUH
#define FF_REDUCE_CUDA_THRUST_CUH

#include <exception>

#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/system/cuda/execution_policy.h>

#include "reduce/cuda/cuda.cuh"

namespace faceflux
{

struct arena_allocator {
    using value_type = char;
    ff_context *context;
    ff_arena *arena;

    char *allocate(std::ptrdiff_t bytes)
    {
        char *memory;
        if (ff_status status = FF_TAKE(context, arena, memory, bytes))
            throw status;
        return memory;
    }

    void deallocate(char *, size_t)
    {
    }
};

/* Runs `call(policy)`. */
template <class Call> ff_status with_thrust(ff_context *context, ff_arena *arena, Call call)
{
    try {
        arena_allocator allocator = {context, arena};
        call(thrust::cuda::par_nosync(allocator).on(stream_of(context)));
        return FF_OK;
    } catch (ff_status status) {
        return status;
    } catch (const std::exception &failure) {
        return FF_FAIL(&context->error, FF_SYSTEM_FAILED, "the GPU failed: %s", failure.what());
    }
}

/* Runs `call(scratch, bytes)` twice, as CUB wants: to learn the size of its scratch, and to do the work. */
template <class Call> ff_status with_cub(ff_context *context, ff_arena *arena, Call call)
{
    void *scratch = nullptr;
    size_t bytes = 0;
    FF_TRY(checked(context, call(scratch, bytes)));
    FF_TRY(ff_arena_take(context, arena, bytes, &scratch));
    return checked(context, call(scratch, bytes));
}

/* The sequence function(0), function(1), ... */
template <class Function> auto tabulated(Function function)
{
    return thrust::make_transform_iterator(thrust::counting_iterator<int32_t>(0), function);
}

} // namespace faceflux

#endif
