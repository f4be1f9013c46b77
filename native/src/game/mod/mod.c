/* The public calls that fill in a mod's plan, finish it and carry it out. */
#include "game/mod/mod.h"

#include <stdlib.h>
#include <string.h>

enum { LONGEST_NAME = 24 };

static wm_status memory_status(const wm_mod *mod, wm_error *err)
{
    return mod->lookup.arena.failed ? wm_out_of_memory(err) : WM_OK;
}

/* A name goes into paths, scripts and console commands. */
static wm_status take_name(wm_mod *mod, const char *what, const char *name, const char **taken, wm_error *err)
{
    if (!name || !*name)
        return WM_OK;
    *taken = wm_plain_name(&mod->lookup.arena, name);
    if (mod->lookup.arena.failed || (wm_equal_ignoring_case(*taken, name) && strlen(name) <= LONGEST_NAME))
        return memory_status(mod, err);
    return wm_fail(err, WM_ERR_ARGUMENT,
                   "a %s cannot be named \"%s\"; use up to %d letters from a to z, digits, - and _", what, name,
                   LONGEST_NAME);
}

/* Where a base game serves several engines, they want the same of a mod's images. */
static wm_engine engine_of(const wm_game *game, wm_engine named)
{
    wm_engine engine = named != WM_ENGINE_ANY || !game ? named : game->engine;
    for (uint32_t s = 0; game && s < game->source_count && engine == WM_ENGINE_ANY; s++)
        wm_base_folder_named(wm_path_name(game->sources[s].path), &engine);
    return engine;
}

wm_status wm_mod_create(const wm_game *game, const char *path, const char *name, wm_engine engine, uint32_t flags,
                        wm_mod **mod, wm_error *err)
{
    *mod = NULL;
    wm_status status = wm_require_engine(engine, err);
    wm_mod *made = status == WM_OK ? calloc(1, sizeof *made) : NULL;
    if (!made)
        return status == WM_OK ? wm_out_of_memory(err) : status;
    made->game = game;
    made->engine = engine_of(game, engine);
    made->flags = flags;
    made->scale = 1;
    made->path = wm_print(&made->lookup.arena, "%s", path);
    made->script.arena = &made->lookup.arena;
    status = wm_package_create(&made->edits, err);
    made->lookup.package = made->edits;
    if (status == WM_OK)
        status = take_name(made, "mod", name, &made->name, err);
    if (status == WM_OK)
        *mod = made;
    else
        wm_mod_free(made);
    return status;
}

void wm_mod_free(wm_mod *mod)
{
    if (!mod)
        return;
    wm_package_free(mod->edits);
    wm_arena_free(&mod->sources.shader_arena);
    wm_arena_free(&mod->base.shader_arena);
    wm_arena_free(&mod->lookup.arena);
    free(mod);
}

wm_engine wm_mod_engine(const wm_mod *mod)
{
    return mod->engine;
}

wm_status wm_prop_path(const char *name, wm_buffer **path, wm_error *err)
{
    wm_lookup scratch = {0};
    const char *plain = wm_plain_name(&scratch.arena, name);
    plain = wm_print(&scratch.arena, "%.*s", WM_LONGEST_PROP_NAME, *plain ? plain : "prop");
    const char *text = wm_print(&scratch.arena, "models/mapobjects/%s/%s.md3", plain, plain);
    return wm_lookup_answer(&scratch, wm_buffer_create(text, strlen(text), path, err), path, err);
}

/* ---- What the editor adds ---- */

static wm_status require_unfinished(const wm_mod *mod, wm_error *err)
{
    return mod->is_finished ? wm_fail(err, WM_ERR_ARGUMENT, "the mod is finished already; create another") : WM_OK;
}

wm_status wm_mod_add_file(wm_mod *mod, const char *path, const void *data, size_t size, wm_error *err)
{
    wm_status status = require_unfinished(mod, err);
    return status == WM_OK ? wm_package_add(mod->edits, path, data, size, err) : status;
}

wm_status wm_mod_add_image(wm_mod *mod, const char *key, const char *path, const void *data, size_t size,
                           uint32_t flags, wm_error *err)
{
    wm_arena *arena = &mod->lookup.arena;
    wm_status status = require_unfinished(mod, err);
    if (status != WM_OK)
        return status;
    char *bytes = WM_NEW(arena, char, strlen(path) + 1);
    if (bytes)
        wm_text_unescape(bytes, path);
    const char *clean = bytes ? wm_path_clean(arena, bytes) : NULL;
    wm_mod_image image = {wm_print(arena, "%s", key),
                          clean && !strchr(clean, '"') ? clean : "image",
                          wm_arena_copy(arena, size ? data : "", size, 1),
                          size,
                          flags & WM_MOD_IMAGE_IS_NEW,
                          NULL};
    WM_APPEND(arena, mod->images, mod->image_count, image);
    return memory_status(mod, err);
}

