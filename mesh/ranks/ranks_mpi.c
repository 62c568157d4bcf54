#include "mesh/ranks/ranks_mpi.h"

#include <limits.h>
#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "mesh/ranks/collective.h"
#include "mesh/ranks/launcher.h"
#include "reduce/argmin.h"

/* MPI counts in an int, so more than this goes in pieces. */
enum { MAX_BYTES = 1 << 30, MAX_ITEMS = MAX_BYTES / 16 };

/* In nanoseconds. */
enum { SHORTEST_NAP = 10000, LONGEST_NAP = 1000000 };

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature */
static void combine_leasts(void *theirs, void *ours, int *count, MPI_Datatype *type)
{
    (void)type;
    ff_least *from = theirs, *to = ours;
    for (int i = 0; i < *count; i++)
        to[i] = ff_least_of(to[i], from[i]);
}

/* Unless the user has said how many threads, each core is shared among the ranks that may run on it. */
static void share_cores(MPI_Comm node)
{
    cpu_set_t allowed;
    int own[CPU_SETSIZE], users[CPU_SETSIZE];
    bool known = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    for (int core = 0; core < CPU_SETSIZE; core++)
        own[core] = known && CPU_ISSET(core, &allowed);
    MPI_Allreduce(own, users, CPU_SETSIZE, MPI_INT, MPI_SUM, node);
    double share = 1e-6;
    for (int core = 0; core < CPU_SETSIZE; core++)
        share += own[core] ? 1.0 / users[core] : 0;
    if (!getenv("OMP_NUM_THREADS"))
        omp_set_num_threads(share > 1 ? (int)share : 1);
}

static void describe(ff_ranks *ranks, MPI_Comm communicator, int threading)
{
    MPI_Comm node;
    MPI_Comm_dup(communicator, &ranks->all);
    MPI_Comm_size(ranks->all, &ranks->count);
    MPI_Comm_rank(ranks->all, &ranks->self);
    MPI_Comm_split_type(ranks->all, MPI_COMM_TYPE_SHARED, ranks->self, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &ranks->count_on_node);
    MPI_Comm_rank(node, &ranks->self_on_node);
    share_cores(node);
    MPI_Comm_free(&node);
    MPI_Type_contiguous(sizeof(ff_least), MPI_BYTE, &ranks->least_type);
    MPI_Type_commit(&ranks->least_type);
    MPI_Op_create(combine_leasts, 1, &ranks->least_of);
    int64_t lacking = threading < MPI_THREAD_MULTIPLE;
    ranks_sum(ranks, &lacking, 1);
    ranks->allows_threads = lacking == 0;
}

/* Some libraries grant calls from several threads only by giving up their fastest network. */
static int wanted_threading(void)
{
    const char *wish = getenv("FACEFLUX_MPI_THREADS");
    return wish && strcmp(wish, "0") == 0 ? MPI_THREAD_FUNNELED : MPI_THREAD_MULTIPLE;
}

/* Otherwise they are separate cases that one launcher has started. */
static bool all_run(const ff_ranks *ranks, char *const *command)
{
    char own[4 * PATH_MAX] = "", first[sizeof own];
    size_t used = getcwd(own, PATH_MAX) ? strlen(own) : 0;
    for (; *command && used + 2 < sizeof own; command++)
        used = (size_t)(stpncpy(own + used + 1, *command, sizeof own - used - 2) - own);
    memcpy(first, own, sizeof own);
    ranks_broadcast(ranks, 0, first, sizeof first);
    int64_t others = memcmp(first, own, sizeof own) != 0;
    ranks_sum(ranks, &others, 1);
    return others == 0;
}

