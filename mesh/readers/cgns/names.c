/* The boundaries and zones of the mesh, from the file's conditions, families and sections. */
#include "mesh/readers/cgns/reader.h"

enum { MAX_NAMES = 16, MAX_NAME_BYTES = 1000 };

static const cgns_node *find_family(const cgns_reader *reader, const cgns_node *member)
{
    const cgns_entry *entry = cgns_find_entry(reader, cgns_text(cgns_labelled(member, "FamilyName_t")));
    return entry && !entry->zone ? entry->node : NULL;
}

const char *cgns_condition_type(const cgns_reader *reader, const cgns_node *condition)
{
    const char *own = cgns_text(condition);
    bool is_stated = strncmp(own, "BC", 2) == 0 && strncmp(own, "BCType", 6) != 0;
    return is_stated ? own : cgns_text(cgns_labelled(find_family(reader, condition), "FamilyBC_t"));
}

/* By the first that the type begins with. */
static ff_boundary_kind kind_of(const char *type)
{
    static const struct {
        const char *type;
        ff_boundary_kind kind;
    } kinds[] = {{"BCWallInviscid", FF_KIND_SLIP_WALL},
                 {"BCWall", FF_KIND_WALL},
                 {"BCSymmetry", FF_KIND_SYMMETRY},
                 {"BCDegenerateLine", FF_KIND_SYMMETRY},
                 {"BCInflowSupersonic", FF_KIND_SUPERSONIC_INLET},
                 {"BCInflow", FF_KIND_INLET},
                 {"BCTunnelInflow", FF_KIND_INLET},
                 {"BCOutflow", FF_KIND_OUTLET},
                 {"BCTunnelOutflow", FF_KIND_OUTLET},
                 {"BCExtrapolate", FF_KIND_OUTLET},
                 {"BCFarfield", FF_KIND_FARFIELD}};
    for (int i = 0; i < FF_LENGTH(kinds); i++)
        if (strncmp(type, kinds[i].type, strlen(kinds[i].type)) == 0)
            return kinds[i].kind;
    return FF_KIND_UNSTATED;
}

