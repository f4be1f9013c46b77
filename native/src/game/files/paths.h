/* Paths as text. A result that cannot be allocated is "", and the arena remembers the failure. */
#ifndef WM_PATHS_H
#define WM_PATHS_H

#include "base/arena.h"
#include "base/error.h"
#include "base/table.h"
#include "base/text.h"
#include "wolfmodel.h"

enum { WM_LONGEST_GAME_NAME = WM_NAME_SIZE - 1 }; /* The games keep a path in 64 bytes. */

const char *wm_print(wm_arena *arena, const char *format, ...) WM_PRINTF(2);
/* Gives a copy that is safe to show. See wm_text_escape. */
const char *wm_escaped(wm_arena *arena, const char *bytes);
const char *wm_lower_case(wm_arena *arena, const char *text);
/* Gives "a, b and c". A long list ends with how many more there are. */
const char *wm_print_list(wm_arena *arena, const char *const *names, size_t count);

/* These three ignore case and slash direction, as the engines do in archives. */
bool wm_starts_with(const char *text, const char *start);
bool wm_ends_with(const char *text, const char *end);
bool wm_contains(const char *text, const char *part);

/* Gives the path with single forward slashes, none at either end, and no "." steps. Gives NULL if it has a ".." step or
 * is too long. */
const char *wm_path_clean(wm_arena *arena, const char *path);
/* A key is equal for all the spellings of a clean path, even the escaped one. `key` has room for WM_KEY_SIZE bytes. */
enum { WM_KEY_SIZE = 4 * WM_MAX_GAME_PATH + 2 };
void wm_path_key(const char *path, char *key);
bool wm_same_path(const char *a, const char *b);
/* The games ignore the extension in the name of a shader. */
bool wm_same_path_but_for_extension(const char *a, const char *b);

/* These keep game paths in a table, so that all the spellings of a path are one key. */
void *wm_path_table_get(const wm_table *table, const char *path);
void wm_path_table_set(wm_table *table, wm_arena *arena, const char *path, void *value);

/* For "a/b/c.md3", these give "c.md3", ".md3", "a/b", "a/b/c" and "c". */
const char *wm_path_name(const char *path);
const char *wm_path_extension(const char *path);
const char *wm_path_folder(wm_arena *arena, const char *path);
const char *wm_path_without_extension(wm_arena *arena, const char *path);
const char *wm_path_stem(wm_arena *arena, const char *path);
/* `folder` may be "". */
const char *wm_path_join(wm_arena *arena, const char *folder, const char *name);
const char *wm_path_beside(wm_arena *arena, const char *path, const char *name);

#endif
