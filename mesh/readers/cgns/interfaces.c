/* The interfaces that a file states: joined, periodic or refused. */
#include "mesh/readers/cgns/reader.h"
#include "mesh/union_find.h"

#define MATCHING_ADVICE "Mesh the zones so that they meet node to node"

/* Without a type, the standard takes a GridConnectivity_t for overset. */
static ff_status check_type(const cgns_reader *reader, const cgns_node *node)
{
    const cgns_node *average = cgns_property(node, "AverageInterface_t");
    const char *type = cgns_text(cgns_labelled(node, "GridConnectivityType_t"));
    if (average && !strstr(cgns_text(cgns_labelled(average, "AverageInterfaceType_t")), "Null"))
        return CGNS_FAIL(
            reader, node,
            "this is an averaging interface (a mixing plane), which is not supported. " MATCHING_ADVICE);
    if (cgns_is(node->label, "GridConnectivity1to1_t") || cgns_is(type, "Abutting1to1"))
        return FF_OK;
    if (cgns_is(type, "Abutting"))
        return CGNS_FAIL(reader, node,
                         "this is a non-matching or sliding interface (Abutting) with '%.70s', which is not "
                         "supported. " MATCHING_ADVICE,
                         cgns_text(node));
    return CGNS_FAIL(
        reader, node,
        "this is an overset or user-defined interface (%.40s), which is not supported. " MATCHING_ADVICE,
        *type ? type : "Overset");
}

/* Gmsh writes a zone's name with underscores, but keeps the blanks where it is a donor. */
static const cgns_entry *find_donor(const cgns_reader *reader, const char *name)
{
    char mended[2 * CGNS_NAME_SIZE];
    snprintf(mended, sizeof mended, "%s", name);
    for (char *blank = strchr(mended, ' '); blank; blank = strchr(blank, ' '))
        *blank = '_';
    const cgns_entry *donor = cgns_find_entry(reader, name);
    return donor ? donor : cgns_find_entry(reader, mended);
}

static ff_status read_interface(cgns_reader *reader, cgns_zone *zone, const cgns_node *node)
{
    FF_TRY(check_type(reader, node));
    const char *name = cgns_text(node) + (*cgns_text(node) == '/');
    const cgns_entry *donor = find_donor(reader, name);
    size_t length = strlen(reader->base->name);
    if (!donor || !donor->zone ||
        (strchr(name, '/') && (strncmp(name, reader->base->name, length) != 0 || name[length] != '/')))
        return CGNS_FAIL(reader, node,
                         "the interface leads to '%.70s', which is no zone of this base. Export all zones "
                         "into one base of one file",
                         name);
    FF_TRY(cgns_add_patch(reader, zone, node, PATCH_INTERFACE, ""));
    return cgns_add_patch(reader, donor->zone, node, PATCH_INTERFACE, "Donor");
}

ff_status cgns_read_interfaces(cgns_reader *reader, cgns_zone *zone)
{
    CGNS_EACH(group, zone->node, "ZoneGridConnectivity_t")
    for (const cgns_node *node = group->child; node; node = node->next) {
        if (cgns_is(node->label, "OversetHoles_t"))
            return CGNS_FAIL(
                reader, node,
                "these are the holes of an overset grid, which is not supported. " MATCHING_ADVICE);
        if (cgns_is(node->label, "GridConnectivity1to1_t") || cgns_is(node->label, "GridConnectivity_t"))
            FF_TRY(read_interface(reader, zone, node));
    }
    return FF_OK;
}

typedef struct {
    cgns_reader *reader;
    float *slack;              /* [node] how far the node that it is said to match may be */
    FF_LIST(mesh_twins) twins; /* of one interface */
    int32_t *linked;           /* [zone] a union-find forest */
} joining;

