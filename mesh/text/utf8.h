#ifndef FF_MESH_TEXT_UTF8_H
#define FF_MESH_TEXT_UTF8_H

#include <stdbool.h>
#include <stdint.h>

/* The bytes in the character that `text` starts with, or 0 if they are not UTF-8. */
static inline int utf8_decode(const char *text, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    *code = bytes[0];
    if (*code < 0x80)
        return 1;
    if (*code < 0xc0 || *code >= 0xf8)
        return 0;
    int length = *code < 0xe0 ? 2 : *code < 0xf0 ? 3 : 4;
    *code &= 0x7fu >> length;
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fu);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < least[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

static inline int utf8_length(const char *text)
{
    uint32_t code;
    return utf8_decode(text, &code);
}

#endif
