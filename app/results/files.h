/* The names in an output folder, and ways to write a file that a crash cannot leave half done. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "mesh/list.h"

#define FF_INDEX_FILE "results.xmf2"
#define FF_POLYHEDRAL_INDEX_FILE "results.xmf3" /* older ParaView has polyhedra only in its other reader */
#define FF_MESH_FILE "mesh.h5"
#define FF_FRAMES_FOLDER "frames"
#define FF_SURFACE_INDEX_FILE "surfaces.xmf2"
#define FF_SURFACE_FILE "surfaces.h5"
#define FF_SURFACES_FOLDER "surfaces"
#define FF_HISTORY_FILE "history.csv"
#define FF_SUMMARY_FILE "summary.json"
#define FF_CHECKPOINT_FILE "checkpoint.h5"
#define FF_DECK_FILE "deck.yaml"
#define FF_FRAME_SUFFIX ".h5"
#define FF_TABLE_SUFFIX ".csv"
#define FF_DRAFT_SUFFIX ".part"

/* Longer than any path that the system accepts, so that one cut short here is refused there. */
typedef struct {
    char text[PATH_MAX + 8];
} ff_path;

ff_path path_format(const char *format, ...) FF_PRINTF(1);
ff_path path_in(const char *folder, const char *name);
ff_path path_of_step(const char *folder, const char *series, int64_t step, const char *suffix);
ff_path path_of_frame(const char *folder, int64_t step);

/* Each frame has a file of its cells, and may have one of its surfaces. */
typedef enum { FF_OF_CELLS, FF_OF_SURFACES, FF_FRAME_KINDS } ff_frame_kind;

ff_path path_of_frame_file(const char *folder, ff_frame_kind kind, int64_t step);
ff_path path_of_draft(const char *path);

/* "cannot VERB PATH: " and the cause in errno; always FF_SYSTEM_FAILED. */
ff_status file_failure(const char *verb, const char *path, ff_error *error);

bool file_exists(const char *path);
ff_status file_make_folders(const char *path, ff_error *error);
ff_status file_write_at(int descriptor, const char *path, const void *bytes, size_t size, int64_t offset,
                        ff_error *error);

/* Whether writing these into a new file can be left out: it reads as zeros wherever nothing was written. So
 * dry ground costs the disk nothing. Only large pieces are worth the gap. */
bool file_can_skip(const void *bytes, size_t size);

/* Takes a large file's blocks at once, which saves a quarter of its time on ext4. Writing reports any
 * failure. */
void file_reserve(int descriptor, int64_t size);

/* Waits until a file or folder is on the disk. One that is not there is no failure, here and in removal. */
ff_status file_sync(const char *path, ff_error *error);

/* Sends what a file has so far on its way to the disk, and leaves any failure for file_sync to find. False if
 * there is no such file. */
bool file_start_sync(const char *path);
ff_status file_remove(const char *path, ff_error *error);

/* Renames the file, if it is there, to the first free name like history.1.old.csv. */
ff_status file_set_aside(const char *path, ff_path *aside, ff_error *error);

/* Renames the draft of `path` to it if `status` is FF_OK; otherwise removes the draft and returns that. */
ff_status file_publish(const char *path, ff_status status, ff_error *error);

typedef ff_status (*ff_printer)(const void *subject, FILE *stream, ff_error *error);

ff_status file_print_draft(const char *path, ff_printer print, const void *subject, ff_error *error);

/* Prints the draft, then publishes it. */
ff_status file_print(const char *path, ff_printer print, const void *subject, ff_error *error);

typedef FF_LIST(int64_t) ff_steps;

/* The steps for which path_of_step exists, ascending. */
ff_status file_list_steps(const char *folder, const char *series, const char *suffix, ff_steps *steps,
                          ff_error *error);
