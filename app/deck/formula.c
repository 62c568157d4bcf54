#include "app/deck/formula.h"

#include <math.h>
#include <muParserDLL.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

#include "app/deck/formula_syntax.h"
#include "app/deck/limits.h"
#include "mesh/text/text.h"

/* Enough to repay the making of a parser for one more thread. */
enum { POINTS_PER_THREAD = 20000 };

/* muParser reads its variables through pointers, so each thread needs a parser of its own. */
typedef struct {
    muParserHandle_t handle;
    double variables[4];
    char apart[128]; /* keeps two threads' variables off one cache line */
} parser;

struct ff_compiled {
    ff_constant_list constants;
    parser serial;
};

static void define_function(muParserHandle_t handle, const ff_function *function)
{
    if (function->of_one)
        mupDefineFun1(handle, function->name, function->of_one, true);
    else if (function->of_two)
        mupDefineFun2(handle, function->name, function->of_two, true);
    else if (function->of_three)
        mupDefineFun3(handle, function->name, function->of_three, true);
    else
        mupDefineMultFun(handle, function->name, function->of_many, true);
}

/* muParser reads numbers with a locale of its own, in which the decimal mark is always a point. */
static ff_status parser_start(parser *made, const char *text, ff_constant_list constants, ff_error *error)
{
    muParserHandle_t handle = made->handle = mupCreate(muBASETYPE_FLOAT);
    mupClearFun(handle);
    mupClearConst(handle);
    for (const ff_function *function = ff_functions; function->name; function++)
        if (strstr(text, function->name))
            define_function(handle, function);
    for (int i = 0; i < constants.count; i++)
        if (strstr(text, constants.items[i].name))
            mupDefineConst(handle, constants.items[i].name, constants.items[i].value);
    mupDefineConst(handle, "pi", M_PI);
    for (int i = 0; ff_variables[i]; i++)
        mupDefineVar(handle, ff_variables[i], &made->variables[i]);
    mupSetExpr(handle, text);
    mupEval(handle); /* the first call compiles */
    if (!mupError(handle))
        return FF_OK;
    return FF_FAIL(error, FF_BAD_INPUT,
                   "cannot read '%.40s': a number is too large, or two signs are in a row",
                   mupGetErrorToken(handle));
}

static void parser_end(parser *made)
{
    if (made->handle)
        mupRelease(made->handle);
    made->handle = NULL;
}

static void release_compiled(void *compiled)
{
    parser_end(&((struct ff_compiled *)compiled)->serial);
}

static ff_status fold(const char *text, ff_constant_list constants, double *value, ff_error *error)
{
    parser once = {0};
    ff_status status = parser_start(&once, text, constants, error);
    if (status == FF_OK)
        *value = mupEval(once.handle);
    parser_end(&once);
    if (status == FF_OK && !isfinite(*value))
        return FF_FAIL(error, FF_BAD_INPUT, "its result is %s", isnan(*value) ? "not a number" : "infinite");
    return status;
}

static ff_status compile(ff_arena *arena, const char *text, ff_constant_list constants, unsigned allowed,
                         ff_formula *formula, ff_error *error)
{
    char compact[FF_FORMULA_MOST_BYTES + 1];
    FF_TRY(formula_scan(text, constants, allowed, compact, &formula->variables, error));
    if (formula->variables == 0)
        return fold(compact, constants, &formula->constant, error);

    FF_TRY(ARENA_OWN(arena, formula->compiled, release_compiled, error));
    struct ff_compiled *compiled = formula->compiled;
    compiled->constants = constants;
    FF_TRY(arena_print(arena, &formula->text, error, "%s", compact));
    return parser_start(&compiled->serial, compact, constants, error);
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

static void evaluate_range(parser *own, int64_t begin, int64_t end, const double (*at)[3], double time,
                           double *out)
{
    own->variables[3] = time;
    for (int64_t i = begin; i < end; i++) {
        memcpy(own->variables, at[i], sizeof at[i]);
        out[i] = mupEval(own->handle);
    }
}

static ff_status evaluate_in_parallel(const ff_formula *formula, int threads, int64_t count,
                                      const double (*at)[3], double time, double *out, ff_error *error)
{
    parser *parsers;
    FF_TRY(FF_NEW(parsers, threads, error));
    ff_status status = FF_OK;
    for (int thread = 0; thread < threads && status == FF_OK; thread++)
        status = parser_start(&parsers[thread], formula->text, formula->compiled->constants, error);
    if (status == FF_OK) {
#pragma omp parallel for num_threads(threads)
        for (int thread = 0; thread < threads; thread++)
            evaluate_range(&parsers[thread], count * thread / threads, count * (thread + 1) / threads, at,
                           time, out);
    }
    for (int thread = 0; thread < threads; thread++)
        parser_end(&parsers[thread]);
    free(parsers);
    return status;
}

ff_status formula_evaluate(const ff_formula *formula, int32_t count, const double (*at)[3], double time,
                           double *out, ff_error *error)
{
    if (!formula->compiled) {
        for (int32_t i = 0; i < count; i++)
            out[i] = formula->constant;
        return FF_OK;
    }
    int useful = count / POINTS_PER_THREAD, available = omp_get_max_threads();
    int threads = useful < available ? useful : available;
    if (threads > 1)
        return evaluate_in_parallel(formula, threads, count, at, time, out, error);
    evaluate_range(&formula->compiled->serial, 0, count, at, time, out);
    return FF_OK;
}
