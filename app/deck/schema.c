#include "app/deck/schema.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* Past this a double does not hold every whole number. */
static const double largest_integer = 0x1p53;

const ff_key *schema_find(const char *section, const char *name)
{
    for (const ff_key *key = ff_keys; key->name; key++)
        if (strcmp(key->section, section) == 0 && strcmp(key->name, name) == 0)
            return key;
    return NULL;
}

static bool has_word(const char *words, const char *word)
{
    while (*words) {
        size_t length = strcspn(words, " ");
        if (length == strlen(word) && strncmp(words, word, length) == 0)
            return true;
        words += length + (words[length] == ' ');
    }
    return false;
}

bool schema_applies(const ff_key *key, const ff_model *model, const char *type)
{
    if (!(key->only || key->of_models) || (!model && !type))
        return true;
    return key->only ? type && has_word(key->only, type) : model && has_word(model->keys, key->name);
}

bool schema_in_range(const ff_key *key, double number)
{
    bool whole = key->type == FF_KEY_INTEGER || key->type == FF_KEY_INTEGERS;
    if (whole && (number != floor(number) || fabs(number) > largest_integer))
        return false;
    ff_range range = key->range;
    if (range.start == FF_UNBOUNDED)
        return true;
    return (range.start == FF_FROM ? number >= range.least : number > range.least) &&
           (range.most == 0 || number <= range.most);
}

ff_phrase schema_describe(const ff_key *key)
{
    static const char *const kinds[] = {[FF_KEY_SECTION] = "a section",
                                        [FF_KEY_NAMED] = "entries by name",
                                        [FF_KEY_TEXT] = "a text",
                                        [FF_KEY_PATH] = "a path",
                                        [FF_KEY_NUMBER] = "a number",
                                        [FF_KEY_INTEGER] = "a whole number",
                                        [FF_KEY_BOOLEAN] = "true or false",
                                        [FF_KEY_CHOICE] = "a name",
                                        [FF_KEY_NUMBERS] = "numbers",
                                        [FF_KEY_INTEGERS] = "whole numbers",
                                        [FF_KEY_NAMES] = "one or more names",
                                        [FF_KEY_LIST] = "a list",
                                        [FF_KEY_VALUE] = "a value",
                                        [FF_KEY_REGION] = "a region",
                                        [FF_KEY_LINE] = "a line"};
    ff_phrase phrase;
    ff_range range = key->range;
    const char *kind = kinds[key->type];
    if (range.start == FF_UNBOUNDED)
        snprintf(phrase.text, sizeof phrase.text, "%s", kind);
    else if (range.most == 0)
        snprintf(phrase.text, sizeof phrase.text,
                 range.start == FF_FROM ? "%s, %.10g or more" : "%s above %.10g", kind, range.least);
    else
        snprintf(phrase.text, sizeof phrase.text,
                 range.start == FF_FROM ? "%s from %.10g to %.10g" : "%s above %.10g and at most %.10g", kind,
                 range.least, range.most);
    return phrase;
}
