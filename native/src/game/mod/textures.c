/* Following each shader that a mod's models and skins name, and naming it anew where its images had to move.
 * A mod cannot override a shader of the base game, so any shader that changes gets a new name in a new script. */
#include "game/mod/mod.h"
#include "game/text/skin.h"
#include "game/text/text_edits.h"
#include "model/model.h"

#include <string.h>

/* ---- The editor's materials ---- */

static wm_mod_material *material_named(wm_mod *mod, const char *shader)
{
    for (uint32_t m = 0; m < mod->material_count; m++)
        if (wm_same_path_but_for_extension(mod->materials[m].shader, shader))
            return &mod->materials[m];
    return NULL;
}

static bool is_stand_in(wm_mod *mod, const char *shader)
{
    const wm_mod_material *material = material_named(mod, shader);
    return material && !material->is_spare;
}

static wm_mod_image *image_with_key(const wm_mod *mod, const char *key)
{
    for (uint32_t i = 0; i < mod->image_count; i++)
        if (strcmp(mod->images[i].key, key) == 0)
            return &mod->images[i];
    return NULL;
}

wm_status wm_mod_add_glow(wm_mod *mod, const char *shader, const char *image_key, wm_error *err)
{
    wm_mod_material *material = material_named(mod, shader);
    const wm_mod_image *image = image_with_key(mod, image_key);
    if (mod->lookup.arena.failed)
        return wm_out_of_memory(err);
    if (!material || !image)
        return wm_fail(err, WM_ERR_ARGUMENT, "a glow needs the material \"%s\" and the image \"%s\"; add those first",
                       shader, image_key);
    material->glow = image->key;
    return WM_OK;
}

static bool is_word(const char *value, const char *word)
{
    return strcmp(value, word) == 0;
}

/* With no script, the game draws an image lit, opaque and from the outside. */
static bool needs_script(const wm_mod_material *material)
{
    const wm_look *look = &material->look;
    return !is_word(look->alpha_test, "none") || !is_word(look->blend, "opaque") || !is_word(look->sides, "outside") ||
           look->clamp || look->environment || look->emissive || material->glow;
}

static void open_stage(wm_writer *out, const wm_look *look, const char *image)
{
    const char *word = wm_as_token(out->arena, image);
    wm_write(out,
             wm_print(out->arena, "\t{\n\t\t%s %s\n", look->clamp ? "clampmap" : "map", word ? word : "$whiteimage"));
    if (look->environment)
        wm_write(out, "\t\ttcGen environment\n");
}

/* A game that brightens the whole screen dims identityLighting to make up for it. A filter must not be dimmed. */
static const char *colour_source(const wm_look *look)
{
    if (is_word(look->blend, "filter"))
        return "identity";
    return look->emissive || is_word(look->blend, "add") ? "identityLighting" : "lightingDiffuse";
}

static void write_first_stage(wm_writer *out, const wm_look *look, const char *image)
{
    open_stage(out, look, image);
    if (is_word(look->blend, "invisible"))
        wm_write(out, "\t\tblendFunc GL_ZERO GL_ONE\n");
    else if (!is_word(look->blend, "opaque"))
        wm_write(out, wm_print(out->arena, "\t\tblendFunc %s\n", look->blend));
    if (!is_word(look->alpha_test, "none"))
        wm_write(out, wm_print(out->arena, "\t\talphaFunc %s\n\t\tdepthWrite\n", look->alpha_test));
    wm_write(out, wm_print(out->arena, "\t\trgbGen %s\n\t}\n", colour_source(look)));
}

static void write_glow_stage(wm_writer *out, const wm_look *look, const char *image)
{
    open_stage(out, look, image);
    wm_write(out, is_word(look->blend, "blend") ? "\t\tblendFunc GL_SRC_ALPHA GL_ONE\n" : "\t\tblendFunc add\n");
    if (!is_word(look->alpha_test, "none"))
        wm_write(out, "\t\tdepthFunc equal\n"); /* This keeps the glow out of the holes. */
    wm_write(out, "\t\trgbGen identityLighting\n\t}\n");
}

