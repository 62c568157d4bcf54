#include "mesh/selection.h"

#include <stdlib.h>
#include <string.h>

static ff_status make_list(int32_t room, ff_group *list, int32_t **at, ff_error *error)
{
    FF_TRY(FF_NEW(list->members, room, error));
    FF_TRY(FF_NEW(*at, room, error));
    for (int32_t i = 0; i < room; i++)
        (*at)[i] = NOT_SELECTED;
    return FF_OK;
}

static void add(ff_group *list, int32_t *at, int32_t member)
{
    if (at[member] != NOT_SELECTED)
        return;
    at[member] = list->count;
    list->members[list->count++] = member;
}

static void sort(ff_group *list, int32_t *at)
{
    mesh_tidy_group(list);
    for (int32_t i = 0; i < list->count; i++)
        at[list->members[i]] = i;
}

static void clear(ff_group *list, int32_t *at)
{
    while (list->count > 0)
        at[list->members[--list->count]] = NOT_SELECTED;
}

ff_status selection_create(const ff_mesh *mesh, selection *chosen, ff_error *error)
{
    chosen->mesh = mesh;
    FF_TRY(make_list(mesh->cell_count, &chosen->cells, &chosen->cell_at, error));
    return make_list(mesh->node_count, &chosen->nodes, &chosen->node_at, error);
}

void selection_destroy(selection *chosen)
{
    free(chosen->cells.members);
    free(chosen->nodes.members);
    free(chosen->cell_at);
    free(chosen->node_at);
    *chosen = (selection){0};
}

void selection_clear(selection *chosen)
{
    clear(&chosen->cells, chosen->cell_at);
    clear(&chosen->nodes, chosen->node_at);
}

void selection_add_cell(selection *chosen, int32_t cell)
{
    add(&chosen->cells, chosen->cell_at, cell);
}

void selection_add_halo(selection *chosen, const ff_mesh *linked)
{
    for (int32_t layer = 0, next = 0; layer < FF_HALO_LAYERS; layer++)
        for (int32_t end = chosen->cells.count; next < end; next++) {
            int32_t cell = chosen->cells.members[next];
            for (int32_t slot = linked->cell_face_start[cell]; slot < linked->cell_face_start[cell + 1];
                 slot++)
                if (linked->builder->partners[slot] != MESH_NO_SIDE)
                    selection_add_cell(chosen, side_cell(linked, linked->builder->partners[slot]));
        }
}

ff_status selection_add_loose_nodes(selection *chosen, ff_error *error)
{
    const ff_mesh *mesh = chosen->mesh;
    bool *used;
    FF_TRY(FF_NEW(used, mesh->node_count, error));
    for (int32_t i = 0; i < mesh->cell_node_start[mesh->cell_count]; i++)
        used[mesh->cell_nodes[i]] = true;
    for (int32_t node = 0; node < mesh->node_count; node++)
        if (!used[node])
            add(&chosen->nodes, chosen->node_at, node);
    free(used);
    return FF_OK;
}

static ff_status extract_nodes(selection *chosen, ff_mesh *submesh, ff_error *error)
{
    const ff_mesh *mesh = chosen->mesh;
    for (int32_t i = 0; i < chosen->cells.count; i++) {
        int32_t cell = chosen->cells.members[i];
        for (int32_t corner = mesh->cell_node_start[cell]; corner < mesh->cell_node_start[cell + 1]; corner++)
            add(&chosen->nodes, chosen->node_at, mesh->cell_nodes[corner]);
    }
    sort(&chosen->nodes, chosen->node_at);
    submesh->node_count = chosen->nodes.count;
    submesh->part.whole_node_count = mesh_whole_nodes(mesh);
    FF_TRY(FF_NEW(submesh->points, submesh->node_count, error));
    FF_TRY(FF_NEW(submesh->part.node_number, submesh->node_count, error));
    for (int32_t i = 0; i < submesh->node_count; i++) {
        int32_t node = chosen->nodes.members[i];
        memcpy(submesh->points[i], mesh->points[node], sizeof *submesh->points);
        submesh->part.node_number[i] = mesh_node_number(mesh, node);
    }
    return FF_OK;
}

static ff_status extract_cells(const selection *chosen, ff_mesh *submesh, ff_error *error)
{
    const ff_mesh *mesh = chosen->mesh;
    size_t corners = 0;
    for (int32_t i = 0; i < chosen->cells.count; i++)
        corners += mesh_corner_count(mesh, chosen->cells.members[i]);
    FF_TRY(mesh_allocate_cells(submesh, chosen->cells.count, corners, error));
    FF_TRY(FF_NEW(submesh->part.number, submesh->cell_count, error));
    submesh->part.whole_cell_count = mesh_whole_cells(mesh);
    for (int32_t i = 0; i < submesh->cell_count; i++) {
        int32_t cell = chosen->cells.members[i];
        int count = mesh_corner_count(mesh, cell);
        submesh->part.number[i] = mesh_cell_number(mesh, cell);
        submesh->cell_shape[i] = mesh->cell_shape[cell];
        submesh->cell_node_start[i + 1] = submesh->cell_node_start[i] + count;
        for (int corner = 0; corner < count; corner++)
            mesh_cell_corners(submesh, i)[corner] = chosen->node_at[mesh_cell_corners(mesh, cell)[corner]];
    }
    return FF_OK;
}

