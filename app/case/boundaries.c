/* The section `boundaries`: which faces each entry gets. */
#include <math.h>
#include <string.h>

#include "app/case/baffles.h"
#include "app/case/extent.h"
#include "app/case/places.h"
#include "app/case/regions.h"

enum { UNCLAIMED = -1 };

/* The mesh's boundaries in its order, then the entries with a `where`. */
typedef struct {
    ff_boundary boundary;
    const ff_node *entry;       /* NULL if the deck has none by this name */
    int64_t face_count, shared; /* only whether they are 0 matters, so ranks may count a face twice */
} claimant;

typedef struct {
    ff_case *loaded;
    const ff_mesh *mesh;
    const ff_node *periodic;
    int count;
    claimant *claimants;
    claimant fallback;
    int32_t *of_face;
    ff_points faces; /* made when a `where` first needs them */
    int32_t *face_of_site;
    ff_point_tree tree; /* of those */
    int groups_claimed;
    int32_t last_face; /* that a group tried to claim */
    ff_arena scratch;
} assignment;

/* A boundary face's place in the whole mesh's order. */
static double face_order(const ff_mesh *mesh, int32_t member)
{
    int32_t face = mesh->boundary_faces[member];
    return (double)mesh_cell_number(mesh, mesh->face_cells[face][0]) * FF_MAX_CELL_FACES +
           mesh->face_place[face];
}

/* Leaves out the outer faces of a part's halo, which are in no group. */
static ff_status locate_faces(assignment *all, ff_error *error)
{
    const ff_mesh *mesh = all->mesh;
    double(*at)[3];
    int32_t *cells, count = 0;
    bool *is_grouped;
    FF_TRY(ARENA_NEW(&all->scratch, at, mesh->boundary_face_count, error));
    FF_TRY(ARENA_NEW(&all->scratch, cells, mesh->boundary_face_count, error));
    FF_TRY(ARENA_NEW(&all->scratch, is_grouped, mesh->boundary_face_count, error));
    FF_TRY(ARENA_NEW(&all->scratch, all->face_of_site, mesh->boundary_face_count, error));
    for (int index = 0; index < mesh->boundary_count; index++)
        for (int32_t i = 0; i < mesh->boundaries[index].count; i++)
            is_grouped[mesh->boundaries[index].members[i]] = true;
    for (int32_t i = 0; i < mesh->boundary_face_count; i++) {
        if (!is_grouped[i])
            continue;
        mesh_face_center(mesh, mesh->boundary_faces[i], at[count]);
        cells[count] = mesh->face_cells[mesh->boundary_faces[i]][0];
        all->face_of_site[count++] = i;
    }
    all->faces = (ff_points){count, (const double(*)[3])at, cells, false};
    return point_tree_of_points(mesh, count, all->faces.at, cells, &all->tree, error);
}

/* Collective. Leaves the boundary faces whose centres the region holds. */
static ff_status find_faces(assignment *all, const ff_value *region, ff_indices *faces, ff_error *error)
{
    FF_TRY(all->face_of_site ? FF_OK : locate_faces(all, error));
    FF_TRY(region_search(region, 0, &all->tree, faces, error));
    int32_t count = (int32_t)faces->count, failed;
    FF_SCOPED double(*at)[3] = NULL;
    FF_SCOPED int32_t *cells = NULL;
    FF_SCOPED double *inside = NULL;
    FF_TRY(FF_NEW(at, count, error));
    FF_TRY(FF_NEW(cells, count, error));
    FF_TRY(FF_NEW(inside, count, error));
    for (int32_t i = 0; i < count; i++) {
        memcpy(at[i], all->faces.at[faces->items[i]], sizeof at[i]);
        cells[i] = all->faces.cell[faces->items[i]];
        faces->items[i] = all->face_of_site[faces->items[i]];
    }
    ff_status status =
        case_evaluate(all->loaded, region, &(ff_points){count, (const double(*)[3])at, cells, false}, inside,
                      &failed, error);
    double order = status == FF_OK ? 0 : face_order(all->mesh, faces->items[failed]);
    faces->count = 0;
    for (int32_t i = 0; i < count; i++)
        if (inside[i] != 0)
            faces->items[faces->count++] = faces->items[i];
    return collective_first_failure(all->loaded->storage->ranks, status, order, error);
}

/* An opening leaves baffles alone: it would feed or drain both of their sides. */
static ff_status claim_region(assignment *all, ff_node *where, int index, ff_error *error)
{
    const ff_value *region;
    FF_SCOPED_BY(indices_destroy) ff_indices faces = {0};
    FF_TRY(region_read(all->loaded, where, FF_IN_SPACE, &region, error));
    FF_TRY(find_faces(all, region, &faces, error));
    bool is_wall = boundary_is_closed(all->loaded->problem.model, &all->claimants[index].boundary);
    int64_t found = 0;
    for (size_t i = 0; i < faces.count; i++)
        if (is_wall || !all->mesh->on_baffle[faces.items[i]]) {
            all->of_face[faces.items[i]] = index;
            found++;
        }
    FF_TRY(collective_sum(all->loaded->storage->ranks, &found, 1, error));
    return found
               ? FF_OK
               : NODE_FAIL(where, error, "no boundary face's centre is inside this region; the mesh spans %s",
                           extent_text(all->mesh).text);
}

