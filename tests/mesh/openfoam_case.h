/* Writes OpenFOAM cases for the tests: a grid on the unit cube, bent at will, in any of the format's
 * spellings. */
#pragma once

#include "mesh/readers/mesh_file.h"
#include "tests/mesh/support.h"

typedef struct {
    bool is_binary, is_compact, is_wide, is_single, is_big_endian, hides_arch, is_packed;
    bool has_old_neighbours; /* -1 for each boundary face */
    const char *separator;   /* of a list's items; a line end if NULL */
    int digits;              /* 17 if 0 */
} foam_spelling;

typedef struct {
    int cells[3];
    void (*bend)(double point[3]);
    /* From the low x to the high z: a name, a blank and the entries. Those in a row that are equal are one
     * patch. The default is a wall named xmin and so on. */
    const char *sides[6];
    foam_spelling spelling;
} foam_grid;

/* Each test gets a new folder as its state. */
int make_case_folder(void **state);
int remove_case_folder(void **state);
#define CASE_TEST(name) cmocka_unit_test_setup_teardown(name, make_case_folder, remove_case_folder)

/* These make the folders that they need. */
void write_grid(const test_path *folder, const char *polymesh, foam_grid grid);
void write_bytes(const test_path *folder, const char *name, const void *bytes, size_t size);
void write_text(const test_path *folder, const char *name, const char *text);

/* Replaces the first `from` in a text file. */
void edit_file(const test_path *folder, const char *name, const char *from, const char *to);

/* Through every step, with the pairs that the file states. */
ff_mesh read_case(const test_path *folder, const char *name);
#define assert_case_refused(folder, name, words) check_case_refused(folder, name, words, __LINE__)
void check_case_refused(const test_path *folder, const char *name, const char *words, int line);

#define POLYMESH "constant/polyMesh"
