/* A Gmsh file's nodes. */
#include <inttypes.h>

#include "mesh/readers/gmsh.h"

/* What each record of a run has. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): it keeps threads apart */
typedef struct {
    gmsh_reader *reader;
    bool has_tag;    /* or else the run's tags came before it */
    bool has_entity; /* and the parameters on it, as in format 2's $ParametricNodes */
    int parameters;
    RECORDS_KEPT_APART size_t next; /* the node that gets the next coordinates */
} node_run;

typedef struct {
    int64_t tag;
    const char *tag_end;
    read_point point;
} gmsh_node;

static ff_status scan_tag(const void *context, ff_scanner *scanner, void *record)
{
    gmsh_stream stream = gmsh_stream_at(((const node_run *)context)->reader, scanner);
    gmsh_node *node = record;
    FF_TRY(gmsh_tag(&stream, "a node's number", &node->tag));
    node->tag_end = scanner->at;
    return FF_OK;
}

/* Adds a node whose coordinates come later. */
static ff_status keep_tag(void *context, const void *record)
{
    gmsh_reader *reader = ((node_run *)context)->reader;
    ff_scanner *scanner = reader->stream.scanner;
    const gmsh_node *node = record;
    size_t index = reader->points.count;
    if (gmsh_find_node(reader, node->tag) >= 0) {
        scanner->at = node->tag_end;
        return SCANNER_FAIL(scanner, "node %" PRId64 " is given twice", node->tag);
    }
    reader->first_tag = index == 0 ? node->tag : reader->first_tag;
    FF_TRY(read_add_point(scanner, &reader->points, (read_point){0}));
    if (reader->in_sequence != index || (uint64_t)node->tag - (uint64_t)reader->first_tag != index)
        return tag_map_set(&reader->other_nodes, node->tag, (int32_t)index, scanner->error);
    reader->in_sequence++;
    return FF_OK;
}

static ff_status scan_node(const void *context, ff_scanner *scanner, void *record)
{
    const node_run *run = context;
    gmsh_stream stream = gmsh_stream_at(run->reader, scanner);
    gmsh_node *node = record;
    int parameters = run->parameters;
    gmsh_begin_record(&stream);
    FF_TRY(run->has_tag ? scan_tag(run, scanner, node) : FF_OK);
    for (int axis = 0; axis < 3; axis++)
        FF_TRY(gmsh_double(&stream, "a coordinate", &node->point.x[axis]));
    if (run->has_entity) {
        int dimension;
        int64_t entity;
        FF_TRY(gmsh_dimension(&stream, &dimension));
        FF_TRY(gmsh_int(&stream, "an entity's tag", &entity));
        parameters = dimension % 3;
    }
    FF_TRY(gmsh_skip_doubles(&stream, "a parameter", parameters));
    return gmsh_end_record(&stream);
}

static ff_status keep_node(void *context, const void *record)
{
    node_run *run = context;
    FF_TRY(run->has_tag ? keep_tag(run, record) : FF_OK);
    run->reader->points.items[run->next++] = ((const gmsh_node *)record)->point;
    return FF_OK;
}

static ff_status read_run(node_run *run, int64_t count)
{
    static const record_kind tags = {sizeof(gmsh_node), scan_tag, keep_tag},
                             nodes = {sizeof(gmsh_node), scan_node, keep_node};
    ff_scanner *scanner = run->reader->stream.scanner;
    run->next = run->reader->points.count;
    FF_TRY(run->has_tag ? FF_OK : records_read(scanner, count, &tags, run));
    return records_read(scanner, count, &nodes, run);
}

ff_status gmsh_read_nodes(gmsh_reader *reader, bool is_parametric)
{
    const gmsh_stream *stream = &reader->stream;
    node_run run = {.reader = reader, .has_tag = stream->version != GMSH_4_1, .has_entity = is_parametric};
    int64_t count;
    if (stream->version == GMSH_2) {
        FF_TRY(gmsh_read_count_line(stream, "the number of nodes", &count));
        return read_run(&run, count);
    }
    FF_TRY(gmsh_read_block_count(stream, &count));
    for (int64_t i = 0; i < count; i++) {
        gmsh_block block = {0};
        FF_TRY(gmsh_read_block_header(stream, &block));
        run.parameters = block.kind ? block.dimension : 0;
        FF_TRY(read_run(&run, block.count));
    }
    return FF_OK;
}
