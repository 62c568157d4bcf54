/* What a mesh file leaves open, or says but cannot have. `check` warns of each, and a deck must settle it. */
#pragma once

#include "mesh/mesh.h"

/* The group of a CGNS file's faces that lie on each other with no interface or condition. */
#define FF_UNRECORDED_JOINTS "unrecorded_joints"

typedef enum {
    FF_DOUBT_CONDITION, /* the boundary is no plain one, so `default` would be a guess */
    FF_DOUBT_AXIS,      /* the file has an axis, but not where the mesh could be swept about it */
    FF_DOUBT_PLAN,      /* a 2D mesh is not level, so its plan is another shape */
} ff_doubt_kind;

typedef struct {
    ff_doubt_kind kind;
    char *boundary; /* of a condition */
    char *cause;
} ff_doubt;

/* For a reader. The cause is a warning too. */
ff_status mesh_doubt(ff_mesh *mesh, ff_doubt_kind kind, const char *boundary, ff_error *error,
                     const char *format, ...) FF_PRINTF(5);

/* Those of a mesh that has just been read. */
const ff_doubt *mesh_doubts(const ff_mesh *mesh, size_t *count);

/* Whether the group's faces between two cells may well be closed. Others are open unless the deck says so. */
bool mesh_is_in_doubt(const ff_group *group);

/* The faces of that group that lie between two cells are meant to be open, and need no warning. Call it where
 * mesh_request_baffle would be. */
void mesh_leave_open(ff_mesh *mesh, const char *name);
