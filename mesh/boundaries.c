/* Sorting the faces that have one cell into the boundaries that the input marks. */
#include <math.h>
#include <stdlib.h>

#include "mesh/faces.h"
#include "mesh/submesh.h"

typedef struct {
    int64_t marked, interior, stray, open;
} mark_count;

static ff_status place_marks(ff_mesh *mesh, const node_index *index, mark_count *counts, ff_error *error)
{
    const mesh_mark *marks = mesh->builder->marks.items;
    for (size_t i = 0; i < mesh->builder->marks.count; i++) {
        counts[marks[i].boundary].marked++;
        counts[marks[i].boundary].open += marks[i].is_open;
    }
    for (int i = 0; i < mesh->boundary_count; i++)
        FF_TRY(FF_NEW(mesh->boundaries[i].members, 2 * counts[i].marked, error));
    for (size_t i = 0; i < mesh->builder->marks.count; i++) {
        mesh_side sides[2];
        int count = faces_find_sides(mesh, index, &marks[i], sides);
        ff_group *boundary = &mesh->boundaries[marks[i].boundary];
        if (count == 0)
            counts[marks[i].boundary].stray++;
        else if (mesh->builder->partners[sides[0]] != MESH_NO_SIDE)
            counts[marks[i].boundary].interior += mesh_owns(mesh, side_cell(mesh, sides[0]));
        else
            for (int j = 0; j < count; j++)
                boundary->members[boundary->count++] =
                    mesh_find_number(mesh->builder->open_sides, mesh->boundary_face_count, sides[j]);
    }
    for (int i = 0; i < mesh->boundary_count; i++)
        mesh_tidy_group(&mesh->boundaries[i]);
    return FF_OK;
}

/* A submesh cannot tell a stray mark from a face of a cell that it lacks, so it goes by the connectivity
 * pass's count. */
static ff_status settle_strays(ff_mesh *mesh, mark_count *counts, ff_error *error)
{
    struct mesh_builder *builder = mesh->builder;
    if (builder->is_connectivity)
        FF_TRY(FF_NEW(builder->strays, mesh->boundary_count, error));
    for (int i = 0; i < mesh->boundary_count; i++) {
        if (builder->is_connectivity)
            builder->strays[i] = (int32_t)counts[i].stray;
        else if (mesh->part.ranks)
            counts[i].stray = builder->strays ? builder->strays[i] : 0;
    }
    return FF_OK;
}

static ff_status note_interior_group(ff_mesh *mesh, const ff_group *marked, mark_count count, ff_error *error)
{
    int32_t faces = (int32_t)count.interior;
    const char *name = marked->name;
    int index;
    FF_TRY(mesh_name_group(&mesh->interior_groups, &mesh->interior_group_count, name, &index, error));
    mesh->interior_groups[index].count = faces;
    mesh->interior_groups[index].kind = marked->kind;
    if (count.open > 0)
        return FF_OK;
    return mesh_warn(mesh, error, "%d faces of '%.200s' lie between two cells, and %s", faces, name,
                     mesh_is_in_doubt(marked)
                         ? "the deck must make that name a wall, or list it under `mesh.open`"
                         : "are open to the flow unless the deck makes that name a wall");
}

static ff_status warn_of_marks(ff_mesh *mesh, mark_count *counts, ff_error *error)
{
    ranks_sum(mesh->part.ranks, (int64_t *)counts, 4L * mesh->boundary_count);
    for (int i = 0; i < mesh->boundary_count; i++) {
        const char *name = mesh->boundaries[i].name;
        if (counts[i].interior)
            FF_TRY(note_interior_group(mesh, &mesh->boundaries[i], counts[i], error));
        if (counts[i].stray)
            FF_TRY(mesh_warn(mesh, error, "%d faces of '%.200s' belong to no cell and are left out",
                             (int)counts[i].stray, name));
    }
    return FF_OK;
}

/* Of the whole mesh's boundary faces. */
typedef struct {
    int64_t all, unnamed;
    ff_place_text first_unnamed;
} name_census;

