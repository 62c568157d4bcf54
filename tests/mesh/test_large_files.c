/* Files that are long enough to be read on several threads: a row of unit squares, some cut in two. */
#include <omp.h>

#include "mesh/readers/mesh_file.h"
#include "tests/mesh/support.h"

enum { SQUARES = 30000, NODES = 2 * (SQUARES + 1), CUT_EVERY = 7, CELLS = SQUARES + SQUARES / CUT_EVERY };

typedef enum { SU2, GMSH_2, GMSH_4, GMSH_2_BINARY, FORMATS } format;

typedef struct {
    format format;
    int bad_node, bad_cell; /* which has the tag of the one before; which names a node that is missing */
    FILE *out;
    ff_text text;
    long fault; /* the byte where it begins */
} draft;

/* Gives the corners of a cell, and returns how many. */
static int corners_of(int cell, int nodes[4])
{
    int within = cell % (CUT_EVERY + 1), half = within - (CUT_EVERY - 1);
    int left = 2 * (cell / (CUT_EVERY + 1) * CUT_EVERY + (half > 0 ? within - 1 : within));
    memcpy(nodes, (int[]){left, half > 0 ? left + 3 : left + 2, half > 0 ? left + 1 : left + 3, left + 1},
           4 * sizeof *nodes);
    return half < 0 ? 4 : 3;
}

/* Now and then with blanks, an empty line or a comment that looks like a record. */
static void end_line(const draft *file, int record)
{
    fputs(record % 5 == 0 ? " \n" : record % 1001 == 0 ? "\n\n" : "\n", file->out);
    for (int i = 0; file->format == SU2 && record % 9001 == 1 && i < 9000; i++)
        fputs("% 5 0 1 2\n", file->out);
}

static void put_int(const draft *file, int value)
{
    if (file->format == GMSH_2_BINARY)
        fwrite(&value, sizeof value, 1, file->out);
    else
        fprintf(file->out, "%d ", value);
}

static void put_tag(draft *file, int node)
{
    file->fault = node == file->bad_node ? ftell(file->out) : file->fault;
    put_int(file, node + (node != file->bad_node));
}

static void put_nodes(draft *file)
{
    for (int node = 0; node < NODES && file->format == GMSH_4; node++) {
        put_tag(file, node);
        fputs(node < NODES / 2 || node == NODES - 1 ? "\n" : "", file->out);
    }
    for (int node = 0; node < NODES; node++) {
        const int column = node / 2;
        const double at[3] = {column, node % 2};
        if (file->format == GMSH_2 || file->format == GMSH_2_BINARY)
            put_tag(file, node);
        if (file->format == GMSH_2_BINARY) {
            fwrite(at, sizeof at, 1, file->out);
            continue;
        }
        fprintf(file->out, "%g %g%s", at[0], at[1], file->format == SU2 ? "" : " 0");
        end_line(file, node);
    }
}

/* A format that has runs of one type gets each triangle as a quadrilateral with a corner twice. */
static void put_cells(draft *file)
{
    for (int cell = 0; cell < CELLS; cell++) {
        int nodes[4], count = corners_of(cell, nodes);
        if (file->format >= GMSH_4 && count == 3)
            nodes[3] = nodes[2], count = 4;
        file->fault = cell == file->bad_cell ? ftell(file->out) : file->fault;
        nodes[count - 1] = cell == file->bad_cell ? NODES + 5 : nodes[count - 1];
        put_int(file, file->format != SU2 ? cell + 1 : count == 3 ? 5 : 9);
        if (file->format == GMSH_2)
            fprintf(file->out, "%d 1 %d ", count - 1, 1 + cell / (CELLS - 100));
        for (int i = 0; i < count; i++)
            put_int(file, nodes[i] + (file->format != SU2));
        if (file->format != GMSH_2_BINARY)
            end_line(file, cell);
    }
}

static void write_gmsh(draft *file)
{
    bool is_binary = file->format == GMSH_2_BINARY, is_4 = file->format == GMSH_4;
    fprintf(file->out, "$MeshFormat\n%s %d 8\n", is_4 ? "4.1" : "2.2", is_binary);
    if (is_binary)
        put_int(file, 1);
    fputs("\n$EndMeshFormat\n$Nodes\n", file->out);
    fprintf(file->out, is_4 ? "1 0 0 0\n2 1 0 %d\n" : "%d\n", NODES);
    put_nodes(file);
    fputs("\n$EndNodes\n$Elements\n", file->out);
    fprintf(file->out, is_4 ? "1 0 0 0\n2 1 3 %d\n" : "%d\n", CELLS);
    fwrite((int[]){3, CELLS, 0}, sizeof(int), is_binary ? 3 : 0, file->out);
    put_cells(file);
    fputs("\n$EndElements\n", file->out);
}

static void write_draft(draft *file)
{
    file->out = open_memstream(&file->text.bytes, &file->text.size);
    if (file->format == SU2) {
        fprintf(file->out, "NDIME= 2\nNELEM= %d\n", CELLS);
        put_cells(file);
        fprintf(file->out, "NPOIN= %d\n", NODES);
        put_nodes(file);
        fputs("NMARK= 0\n", file->out);
    } else {
        write_gmsh(file);
    }
    fclose(file->out);
}

