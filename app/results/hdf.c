#include "app/results/hdf.h"

#include <errno.h>
#include <hdf5.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

size_t array_bytes(const ff_array *array, int64_t rows)
{
    return (size_t)rows * (size_t)array->width * (array->type == FF_INT32 ? 4 : 8);
}

int64_t slab_rows(const ff_array *array, int64_t first)
{
    return array->rows - first < FF_SLAB_ROWS ? array->rows - first : FF_SLAB_ROWS;
}

static ff_status next_in_memory(void *context, const ff_array *array, int64_t rows, const void **slab,
                                ff_error *error)
{
    (void)error;
    const void **cursor = context;
    *slab = *cursor;
    *cursor = (const char *)*cursor + array_bytes(array, rows);
    return FF_OK;
}

ff_slabs slabs_in_memory(const void **cursor)
{
    return (ff_slabs){next_in_memory, (void *)cursor};
}

static hid_t type_in_file(ff_number_type type)
{
    const hid_t types[] = {H5T_IEEE_F64LE, H5T_IEEE_F32LE, H5T_STD_I32LE, H5T_STD_I64LE};
    return types[type];
}

static hid_t type_in_memory(ff_number_type type)
{
    const hid_t types[] = {H5T_NATIVE_DOUBLE, H5T_NATIVE_DOUBLE, H5T_NATIVE_INT32, H5T_NATIVE_INT64};
    return types[type];
}

/* Passes on what an HDF5 call returned, and keeps the first failure. HDF5 leaves the cause in errno. */
static hid_t checked(ff_hdf *file, const char *part, hid_t result)
{
    if (result < 0 && file->status == FF_OK) {
        if (file->writing && errno == 0)
            errno = EIO;
        file->status = file->writing || errno == ENOMEM
                           ? file_failure(file->writing ? "write" : "read", file->path.text, file->error)
                           : FF_FAIL(file->error, FF_BAD_INPUT,
                                     "%.1500s is damaged, or was not written by faceflux: cannot read its %s",
                                     file->path.text, part);
    }
    errno = 0;
    return result;
}

static void release(hid_t id)
{
    if (id >= 0)
        H5Idec_ref(id);
}

/* Returns the properties with which to reach the file. */
static hid_t begin(ff_hdf *file, const char *path, bool writing, ff_error *error)
{
    H5dont_atexit(); /* its clean-up at exit crashes after a failed write */
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL);
    *file = (ff_hdf){.id = -1, .path = path_format("%s", path), .writing = writing, .error = error};
    hid_t properties = H5Pcreate(H5P_FILE_ACCESS);
    /* The 1.8 format has checksums on its own records. Files never change, so they need no locks. */
    H5Pset_libver_bounds(properties, H5F_LIBVER_V18, H5F_LIBVER_V18);
    H5Pset_file_locking(properties, false, true);
    H5Pset_fapl_sec2(properties); /* one plain file, whatever the environment asks for */
    H5Pset_sieve_buf_size(properties, 0);
    errno = 0;
    return properties;
}

/* Without time stamps, equal results are equal files. */
static hid_t timeless(hid_t kind)
{
    hid_t properties = H5Pcreate(kind);
    H5Pset_obj_track_times(properties, false);
    return properties;
}

/* HDF5 crashes if it finds no memory for a file's cache, which takes half a megabyte. */
static bool has_memory(ff_error *error)
{
    void *trial = ff_allocate(2 << 20, 1, error);
    bool found = trial != NULL;
    free(trial);
    return found;
}

void hdf_create(ff_hdf *file, const char *path, ff_error *error)
{
    if (!has_memory(error)) {
        *file = (ff_hdf){-1, path_format("%s", path), true, FF_SYSTEM_FAILED, error};
        return;
    }
    hid_t reach = begin(file, path, true, error), creation = timeless(H5P_FILE_CREATE);
    file->id = checked(file, "header", H5Fcreate(path_of_draft(path).text, H5F_ACC_TRUNC, creation, reach));
    release(creation);
    release(reach);
    hdf_put_integer(file, "format_version", FF_FORMAT_VERSION);
}

