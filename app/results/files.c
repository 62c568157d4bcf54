#include "app/results/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define STEP_NAME "%08" PRId64 "%s"

ff_path path_format(const char *format, ...)
{
    ff_path path;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path.text, sizeof path.text, format, arguments);
    va_end(arguments);
    return path;
}

ff_path path_in(const char *folder, const char *name)
{
    size_t length = strlen(folder);
    return path_format("%s%s%s", folder, length > 0 && folder[length - 1] != '/' ? "/" : "", name);
}

ff_path path_of_step(const char *folder, const char *series, int64_t step, const char *suffix)
{
    return path_format("%s/" STEP_NAME, path_in(folder, series).text, step, suffix);
}

ff_path path_of_frame(const char *folder, int64_t step)
{
    return path_of_step(folder, FF_FRAMES_FOLDER, step, FF_FRAME_SUFFIX);
}

ff_path path_of_frame_file(const char *folder, ff_frame_kind kind, int64_t step)
{
    return kind == FF_OF_CELLS ? path_of_frame(folder, step)
                               : path_of_step(folder, FF_SURFACES_FOLDER, step, FF_FRAME_SUFFIX);
}

ff_path path_of_draft(const char *path)
{
    return path_format("%s" FF_DRAFT_SUFFIX, path);
}

ff_status file_failure(const char *verb, const char *path, ff_error *error)
{
    ff_error_set(error, "cannot %s %.1500s: %s", verb, path, strerror(errno));
    return FF_SYSTEM_FAILED;
}

bool file_exists(const char *path)
{
    struct stat facts;
    return lstat(path, &facts) == 0;
}

static bool make_folder(const char *path)
{
    struct stat facts;
    if (mkdir(path, 0777) == 0)
        return true;
    int cause = errno;
    bool found = stat(path, &facts) == 0;
    errno = found ? ENOTDIR : cause;
    return found && S_ISDIR(facts.st_mode);
}

ff_status file_make_folders(const char *path, ff_error *error)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/'))
        if (slash > path && !make_folder(path_format("%.*s", (int)(slash - path), path).text))
            return file_failure("make the folder", path, error);
    return make_folder(path) ? FF_OK : file_failure("make the folder", path, error);
}

ff_status file_write_at(int descriptor, const char *path, const void *bytes, size_t size, int64_t offset,
                        ff_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(descriptor, (const char *)bytes + done, size - done, offset + (off_t)done);
        if (written < 0 && errno != EINTR)
            return file_failure("write", path, error);
        done += written > 0 ? (size_t)written : 0;
    }
    return FF_OK;
}

bool file_can_skip(const void *bytes, size_t size)
{
    const char *first = bytes;
    return size >= 1 << 18 && *first == 0 && memcmp(first, first + 1, size - 1) == 0;
}

void file_reserve(int descriptor, int64_t size)
{
    if (size >= 1 << 20)
        (void)!fallocate(descriptor, 0, 0, size);
}

ff_status file_sync(const char *path, ff_error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return errno == ENOENT ? FF_OK : file_failure("sync", path, error);
    /* Some network file systems have no sync for a folder. */
    ff_status status = fsync(descriptor) == 0 || errno == EINVAL ? FF_OK : file_failure("sync", path, error);
    close(descriptor);
    return status;
}

bool file_start_sync(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    close(descriptor);
    return true;
}

ff_status file_remove(const char *path, ff_error *error)
{
    return unlink(path) == 0 || errno == ENOENT ? FF_OK : file_failure("remove", path, error);
}

ff_status file_set_aside(const char *path, ff_path *aside, ff_error *error)
{
    const char *suffix = strrchr(path, '.');
    for (int copy = 1; file_exists(path); copy++) {
        *aside = path_format("%.*s.%d.old%s", (int)(suffix - path), path, copy, suffix);
        if (!file_exists(aside->text) && rename(path, aside->text) != 0)
            return file_failure("move", path, error);
    }
    return FF_OK;
}

ff_status file_publish(const char *path, ff_status status, ff_error *error)
{
    ff_path draft = path_of_draft(path);
    if (status == FF_OK && rename(draft.text, path) != 0)
        status = file_failure("write", path, error);
    if (status != FF_OK)
        unlink(draft.text);
    return status;
}

ff_status file_print_draft(const char *path, ff_printer print, const void *subject, ff_error *error)
{
    FILE *stream = fopen(path_of_draft(path).text, "we");
    if (!stream)
        return file_failure("write", path, error);
    ff_status status = print(subject, stream, error);
    bool failed = ferror(stream);
    if ((fclose(stream) != 0 || failed) && status == FF_OK)
        status = file_failure("write", path, error);
    return status;
}

ff_status file_print(const char *path, ff_printer print, const void *subject, ff_error *error)
{
    return file_publish(path, file_print_draft(path, print, subject, error), error);
}

/* The step that a file is named after, or -1. */
static int64_t step_of_name(const char *name, const char *suffix)
{
    int64_t step = strtoll(name, NULL, 10);
    return step >= 0 && strcmp(name, path_format(STEP_NAME, step, suffix).text) == 0 ? step : -1;
}

static int compare_steps(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static ff_status collect_steps(DIR *listing, const char *suffix, ff_steps *steps, ff_error *error)
{
    for (struct dirent *entry; (entry = readdir(listing));) {
        int64_t step = step_of_name(entry->d_name, suffix);
        if (step >= 0)
            FF_TRY(FF_APPEND(*steps, step, error));
    }
    if (steps->count > 0)
        qsort(steps->items, steps->count, sizeof steps->items[0], compare_steps);
    return FF_OK;
}

ff_status file_list_steps(const char *folder, const char *series, const char *suffix, ff_steps *steps,
                          ff_error *error)
{
    *steps = (ff_steps){0};
    ff_path path = path_in(folder, series);
    DIR *listing = opendir(path.text);
    if (!listing)
        return errno == ENOENT || errno == ENOTDIR ? FF_OK : file_failure("list", path.text, error);
    ff_status status = collect_steps(listing, suffix, steps, error);
    closedir(listing);
    return status;
}
