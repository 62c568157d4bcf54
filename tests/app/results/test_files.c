#include <ftw.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "app/results/csv.h"
#include "app/results/difference.h"
#include "app/results/folder.h"
#include "app/results/frame_form.h"
#include "app/results/index.h"
#include "mesh/text/text.h"

#define assert_ok(call) assert_string_equal((call) == FF_OK ? "no failure" : error.message, "no failure")

static int make_folder(void **state)
{
    char name[] = "results-XXXXXX";
    *state = mkdtemp(name) ? strdup(name) : NULL;
    return *state ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static int remove_folder(void **state)
{
    int result = nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

static void put_text(const char *folder, const char *name, const char *text)
{
    FILE *stream = fopen(path_in(folder, name).text, "w");
    assert_non_null(stream);
    fputs(text, stream);
    fclose(stream);
}

static void tables_read_back_every_bit_and_every_name(void **state)
{
    const char *const names[] = {"plain", "a,b", "\"quoted\"", "two\nlines", ""};
    const double values[] = {0.1, -0.0, 5e-324, 1.7976931348623157e308, 1.0 / 3, INFINITY, -1, 1e22, 1e23, 7};
    ff_error error;
    ff_path path = path_in(*state, "sheet.csv");
    ff_monitor_table *copy;
    assert_ok(csv_copy_table(&(ff_monitor_table){5, names, 2, values}, &copy, &error));
    assert_ok(file_publish(path.text, csv_draft_table(path.text, copy, &error), &error));
    free(copy);

    ff_csv_reader table = {0};
    assert_ok(csv_open(&table, path.text, &error));
    for (int i = 0; i < 5; i++)
        assert_int_equal(csv_column(&table, names[i]), i);
    bool found;
    for (int row = 0; row < 2; row++) {
        assert_ok(csv_next(&table, &found, &error));
        assert_memory_equal(table.row, values + 5 * row, 5 * sizeof(double));
    }
    assert_ok(csv_next(&table, &found, &error));
    assert_false(found);
    csv_close(&table);
}

static int count_in(const char *text, const char *end, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)) && text < end; text++)
        count++;
    return count;
}

static void the_index_shows_each_frame_once_added_as_its_room_grows(void **state)
{
    const ff_mesh_layout mesh = {"Triangle",    2, {"points", FF_FLOAT64, 4, 3}, {"cells", FF_INT32, 2, 3},
                                 FF_INDEX_FILE, 0};
    ff_frame frame = {.field_count = 1, .fields = {{"a<b", FF_FLOAT64, 2, 1}}};
    ff_path path = path_in(*state, FF_INDEX_FILE);
    ff_error error;
    ff_xdmf *index;
    assert_ok(xdmf_create(*state, &mesh, NULL, &(ff_steps){0}, &index, &error));
    assert_false(file_exists(path.text));
    for (frame.step = 0; frame.step < 150; frame.step++) {
        frame.time = frame.step < 2 ? 1 : 1 + (double)frame.step / 7;
        assert_ok(xdmf_add(index, &frame, &error));
        ff_text text = {0};
        assert_ok(text_read_bytes(path.text, 1 << 20, &text, &error));
        const char *opener = strstr(text.bytes, "<?r ");
        assert_int_equal((opener - text.bytes) % 4, 0);
        assert_int_equal(count_in(text.bytes, opener, "Name=\"a&#60;b\""), frame.step + 1);
        assert_int_equal(count_in(text.bytes, opener, "<Time Value=\"1\"/>"), 1);
        assert_string_equal(opener + 4 + strspn(opener + 4, " "), "?>\n</Grid>\n</Domain>\n</Xdmf>\n");
        text_destroy(&text);
    }
    xdmf_destroy(index);
}

static void assert_frame_holds(const char *folder, const ff_frame *frame, const ff_frame_head *head,
                               const double *values)
{
    ff_error error;
    ff_frame found;
    assert_ok(frame_describe(folder, FF_OF_CELLS, head->step, &found, &error));
    assert_true(found.time == head->time && found.field_count == frame->field_count);
    for (const ff_array *field = frame->fields; field < frame->fields + frame->field_count; field++) {
        double *read;
        assert_int_equal(frame_field(&found, field->name)->type, field->type);
        assert_ok(frame_read_field(folder, &found, field, &read, &error));
        for (int64_t i = 0; i < field->rows * field->width; i++, values++)
            assert_true(read[i] == (field->type == FF_FLOAT32 ? (float)*values : *values));
        free(read);
    }
}

static void draft_and_publish(const char *folder, const ff_frame_form *form, const ff_frame_head *head,
                              const void *values)
{
    ff_error error;
    ff_status status = frame_form_draft(form, head, slabs_in_memory(&values), &error);
    assert_ok(file_publish(path_of_frame(folder, head->step).text, status, &error));
}

