/* An editor shows one skin. A surface that was added there would have no texture in the model's other skins, and a
 * whole new mesh would wear their accessories. */
#include "game/mod/mod.h"

#include <string.h>

static bool are_skins_of_one_model(const char *a, const char *b, wm_arena *arena)
{
    const char *end_of_model = strchr(wm_path_name(a), '_');
    return end_of_model && wm_ends_with(b, ".skin") &&
           wm_starts_with(b, wm_print(arena, "%.*s", (int)(end_of_model + 1 - a), a));
}

/* Gives the skin that the game has at `path`. */
static wm_skin original_skin(wm_mod *mod, const char *path)
{
    mod->lookup.package = NULL;
    wm_skin skin = wm_skin_load(&mod->lookup, path);
    mod->lookup.package = mod->edits;
    return skin;
}

static wm_status add_lacking_surfaces(wm_mod *mod, wm_mod_file *file, const wm_skin *edited, const wm_skin *original,
                                      wm_error *err)
{
    wm_arena *arena = &mod->lookup.arena;
    wm_side_file text = wm_mod_text_of(file);
    wm_skin other = wm_skin_parse(&mod->lookup, &text);
    const char **keys = WM_NEW(arena, const char *, edited->count),
               **values = WM_NEW(arena, const char *, edited->count);
    uint32_t count = 0;
    for (uint32_t e = 0; keys && values && e < edited->count; e++) {
        const wm_skin_entry *entry = &edited->entries[e];
        if (entry->kind != WM_SKIN_SURFACE || wm_skin_find(original, entry->key->text) ||
            wm_skin_find(&other, entry->key->text))
            continue;
        keys[count] = entry->key->text;
        values[count++] = entry->value->text;
    }
    if (count == 0)
        return WM_OK;
    /* The keys are shortened already, and this format shortens nothing. */
    wm_buffer *longer = NULL;
    wm_status status = wm_skin_write(file->data, file->size, WM_FORMAT_MDS, count, keys, values, &longer, err);
    const void *data = longer ? wm_arena_copy(arena, longer->data, longer->size, 1) : NULL;
    if (data) {
        file->data = data;
        file->size = longer->size;
    }
    wm_buffer_free(longer);
    return wm_fail_in(err, status, file->path);
}

wm_status wm_mod_share_new_surfaces(wm_mod *mod, wm_error *err)
{
    wm_status status = WM_OK;
    wm_mod_file *end = mod->files + mod->file_count;
    for (const wm_mod_file *file = mod->files; file < end && !mod->lookup.arena.failed; file++) {
        if (!file->is_edited || !wm_ends_with(file->path, ".skin"))
            continue;
        wm_side_file text = wm_mod_text_of(file);
        wm_skin edited = wm_skin_parse(&mod->lookup, &text), original = original_skin(mod, file->path);
        for (wm_mod_file *other = mod->files; original.path && other < end && status == WM_OK; other++)
            if (other != file && are_skins_of_one_model(file->path, other->path, &mod->lookup.arena))
                status = add_lacking_surfaces(mod, other, &edited, &original, err);
    }
    return status;
}

/* An earlier export of this player has added the skin. */
static bool is_own_skin(wm_mod *mod, const wm_mod_file *skin)
{
    return !mod->is_renamed && !wm_find_in(mod, &mod->base, skin->path).path;
}

/* The game may ask for any skin of the old player by its name, as it does for a team and class. */
void wm_mod_replace_old_skins(wm_mod *mod)
{
    wm_arena *arena = &mod->lookup.arena;
    for (size_t e = 0; mod->flags & WM_MOD_NEW_MESHES && !mod->skin && e < mod->edits->count; e++) {
        const wm_package_file *skin = &mod->edits->files[e];
        const char *end_of_model = strchr(wm_path_name(skin->path), '_');
        if (!end_of_model || !wm_ends_with(skin->path, ".skin"))
            continue;
        if (mod->kind == WM_MOD_PLAYER) {
            const char *usual = wm_print(arena, "%.*s_default.skin", (int)(end_of_model - skin->path), skin->path);
            wm_mod_put(mod, usual, skin->data, skin->size, "a skin", WM_NO_FILE);
        }
        for (wm_mod_file *other = mod->files; other < mod->files + mod->file_count; other++)
            if (are_skins_of_one_model(skin->path, other->path, arena) && !is_own_skin(mod, other)) {
                other->data = skin->data;
                other->size = skin->size;
                other->is_edited = true;
            }
    }
}
