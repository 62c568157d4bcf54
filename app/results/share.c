#include "app/results/share.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { SLAB_BYTES = FF_SLAB_ROWS * FF_MAX_ROW_BYTES };

static int compare_numbers(const void *left, const void *right)
{
    int32_t a = ((const ff_share_row *)left)->number, b = ((const ff_share_row *)right)->number;
    return (a > b) - (a < b);
}

static ff_status list_rows(ff_share *share, int32_t items, const int32_t *number_of, ff_error *error)
{
    FF_TRY(FF_NEW(share->rows, items, error));
    bool ascending = true;
    for (int32_t item = 0; item < items; item++) {
        if (number_of[item] < 0)
            continue;
        ascending &= share->count == 0 || share->rows[share->count - 1].number < number_of[item];
        share->rows[share->count++] = (ff_share_row){number_of[item], item};
    }
    if (!ascending)
        qsort(share->rows, (size_t)share->count, sizeof *share->rows, compare_numbers);
    return FF_OK;
}

static ff_status make_room(ff_share *share, ff_error *error)
{
    FF_TRY(FF_NEW(share->made, SLAB_BYTES, error));
    if (!share->ranks)
        return FF_OK;
    FF_TRY(FF_NEW(share->received, SLAB_BYTES, error));
    FF_TRY(FF_NEW(share->merged, SLAB_BYTES, error));
    FF_TRY(FF_NEW(share->received_rows, FF_SLAB_ROWS, error));
    return FF_NEW(share->counts, ranks_count(share->ranks), error);
}

static ff_status create(ff_share *share, int32_t items, const int32_t *number_of, ff_error *error)
{
    FF_TRY(make_room(share, error));
    share->count = share->ranks ? 0 : items;
    return share->ranks ? list_rows(share, items, number_of, error) : FF_OK;
}

ff_status share_copy(ff_share *copy, const ff_share *share, const ff_ranks *ranks, ff_error *error)
{
    *copy = (ff_share){.ranks = ranks, .count = share->count};
    if (share->rows) {
        FF_TRY(FF_NEW(copy->rows, share->count, error));
        memcpy(copy->rows, share->rows, (size_t)share->count * sizeof *copy->rows);
    }
    return make_room(copy, error);
}

ff_status share_create(ff_share *share, const ff_ranks *ranks, int32_t items, const int32_t *number_of,
                       ff_error *error)
{
    share->ranks = ranks;
    return FF_ON_ALL(ranks, create(share, items, number_of, error), error);
}

ff_status share_cells(ff_share *share, const ff_mesh *mesh, ff_error *error)
{
    const ff_ranks *ranks = mesh->part.ranks;
    int32_t *number_of, listed = ranks ? mesh->cell_count : 0;
    ff_status status = FF_ON_ALL(ranks, FF_NEW(number_of, listed, error), error);
    for (int32_t cell = 0; status == FF_OK && cell < listed; cell++)
        number_of[cell] = mesh_owns(mesh, cell) ? mesh_cell_number(mesh, cell) : -1;
    if (status == FF_OK)
        status = share_create(share, ranks, mesh->cell_count, number_of, error);
    free(number_of);
    return status;
}

void share_destroy(ff_share *share)
{
    free(share->rows);
    free(share->made);
    free(share->received);
    free(share->merged);
    free(share->received_rows);
    free(share->counts);
}

static ff_status next_made(void *context, const ff_array *array, int64_t rows, const void **slab,
                           ff_error *error)
{
    (void)error;
    ff_row_maker *maker = context;
    const ff_share *share = maker->share;
    assert(array_bytes(array, rows) <= SLAB_BYTES);
    size_t bytes = array_bytes(array, 1);
#pragma omp parallel for if (rows == FF_SLAB_ROWS)
    for (int32_t row = 0; row < rows; row++)
        maker->make(maker->subject, share->rows ? share->rows[maker->done + row].item : maker->done + row,
                    share->made + bytes * (size_t)row);
    maker->done += (int32_t)rows;
    *slab = share->made;
    return FF_OK;
}

ff_slabs slabs_of_rows(ff_row_maker *maker)
{
    return (ff_slabs){next_made, maker};
}

