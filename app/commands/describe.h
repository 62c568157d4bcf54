/* The commands that describe a deck or a mesh, and run nothing. */
#ifndef FF_APP_COMMANDS_DESCRIBE_H
#define FF_APP_COMMANDS_DESCRIBE_H

#include "app/case/case.h"

/* The request's path is a deck or a mesh. */
ff_status command_check(const ff_case_request *request, bool json, FILE *out, ff_error *error);

/* Prints a commented deck that runs on the mesh. `model` is a name, or NULL for euler (on a raster,
 * shallow_water). */
ff_status command_init(const char *mesh_path, const char *model, FILE *out, ff_error *error);

#endif
