#include "game/files/paths.h"

#include <stdio.h>
#include <string.h>

const char *wm_print(wm_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = WM_NEW(arena, char, size);
    if (!text)
        return "";
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const char *wm_escaped(wm_arena *arena, const char *bytes)
{
    char text[WM_KEY_SIZE * 4];
    wm_text_escape(text, sizeof text, bytes);
    return wm_print(arena, "%s", text);
}

const char *wm_lower_case(wm_arena *arena, const char *text)
{
    char *copy = wm_arena_string(arena, text);
    for (char *letter = copy; letter && *letter; letter++)
        *letter = wm_lower(*letter);
    return copy ? copy : "";
}

const char *wm_print_list(wm_arena *arena, const char *const *names, size_t count)
{
    enum { LONGEST = 400 }; /* This leaves a warning room for the rest of its sentence. */
    const char *list = count ? names[0] : "none";
    for (size_t i = 1; i < count; i++) {
        if (strlen(list) + strlen(names[i]) > LONGEST)
            return wm_print(arena, "%s and %zu more", list, count - i);
        list = wm_print(arena, "%s%s%s", list, i + 1 < count ? ", " : " and ", names[i]);
    }
    return list;
}

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

/* FS_FilenameCompare takes a colon for a slash too. */
static char fold(char c)
{
    return c == '\\' || c == ':' ? '/' : wm_lower(c);
}

bool wm_starts_with(const char *text, const char *start)
{
    while (*start && fold(*text) == fold(*start))
        text++, start++;
    return !*start;
}

bool wm_ends_with(const char *text, const char *end)
{
    size_t length = strlen(text), end_length = strlen(end);
    return length >= end_length && wm_starts_with(text + length - end_length, end);
}

bool wm_contains(const char *text, const char *part)
{
    while (*text && !wm_starts_with(text, part))
        text++;
    return *text || !*part;
}

const char *wm_path_clean(wm_arena *arena, const char *path)
{
    char clean[WM_MAX_GAME_PATH + 1];
    size_t used = 0;
    while (*path) {
        size_t length = strcspn(path, "/\\:");
        if (length == 2 && path[0] == '.' && path[1] == '.')
            return NULL;
        if (length > 1 || (length == 1 && path[0] != '.')) {
            if (used + (used > 0) + length > WM_MAX_GAME_PATH)
                return NULL;
            if (used > 0)
                clean[used++] = '/';
            memcpy(clean + used, path, length);
            used += length;
        }
        path += length + (path[length] != '\0');
    }
    clean[used] = '\0';
    const char *copy = wm_arena_string(arena, clean);
    return copy ? copy : "";
}

void wm_path_key(const char *path, char *key)
{
    wm_text_escape(key, WM_KEY_SIZE, path);
    char *out = key;
    for (const char *in = key; *in; in++)
        if (fold(*in) != '/' || (out > key && out[-1] != '/'))
            *out++ = fold(*in);
    *out = '\0';
}

bool wm_same_path(const char *a, const char *b)
{
    char key_a[WM_KEY_SIZE], key_b[WM_KEY_SIZE];
    wm_path_key(a, key_a);
    wm_path_key(b, key_b);
    return strcmp(key_a, key_b) == 0;
}

bool wm_same_path_but_for_extension(const char *a, const char *b)
{
    char key_a[WM_KEY_SIZE], key_b[WM_KEY_SIZE];
    wm_path_key(a, key_a);
    wm_path_key(b, key_b);
    size_t length = strlen(key_a) - strlen(wm_path_extension(key_a));
    return length == strlen(key_b) - strlen(wm_path_extension(key_b)) && memcmp(key_a, key_b, length) == 0;
}

void *wm_path_table_get(const wm_table *table, const char *path)
{
    char key[WM_KEY_SIZE];
    wm_path_key(path, key);
    return wm_table_get(table, key);
}

void wm_path_table_set(wm_table *table, wm_arena *arena, const char *path, void *value)
{
    char key[WM_KEY_SIZE];
    wm_path_key(path, key);
    wm_table_set(table, arena, key, value);
}

const char *wm_path_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !is_slash(name[-1]))
        name--;
    return name;
}

const char *wm_path_extension(const char *path)
{
    const char *dot = strrchr(wm_path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

const char *wm_path_folder(wm_arena *arena, const char *path)
{
    int length = (int)(wm_path_name(path) - path);
    return wm_print(arena, "%.*s", length > 1 ? length - 1 : length, path);
}

const char *wm_path_without_extension(wm_arena *arena, const char *path)
{
    return wm_print(arena, "%.*s", (int)(wm_path_extension(path) - path), path);
}

const char *wm_path_stem(wm_arena *arena, const char *path)
{
    return wm_path_without_extension(arena, wm_path_name(path));
}

const char *wm_path_join(wm_arena *arena, const char *folder, const char *name)
{
    return wm_print(arena, "%s%s%s", folder, *wm_path_name(folder) ? "/" : "", name);
}

const char *wm_path_beside(wm_arena *arena, const char *path, const char *name)
{
    return wm_print(arena, "%.*s%s", (int)(wm_path_name(path) - path), path, name);
}
