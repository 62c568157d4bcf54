#include "app/commands/commands.h"
#include "app/run/console.h"

int main(int count, char **words)
{
    ff_error error = {""};
    ff_ranks *ranks = NULL;
    int verdict = 0;
    console_hold_streams();
    ff_status status = ranks_start(&ranks, &error);
    if (status == FF_OK)
        status = commands_run(ranks, count > 0 ? count - 1 : 0, words + 1, &verdict, &error);
    /* Before any rank ends, since a launcher then kills the rest. */
    if (status != FF_OK && ranks_self(ranks) == 0)
        fprintf(stderr, "%s\n", error.message);
    ranks_finish(ranks);
    return status == FF_OK ? verdict : (int)status;
}
