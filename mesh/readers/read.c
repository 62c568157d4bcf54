/* Telling a mesh file's format from its content, and collecting what its reader finds. */
#include "mesh/readers/read.h"

#include <stdlib.h>
#include <string.h>

#include "mesh/readers/cgns/cgns.h"
#include "mesh/readers/elements.h"
#include "mesh/readers/fluent/fluent.h"
#include "mesh/readers/islands.h"
#include "mesh/readers/mesh_file.h"
#include "mesh/readers/openfoam/openfoam.h"

enum { OPENING_BYTES = 256 };

ff_status read_add_point(ff_scanner *scanner, point_list *points, read_point point)
{
    if (points->count >= FF_MAX_NODES)
        return SCANNER_FAIL(scanner, "the nodes are over the limit of %d", FF_MAX_NODES);
    return FF_APPEND(*points, point, scanner->error);
}

/* Some writers save a triangle as a quadrilateral with one corner twice. Returns that corner, or -1. */
static int doubled_corner(ff_shape shape, const int32_t *nodes)
{
    for (int i = 0; i < 4 && shape == FF_QUAD; i++)
        if (nodes[i] == nodes[(i + 1) % 4])
            return i;
    return -1;
}

ff_status read_add_cell(ff_scanner *scanner, cell_list *cells, ff_shape shape, const int32_t *nodes)
{
    if (cells->shapes.count >= FF_MAX_CELLS)
        return SCANNER_FAIL(scanner, "the cells are over the limit of %d", FF_MAX_CELLS);
    int doubled = doubled_corner(shape, nodes);
    if (doubled < 0)
        return cell_list_add(cells, shape, nodes, scanner->error);
    int32_t corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = nodes[i + (i >= doubled)];
    return cell_list_add(cells, FF_TRIANGLE, corners, scanner->error);
}

void read_finish_points(point_list *points, ff_mesh *mesh)
{
    mesh->node_count = (int32_t)points->count;
    mesh->points = FF_TRIMMED(*points);
    *points = (point_list){0};
}

ff_status read_finish(point_list *points, cell_list *cells, ff_mesh *mesh, ff_error *error)
{
    read_finish_points(points, mesh);
    return cell_list_finish(cells, mesh, error);
}

/* Surfaces or volumes that touch but were meshed apart look like one, with a wall that nothing shows. */
static ff_status warn_of_islands(ff_mesh *mesh, const char *advice, ff_error *error)
{
    int32_t apart;
    FF_TRY(islands_find_apart(mesh, &apart, error));
    if (apart == FF_NO_CELL)
        return FF_OK;
    ff_place_text place = mesh_place_of_cell(mesh, apart);
    return mesh_warn(
        mesh, error,
        "the mesh is in parts that share no node, so nothing flows between cell 0 and cell %d at "
        "%s%s",
        apart, place.text, advice);
}

static const char *past_blanks(const char *opening)
{
    return opening + strspn(opening, "\xef\xbb\xbf \t\r\n");
}

static bool is_fluent(const char *opening)
{
    return *past_blanks(opening) == '(';
}

/* HDF5's mark, or ADF's. */
static bool is_cgns(const char *opening)
{
    return strncmp(opening, "\x89HDF\r\n", 6) == 0 || strstr(opening, "ADF Database Version") == opening + 4;
}

bool mesh_is_recognised(const char *path)
{
    char opening[OPENING_BYTES];
    text_peek(path, opening, sizeof opening);
    return is_fluent(opening) || is_cgns(opening) || strncmp(past_blanks(opening), "$MeshFormat", 11) == 0 ||
           strncmp(past_blanks(opening), "NDIME", 5) == 0 || openfoam_is_case(path);
}

ff_status mesh_parse(const char *name, ff_text *bytes, ff_mesh *mesh, ff_error *error)
{
    FF_TRY(mesh_begin(mesh, name, error));
    ff_scanner scanner = {.name = name, .text = bytes, .error = error, .is_binary = gmsh_is_binary(bytes)};
    ff_status status = scanner.is_binary || is_fluent(bytes->bytes) ? FF_OK : text_decode(name, bytes, error);
    if (status == FF_BAD_INPUT)
        ff_error_set(error, "%s (meshes are read in the formats of Gmsh, SU2, CGNS, OpenFOAM and Fluent)",
                     error->message);
    FF_TRY(status);
    if (is_fluent(bytes->bytes)) {
        FF_TRY(fluent_read(bytes, mesh, error));
        return warn_of_islands(mesh, "", error);
    }
    scanner.at = bytes->bytes;
    scanner_skip_spaces(&scanner);
    if (scanner_bytes_left(&scanner) == 0)
        return FF_FAIL(error, FF_BAD_INPUT, "%s: the file is empty", name);
    bool is_gmsh = *scanner.at == '$';
    if (!is_gmsh && !strcasestr(scanner.at, "NDIME"))
        return SCANNER_FAIL(&scanner, "this is neither a Gmsh mesh, which has $MeshFormat, nor an SU2 mesh, "
                                      "which has NDIME=, nor one of CGNS, OpenFOAM or Fluent");
    FF_TRY(is_gmsh ? gmsh_read(&scanner, mesh) : su2_read(&scanner, mesh));
    FF_TRY(elements_mend(mesh, error));
    return warn_of_islands(mesh, "; in Gmsh, `Coherence;` joins shapes that touch", error);
}

ff_status mesh_read(const char *path, ff_mesh *mesh, ff_error *error)
{
    char opening[OPENING_BYTES];
    text_peek(path, opening, sizeof opening);
    if (is_cgns(opening) || openfoam_is_case(path)) {
        FF_TRY(mesh_begin(mesh, path, error));
        FF_TRY(is_cgns(opening) ? cgns_read(path, mesh, error) : openfoam_read(path, mesh, error));
        return warn_of_islands(mesh, "", error);
    }
    FF_SCOPED_BY(text_destroy) ff_text bytes = {0};
    FF_TRY(text_read_unpacked(path, MESH_MAX_FILE_BYTES, &bytes, error));
    return mesh_parse(path, &bytes, mesh, error);
}
