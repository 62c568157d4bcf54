/* A Gmsh file's sections, and those that describe its groups. */
#include "mesh/readers/gmsh.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_GROUPS_OF_ENTITY = 100 };

ff_status gmsh_count(const gmsh_stream *stream, const char *what, int64_t *count)
{
    FF_TRY(gmsh_integer(stream, stream->size_bytes, what, count));
    return scanner_check_count(stream->scanner, what, *count);
}

static ff_status check_dimension(const gmsh_stream *stream, int64_t value, int *dimension)
{
    if (value < 0 || value > 3)
        return SCANNER_FAIL(stream->scanner, "a dimension must be 0, 1, 2 or 3");
    *dimension = (int)value;
    return FF_OK;
}

ff_status gmsh_dimension(const gmsh_stream *stream, int *dimension)
{
    int64_t value;
    FF_TRY(gmsh_int(stream, "a dimension", &value));
    return check_dimension(stream, value, dimension);
}

ff_status gmsh_double(const gmsh_stream *stream, const char *what, double *value)
{
    if (!stream->scanner->is_binary)
        return scanner_number(stream->scanner, what, value);
    int64_t bits;
    FF_TRY(gmsh_bits(stream, sizeof bits, what, &bits));
    memcpy(value, &bits, sizeof bits);
    return isfinite(*value) ? FF_OK : SCANNER_FAIL(stream->scanner, "%s is not a finite number", what);
}

/* An empty entity's bounding box may be infinite, so these are not parsed. */
ff_status gmsh_skip_doubles(const gmsh_stream *stream, const char *what, int count)
{
    ff_scanner *scanner = stream->scanner;
    for (int i = 0; i < count; i++) {
        int64_t bits;
        if (scanner->is_binary)
            FF_TRY(gmsh_bits(stream, sizeof bits, what, &bits));
        else if (scanner_at_line_end(scanner) || *scanner->at == '$')
            return SCANNER_EXPECTED(scanner, what);
        else
            scanner->at += strcspn(scanner->at, " \t\n");
    }
    return FF_OK;
}

ff_status gmsh_read_count_line(const gmsh_stream *stream, const char *what, int64_t *count)
{
    scanner_begin_line(stream->scanner);
    FF_TRY(scanner_count(stream->scanner, what, count));
    FF_TRY(scanner_end_line(stream->scanner));
    scanner_skip_line(stream->scanner);
    return FF_OK;
}

ff_status gmsh_read_block_header(const gmsh_stream *stream, gmsh_block *block)
{
    if (stream->version == GMSH_4_1)
        FF_TRY(gmsh_dimension(stream, &block->dimension));
    FF_TRY(gmsh_int(stream, "an entity's tag", &block->entity));
    if (stream->version != GMSH_4_1)
        FF_TRY(gmsh_dimension(stream, &block->dimension));
    FF_TRY(gmsh_int(stream, "a block's type", &block->kind));
    return gmsh_count(stream, "the size of a block", &block->count);
}

ff_status gmsh_read_block_count(const gmsh_stream *stream, int64_t *blocks)
{
    int64_t ignored;
    FF_TRY(gmsh_count(stream, "the number of blocks", blocks));
    for (int i = 0; i < (stream->version == GMSH_4_1 ? 3 : 1); i++)
        FF_TRY(gmsh_integer(stream, stream->size_bytes, "a section's total or range of tags", &ignored));
    return FF_OK;
}

ff_status gmsh_find_group(gmsh_reader *reader, int dimension, int64_t tag, int32_t *index)
{
    tag = llabs(tag);
    *index = tag_map_find(&reader->group_tags[dimension], tag);
    if (*index >= 0 && reader->groups.items)
        return FF_OK;
    if (reader->groups.count >= MESH_MAX_GROUPS)
        return SCANNER_FAIL(reader->stream.scanner, "the physical groups are over the limit of %d",
                            MESH_MAX_GROUPS);
    *index = (int32_t)reader->groups.count;
    FF_TRY(FF_APPEND(reader->groups, ((gmsh_group){.tag = tag, .dimension = dimension}),
                     reader->stream.scanner->error));
    return tag_map_set(&reader->group_tags[dimension], tag, *index, reader->stream.scanner->error);
}

/* This section is text in a binary file too. */
static ff_status read_names(gmsh_reader *reader)
{
    ff_scanner *scanner = reader->stream.scanner;
    int64_t count, number, tag;
    FF_TRY(scanner_count(scanner, "the number of names", &count));
    for (int64_t i = 0; i < count; i++) {
        int dimension;
        int32_t index;
        FF_TRY(scanner_integer(scanner, "a group's dimension", &number));
        FF_TRY(check_dimension(&reader->stream, number, &dimension));
        FF_TRY(scanner_integer(scanner, "a group's number", &tag));
        FF_TRY(gmsh_find_group(reader, dimension, tag, &index));
        char **name = &reader->groups.items[index].name;
        free(*name);
        *name = NULL;
        FF_TRY(scanner_name(scanner, name));
    }
    return FF_OK;
}

