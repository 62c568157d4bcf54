#include "app/sweep/study.h"

#include <ctype.h>

#include "app/results/files.h"
#include "app/sweep/case_table.h"
#include "app/text/json.h"

enum { MAX_KEYS = 64, MAX_PART_BYTES = 40, MAX_FOLDER_BYTES = 160 };

const char *const ff_standing_names[FF_STANDINGS] = {"pending",  "starting",    "unfinished", "converged",
                                                     "finished", "unconverged", "missed",     "failed"};

double point_number(const ff_point *point, int key)
{
    double number;
    return text_to_number(point->values[key], &number) ? number + 0 : NAN;
}

double point_result(const ff_point *point, const char *column)
{
    const json_t *value = point ? json_object_get(point->row, column) : NULL;
    return json_is_number(value) ? json_number_value(value) : NAN;
}

const ff_point *study_answer(const ff_study *study, const ff_point *point)
{
    if (!point->is_goal)
        return point;
    FF_EACH_POINT (trial, study->cases)
        if (point_is_good(point) && point->partner && trial->folder &&
            strcmp(trial->folder, point->partner) == 0)
            return trial;
    return NULL;
}

char *study_identity(const ff_study *study, const ff_point *point, int but_key)
{
    json_t *parts = json_array();
    for (int key = 0; key < study_key_count(study); key++)
        if (key != but_key)
            json_array_append_new(parts, isnan(point_number(point, key))
                                             ? json_of_text(point->values[key])
                                             : json_real(point_number(point, key)));
    json_array_append_new(parts, json_boolean(point->is_goal && but_key < 0));
    char *identity = json_dumps(parts, JSON_COMPACT);
    json_decref(parts);
    return identity;
}

ff_point_words study_words(const ff_study *study, const ff_point *point)
{
    ff_point_words words = {""};
    for (int key = 0; key < study_key_count(study); key++) {
        size_t used = strlen(words.text);
        snprintf(words.text + used, sizeof words.text - used, "%s%s=%s", key ? ", " : "",
                 study_heading(study, point, key), point->values[key]);
    }
    return words;
}

static void release_point(void *subject)
{
    ff_point *point = subject;
    json_decref(point->stamp);
    json_decref(point->row);
    free(point->sample);
}

ff_status study_point(ff_study *study, const char *const *values, bool is_goal, ff_point **point,
                      ff_error *error)
{
    ff_points_of_study *list = is_goal ? &study->goals : &study->cases;
    FF_SCOPED char *identity =
        study_identity(study, &(ff_point){.values = (const char **)values, .is_goal = is_goal}, -1);
    const json_t *known = identity ? json_object_get(study->by_values, identity) : NULL;
    if (known) {
        *point = list->items[json_integer_value(known)];
        return FF_OK;
    }
    if (json_object_set_new(study->by_values, identity, json_integer((json_int_t)list->count)) != 0)
        return FF_FAIL(error, FF_SYSTEM_FAILED, "out of memory for the sweep's cases");
    FF_TRY(ARENA_OWN(&study->arena, *point, release_point, error));
    FF_TRY(ARENA_NEW(&study->arena, (*point)->values, study->keys.count, error));
    memcpy((void *)(*point)->values, (const void *)values, study->keys.count * sizeof *values);
    (*point)->is_goal = is_goal;
    return FF_APPEND(*list, *point, error);
}

/* Letters and digits of any script stay, and a run of other signs becomes one underscore. */
static void add_safely(char folder[MAX_FOLDER_BYTES], const char *text)
{
    size_t first = strlen(folder), end = first;
    for (const unsigned char *c = (const unsigned char *)text; *c && end + 1 < MAX_FOLDER_BYTES; c++) {
        if ((*c & 0xc0) != 0x80 && (end - first >= MAX_PART_BYTES || end + 8 >= MAX_FOLDER_BYTES))
            break;
        if (isalnum(*c) || *c >= 0x80 || (strchr("+-", *c) && end > 0) || (*c == '.' && end > first))
            folder[end++] = (char)*c;
        else if (end > first && folder[end - 1] != '_')
            folder[end++] = '_';
    }
    while (end > first && strchr("_.", folder[end - 1]))
        end--;
    folder[end] = '\0';
}

