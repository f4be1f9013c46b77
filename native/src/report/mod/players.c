/* Rules for the players of Quake 3 and RTCW, which the games find by the names of the files in one folder. */
#include "report/mod/review.h"

#include <string.h>

enum { MOST_SKINS = 256 };

#define FALLS_BACK "the game shows its default player instead"
#define STOPS "the game cannot load this player"

typedef struct player {
    wm_review *review;
    wm_lookup *lookup;
    wm_arena *arena;
    const char *folder;
    wm_engines where;
    const char *failure; /* This says what the game does with a player that it cannot load. */
    wm_skin_choices skins;
    wm_severity missing; /* This is the severity of a file that is not there. */
} player;

static const char *path_of(const player *judged, const char *name)
{
    return wm_path_join(judged->arena, judged->folder, name);
}

static bool has(const player *judged, const char *name)
{
    return wm_find_model(judged->lookup, path_of(judged, name)).path != NULL;
}

static const char *skin_file(const player *judged, const char *part, const char *skin)
{
    return wm_print(judged->arena, "%s_%s.skin", part, skin);
}

static wm_found require(const player *judged, const char *name)
{
    return wm_review_require(judged->review, judged->missing, judged->where, path_of(judged, name), judged->failure);
}

static wm_skin require_skin(const player *judged, const char *path)
{
    wm_found found = wm_review_require(judged->review, judged->missing, judged->where, path, judged->failure);
    wm_skin skin = wm_skin_load(judged->lookup, found.path);
    if (found.path && !skin.path)
        wm_review_note_at(judged->review, judged->missing, judged->where, "skin-empty",
                          &(wm_token){.file = found.path, .line = 1},
                          "the skin gives no surface a shader, so %s; add a line \"SURFACE,SHADER\"", judged->failure);
    return skin;
}

/* ---- Quake 3 ---- */

/* A head's skin and icon may also lie in a folder of their own, or among the spare heads. */
static const char *head_file(const player *judged, const char *part, const char *skin, const char *extension)
{
    const char *spare = wm_print(judged->arena, "models/players/heads/%s", wm_path_name(judged->folder));
    const char *usual = wm_print(judged->arena, "%s/%s_%s.%s", judged->folder, part, skin, extension);
    const char *places[] = {
        wm_print(judged->arena, "%s/%s/%s_default.%s", judged->folder, skin, part, extension),
        usual,
        wm_print(judged->arena, "%s/%s/%s_default.%s", spare, skin, part, extension),
        wm_print(judged->arena, "%s/%s_%s.%s", spare, part, skin, extension),
    };
    for (size_t p = 0; p < WM_COUNT_OF(places); p++)
        if (wm_find(judged->lookup, places[p]).path)
            return places[p];
    return usual;
}

static void check_icon(const player *judged, const char *skin)
{
    const char *path = head_file(judged, "icon", skin, "tga");
    if (wm_find(judged->lookup, head_file(judged, "icon", skin, "skin")).path)
        return;
    wm_review_use_shader(judged->review, path);
    const char *other = wm_find_image(judged->lookup, WM_ENGINE_ANY, path).path;
    const char *failure = judged->failure;
    if (other)
        failure = wm_print(judged->arena, "%s (only a TGA will do, not %s)", failure, wm_path_name(other));
    wm_review_require(judged->review, judged->missing, judged->where, path, failure);
}

static void check_quake_skin(const player *judged, const char *skin)
{
    static const char *const halves[] = {"lower", "upper"};
    for (size_t h = 0; h < WM_COUNT_OF(halves); h++) {
        const char *for_no_team = skin_file(judged, halves[h], wm_print(judged->arena, "%s_default", skin));
        require_skin(judged,
                     path_of(judged, has(judged, for_no_team) ? for_no_team : skin_file(judged, halves[h], skin)));
    }
    require_skin(judged, head_file(judged, "head", skin, "skin"));
    check_icon(judged, skin);
}

