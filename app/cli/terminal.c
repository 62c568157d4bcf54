#include "app/cli/terminal.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "reduce/seconds.h"

static const double log_period = 10;

/* Opened for reading, so that writing there still fails. */
void terminal_hold_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            (void)!open("/dev/null", O_RDONLY);
}

void terminal_end_progress(ff_terminal *terminal)
{
    if (terminal->line_open)
        fputs("\r\033[K", stderr);
    terminal->line_open = false;
}

/* A line that wraps cannot be written over. */
static int width(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 120;
}

static void print_progress(ff_terminal *terminal, const char *line)
{
    terminal->line_open = isatty(STDERR_FILENO);
    if (terminal->line_open) {
        fprintf(stderr, "\r%.*s\033[K", width() - 1, line);
    } else if (ff_seconds() >= terminal->next_progress) {
        fprintf(stderr, "%s\n", line);
        terminal->next_progress = ff_seconds() + log_period;
    }
}

void terminal_print(void *context, faceflux_message_kind kind, const char *line)
{
    ff_terminal *terminal = context;
    if (terminal->quiet && kind != FACEFLUX_WARNING)
        return;
    if (kind == FACEFLUX_PROGRESS) {
        print_progress(terminal, line);
        return;
    }
    terminal_end_progress(terminal);
    fprintf(stderr, "%s%s\n", kind == FACEFLUX_WARNING ? "warning: " : "", line);
}
