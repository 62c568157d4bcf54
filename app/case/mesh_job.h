/* What the steps that read the section `mesh` share. */
#pragma once

#include "app/case/steps.h"

typedef struct {
    ff_section section;
    ff_case *loaded;
    const char *backend;
    ff_node *source; /* the entry `file`, `box` or `raster` */
    double scale;
    int64_t refine;
    const ff_ranks *ranks; /* that share the mesh, or NULL for one that is made whole */
    ff_mesh *mesh;
} mesh_job;

/* Dry land costs next to nothing, and where the water will go is not known. */
static inline ff_cut job_cut(const mesh_job *job, int refinements)
{
    return (ff_cut){.is_patchy = job->loaded->problem.model->starts_empty, .refinements = refinements};
}

/* Scaled, but not yet refined. With ranks, gives each its submesh of a box, or else rank 0 the whole and the
 * others nothing. */
ff_status job_make_cells(const mesh_job *job, ff_error *error);

/* For a borrowed mesh: reads the same keys, and leaves the deck and the terrain as making it would. */
ff_status job_pass_over(const mesh_job *job, ff_error *error);

/* Refuse what mesh/doubts.h names, unless the deck settles it: the first for a file that has just been read,
 * and the second once the faces are known. */
ff_status job_settle_doubts(const mesh_job *job, ff_error *error);
ff_status job_settle_inner_groups(const mesh_job *job, ff_error *error);

/* Heeds `mesh.open`, before the faces are found. */
ff_status job_leave_open(const mesh_job *job, ff_mesh *mesh, ff_error *error);

/* Finds the faces of `mesh`, splits those on baffles, and joins its periodic sides. */
ff_status job_connect(const mesh_job *job, ff_mesh *mesh, ff_error *error);

/* Refines, connects and measures the job's mesh. */
ff_status job_finish(const mesh_job *job, int rounds, ff_error *error);

/* All of the above, for one process or for one of the job's ranks. */
ff_status job_make_whole(const mesh_job *job, ff_error *error);
ff_status job_make_part(const mesh_job *job, ff_error *error);
