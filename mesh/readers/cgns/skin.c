/* The faces that have one cell while the zones are apart, filed under their lowest nodes. */
#include "mesh/node_index.h"
#include "mesh/readers/cgns/reader.h"
#include "mesh/union_find.h"

static inline int drop_repeats(int32_t *nodes, int count)
{
    int kept = count > 0;
    while (kept < count && nodes[kept] != nodes[kept - 1])
        kept++;
    for (int i = kept; i < count; i++) {
        nodes[kept] = nodes[i];
        kept += nodes[kept] != nodes[kept - 1];
    }
    return kept - (kept > 1 && nodes[kept - 1] == nodes[0]);
}

static inline uint64_t hash_nodes(const int32_t *nodes, int count)
{
    uint64_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += index_hash((uint64_t)nodes[i]);
    return sum;
}

int cgns_drop_repeats(int32_t *nodes, int count)
{
    return drop_repeats(nodes, count);
}

uint64_t cgns_hash_nodes(const int32_t *nodes, int count)
{
    return hash_nodes(nodes, count);
}

static int32_t lowest_of(const int32_t *nodes, int count)
{
    int32_t lowest = nodes[0];
    for (int i = 1; i < count; i++)
        lowest = nodes[i] < lowest ? nodes[i] : lowest;
    return lowest;
}

static inline int side_corners(const cgns_reader *reader, int32_t cell, int32_t place, int32_t *nodes)
{
    if (!reader->is_by_faces)
        return drop_repeats(nodes, mesh_cell_face_nodes(reader->mesh, cell, place, nodes));
    const listed_face *face = &reader->faces.faces.items[place];
    memcpy(nodes, face_list_nodes(&reader->faces, face), (size_t)face->size * sizeof *nodes);
    return drop_repeats(nodes, face->size);
}

int cgns_skin_nodes(const cgns_reader *reader, int32_t face, int32_t *nodes)
{
    return side_corners(reader, reader->skin.items[face].cell, reader->skin.items[face].place, nodes);
}

/* The link that leads to the face with that hash, or ends the node's chain. */
static int32_t *find_link(const cgns_reader *reader, int32_t node, uint64_t hash)
{
    int32_t *link = &reader->first_skin[node];
    while (*link != CGNS_NONE && reader->skin.items[*link].hash != hash)
        link = &reader->skin.items[*link].next;
    return link;
}

int32_t cgns_skin_find(const cgns_reader *reader, const int32_t *nodes, int count)
{
    return *find_link(reader, lowest_of(nodes, count), hash_nodes(nodes, count));
}

typedef struct {
    cgns_reader *reader;
    uint64_t *odd;  /* [node] the hashes of its sides, which cancel unless it is on the skin */
    bool is_filing; /* or else summing those */
    int32_t spare;  /* the first in a chain of unused places */
} skin_search;

/* A side is added, or takes away the one that has its nodes. */
static ff_status file_side(skin_search *search, skin_face side, int32_t lowest)
{
    cgns_reader *reader = search->reader;
    int32_t *link = find_link(reader, lowest, side.hash), face = *link;
    if (face != CGNS_NONE) {
        *link = reader->skin.items[face].next;
        reader->skin.items[face] = (skin_face){.cell = FF_NO_CELL, .next = search->spare};
        search->spare = face;
        return FF_OK;
    }
    if (search->spare == CGNS_NONE) {
        search->spare = (int32_t)reader->skin.count;
        FF_TRY(FF_APPEND(reader->skin, (skin_face){.next = CGNS_NONE}, reader->error));
    }
    face = search->spare;
    search->spare = reader->skin.items[face].next;
    side.next = reader->first_skin[lowest];
    reader->skin.items[face] = side;
    reader->first_skin[lowest] = face;
    return FF_OK;
}

static inline ff_status visit_side(skin_search *search, int32_t cell, int32_t place, int32_t *nodes)
{
    int count = side_corners(search->reader, cell, place, nodes);
    if (count < search->reader->mesh->dimension)
        return FF_OK;
    for (int i = 0; i < count && search->is_filing; i++)
        if (!search->odd[nodes[i]])
            return FF_OK;
    uint64_t hash = hash_nodes(nodes, count);
    if (search->is_filing)
        return file_side(search, (skin_face){.hash = hash, .cell = cell, .place = place, .twin = CGNS_NONE},
                         lowest_of(nodes, count));
    for (int i = 0; i < count; i++)
        search->odd[nodes[i]] ^= hash;
    return FF_OK;
}

