#include "tests/mesh/cgns_writer.h"

#include <cgns_io.h>

#include "mesh/readers/mesh_file.h"

static void *zeroed(int count, size_t size)
{
    ff_error error;
    void *memory = ff_allocate((size_t)count + 1, size, &error);
    if (!memory)
        abort();
    return memory;
}

double put_data(const cgns_file *file, double parent, const char *name, const char *label, const char *type,
                int count, const void *data)
{
    double id;
    char padded[2][33] = {0}; /* the library reads them whole */
    snprintf(padded[0], sizeof padded[0], "%s", name);
    snprintf(padded[1], sizeof padded[1], "%s", label);
    assert_int_equal(cgio_new_node(file->number, parent, padded[0], padded[1], count ? type : "MT", count > 0,
                                   &(cgsize_t){count}, data, &id),
                     0);
    return id;
}

double put_text(const cgns_file *file, double parent, const char *name, const char *label, const char *text)
{
    return put_data(file, parent, name, label, "C1", (int)strlen(text), text);
}

double put_integers(const cgns_file *file, double parent, const char *name, const char *label,
                    const int *values, int count)
{
    if (!file->is_wide)
        return put_data(file, parent, name, label, "I4", count, values);
    FF_SCOPED int64_t *wide = zeroed(count, sizeof *wide);
    for (int i = 0; i < count; i++)
        wide[i] = values[i];
    return put_data(file, parent, name, label, "I8", count, wide);
}

double put_reals(const cgns_file *file, double parent, const char *name, const double *values, int count)
{
    FF_SCOPED float *single = zeroed(count, sizeof *single);
    for (int i = 0; i < count; i++)
        single[i] = (float)values[i];
    return put_data(file, parent, name, "DataArray_t", file->is_single ? "R4" : "R8", count,
                    file->is_single ? (const void *)single : values);
}

void cgns_begin(cgns_file *file, int dimension)
{
    file->folder = scratch_folder();
    file->path = path_in(&file->folder, "mesh.cgns");
    assert_int_equal(cgio_open_file(file->path.text, CGIO_MODE_WRITE,
                                    file->is_adf ? CGIO_FILE_ADF : CGIO_FILE_HDF5, &file->number),
                     0);
    assert_int_equal(cgio_get_root_id(file->number, &file->root), 0);
    put_data(file, file->root, "CGNSLibraryVersion", "CGNSLibraryVersion_t", "R4", 1,
             &(float){file->version > 0 ? file->version : 4.2F});
    file->base = put_integers(file, file->root, "Base", "CGNSBase_t", LIST(dimension, 3));
}

double put_zone(const cgns_file *file, const char *name, const char *type, const int *sizes, int count)
{
    double zone = put_integers(file, file->base, name, "Zone_t", sizes, count);
    put_text(file, zone, "ZoneType", "ZoneType_t", type);
    return zone;
}

static int product(const int size[3], int less)
{
    return (size[0] - less) * (size[1] - less) * (size[2] - less);
}

static void find_indices(int index, const int size[3], int less, int at[3])
{
    for (int axis = 0; axis < 3; index /= size[axis++] - less)
        at[axis] = index % (size[axis] - less);
}

double put_points(const cgns_file *file, double zone, test_grid grid, const char *names)
{
    double parent = put_text(file, zone, "GridCoordinates", "GridCoordinates_t", "");
    int count = product(grid.size, 0);
    FF_SCOPED double *values = zeroed(count, sizeof *values);
    for (int axis = 0; axis < 3 && *names; axis++) {
        for (int node = 0; node < count; node++) {
            int at[3];
            find_indices(node, grid.size, 0, at);
            double point[] = {at[0], at[1], at[2]};
            if (grid.map)
                grid.map(at, point);
            values[node] = grid.origin[axis] + point[axis];
        }
        char name[33];
        int length = (int)strcspn(names, " ");
        snprintf(name, sizeof name, "Coordinate%.*s", length, names);
        put_reals(file, parent, name, values, count);
        names += length + (names[length] == ' ');
    }
    return parent;
}

