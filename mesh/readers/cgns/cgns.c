/* The steps from a CGNS file to a mesh, after the Standard Interface Data Structures (SIDS) at
 * https://cgns.org/standard/SIDS/CGNS_SIDS.html */
#include "mesh/readers/cgns/cgns.h"

#include <stdarg.h>

#include "mesh/readers/cgns/reader.h"
#include "mesh/readers/elements.h"
#include "mesh/union_find.h"

void cgns_blame(const cgns_reader *reader, const cgns_node *node, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reader->error->message, sizeof reader->error->message, format, arguments);
    va_end(arguments);
    ff_error_prefix(reader->error, "%s: %s: ", reader->mesh->source, cgns_path(node).text);
}

ff_status cgns_warn(const cgns_reader *reader, const cgns_node *node, const char *format, ...)
{
    char text[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return mesh_warn(reader->mesh, reader->error, "%s: %s", cgns_path(node).text, text);
}

/* Some programs add a base for their surfaces or probes. */
static ff_status choose_base(cgns_reader *reader, const cgns_node *root)
{
    CGNS_EACH(base, root, "CGNSBase_t")
    if (cgns_labelled(base, "Zone_t") &&
        (!reader->base || cgns_number(base, 0) > cgns_number(reader->base, 0)))
        reader->base = base;
    if (!reader->base)
        return FF_FAIL(reader->error, FF_BAD_INPUT,
                       "%s: the file holds no mesh: it has no CGNSBase_t with a Zone_t",
                       reader->mesh->source);
    CGNS_EACH(base, root, "CGNSBase_t")
    {
        if (base == reader->base || !cgns_labelled(base, "Zone_t"))
            continue;
        if (cgns_number(base, 0) == cgns_number(reader->base, 0))
            return CGNS_FAIL(reader, base,
                             "this base and '%s' both hold %gD zones, and may be parts of one mesh or two "
                             "meshes. Export the zones to solve into one base, or delete the other base",
                             reader->base->name, cgns_number(base, 0));
        FF_TRY(cgns_warn(reader, base, "this base is left out; only one is read, and that is '%s'",
                         reader->base->name));
    }
    return FF_OK;
}

static ff_status read_zone_size(cgns_reader *reader, cgns_zone *zone)
{
    const cgns_node *node = zone->node, *type = cgns_labelled(node, "ZoneType_t");
    const int32_t *sizes = cgns_integers(node, 2);
    zone->is_structured = !type || cgns_is(cgns_text(type), "Structured");
    if (!zone->is_structured && !cgns_is(cgns_text(type), "Unstructured"))
        return CGNS_FAIL(reader, type, "the zone is '%.40s', and neither Structured nor Unstructured",
                         cgns_text(type));
    zone->index_count = zone->is_structured ? node->count / 3 : 1;
    if (!sizes || zone->index_count < 1 || zone->index_count > 3)
        return CGNS_FAIL(reader, node, "the zone lacks its counts of vertices and cells");
    double cells = 1, nodes = 1;
    for (int axis = 0; axis < 3; axis++) {
        zone->size[axis] = axis < zone->index_count ? sizes[axis] : 1;
        if (zone->size[axis] < zone->is_structured)
            return CGNS_FAIL(reader, node, "the zone claims %d vertices", zone->size[axis]);
        zone->dimension += zone->is_structured && zone->size[axis] > 1;
        nodes *= zone->size[axis];
        cells *= fmax(zone->size[axis] - 1, 1);
    }
    cells = zone->is_structured ? cells : sizes[1];
    if (cells < 0 || cells > FF_MAX_CELLS || nodes > FF_MAX_NODES)
        return CGNS_FAIL(reader, node,
                         "the zone claims %.15g cells and %.15g vertices; the limits are %d and %d", cells,
                         nodes, FF_MAX_CELLS, FF_MAX_NODES);
    zone->cell_count = (int32_t)cells;
    zone->node_count = (int32_t)nodes;
    return FF_OK;
}

static void destroy_zone(cgns_zone *zone)
{
    for (size_t i = 0; i < zone->sections.count; i++) {
        free(zone->sections.items[i].starts);
        free(zone->sections.items[i].items);
        free(zone->sections.items[i].is_named);
    }
    free(zone->sections.items);
}

static ff_status drop_lower_zones(cgns_reader *reader)
{
    cgns_zone *zones = reader->zones.items;
    for (size_t i = 0; i < reader->zones.count; i++)
        if (zones[i].dimension < reader->mesh->dimension && zones[i].cell_count > 0 &&
            zones[i].sections.count == 0 && !zones[i].is_structured)
            return CGNS_FAIL(reader, zones[i].node, "the zone claims %d cells, but has no Elements_t",
                             zones[i].cell_count);
    for (size_t i = 0; i < reader->zones.count; i++)
        if (zones[i].dimension < reader->mesh->dimension)
            FF_TRY(cgns_warn(reader, zones[i].node, "this zone has no %dD cells, and is left out",
                             reader->mesh->dimension));
    size_t kept = 0;
    for (size_t i = 0; i < reader->zones.count; i++)
        if (zones[i].dimension == reader->mesh->dimension)
            zones[kept++] = zones[i];
        else
            destroy_zone(&zones[i]);
    reader->zones.count = kept;
    return kept ? FF_OK : CGNS_FAIL(reader, reader->base, "no zone has 2D or 3D cells");
}

static ff_status read_zones(cgns_reader *reader)
{
    reader->mesh->dimension = 2;
    CGNS_EACH(node, reader->base, "Zone_t")
    {
        FF_TRY(FF_APPEND(reader->zones, (cgns_zone){.node = node}, reader->error));
        cgns_zone *zone = &reader->zones.items[reader->zones.count - 1];
        FF_TRY(read_zone_size(reader, zone));
        if (!zone->is_structured)
            FF_TRY(cgns_read_sections(reader, zone));
        if (zone->dimension == 3)
            reader->mesh->dimension = 3;
    }
    return drop_lower_zones(reader);
}

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const cgns_entry *)a)->name, ((const cgns_entry *)b)->name);
}

