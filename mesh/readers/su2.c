/* SU2's native format: https://su2code.github.io/docs_v7/Mesh-File/ */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "mesh/readers/read.h"
#include "mesh/readers/records.h"

/* VTK's numbers. */
enum { SU2_VERTEX = 1, SU2_LINE = 3 };
static const int shape_types[FF_POLYGON] = {
    [FF_TRIANGLE] = 5, [FF_QUAD] = 9, [FF_TET] = 10, [FF_HEX] = 12, [FF_PRISM] = 13, [FF_PYRAMID] = 14};

/* Each zone of a file numbers its own nodes from 0, and has each section once. */
typedef struct {
    size_t first_point, first_cell;
    bool has_points, has_cells, has_markers;
} su2_zone;

typedef struct {
    ff_scanner *scanner;
    ff_mesh *mesh;
    su2_zone zone;
    int64_t zones_promised, zones_read;
    RECORDS_KEPT_APART point_list points;
    cell_list cells;
    int64_t highest_node; /* of the zone; checked at its end, since the points may come last */
    const char *highest_node_place;
} su2_reader;

static void begin_line(ff_scanner *scanner)
{
    for (scanner_begin_line(scanner); *scanner->at == '%'; scanner_begin_line(scanner))
        scanner_skip_line(scanner);
}

/* A line may end with indices, which SU2 itself ignores, and a comment. */
static ff_status end_line(ff_scanner *scanner)
{
    for (int i = 0; i < 2 && !scanner_at_line_end(scanner) && *scanner->at != '%'; i++) {
        double index;
        FF_TRY(scanner_number(scanner, "an index or the end of the line", &index));
    }
    if (!scanner_at_line_end(scanner) && *scanner->at == '%')
        scanner->at += strcspn(scanner->at, "\n");
    return scanner_end_line(scanner);
}

static bool take_keyword(ff_scanner *scanner, const char *keyword)
{
    if (!scanner_take(scanner, keyword))
        return false;
    scanner_skip_spaces(scanner);
    scanner->at += *scanner->at == '=';
    return true;
}

static ff_status read_count(ff_scanner *scanner, const char *what, int64_t *count)
{
    FF_TRY(scanner_count(scanner, what, count));
    return end_line(scanner);
}

static ff_status begin_section(su2_reader *reader, const char *keyword, bool *seen, int64_t *count)
{
    if (!reader->mesh->dimension)
        return SCANNER_FAIL(reader->scanner, "NDIME= must come before %s=", keyword);
    if (*seen)
        return SCANNER_FAIL(reader->scanner,
                            "a second %s=; each further zone must begin with IZONE=", keyword);
    *seen = true;
    return read_count(reader->scanner, keyword, count);
}

typedef struct {
    ff_shape shape;
    int32_t nodes[FF_SHAPE_NODES];
    int32_t highest; /* of them, as its zone numbers it */
} su2_element;

static ff_status scan_nodes(const su2_reader *reader, ff_scanner *scanner, int count, su2_element *element)
{
    int64_t first_point = (int64_t)reader->zone.first_point;
    element->highest = -1;
    for (int i = 0; i < count; i++) {
        int64_t node;
        FF_TRY(scanner_integer(scanner, "a node's number", &node));
        if (node < 0 || node >= FF_MAX_NODES - first_point)
            return SCANNER_FAIL(scanner, "there is no node %" PRId64, node);
        element->highest = node > element->highest ? (int32_t)node : element->highest;
        element->nodes[i] = (int32_t)(first_point + node);
    }
    return end_line(scanner);
}

static void note_highest_node(su2_reader *reader, const su2_element *element)
{
    if (element->highest > reader->highest_node) {
        reader->highest_node = element->highest;
        reader->highest_node_place = reader->scanner->at;
    }
}

/* FF_SHAPE_COUNT if the type is no shape of that dimension. */
static ff_shape find_shape(int64_t type, int dimension)
{
    for (int shape = 0; shape < FF_LENGTH(shape_types); shape++)
        if (shape_types[shape] == type && mesh_shapes[shape].dimension == dimension)
            return (ff_shape)shape;
    return FF_SHAPE_COUNT;
}

static ff_status scan_cell(const void *context, ff_scanner *scanner, void *record)
{
    const su2_reader *reader = context;
    su2_element *cell = record;
    int dimension = reader->mesh->dimension;
    int64_t type;
    begin_line(scanner);
    FF_TRY(scanner_integer(scanner, "another of the cells that NELEM counts", &type));
    cell->shape = find_shape(type, dimension);
    if (cell->shape == FF_SHAPE_COUNT)
        return SCANNER_FAIL(scanner, "unsupported element type %" PRId64 "; a %dD cell is %s, of first order",
                            type, dimension,
                            dimension == 2 ? "5 (triangle) or 9 (quadrilateral)"
                                           : "10 (tetrahedron), 12 (hexahedron), 13 (prism) or 14 (pyramid)");
    return scan_nodes(reader, scanner, mesh_shapes[cell->shape].node_count, cell);
}