/* Index2 = T (Index1 - Begin1) + Begin2. Lists nothing unless that stays within the donor. */
static ff_status list_range_twins(joining *work, const cgns_patch *sides, const int32_t *ours,
                                  const int32_t *theirs)
{
    int count = sides[0].zone->index_count;
    const int32_t *transform = cgns_integers(cgns_child(sides->node, "Transform"), count);
    int32_t low[3] = {0}, high[3] = {0}, step[3] = {0};
    for (int axis = 0; axis < count; axis++)
        high[axis] = abs(ours[count + axis] - ours[axis]);
    do {
        int32_t at[3] = {0}, image[3] = {0};
        for (int axis = 0; axis < count; axis++)
            image[axis] = theirs[axis] - 1;
        for (int axis = 0; axis < count; axis++) {
            int32_t move = ours[count + axis] < ours[axis] ? -step[axis] : step[axis];
            int64_t to = transform ? llabs(transform[axis]) - 1 : axis;
            at[axis] = ours[axis] - 1 + move;
            if (move == 0)
                continue;
            int64_t index = to < 0 || to >= count
                                ? -1
                                : (int64_t)image[to] + (transform && transform[axis] < 0 ? -move : move);
            if (index < 0 || index >= sides[1].zone->size[to]) {
                work->twins.count = 0;
                return FF_OK;
            }
            image[to] = (int32_t)index;
        }
        FF_TRY(
            FF_APPEND(work->twins,
                      ((mesh_twins){cgns_grid_node(sides[0].zone, at), cgns_grid_node(sides[1].zone, image)}),
                      work->reader->error));
    } while (cgns_step(step, low, high));
    return FF_OK;
}

/* The pairs of vertices that an interface states, if it does. */
static ff_status list_twins(joining *work, const cgns_patch *sides)
{
    work->twins.count = 0;
    int count = sides[0].zone->index_count;
    const int32_t *ours = cgns_integers(cgns_child(sides->node, "PointRange"), 2 * count);
    const int32_t *theirs = cgns_integers(cgns_child(sides->node, "PointRangeDonor"), 2 * count);
    if (ours && theirs && sides[0].zone->is_structured && sides[1].zone->is_structured &&
        sides[1].zone->index_count == count)
        return list_range_twins(work, sides, ours, theirs);
    for (size_t i = 0; i < sides[0].vertices.count && sides[0].vertices.count == sides[1].vertices.count; i++)
        FF_TRY(FF_APPEND(work->twins, ((mesh_twins){sides[0].vertices.items[i], sides[1].vertices.items[i]}),
                         work->reader->error));
    return FF_OK;
}

/* Rounding may exceed the height of a boundary layer's first cell, so the longest edge counts too. */
static void find_slack(const joining *work, const cgns_patch *patch)
{
    for (size_t i = 0; i < patch->faces.count; i++) {
        int32_t nodes[FF_MAX_FACE_NODES];
        int count = cgns_skin_nodes(work->reader, patch->faces.items[i], nodes);
        edge_lengths edges = cgns_measure_edges(work->reader, nodes, count);
        float slack = (float)fmin(1e30, fmax(0.01 * edges.shortest, 1e-4 * edges.longest));
        for (int corner = 0; corner < count; corner++)
            work->slack[nodes[corner]] = fmaxf(work->slack[nodes[corner]], slack);
    }
}

static bool twins_coincide(const joining *work)
{
    const ff_mesh *mesh = work->reader->mesh;
    for (size_t i = 0; i < work->twins.count; i++) {
        mesh_twins pair = work->twins.items[i];
        vector point = node_point(mesh, pair.node);
        if (length_of(minus(point, node_point(mesh, pair.image))) >
            work->slack[pair.node] + work->reader->precision * length_of(point))
            return false;
    }
    return work->twins.count > 0;
}

/* Whether one side is the other, moved as a whole. */
static bool twins_are_congruent(const joining *work)
{
    const ff_mesh *mesh = work->reader->mesh;
    const mesh_twins *twins = work->twins.items;
    for (size_t i = 1; i < work->twins.count; i++) {
        double ours = length_of(minus(node_point(mesh, twins[i].node), node_point(mesh, twins[i / 2].node)));
        double theirs =
            length_of(minus(node_point(mesh, twins[i].image), node_point(mesh, twins[i / 2].image)));
        if (fabs(ours - theirs) > work->slack[twins[i].node] + 1e-4 * ours)
            return false;
    }
    return work->twins.count > 0;
}

static int32_t zone_number(const joining *work, const cgns_patch *patch)
{
    return (int32_t)(patch->zone - work->reader->zones.items);
}

