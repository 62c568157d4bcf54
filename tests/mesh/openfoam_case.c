#include "tests/mesh/openfoam_case.h"

#include <sys/stat.h>
#include <zlib.h>

enum { MAX_FACES = 8000 };

typedef struct {
    int count, interior, side_starts[7];
    int nodes[4 * MAX_FACES], owners[MAX_FACES], neighbours[MAX_FACES];
} grid_faces;

typedef struct {
    FILE *file;
    char *bytes;
    size_t size;
    foam_spelling spelling;
} foam_writer;

int make_case_folder(void **state)
{
    test_path *folder = *state = malloc(sizeof *folder);
    assert_non_null(folder);
    *folder = scratch_folder();
    return 0;
}

int remove_case_folder(void **state)
{
    remove_folder(*state);
    free(*state);
    return 0;
}

static void write_packed(const test_path *folder, const char *name, const void *bytes, size_t size,
                         bool is_packed)
{
    test_path path = path_in(folder, name);
    for (char *slash = path.text + strlen(folder->text); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path.text, 0700);
        *slash = '/';
    }
    remove(path.text);
    size_t length = strlen(path.text);
    snprintf(path.text + length, sizeof path.text - length, "%s", is_packed ? ".gz" : "");
    gzFile file = gzopen(path.text, is_packed ? "wb" : "wbT");
    assert_true(file && gzwrite(file, bytes, (unsigned)size) == (int)size && gzclose(file) == Z_OK);
}

void write_bytes(const test_path *folder, const char *name, const void *bytes, size_t size)
{
    write_packed(folder, name, bytes, size, false);
}

void write_text(const test_path *folder, const char *name, const char *text)
{
    write_bytes(folder, name, text, strlen(text));
}

void edit_file(const test_path *folder, const char *name, const char *from, const char *to)
{
    ff_text text = {0};
    ff_error error;
    char *edited;
    assert_ok(text_read_bytes(path_in(folder, name).text, SIZE_MAX, &text, &error));
    const char *at = strstr(text.bytes, from);
    assert_non_null(at);
    assert_true(asprintf(&edited, "%.*s%s%s", (int)(at - text.bytes), text.bytes, to, at + strlen(from)) >=
                0);
    write_text(folder, name, edited);
    free(edited);
    text_destroy(&text);
}

static int index_in(const int at[3], const int cells[3], int extra)
{
    return at[0] + (cells[0] + extra) * (at[1] + (cells[1] + extra) * at[2]);
}

/* The face on that side of each cell, if it is on the boundary or else if it is not. */
static void add_faces(const int cells[3], int side, bool on_boundary, grid_faces *faces)
{
    int axis = side / 2, high = side % 2;
    for (int cell = 0; cell < cells[0] * cells[1] * cells[2]; cell++) {
        int at[] = {cell % cells[0], cell / cells[0] % cells[1], cell / cells[0] / cells[1]};
        if ((at[axis] == high * (cells[axis] - 1)) != on_boundary)
            continue;
        assert_true(faces->count < MAX_FACES);
        at[axis] += high;
        for (int i = 0; i < 4; i++) {
            int corner[] = {at[0], at[1], at[2]};
            corner[(axis + 2 - high) % 3] += i == 1 || i == 2;
            corner[(axis + 1 + high) % 3] += i >= 2;
            faces->nodes[4 * faces->count + i] = index_in(corner, cells, 1);
        }
        faces->owners[faces->count] = cell;
        faces->neighbours[faces->count++] = on_boundary ? -1 : index_in(at, cells, 0);
    }
}

static void begin_file(foam_writer *out, const char *type, int cells)
{
    foam_spelling spelling = out->spelling;
    out->file = open_memstream(&out->bytes, &out->size);
    fprintf(out->file,
            "/* A banner ( */\nFoamFile\n{\n  version 2.0;\n  format %s;\n  class %s;\n  note \"nCells:%d; "
            "}\";\n",
            spelling.is_binary ? "binary" : "ascii", type, cells);
    if (!spelling.hides_arch)
        fprintf(out->file, "  arch \"%s;label=%d;scalar=%d\";\n", spelling.is_big_endian ? "MSB" : "LSB",
                spelling.is_wide ? 64 : 32, spelling.is_single ? 32 : 64);
    fputs("}\n// * * //\n", out->file);
}

static void end_file(foam_writer *out, const test_path *folder, const char *polymesh, const char *name)
{
    char path[200];
    fputs("\n// *** //\n", out->file);
    fclose(out->file);
    snprintf(path, sizeof path, "%s/%s", polymesh, name);
    write_packed(folder, path, out->bytes, out->size, out->spelling.is_packed);
    free(out->bytes);
}

static void put_raw(const foam_writer *out, uint64_t bits, int bytes)
{
    for (int i = 0; i < bytes; i++)
        fputc((int)(bits >> 8 * (out->spelling.is_big_endian ? bytes - 1 - i : i) & 255), out->file);
}

static void put_labels(const foam_writer *out, const int *labels, int count, const char *separator)
{
    fprintf(out->file, "%d", count);
    if (out->spelling.is_binary && count == 0)
        return;
    fputc('(', out->file);
    for (int i = 0; i < count; i++)
        if (out->spelling.is_binary)
            put_raw(out, (uint64_t)labels[i], out->spelling.is_wide ? 8 : 4);
        else
            fprintf(out->file, "%s%d", i ? separator : "", labels[i]);
    fprintf(out->file, ")%s", out->spelling.separator);
}

