/* Fluent files for tests, in each of the ways that they can be written. */
#pragma once

#include "tests/mesh/support.h"

/* Three cells of heights 1 and widths 1, 2 and 4 along x, with the zones `inlet` (x = 0), `outlet` (x = 7),
 * `top`, `bottom`, `gate` (x = 1), `inside` (x = 3), `near` (the first cell) and `far`. */
extern const char fluent_strip[];

/* A copy to release with free(), in which the first of each text is replaced by the one after it. */
#define EDITED(file, ...) fluent_edited(file, (const char *const[]){__VA_ARGS__, NULL})
char *fluent_edited(const char *file, const char *const *edits);

typedef struct {
    int thousands; /* of the sections' indices; 0 for text */
    int integer_bytes;
    bool is_big_endian;
    const char *before, *after; /* what is between binary numbers and their parentheses */
} fluent_style;

enum { FLUENT_STYLES = 7 };
extern const fluent_style fluent_styles[FLUENT_STYLES];

/* Rewrites the bodies that start at the end of a line and end with "))". Release it with text_destroy. */
ff_text fluent_encoded(const char *file, fluent_style style);

/* Through every step to mesh_measure, under the name "test.msh". It releases the bytes. */
ff_status fluent_load(ff_text bytes, ff_mesh *mesh, ff_error *error);

/* Reads the file in every style, checks the mesh each time, and releases the file. */
void fluent_check(char *file, void (*check)(const ff_mesh *mesh));

/* The same for a file that must be refused with these words. */
void fluent_check_refused(char *file, const char *words);

/* 0 for a zone that the mesh lacks. */
int32_t cells_in(const ff_mesh *mesh, const char *zone);
