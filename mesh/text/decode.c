/* From a file's bytes to text that a reader can scan. */
#include <string.h>

#include "mesh/text/text.h"

static void unify_line_ends(ff_text *text)
{
    char *to = memchr(text->bytes, '\r', text->size);
    if (!to)
        return;
    for (const char *from = to; *from; from++) {
        if (*from != '\r')
            *to++ = *from;
        else if (from[1] != '\n' && !(from[1] == '\r' && from[2] == '\n'))
            *to++ = '\n';
    }
    *to = '\0';
    text->size = (size_t)(to - text->bytes);
}

enum { HAS_NUL_OR_RETURN = 1, IS_NOT_ASCII = 2 };

/* Most files have neither, which spares a large mesh its copies and further passes. */
static unsigned survey(const ff_text *text)
{
    const signed char *bytes = (const signed char *)text->bytes;
    size_t size = text->size;
    unsigned char found = 0;
#pragma omp parallel for reduction(| : found) if (size > 1 << 23)
    for (size_t i = 0; i < size; i++)
        found |= (bytes[i] == 0 ? HAS_NUL_OR_RETURN : 0) | (bytes[i] == '\r' ? HAS_NUL_OR_RETURN : 0) |
                 (bytes[i] < 0 ? IS_NOT_ASCII : 0);
    return found;
}

ff_status text_decode(const char *name, ff_text *text, ff_error *error)
{
    unsigned found = survey(text);
    if (found & IS_NOT_ASCII) {
        ff_text bytes = *text;
        *text = (ff_text){0};
        ff_status status = text_to_utf8(bytes.bytes, bytes.size, text, error);
        text_destroy(&bytes);
        if (status != FF_OK)
            return ff_error_prefix(error, "%s: ", name), status;
    }
    const char *nul = found ? memchr(text->bytes, '\0', text->size) : NULL;
    if (nul)
        return FF_FAIL(
            error, FF_BAD_INPUT,
            "%s:%ld: a NUL byte: the file is damaged, is not text, or is UTF-16 without a byte-order mark",
            name, text_line_of(text, nul));
    if (found)
        unify_line_ends(text);
    if (text->size > 0 && text->bytes[text->size - 1] == '\x1a') /* DOS's end-of-file mark */
        text->bytes[--text->size] = '\0';
    return FF_OK;
}
