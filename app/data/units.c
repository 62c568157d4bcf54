#include "app/data/units.h"

#include <ctype.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <udunits2.h>

/* Spellings that UDUNITS lacks, or takes for something that no flow is measured in. */
static const char *const aliases[][2] = {
    {" cfs cusec cusecs ", "ft3/s"},
    {" kcfs ", "1000 ft3/s"},
    {" cms cumec cumecs cbm/s ", "m3/s"},
    {" lps ", "l/s"},
    {" afd ac-ft/d ac-ft/day acre-ft/d acre-ft/day acre-feet/day ", "acre_foot/d"},
    {" kg/m2/s ", "mm/s"},
    {" kg/m2 l/m2 l/m\xc2\xb2 ", "mm"},
    {" ml/d ml/day mld ", "1000 m3/d"},
    {" gpm ", "gallon/min"},
    {" mgd ", "1e6 gallon/d"},
    {" mmph mm/std ", "mm/h"},
    {" ftus us-ft ", "US_survey_foot"},
    {" ftnavd ftngvd ftmsl ", "ft"},
    {" c ", "degC"},
    {" f ", "degF"},
    {" deg ", "degree"},
    {" - ", "1"},
    {" maod mod mahd masl mamsl mnap mnn mnhn mngf ", "m"}};

/* Outside brackets, only these begin a unit: UDUNITS knows too many words, such as `at` and `point`. */
static const char sure_words[] =
    " cfs kcfs cusec cusecs cms cumec cumecs l ls lps ml mld gpm mgd afd m ft feet foot cm mm mmh mmhr mmph "
    "mmd "
    "mmday in inh inhr inch inches bar mbar kpa hpa psi degc degf km knots cubic litre litres liter liters "
    "gallons acre centimetres centimeters millimetres millimeters metres meters ftnavd ftngvd ftmsl ";
static const char time_words[] = " s sec min h hr d day ";

static ut_system *system_of_units; /* read once, and never changed */

static void read_system(void)
{
    ut_set_error_message_handler(ut_ignore);
    system_of_units = ut_read_xml(NULL);
}

static bool try_spelling(const char *given, const char *wanted, ff_conversion *conversion)
{
    static pthread_mutex_t parser = PTHREAD_MUTEX_INITIALIZER; /* UDUNITS has one for all threads */
    pthread_mutex_lock(&parser);
    ut_unit *from = ut_parse(system_of_units, given, UT_UTF8),
            *to = ut_parse(system_of_units, wanted, UT_UTF8);
    cv_converter *converter = from && to && ut_are_convertible(from, to) ? ut_get_converter(from, to) : NULL;
    if (converter) {
        conversion->shift = cv_convert_double(converter, 0);
        conversion->scale = (cv_convert_double(converter, 0x1p20) - conversion->shift) / 0x1p20;
        cv_free(converter);
    }
    ut_free(from);
    ut_free(to);
    pthread_mutex_unlock(&parser);
    return converter && conversion->scale > 1e-9 && conversion->scale < 1e7; /* so Mm/h is no megametre */
}

/* In small letters; with _ for /; `cubic feet` as feet3; and m3h as m3/h. */
static void respell(const char *name, char small[64])
{
    if (strncasecmp(name, "cubic ", 6) == 0)
        snprintf(small, 64, "%.*s3%s", (int)strcspn(name + 6, " /"), name + 6,
                 name + 6 + strcspn(name + 6, " /"));
    else
        snprintf(small, 64, "%s",
                 !strcasecmp(name, "kg m-2 s-1") ? "mm/s"
                 : !strcasecmp(name, "kg m-2")   ? "mm"
                                                 : name);
    for (char *c = small; *c; c++)
        *c = (char)(*c == '_' ? '/' : tolower((unsigned char)*c));
    for (char *c = small + 1; *c && !strpbrk(small, "/ "); c++) {
        char before[8];
        snprintf(before, sizeof before, "%.*s", (int)(c - small), small);
        if (sheet_is_word(c, time_words) && sheet_is_word(before, " m3 ft3 l mm in "))
            memmove(c + 1, c, strlen(c) + 1), *c = '/';
    }
}

