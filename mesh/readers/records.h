/* Reading a long run of nodes or elements on several threads. Private to mesh/. */
#pragma once

#include "mesh/text/scanner.h"

enum { MAX_RECORD_BYTES = 64 };

/* Starts a line of the cache. What `keep` changes would stall every thread if it shared one with what `scan`
 * reads. */
#define RECORDS_KEPT_APART _Alignas(128)

/* A record is read in two steps. `scan` takes it from the file. It may run anywhere in the file and on any
 * thread, so it uses nothing that `keep` changes. `keep` gets the records in the file's order, one at a time,
 * with the file's own scanner at the end of each. */
typedef struct {
    size_t bytes; /* of a record in memory */
    ff_status (*scan)(const void *reader, ff_scanner *scanner, void *record);
    ff_status (*keep)(void *reader, const void *record);
} record_kind;

/* The result, and any message, is that of scanning and keeping each in turn. */
ff_status records_read(ff_scanner *scanner, int64_t count, const record_kind *kind, void *reader);