static bool is_periodic(const assignment *all, const char *name)
{
    for (const ff_node *pair = all->periodic ? all->periodic->first : NULL; pair; pair = pair->next)
        if (node_is(pair->first, name) || node_is(pair->last, name))
            return true;
    return mesh_find_group(all->mesh->stated_sides, all->mesh->stated_side_count, name) >= 0;
}

static ff_status refuse_name(const assignment *all, const ff_node *entry, ff_error *error)
{
    const ff_mesh *mesh = all->mesh;
    const char **names;
    int count = 0;
    FF_TRY(ARENA_NEW(case_arena(all->loaded), names, mesh->boundary_count + mesh->interior_group_count + 2,
                     error));
    for (int i = 0; i < mesh->boundary_count; i++)
        names[count++] = mesh->boundaries[i].name;
    for (int i = 0; i < mesh->interior_group_count; i++)
        if (mesh_find_group(mesh->boundaries, mesh->boundary_count, mesh->interior_groups[i].name) < 0)
            names[count++] = mesh->interior_groups[i].name;
    names[count] = "default";
    ff_error_set(error, "no boundary named '%.100s' in %s", entry->key, mesh->source);
    names_offer(NAMES_OF(names), entry->key, error);
    node_blame_key(entry, error);
    return FF_BAD_INPUT;
}

static ff_status read_entry(assignment *all, ff_node *entry, ff_error *error)
{
    int group = mesh_find_group(all->mesh->boundaries, all->mesh->boundary_count, entry->key);
    bool is_default = strcmp(entry->key, "default") == 0;
    ff_node *where = node_find(entry, "where");
    if (is_periodic(all, entry->key))
        return KEY_FAIL(entry, error,
                        "'%s' is joined by mesh.periodic or by the mesh file, so it takes no condition",
                        entry->key);
    if (where && (group >= 0 || is_default))
        return KEY_FAIL(where, error, "an entry with 'where' needs a new name, and '%s' is taken",
                        entry->key);
    if (!where && !is_default)
        FF_TRY(check_interior_entry(all->loaded, entry, error));
    if (!where && group < 0 && !is_default)
        return refuse_name(all, entry, error);
    claimant *reader = is_default ? &all->fallback : &all->claimants[where ? all->count : group];
    reader->entry = entry;
    FF_TRY(read_conditions(all->loaded, entry, &reader->boundary, error));
    return where ? claim_region(all, where, all->count++, error) : FF_OK;
}

static ff_status claim_group(assignment *all, int index, const ff_node *section, ff_error *error)
{
    const ff_group *group = &all->mesh->boundaries[index];
    claimant *ours = &all->claimants[index];
    int agreed_with = UNCLAIMED;
    for (int32_t i = 0; i < group->count; i++) {
        all->last_face = group->members[i];
        int32_t *holder = &all->of_face[all->last_face];
        if (*holder == UNCLAIMED && ours->boundary.condition_count == 0)
            return KEY_FAIL(
                section, error,
                "the boundary '%s' has no condition; under `boundaries`, give it one or add a `default`",
                group->name);
        if (*holder == UNCLAIMED)
            *holder = index;
        if (*holder == index || *holder >= all->mesh->boundary_count || *holder == agreed_with)
            continue;
        const claimant *theirs = &all->claimants[*holder];
        if (ours->entry && !node_equal(ours->entry, theirs->entry))
            return KEY_FAIL(ours->entry, error, "'%s' and '%s' share faces, but have different conditions",
                            group->name, theirs->boundary.name);
        agreed_with = *holder;
        ours->shared = 1;
    }
    all->groups_claimed++;
    return FF_OK;
}

/* A face goes to the last `where` that holds it, or else to its first group with an entry, or its first
 * group. */
static ff_status claim_groups(assignment *all, const ff_node *section, ff_error *error)
{
    for (int index = 0; index < all->mesh->boundary_count; index++)
        if (all->claimants[index].entry)
            FF_TRY(claim_group(all, index, section, error));
    for (int index = 0; index < all->mesh->boundary_count; index++)
        if (!all->claimants[index].entry) {
            all->claimants[index].boundary = all->fallback.boundary;
            all->claimants[index].boundary.name = all->mesh->boundaries[index].name;
            FF_TRY(claim_group(all, index, section, error));
        }
    return FF_OK;
}

