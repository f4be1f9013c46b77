/* A mod's list of files, and names for new ones. */
#include "game/mod/mod.h"
#include "model/model.h"

#include <string.h>

enum { MOST_FILES = 4096 };

uint32_t wm_mod_file_at(const wm_mod *mod, const char *path)
{
    const uint32_t *number = wm_path_table_get(&mod->numbers, path);
    return number ? *number : WM_NO_FILE;
}

uint32_t wm_mod_put(wm_mod *mod, const char *path, const void *data, size_t size, const char *why, uint32_t leader)
{
    wm_arena *arena = &mod->lookup.arena;
    uint32_t number = wm_mod_file_at(mod, path);
    if (number != WM_NO_FILE)
        return number;
    if (mod->file_count == MOST_FILES) {
        wm_warn(&mod->lookup.warnings, "some files were left out, as a mod may have %d; use fewer skins", MOST_FILES);
        return WM_NO_FILE;
    }
    number = mod->file_count;
    path = wm_print(arena, "%s", path);
    wm_mod_file file = {path, path,
                        why,  wm_arena_copy(arena, size ? data : "", size, 1),
                        size, .leader = leader == WM_NO_FILE ? number : mod->files[leader].leader};
    WM_APPEND(arena, mod->files, mod->file_count, file);
    wm_path_table_set(&mod->numbers, arena, path, WM_COPY(arena, &number, 1));
    return arena->failed ? WM_NO_FILE : number;
}

uint32_t wm_mod_take(wm_mod *mod, const wm_found *found, const char *why, uint32_t leader)
{
    uint32_t number = found->path ? wm_mod_file_at(mod, found->path) : WM_NO_FILE;
    if (!found->path || number != WM_NO_FILE)
        return number;
    wm_buffer *bytes = NULL;
    wm_error err;
    wm_totals *totals = &mod->lookup.totals;
    if (found->size > WM_MAX_TOTAL_MODEL_SIZE - totals->model_size)
        wm_warn(&mod->lookup.warnings, "%s was left out, as with the files before it there is more than %u MiB",
                found->path, WM_MAX_TOTAL_MODEL_SIZE >> 20);
    else if (wm_lookup_tolerate(&mod->lookup, wm_found_read(&mod->lookup, found, &bytes, &err), &err))
        number = wm_mod_put(mod, found->path, bytes->data, bytes->size, why, leader);
    if (number != WM_NO_FILE) {
        totals->model_size += found->size;
        mod->files[number].is_edited =
            found->held && !wm_game_holds(mod, &mod->sources, found->path, found->held, (size_t)found->size);
    }
    wm_buffer_free(bytes);
    return number;
}

wm_status wm_mod_rename_edits(wm_mod *mod, const char *(*new_path)(wm_mod *mod, const char *path), wm_error *err)
{
    wm_package *renamed;
    wm_status status = wm_package_create(&renamed, err);
    for (size_t f = 0; status == WM_OK && f < mod->edits->count; f++) {
        const wm_package_file *file = &mod->edits->files[f];
        status = wm_package_add(renamed, new_path(mod, file->path), file->data, file->size, err);
    }
    wm_package_free(status == WM_OK ? mod->edits : renamed);
    if (status == WM_OK)
        mod->lookup.package = mod->edits = renamed;
    return status;
}

wm_status wm_mod_read_model(const wm_mod_file *file, wm_model **model, wm_error *err)
{
    return wm_model_read(file->data, file->size, file->path, model, err);
}

wm_status wm_mod_store_model(wm_mod *mod, uint32_t file, wm_model *model, wm_error *err)
{
    wm_buffer *bytes = NULL;
    wm_status status = wm_fail_in(err, wm_model_write(model, &bytes, err), mod->files[file].path);
    const void *data = bytes ? wm_arena_copy(&mod->lookup.arena, bytes->data, bytes->size, 1) : NULL;
    if (data) {
        mod->files[file].data = data;
        mod->files[file].size = bytes->size;
    }
    wm_buffer_free(bytes);
    wm_model_free(model);
    return status;
}

wm_status wm_mod_scale_models(wm_mod *mod, wm_error *err)
{
    wm_status status = WM_OK;
    for (uint32_t f = 0; mod->scale != 1 && f < mod->file_count && status == WM_OK; f++) {
        if (!wm_is_model_path(mod->files[f].path))
            continue;
        wm_model *model = NULL, *scaled = NULL;
        status = wm_mod_read_model(&mod->files[f], &model, err);
        if (status == WM_OK)
            status = wm_fail_in(err, wm_model_scale(model, mod->scale, &scaled, err), mod->files[f].path);
        if (status == WM_OK)
            status = wm_mod_store_model(mod, f, scaled, err);
        mod->files[f].is_edited = true;
        wm_model_free(model);
    }
    return status;
}

/* ---- Names ---- */

const char *wm_plain_name(wm_arena *arena, const char *name)
{
    char plain[WM_LONGEST_GAME_NAME + 1];
    size_t length = 0;
    for (; *name && length < WM_LONGEST_GAME_NAME; name++) {
        char letter = wm_lower(*name);
        bool is_plain = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9') || strchr("-_", letter);
        if (is_plain)
            plain[length++] = letter;
        else if (length > 0 && plain[length - 1] != '_' && name[1])
            plain[length++] = '_';
    }
    return wm_print(arena, "%.*s", (int)length, plain);
}

static bool has_stem(const char *path, const char *bare)
{
    return wm_starts_with(path, bare) && path + strlen(bare) == wm_path_extension(path);
}

static bool is_taken(wm_mod *mod, const char *bare)
{
    wm_arena *arena = &mod->lookup.arena;
    for (uint32_t f = 0; f < mod->file_count; f++)
        if (mod->files[f].is_placed && has_stem(mod->files[f].written_path, bare))
            return true;
    for (uint32_t s = 0; s < mod->shader_count; s++)
        if (has_stem(mod->shaders[s].now, bare))
            return true;
    wm_lookup aside = {.game = &mod->base};
    wm_material material = wm_material_of(&aside, bare, NULL);
    bool is_in_base = material.script || material.image.path;
    arena->failed |= aside.arena.failed;
    wm_arena_free(&aside.arena);
    return is_in_base;
}

const char *wm_mod_free_path(wm_mod *mod, const char *name)
{
    enum { ROOM_FOR_ENDING = sizeof "_99.tga" - 1, SHORTEST = 4 };
    wm_arena *arena = &mod->lookup.arena;
    /* Each new skin is a mod of its own in the player's folder, and knows nothing of the others. */
    const char *plain = wm_plain_name(arena, mod->skin ? wm_print(arena, "%s_%s", mod->skin, name) : name);
    int room = WM_LONGEST_GAME_NAME - ROOM_FOR_ENDING - (int)strlen(mod->home) - 1;
    const char *stem = wm_path_join(
        arena, mod->home, wm_print(arena, "%.*s", room > SHORTEST ? room : SHORTEST, *plain ? plain : "texture"));
    const char *path = stem;
    for (uint32_t number = 2; is_taken(mod, path) && !arena->failed; number++)
        path = wm_print(arena, "%s_%u", stem, number);
    return path;
}
