/* Pairing the cells' sides into faces, and sorting the rest into boundaries. */
#include <math.h>
#include <stdlib.h>

#include "mesh/node_index.h"
#include "mesh/ranks/piece.h"

/* A face is filed by the nodes beside and opposite its lowest. The value's last bit is its winding. */
static inline index_item face_item(const int32_t *nodes, int count, mesh_side side)
{
    int lowest = 0;
    int32_t least = nodes[0];
    for (int i = 1; i < count; i++) {
        lowest = nodes[i] < least ? i : lowest;
        least = nodes[i] < least ? nodes[i] : least;
    }
    int32_t next = nodes[lowest + 1 < count ? lowest + 1 : 0], last = nodes[lowest ? lowest - 1 : count - 1];
    int32_t opposite = count == 4 ? nodes[lowest ^ 2] : -1;
    bool reversed = count == 2 ? lowest == 1 : last < next;
    return (index_item){nodes[lowest],
                        {{reversed ? last : next, reversed ? next : last, opposite}, 2U * side + reversed}};
}

static mesh_side entry_side(const index_entry *entry)
{
    return (mesh_side)(entry->value >> 1);
}

static int list_faces(const ff_mesh *mesh, int32_t cell, index_item items[INDEX_MOST_PER_CELL])
{
    int face_count = mesh_cell_facts(mesh, cell)->face_count;
    for (int place = 0; place < face_count; place++) {
        int32_t nodes[FF_MOST_FACE_NODES];
        int count = mesh_cell_face_nodes(mesh, cell, place, nodes);
        items[place] = face_item(nodes, count, side_of(cell, place));
    }
    return face_count;
}

/* Pairs the sides filed under a node. Returns the first entry of a face that cannot be, or NULL. */
static const index_entry *pair_sides_at(const ff_mesh *mesh, const node_index *index, int32_t node)
{
    const index_entry *entry = index->entries + index->start[node],
                      *end = index->entries + index->start[node + 1];
    for (; entry < end; entry++) {
        mesh_side partner = MESH_NO_SIDE, side = entry_side(entry);
        if (entry + 1 < end && index_same_key(entry, entry + 1)) {
            bool same_winding = ((entry[0].value ^ entry[1].value) & 1) == 0;
            if (same_winding || (entry + 2 < end && index_same_key(entry, entry + 2)))
                return entry;
            partner = entry_side(++entry);
            mesh->draft->partners[side_slot(mesh, partner)] = side;
        }
        mesh->draft->partners[side_slot(mesh, side)] = partner;
    }
    return NULL;
}

static int32_t entry_cell_number(const ff_mesh *mesh, const index_entry *entry)
{
    return mesh_cell_number(mesh, side_cell(entry_side(entry)));
}

static ff_status refuse_face(const ff_mesh *mesh, const node_index *index, int32_t node, ff_error *error)
{
    const index_entry *entry = pair_sides_at(mesh, index, node);
    ff_place_text place = mesh_place_of_side(mesh, entry_side(entry));
    int32_t first = entry_cell_number(mesh, entry), second = entry_cell_number(mesh, entry + 1);
    if (entry + 2 < index->entries + index->start[node + 1] && index_same_key(entry, entry + 2))
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s: the face at %s is shared by three cells: %d, %d and %d. Cells overlap there, or one "
            "is listed twice",
            mesh->source, place.text, first, second, entry_cell_number(mesh, entry + 2));
    return FF_FAIL(
        error, FF_BAD_INPUT,
        "%s: cells %d and %d lie on the same side of their face at %s: the mesh is tangled there, or a "
        "cell is listed twice",
        mesh->source, first, second, place.text);
}

ff_status mesh_allocate_sides(ff_mesh *mesh, ff_error *error)
{
    FF_TRY(FF_NEW(mesh->cell_face_start, mesh->cell_count + 1, error));
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        mesh->cell_face_start[cell + 1] =
            mesh->cell_face_start[cell] + mesh_cell_facts(mesh, cell)->face_count;
    return FF_NEW(mesh->draft->partners, mesh->cell_face_start[mesh->cell_count], error);
}

static ff_status pair_sides(ff_mesh *mesh, const node_index *index, ff_error *error)
{
    FF_TRY(mesh_allocate_sides(mesh, error));
    int32_t faulty = INT32_MAX;
#pragma omp parallel for schedule(dynamic, 4096)                                                             \
    reduction(min                                                                                            \
              : faulty) if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t node = 0; node < mesh->node_count; node++)
        if (pair_sides_at(mesh, index, node) && node < faulty)
            faulty = node;
    return faulty == INT32_MAX ? FF_OK : refuse_face(mesh, index, faulty, error);
}

