/* Prints what the library says on standard error. */
#pragma once

#include <faceflux.h>

typedef struct {
    bool quiet;           /* only warnings are printed */
    bool line_open;       /* a progress line waits to be written over */
    double next_progress; /* on the clock */
} ff_terminal;

/* Before any file is opened. One that took the place of a closed standard stream would get its messages. */
void terminal_hold_streams(void);

/* A listener whose context is an ff_terminal. A terminal has one progress line that changes; a log gets a new
 * one now and then. */
void terminal_print(void *context, faceflux_message_kind kind, const char *line);
void terminal_end_progress(ff_terminal *terminal);