/* Skips a count and that many times `width` integers. */
static ff_status skip_list(const gmsh_stream *stream, const char *what, int width)
{
    int64_t count, ignored;
    FF_TRY(gmsh_count(stream, what, &count));
    for (int64_t i = 0; i < width * count; i++)
        FF_TRY(gmsh_int(stream, "a tag", &ignored));
    return FF_OK;
}

static ff_status read_entity_groups(gmsh_reader *reader, int dimension, bool keep, gmsh_entity *entity)
{
    int64_t count, tag;
    FF_TRY(gmsh_count(&reader->stream, "the number of physical tags", &count));
    if (count > MAX_GROUPS_OF_ENTITY)
        return SCANNER_FAIL(reader->stream.scanner, "an entity's groups are over the limit of %d",
                            MAX_GROUPS_OF_ENTITY);
    *entity = (gmsh_entity){.first = reader->entity_groups.count};
    for (int64_t i = 0; i < count; i++) {
        int32_t group;
        FF_TRY(gmsh_int(&reader->stream, "a physical tag", &tag));
        if (!keep || tag == 0)
            continue;
        FF_TRY(gmsh_find_group(reader, dimension, tag, &group));
        FF_TRY(FF_APPEND(reader->entity_groups, group, reader->stream.scanner->error));
        entity->count++;
    }
    return FF_OK;
}

static ff_status read_entity(gmsh_reader *reader, int dimension, bool is_partitioned)
{
    int64_t tag, parent_dimension = dimension, parent;
    FF_TRY(gmsh_int(&reader->stream, "an entity's tag", &tag));
    if (is_partitioned) {
        FF_TRY(gmsh_int(&reader->stream, "the parent's dimension", &parent_dimension));
        FF_TRY(gmsh_int(&reader->stream, "the parent's tag", &parent));
        FF_TRY(skip_list(&reader->stream, "the number of partitions", 1));
    }
    FF_TRY(gmsh_skip_doubles(&reader->stream, "a bounding box",
                             dimension == 0 && reader->stream.version == GMSH_4_1 ? 3 : 6));
    /* The seams between partitions carry the tags of the region they cut, which mean nothing for them. */
    gmsh_entity entity;
    FF_TRY(read_entity_groups(reader, dimension, dimension > 0 && parent_dimension == dimension, &entity));
    if (dimension > 0)
        FF_TRY(skip_list(&reader->stream, "the number of bounding entities", 1));
    if (reader->entities.count >= INT32_MAX - 1)
        return SCANNER_FAIL(reader->stream.scanner, "there are too many entities");
    FF_TRY(tag_map_set(&reader->entity_tags[dimension], tag, (int32_t)reader->entities.count,
                       reader->stream.scanner->error));
    return FF_APPEND(reader->entities, entity, reader->stream.scanner->error);
}

static ff_status read_entities(gmsh_reader *reader, bool is_partitioned)
{
    int64_t counts[4], partitions;
    if (is_partitioned) {
        FF_TRY(gmsh_integer(&reader->stream, reader->stream.size_bytes, "the number of partitions",
                            &partitions));
        FF_TRY(skip_list(&reader->stream, "the number of ghost entities", 2));
    }
    for (int dimension = 0; dimension < 4; dimension++)
        FF_TRY(gmsh_count(&reader->stream, "the number of entities", &counts[dimension]));
    for (int dimension = 0; dimension < 4; dimension++)
        for (int64_t i = 0; i < counts[dimension]; i++)
            FF_TRY(read_entity(reader, dimension, is_partitioned));
    return FF_OK;
}

static ff_status read_byte_order(gmsh_reader *reader)
{
    ff_scanner *scanner = reader->stream.scanner;
    int64_t one;
    scanner->within_line = true;
    if (scanner_at_line_end(scanner) && scanner->at[-1] == '\r')
        return SCANNER_FAIL(
            scanner,
            "this binary file's line ends were changed to CRLF, which damages it; copy it as binary");
    scanner_skip_line(scanner);
    FF_TRY(gmsh_bits(&reader->stream, 4, "the byte-order mark", &one));
    reader->stream.is_swapped = one == 1 << 24;
    return one == 1 || reader->stream.is_swapped ? FF_OK
                                                 : SCANNER_FAIL(scanner, "the byte-order mark is damaged");
}