static void check_quake_clips(const player *judged)
{
    enum { MOST_ROWS = 31 };
    wm_found found = require(judged, "animation.cfg");
    if (!found.path || !wm_review_text_fits(judged->review, WM_SEVERITY_ERROR, judged->where, &found))
        return;
    wm_side_file file = wm_side_file_read(judged->lookup, &found);
    wm_row_count count = wm_count_rows_exactly(judged->lookup, &file, WM_CLIP_LIST_ANIMATION);
    uint32_t needed = wm_row_layout_of(WM_CLIP_LIST_ANIMATION).required;
    if (count.rows < needed || (count.rows < MOST_ROWS && count.spare_words > 0))
        wm_review_note(judged->review, WM_SEVERITY_ERROR, judged->where, "clip-list", found.path,
                       "the game reads %u rows and %u words more, and needs at least %u whole rows, so %s; give each "
                       "row 4 numbers, and put a space and // before any other text",
                       count.rows, count.spare_words, needed, judged->failure);
}

static void check_quake_files(const player *judged)
{
    const char *name = wm_path_name(judged->folder);
    require(judged, "lower.md3");
    require(judged, "upper.md3");
    if (!wm_find(judged->lookup, wm_print(judged->arena, "models/players/heads/%s/%s.md3", name, name)).path)
        require(judged, "head.md3");
    check_quake_clips(judged);
}

/* ---- RTCW ---- */

static void require_part(const player *judged, const wm_skin *skin, const char *usual)
{
    const wm_skin_entry *named = wm_skin_find(skin, "md3_part");
    require(judged, named ? named->value->text : usual);
}

/* A head skin that is missing gives way to the default one, and a map or a team game may name any other. */
static void check_wolf_head(const player *judged, const char *skin)
{
    const char *name = skin_file(judged, "head", has(judged, skin_file(judged, "head", skin)) ? skin : "default");
    player head = *judged;
    if (!has(judged, name) && wm_skins_named_after(judged->lookup, path_of(judged, "head.md3")).count > 0) {
        if (!wm_equal_ignoring_case(skin, "default"))
            return;
        head.where &= wm_engines_with(WM_STARTS_IN_DEFAULT_SKIN);
        head.missing = judged->review->mod->is_base_game ? WM_SEVERITY_WARNING : judged->missing;
    }
    wm_skin loaded = require_skin(&head, path_of(judged, name));
    if (loaded.path)
        require_part(judged, &loaded, "head.md3");
}

static void check_wolf_skin(const player *judged, const char *skin)
{
    bool is_in_halves = !has(judged, skin_file(judged, "body", skin)) &&
                        (has(judged, skin_file(judged, "lower", skin)) || has(judged, "lower.md3"));
    wm_skin legs = require_skin(judged, path_of(judged, skin_file(judged, is_in_halves ? "lower" : "body", skin)));
    wm_skin torso = is_in_halves ? require_skin(judged, path_of(judged, skin_file(judged, "upper", skin))) : legs;
    if (wm_skin_find(&legs, "md3_part") || (!has(judged, "body.mds") && (is_in_halves || has(judged, "lower.md3")))) {
        require_part(judged, &legs, "lower.md3");
        require_part(judged, &torso, "upper.md3");
    } else {
        require(judged, "body.mds");
    }
    check_wolf_head(judged, skin);
}

static void check_wolf_files(const player *judged)
{
    wm_found list = require(judged, "wolfanim.cfg");
    wm_clip_table clips = {0};
    if (list.path) {
        clips = wm_clip_table_load(judged->lookup, list.path, WM_CLIP_LIST_WOLFANIM);
        wm_review_wolfanim(judged->review, judged->where, &list, &clips);
    }
    wm_found script = {0};
    if (list.path && !clips.has_names && !has(judged, "wolfanim.script"))
        script = wm_find(judged->lookup, "models/players/default.script");
    if (!script.path)
        script = require(judged, "wolfanim.script");
    if (script.path)
        wm_review_script(judged->review, judged->where, &script, &clips);
}

/* ---- Either ---- */

static bool is_from_mod(const player *judged, const char *path)
{
    wm_found found = wm_find(&judged->review->mod->lookup, path);
    return wm_overlay_owns(judged->review->mod, &found);
}

/* Without a base game, a missing file may be one of the base game's. It is an error only in what looks like a whole
 * player. A base game also keeps bodies that are never players, and those have no clips. */
static bool is_meant_to_be_whole(const player *judged)
{
    const wm_overlay *mod = judged->review->mod;
    if (mod->base)
        return true;
    if (mod->is_base_game)
        return has(judged, "animation.cfg") || has(judged, "wolfanim.cfg") || has(judged, "wolfanim.script");
    return judged->skins.count > 0 && (has(judged, "body.mds") || has(judged, "lower.md3"));
}

