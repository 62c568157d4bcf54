/* The plain nodes of a CGNS file in HDF5, read without the CGNS library. That opens each node's data three
 * times and its attributes more often, which is most of the time for a file of many blocks. Whatever fails
 * here, such as a link or damage, is left to the library. */
#pragma once

#include "mesh/readers/cgns/tree.h"

/* Starts zeroed. Its handles are HDF5's, and are open if they are positive. */
typedef struct {
    int64_t group, data;
    char label[CGNS_NAME_SIZE], code[CGNS_NAME_SIZE];
} direct_node;

typedef struct {
    char text[CGNS_NAME_SIZE];
} direct_name;

typedef FF_LIST(direct_name) direct_names;

/* Leaves it closed for an ADF file. */
void direct_open_root(const char *path, direct_node *root);
bool direct_open_child(const direct_node *parent, const char *name, direct_node *child);
void direct_close(direct_node *node);

/* In the order that the library has them. */
bool direct_list_children(const direct_node *parent, direct_names *names);

/* The first must come before the second, whose room is for that many of the type that `code` names. */
bool direct_count_items(direct_node *node, double *count);
bool direct_read(const direct_node *node, void *data);
