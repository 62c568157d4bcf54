#include "app/run/writer.h"

#include <omp.h>
#include <stdlib.h>

#include "app/results/frame_form.h"
#include "reduce/seconds.h"

struct ff_writer {
    ff_writer_options options;
    const ff_ranks *ranks;
    ff_ranks *job_ranks;               /* a copy, for the queue's jobs */
    ff_share job_rows[FF_FRAME_KINDS]; /* likewise */
    ff_queue *queue;
    ff_frame_form *forms[FF_FRAME_KINDS];        /* on rank 0 */
    int64_t slot_free_after[FF_MAX_FRAME_SLOTS]; /* so many jobs */
};

/* The subject of any job. It owns the rows, the table and the heads' records. */
typedef struct {
    const ff_writer *writer;
    double *rows;
    int64_t row_count;
    ff_monitor_table *table;
    ff_path path;
    ff_frame_head heads[FF_FRAME_KINDS];
    int drafting; /* which of those */
    int slot;
    bool replaces;
} item;

static ff_status item_create(const ff_writer *writer, item **created, ff_error *error)
{
    FF_TRY(FF_NEW(*created, 1, error));
    (*created)->writer = writer;
    return FF_OK;
}

/* Passes the status on. */
static ff_status item_destroy(item *self, ff_status status)
{
    if (self) {
        free(self->rows);
        free(self->table);
        for (int kind = 0; kind < FF_FRAME_KINDS; kind++)
            free(self->heads[kind].records);
    }
    free(self);
    return status;
}

static ff_status finish_rows(void *subject, ff_status status, ff_error *error)
{
    item *self = subject;
    if (status == FF_OK)
        status = history_append(self->writer->options.history, self->rows, self->row_count, error);
    return item_destroy(self, status);
}

static ff_status draft_table(void *subject, ff_error *error)
{
    const item *self = subject;
    return csv_draft_table(self->path.text, self->table, error);
}

static ff_status finish_table(void *subject, ff_status status, ff_error *error)
{
    item *self = subject;
    return item_destroy(self, file_publish(self->path.text, status, error));
}

static ff_status put_frame(void *subject, ff_slabs slabs, ff_error *error)
{
    const item *self = subject;
    return frame_form_draft(self->writer->forms[self->drafting], &self->heads[self->drafting], slabs, error);
}

/* Collective. */
static ff_status draft_frame(void *subject, ff_error *error)
{
    item *self = subject;
    const ff_writer *writer = self->writer;
    const double *values;
    FF_TRY(FF_ON_ALL(writer->job_ranks, solver_frame_wait(writer->options.solver, self->slot, &values, error),
                     error));
    for (self->drafting = 0; self->drafting < writer->options.series_count; self->drafting++) {
        const ff_frame_series *series = &writer->options.series[self->drafting];
        const void *cursor = values + series->offset;
        FF_TRY(share_gather(&writer->job_rows[self->drafting], slabs_in_memory(&cursor), put_frame, self,
                            error));
    }
    return FF_OK;
}

/* The cells come last, so that whoever sees them finds the whole frame. */
static ff_status finish_frame(void *subject, ff_status status, ff_error *error)
{
    item *self = subject;
    const ff_writer_options *options = &self->writer->options;
    for (int kind = options->series_count - 1; kind >= 0; kind--) {
        ff_frame frame = *options->series[kind].frame;
        frame.step = self->heads[kind].step;
        frame.time = self->heads[kind].time;
        status =
            file_publish(path_of_frame_file(options->folder, frame.kind, frame.step).text, status, error);
        if (status == FF_OK && !self->replaces)
            status = xdmf_add(options->series[kind].index, &frame, error);
    }
    return item_destroy(self, status);
}

/* Ranks draft a frame together, so all must come to each one, in order, and also after a failure that only
 * one knows of yet. The queue promises that only for finishing. */
static ff_status draft_and_finish_frame(void *subject, ff_status status, ff_error *error)
{
    item *self = subject;
    status = collective_status(self->writer->job_ranks, status, error);
    if (status == FF_OK)
        status = draft_frame(self, error);
    return ranks_self(self->writer->ranks) == 0 ? finish_frame(self, status, error)
                                                : item_destroy(self, status);
}

static ff_status create(const ff_writer_options *options, ff_writer **created, ff_error *error)
{
    FF_TRY(FF_NEW(*created, 1, error));
    ff_writer *writer = *created;
    writer->options = *options;
    const ff_ranks *ranks = writer->ranks = options->series->rows->ranks;
    for (int kind = 0; ranks_self(ranks) == 0 && kind < options->series_count; kind++)
        FF_TRY(frame_form_create(options->folder, options->series[kind].frame, &writer->forms[kind], error));
    int beside_mesh = options->slot_count > 1 ? options->slot_count : 2;
    int threads = !ranks ? beside_mesh : ranks_allow_threads(ranks) ? 1 : 0;
    return queue_create(threads, &writer->queue, error);
}

