/* The library inside programs with habits of their own. */
#include <fcntl.h>
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/app/library/support.h"

static faceflux_status run_into(const char *folder)
{
    faceflux_options options =
        options_for(tube, folder, SETTINGS("initial.velocity=[0.5 * sin(3.5 * x), 0]"));
    return faceflux_run(NULL, &options, NULL, NULL);
}

static void a_decimal_comma_traps_and_another_rounding_change_no_bit_and_are_kept(void **state)
{
    (void)state;
    assert_ok(run_into("plain"));
    if (!setlocale(LC_ALL, "de_DE.UTF-8"))
        skip();
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_UPWARD);
    int traps = feenableexcept(FE_INVALID | FE_DIVBYZERO) < 0 ? 0 : FE_INVALID | FE_DIVBYZERO;
    faceflux_status status = run_into("odd");
    bool is_kept = fegetround() == FE_UPWARD && fegetexcept() == traps && *localeconv()->decimal_point == ',';
    fesetenv(FE_DFL_ENV);
    setlocale(LC_ALL, "C");
    assert_ok(status);
    assert_true(is_kept);
    assert_same_results("plain", "odd");
}

static void nothing_is_printed_and_no_signal_is_caught(void **state)
{
    (void)state;
    int log = open("log", O_WRONLY | O_CREAT, 0600), output = dup(STDOUT_FILENO), errors = dup(STDERR_FILENO);
    fflush(NULL);
    dup2(log, STDOUT_FILENO), dup2(log, STDERR_FILENO);
    faceflux_status good = run_into("out"), refused = run_into("out");
    faceflux_status damaged =
        truncate("out/mesh.h5", 99) ? FACEFLUX_OK : faceflux_compare("out", "out", 0, stdin, NULL);
    fflush(NULL);
    dup2(output, STDOUT_FILENO), dup2(errors, STDERR_FILENO);
    close(log), close(output), close(errors);
    assert_true(good == FACEFLUX_OK && refused == FACEFLUX_BAD_INPUT && damaged == FACEFLUX_BAD_INPUT);
    struct stat facts;
    struct sigaction handler;
    assert_true(stat("log", &facts) == 0 && facts.st_size == 0);
    assert_true(sigaction(SIGTERM, NULL, &handler) == 0 && handler.sa_handler == SIG_DFL);
}

static void *run_on_thread(void *folder)
{
    return run_into(folder) == FACEFLUX_OK ? folder : NULL;
}

static void runs_on_several_threads_at_once_do_not_meet(void **state)
{
    (void)state;
    char folders[][2] = {"a", "b", "c"};
    pthread_t threads[3];
    for (int i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, run_on_thread, folders[i]), 0);
    for (int i = 0; i < 3; i++) {
        void *result;
        assert_true(pthread_join(threads[i], &result) == 0 && result);
    }
    assert_ok(run_into("alone"));
    for (int i = 0; i < 3; i++)
        assert_same_results("alone", folders[i]);
}

static bool steps_on_two_threads(void)
{
    faceflux_simulation *simulation;
    faceflux_options options = options_for(tube, NULL, SETTINGS("mesh.box.cells=[300, 200]"));
    options.threads = 2;
    options.backend = "cpu";
    bool has_stepped = faceflux_create(NULL, &options, &simulation, NULL) == FACEFLUX_OK &&
                       faceflux_step(simulation, 1, NULL) == FACEFLUX_OK;
    return faceflux_close(simulation, NULL) == FACEFLUX_OK && has_stepped;
}

static void a_child_of_fork_can_compute_after_its_parent_has(void **state)
{
    (void)state;
    assert_true(steps_on_two_threads());
    pid_t child = fork();
    if (child == 0) {
        alarm(120); /* ends one that waits for its parent's threads */
        _exit(!steps_on_two_threads());
    }
    int status;
    assert_true(waitpid(child, &status, 0) == child && status == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        in_folder(a_decimal_comma_traps_and_another_rounding_change_no_bit_and_are_kept),
        in_folder(nothing_is_printed_and_no_signal_is_caught),
        in_folder(runs_on_several_threads_at_once_do_not_meet),
        in_folder(a_child_of_fork_can_compute_after_its_parent_has)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