ff_status mesh_list_open_sides(ff_mesh *mesh, ff_error *error)
{
    const mesh_side *partners = mesh->draft->partners;
    int32_t count = 0, sides = mesh->cell_face_start[mesh->cell_count];
    for (int32_t slot = 0; slot < sides; slot++)
        count += partners[slot] == MESH_NO_SIDE;
    FF_TRY(FF_NEW(mesh->draft->open_sides, count, error));
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        for (int32_t slot = mesh->cell_face_start[cell]; slot < mesh->cell_face_start[cell + 1]; slot++)
            if (partners[slot] == MESH_NO_SIDE)
                mesh->draft->open_sides[mesh->boundary_face_count++] =
                    side_of(cell, slot - mesh->cell_face_start[cell]);
    return FF_OK;
}

typedef struct {
    int64_t marked, interior, stray;
} mark_tally;

static ff_status place_marks(ff_mesh *mesh, const node_index *index, mark_tally *tallies, ff_error *error)
{
    const mesh_mark *marks = mesh->draft->marks.items;
    for (size_t i = 0; i < mesh->draft->marks.count; i++)
        tallies[marks[i].boundary].marked++;
    for (int i = 0; i < mesh->boundary_count; i++)
        FF_TRY(FF_NEW(mesh->boundaries[i].members, tallies[i].marked, error));
    for (size_t i = 0; i < mesh->draft->marks.count; i++) {
        index_item item = face_item(marks[i].nodes, marks[i].node_count, 0);
        const index_entry *entry = index_find(index, &item);
        int32_t member =
            entry ? mesh_find_number(mesh->draft->open_sides, mesh->boundary_face_count, entry_side(entry))
                  : -1;
        ff_group *boundary = &mesh->boundaries[marks[i].boundary];
        if (member >= 0)
            boundary->members[boundary->count++] = member;
        else if (entry)
            tallies[marks[i].boundary].interior += mesh_owns(mesh, side_cell(entry_side(entry)));
        else
            tallies[marks[i].boundary].stray++;
    }
    for (int i = 0; i < mesh->boundary_count; i++)
        mesh_tidy_group(&mesh->boundaries[i]);
    return FF_OK;
}

/* A piece cannot tell a stray mark from a face of a cell that it lacks, so it goes by the survey's count. */
static ff_status settle_strays(ff_mesh *mesh, mark_tally *tallies, ff_error *error)
{
    struct mesh_draft *draft = mesh->draft;
    if (draft->is_survey)
        FF_TRY(FF_NEW(draft->strays, mesh->boundary_count, error));
    for (int i = 0; i < mesh->boundary_count; i++) {
        if (draft->is_survey)
            draft->strays[i] = (int32_t)tallies[i].stray;
        else if (mesh->part.ranks)
            tallies[i].stray = draft->strays ? draft->strays[i] : 0;
    }
    return FF_OK;
}

static ff_status warn_of_marks(ff_mesh *mesh, mark_tally *tallies, ff_error *error)
{
    ranks_sum(mesh->part.ranks, (int64_t *)tallies, 3L * mesh->boundary_count);
    for (int i = 0; i < mesh->boundary_count; i++) {
        const char *name = mesh->boundaries[i].name;
        if (tallies[i].interior)
            FF_TRY(mesh_warn(mesh, error,
                             "%d faces of '%.200s' lie between two cells, so they are no boundary",
                             (int)tallies[i].interior, name));
        if (tallies[i].stray)
            FF_TRY(mesh_warn(mesh, error, "%d faces of '%.200s' belong to no cell and are left out",
                             (int)tallies[i].stray, name));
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
        mesh_side side = mesh->draft->open_sides[face];
        if (!mesh_owns(mesh, side_cell(side)))
            continue;
        census.all++;
        if (!named[face] && census.unnamed++ == 0) {
            first.value = mesh_cell_number(mesh, side_cell(side));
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
    mark_tally *tallies;
    bool *named;
} face_search;

static ff_status match_sides(ff_mesh *mesh, face_search *search, ff_error *error)
{
    FF_TRY(mesh_orient_cells(mesh, error));
    FF_TRY(index_build(mesh, list_faces, &search->index, error));
    FF_TRY(pair_sides(mesh, &search->index, error));
    FF_TRY(mesh_list_open_sides(mesh, error));
    FF_TRY(FF_NEW(search->tallies, mesh->boundary_count, error));
    FF_TRY(place_marks(mesh, &search->index, search->tallies, error));
    FF_TRY(settle_strays(mesh, search->tallies, error));
    return FF_NEW(search->named, mesh->boundary_face_count, error);
}

static ff_status find_faces(ff_mesh *mesh, face_search *search, ff_error *error)
{
    FF_TRY(piece_agree(mesh, match_sides(mesh, search, error), error));
    FF_TRY(piece_agree(mesh, warn_of_marks(mesh, search->tallies, error), error));
    FF_TRY(piece_agree(mesh, gather_unnamed(mesh, search->named, error), error));
    piece_drop_empty_boundaries(mesh);
    return FF_OK;
}

ff_status mesh_find_faces(ff_mesh *mesh, ff_error *error)
{
    face_search search = {0};
    ff_status status = find_faces(mesh, &search, error);
    index_destroy(&search.index);
    free(search.tallies);
    free(search.named);
    return status;
}
