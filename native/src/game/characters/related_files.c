#include "game/characters/related_files.h"

#include "model/model.h"

#include <string.h>

/* ---- By name ---- */

const char *wm_level_path(wm_arena *arena, const char *path, uint32_t level)
{
    return wm_print(arena, "%s_%u%s", wm_path_without_extension(arena, path), level, wm_path_extension(path));
}

wm_status wm_level_of_detail_path(const char *path, uint32_t level, wm_buffer **level_path, wm_error *err)
{
    wm_lookup scratch = {0};
    const char *text = level >= 1 && level <= WM_LAST_LEVEL ? wm_level_path(&scratch.arena, path, level) : "";
    return wm_lookup_answer(&scratch, wm_buffer_create(text, strlen(text), level_path, err), level_path, err);
}

const char *wm_model_stem(wm_arena *arena, const char *path)
{
    const char *stem = wm_path_stem(arena, path);
    int length = (int)strlen(stem);
    int level = length > 2 && stem[length - 2] == '_' ? stem[length - 1] - '0' : 0;
    bool is_lod = level >= 1 && level <= WM_LAST_LEVEL;
    return is_lod && !wm_format_is_skeletal(wm_format_of_path(path)) ? wm_print(arena, "%.*s", length - 2, stem) : stem;
}

bool wm_names_model(wm_arena *arena, const wm_token *token, const char *path)
{
    if (!token)
        return false;
    if (wm_format_is_skeletal(wm_format_of_path(path)) || wm_format_is_skeletal(wm_format_of_path(token->text)))
        return wm_same_path(token->text, path);
    return wm_same_path(wm_path_without_extension(arena, token->text), wm_path_without_extension(arena, path));
}

const char *wm_weapon_part_suffix(wm_arena *arena, uint32_t part)
{
    return part > 0 ? wm_print(arena, "_barrel%u", part + 1) : "_barrel";
}

wm_motion wm_motion_on_tag(const char *tag)
{
    wm_arena scratch = {0};
    wm_motion motion = WM_MOTION_STILL;
    for (uint32_t part = 0; part < WM_MOST_WEAPON_PARTS; part++)
        if (strcmp(tag, wm_print(&scratch, "tag%s", wm_weapon_part_suffix(&scratch, part))) == 0)
            motion = wm_motion_of_part(part);
    wm_arena_free(&scratch);
    return motion;
}

wm_status wm_motion_file_suffix(wm_motion motion, wm_buffer **suffix, wm_error *err)
{
    wm_lookup scratch = {0};
    uint32_t part = motion - WM_MOTION_WEAPON_PART;
    const char *text = "";
    if (part == WM_SEVENTH_PART)
        text = WM_SEVENTH_PART_SUFFIX;
    else if (part < WM_MOST_WEAPON_PARTS)
        text = wm_weapon_part_suffix(&scratch.arena, part);
    return wm_lookup_answer(&scratch, wm_buffer_create(text, strlen(text), suffix, err), suffix, err);
}

wm_weapon_name wm_weapon_name_of(wm_arena *arena, const char *path)
{
    const char *whole = wm_path_beside(arena, path, wm_model_stem(arena, path));
    const char *suffix = strrchr(wm_path_name(whole), '_');
    if (!suffix)
        return (wm_weapon_name){whole, WM_MOTION_WEAPON};
    const char *base = wm_print(arena, "%.*s", (int)(suffix - whole), whole);
    if (wm_equal_ignoring_case(suffix, "_hand"))
        return (wm_weapon_name){base, WM_MOTION_WHOLE};
    if (wm_equal_ignoring_case(suffix, "_flash") || wm_equal_ignoring_case(suffix, "_scope"))
        return (wm_weapon_name){base, WM_MOTION_STILL};
    if (wm_equal_ignoring_case(suffix, WM_SEVENTH_PART_SUFFIX))
        return (wm_weapon_name){base, wm_motion_of_part(WM_SEVENTH_PART)};
    for (uint32_t part = 0; part < WM_MOST_WEAPON_PARTS && wm_starts_with(suffix, "_barrel"); part++)
        if (wm_equal_ignoring_case(suffix, wm_weapon_part_suffix(arena, part)))
            return (wm_weapon_name){base, wm_motion_of_part(part)};
    return (wm_weapon_name){whole, WM_MOTION_WEAPON};
}

