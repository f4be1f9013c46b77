/* Finding out what a path belongs to, and the steps that every kind of character takes. */
#include "game/characters/character.h"

#include <string.h>

/* ---- Parts ---- */

static wm_found find_part(wm_character *character, const char *path)
{
    wm_lookup *lookup = &character->lookup;
    bool is_chosen = character->chosen && wm_names_model(&lookup->arena, &(wm_token){.text = character->chosen}, path);
    return is_chosen ? wm_find(lookup, character->chosen) : wm_find_model(lookup, path);
}

wm_status wm_character_add_root(wm_character *character, const char *role, const char *path, wm_motion motion,
                                wm_error *err)
{
    wm_found found = find_part(character, path);
    if (!found.path)
        return wm_not_found(&character->lookup, path, err);
    wm_part root = {role, found.path, .tag = "", .tag_index = -1, .motion = motion};
    wm_status status = wm_found_load(&character->lookup, &found, &root.model, err);
    if (status == WM_OK)
        character->parts[character->part_count++] = root;
    return status;
}

int32_t wm_part_tag(const wm_part *part, const char *tag)
{
    for (uint32_t t = 0; t < part->model->tag_count; t++)
        if (strcmp(part->model->tags[t].name.stored, tag) == 0)
            return (int32_t)t;
    return -1;
}

static const char *why_not_attached(const wm_character *character, const wm_part *parent, const wm_found *found)
{
    if (!found->path)
        return "there is no such model";
    if (character->part_count == WM_MAX_PARTS)
        return "there are too many parts";
    for (const wm_part *carrier = parent; carrier; carrier = carrier->parent)
        if (wm_same_path(carrier->path, found->path))
            return "it would be attached to itself";
    return NULL;
}

wm_part *wm_character_attach(wm_character *character, const wm_part *parent, const char *tag, const char *role,
                             const char *path, const wm_token *source)
{
    wm_lookup *lookup = &character->lookup;
    wm_found found = find_part(character, path);
    const char *problem = parent ? why_not_attached(character, parent, &found) : "the part that carries it is missing";
    if (problem && source)
        wm_mistake(lookup, source, "the %s %s is left out, as %s", role, path, problem);
    else if (problem)
        wm_warn(&lookup->warnings, "%s: the %s is left out, as %s", path, role, problem);
    if (problem)
        return NULL;

    wm_part part = {role,
                    found.path,
                    .parent = parent,
                    .tag = tag,
                    .tag_index = wm_part_tag(parent, tag),
                    .motion = WM_MOTION_STILL};
    wm_error err;
    if (!wm_lookup_tolerate(lookup, wm_found_load(lookup, &found, &part.model, &err), &err))
        return NULL;
    if (part.tag_index < 0)
        wm_warn(&lookup->warnings, "%s: there is no %s, so the %s sits at the origin, as in the game", parent->path,
                tag, role);
    character->parts[character->part_count] = part;
    return &character->parts[character->part_count++];
}

/* ---- Skins ---- */

static const char *take_skin(wm_skin_choice *choice, const char *name)
{
    for (size_t s = 0; name && s < choice->all.count; s++)
        if (wm_same_path(choice->all.names[s], name) || wm_same_path(choice->all.paths[s], name)) {
            choice->name = choice->all.names[s];
            return choice->all.paths[s];
        }
    return NULL;
}

const char *wm_character_choose_skin(wm_character *character, wm_skin_choice *choice, wm_skin_choices all)
{
    wm_lookup *lookup = &character->lookup;
    choice->all = all;
    const char *names[] = {choice->wanted, choice->preferred, "default", all.count > 0 ? all.names[0] : NULL};
    const char *path = NULL;
    size_t tried = 0;
    for (; tried < WM_COUNT_OF(names) && !path; tried++) {
        path = take_skin(choice, names[tried]);
        if (!path && names[tried] && wm_ends_with(names[tried], ".skin"))
            choice->name = path = wm_find(lookup, names[tried]).path;
    }
    if (choice->wanted && tried > 1)
        wm_warn(&lookup->warnings, "%s: there is no skin \"%s\"%s; it has %s", character->name, choice->wanted,
                path ? wm_print(&lookup->arena, ", so %s is shown", choice->name) : "",
                wm_print_list(&lookup->arena, all.names, all.count));
    return path;
}

/* ---- One model ---- */