/* The first and the last frame are one, so a resumed run's first has the bytes of an unbroken run's. */
static void check_form(const char *folder, const ff_frame *frame)
{
    ff_error error;
    double *values;
    assert_ok(FF_NEW(values, frame_size(frame) + 1, &error));
    for (int64_t i = 0; i <= frame_size(frame); i++)
        values[i] = (double)i / 7;
    ff_frame_form *form;
    ff_frame_head heads[] = {{7, 0.25, NULL}, {5000000000, 1.0 / 3, NULL}, {7, 0.25, NULL}};
    ff_text files[FF_LENGTH(heads)] = {0};
    assert_ok(frame_form_create(folder, frame, &form, &error));
    assert_false(file_exists(path_of_draft(path_of_frame(folder, 0).text).text));
    for (int i = 0; i < FF_LENGTH(heads); i++)
        assert_ok(frame_form_fill(form, &heads[i], &error));
    for (int i = 0; i < FF_LENGTH(heads); i++) {
        draft_and_publish(folder, form, &heads[i], values + i % 2);
        assert_frame_holds(folder, frame, &heads[i], values + i % 2);
        assert_ok(text_read_bytes(path_of_frame(folder, heads[i].step).text, 1 << 30, &files[i], &error));
    }
    assert_true(files[0].size == files[2].size && memcmp(files[0].bytes, files[2].bytes, files[0].size) == 0);
    for (int i = 0; i < FF_LENGTH(heads); i++) {
        text_destroy(&files[i]);
        free(heads[i].records);
    }
    frame_form_destroy(form);
    free(values);
}

/* HDF5 packs small arrays among its records, and keeps more than eight names in a tree. */
static void hdf5_reads_back_frames_of_any_size_that_were_copied_from_a_form(void **state)
{
    const int64_t sizes[] = {1, 50, 100, 300, FF_SLAB_ROWS + 1};
    const int field_counts[] = {0, 1, 3, 9, FF_MAX_FIELDS};
    ff_error error;
    assert_ok(file_make_folders(path_in(*state, FF_FRAMES_FOLDER).text, &error));
    for (int size = 0; size < FF_LENGTH(sizes); size++)
        for (int kind = 0; kind < 2 * FF_LENGTH(field_counts); kind++) {
            ff_frame frame = {.field_count = field_counts[kind / 2]};
            for (int i = 0; i < frame.field_count; i++)
                frame.fields[i] = (ff_array){{(char)('z' - i % 26), (char)('a' + i / 26)},
                                             kind % 2 ? FF_FLOAT32 : FF_FLOAT64,
                                             sizes[size],
                                             i % 3 == 1 ? 3 : 1};
            check_form(*state, &frame);
        }
}

static void a_mixed_topology_goes_on_across_slabs(void **state)
{
    enum { CELLS = FF_SLAB_ROWS / 4 };
    ff_error error;
    ff_mesh mesh = {0};
    const ff_box box = {.dimension = 2, .cells = {CELLS, 1, 1}, .to = {1, 1}, .shape = FF_QUAD};
    assert_ok(mesh_make_box(&box, &mesh, &error));
    assert_ok(mesh_find_faces(&mesh, &error));
    assert_ok(mesh_measure(&mesh, &error));
    mesh.cell_shape[CELLS - 1] = FF_TRIANGLE;
    mesh.cell_node_start[CELLS]--;
    assert_ok(mesh_file_write(*state, &mesh, (ff_mesh_identity){CELLS, 0}, &error));

    static int32_t entries[5 * CELLS - 1];
    ff_hdf file;
    hdf_open(&file, path_in(*state, FF_MESH_FILE).text, &error);
    hdf_get_array(&file, &(ff_array){"cells", FF_INT32, FF_LENGTH(entries), 1}, entries);
    assert_ok(hdf_close(&file));
    for (int cell = 0; cell < CELLS; cell++) {
        bool quad = cell < CELLS - 1;
        assert_int_equal(entries[5 * cell], quad ? 5 : 4);
        assert_memory_equal(entries + 5 * cell + 1, mesh.cell_nodes + 4 * cell,
                            (quad ? 4 : 3) * sizeof(int32_t));
    }
    mesh_destroy(&mesh);
}

static void a_changed_ledger_cannot_remove_files_outside_the_folder(void **state)
{
    ff_error error;
    ff_path inner = path_in(*state, "inner");
    assert_ok(file_make_folders(inner.text, &error));
    put_text(*state, "00000001.h5", "precious");
    put_text(inner.text, "old.csv", "ours");
    put_text(inner.text, ".faceflux", "../00000001.h5\n../.h5\n/.h5\nx/../../00000001.h5\nold.csv\n");
    ff_folder folder = {0};
    bool holds_results;
    assert_ok(folder_open(&folder, inner.text, &(ff_deck){0}, false, &holds_results, &error));
    assert_ok(folder_clear(&folder, &error));
    folder_close(&folder);
    assert_false(file_exists(path_in(inner.text, "old.csv").text));
    assert_true(file_exists(path_in(*state, "00000001.h5").text));
}

static void zeros_differ_by_sign_and_all_nans_are_one(void **state)
{
    (void)state;
    const ff_difference exact = {.tolerance = FF_SAME_BITS}, loose = {.tolerance = 0};
    assert_true(difference_found(&exact, 0.0, -0.0, 1));
    assert_false(difference_found(&loose, 0.0, -0.0, 1));
    assert_false(difference_found(&exact, NAN, -NAN, 1));
    assert_false(difference_found(&exact, INFINITY, INFINITY, 1));
    assert_true(difference_found(&loose, NAN, 1, 1));
}

int main(void)
{
#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, make_folder, remove_folder)
    const struct CMUnitTest tests[] = {
        IN_FOLDER(tables_read_back_every_bit_and_every_name),
        IN_FOLDER(the_index_shows_each_frame_once_added_as_its_room_grows),
        IN_FOLDER(hdf5_reads_back_frames_of_any_size_that_were_copied_from_a_form),
        IN_FOLDER(a_mixed_topology_goes_on_across_slabs),
        IN_FOLDER(a_changed_ledger_cannot_remove_files_outside_the_folder),
        cmocka_unit_test(zeros_differ_by_sign_and_all_nans_are_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
