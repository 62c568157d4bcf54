/* The fields of a driven run, by name, as faceflux.h describes them. Every call is collective. */
#pragma once

#include "app/run/run.h"

/* Holds the last field that was read. Starts zeroed; free its items. */
typedef FF_LIST(double) ff_field_room;

ff_status fields_get(ff_run *run, const char *name, ff_field_room *room, faceflux_array *field,
                     ff_error *error);
ff_status fields_get_surface(ff_run *run, const char *boundary, const char *name, ff_field_room *room,
                             faceflux_array *field, ff_error *error);
ff_status fields_set(ff_run *run, int count, const char *const *names, const faceflux_array *fields,
                     ff_error *error);