static void add_sign(char folder[MAX_FOLDER_BYTES], char sign)
{
    snprintf(folder + strlen(folder), MAX_FOLDER_BYTES - strlen(folder), "%c", sign);
}

static const char *last_word(const char *key)
{
    const char *dot = strrchr(key, '.');
    return dot && !isdigit((unsigned char)dot[1]) ? dot + 1 : key;
}

/* A key's last word stands for it, unless another has the same. */
static const char *short_heading(const ff_study *study, const ff_point *point, int key)
{
    const char *heading = study_heading(study, point, key);
    for (int other = 0; other < study_key_count(study); other++)
        if (other != key && strcmp(last_word(study_heading(study, point, other)), last_word(heading)) == 0)
            return heading;
    return last_word(heading);
}

/* Some file systems take capitals for small letters. */
static ff_path folded(const char *folder)
{
    ff_path name = path_format("%s", folder);
    for (char *c = name.text; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    return name;
}

void study_keep_folder(ff_study *study, const char *folder)
{
    json_object_set_new_nocheck(study->folders, folded(folder).text, json_true());
}

ff_status study_name_folder(ff_study *study, ff_point *point, ff_error *error)
{
    char folder[MAX_FOLDER_BYTES] = "";
    add_safely(folder, point->name ? point->name : "");
    for (int key = *folder ? study_key_count(study) - point->is_goal : 0; key < study_key_count(study);
         key++) {
        const char *value = point->values[key], *slash = strrchr(value, '/');
        if (strlen(folder) + 16 >= MAX_FOLDER_BYTES)
            break;
        if (*folder)
            add_sign(folder, '_');
        add_safely(folder, short_heading(study, point, key));
        add_sign(folder, '=');
        add_safely(folder, slash && isalpha((unsigned char)slash[1]) ? slash + 1 : value);
    }
    const char *lead = strncasecmp(folder, "sweep.", strlen("sweep.")) == 0 ? "case_" : "";
    ff_path name = path_format("%s%s", lead, folder);
    for (int copy = 2; json_object_get(study->folders, folded(name.text).text); copy++)
        name = path_format("%s%s_%d", lead, folder, copy);
    study_keep_folder(study, name.text);
    return arena_print(&study->arena, &point->folder, error, "%s", name.text);
}

/* The table, and then the lists, of which the last changes fastest. */
typedef struct {
    ff_case_table table;
    ff_values lists[MAX_KEYS];
    int list_count;
} sources;

static void sources_destroy(sources *self)
{
    case_table_destroy(&self->table);
    for (int i = 0; i < self->list_count; i++)
        free((void *)self->lists[i].items);
}

static ff_status add_key(ff_study *study, const char *key, ff_error *error)
{
    for (int i = 0; i < study_key_count(study); i++)
        if (strcmp(study->keys.items[i], key) == 0)
            return FF_FAIL(
                error, FF_BAD_INPUT,
                "%.200s is varied twice; give all its values in one list, and none if a target is to "
                "find it",
                key);
    if (study->keys.count + 1 >= MAX_KEYS)
        return FF_FAIL(error, FF_BAD_INPUT, "a sweep varies fewer than %d keys", MAX_KEYS);
    return FF_APPEND(study->keys, key, error);
}

static ff_status add_list(ff_study *study, sources *self, const char *option, const char *written,
                          const char **key, ff_error *error)
{
    if (!written)
        return FF_FAIL(error, FF_BAD_INPUT, "one of the study's variations is NULL");
    return values_parse(&study->arena, option, written, key, &self->lists[self->list_count++], error);
}

static ff_status add_target(ff_study *study, sources *self, const faceflux_study *wanted, ff_error *error)
{
    const char *key;
    FF_TRY(add_list(study, self, "--target", wanted->target, &study->column, error));
    const ff_values *targets = &self->lists[self->list_count - 1];
    for (size_t i = 0; i < targets->count; i++)
        if (!text_to_number(targets->items[i], &(double){0}))
            return FF_FAIL(error, FF_BAD_INPUT, "--target %.200s: '%.100s' is not a number", wanted->target,
                           targets->items[i]);
    if (!(wanted->tolerance >= 0 && isfinite(wanted->tolerance)))
        return FF_FAIL(error, FF_BAD_INPUT, "a target's tolerance is above 0, or 0 for the default");
    study->tolerance = wanted->tolerance;
    FF_TRY(
        arena_print(&study->arena, &key, error, "%s", wanted->adjust ? wanted->adjust : FACEFLUX_ANGLE_KEY));
    return add_key(study, key, error);
}

static ff_status read_sources(ff_study *study, sources *self, const faceflux_study *wanted, ff_error *error)
{
    if (!wanted->table && !wanted->target && (wanted->variation_count <= 0 || !wanted->variations))
        return FF_FAIL(error, FF_BAD_INPUT,
                       "a sweep needs its cases: --vary KEY=0,2,4, --table FILE or --target wing.cl=0.7");
    if (!wanted->target && (wanted->adjust || wanted->tolerance != 0))
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "--adjust and --within belong to a --target; a steady run's own is time.steady.tolerance");
    FF_TRY(wanted->table ? case_table_read(&study->arena, wanted->table, &self->table, error) : FF_OK);
    for (size_t i = 0; i < self->table.keys.count; i++)
        FF_TRY(add_key(study, self->table.keys.items[i], error));
    for (int i = 0; wanted->variations && i < wanted->variation_count; i++) {
        const char *key;
        FF_TRY(add_list(study, self, "--vary", wanted->variations[i], &key, error));
        FF_TRY(add_key(study, key, error));
    }
    return wanted->target ? add_target(study, self, wanted, error) : FF_OK;
}

