/* Rules for Enemy Territory's characters, and for weapons, whether a .weap defines them or their names do. */
#include "report/mod/review.h"

#include <string.h>

/* The games' preprocessor gives up on a file at its first mistake. */
static void note_mistakes_as_fatal(wm_review *review, wm_engines where, const char *rule, const char *path)
{
    wm_warnings *mistakes = &review->lookup.warnings;
    for (uint32_t w = 0; w < mistakes->count; w++)
        wm_review_note_mistake(review, WM_SEVERITY_ERROR, where, rule, path, mistakes->text[w]);
}

/* A game that is installed keeps its files in archives. Loose files may be any part of one. */
static bool is_base_whole(const wm_overlay *mod)
{
    for (uint32_t s = 0; mod->base && s < mod->base->source_count; s++)
        if (mod->base->sources[s].is_archive)
            return true;
    return false;
}

/* ---- Characters ---- */

typedef struct character {
    wm_review *review;
    wm_char_file file;
    wm_engines where;
    wm_severity missing; /* This is the severity of a file that is not there. */
} character;

static wm_found require_named(const character *judged, const wm_token *value, const char *key, const char *consequence)
{
    if (!value) {
        wm_review_note(judged->review, WM_SEVERITY_ERROR, judged->where, "character", judged->file.path,
                       "the character names no %s, so %s; add a line %s \"PATH\"", key, consequence, key);
        return (wm_found){0};
    }
    if (value->kind != WM_TOKEN_QUOTED && strchr(value->text, '/'))
        wm_review_note_at(judged->review, WM_SEVERITY_ERROR, judged->where, "character", value,
                          "the path has no quotation marks, so the game stops reading at its first slash; add them");
    return wm_review_require(judged->review, judged->missing, judged->where, value->text, consequence);
}

static void check_body(const character *judged)
{
    wm_review *review = judged->review;
    wm_arena *arena = &review->lookup.arena;
    const wm_char_file *file = &judged->file;
    if (!require_named(judged, file->mesh, "mesh", "the player is invisible").path)
        return;
    const char *bare = wm_path_without_extension(arena, file->mesh->text);
    const char *skin = wm_print(arena, "%s_%s.skin", bare, file->skin ? file->skin->text : "");
    wm_review_require(review, judged->missing, judged->where, skin, "the player has no textures or accessories");
    wm_review_parts(review, file->path, NULL);
}

static void check_animation(const character *judged)
{
    const char *stops = "the game cannot load this player";
    wm_review *review = judged->review;
    wm_found group = require_named(judged, judged->file.group, "animationGroup", stops);
    wm_found script = require_named(judged, judged->file.script, "animationScript", stops);
    if (!group.path || !script.path)
        return;
    /* Most characters share these two files. */
    const char *pair = wm_print(&review->lookup.arena, "%s %s", group.path, script.path);
    if (wm_table_get(&review->scripts, pair))
        return;
    wm_table_set(&review->scripts, review->arena, pair, review);

    wm_clip_table clips = wm_clip_table_load(&review->lookup, group.path, WM_CLIP_LIST_GROUP);
    wm_review_group(review, judged->where, &clips);
    for (uint32_t c = 0; c < clips.count; c++)
        if (c == 0 || clips.clips[c].mdx != clips.clips[c - 1].mdx)
            wm_review_require(review, judged->missing, judged->where, clips.clips[c].mdx, stops);
    wm_review_script(review, judged->where, &script, &clips);
}

/* A file that a character names may be in a part of the base game that is not here. That is ruled out by an installed
 * game, by a base that has the character's mesh, and by a mod with skeletal models and animations of its own. */
static bool must_be_whole(wm_review *review, const wm_char_file *file)
{
    const wm_overlay *mod = review->mod;
    if (is_base_whole(mod) || (mod->base && file->mesh && wm_find(&review->lookup, file->mesh->text).path))
        return true;
    return mod->has_skeletal_models && wm_overlay_has_files_in(mod, "animations");
}

void wm_review_character_file(wm_review *review, const char *path)
{
    wm_lookup *lookup = &review->lookup;
    wm_side_file file = wm_side_file_at(lookup, path);
    character judged = {review, wm_char_file_parse(lookup, &file), .where = wm_engines_with_list(WM_CLIP_LIST_GROUP)};
    note_mistakes_as_fatal(review, judged.where, "character", path);
    if (!judged.file.path)
        return;
    judged.missing = must_be_whole(review, &judged.file) ? WM_SEVERITY_ERROR : WM_SEVERITY_WARNING;
    check_animation(&judged);
    check_body(&judged);
}