static ff_status add_families(cgns_reader *reader, const cgns_node *parent)
{
    CGNS_EACH(family, parent, "Family_t")
    {
        FF_TRY(FF_APPEND(reader->entries, ((cgns_entry){family->name, family, NULL}), reader->error));
        FF_TRY(add_families(reader, family));
    }
    return FF_OK;
}

static ff_status list_entries(cgns_reader *reader)
{
    FF_TRY(add_families(reader, reader->base));
    for (cgns_zone *zone = reader->zones.items; zone < reader->zones.items + reader->zones.count; zone++)
        FF_TRY(FF_APPEND(reader->entries, ((cgns_entry){zone->node->name, zone->node, zone}), reader->error));
    if (reader->entries.items)
        qsort(reader->entries.items, reader->entries.count, sizeof(cgns_entry), compare_entries);
    return FF_OK;
}

const cgns_entry *cgns_find_entry(const cgns_reader *reader, const char *path)
{
    const char *slash = strrchr(path, '/');
    cgns_entry wanted = {.name = slash ? slash + 1 : path};
    return bsearch(&wanted, reader->entries.items, reader->entries.count, sizeof wanted, compare_entries);
}

/* The node that says that a base, a zone or a zone's family moves, or NULL. */
static const cgns_node *find_motion(const cgns_reader *reader, const cgns_node *owner)
{
    const cgns_node *frame = cgns_labelled(owner, "RotatingCoordinates_t"),
                    *rate = cgns_child(frame, "RotationRateVector");
    if (cgns_number(rate, 0) != 0 || cgns_number(rate, 1) != 0 || cgns_number(rate, 2) != 0)
        return frame;
    for (const cgns_node *node = owner->child; node; node = node->next)
        if (strstr(node->label, "GridMotion_t") && !strstr(cgns_text(node), "Null") &&
            !cgns_is(cgns_text(node), "NonDeformingGrid"))
            return node;
    const cgns_entry *family = cgns_find_entry(reader, cgns_text(cgns_labelled(owner, "FamilyName_t")));
    return cgns_is(owner->label, "Zone_t") && family && !family->zone ? find_motion(reader, family->node)
                                                                      : NULL;
}

static ff_status check_motion(const cgns_reader *reader)
{
    const cgns_node *motion = find_motion(reader, reader->base);
    for (size_t i = 0; i < reader->zones.count && !motion; i++)
        motion = find_motion(reader, reader->zones.items[i].node);
    if (!motion)
        return FF_OK;
    return CGNS_FAIL(reader, motion,
                     "this %s moves the mesh or its frame. Rotating, sliding and moving zones are not "
                     "supported; remove the node to use the mesh at rest",
                     motion->label);
}

static ff_status read_conditions(cgns_reader *reader, cgns_zone *zone)
{
    CGNS_EACH(conditions, zone->node, "ZoneBC_t")
    CGNS_EACH(node, conditions, "BC_t")
    {
        const char *type = cgns_condition_type(reader, node);
        if (strcasestr(type, "Overset") || strcasestr(type, "Overlap") ||
            strcasecmp(cgns_text(cgns_labelled(node, "FamilyName_t")), "overset") == 0)
            return CGNS_FAIL(reader, node,
                             "this is an overset boundary, and overset grids are not supported. Mesh the "
                             "domain with zones that meet node to node");
        FF_TRY(cgns_add_patch(reader, zone, node, PATCH_CONDITION, ""));
        if (strncmp(type, "BCDegenerate", 12) == 0 || cgns_is(type, "BCSymmetryPolar"))
            cgns_collapse_patch(reader, &reader->patches.items[reader->patches.count - 1]);
    }
    return FF_OK;
}

