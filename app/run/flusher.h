/* A thread that sends large files to the disk while they are written, so that the next checkpoint has less to
 * wait for. It promises nothing and holds nobody up: the checkpoint syncs them, and hears of any failure. */
#pragma once

#include "app/results/files.h"

typedef struct ff_flusher ff_flusher;

ff_status flusher_create(ff_flusher **created, ff_error *error);

/* Of a file that is about to be drafted and then published, with about so many bytes. Both take NULL. */
void flusher_follow(ff_flusher *flusher, const char *path, double bytes);
void flusher_destroy(ff_flusher *flusher);
