/* Where a mod's images go. One that differs from the base game's gets a new path, since other models may share it. */
#include "game/files/image_header.h"
#include "game/mod/mod.h"

#include <string.h>

/* Loose files are what every player has only in a game's own folder, and not where a model was merely unpacked. */
static bool is_base_image(wm_mod *mod, const wm_mod_image *image)
{
    const wm_source *first = mod->base.source_count > 0 ? mod->base.sources : NULL;
    wm_engine engine;
    if (first && !first->is_archive && (image->is_new || !wm_base_folder_named(wm_path_name(first->path), &engine)))
        return false;
    return wm_game_holds(mod, &mod->base, image->path, image->data, image->size);
}

static bool is_free_in_base(wm_mod *mod, const char *path)
{
    wm_lookup aside = {.game = &mod->base};
    bool is_free = !wm_find_image(&aside, WM_ENGINE_ANY, path).path;
    mod->lookup.arena.failed |= aside.arena.failed;
    wm_arena_free(&aside.arena);
    return is_free;
}

/* True if the author has another picture loose at the image's path, which must be neither replaced nor preferred. */
static bool differs_from_own_file(wm_mod *mod, const wm_mod_image *image)
{
    wm_found own = wm_find_in(mod, &mod->sources, image->path);
    return own.file && !wm_game_holds(mod, &mod->sources, image->path, image->data, image->size);
}

static const char *new_path_for(wm_mod *mod, const wm_mod_image *image, const char *extension)
{
    wm_arena *arena = &mod->lookup.arena;
    const char *stem = wm_path_stem(arena, image->path);
    const char *path = wm_mod_free_path(mod, stem);
    if (wm_same_path(path, wm_path_without_extension(arena, image->path)) && differs_from_own_file(mod, image))
        path = wm_mod_free_path(mod, wm_print(arena, "new_%s", stem));
    return wm_print(arena, "%s%s", path, extension);
}

/* A new player takes its images into its own folder. At their old paths they could replace those of another mod. */
static bool must_move(wm_mod *mod, const wm_mod_image *image)
{
    bool is_at_home = wm_starts_with(image->path, wm_print(&mod->lookup.arena, "%s/", mod->home));
    return mod->is_renamed || (mod->flags & WM_MOD_NEW_MESHES && !is_at_home);
}

static bool can_stay(wm_mod *mod, const wm_mod_image *image, const char *extension)
{
    const char *path = image->path;
    if (mod->skin) /* The player's other skins may use that path, even if they are not the base game's. */
        return wm_game_holds(mod, &mod->sources, path, image->data, image->size);
    if (is_base_image(mod, image))
        return !(mod->is_renamed && mod->flags & WM_MOD_ALL_FILES);
    if (must_move(mod, image) || !strchr(path, '/') || strlen(path) > WM_LONGEST_GAME_NAME ||
        !wm_ends_with(path, extension) || wm_mod_file_at(mod, path) != WM_NO_FILE || differs_from_own_file(mod, image))
        return false;
    return wm_game_holds(mod, &mod->base, path, image->data, image->size) || is_free_in_base(mod, path);
}

const char *wm_mod_place_image(wm_mod *mod, wm_mod_image *image)
{
    if (image->written_path)
        return image->written_path;
    const char *type = wm_image_header_of(image->data, image->size).type;
    const char *extension = *type ? type : wm_path_extension(image->path);
    image->written_path = can_stay(mod, image, extension) ? image->path : new_path_for(mod, image, extension);
    uint32_t number = wm_mod_put(mod, image->written_path, image->data, image->size, "an image", WM_NO_FILE);
    if (number != WM_NO_FILE) {
        mod->files[number].is_placed = true;
        mod->files[number].is_new = !is_base_image(mod, image);
    }
    return image->written_path;
}

static wm_mod_image *image_at(wm_mod *mod, const char *path)
{
    for (uint32_t i = 0; i < mod->image_count; i++)
        if (wm_same_path_but_for_extension(mod->images[i].key, path))
            return &mod->images[i];
    return NULL;
}

/* A model that was unpacked or downloaded may have its image beside it, where the game does not look. */
static wm_found find_texture(wm_mod *mod, const char *name, const char *model_path)
{
    wm_found found = wm_find_image(&mod->lookup, mod->sources.engine, name);
    if (!found.path)
        found = wm_find_image(&mod->lookup, WM_ENGINE_ANY, name);
    for (const char *rest = name; rest && *rest && !found.path; rest = strpbrk(rest + 1, "/\\"))
        found = wm_find_image(&mod->lookup, WM_ENGINE_ANY, wm_path_beside(&mod->lookup.arena, model_path, rest));
    return found;
}