const char *wm_player_name(const wm_game *game, const char *folder)
{
    const wm_source *home = game->opened.source ? game->opened.source : game->sources;
    return wm_path_name(*folder || !home ? folder : home->path);
}

/* An accessory lies at or below acc/ in its character's folder. */
const char *wm_character_folder(wm_arena *arena, const char *path)
{
    const char *folder = wm_path_folder(arena, path);
    for (const char *above = folder; *wm_path_name(above); above = wm_path_folder(arena, above))
        if (wm_equal_ignoring_case(wm_path_name(above), "acc"))
            return wm_path_folder(arena, above);
    return folder;
}

wm_accessory wm_accessory_named(wm_lookup *lookup, const char *folder, const wm_token *value)
{
    wm_arena *arena = &lookup->arena;
    const char *path = wm_path_join(arena, folder, value->text);
    if (wm_contains(value->text, ".md3") || wm_ends_with(path, ".mdc"))
        return (wm_accessory){path, .named_by = value};
    wm_skin skin = wm_skin_load(lookup, wm_print(arena, "%s.skin", path));
    const wm_skin_entry *part = wm_skin_find(&skin, "md3_part");
    if (!part)
        return (wm_accessory){wm_print(arena, "%s.md3", path), value, skin};
    return (wm_accessory){wm_path_join(arena, folder, wm_print(arena, "acc/%s", part->value->text)), part->value, skin};
}

/* ---- By the files that name it ---- */

/* A test gives 0 for a file that is not wanted, and a higher score for a better one. */
typedef int (*file_test)(wm_lookup *aside, const wm_side_file *file, const char *path, const char *skin);

static wm_side_file best_file(wm_lookup *lookup, const char *folder, const char *ending, file_test test,
                              const char *path, const char *skin)
{
    wm_listing candidates = wm_list(lookup, folder, WM_BELOW_FOLDER, ending);
    wm_found best = {0};
    int best_score = 0;
    for (size_t c = 0; c < candidates.count && !lookup->arena.failed && (skin || !best.path); c++) {
        wm_lookup aside = wm_lookup_aside(lookup);
        wm_side_file file = wm_side_file_read(&aside, &candidates.files[c]);
        int score = test(&aside, &file, path, skin);
        wm_lookup_end_aside(lookup, &aside);
        if (score > best_score) {
            best_score = score;
            best = candidates.files[c];
        }
    }
    return wm_side_file_read(lookup, &best);
}

static bool uses_mdx(const wm_clip *clip, const char *mdx)
{
    return clip->mdx && (!mdx || wm_same_path(clip->mdx, mdx));
}

static bool any_uses_mdx(const wm_clip_table *table, const char *mdx)
{
    for (uint32_t c = 0; c < table->count; c++)
        if (uses_mdx(&table->clips[c], mdx))
            return true;
    return false;
}

static int character_has_model(wm_lookup *aside, const wm_side_file *file, const char *path, const char *skin)
{
    wm_char_file read = wm_char_file_parse(aside, file);
    if (!wm_names_model(&aside->arena, read.mesh, path) && !wm_names_model(&aside->arena, read.head, path) &&
        !wm_names_model(&aside->arena, read.corpse, path))
        return 0;
    return skin && read.skin && wm_token_is(read.skin, skin) ? 2 : 1;
}

