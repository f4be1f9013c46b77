#include "base/name_parts.h"

#include <stdbool.h>

static bool is_capital(char c)
{
    return c >= 'A' && c <= 'Z';
}

static bool is_small(char c)
{
    return c >= 'a' && c <= 'z';
}

size_t wm_word_length(const char *text)
{
    size_t length = is_capital(text[0]);
    if (length > 0 && is_capital(text[1])) {
        while (is_capital(text[length]) && !is_small(text[length + 1]))
            length++;
        return length;
    }
    while (is_small(text[length]))
        length++;
    return length;
}
