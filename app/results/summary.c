#include "app/results/summary.h"

#include "app/text/json.h"

static ff_status print_summary(const void *subject, FILE *stream, ff_error *error)
{
    const ff_summary *it = subject;
    const ff_time_spent *timing = &it->timing;
    json_t *row = history_row_as_json(it->history, it->last_row);
    json_t *spent = json_pack("{sf sf sf sf sf}", "set_up", timing->set_up, "computing", timing->computing,
                              "waiting_for_disk", timing->waiting_for_disk, "checkpoints",
                              timing->checkpoints, "writing", timing->writing);
    json_t *all = json_pack(
        "{ss so* so ss ss so si sI sI si so so sf so sI sI so sO sO ss}", "status", it->status, "message",
        it->message ? json_of_text(it->message) : NULL, "title", json_of_text(it->title), "model", it->model,
        "backend", it->solver->backend, "device", json_of_text(it->solver->device), "ranks", it->ranks,
        "cells", (json_int_t)it->cells, "steps", (json_int_t)it->steps, "stages", it->solver->stages, "time",
        json_of_number(it->time), "evaluations_per_second", json_of_number(it->evaluations_per_second),
        "seconds", it->seconds, "seconds_spent", spent, "peak_memory", (json_int_t)it->peak_memory,
        "peak_device_memory", (json_int_t)it->peak_device_memory, "last_row", row, "warnings", it->warnings,
        "changes", it->changes, "version", FF_VERSION);
    return json_print(all, stream, error);
}

ff_status summary_write(const char *folder, const ff_summary *summary, ff_error *error)
{
    return file_print(path_in(folder, FF_SUMMARY_FILE).text, print_summary, summary, error);
}
