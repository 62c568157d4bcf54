#include "app/run/writer.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "app/run/console.h"

enum { QUEUE_LENGTH = 64 };

typedef struct {
    enum { JOB_ROWS, JOB_SHEET, JOB_FRAME } kind;
    void *data; /* the rows or the sheet; owned */
    int64_t row_count;
    ff_path path;
    int slot;
    ff_position position;
} job;

struct ff_writer {
    ff_writer_options options;
    pthread_t thread;
    bool started;

    pthread_mutex_t lock; /* guards all below, but for the job at the head, which is the thread's */
    pthread_cond_t work_added, work_done;
    job queue[QUEUE_LENGTH];
    int64_t jobs_added, jobs_done, frames_added, frames_done;
    bool closing;
    ff_status status;
    ff_error failure;
    double writing;
};

typedef struct {
    const ff_writer_options *options;
    ff_frame frame;
} frame_job;

static ff_status put_frame(void *context, ff_slabs slabs, ff_error *error)
{
    const frame_job *self = context;
    FF_TRY(frame_write(self->options->folder, &self->frame, slabs, error));
    return xdmf_add(self->options->index, &self->frame, error);
}

static ff_status write_frame(const ff_writer_options *options, const job *next, ff_error *error)
{
    frame_job self = {options, options->frame};
    self.frame.step = next->position.step;
    self.frame.time = next->position.time;
    const double *values;
    FF_TRY(FF_ON_ALL(options->cells->ranks, solver_frame_wait(options->solver, next->slot, &values, error),
                     error));
    const void *cursor = values;
    return share_gather(options->cells, slabs_in_memory(&cursor), put_frame, &self, error);
}

static ff_status do_job(const ff_writer_options *options, const job *next, ff_error *error)
{
    switch (next->kind) {
    case JOB_ROWS:
        return history_append(options->history, next->data, next->row_count, error);
    case JOB_SHEET:
        return csv_write_sheet(next->path.text, next->data, error);
    default:
        return write_frame(options, next, error);
    }
}

/* Called with the lock held, which it lets go of meanwhile. */
static void work_once(ff_writer *writer)
{
    job *next = &writer->queue[writer->jobs_done % QUEUE_LENGTH];
    ff_status status = writer->status;
    pthread_mutex_unlock(&writer->lock);
    double start = clock_now();
    if (status == FF_OK) /* nobody reads the failure until the status tells of it */
        status = do_job(&writer->options, next, &writer->failure);
    free(next->data);
    pthread_mutex_lock(&writer->lock);
    writer->status = status;
    writer->writing += clock_now() - start;
    writer->frames_done += next->kind == JOB_FRAME;
    writer->jobs_done++;
    pthread_cond_signal(&writer->work_done);
}

static void *work(void *argument)
{
    ff_writer *writer = argument;
    pthread_mutex_lock(&writer->lock);
    while (writer->jobs_done < writer->jobs_added || !writer->closing)
        if (writer->jobs_done < writer->jobs_added)
            work_once(writer);
        else
            pthread_cond_wait(&writer->work_added, &writer->lock);
    pthread_mutex_unlock(&writer->lock);
    return NULL;
}

static ff_status create(const ff_writer_options *options, ff_writer **created, ff_error *error)
{
    FF_TRY(FF_NEW(*created, 1, error));
    ff_writer *writer = *created;
    writer->options = *options;
    pthread_mutex_init(&writer->lock, NULL);
    pthread_cond_init(&writer->work_added, NULL);
    pthread_cond_init(&writer->work_done, NULL);
    if (ranks_self(options->cells->ranks) != 0)
        return FF_OK;
    int cause = pthread_create(&writer->thread, NULL, work, writer);
    writer->started = cause == 0;
    return writer->started ? FF_OK
                           : FF_FAIL(error, FF_SYSTEM_FAILED, "no memory or thread left for the writer: %s",
                                     strerror(cause));
}

ff_status writer_create(const ff_writer_options *options, ff_writer **created, ff_error *error)
{
    return FF_ON_ALL(options->cells->ranks, create(options, created, error), error);
}