static int character_has_animation(wm_lookup *aside, const wm_side_file *file, const char *path, const char *skin)
{
    (void)skin;
    wm_char_file read = wm_char_file_parse(aside, file);
    wm_clip_table group = wm_clips_named_by(aside, read.group, WM_CLIP_LIST_GROUP);
    return group.path && (wm_same_path(group.path, path) || any_uses_mdx(&group, path));
}

static int group_has_mdx(wm_lookup *aside, const wm_side_file *file, const char *mdx, const char *skin)
{
    (void)skin;
    wm_clip_table group = wm_clip_table_parse(aside, file, WM_CLIP_LIST_GROUP);
    return any_uses_mdx(&group, mdx);
}

static wm_motion motion_in_weapon(wm_arena *arena, const wm_weapon_file *weapon, const char *path)
{
    for (uint32_t part = 0; part < WM_MOST_WEAPON_PARTS; part++)
        if (wm_names_model(arena, weapon->parts[part].model, path))
            return wm_motion_of_part(part);
    if (wm_names_model(arena, weapon->parts[WM_WEAPON_ITSELF].model, path))
        return WM_MOTION_WEAPON;
    return wm_names_model(arena, weapon->hands, path) ? WM_MOTION_WHOLE : WM_MOTION_STILL;
}

static int weapon_has_model(wm_lookup *aside, const wm_side_file *file, const char *path, const char *skin)
{
    (void)skin;
    wm_weapon_file read = wm_weapon_file_parse(aside, file);
    return read.hands && motion_in_weapon(&aside->arena, &read, path) != WM_MOTION_STILL;
}

static wm_char_file character_where(wm_lookup *lookup, file_test test, const char *path, const char *skin)
{
    wm_side_file file = best_file(lookup, "characters", ".char", test, path, skin);
    return file.path ? wm_char_file_parse(lookup, &file) : (wm_char_file){0};
}

wm_char_file wm_char_file_with(wm_lookup *lookup, const char *model_path, const char *skin)
{
    return character_where(lookup, character_has_model, model_path, skin);
}

wm_char_file wm_char_file_animated_by(wm_lookup *lookup, const char *path)
{
    return character_where(lookup, character_has_animation, path, NULL);
}

void wm_warn_of_no_char_file(wm_lookup *lookup, const char *mdm_path)
{
    wm_warn(&lookup->warnings, "%s: no .char under characters/ names this mesh, so it has no head", mdm_path);
    wm_listing files = wm_list(lookup, "characters", WM_BELOW_FOLDER, ".char");
    for (size_t f = 0; f < files.count; f++) {
        wm_lookup aside = wm_lookup_aside(lookup);
        wm_side_file file = wm_side_file_read(&aside, &files.files[f]);
        if (!wm_char_file_parse(&aside, &file).mesh && aside.warnings.count > 0)
            wm_warn(&lookup->warnings, "%s", aside.warnings.text[0]);
        wm_lookup_end_aside(lookup, &aside);
    }
}

wm_weapon_file wm_weapon_file_with(wm_lookup *lookup, const char *model_path)
{
    wm_side_file file = best_file(lookup, "weapons", ".weap", weapon_has_model, model_path, NULL);
    return file.path ? wm_weapon_file_parse(lookup, &file) : (wm_weapon_file){0};
}

/* ---- Clips ---- */

wm_clip_table wm_clips_named_by(wm_lookup *lookup, const wm_token *name, wm_clip_list kind)
{
    wm_clip_table table = name ? wm_clip_table_load(lookup, name->text, kind) : (wm_clip_table){0};
    if (name && !table.path)
        wm_mistake(lookup, name, "there is no file %s, so its clips are missing", name->text);
    return table;
}

static wm_clip_table clips_beside(wm_lookup *lookup, const char *path, wm_clip_list kind)
{
    return wm_clip_table_load(lookup, wm_path_beside(&lookup->arena, path, wm_clip_list_name(kind)), kind);
}

