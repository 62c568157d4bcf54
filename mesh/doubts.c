#include "mesh/doubts.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "mesh/builder.h"

ff_status mesh_doubt(ff_mesh *mesh, ff_doubt_kind kind, const char *boundary, ff_error *error,
                     const char *format, ...)
{
    char cause[MESH_WARNING_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    FF_TRY(FF_APPEND(mesh->builder->doubts, (ff_doubt){.kind = kind}, error));
    ff_doubt *doubt = &mesh->builder->doubts.items[mesh->builder->doubts.count - 1];
    FF_TRY(boundary ? text_duplicate(boundary, strlen(boundary), &doubt->boundary, error) : FF_OK);
    FF_TRY(text_duplicate(cause, strlen(cause), &doubt->cause, error));
    return mesh_warn(mesh, error, "%s", cause);
}

const ff_doubt *mesh_doubts(const ff_mesh *mesh, size_t *count)
{
    *count = mesh->builder->doubts.count;
    return mesh->builder->doubts.items;
}

bool mesh_is_in_doubt(const ff_group *group)
{
    return group->kind != FF_KIND_UNSTATED || strcmp(group->name, FF_UNRECORDED_JOINTS) == 0;
}

void mesh_leave_open(ff_mesh *mesh, const char *name)
{
    int group = mesh_find_group(mesh->boundaries, mesh->boundary_count, name);
    for (size_t i = 0; group >= 0 && i < mesh->builder->marks.count; i++)
        mesh->builder->marks.items[i].is_open |= mesh->builder->marks.items[i].boundary == group;
}
