#include "tests/mesh/support.h"

#include <ftw.h>

void fail_with(const ff_error *error, int line)
{
    fail_msg("line %d: %s", line, error->message);
    abort(); /* not reached: cmocka jumps out of the test */
}

void check_refused(ff_status status, const ff_error *error, const char *words, int line)
{
    if (status != FF_BAD_INPUT || !strstr(error->message, words))
        fail_msg("line %d: expected \"%s\", got: %s", line, words, status ? error->message : "success");
}

void check_near(double value, double expected, double tolerance, int line)
{
    if (!(fabs(value - expected) <= tolerance))
        fail_msg("line %d: %.17g is not within %g of %.17g", line, value, tolerance, expected);
}

test_path data_path(const char *name)
{
    const char *folder = getenv("FACEFLUX_DATA");
    test_path path = {{0}};
    if (!folder || !*folder)
        skip();
    else
        snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

test_path scratch_folder(void)
{
    const char *parent = getenv("TMPDIR");
    test_path folder;
    snprintf(folder.text, sizeof folder.text, "%s/faceflux \xc3\xa9 XXXXXX", parent ? parent : "/tmp");
    assert_non_null(mkdtemp(folder.text));
    return folder;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *depth)
{
    (void)facts, (void)kind, (void)depth;
    return remove(path);
}

void remove_folder(const test_path *folder)
{
    assert_int_equal(nftw(folder->text, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
}

test_path path_in(const test_path *folder, const char *name)
{
    test_path path;
    assert_true(snprintf(path.text, sizeof path.text, "%s/%s", folder->text, name) < (int)sizeof path.text);
    return path;
}

test_path write_file(const test_path *folder, const char *name, const char *content)
{
    test_path path = path_in(folder, name);
    FILE *file = fopen(path.text, "w");
    assert_true(file && fputs(content, file) >= 0 && fclose(file) == 0);
    return path;
}

ff_text text_of(const char *content)
{
    ff_text text = {0};
    ff_error error;
    assert_ok(text_copy_bytes(content, strlen(content), &text, &error));
    return text;
}

void finish(ff_mesh *mesh)
{
    ff_error error;
    assert_ok(mesh_find_faces(mesh, &error));
    assert_ok(mesh_measure(mesh, &error));
    assert_sound(mesh);
}

static void assert_cell_is_sound(const ff_mesh *mesh, int32_t cell)
{
    int dimension = mesh->dimension;
    double gap[3] = {0}, surface = 0, cones = 0, reach = 0;
    for (int32_t i = mesh->cell_face_start[cell]; i < mesh->cell_face_start[cell + 1]; i++) {
        int32_t side = mesh->cell_faces[i], face = side / 2;
        assert_int_equal(mesh->face_cells[face][side % 2], cell);
        assert_true(i == mesh->cell_face_start[cell] || mesh->cell_faces[i - 1] < side);
        double normal[3], offset[3], area = mesh_plain_area(mesh, face);
        mesh_normal_of(mesh, side, normal);
        mesh_offset_of(mesh, side, offset);
        surface += area;
        for (int axis = 0; axis < 3; axis++) {
            gap[axis] += area * normal[axis];
            cones += area * normal[axis] * offset[axis] / dimension;
            reach += fabs(area * normal[axis] * offset[axis]);
        }
    }
    assert_near(fabs(gap[0]) + fabs(gap[1]) + fabs(gap[2]), 0, (mesh->face_turns ? 1e-13 : 4e-15) * surface);
    assert_true(mesh->cell_volume[cell] > 0);
    assert_near(cones, mesh_plain_volume(mesh, cell),
                (dimension == 2 ? 1e-6 : 1e-2) * reach); /* warped faces in 3D */
}

void assert_sound(const ff_mesh *mesh)
{
    int32_t open = 0;
    for (int32_t face = 0; face < mesh->face_count; face++) {
        const int32_t *cells = mesh->face_cells[face];
        if (cells[1] == FF_NO_CELL)
            assert_int_equal(mesh->boundary_faces[open++], face);
        else
            assert_true(cells[0] <= cells[1]);
        assert_true(face == 0 ||
                    FF_MAX_CELL_FACES * (int64_t)mesh->face_cells[face - 1][0] + mesh->face_place[face - 1] <
                        FF_MAX_CELL_FACES * (int64_t)cells[0] + mesh->face_place[face]);
    }
    assert_int_equal(open, mesh->boundary_face_count);
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        assert_cell_is_sound(mesh, cell);
}

int32_t cell_at(const ff_mesh *mesh, const double point[3])
{
    ff_point_tree tree = {0};
    ff_error error;
    int32_t cell;
    assert_ok(point_tree_of_cells(mesh, &tree, &error));
    assert_ok(mesh_find_cell(mesh, &tree, point, &cell, &error));
    point_tree_destroy(&tree);
    return cell;
}

double total_volume(const ff_mesh *mesh)
{
    double volume = 0;
    for (int32_t cell = 0; cell < mesh->cell_count; cell++)
        volume += mesh->cell_volume[cell];
    return volume;
}

int32_t faces_on(const ff_mesh *mesh, const char *boundary)
{
    int index = mesh_find_group(mesh->boundaries, mesh->boundary_count, boundary);
    return index < 0 ? 0 : mesh->boundaries[index].count;
}

bool warns_of(const ff_mesh *mesh, const char *words)
{
    for (int i = 0; i < mesh->warning_count; i++)
        if (strstr(mesh->warnings[i], words))
            return true;
    return false;
}

static const ff_group *boundary_of(const ff_mesh *mesh, const char *name)
{
    int index = mesh_find_group(mesh->boundaries, mesh->boundary_count, name);
    if (index < 0)
        fail_msg("no boundary named '%s'", name);
    return &mesh->boundaries[index];
}

ff_boundary_kind kind_of(const ff_mesh *mesh, const char *boundary)
{
    return boundary_of(mesh, boundary)->kind;
}

double area_of(const ff_mesh *mesh, const char *boundary)
{
    const ff_group *group = boundary_of(mesh, boundary);
    double area = 0;
    for (int32_t i = 0; i < group->count; i++)
        area += mesh->face_area[mesh->boundary_faces[group->members[i]]];
    return area;
}
