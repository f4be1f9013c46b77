/* The search path: finding and reading files by game path. */
#ifndef WM_SEARCH_H
#define WM_SEARCH_H

#include "base/buffer.h"
#include "game/files/archive.h"
#include "game/files/package.h"
#include "model/engines.h"

typedef struct wm_source {
    const char *path, *shown_path; /* Both are the path on disk, and the second is escaped. */
    bool is_archive;
    wm_index index;
} wm_source;

typedef struct wm_found {
    const char *path; /* This is spelled as in the source. It is NULL if nothing was found. */
    const char *key;
    const wm_source *source;
    const char *file;      /* A loose file has its place on disk here. */
    const wm_entry *entry; /* A file in an archive has its entry here. */
    uint64_t size;
    const void *held; /* A file of the lookup's package has its bytes here, and has no source. */
} wm_found;

struct wm_game {
    wm_arena arena;
    wm_warnings warnings;
    wm_engine engine; /* This is the one given, or else the one that the folders' names suggest. */
    uint32_t traits;  /* These are the engine's, and those that its base game adds. */
    uint32_t source_count;
    wm_source *sources;
    const char *opened_path;
    wm_found opened;                   /* The user's file on disk hides all others of its game path. */
    struct wm_shader_library *shaders; /* This is NULL until a material is asked for. */
    wm_arena shader_arena;             /* The shaders have their own arena, so a failed reading can be freed. */
    wm_cache *cache;                   /* This and the next are NULL for a plain game. See cache.h. */
    struct wm_shared_files *shared;
};

/* These totals count what has been read so far, since a small archive can hold any number of files that are each within
 * the limits. */
typedef struct wm_totals {
    uint64_t text_size, word_count, model_size;
    char first_unread[WM_MAX_GAME_PATH + 1]; /* This names the first side file that was refused, or is "". */
} wm_totals;

static inline bool wm_totals_have_room(const wm_totals *totals)
{
    return totals->text_size <= WM_MAX_TOTAL_TEXT_SIZE && totals->word_count <= WM_MAX_TOTAL_WORDS;
}

/* A lookup is one question put to a game. The arena owns every result, and once it has failed nothing more is found, so
 * code that works on a lookup checks for memory only at its end. */
typedef struct wm_lookup {
    const wm_game *game; /* Without a game, there are no files. */
    wm_arena arena;
    wm_warnings warnings;
    wm_totals totals;
    const wm_package *package; /* wm_find looks here first, unless it is NULL. */
} wm_lookup;

/* Frees the arena. Returns `status`, unless memory ran out. */
wm_status wm_lookup_end(wm_lookup *lookup, wm_status status, wm_error *err);
/* This is wm_lookup_end for a call whose answer is a buffer, which is freed on failure. */
wm_status wm_lookup_answer(wm_lookup *lookup, wm_status status, wm_buffer **answer, wm_error *err);
/* Starts a second lookup, to look at a file whose mistakes are of no concern to `lookup`. */
wm_lookup wm_lookup_aside(const wm_lookup *lookup);
void wm_lookup_end_aside(wm_lookup *lookup, wm_lookup *aside);
/* Counts a side file towards the totals. Returns false, with a warning, once they are past their limits. */
bool wm_lookup_admit_text(wm_lookup *lookup, const wm_found *found);
/* Returns true for WM_OK. Any other status becomes a warning, or a failed arena. */
bool wm_lookup_tolerate(wm_lookup *lookup, wm_status status, const wm_error *err);

wm_found wm_find(wm_lookup *lookup, const char *path);
/* Finds what the game loads for `path`, which is its own choice between .mdc and .md3. */
wm_found wm_find_model(wm_lookup *lookup, const char *path);
/* Finds what a user means by `path`: that very file if there is one, or else what wm_find_model gives. */
wm_found wm_find_named_model(wm_lookup *lookup, const char *path);
wm_status wm_not_found(const wm_lookup *lookup, const char *path, wm_error *err);

typedef struct wm_listing {
    size_t count;
    wm_found *files; /* They are sorted by key, and each is the one that wm_find gives. */
} wm_listing;

typedef enum wm_depth { WM_IN_FOLDER, WM_BELOW_FOLDER } wm_depth;
wm_listing wm_list(wm_lookup *lookup, const char *folder, wm_depth depth, const char *ending);
/* Lists the files directly in `folder` whose names have this beginning and this ending. */
wm_listing wm_list_named(wm_lookup *lookup, const char *folder, const char *beginning, const char *ending);

/* Names a file for messages, by its place on disk or by its archive and entry. */
const char *wm_found_label(wm_lookup *lookup, const wm_found *found);
wm_status wm_found_read(wm_lookup *lookup, const wm_found *found, wm_buffer **bytes, wm_error *err);
wm_status wm_found_load(wm_lookup *lookup, const wm_found *found, wm_model **model, wm_error *err);
/* Reads the first `size` bytes. Returns false if the file is shorter, or cannot be read. */
bool wm_found_peek(wm_lookup *lookup, const wm_found *found, uint8_t *start, size_t size);

#endif
