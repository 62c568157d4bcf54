/* The cuda back end's table, its start and its memory. */
#include "reduce/cuda/cuda.cuh"

namespace faceflux
{

ff_status checked(ff_context *context, cudaError_t result)
{
    if (result == cudaSuccess)
        return FF_OK;
    cudaGetLastError(); /* reported here, so that it is not blamed on a later call */
    return FF_FAIL(&context->error, FF_SYSTEM_FAILED, "the GPU failed: %s", cudaGetErrorString(result));
}

static ff_status allocate(ff_context *context, size_t bytes, void **memory)
{
    cudaError_t result = cudaMalloc(memory, bytes);
    ff_status status = checked(context, result);
    if (result == cudaErrorMemoryAllocation)
        ff_error_set(&context->error, "out of memory on the GPU: could not get %.3g GB more",
                     (double)bytes / 1e9);
    return status;
}

static void release(void *memory)
{
    cudaFree(memory);
}

static ff_status copy(ff_context *context, void *to, const void *from, size_t bytes)
{
    return checked(context, cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream_of(context)));
}

static ff_status clear(ff_context *context, void *memory, size_t bytes)
{
    return checked(context, cudaMemsetAsync(memory, 0, bytes, stream_of(context)));
}

static ff_status wait(ff_context *context)
{
    return checked(context, cudaStreamSynchronize(stream_of(context)));
}

/* A kernel that touched plain host memory would end every use of the GPU in this process. */
static bool reaches(const ff_context *context, const void *memory)
{
    cudaPointerAttributes attributes;
    return context->reaches_host_memory || cudaPointerGetAttributes(&attributes, memory) != cudaSuccess ||
           attributes.type != cudaMemoryTypeUnregistered;
}

static const ff_memory_calls cuda_memory = {allocate, release, copy, clear, wait, reaches};

static const ff_backend cuda_backend = {
    &cuda_memory,         &cuda_sort,        /* cuts_sums */ true, fold_segments, fold_dense,
    add_segments_exactly, add_dense_exactly, round_sums,           argmin,        add_atomically,
};

static __global__ void probe()
{
}

/* Fails without a driver, without a device, and if the build has no code for this device. */
static cudaError_t inspect_device(ff_context *context)
{
    int device, pageable;
    cudaFuncAttributes attributes;
    if (cudaError_t failure = cudaGetDevice(&device))
        return failure;
    if (cudaError_t failure = cudaFuncGetAttributes(&attributes, probe))
        return failure;
    if (cudaError_t failure = cudaDeviceGetAttribute(&pageable, cudaDevAttrPageableMemoryAccess, device))
        return failure;
    context->reaches_host_memory = pageable;
    return cudaDeviceGetAttribute(&context->multiprocessors, cudaDevAttrMultiProcessorCount, device);
}

} // namespace faceflux

ff_status ff_cuda_open(ff_context *context)
{
    int driver = 0;
    if (cudaDriverGetVersion(&driver) != cudaSuccess || driver == 0)
        return FF_FAIL(&context->error, FF_SYSTEM_FAILED, "no usable GPU: no NVIDIA driver is installed");
    if (cudaError_t failure = faceflux::inspect_device(context)) {
        cudaGetLastError();
        bool other_architecture =
            failure == cudaErrorNoKernelImageForDevice || failure == cudaErrorInvalidDeviceFunction;
        return FF_FAIL(&context->error, FF_SYSTEM_FAILED, "no usable GPU: %s%s", cudaGetErrorString(failure),
                       other_architecture ? "; build again with -DCMAKE_CUDA_ARCHITECTURES=native" : "");
    }
    context->backend = &faceflux::cuda_backend;
    return FF_OK;
}