static void write_shader(wm_writer *out, const char *name, const wm_look *look, const char *image, const char *glow)
{
    wm_write(out, wm_print(out->arena, "%s\n{\n", wm_as_token(out->arena, name)));
    if (!is_word(look->sides, "outside"))
        wm_write(out, is_word(look->sides, "both") ? "\tcull none\n" : "\tcull back\n");
    write_first_stage(out, look, image);
    if (glow && !is_word(look->blend, "invisible"))
        write_glow_stage(out, look, glow);
    wm_write(out, "}\n\n");
}

static bool has_script(wm_mod *mod, const char *shader)
{
    wm_lookup aside = {.game = &mod->sources};
    bool is_defined = wm_material_of(&aside, shader, NULL).script != NULL;
    mod->lookup.arena.failed |= aside.arena.failed;
    wm_arena_free(&aside.arena);
    return is_defined;
}

/* The engines load each path once, clamped or not as its first user asks. So a clamped image gets a file of its own. */
static const char *place_image_for(wm_mod *mod, const wm_look *look, const char *key)
{
    wm_arena *arena = &mod->lookup.arena;
    wm_mod_image *image = image_with_key(mod, key);
    if (!look->clamp)
        return wm_mod_place_image(mod, image);
    const char *name =
        wm_print(arena, "%s_clamped%s", wm_path_stem(arena, image->path), wm_path_extension(image->path));
    return wm_mod_place_image(mod, &(wm_mod_image){key, name, image->data, .size = image->size, .is_new = true});
}

static const char *place_material(wm_mod *mod, const wm_mod_material *material)
{
    const char *path = place_image_for(mod, &material->look, material->image);
    const char *glow = material->glow ? place_image_for(mod, &material->look, material->glow) : NULL;
    /* A script that has the image's name would be drawn in its place. */
    if (!needs_script(material) && !has_script(mod, path))
        return path;
    const char *name = wm_mod_free_path(mod, material->name);
    write_shader(&mod->script, name, &material->look, path, glow);
    return name;
}

/* `in_game` is what the game has for the material's shader. */
static bool is_used(const wm_mod_material *material, const wm_material *in_game)
{
    if (!material->is_spare)
        return true;
    if (in_game->script)
        return false;
    return wm_same_path_but_for_extension(material->shader, material->image) ? needs_script(material)
                                                                             : !in_game->image.path;
}

/* ---- The game's shaders ---- */

static const wm_token *after_block(const wm_token *token)
{
    for (int depth = 0; token->kind != WM_TOKEN_END;) {
        depth += wm_token_is_punctuation(token, '{') - wm_token_is_punctuation(token, '}');
        token++;
        if (depth <= 0)
            break;
    }
    return token;
}

static const wm_token *find_definition(const wm_token *token, const char *name)
{
    for (; token->kind != WM_TOKEN_END; token = after_block(token))
        if (wm_token_is_value(token) && wm_token_is_punctuation(token + 1, '{') && wm_same_path(token->text, name))
            return token;
    return NULL;
}

static bool names_images(const wm_token *word)
{
    static const char *const starts[] = {"map", "clampmap", "animmap", "implicit"};
    for (size_t s = 0; s < WM_COUNT_OF(starts); s++)
        if (wm_starts_with(word->text, starts[s]) && !strchr(word->text, '/'))
            return true;
    return false;
}