void writer_destroy(ff_writer *writer)
{
    if (!writer)
        return;
    pthread_mutex_lock(&writer->lock);
    writer->closing = true;
    pthread_cond_signal(&writer->work_added);
    pthread_mutex_unlock(&writer->lock);
    if (writer->started)
        pthread_join(writer->thread, NULL);
    pthread_cond_destroy(&writer->work_added);
    pthread_cond_destroy(&writer->work_done);
    pthread_mutex_destroy(&writer->lock);
    free(writer);
}

/* Until at most that many jobs, and that many frames among them, are left to do. */
static ff_status wait_for(ff_writer *writer, int jobs, int frames, ff_error *error)
{
    pthread_mutex_lock(&writer->lock);
    while (writer->jobs_added - writer->jobs_done > jobs ||
           writer->frames_added - writer->frames_done > frames)
        pthread_cond_wait(&writer->work_done, &writer->lock);
    ff_status status = writer->status;
    if (status != FF_OK)
        *error = writer->failure;
    pthread_mutex_unlock(&writer->lock);
    return ranks_agree(writer->options.cells->ranks, status, error);
}

static ff_status add(ff_writer *writer, const job *next, ff_error *error)
{
    ff_status status = wait_for(writer, QUEUE_LENGTH - 1, QUEUE_LENGTH, error);
    if (status != FF_OK || !writer->started) {
        free(next->data);
        return status;
    }
    pthread_mutex_lock(&writer->lock);
    writer->queue[writer->jobs_added++ % QUEUE_LENGTH] = *next;
    writer->frames_added += next->kind == JOB_FRAME;
    pthread_mutex_unlock(&writer->lock);
    pthread_cond_signal(&writer->work_added);
    return FF_OK;
}

ff_status writer_add_rows(ff_writer *writer, double *values, int64_t row_count, ff_error *error)
{
    return add(writer, &(job){.kind = JOB_ROWS, .data = values, .row_count = row_count}, error);
}

ff_status writer_add_sheet(ff_writer *writer, const char *path, const ff_sheet *sheet, ff_error *error)
{
    ff_sheet *copy = NULL;
    FF_TRY(FF_ON_FIRST(writer->options.cells->ranks, csv_copy_sheet(sheet, &copy, error), error));
    return add(writer, &(job){.kind = JOB_SHEET, .data = copy, .path = path_format("%s", path)}, error);
}

/* On the main thread, which alone may speak to the other ranks. A failure stays, as one of the thread's does.
 */
static ff_status write_frame_now(ff_writer *writer, ff_error *error)
{
    ff_solver *solver = writer->options.solver;
    FF_TRY(writer_drain(writer, error));
    FF_TRY(solver_frame_begin(solver, 0, error));
    double start = clock_now();
    ff_status status = write_frame(&writer->options, &(job){.position = solver_position(solver)}, error);
    pthread_mutex_lock(&writer->lock);
    writer->writing += clock_now() - start;
    writer->status = status;
    if (status != FF_OK)
        writer->failure = *error;
    pthread_mutex_unlock(&writer->lock);
    return status;
}

ff_status writer_add_frame(ff_writer *writer, ff_error *error)
{
    if (writer->options.cells->ranks)
        return write_frame_now(writer, error);
    ff_solver *solver = writer->options.solver;
    int slot = (int)(writer->frames_added % writer->options.slot_count);
    FF_TRY(wait_for(writer, QUEUE_LENGTH - 1, writer->options.slot_count - 1, error));
    FF_TRY(solver_frame_begin(solver, slot, error));
    return add(writer, &(job){.kind = JOB_FRAME, .slot = slot, .position = solver_position(solver)}, error);
}

ff_status writer_drain(ff_writer *writer, ff_error *error)
{
    return wait_for(writer, 0, 0, error);
}

double writer_seconds(ff_writer *writer)
{
    pthread_mutex_lock(&writer->lock);
    double seconds = writer->writing;
    pthread_mutex_unlock(&writer->lock);
    return seconds;
}
