/* Reading .pk3 archives. */
#ifndef WM_ARCHIVE_H
#define WM_ARCHIVE_H

#include "base/arena.h"
#include "base/error.h"

#include <stdio.h>
#include <unzip.h>

typedef struct wm_entry {
    const char *path, *key; /* See wm_path_clean and wm_path_key. */
    uint64_t size;
    unz64_file_pos position;
    const char *obstacle; /* See wm_entry_obstacle. */
} wm_entry;

/* An index is sorted by key. Of entries with one key, the last in the archive comes first, since the engines take that
 * one. */
typedef struct wm_index {
    size_t count;
    wm_entry *entries;
    bool has_obstacle; /* Only the first entry that has one gives a warning. */
} wm_index;

/* A broken archive gives a warning, and the entries before the damage. */
wm_index wm_archive_index(const char *path, wm_arena *arena, wm_warnings *warnings);
/* Gives the number of the first entry whose key is not before `key`. Any that start with it follow from there. */
size_t wm_index_place(const wm_index *index, const char *key);
const wm_entry *wm_index_find(const wm_index *index, const char *key);
/* Reads the first `most` bytes, or all of a shorter entry. */
wm_status wm_archive_read(const char *path, const wm_entry *entry, size_t most, wm_buffer **bytes, wm_error *err);

/* Makes minizip use a file that the caller opens and closes, so that paths are UTF-8 on every system. */
zlib_filefunc64_def wm_archive_stream(FILE *file);

typedef struct wm_archive {
    FILE *file;
    unzFile zip; /* This is NULL for an archive with no entries. */
    uint64_t entry_count;
} wm_archive;

/* Opens an archive at its first entry. Close it even if this fails. */
wm_status wm_archive_open(wm_archive *archive, const char *path, wm_error *err);
void wm_archive_close(wm_archive *archive);
/* `text` must start as zeros, and have room for `most` bytes and a NUL. */
bool wm_archive_comment(const wm_archive *archive, char *text, size_t most);
/* Gives the reason why an entry cannot be unpacked, to follow its name in a sentence, or NULL if it can be. */
const char *wm_entry_obstacle(const unz_file_info64 *facts);
/* Reports a minizip call that failed. Clear errno before that call, since nothing else tells a lack of memory from
 * damage. */
wm_status wm_archive_fail(wm_error *err, const char *problem);

#endif
