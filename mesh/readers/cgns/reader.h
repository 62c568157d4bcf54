/* What the steps from a CGNS tree to a mesh share. Nodes and cells are numbered through all zones. */
#pragma once

#include "mesh/geometry.h"
#include "mesh/readers/cgns/tree.h"
#include "mesh/readers/face_list.h"

enum { CGNS_NONE = -1 };

/* Types of element. */
enum { CGNS_NGON = 22, CGNS_NFACE = 23 };

typedef struct {
    const cgns_node *node;
    int type;
    int32_t first, count; /* of its elements' numbers */
    int32_t rind[2];      /* how many at each end lie outside the zone */
    const int32_t *values;
    int32_t *starts;     /* [count + 1] in `values`; NULL for a fixed type */
    bool has_sizes;      /* each list of nodes or faces begins with its length */
    unsigned dimensions; /* a bit for each that an element has */
    int32_t *items;      /* [element] its cell, or its place among the listed faces */
    bool *is_named;      /* [element] by a condition or an interface; NULL if none is */
} cgns_section;

typedef struct {
    int dimension;
    ff_shape shape;        /* FF_POLYHEDRON has faces for its values; below 2D it means nothing */
    int count;             /* of corners */
    const int32_t *values; /* as in the file */
} cgns_element;

typedef struct {
    const cgns_node *node;
    bool is_structured, has_higher_order;
    int dimension, index_count;
    int32_t size[3]; /* vertices along each index, and 1 along those it lacks */
    int32_t first_node, node_count, first_cell, cell_count;
    FF_LIST(cgns_section) sections; /* by their first element */
} cgns_zone;

/* A face that has one cell before the zones are joined. */
typedef struct {
    uint64_t hash;
    int32_t next;          /* with the same lowest node */
    int32_t cell, place;   /* among the cell's faces, or among the listed faces if there are any */
    int32_t twin;          /* that it has been joined to */
    int32_t periodic_side; /* from 1, two for each period; 0 if it is on none */
    bool has_condition, is_interface;
} skin_face;

typedef FF_LIST(int32_t) number_list;

static inline void cgns_destroy_numbers(number_list *list)
{
    free(list->items);
}

typedef enum { PATCH_CONDITION, PATCH_INTERFACE, PATCH_SECTION } patch_role;

/* What a condition, a side of an interface or a section covers. */
typedef struct {
    const cgns_node *node;
    patch_role role;
    cgns_zone *zone;
    number_list faces;    /* of the skin */
    face_list others;     /* not of the skin; a first cell stands for the place among the listed faces */
    number_list vertices; /* if it is given by a list of them, in that order */
    number_list cells;
} cgns_patch;

typedef struct {
    const cgns_node *node;   /* the first interface that has it */
    vector shift, turn;      /* from the first side to the second; one of them is 0 */
    number_list vertices[2]; /* that have yet to give their faces */
    bool is_named;
    int boundaries[2];
} cgns_period;

typedef struct {
    const char *name;
    const cgns_node *node;
    cgns_zone *zone;
} cgns_entry;

typedef struct {
    ff_mesh *mesh;
    ff_error *error;
    const cgns_node *base;
    const cgns_node *base_units; /* or NULL; kept since a search for it passes every zone */
    double version;
    double precision; /* of the coordinates, as a share of their size */
    FF_LIST(cgns_zone) zones;
    FF_LIST(cgns_entry) entries; /* the base's zones and families, by name */
    bool is_by_faces;            /* all cells are in `faces`, and not in `cells` or the mesh */
    int32_t cell_count;
    cell_list cells;
    face_list faces;
    FF_LIST(skin_face) skin;
    int32_t *first_skin; /* [node] */
    int32_t *merged;     /* [node] a union-find forest */
    bool has_merged;
    FF_LIST(cgns_patch) patches;
    FF_LIST(cgns_period) periods;
    face_list thin_walls; /* joined faces that a condition keeps apart, each with its cell */
} cgns_reader;

/* Both put the node's path before the text. */
void cgns_blame(const cgns_reader *reader, const cgns_node *node, const char *format, ...) FF_PRINTF(3);
ff_status cgns_warn(const cgns_reader *reader, const cgns_node *node, const char *format, ...) FF_PRINTF(3);
#define CGNS_FAIL(reader, node, ...) (cgns_blame(reader, node, __VA_ARGS__), FF_BAD_INPUT)

/* A zone or a family of the base, by the last part of its path; or NULL. */
const cgns_entry *cgns_find_entry(const cgns_reader *reader, const char *path);

ff_status cgns_read_points(cgns_reader *reader);

