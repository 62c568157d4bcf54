#include "app/deck/names.h"

#include <string.h>

#include "mesh/text/suggest.h"

const char *names_at(ff_names names, int index)
{
    return *(const char *const *)((const char *)names.rows + (size_t)index * names.row_size);
}

int names_count(ff_names names)
{
    int count = 0;
    while (names_at(names, count))
        count++;
    return count;
}

int names_find(ff_names names, const char *name)
{
    for (int index = 0; names_at(names, index); index++)
        if (strcmp(names_at(names, index), name) == 0)
            return index;
    return -1;
}

const char *names_nearest(ff_names names, const char *wrong)
{
    int index = suggest_nearest(wrong, names.rows, names_count(names), names.row_size);
    return index < 0 ? NULL : names_at(names, index);
}

void names_offer(ff_names names, const char *wrong, ff_error *error)
{
    suggest_append(error, wrong, "choose from", names.rows, names_count(names), names.row_size);
}

ff_status names_refuse(ff_names names, const char *noun, const char *wrong, ff_error *error)
{
    ff_error_set(error, "unknown %s '%.100s'", noun, wrong);
    names_offer(names, wrong, error);
    return FF_BAD_INPUT;
}