double put_section(const cgns_file *file, double zone, const char *name, int type, int first, int last,
                   const int *values, int count)
{
    double section = put_data(file, zone, name, "Elements_t", "I4", 2, (int[]){type, 0});
    put_integers(file, section, "ElementRange", "IndexRange_t", LIST(first, last));
    put_integers(file, section, "ElementConnectivity", "DataArray_t", values, count);
    return section;
}

double put_lists(const cgns_file *file, double zone, const char *name, int type, int first, bool has_offsets,
                 const int *values, int count)
{
    FF_SCOPED int *bare = zeroed(count, sizeof *bare);
    FF_SCOPED int *offsets = zeroed(count, sizeof *offsets);
    int lists = 0;
    for (int at = 0; at < count; at += values[at] + 1, lists++) {
        memcpy(bare + offsets[lists], values + at + 1, values[at] * sizeof *bare);
        offsets[lists + 1] = offsets[lists] + values[at];
    }
    double section = put_section(file, zone, name, type, first, first + lists - 1,
                                 has_offsets ? bare : values, has_offsets ? offsets[lists] : count);
    if (has_offsets)
        put_integers(file, section, "ElementStartOffset", "DataArray_t", offsets, lists + 1);
    return section;
}

double put_block(const cgns_file *file, const char *name, test_grid grid)
{
    const int *n = grid.size;
    double zone = n[2] == 1 ? put_zone(file, name, "Structured", LIST(n[0], n[1], n[0] - 1, n[1] - 1, 0, 0))
                            : put_zone(file, name, "Structured",
                                       LIST(n[0], n[1], n[2], n[0] - 1, n[1] - 1, n[2] - 1, 0, 0, 0));
    put_points(file, zone, grid, "X Y Z");
    return zone;
}

static double put_vertices(const cgns_file *file, const char *name, test_grid grid)
{
    double zone = put_zone(file, name, "Unstructured", LIST(product(grid.size, 0), product(grid.size, 1), 0));
    put_points(file, zone, grid, "X Y Z");
    return zone;
}

double put_hexahedra(const cgns_file *file, const char *name, test_grid grid)
{
    int cells = product(grid.size, 1), row = grid.size[0], layer = row * grid.size[1], at[3];
    FF_SCOPED int *nodes = zeroed(8 * cells, sizeof *nodes);
    for (int i = 0; i < 8 * cells; i++) {
        find_indices(i / 8, grid.size, 1, at);
        nodes[i] = 1 + at[0] + (i + 1) / 2 % 2 + row * (at[1] + i / 2 % 2) + layer * (at[2] + i / 4 % 2);
    }
    double zone = put_vertices(file, name, grid);
    put_section(file, zone, "cells", HEXA_8, 1, cells, nodes, 8 * cells);
    return zone;
}

double put_polyhedra(const cgns_file *file, const char *name, test_grid grid, poly_layout layout)
{
    const int *n = grid.size, strides[] = {1, n[0], n[0] * n[1]},
              cell_strides[] = {1, n[0] - 1, (n[0] - 1) * (n[1] - 1)};
    int cells = product(n, 1),
        total = 3 * cells + cells / (n[0] - 1) + cells / (n[1] - 1) + cells / (n[2] - 1), face = 0, at[3];
    FF_SCOPED int *nodes = zeroed(5 * total, sizeof *nodes);
    FF_SCOPED int *faces = zeroed(7 * cells, sizeof *faces);
    FF_SCOPED int *parents = zeroed(2 * total, sizeof *parents);
    for (int axis = 0; axis < 3; axis++)
        for (int node = 0, u = (axis + 1) % 3, v = (axis + 2) % 3; node < product(n, 0); node++) {
            find_indices(node, n, 0, at);
            if (at[u] == n[u] - 1 || at[v] == n[v] - 1)
                continue;
            memcpy(nodes + 5 * face,
                   (int[]){4, node + 1, node + 1 + strides[u], node + 1 + strides[u] + strides[v],
                           node + 1 + strides[v]},
                   5 * sizeof *nodes);
            for (int side = at[axis] == 0; side <= (at[axis] < n[axis] - 1); side++) {
                int cell =
                    at[0] + at[1] * cell_strides[1] + at[2] * cell_strides[2] - !side * cell_strides[axis];
                faces[7 * cell] = 6;
                faces[7 * cell + 1 + 2 * axis + side] =
                    side && layout != POLY_UNSIGNED ? -face - 1 : face + 1;
                parents[side * total + face] = total + cell + 1;
            }
            face++;
        }
    double zone = put_vertices(file, name, grid);
    if (layout != POLY_PARENTS)
        put_lists(file, zone, "cells", NFACE_N, total + 1, layout != POLY_SIZES, faces, 7 * cells);
    double section = put_lists(file, zone, "faces", NGON_N, 1, layout != POLY_SIZES, nodes, 5 * total);
    if (layout == POLY_PARENTS)
        put_integers(file, section, "ParentElements", "DataArray_t", parents, 2 * total);
    return zone;
}

