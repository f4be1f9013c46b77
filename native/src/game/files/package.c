/* Gathers a package, and writes it into a folder. */
#include "game/files/package.h"

#include "base/file.h"
#include "game/files/search.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

wm_status wm_package_create(wm_package **package, wm_error *err)
{
    *package = calloc(1, sizeof **package);
    return *package ? WM_OK : wm_out_of_memory(err);
}

void wm_package_free(wm_package *package)
{
    if (package)
        wm_arena_free(&package->arena);
    free(package);
}

const wm_package_file *wm_package_find(const wm_package *package, const char *path)
{
    return wm_path_table_get(&package->by_path, path);
}

static bool is_windows_device(const char *name)
{
    static const char *const devices[] = {"con", "prn", "aux", "nul"};
    size_t length = strcspn(name, "./");
    for (size_t d = 0; d < WM_COUNT_OF(devices); d++)
        if (length == 3 && wm_starts_with(name, devices[d]))
            return true;
    return length == 4 && (wm_starts_with(name, "com") || wm_starts_with(name, "lpt")) && name[3] >= '0' &&
           name[3] <= '9';
}

static const char *why_unsafe(const char *path, const char *clean)
{
    if (!clean || wm_starts_with(path, "/") || strchr(path, ':'))
        return strlen(path) > WM_MAX_GAME_PATH ? "is too long" : "leads outside the game folder";
    if (!*clean || !*wm_path_name(path))
        return "names no file";
    for (const char *c = clean; *c; c++) {
        bool starts_name = c == clean || c[-1] == '/', ends_name = !c[1] || c[1] == '/';
        if ((unsigned char)*c < ' ' || strchr("<>\"|?*", *c) || (ends_name && (*c == '.' || *c == ' ')) ||
            (starts_name && is_windows_device(c)))
            return "has a character or a name that Windows does not allow";
    }
    return NULL;
}

/* Copies the folder that ends at `slash`, which points into the clean path `path`. */
static const char *folder_up_to(const char *path, const char *slash, char folder[WM_MAX_GAME_PATH + 1])
{
    snprintf(folder, WM_MAX_GAME_PATH + 1, "%.*s", (int)(slash - path), path);
    return folder;
}

/* Finds a file that has this path, that needs it for a folder, or that has the path of one of its folders. */
static const wm_package_file *file_in_the_way(const wm_package *package, const char *path)
{
    char folder[WM_MAX_GAME_PATH + 1];
    const wm_package_file *found = wm_package_find(package, path);
    if (!found)
        found = wm_path_table_get(&package->by_folder, path);
    for (const char *slash = strchr(path, '/'); slash && !found; slash = strchr(slash + 1, '/'))
        found = wm_package_find(package, folder_up_to(path, slash, folder));
    return found;
}

void wm_package_hold(wm_package *package, wm_package_file file)
{
    wm_arena *arena = &package->arena;
    wm_package_file *kept = WM_COPY(arena, &file, 1); /* The array moves as it grows, so the tables point to this. */
    char folder[WM_MAX_GAME_PATH + 1];
    for (const char *slash = strchr(file.path, '/'); slash; slash = strchr(slash + 1, '/'))
        if (!wm_path_table_get(&package->by_folder, folder_up_to(file.path, slash, folder)))
            wm_path_table_set(&package->by_folder, arena, folder, kept);
    wm_path_table_set(&package->by_path, arena, file.path, kept);
    WM_APPEND(arena, package->files, package->count, file);
}

wm_status wm_package_add(wm_package *package, const char *path, const void *data, size_t size, wm_error *err)
{
    wm_arena *arena = &package->arena;
    char *bytes = WM_NEW(arena, char, strlen(path) + 1);
    if (!bytes)
        return wm_out_of_memory(err);
    wm_text_unescape(bytes, path);
    const char *clean = wm_path_clean(arena, bytes), *problem = why_unsafe(bytes, clean);
    if (arena->failed)
        return wm_out_of_memory(err);
    if (problem)
        return wm_fail(err, WM_ERR_ARGUMENT, "the game path \"%s\" %s; use one like models/players/name/body.mds", path,
                       problem);
    if (size > WM_MAX_FILE_SIZE)
        return wm_fail(err, WM_ERR_LIMIT, "%s: the file is over the limit of %u MiB", path, WM_MAX_FILE_SIZE >> 20);
    const wm_package_file *twin = wm_package_find(package, clean);
    if (twin && twin->size == size && (size == 0 || memcmp(twin->data, data, size) == 0))
        return WM_OK;
    const wm_package_file *other = file_in_the_way(package, clean);
    if (other)
        return wm_fail(err, WM_ERR_ARGUMENT,
                       "%s: another file of the package, %s, is in its place; give one another path", path,
                       other->path);
    wm_package_hold(package, (wm_package_file){clean, wm_arena_copy(arena, size ? data : "", size, 1), size});
    return arena->failed ? wm_out_of_memory(err) : WM_OK;
}

/* ---- Into a folder ---- */

