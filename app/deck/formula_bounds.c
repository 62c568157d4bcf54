/* Reads a formula as muParser does, by recursive descent. Its text has been checked, and has no spaces. */
#include "app/deck/formula_bounds.h"

#include <math.h>
#include <string.h>

#include "app/deck/interval.h"
#include "mesh/text/text.h"

typedef struct {
    const char *next;
    ff_constant_list constants;
    ff_interval variables[4];
    bool is_lost; /* at a number too small for a double */
} reader;

enum { OR, AND, COMPARISON, SUM, PRODUCT, POWER };

/* A longer spelling comes before its start. */
typedef struct {
    const char *text;
    int precedence;
    char symbol;
    bool swaps, negates;
} infix;

static const infix infixes[] = {{"||", OR, '|', false, false},         {"&&", AND, '&', false, false},
                                {"<=", COMPARISON, 'l', false, false}, {">=", COMPARISON, 'l', true, false},
                                {"<", COMPARISON, '<', false, false},  {">", COMPARISON, '<', true, false},
                                {"==", COMPARISON, '=', false, false}, {"!=", COMPARISON, '=', false, true},
                                {"+", SUM, '+', false, false},         {"-", SUM, '-', false, false},
                                {"*", PRODUCT, '*', false, false},     {"/", PRODUCT, '/', false, false},
                                {"^", POWER, '^', false, false}};

static ff_interval read_choice(reader *in);
static ff_interval read_operations(reader *in, int loosest);

static bool skip(reader *in, char wanted)
{
    bool is_there = *in->next == wanted;
    in->next += is_there;
    return is_there;
}

static ff_interval read_call(reader *in, const ff_function *function)
{
    ff_interval arguments[3] = {read_choice(in)};
    for (int count = 1; skip(in, ','); count += !function->of_many) {
        arguments[count] = read_choice(in);
        if (function->of_many)
            arguments[0] = interval_call(function, arguments);
    }
    skip(in, ')');
    return function->of_many ? arguments[0] : interval_call(function, arguments);
}

static bool skip_name(reader *in, const char *name)
{
    size_t length = *in->next == *name ? strlen(name) : 0;
    if (length == 0 || strncmp(in->next, name, length) != 0 || !strchr("+-*/^<>=!&|?:,()", in->next[length]))
        return false;
    in->next += length;
    return true;
}

static ff_interval read_name(reader *in)
{
    for (int i = 0; ff_variables[i]; i++)
        if (skip_name(in, ff_variables[i]))
            return in->variables[i];
    for (const ff_function *function = ff_functions; function->name; function++)
        if (skip_name(in, function->name) && skip(in, '('))
            return read_call(in, function);
    for (const ff_constant *it = in->constants.items; it < in->constants.items + in->constants.count; it++)
        if (skip_name(in, it->name))
            return interval_of(it->value, it->value);
    skip_name(in, "pi");
    return interval_of(M_PI, M_PI);
}

static ff_interval read_number(reader *in)
{
    double number = NAN;
    const char *end = text_scan_number(in->next, &number);
    in->is_lost |= !end;
    in->next = end ? end : "";
    return interval_of(number, number);
}

/* A sign binds more loosely than a power, and more tightly than a product. */
static ff_interval read_operand(reader *in)
{
    if (skip(in, '-'))
        return interval_operate('-', interval_of(0, 0), read_operations(in, POWER));
    if (skip(in, '+'))
        return read_operations(in, POWER);
    if (!skip(in, '('))
        return text_is_digit(*in->next) || *in->next == '.' ? read_number(in) : read_name(in);
    ff_interval inner = read_choice(in);
    skip(in, ')');
    return inner;
}

static const infix *next_infix(const reader *in)
{
    for (const infix *it = infixes; it < infixes + FF_LENGTH(infixes); it++)
        if (in->next[0] == it->text[0] && (!it->text[1] || in->next[1] == it->text[1]))
            return it;
    return NULL;
}

/* Powers group from the right, and all else from the left. */
static ff_interval read_operations(reader *in, int loosest)
{
    ff_interval left = read_operand(in);
    for (const infix *it; (it = next_infix(in)) && it->precedence >= loosest;) {
        in->next += strlen(it->text);
        ff_interval right = read_operations(in, it->precedence + (it->precedence != POWER));
        left = interval_operate(it->symbol, it->swaps ? right : left, it->swaps ? left : right);
        left = it->negates ? interval_operate('-', interval_of(1, 1), left) : left;
    }
    return left;
}

static ff_interval read_choice(reader *in)
{
    ff_interval condition = read_operations(in, OR);
    if (!skip(in, '?'))
        return condition;
    ff_interval yes = read_choice(in);
    skip(in, ':');
    return interval_choose(condition, yes, read_choice(in));
}

ff_interval formula_bounds(const ff_formula *formula, const double low[3], const double high[3],
                           ff_interval time)
{
    if (!formula->parser)
        return interval_of(formula->constant, formula->constant);
    reader in = {
        formula->text,
        formula->constants,
        {interval_of(low[0], high[0]), interval_of(low[1], high[1]), interval_of(low[2], high[2]), time},
        false};
    ff_interval bounds = read_choice(&in);
    return in.is_lost ? interval_of(NAN, NAN) : bounds;
}
