/* A Fluent file's nodes, faces and cells, without the parents that adaption leaves behind. */
#include <inttypes.h>

#include "mesh/readers/fluent/file.h"
#include "mesh/readers/fluent/pieces.h"

enum { FACES_MIXED = 0, FACES_POLYGONAL = 5 };

/* Of a face's parents, one above the other. */
enum { MAX_GENERATIONS = 64 };

static ff_status drop_parent_cells(fluent_file *file)
{
    for (size_t i = 0; i < file->cell_trees.count; i++) {
        const fluent_block *tree = &file->cell_trees.items[i];
        file->scanner.at = tree->section.place;
        for (int64_t number = tree->first; number < tree->first + tree->count; number++) {
            int32_t cell;
            FF_TRY(fluent_index(&file->scanner, &file->cells, number, &cell));
            file->kept_cells[cell] = FF_NO_CELL;
        }
    }
    return FF_OK;
}

static ff_status number_cells(fluent_file *file, const fluent_block *block, fluent_role kept_role)
{
    ff_mesh *mesh = file->mesh;
    fluent_zone *zone = &file->zones.items[block->zone];
    int32_t before = file->cell_count, *kept = file->kept_cells + block->offset;
    for (int64_t i = 0; i < block->count; i++)
        kept[i] = kept[i] == FF_NO_CELL || zone->role == ROLE_INACTIVE ? FF_NO_CELL
                  : zone->role == kept_role                            ? file->cell_count++
                                                                       : FLUENT_LEFT_OUT;
    if (file->cell_count > before) {
        FF_TRY(fluent_ensure_group(file, zone, &mesh->zones, &mesh->zone_count));
        mesh->zones[zone->group].count += file->cell_count - before;
    }
    if (zone->role == kept_role || zone->role == ROLE_INACTIVE)
        return FF_OK;
    FF_TRY(fluent_ensure_name(file, zone));
    if (zone->role == ROLE_SOLID)
        return FLUENT_FAIL_AT(
            &file->scanner, zone->place,
            "zone '%.200s' is solid, and heat that passes between a solid and the fluid is not solved here. "
            "To solve the fluid alone, with the deck's conditions on its walls, delete or deactivate the "
            "zone in Fluent, or %s",
            zone->name,
            zone->is_named ? "change its type here from 'solid' to 'dead'"
                           : "change its type, the header's fourth number here, to 0");
    return mesh_warn(mesh, file->error, "the %" PRId64 " cells of the %s zone '%.200s' are left out",
                     block->count, zone->type, zone->name);
}

static ff_status list_zone_members(fluent_file *file)
{
    ff_group *groups = file->mesh->zones;
    for (int i = 0; i < file->mesh->zone_count; i++) {
        FF_TRY(FF_NEW(groups[i].members, groups[i].count, file->error));
        groups[i].count = 0;
    }
    const fluent_blocks *blocks = &file->cells.blocks;
    for (const fluent_block *block = blocks->items; block < blocks->items + blocks->count; block++) {
        int group = file->zones.items[block->zone].group;
        for (int64_t cell = block->offset; cell < block->offset + block->count; cell++)
            if (file->kept_cells[cell] >= 0)
                groups[group].members[groups[group].count++] = file->kept_cells[cell];
    }
    return FF_OK;
}

ff_status fluent_choose_cells(fluent_file *file)
{
    const fluent_blocks *blocks = &file->cells.blocks;
    fluent_role kept_role = ROLE_DEAD_BY_HEADER;
    for (size_t i = 0; i < file->zones.count; i++)
        kept_role = file->zones.items[i].role > kept_role ? file->zones.items[i].role : kept_role;
    FF_TRY(FF_NEW(file->kept_cells, file->cells.total, file->error));
    FF_TRY(drop_parent_cells(file));
    for (size_t i = 0; i < blocks->count; i++)
        FF_TRY(number_cells(file, &blocks->items[i], kept_role));
    if (file->cell_count == 0)
        return FLUENT_FAIL_AT(&file->scanner, blocks->items[0].section.place,
                              "every zone of cells is dead or inactive; make one of them fluid");
    return list_zone_members(file);
}

/* A 2D mesh may have a z that no header mentions. */
static int64_t count_coordinates(const fluent_file *file, const fluent_block *block,
                                 const fluent_values *values)
{
    int64_t stated = block->form > 0 ? block->form : file->stated_dimension;
    if (stated > 2 || stated == 1)
        return stated;
    return fluent_count_values(values) == 3 * block->count ? 3 : 2;
}