/* The game always skins a player. Another model may be complete as it is, and have skins only as variations. */
bool wm_part_needs_no_skin(wm_lookup *lookup, const wm_part *part)
{
    static const char *const player_parts[] = {"body", "lower", "upper", "head"};
    for (size_t p = 0; p < WM_COUNT_OF(player_parts); p++)
        if (wm_starts_with(wm_path_name(part->path), player_parts[p]))
            return false;
    for (uint32_t s = 0; s < part->model->surface_count; s++) {
        const char *shader = wm_surface_shader(part->model, s);
        if (!*shader || wm_material_of(lookup, shader, part->path).missing)
            return false;
    }
    return true;
}

static wm_status add_lone_model(wm_character *character, const char *path, wm_error *err)
{
    wm_lookup *lookup = &character->lookup;
    character->kind = "model";
    character->name = wm_path_stem(&lookup->arena, path);
    wm_status status = wm_character_add_root(character, "model", path, WM_MOTION_WHOLE, err);
    if (status != WM_OK)
        return status;
    wm_part *part = character->parts;
    character->clips = wm_clips_of_model(lookup, part->path, &part->mdx, &part->listed_motion);
    if (!character->clips.path)
        character->clips = wm_clips_of_frame_names(&lookup->arena, part->model);
    if (character->clips.count > 0 && character->clips.clips[0].group == WM_GROUP_HEAD)
        part->motion = WM_MOTION_HEAD;
    wm_skin_choices skins = wm_skins_of(lookup, part->path, part->model);
    const char *skin = wm_character_choose_skin(character, &character->skin, skins);
    if (skin && !character->skin.wanted && !wm_equal_ignoring_case(character->skin.name, "default") &&
        wm_part_needs_no_skin(lookup, part))
        character->skin.name = skin = NULL;
    part->skin = wm_skin_load(lookup, skin);
    return WM_OK;
}

/* ---- From any path to a model ---- */

static bool is_model(const char *path)
{
    return wm_format_of_path(path) != WM_FORMAT_NONE;
}

static const char *main_model_in(wm_lookup *lookup, const char *folder)
{
    static const char *const endings[] = {"/body.mds", "/body.mdm", "/lower.md", ".mds", ".mdm", "_hand.md", ""};
    wm_listing files = wm_list(lookup, folder, WM_IN_FOLDER, "");
    for (size_t e = 0; e < WM_COUNT_OF(endings); e++)
        for (size_t f = 0; f < files.count; f++) {
            const char *path = files.files[f].path;
            if (is_model(path) && wm_contains(wm_print(&lookup->arena, "/%s", wm_path_name(path)), endings[e]))
                return wm_find_model(lookup, path).path;
        }
    return NULL;
}

/* body_winter.skin stands for body.mds in the skin "winter". */
static const char *model_of_skin(wm_character *character, const char *path, bool alone)
{
    static const char *const extensions[] = {"mds", "mdm", "md3"};
    wm_lookup *lookup = &character->lookup;
    const char *bare = wm_path_without_extension(&lookup->arena, path), *model = NULL;
    int length = (int)strlen(bare);
    for (; !model && bare + length > wm_path_name(bare); length -= !model)
        for (size_t e = 0; e < WM_COUNT_OF(extensions) && !model && (!bare[length] || bare[length] == '_'); e++)
            model = wm_find_model(lookup, wm_print(&lookup->arena, "%.*s.%s", length, bare, extensions[e])).path;
    if (!alone && wm_starts_with(wm_path_name(path), "head")) {
        character->head_skin.wanted = character->head_skin.wanted ? character->head_skin.wanted : path;
        character->skin.preferred = model && bare[length] ? bare + length + 1 : NULL;
    } else if (!character->skin.wanted) {
        character->skin.wanted = model && bare[length] ? bare + length + 1 : path;
    }
    return model ? model : main_model_in(lookup, wm_path_folder(&lookup->arena, path));
}

/* Gives a model, a .char, a .weap or an .anim, or NULL if `path` leads to none. */
static const char *starting_point(wm_character *character, const char *path, bool alone)
{
    wm_lookup *lookup = &character->lookup;
    const char *found = wm_find_named_model(lookup, path).path;
    if (!found)
        return main_model_in(lookup, path);
    if (wm_ends_with(found, ".skin"))
        return model_of_skin(character, found, alone);
    if (wm_ends_with(found, ".cfg") || wm_ends_with(found, ".script"))
        return main_model_in(lookup, wm_path_folder(&lookup->arena, found));
    if (wm_ends_with(found, ".aninc"))
        return wm_find(lookup, wm_print(&lookup->arena, "%s.mdx", wm_path_without_extension(&lookup->arena, found)))
            .path;
    character->chosen = found;
    return found;
}