static const char *choice_among(const char *word, const char *const *choices)
{
    while (*choices && strcmp(*choices, word) != 0)
        choices++;
    return *choices;
}

wm_status wm_mod_add_material(wm_mod *mod, const char *shader, const char *name, const char *image_key,
                              const char *alpha_test, const char *blend, const char *sides, uint32_t flags,
                              wm_error *err)
{
    static const char *const alpha_tests[] = {"none", "gt0", "lt128", "ge128", NULL};
    static const char *const blends[] = {"opaque", "blend", "add", "filter", "invisible", NULL};
    static const char *const all_sides[] = {"outside", "inside", "both", NULL};
    wm_arena *arena = &mod->lookup.arena;
    wm_mod_material material = {wm_print(arena, "%s", shader), wm_print(arena, "%s", name), NULL, WM_PLAIN_LOOK,
                                .is_spare = flags & WM_MATERIAL_IS_SPARE};
    material.look.emissive = flags & WM_MATERIAL_EMISSIVE;
    material.look.alpha_test = choice_among(alpha_test, alpha_tests);
    material.look.blend = choice_among(blend, blends);
    material.look.sides = choice_among(sides, all_sides);
    material.look.clamp = flags & WM_MATERIAL_CLAMP;
    material.look.environment = flags & WM_MATERIAL_ENVIRONMENT;
    for (uint32_t i = 0; i < mod->image_count; i++)
        if (strcmp(mod->images[i].key, image_key) == 0)
            material.image = mod->images[i].key;
    if (!material.image)
        return wm_fail(err, WM_ERR_ARGUMENT, "material \"%s\" uses the image \"%s\"; add that first", name, image_key);
    if (!material.look.alpha_test || !material.look.blend || !material.look.sides)
        return wm_fail(err, WM_ERR_ARGUMENT,
                       "material \"%s\" has the look \"%s\", \"%s\", \"%s\"; use the words of wm_game_material", name,
                       alpha_test, blend, sides);
    wm_status status = require_unfinished(mod, err);
    if (status == WM_OK)
        WM_APPEND(arena, mod->materials, mod->material_count, material);
    return status == WM_OK ? memory_status(mod, err) : status;
}

uint32_t wm_mod_lacks_icon(const wm_mod *mod)
{
    wm_lookup aside = {.game = mod->game, .package = mod->edits};
    bool is_quake_player = wm_find(&aside, wm_path_beside(&aside.arena, mod->path, "animation.cfg")).path != NULL;
    bool has_icon = wm_find(&aside, wm_path_beside(&aside.arena, mod->path, "icon_default.tga")).path != NULL;
    wm_arena_free(&aside.arena);
    return is_quake_player && (mod->skin || !has_icon);
}

wm_status wm_mod_set_icon(wm_mod *mod, const void *tga, size_t size, wm_error *err)
{
    mod->icon = (wm_side_file){"", wm_arena_copy(&mod->lookup.arena, tga, size, 1), size};
    return memory_status(mod, err);
}

wm_status wm_mod_set_skin(wm_mod *mod, const char *skin, wm_error *err)
{
    return take_name(mod, "skin", skin, &mod->skin, err);
}

void wm_mod_set_scale(wm_mod *mod, float scale)
{
    mod->scale = scale;
}

/* ---- Finishing ---- */

static void choose_written_files(wm_mod *mod)
{
    for (wm_mod_file *file = mod->files; file < mod->files + mod->file_count; file++) {
        const char *path = file->written_path;
        /* An earlier export may have left an edit there that has since been taken back. */
        bool is_left_over = wm_find_in(mod, &mod->previous, path).path != NULL;
        /* A copy of a stock model goes on sharing the files that it has not moved. */
        bool is_shared = mod->is_renamed && mod->flags & WM_MOD_ALL_FILES_IF_STOCK && path == file->path;
        bool is_lacking = file->is_new || !wm_game_holds(mod, &mod->base, path, file->data, file->size);
        if (mod->skin)
            is_lacking = wm_mod_skin_needs(mod, file);
        file->is_written = (mod->flags & WM_MOD_ALL_FILES && !is_shared) || is_left_over || is_lacking;
    }
}