static void put_attribute(ff_hdf *file, const char *name, hid_t stored, hid_t given, const void *values,
                          hsize_t count)
{
    if (file->status != FF_OK)
        return;
    hid_t space = count == 1 ? H5Screate(H5S_SCALAR) : H5Screate_simple(1, &count, NULL);
    hid_t attribute = checked(file, name,
                              H5Aexists(file->id, name) > 0
                                  ? H5Aopen(file->id, name, H5P_DEFAULT)
                                  : H5Acreate2(file->id, name, stored, space, H5P_DEFAULT, H5P_DEFAULT));
    checked(file, name, H5Awrite(attribute, given, values));
    checked(file, name, H5Aclose(attribute));
    release(space);
}

void hdf_put_integer(ff_hdf *file, const char *name, int64_t value)
{
    put_attribute(file, name, H5T_STD_I64LE, H5T_NATIVE_INT64, &value, 1);
}

void hdf_put_numbers(ff_hdf *file, const char *name, const double *values, int count)
{
    put_attribute(file, name, H5T_IEEE_F64LE, H5T_NATIVE_DOUBLE, values, (hsize_t)count);
}

static hid_t text_type(size_t size)
{
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, size);
    return type;
}

void hdf_put_text(ff_hdf *file, const char *name, const char *text)
{
    hid_t type = text_type(strlen(text) + 1);
    put_attribute(file, name, type, type, text, 1);
    release(type);
}

static hid_t space_of(const ff_array *array, int64_t rows)
{
    const hsize_t size[2] = {(hsize_t)rows, (hsize_t)array->width};
    return H5Screate_simple(array->width == 1 ? 1 : 2, size, NULL);
}

static hid_t space_of_slab(ff_hdf *file, const ff_array *array, int64_t first, int64_t rows)
{
    hid_t whole = space_of(array, array->rows);
    const hsize_t start[2] = {(hsize_t)first, 0}, size[2] = {(hsize_t)rows, (hsize_t)array->width};
    checked(file, array->name, H5Sselect_hyperslab(whole, H5S_SELECT_SET, start, NULL, size, NULL));
    return whole;
}

/* Without a `fill`, its room is set aside at once, and reads as zeros until it is written. With one, each
 * slab gets room only if it is written, and otherwise reads as that value. */
