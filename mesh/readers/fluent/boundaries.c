/* What a Fluent file's zones of faces become: boundaries, walls with two sides, periodic pairs or nothing. */
#include <math.h>
#include <stdio.h>

#include "mesh/readers/fluent/file.h"
#include "mesh/readers/fluent/values.h"

/* The share of its length by which an axis may be off y = 0. */
static const double axis_tolerance = 1e-4;

static bool is_live(const listed_face *face, const fluent_zone *zone)
{
    return face->size > 0 && zone->role != ROLE_PARENT && (face->cells[0] >= 0 || face->cells[1] >= 0);
}

static ff_status ensure_boundary(fluent_file *file, fluent_zone *zone)
{
    return fluent_ensure_group(file, zone, &file->mesh->boundaries, &file->mesh->boundary_count);
}

static ff_status state_pair(fluent_file *file, fluent_zone *first, fluent_zone *second)
{
    first->is_paired = second->is_paired = true;
    FF_TRY(ensure_boundary(file, first));
    if (!second->name) {
        char name[256];
        int length = snprintf(name, sizeof name, "%.200s-shadow", first->name);
        FF_TRY(text_duplicate(name, (size_t)length, &second->name, file->error));
    }
    FF_TRY(ensure_boundary(file, second));
    return mesh_state_pair(file->mesh, first->name, second->name, file->error);
}

/* A case also pairs the faces of a wall with those of its shadow. */
static ff_status pair_zones(fluent_file *file, fluent_zone *const zones[2])
{
    for (int side = 0; side < 2; side++)
        if (zones[side]->role == ROLE_SHADOW && zones[!side]->role == ROLE_WALL) {
            zones[side]->role = ROLE_WALL;
            zones[side]->kind = zones[!side]->kind;
        }
    for (int side = 0; side < 2; side++)
        if (zones[side]->role != ROLE_PERIODIC && zones[side]->role != ROLE_SHADOW)
            return FF_OK;
    return state_pair(file, zones[0], zones[1]);
}

/* The zone is NULL for a face that the mesh does without. A second cell is the partner's. */
static ff_status read_paired_face(fluent_file *file, fluent_values *values, fluent_zone **zone)
{
    int64_t number;
    int32_t index;
    FF_TRY(fluent_next_integer(values, "a face of a periodic pair", &number));
    FF_TRY(fluent_index(&values->scanner, &file->faces, number, &index));
    listed_face *face = &file->list.faces.items[index];
    *zone = &file->zones.items[fluent_find_block(&file->faces, number)->zone];
    if (face->cells[0] != FF_NO_CELL && (*zone)->role != ROLE_INTERIOR)
        face->cells[1] = FF_NO_CELL;
    *zone = is_live(face, *zone) ? *zone : NULL;
    return FF_OK;
}

static ff_status read_pairs(fluent_file *file, const fluent_block *block)
{
    fluent_values values = fluent_open_integers(&file->scanner, &block->section, file->is_swapped);
    fluent_zone *last[2] = {NULL, NULL}, *zones[2];
    for (int64_t i = 0; i < block->count; i++) {
        FF_TRY(read_paired_face(file, &values, &zones[0]));
        FF_TRY(read_paired_face(file, &values, &zones[1]));
        if (!zones[0] || !zones[1] || (zones[0] == last[0] && zones[1] == last[1]))
            continue;
        FF_TRY(pair_zones(file, zones));
        memcpy(last, zones, sizeof last);
    }
    return fluent_close_values(&values);
}

static ff_status refuse_zone(fluent_file *file, fluent_zone *zone)
{
    FF_TRY(fluent_ensure_name(file, zone));
    return FLUENT_FAIL_AT(
        &file->scanner, zone->place, "zone '%.200s' has the type '%s', and %s", zone->name, zone->type,
        zone->role == ROLE_JUMP ? "fans, porous jumps and radiators are not supported. Give it the type "
                                  "'interior' to leave it open, or 'wall' to close it"
                                : "sliding, non-matching and overset interfaces are not supported. Mesh the "
                                  "two sides so that they share their faces");
}

