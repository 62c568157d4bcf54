#include "app/cli/signals.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>

#include "reduce/status.h"

/* A signal handler can reach nothing but a global. */
static atomic_int first_signal;

static void note_signal(int number)
{
    atomic_compare_exchange_strong(&first_signal, &(int){0}, number);
}

static void catch_signals(void)
{
    const struct sigaction note = {.sa_handler = note_signal, .sa_flags = SA_RESTART};
    const int stops[] = {SIGINT, SIGTERM, SIGUSR1, SIGXCPU};
    for (int i = 0; i < FF_LENGTH(stops); i++)
        sigaction(stops[i], &note, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN) /* nohup is respected */
        sigaction(SIGHUP, &note, NULL);
    /* A closed log must not end the run, and a limit on file size is met like a full disk. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

int signals_first(void *context)
{
    (void)context;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, catch_signals);
    return atomic_load(&first_signal);
}
