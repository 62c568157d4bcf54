#include "app/deck/formula.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "app/deck/formula_syntax.h"
#include "app/deck/limits.h"
#include "app/deck/parser.h"
#include "mesh/list.h"
#include "mesh/text/text.h"

/* Fewer points do not repay the making of a parser for each thread. */
enum { POINTS_WORTH_THREADS = 40000, RUN_POINTS = 1024 };

struct ff_parsers {
    FF_LIST(struct ff_parser *) list;
};

static void release_parsers(void *subject)
{
    struct ff_parsers *parsers = subject;
    for (size_t i = 0; i < parsers->list.count; i++)
        parser_destroy(parsers->list.items[i]);
    free((void *)parsers->list.items);
}

static ff_status make_parsers(const ff_formula *formula, size_t count, ff_error *error)
{
    for (struct ff_parsers *all = formula->parsers; all->list.count < count; all->list.count++) {
        FF_TRY(FF_RESERVE(all->list, 1, error));
        FF_TRY(parser_create(formula->text, formula->constants, &all->list.items[all->list.count], error));
    }
    return FF_OK;
}

static ff_status fold(const char *text, ff_constant_list constants, double *value, ff_error *error)
{
    struct ff_parser *once;
    FF_TRY(parser_create(text, constants, &once, error));
    parser_evaluate(once, 1, (const double[1][3]){{0}}, 0, value);
    parser_destroy(once);
    if (!isfinite(*value))
        return FF_FAIL(error, FF_BAD_INPUT, "its result is %s", isnan(*value) ? "not a number" : "infinite");
    return FF_OK;
}

static ff_status compile(ff_arena *arena, const char *text, ff_constant_list constants, unsigned allowed,
                         ff_formula *formula, ff_error *error)
{
    char compact[FF_FORMULA_MAX_BYTES + 1];
    FF_TRY(formula_scan(text, constants, allowed, compact, &formula->variables, error));
    if (formula->variables == 0)
        return fold(compact, constants, &formula->constant, error);

    FF_TRY(ARENA_OWN(arena, formula->parsers, release_parsers, error));
    FF_TRY(arena_print(arena, &formula->text, error, "%s", compact));
    formula->constants = constants;
    FF_TRY(make_parsers(formula, 1, error));
    formula->parser = formula->parsers->list.items[0];
    return FF_OK;
}

ff_status formula_compile(ff_arena *arena, const char *text, ff_constant_list constants, unsigned allowed,
                          ff_formula *formula, ff_error *error)
{
    *formula = (ff_formula){0};
    if (text_to_number(text, &formula->constant))
        return FF_OK;
    ff_status status = compile(arena, text, constants, allowed, formula, error);
    if (status == FF_BAD_INPUT)
        ff_error_prefix(error, "in '%.80s%s': ", text, strlen(text) > 80 ? "..." : "");
    return status;
}

ff_status formula_evaluate(const ff_formula *formula, int32_t count, const double (*at)[3], double time,
                           double *out, ff_error *error)
{
    if (!formula->parser) {
        for (int32_t i = 0; i < count; i++)
            out[i] = formula->constant;
        return FF_OK;
    }
    if (count < POINTS_WORTH_THREADS) {
        parser_evaluate(formula->parser, count, at, time, out);
        return FF_OK;
    }
    FF_TRY(make_parsers(formula, (size_t)omp_get_max_threads(), error));
#pragma omp parallel for schedule(dynamic)
    for (int64_t first = 0; first < count; first += RUN_POINTS)
        parser_evaluate(formula->parsers->list.items[omp_get_thread_num()],
                        count - first < RUN_POINTS ? count - first : RUN_POINTS, at + first, time,
                        out + first);
    return FF_OK;
}
