/* Errors return; only main prints them. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#include <faceflux/reduce.h>

#include "reduce/portable.h"

FF_BEGIN_C

/* The place, the cause and the way out, with no final newline. */
typedef struct {
    char message[2048];
} ff_error;

void ff_error_set(ff_error *error, const char *format, ...) FF_PRINTF(2);

/* Puts text, such as a file and line, before the message. */
void ff_error_prefix(ff_error *error, const char *format, ...) FF_PRINTF(2);

/* Zeroed memory to release with free(), never NULL for a count of 0; or NULL with a message. */
void *ff_allocate(size_t count, size_t size, ff_error *error);

/* Asks for huge pages under a large array, which makes its first touch and random access to it faster. */
void ff_advise_large(void *memory, size_t bytes);

/* Has all threads fault in the pages of a large array that is about to be overwritten a part at a time. */
void ff_touch(void *memory, size_t bytes);

FF_END_C

/* `return FF_FAIL(error, FF_BAD_INPUT, "format", ...);` */
#define FF_FAIL(error, status, ...) (ff_error_set(error, __VA_ARGS__), (status))

#define FF_TRY(call)                                                                                         \
    do {                                                                                                     \
        ff_status tried_ = (call);                                                                           \
        if (tried_ != FF_OK)                                                                                 \
            return tried_;                                                                                   \
    } while (0)

/* Points `pointer` at `count` zeroed elements. Its value is a status. */
#define FF_NEW(pointer, count, error)                                                                        \
    (((pointer) =                                                                                            \
          (__typeof__(&(pointer)[0]))ff_allocate((size_t)(count), sizeof(__typeof__((pointer)[0])), error))  \
         ? FF_OK                                                                                             \
         : FF_SYSTEM_FAILED)

/* A local that is released when its block is left: a pointer by free(), anything else by `destroy`, which
 * gets its address. It must be initialised where it is declared. */
#define FF_SCOPED FF_SCOPED_BY(ff_free_at)
#define FF_SCOPED_BY(destroy) __attribute__((cleanup(destroy)))

static inline void ff_free_at(void *address)
{
    void *pointer;
    __builtin_memcpy(&pointer, address, sizeof pointer);
    free(pointer);
}
