/* faceflux_sweep */
#include "app/sweep/sweep.h"

#include "app/library/entry.h"

faceflux_status faceflux_sweep(const char *deck, const faceflux_study *study, const faceflux_options *options,
                               char folder[4096], faceflux_error *error)
{
    FF_ENTER(0);
    FF_SCOPED_BY(request_release) ff_run_request request;
    ff_error own;
    ff_path found = {""};
    int verdict = 0;
    ff_status status = request_of(deck, "deck", options, &request, &own);
    if (status == FF_OK)
        status = sweep_deck(&request, study ? study : &(faceflux_study){0}, &found, &verdict, &own);
    if (folder)
        snprintf(folder, 4096, "%.4095s", found.text);
    return status_of(status, verdict, &own, error);
}
