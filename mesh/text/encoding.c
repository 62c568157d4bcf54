/* Turning the encodings that editors and spreadsheets save into UTF-8. */
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "mesh/text/text.h"
#include "mesh/text/utf8.h"

static bool is_utf8(const ff_text *text)
{
    for (size_t at = 0; at < text->size;) {
        uint64_t eight;
        if (at + sizeof eight <= text->size) {
            memcpy(&eight, text->bytes + at, sizeof eight);
            if (!(eight & 0x8080808080808080U)) {
                at += sizeof eight;
                continue;
            }
        }
        int length = utf8_length(text->bytes + at);
        if (length == 0)
            return false;
        at += length;
    }
    return true;
}

/* iconv's name for the encoding, or NULL for UTF-8. */
static const char *guess_encoding(const ff_text *text)
{
    const char *b = text->bytes;
    bool has_pairs = text->size >= 4 && text->size % 2 == 0;
    if (text_starts_with(text, "\xff\xfe\0\0", 4))
        return "UTF-32LE";
    if (text_starts_with(text, "\0\0\xfe\xff", 4))
        return "UTF-32BE";
    if (text_starts_with(text, "\xff\xfe", 2) || (has_pairs && b[0] && !b[1] && b[2] && !b[3]))
        return "UTF-16LE";
    if (text_starts_with(text, "\xfe\xff", 2) || (has_pairs && !b[0] && b[1] && !b[2] && b[3]))
        return "UTF-16BE";
    return is_utf8(text) ? NULL : "WINDOWS-1252";
}

static ff_status convert(const char *name, const char *encoding, ff_text *text, ff_error *error)
{
    size_t room = 3 * text->size, left = text->size;
    ff_text converted = {0};
    FF_TRY(FF_NEW(converted.bytes, room + 1, error));
    char *from = text->bytes, *to = converted.bytes;
    iconv_t converter = iconv_open("UTF-8", encoding);
    bool opened = (intptr_t)converter != -1;
    if (opened) {
        iconv(converter, &from, &left, &to, &room);
        iconv_close(converter);
    }
    converted.size = (size_t)(to - converted.bytes);
    text_destroy(text);
    *text = converted;
    if (!opened || left > 0)
        return FF_FAIL(error, FF_BAD_INPUT, "%s:%ld: this is not text in UTF-8 or %s; save the file as UTF-8",
                       name, text_line_of(text, to), encoding);
    return FF_OK;
}

static void drop_byte_order_marks(ff_text *text)
{
    size_t skipped = 0;
    while (strncmp(text->bytes + skipped, "\xef\xbb\xbf", 3) == 0)
        skipped += 3;
    text->size -= skipped;
    if (skipped)
        memmove(text->bytes, text->bytes + skipped, text->size + 1);
}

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

/* ASCII with "\n" and no other control character but tabs, as nearly every large file is. */
static bool is_plain(const ff_text *text)
{
    const signed char *bytes = (const signed char *)text->bytes;
    size_t size = text->size;
    unsigned char is_odd = 0;
#pragma omp parallel for reduction(| : is_odd) if (size > 1 << 23)
    for (size_t i = 0; i < size; i++)
        is_odd |= (bytes[i] < ' ') & (bytes[i] != '\n') & (bytes[i] != '\t');
    return !is_odd;
}

ff_status text_decode(const char *name, ff_text *text, ff_error *error)
{
    if (is_plain(text))
        return FF_OK;
    const char *encoding = guess_encoding(text);
    if (encoding)
        FF_TRY(convert(name, encoding, text, error));
    const char *nul = memchr(text->bytes, '\0', text->size);
    if (nul)
        return FF_FAIL(error, FF_BAD_INPUT, "%s:%ld: a NUL byte: the file is damaged, or is not text", name,
                       text_line_of(text, nul));
    drop_byte_order_marks(text);
    unify_line_ends(text);
    if (text->size > 0 && text->bytes[text->size - 1] == '\x1a') /* DOS's end-of-file mark */
        text->bytes[--text->size] = '\0';
    return FF_OK;
}