static hid_t create_dataset(ff_hdf *file, const ff_array *array, const double *fill)
{
    hid_t space = space_of(array, array->rows), creation = timeless(H5P_DATASET_CREATE);
    H5Pset_alloc_time(creation, fill ? H5D_ALLOC_TIME_INCR : H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(creation, fill ? H5D_FILL_TIME_IFSET : H5D_FILL_TIME_NEVER);
    if (fill) {
        H5Pset_chunk(creation, 1, &(hsize_t){FF_SLAB_ROWS});
        H5Pset_fill_value(creation, H5T_NATIVE_DOUBLE, fill);
    }
    hid_t dataset = checked(file, array->name,
                            H5Dcreate2(file->id, array->name, type_in_file(array->type), space, H5P_DEFAULT,
                                       creation, H5P_DEFAULT));
    release(creation);
    release(space);
    return dataset;
}

static void put_slab(ff_hdf *file, hid_t dataset, const ff_array *array, int64_t first, const void *slab)
{
    int64_t rows = slab_rows(array, first);
    hid_t part = space_of(array, rows), whole = space_of_slab(file, array, first, rows);
    checked(file, array->name,
            H5Dwrite(dataset, type_in_memory(array->type), part, whole, H5P_DEFAULT, slab));
    release(part);
    release(whole);
}

static bool repeats(const char *slab, size_t bytes, const void *value)
{
    return memcmp(slab, value, sizeof(double)) == 0 &&
           memcmp(slab, slab + sizeof(double), bytes - sizeof(double)) == 0;
}

/* Dry ground has long runs of one value. If an array begins with a whole slab of one, that is its fill. */
void hdf_put_array(ff_hdf *file, const ff_array *array, ff_slabs slabs)
{
    const void *slab = NULL;
    if (file->status == FF_OK && array->rows > 0)
        file->status = slabs.next(slabs.context, array, slab_rows(array, 0), &slab, file->error);
    if (file->status != FF_OK)
        return;
    size_t bytes = array_bytes(array, FF_SLAB_ROWS);
    bool has_fill = array->type == FF_FLOAT64 && array->width == 1 && array->rows > FF_SLAB_ROWS &&
                    repeats(slab, bytes, slab) && !file_can_skip(slab, bytes);
    double fill = has_fill ? *(const double *)slab : 0;
    hid_t dataset = create_dataset(file, array, has_fill ? &fill : NULL);
    for (int64_t first = 0; first < array->rows && file->status == FF_OK; first += FF_SLAB_ROWS) {
        bytes = array_bytes(array, slab_rows(array, first));
        if (first > 0)
            file->status = slabs.next(slabs.context, array, slab_rows(array, first), &slab, file->error);
        if (file->status == FF_OK && !(has_fill ? repeats(slab, bytes, &fill) : file_can_skip(slab, bytes)))
            put_slab(file, dataset, array, first, slab);
    }
    checked(file, array->name, H5Dclose(dataset));
}

int64_t hdf_reserve_array(ff_hdf *file, const ff_array *array)
{
    if (file->status != FF_OK)
        return -1;
    hid_t dataset = create_dataset(file, array, NULL);
    int64_t offset = checked(file, array->name, (int64_t)H5Dget_offset(dataset));
    checked(file, array->name, H5Dclose(dataset));
    return offset;
}

ff_status hdf_flush(ff_hdf *file)
{
    if (file->status == FF_OK)
        checked(file, "header", H5Fflush(file->id, H5F_SCOPE_LOCAL));
    return file->status;
}

void hdf_abandon(ff_hdf *file)
{
    release(file->id);
}

void hdf_open(ff_hdf *file, const char *path, ff_error *error)
{
    hid_t reach = begin(file, path, false, error);
    if (access(path, R_OK) == 0)
        file->id = checked(file, "header", H5Fopen(path, H5F_ACC_RDONLY, reach));
    else
        file->status = (file_failure("read", path, error), FF_BAD_INPUT);
    release(reach);
    int64_t version = hdf_get_integer(file, "format_version");
    if (file->status == FF_OK && version > FF_FORMAT_VERSION)
        file->status = FF_FAIL(error, FF_BAD_INPUT,
                               "%.1500s has format version %" PRId64
                               ", and this faceflux reads up to version %d: use a newer faceflux",
                               path, version, FF_FORMAT_VERSION);
}

static void get_attribute(ff_hdf *file, const char *name, hid_t wanted, void *values, int count)
{
    memset(values, 0, H5Tget_size(wanted) * (size_t)count);
    if (file->status != FF_OK)
        return;
    hid_t attribute = checked(file, name, H5Aopen(file->id, name, H5P_DEFAULT));
    hid_t space = H5Aget_space(attribute);
    bool fits = H5Sget_simple_extent_npoints(space) == count;
    checked(file, name, fits ? H5Aread(attribute, wanted, values) : -1);
    release(space);
    release(attribute);
}

bool hdf_has_attribute(const ff_hdf *file, const char *name)
{
    return file->status == FF_OK && H5Aexists(file->id, name) != 0; /* damage shows when it is read */
}

int64_t hdf_get_integer(ff_hdf *file, const char *name)
{
    int64_t value;
    get_attribute(file, name, H5T_NATIVE_INT64, &value, 1);
    return value;
}

void hdf_get_numbers(ff_hdf *file, const char *name, double *values, int count)
{
    get_attribute(file, name, H5T_NATIVE_DOUBLE, values, count);
}

void hdf_get_text(ff_hdf *file, const char *name, char *text, size_t size)
{
    hid_t type = text_type(size);
    get_attribute(file, name, type, text, 1);
    text[size - 1] = '\0';
    release(type);
}

char *hdf_copy_text(ff_hdf *file, const char *name)
{
    H5A_info_t facts = {0};
    char *text = NULL;
    if (file->status == FF_OK &&
        checked(file, name, H5Aget_info_by_name(file->id, ".", name, &facts, H5P_DEFAULT)) >= 0)
        file->status = FF_NEW(text, facts.data_size + 1, file->error);
    if (text)
        hdf_get_text(file, name, text, facts.data_size + 1);
    return text;
}

/* Fills in all but the name. */
static void describe(ff_hdf *file, hid_t dataset, ff_array *array)
{
    hid_t space = H5Dget_space(dataset), type = H5Dget_type(dataset);
    hsize_t size[H5S_MAX_RANK] = {0, 1};
    int rank = H5Sget_simple_extent_dims(space, size, NULL);
    bool plain = (rank == 1 || rank == 2) && size[0] <= INT64_MAX / 64 && size[1] <= 8;
    checked(file, array->name, plain ? 0 : -1);
    array->rows = (int64_t)size[0];
    array->width = (int)size[1];
    if (H5Tget_class(type) == H5T_FLOAT)
        array->type = H5Tget_size(type) == 4 ? FF_FLOAT32 : FF_FLOAT64;
    else
        array->type = H5Tget_size(type) == 4 ? FF_INT32 : FF_INT64;
    release(type);
    release(space);
}

int hdf_list_arrays(ff_hdf *file, ff_array *arrays, int most)
{
    H5G_info_t group = {0};
    if (file->status == FF_OK)
        checked(file, "datasets",
                H5Gget_info(file->id, &group) >= 0 && group.nlinks <= (hsize_t)most ? 0 : -1);
    for (hsize_t i = 0; i < group.nlinks && file->status == FF_OK; i++) {
        ff_array *array = &arrays[i];
        *array = (ff_array){0};
        checked(file, "datasets",
                H5Lget_name_by_idx(file->id, ".", H5_INDEX_NAME, H5_ITER_INC, i, array->name,
                                   sizeof array->name, H5P_DEFAULT));
        hid_t dataset = checked(file, array->name, H5Dopen2(file->id, array->name, H5P_DEFAULT));
        describe(file, dataset, array);
        release(dataset);
    }
    return file->status == FF_OK ? (int)group.nlinks : 0;
}

static void get_slab(ff_hdf *file, const ff_array *array, int64_t first, int64_t rows, void *values)
{
    if (file->status != FF_OK)
        return;
    hid_t dataset = checked(file, array->name, H5Dopen2(file->id, array->name, H5P_DEFAULT));
    ff_array found = *array;
    describe(file, dataset, &found);
    bool fits = file->status == FF_OK && found.rows == array->rows && found.width == array->width;
    hid_t part = space_of(array, rows), whole = space_of_slab(file, array, first, rows);
    checked(file, array->name,
            fits ? H5Dread(dataset, type_in_memory(array->type), part, whole, H5P_DEFAULT, values) : -1);
    release(part);
    release(whole);
    release(dataset);
}

void hdf_get_array(ff_hdf *file, const ff_array *array, void *values)
{
    get_slab(file, array, 0, array->rows, values);
}

static ff_status next_in_file(void *context, const ff_array *array, int64_t rows, const void **slab,
                              ff_error *error)
{
    (void)error;
    ff_hdf_reader *reader = context;
    get_slab(reader->file, array, reader->done, rows, reader->room);
    reader->done += rows;
    *slab = reader->room;
    return reader->file->status;
}

ff_slabs slabs_in_file(ff_hdf_reader *reader)
{
    return (ff_slabs){next_in_file, reader};
}

ff_status hdf_close_draft(ff_hdf *file)
{
    if (file->id >= 0)
        checked(file, "header", H5Fclose(file->id));
    return file->status;
}

ff_status hdf_close(ff_hdf *file)
{
    ff_status status = hdf_close_draft(file);
    return file->writing ? file_publish(file->path.text, status, file->error) : status;
}
