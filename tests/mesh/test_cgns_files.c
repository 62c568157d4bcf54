/* CGNS files as wholes: public ones, links, and damage. */
#include <sys/stat.h>
#include <unistd.h>

#include <cgns_io.h>

#include "mesh/readers/mesh_file.h"
#include "tests/mesh/cgns_writer.h"

/* The box has 12 more faces on its walls, which are of no area. */
TEST(public_files_have_their_known_cells_volume_and_boundaries)
{
    static const struct {
        const char *file, *boundary;
        int cells, faces, all_faces, warnings;
        double volume;
    } known[] = {{"bend_mixed.cgns", "WALL1", 1288, 101, 620, 0, 2.999114815},
                 {"blottner_5blocks.cgns.xz", "bc-3-outflow", 132, 48, 114, 0, 0.0027042483},
                 {"box_ngon.cgns.xz", "CYLINDER", 310, 200, 862, 1, 8.844141538e-7},
                 {"wedge_2d.cgns.xz", "lower", 3626, 74, 246, 0, 1.41183651}};
    for (int i = 0; i < FF_LENGTH(known); i++) {
        test_path data = data_path("formats/cgns");
        cgns_file file = {.folder = scratch_folder()};
        file.path = path_in(&file.folder, "mesh.cgns");
        setenv("PACKED", path_in(&data, known[i].file).text, 1);
        setenv("UNPACKED", file.path.text, 1);
        assert_int_equal(system("xz -dcf \"$PACKED\" >\"$UNPACKED\""), 0);
        ff_mesh mesh = cgns_mesh(&file);
        assert_int_equal(faces_on(&mesh, known[i].boundary), known[i].faces);
        expect_mesh(&mesh, known[i].cells, known[i].all_faces, known[i].volume, known[i].warnings);
    }
}

static off_t write_sample(cgns_file *file)
{
    cgns_begin(file, 3);
    double zone = put_hexahedra(file, "zone", (test_grid){.size = {3, 2, 2}});
    put_condition(file, zone, "wall", "BCWall", NULL, "PointRange", LIST(1, 12));
    cgns_close(file);
    struct stat facts;
    assert_int_equal(stat(file->path.text, &facts), 0);
    return facts.st_size;
}

TEST(links_are_followed_and_a_missing_file_is_named)
{
    for (int i = 0; i < 4; i++) {
        cgns_file grid = {.is_adf = i & 1}, file = grid;
        write_sample(&grid);
        cgns_begin(&file, 3);
        double id;
        assert_int_equal(cgio_create_link(file.number, file.base, "zone", "grid.cgns", "/Base/zone", &id), 0);
        assert_int_equal(i & 2 ? 0 : rename(grid.path.text, path_in(&file.folder, "grid.cgns").text), 0);
        remove_folder(&grid.folder);
        if (i & 2) {
            cgns_expect_refusal(&file, "/Base/zone: this is a link to /Base/zone in the file 'grid.cgns'");
            continue;
        }
        ff_mesh mesh = cgns_mesh(&file);
        expect_mesh(&mesh, 2, 10, 2, 0);
    }
}

TEST(the_base_of_the_highest_dimension_is_read)
{
    cgns_file file = {0};
    cgns_begin(&file, 2);
    put_block(&file, "surface", (test_grid){.size = {2, 2, 1}});
    file.base = put_integers(&file, file.root, "Volume", "CGNSBase_t", LIST(3, 3));
    put_block(&file, "block", (test_grid){.size = {3, 2, 2}});
    ff_mesh mesh = cgns_mesh(&file);
    expect_mesh(&mesh, 2, 10, 2, 1);
}

TEST(a_second_base_of_that_dimension_is_refused_if_it_holds_zones)
{
    for (int has_zone = 0; has_zone < 2; has_zone++) {
        cgns_file file = {0};
        cgns_begin(&file, 3);
        put_block(&file, "a", (test_grid){.size = {3, 2, 2}});
        file.base = put_integers(&file, file.root, "More", "CGNSBase_t", LIST(3, 3));
        if (has_zone) {
            put_block(&file, "b", (test_grid){{3, 2, 2}, {2, 0, 0}, NULL});
            cgns_expect_refusal(&file, "/More: this base and 'Base' both hold 3D zones");
            continue;
        }
        ff_mesh mesh = cgns_mesh(&file);
        expect_mesh(&mesh, 2, 10, 2, 0);
    }
}

/* The last case enlarges an array without writing it, which HDF5 may do by filling it. */
TEST(a_huge_count_is_refused_before_memory_is_taken)
{
    for (int i = 0; i < 3; i++) {
        cgns_file file = {.is_adf = i > 0};
        cgns_begin(&file, 3);
        double zone = put_zone(&file, "zone", "Structured", LIST(600, 600, 600, 599, 599, 599, 0, 0, 0));
        double grid = put_points(&file, zone, (test_grid){.size = {2, 2, 2}}, "X Y");
        double array = put_reals(&file, grid, "CoordinateZ", (double[8]){0}, 8);
        assert_int_equal(
            i & 2 ? cgio_set_dimensions(file.number, array, "R8", 3, (cgsize_t[]){600, 600, 400}) : 0, 0);
        cgns_expect_refusal(&file, i & 2 ? "CoordinateZ: it claims 144000000 values"
                                         : "the zone has 216000000 vertices");
    }
}

TEST(a_truncated_file_is_refused)
{
    for (int i = 0; i < 16; i++) {
        cgns_file file = {.is_adf = i & 1};
        off_t size = write_sample(&file);
        assert_int_equal(truncate(file.path.text, i < 2 ? 40 : size * (i / 2) / 8), 0);
        cgns_expect_refusal(&file, "truncated");
    }
}

TEST(a_file_with_a_changed_byte_is_read_or_refused)
{
    for (int is_adf = 0; is_adf < 2; is_adf++) {
        cgns_file file = {.is_adf = is_adf};
        off_t size = write_sample(&file);
        FF_SCOPED_BY(text_destroy) ff_text bytes = {0};
        ff_error error;
        assert_ok(text_read_bytes(file.path.text, (size_t)size, &bytes, &error));
        for (off_t at = 40; at < size; at += 97) {
            bytes.bytes[at] ^= 0x55;
            FILE *stream = fopen(file.path.text, "w");
            assert_true(stream && fwrite(bytes.bytes, 1, bytes.size, stream) == bytes.size &&
                        fclose(stream) == 0);
            bytes.bytes[at] ^= 0x55;
            ff_mesh mesh = {0};
            ff_status status = mesh_read(file.path.text, &mesh, &error);
            assert_true(status == FF_OK ? mesh.cell_count == 2
                                        : status == FF_BAD_INPUT && strstr(error.message, "mesh.cgns"));
            mesh_destroy(&mesh);
        }
        remove_folder(&file.folder);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(public_files_have_their_known_cells_volume_and_boundaries),
        cmocka_unit_test(links_are_followed_and_a_missing_file_is_named),
        cmocka_unit_test(the_base_of_the_highest_dimension_is_read),
        cmocka_unit_test(a_second_base_of_that_dimension_is_refused_if_it_holds_zones),
        cmocka_unit_test(a_huge_count_is_refused_before_memory_is_taken),
        cmocka_unit_test(a_truncated_file_is_refused),
        cmocka_unit_test(a_file_with_a_changed_byte_is_read_or_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