wm_clip_table wm_clips_of_player(wm_lookup *lookup, const char *model_path)
{
    bool quake = lookup->game && wm_rules_of(lookup->game->engine)->player_clip_list == WM_CLIP_LIST_ANIMATION &&
                 !wm_ends_with(model_path, ".mds");
    wm_clip_table table = clips_beside(lookup, model_path, quake ? WM_CLIP_LIST_ANIMATION : WM_CLIP_LIST_WOLFANIM);
    if (!table.path && !wm_ends_with(model_path, ".mds"))
        table = clips_beside(lookup, model_path, quake ? WM_CLIP_LIST_WOLFANIM : WM_CLIP_LIST_ANIMATION);
    if (table.count > 0 && !table.skeletal && wm_ends_with(model_path, ".mds"))
        wm_warn(&lookup->warnings, "%s:1: the game needs the word SKELETAL here for an MDS body; add it", table.path);
    return table;
}

/* Takes the clips from an .anim or .aninc of the MDX's name, or else from the first group that uses it. */
static wm_clip_table clips_of_mdx(wm_lookup *lookup, const char *mdx)
{
    wm_arena *arena = &lookup->arena;
    const char *bare = wm_path_without_extension(arena, mdx);
    wm_clip_table table = wm_clip_table_load(lookup, wm_print(arena, "%s.anim", bare), WM_CLIP_LIST_GROUP);
    /* Wherever the pair was moved to, a group of one animfile beside its MDX means that MDX. */
    bool is_own = table.count > 0 && wm_same_path(wm_path_name(table.clips[0].mdx), wm_path_name(mdx));
    const char *named = is_own ? table.clips[0].mdx : mdx;
    if (!any_uses_mdx(&table, named)) {
        wm_side_file file = best_file(lookup, "animations", ".anim", group_has_mdx, mdx, NULL);
        table = file.path ? wm_clip_table_parse(lookup, &file, WM_CLIP_LIST_GROUP)
                          : wm_clip_table_load(lookup, wm_print(arena, "%s.aninc", bare), WM_CLIP_LIST_INCLUDE);
    }
    uint32_t kept = 0;
    const char *shown = wm_escaped(arena, mdx);
    for (uint32_t c = 0; c < table.count; c++)
        if (table.kind == WM_CLIP_LIST_INCLUDE || uses_mdx(&table.clips[c], named)) {
            table.clips[kept] = table.clips[c];
            table.clips[kept++].mdx = shown;
        }
    table.count = kept;
    return table;
}

static const char *first_mdx_of(wm_lookup *lookup, const wm_clip_table *group)
{
    const char *mdx = NULL;
    for (uint32_t c = 0; c < group->count && !mdx; c++)
        if (c == 0 || group->clips[c].mdx != group->clips[c - 1].mdx)
            mdx = wm_find(lookup, group->clips[c].mdx).path;
    return mdx;
}

wm_clip_table wm_clips_of_mesh(wm_lookup *lookup, const char *mdm_path, const wm_char_file *char_file, const char **mdx)
{
    wm_arena *arena = &lookup->arena;
    wm_clip_table group = wm_clips_named_by(lookup, char_file->group, WM_CLIP_LIST_GROUP);
    *mdx = wm_find(lookup, wm_print(arena, "%s.mdx", wm_path_without_extension(arena, mdm_path))).path;
    if (*mdx)
        return any_uses_mdx(&group, *mdx) ? group : clips_of_mdx(lookup, *mdx);
    if ((*mdx = first_mdx_of(lookup, &group)))
        return group;

    wm_listing nearby = wm_list(lookup, wm_path_folder(arena, mdm_path), WM_IN_FOLDER, ".mdx");
    if (nearby.count > 0)
        return clips_of_mdx(lookup, *mdx = nearby.files[0].path);
    wm_side_file file = wm_side_file_at(lookup, "animations/human_base.anim");
    if (!file.path)
        file = best_file(lookup, "animations", ".anim", group_has_mdx, NULL, NULL);
    if (file.path && !group.path)
        group = wm_clip_table_parse(lookup, &file, WM_CLIP_LIST_GROUP);
    if ((*mdx = first_mdx_of(lookup, &group)))
        return group;
    /* With a broken or missing group, the model can still be posed. */
    wm_listing bodies =
        wm_list(lookup, "animations", WM_BELOW_FOLDER, wm_print(arena, "/%s.mdx", wm_path_stem(arena, mdm_path)));
    return bodies.count > 0 ? clips_of_mdx(lookup, *mdx = bodies.files[0].path) : group;
}