ff_status writer_create(const ff_writer_options *options, ff_writer **created, ff_error *error)
{
    const ff_ranks *ranks = options->series->rows->ranks;
    FF_TRY(FF_ON_ALL(ranks, create(options, created, error), error));
    ff_writer *writer = *created;
    FF_TRY(ranks_copy(ranks, &writer->job_ranks, error));
    for (int kind = 0; kind < options->series_count; kind++)
        FF_TRY(FF_ON_ALL(
            ranks, share_copy(&writer->job_rows[kind], options->series[kind].rows, writer->job_ranks, error),
            error));
    return FF_OK;
}

void writer_destroy(ff_writer *writer)
{
    if (!writer)
        return;
    queue_destroy(writer->queue);
    ranks_destroy_copy(writer->job_ranks);
    for (int kind = 0; kind < FF_FRAME_KINDS; kind++) {
        frame_form_destroy(writer->forms[kind]);
        share_destroy(&writer->job_rows[kind]);
    }
    free(writer);
}

void writer_follow(ff_writer *writer, ff_solver *solver)
{
    writer->options.solver = solver;
}

static ff_status draft_mesh(void *subject, ff_error *error)
{
    omp_set_num_threads(1); /* for this thread, whose own team would compete with the solver's */
    return mesh_file_fill(subject, error);
}

static ff_status finish_mesh(void *subject, ff_status status, ff_error *error)
{
    return mesh_file_finish(subject, status, error);
}

void writer_add_mesh(ff_writer *writer, ff_mesh_draft *draft)
{
    queue_add(writer->queue, (ff_queue_job){draft_mesh, finish_mesh, draft});
}

static ff_status add_rows(ff_writer *writer, double *values, int64_t row_count, ff_error *error)
{
    item *rows;
    if (item_create(writer, &rows, error) != FF_OK) {
        free(values);
        return FF_SYSTEM_FAILED;
    }
    rows->rows = values;
    rows->row_count = row_count;
    queue_add(writer->queue, (ff_queue_job){NULL, finish_rows, rows});
    return queue_wait(writer->queue, 0, error);
}

ff_status writer_add_rows(ff_writer *writer, double *values, int64_t row_count, ff_error *error)
{
    return FF_ON_FIRST(writer->ranks, add_rows(writer, values, row_count, error), error);
}

static ff_status add_table(ff_writer *writer, const char *path, const ff_monitor_table *table,
                           ff_error *error)
{
    item *copy;
    FF_TRY(item_create(writer, &copy, error));
    copy->path = path_format("%s", path);
    ff_status status = csv_copy_table(table, &copy->table, error);
    if (status != FF_OK)
        return item_destroy(copy, status);
    queue_add(writer->queue, (ff_queue_job){draft_table, finish_table, copy});
    return queue_wait(writer->queue, 0, error);
}

ff_status writer_add_table(ff_writer *writer, const char *path, const ff_monitor_table *table,
                           ff_error *error)
{
    return FF_ON_FIRST(writer->ranks, add_table(writer, path, table, error), error);
}

/* The first that is free, whose memory a cache may still hold; or else the one that will be free soonest. */
static int choose_slot(const ff_writer *writer)
{
    int64_t finished = queue_finished(writer->queue);
    int soonest = 0;
    for (int slot = 0; slot < writer->options.slot_count; slot++) {
        if (writer->slot_free_after[slot] <= finished)
            return slot;
        if (writer->slot_free_after[slot] < writer->slot_free_after[soonest])
            soonest = slot;
    }
    return soonest;
}

static ff_status prepare_frame(ff_writer *writer, item **frame, ff_error *error)
{
    ff_position position = solver_position(writer->options.solver);
    FF_TRY(item_create(writer, frame, error));
    for (int kind = 0; ranks_self(writer->ranks) == 0 && kind < writer->options.series_count; kind++) {
        (*frame)->heads[kind] = (ff_frame_head){position.step, position.time, NULL};
        FF_TRY(frame_form_fill(writer->forms[kind], &(*frame)->heads[kind], error));
    }
    (*frame)->slot = choose_slot(writer);
    return queue_wait(writer->queue, writer->slot_free_after[(*frame)->slot], error);
}

ff_status writer_add_frame(ff_writer *writer, bool replaces, ff_error *error)
{
    item *frame = NULL;
    ff_status status = FF_ON_ALL(writer->ranks, prepare_frame(writer, &frame, error), error);
    if (status == FF_OK)
        status = solver_frame_begin(writer->options.solver, frame->slot, error);
    if (status != FF_OK)
        return item_destroy(frame, status);
    frame->replaces = replaces;
    writer->slot_free_after[frame->slot] = queue_added(writer->queue) + 1;
    queue_add(writer->queue, writer->ranks ? (ff_queue_job){NULL, draft_and_finish_frame, frame}
                                           : (ff_queue_job){draft_frame, finish_frame, frame});
    return FF_OK;
}

ff_status writer_drain(ff_writer *writer, ff_error *error)
{
    return FF_ON_ALL(writer->ranks, queue_wait(writer->queue, queue_added(writer->queue), error), error);
}

ff_queue_seconds writer_seconds(ff_writer *writer)
{
    return queue_seconds(writer->queue);
}