static ff_status read_format(gmsh_reader *reader)
{
    ff_scanner *scanner = reader->stream.scanner;
    double version;
    int64_t type, size;
    FF_TRY(scanner_number(scanner, "the format's version", &version));
    FF_TRY(scanner_integer(scanner, "0 for text or 1 for binary", &type));
    FF_TRY(scanner_integer(scanner, "the data size", &size));
    if (!(version >= 2 && version < 3) && version != 4 && version != 4.1)
        return SCANNER_FAIL(scanner, "Gmsh format %g is not supported; save the mesh as 4.1 or 2.2", version);
    reader->stream.version = version < 3 ? GMSH_2 : version == 4 ? GMSH_4_0 : GMSH_4_1;
    reader->stream.size_bytes = reader->stream.version == GMSH_4_1 && size == 4 ? 4 : 8;
    if (type != scanner->is_binary || (scanner->is_binary && size != reader->stream.size_bytes))
        return SCANNER_FAIL(
            scanner, "the file's type or data size is not valid; if it is binary, was it saved as text?");
    return scanner->is_binary ? read_byte_order(reader) : FF_OK;
}

static ff_status read_section(gmsh_reader *reader, bool *has_format)
{
    ff_scanner *scanner = reader->stream.scanner;
    char name[64], end[sizeof name + 8];
    size_t length = strcspn(scanner->at, " \t\r\n");
    if (*scanner->at != '$' || length >= sizeof name || strncmp(scanner->at, "$End", 4) == 0)
        return SCANNER_EXPECTED(scanner, "a section such as $Nodes");
    snprintf(name, sizeof name, "%.*s", (int)length - 1, scanner->at + 1);
    snprintf(end, sizeof end, "$End%s", name);
    bool is_4 = reader->stream.version != GMSH_2;
    if (!*has_format && (!strcmp(name, "NOD") || !strcmp(name, "Nodes") || !strcmp(name, "Elements")))
        return SCANNER_FAIL(scanner,
                            "there is no $MeshFormat, as in Gmsh format 1; save the mesh as 4.1 or 2.2");
    scanner_skip_line(scanner);

    if (!strcmp(name, "MeshFormat")) {
        *has_format = true;
        FF_TRY(read_format(reader));
    } else if (!strcmp(name, "PhysicalNames")) {
        FF_TRY(read_names(reader));
    } else if (is_4 && (!strcmp(name, "Entities") || !strcmp(name, "PartitionedEntities"))) {
        FF_TRY(read_entities(reader, *name == 'P'));
    } else if (!strcmp(name, "Nodes") || (!is_4 && !strcmp(name, "ParametricNodes"))) {
        FF_TRY(gmsh_read_nodes(reader, *name == 'P'));
    } else if (!strcmp(name, "Elements")) {
        FF_TRY(gmsh_read_elements(reader));
    } else {
        const char *found = memmem(scanner->at, scanner_bytes_left(scanner), end, strlen(end));
        scanner->at = found ? found : scanner->at + scanner_bytes_left(scanner);
    }
    return scanner_take(scanner, end) ? FF_OK : SCANNER_EXPECTED(scanner, end);
}

static ff_status read_file(gmsh_reader *reader, ff_mesh *mesh)
{
    bool has_format = false;
    for (; scanner_bytes_left(reader->stream.scanner) > 0; scanner_skip_spaces(reader->stream.scanner))
        FF_TRY(read_section(reader, &has_format));
    return gmsh_assemble(reader, mesh);
}

bool gmsh_is_binary(const ff_text *bytes)
{
    static const char start[] = "$MeshFormat";
    const char *format =
        memmem(bytes->bytes, bytes->size < 65536 ? bytes->size : 65536, start, strlen(start));
    double version, type;
    if (!format || bytes->bytes[0] != '$')
        return false;
    format += strlen(start);
    format = text_scan_number(format + strspn(format, " \t\r\n"), &version);
    return format && text_scan_number(format + strspn(format, " \t"), &type) && type == 1;
}

ff_status gmsh_read(ff_scanner *scanner, ff_mesh *mesh)
{
    gmsh_reader reader = {.stream = {.scanner = scanner, .size_bytes = 8}};
    ff_status status = read_file(&reader, mesh);
    for (size_t i = 0; i < reader.groups.count; i++) {
        free(reader.groups.items[i].name);
        free(reader.groups.items[i].members.items);
    }
    for (int dimension = 0; dimension < 4; dimension++) {
        tag_map_destroy(&reader.group_tags[dimension]);
        tag_map_destroy(&reader.entity_tags[dimension]);
    }
    tag_map_destroy(&reader.other_nodes);
    free(reader.points.items);
    free(reader.groups.items);
    free(reader.entities.items);
    free(reader.entity_groups.items);
    free(reader.line_nodes.items);
    cell_list_destroy(&reader.surfaces);
    cell_list_destroy(&reader.solids);
    return status;
}
