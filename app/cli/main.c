/* The program: a client of faceflux.h that reads the command line, prints, and catches signals. */
#include <malloc.h>
#include <string.h>

#include "app/cli/commands.h"
#include "app/cli/terminal.h"

/* Left to itself, glibc keeps freed arrays of up to 32 MB, which adds a third to a small run's memory. */
static void return_freed_arrays(void)
{
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
#endif
}

int main(int count, char **words)
{
    faceflux_error error = {""};
    ff_place_in_job job = {0};
    return_freed_arrays();
    terminal_hold_streams();
    bool is_question =
        count < 2 || words[1][0] == '-' || strcmp(words[1], "help") == 0; /* which needs no MPI */
    faceflux_status status =
        is_question ? FACEFLUX_OK : faceflux_join_ranks(words + 1, &job.communicator, &job.rank, &error);
    if (status == FACEFLUX_OK)
        status = commands_run(job, count > 0 ? count - 1 : 0, words + 1, &error);
    /* Before any rank ends, since a launcher then kills the rest. The other statuses have been told of. */
    if (status >= FACEFLUX_BAD_INPUT && status <= FACEFLUX_SYSTEM_FAILED && *error.message && job.rank == 0)
        fprintf(stderr, "%s\n", error.message);
    faceflux_leave_ranks(job.communicator);
    return (int)status;
}