static wm_mod_image *read_image(wm_mod *mod, const char *name, const char *model_path)
{
    wm_arena *arena = &mod->lookup.arena;
    wm_found found = find_texture(mod, name, model_path);
    wm_mod_image *known = found.path ? image_at(mod, found.path) : NULL;
    wm_buffer *bytes = NULL;
    wm_error err;
    if (known || !found.path ||
        !wm_lookup_tolerate(&mod->lookup, wm_found_read(&mod->lookup, &found, &bytes, &err), &err))
        return known;
    wm_mod_image image = {found.path, found.path, wm_arena_copy(arena, bytes->data, bytes->size, 1),
                          .size = bytes->size};
    wm_buffer_free(bytes);
    WM_APPEND(arena, mod->images, mod->image_count, image);
    return arena->failed ? NULL : &mod->images[mod->image_count - 1];
}

const char *wm_mod_place_named_image(wm_mod *mod, const char *name, const char *model_path)
{
    wm_mod_image *image = image_at(mod, name);
    image = image ? image : read_image(mod, name, model_path);
    if (!image)
        return NULL;
    const char *path = wm_mod_place_image(mod, image);
    bool has_same_stem = wm_same_path_but_for_extension(path, name);
    /* An engine that tries few image types needs a new image named in full. */
    bool is_found = wm_same_path(path, name) || !*wm_path_extension(name) || wm_ends_with(name, ".tga") ||
                    is_base_image(mod, image);
    return has_same_stem && is_found ? NULL : path;
}

/* ---- Quake 3's icons ---- */

static bool needs_icons(wm_mod *mod)
{
    return mod->kind == WM_MOD_PLAYER &&
           wm_mod_file_at(mod, wm_path_join(&mod->lookup.arena, mod->old_home, "animation.cfg")) != WM_NO_FILE;
}

static uint32_t file_named(const wm_mod *mod, const char *name)
{
    for (uint32_t f = 0; f < mod->file_count; f++)
        if (wm_same_path(wm_path_name(mod->files[f].path), name))
            return f;
    return WM_NO_FILE;
}

static wm_status add_icon(wm_mod *mod, const char *name, wm_error *err)
{
    uint32_t usual = file_named(mod, "icon_default.tga");
    wm_side_file icon = mod->icon.text || usual == WM_NO_FILE ? mod->icon : wm_mod_text_of(&mod->files[usual]);
    wm_buffer *grey = NULL;
    wm_status status = WM_OK;
    if (!icon.text) {
        status = wm_image_write(1, 1, (const float[]){0.5f, 0.5f, 0.5f, 1}, 4, &grey, err);
        icon = grey ? (wm_side_file){NULL, (const char *)grey->data, grey->size} : icon;
        wm_warn(&mod->lookup.warnings,
                "the player has no %s, without which the game shows another player, so a grey one was made", name);
    }
    if (status == WM_OK)
        wm_mod_put(mod, wm_path_join(&mod->lookup.arena, mod->old_home, name), icon.text, icon.size, "an icon",
                   WM_NO_FILE);
    wm_buffer_free(grey);
    return status;
}

/* The game loads a player in a skin only if that skin has an icon. */
wm_status wm_mod_add_icons(wm_mod *mod, wm_error *err)
{
    wm_arena *arena = &mod->lookup.arena;
    wm_status status = WM_OK;
    for (uint32_t f = 0, count = needs_icons(mod) ? mod->file_count : 0; f < count && status == WM_OK; f++) {
        const wm_mod_file *skin = &mod->files[f];
        const char *stem = wm_path_stem(arena, skin->path);
        if (!wm_starts_with(stem, "head_") || !wm_ends_with(skin->path, ".skin"))
            continue;
        const char *name = wm_print(arena, "icon_%s.tga", stem + strlen("head_"));
        bool is_stock =
            !mod->is_renamed && wm_find_in(mod, &mod->base, skin->path).path && !wm_same_path(stem, "head_default");
        if (!is_stock && file_named(mod, name) == WM_NO_FILE)
            status = add_icon(mod, name, err);
    }
    return status;
}
