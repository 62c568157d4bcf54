#include "app/run/queue.h"

#include <locale.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "reduce/seconds.h"

enum { LENGTH = 64 };

typedef struct {
    ff_queue_job job;
    bool drafted;
    ff_status status; /* of the draft, as is the message */
    ff_error error;
} entry;

struct ff_queue {
    pthread_t threads[FF_MAX_QUEUE_THREADS];
    int thread_count;
    locale_t locale; /* the creator's, which threads do not inherit */

    pthread_mutex_t lock; /* guards all below, but for an entry that a thread is at work on */
    pthread_cond_t job_added, job_finished;
    entry entries[LENGTH];
    int64_t added, begun, finished;
    bool finishing, closing;
    ff_status status;
    ff_error failure; /* nobody reads it until the status tells of it */
    ff_queue_seconds seconds;
};

/* This and the next are called with the lock held, which they let go of meanwhile. */
static void draft_next(ff_queue *queue)
{
    entry *next = &queue->entries[queue->begun++ % LENGTH];
    if (next->job.draft && queue->status == FF_OK) {
        pthread_mutex_unlock(&queue->lock);
        double start = ff_seconds();
        next->status = next->job.draft(next->job.subject, &next->error);
        pthread_mutex_lock(&queue->lock);
        queue->seconds.working += ff_seconds() - start;
    }
    next->drafted = true;
}

static void finish_next(ff_queue *queue)
{
    entry *next = &queue->entries[queue->finished % LENGTH];
    ff_status status = queue->status;
    if (status == FF_OK && next->status != FF_OK) {
        status = next->status;
        queue->failure = next->error;
    }
    queue->finishing = true;
    pthread_mutex_unlock(&queue->lock);
    double start = ff_seconds();
    status = next->job.finish(next->job.subject, status, &queue->failure);
    pthread_mutex_lock(&queue->lock);
    queue->seconds.working += ff_seconds() - start;
    queue->status = status;
    queue->finishing = false;
    queue->finished++;
    pthread_cond_signal(&queue->job_finished);
}

/* A thread that leaves a drafted job unfinished leaves it to one that is still at work on an earlier job. */
static void *work(void *argument)
{
    ff_queue *queue = argument;
    uselocale(queue->locale);
    pthread_mutex_lock(&queue->lock);
    for (;;) {
        if (!queue->finishing && queue->finished < queue->begun &&
            queue->entries[queue->finished % LENGTH].drafted)
            finish_next(queue);
        else if (queue->begun < queue->added)
            draft_next(queue);
        else if (!queue->closing)
            pthread_cond_wait(&queue->job_added, &queue->lock);
        else
            break;
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

ff_status queue_create(int threads, ff_queue **created, ff_error *error)
{
    FF_TRY(FF_NEW(*created, 1, error));
    ff_queue *queue = *created;
    queue->locale = uselocale((locale_t)0);
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->job_added, NULL);
    pthread_cond_init(&queue->job_finished, NULL);
    for (; queue->thread_count < threads && queue->thread_count < FF_MAX_QUEUE_THREADS;
         queue->thread_count++) {
        int cause = pthread_create(&queue->threads[queue->thread_count], NULL, work, queue);
        if (cause != 0)
            return FF_FAIL(error, FF_SYSTEM_FAILED, "no memory or thread left for the writer: %s",
                           strerror(cause));
    }
    return FF_OK;
}

void queue_destroy(ff_queue *queue)
{
    if (!queue)
        return;
    pthread_mutex_lock(&queue->lock);
    queue->closing = true;
    pthread_cond_broadcast(&queue->job_added);
    pthread_mutex_unlock(&queue->lock);
    for (int i = 0; i < queue->thread_count; i++)
        pthread_join(queue->threads[i], NULL);
    pthread_cond_destroy(&queue->job_added);
    pthread_cond_destroy(&queue->job_finished);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

static void await(ff_queue *queue, int64_t finished)
{
    while (queue->finished < finished) {
        double start = ff_seconds();
        pthread_cond_wait(&queue->job_finished, &queue->lock);
        queue->seconds.waiting += ff_seconds() - start;
    }
}

void queue_add(ff_queue *queue, ff_queue_job job)
{
    pthread_mutex_lock(&queue->lock);
    await(queue, queue->added - LENGTH + 1);
    entry *next = &queue->entries[queue->added++ % LENGTH];
    next->job = job;
    next->drafted = false;
    next->status = FF_OK;
    if (queue->thread_count == 0) {
        draft_next(queue);
        finish_next(queue);
        queue->seconds.waiting = queue->seconds.working;
    }
    pthread_mutex_unlock(&queue->lock);
    pthread_cond_signal(&queue->job_added);
}

int64_t queue_added(const ff_queue *queue)
{
    return queue->added;
}

int64_t queue_finished(ff_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    int64_t finished = queue->finished;
    pthread_mutex_unlock(&queue->lock);
    return finished;
}

ff_status queue_wait(ff_queue *queue, int64_t finished, ff_error *error)
{
    pthread_mutex_lock(&queue->lock);
    await(queue, finished);
    ff_status status = queue->status;
    if (status != FF_OK)
        *error = queue->failure;
    pthread_mutex_unlock(&queue->lock);
    return status;
}

ff_queue_seconds queue_seconds(ff_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    ff_queue_seconds seconds = queue->seconds;
    pthread_mutex_unlock(&queue->lock);
    return seconds;
}
