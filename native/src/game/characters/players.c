/* How Quake 3, RTCW and Enemy Territory put a character together. */
#include "game/characters/character.h"

#include <string.h>

typedef enum carrier { ON_LEGS, ON_TORSO, ON_HEAD } carrier;

typedef struct accessory {
    const char *key, *tag;
    carrier carrier;
} accessory;

static const accessory accessories[] = {
    {"md3_beltr", "tag_bright", ON_LEGS},   {"md3_beltl", "tag_bleft", ON_LEGS},
    {"md3_belt", "tag_ubelt", ON_TORSO},    {"md3_back", "tag_back", ON_TORSO},
    {"md3_weapon", "tag_weapon", ON_TORSO}, {"md3_weapon2", "tag_weapon2", ON_TORSO},
    {"md3_hat", "tag_mouth", ON_HEAD},      {"md3_hat2", "tag_mouth", ON_HEAD},
    {"md3_hat3", "tag_mouth", ON_HEAD},     {"md3_rank", "tag_mouth", ON_HEAD},
};

typedef struct player {
    wm_character *character;
    wm_lookup *lookup;
    wm_arena *arena;
    const char *folder;
    bool is_et;
    wm_part *parts[3]; /* There is one for each carrier. A skeletal body is both legs and torso. */
} player;

/* ---- Accessories. They carry nothing themselves, so no tree is deeper than legs, torso, head and hat. ---- */

static void attach_accessory(player *body, const accessory *kind, const wm_token *value)
{
    wm_arena *arena = body->arena;
    wm_accessory found = {value->text, .named_by = value};
    if (!body->is_et) {
        found = wm_accessory_named(body->lookup, body->folder, value);
    } else if (body->character->skin.name) {
        const char *bare = wm_path_without_extension(arena, found.path);
        found.skin = wm_skin_load(body->lookup, wm_print(arena, "%s_%s.skin", bare, body->character->skin.name));
    }
    wm_skin skin = found.skin;
    const char *role = kind->key + strlen("md3_");
    wm_part *part =
        wm_character_attach(body->character, body->parts[kind->carrier], kind->tag, role, found.path, found.named_by);
    if (!part)
        return;
    part->skin = skin;
    part->hidden = strcmp(role, "rank") == 0;
    for (uint32_t e = 0; e < skin.count; e++)
        if (skin.entries[e].kind == WM_SKIN_MODEL && !wm_token_is(skin.entries[e].key, "md3_part"))
            wm_mistake(body->lookup, skin.entries[e].key,
                       "%s is left out, as the game attaches nothing to an accessory", skin.entries[e].key->text);
}

static void attach_listed(player *body, const wm_part *lister)
{
    const wm_skin *skin = &lister->skin;
    for (const wm_skin_entry *entry = skin->entries; entry && entry < skin->entries + skin->count; entry++) {
        if (entry->kind != WM_SKIN_MODEL || wm_token_is(entry->key, "md3_part") ||
            wm_skin_find(skin, entry->key->text) != entry)
            continue;
        const accessory *kind = accessories;
        while (kind < accessories + WM_COUNT_OF(accessories) && !wm_token_is(entry->key, kind->key))
            kind++;
        if (kind == accessories + WM_COUNT_OF(accessories)) {
            wm_mistake(body->lookup, entry->key, "%s is left out, as the game has no such accessory", entry->key->text);
            continue;
        }
        bool belongs_in_head_skin = kind->carrier == ON_HEAD && !body->is_et;
        if (belongs_in_head_skin == (lister == body->parts[ON_HEAD]))
            attach_accessory(body, kind, entry->value);
        else
            wm_mistake(body->lookup, entry->key, "%s is left out, as the game reads it from the %s skin; move it there",
                       entry->key->text, belongs_in_head_skin ? "head's" : "body's");
    }
}

static void attach_accessories(player *body)
{
    for (carrier c = ON_LEGS; c <= ON_HEAD; c++) {
        const wm_part *part = body->parts[c];
        if (!part || (c == ON_TORSO && part == body->parts[ON_LEGS]))
            continue;
        attach_listed(body, part);
        if (c != ON_HEAD && !body->is_et && part->skin.scale > 0)
            body->character->scale = part->skin.scale;
    }
}

/* ---- Quake 3 and RTCW ---- */

static const char *in_folder(const player *body, const char *name)
{
    return wm_path_join(body->arena, body->folder, name);
}

static const wm_token *part_named_by(const wm_skin *skin)
{
    const wm_skin_entry *entry = wm_skin_find(skin, "md3_part");
    return entry ? entry->value : NULL;
}

static const char *model_for(const player *body, const wm_skin *skin, const char *usual)
{
    return in_folder(body, part_named_by(skin) ? part_named_by(skin)->text : usual);
}