static double find_or_put(const cgns_file *file, double parent, const char *name, const char *label)
{
    double id;
    return cgio_get_node_id(file->number, parent, name, &id) == 0 ? id
                                                                  : put_text(file, parent, name, label, "");
}

double put_condition(const cgns_file *file, double zone, const char *name, const char *type,
                     const char *location, const char *set, const int *values, int count)
{
    double condition = put_text(file, find_or_put(file, zone, "ZoneBC", "ZoneBC_t"), name, "BC_t", type);
    put_integers(file, condition, set, strstr(set, "Range") ? "IndexRange_t" : "IndexArray_t", values, count);
    if (location)
        put_text(file, condition, "GridLocation", "GridLocation_t", location);
    return condition;
}

double put_interface(const cgns_file *file, double zone, const char *name, const char *donor,
                     const char *type, const int *values, int count)
{
    double parent = find_or_put(file, zone, "ZoneGridConnectivity", "ZoneGridConnectivity_t");
    double node = put_text(file, parent, name, type ? "GridConnectivity_t" : "GridConnectivity1to1_t", donor);
    const char *label = type ? "IndexArray_t" : "IndexRange_t";
    put_integers(file, node, type ? "PointList" : "PointRange", label, values, count / 2);
    put_integers(file, node, type ? "PointListDonor" : "PointRangeDonor", label, values + count / 2,
                 count / 2);
    if (type)
        put_text(file, node, "GridConnectivityType", "GridConnectivityType_t", type);
    return node;
}

void cgns_close(cgns_file *file)
{
    assert_int_equal(file->number ? cgio_close_file(file->number) : 0, 0);
    file->number = 0;
}

static ff_status read_and_remove(cgns_file *file, ff_mesh *mesh, ff_error *error)
{
    cgns_close(file);
    ff_status status = mesh_read(file->path.text, mesh, error);
    remove_folder(&file->folder);
    FF_TRY(status);
    return mesh_finish_as_stated(mesh, error);
}

ff_mesh cgns_mesh(cgns_file *file)
{
    ff_mesh mesh = {0};
    ff_error error;
    assert_ok(read_and_remove(file, &mesh, &error));
    return mesh;
}

void cgns_expect_refusal(cgns_file *file, const char *words)
{
    ff_mesh mesh = {0};
    ff_error error;
    assert_refused(read_and_remove(file, &mesh, &error), words);
    assert_non_null(strstr(error.message, "mesh.cgns: "));
    mesh_destroy(&mesh);
}

int joints_in_doubt(const ff_mesh *mesh)
{
    int group = mesh_find_group(mesh->interior_groups, mesh->interior_group_count, "unrecorded_joints");
    return group < 0 ? 0 : mesh->interior_groups[group].count;
}

void expect_mesh(ff_mesh *mesh, int cells, int boundary_faces, double volume, int warnings)
{
    for (int i = 0; i < mesh->warning_count && mesh->warning_count != warnings; i++)
        print_message("%s\n", mesh->warnings[i]);
    assert_int_equal(mesh->cell_count, cells);
    assert_int_equal(mesh->boundary_face_count, boundary_faces);
    assert_near(total_volume(mesh), volume, 1e-6 * volume);
    assert_int_equal(mesh->warning_count, warnings);
    mesh_destroy(mesh);
}
