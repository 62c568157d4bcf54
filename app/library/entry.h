/* What each call into the library needs around it: the caller's options as a request, its ranks, and the
 * settings of its thread that results must not depend on. */
#pragma once

#include <fenv.h>
#include <locale.h>

#include "app/run/run.h"

/* The caller's, while the library has put its own in their place. */
typedef struct {
    locale_t locale, plain;
    fenv_t arithmetic;
    bool has_odd_arithmetic;
    int threads;
} ff_surroundings;

/* `threads` is the most that the call may use, or 0 for no further limit. */
ff_surroundings surroundings_enter(int threads);
void surroundings_leave(const ff_surroundings *callers);

#define FF_ENTER(threads)                                                                                    \
    FF_SCOPED_BY(surroundings_leave)                                                                         \
    __attribute__((unused)) ff_surroundings callers_ = surroundings_enter(threads)

/* Checks the options, which may be NULL, and borrows from them. `needed` names the path if there must be one.
 * Collective; release the request's ranks with request_release, after a failure too. */
ff_status request_of(const char *path, const char *needed, const faceflux_options *options,
                     ff_run_request *request, ff_error *error);
void request_release(const ff_run_request *request);

/* Collective. Refuses a call whose name, texts or number differ between the ranks. A text may be NULL. */
ff_status require_agreement(const ff_ranks *ranks, const char *call, int count, const char *const *texts,
                            double number, ff_error *error);

/* What a call returns. With FF_OK, the verdict is that. */
faceflux_status status_of(ff_status status, int verdict, const ff_error *own, faceflux_error *callers);
