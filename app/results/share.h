/* Arrays whose rows the ranks hold between them, streamed slab by slab to and from rank 0, which alone has
 * files. With one process the slabs pass straight through. */
#pragma once

#include "app/results/hdf.h"
#include "mesh/mesh.h"

/* Collective: every rank makes the call, and if it fails on any, all have that failure. */
#define FF_ON_ALL(ranks, call, error) collective_status(ranks, call, error)

/* Collective: rank 0 makes the call, and all have its status. */
#define FF_ON_FIRST(ranks, call, error)                                                                      \
    collective_status(ranks, ranks_self(ranks) == 0 ? (call) : FF_OK, error)

enum { FF_MAX_ROW_BYTES = 80 };

typedef struct {
    int32_t number; /* in the whole array */
    int32_t item;   /* in this rank's mesh */
} ff_share_row;

/* The rows that this rank holds. Starts zeroed; share_destroy is safe after any failure. */
typedef struct {
    const ff_ranks *ranks;
    int32_t count;
    ff_share_row *rows; /* by number; NULL with one process, which holds them all */

    /* Room for a slab each, got early so that no stream fails for want of it. */
    char *made, *received, *merged;
    ff_share_row *received_rows;
    int32_t *counts; /* [rank] */
} ff_share;

/* Collective. `number_of` an item is negative if it is another rank's; with one process it is not read. */
ff_status share_create(ff_share *share, const ff_ranks *ranks, int32_t items, const int32_t *number_of,
                       ff_error *error);
ff_status share_cells(ff_share *share, const ff_mesh *mesh, ff_error *error);

/* A share serves one stream at a time. Another thread needs a copy, with a copy of the `ranks`. */
ff_status share_copy(ff_share *copy, const ff_share *share, const ff_ranks *ranks, ff_error *error);
void share_destroy(ff_share *share);

/* Makes this rank's rows of one array, item by item. */
typedef struct {
    const ff_share *share;
    void (*make)(const void *subject, int32_t item, void *row);
    const void *subject;
    int32_t done;
} ff_row_maker;

ff_slabs slabs_of_rows(ff_row_maker *maker);

typedef ff_status (*ff_slab_user)(void *context, ff_slabs whole, ff_error *error);

/* Collective. `use` runs on rank 0, with slabs of whole arrays that are merged from every rank's `own`, which
 * cannot fail. It may stop early, and its status is everyone's. */
ff_status share_gather(const ff_share *share, ff_slabs own, ff_slab_user use, void *context, ff_error *error);

/* Collective. As hdf_put_array, to a file that only rank 0 has. */
ff_status share_put_array(const ff_share *share, ff_hdf *file, const ff_array *array, ff_slabs own,
                          ff_error *error);

/* Collective. `whole` is read on rank 0, and each rank keeps its own rows of the array. */
ff_status share_scatter(const ff_share *share, const ff_array *array, ff_slabs whole, void *own,
                        ff_error *error);
