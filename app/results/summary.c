#include "app/results/summary.h"

#include <inttypes.h>

#include "app/text/json.h"

static void print_text(FILE *stream, const char *key, const char *text)
{
    fprintf(stream, "  \"%s\": ", key);
    json_write_string(stream, text);
    fputs(",\n", stream);
}

static void print_number(FILE *stream, const char *key, double value)
{
    fprintf(stream, "  \"%s\": ", key);
    json_write_number(stream, value);
    fputs(",\n", stream);
}

static void print_object(FILE *stream, const char *key, const char *const *names, const double *values,
                         int count)
{
    fprintf(stream, "  \"%s\": {", key);
    for (int i = 0; i < count; i++) {
        fputs(i > 0 ? ",\n    " : "\n    ", stream);
        json_write_string(stream, names[i]);
        fputs(": ", stream);
        json_write_number(stream, values[i]);
    }
    fputs("\n  },\n", stream);
}

static ff_status print_summary(const void *subject, FILE *stream, ff_error *error)
{
    (void)error;
    const ff_summary *summary = subject;
    const ff_timing *timing = &summary->timing;
    const char *const parts[] = {"set_up", "computing", "waiting_for_disk", "checkpoints", "writing"};
    const double seconds[] = {timing->set_up, timing->computing, timing->waiting_for_disk,
                              timing->checkpoints, timing->writing};
    fputs("{\n", stream);
    print_text(stream, "status", summary->status);
    if (summary->message)
        print_text(stream, "message", summary->message);
    print_text(stream, "title", summary->title);
    print_text(stream, "model", summary->model);
    print_text(stream, "backend", summary->solver->backend);
    print_text(stream, "device", summary->solver->device);
    print_number(stream, "ranks", summary->ranks);
    fprintf(stream, "  \"cells\": %" PRId64 ",\n  \"steps\": %" PRId64 ",\n", summary->cells, summary->steps);
    print_number(stream, "stages", summary->solver->stages);
    print_number(stream, "time", summary->time);
    print_number(stream, "evaluations_per_second", summary->evaluations_per_second);
    print_number(stream, "seconds", summary->seconds);
    print_object(stream, "seconds_spent", parts, seconds, FF_LENGTH(parts));
    print_number(stream, "peak_memory", summary->peak_memory);
    print_number(stream, "peak_device_memory", summary->peak_device_memory);
    print_object(stream, "last_row", summary->history->names, summary->last_row,
                 summary->history->column_count);
    fputs("  \"version\": \"" FF_VERSION "\"\n}\n", stream);
    return FF_OK;
}

ff_status summary_write(const char *folder, const ff_summary *summary, ff_error *error)
{
    return file_print(path_in(folder, FF_SUMMARY_FILE).text, print_summary, summary, error);
}
