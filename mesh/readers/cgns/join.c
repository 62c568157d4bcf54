/* Merging the nodes of faces that lie on each other, or have collapsed. */
#include "mesh/readers/cgns/reader.h"
#include "mesh/rotation.h"
#include "mesh/union_find.h"

/* Shares of a face's shortest edge by which nodes may miss each other: in any case, and on a stated
 * interface. */
static const double exact_share = 1e-4, loose_share = 0.2;

static double apart(const cgns_reader *reader, int32_t a, int32_t b)
{
    return length_of(minus(node_point(reader->mesh, a), node_point(reader->mesh, b)));
}

static double rounding_at(const cgns_reader *reader, int32_t node)
{
    return reader->precision * length_of(node_point(reader->mesh, node));
}

edge_lengths cgns_measure_edges(const cgns_reader *reader, const int32_t *nodes, int count)
{
    double lengths[FF_MAX_FACE_NODES], longest = 0;
    for (int i = 0, last = count - 1; i < count; last = i++) {
        lengths[i] = apart(reader, nodes[last], nodes[i]);
        longest = lengths[i] > longest ? lengths[i] : longest;
    }
    edge_lengths edges = {longest, longest};
    for (int i = 0; i < count; i++)
        edges.shortest =
            lengths[i] > 1e-11 * longest && lengths[i] < edges.shortest ? lengths[i] : edges.shortest;
    return edges;
}

void cgns_merge_nodes(cgns_reader *reader, int32_t a, int32_t b)
{
    union_find_unite(reader->merged, a, b);
    reader->has_merged = true;
}

void cgns_collapse_patch(cgns_reader *reader, const cgns_patch *patch)
{
    for (size_t face = 0; face < patch->faces.count; face++) {
        int32_t nodes[FF_MAX_FACE_NODES];
        int count = cgns_skin_nodes(reader, patch->faces.items[face], nodes);
        double longest = cgns_measure_edges(reader, nodes, count).longest;
        for (int i = 0, last = count - 1; i < count; last = i++)
            if (apart(reader, nodes[last], nodes[i]) <= 1e-6 * longest + rounding_at(reader, nodes[i]))
                cgns_merge_nodes(reader, nodes[last], nodes[i]);
    }
}

bool cgns_has_area(const cgns_reader *reader, int32_t face)
{
    int32_t nodes[FF_MAX_FACE_NODES];
    int count = cgns_skin_nodes(reader, face, nodes);
    for (int i = 0; i < count; i++)
        nodes[i] = union_find_root(reader->merged, nodes[i]);
    count = cgns_drop_repeats(nodes, count);
    if (count < reader->mesh->dimension)
        return false;
    double longest = cgns_measure_edges(reader, nodes, count).longest;
    return longest > 1e-15 * length_of(node_point(reader->mesh, nodes[0])) &&
           (count == 2 ||
            length_of(geometry_area_of_nodes(reader->mesh, nodes, count)) > 1e-13 * longest * longest);
}

typedef struct {
    double distance; /* of its middle along a direction that no grid follows */
    vector middle;
    double exact, loose;
    int32_t face;
} open_face;

typedef struct {
    cgns_reader *reader;
    FF_LIST(open_face) open; /* by distance */
} face_search;

static int compare_open(const void *a, const void *b)
{
    int order = compare_doubles(a, b);
    return order ? order : compare_int32(&((const open_face *)a)->face, &((const open_face *)b)->face);
}

static ff_status list_open(face_search *search)
{
    const cgns_reader *reader = search->reader;
    for (int32_t face = 0; face < (int32_t)reader->skin.count; face++) {
        const skin_face *skin = &reader->skin.items[face];
        if (skin->twin != CGNS_NONE || skin->periodic_side || (skin->has_condition && !skin->is_interface) ||
            !cgns_has_area(reader, face))
            continue;
        int32_t nodes[FF_MAX_FACE_NODES];
        int count = cgns_skin_nodes(reader, face, nodes);
        double shortest = cgns_measure_edges(reader, nodes, count).shortest, loose = loose_share * shortest;
        vector middle = mean_of_nodes(reader->mesh, nodes, count);
        open_face open = {dot(middle, MESH_SEARCH_DIRECTION), middle,
                          fmin(loose, exact_share * shortest + rounding_at(reader, nodes[0])), loose, face};
        FF_TRY(FF_APPEND(search->open, open, reader->error));
    }
    if (search->open.items)
        qsort(search->open.items, search->open.count, sizeof(open_face), compare_open);
    return FF_OK;
}

/* The widest gap between two faces' nodes in their best order, which `images` gets. */
static double match_nodes(const cgns_reader *reader, int32_t face, int32_t other, int32_t *images)
{
    int32_t ours[FF_MAX_FACE_NODES], theirs[FF_MAX_FACE_NODES];
    int count = cgns_skin_nodes(reader, face, ours);
    double best = INFINITY;
    if (cgns_skin_nodes(reader, other, theirs) != count)
        return best;
    for (int order = 0; order < 2 * count; order++) {
        int start = order / 2, step = order % 2 ? 1 : count - 1;
        double gap = 0;
        for (int i = 0; i < count && gap < best; i++)
            gap = fmax(gap, apart(reader, ours[i], theirs[(start + i * step) % count]));
        for (int i = 0; i < count && gap < best; i++)
            images[i] = theirs[(start + i * step) % count];
        best = fmin(best, gap);
    }
    return best;
}

