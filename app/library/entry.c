#include "app/library/entry.h"

#include <float.h>
#include <omp.h>
#include <pthread.h>
#include <string.h>

#include "app/results/checksum.h"
#include "mesh/text/suggest.h"

enum { MAX_THREADS = 1024 };

/* A child of fork() would wait for ever for OpenMP's threads, which it does not have. */
static void dismiss_threads(void)
{
    omp_pause_resource_all(omp_pause_soft);
}

__attribute__((constructor)) static void prepare_for_forks(void)
{
    pthread_atfork(dismiss_threads, NULL, NULL);
}

/* Traps, another rounding, or tiny numbers flushed to zero, as -ffast-math leaves a whole process. */
static bool has_odd_arithmetic(void)
{
    volatile double tiny = DBL_MIN;
    if (fegetexcept() != 0 || fegetround() != FE_TONEAREST)
        return true;
    tiny = tiny / 2;
    return tiny * 2 != DBL_MIN;
}

static void set_arithmetic(const fenv_t *arithmetic, bool on_all_threads)
{
#pragma omp parallel if (on_all_threads)
    fesetenv(arithmetic);
}

ff_surroundings surroundings_enter(int threads)
{
    ff_surroundings callers = {.plain = newlocale(LC_ALL_MASK, "C", (locale_t)0),
                               .threads = omp_get_max_threads()};
    callers.locale = uselocale(callers.plain);
    fegetenv(&callers.arithmetic);
    callers.has_odd_arithmetic = has_odd_arithmetic();
    set_arithmetic(FE_DFL_ENV, callers.has_odd_arithmetic);
    if (threads > 0 && threads < callers.threads)
        omp_set_num_threads(threads);
    return callers;
}

void surroundings_leave(const ff_surroundings *callers)
{
    omp_set_num_threads(callers->threads);
    set_arithmetic(&callers->arithmetic, callers->has_odd_arithmetic);
    uselocale(callers->locale);
    if (callers->plain)
        freelocale(callers->plain);
}

static ff_status find_backend(const char *name, const char **found, ff_error *error)
{
    static const char *const names[] = {"auto", "cuda", "cpu", "reference"};
    for (int i = 0; i < FF_LENGTH(names); i++)
        if (!name || strcmp(name, names[i]) == 0) {
            *found = names[i];
            return FF_OK;
        }
    ff_error_set(error, "there is no back end '%.200s'", name);
    suggest_append(error, strcmp(name, "gpu") == 0 ? "cuda" : name, "there are", names, FF_LENGTH(names),
                   sizeof names[0]);
    return FF_BAD_INPUT;
}

static ff_status check_options(const faceflux_options *options, ff_error *error)
{
    if (options->threads < 0 || options->threads > MAX_THREADS)
        return FF_FAIL(error, FF_BAD_INPUT, "threads must be from 1 to %d, or 0 for as many as help, not %d",
                       MAX_THREADS, options->threads);
    if ((unsigned)options->old_results > FACEFLUX_RESUME)
        return FF_FAIL(error, FF_BAD_INPUT, "old_results is none of faceflux_old_results");
    if (options->output && !*options->output)
        return FF_FAIL(error, FF_BAD_INPUT, "the output folder has an empty name");
    for (int i = 0; i < options->setting_count; i++)
        if (!options->settings || !options->settings[i])
            return FF_FAIL(error, FF_BAD_INPUT, "setting %d of %d is NULL", i, options->setting_count);
    return FF_OK;
}

ff_status require_agreement(const ff_ranks *ranks, const char *call, int count, const char *const *texts,
                            double number, ff_error *error)
{
    if (!ranks)
        return FF_OK;
    int64_t sum = checksum_add(checksum_add(0, call, strlen(call)), &number, sizeof number);
    for (int i = 0; texts && i < count; i++)
        sum = texts[i] ? checksum_add(sum, texts[i], strlen(texts[i]) + 1) : sum;
    double extremes[] = {(double)sum, -(double)sum};
    ranks_greatest(ranks, extremes, FF_LENGTH(extremes));
    if (extremes[0] == -extremes[1])
        return FF_OK;
    return FF_FAIL(
        error, FF_BAD_INPUT,
        "the ranks differ in %s; all must make the same call, with the same deck, names and values", call);
}

ff_status request_of(const char *path, const char *needed, const faceflux_options *options,
                     ff_run_request *request, ff_error *error)
{
    static const ff_old_results old_results[] = {FF_KEEP_OLD_RESULTS, FF_OVERWRITE, FF_RESUME};
    const faceflux_options given = options ? *options : (faceflux_options){0};
    *request = (ff_run_request){0};
    FF_TRY(check_options(&given, error));
    if (needed && !path && !given.text)
        return FF_FAIL(error, FF_BAD_INPUT, "no %s was given", needed);
    *request = (ff_run_request){.deck = {.path = path || !given.text ? path : "deck",
                                         .text = given.text,
                                         .setting_count = given.setting_count,
                                         .settings = given.settings,
                                         .output = given.output,
                                         .resuming = given.old_results == FACEFLUX_RESUME},
                                .threads = given.threads,
                                .old_results = old_results[given.old_results],
                                .caller = {given.listener, given.signal, given.context},
                                .most_steps = INT64_MAX};
    FF_TRY(find_backend(given.backend, &request->deck.backend, error));
    ff_ranks *ranks;
    int allowed = omp_get_max_threads();
    FF_TRY(ranks_adopt(given.communicator, &ranks, error));
    request->deck.ranks = ranks;
    if (given.threads > 0) /* whatever the ranks' share of the cores */
        omp_set_num_threads(given.threads < allowed ? given.threads : allowed);
    FF_TRY(require_agreement(ranks, "their decks or output folders", 3,
                             (const char *[]){path, given.text, given.output}, given.old_results, error));
    return require_agreement(ranks, "their settings", given.setting_count, given.settings, 0, error);
}

void request_release(const ff_run_request *request)
{
    ranks_release((ff_ranks *)request->deck.ranks);
}

faceflux_status status_of(ff_status status, int verdict, const ff_error *own, faceflux_error *callers)
{
    int result = status == FF_OK ? verdict : (int)status;
    if (callers)
        snprintf(callers->message, sizeof callers->message, "%s", result ? own->message : "");
    return (faceflux_status)result;
}
