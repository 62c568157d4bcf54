/* The little of HDF5 that results need. Only one thread at a time may be in here.
 *
 * A file remembers its first failure, which hdf_close returns; the calls in between then do nothing. */
#pragma once

#include "app/results/files.h"

enum { FF_FORMAT_VERSION = 2, FF_SLAB_ROWS = 1 << 16 };

typedef enum { FF_FLOAT64, FF_FLOAT32, FF_INT32, FF_INT64 } ff_number_type;

/* A dataset of `rows` numbers, or of `rows` by `width`. */
/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there are few */
typedef struct {
    char name[64];
    ff_number_type type; /* in the file; in memory FF_FLOAT32 is double */
    int64_t rows;
    int width;
} ff_array;

/* Gives a writer its arrays in order, in slabs of at most FF_SLAB_ROWS rows, so that none need be whole in
 * memory. A slab stays valid until the next call. */
typedef struct {
    ff_status (*next)(void *context, const ff_array *array, int64_t rows, const void **slab, ff_error *error);
    void *context;
} ff_slabs;

/* Slabs of arrays that follow each other in memory. `cursor` moves along them. */
ff_slabs slabs_in_memory(const void **cursor);

/* The bytes of that many rows in memory. */
size_t array_bytes(const ff_array *array, int64_t rows);

/* The rows of the slab that starts at row `first`. */
int64_t slab_rows(const ff_array *array, int64_t first);

typedef struct {
    int64_t id;
    ff_path path;
    bool writing;
    ff_status status;
    ff_error *error;
} ff_hdf;

/* Starts a draft, which hdf_close publishes. An attribute that is put again gets the new value. */
void hdf_create(ff_hdf *file, const char *path, ff_error *error);
void hdf_put_integer(ff_hdf *file, const char *name, int64_t value);
void hdf_put_numbers(ff_hdf *file, const char *name, const double *values, int count);
void hdf_put_text(ff_hdf *file, const char *name, const char *text);
void hdf_put_array(ff_hdf *file, const ff_array *array, ff_slabs slabs);

/* Sets aside room for an array, and returns where it starts in the file. */
int64_t hdf_reserve_array(ff_hdf *file, const ff_array *array);

/* Makes the draft a whole file as it stands, and keeps it open. */
ff_status hdf_flush(ff_hdf *file);

/* Closes a draft without publishing or removing it. */
void hdf_abandon(ff_hdf *file);

/* Refuses a file that is damaged, foreign or of a newer format, as FF_BAD_INPUT. */
void hdf_open(ff_hdf *file, const char *path, ff_error *error);
bool hdf_has_attribute(const ff_hdf *file, const char *name);
int64_t hdf_get_integer(ff_hdf *file, const char *name);
void hdf_get_numbers(ff_hdf *file, const char *name, double *values, int count);
void hdf_get_text(ff_hdf *file, const char *name, char *text, size_t size);

/* Of any length, to release with free(); NULL after a failure. */
char *hdf_copy_text(ff_hdf *file, const char *name);

/* Describes the datasets in the order of their names; returns how many there are. */
int hdf_list_arrays(ff_hdf *file, ff_array *arrays, int most);

/* Fails unless the dataset has the array's shape. */
void hdf_get_array(ff_hdf *file, const ff_array *array, void *values);

/* Reads one array, slab by slab, into the caller's room. */
typedef struct {
    ff_hdf *file;
    void *room;
    int64_t done;
} ff_hdf_reader;

ff_slabs slabs_in_file(ff_hdf_reader *reader);

/* Leaves it to the caller to publish the draft, or to remove it. */
ff_status hdf_close_draft(ff_hdf *file);
ff_status hdf_close(ff_hdf *file);