/* As written; or respelt, and with the 5 of mm/5min under the line. */
static bool try_unit(const char *given, size_t length, const char *wanted, ff_conversion *conversion)
{
    char *name = conversion->name, small[64], divided[sizeof small + 2];
    for (; length > 0 && text_is_space(given[length - 1]); length--)
        continue;
    if (length == 0 || length >= sizeof conversion->name)
        return false;
    *conversion = (ff_conversion){.scale = 1};
    snprintf(name, sizeof conversion->name, "%.*s", (int)length, given);
    if (strcmp(name, wanted) == 0)
        return true;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_system);
    if (!system_of_units || strpbrk(name, "@()") ||
        sheet_has_word(name, " since after from ref lg lb ln log "))
        return false;
    respell(name, small);
    const char *slash = strchrnul(small, '/'), *alias = NULL;
    snprintf(divided, sizeof divided, *slash ? "%.*s/(%s)" : "%.*s", (int)(slash - small), small,
             slash + (*slash != 0));
    for (int i = 0; i < FF_LENGTH(aliases); i++)
        alias = sheet_is_word(small, aliases[i][0]) ? aliases[i][1] : alias;
    const char *spellings[] = {alias ? alias : name, alias ? alias : divided};
    for (int i = 0; i < 2 * FF_LENGTH(spellings); i++) {
        conversion->is_depth = i >= FF_LENGTH(spellings);
        if ((!conversion->is_depth || strcmp(wanted, "mm/h") == 0) &&
            try_spelling(spellings[i % FF_LENGTH(spellings)], conversion->is_depth ? "mm" : wanted,
                         conversion))
            return true;
    }
    return false;
}

/* A height's datum may follow its unit, as in ft NAVD88. */
static bool try_with_datum(const char *given, size_t length, const char *wanted, ff_conversion *conversion)
{
    given += strspn(given, " ");
    if (strncasecmp(given, "US survey f", 11) == 0)
        return try_unit("ftUS", 4, wanted, conversion);
    size_t first_word = strcspn(given, " ,+");
    return try_unit(given, length, wanted, conversion) ||
           (strcmp(wanted, "m") == 0 && first_word < length &&
            !sheet_has_word(given, " per below under depth ") && !memchr(given, '/', length) &&
            try_unit(given, first_word, wanted, conversion));
}

ff_status unit_convert(const char *given, const char *wanted, ff_conversion *conversion, ff_error *error)
{
    *conversion = (ff_conversion){.scale = 1};
    if (!given || (wanted && try_with_datum(given, strlen(given), wanted, conversion)))
        return FF_OK;
    if (!wanted)
        return FF_FAIL(error, FF_BAD_INPUT, "this value is taken as it stands, so it has no `unit`");
    return FF_FAIL(
        error, FF_BAD_INPUT, "'%.60s' is no unit that converts to %s%s", given, wanted,
        system_of_units ? "" : " without UDUNITS's tables; name their udunits2.xml in UDUNITS2_XML_PATH");
}

/* The longest that starts here and ends with a word. What follows must not go on dividing it. */
static bool try_longest(const char *text, const char *wanted, ff_conversion *conversion)
{
    char unit[sizeof conversion->name];
    snprintf(unit, sizeof unit, "%.*s", (int)strcspn(text, ",;:)]}\"\t\n"), text);
    for (char *dot = unit; (dot = strchr(dot, '.')); dot++) /* R writes Q.m3.s. for Q (m3/s) */
        *dot = sheet_has_word(dot, time_words) && !strstr(dot, "-1") ? '/' : ' ';
    for (size_t length = strlen(unit); length > 0; length--) {
        const char *rest = unit + length;
        bool ends_word = !*rest || strchr(" _-/", *rest) ||
                         (islower((unsigned char)rest[-1]) && isupper((unsigned char)*rest));
        size_t stem = length;
        while (stem > 0 && text_is_digit(unit[stem - 1]))
            stem--;
        bool ends_in_label = stem < length && stem > 0 && strchr(" _", unit[stem - 1]); /* as level_m_2 */
        if (!ends_word || ends_in_label || !try_unit(unit, length, wanted, conversion))
            continue;
        rest += strspn(rest, " _");
        return (*rest != '/' && strncasecmp(rest, "per", 3) != 0) ||
               sheet_has_word(rest, " interval step timestep row period ");
    }
    return false;
}

typedef enum { NO_UNIT, UNKNOWN_UNIT, KNOWN_UNIT } finding;

/* Finds one that starts with some word, as in Q_cfs_obs and `Flow in l/s`. */
static finding find_bare_unit(const char *text, const char *wanted, ff_conversion *conversion)
{
    finding found = NO_UNIT;
    for (const char *c = text, *end; *c; c = end > c ? end : c + 1) {
        char word[24];
        end = sheet_word_end(c);
        snprintf(word, sizeof word, "%.*s", (int)(end - c), c);
        word[strcspn(word, "\xc2")] = '\0'; /* a power */
        bool is_amount =
            c > text && (text_is_digit(c[-1]) || (c - 1 > text && c[-1] == ' ' && text_is_digit(c[-2])));
        bool is_preposition = sheet_is_word(word, " in ") && *end == ' ' && !sheet_has_word(end, " per ");
        if (is_amount || is_preposition || !sheet_is_word(word, sure_words))
            continue;
        if (try_longest(c, wanted, conversion))
            return KNOWN_UNIT;
        found = sheet_is_word(word, " in l m ml foot acre bar ") && !strchr("3/\xc2", *end ? *end : ' ')
                    ? found
                    : UNKNOWN_UNIT;
    }
    return found;
}