static ff_status keep_cell(void *context, const void *record)
{
    su2_reader *reader = context;
    const su2_element *cell = record;
    note_highest_node(reader, cell);
    return read_add_cell(reader->scanner, &reader->cells, cell->shape, cell->nodes);
}

static ff_status read_cells(su2_reader *reader)
{
    int64_t count;
    FF_TRY(begin_section(reader, "NELEM", &reader->zone.has_cells, &count));
    return records_read(reader->scanner, count, &(record_kind){sizeof(su2_element), scan_cell, keep_cell},
                        reader);
}

static ff_status scan_point(const void *context, ff_scanner *scanner, void *record)
{
    const su2_reader *reader = context;
    read_point *point = record;
    *point = (read_point){0};
    begin_line(scanner);
    for (int axis = 0; axis < reader->mesh->dimension; axis++)
        FF_TRY(scanner_number(scanner, axis ? "a coordinate" : "another of the points that NPOIN counts",
                              &point->x[axis]));
    return end_line(scanner);
}

static ff_status keep_point(void *context, const void *record)
{
    su2_reader *reader = context;
    return read_add_point(reader->scanner, &reader->points, *(const read_point *)record);
}

static ff_status read_points(su2_reader *reader)
{
    int64_t count;
    FF_TRY(begin_section(reader, "NPOIN", &reader->zone.has_points, &count));
    return records_read(reader->scanner, count, &(record_kind){sizeof(read_point), scan_point, keep_point},
                        reader);
}

static ff_status read_face(su2_reader *reader, int boundary)
{
    ff_scanner *scanner = reader->scanner;
    int64_t type;
    begin_line(scanner);
    FF_TRY(scanner_integer(scanner, "another of the faces that MARKER_ELEMS counts", &type));
    if (type == SU2_VERTEX) {
        scanner_skip_line(scanner);
        return FF_OK;
    }
    bool is_flat = reader->mesh->dimension == 2;
    ff_shape shape = find_shape(type, 2);
    if (is_flat ? type != SU2_LINE : shape == FF_SHAPE_COUNT)
        return SCANNER_FAIL(scanner, "unsupported element type %" PRId64 "; a marker's face is %s", type,
                            is_flat ? "3 (line) in 2D" : "5 (triangle) or 9 (quadrilateral) in 3D");
    mesh_mark mark = {.node_count = is_flat ? 2 : mesh_shapes[shape].node_count, .boundary = boundary};
    su2_element face;
    FF_TRY(scan_nodes(reader, scanner, mark.node_count, &face));
    note_highest_node(reader, &face);
    return mesh_add_mark(reader->mesh, mark, face.nodes, scanner->error);
}

static ff_status read_marker_tag(su2_reader *reader, int *boundary)
{
    ff_scanner *scanner = reader->scanner;
    ff_mesh *mesh = reader->mesh;
    begin_line(scanner);
    if (!take_keyword(scanner, "MARKER_TAG"))
        return SCANNER_EXPECTED(scanner, "another MARKER_TAG= of those that NMARK counts");
    if (scanner_at_line_end(scanner))
        return SCANNER_EXPECTED(scanner, "the marker's name");
    if (mesh->boundary_count >= MESH_MAX_GROUPS)
        return SCANNER_FAIL(scanner, "the markers are over the limit of %d", MESH_MAX_GROUPS);
    FF_SCOPED char *name = NULL;
    FF_TRY(scanner_name(scanner, &name));
    return mesh_name_group(&mesh->boundaries, &mesh->boundary_count, name, boundary, scanner->error);
}

static ff_status read_markers(su2_reader *reader)
{
    ff_scanner *scanner = reader->scanner;
    int64_t markers, faces;
    FF_TRY(begin_section(reader, "NMARK", &reader->zone.has_markers, &markers));
    for (int64_t i = 0; i < markers; i++) {
        int boundary;
        FF_TRY(read_marker_tag(reader, &boundary));
        begin_line(scanner);
        if (!take_keyword(scanner, "MARKER_ELEMS"))
            return SCANNER_EXPECTED(scanner, "MARKER_ELEMS=");
        FF_TRY(read_count(scanner, "MARKER_ELEMS", &faces));
        begin_line(scanner);
        if (take_keyword(scanner, "SEND_TO"))
            scanner_skip_line(scanner);
        for (int64_t face = 0; face < faces; face++)
            FF_TRY(read_face(reader, boundary));
    }
    return FF_OK;
}

static ff_status read_dimension(su2_reader *reader)
{
    int64_t dimension;
    FF_TRY(scanner_integer(reader->scanner, "2 or 3", &dimension));
    if ((dimension != 2 && dimension != 3) ||
        (reader->mesh->dimension && reader->mesh->dimension != dimension))
        return SCANNER_FAIL(reader->scanner, "NDIME must be 2 or 3, and the same in every zone");
    reader->mesh->dimension = (int)dimension;
    return end_line(reader->scanner);
}

