/* Interval arithmetic on what a formula computes in doubles. Private to app/deck. */
#pragma once

#include "app/deck/formula_bounds.h"
#include "app/deck/formula_syntax.h"

/* Between two numbers in any order; unknown unless both are finite. */
ff_interval interval_of(double one, double other);

/* `symbol` is one of + - * / ^ & |, or `<` for less, `l` for at most and `=` for equal. */
ff_interval interval_operate(char symbol, ff_interval a, ff_interval b);
ff_interval interval_choose(ff_interval condition, ff_interval yes, ff_interval no);

/* A function of many arguments takes them two at a time. */
ff_interval interval_call(const ff_function *function, const ff_interval arguments[3]);