static ff_status read_patches(cgns_reader *reader)
{
    FF_TRY(union_find_create(reader->mesh->node_count, &reader->merged, reader->error));
    for (size_t i = 0; i < reader->zones.count; i++) {
        FF_TRY(cgns_read_interfaces(reader, &reader->zones.items[i]));
        FF_TRY(read_conditions(reader, &reader->zones.items[i]));
    }
    for (size_t i = 0; i < reader->zones.count; i++)
        FF_TRY(cgns_add_section_patches(reader, &reader->zones.items[i]));
    return cgns_claim_faces(reader);
}

/* Drops the nodes that were merged into others, or are no corners. */
static ff_status renumber_nodes(cgns_reader *reader)
{
    ff_mesh *mesh = reader->mesh;
    int32_t *const lists[] = {mesh->cell_nodes, mesh->builder->mark_nodes.items, reader->faces.nodes.items,
                              reader->thin_walls.nodes.items};
    const size_t counts[] = {reader->is_by_faces ? 0 : (size_t)mesh->cell_node_start[mesh->cell_count],
                             mesh->builder->mark_nodes.count, reader->faces.nodes.count,
                             reader->thin_walls.nodes.count};
    FF_SCOPED int32_t *numbers = NULL;
    FF_TRY(FF_NEW(numbers, mesh->node_count, reader->error));
    for (int list = 0; list < FF_LENGTH(lists); list++)
        for (size_t i = 0; i < counts[list]; i++)
            numbers[union_find_root(reader->merged, lists[list][i])] = 1;
    int32_t kept = 0;
    for (int32_t node = 0; node < mesh->node_count; node++)
        if (numbers[node]) {
            memmove(mesh->points[kept], mesh->points[node], sizeof *mesh->points);
            numbers[node] = kept++;
        } else {
            numbers[node] = numbers[union_find_root(reader->merged, node)];
        }
    for (int list = 0; list < FF_LENGTH(lists) && kept < mesh->node_count; list++)
        for (size_t i = 0; i < counts[list]; i++)
            lists[list][i] = numbers[lists[list][i]];
    mesh->node_count = kept;
    return FF_OK;
}

static ff_status read_tree(cgns_reader *reader, const cgns_node *root)
{
    reader->version = cgns_number(cgns_labelled(root, "CGNSLibraryVersion_t"), 0);
    FF_TRY(choose_base(reader, root));
    reader->base_units = cgns_labelled(reader->base, "DimensionalUnits_t");
    FF_TRY(read_zones(reader));
    FF_TRY(list_entries(reader));
    FF_TRY(check_motion(reader));
    FF_TRY(cgns_read_points(reader));
    FF_TRY(cgns_read_cells(reader));
    FF_TRY(cgns_find_skin(reader));
    FF_TRY(read_patches(reader));
    FF_TRY(cgns_join_interfaces(reader));
    FF_TRY(cgns_name_groups(reader));
    FF_TRY(cgns_mark_unrecorded(reader));
    return renumber_nodes(reader);
}

/* All but what the last steps need. */
static void drop_scaffolding(cgns_reader *reader)
{
    for (size_t i = 0; i < reader->zones.count; i++)
        destroy_zone(&reader->zones.items[i]);
    for (size_t i = 0; i < reader->patches.count; i++) {
        cgns_patch *patch = &reader->patches.items[i];
        free(patch->faces.items);
        free(patch->vertices.items);
        free(patch->cells.items);
        face_list_destroy(&patch->others);
    }
    for (size_t i = 0; i < 2 * reader->periods.count; i++)
        free(reader->periods.items[i / 2].vertices[i % 2].items);
    void *arrays[] = {reader->periods.items, reader->zones.items, reader->entries.items, reader->skin.items,
                      reader->first_skin,    reader->merged,      reader->patches.items};
    for (int i = 0; i < FF_LENGTH(arrays); i++)
        free(arrays[i]);
    cell_list_destroy(&reader->cells);
}

static ff_status make_cells(cgns_reader *reader)
{
    if (reader->is_by_faces) {
        FF_TRY(cgns_fill_holes(reader));
        FF_TRY(face_list_assemble(&reader->faces, reader->cell_count, reader->mesh, reader->error));
    } else {
        FF_TRY(elements_mend(reader->mesh, reader->error));
    }
    return cgns_mark_thin_walls(reader);
}

ff_status cgns_tree_to_mesh(cgns_tree *tree, ff_mesh *mesh, ff_error *error)
{
    cgns_reader reader = {.mesh = mesh, .error = error};
    ff_status status = read_tree(&reader, &tree->root);
    drop_scaffolding(&reader);
    cgns_tree_destroy(tree);
    status = status == FF_OK ? make_cells(&reader) : status;
    face_list_destroy(&reader.faces);
    face_list_destroy(&reader.thin_walls);
    return status;
}

ff_status cgns_read(const char *path, ff_mesh *mesh, ff_error *error)
{
    FF_SCOPED_BY(cgns_tree_destroy) cgns_tree tree = {.source = path};
    FF_TRY(cgns_tree_load(&tree, error));
    return cgns_tree_to_mesh(&tree, mesh, error);
}
