/* Rank 0 cuts its whole mesh into submeshes and sends them out, one at a time. */
#include <stdlib.h>
#include <string.h>

#include "mesh/builder.h"
#include "mesh/partition/partition.h"
#include "mesh/partition/serialise.h"
#include "mesh/selection.h"
#include "mesh/union_find.h"

/* Cells filed under keys. */
typedef struct {
    int32_t *start, *cells;
} cell_file;

typedef struct {
    const ff_mesh *whole, *connectivity;
    ff_cut cut;
    int32_t *owner;
    int32_t *eldest; /* [node] the lowest of the nodes that periodic pairs make one with it */
    cell_file by_owner, by_eldest;
    int *seen_by; /* [eldest node] one more than the last rank that took the cells around it */
    selection chosen;
    ff_mesh submesh;
    serialised_submesh serialised;
} cutting;

ff_status mesh_make_connectivity(const ff_mesh *whole, ff_mesh *connectivity, ff_error *error)
{
    FF_SCOPED_BY(selection_destroy) selection all = {0};
    FF_TRY(selection_create(whole, &all, error));
    for (int32_t cell = 0; cell < whole->cell_count; cell++)
        selection_add_cell(&all, cell);
    FF_TRY(selection_add_loose_nodes(&all, error));
    FF_TRY(selection_extract(&all, connectivity, error));
    connectivity->builder->is_connectivity = true;
    return FF_OK;
}

static ff_status unite_twins(cutting *work, ff_error *error)
{
    FF_TRY(union_find_create(work->whole->node_count, &work->eldest, error));
    for (size_t i = 0; i < work->connectivity->builder->twins.count; i++) {
        mesh_twins twins = work->connectivity->builder->twins.items[i];
        union_find_unite(work->eldest, twins.node, twins.image);
    }
    for (int32_t node = 0; node < work->whole->node_count; node++)
        work->eldest[node] = union_find_root(work->eldest, node);
    return FF_OK;
}

/* In both, counts go two places up, so that filing moves each key's start into its own place. */
static ff_status file_by_owner(cutting *work, int rank_count, ff_error *error)
{
    cell_file *file = &work->by_owner;
    FF_TRY(FF_NEW(file->start, rank_count + 2, error));
    for (int32_t cell = 0; cell < work->whole->cell_count; cell++)
        file->start[work->owner[cell] + 2]++;
    FF_TRY(FF_NEW(file->cells, mesh_accumulate(file->start + 1, rank_count), error));
    for (int32_t cell = 0; cell < work->whole->cell_count; cell++)
        file->cells[file->start[work->owner[cell] + 1]++] = cell;
    return FF_OK;
}

static ff_status file_by_eldest(cutting *work, ff_error *error)
{
    const ff_mesh *whole = work->whole;
    cell_file *file = &work->by_eldest;
    FF_TRY(FF_NEW(file->start, whole->node_count + 2, error));
    for (int32_t i = 0; i < whole->cell_node_start[whole->cell_count]; i++)
        file->start[work->eldest[whole->cell_nodes[i]] + 2]++;
    FF_TRY(FF_NEW(file->cells, mesh_accumulate(file->start + 1, whole->node_count), error));
    for (int32_t cell = 0; cell < whole->cell_count; cell++)
        for (int32_t i = whole->cell_node_start[cell]; i < whole->cell_node_start[cell + 1]; i++)
            file->cells[file->start[work->eldest[whole->cell_nodes[i]] + 1]++] = cell;
    return FF_OK;
}

static ff_status plan(cutting *work, int rank_count, ff_error *error)
{
    FF_TRY(FF_NEW(work->owner, work->whole->cell_count, error));
    FF_TRY(partition_cells(work->connectivity, work->cut, rank_count, work->owner, error));
    FF_TRY(file_by_owner(work, rank_count, error));
    FF_TRY(unite_twins(work, error));
    FF_TRY(file_by_eldest(work, error));
    FF_TRY(FF_NEW(work->seen_by, work->whole->node_count, error));
    return selection_create(work->whole, &work->chosen, error);
}

static void choose_filed(selection *chosen, const cell_file *file, int32_t key)
{
    for (int32_t i = file->start[key]; i < file->start[key + 1]; i++)
        selection_add_cell(chosen, file->cells[i]);
}

