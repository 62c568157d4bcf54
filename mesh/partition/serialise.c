/* One list of a submesh's contents serves both ways, so that packing and unpacking cannot drift apart. */
#include "mesh/partition/serialise.h"

#include <string.h>

typedef struct {
    serialised_submesh *serialised;
    bool unpacks;
    size_t read;
    ff_error *error;
} carrier;

static ff_status carry(carrier *way, void *data, size_t bytes)
{
    if (bytes == 0)
        return FF_OK;
    if (way->unpacks) {
        memcpy(data, way->serialised->items + way->read, bytes);
        way->read += bytes;
        return FF_OK;
    }
    FF_TRY(FF_RESERVE(*way->serialised, bytes, way->error));
    memcpy(way->serialised->items + way->serialised->count, data, bytes);
    way->serialised->count += bytes;
    return FF_OK;
}

#define CARRY(way, value) carry(way, &(value), sizeof(value))
#define MAKE_ROOM(way, array, count) ((way)->unpacks ? FF_NEW(array, count, (way)->error) : FF_OK)
#define CARRY_ARRAY(way, array, count)                                                                       \
    (MAKE_ROOM(way, array, count) == FF_OK ? carry(way, array, (count) * sizeof *(array)) : FF_SYSTEM_FAILED)

static ff_status carry_text(carrier *way, char **text)
{
    size_t bytes = way->unpacks ? 0 : strlen(*text) + 1;
    FF_TRY(CARRY(way, bytes));
    return CARRY_ARRAY(way, *text, bytes);
}

static ff_status carry_groups(carrier *way, ff_group **groups, int *count)
{
    int carried = *count;
    FF_TRY(CARRY(way, carried));
    FF_TRY(MAKE_ROOM(way, *groups, carried));
    *count = carried;
    for (ff_group *group = *groups; group < *groups + carried; group++) {
        FF_TRY(carry_text(way, &group->name));
        FF_TRY(CARRY(way, group->kind));
        FF_TRY(CARRY(way, group->count));
        if (group->count > 0)
            FF_TRY(CARRY_ARRAY(way, group->members, group->count));
    }
    return FF_OK;
}

static ff_status carry_cells(carrier *way, ff_mesh *submesh)
{
    FF_TRY(CARRY(way, submesh->cell_count));
    FF_TRY(CARRY(way, submesh->part.whole_cell_count));
    FF_TRY(CARRY_ARRAY(way, submesh->cell_shape, submesh->cell_count));
    FF_TRY(CARRY_ARRAY(way, submesh->cell_node_start, submesh->cell_count + 1));
    FF_TRY(CARRY_ARRAY(way, submesh->cell_nodes, submesh->cell_node_start[submesh->cell_count]));
    FF_TRY(CARRY_ARRAY(way, submesh->part.number, submesh->cell_count));
    FF_TRY(CARRY_ARRAY(way, submesh->part.owner, submesh->cell_count));
    FF_TRY(CARRY(way, submesh->grid.cells));
    if (submesh->grid.cells[0] == 0)
        return FF_OK;
    FF_TRY(CARRY(way, submesh->grid.step));
    FF_TRY(CARRY_ARRAY(way, submesh->grid.position, submesh->cell_count));
    return CARRY_ARRAY(way, submesh->builder->grid_corners, submesh->cell_count);
}

static ff_status carry_face_tables(carrier *way, ff_mesh *submesh)
{
    bool has_tables = submesh->face_table_start != NULL;
    FF_TRY(CARRY(way, has_tables));
    if (!has_tables)
        return FF_OK;
    FF_TRY(CARRY_ARRAY(way, submesh->face_table_start, submesh->cell_count + 1));
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): unpacking has just allocated it */
    return CARRY_ARRAY(way, submesh->face_tables, submesh->face_table_start[submesh->cell_count]);
}

static ff_status carry_marks(carrier *way, struct mesh_builder *builder)
{
    FF_TRY(CARRY(way, builder->marks.count));
    FF_TRY(CARRY_ARRAY(way, builder->marks.items, builder->marks.count));
    FF_TRY(CARRY(way, builder->mark_nodes.count));
    return CARRY_ARRAY(way, builder->mark_nodes.items, builder->mark_nodes.count);
}

static ff_status carry_nodes(carrier *way, ff_mesh *submesh)
{
    FF_TRY(CARRY(way, submesh->node_count));
    FF_TRY(CARRY(way, submesh->part.whole_node_count));
    FF_TRY(CARRY_ARRAY(way, submesh->points, submesh->node_count));
    return CARRY_ARRAY(way, submesh->part.node_number, submesh->node_count);
}

static ff_status carry_warnings(carrier *way, ff_mesh *submesh)
{
    int count = submesh->warning_count;
    FF_TRY(CARRY(way, count));
    FF_TRY(MAKE_ROOM(way, submesh->warnings, MESH_MAX_WARNINGS));
    submesh->warning_count = count;
    for (int i = 0; i < count; i++)
        FF_TRY(carry_text(way, &submesh->warnings[i]));
    return FF_OK;
}

static ff_status carry_submesh(carrier *way, ff_mesh *submesh)
{
    FF_TRY(MAKE_ROOM(way, submesh->builder, 1));
    FF_TRY(carry_text(way, &submesh->source));
    FF_TRY(CARRY(way, submesh->dimension));
    FF_TRY(CARRY(way, submesh->axisymmetric));
    FF_TRY(CARRY(way, submesh->named_unit));
    FF_TRY(carry_nodes(way, submesh));
    FF_TRY(carry_cells(way, submesh));
    FF_TRY(carry_face_tables(way, submesh));
    FF_TRY(carry_marks(way, submesh->builder));
    FF_TRY(carry_groups(way, &submesh->stated_sides, &submesh->stated_side_count));
    FF_TRY(carry_groups(way, &submesh->boundaries, &submesh->boundary_count));
    FF_TRY(carry_groups(way, &submesh->zones, &submesh->zone_count));
    return carry_warnings(way, submesh);
}

ff_status submesh_serialise(ff_mesh *submesh, serialised_submesh *serialised, ff_error *error)
{
    return carry_submesh(&(carrier){.serialised = serialised, .error = error}, submesh);
}

ff_status submesh_deserialise(serialised_submesh *serialised, ff_mesh *submesh, ff_error *error)
{
    return carry_submesh(&(carrier){.serialised = serialised, .unpacks = true, .error = error}, submesh);
}
