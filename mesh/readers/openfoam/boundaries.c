/* From patches to the faces that they cover, and on to the mesh's boundaries. */
#include "mesh/readers/openfoam/polymesh.h"

static ff_status cover_faces(polymesh *poly, int index, size_t owner_count)
{
    const foam_patch *patch = &poly->patches.items[index];
    long long end = patch->start + patch->count;
    if (patch->count > 0 && (size_t)end > owner_count)
        return PATCH_FAIL(poly, patch,
                          "the patch '%s' ends at face %lld, but `owner` has only %zu faces: a count is "
                          "wrong, or the files are of different meshes",
                          patch->name, end - 1, owner_count);
    for (long long i = patch->start; i < end; i++) {
        listed_face *face = &poly->list.faces.items[i];
        if (face->boundary != NO_BOUNDARY)
            return PATCH_FAIL(poly, patch, "the patches '%s' and '%s' both hold face %lld",
                              poly->patches.items[face->boundary].name, patch->name, i);
        if (face->cells[1] != FF_NO_CELL)
            return PATCH_FAIL(poly, patch,
                              "the patch '%s' holds face %lld, which `neighbour` puts between two cells",
                              patch->name, i);
        face->boundary = index;
    }
    return FF_OK;
}

/* foam-extend keeps faces that are out of use after the others, with no owner. */
ff_status foam_assign_patches(polymesh *poly, size_t owner_count)
{
    for (size_t i = 0; i < poly->patches.count; i++)
        FF_TRY(cover_faces(poly, (int)i, owner_count));
    const listed_face *faces = poly->list.faces.items;
    size_t count = owner_count;
    while (count > 0 && faces[count - 1].cells[0] == FF_NO_CELL && faces[count - 1].boundary == NO_BOUNDARY)
        count--;
    poly->list.faces.count = count;
    for (size_t i = 0; i < count; i++) {
        if (faces[i].cells[0] == FF_NO_CELL)
            return FF_FAIL(poly->error, FF_BAD_INPUT, "%s: face %zu is in use, but its owner is -1",
                           poly->files[FOAM_OWNER].path, i);
        if (faces[i].cells[1] == FF_NO_CELL && faces[i].boundary == NO_BOUNDARY)
            return FF_FAIL(poly->error, FF_BAD_INPUT,
                           "%s: face %zu has no neighbour and is in no patch: a count is wrong, or the files "
                           "are of different meshes",
                           poly->files[FOAM_BOUNDARY].path, i);
    }
    return FF_OK;
}

static ff_status add_boundary(polymesh *poly, const foam_patch *patch, int *index)
{
    ff_mesh *mesh = poly->mesh;
    int before = mesh->boundary_count;
    FF_TRY(mesh_name_group(&mesh->boundaries, &mesh->boundary_count, patch->name, index, poly->error));
    if (mesh->boundary_count == before)
        return PATCH_FAIL(poly, patch, "two patches have the name '%s'", patch->name);
    mesh->boundaries[*index].kind = patch->kind;
    if (patch->role == PATCH_CYCLIC)
        return mesh_state_pair(mesh, patch->name, poly->patches.items[patch->partner].name, poly->error);
    if (patch->role == PATCH_PLAIN)
        return FF_OK;
    return mesh_doubt(
        mesh, FF_DOUBT_CONDITION, patch->name, poly->error,
        "'%.200s' is %s along a second direction too, where its faces form a boundary for `symmetry`",
        patch->name, patch->role == PATCH_EMPTY ? "empty" : "a wedge");
}

ff_status foam_name_boundaries(polymesh *poly)
{
    listed_face *faces = poly->list.faces.items, *end = faces + poly->list.faces.count;
    FF_SCOPED int *boundaries = NULL;
    FF_TRY(FF_NEW(boundaries, poly->patches.count, poly->error));
    for (const listed_face *face = faces; face < end; face++)
        if (face->boundary != NO_BOUNDARY)
            boundaries[face->boundary] = true;
    for (size_t i = 0; i < poly->patches.count; i++)
        if (boundaries[i])
            FF_TRY(add_boundary(poly, &poly->patches.items[i], &boundaries[i]));
    for (listed_face *face = faces; face < end; face++)
        if (face->boundary != NO_BOUNDARY)
            face->boundary = boundaries[face->boundary];
    return FF_OK;
}
