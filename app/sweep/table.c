#include "app/sweep/table.h"

#include "app/results/checksum.h"
#include "app/results/csv.h"
#include "app/text/json.h"

/* Of the table as it was written. */
#define CHECKSUM_FILE ".sweep.crc"

typedef struct {
    const ff_study *study;
    FILE *stream;
    json_t *columns; /* of all the histories, as keys */
    bool has_names;
} table;

static void put_text(const table *self, const char *text)
{
    csv_print_text(self->stream, text ? text : "");
    fputc(',', self->stream);
}

static void put_number(const table *self, double number)
{
    fprintf(self->stream, "%s,", isnan(number) ? "" : number_text(number).text);
}

static void print_headings(const table *self)
{
    const ff_study *study = self->study;
    const char *column;
    json_t *unused;
    if (self->has_names)
        put_text(self, "name");
    for (int key = 0; key < study_key_count(study); key++) {
        if (study->column && key == study_key_count(study) - 1)
            put_text(self, "target");
        put_text(self, study->keys.items[key]);
    }
    fputs("status,folder,", self->stream);
    json_object_foreach (self->columns, column, unused)
        put_text(self, column);
    fputs("message\n", self->stream);
}

static void print_row(const table *self, const ff_point *point)
{
    const ff_point *answer = study_answer(self->study, point);
    int last = study_key_count(self->study) - 1;
    const char *column;
    json_t *unused;
    if (self->has_names)
        put_text(self, point->name);
    for (int key = 0; key <= last; key++)
        if (isnan(point_number(point, key)))
            put_text(self, point->values[key]);
        else
            put_number(self, point_number(point, key));
    if (point->is_goal)
        put_number(self, answer ? point_number(answer, last) : NAN);
    put_text(self, ff_standing_names[point->standing == FF_STARTING ? FF_RUNNING : point->standing]);
    put_text(self, answer && point->standing != FF_PENDING ? answer->folder : NULL);
    json_object_foreach (self->columns, column, unused)
        put_number(self, point_result(point, column));
    ff_path message = path_format("%s", point->message ? point->message : "");
    for (char *c = message.text; (c = strchr(c, '\n'));)
        *c = ' ';
    csv_print_text(self->stream, message.text);
    fputc('\n', self->stream);
}

/* By their values, of which numbers come before words. */
static int compare_rows(const void *left, const void *right, void *study)
{
    const ff_point *a = *(const ff_point *const *)left, *b = *(const ff_point *const *)right;
    int order = 0;
    for (int key = 0; key < study_key_count(study) && order == 0; key++) {
        double x = point_number(a, key), y = point_number(b, key);
        order = isnan(x) && isnan(y)   ? strcmp(a->values[key], b->values[key])
                : isnan(x) || isnan(y) ? (isnan(x) ? 1 : -1)
                                       : compare_doubles(&x, &y);
    }
    return order;
}

/* The rows are as listed. If there are earlier ones besides, those with names come first, and those without
 * are sorted among the new. */
static ff_status print_study(const void *subject, FILE *stream, ff_error *error)
{
    json_auto_t *columns = json_object();
    table self = {subject, stream, columns, false};
    FF_SCOPED const ff_point **rows = NULL;
    size_t count = 0;
    FF_TRY(FF_NEW(rows, study_rows(self.study)->count, error));
    for (int listed = 0; listed < 2; listed++)
        FF_EACH_POINT (point, *study_rows(self.study)) {
            if (point->is_listed != listed)
                continue;
            rows[count++] = point;
            self.has_names |= point->name != NULL;
            if (point->row && json_object_update_missing(columns, point->row) != 0)
                return FF_FAIL(error, FF_SYSTEM_FAILED, "out of memory for the sweep's table");
        }
    if (count > 0 && !rows[0]->is_listed && !self.has_names)
        qsort_r((void *)rows, count, sizeof(ff_point *), compare_rows, (void *)self.study);
    print_headings(&self);
    for (size_t i = 0; i < count; i++)
        print_row(&self, rows[i]);
    return FF_OK;
}

/* 0 if there is no such file. */
static int64_t checksum_of(const char *path)
{
    char bytes[1 << 14];
    int64_t sum = 0;
    FILE *stream = fopen(path, "re");
    while (stream && !feof(stream) && !ferror(stream))
        sum = checksum_add(sum, bytes, fread(bytes, 1, sizeof bytes, stream));
    if (stream)
        fclose(stream);
    return sum;
}

static ff_status print_text(const void *text, FILE *stream, ff_error *error)
{
    (void)error;
    fputs(text, stream);
    return FF_OK;
}

/* The old checksum stays beside the new, so that a crash between the two files is not taken for an edit. */
ff_status table_write(const ff_study *study, const char *folder, ff_path *aside, ff_error *error)
{
    ff_path path = path_in(folder, FF_SWEEP_TABLE), record = path_in(folder, CHECKSUM_FILE);
    ff_path found = path_format("[%lld]", (long long)checksum_of(path.text));
    FF_SCOPED_BY(text_destroy) ff_text known = {0};
    if (text_load(record.text, sizeof found, &known, error) != FF_OK || !strstr(known.bytes, found.text))
        FF_TRY(file_set_aside(path.text, aside, error));
    FF_TRY(file_print_draft(path.text, print_study, study, error));
    ff_path both = path_format("%s[%lld]\n", *aside->text ? "" : found.text,
                               (long long)checksum_of(path_of_draft(path.text).text));
    return file_publish(path.text, file_print(record.text, print_text, both.text, error), error);
}
