/* Each rank's part of the mesh. */
#include <math.h>

#include "app/case/mesh_job.h"
#include "mesh/partition/partition.h"

/* Up to this size, rank 0 makes a faulty mesh whole to find the fault that one process would name. */
enum { MAX_CELLS_TO_EXPLAIN = 2000000 };

/* Makes the rounds of refinement that come before the cut, and takes them off `rounds`. */
static ff_status connect_whole(const mesh_job *job, ff_mesh *whole, ff_mesh *connectivity, int *rounds,
                               ff_error *error)
{
    int now =
        mesh_rounds_before_cutting(job->ranks, job_cut(job, *rounds), whole->cell_count, whole->dimension);
    if (*rounds > 0)
        NODE_TRY(section_find(&job->section, "refine"), mesh_start_refining(whole, *rounds, now, error),
                 error);
    *rounds -= now;
    FF_TRY(mesh_make_connectivity(whole, connectivity, error));
    return job_connect(job, connectivity, error);
}

/* Puts each rank's submesh in the place of rank 0's whole mesh. */
static ff_status cut(const mesh_job *job, int *rounds, ff_error *error)
{
    ff_mesh whole = *job->mesh, connectivity = {0};
    *job->mesh = (ff_mesh){0};
    ff_status status =
        ranks_self(job->ranks) == 0 ? connect_whole(job, &whole, &connectivity, rounds, error) : FF_OK;
    status = collective_status(job->ranks, status, error);
    if (status == FF_OK)
        status = mesh_scatter(job->ranks, job_cut(job, *rounds), &whole, &connectivity, job->mesh, error);
    ranks_broadcast(job->ranks, 0, rounds, sizeof *rounds);
    mesh_destroy(&whole);
    mesh_destroy(&connectivity);
    return status;
}

/* Submeshes may come to another of the mesh's faults first, or to the same one before refining. */
static void explain_as_one_process(const mesh_job *job, ff_error *error)
{
    ff_error whole_error;
    mesh_job alone = *job;
    alone.ranks = NULL;
    mesh_destroy(job->mesh);
    if (job_make_whole(&alone, &whole_error) == FF_BAD_INPUT)
        *error = whole_error;
}

ff_status job_make_part(const mesh_job *job, ff_error *error)
{
    FF_TRY(job_make_cells(job, error));
    FF_TRY(collective_check(job->ranks, FF_OK, error));
    int rounds = (int)job->refine;
    double cells = ldexp(mesh_whole_cells(job->mesh), job->mesh->dimension * rounds);
    ff_status status = job->mesh->part.ranks ? FF_OK : cut(job, &rounds, error);
    if (status == FF_OK)
        status = job_finish(job, rounds, error);
    if (status == FF_BAD_INPUT && ranks_self(job->ranks) == 0 && cells <= MAX_CELLS_TO_EXPLAIN)
        explain_as_one_process(job, error);
    return status;
}