static ff_status count_faces(assignment *all, ff_error *error)
{
    for (int32_t face = 0; face < all->mesh->boundary_face_count; face++)
        if (all->of_face[face] != UNCLAIMED)
            all->claimants[all->of_face[face]].face_count++;
    for (int index = 0; index < all->count; index++) {
        FF_TRY(collective_sum(all->loaded->storage->ranks, &all->claimants[index].face_count, 1, error));
        FF_TRY(collective_sum(all->loaded->storage->ranks, &all->claimants[index].shared, 1, error));
    }
    return FF_OK;
}

static ff_status keep_those_with_faces(assignment *all, ff_error *error)
{
    ff_case *loaded = all->loaded;
    ff_boundary *kept;
    int *new_index, count = 0;
    FF_TRY(ARENA_NEW(case_arena(loaded), kept, all->count, error));
    FF_TRY(ARENA_NEW(case_arena(loaded), loaded->storage->boundary_names, all->count + 1, error));
    FF_TRY(ARENA_NEW(case_arena(loaded), loaded->storage->boundary_is_shared, all->count, error));
    FF_TRY(ARENA_NEW(&all->scratch, new_index, all->count, error));
    for (int index = 0; index < all->count; index++) {
        const claimant *one = &all->claimants[index];
        if (one->face_count == 0 && one->entry && !one->shared)
            FF_TRY(case_warn(loaded, one->entry, error, "no face is left for this condition"));
        if (one->face_count == 0)
            continue;
        loaded->storage->boundary_names[count] = one->boundary.name;
        loaded->storage->boundary_is_shared[count] = one->shared;
        kept[count] = one->boundary;
        new_index[index] = count++;
    }
    for (int32_t face = 0; face < all->mesh->boundary_face_count; face++)
        all->of_face[face] = all->of_face[face] == UNCLAIMED ? 0 : new_index[all->of_face[face]];
    loaded->problem.boundary_count = count;
    loaded->problem.boundaries = kept;
    loaded->problem.boundary_of_face = all->of_face;
    return FF_OK;
}

/* Nothing crosses the axis, whatever `default` is. So a boundary that lies on it needs no entry. */
static ff_status enter_axes(assignment *all, ff_node *entries, ff_error *error)
{
    const ff_mesh *mesh = all->mesh;
    bool has_symmetry = names_find(NAMES_OF(all->loaded->problem.model->boundary_types), "symmetry") >= 0;
    const char *axis_type = has_symmetry ? "symmetry" : "wall";
    for (const ff_group *group = mesh->boundaries; group < mesh->boundaries + mesh->boundary_count; group++) {
        bool leaves_axis = false;
        for (int32_t i = 0; i < group->count; i++)
            leaves_axis |= !mesh_is_on_axis(mesh, mesh->boundary_faces[group->members[i]]);
        FF_TRY(collective_any(all->loaded->storage->ranks, &leaves_axis, error));
        if (leaves_axis)
            continue;
        const ff_node *entry = node_find(entries, group->name);
        const ff_node *type = node_find(entry, "type") ? node_find(entry, "type") : entry;
        if (!entry)
            FF_TRY(node_add(case_arena(all->loaded), entries, group->name, axis_type, NULL, error));
        else if (!node_is(type, axis_type) && !node_is(type, "slip_wall"))
            return KEY_FAIL(entry, error,
                            "'%s' lies on the axis, where it has no area and can hold nothing; leave it out, "
                            "or give `%s`",
                            group->name, axis_type);
    }
    return FF_OK;
}

static ff_status assign(assignment *all, const ff_section *top, ff_error *error)
{
    ff_node *entries;
    FF_TRY(section_entries(top, "boundaries", &entries, error));
    if (all->mesh->axisymmetric)
        FF_TRY(enter_axes(all, entries, error));
    FF_TRY(ARENA_NEW(&all->scratch, all->claimants, all->count + entries->count, error));
    FF_TRY(ARENA_NEW(case_arena(all->loaded), all->of_face, all->mesh->boundary_face_count, error));
    for (int32_t face = 0; face < all->mesh->boundary_face_count; face++)
        all->of_face[face] = UNCLAIMED;
    for (ff_node *entry = entries->first; entry; entry = entry->next)
        FF_TRY(read_entry(all, entry, error));
    ff_status status = claim_groups(all, entries->parent ? entries : top->node, error);
    double order =
        status == FF_OK ? 0 : ldexp(all->groups_claimed, 32) + face_order(all->mesh, all->last_face);
    FF_TRY(collective_first_failure(all->loaded->storage->ranks, status, order, error));
    FF_TRY(count_faces(all, error));
    FF_TRY(keep_those_with_faces(all, error));
    return check_directions(all->loaded, error);
}

ff_status read_boundaries(const ff_section *top, ff_case *loaded, ff_error *error)
{
    assignment all = {.loaded = loaded,
                      .mesh = &loaded->mesh,
                      .periodic = node_find(section_find(top, "mesh"), "periodic"),
                      .count = loaded->mesh.boundary_count};
    ff_status status = assign(&all, top, error);
    point_tree_destroy(&all.tree);
    arena_destroy(&all.scratch);
    return status;
}
