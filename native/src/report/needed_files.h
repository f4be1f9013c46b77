/* The files that the game reads to show a character, a weapon or a lone model. */
#ifndef WM_NEEDED_FILES_H
#define WM_NEEDED_FILES_H

#include "game/characters/character.h"

typedef struct wm_needed_file {
    const char *path, *role;
    bool is_found;
} wm_needed_file;

typedef struct wm_needed_files {
    size_t count;
    wm_needed_file *files;
} wm_needed_files;

/* Lists each file once, for the skin that the character was assembled in. The list belongs to its lookup. */
wm_needed_files wm_files_needed_by(wm_character *character);

#endif
