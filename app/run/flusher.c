#include "app/run/flusher.h"

#include <stdatomic.h>
#include <sys/stat.h>
#include <time.h>

#include "app/run/queue.h"

enum { LEAST_BYTES = 16 << 20, MOST_WAITING = 4, PAUSE_NANOSECONDS = 5000000 };

typedef struct {
    ff_path path;
    ino_t replaced; /* what has the name until the draft takes it */
    const atomic_bool *stopping;
} followed;

struct ff_flusher {
    ff_queue *queue;
    atomic_bool stopping;
    followed files[MOST_WAITING];
};

ff_status flusher_create(ff_flusher **created, ff_error *error)
{
    FF_TRY(FF_NEW(*created, 1, error));
    return queue_create(1, &(*created)->queue, error);
}

static ino_t inode_of(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 ? facts.st_ino : 0;
}

static ff_status follow(void *subject, ff_status status, ff_error *error)
{
    (void)error;
    const followed *file = subject;
    while (!*file->stopping && (file_start_sync(path_of_draft(file->path.text).text) ||
                                inode_of(file->path.text) == file->replaced))
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    file_start_sync(file->path.text);
    return status;
}

void flusher_follow(ff_flusher *flusher, const char *path, double bytes)
{
    if (!flusher || bytes < LEAST_BYTES ||
        queue_added(flusher->queue) - queue_finished(flusher->queue) == MOST_WAITING)
        return;
    followed *file = &flusher->files[queue_added(flusher->queue) % MOST_WAITING];
    *file = (followed){path_format("%s", path), inode_of(path), &flusher->stopping};
    queue_add(flusher->queue, (ff_queue_job){NULL, follow, file});
}

void flusher_destroy(ff_flusher *flusher)
{
    if (!flusher)
        return;
    flusher->stopping = true;
    queue_destroy(flusher->queue);
    free(flusher);
}
