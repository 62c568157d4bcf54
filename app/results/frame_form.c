#include "app/results/frame_form.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "arrays go into the file as they are in memory");

/* What lies before, between and after the arrays. */
struct ff_frame_records {
    int64_t file_size;
    int count;
    struct {
        int64_t offset;
        size_t size;
    } parts[FF_MAX_FIELDS + 1];
    char bytes[];
};

struct ff_frame_form {
    const char *folder;
    ff_path draft;
    ff_frame frame;
    ff_hdf file;
    int descriptor; /* reads the same file */
    int64_t array_offset[FF_MAX_FIELDS];
};

static int64_t bytes_in_file(const ff_array *array, int64_t rows)
{
    return (int64_t)array_bytes(array, rows) / (array->type == FF_FLOAT32 ? 2 : 1);
}

/* Returns their size. HDF5 need not place the arrays in the order given. */
static size_t find_records(const ff_frame_form *form, ff_frame_records *records)
{
    const int64_t file_size = records->file_size;
    size_t size = 0;
    for (int64_t start = 0; start < file_size; records->count++) {
        int64_t end = file_size, next_start = file_size;
        for (int i = 0; i < form->frame.field_count; i++) {
            const ff_array *field = &form->frame.fields[i];
            if (form->array_offset[i] >= start && form->array_offset[i] < end) {
                end = form->array_offset[i];
                next_start = end + bytes_in_file(field, field->rows);
            }
        }
        records->parts[records->count].offset = start;
        size += records->parts[records->count].size = (size_t)(end - start);
        start = next_start;
    }
    return size;
}

static void put_moment(ff_hdf *file, int64_t step, double time)
{
    hdf_put_integer(file, "step", step);
    hdf_put_numbers(file, "time", &time, 1);
}

/* The first flush leaves spare room that the next gives back. With it done here, all frames are laid out
 * alike. */
static ff_status lay_out(ff_frame_form *form, const char *draft, ff_error *error)
{
    put_moment(&form->file, 0, 0);
    if (form->frame.kind == FF_OF_SURFACES)
        hdf_put_integer(&form->file, FF_FACE_CHECKSUM, form->frame.face_checksum);
    for (int i = 0; i < form->frame.field_count; i++)
        form->array_offset[i] = hdf_reserve_array(&form->file, &form->frame.fields[i]);
    FF_TRY(hdf_flush(&form->file));
    form->descriptor = open(draft, O_RDONLY | O_CLOEXEC);
    return form->descriptor >= 0 ? FF_OK : file_failure("read", draft, error);
}

/* Its file keeps its name for as long as it is open, since some file systems, such as WSL's drives, lose an
 * open file with its name. The next run takes over one that a killed run has left. */
ff_status frame_form_create(const char *folder, const ff_frame *frame, ff_frame_form **created,
                            ff_error *error)
{
    FF_TRY(FF_NEW(*created, 1, error));
    ff_frame_form *form = *created;
    ff_path path = path_in(folder, frame->kind == FF_OF_CELLS ? ".frame" : ".surfaces");
    *form = (ff_frame_form){
        .folder = folder, .draft = path_of_draft(path.text), .frame = *frame, .descriptor = -1};
    hdf_create(&form->file, path.text, error);
    form->file.path = path_of_frame_file(folder, frame->kind, 0); /* for messages */
    return lay_out(form, form->draft.text, error);
}

void frame_form_destroy(ff_frame_form *form)
{
    if (!form)
        return;
    hdf_abandon(&form->file);
    if (form->descriptor >= 0)
        close(form->descriptor);
    unlink(form->draft.text);
    free(form);
}

static ff_status copy_records(const ff_frame_form *form, ff_frame_records **copy, ff_error *error)
{
    ff_frame_records found = {.file_size = lseek(form->descriptor, 0, SEEK_END)};
    if (found.file_size < 0)
        return file_failure("write", form->file.path.text, error);
    if (!(*copy = ff_allocate(1, sizeof found + find_records(form, &found), error)))
        return FF_SYSTEM_FAILED;
    **copy = found;
    char *next = (*copy)->bytes;
    for (int i = 0; i < found.count; next += found.parts[i++].size) {
        errno = EIO; /* stands for a short read */
        if (pread(form->descriptor, next, found.parts[i].size, found.parts[i].offset) !=
            (ssize_t)found.parts[i].size)
            return file_failure("write", form->file.path.text, error);
    }
    return FF_OK;
}

/* The copy keeps the flag of a file that is open for writing, which readers of the 1.8 format ignore (HDF5
 * File Format Specification 3.0, superblock version 2). */
ff_status frame_form_fill(ff_frame_form *form, ff_frame_head *head, ff_error *error)
{
    form->file.path = path_of_frame_file(form->folder, form->frame.kind, head->step); /* for messages */
    form->file.error = error;
    put_moment(&form->file, head->step, head->time);
    FF_TRY(hdf_flush(&form->file));
    return copy_records(form, &head->records, error);
}

typedef struct {
    ff_path path;
    int descriptor;
    float *singles; /* room for a slab, if the file holds those */
} frame_draft;

static ff_status put_records(const ff_frame_records *records, const frame_draft *draft, ff_error *error)
{
    const char *next = records->bytes;
    for (int i = 0; i < records->count; next += records->parts[i++].size)
        FF_TRY(file_write_at(draft->descriptor, draft->path.text, next, records->parts[i].size,
                             records->parts[i].offset, error));
    return FF_OK;
}

static ff_status put_array(const ff_array *array, int64_t offset, ff_slabs slabs, frame_draft *draft,
                           ff_error *error)
{
    const bool single = array->type == FF_FLOAT32;
    if (single && !draft->singles)
        FF_TRY(FF_NEW(draft->singles, 3 * slab_rows(array, 0), error));
    for (int64_t first = 0; first < array->rows; first += FF_SLAB_ROWS) {
        int64_t rows = slab_rows(array, first);
        const void *slab;
        FF_TRY(slabs.next(slabs.context, array, rows, &slab, error));
        if (single) {
            for (int64_t i = 0; i < rows * array->width; i++)
                draft->singles[i] = (float)((const double *)slab)[i];
            slab = draft->singles;
        }
        size_t size = (size_t)bytes_in_file(array, rows);
        if (!file_can_skip(slab, size))
            FF_TRY(file_write_at(draft->descriptor, draft->path.text, slab, size,
                                 offset + bytes_in_file(array, first), error));
    }
    return FF_OK;
}

ff_status frame_form_draft(const ff_frame_form *form, const ff_frame_head *head, ff_slabs slabs,
                           ff_error *error)
{
    frame_draft draft = {.path = path_of_frame_file(form->folder, form->frame.kind, head->step)};
    draft.descriptor =
        open(path_of_draft(draft.path.text).text, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    if (draft.descriptor < 0)
        return file_failure("write", draft.path.text, error);
    file_reserve(draft.descriptor, head->records->file_size);
    ff_status status = put_records(head->records, &draft, error);
    for (int i = 0; status == FF_OK && i < form->frame.field_count; i++)
        status = put_array(&form->frame.fields[i], form->array_offset[i], slabs, &draft, error);
    if (close(draft.descriptor) != 0 && status == FF_OK)
        status = file_failure("write", draft.path.text, error);
    free(draft.singles);
    return status;
}
