#include "app/commands/commands.h"

int main(int count, char **words)
{
    ff_error error = {""};
    int verdict;
    ff_status status = commands_run(count > 0 ? count - 1 : 0, words + 1, &verdict, &error);
    if (status == FF_OK)
        return verdict;
    fprintf(stderr, "%s\n", error.message);
    return (int)status;
}