/* Finds the list that covers an MD3, MDC or MDS, and says what the model is to it. */
static wm_clip_table list_for(wm_lookup *lookup, const char *path, wm_motion *motion)
{
    wm_arena *arena = &lookup->arena;
    const char *stem = wm_model_stem(arena, path);
    *motion = WM_MOTION_WHOLE;
    if (wm_ends_with(path, ".mds"))
        return wm_clips_of_player(lookup, path);

    if (wm_starts_with(stem, "head")) {
        *motion = WM_MOTION_HEAD;
        wm_char_file char_file = wm_char_file_with(lookup, path, NULL);
        return char_file.path ? wm_clips_named_by(lookup, char_file.head_clips, WM_CLIP_LIST_HEAD)
                              : clips_beside(lookup, path, WM_CLIP_LIST_WOLFANIM);
    }
    wm_weapon_file weapon = wm_weapon_file_with(lookup, path);
    if (weapon.path) {
        *motion = motion_in_weapon(arena, &weapon, path);
        return wm_clips_named_by(lookup, weapon.clips, WM_CLIP_LIST_WEAPON);
    }
    wm_clip_table table = clips_beside(lookup, path, WM_CLIP_LIST_WEAPON);
    if (table.path) {
        wm_weapon_name name = wm_weapon_name_of(arena, path);
        if (wm_find_model(lookup, wm_print(arena, "%s_hand.md3", name.base)).path)
            *motion = name.motion;
        else if (wm_list(lookup, wm_path_folder(arena, path), WM_IN_FOLDER, "_hand.mdc").count > 0 ||
                 wm_list(lookup, wm_path_folder(arena, path), WM_IN_FOLDER, "_hand.md3").count > 0)
            *motion = WM_MOTION_STILL; /* The list is another model's. */
        return table;
    }
    table = wm_clips_of_player(lookup, path);
    if (wm_starts_with(stem, "lower"))
        *motion = WM_MOTION_LEGS;
    else if (wm_starts_with(stem, "upper"))
        *motion = WM_MOTION_TORSO;
    else if (table.skeletal ? !wm_starts_with(stem, "body")
                            : wm_find_model(lookup, wm_path_beside(arena, path, "lower.md3")).path != NULL)
        *motion = WM_MOTION_STILL;
    return table;
}

wm_clip_table wm_clips_of_model(wm_lookup *lookup, const char *path, const char **mdx, wm_motion *motion)
{
    *mdx = NULL;
    *motion = WM_MOTION_WHOLE;
    if (wm_ends_with(path, ".mdx"))
        return clips_of_mdx(lookup, path);
    if (wm_ends_with(path, ".mdm")) {
        wm_char_file char_file = wm_char_file_with(lookup, path, NULL);
        return wm_clips_of_mesh(lookup, path, &char_file, mdx);
    }
    wm_clip_table all = list_for(lookup, path, motion), own = all;
    own.count = 0;
    own.clips = NULL;
    for (uint32_t c = 0; c < all.count; c++) {
        wm_clip moved;
        if (!wm_clip_holds(&all.clips[c], *motion) && wm_clip_for(&all, c, *motion, &moved))
            WM_APPEND(&lookup->arena, own.clips, own.count, moved);
    }
    if (own.count > 0 || all.count == 0)
        return own;
    *motion = WM_MOTION_WHOLE; /* The list is another model's. */
    return (wm_clip_table){0};
}