static ff_status settle_face(fluent_file *file, fluent_zone *zone, size_t index)
{
    listed_face *face = &file->list.faces.items[index];
    if (!is_live(face, zone))
        return face->size = 0, FF_OK;
    if (zone->role == ROLE_JUMP || zone->role == ROLE_INTERFACE)
        return refuse_zone(file, zone);
    /* In 3D, Fluent winds a face into its first cell. */
    int out_of = file->mesh->dimension == 3;
    int32_t first = face->cells[out_of], second = face->cells[!out_of];
    face->cells[0] = first < 0 ? FF_NO_CELL : first;
    face->cells[1] = second < 0 ? FF_NO_CELL : second;
    if (zone->role == ROLE_INTERIOR && first != FLUENT_LEFT_OUT && second != FLUENT_LEFT_OUT)
        return FF_OK;
    bool is_new_wall = zone->role == ROLE_INTERIOR && zone->group == NO_BOUNDARY;
    FF_TRY(ensure_boundary(file, zone));
    if (is_new_wall)
        FF_TRY(
            mesh_doubt(file->mesh, FF_DOUBT_CONDITION, zone->name, file->error,
                       "the interior zone '%.200s' becomes a boundary where it meets cells that are left out",
                       zone->name));
    face->boundary = zone->group;
    if (zone->role != ROLE_WALL || first < 0 || second < 0)
        return FF_OK;
    /* Each side has its own copy of the nodes, as mending changes them in place. */
    int32_t nodes[FF_MAX_FACE_NODES];
    memcpy(nodes, face_list_nodes(&file->list, face), (size_t)face->size * sizeof *nodes);
    listed_face back = *face;
    face->cells[1] = back.cells[0] = FF_NO_CELL;
    return face_list_add(&file->list, back, nodes, file->error);
}

static bool is_unpaired(const fluent_zone *zone)
{
    return (zone->role == ROLE_PERIODIC || zone->role == ROLE_SHADOW) && zone->group != NO_BOUNDARY &&
           !zone->is_paired;
}

/* Without a section 18, two such zones can only be each other's. */
static ff_status settle_unpaired(fluent_file *file)
{
    fluent_zone *zones = file->zones.items, *found[2];
    size_t count = 0;
    for (size_t i = 0; i < file->zones.count; i++)
        if (is_unpaired(&zones[i]))
            found[count++ % 2] = &zones[i];
    if (count == 2)
        return state_pair(file, found[0], found[1]);
    for (size_t i = 0; i < file->zones.count; i++)
        if (is_unpaired(&zones[i]))
            FF_TRY(
                mesh_doubt(file->mesh, FF_DOUBT_CONDITION, zones[i].name, file->error,
                           "'%.200s' is periodic, but the file gives it no partner; it is a plain boundary "
                           "unless `mesh.periodic` pairs it",
                           zones[i].name));
    return FF_OK;
}

static ff_status check_axis(fluent_file *file, const fluent_block *block)
{
    const fluent_zone *zone = &file->zones.items[block->zone];
    ff_mesh *mesh = file->mesh;
    double length = 0, offset = 0;
    for (int64_t i = block->offset; i < block->offset + block->count; i++) {
        const int32_t *ends = face_list_nodes(&file->list, &file->list.faces.items[i]);
        const double *from = mesh->points[ends[0]], *to = mesh->points[ends[1]];
        length += fabs(to[0] - from[0]);
        offset = fmax(offset, fmax(fabs(from[1]), fabs(to[1])));
    }
    if (offset <= axis_tolerance * length)
        return mesh->axisymmetric = true, FF_OK;
    return mesh_doubt(
        mesh, FF_DOUBT_AXIS, NULL, file->error,
        "the axis '%.200s' does not lie along y = 0, so it does not make the mesh axisymmetric, "
        "and is a line of symmetry",
        zone->name);
}

static ff_status find_axisymmetry(fluent_file *file)
{
    const fluent_blocks *blocks = &file->faces.blocks;
    file->mesh->axisymmetric = file->states_axisymmetry;
    for (const fluent_block *block = blocks->items; block < blocks->items + blocks->count; block++) {
        const fluent_zone *zone = &file->zones.items[block->zone];
        if (zone->role == ROLE_AXIS && zone->group != NO_BOUNDARY)
            FF_TRY(check_axis(file, block));
    }
    return FF_OK;
}

ff_status fluent_make_boundaries(fluent_file *file)
{
    const fluent_blocks *blocks = &file->faces.blocks;
    for (size_t i = 0; i < file->pairs.count; i++)
        FF_TRY(read_pairs(file, &file->pairs.items[i]));
    for (const fluent_block *block = blocks->items; block < blocks->items + blocks->count; block++)
        for (int64_t face = block->offset; face < block->offset + block->count; face++)
            FF_TRY(settle_face(file, &file->zones.items[block->zone], (size_t)face));
    if (file->interface_place)
        return FLUENT_FAIL_AT(&file->scanner, file->interface_place,
                              "this section belongs to a sliding or non-matching interface, which is not "
                              "supported. Mesh the two sides so that they share their faces");
    FF_TRY(settle_unpaired(file));
    return file->mesh->dimension == 2 ? find_axisymmetry(file) : FF_OK;
}
