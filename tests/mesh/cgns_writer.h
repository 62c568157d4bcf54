/* Writes CGNS files node by node, for the reader's tests. */
#pragma once

#include "tests/mesh/support.h"

enum {
    BAR_2 = 3,
    TRI_3 = 5,
    QUAD_4 = 7,
    TETRA_4 = 10,
    PENTA_6 = 14,
    HEXA_8 = 17,
    MIXED = 20,
    NGON_N = 22,
    NFACE_N = 23
};

/* The pointer and count of some integers. */
#define LIST(...) (const int[]){__VA_ARGS__}, FF_LENGTH(((const int[]){__VA_ARGS__}))

typedef struct {
    bool is_adf, is_wide, is_single; /* the last two for I8 and R4 */
    float version;                   /* 0 for 4.2 */
    test_path folder, path;
    int number;
    double root, base;
} cgns_file;

/* Gives a grid's point from its indices, which count from 0, and its origin. */
typedef void grid_map(const int at[3], double point[3]);

typedef struct {
    int size[3]; /* of vertices */
    double origin[3];
    grid_map *map; /* NULL for unit cubes */
} test_grid;

void cgns_begin(cgns_file *file, int dimension);

double put_data(const cgns_file *file, double parent, const char *name, const char *label, const char *type,
                int count, const void *data);
double put_text(const cgns_file *file, double parent, const char *name, const char *label, const char *text);
double put_integers(const cgns_file *file, double parent, const char *name, const char *label,
                    const int *values, int count);
double put_reals(const cgns_file *file, double parent, const char *name, const double *values, int count);

double put_zone(const cgns_file *file, const char *name, const char *type, const int *sizes, int count);

/* `names` has the ends of the three arrays' names, as in "X Y Z". Returns the GridCoordinates. */
double put_points(const cgns_file *file, double zone, test_grid grid, const char *names);

double put_section(const cgns_file *file, double zone, const char *name, int type, int first, int last,
                   const int *values, int count);

/* Each of the lists begins with its length; with offsets, they are written without. */
double put_lists(const cgns_file *file, double zone, const char *name, int type, int first, bool has_offsets,
                 const int *values, int count);

/* Zones of a grid's cells. The last has its faces normal to i first, then j, then k, each with i fastest. */
typedef enum { POLY_OFFSETS, POLY_SIZES, POLY_UNSIGNED, POLY_PARENTS } poly_layout;
double put_block(const cgns_file *file, const char *name, test_grid grid);
double put_hexahedra(const cgns_file *file, const char *name, test_grid grid);
double put_polyhedra(const cgns_file *file, const char *name, test_grid grid, poly_layout layout);

/* `set` is PointRange, PointList and so on. A location of NULL is left out. */
double put_condition(const cgns_file *file, double zone, const char *name, const char *type,
                     const char *location, const char *set, const int *values, int count);

/* The second half of the values are the donor's. A type of NULL makes it a GridConnectivity1to1_t, of ranges.
 */
double put_interface(const cgns_file *file, double zone, const char *name, const char *donor,
                     const char *type, const int *values, int count);

void cgns_close(cgns_file *file);

/* These close the file, read it through every step, and remove it. */
ff_mesh cgns_mesh(cgns_file *file);
void cgns_expect_refusal(cgns_file *file, const char *words);

/* How many faces are joined with no interface, for a deck to open or close. */
int joints_in_doubt(const ff_mesh *mesh);

/* Also destroys the mesh. */
void expect_mesh(ff_mesh *mesh, int cells, int boundary_faces, double volume, int warnings);
