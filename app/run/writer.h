/* Writes frames, history and tables on other threads while the solver goes on. Several frames can be written
 * at once, but everything appears in the order given.
 *
 * Every call is collective. Ranks have one such thread each, and those stream a frame to rank 0's, which
 * alone writes. Where MPI allows no such threads, the calls do the same work before they return. */
#pragma once

#include "app/results/history.h"
#include "app/results/index.h"
#include "app/results/mesh_file.h"
#include "app/results/share.h"
#include "app/run/queue.h"

typedef struct ff_writer ff_writer;

enum { FF_MAX_FRAME_SLOTS = 8 };

/* One kind of the frames' files. */
typedef struct {
    const ff_frame *frame; /* with any step and time */
    const ff_share *rows;
    int64_t offset; /* in the solver's frame */
    ff_xdmf *index;
} ff_frame_series;

/* Borrowed. The caller may use the indexes, the shares' streams and the history's file only after
 * writer_drain. */
typedef struct {
    const char *folder;
    ff_solver *solver;
    int slot_count; /* the solver's frame slots */
    int series_count;
    ff_frame_series series[FF_FRAME_KINDS];
    ff_history *history;
} ff_writer_options;

ff_status writer_create(const ff_writer_options *options, ff_writer **created, ff_error *error);
void writer_destroy(ff_writer *writer);

/* Once drained, takes its frames from another solver with the same slots. */
void writer_follow(ff_writer *writer, ff_solver *solver);

/* For one process alone, before any frame. The writer fills the draft and releases it. */
void writer_add_mesh(ff_writer *writer, ff_mesh_draft *draft);

/* Each waits while the queue is full, and returns the first failure of any earlier job, after which nothing
 * more appears. The writer releases `values`, which only rank 0 has, whatever happens. */
ff_status writer_add_rows(ff_writer *writer, double *values, int64_t row_count, ff_error *error);

/* A path may be given again only after writer_drain. */
ff_status writer_add_table(ff_writer *writer, const char *path, const ff_monitor_table *table,
                           ff_error *error);

/* The solver's present state. If it `replaces` a frame of that step, the indexes have it already. */
ff_status writer_add_frame(ff_writer *writer, bool replaces, ff_error *error);
ff_status writer_drain(ff_writer *writer, ff_error *error);

/* Spent on writing, and on waiting for it. */
ff_queue_seconds writer_seconds(ff_writer *writer);