typedef struct {
    double (*points)[3]; /* the block's */
    int64_t coordinates;
} node_job;

static ff_status read_node_piece(const void *context, fluent_piece piece)
{
    const node_job *job = context;
    for (int64_t node = piece.first_record; node < piece.first_record + piece.record_count; node++)
        for (int axis = 0; axis < job->coordinates; axis++)
            FF_TRY(fluent_next_real(&piece.values, "a node's coordinate", &job->points[node][axis]));
    return fluent_close_values(&piece.values);
}

static ff_status read_node_block(fluent_file *file, const fluent_block *block)
{
    fluent_piece whole = {fluent_open_reals(&file->scanner, &block->section, file->is_swapped),
                          .record_count = block->count};
    node_job job = {file->mesh->points + block->offset, count_coordinates(file, block, &whole.values)};
    if (job.coordinates < file->mesh->dimension || job.coordinates > 3)
        return FLUENT_FAIL_AT(&file->scanner, block->section.place,
                              "these nodes have %" PRId64 " coordinates each, in a %dD mesh", job.coordinates,
                              file->mesh->dimension);
    return fluent_read_pieces(whole, read_node_piece, &job);
}

ff_status fluent_read_nodes(fluent_file *file)
{
    ff_mesh *mesh = file->mesh;
    FF_TRY(mesh_check_size(mesh, file->cell_count, (double)file->nodes.total, file->error));
    FF_TRY(FF_NEW(mesh->points, file->nodes.total, file->error));
    mesh->node_count = (int32_t)file->nodes.total;
    for (size_t i = 0; i < file->nodes.blocks.count; i++)
        FF_TRY(read_node_block(file, &file->nodes.blocks.items[i]));
    for (int32_t node = 1; node < mesh->node_count && mesh->dimension < file->stated_dimension; node++)
        if (mesh->points[node][2] != mesh->points[0][2])
            return FLUENT_FAIL_AT(&file->scanner, file->faces.blocks.items[0].section.place,
                                  "these faces have two nodes, in a 3D mesh: it is a surface, not a volume");
    return FF_OK;
}

typedef struct {
    const fluent_file *file;
    int64_t size;       /* 0 where each face states its own */
    listed_face *faces; /* the block's */
} face_job;

static inline ff_status read_face_size(const face_job *job, fluent_values *values, int64_t *size)
{
    *size = job->size;
    return job->size ? FF_OK : fluent_next_integer(values, "a face's count of nodes", size);
}

static inline ff_status read_face_cell(const fluent_file *file, fluent_values *values, int32_t *cell)
{
    int64_t number;
    FF_TRY(fluent_next_integer(values, "a face's cell", &number));
    if (number == 0)
        return *cell = FF_NO_CELL, FF_OK;
    FF_TRY(fluent_index(&values->scanner, &file->cells, number, cell));
    *cell = file->kept_cells[*cell];
    return FF_OK;
}

static inline ff_status read_face(const face_job *job, fluent_values *values, size_t first, listed_face *face)
{
    const fluent_file *file = job->file;
    int64_t size, number;
    FF_TRY(read_face_size(job, values, &size));
    if (file->mesh->dimension == 2 ? size != 2 : size < 3 || size > FF_MAX_FACE_NODES)
        return SCANNER_FAIL(&values->scanner,
                            "a face has %" PRId64 " nodes; it must have 2 in 2D, and 3 to %d in 3D", size,
                            FF_MAX_FACE_NODES);
    *face = (listed_face){first, (int32_t)size, .boundary = NO_BOUNDARY};
    int32_t *nodes = face_list_nodes(&file->list, face);
    for (int i = 0; i < size; i++) {
        FF_TRY(fluent_next_integer(values, "a face's node", &number));
        FF_TRY(fluent_index(&values->scanner, &file->nodes, number, &nodes[i]));
    }
    FF_TRY(read_face_cell(file, values, &face->cells[0]));
    return read_face_cell(file, values, &face->cells[1]);
}

/* The list has room for a node for each value, so pieces cannot overlap, whatever they hold. */
static ff_status read_face_piece(const void *context, fluent_piece piece)
{
    const face_job *job = context;
    size_t first = job->file->list.nodes.count + (size_t)piece.first_value;
    listed_face *face = job->faces + piece.first_record, *end = face + piece.record_count;
    for (; face < end; first += (size_t)face++->size)
        FF_TRY(read_face(job, &piece.values, first, face));
    return fluent_close_values(&piece.values);
}