static ff_status join_stated(joining *work, cgns_patch *sides)
{
    if (cgns_is_periodic(sides->node))
        return cgns_add_periodic(work->reader, sides);
    find_slack(work, sides);
    FF_TRY(list_twins(work, sides));
    if (!twins_coincide(work))
        return FF_OK;
    for (size_t i = 0; i < work->twins.count; i++)
        cgns_merge_nodes(work->reader, work->twins.items[i].node, work->twins.items[i].image);
    union_find_unite(work->linked, zone_number(work, &sides[0]), zone_number(work, &sides[1]));
    if (sides->vertices.count) /* a face may have only listed corners and yet be no part of it */
        sides[0].faces.count = sides[1].faces.count = 0;
    return FF_OK;
}

static bool are_merged(const cgns_reader *reader, const cgns_patch *sides)
{
    bool found = sides[0].vertices.count == sides[1].vertices.count;
    for (size_t i = 0; found && i < sides[0].vertices.count; i++)
        found = union_find_root(reader->merged, sides[0].vertices.items[i]) ==
                union_find_root(reader->merged, sides[1].vertices.items[i]);
    return found;
}

/* Older programs state a periodic pair as a plain interface. That is believed of zones that are joined
 * elsewhere. */
static ff_status check_joined(joining *work, cgns_patch *sides)
{
    cgns_reader *reader = work->reader;
    int32_t open = CGNS_NONE, nodes[FF_MAX_FACE_NODES];
    bool has_joined = false;
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < sides[side].faces.count; i++) {
            int32_t face = sides[side].faces.items[i];
            has_joined |= reader->skin.items[face].twin != CGNS_NONE;
            if (open == CGNS_NONE && reader->skin.items[face].twin == CGNS_NONE &&
                !reader->skin.items[face].periodic_side && cgns_has_area(reader, face))
                open = face;
        }
    if (sides->vertices.count && !are_merged(reader, sides) && !sides[0].faces.count &&
        !sides[1].faces.count && !cgns_is_periodic(sides->node))
        return CGNS_FAIL(reader, sides->node,
                         "this interface with '%s' does not match: its vertices do not lie on the "
                         "donor's. " MATCHING_ADVICE ", or state that it is periodic",
                         sides[1].zone->node->name);
    if (open == CGNS_NONE)
        return FF_OK;
    FF_TRY(list_twins(work, sides));
    if (has_joined || !twins_are_congruent(work) ||
        union_find_root(work->linked, zone_number(work, &sides[0])) !=
            union_find_root(work->linked, zone_number(work, &sides[1])))
        return CGNS_FAIL(
            reader, sides->node,
            "this interface with '%s' does not match: no face lies on the one at %s. " MATCHING_ADVICE
            ", or state that it is periodic",
            sides[1].zone->node->name,
            mesh_place_of_nodes(reader->mesh, nodes, cgns_skin_nodes(reader, open, nodes)).text);
    FF_TRY(
        cgns_warn(reader, sides->node, "the sides of this interface are apart, so it is taken as periodic"));
    return cgns_add_periodic(work->reader, sides);
}

static ff_status each_interface(joining *work, ff_status step(joining *work, cgns_patch *sides))
{
    for (size_t i = 0; i < work->reader->patches.count; i++)
        if (work->reader->patches.items[i].role == PATCH_INTERFACE)
            FF_TRY(step(work, &work->reader->patches.items[i++]));
    return FF_OK;
}

static ff_status join_all(joining *work)
{
    cgns_reader *reader = work->reader;
    FF_TRY(FF_NEW(work->slack, reader->mesh->node_count, reader->error));
    FF_TRY(union_find_create((int32_t)reader->zones.count, &work->linked, reader->error));
    FF_TRY(each_interface(work, join_stated));
    FF_TRY(cgns_finish_periodic(reader));
    FF_TRY(cgns_join_coincident(reader));
    return each_interface(work, check_joined);
}

ff_status cgns_join_interfaces(cgns_reader *reader)
{
    joining work = {.reader = reader};
    ff_status status = join_all(&work);
    free(work.slack);
    free(work.twins.items);
    free(work.linked);
    return status;
}