/* Places the images on a directive's line. True if any moved. The edits count from `start`. */
static bool place_images_of(wm_mod *mod, const wm_token *word, const char *shader, const char *model_path,
                            wm_text_edits *edits, uint32_t start)
{
    wm_arena *arena = &mod->lookup.arena;
    bool is_implicit = wm_starts_with(word->text, "implicit"), is_list = wm_starts_with(word->text, "anim");
    bool has_moved = false;
    const wm_token *first = word + 1, *end = first;
    while (wm_token_is_value(end) && !end->starts_line && (end == first || is_list))
        end++;
    /* This stands for the shader's own name, which a copy no longer has. */
    if (is_implicit && (end == first || wm_token_is(first, "-"))) {
        const char *moved = wm_mod_place_named_image(mod, shader, model_path);
        wm_replace_text(edits, word->end - start, end[-1].end - start,
                        wm_print(arena, " \"%s\"", moved ? moved : shader));
        return moved != NULL;
    }
    for (const wm_token *path = first + is_list; path < end; path++) {
        const char *moved = strchr("$*", path->text[0]) ? NULL : wm_mod_place_named_image(mod, path->text, model_path);
        if (moved)
            wm_replace_text(edits, path->start - start, path->end - start, wm_print(arena, "\"%s\"", moved));
        has_moved |= moved != NULL;
    }
    return has_moved;
}

static const char *place_defined_shader(wm_mod *mod, const char *shader, const char *script_path,
                                        const char *model_path)
{
    wm_arena *arena = &mod->lookup.arena;
    wm_lookup aside = {.game = &mod->sources};
    wm_side_file script = wm_side_file_at(&aside, script_path);
    const char *bare = wm_path_without_extension(arena, shader), *name = shader;
    const wm_token *definition = find_definition(wm_tokenise(&aside, &script, "{}"), bare);
    if (definition) {
        const wm_token *end = after_block(definition + 1);
        uint32_t start = definition->end;
        wm_text_edits edits = {arena, .file = {script.path, script.text + start, end[-1].end - start}};
        bool is_in_base = wm_game_holds(mod, &mod->base, script.path, script.text, script.size);
        bool is_copied = mod->is_renamed && (!is_in_base || mod->flags & WM_MOD_ALL_FILES);
        for (const wm_token *word = definition + 1; word < end; word++)
            if (word->kind == WM_TOKEN_WORD && names_images(word))
                is_copied |= place_images_of(mod, word, bare, model_path, &edits, start);
        wm_side_file copy;
        if (is_copied && wm_apply_text_edits(&edits, &copy, NULL) == WM_OK) {
            name = wm_mod_free_path(mod, wm_path_name(bare));
            wm_write(&mod->script, wm_print(arena, "\"%s\"%.*s\n\n", name, (int)copy.size, copy.text));
        } else {
            uint32_t number = wm_mod_put(mod, script.path, script.text, script.size, "a shader script", WM_NO_FILE);
            if (number != WM_NO_FILE)
                mod->files[number].is_placed = true;
        }
    }
    arena->failed |= aside.arena.failed;
    wm_arena_free(&aside.arena);
    return name;
}

/* An editor shows a shader's qer_editorimage if its stages have no better one. No stage would draw paint on that. */
static bool is_paint_unused(wm_mod *mod, const wm_mod_material *material, const wm_material *in_game)
{
    const wm_mod_image *image = image_with_key(mod, material->image);
    return image->is_new && !image->written_path && in_game->image_name &&
           wm_same_path_but_for_extension(in_game->image_name, image->key);
}

/* Gives the name that the shader has in the mod. */
static const char *place_shader(wm_mod *mod, const char *shader, const char *model_path)
{
    for (uint32_t s = 0; s < mod->shader_count; s++)
        if (wm_same_path(mod->shaders[s].old, shader))
            return mod->shaders[s].now;
    wm_lookup aside = {.game = &mod->sources};
    const wm_mod_material *material = material_named(mod, shader);
    wm_material in_game = wm_material_of(&aside, shader, NULL);
    wm_new_name name = {wm_print(&mod->lookup.arena, "%s", shader), NULL};
    if (material && is_used(material, &in_game))
        name.now = place_material(mod, material);
    else if (in_game.script)
        name.now = place_defined_shader(mod, name.old, in_game.script, model_path);
    else
        name.now = wm_mod_place_named_image(mod, name.old, model_path);
    if (material && material->is_spare && in_game.script && is_paint_unused(mod, material, &in_game))
        name.now = place_material(mod, material);
    name.now = name.now ? name.now : name.old;
    WM_APPEND(&mod->lookup.arena, mod->shaders, mod->shader_count, name);
    mod->lookup.arena.failed |= aside.arena.failed;
    wm_arena_free(&aside.arena);
    return name.now;
}