ff_status ranks_start(char *const *command, ff_ranks **ranks, ff_error *error)
{
    *ranks = NULL;
    if (!launcher_started_several())
        return FF_OK;
    int threading;
    FF_TRY(FF_NEW(*ranks, 1, error));
    MPI_Init_thread(NULL, NULL, wanted_threading(), &threading);
    describe(*ranks, MPI_COMM_WORLD, threading);
    bool is_alone = (*ranks)->count == 1;
    if (threading >= MPI_THREAD_FUNNELED && !is_alone && all_run(*ranks, command))
        return FF_OK;
    ranks_finish(*ranks);
    *ranks = NULL;
    if (threading < MPI_THREAD_FUNNELED)
        return FF_FAIL(error, FF_SYSTEM_FAILED, "this MPI library allows no threads beside it");
    if (is_alone && launcher_count() > 1) /* or each would run the whole case, into one folder */
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%ld processes were started, but MPI sees each alone; use the mpirun of the MPI library "
            "that faceflux was built with",
            launcher_count());
    return FF_OK;
}

void ranks_finish(ff_ranks *ranks)
{
    if (!ranks)
        return;
    ranks_release(ranks);
    MPI_Finalize();
}

const void *ranks_communicator(const ff_ranks *ranks)
{
    return ranks ? &ranks->all : NULL;
}

ff_ranks *ranks_of_communicator(const void *communicator)
{
    return (ff_ranks *)communicator;
}

static bool mpi_is_running(void)
{
    int has_begun, has_ended;
    MPI_Initialized(&has_begun);
    MPI_Finalized(&has_ended);
    return has_begun && !has_ended;
}

ff_status ranks_adopt(const void *communicator, ff_ranks **ranks, ff_error *error)
{
    *ranks = NULL;
    if (!communicator)
        return FF_OK;
    if (!mpi_is_running())
        return FF_FAIL(error, FF_BAD_INPUT,
                       "a communicator was given, but MPI is not running; call MPI_Init first, of the MPI "
                       "library that faceflux was built with");
    MPI_Comm given = *(const MPI_Comm *)communicator;
    int count, threading;
    if (given == MPI_COMM_NULL)
        return FF_FAIL(error, FF_BAD_INPUT, "the communicator is MPI_COMM_NULL on this rank");
    MPI_Comm_size(given, &count);
    if (count == 1)
        return FF_OK;
    FF_TRY(FF_NEW(*ranks, 1, error));
    MPI_Query_thread(&threading);
    describe(*ranks, given, threading);
    return FF_OK;
}

void ranks_release(ff_ranks *ranks)
{
    if (ranks && mpi_is_running()) {
        MPI_Op_free(&ranks->least_of);
        MPI_Type_free(&ranks->least_type);
        MPI_Comm_free(&ranks->all);
    }
    free(ranks);
}

ff_status ranks_copy(const ff_ranks *ranks, ff_ranks **copy, ff_error *error)
{
    *copy = NULL;
    if (!ranks)
        return FF_OK;
    ff_ranks *made;
    ff_status status = collective_status(ranks, FF_NEW(made, 1, error), error);
    if (status != FF_OK) {
        free(made);
        return status;
    }
    *made = *ranks;
    made->sleeps = ranks->allows_threads;
    MPI_Comm_dup(ranks->all, &made->all);
    *copy = made;
    return FF_OK;
}

void ranks_destroy_copy(ff_ranks *copy)
{
    if (copy)
        MPI_Comm_free(&copy->all);
    free(copy);
}

bool ranks_allow_threads(const ff_ranks *ranks)
{
    return !ranks || ranks->allows_threads;
}

int ranks_count(const ff_ranks *ranks)
{
    return ranks ? ranks->count : 1;
}

int ranks_self(const ff_ranks *ranks)
{
    return ranks ? ranks->self : 0;
}

int ranks_count_on_node(const ff_ranks *ranks)
{
    return ranks ? ranks->count_on_node : 1;
}

int ranks_self_on_node(const ff_ranks *ranks)
{
    return ranks ? ranks->self_on_node : 0;
}

ff_failure *ranks_failure(const ff_ranks *ranks)
{
    return (ff_failure *)&ranks->failure;
}

static int chunk(size_t done, size_t total, size_t most)
{
    return (int)(total - done < most ? total - done : most);
}

