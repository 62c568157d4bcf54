/* A Gmsh file's elements. */
#include <inttypes.h>

#include "mesh/readers/gmsh.h"

enum { POINT = FF_SHAPE_COUNT, LINE };

typedef struct {
    uint8_t shape; /* an ff_shape, POINT or LINE */
    uint16_t node_count;
} element_type;

/* By Gmsh's number. Whatever an element's order, its corners come first. */
/* clang-format off */
static const element_type types[] = {
    [15] = {POINT, 1},
    [1] = {LINE, 2}, [8] = {LINE, 3}, [26] = {LINE, 4}, {LINE, 5}, {LINE, 6},
    [62] = {LINE, 7}, {LINE, 8}, {LINE, 9}, {LINE, 10}, {LINE, 11},
    [2] = {FF_TRIANGLE, 3}, [9] = {FF_TRIANGLE, 6},
    [20] = {FF_TRIANGLE, 9}, {FF_TRIANGLE, 10}, {FF_TRIANGLE, 12}, {FF_TRIANGLE, 15}, {FF_TRIANGLE, 15},
    {FF_TRIANGLE, 21},
    [42] = {FF_TRIANGLE, 28}, {FF_TRIANGLE, 36}, {FF_TRIANGLE, 45}, {FF_TRIANGLE, 55}, {FF_TRIANGLE, 66},
    [52] = {FF_TRIANGLE, 18}, {FF_TRIANGLE, 21}, {FF_TRIANGLE, 24}, {FF_TRIANGLE, 27}, {FF_TRIANGLE, 30},
    [3] = {FF_QUAD, 4}, [10] = {FF_QUAD, 9}, [16] = {FF_QUAD, 8},
    [36] = {FF_QUAD, 16}, {FF_QUAD, 25}, {FF_QUAD, 36}, {FF_QUAD, 12}, {FF_QUAD, 16}, {FF_QUAD, 20},
    [47] = {FF_QUAD, 49}, {FF_QUAD, 64}, {FF_QUAD, 81}, {FF_QUAD, 100}, {FF_QUAD, 121},
    [57] = {FF_QUAD, 24}, {FF_QUAD, 28}, {FF_QUAD, 32}, {FF_QUAD, 36}, {FF_QUAD, 40},
    [4] = {FF_TET, 4}, [11] = {FF_TET, 10}, [137] = {FF_TET, 16},
    [29] = {FF_TET, 20}, {FF_TET, 35}, {FF_TET, 56}, {FF_TET, 22}, {FF_TET, 28},
    [71] = {FF_TET, 84}, {FF_TET, 120}, {FF_TET, 165}, {FF_TET, 220}, {FF_TET, 286},
    [79] = {FF_TET, 34}, {FF_TET, 40}, {FF_TET, 46}, {FF_TET, 52}, {FF_TET, 58},
    [5] = {FF_HEX, 8}, [12] = {FF_HEX, 27}, [17] = {FF_HEX, 20},
    [92] = {FF_HEX, 64}, {FF_HEX, 125}, {FF_HEX, 216}, {FF_HEX, 343}, {FF_HEX, 512}, {FF_HEX, 729}, {FF_HEX, 1000},
    [99] = {FF_HEX, 32}, {FF_HEX, 44}, {FF_HEX, 56}, {FF_HEX, 68}, {FF_HEX, 80}, {FF_HEX, 92}, {FF_HEX, 104},
    [6] = {FF_PRISM, 6}, [13] = {FF_PRISM, 18}, [18] = {FF_PRISM, 15}, [90] = {FF_PRISM, 40}, {FF_PRISM, 75},
    [106] = {FF_PRISM, 126}, {FF_PRISM, 196}, {FF_PRISM, 288}, {FF_PRISM, 405}, {FF_PRISM, 550},
    [111] = {FF_PRISM, 24}, {FF_PRISM, 33}, {FF_PRISM, 42}, {FF_PRISM, 51}, {FF_PRISM, 60}, {FF_PRISM, 69},
    {FF_PRISM, 78},
    [7] = {FF_PYRAMID, 5}, [14] = {FF_PYRAMID, 14}, [19] = {FF_PYRAMID, 13},
    [118] = {FF_PYRAMID, 30}, {FF_PYRAMID, 55}, {FF_PYRAMID, 91}, {FF_PYRAMID, 140}, {FF_PYRAMID, 204},
    {FF_PYRAMID, 285}, {FF_PYRAMID, 385},
    [125] = {FF_PYRAMID, 21}, {FF_PYRAMID, 29}, {FF_PYRAMID, 37}, {FF_PYRAMID, 45}, {FF_PYRAMID, 53},
    {FF_PYRAMID, 61}, {FF_PYRAMID, 69},
};
/* clang-format on */

