/* The cases of a sweep, and what has become of each. Every rank holds the same. */
#pragma once

#include <jansson.h>

#include "app/include/faceflux.h"
#include "app/run/trend.h"
#include "app/sweep/values.h"

typedef enum {
    FF_PENDING,
    FF_STARTING, /* its start is chosen, but the folder may still hold an earlier attempt */
    FF_RUNNING,  /* or stopped, to be resumed */
    FF_CONVERGED,
    FF_FINISHED,
    FF_UNCONVERGED,
    FF_MISSED, /* a target */
    FF_FAILED,
    FF_STANDINGS
} ff_standing;

extern const char *const ff_standing_names[FF_STANDINGS];

enum { FF_SAMPLE_SIZE = 512 };

/* A case, which is one run; or a goal, which is a search among cases for one that meets a target. */
typedef struct ff_point {
    const char **values; /* [key]; a goal's last is its target */
    const char *name;    /* from a table, or NULL */
    const char *origin;  /* its place there, or NULL */
    const char *folder;  /* within the sweep's. A goal has only the name of one */
    bool is_goal, is_listed, is_in_journal;

    json_t *stamp; /* of its deck: see stamp.h */
    int64_t kin;   /* cases share their states only if this is the same, and not 0 */
    double guess;  /* of a goal: the deck's own value of the key to adjust */

    /* The cases that differ from it in one number alone, in the order of that: see line.h. */
    struct ff_point *lower, *upper;
    double place;

    ff_standing standing;
    ff_status failure;
    const char *message; /* why it is not good, or NULL */
    const char *from;    /* the folder that it started from, or NULL */
    ff_trend trend;
    bool has_run_cold, has_failed_warm;
    const char
        *partner;  /* the folder of a goal's answer, or of the goal that a case was tried for; or NULL */
    json_t *row;   /* the history's last, or NULL */
    float *sample; /* of its last velocity, or NULL */
} ff_point;

typedef FF_LIST(ff_point *) ff_points_of_study;

/* Starts zeroed; study_destroy is safe after any failure. */
typedef struct {
    ff_arena arena;
    ff_values keys;     /* with a target, the last is the one to adjust */
    const char *column; /* of the target, or NULL */
    double tolerance;   /* on that; 0 for the default */
    ff_points_of_study cases, goals;
    json_t *by_values, *folders; /* for finding points, and names that are taken */
} ff_study;

/* Reads the lists and the table, and combines them. The points have no folders yet. */
ff_status study_create(ff_study *study, const faceflux_study *wanted, ff_error *error);
void study_destroy(ff_study *study);

/* The point with those values, which is added if it is new. They must last as long as the study. */
ff_status study_point(ff_study *study, const char *const *values, bool is_goal, ff_point **point,
                      ff_error *error);

/* Gives the point a folder that no other has. The second is for one that it had before. */
ff_status study_name_folder(ff_study *study, ff_point *point, ff_error *error);
void study_keep_folder(ff_study *study, const char *folder);

/* The same for points that differ at most in that key, which may be -1. To release with free(); NULL without
 * memory. */
char *study_identity(const ff_study *study, const ff_point *point, int but_key);

/* "initial.mach=0.7, wing.cl=0.5" */
typedef struct {
    char text[400];
} ff_point_words;

ff_point_words study_words(const ff_study *study, const ff_point *point);

/* What the table and the plot show: the goals if there are any. */
static inline const ff_points_of_study *study_rows(const ff_study *study)
{
    return study->column ? &study->goals : &study->cases;
}

static inline int study_key_count(const ff_study *study)
{
    return (int)study->keys.count;
}

/* The name of a point's value. */
static inline const char *study_heading(const ff_study *study, const ff_point *point, int key)
{
    return point->is_goal && key == study_key_count(study) - 1 ? study->column : study->keys.items[key];
}

/* NaN if the value is no number, or the row has none in that column. */
double point_number(const ff_point *point, int key);
double point_result(const ff_point *point, const char *column);

static inline bool point_is_good(const ff_point *point)
{
    return point->standing == FF_CONVERGED || point->standing == FF_FINISHED;
}

static inline bool point_is_bad(const ff_point *point)
{
    return point->standing > FF_FINISHED;
}

/* The case that meets a goal, or NULL; and for a case, itself. */
const ff_point *study_answer(const ff_study *study, const ff_point *point);

#define FF_EACH_POINT(point, list)                                                                           \
    for (size_t at_##point = 0; at_##point < (list).count; at_##point++)                                     \
        for (ff_point * (point) = (list).items[at_##point]; (point); (point) = NULL)
