/* Strings and numbers as JSON, and numbers for any other text file. */
#ifndef FF_APP_TEXT_JSON_H
#define FF_APP_TEXT_JSON_H

#include <stdio.h>

typedef struct {
    char text[40];
} ff_number_text;

/* The fewest digits that read back as the same double, with a point in any locale; or nan, inf, -inf. */
ff_number_text number_text(double value);

/* As number_text, but null for a value that is not finite. */
void json_write_number(FILE *stream, double value);

/* In quotes, and also a valid YAML scalar. A byte that is not UTF-8 becomes U+FFFD. */
void json_write_string(FILE *stream, const char *text);

#endif
