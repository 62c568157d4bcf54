/* What differs between C and CUDA, for headers that compile as both. */
#ifndef FF_REDUCE_PORTABLE_H
#define FF_REDUCE_PORTABLE_H

#ifdef __CUDACC__
#define FF_INLINE static __host__ __device__ __forceinline__
#else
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

#ifdef __cplusplus
#define FF_BEGIN_C extern "C" {
#define FF_END_C }
#else
#define FF_BEGIN_C
#define FF_END_C
#endif

#define FF_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define FF_LENGTH(array) ((int)(sizeof(array) / sizeof((array)[0])))

#endif