ff_status cgns_read_sections(cgns_reader *reader, cgns_zone *zone);
cgns_section *cgns_find_section(const cgns_zone *zone, int64_t element);
cgns_element cgns_element_at(const cgns_reader *reader, const cgns_zone *zone, const cgns_section *section,
                             int32_t index);
ff_status cgns_element_nodes(const cgns_reader *reader, const cgns_zone *zone, const cgns_section *section,
                             cgns_element element, int32_t *nodes);

ff_status cgns_read_cells(cgns_reader *reader);

/* From indices that count from 0. */
static inline int32_t cgns_grid_node(const cgns_zone *zone, const int32_t at[3])
{
    return zone->first_node + at[0] + zone->size[0] * (at[1] + zone->size[1] * at[2]);
}

/* Steps through a box of indices, the first fastest; false after the last. */
static inline bool cgns_step(int32_t at[3], const int32_t low[3], const int32_t high[3])
{
    for (int axis = 0; axis < 3; axis++) {
        if (at[axis] < high[axis]) {
            at[axis]++;
            return true;
        }
        at[axis] = low[axis];
    }
    return false;
}

ff_status cgns_find_skin(cgns_reader *reader);

/* Gives a face's nodes, with none twice in a row, and returns how many. */
int cgns_skin_nodes(const cgns_reader *reader, int32_t face, int32_t *nodes);

/* Drops the nodes that come twice in a row, and returns how many are left. */
int cgns_drop_repeats(int32_t *nodes, int count);
uint64_t cgns_hash_nodes(const int32_t *nodes, int count);

/* The face with these nodes, or CGNS_NONE. */
int32_t cgns_skin_find(const cgns_reader *reader, const int32_t *nodes, int count);

/* Sets the twins that merged nodes have made. No face can be found by its nodes after that. */
void cgns_pair_skin(cgns_reader *reader);

/* Adds a patch for a node's own range or list, or for its donor's if the suffix is "Donor". */
ff_status cgns_add_patch(cgns_reader *reader, cgns_zone *zone, const cgns_node *node, patch_role role,
                         const char *suffix);
ff_status cgns_add_section_patches(cgns_reader *reader, cgns_zone *zone);

/* Gives faces to the patches that have only vertices, and tells each face what covers it. */
ff_status cgns_claim_faces(cgns_reader *reader);

/* Adds the faces of the skin that have only these vertices for corners. */
ff_status cgns_faces_among(const cgns_reader *reader, const number_list *vertices, number_list *faces);

/* Whether each of the patch's vertices is a corner of a face that has only such corners. */
ff_status cgns_vertices_make_faces(const cgns_reader *reader, const cgns_patch *patch, bool *answer);

/* Adds two patches for each interface: its own side, and then the donor's. */
ff_status cgns_read_interfaces(cgns_reader *reader, cgns_zone *zone);
ff_status cgns_join_interfaces(cgns_reader *reader);

static inline const cgns_node *cgns_property(const cgns_node *interface, const char *label)
{
    return cgns_labelled(cgns_labelled(interface, "GridConnectivityProperty_t"), label);
}

bool cgns_is_periodic(const cgns_node *interface);

/* Takes an interface's two patches. Lists of vertices have all their faces only after the second call. */
ff_status cgns_add_periodic(cgns_reader *reader, const cgns_patch *sides);
ff_status cgns_finish_periodic(cgns_reader *reader);

typedef struct {
    double shortest, longest; /* the first of those that are not collapsed */
} edge_lengths;

edge_lengths cgns_measure_edges(const cgns_reader *reader, const int32_t *nodes, int count);
void cgns_merge_nodes(cgns_reader *reader, int32_t a, int32_t b);
void cgns_collapse_patch(cgns_reader *reader, const cgns_patch *patch);

/* Joins the open faces that lie on each other. */
ff_status cgns_join_coincident(cgns_reader *reader);

/* Names the joined faces that no interface or condition covers. */
ff_status cgns_mark_unrecorded(cgns_reader *reader);

/* False for a face that has collapsed to a line or a point. */
bool cgns_has_area(const cgns_reader *reader, int32_t face);

/* The boundary condition's type, or its family's. */
const char *cgns_condition_type(const cgns_reader *reader, const cgns_node *condition);
ff_status cgns_name_boundary(cgns_reader *reader, const cgns_node *node, const char *name, int *boundary);
ff_status cgns_add_mark(cgns_reader *reader, const int32_t *nodes, int count, int boundary);
ff_status cgns_mark_skin(cgns_reader *reader, int32_t face, int boundary);
ff_status cgns_name_groups(cgns_reader *reader);

/* Adds to the listed faces those that two cells lack. */
ff_status cgns_fill_holes(cgns_reader *reader);

/* Once the mesh has its final cells. */
ff_status cgns_mark_thin_walls(cgns_reader *reader);