/* ---- An MDM's skeleton ---- */

wm_status wm_take_skeleton(wm_lookup *lookup, wm_model *mdm, const char *path, wm_error *err)
{
    wm_found found = wm_find(lookup, path);
    if (!found.path)
        return wm_not_found(lookup, path, err);
    wm_model *mdx;
    wm_status status = wm_found_load(lookup, &found, &mdx, err);
    if (status == WM_OK)
        status = wm_fail_in(err, wm_model_set_skeleton(mdm, mdx, err), found.path);
    wm_model_free(mdx);
    return status;
}

static const char *mdx_for(wm_lookup *lookup, const char *mdm_path)
{
    const char *mdx;
    wm_char_file char_file = wm_char_file_with(lookup, mdm_path, NULL);
    wm_clips_of_mesh(lookup, mdm_path, &char_file, &mdx);
    return mdx;
}

wm_status wm_game_find_mdx(const wm_game *game, const char *mdm_path, wm_buffer **mdx_path, wm_error *err)
{
    *mdx_path = NULL;
    wm_lookup lookup = {.game = game};
    const char *mdx = mdx_for(&lookup, mdm_path);
    wm_status status =
        mdx ? wm_buffer_create(mdx, strlen(mdx), mdx_path, err)
            : wm_fail(err, WM_ERR_NOT_FOUND,
                      "%s: no MDX was found beside it or in an animation group; name the one that poses it", mdm_path);
    return wm_lookup_answer(&lookup, status, mdx_path, err);
}

wm_status wm_game_load_model(const wm_game *game, const char *path, const char *mdx, wm_model **model, wm_error *err)
{
    wm_lookup lookup = {.game = game};
    wm_model *made = NULL;
    wm_found found = wm_find_named_model(&lookup, path);
    wm_status status = found.path ? wm_found_load(&lookup, &found, &made, err) : wm_not_found(&lookup, path, err);
    if (made && made->format == WM_FORMAT_MDM && (mdx = mdx && *mdx ? mdx : mdx_for(&lookup, found.path)))
        status = wm_take_skeleton(&lookup, made, mdx, err);
    return wm_model_deliver(wm_lookup_end(&lookup, status, err), made, model);
}

static wm_clip_table clips_in_frame_names(wm_lookup *lookup, const wm_found *found)
{
    wm_model *model = NULL;
    bool has_names = found->path && (wm_ends_with(found->path, ".md3") || wm_ends_with(found->path, ".mdc"));
    /* A model that does not load has no clips. Whoever loads it will hear why. */
    if (has_names && wm_found_load(lookup, found, &model, NULL) == WM_ERR_MEMORY)
        lookup->arena.failed = true;
    wm_clip_table table = model ? wm_clips_of_frame_names(&lookup->arena, model) : (wm_clip_table){0};
    wm_model_free(model);
    return table;
}

wm_status wm_listed_clips(const wm_game *game, const char *path, wm_clips **clips, wm_error *err)
{
    wm_status status = wm_clips_create(clips, err);
    if (status != WM_OK)
        return status;
    wm_lookup *lookup = &(*clips)->lookup;
    lookup->game = game;
    wm_found found = wm_find_named_model(lookup, path);
    const char *mdx;
    wm_motion motion;
    (*clips)->table = wm_clips_of_model(lookup, found.path ? found.path : path, &mdx, &motion);
    return wm_clips_deliver(clips, err);
}

wm_status wm_game_clips(const wm_game *game, const char *path, wm_clips **clips, wm_error *err)
{
    wm_status status = wm_listed_clips(game, path, clips, err);
    if (status != WM_OK || (*clips)->table.path)
        return status;
    wm_lookup *lookup = &(*clips)->lookup;
    lookup->game = game;
    wm_found found = wm_find_named_model(lookup, path);
    (*clips)->table = clips_in_frame_names(lookup, &found);
    return wm_clips_deliver(clips, err);
}
