#include "app/case/baffles.h"

#include <string.h>

static bool is_always_wall(const ff_model *model, const ff_node *entry)
{
    for (const ff_node *condition = entry; condition; condition = node_find(condition, "then")) {
        const ff_node *type = node_find(condition, "type");
        const char *name = type ? type->text : condition->text;
        int row = name ? names_find(NAMES_OF(model->boundary_types), name) : -1;
        if (row < 0 || !model->boundary_types[row].closed)
            return false;
    }
    return true;
}

/* The entry of `boundaries` after that one, or with NULL the first, whose faces inside the mesh are baffles.
 */
static const ff_node *next_wall(const ff_case *loaded, const ff_node *entry)
{
    const ff_node *entries = node_find(loaded->storage->deck.root, "boundaries");
    if (!entries || entries->kind != FF_NODE_MAP)
        return NULL;
    for (entry = entry ? entry->next : entries->first; entry; entry = entry->next)
        if (strcmp(entry->key, "default") != 0 && !node_find(entry, "where") &&
            is_always_wall(loaded->problem.model, entry))
            break;
    return entry;
}

void request_baffles(const ff_case *loaded, ff_mesh *mesh)
{
    for (const ff_node *wall = NULL; (wall = next_wall(loaded, wall));)
        mesh_request_baffle(mesh, wall->key);
}

ff_status list_walls(ff_case *loaded, const char **names, ff_error *error)
{
    size_t size = 1;
    for (const ff_node *wall = NULL; (wall = next_wall(loaded, wall));)
        size += strlen(wall->key) + 1;
    char *end;
    FF_TRY(ARENA_NEW(case_arena(loaded), end, size, error));
    *names = end;
    for (const ff_node *wall = NULL; (wall = next_wall(loaded, wall));)
        end = stpcpy(stpcpy(end, wall->key), "\n");
    return FF_OK;
}

/* A group that also has outer faces may be an opening: there the condition has faces to act on, and those
 * inside let the flow through, as the mesh's warning says. */
ff_status check_interior_entry(ff_case *loaded, ff_node *entry, ff_error *error)
{
    const ff_mesh *mesh = &loaded->mesh;
    int group = mesh_find_group(mesh->interior_groups, mesh->interior_group_count, entry->key);
    if (group < 0)
        return FF_OK;
    ff_boundary boundary;
    FF_TRY(read_conditions(loaded, entry, &boundary, error));
    const char *wall = NULL, *opening = NULL;
    for (int i = 0; i < boundary.condition_count; i++) {
        const ff_boundary_type *type = &loaded->problem.model->boundary_types[boundary.conditions[i].type];
        *(type->closed ? &wall : &opening) = type->name;
    }
    if (wall)
        return KEY_FAIL(entry, error,
                        "%d faces of '%s' lie inside the mesh, where a %s cannot give way to '%s' or follow "
                        "it. Keep it a wall throughout; to open or close it, start a second run with "
                        "`initial.from`",
                        mesh->interior_groups[group].count, entry->key, wall, opening);
    if (mesh_find_group(mesh->boundaries, mesh->boundary_count, entry->key) >= 0)
        return FF_OK;
    return KEY_FAIL(entry, error,
                    "'%s' lies inside the mesh, where only a wall can stand, not '%s'. Make it a wall, or "
                    "remove the entry to let the flow through",
                    entry->key, opening);
}
