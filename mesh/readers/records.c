/* Threads scan pieces of the file ahead of its reader, each from where it guesses that a record starts. The
 * reader takes a record from them only if that starts exactly where it has come to, and scans any other
 * itself. So a wrong guess or a fault in the file costs time, and changes nothing else. */
#include "mesh/readers/records.h"

#include <assert.h>
#include <omp.h>
#include <stdatomic.h>
#include <stddef.h>
#include <string.h>

/* A piece has about so many records, and room for more since they differ in length. */
enum { PIECE_RECORDS = 4096, MOST_RECORDS = 2 * PIECE_RECORDS, FEWEST_PIECES = 4 };

/* A few keep the reader busy. Each waits for the one before it, so with all cores taken, any other thread of
 * the process would hold them all up. */
enum { MOST_THREADS = 6 };

typedef struct {
    ff_scanner *scanner;
    const record_kind *kind;
    void *reader;
    int64_t left;
    ff_status status;
} reading;

typedef struct {
    int count;
    const char *starts[MOST_RECORDS + 1];
    _Alignas(max_align_t) char records[MOST_RECORDS * MAX_RECORD_BYTES];
} piece;

static bool is_over(const reading *run)
{
    return run->left == 0 || run->status != FF_OK;
}

static void read_one(reading *run)
{
    _Alignas(max_align_t) char record[MAX_RECORD_BYTES];
    run->left--;
    run->status = run->kind->scan(run->reader, run->scanner, record);
    if (run->status == FF_OK)
        run->status = run->kind->keep(run->reader, record);
}

/* In text, one record leaves the next at the end of a line. In a binary file, they are mostly of one size. */
static void scan_piece(const reading *run, const ff_scanner *file, const char *from, const char *to,
                       piece *ahead)
{
    const char *start = file->is_binary ? from : memchr(from, '\n', (size_t)(to - from));
    if (!start)
        return;
    /* A message is thrown away, so it must not count the lines of the whole file. */
    ff_text rest = {(char *)start, (size_t)(file->text->bytes + file->text->size - start)};
    ff_error unheard;
    ff_scanner scanner = {file->name, &rest, start, &unheard, file->is_binary, false};
    const record_kind kind = *run->kind;
    const void *reader = run->reader;
    ahead->starts[0] = start;
    while (ahead->count < MOST_RECORDS && scanner.at < to &&
           kind.scan(reader, &scanner, ahead->records + (size_t)ahead->count * kind.bytes) == FF_OK)
        ahead->starts[++ahead->count] = scanner.at;
}

static void keep_piece(reading *run, const piece *ahead, const char *to)
{
    ff_scanner *scanner = run->scanner;
    for (int next = 0; !is_over(run) && scanner->at < to;) {
        while (next < ahead->count && ahead->starts[next] < scanner->at)
            next++;
        if (next == ahead->count || ahead->starts[next] != scanner->at) {
            read_one(run);
            continue;
        }
        run->left--;
        scanner->at = ahead->starts[next + 1];
        run->status = run->kind->keep(run->reader, ahead->records + (size_t)next * run->kind->bytes);
    }
}

static ff_status read_pieces(reading *run, size_t pieces, size_t piece_bytes)
{
    const ff_scanner file = *run->scanner;
    int threads = omp_get_max_threads() < MOST_THREADS ? omp_get_max_threads() : MOST_THREADS;
    FF_SCOPED piece *of_thread = NULL;
    FF_TRY(FF_NEW(of_thread, threads, file.error));
    _Atomic(const char *) needed_from = file.at;
#pragma omp parallel for ordered schedule(dynamic) num_threads(threads)
    for (size_t i = 0; i < pieces; i++) {
        const char *from = file.at + i * piece_bytes, *to = from + piece_bytes;
        piece *ahead = &of_thread[omp_get_thread_num()];
        ahead->count = 0;
        if (to > needed_from)
            scan_piece(run, &file, from, to, ahead);
#pragma omp ordered
        {
            keep_piece(run, ahead, to);
            needed_from = is_over(run) ? file.at + pieces * piece_bytes : run->scanner->at;
        }
    }
    return run->status;
}

ff_status records_read(ff_scanner *scanner, int64_t count, const record_kind *kind, void *reader)
{
    assert(kind->bytes <= MAX_RECORD_BYTES);
    reading run = {scanner, kind, reader, count, FF_OK};
    while (!is_over(&run)) {
        const char *start = scanner->at;
        read_one(&run);
        if (is_over(&run) || run.left / PIECE_RECORDS < FEWEST_PIECES || omp_get_max_threads() == 1)
            continue;
        size_t piece_bytes = PIECE_RECORDS * (size_t)(scanner->at - start); /* if the others are as long */
        size_t wanted = (size_t)(run.left / PIECE_RECORDS), held = scanner_bytes_left(scanner) / piece_bytes;
        if (held >= FEWEST_PIECES)
            FF_TRY(read_pieces(&run, wanted < held ? wanted : held, piece_bytes));
    }
    return run.status;
}
