#include "app/library/settings.h"

#include <string.h>

#include "mesh/text/text.h"

/* A removal must stay: what follows it may add a key in another place, or count a list's items without it. */
static bool is_replaced(const char *old, int count, const char *const *added)
{
    const char *value = strchr(old, '=');
    if (!value || strstr(value, "null") || strchr(value, '~'))
        return false;
    for (int i = 0; i < count; i++)
        if (strncmp(old, added[i], (size_t)(value - old) + 1) == 0)
            return true;
    return false;
}

static ff_status add(ff_settings *settings, const char *setting, ff_error *error)
{
    FF_TRY(FF_RESERVE(*settings, 1, error));
    FF_TRY(text_duplicate(setting, strlen(setting), &settings->items[settings->count], error));
    settings->count++;
    return FF_OK;
}

/* Whether a later one reaches into it, and so needs it. */
static bool is_built_on(const ff_settings *settings, size_t index)
{
    const char *own = settings->items[index];
    size_t length = strcspn(own, "=");
    for (size_t i = index + 1; i < settings->count; i++)
        if (strncmp(own, settings->items[i], length) == 0 && strchr(".[", settings->items[i][length]))
            return true;
    return false;
}

ff_status settings_join(const ff_settings *old, int count, const char *const *added, ff_settings *joined,
                        ff_error *error)
{
    for (int i = 0; i < count; i++)
        if (!added || !added[i])
            return FF_FAIL(error, FF_BAD_INPUT, "setting %d of %d is NULL", i, count);
    for (size_t i = 0; i < old->count; i++)
        if (!is_replaced(old->items[i], count, added) || is_built_on(old, i))
            FF_TRY(add(joined, old->items[i], error));
    for (int i = 0; i < count; i++)
        FF_TRY(add(joined, added[i], error));
    return FF_OK;
}

void settings_destroy(ff_settings *settings)
{
    for (size_t i = 0; i < settings->count; i++)
        free(settings->items[i]);
    free((void *)settings->items);
    *settings = (ff_settings){0};
}
