/* Turning a Gmsh file's elements and physical groups into cells, zones and boundaries. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "mesh/node_index.h"
#include "mesh/readers/gmsh.h"

static ff_status name_group(const gmsh_group *group, ff_group **groups, int *count, int *index,
                            ff_error *error)
{
    char number[24];
    snprintf(number, sizeof number, "%" PRId64, group->tag);
    return mesh_name_group(groups, count, group->name && *group->name ? group->name : number, index, error);
}

/* Groups of one name make one zone. */
static ff_status add_zone(const gmsh_group *group, ff_mesh *mesh, ff_error *error)
{
    int index;
    FF_TRY(name_group(group, &mesh->zones, &mesh->zone_count, &index, error));
    ff_group *zone = &mesh->zones[index];
    FF_TRY(mesh_check_size(mesh, 0, (double)zone->count + (double)group->members.count, error));
    int32_t *members;
    FF_TRY(FF_NEW(members, zone->count + group->members.count, error));
    if (zone->count > 0)
        memcpy(members, zone->members, zone->count * sizeof *members);
    memcpy(members + zone->count, group->members.items, group->members.count * sizeof *members);
    free(zone->members);
    zone->members = members;
    zone->count += (int32_t)group->members.count;
    mesh_tidy_group(zone);
    return FF_OK;
}

/* `starts` is where each surface element's nodes begin. */
static ff_status add_boundary(const gmsh_reader *reader, const gmsh_group *group, const int32_t *starts,
                              ff_mesh *mesh, ff_error *error)
{
    mesh_mark mark = {0};
    FF_TRY(name_group(group, &mesh->boundaries, &mesh->boundary_count, &mark.boundary, error));
    for (size_t i = 0; i < group->members.count; i++) {
        size_t element = group->members.items[i];
        bool is_line = group->dimension == 1;
        mark.node_count = is_line ? 2 : starts[element + 1] - starts[element];
        const int32_t *nodes =
            is_line ? reader->line_nodes.items + 2 * element : reader->surfaces.nodes.items + starts[element];
        FF_TRY(mesh_add_mark(mesh, mark, nodes, error));
    }
    return FF_OK;
}

static ff_status warn_of_empty_group(const gmsh_reader *reader, const gmsh_group *group, ff_mesh *mesh,
                                     ff_error *error)
{
    return mesh_warn(mesh, error, "the physical group '%.200s' has no elements%s", group->name,
                     reader->stream.version == GMSH_2
                         ? "; when Gmsh saves all elements, only format 4 keeps their groups"
                         : "");
}

static ff_status add_groups(const gmsh_reader *reader, ff_mesh *mesh, ff_error *error)
{
    const cell_list *surfaces = &reader->surfaces;
    FF_SCOPED int32_t *starts = NULL;
    FF_TRY(FF_NEW(starts, surfaces->shapes.count + 1, error));
    for (size_t i = 0; i < surfaces->shapes.count; i++)
        starts[i + 1] = starts[i] + mesh_shapes[surfaces->shapes.items[i]].node_count;
    for (size_t i = 0; i < reader->groups.count; i++) {
        const gmsh_group *group = &reader->groups.items[i];
        if (group->dimension < mesh->dimension - 1)
            continue;
        if (group->members.count == 0)
            FF_TRY(group->name ? warn_of_empty_group(reader, group, mesh, error) : FF_OK);
        else if (group->dimension == mesh->dimension)
            FF_TRY(add_zone(group, mesh, error));
        else
            FF_TRY(add_boundary(reader, group, starts, mesh, error));
    }
    return FF_OK;
}

/* Sorted, and padded with -1. */
static void sorted_corners(const ff_mesh *mesh, int32_t cell, int32_t nodes[FF_SHAPE_NODES])
{
    int count = mesh_shapes[mesh->cell_shape[cell]].node_count;
    for (int i = 0; i < FF_SHAPE_NODES; i++)
        nodes[i] = i < count ? mesh_cell_corners(mesh, cell)[i] : -1;
    index_sort_few(nodes, count);
}