static bool touches_skin(const skin_search *search, int32_t cell)
{
    const ff_mesh *mesh = search->reader->mesh;
    uint64_t any = 0;
    for (int i = 0; i < mesh_corner_count(mesh, cell); i++)
        any |= search->odd[mesh_cell_corners(mesh, cell)[i]];
    return any;
}

/* The sum of visit_side, for a side with no node twice in a row, as nearly all are. False for any other. */
MESH_UNROLLED bool sum_plain_side(uint64_t *odd, const int32_t *corners, const uint16_t *face, int size)
{
    uint64_t hash = 0;
    bool repeats = false;
    for (int i = 0, last = size - 1; i < size; last = i++) {
        hash += index_hash((uint64_t)corners[face[i]]);
        repeats |= corners[face[i]] == corners[face[last]];
    }
    for (int i = 0; i < size && !repeats; i++)
        odd[corners[face[i]]] ^= hash;
    return !repeats;
}

static ff_status visit_cell(skin_search *search, int32_t cell, int32_t *nodes)
{
    const ff_mesh *mesh = search->reader->mesh;
    ff_face_table table = mesh_face_table(mesh, cell);
    for (int place = 0; place < table_faces(table); place++)
        if (search->is_filing || !BY_FACE_SIZE(table_face_size(table, place), sum_plain_side, search->odd,
                                               mesh_cell_corners(mesh, cell), table_face(table, place)))
            FF_TRY(visit_side(search, cell, place, nodes));
    return FF_OK;
}

static ff_status visit_sides(skin_search *search)
{
    const cgns_reader *reader = search->reader;
    int32_t nodes[FF_MAX_FACE_NODES];
    for (size_t i = 0; i < reader->faces.faces.count; i++) {
        const int32_t *cells = reader->faces.faces.items[i].cells;
        if ((cells[0] == FF_NO_CELL) != (cells[1] == FF_NO_CELL))
            FF_TRY(visit_side(search, cells[cells[0] == FF_NO_CELL], (int32_t)i, nodes));
    }
    for (int32_t cell = 0; cell < reader->mesh->cell_count; cell++)
        if (!search->is_filing || touches_skin(search, cell))
            FF_TRY(visit_cell(search, cell, nodes));
    return FF_OK;
}

static void clear_chains(const cgns_reader *reader)
{
    memset(reader->first_skin, CGNS_NONE, (size_t)reader->mesh->node_count * sizeof *reader->first_skin);
}

/* Files the faces anew by their merged nodes; one that is there already is a twin. */
static void file_skin(cgns_reader *reader)
{
    clear_chains(reader);
    for (int32_t face = 0; face < (int32_t)reader->skin.count; face++) {
        int32_t nodes[FF_MAX_FACE_NODES];
        int count = cgns_skin_nodes(reader, face, nodes);
        for (int i = 0; i < count && reader->has_merged; i++)
            nodes[i] = union_find_root(reader->merged, nodes[i]);
        count = drop_repeats(nodes, count);
        if (count < reader->mesh->dimension)
            continue;
        skin_face *skin = reader->skin.items;
        skin[face].hash = hash_nodes(nodes, count);
        skin[face].next = CGNS_NONE;
        int32_t *link = find_link(reader, lowest_of(nodes, count), skin[face].hash);
        if (*link == CGNS_NONE) {
            *link = face;
        } else {
            skin[face].twin = *link;
            skin[*link].twin = face;
        }
    }
}

void cgns_pair_skin(cgns_reader *reader)
{
    if (reader->has_merged)
        file_skin(reader);
}

ff_status cgns_find_skin(cgns_reader *reader)
{
    FF_SCOPED uint64_t *odd = NULL;
    FF_TRY(FF_NEW(odd, reader->mesh->node_count, reader->error));
    FF_TRY(FF_NEW(reader->first_skin, reader->mesh->node_count, reader->error));
    clear_chains(reader);
    skin_search search = {reader, odd, false, CGNS_NONE};
    FF_TRY(visit_sides(&search));
    search.is_filing = true;
    FF_TRY(visit_sides(&search));
    size_t kept = 0;
    for (size_t i = 0; i < reader->skin.count; i++)
        if (reader->skin.items[i].cell != FF_NO_CELL)
            reader->skin.items[kept++] = reader->skin.items[i];
    reader->skin.count = kept;
    file_skin(reader);
    return FF_OK;
}