static ff_status extract_face_tables(const selection *chosen, ff_mesh *submesh, ff_error *error)
{
    const int64_t *start = chosen->mesh->face_table_start;
    if (!start)
        return FF_OK;
    FF_TRY(FF_NEW(submesh->face_table_start, submesh->cell_count + 1, error));
    int64_t *kept = submesh->face_table_start;
    for (int32_t i = 0; i < submesh->cell_count; i++)
        kept[i + 1] = kept[i] + start[chosen->cells.members[i] + 1] - start[chosen->cells.members[i]];
    FF_TRY(FF_NEW(submesh->face_tables, kept[submesh->cell_count], error));
    for (int32_t i = 0; i < submesh->cell_count; i++)
        memcpy(submesh->face_tables + kept[i], chosen->mesh->face_tables + start[chosen->cells.members[i]],
               (size_t)(kept[i + 1] - kept[i]) * sizeof *submesh->face_tables);
    return FF_OK;
}

static ff_status extract_grid(const selection *chosen, ff_mesh *submesh, ff_error *error)
{
    const ff_mesh *mesh = chosen->mesh;
    if (!mesh->grid.position)
        return FF_OK;
    submesh->grid = mesh->grid;
    FF_TRY(FF_NEW(submesh->grid.position, submesh->cell_count, error));
    FF_TRY(FF_NEW(submesh->builder->grid_corners, submesh->cell_count, error));
    for (int32_t i = 0; i < submesh->cell_count; i++) {
        submesh->grid.position[i] = mesh->grid.position[chosen->cells.members[i]];
        submesh->builder->grid_corners[i] = mesh->builder->grid_corners[chosen->cells.members[i]];
    }
    return FF_OK;
}

static ff_status extract_marks(const selection *chosen, ff_mesh *submesh, ff_error *error)
{
    for (size_t i = 0; i < chosen->mesh->builder->marks.count; i++) {
        mesh_mark mark = chosen->mesh->builder->marks.items[i];
        int32_t nodes[FF_MAX_FACE_NODES];
        bool is_here = true;
        for (int j = 0; j < mark.node_count; j++) {
            nodes[j] = chosen->node_at[mark_nodes(chosen->mesh, &mark)[j]];
            is_here &= nodes[j] != NOT_SELECTED;
        }
        if (is_here)
            FF_TRY(mesh_add_mark(submesh, mark, nodes, error));
    }
    return FF_OK;
}

static ff_status copy_names(const ff_group *groups, int count, ff_group **copies, int *copied,
                            ff_error *error)
{
    FF_TRY(FF_NEW(*copies, count, error));
    *copied = count;
    for (int i = 0; i < count; i++) {
        (*copies)[i].kind = groups[i].kind;
        FF_TRY(text_duplicate(groups[i].name, strlen(groups[i].name), &(*copies)[i].name, error));
    }
    return FF_OK;
}

ff_status selection_extract_members(const ff_group *from, const int32_t *at, ff_group *to, ff_error *error)
{
    int32_t count = 0;
    for (int32_t i = 0; i < from->count; i++)
        count += at[from->members[i]] != NOT_SELECTED;
    FF_TRY(FF_NEW(to->members, count, error));
    for (int32_t i = 0; i < from->count; i++)
        if (at[from->members[i]] != NOT_SELECTED)
            to->members[to->count++] = at[from->members[i]];
    return FF_OK;
}

ff_status selection_extract(selection *chosen, ff_mesh *submesh, ff_error *error)
{
    const ff_mesh *mesh = chosen->mesh;
    FF_TRY(mesh_begin(submesh, mesh->source, error));
    submesh->dimension = mesh->dimension;
    submesh->axisymmetric = mesh->axisymmetric;
    memcpy(submesh->named_unit, mesh->named_unit, sizeof mesh->named_unit);
    submesh->part.ranks = mesh->part.ranks;
    sort(&chosen->cells, chosen->cell_at);
    FF_TRY(extract_nodes(chosen, submesh, error));
    FF_TRY(extract_cells(chosen, submesh, error));
    FF_TRY(extract_face_tables(chosen, submesh, error));
    FF_TRY(extract_grid(chosen, submesh, error));
    FF_TRY(extract_marks(chosen, submesh, error));
    FF_TRY(copy_names(mesh->boundaries, mesh->boundary_count, &submesh->boundaries, &submesh->boundary_count,
                      error));
    FF_TRY(copy_names(mesh->stated_sides, mesh->stated_side_count, &submesh->stated_sides,
                      &submesh->stated_side_count, error));
    FF_TRY(copy_names(mesh->zones, mesh->zone_count, &submesh->zones, &submesh->zone_count, error));
    for (int i = 0; i < mesh->zone_count; i++)
        FF_TRY(selection_extract_members(&mesh->zones[i], chosen->cell_at, &submesh->zones[i], error));
    for (int i = 0; i < mesh->warning_count; i++)
        FF_TRY(mesh_warn(submesh, error, "%s", mesh->warnings[i]));
    return FF_OK;
}