/* Finds a head skin that uses the head that the user opened. The preferred one wins if it does. */
static const char *skin_for_chosen_head(const player *body, const wm_skin_choices *skins, const char *preferred)
{
    const char *chosen = body->character->chosen, *found = NULL;
    for (size_t s = 0; chosen && wm_starts_with(wm_path_name(chosen), "head") && s < skins->count; s++) {
        wm_lookup aside = wm_lookup_aside(body->lookup);
        wm_skin skin = wm_skin_load(&aside, skins->paths[s]);
        if (wm_names_model(body->arena, &(wm_token){.text = chosen}, model_for(body, &skin, "head.md3")) &&
            (!found || (preferred && wm_same_path(skins->names[s], preferred))))
            found = skins->names[s];
        wm_lookup_end_aside(body->lookup, &aside);
    }
    return found ? found : preferred;
}

static void attach_head(player *body)
{
    wm_character *character = body->character;
    const char *shared = wm_print(body->arena, "models/players/heads/%s/", character->name);
    const char *usual = in_folder(body, "head.md3");
    wm_skin_choices skins = wm_skins_named_after(body->lookup, usual);
    const char *shared_head =
        wm_find_model(body->lookup, wm_print(body->arena, "%s%s.md3", shared, character->name)).path;
    if (skins.count == 0 && shared_head)
        skins = wm_skins_named_after(body->lookup, wm_print(body->arena, "%shead.md3", shared));
    character->head_skin.preferred =
        skin_for_chosen_head(body, &skins, character->skin.name ? character->skin.name : "default");
    wm_skin skin = wm_skin_load(body->lookup, wm_character_choose_skin(character, &character->head_skin, skins));

    const char *path = model_for(body, &skin, "head.md3");
    if (!wm_find_model(body->lookup, path).path) {
        if (shared_head)
            path = shared_head;
        else if (!skin.path && wm_part_tag(body->parts[ON_TORSO], "tag_head") < 0)
            return; /* Some creatures have no head. */
    }
    wm_part *head =
        wm_character_attach(character, body->parts[ON_TORSO], "tag_head", "head", path, part_named_by(&skin));
    if (head) {
        head->skin = skin;
        head->motion = WM_MOTION_HEAD;
    }
    body->parts[ON_HEAD] = head;
}

static wm_status add_skeletal_body(player *body, const char *path, wm_error *err)
{
    wm_character *character = body->character;
    wm_status status = wm_character_add_root(character, "body", path, WM_MOTION_WHOLE, err);
    if (status != WM_OK)
        return status;
    wm_part *root = body->parts[ON_LEGS] = body->parts[ON_TORSO] = character->parts;
    wm_skin_choices skins = wm_skins_named_after(body->lookup, root->path);
    if (skins.count == 0)
        skins = wm_skins_named_after(body->lookup, wm_path_beside(body->arena, root->path, "body.mds"));
    root->skin = wm_skin_load(body->lookup, wm_character_choose_skin(character, &character->skin, skins));
    if (part_named_by(&root->skin) && !body->is_et)
        wm_mistake(body->lookup, part_named_by(&root->skin),
                   "with md3_part in a body skin the game takes the character to have no skeleton; remove it");
    return WM_OK;
}

static wm_status add_halves(player *body, wm_error *err)
{
    wm_character *character = body->character;
    wm_skin_choices skins = wm_skins_named_after(body->lookup, in_folder(body, "lower.md3"));
    wm_skin skin = wm_skin_load(body->lookup, wm_character_choose_skin(character, &character->skin, skins));
    const char *path = model_for(body, &skin, "lower.md3");
    if (part_named_by(&skin) && !wm_find_model(body->lookup, path).path) {
        wm_mistake(body->lookup, part_named_by(&skin), "there is no model %s, so lower.md3 is shown", path);
        path = in_folder(body, "lower.md3");
    }
    wm_status status = wm_character_add_root(character, "legs", path, WM_MOTION_LEGS, err);
    if (status != WM_OK)
        return status;
    body->parts[ON_LEGS] = character->parts;
    character->parts->skin = skin;

    wm_skin_choice upper = {.wanted = character->skin.name};
    skins = wm_skins_named_after(body->lookup, in_folder(body, "upper.md3"));
    skin = wm_skin_load(body->lookup, skins.count > 0 ? wm_character_choose_skin(character, &upper, skins) : NULL);
    wm_part *torso = wm_character_attach(character, character->parts, "tag_torso", "torso",
                                         model_for(body, &skin, "upper.md3"), part_named_by(&skin));
    if (torso) {
        torso->skin = skin;
        torso->motion = WM_MOTION_TORSO;
    }
    body->parts[ON_TORSO] = torso;
    return WM_OK;
}

/* `mds` is NULL for a character in two halves. */
static wm_status add_folder_player(player *body, const char *mds, wm_error *err)
{
    wm_character *character = body->character;
    wm_status status = mds ? add_skeletal_body(body, mds, err) : add_halves(body, err);
    if (status != WM_OK)
        return status;
    if (body->parts[ON_TORSO])
        attach_head(body);
    attach_accessories(body);
    character->clips = wm_clips_of_player(body->lookup, character->parts->path);
    bool is_wolf = character->clips.path ? character->clips.kind == WM_CLIP_LIST_WOLFANIM
                                         : wm_ends_with(character->parts->path, ".mdc");
    character->kind = mds ? "rtcw" : is_wolf ? "rtcw-split" : "q3";
    if (!mds && character->clips.skeletal)
        character->clips = (wm_clip_table){0}; /* That list counts the frames of a body.mds. */
    return WM_OK;
}

