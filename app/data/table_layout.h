/* Where a table's data, times and values are, from the rows above the data. Private to app/data. */
#ifndef FF_APP_DATA_TABLE_LAYOUT_H
#define FF_APP_DATA_TABLE_LAYOUT_H

#include "app/data/sheet.h"
#include "app/data/table.h"

typedef enum { TIME_NUMBERS, TIME_MOMENTS, TIME_COMPACT_DATES } time_form;

typedef struct {
    sheet_place data; /* the first row of it */
    int width;        /* the most fields that a row of data may have */
    int time_column;
    int time_width; /* a date, a clock time and AM or PM may each be a field */
    time_form form;
    bool has_unit; /* a heading names it */
    double unit;   /* the seconds in one of the time column's numbers, or in a second of its clock */
    int value_column;
} table_layout;

ff_status table_find_layout(ff_sheet *sheet, ff_column column, table_layout *layout, ff_error *error);

/* Whether the row has something like a time, in that column or in its first. */
bool table_has_time(const ff_sheet *sheet, int column);

#endif