static void choose_margin(cutting *work, int rank)
{
    const ff_mesh *whole = work->whole;
    for (int32_t i = 0, end = work->chosen.cells.count; i < end; i++) {
        int32_t cell = work->chosen.cells.members[i];
        for (int32_t corner = whole->cell_node_start[cell]; corner < whole->cell_node_start[cell + 1];
             corner++) {
            int32_t eldest = work->eldest[whole->cell_nodes[corner]];
            if (work->seen_by[eldest] != rank + 1)
                choose_filed(&work->chosen, &work->by_eldest, eldest);
            work->seen_by[eldest] = rank + 1;
        }
    }
}

static ff_status cut_submesh(cutting *work, int rank, ff_mesh *submesh, ff_error *error)
{
    selection_clear(&work->chosen);
    choose_filed(&work->chosen, &work->by_owner, rank);
    selection_add_halo(&work->chosen, work->connectivity);
    choose_margin(work, rank);
    if (rank == 0)
        FF_TRY(selection_add_loose_nodes(&work->chosen, error));
    FF_TRY(selection_extract(&work->chosen, submesh, error));
    FF_TRY(FF_NEW(submesh->part.owner, submesh->cell_count, error));
    for (int32_t cell = 0; cell < submesh->cell_count; cell++)
        submesh->part.owner[cell] = work->owner[submesh->part.number[cell]];
    return FF_OK;
}

static ff_status cut_serialised(cutting *work, int rank, ff_error *error)
{
    mesh_destroy(&work->submesh);
    work->serialised.count = 0;
    FF_TRY(cut_submesh(work, rank, &work->submesh, error));
    return submesh_serialise(&work->submesh, &work->serialised, error);
}

static ff_status cut_first_submesh(cutting *work, ff_mesh *submesh, ff_error *error)
{
    FF_TRY(cut_submesh(work, 0, submesh, error));
    FF_TRY(FF_NEW(submesh->builder->strays, submesh->boundary_count, error));
    memcpy(submesh->builder->strays, work->connectivity->builder->strays,
           submesh->boundary_count * sizeof(int32_t));
    return FF_OK;
}

static ff_status deliver(const ff_ranks *ranks, cutting *work, int to, ff_error *error)
{
    int self = ranks_self(ranks);
    FF_TRY(collective_status(ranks, self == 0 ? cut_serialised(work, to, error) : FF_OK, error));
    size_t bytes = work->serialised.count;
    ranks_broadcast(ranks, 0, &bytes, sizeof bytes);
    FF_TRY(
        collective_status(ranks, self == to ? FF_NEW(work->serialised.items, bytes, error) : FF_OK, error));
    if (self == 0)
        ranks_send(ranks, to, work->serialised.items, bytes);
    if (self == to)
        ranks_receive(ranks, 0, work->serialised.items, bytes);
    return FF_OK;
}

static ff_status scatter(const ff_ranks *ranks, cutting *work, ff_mesh *submesh, ff_error *error)
{
    bool cuts = ranks_self(ranks) == 0;
    FF_TRY(collective_status(ranks, cuts ? plan(work, ranks_count(ranks), error) : FF_OK, error));
    for (int to = 1; to < ranks_count(ranks); to++)
        FF_TRY(deliver(ranks, work, to, error));
    ff_status status = cuts ? cut_first_submesh(work, submesh, error)
                            : submesh_deserialise(&work->serialised, submesh, error);
    submesh->part.ranks = ranks;
    return collective_status(ranks, status, error);
}

ff_status mesh_scatter(const ff_ranks *ranks, ff_cut cut, const ff_mesh *whole, const ff_mesh *connectivity,
                       ff_mesh *submesh, ff_error *error)
{
    cutting work = {.whole = whole, .connectivity = connectivity, .cut = cut};
    ff_status status = scatter(ranks, &work, submesh, error);
    void *arrays[] = {work.owner,           work.eldest,          work.by_owner.start, work.by_owner.cells,
                      work.by_eldest.start, work.by_eldest.cells, work.seen_by,        work.serialised.items};
    for (int i = 0; i < FF_LENGTH(arrays); i++)
        free(arrays[i]);
    selection_destroy(&work.chosen);
    mesh_destroy(&work.submesh);
    return status;
}