/* ---- Clips against frames ---- */

static uint32_t frames_in_mdx(wm_lookup *lookup, const wm_clip *clip)
{
    enum { FRAME_COUNT = 72 }; /* It follows the ident, the version and the name. */
    uint8_t header[FRAME_COUNT + sizeof(uint32_t)];
    uint32_t count = UINT32_MAX;
    wm_found found = wm_find(lookup, clip->mdx);
    if (found.path && wm_found_peek(lookup, &found, header, sizeof header))
        memcpy(&count, header + FRAME_COUNT, sizeof count);
    else
        wm_warn(&lookup->warnings, "%s:%u: %s cannot play, nor the clips with it, as %s is missing or unreadable",
                clip->file, clip->line, clip->name, clip->mdx);
    return count;
}

static void warn_of_clips_past_the_end(wm_character *character, const wm_part *part)
{
    wm_lookup *lookup = &character->lookup;
    uint32_t frame_count = part->model->frame_count, others = 0, first_frame_count = 0;
    wm_clip clip, first = {0};
    const char *mdx = NULL;
    for (uint32_t c = 0; c < character->clips.count; c++) {
        if (!wm_clip_for(&character->clips, c, part->motion, &clip))
            continue;
        if (clip.mdx && clip.mdx != mdx) {
            mdx = clip.mdx;
            frame_count = frames_in_mdx(lookup, &clip);
        }
        if (clip.count == 0 || clip.first + clip.count <= frame_count)
            continue;
        others += first.name != NULL;
        if (!first.name) {
            first = clip;
            first_frame_count = frame_count;
        }
    }
    if (first.name)
        wm_warn(&lookup->warnings, "%s:%u: %s runs to frame %u, but %s has only %u frames%s", first.file, first.line,
                first.name, first.first + first.count - 1, first.mdx ? first.mdx : part->path, first_frame_count,
                others ? wm_print(&lookup->arena, "; %u more clips run past the end too", others) : "");
}

/* ---- The whole ---- */

static wm_status add_parts(wm_character *character, const char *path, bool alone, wm_error *err)
{
    const char *start = starting_point(character, path, alone);
    if (!start && wm_find(&character->lookup, path).path)
        return wm_fail(err, WM_ERR_NOT_FOUND, "%s: no model was found that this file belongs to", path);
    if (!start)
        return wm_not_found(&character->lookup, path, err);
    wm_status status = WM_OK;
    if (!alone || !is_model(start))
        status = wm_character_add_player(character, start, err);
    if (status == WM_OK && character->part_count == 0 && (!alone || !is_model(start)))
        status = wm_character_add_weapon(character, start, err);
    if (status == WM_OK && character->part_count == 0)
        status = add_lone_model(character, start, err);
    return status;
}

wm_status wm_character_assemble(wm_character *character, wm_game *game, const char *path, const char *skin,
                                const char *head_skin, uint32_t flags, wm_error *err)
{
    *character = (wm_character){.lookup.game = game, .scale = 1};
    character->skin.wanted = skin && *skin ? skin : NULL;
    character->head_skin.wanted = head_skin && *head_skin ? head_skin : NULL;
    wm_lookup *lookup = &character->lookup;
    wm_status status = wm_game_require_shaders(game, err);
    if (status == WM_OK)
        status = add_parts(character, path, flags & WM_ASSEMBLE_ALONE, err);
    if (status == WM_OK) {
        wm_part *root = character->parts;
        wm_error why;
        if (root->mdx && root->model->format == WM_FORMAT_MDM &&
            !wm_lookup_tolerate(lookup, wm_take_skeleton(lookup, root->model, root->mdx, &why), &why))
            root->mdx = NULL;
        for (uint32_t p = 0; p < character->part_count; p++)
            warn_of_clips_past_the_end(character, &character->parts[p]);
        wm_character_add_materials(character);
    }
    return lookup->arena.failed ? wm_out_of_memory(err) : status;
}

void wm_character_clear(wm_character *character)
{
    for (uint32_t p = 0; p < character->part_count; p++)
        wm_model_free(character->parts[p].model);
    wm_arena_free(&character->lookup.arena);
}