static ff_mesh read_draft(draft *file)
{
    ff_mesh mesh = {0};
    ff_error error;
    write_draft(file);
    assert_ok(mesh_parse("m", &file->text, &mesh, &error));
    text_destroy(&file->text);
    return mesh;
}

TEST(every_node_and_cell_is_in_its_place)
{
    for (format each = 0; each < FORMATS; each++) {
        ff_mesh mesh = read_draft(&(draft){each, -1, -1, .fault = 0});
        assert_true(mesh.node_count == NODES && mesh.cell_count == CELLS && mesh.warning_count == 0);
        for (int node = 0; node < NODES; node++)
            assert_true(2 * mesh.points[node][0] + mesh.points[node][1] == node);
        for (int cell = 0, nodes[4]; cell < CELLS; cell++) {
            int count = corners_of(cell, nodes);
            assert_int_equal(mesh.cell_node_start[cell + 1] - mesh.cell_node_start[cell], count);
            assert_memory_equal(mesh.cell_nodes + mesh.cell_node_start[cell], nodes, count * sizeof *nodes);
        }
        assert_true(each != GMSH_2 ||
                    (mesh.zones[1].count == 100 && mesh.zones[1].members[0] == CELLS - 100));
        mesh_destroy(&mesh);
    }
}

TEST(a_fault_deep_in_the_file_is_named_with_its_line_or_byte)
{
    for (int way = 1; way < 2 * FORMATS; way++) {
        bool is_of_cell = way % 2;
        draft file = {(format)(way / 2), is_of_cell ? -1 : 20011, is_of_cell ? 20011 : -1, .fault = 0};
        write_draft(&file);
        char place[32];
        if (file.format == GMSH_2_BINARY)
            snprintf(place, sizeof place, "m: byte %ld: ", file.fault + (is_of_cell ? 20 : 4));
        else
            snprintf(place, sizeof place, "m:%ld: ", text_line_of(&file.text, file.text.bytes + file.fault));
        ff_mesh mesh = {0};
        ff_error error;
        assert_refused(mesh_parse("m", &file.text, &mesh, &error), place);
        assert_non_null(strstr(error.message, is_of_cell ? "node 6000" : "node 20011 is given twice"));
        text_destroy(&file.text);
        mesh_destroy(&mesh);
    }
}

/* Rows of squares, with a gap before the row `apart`. */
static ff_mesh read_rows(int columns, int rows, int apart)
{
    ff_text text;
    FILE *out = open_memstream(&text.bytes, &text.size);
    fprintf(out, "NDIME= 2\nNMARK= 0\nNPOIN= %d\n", (columns + 1) * (rows + 2));
    for (int row = 0; row < rows + 2; row++)
        for (int column = 0; column <= columns; column++)
            fprintf(out, "%d %d\n", column, row);
    fprintf(out, "NELEM= %d\n", columns * rows);
    for (int cell = 0; cell < columns * rows; cell++) {
        int row = cell / columns, low = (row + (row >= apart)) * (columns + 1) + cell % columns;
        fprintf(out, "9 %d %d %d %d\n", low, low + 1, low + columns + 2, low + columns + 1);
    }
    fclose(out);
    ff_mesh mesh = {0};
    ff_error error;
    assert_ok(mesh_parse("m", &text, &mesh, &error));
    text_destroy(&text);
    return mesh;
}

TEST(threads_find_the_first_cell_of_another_part)
{
    ff_mesh mesh = read_rows(300, 200, 123);
    assert_true(warns_of(&mesh, "between cell 0 and cell 36900 at"));
    mesh_destroy(&mesh);
}

TEST(a_cut_that_threads_share_halves_the_mesh)
{
    enum { COLUMNS = 700, ROWS = 400, COUNT = COLUMNS * ROWS };
    ff_mesh mesh = read_rows(COLUMNS, ROWS, ROWS);
    ff_error error;
    assert_int_equal(mesh.warning_count, 0);
    assert_ok(mesh_finish_as_stated(&mesh, &error));
    int32_t *order = test_malloc(COUNT * sizeof *order);
    bool *is_listed = test_calloc(COUNT, sizeof *is_listed);
    for (int32_t i = 0; i < COUNT; i++)
        order[i] = i;
    assert_ok(mesh_order_cells(&mesh, order, COUNT, 100, &error));
    for (int32_t i = 0; i < COUNT; i++) {
        int quarter = 2 * (order[i] % COLUMNS >= COLUMNS / 2) + (order[i] >= COUNT / 2);
        assert_true(quarter == i / (COUNT / 4) && !is_listed[order[i]]);
        is_listed[order[i]] = true;
    }
    test_free(order);
    test_free(is_listed);
    mesh_destroy(&mesh);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_node_and_cell_is_in_its_place),
        cmocka_unit_test(a_fault_deep_in_the_file_is_named_with_its_line_or_byte),
        cmocka_unit_test(threads_find_the_first_cell_of_another_part),
        cmocka_unit_test(a_cut_that_threads_share_halves_the_mesh),
    };
    omp_set_num_threads(3);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