/* The first face tells the mesh's dimension, which the file need not state. */
static ff_status find_dimension(const face_job *job, fluent_values values)
{
    int64_t size;
    FF_TRY(read_face_size(job, &values, &size));
    job->file->mesh->dimension = size == 2 || job->file->stated_dimension == 2 ? 2 : 3;
    return FF_OK;
}

/* The oldest files state no type of face, and have only lines or triangles. */
static ff_status read_face_block(fluent_file *file, const fluent_block *block)
{
    face_list *list = &file->list;
    int64_t form = block->form == FLUENT_UNSTATED ? file->stated_dimension : block->form;
    if (form == 1 || form > FACES_POLYGONAL)
        return FLUENT_FAIL_AT(&file->scanner, block->section.place,
                              "the type of these faces is %" PRId64 ", and must be 0, 2, 3, 4 or 5", form);
    face_job job = {file, form == FACES_MIXED || form == FACES_POLYGONAL ? 0 : form,
                    list->faces.items + block->offset};
    fluent_piece whole = {fluent_open_integers(&file->scanner, &block->section, file->is_swapped),
                          .record_count = block->count};
    if (block->offset == 0)
        FF_TRY(find_dimension(&job, whole.values));
    size_t value_count = (size_t)fluent_count_values(&whole.values);
    FF_TRY(FF_RESERVE(list->nodes, value_count, file->error));
    ff_advise_large(list->nodes.items, list->nodes.room * sizeof *list->nodes.items);
    FF_TRY(fluent_read_pieces(whole, read_face_piece, &job));
    const listed_face *last = &job.faces[block->count - 1];
    list->nodes.count = last->first + (size_t)last->size;
    return FF_OK;
}

ff_status fluent_read_faces(fluent_file *file)
{
    face_list *list = &file->list;
    FF_TRY(FF_NEW(list->faces.items, file->faces.total, file->error));
    list->faces.count = list->faces.room = (size_t)file->faces.total;
    for (size_t i = 0; i < file->faces.blocks.count; i++)
        FF_TRY(read_face_block(file, &file->faces.blocks.items[i]));
    return FF_OK;
}

/* `parents` has each face's parent and 1. */
static ff_status read_face_tree(fluent_file *file, const fluent_block *tree, int32_t *parents)
{
    fluent_values values = fluent_open_integers(&file->scanner, &tree->section, file->is_swapped);
    for (int64_t number = tree->first; number < tree->first + tree->count; number++) {
        int32_t parent, child;
        int64_t children, child_number;
        FF_TRY(fluent_next_integer(&values, "a face's count of children", &children));
        FF_TRY(fluent_index(&values.scanner, &file->faces, number, &parent));
        for (int64_t i = 0; i < children; i++) {
            FF_TRY(fluent_next_integer(&values, "a face's child", &child_number));
            FF_TRY(fluent_index(&values.scanner, &file->faces, child_number, &child));
            parents[child] = parent + 1;
            file->list.faces.items[parent].size = 0;
        }
    }
    return fluent_close_values(&values);
}

/* A child that names only its small cell takes the large one from the nearest parent that has it. */
static void inherit_cell(listed_face *faces, const int32_t *parents, int32_t child)
{
    int32_t *cells = faces[child].cells, parent = parents[child];
    int bare = cells[1] == FF_NO_CELL;
    for (int i = 0; i < MAX_GENERATIONS && parent && cells[bare] == FF_NO_CELL; i++) {
        for (int side = 0; side < 2; side++)
            if (faces[parent - 1].cells[side] >= 0 && faces[parent - 1].cells[side] != cells[!bare])
                cells[bare] = faces[parent - 1].cells[side];
        parent = parents[parent - 1];
    }
}

ff_status fluent_drop_parent_faces(fluent_file *file)
{
    if (file->face_trees.count == 0)
        return FF_OK;
    FF_SCOPED int32_t *parents = NULL;
    FF_TRY(FF_NEW(parents, file->faces.total, file->error));
    for (size_t i = 0; i < file->face_trees.count; i++)
        FF_TRY(read_face_tree(file, &file->face_trees.items[i], parents));
    for (int32_t face = 0; face < file->faces.total; face++)
        if (file->list.faces.items[face].size > 0)
            inherit_cell(file->list.faces.items, parents, face);
    return FF_OK;
}
