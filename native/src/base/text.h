/* Names from files, and making any bytes safe to show. */
#ifndef WM_TEXT_H
#define WM_TEXT_H

#include <stdbool.h>
#include <stddef.h>

enum { WM_NAME_SIZE = 64 };

typedef struct wm_name {
    char stored[WM_NAME_SIZE + 1];   /* This is the file's whole field, and is always terminated. */
    char text[4 * WM_NAME_SIZE + 1]; /* This is escaped, for people and for the public interface. */
} wm_name;

wm_name wm_name_of_field(const char field[WM_NAME_SIZE]);
/* Stores the bytes that `text` spells, unless `name` already reads as `text`. Returns false if they are too long for a
 * file. */
bool wm_name_set(wm_name *name, const char *text);

/* Copies `bytes`, spelling control characters and invalid UTF-8 as \xNN. Stops at a whole character if `out` is short.
 */
void wm_text_escape(char *out, size_t out_size, const char *bytes);
/* Undoes wm_text_escape. `out` needs room for `text`. Text with any other backslash is copied as it is, because there
 * the backslashes divide folders, as in models\players\xaero. */
void wm_text_unescape(char *out, const char *text);

/* Changes only ASCII letters, as the engines do, whatever the locale. */
static inline char wm_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

bool wm_equal_ignoring_case(const char *a, const char *b);

#endif