typedef struct replacement {
    wm_staged_file next, previous; /* `previous` is a copy of the old file, for undoing. */
    bool committed;
} replacement;

typedef struct folder_writer {
    wm_arena *arena;
    size_t made_count;
    const char **made_folders;
    wm_table listed_folders; /* This has the spellings of each folder that has been listed. */
} folder_writer;

typedef struct spellings {
    wm_arena *arena;
    wm_table names; /* This gives a name as it is on disk, for that name in lower case. */
} spellings;

static bool note_spelling(void *context, const char *name)
{
    spellings *known = context;
    wm_table_set(&known->names, known->arena, wm_lower_case(known->arena, name), wm_arena_string(known->arena, name));
    return !known->arena->failed;
}

static spellings *spellings_in(folder_writer *out, const char *folder)
{
    spellings *known = wm_table_get(&out->listed_folders, folder);
    if (known)
        return known;
    known = WM_NEW(out->arena, spellings, 1);
    if (!known)
        return NULL;
    known->arena = out->arena;
    wm_system_list(folder, note_spelling, known);
    wm_table_set(&out->listed_folders, out->arena, folder, known);
    return known;
}

/* Keeps the case that the folder already uses, or the game would see two files of one name. */
static const char *place_in(folder_writer *out, const char *folder, const char *name)
{
    const char *as_given = wm_path_join(out->arena, folder, name);
    spellings *known = wm_system_inspect(as_given, NULL) == WM_PATH_MISSING ? spellings_in(out, folder) : NULL;
    if (!known)
        return as_given;
    const char *spelling = wm_table_get(&known->names, wm_lower_case(out->arena, name));
    if (spelling)
        return wm_path_join(out->arena, folder, spelling);
    note_spelling(known, name);
    return as_given;
}

static wm_status require_folder(folder_writer *out, const char *path, wm_error *err)
{
    if (wm_system_inspect(path, NULL) == WM_PATH_FOLDER)
        return WM_OK;
    /* The folder is noted before it is made, so that a lack of memory leaves none behind. */
    WM_APPEND(out->arena, out->made_folders, out->made_count, path);
    if (out->arena->failed)
        return wm_out_of_memory(err);
    if (wm_system_make_folder(path))
        return WM_OK;
    return wm_fail(err, WM_ERR_IO, "%s: the folder cannot be made (%s); nothing was changed, so try another place",
                   path, strerror(errno));
}

static wm_status stage(folder_writer *out, const char *folder, const wm_package_file *file, replacement *change,
                       wm_error *err)
{
    const char *name = file->path;
    for (const char *slash; (slash = strchr(name, '/')); name = slash + 1) {
        folder = place_in(out, folder, wm_print(out->arena, "%.*s", (int)(slash - name), name));
        wm_status status = require_folder(out, folder, err);
        if (status != WM_OK)
            return status;
    }
    const char *path = place_in(out, folder, name);
    if (out->arena->failed)
        return wm_out_of_memory(err);
    wm_status status = wm_file_stage(&change->next, path, file->data, file->size, err);
    if (status != WM_OK || wm_system_inspect(path, NULL) == WM_PATH_MISSING)
        return status;
    wm_buffer *old;
    status = wm_file_read(path, &old, err);
    if (status == WM_OK)
        status = wm_file_stage(&change->previous, path, old->data, old->size, err);
    wm_buffer_free(old);
    return status;
}

static void undo(replacement *change)
{
    if (change->previous.staged_path[0])
        wm_file_commit(&change->previous, NULL);
    else
        wm_system_remove(change->next.path);
}

static wm_status save_folder(const wm_package *package, const char *folder, wm_error *err)
{
    wm_lookup scratch = {0};
    folder_writer out = {.arena = &scratch.arena};
    replacement *changes = WM_NEW(out.arena, replacement, package->count);
    if (!changes)
        return wm_out_of_memory(err);
    wm_status status = require_folder(&out, folder, err);
    for (size_t f = 0; f < package->count && status == WM_OK; f++)
        status = stage(&out, folder, &package->files[f], &changes[f], err);
    for (size_t f = 0; f < package->count && status == WM_OK; f++) {
        status = wm_file_commit(&changes[f].next, err);
        changes[f].committed = status == WM_OK;
    }

    for (size_t f = 0; f < package->count; f++) {
        if (status != WM_OK && changes[f].committed)
            undo(&changes[f]);
        wm_file_discard(&changes[f].next);
        wm_file_discard(&changes[f].previous);
    }
    while (status != WM_OK && out.made_count > 0)
        wm_system_remove_folder(out.made_folders[--out.made_count]);
    return wm_lookup_end(&scratch, status, err);
}

wm_status wm_package_save(const wm_package *package, const char *destination, wm_error *err)
{
    if (package->count == 0 || !*destination)
        return wm_fail(err, WM_ERR_ARGUMENT,
                       package->count ? "no place was given for the package" : "the package has no files");
    if (wm_ends_with(destination, ".pk3") || wm_ends_with(destination, ".zip"))
        return wm_package_save_archive(package, destination, err);
    return save_folder(package, destination, err);
}
