#include "tests/mesh/fluent_files.h"

#include "mesh/readers/mesh_file.h"

const char fluent_strip[] = "(0 \"A strip\")\n"
                            "(2 2)\n"
                            "(10 (0 1 8 0 2))\n"
                            "(12 (0 1 3 0))\n"
                            "(13 (0 1 a 0))\n"
                            "(10 (1 1 8 1 2)(\n0 0\n1 0\n3 0\n7 0\n0 1\n1 1\n3 1\n7.0e+000 1\n))\n"
                            "(13 (2 1 1 2 2)(\n2 6 1 2\n))\n"
                            "(13 (3 2 2 2 2)(\n3 7 2 3\n))\n"
                            "(13 (a 3 3 a 2)(\n5 1 1 0\n))\n"
                            "(13 (10 4 4 5 2)(\n4 8 3 0\n))\n"
                            "(13 (4 5 7 3 2)(\n6 5 1 0\n7 6 2 0\n8 7 3 0\n))\n"
                            "(13 (5 8 A 7 0)(\n2 1 2 1 0\n2 3 2 0 2\n2 3 4 3 0\n))\n"
                            "(12 (6 1 1 1 3))\n"
                            "(12 (7 2 3 1 0)(\n3 3\n))\n"
                            "(45 (2 interior gate)())\n"
                            "(45 (3 interior inside)())\n"
                            "(45 (10 velocity-inlet inlet)())\n"
                            "(45 (16 pressure-outlet outlet)())\n"
                            "(45 (4 wall top)())\n"
                            "(45 (5 symmetry bottom)())\n"
                            "(45 (6 fluid near)())\n"
                            "(45 (7 fluid far)())\n";

const fluent_style fluent_styles[] = {
    {0, 0, false, "", ""},     {2, 4, false, "", ""},    {3, 4, false, "", "\n"}, {3, 4, true, "", ""},
    {3, 8, false, "\n", "\n"}, {4, 8, true, "", "\r\n"}, {2, 4, true, "\r\n", ""}};

char *fluent_edited(const char *file, const char *const *edits)
{
    char *copy = strdup(file);
    for (; edits[0] && edits[1]; edits += 2) {
        char *old = copy;
        const char *found = strstr(old, edits[0]);
        assert_non_null(found);
        int before = (int)(found - old);
        assert_true(asprintf(&copy, "%.*s%s%s", before, old, edits[1], old + before + strlen(edits[0])) >= 0);
        free(old);
    }
    return copy;
}

static void put_bits(FILE *out, uint64_t bits, int bytes, bool is_big_endian)
{
    for (int i = 0; i < bytes; i++)
        fputc((int)(bits >> 8 * (is_big_endian ? bytes - 1 - i : i) & 255), out);
}

static void put_body(FILE *out, const char *at, bool is_real, fluent_style style)
{
    for (char *end; *(at += strspn(at, " \n")) != ')'; at = end) {
        union {
            double real;
            float single;
            uint64_t bits;
            uint32_t word;
        } value = {.bits = strtoull(at, &end, 16)};
        if (is_real && style.thousands == 2)
            value.single = strtof(at, &end);
        else if (is_real)
            value.real = strtod(at, &end);
        assert_true(end > at);
        int bytes = !is_real ? style.integer_bytes : style.thousands == 2 ? 4 : 8;
        put_bits(out, is_real && bytes == 4 ? value.word : value.bits, bytes, style.is_big_endian);
    }
}

ff_text fluent_encoded(const char *file, fluent_style style)
{
    ff_text text = {0};
    FILE *out = open_memstream(&text.bytes, &text.size);
    for (const char *line = file, *end; *line; line = end + (*end != '\0')) {
        end = strchrnul(line, '\n');
        char *header;
        long index = strtol(line + 1, &header, 10);
        if (!style.thousands || end - line < 3 || strncmp(end - 2, ")(", 2) != 0 || index == 39) {
            fprintf(out, "%.*s\n", (int)(end - line), line);
            continue;
        }
        index += 1000 * style.thousands;
        fprintf(out, "(%ld%.*s\n(%s", index, (int)(end - 1 - header), header, style.before);
        put_body(out, end, index % 1000 == 10, style);
        fprintf(out, "%s)\nEnd of Binary Section   %ld)\n", style.after, index);
        end = strstr(end, "))") + 2;
    }
    if (style.is_big_endian)
        fputs("(4 (23 1 0 1 2 4 4 4 8 4 8))\n", out);
    assert_int_equal(fclose(out), 0);
    return text;
}

ff_status fluent_load(ff_text bytes, ff_mesh *mesh, ff_error *error)
{
    ff_status status = mesh_parse("test.msh", &bytes, mesh, error);
    text_destroy(&bytes);
    FF_TRY(status);
    return mesh_finish_as_stated(mesh, error);
}

void fluent_check(char *file, void (*check)(const ff_mesh *mesh))
{
    for (int i = 0; i < FLUENT_STYLES; i++) {
        ff_mesh mesh = {0};
        ff_error error;
        assert_ok(fluent_load(fluent_encoded(file, fluent_styles[i]), &mesh, &error));
        check(&mesh);
        mesh_destroy(&mesh);
    }
    free(file);
}

void fluent_check_refused(char *file, const char *words)
{
    for (int i = 0; i < FLUENT_STYLES; i++) {
        ff_mesh mesh = {0};
        ff_error error;
        assert_refused(fluent_load(fluent_encoded(file, fluent_styles[i]), &mesh, &error), words);
        mesh_destroy(&mesh);
    }
    free(file);
}

int32_t cells_in(const ff_mesh *mesh, const char *zone)
{
    int index = mesh_find_group(mesh->zones, mesh->zone_count, zone);
    return index < 0 ? 0 : mesh->zones[index].count;
}