static const cgns_zone *zone_of(const cgns_reader *reader, int32_t cell)
{
    size_t low = 0;
    for (size_t high = reader->zones.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(reader->zones.items[middle].first_cell <= cell ? &low : &high) = middle;
    }
    return &reader->zones.items[low];
}

/* An unstructured zone that doubles its own nodes means a slit. */
static bool may_join(const cgns_reader *reader, const skin_face *a, const skin_face *b)
{
    const cgns_zone *zone = zone_of(reader, a->cell);
    return b->twin == CGNS_NONE && a->cell != b->cell &&
           (a->is_interface || b->is_interface || zone->is_structured || zone != zone_of(reader, b->cell));
}

static const open_face *find_nearest(const face_search *search, const open_face *open, double reach)
{
    const skin_face *skin = search->reader->skin.items;
    const open_face *other = open, *nearest = NULL;
    while (other > search->open.items && other[-1].distance >= open->distance - reach)
        other--;
    for (; other < search->open.items + search->open.count && other->distance <= open->distance + reach;
         other++) {
        if (length_of(minus(other->middle, open->middle)) > reach ||
            !may_join(search->reader, &skin[open->face], &skin[other->face]))
            continue;
        int32_t images[FF_MAX_FACE_NODES];
        double gap = match_nodes(search->reader, open->face, other->face, images);
        if (gap < reach) {
            reach = gap;
            nearest = other;
        }
    }
    return nearest;
}

static void join(cgns_reader *reader, int32_t face, int32_t other)
{
    int32_t nodes[FF_MAX_FACE_NODES], images[FF_MAX_FACE_NODES];
    int count = cgns_skin_nodes(reader, face, nodes);
    memcpy(images, nodes, (size_t)count * sizeof *nodes);
    match_nodes(reader, face, other, images);
    for (int i = 0; i < count; i++)
        cgns_merge_nodes(reader, nodes[i], images[i]);
    reader->skin.items[face].twin = other;
    reader->skin.items[other].twin = face;
}

/* Each of two faces must be the other's nearest, since those across a few thin cells are near too. */
static void join_exact(const face_search *search)
{
    cgns_reader *reader = search->reader;
    const skin_face *skin = reader->skin.items;
    for (size_t i = 0; i < search->open.count; i++) {
        const open_face *open = &search->open.items[i];
        const open_face *other =
            skin[open->face].twin == CGNS_NONE ? find_nearest(search, open, open->exact) : NULL;
        if (other && find_nearest(search, other, open->exact) == open)
            join(reader, open->face, other->face);
    }
}

/* This search is slow, so it ends once many faces have shown that an interface does not match. */
static void join_loose(const face_search *search)
{
    const skin_face *skin = search->reader->skin.items;
    for (size_t i = 0, misses = 0; i < search->open.count && misses < 10000; i++) {
        const open_face *open = &search->open.items[i];
        if (skin[open->face].twin != CGNS_NONE || !skin[open->face].is_interface)
            continue;
        const open_face *other = find_nearest(search, open, open->loose);
        if (other)
            join(search->reader, open->face, other->face);
        misses += !other;
    }
}

ff_status cgns_join_coincident(cgns_reader *reader)
{
    bool may_have_any = reader->zones.count > 1 || reader->zones.items[0].is_structured;
    for (size_t i = 0; i < reader->patches.count; i++)
        may_have_any |= reader->patches.items[i].role == PATCH_INTERFACE;
    if (!may_have_any)
        return FF_OK;
    face_search search = {.reader = reader};
    cgns_pair_skin(reader);
    ff_status status = list_open(&search);
    if (status == FF_OK) {
        join_exact(&search);
        join_loose(&search);
    }
    if (search.open.count > 0)
        cgns_pair_skin(reader);
    free(search.open.items);
    return status;
}

/* They may be blocks that meet, or a thin wall that was given no condition. Nothing in the file tells which,
 * so they form a group for the deck to open or close. */
ff_status cgns_mark_unrecorded(cgns_reader *reader)
{
    const skin_face *skin = reader->skin.items;
    int32_t first = CGNS_NONE, nodes[FF_MAX_FACE_NODES];
    int group = 0;
    for (int32_t face = 0; face < (int32_t)reader->skin.count; face++) {
        if (skin[face].twin < face)
            continue;
        const skin_face *twin = &skin[skin[face].twin];
        if (skin[face].is_interface || twin->is_interface || skin[face].has_condition ||
            twin->has_condition || !cgns_has_area(reader, face))
            continue;
        if (first == CGNS_NONE) {
            first = face;
            FF_TRY(cgns_name_boundary(reader, reader->base, FF_UNRECORDED_JOINTS, &group));
        }
        FF_TRY(cgns_add_mark(reader, nodes, cgns_skin_nodes(reader, face, nodes), group));
    }
    if (first == CGNS_NONE)
        return FF_OK;
    ff_place_text place = mesh_place_of_nodes(reader->mesh, nodes, cgns_skin_nodes(reader, first, nodes));
    return cgns_warn(reader, zone_of(reader, skin[first].cell)->node,
                     "its face at %s lies on one of '%s' with no interface or condition; all such faces form "
                     "'" FF_UNRECORDED_JOINTS "'",
                     place.text, zone_of(reader, skin[skin[first].twin].cell)->node->name);
}