static const char *last_part(const char *path)
{
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* Its family's name, or its own. A family with no condition goes by the families that it is in, which is how
 * Gmsh writes physical groups. Returns how many. */
static int find_names(const cgns_reader *reader, const cgns_node *node, const char *names[MAX_NAMES])
{
    const cgns_node *family = find_family(reader, node);
    int count = 0;
    CGNS_EACH(parent, cgns_labelled(family, "FamilyBC_t") ? NULL : family, "FamilyName_t")
    if (count < MAX_NAMES)
        names[count++] = *last_part(cgns_text(parent)) ? last_part(cgns_text(parent)) : parent->name;
    if (count > 0)
        return count;
    names[0] = last_part(cgns_text(cgns_labelled(node, "FamilyName_t")));
    if (!*names[0] || cgns_is(names[0], "Unspecified"))
        names[0] = node->name;
    return 1;
}

static ff_status name_group(const cgns_reader *reader, const cgns_node *node, ff_group **groups, int *count,
                            const char *name, int *index)
{
    if (strlen(name) > MAX_NAME_BYTES)
        return CGNS_FAIL(reader, node, "its family's name is over the limit of %d bytes", MAX_NAME_BYTES);
    FF_TRY(mesh_name_group(groups, count, name, index, reader->error));
    return *count > MESH_MAX_GROUPS
               ? CGNS_FAIL(reader, node, "the names are over the limit of %d; put them in families",
                           MESH_MAX_GROUPS)
               : FF_OK;
}

ff_status cgns_name_boundary(cgns_reader *reader, const cgns_node *node, const char *name, int *boundary)
{
    return name_group(reader, node, &reader->mesh->boundaries, &reader->mesh->boundary_count, name, boundary);
}

ff_status cgns_add_mark(cgns_reader *reader, const int32_t *nodes, int count, int boundary)
{
    if (reader->is_by_faces)
        return face_list_add(&reader->faces, (listed_face){0, count, {FF_NO_CELL, FF_NO_CELL}, boundary},
                             nodes, reader->error);
    return mesh_add_mark(reader->mesh, (mesh_mark){.node_count = count, .boundary = boundary}, nodes,
                         reader->error);
}

ff_status cgns_mark_skin(cgns_reader *reader, int32_t face, int boundary)
{
    int32_t nodes[FF_MAX_FACE_NODES];
    int count = cgns_skin_nodes(reader, face, nodes);
    const skin_face *skin = &reader->skin.items[face];
    if (skin->twin == CGNS_NONE || skin->is_interface || reader->skin.items[skin->twin].is_interface)
        return cgns_add_mark(reader, nodes, count, boundary);
    return face_list_add(&reader->thin_walls, (listed_face){0, count, {skin->cell, FF_NO_CELL}, boundary},
                         nodes, reader->error);
}

/* A section names only what nothing else has. Gmsh puts a condition of no type and no family on each
 * interface. */
static bool takes_face(const cgns_reader *reader, const cgns_patch *patch, int32_t face)
{
    const skin_face *skin = &reader->skin.items[face];
    if (patch->role == PATCH_SECTION)
        return !skin->has_condition && !skin->periodic_side && skin->twin == CGNS_NONE;
    return !skin->is_interface || skin->twin == CGNS_NONE || cgns_labelled(patch->node, "FamilyName_t") ||
           *cgns_condition_type(reader, patch->node);
}

/* A listed face with one cell that is not of the skin has a double, and the two are the sides of a thin wall.
 */
static ff_status mark_patch(cgns_reader *reader, const cgns_patch *patch, int boundary)
{
    for (size_t i = 0; i < patch->faces.count; i++)
        if (takes_face(reader, patch, patch->faces.items[i]))
            FF_TRY(cgns_mark_skin(reader, patch->faces.items[i], boundary));
    for (size_t i = 0; i < patch->others.faces.count; i++) {
        const listed_face *face = &patch->others.faces.items[i];
        listed_face *listed = face->cells[0] == CGNS_NONE ? NULL : &reader->faces.faces.items[face->cells[0]];
        if (listed && listed->boundary == NO_BOUNDARY)
            listed->boundary = boundary;
        else
            FF_TRY(cgns_add_mark(reader, face_list_nodes(&patch->others, face), face->size, boundary));
    }
    return FF_OK;
}

/* Blocks often number their conditions alike, so one name of two kinds makes two boundaries. */
static ff_status name_condition(cgns_reader *reader, const cgns_patch *patch, const char *name)
{
    ff_mesh *mesh = reader->mesh;
    const char *type = patch->role == PATCH_CONDITION ? cgns_condition_type(reader, patch->node) : "";
    int boundary, known = mesh->boundary_count;
    FF_TRY(cgns_name_boundary(reader, patch->node, name, &boundary));
    if (boundary < known && patch->role == PATCH_CONDITION &&
        mesh->boundaries[boundary].kind != kind_of(type)) {
        char longer[MAX_NAME_BYTES + 2 * CGNS_NAME_SIZE];
        snprintf(longer, sizeof longer, "%s_%.32s", name, *type ? type : "untyped");
        FF_TRY(cgns_name_boundary(reader, patch->node, longer, &boundary));
        if (boundary == known)
            FF_TRY(mesh_doubt(mesh, FF_DOUBT_CONDITION, longer, reader->error,
                              "%s: '%.100s' has another type elsewhere, so this part is '%.140s'",
                              cgns_path(patch->node).text, name, longer));
    }
    if (boundary == known)
        mesh->boundaries[boundary].kind = kind_of(type);
    return mark_patch(reader, patch, boundary);
}

/* Adds cells to a zone of the mesh: those listed, but for CGNS_NONE, or else a run from `first`. */
static ff_status add_to_zone(const cgns_reader *reader, const cgns_node *node, const char *name,
                             const int32_t *cells, int32_t first, size_t count)
{
    ff_mesh *mesh = reader->mesh;
    int index;
    FF_TRY(name_group(reader, node, &mesh->zones, &mesh->zone_count, name, &index));
    ff_group *zone = &mesh->zones[index];
    if (zone->count + count > INT32_MAX)
        return CGNS_FAIL(reader, node, "'%.100s' is given more than 2^31 cells", name);
    int32_t *grown = realloc(zone->members, (zone->count + count + 1) * sizeof *grown);
    if (!grown)
        return FF_FAIL(reader->error, FF_SYSTEM_FAILED, "out of memory on the host");
    zone->members = grown;
    for (size_t i = 0; i < count; i++)
        if (!cells || cells[i] != CGNS_NONE)
            grown[zone->count++] = cells ? cells[i] : first + (int32_t)i;
    return FF_OK;
}

static bool has_only_cells(const cgns_zone *zone, const cgns_section *section)
{
    return section->dimensions == 1U << zone->dimension && !section->is_named;
}

static ff_status name_zone(const cgns_reader *reader, const cgns_zone *zone)
{
    const char *names[MAX_NAMES + 1] = {zone->node->name};
    int count = 1 + find_names(reader, zone->node, names + 1), sections = 0;
    bool has_own_name = reader->zones.count > 1 && reader->zones.count <= MESH_MAX_GROUPS / 2;
    for (int i = !has_own_name; i < count; i++)
        if (i == 0 || names[i] != names[0])
            FF_TRY(
                add_to_zone(reader, zone->node, names[i], NULL, zone->first_cell, (size_t)zone->cell_count));
    for (size_t i = 0; i < zone->sections.count; i++)
        sections += has_only_cells(zone, &zone->sections.items[i]);
    for (size_t i = 0; i < zone->sections.count && sections > 1; i++) {
        const cgns_section *section = &zone->sections.items[i];
        if (has_only_cells(zone, section))
            FF_TRY(add_to_zone(reader, section->node, section->node->name, section->items, 0,
                               (size_t)section->count));
    }
    return FF_OK;
}

static ff_status name_patch(cgns_reader *reader, const cgns_patch *patch)
{
    const char *names[MAX_NAMES];
    int count = find_names(reader, patch->node, names);
    bool has_faces = patch->others.faces.count > 0;
    for (size_t i = 0; i < patch->faces.count && !has_faces; i++)
        has_faces = takes_face(reader, patch, patch->faces.items[i]);
    for (int i = 0; i < count; i++) {
        FF_TRY(has_faces ? name_condition(reader, patch, names[i]) : FF_OK);
        if (patch->cells.count > 0)
            FF_TRY(add_to_zone(reader, patch->node, names[i], patch->cells.items, 0, patch->cells.count));
    }
    if (has_faces || patch->role != PATCH_CONDITION ||
        (patch->vertices.count < 2 && kind_of(cgns_condition_type(reader, patch->node)) == FF_KIND_UNSTATED))
        return FF_OK;
    return cgns_warn(reader, patch->node, "this condition covers no boundary face, and gives no boundary");
}

ff_status cgns_name_groups(cgns_reader *reader)
{
    for (size_t i = 0; i < reader->zones.count; i++)
        FF_TRY(name_zone(reader, &reader->zones.items[i]));
    for (size_t i = 0; i < reader->patches.count; i++)
        if (reader->patches.items[i].role != PATCH_INTERFACE)
            FF_TRY(name_patch(reader, &reader->patches.items[i]));
    for (int i = 0; i < reader->mesh->zone_count; i++)
        mesh_tidy_group(&reader->mesh->zones[i]);
    return FF_OK;
}

/* It is the face of its cell with the nearest middle, since mending may have changed its nodes. */
static ff_status mark_thin_wall(const cgns_reader *reader, const listed_face *wall)
{
    ff_mesh *mesh = reader->mesh;
    vector middle = mean_of_nodes(mesh, face_list_nodes(&reader->thin_walls, wall), wall->size);
    cell_geometry geometry;
    geometry_of_cell(mesh, wall->cells[0], &geometry);
    int32_t nodes[FF_MAX_FACE_NODES], outward[FF_MAX_FACE_NODES];
    int nearest = 0;
    double least = INFINITY;
    for (int place = 0; place < table_faces(geometry.faces); place++) {
        double gap = length_of(minus(
            middle, mean_of_nodes(mesh, nodes, mesh_cell_face_nodes(mesh, wall->cells[0], place, nodes))));
        nearest = gap < least ? place : nearest;
        least = fmin(least, gap);
    }
    int count = mesh_cell_face_nodes(mesh, wall->cells[0], nearest, nodes);
    for (int i = 0; i < count; i++)
        outward[i] = nodes[geometry.volume < 0 ? count - 1 - i : i];
    return mesh_add_mark(mesh, (mesh_mark){.node_count = count, .boundary = wall->boundary, .is_sided = true},
                         outward, reader->error);
}

ff_status cgns_mark_thin_walls(cgns_reader *reader)
{
    for (size_t i = 0; i < reader->thin_walls.faces.count; i++)
        FF_TRY(mark_thin_wall(reader, &reader->thin_walls.faces.items[i]));
    return FF_OK;
}