static void put_point(const foam_writer *out, const double at[3])
{
    int digits = out->spelling.digits ? out->spelling.digits : 17;
    if (!out->spelling.is_binary)
        fprintf(out->file, "(%.*g %.*g %.*g)%s", digits, at[0], digits, at[1], digits, at[2],
                out->spelling.separator);
    for (int axis = 0; axis < 3 && out->spelling.is_binary; axis++) {
        float single = (float)at[axis];
        uint64_t wide;
        uint32_t narrow;
        memcpy(&wide, &at[axis], sizeof wide);
        memcpy(&narrow, &single, sizeof narrow);
        put_raw(out, out->spelling.is_single ? narrow : wide, out->spelling.is_single ? 4 : 8);
    }
}

static void put_points(const foam_writer *out, const foam_grid *grid)
{
    const int *cells = grid->cells;
    fprintf(out->file, "%d\n(", index_in(cells, cells, 1) + 1);
    for (int k = 0; k <= cells[2]; k++)
        for (int j = 0; j <= cells[1]; j++)
            for (int i = 0; i <= cells[0]; i++) {
                double at[] = {(double)i / cells[0], (double)j / cells[1], (double)k / cells[2]};
                if (grid->bend)
                    grid->bend(at);
                put_point(out, at);
            }
    fputc(')', out->file);
}

static void put_faces(const foam_writer *out, const grid_faces *faces)
{
    if (out->spelling.is_compact) {
        int starts[MAX_FACES + 1];
        for (int i = 0; i <= faces->count; i++)
            starts[i] = 4 * i;
        put_labels(out, starts, faces->count + 1, out->spelling.separator);
        put_labels(out, faces->nodes, 4 * faces->count, out->spelling.separator);
        return;
    }
    fprintf(out->file, "%d\n(\n", faces->count);
    for (int i = 0; i < faces->count; i++)
        put_labels(out, &faces->nodes[4 * i], 4, " ");
    fputc(')', out->file);
}

static void put_patches(const foam_writer *out, const foam_grid *grid, const grid_faces *faces)
{
    static const char *const walls[] = {"xmin type wall;", "xmax type wall;", "ymin type wall;",
                                        "ymax type wall;", "zmin type wall;", "zmax type wall;"};
    fputs("(\n", out->file);
    for (int side = 0, next = 1; side < 6; side = next++) {
        const char *patch = grid->sides[side] ? grid->sides[side] : walls[side];
        while (next < 6 && grid->sides[next] && strcmp(grid->sides[next], patch) == 0)
            next++;
        int length = (int)strcspn(patch, " "), start = faces->side_starts[side];
        fprintf(out->file, "%.*s {%s nFaces %d; startFace %d; }\n", length, patch, patch + length,
                faces->side_starts[next] - start, start);
    }
    fputc(')', out->file);
}

void write_grid(const test_path *folder, const char *polymesh, foam_grid grid)
{
    grid_faces faces = {0};
    for (int axis = 0; axis < 3; axis++)
        add_faces(grid.cells, 2 * axis + 1, false, &faces);
    faces.interior = faces.side_starts[0] = faces.count;
    for (int side = 0; side < 6; side++) {
        add_faces(grid.cells, side, true, &faces);
        faces.side_starts[side + 1] = faces.count;
    }
    foam_writer out = {.spelling = grid.spelling};
    out.spelling.separator = grid.spelling.separator ? grid.spelling.separator : "\n";
    int cells = grid.cells[0] * grid.cells[1] * grid.cells[2];
    begin_file(&out, "vectorField", cells);
    put_points(&out, &grid);
    end_file(&out, folder, polymesh, "points");
    begin_file(&out, grid.spelling.is_compact ? "faceCompactList" : "faceList", cells);
    put_faces(&out, &faces);
    end_file(&out, folder, polymesh, "faces");
    begin_file(&out, "labelList", cells);
    put_labels(&out, faces.owners, faces.count, out.spelling.separator);
    end_file(&out, folder, polymesh, "owner");
    begin_file(&out, "labelList", cells);
    put_labels(&out, faces.neighbours, grid.spelling.has_old_neighbours ? faces.count : faces.interior,
               out.spelling.separator);
    end_file(&out, folder, polymesh, "neighbour");
    begin_file(&out, "polyBoundaryMesh", cells);
    put_patches(&out, &grid, &faces);
    end_file(&out, folder, polymesh, "boundary");
}

static ff_status make_mesh(const test_path *folder, const char *name, ff_mesh *mesh, ff_error *error)
{
    FF_TRY(mesh_read(path_in(folder, name).text, mesh, error));
    return mesh_finish_as_stated(mesh, error);
}

ff_mesh read_case(const test_path *folder, const char *name)
{
    ff_mesh mesh = {0};
    ff_error error;
    assert_ok(make_mesh(folder, name, &mesh, &error));
    assert_sound(&mesh);
    return mesh;
}

void check_case_refused(const test_path *folder, const char *name, const char *words, int line)
{
    ff_mesh mesh = {0};
    ff_error error;
    ff_status status = make_mesh(folder, name, &mesh, &error);
    mesh_destroy(&mesh);
    check_refused(status, &error, words, line);
}
