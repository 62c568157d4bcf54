#include "app/sweep/journal.h"

#include <errno.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "app/results/files.h"
#include "app/results/share.h"
#include "app/text/json.h"

#define FIRST_WORDS "{\"faceflux_sweep\":"

enum { VERSION = 1 };

/* A last line that a crash cut short does not count. */
static ff_status lock_and_read(ff_journal *journal, const char *folder, ff_error *error)
{
    struct stat facts;
    FF_TRY(file_make_folders(folder, error));
    FILE *stream = fopen(journal->path, "a+e");
    if (!stream)
        return file_failure("write", journal->path, error);
    if (flock(fileno(stream), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        fclose(stream);
        return FF_FAIL(error, FF_BAD_INPUT,
                       "%s is in use by another sweep; wait for it, or choose another --output", folder);
    }
    journal->stream = stream;
    if (fstat(fileno(stream), &facts) != 0)
        return file_failure("read", journal->path, error);
    size_t size = (size_t)facts.st_size;
    FF_TRY(FF_NEW(journal->old.bytes, size + 1, error));
    rewind(stream);
    if (fread(journal->old.bytes, 1, size, stream) != size)
        return file_failure("read", journal->path, error);
    if (size > 0 && strncmp(journal->old.bytes, FIRST_WORDS, strlen(FIRST_WORDS)) != 0)
        return FF_FAIL(error, FF_BAD_INPUT,
                       "faceflux did not write %s, so not even --overwrite replaces it; move it, or choose "
                       "another --output",
                       journal->path);
    const char *last = strrchr(journal->old.bytes, '\n');
    journal->old.size = last ? (size_t)(last + 1 - journal->old.bytes) : 0;
    journal->old.bytes[journal->old.size] = '\0';
    return FF_OK;
}

ff_status journal_open(ff_journal *journal, ff_study *study, const char *folder, const ff_ranks *ranks,
                       ff_error *error)
{
    ff_text *old = &journal->old;
    journal->ranks = ranks;
    FF_TRY(FF_ON_ALL(
        ranks, arena_print(&study->arena, &journal->path, error, "%s", path_in(folder, FF_JOURNAL_FILE).text),
        error));
    FF_TRY(FF_ON_FIRST(ranks, lock_and_read(journal, folder, error), error));
    ranks_broadcast(ranks, 0, &old->size, sizeof old->size);
    FF_TRY(FF_ON_ALL(ranks, old->bytes ? FF_OK : FF_NEW(old->bytes, old->size + 1, error), error));
    ranks_broadcast(ranks, 0, old->bytes, old->size);
    return FF_OK;
}

void journal_close(ff_journal *journal)
{
    struct stat facts;
    if (journal->stream && fstat(fileno(journal->stream), &facts) == 0 && facts.st_size == 0)
        unlink(journal->path);
    if (journal->stream)
        fclose(journal->stream);
    text_destroy(&journal->old);
}

/* NULL if it is damaged. */
static json_t *next_line(const char **cursor)
{
    const char *line = *cursor;
    *cursor = strchr(line, '\n') + 1;
    return json_loadb(line, (size_t)(*cursor - line), 0, NULL);
}

/* --overwrite clears what is named here, so no name may lead out of the sweep's folder. */
static bool is_folder_name(const char *name)
{
    return name && *name && *name != '.' && !strchr(name, '/');
}

void journal_list_folders(const ff_journal *journal, json_t *folders)
{
    for (const char *cursor = journal->old.bytes; *cursor;) {
        json_auto_t *line = next_line(&cursor);
        const char *folder = json_string_value(json_object_get(line, "folder"));
        if (is_folder_name(folder) && !json_is_true(json_object_get(line, "is_goal")))
            json_object_set_new(folders, folder, json_true());
    }
}

static json_t *text_or_null(const char *text)
{
    return text ? json_of_text(text) : json_null();
}

static json_t *heading_of(const ff_study *study)
{
    json_t *keys = json_object();
    for (int key = 0; key < study_key_count(study); key++)
        json_object_set_new(
            keys, study->keys.items[key],
            json_string(study->column && key == study_key_count(study) - 1 ? "adjusted" : "varied"));
    return json_pack("{si so so sf}", "faceflux_sweep", VERSION, "keys", keys, "target",
                     text_or_null(study->column), "tolerance", study->tolerance);
}

static ff_status recall_text(ff_study *study, const json_t *object, const char *key, const char **text,
                             ff_error *error)
{
    const char *found = json_string_value(json_object_get(object, key));
    *text = NULL;
    return found ? arena_print(&study->arena, text, error, "%s", found) : FF_OK;
}

static ff_status recall_sample(const json_t *bits, ff_point *point, ff_error *error)
{
    free(point->sample);
    point->sample = NULL;
    FF_TRY(json_array_size(bits) == FF_SAMPLE_SIZE ? FF_NEW(point->sample, FF_SAMPLE_SIZE, error) : FF_OK);
    for (size_t i = 0; point->sample && i < FF_SAMPLE_SIZE; i++)
        memcpy(point->sample + i, &(int32_t){(int32_t)json_integer_value(json_array_get(bits, i))},
               sizeof(float));
    return FF_OK;
}

static ff_status recall_point(ff_study *study, json_t *line, json_t *stamps, ff_error *error)
{
    const char *status = "", *folder = NULL, **values;
    int is_goal = 0, cold = 0, warm = 0, failure = 0, standing = 0;
    json_t *stamp = NULL, *row = json_object_get(line, "row");
    ff_point *point;
    bool is_sound = json_unpack(line, "{ss ss sb sb sb si so}", "folder", &folder, "status", &status,
                                "is_goal", &is_goal, "has_run_cold", &cold, "has_failed_warm", &warm,
                                "failure", &failure, "stamp", &stamp) == 0;
    while (standing < FF_STANDINGS && strcmp(status, ff_standing_names[standing]) != 0)
        standing++;
    FF_TRY(ARENA_NEW(&study->arena, values, study->keys.count, error));
    for (int key = 0; key < study_key_count(study); key++) {
        FF_TRY(
            recall_text(study, json_object_get(line, "values"), study->keys.items[key], values + key, error));
        is_sound &= values[key] != NULL;
    }
    if (!is_sound || standing == FF_STANDINGS || !is_folder_name(folder))
        return FF_FAIL(error, FF_BAD_INPUT, "this line is damaged; --overwrite starts the sweep again");
    FF_TRY(study_point(study, values, is_goal, &point, error));
    FF_TRY(point->is_listed ? FF_OK : recall_text(study, line, "name", &point->name, error));
    FF_TRY(recall_text(study, line, "folder", &point->folder, error));
    FF_TRY(recall_text(study, line, "from", &point->from, error));
    for (size_t term = 0; term < FF_TREND_TERMS; term++) {
        const json_t *entry = json_array_get(json_object_get(line, "trend"), term);
        FF_TRY(recall_text(study, entry, "folder", &point->trend.folders[term], error));
        point->trend.shares[term] = json_number_value(json_object_get(entry, "share"));
    }
    FF_TRY(recall_text(study, line, "partner", &point->partner, error));
    FF_TRY(recall_text(study, line, "message", &point->message, error));
    study_keep_folder(study, folder);
    json_object_set(stamps, folder, stamp);
    json_decref(point->row);
    point->row = json_is_object(row) ? json_incref(row) : NULL;
    point->standing = (ff_standing)standing;
    point->failure = (ff_status)failure;
    point->has_run_cold = cold;
    point->has_failed_warm = warm;
    point->is_in_journal = true;
    return recall_sample(json_object_get(line, "sample"), point, error);
}

ff_status journal_recall(const ff_journal *journal, ff_study *study, json_t *stamps, ff_error *error)
{
    const char *cursor = journal->old.bytes;
    json_auto_t *found = next_line(&cursor);
    json_auto_t *wanted = heading_of(study);
    if (!json_equal(found, wanted))
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%.1000s:1: that sweep had other keys, or another target or tolerance: %.*s\n  To go on, give "
            "the same; or add --overwrite, or choose another --output",
            journal->path, (int)fmin((double)(cursor - journal->old.bytes - 1), 500), journal->old.bytes);
    for (int number = 2; *cursor; number++) {
        json_auto_t *line = next_line(&cursor);
        ff_status status = recall_point(study, line, stamps, error);
        if (status != FF_OK)
            return ff_error_prefix(error, "%s:%d: ", journal->path, number), status;
    }
    return FF_OK;
}

