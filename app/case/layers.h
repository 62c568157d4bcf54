/* What the deck's rasters and outlines share: their coordinate system, and how they are asked for. */
#pragma once

#include "app/case/value.h"

/* The key `crs` of the section `mesh`, before any map is read. */
ff_status read_crs(const ff_section *mesh, ff_case *loaded, ff_error *error);

/* Once there is a mesh: checks the system that was given, or else takes the bed's. */
ff_status settle_crs(const ff_section *top, ff_case *loaded, ff_error *error);

/* For the file or files under `key`, with the section's `layer` and `offset`, as far as the mesh reaches if
 * there is one. Loads the module of maps. */
ff_status layer_request(const ff_section *section, const char *key, ff_case *loaded, ff_map_request *request,
                        double offset[2], ff_error *error);

/* Reads the section `mesh.raster`, which becomes the maps' terrain. */
ff_status read_terrain(const ff_section *section, ff_case *loaded, ff_error *error);

/* Says why the raster has no value there. */
ff_status raster_refuse_point(const ff_value *value, const ff_raster *raster, const char *path,
                              const double at[3], ff_error *error);
