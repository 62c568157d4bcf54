/* What the tests of mesh/ and of the data readers share. */
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "mesh/point_tree.h"

#define TEST(name) static void name(void **state __attribute__((unused)))

/* Both expect an `ff_error error` in scope. */
#define assert_ok(call) ((call) == FF_OK ? (void)0 : fail_with(&error, __LINE__))
#define assert_refused(call, words) check_refused(call, &error, words, __LINE__)
#define assert_near(value, expected, tolerance) check_near(value, expected, tolerance, __LINE__)

_Noreturn void fail_with(const ff_error *error, int line);
void check_refused(ff_status status, const ff_error *error, const char *words, int line);
void check_near(double value, double expected, double tolerance, int line);

typedef struct {
    char text[1024];
} test_path;

/* A file under FACEFLUX_DATA; skips the test if that is not set. */
test_path data_path(const char *name);

/* A new folder with a space and an accent in its name. */
test_path scratch_folder(void);
void remove_folder(const test_path *folder);
test_path path_in(const test_path *folder, const char *name);
test_path write_file(const test_path *folder, const char *name, const char *content);

/* A copy to release with text_destroy. */
ff_text text_of(const char *content);

/* mesh_find_faces and mesh_measure, then assert_sound. */
void finish(ff_mesh *mesh);

/* Checks the invariants that mesh.h states, and that each cell's area vectors close to round-off. */
void assert_sound(const ff_mesh *mesh);

/* As mesh_find_cell, with a tree of its own. */
int32_t cell_at(const ff_mesh *mesh, const double point[3]);

double total_volume(const ff_mesh *mesh);

/* 0 for a boundary that the mesh lacks. */
int32_t faces_on(const ff_mesh *mesh, const char *boundary);

/* These fail the test for a boundary that the mesh lacks. */
ff_boundary_kind kind_of(const ff_mesh *mesh, const char *boundary);
double area_of(const ff_mesh *mesh, const char *boundary);

bool warns_of(const ff_mesh *mesh, const char *words);