static name_census count_unnamed(const ff_mesh *mesh, const bool *named)
{
    const ff_ranks *ranks = mesh->part.ranks;
    name_census census = {0};
    ff_least first = {INFINITY, ranks_self(ranks)};
    for (int32_t face = 0; face < mesh->boundary_face_count; face++) {
        mesh_side side = mesh->builder->open_sides[face];
        if (!mesh_owns(mesh, side_cell(mesh, side)))
            continue;
        census.all++;
        if (!named[face] && census.unnamed++ == 0) {
            first.value = mesh_cell_number(mesh, side_cell(mesh, side));
            census.first_unnamed = mesh_place_of_side(mesh, side);
        }
    }
    ranks_sum(ranks, &census.all, 1);
    ranks_sum(ranks, &census.unnamed, 1);
    ranks_least(ranks, &first, 1);
    ranks_broadcast(ranks, first.key, &census.first_unnamed, sizeof census.first_unnamed);
    return census;
}

/* `named` starts all false. */
static ff_status gather_unnamed(ff_mesh *mesh, bool *named, ff_error *error)
{
    int index;
    for (int i = 0; i < mesh->boundary_count; i++)
        for (int32_t j = 0; j < mesh->boundaries[i].count; j++)
            named[mesh->boundaries[i].members[j]] = true;
    name_census census = count_unnamed(mesh, named);
    if (census.unnamed == 0)
        return FF_OK;
    if (census.unnamed < census.all)
        FF_TRY(mesh_warn(mesh, error,
                         "%d boundary faces, the first at %s, are in no group; they form 'unnamed'",
                         (int)census.unnamed, census.first_unnamed.text));
    FF_TRY(mesh_name_group(&mesh->boundaries, &mesh->boundary_count, "unnamed", &index, error));
    ff_group *unnamed = &mesh->boundaries[index];
    for (int32_t i = 0; i < unnamed->count; i++) /* the file may have used that name itself */
        named[unnamed->members[i]] = false;
    free(unnamed->members);
    FF_TRY(FF_NEW(unnamed->members, mesh->boundary_face_count, error));
    unnamed->count = 0;
    for (int32_t face = 0; face < mesh->boundary_face_count; face++)
        if (!named[face])
            unnamed->members[unnamed->count++] = face;
    return FF_OK;
}

typedef struct {
    node_index index;
    mark_count *counts;
    bool *named;
} face_search;

/* A grid has marks only on its open sides. */
static ff_status pair_sides(ff_mesh *mesh, node_index *index, ff_error *error)
{
    bool paired;
    FF_TRY(faces_pair_in_grid(mesh, &paired, error));
    if (paired)
        return faces_index_open_cells(mesh, index, error);
    FF_TRY(mesh_orient_cells(mesh, error));
    return faces_pair(mesh, index, error);
}

static ff_status match_sides(ff_mesh *mesh, face_search *search, ff_error *error)
{
    FF_TRY(pair_sides(mesh, &search->index, error));
    FF_TRY(faces_split_baffles(mesh, &search->index, error));
    FF_TRY(mesh_list_open_sides(mesh, error));
    FF_TRY(FF_NEW(search->counts, mesh->boundary_count, error));
    FF_TRY(place_marks(mesh, &search->index, search->counts, error));
    FF_TRY(settle_strays(mesh, search->counts, error));
    return FF_NEW(search->named, mesh->boundary_face_count, error);
}

static ff_status find_faces(ff_mesh *mesh, face_search *search, ff_error *error)
{
    FF_TRY(collective_status(mesh->part.ranks, match_sides(mesh, search, error), error));
    FF_TRY(collective_status(mesh->part.ranks, warn_of_marks(mesh, search->counts, error), error));
    FF_TRY(collective_status(mesh->part.ranks, gather_unnamed(mesh, search->named, error), error));
    submesh_drop_empty_boundaries(mesh);
    return FF_OK;
}

ff_status mesh_find_faces(ff_mesh *mesh, ff_error *error)
{
    face_search search = {0};
    ff_status status = find_faces(mesh, &search, error);
    index_destroy(&search.index);
    free(search.counts);
    free(search.named);
    return status;
}
