/* Reading a whole file. */
#include "mesh/text/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A large file is read by all threads, since most of the time goes into faulting its pages in. */
enum { PIECE_BYTES = 4 << 20 };

bool text_starts_with(const ff_text *text, const char *mark, size_t length)
{
    return text->size >= length && memcmp(text->bytes, mark, length) == 0;
}

static ff_status refuse_stand_ins(const char *path, const ff_text *text, ff_error *error)
{
    static const struct {
        const char *start;
        size_t length;
        const char *cause;
    } stand_ins[] = {
#define START(bytes) bytes, sizeof(bytes) - 1
        {START("version https://git-lfs"), "a Git LFS pointer, not the data; fetch that with `git lfs pull`"},
        {START("\x1f\x8b"), "compressed with gzip; unpack it first"},
        {START("\xfd\x37zXZ"), "compressed with xz; unpack it first"},
        {START("\x28\xb5\x2f\xfd"), "compressed with zstd; unpack it first"},
        {START("BZh91AY&SY"), "compressed with bzip2; unpack it first"},
        {START("PK\x03\x04"), "a zip archive or a spreadsheet workbook; unpack it, or save the sheet as CSV"},
        {START("\xd0\xcf\x11\xe0"), "an Office document; save it as CSV or plain text"},
        {START("\0\0\x27\x0a"), "a shapefile, which holds outlines"},
        {START("SQLite format 3"), "a GeoPackage or another database, which holds maps"},
#undef START
    };
    for (int i = 0; i < FF_LENGTH(stand_ins); i++)
        if (text_starts_with(text, stand_ins[i].start, stand_ins[i].length))
            return FF_FAIL(error, FF_BAD_INPUT, "%s: this file is %s", path, stand_ins[i].cause);
    return FF_OK;
}

/* Returns an errno. A file that shrinks meanwhile has no data. */
static int read_piece(int file, char *bytes, size_t start, size_t end)
{
    while (start < end) {
        ssize_t got = pread(file, bytes + start, end - start, (off_t)start);
        if (got > 0)
            start += (size_t)got;
        else if (got == 0 || errno != EINTR)
            return got == 0 ? ENODATA : errno;
    }
    return 0;
}

static ff_status read_open_file(int file, const char *path, size_t most_bytes, ff_text *text, ff_error *error)
{
    struct stat facts;
    if (fstat(file, &facts) != 0)
        return FF_FAIL(error, FF_SYSTEM_FAILED, "%s: cannot read it: %s", path, strerror(errno));
    if (!S_ISREG(facts.st_mode))
        return FF_FAIL(error, FF_BAD_INPUT, "%s: this is %s, not a file", path,
                       S_ISDIR(facts.st_mode) ? "a folder" : "a pipe or a device");
    size_t size = (size_t)facts.st_size;
    if (size > most_bytes)
        return FF_FAIL(error, FF_BAD_INPUT, "%s: the file has %zu bytes, over the limit of %zu", path, size,
                       most_bytes);
    FF_TRY(FF_NEW(text->bytes, size + 1, error));
    text->size = size;
    int fault = 0;
#pragma omp parallel for reduction(max : fault) if (size > 2 * (size_t)PIECE_BYTES)
    for (size_t start = 0; start < size; start += PIECE_BYTES) {
        int own =
            read_piece(file, text->bytes, start, size - start < PIECE_BYTES ? size : start + PIECE_BYTES);
        fault = own > fault ? own : fault;
    }
    if (fault)
        return FF_FAIL(error, FF_SYSTEM_FAILED, "%s: cannot read it: %s", path, strerror(fault));
    return refuse_stand_ins(path, text, error);
}

ff_status text_read_bytes(const char *path, size_t most_bytes, ff_text *text, ff_error *error)
{
    /* Without O_NONBLOCK, opening a pipe waits for a writer. */
    int file = open(path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
    if (file < 0)
        return FF_FAIL(error, FF_BAD_INPUT, "%s: cannot open it: %s", path, strerror(errno));
    ff_status status = read_open_file(file, path, most_bytes, text, error);
    close(file);
    return status;
}

ff_status text_load(const char *path, size_t most_bytes, ff_text *text, ff_error *error)
{
    FF_TRY(text_read_bytes(path, most_bytes, text, error));
    return text_decode(path, text, error);
}

ff_status text_duplicate(const char *start, size_t length, char **copy, ff_error *error)
{
    FF_TRY(FF_NEW(*copy, length + 1, error));
    memcpy(*copy, start, length);
    return FF_OK;
}

ff_status text_copy_bytes(const void *bytes, size_t size, ff_text *text, ff_error *error)
{
    FF_TRY(text_duplicate(bytes, size, &text->bytes, error));
    text->size = size;
    return FF_OK;
}

void text_destroy(ff_text *text)
{
    free(text->bytes);
    *text = (ff_text){0};
}

long text_line_of(const ff_text *text, const char *place)
{
    long line = 1;
    for (const char *c = text->bytes; c < place; c++)
        line += *c == '\n';
    return line;
}

ff_place_text place_text(const double at[3], int dimension)
{
    ff_place_text place;
    if (dimension == 2)
        snprintf(place.text, sizeof place.text, "(%.9g, %.9g)", at[0], at[1]);
    else
        snprintf(place.text, sizeof place.text, "(%.9g, %.9g, %.9g)", at[0], at[1], at[2]);
    return place;
}
