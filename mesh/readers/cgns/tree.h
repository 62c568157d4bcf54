/* The nodes of a CGNS file that describe its mesh, in memory. Private to mesh/. */
#pragma once

#include <stdio.h>
#include <string.h>

#include "mesh/builder.h"

enum { CGNS_NAME_SIZE = 33, CGNS_MAX_DEPTH = 10 };

typedef enum {
    CGNS_EMPTY,
    CGNS_TEXT,
    CGNS_INTEGERS, /* of 32 bits; wider ones stop at +-INT32_MAX */
    CGNS_FLOATS,
    CGNS_DOUBLES,
    CGNS_FAULT, /* text that says why the node cannot be read */
    CGNS_END,
} cgns_type;

typedef struct cgns_node {
    char name[CGNS_NAME_SIZE], label[CGNS_NAME_SIZE];
    cgns_type type;
    int32_t count;
    void *data; /* a NUL follows it */
    struct cgns_node *parent, *child, *next;
} cgns_node;

/* Starts zeroed but for `source`; cgns_tree_destroy is safe after any failure. */
typedef struct {
    const char *source;
    cgns_node root;
} cgns_tree;

/* In a stream, each node is this record, its name and label with a NUL after each, and its data. Its children
 * follow it. */
typedef struct {
    uint16_t depth, type;
    int32_t count;
} cgns_record;

ff_status cgns_tree_load(cgns_tree *tree, ff_error *error);
_Noreturn void cgns_send_file(const char *path, double size, int descriptor);
ff_status cgns_tree_receive(FILE *stream, size_t most_bytes, cgns_tree *tree, ff_error *error);
void cgns_tree_destroy(cgns_tree *tree);

/* Fills a mesh that has been begun. It empties the tree on the way, to save memory. */
ff_status cgns_tree_to_mesh(cgns_tree *tree, ff_mesh *mesh, ff_error *error);

/* These give NULL if there is no such node, and take NULL for a node. */
const cgns_node *cgns_child(const cgns_node *parent, const char *name);
const cgns_node *cgns_labelled(const cgns_node *parent, const char *label);
const cgns_node *cgns_next(const cgns_node *node, const char *label);

#define CGNS_EACH(node, parent, label)                                                                       \
    for (const cgns_node *(node) = cgns_labelled(parent, label); node; (node) = cgns_next(node, label))

/* Empty, 0 or NULL for a node that is missing or holds something else. */
const char *cgns_text(const cgns_node *node);
double cgns_number(const cgns_node *node, int64_t index);
const int32_t *cgns_integers(const cgns_node *node, int64_t least_count);

static inline bool cgns_is(const char *text, const char *word)
{
    return strcmp(text, word) == 0;
}

static inline size_t cgns_item_bytes(cgns_type type)
{
    return type == CGNS_DOUBLES ? 8 : type == CGNS_INTEGERS || type == CGNS_FLOATS ? 4 : 1;
}

typedef struct {
    char text[CGNS_MAX_DEPTH * CGNS_NAME_SIZE + 1];
} cgns_path_text;

cgns_path_text cgns_path(const cgns_node *node);
