#include "base/text.h"

#include "wolfmodel.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

wm_name wm_name_of_field(const char field[WM_NAME_SIZE])
{
    wm_name name = {0};
    memcpy(name.stored, field, WM_NAME_SIZE);
    wm_text_escape(name.text, sizeof name.text, name.stored);
    return name;
}

bool wm_name_set(wm_name *name, const char *text)
{
    if (strcmp(name->text, text) == 0)
        return true;
    char field[sizeof name->text] = {0};
    if (strlen(text) >= sizeof field)
        return false;
    wm_text_unescape(field, text);
    if (strlen(field) >= WM_NAME_SIZE)
        return false;
    *name = wm_name_of_field(field);
    return true;
}

/* Gives the size of the printable UTF-8 character at `text`, or 0. */
static size_t printable_size(const unsigned char *text)
{
    static const uint32_t smallest[] = {0, 0, 0xa0, 0x800, 0x10000};
    if (text[0] < 0xc0 || text[0] > 0xf4)
        return text[0] >= ' ' && text[0] < 0x7f;
    size_t size = text[0] < 0xe0 ? 2 : text[0] < 0xf0 ? 3 : 4;
    uint32_t code = text[0] & (0x7fu >> size);
    for (size_t i = 1; i < size; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fu);
    }
    bool surrogate = code >= 0xd800 && code < 0xe000;
    /* These characters break a line, or change the direction of the text. */
    bool reorders_text = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return code >= smallest[size] && code <= 0x10ffff && !surrogate && !reorders_text ? size : 0;
}

void wm_text_escape(char *out, size_t out_size, const char *bytes)
{
    const unsigned char *next = (const unsigned char *)bytes;
    size_t used = 0;
    while (*next) {
        size_t size = printable_size(next);
        size_t needed = size ? size : 4;
        if (needed >= out_size - used)
            break;
        if (size)
            memcpy(out + used, next, size);
        else
            snprintf(out + used, needed + 1, "\\x%02x", *next);
        used += needed;
        next += size ? size : 1;
    }
    out[used] = '\0';
}

/* Gives the byte that the \xNN at `text` spells, or 0 if wm_text_escape writes no such thing. */
static unsigned char escaped_byte(const char *text)
{
    if (text[0] != '\\' || text[1] != 'x' || strspn(text + 2, "0123456789abcdef") < 2)
        return 0;
    const char digits[] = {text[2], text[3], '\0'};
    unsigned char byte = (unsigned char)strtoul(digits, NULL, 16);
    return byte < ' ' || byte >= 0x7f ? byte : 0;
}

void wm_text_unescape(char *out, const char *text)
{
    bool is_escaped = true;
    for (const char *slash = strchr(text, '\\'); slash && is_escaped; slash = strchr(slash + 1, '\\'))
        is_escaped = escaped_byte(slash) != 0;
    while (*text) {
        unsigned char byte = is_escaped ? escaped_byte(text) : 0;
        *out++ = (char)(byte ? byte : *text);
        text += byte ? strlen("\\xNN") : 1;
    }
    *out = '\0';
}

bool wm_equal_ignoring_case(const char *a, const char *b)
{
    while (*a && wm_lower(*a) == wm_lower(*b))
        a++, b++;
    return wm_lower(*a) == wm_lower(*b);
}

void wm_make_printable(const char *bytes, char *text, size_t text_size)
{
    if (text_size > 0)
        wm_text_escape(text, text_size, bytes);
}