/* ---- The files that name shaders ---- */

static wm_status follow_skin(wm_mod *mod, uint32_t number, wm_error *err)
{
    wm_text_edits edits = {&mod->lookup.arena, .file = wm_mod_text_of(&mod->files[number])};
    wm_skin skin = wm_skin_parse(&mod->lookup, &edits.file);
    for (const wm_skin_entry *entry = skin.entries; entry && entry < skin.entries + skin.count; entry++) {
        const char *old = entry->value->text;
        const char *now = entry->kind == WM_SKIN_SURFACE && *old ? place_shader(mod, old, skin.path) : old;
        const char *word = wm_same_path(now, old) ? NULL : wm_as_token(&mod->lookup.arena, now);
        if (word)
            wm_replace_text(&edits, entry->value->start, entry->value->end, word);
    }
    wm_side_file edited;
    wm_status status = wm_apply_text_edits(&edits, &edited, err);
    mod->files[number].data = edited.text;
    mod->files[number].size = edited.size;
    return status;
}

static wm_status follow_model(wm_mod *mod, uint32_t number, wm_error *err)
{
    wm_model *model = NULL;
    wm_status status = wm_mod_read_model(&mod->files[number], &model, err);
    bool is_changed = false;
    for (uint32_t s = 0; status == WM_OK && s < model->surface_count; s++) {
        const char *old = model->surfaces[s].shader_count > 0 ? model->surfaces[s].shaders->name.stored : "";
        if (!*old || (mod->files[number].is_skinned && !is_stand_in(mod, old)))
            continue;
        const char *now = place_shader(mod, old, mod->files[number].path);
        if (wm_same_path(now, old))
            continue;
        status = wm_fail_in(err, wm_surface_set_shader(model, s, now, err), mod->files[number].path);
        is_changed = true;
    }
    if (status == WM_OK && is_changed)
        return wm_mod_store_model(mod, number, model, err);
    wm_model_free(model);
    return status;
}

static void add_script(wm_mod *mod)
{
    wm_arena *arena = &mod->lookup.arena;
    const char *path = wm_print(arena, "scripts/%s.shader", mod->name);
    for (uint32_t number = 2;
         !arena->failed && (wm_find_in(mod, &mod->base, path).path || wm_mod_file_at(mod, path) != WM_NO_FILE);
         number++)
        path = wm_print(arena, "scripts/%s_%u.shader", mod->name, number);
    uint32_t number = wm_mod_put(mod, path, mod->script.text, mod->script.size, "a shader script", WM_NO_FILE);
    if (number != WM_NO_FILE)
        mod->files[number].is_placed = true;
}

wm_status wm_mod_add_textures(wm_mod *mod, wm_error *err)
{
    wm_status status = wm_mod_add_icons(mod, err);
    for (uint32_t f = 0, count = mod->file_count; f < count && status == WM_OK && !mod->lookup.arena.failed; f++) {
        const char *path = mod->files[f].path;
        if (wm_ends_with(path, ".skin"))
            status = follow_skin(mod, f, err);
        else if (wm_is_model_path(path) && !wm_ends_with(path, ".mdx"))
            status = follow_model(mod, f, err);
    }
    if (status == WM_OK && mod->script.size > 0)
        add_script(mod);
    return status;
}
