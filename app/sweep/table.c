#include "app/sweep/table.h"

#include "app/results/csv.h"
#include "app/sweep/study.h"
#include "app/text/json.h"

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

/* Earlier cases that this sweep no longer lists come first. */
ff_status table_print_study(const void *subject, FILE *stream, ff_error *error)
{
    json_auto_t *columns = json_object();
    table self = {subject, stream, columns, false};
    FF_EACH_POINT (point, *study_rows(self.study)) {
        self.has_names |= point->name != NULL;
        if (point->row && json_object_update_missing(columns, point->row) != 0)
            return FF_FAIL(error, FF_SYSTEM_FAILED, "out of memory for the sweep's table");
    }
    print_headings(&self);
    for (int listed = 0; listed < 2; listed++)
        FF_EACH_POINT (point, *study_rows(self.study))
            if (point->is_listed == listed)
                print_row(&self, point);
    return FF_OK;
}
