/* Gmsh's formats 2, 4.0 and 4.1. Private to mesh/.
 * https://gmsh.info/doc/texinfo/gmsh.html#MSH-file-format */
#pragma once

#include <string.h>

#include "mesh/readers/read.h"
#include "mesh/readers/records.h"
#include "mesh/readers/tag_map.h"

typedef enum { GMSH_2, GMSH_4_0, GMSH_4_1 } gmsh_version;

typedef struct {
    int64_t tag;
    int dimension;
    char *name;               /* NULL if it has none */
    FF_LIST(int32_t) members; /* elements of its dimension */
} gmsh_group;

/* A run of `entity_groups`. */
typedef struct {
    size_t first, count;
} gmsh_entity;

/* Where values are read from, and how the file writes them. */
typedef struct {
    ff_scanner *scanner;
    gmsh_version version;
    bool is_swapped; /* a binary file of the other byte order */
    int size_bytes;  /* of a size_t in a binary file */
} gmsh_stream;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it keeps threads apart */
typedef struct {
    gmsh_stream stream;

    RECORDS_KEPT_APART point_list points;
    int64_t first_tag;
    size_t in_sequence; /* so many of the first nodes have the tags that follow `first_tag` */
    tag_map other_nodes;

    FF_LIST(gmsh_group) groups;
    tag_map group_tags[4]; /* by dimension */
    FF_LIST(gmsh_entity) entities;
    FF_LIST(int32_t) entity_groups;
    tag_map entity_tags[4];

    RECORDS_KEPT_APART FF_LIST(int32_t) line_nodes; /* two for each element of dimension 1 */
    cell_list surfaces, solids;
} gmsh_reader;

/* The group's index, adding the group if it is new. A tag's sign gives only an orientation. */
ff_status gmsh_find_group(gmsh_reader *reader, int dimension, int64_t tag, int32_t *index);

/* The index of the node with that tag, or -1. */
static inline int32_t gmsh_find_node(const gmsh_reader *reader, int64_t tag)
{
    uint64_t offset = (uint64_t)tag - (uint64_t)reader->first_tag;
    return offset < reader->in_sequence ? (int32_t)offset : tag_map_find(&reader->other_nodes, tag);
}

ff_status gmsh_read_nodes(gmsh_reader *reader, bool is_parametric);
ff_status gmsh_read_elements(gmsh_reader *reader);

/* Makes the elements of the highest dimension cells, and those of the next faces. */
ff_status gmsh_assemble(gmsh_reader *reader, ff_mesh *mesh);

/* The functions below read one value from a text or a binary file. */

static inline ff_status gmsh_bits(const gmsh_stream *stream, int bytes, const char *what, int64_t *value)
{
    ff_scanner *scanner = stream->scanner;
    if (scanner_bytes_left(scanner) < (size_t)bytes) {
        scanner->at += scanner_bytes_left(scanner);
        return SCANNER_EXPECTED(scanner, what);
    }
    if (bytes == 4) {
        uint32_t bits;
        memcpy(&bits, scanner->at, sizeof bits);
        *value = (int32_t)(stream->is_swapped ? __builtin_bswap32(bits) : bits);
    } else {
        uint64_t bits;
        memcpy(&bits, scanner->at, sizeof bits);
        *value = (int64_t)(stream->is_swapped ? __builtin_bswap64(bits) : bits);
    }
    scanner->at += bytes;
    return FF_OK;
}

static inline ff_status gmsh_integer(const gmsh_stream *stream, int bytes, const char *what, int64_t *value)
{
    if (stream->scanner->is_binary)
        return gmsh_bits(stream, bytes, what, value);
    return scanner_integer(stream->scanner, what, value);
}

static inline ff_status gmsh_int(const gmsh_stream *stream, const char *what, int64_t *value)
{
    return gmsh_integer(stream, 4, what, value);
}

/* Of a node or an element. */
static inline ff_status gmsh_tag(const gmsh_stream *stream, const char *what, int64_t *value)
{
    return gmsh_integer(stream, stream->version == GMSH_4_1 ? stream->size_bytes : 4, what, value);
}

ff_status gmsh_count(const gmsh_stream *stream, const char *what, int64_t *count);
ff_status gmsh_dimension(const gmsh_stream *stream, int *dimension);
ff_status gmsh_double(const gmsh_stream *stream, const char *what, double *value);
ff_status gmsh_skip_doubles(const gmsh_stream *stream, const char *what, int count);

/* In format 2, counts are text in a binary file too. */
ff_status gmsh_read_count_line(const gmsh_stream *stream, const char *what, int64_t *count);

/* Format 4 has nodes and elements in blocks. */
typedef struct {
    int dimension;
    int64_t entity, kind, count; /* the kind is an element type, or whether nodes are parametric */
} gmsh_block;

ff_status gmsh_read_block_count(const gmsh_stream *stream, int64_t *blocks);
ff_status gmsh_read_block_header(const gmsh_stream *stream, gmsh_block *block);

/* The same file, through a thread's own scanner. */
static inline gmsh_stream gmsh_stream_at(const gmsh_reader *reader, ff_scanner *scanner)
{
    gmsh_stream stream = reader->stream;
    stream.scanner = scanner;
    return stream;
}

static inline void gmsh_begin_record(const gmsh_stream *stream)
{
    if (!stream->scanner->is_binary)
        scanner_begin_line(stream->scanner);
}

static inline ff_status gmsh_end_record(const gmsh_stream *stream)
{
    return stream->scanner->is_binary ? FF_OK : scanner_end_line(stream->scanner);
}
