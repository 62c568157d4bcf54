#include "app/text/json.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "mesh/text/utf8.h"

/* The locale's decimal separator is whatever stands between the digits, in one or more bytes. */
static void use_point(char *text)
{
    char *separator = text + strspn(text, "-0123456789");
    if (*separator == '\0' || *separator == 'e')
        return;
    const char *fraction = separator + strcspn(separator, "0123456789");
    *separator = '.';
    memmove(separator + 1, fraction, strlen(fraction) + 1);
}

ff_number_text number_text(double value)
{
    if (isnan(value))
        return (ff_number_text){"nan"};
    if (isinf(value))
        return value > 0 ? (ff_number_text){"inf"} : (ff_number_text){"-inf"};

    /* A normal double that fewer than DBL_DIG digits describe prints with zeros after them, which %g drops.
     */
    ff_number_text number;
    for (int digits = fabs(value) < DBL_MIN ? 1 : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (digits == DBL_DECIMAL_DIG || strtod(number.text, NULL) == value)
            break;
    }
    use_point(number.text);
    return number;
}

void json_write_number(FILE *stream, double value)
{
    fputs(isfinite(value) ? number_text(value).text : "null", stream);
}

/* JSON forbids only the first range; YAML forbids the others or takes them for line breaks. */
static bool needs_escape(uint32_t code)
{
    return code < 0x20 || (code >= 0x7f && code <= 0x9f) || code == 0x2028 || code == 0x2029 ||
           code == 0xfeff || code == 0xfffe || code == 0xffff;
}

void json_write_string(FILE *stream, const char *text)
{
    fputc('"', stream);
    while (*text) {
        uint32_t code;
        int length = utf8_decode(text, &code);
        if (length == 0)
            fputs("\\ufffd", stream);
        else if (code == '"' || code == '\\')
            fprintf(stream, "\\%c", (char)code);
        else if (code == '\n')
            fputs("\\n", stream);
        else if (needs_escape(code))
            fprintf(stream, "\\u%04x", (unsigned)code);
        else
            fwrite(text, 1, (size_t)length, stream);
        text += length ? length : 1;
    }
    fputc('"', stream);
}
