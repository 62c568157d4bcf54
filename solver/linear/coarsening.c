#include "solver/linear/coarsening.h"

/* The fine rows that this rank sums: its own, then the visitors. */
typedef struct {
    int32_t own, count, own_entries;
    int32_t *number, *start;
    int32_t *key;        /* its aggregate, or -1 if that is on another rank */
    ff_address *targets; /* [entry] the aggregate of its column */
    float *weight;
} fine_rows;

static void fine_rows_destroy(fine_rows *rows)
{
    free(rows->number);
    free(rows->start);
    free(rows->key);
    free(rows->targets);
    free(rows->weight);
}

static ff_status plan_visits(const ff_graph *fine, const ff_address *parent, ff_transfer *transfer,
                             ff_error *error)
{
    const ff_ranks *ranks = fine->halo.ranks;
    FF_SCOPED ff_address *rows = NULL;
    FF_SCOPED ff_address *entries = NULL;
    FF_TRY(FF_NEW(rows, ranks ? fine->rows : 0, error));
    FF_TRY(FF_NEW(entries, ranks ? fine->start[fine->rows] : 0, error));
    int32_t row_count = 0, entry_count = 0;
    for (int32_t row = 0; ranks && row < fine->rows; row++) {
        if (parent[row].rank == ranks_self(ranks))
            continue;
        rows[row_count++] = (ff_address){parent[row].rank, row};
        for (int32_t entry = fine->start[row]; entry < fine->start[row + 1]; entry++)
            entries[entry_count++] = (ff_address){parent[row].rank, entry};
    }
    FF_TRY(route_sending(ranks, rows, row_count, &transfer->visitors, error));
    return route_sending(ranks, entries, entry_count, &transfer->visiting_entries, error);
}

#define WELCOME(route, items, own, error) route_carry(route, items, sizeof *(items), (items) + (own), error)

static ff_status gather_rows(const ff_graph *fine, const ff_address *parent, const ff_transfer *transfer,
                             fine_rows *rows, ff_error *error)
{
    int32_t own = fine->rows, own_entries = fine->start[own];
    *rows = (fine_rows){.own = own, .count = own + transfer->visitors.received, .own_entries = own_entries};
    FF_SCOPED ff_address *known = NULL;
    FF_TRY(FF_NEW(known, own + fine->ghosts, error));
    FF_TRY(FF_NEW(rows->number, rows->count, error));
    FF_TRY(FF_NEW(rows->start, rows->count + 1, error));
    FF_TRY(FF_NEW(rows->key, rows->count, error));
    FF_TRY(FF_NEW(rows->targets, own_entries + transfer->visiting_entries.received, error));
    FF_TRY(FF_NEW(rows->weight, own_entries + transfer->visiting_entries.received, error));
    memcpy(known, parent, (size_t)own * sizeof *parent);
    FF_TRY(GRAPH_SHARE(fine, known, error));

    int32_t *length = rows->start + 1;
#pragma omp parallel for schedule(static) if (own > 20000)
    for (int32_t row = 0; row < own; row++) {
        rows->number[row] = fine->number[row];
        rows->key[row] = parent[row].index;
        length[row] = fine->start[row + 1] - fine->start[row];
        for (int32_t entry = fine->start[row]; entry < fine->start[row + 1]; entry++) {
            rows->targets[entry] = known[fine->column[entry]];
            rows->weight[entry] = fine->weight[entry];
        }
    }
    FF_TRY(WELCOME(&transfer->visitors, rows->number, own, error));
    FF_TRY(WELCOME(&transfer->visitors, rows->key, own, error));
    FF_TRY(WELCOME(&transfer->visitors, length, own, error));
    FF_TRY(WELCOME(&transfer->visiting_entries, rows->targets, own_entries, error));
    FF_TRY(WELCOME(&transfer->visiting_entries, rows->weight, own_entries, error));
    for (int32_t i = 0; i < transfer->visitors.sent; i++)
        rows->key[transfer->visitors.index[i]] = -1;
    for (int32_t row = 0; row < rows->count; row++)
        rows->start[row + 1] += rows->start[row];
    return FF_OK;
}

static bool is_same(ff_address a, ff_address b)
{
    return a.rank == b.rank && a.index == b.index;
}

/* An aggregate's entries go in the order in which its members first reach them. Notes for each fine entry
 * which of them it adds to, or -1 for the diagonal, and returns how many there are. */
static int32_t merge_entries(const fine_rows *rows, const ff_segment_plan *members, ff_address self,
                             int32_t *slot, ff_address *seen)
{
    int32_t count = 0;
    for (int32_t m = members->start[self.index]; m < members->start[self.index + 1]; m++) {
        int32_t row = members->sources[m];
        for (int32_t entry = rows->start[row]; entry < rows->start[row + 1]; entry++) {
            int32_t at = is_same(rows->targets[entry], self) ? -1 : 0;
            seen[count] = rows->targets[entry];
            while (at >= 0 && !is_same(seen[at], seen[count]))
                at++;
            slot[entry] = at;
            count += at == count;
        }
    }
    return count;
}

/* [aggregate + 1] where its members' entries start, in a list of them all. */
static ff_status count_terms(const fine_rows *rows, const ff_segment_plan *members, int32_t **first,
                             ff_error *error)
{
    FF_TRY(FF_NEW(*first, members->keys + 1, error));
    for (int32_t row = 0; row < rows->count; row++)
        if (rows->key[row] >= 0)
            (*first)[rows->key[row] + 1] += rows->start[row + 1] - rows->start[row];
    for (int32_t key = 0; key < members->keys; key++)
        (*first)[key + 1] += (*first)[key];
    return FF_OK;
}