static int list_cell(const ff_mesh *mesh, int32_t cell, index_item *items)
{
    int32_t nodes[FF_SHAPE_NODES];
    sorted_corners(mesh, cell, nodes);
    uint32_t rest = 0;
    for (int i = 3; i < FF_SHAPE_NODES; i++)
        rest = rest * 0x9e3779b9U + (uint32_t)nodes[i];
    items[0] = (index_item){nodes[0], {{nodes[1], nodes[2], (int32_t)rest}, (uint32_t)cell}};
    return 1;
}

/* The lowest-numbered cell with the same corners. */
static int32_t find_original(const ff_mesh *mesh, const node_index *index, int32_t cell)
{
    index_item items[1];
    list_cell(mesh, cell, items);
    int32_t first = (int32_t)index_find(index, items)->value;
    if (first == cell)
        return cell;
    int32_t ours[FF_SHAPE_NODES], theirs[FF_SHAPE_NODES];
    sorted_corners(mesh, cell, ours);
    sorted_corners(mesh, first, theirs);
    return memcmp(ours, theirs, sizeof ours) == 0 ? first : cell;
}

static void drop_repeats(ff_mesh *mesh, const node_index *index, int32_t *numbers)
{
#pragma omp parallel for if (mesh->cell_count > MESH_PARALLEL_FROM)
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        numbers[cell] = find_original(mesh, index, cell);
    int32_t kept = 0, from = 0;
    for (int32_t cell = 0; cell < mesh->cell_count; cell++) {
        int count = mesh_shapes[mesh->cell_shape[cell]].node_count;
        if (numbers[cell] == cell) {
            memmove(mesh_cell_corners(mesh, kept), mesh->cell_nodes + from, count * sizeof *mesh->cell_nodes);
            mesh->cell_shape[kept] = mesh->cell_shape[cell];
            mesh->cell_node_start[kept + 1] = mesh->cell_node_start[kept] + count;
            numbers[cell] = kept++;
        } else {
            numbers[cell] = numbers[numbers[cell]];
        }
        from += count;
    }
    mesh->cell_count = kept;
    for (int i = 0; i < mesh->zone_count; i++) {
        for (int32_t j = 0; j < mesh->zones[i].count; j++)
            mesh->zones[i].members[j] = numbers[mesh->zones[i].members[j]];
        mesh_tidy_group(&mesh->zones[i]);
    }
}

/* Format 2 lists an element once for each physical group that it is in. */
static ff_status merge_repeated_cells(ff_mesh *mesh, ff_error *error)
{
    FF_SCOPED_BY(index_destroy) node_index index = {0};
    FF_SCOPED int32_t *numbers = NULL;
    FF_TRY(index_build(mesh, list_cell, list_cell, &index, error));
    FF_TRY(FF_NEW(numbers, mesh->cell_count, error));
    drop_repeats(mesh, &index, numbers);
    return FF_OK;
}

ff_status gmsh_assemble(gmsh_reader *reader, ff_mesh *mesh)
{
    ff_error *error = reader->stream.scanner->error;
    mesh->dimension = reader->solids.shapes.count > 0 ? 3 : 2;
    cell_list *cells = mesh->dimension == 3 ? &reader->solids : &reader->surfaces;
    if (cells->shapes.count == 0 && reader->line_nodes.count == 0)
        return SCANNER_FAIL(reader->stream.scanner,
                            "the file ends with no cells in $Elements: it is truncated, or was not meshed");
    if (cells->shapes.count == 0)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s: the mesh has lines but no cells. Mesh it in 2D or 3D; and since Gmsh saves only "
                       "what is in a "
                       "physical group once there is one, add a Physical Surface or a Physical Volume",
                       mesh->source);
    FF_TRY(read_finish(&reader->points, cells, mesh, error));
    FF_TRY(add_groups(reader, mesh, error));
    bool may_repeat = reader->stream.version == GMSH_2 && reader->group_tags[mesh->dimension].count > 1;
    return may_repeat ? merge_repeated_cells(mesh, error) : FF_OK;
}