static ff_status add_combination(ff_study *study, const sources *self, size_t index, ff_error *error)
{
    const ff_case_table *table = &self->table;
    const char *values[MAX_KEYS];
    for (int key = 0; key < MAX_KEYS; key++)
        values[key] = "";
    ff_point *point;
    for (int i = self->list_count - 1; i >= 0; index /= self->lists[i--].count)
        values[table->keys.count + (size_t)i] = self->lists[i].items[index % self->lists[i].count];
    for (size_t key = 0; key < table->keys.count; key++)
        values[key] = table->values.items[index * table->keys.count + key];
    FF_TRY(study_point(study, values, study->column != NULL, &point, error));
    const char *origin = table->origins.count ? table->origins.items[index] : NULL;
    if (point->is_listed)
        return FF_FAIL(error, FF_BAD_INPUT, "%.1000s%sthe case %s is there twice; leave one out%s",
                       origin ? origin : "", origin ? ": " : "", study_words(study, point).text,
                       origin ? "" : ". A comma parts two values, so decimals need a point");
    point->is_listed = true;
    point->origin = origin;
    point->name = table->names.count ? table->names.items[index] : NULL;
    return FF_OK;
}

ff_status study_create(ff_study *study, const faceflux_study *wanted, ff_error *error)
{
    FF_SCOPED_BY(sources_destroy) sources self = {0};
    study->by_values = json_object();
    study->folders = json_object();
    FF_TRY(read_sources(study, &self, wanted, error));
    double count = wanted->table ? (double)self.table.origins.count : 1;
    for (int i = 0; i < self.list_count; i++)
        count *= (double)self.lists[i].count;
    if (count > FF_MAX_CASES)
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "all combinations make %.15g cases, and a sweep has at most %d; take fewer values, or list "
            "the combinations that matter in a --table",
            count, FF_MAX_CASES);
    for (size_t index = 0; index < (size_t)count; index++)
        FF_TRY(add_combination(study, &self, index, error));
    return FF_OK;
}

void study_destroy(ff_study *study)
{
    json_decref(study->by_values);
    json_decref(study->folders);
    free((void *)study->keys.items);
    free((void *)study->cases.items);
    free((void *)study->goals.items);
    arena_destroy(&study->arena);
}