void wm_review_mesh_without_character(wm_review *review, const char *path)
{
    wm_lookup *lookup = &review->lookup;
    if (!wm_starts_with(path, "models/players/") || wm_char_file_with(lookup, path, NULL).path)
        return;
    const wm_overlay *mod = review->mod;
    bool is_certain = mod->base || (!mod->is_base_game && wm_overlay_has_files_in(mod, "animations"));
    wm_review_note(review, is_certain ? WM_SEVERITY_ERROR : WM_SEVERITY_WARNING,
                   wm_engines_with_list(WM_CLIP_LIST_GROUP), "missing-file", path,
                   "no .char under characters/ names this mesh, so the game never shows it; add one");
}

/* ---- Weapons ---- */

static void check_weapon_list(wm_review *review, wm_engines where, const char *path, wm_severity missing)
{
    wm_engines stopping =
        where & wm_engines_with(WM_NEEDS_EVERY_WEAPON_ROW) & ~wm_engines_with(WM_SURVIVES_SHORT_WEAPON_LIST);
    wm_review_require(review, WM_SEVERITY_WARNING, where & ~stopping, path, "the weapon does not move");
    wm_found found =
        wm_review_require(review, missing, stopping, path, "the game ends the map when it loads the weapon");
    if (!found.path || !wm_review_text_fits(review, WM_SEVERITY_ERROR, stopping, &found))
        return;
    wm_clip_table list = wm_clip_table_load(&review->lookup, found.path, WM_CLIP_LIST_WEAPON);
    wm_review_clip_list(review, where, &list);
}

static void check_defined_weapon(wm_review *review, const char *path)
{
    wm_lookup *lookup = &review->lookup;
    wm_engines where = wm_engines_with(WM_READS_WEAPON_FILES);
    wm_side_file file = wm_side_file_at(lookup, path);
    wm_weapon_file read = wm_weapon_file_parse(lookup, &file);
    note_mistakes_as_fatal(review, where, "weapon", path);
    bool is_certain = is_base_whole(review->mod);
    if (read.clips) {
        bool has_folder = wm_overlay_has_files_in(review->mod, wm_path_folder(&lookup->arena, read.clips->text));
        bool is_whole_alone =
            has_folder && read.hands && wm_find_model(lookup, read.hands->text).path && review->mod->base;
        check_weapon_list(review, where, read.clips->text,
                          is_certain || is_whole_alone ? WM_SEVERITY_ERROR : WM_SEVERITY_WARNING);
    }
    if (read.hands && wm_review_require(review, WM_SEVERITY_WARNING, where, read.hands->text,
                                        "the weapon is not in the player's hand")
                          .path)
        wm_review_parts(review, path, NULL);
}

/* RTCW reads the list beside the first-person model, v_NAME, once it has found the third-person one. */
static void check_named_weapon(wm_review *review, const char *path)
{
    wm_lookup *lookup = &review->lookup;
    const char *name = wm_path_name(path);
    const char *list = wm_path_beside(&lookup->arena, path, "weapon.cfg");
    wm_engines where = wm_engines_with_list(WM_CLIP_LIST_WOLFANIM) & ~wm_engines_with(WM_READS_WEAPON_FILES);
    if (wm_find(lookup, list).path) {
        check_weapon_list(review, wm_engines_with(WM_NEEDS_EVERY_WEAPON_ROW), list, WM_SEVERITY_ERROR);
    } else if (wm_starts_with(name, "v_")) {
        bool is_loaded = wm_find_model(lookup, wm_path_beside(&lookup->arena, path, name + 2)).path != NULL;
        check_weapon_list(review, where, list,
                          is_loaded && review->mod->base ? WM_SEVERITY_ERROR : WM_SEVERITY_WARNING);
    }
    if (wm_format_of_path(path) == WM_FORMAT_NONE)
        return;
    wm_review_parts(review, path, NULL);
    wm_review_model(review, path, WM_USED_AS_WEAPON);
}

void wm_review_weapon(wm_review *review, const char *path)
{
    (wm_ends_with(path, ".weap") ? check_defined_weapon : check_named_weapon)(review, path);
}