static int dimension_of(element_type type)
{
    return type.shape == POINT ? 0 : type.shape == LINE ? 1 : mesh_shapes[type.shape].dimension;
}

static ff_status find_type(const gmsh_stream *stream, int64_t number, element_type *type)
{
    if (number < 0 || number >= FF_LENGTH(types) || types[number].node_count == 0)
        return SCANNER_FAIL(stream->scanner,
                            "unsupported element type %" PRId64
                            "; cells must be triangles, quadrilaterals, tetrahedra, "
                            "hexahedra, prisms or pyramids",
                            number);
    *type = types[number];
    return FF_OK;
}

/* Gives the element's index among those of its dimension. */
static ff_status add_element(gmsh_reader *reader, element_type type, const int32_t *nodes, size_t *index)
{
    if (type.shape == LINE) {
        *index = reader->line_nodes.count / 2;
        if (*index >= FF_MAX_NODES)
            return SCANNER_FAIL(reader->stream.scanner, "the lines are over the limit of %d", FF_MAX_NODES);
        FF_TRY(FF_APPEND(reader->line_nodes, nodes[0], reader->stream.scanner->error));
        return FF_APPEND(reader->line_nodes, nodes[1], reader->stream.scanner->error);
    }
    cell_list *cells = dimension_of(type) == 2 ? &reader->surfaces : &reader->solids;
    *index = cells->shapes.count;
    return read_add_cell(reader->stream.scanner, cells, type.shape, nodes);
}

/* What the elements of a run have in common. A text file of format 2 has no runs. */
typedef struct {
    RECORDS_KEPT_APART gmsh_reader *reader;
    int64_t type_number, tag_count; /* in format 2 */
    element_type type;              /* in format 4, as are the groups */
    gmsh_entity groups;
} element_run;

typedef struct {
    int64_t physical; /* its group's tag in format 2, where 0 is none */
    element_type type;
    int32_t nodes[FF_SHAPE_NODES];
} gmsh_element;

/* The rest of an element's record. */
static ff_status scan_nodes(const gmsh_reader *reader, const gmsh_stream *stream, int64_t number,
                            gmsh_element *element)
{
    element_type type = element->type;
    int corners = type.shape == POINT ? 0 : type.shape == LINE ? 2 : mesh_shapes[type.shape].node_count;
    for (int i = 0; i < type.node_count; i++) {
        int64_t tag;
        FF_TRY(gmsh_tag(stream, "a node's number", &tag));
        if (i < corners && (element->nodes[i] = gmsh_find_node(reader, tag)) < 0)
            return SCANNER_FAIL(stream->scanner,
                                "element %" PRId64 " names node %" PRId64 ", which is missing from $Nodes",
                                number, tag);
    }
    return gmsh_end_record(stream);
}