/* Takes the line. */
static ff_status append(const ff_journal *journal, json_t *line, ff_error *error)
{
    FILE *stream = journal->stream;
    bool is_written = json_dumpf(line, stream, JSON_COMPACT) == 0 && fputc('\n', stream) != EOF &&
                      fflush(stream) == 0 && (fsync(fileno(stream)) == 0 || errno == EINVAL);
    ff_status status = is_written ? FF_OK : file_failure("write", journal->path, error);
    json_decref(line);
    return status;
}

static ff_status cut_back(const ff_journal *journal, const ff_study *study, size_t size, ff_error *error)
{
    if (ftruncate(fileno(journal->stream), (off_t)size) != 0 || fseek(journal->stream, 0, SEEK_END) != 0)
        return file_failure("write", journal->path, error);
    return size > 0 ? FF_OK : append(journal, heading_of(study), error);
}

ff_status journal_begin(ff_journal *journal, const ff_study *study, bool keeps_old, ff_error *error)
{
    size_t size = keeps_old ? journal->old.size : 0;
    text_destroy(&journal->old);
    return FF_ON_FIRST(journal->ranks, cut_back(journal, study, size, error), error);
}

static json_t *line_of(const ff_study *study, const ff_point *point)
{
    json_t *values = json_object(), *bits = json_array();
    for (int key = 0; key < study_key_count(study); key++)
        json_object_set_new(values, study->keys.items[key], json_of_text(point->values[key]));
    for (int i = 0; point->sample && i < FF_SAMPLE_SIZE; i++) {
        int32_t word;
        memcpy(&word, point->sample + i, sizeof word);
        json_array_append_new(bits, json_integer(word));
    }
    return json_pack("{so ss so so sb so so so sb sb si so sO? sO? so}", "folder",
                     json_of_text(point->folder), "status", ff_standing_names[point->standing], "values",
                     values, "name", text_or_null(point->name), "is_goal", point->is_goal, "from",
                     text_or_null(point->from), "trend", trend_as_json(&point->trend), "partner",
                     text_or_null(point->partner), "has_run_cold", point->has_run_cold, "has_failed_warm",
                     point->has_failed_warm, "failure", (int)point->failure, "message",
                     text_or_null(point->message), "row", point->row, "stamp", point->stamp, "sample", bits);
}

ff_status journal_note(ff_journal *journal, const ff_study *study, ff_point *point, ff_error *error)
{
    point->is_in_journal = true;
    return FF_ON_FIRST(journal->ranks, append(journal, line_of(study, point), error), error);
}