static wm_status gather_files(wm_mod *mod, wm_error *err)
{
    wm_status status = wm_mod_gather(mod, err);
    if (status == WM_OK && mod->file_count == 0)
        return wm_fail(err, WM_ERR_IO, "%s: the model cannot be read; check the game folder", mod->path);
    uint32_t model = wm_mod_file_at(mod, mod->model_path);
    const wm_mod_file *file = model == WM_NO_FILE ? mod->files : &mod->files[model];
    if (status == WM_OK && mod->flags & WM_MOD_ALL_FILES_IF_STOCK &&
        wm_game_holds(mod, &mod->base, file->path, file->data, file->size))
        mod->flags |= WM_MOD_ALL_FILES;
    return status;
}

static wm_status take_steps(wm_mod *mod, const char *destination, wm_error *err)
{
    static wm_status (*const steps[])(wm_mod *, wm_error *) = {
        wm_mod_identify,     wm_mod_name_new_skin, gather_files,        wm_mod_share_new_surfaces,
        wm_mod_scale_models, wm_mod_add_levels,    wm_mod_add_textures, wm_mod_move_files};
    wm_status status = wm_mod_open_games(mod, destination, err);
    for (size_t s = 0; s < WM_COUNT_OF(steps) && status == WM_OK && !mod->lookup.arena.failed; s++) {
        status = steps[s](mod, err);
        wm_mod_forget_stock_mistakes(mod);
    }
    if (status == WM_OK && !mod->lookup.arena.failed) {
        choose_written_files(mod);
        wm_mod_warn_of_shared_models(mod);
        wm_mod_warn_if_hidden(mod, destination);
    }
    return status;
}

wm_status wm_mod_finish(wm_mod *mod, const char *destination, wm_error *err)
{
    wm_status status = require_unfinished(mod, err);
    mod->is_finished = true;
    if (status == WM_OK)
        status = take_steps(mod, destination && *destination ? destination : NULL, err);
    return mod->lookup.arena.failed ? wm_out_of_memory(err) : status;
}

/* ---- Carrying it out ---- */

wm_status wm_mod_package(const wm_mod *mod, wm_package **package, wm_error *err)
{
    wm_status status = wm_package_create(package, err);
    for (const wm_mod_file *file = mod->files; status == WM_OK && file < mod->files + mod->file_count; file++)
        if (file->is_written)
            status = wm_package_add(*package, file->written_path, file->data, file->size, err);
    if (status == WM_OK && (*package)->count == 0)
        status = wm_fail(err, WM_ERR_ARGUMENT,
                         "%s: nothing differs from the base game, so the mod would be empty; edit something, give it a "
                         "new name, or include all files",
                         mod->path);
    if (status != WM_OK) {
        wm_package_free(*package);
        *package = NULL;
    }
    return status;
}

static const char *written_path_of(const wm_mod *mod, const char *path)
{
    uint32_t number = path ? wm_mod_file_at(mod, path) : WM_NO_FILE;
    return number == WM_NO_FILE ? path : mod->files[number].written_path;
}

wm_status wm_mod_describe(const wm_mod *mod, wm_buffer **text, wm_error *err)
{
    static const char *const kinds[] = {"prop", "weapon", "player", "player"};
    wm_json json = {0};
    wm_json_node *root = wm_json_object(&json, NULL, NULL);
    wm_json_text(&json, root, "kind", kinds[mod->kind]);
    wm_json_text(&json, root, "name", mod->name);
    wm_json_text(&json, root, "path", written_path_of(mod, mod->path));
    wm_json_text(&json, root, "model", written_path_of(mod, mod->model_path));
    wm_json_text(&json, root, "base_folder", mod->base_folder);
    wm_json_node *list = wm_json_array(&json, root, "files");
    for (const wm_mod_file *file = mod->files; file < mod->files + mod->file_count; file++) {
        wm_json_node *node = wm_json_object(&json, list, NULL);
        wm_json_text(&json, node, "path", file->written_path);
        wm_json_integer(&json, node, "size", (int64_t)file->size);
        wm_json_text(&json, node, "why", file->why);
        wm_json_bool(&json, node, "written", file->is_written);
    }
    list = wm_json_array(&json, root, "warnings");
    for (uint32_t w = 0; w < mod->lookup.warnings.count; w++)
        wm_json_text(&json, list, NULL, mod->lookup.warnings.text[w]);
    return wm_json_finish(&json, text, err);
}