/* ---- Enemy Territory ---- */

static void attach_et_head(player *body, const wm_char_file *char_file)
{
    wm_character *character = body->character;
    wm_part *head =
        wm_character_attach(character, character->parts, "tag_head", "head", char_file->head->text, char_file->head);
    if (!head)
        return;
    body->parts[ON_HEAD] = head;
    head->motion = WM_MOTION_HEAD;
    const wm_token *skin = char_file->head_skin;
    if (skin && !wm_find(body->lookup, skin->text).path)
        wm_mistake(body->lookup, skin, "there is no skin %s", skin->text);
    character->head_skin.preferred = skin ? skin->text : NULL;
    wm_skin_choices skins = wm_skins_of(body->lookup, head->path, head->model);
    head->skin = wm_skin_load(body->lookup, wm_character_choose_skin(character, &character->head_skin, skins));

    wm_clip_table faces = wm_clips_named_by(body->lookup, char_file->head_clips, WM_CLIP_LIST_HEAD);
    character->head_clips = faces;
    for (uint32_t c = 0; c < faces.count; c++)
        WM_APPEND(body->arena, character->clips.clips, character->clips.count, faces.clips[c]);
}

static wm_status add_et_player(player *body, const wm_char_file *char_file, const char *path, wm_error *err)
{
    wm_character *character = body->character;
    bool is_mesh = wm_ends_with(path, ".mdm");
    if (!is_mesh && !char_file->mesh)
        return wm_fail(err, WM_ERR_DAMAGED, "%s: the character names no mesh%s%s", char_file->path,
                       body->lookup->warnings.count ? "; " : "", body->lookup->warnings.text[0]);
    const char *mesh = is_mesh ? path : char_file->mesh->text;
    body->is_et = true;
    character->kind = "et";
    character->name = char_file->path ? wm_path_stem(body->arena, char_file->path) : character->name;
    character->skin.preferred = char_file->skin ? char_file->skin->text : NULL;
    wm_status status = add_skeletal_body(body, mesh, err);
    if (status != WM_OK)
        return is_mesh
                   ? status
                   : wm_fail_in(err, status, wm_print(body->arena, "%s:%u", char_file->path, char_file->mesh->line));
    if (char_file->skin && !character->skin.wanted &&
        !(character->skin.name && wm_token_is(char_file->skin, character->skin.name)))
        wm_mistake(body->lookup, char_file->skin, "%s has no skin \"%s\"", mesh, char_file->skin->text);

    wm_part *root = character->parts;
    character->clips = wm_clips_of_mesh(body->lookup, root->path, char_file, &root->mdx);
    if (wm_ends_with(path, ".mdx"))
        root->mdx = path;
    if (char_file->head)
        attach_et_head(body, char_file);
    else if (!char_file->path)
        wm_warn_of_no_char_file(body->lookup, root->path);
    attach_accessories(body);
    return WM_OK;
}

static wm_char_file char_file_for(player *body, const char *path)
{
    if (wm_ends_with(path, ".mdx") || wm_ends_with(path, ".anim"))
        return wm_char_file_animated_by(body->lookup, path);
    if (!wm_ends_with(path, ".char"))
        return wm_char_file_with(body->lookup, path, body->character->skin.wanted);
    wm_side_file file = wm_side_file_at(body->lookup, path);
    return file.path ? wm_char_file_parse(body->lookup, &file) : (wm_char_file){0};
}

/* ---- Which of them ---- */

wm_status wm_character_add_player(wm_character *character, const char *path, wm_error *err)
{
    wm_lookup *lookup = &character->lookup;
    wm_arena *arena = &lookup->arena;
    player body = {character, lookup, arena, .folder = wm_character_folder(arena, path)};
    const char *stem = wm_model_stem(arena, path);
    bool is_accessory = strlen(body.folder) < strlen(wm_path_folder(arena, path));
    bool is_half = wm_starts_with(stem, "lower") || wm_starts_with(stem, "upper");
    bool is_part = is_accessory || is_half || wm_starts_with(stem, "head");
    character->name = wm_player_name(lookup->game, body.folder);

    const char *mdm = is_part ? wm_find(lookup, in_folder(&body, "body.mdm")).path : NULL;
    if (wm_ends_with(path, ".mdx"))
        mdm = wm_find(lookup, wm_print(arena, "%s.mdm", wm_path_without_extension(arena, path))).path;
    wm_char_file char_file = char_file_for(&body, mdm ? mdm : path);
    if (char_file.path || mdm || wm_ends_with(path, ".mdm"))
        return add_et_player(&body, &char_file, mdm ? mdm : path, err);

    const char *mds = wm_ends_with(path, ".mds") ? path
                      : is_part                  ? wm_find(lookup, in_folder(&body, "body.mds")).path
                                                 : NULL;
    bool has_halves = is_part && wm_find_model(lookup, in_folder(&body, "lower.md3")).path;
    if (!mds && !has_halves)
        return WM_OK;
    return add_folder_player(&body, has_halves && is_half ? NULL : mds, err);
}
