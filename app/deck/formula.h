/* Formulas in x, y, z, t and named constants. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "app/deck/arena.h"

/* Sets of variables. */
enum { FF_IN_X = 1, FF_IN_Y = 2, FF_IN_Z = 4, FF_IN_TIME = 8, FF_IN_SPACE = FF_IN_X | FF_IN_Y | FF_IN_Z };

typedef struct {
    const char *name;
    double value;
    bool used;
    unsigned variables; /* with any, it stands for `text` and has no value */
    const char *text;
} ff_constant;

typedef struct {
    int count;
    ff_constant *items;
} ff_constant_list;

typedef struct {
    unsigned variables; /* that it uses; with none it is `constant`, which is finite */
    double constant;
    const char *text; /* of one that varies: without spaces, and with the constants that vary written out */
    ff_constant_list constants;
    struct ff_parser *parser;   /* the first of the next */
    struct ff_parsers *parsers; /* one for each thread that has evaluated it */
} ff_formula;

/* `allowed` is a set of variables. The formula lives as long as the arena, and borrows the constants. */
ff_status formula_compile(ff_arena *arena, const char *text, ff_constant_list constants, unsigned allowed,
                          ff_formula *formula, ff_error *error);

/* One caller at a time; many points are shared among threads. */
ff_status formula_evaluate(const ff_formula *formula, int32_t count, const double (*at)[3], double time,
                           double *out, ff_error *error);

/* Refuses a name that a formula could not use for a constant. */
ff_status formula_check_name(const char *name, ff_error *error);