static ff_status scan_element_2(const void *context, ff_scanner *scanner, void *record)
{
    const element_run *run = context;
    gmsh_stream stream = gmsh_stream_at(run->reader, scanner);
    gmsh_element *element = record;
    int64_t number, type_number = run->type_number, tag_count = run->tag_count, other;
    gmsh_begin_record(&stream);
    FF_TRY(gmsh_int(&stream, "an element's number", &number));
    if (!scanner->is_binary) {
        FF_TRY(gmsh_int(&stream, "an element's type", &type_number));
        FF_TRY(gmsh_int(&stream, "the number of tags", &tag_count));
    }
    FF_TRY(find_type(&stream, type_number, &element->type));
    FF_TRY(scanner_check_count(scanner, "the number of tags", tag_count));
    element->physical = 0;
    for (int64_t i = 0; i < tag_count; i++)
        FF_TRY(gmsh_int(&stream, "an element's tag", i ? &other : &element->physical));
    return scan_nodes(run->reader, &stream, number, element);
}

static ff_status scan_element_4(const void *context, ff_scanner *scanner, void *record)
{
    const element_run *run = context;
    gmsh_stream stream = gmsh_stream_at(run->reader, scanner);
    gmsh_element *element = record;
    int64_t number;
    element->physical = 0;
    element->type = run->type;
    gmsh_begin_record(&stream);
    FF_TRY(gmsh_tag(&stream, "an element's number", &number));
    return scan_nodes(run->reader, &stream, number, element);
}

static ff_status join_group(gmsh_reader *reader, int32_t group, size_t element)
{
    return FF_APPEND(reader->groups.items[group].members, (int32_t)element, reader->stream.scanner->error);
}

static ff_status keep_element(void *context, const void *record)
{
    const element_run *run = context;
    gmsh_reader *reader = run->reader;
    const gmsh_element *element = record;
    if (element->type.shape == POINT)
        return FF_OK;
    size_t index;
    FF_TRY(add_element(reader, element->type, element->nodes, &index));
    for (size_t i = 0; i < run->groups.count; i++)
        FF_TRY(join_group(reader, reader->entity_groups.items[run->groups.first + i], index));
    if (element->physical == 0)
        return FF_OK;
    int32_t group;
    FF_TRY(gmsh_find_group(reader, dimension_of(element->type), element->physical, &group));
    return join_group(reader, group, index);
}

static ff_status read_elements_2(gmsh_reader *reader)
{
    static const record_kind elements = {sizeof(gmsh_element), scan_element_2, keep_element};
    const gmsh_stream *stream = &reader->stream;
    element_run run = {.reader = reader};
    int64_t left;
    FF_TRY(gmsh_read_count_line(stream, "the number of elements", &left));
    for (int64_t length = left; left > 0; left -= length) {
        if (stream->scanner->is_binary) {
            FF_TRY(gmsh_int(stream, "an element's type", &run.type_number));
            FF_TRY(gmsh_int(stream, "the length of a run of elements", &length));
            FF_TRY(gmsh_int(stream, "the number of tags", &run.tag_count));
        }
        if (length < 0 || length > left)
            return SCANNER_FAIL(stream->scanner, "a run of elements does not fit the section's count");
        FF_TRY(records_read(stream->scanner, length, &elements, &run));
    }
    return FF_OK;
}

static ff_status read_element_block(gmsh_reader *reader)
{
    static const record_kind elements = {sizeof(gmsh_element), scan_element_4, keep_element};
    gmsh_block block = {0};
    element_run run = {.reader = reader};
    FF_TRY(gmsh_read_block_header(&reader->stream, &block));
    FF_TRY(find_type(&reader->stream, block.kind, &run.type));
    int32_t index = tag_map_find(&reader->entity_tags[block.dimension], block.entity);
    if (index >= 0 && block.dimension == dimension_of(run.type))
        run.groups = reader->entities.items[index];
    return records_read(reader->stream.scanner, block.count, &elements, &run);
}

ff_status gmsh_read_elements(gmsh_reader *reader)
{
    if (reader->stream.version == GMSH_2)
        return read_elements_2(reader);
    int64_t blocks;
    FF_TRY(gmsh_read_block_count(&reader->stream, &blocks));
    for (int64_t i = 0; i < blocks; i++)
        FF_TRY(read_element_block(reader));
    return FF_OK;
}
