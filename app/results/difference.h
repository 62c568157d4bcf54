/* Compares two runs, piece by piece in the order of their steps. */
#pragma once

#include "app/include/faceflux.h"
#include "app/results/frame.h"

/* With this tolerance the bits must agree, but for those of a NaN. */
#define FF_SAME_BITS FACEFLUX_SAME_BITS

/* Of one field in one frame. */
typedef struct {
    char name[64];
    int64_t step;
    int64_t cell_count, cells_differing;
    double l1, l2, largest; /* mean, root mean square and largest difference */
    double magnitude;       /* the largest finite one in either run */
} ff_norms;

/* Starts zeroed, but for the tolerance. */
typedef struct {
    double tolerance; /* a share of each field's largest magnitude, or FF_SAME_BITS */
    int64_t frame_count, row_count;
    char first_in_frames[512], first_in_history[512], first_in_outline[1024]; /* empty if there is none */
    int field_count;
    ff_norms worst[FF_MAX_FIELDS]; /* for each field, of the frame in which it differs most */
} ff_difference;

/* Whether two numbers differ, in a field of that magnitude. */
bool difference_found(const ff_difference *difference, double a, double b, double magnitude);

/* Give it surfaces only for the same bits: on a wall without friction or heat flux, round-off is all there
 * is. */
void difference_add_field(ff_difference *difference, const ff_frame *frame, const ff_array *field,
                          const double *a, const double *b);

/* The history counts only for the same bits: round-off can move the limiting cell anywhere. */
void difference_add_number(ff_difference *difference, int64_t step, const char *column, double a, double b);

/* Notes that the runs differ in what they hold. */
void difference_add_outline(ff_difference *difference, const char *format, ...) FF_PRINTF(2);

bool difference_any(const ff_difference *difference);
void difference_print(const ff_difference *difference, const char *first, const char *second, FILE *stream);