static finding find_bracketed_unit(const char *text, const char *wanted, ff_conversion *conversion)
{
    for (const char *bracket = text; (bracket = strpbrk(bracket, "([{")); bracket++) {
        const char *unit = bracket + 1 + strspn(bracket + 1, " ");
        if (try_with_datum(unit, strcspn(unit, ")]}"), wanted, conversion))
            return KNOWN_UNIT;
    }
    return strpbrk(text, "([{") ? UNKNOWN_UNIT : NO_UNIT;
}

ff_status unit_in_name(const char *name, const char *wanted, const char *cure, ff_conversion *conversion,
                       ff_error *error)
{
    finding bracketed = wanted ? find_bracketed_unit(name, wanted, conversion) : NO_UNIT;
    finding bare = wanted && bracketed != KNOWN_UNIT ? find_bare_unit(name, wanted, conversion) : NO_UNIT;
    if (bare == KNOWN_UNIT && sheet_is_word(conversion->name, " in ") && !strcasestr(name, " in in"))
        return FF_FAIL(error, FF_BAD_INPUT, "the 'in' of '%.60s' may or may not be inches; %s", name, cure);
    if (bracketed == KNOWN_UNIT || bare == KNOWN_UNIT)
        return FF_OK;
    *conversion = (ff_conversion){.scale = 1};
    return bracketed || bare ? FF_FAIL(error, FF_BAD_INPUT, "'%.60s' has no unit that converts to %s; %s",
                                       name, wanted, cure)
                             : FF_OK;
}

/* A title or a note does not say which column it means. */
static ff_status refuse_unit_in_remarks(const ff_sheet *sheet, const char *wanted, const char *cure,
                                        ff_error *error)
{
    for (sheet_remark remark = {0}; sheet_next_remark(sheet, &remark);) {
        ff_conversion found;
        if (find_bare_unit(remark.text, wanted, &found) == KNOWN_UNIT &&
            (fabs(found.scale - 1) > 1e-12 || found.is_depth) && !sheet_is_word(found.name, " in "))
            return SHEET_FAIL(sheet, &remark, error,
                              "this line names the unit %s, but the column has none; %s", found.name, cure);
    }
    return FF_OK;
}

/* Some files repeat the unit on every row, in a column of its own. */
static ff_status read_column_of_units(const ff_sheet *sheet, int values, const char *wanted, const char *cure,
                                      ff_conversion *conversion, ff_error *error)
{
    for (int i = 1; i < sheet->width; i++) {
        int column = (values + i) % sheet->width;
        const char *unit = sheet_at(sheet, sheet->data, column);
        bool is_headed = sheet_has_word(sheet_heading(sheet, column), " unit units uom einheit unidad ");
        if (!*unit || sheet_is_value(unit) || !(is_headed || (unit[1] && sheet_has_word(unit, sure_words))))
            continue;
        if (!try_with_datum(unit, strlen(unit), wanted, conversion)) {
            if (is_headed && !sheet_is_word(unit, time_words))
                return SHEET_FAIL(sheet, sheet->data, error, "'%.60s' is no unit that converts to %s; %s",
                                  unit, wanted, cure);
            continue;
        }
        for (const sheet_row *row = sheet->data; row < sheet->data + sheet->count; row++)
            if (strcasecmp(sheet_at(sheet, row, column), unit) != 0)
                return SHEET_FAIL(sheet, row, error,
                                  "the unit changes from '%.60s' to '%.60s'; keep the rows of one", unit,
                                  sheet_at(sheet, row, column));
        return FF_OK;
    }
    *conversion = (ff_conversion){.scale = 1};
    return refuse_unit_in_remarks(sheet, wanted, cure, error);
}

ff_status unit_of_column(const ff_sheet *sheet, int column, const char *wanted, const char *cure,
                         ff_conversion *conversion, ff_error *error)
{
    ff_status status = unit_in_name(sheet_heading(sheet, column), wanted, cure, conversion, error);
    if (status != FF_OK)
        ff_error_prefix(error, "%s:%d: ", sheet->name, sheet->names->line);
    if (!wanted || (status == FF_OK && *conversion->name))
        return FF_OK;
    for (const sheet_row *row = sheet->names ? sheet->names + 1 : sheet->data; row < sheet->data; row++) {
        const char *field = sheet_at(sheet, row, column);
        bool is_width =
            text_is_digit(*field) && strlen(field) == strspn(field, "0123456789") + 1; /* as 14n */
        if (is_width || !field[strspn(field, "-=_ ")])
            continue;
        if (find_bracketed_unit(field, wanted, conversion) == KNOWN_UNIT ||
            try_with_datum(field, strlen(field), wanted, conversion))
            return FF_OK;
        if (status == FF_OK)
            status = SHEET_FAIL(sheet, row, error, "'%.60s' has no unit that converts to %s; %s", field,
                                wanted, cure);
    }
    return status == FF_OK ? read_column_of_units(sheet, column, wanted, cure, conversion, error) : status;
}