static ff_status link_aggregates(const fine_rows *rows, const ff_segment_plan *members, const ff_ranks *ranks,
                                 int32_t *slot, ff_graph *coarse, ff_error *error)
{
    FF_SCOPED int32_t *first = NULL;
    FF_SCOPED ff_address *seen = NULL;
    FF_SCOPED ff_address *targets = NULL;
    int32_t count = coarse->rows = members->keys, self = ranks_self(ranks);
    FF_TRY(count_terms(rows, members, &first, error));
    FF_TRY(FF_NEW(seen, first[count], error));
    FF_TRY(FF_NEW(coarse->number, count, error));
    FF_TRY(FF_NEW(coarse->start, count + 1, error));
#pragma omp parallel for schedule(static) if (count > 10000)
    for (int32_t key = 0; key < count; key++) {
        coarse->number[key] = rows->number[members->sources[members->start[key]]];
        coarse->start[key + 1] =
            merge_entries(rows, members, (ff_address){self, key}, slot, seen + first[key]);
    }
    for (int32_t key = 0; key < count; key++)
        coarse->start[key + 1] += coarse->start[key];

    FF_TRY(FF_NEW(targets, coarse->start[count], error));
    FF_TRY(FF_NEW(coarse->weight, coarse->start[count], error));
#pragma omp parallel for schedule(static) if (count > 10000)
    for (int32_t key = 0; key < count; key++)
        for (int32_t m = members->start[key]; m < members->start[key + 1]; m++)
            for (int32_t row = members->sources[m], entry = rows->start[row]; entry < rows->start[row + 1];
                 entry++)
                if (slot[entry] >= 0) {
                    targets[coarse->start[key] + slot[entry]] = rows->targets[entry];
                    coarse->weight[coarse->start[key] + slot[entry]] += rows->weight[entry];
                }
    return graph_link(coarse, ranks, targets, error);
}

static ff_status plan_terms(const fine_rows *rows, const int32_t *slot, const ff_graph *coarse,
                            ff_transfer *transfer, ff_error *error)
{
    const ff_segment_plan *members = &transfer->members;
    FF_SCOPED int32_t *keys = NULL;
    FF_SCOPED int32_t *blocks = NULL;
    int32_t count = 0;
    FF_TRY(FF_NEW(keys, rows->count + rows->start[rows->count], error));
    FF_TRY(FF_NEW(blocks, rows->count + rows->start[rows->count], error));
    for (int32_t m = 0; m < members->start[members->keys]; m++) {
        int32_t row = members->sources[m], key = rows->key[row];
        bool visits = row >= rows->own;
        keys[count] = key;
        blocks[count++] = row + (visits ? rows->own_entries : 0);
        for (int32_t entry = rows->start[row]; entry < rows->start[row + 1]; entry++) {
            keys[count] = slot[entry] < 0 ? key : coarse->rows + coarse->start[key] + slot[entry];
            blocks[count++] = entry + (visits ? rows->count : rows->own);
        }
    }
    return ff_segment_plan_create(&transfer->terms, coarse->rows + coarse->start[coarse->rows], count, keys,
                                  blocks, error);
}

ff_status coarsen_graph(const ff_graph *fine, const ff_address *parent, int32_t rows, ff_graph *coarse,
                        ff_transfer *transfer, ff_error *error)
{
    FF_SCOPED_BY(fine_rows_destroy) fine_rows gathered = {0};
    FF_SCOPED int32_t *slot = NULL;
    FF_TRY(plan_visits(fine, parent, transfer, error));
    FF_TRY(gather_rows(fine, parent, transfer, &gathered, error));
    FF_TRY(ff_segment_plan_create(&transfer->members, rows, gathered.count, gathered.key, NULL, error));
    ff_segment_plan_order(&transfer->members, gathered.number);
    FF_TRY(FF_NEW(slot, gathered.start[gathered.count], error));
    FF_TRY(link_aggregates(&gathered, &transfer->members, fine->halo.ranks, slot, coarse, error));
    if (transfer->wants_terms)
        FF_TRY(plan_terms(&gathered, slot, coarse, transfer, error));

    FF_TRY(route_back(&transfer->visitors, gathered.key + fine->rows, &transfer->answers, error));
    transfer->parent = gathered.key;
    gathered.key = NULL;
    for (int32_t i = 0; i < transfer->visitors.sent; i++)
        transfer->parent[transfer->visitors.index[i]] = coarse->rows + coarse->ghosts + i;
    return FF_OK;
}

ff_status transfer_inherit(const ff_transfer *transfer, int32_t rows, const ff_graph *coarse,
                           const ff_address *values, ff_address *inherited, ff_error *error)
{
    FF_SCOPED ff_address *answers = NULL;
    FF_TRY(FF_NEW(answers, transfer->answers.received, error));
    FF_TRY(route_carry(&transfer->answers, values, sizeof *values, answers, error));
    for (int32_t row = 0; row < rows; row++) {
        int32_t parent = transfer->parent[row];
        inherited[row] =
            parent < coarse->rows ? values[parent] : answers[parent - coarse->rows - coarse->ghosts];
    }
    return FF_OK;
}

void transfer_destroy(ff_transfer *transfer)
{
    route_destroy(&transfer->visitors);
    route_destroy(&transfer->visiting_entries);
    route_destroy(&transfer->answers);
    ff_segment_plan_destroy(&transfer->members);
    ff_segment_plan_destroy(&transfer->terms);
    free(transfer->parent);
    transfer->parent = NULL;
}
