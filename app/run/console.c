#include "app/run/console.h"

#include <stdarg.h>

#include "app/text/json.h"
#include "reduce/seconds.h"

enum { LONGEST_LINE = 8192, GREATEST_SIGNAL = 127 };

static const double progress_period = 0.2;

ff_console console_create(ff_caller caller, const ff_ranks *ranks)
{
    return (ff_console){.caller = caller, .mute = ranks_self(ranks) != 0};
}

static void tell(const ff_console *console, faceflux_message_kind kind, const char *line)
{
    if (console->caller.listener && !console->mute)
        console->caller.listener(console->caller.context, kind, line);
}

void console_say(ff_console *console, const char *format, ...)
{
    char line[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    tell(console, FACEFLUX_NOTE, line);
}

void console_warn(ff_console *console, const char *format, ...)
{
    char line[LONGEST_LINE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    tell(console, FACEFLUX_WARNING, line);
    json_array_append_new(console->warnings, json_of_text(line));
}

bool console_wants_progress(const ff_console *console)
{
    return console->caller.listener && !console->mute && ff_seconds() >= console->next_progress;
}

void console_progress(ff_console *console, const char *line)
{
    tell(console, FACEFLUX_PROGRESS, line);
    console->next_progress = ff_seconds() + progress_period;
}

int console_signal(const ff_console *console)
{
    int number = console->caller.signal ? console->caller.signal(console->caller.context) : 0;
    return number < 0 || number > GREATEST_SIGNAL ? GREATEST_SIGNAL : number;
}

ff_amount amount_of_bytes(double bytes)
{
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB", "PB"};
    int unit = 0;
    for (; bytes >= 999.5 && unit + 1 < FF_LENGTH(units); unit++)
        bytes /= 1000;
    ff_amount amount;
    snprintf(amount.text, sizeof amount.text, "%.3g %s", bytes, units[unit]);
    return amount;
}

ff_amount amount_of_time(double seconds)
{
    ff_amount amount;
    if (seconds < 99.5)
        snprintf(amount.text, sizeof amount.text, seconds < 9.995 ? "%.2f s" : "%.0f s", seconds);
    else if (seconds < 3600)
        snprintf(amount.text, sizeof amount.text, "%d min %d s", (int)seconds / 60, (int)seconds % 60);
    else if (seconds < 48 * 3600)
        snprintf(amount.text, sizeof amount.text, "%d h %d min", (int)seconds / 3600, (int)seconds / 60 % 60);
    else
        snprintf(amount.text, sizeof amount.text, "%.3g days", seconds / 86400);
    return amount;
}