/* MPI's own waits spin, which would take half of a core that computes. Each nap is a little longer than the
 * last, so the time overslept stays a small part of the wait. */
static void sleep_until_done(MPI_Request request)
{
    for (long nap = SHORTEST_NAP;; nap += nap < LONGEST_NAP ? nap / 4 : 0) {
        int done;
        MPI_Request_get_status(request, &done, MPI_STATUS_IGNORE);
        if (done)
            return;
        nanosleep(&(struct timespec){.tv_nsec = nap}, NULL);
    }
}

/* Makes the call that blocks, which is the quicker, or else its twin that does not. */
#define CALL(ranks, blocking, starting, ...)                                                                 \
    do {                                                                                                     \
        MPI_Request request;                                                                                 \
        if ((ranks)->sleeps) {                                                                               \
            starting(__VA_ARGS__, (ranks)->all, &request);                                                   \
            sleep_until_done(request);                                                                       \
            MPI_Wait(&request, MPI_STATUS_IGNORE);                                                           \
        } else {                                                                                             \
            blocking(__VA_ARGS__, (ranks)->all);                                                             \
        }                                                                                                    \
    } while (0)

static void combine(const ff_ranks *ranks, void *items, size_t count, size_t size, MPI_Datatype type,
                    MPI_Op how)
{
    for (size_t done = 0; done < count; done += MAX_ITEMS)
        CALL(ranks, MPI_Allreduce, MPI_Iallreduce, MPI_IN_PLACE, (char *)items + done * size,
             chunk(done, count, MAX_ITEMS), type, how);
}

void ranks_sum(const ff_ranks *ranks, int64_t *words, int64_t count)
{
    if (ranks)
        combine(ranks, words, count, sizeof *words, MPI_INT64_T, MPI_SUM);
}

void ranks_least(const ff_ranks *ranks, ff_least *leasts, int64_t count)
{
    if (ranks)
        combine(ranks, leasts, count, sizeof *leasts, ranks->least_type, ranks->least_of);
}

void ranks_greatest(const ff_ranks *ranks, double *values, int64_t count)
{
    if (ranks)
        combine(ranks, values, count, sizeof *values, MPI_DOUBLE, MPI_MAX);
}

void ranks_broadcast(const ff_ranks *ranks, int from, void *data, size_t bytes)
{
    for (size_t done = 0; ranks && done < bytes; done += MAX_BYTES)
        CALL(ranks, MPI_Bcast, MPI_Ibcast, (char *)data + done, chunk(done, bytes, MAX_BYTES), MPI_BYTE,
             from);
}

void ranks_gather_all(const ff_ranks *ranks, const void *own, size_t bytes, void *all)
{
    memmove((char *)all + ranks_self(ranks) * bytes, own, bytes);
    if (ranks && bytes <= MAX_BYTES)
        CALL(ranks, MPI_Allgather, MPI_Iallgather, MPI_IN_PLACE, 0, MPI_BYTE, all, (int)bytes, MPI_BYTE);
    else
        for (int from = 0; from < ranks_count(ranks); from++)
            ranks_broadcast(ranks, from, (char *)all + from * bytes, bytes);
}

void ranks_send(const ff_ranks *ranks, int to, const void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += MAX_BYTES)
        CALL(ranks, MPI_Send, MPI_Isend, (const char *)data + done, chunk(done, bytes, MAX_BYTES), MPI_BYTE,
             to, RANKS_PLAIN_TAG);
}

#define RECEIVE(...) MPI_Recv(__VA_ARGS__, MPI_STATUS_IGNORE)

void ranks_receive(const ff_ranks *ranks, int from, void *data, size_t bytes)
{
    for (size_t done = 0; done < bytes; done += MAX_BYTES)
        CALL(ranks, RECEIVE, MPI_Irecv, (char *)data + done, chunk(done, bytes, MAX_BYTES), MPI_BYTE, from,
             RANKS_PLAIN_TAG);
}