/* How many of this rank's rows come before that number. */
static int32_t rows_before(const ff_share *share, int64_t number)
{
    int32_t low = 0, high = share->count;
    while (low < high) {
        int32_t middle = low + (high - low) / 2;
        if (share->rows[middle].number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Rank 0 asks for each slab, and for no rows when it is done, so its failure leaves nobody waiting. */
typedef struct {
    ff_array array;
    int64_t first, rows;
} slab_request;

typedef struct {
    const ff_share *share;
    ff_slabs own;
    slab_request request;
} gathering;

typedef struct {
    int32_t count;
    const ff_share_row *rows;
    const void *values;
} piece;

/* Collective; tells everyone the size of each rank's piece. */
static piece own_piece(const gathering *self)
{
    const ff_share *share = self->share;
    const slab_request *request = &self->request;
    int32_t start = rows_before(share, request->first);
    piece own = {rows_before(share, request->first + request->rows) - start, share->rows + start, NULL};
    ff_error never;
    self->own.next(self->own.context, &request->array, own.count, &own.values, &never);
    ranks_gather_all(share->ranks, &own.count, sizeof own.count, share->counts);
    return own;
}

static void merge(const gathering *self, piece part)
{
    size_t bytes = array_bytes(&self->request.array, 1);
    for (int32_t i = 0; i < part.count; i++)
        memcpy(self->share->merged + (size_t)(part.rows[i].number - self->request.first) * bytes,
               (const char *)part.values + (size_t)i * bytes, bytes);
}

static ff_status next_merged(void *context, const ff_array *array, int64_t rows, const void **slab,
                             ff_error *error)
{
    (void)error;
    gathering *self = context;
    const ff_share *share = self->share;
    assert(array_bytes(array, rows) <= SLAB_BYTES);
    self->request.array = *array;
    self->request.rows = rows;
    ranks_broadcast(share->ranks, 0, &self->request, sizeof self->request);
    merge(self, own_piece(self));
    for (int rank = 1; rank < ranks_count(share->ranks); rank++) {
        int32_t count = share->counts[rank];
        if (count == 0)
            continue;
        ranks_receive(share->ranks, rank, share->received_rows, (size_t)count * sizeof(ff_share_row));
        ranks_receive(share->ranks, rank, share->received, array_bytes(array, count));
        merge(self, (piece){count, share->received_rows, share->received});
    }
    self->request.first = (self->request.first + rows) % array->rows;
    *slab = share->merged;
    return FF_OK;
}

static void serve(gathering *self)
{
    const ff_ranks *ranks = self->share->ranks;
    for (;;) {
        ranks_broadcast(ranks, 0, &self->request, sizeof self->request);
        if (self->request.rows == 0)
            return;
        piece own = own_piece(self);
        if (own.count == 0)
            continue;
        ranks_send(ranks, 0, own.rows, (size_t)own.count * sizeof *own.rows);
        ranks_send(ranks, 0, own.values, array_bytes(&self->request.array, own.count));
    }
}

ff_status share_gather(const ff_share *share, ff_slabs own, ff_slab_user use, void *context, ff_error *error)
{
    if (!share->ranks)
        return use(context, own, error);
    gathering self = {.share = share, .own = own};
    ff_status status = FF_OK;
    if (ranks_self(share->ranks) == 0) {
        status = use(context, (ff_slabs){next_merged, &self}, error);
        ranks_broadcast(share->ranks, 0, &(slab_request){.rows = 0}, sizeof(slab_request));
    } else {
        serve(&self);
    }
    return collective_status(share->ranks, status, error);
}

typedef struct {
    ff_hdf *file;
    const ff_array *array;
} array_in_file;

static ff_status put_array(void *context, ff_slabs whole, ff_error *error)
{
    (void)error;
    const array_in_file *target = context;
    hdf_put_array(target->file, target->array, whole);
    return target->file->status;
}

ff_status share_put_array(const ff_share *share, ff_hdf *file, const ff_array *array, ff_slabs own,
                          ff_error *error)
{
    return share_gather(share, own, put_array, &(array_in_file){file, array}, error);
}

static void keep_own(const ff_share *share, const ff_array *array, int64_t first, int64_t rows,
                     const char *slab, char *own)
{
    size_t bytes = array_bytes(array, 1);
    if (!share->ranks) {
        memcpy(own + (size_t)first * bytes, slab, (size_t)rows * bytes);
        return;
    }
    if (ranks_self(share->ranks) == 0)
        memcpy(share->received, slab, (size_t)rows * bytes);
    ranks_broadcast(share->ranks, 0, share->received, (size_t)rows * bytes);
    for (int32_t i = rows_before(share, first), end = rows_before(share, first + rows); i < end; i++)
        memcpy(own + (size_t)i * bytes, share->received + (size_t)(share->rows[i].number - first) * bytes,
               bytes);
}

ff_status share_scatter(const ff_share *share, const ff_array *array, ff_slabs whole, void *own,
                        ff_error *error)
{
    for (int64_t first = 0; first < array->rows; first += FF_SLAB_ROWS) {
        int64_t rows = slab_rows(array, first);
        const void *slab = share->received;
        FF_TRY(FF_ON_FIRST(share->ranks, whole.next(whole.context, array, rows, &slab, error), error));
        keep_own(share, array, first, rows, slab, own);
    }
    return FF_OK;
}
