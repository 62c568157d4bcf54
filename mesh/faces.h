/* Pairing the cells' sides into faces. Private to mesh/. */
#pragma once

#include "mesh/node_index.h"

/* Fills `partners` of a mesh whose cells are oriented, and an index of its sides. */
ff_status faces_pair(ff_mesh *mesh, node_index *index, ff_error *error);

/* The same without an index, and with no need to orient, if the mesh is an even grid of sound cells. */
ff_status faces_pair_in_grid(ff_mesh *mesh, bool *paired, ff_error *error);

/* An index of only the cells that have a side with no partner. */
ff_status faces_index_open_cells(const ff_mesh *mesh, node_index *index, ff_error *error);

/* The sides that the mark is on, the lower first; returns how many. */
int faces_find_sides(const ff_mesh *mesh, const node_index *index, const mesh_mark *mark, mesh_side sides[2]);

/* Unpairs the sides that lie on a baffle, and lists them in `baffle_sides`. */
ff_status faces_split_baffles(ff_mesh *mesh, const node_index *index, ff_error *error);