/* A skin that cannot be chosen fails a mod that adds only skins. A whole player still plays without it. */
static void check_skins(const player *judged, void (*check_skin)(const player *judged, const char *skin))
{
    bool has_default = false;
    bool supplies_default = false;
    for (size_t s = 0; s < judged->skins.count; s++)
        if (wm_equal_ignoring_case(judged->skins.names[s], "default")) {
            has_default = true;
            supplies_default = is_from_mod(judged, judged->skins.paths[s]);
        }
    player usual = *judged;
    if (!has_default && judged->skins.count > 0) {
        usual.where &= wm_engines_with(WM_STARTS_IN_DEFAULT_SKIN);
        /* RTCW has characters that only maps use, in skins that those name. */
        bool is_for_maps = has(judged, "wolfanim.cfg") && !has(judged, "head_default.skin");
        usual.missing = is_for_maps || judged->review->mod->is_base_game ? WM_SEVERITY_WARNING : judged->missing;
    }
    check_skin(&usual, "default");

    for (size_t s = 0; s < judged->skins.count && s < MOST_SKINS; s++) {
        const char *name = judged->skins.names[s];
        const char *team = strrchr(name, '_');
        if (wm_equal_ignoring_case(name, "default") || (team && wm_is_listed("_default,_red,_blue", team)))
            continue; /* Quake 3 takes gold_red for the skin gold, as worn in the red team. */
        player other = *judged;
        other.failure = wm_print(judged->arena, "the game cannot show this player in the skin \"%s\"", name);
        other.missing = supplies_default || judged->review->mod->is_base_game ? WM_SEVERITY_WARNING : judged->missing;
        check_skin(&other, name);
    }
}

static wm_skin_choices body_skins(const player *judged)
{
    wm_skin_choices skins = wm_skins_named_after(judged->lookup, path_of(judged, "body.mds"));
    return skins.count > 0 ? skins : wm_skins_named_after(judged->lookup, path_of(judged, "lower.md3"));
}

static wm_engines engines_for(const player *judged)
{
    const wm_overlay *mod = judged->review->mod;
    wm_engines where = WM_EVERY_ENGINE;
    for (wm_engine engine = 0; mod->is_base_game && engine < wm_engine_count(); engine++)
        if (wm_is_listed(wm_rules_of(engine)->other_mode_player, wm_path_name(judged->folder)))
            where &= ~(1u << engine);
    return where;
}

void wm_review_folder_player(wm_review *review, const char *folder)
{
    player judged = {review, &review->lookup, &review->lookup.arena, .folder = folder};
    judged.skins = body_skins(&judged);
    judged.missing = is_meant_to_be_whole(&judged) ? WM_SEVERITY_ERROR : WM_SEVERITY_WARNING;
    wm_engines where = engines_for(&judged);

    judged.where = where & wm_engines_with_list(WM_CLIP_LIST_ANIMATION);
    judged.failure = FALLS_BACK;
    if (judged.where & review->mod->engines) {
        check_quake_files(&judged);
        check_skins(&judged, check_quake_skin);
    }
    judged.where = where & wm_engines_with_list(WM_CLIP_LIST_WOLFANIM);
    judged.failure = STOPS;
    if (judged.where & review->mod->engines) {
        check_wolf_files(&judged);
        check_skins(&judged, check_wolf_skin);
    }

    if (!(review->mod->engines & ~wm_engines_with_list(WM_CLIP_LIST_GROUP)))
        wm_review_note(review, review->mod->is_base_game ? WM_SEVERITY_WARNING : judged.missing, WM_EVERY_ENGINE,
                       "missing-file", folder,
                       "no .char under characters/ names a mesh in this folder, so the game never shows this player; "
                       "export it for this engine, or check it for the one that it was made for");

    const char *body = path_of(&judged, has(&judged, "body.mds") ? "body.mds" : "lower.md3");
    wm_review_parts(review, body, NULL);
    for (size_t s = 0; s < judged.skins.count && s < MOST_SKINS; s++)
        if (!wm_equal_ignoring_case(judged.skins.names[s], "default") && is_from_mod(&judged, judged.skins.paths[s]))
            wm_review_parts(review, body, judged.skins.names[s]);
}