static ff_status name_zone(su2_reader *reader)
{
    ff_mesh *mesh = reader->mesh;
    if (mesh->zone_count >= MESH_MAX_GROUPS)
        return SCANNER_FAIL(reader->scanner, "the zones are over the limit of %d", MESH_MAX_GROUPS);
    char name[24];
    int index;
    snprintf(name, sizeof name, "%" PRId64, reader->zones_read);
    FF_TRY(mesh_name_group(&mesh->zones, &mesh->zone_count, name, &index, reader->scanner->error));
    ff_group *zone = &mesh->zones[index];
    FF_TRY(
        FF_NEW(zone->members, reader->cells.shapes.count - reader->zone.first_cell, reader->scanner->error));
    for (size_t cell = reader->zone.first_cell; cell < reader->cells.shapes.count; cell++)
        zone->members[zone->count++] = (int32_t)cell;
    return FF_OK;
}

static ff_status end_zone(su2_reader *reader, bool is_last)
{
    const su2_zone *zone = &reader->zone;
    if (!zone->has_cells || !zone->has_points)
        return SCANNER_EXPECTED(reader->scanner, zone->has_cells ? "NPOIN=" : "NELEM=");
    if (!zone->has_markers)
        return SCANNER_FAIL(
            reader->scanner,
            "there is no NMARK=: the file is truncated, or was saved without boundaries. Name "
            "them (in Gmsh, as physical groups), or add the line NMARK= 0");
    if (reader->cells.shapes.count == zone->first_cell)
        return SCANNER_FAIL(reader->scanner, "the mesh has no cells");
    int64_t points = (int64_t)(reader->points.count - zone->first_point);
    if (reader->highest_node >= points) {
        reader->scanner->at = reader->highest_node_place;
        return SCANNER_FAIL(reader->scanner,
                            "there is no node %" PRId64 ": NPOIN is %" PRId64 ", and nodes count from 0",
                            reader->highest_node, points);
    }
    if (++reader->zones_read > 1 || !is_last)
        FF_TRY(name_zone(reader));
    reader->zone = (su2_zone){.first_point = reader->points.count, .first_cell = reader->cells.shapes.count};
    reader->highest_node = -1;
    return FF_OK;
}

/* Design boxes and periodic transforms say nothing about the cells. */
static ff_status skip_other_keyword(ff_scanner *scanner)
{
    if (text_is_digit(*scanner->at) || scanner->at[strcspn(scanner->at, "=\n")] != '=')
        return SCANNER_EXPECTED(scanner, "a keyword (is the count of the section above too low?)");
    do {
        scanner_skip_line(scanner);
        begin_line(scanner);
    } while (*scanner->at && scanner->at[strcspn(scanner->at, "=\n")] != '=');
    return FF_OK;
}

static ff_status read_section(su2_reader *reader)
{
    ff_scanner *scanner = reader->scanner;
    if (take_keyword(scanner, "NDIME"))
        return read_dimension(reader);
    if (take_keyword(scanner, "NELEM"))
        return read_cells(reader);
    if (take_keyword(scanner, "NPOIN"))
        return read_points(reader);
    if (take_keyword(scanner, "NMARK"))
        return read_markers(reader);
    if (take_keyword(scanner, "NZONE"))
        return read_count(scanner, "NZONE", &reader->zones_promised);
    for (int i = 0; i < 2; i++)
        if (take_keyword(scanner, i ? "AOS_OFFSET" : "AOA_OFFSET"))
            return scanner_number(scanner, "an angle", &reader->mesh->angle_offsets[i]);
    if (take_keyword(scanner, "MARKER_TAG"))
        return SCANNER_FAIL(scanner, "there are more markers than NMARK counts");
    if (!take_keyword(scanner, "IZONE"))
        return skip_other_keyword(scanner);
    if (reader->zone.has_cells || reader->zone.has_points || reader->zone.has_markers)
        FF_TRY(end_zone(reader, false));
    scanner_skip_line(scanner);
    return FF_OK;
}

static ff_status read_file(su2_reader *reader)
{
    ff_scanner *scanner = reader->scanner;
    for (begin_line(scanner); *scanner->at; begin_line(scanner))
        FF_TRY(read_section(reader));
    FF_TRY(end_zone(reader, true));
    if (reader->zones_read < reader->zones_promised)
        return SCANNER_EXPECTED(scanner, "another of the zones that NZONE counts");
    return read_finish(&reader->points, &reader->cells, reader->mesh, scanner->error);
}

ff_status su2_read(ff_scanner *scanner, ff_mesh *mesh)
{
    su2_reader reader = {.scanner = scanner, .mesh = mesh, .highest_node = -1};
    ff_status status = read_file(&reader);
    free(reader.points.items);
    cell_list_destroy(&reader.cells);
    return status;
}
