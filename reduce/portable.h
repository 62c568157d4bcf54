/* What differs between C and CUDA, for headers that compile as both. */
#pragma once

#ifdef __CUDACC__
#define FF_HOST_AND_DEVICE __host__ __device__
#define FF_INLINE static __host__ __device__ __forceinline__
#else
#define FF_HOST_AND_DEVICE
#define FF_INLINE static inline __attribute__((always_inline, unused))
#endif

/* Unrolls the next loop, so that the small arrays it indexes stay in registers. */
#if defined(__CUDA_ARCH__)
#define FF_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define FF_UNROLL
#else
#define FF_UNROLL _Pragma("GCC unroll 32")
#endif

/* Keeps the next loop, which seldom runs, from being unrolled. */
#ifdef __CUDA_ARCH__
#define FF_KEEP_LOOP _Pragma("unroll 1")
#else
#define FF_KEEP_LOOP
#endif

/* From compute capability 8.0, one instruction reduces 32-bit integers over a warp. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
#define FF_IF_WARP_REDUCES(instruction, fallback) instruction
#else
#define FF_IF_WARP_REDUCES(instruction, fallback) fallback
#endif

/* A statement that adds to a double which other threads add to as well. */
#if defined(__CUDA_ARCH__)
#define FF_ADD_ATOMICALLY(sum, value) atomicAdd(sum, value)
#elif defined(_OPENMP)
#define FF_ADD_ATOMICALLY(sum, value) _Pragma("omp atomic") * (sum) += (value)
#else
#define FF_ADD_ATOMICALLY(sum, value) *(sum) += (value)
#endif

/* Tells a kernel that a pointer which it read from memory does not lead into shared memory. */
#if defined(__CUDA_ARCH__)
#define FF_IN_DEVICE_MEMORY(pointer) __builtin_assume(__isGlobal(pointer))
#else
#define FF_IN_DEVICE_MEMORY(pointer) (void)(pointer)
#endif

/* Statements for compute capability 9.0 and later. Before it, a prefetch into the L2 cache goes line by line.
 */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
#define FF_ON_HOPPER(statement) statement
#define FF_PREFETCH(from, bytes)                                                                             \
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(from), "r"(((bytes) + 15) & ~15))
#else
#define FF_ON_HOPPER(statement)
#define FF_PREFETCH(from, bytes)                                                                             \
    for (int at_ = 0; at_ < (bytes) && at_ < 4096; at_ += 128)                                               \
    asm volatile("prefetch.global.L2 [%0];" ::"l"((const char *)(from) + at_))
#endif

/* The first expression in device code and the second elsewhere. */
#if defined(__CUDA_ARCH__)
#define FF_ON_DEVICE(device, host) (device)
#else
#define FF_ON_DEVICE(device, host) (host)
#endif

#ifdef __CUDACC__
/* The hardware's estimates, good to about 20 bits. The inverse root of 0 is kept finite. */
static __device__ __forceinline__ double ff_inverse_estimate(double x)
{
    asm("rcp.approx.ftz.f64 %0, %0;" : "+d"(x));
    return x;
}

static __device__ __forceinline__ double ff_inverse_root_estimate(double x)
{
    x = __hiloint2double((int)max((unsigned)__double2hiint(x), 0x00200000u), 0);
    asm("rsqrt.approx.ftz.f64 %0, %0;" : "+d"(x));
    return x;
}

/* a > b ? a : b, and a < b ? a : b. Where b is a constant, the compiler turns those into max and min, whose
 * care for NaN takes twice the instructions. */
static __device__ __forceinline__ double ff_larger(double a, double b)
{
    asm("{.reg .pred p; setp.gt.f64 p, %0, %1; selp.f64 %0, %0, %1, p;}" : "+d"(a) : "d"(b));
    return a;
}

static __device__ __forceinline__ double ff_smaller(double a, double b)
{
    asm("{.reg .pred p; setp.lt.f64 p, %0, %1; selp.f64 %0, %0, %1, p;}" : "+d"(a) : "d"(b));
    return a;
}

/* The compiler's min would turn a zero's sign. */
static __device__ __forceinline__ float ff_smaller_float(float a, float b)
{
    asm("{.reg .pred p; setp.lt.f32 p, %0, %1; selp.f32 %0, %0, %1, p;}" : "+f"(a) : "f"(b));
    return a;
}

/* Correctly rounded, for magnitudes from 2^-100 to 2^125: the hardware's estimate, and one step of Newton's.
 */
static __device__ __forceinline__ float ff_normal_inverse(float x)
{
    float y;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
    return fmaf(y, fmaf(-x, y, 1.0f), y);
}

static __device__ __forceinline__ float ff_normal_sqrt(float x)
{
    float y;
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(y) : "f"(x));
    float guess = x * y;
    return fmaf(fmaf(-guess, guess, x), 0.5f * y, guess);
}
#endif

/* Caps a kernel's registers. Before CUDA 12.4 that takes a bound on its blocks, which allows up to 128. */
#if defined(__CUDACC__) && __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1204
#define FF_MAX_REGISTERS(count) __maxnreg__(count)
#else
#define FF_MAX_REGISTERS(count) __launch_bounds__(512, (count) > 0)
#endif

#ifdef __cplusplus
#define FF_BEGIN_C extern "C" {
#define FF_END_C }
#else
#define FF_BEGIN_C
#define FF_END_C
#endif

#define FF_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define FF_LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))
