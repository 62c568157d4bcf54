/* Pairing the cells' sides into faces. Private to mesh/. */
#ifndef FF_MESH_FACES_H
#define FF_MESH_FACES_H

#include "mesh/node_index.h"

/* Fills `partners` and `open_sides` of a mesh whose cells are oriented, and an index of its sides. */
ff_status faces_pair(ff_mesh *mesh, node_index *index, ff_error *error);

/* The lowest side with the mark's nodes, or MESH_NO_SIDE. */
mesh_side faces_find_side(const node_index *index, const mesh_mark *mark);

#endif
