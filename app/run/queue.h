/* Threads that work through a bounded queue of jobs. Jobs are drafted side by side, and then finished one at
 * a time in the order in which they were added. One thread adds and waits. */
#pragma once

#include <stdint.h>

#include "reduce/status.h"

typedef struct ff_queue ff_queue;

typedef struct {
    ff_status (*draft)(void *subject, ff_error *error); /* may be NULL */
    /* Is told of the first failure up to here, after which it must only tidy up, and return that. */
    ff_status (*finish)(void *subject, ff_status status, ff_error *error);
    void *subject;
} ff_queue_job;

enum { FF_MAX_QUEUE_THREADS = 4 };

/* With no threads, queue_add does each job itself. */
ff_status queue_create(int threads, ff_queue **created, ff_error *error);

/* Finishes the jobs that are left. */
void queue_destroy(ff_queue *queue);

/* Waits while the queue is full. Every job is finished, whatever happens. */
void queue_add(ff_queue *queue, ff_queue_job job);

/* Numbers of jobs so far. */
int64_t queue_added(const ff_queue *queue);
int64_t queue_finished(ff_queue *queue);

/* Until that many jobs are finished. Returns the first failure of any. */
ff_status queue_wait(ff_queue *queue, int64_t finished, ff_error *error);

typedef struct {
    double working; /* by all threads together */
    double waiting; /* by the caller */
} ff_queue_seconds;

ff_queue_seconds queue_seconds(ff_queue *queue);
