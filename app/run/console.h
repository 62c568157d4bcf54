/* All that a run says, and the signal that stops it: both pass through its caller. */
#pragma once

#include <jansson.h>

#include "app/include/faceflux.h"
#include "mesh/ranks/ranks.h"

/* As in faceflux_options. Either function may be NULL. */
typedef struct {
    void (*listener)(void *context, faceflux_message_kind kind, const char *line);
    int (*signal)(void *context);
    void *context;
} ff_caller;

typedef struct {
    ff_caller caller;
    bool mute;            /* another rank speaks for this one */
    double next_progress; /* on the clock */
    json_t *warnings;     /* a list that gets each one; or NULL */
} ff_console;

ff_console console_create(ff_caller caller, const ff_ranks *ranks);

/* Each is one line. */
void console_say(ff_console *console, const char *format, ...) FF_PRINTF(2);
void console_warn(ff_console *console, const char *format, ...) FF_PRINTF(2);

bool console_wants_progress(const ff_console *console);
void console_progress(ff_console *console, const char *line);

/* That has come to this rank, or 0. */
int console_signal(const ff_console *console);

typedef struct {
    char text[32];
} ff_amount;

/* "1.5 GB", "3 min 20 s" */
ff_amount amount_of_bytes(double bytes);
ff_amount amount_of_time(double seconds);
