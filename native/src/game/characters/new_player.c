/* The files of a player that has its own skeleton and clips: where the game looks for each, and the side files. */
#include "game/text/clips.h"
#include "model/engines.h"

#include <string.h>

/* ---- The animation script ---- */

/* A rule says which clip plays for a movement or an event. The second clip stands in for a missing first. */
typedef struct rule {
    const char *when, *half, *clips[2];
} rule;

/* The half of a movement is "legs" where the torso can go on holding the weapon. */
static const rule movements[] = {
    {"idle", "legs", {"idle"}},
    {"idlecr", "legs", {"idle_crouch", "idle"}},
    {"walk", "legs", {"walk", "run"}},
    {"walkbk", "legs", {"walk_back", "walk"}},
    {"walkcr", "legs", {"walk_crouch", "walk"}},
    {"walkcrbk", "legs", {"walk_crouch_back", "walk_crouch"}},
    {"run", "legs", {"run", "walk"}},
    {"runbk", "legs", {"run_back", "run"}},
    {"straferight", "legs", {"run", "walk"}},
    {"strafeleft", "legs", {"run", "walk"}},
    {"swim", "both", {"swim", "walk"}},
    {"swimbk", "both", {"swim", "walk_back"}},
    {"climbup", "both", {"climb", "walk"}},
    {"climbdown", "both", {"climb", "walk_back"}},
    {"prone", "legs", {"walk_crouch"}},
    {"pronebk", "legs", {"walk_crouch_back"}},
    {"idleprone", "legs", {"idle_crouch"}},
};

static const rule events[] = {
    {"death", "both", {"death"}},    {"pain", "torso", {"pain"}},       {"fireweapon", "torso", {"firing"}},
    {"reload", "torso", {"reload"}}, {"dropweapon", "torso", {"drop"}}, {"raiseweapon", "torso", {"raise"}},
    {"jump", "legs", {"jump"}},      {"jumpbk", "legs", {"jump"}},      {"land", "legs", {"land"}},
};

typedef struct player {
    wm_arena arena;
    wm_engine engine;
    const char *folder;
    uint32_t clip_count;
    const char *const *clip_names;
    wm_json json;
    wm_json_node *root, *models, *texts;
} player;

static bool has_clip(const player *p, const char *name)
{
    for (uint32_t c = 0; name && c < p->clip_count; c++)
        if (wm_equal_ignoring_case(p->clip_names[c], name))
            return true;
    return false;
}

/* Naming a clip that is not in the list would stop the game. */
static const char *clip_of(const player *p, const rule *r)
{
    if (has_clip(p, r->clips[0]))
        return r->clips[0];
    return has_clip(p, r->clips[1]) ? r->clips[1] : NULL;
}

static void write_block(wm_writer *script, const char *indent, const char *when, const char *command)
{
    const char *const lines[] = {when,    "{", "    default", "    {", wm_print(script->arena, "        %s", command),
                                 "    }", "}"};
    for (size_t line = 0; line < WM_COUNT_OF(lines); line++)
        wm_write(script, wm_print(script->arena, "%s%s\n", indent, lines[line]));
}

/* The game looks in ever calmer states until it finds a movement, so the calmest serves for all. */
static const char *script_text(player *p)
{
    wm_writer script = {.arena = &p->arena};
    wm_write(&script, "// Which clip plays in which state.\nDEFINES\n\nANIMATIONS\n\nSTATE RELAXED\n{\n");
    for (const rule *r = movements; r < movements + WM_COUNT_OF(movements); r++) {
        bool holds_weapon = has_clip(p, "stand") && wm_equal_ignoring_case(r->half, "legs");
        if (clip_of(p, r) && wm_is_listed(wm_rules_of(p->engine)->script.movements, r->when))
            write_block(&script, "    ", r->when,
                        wm_print(&p->arena, holds_weapon ? "legs %s torso stand" : "both %s", clip_of(p, r)));
    }
    wm_write(&script, "}\n\nEVENTS\n\n");
    for (const rule *r = events; r < events + WM_COUNT_OF(events); r++)
        if (clip_of(p, r))
            write_block(&script, "", r->when, wm_print(&p->arena, "%s %s", r->half, clip_of(p, r)));
    wm_write_bytes(&script, "", 1);
    return p->arena.failed ? "" : script.text;
}

/* ---- The files of each game ---- */

static const char *path_of(player *p, const char *name)
{
    return wm_path_join(&p->arena, p->folder, name);
}

static void add_model(player *p, wm_player_section section, const char *stem, const char *extension)
{
    wm_json_node *node = wm_json_object(&p->json, p->models, NULL);
    wm_json_integer(&p->json, node, "section", section);
    wm_json_text(&p->json, node, "path", path_of(p, wm_print(&p->arena, "%s.%s", stem, extension)));
    wm_json_text(&p->json, node, "skin", path_of(p, wm_print(&p->arena, "%s_default.skin", stem)));
}

/* JSON's strings are made safe to print, which would spoil a line end. So a text goes line by line. */
static void add_text(player *p, const char *path, const char *text)
{
    wm_json_node *node = wm_json_object(&p->json, p->texts, NULL);
    wm_json_text(&p->json, node, "path", path);
    wm_json_node *lines = wm_json_array(&p->json, node, "lines");
    while (*text) {
        size_t length = strcspn(text, "\n");
        wm_json_text(&p->json, lines, NULL, wm_print(&p->arena, "%.*s", (int)length, text));
        text += length + (text[length] != '\0');
    }
}

static const char *still_head_clips(player *p)
{
    const char *text = "// first length fps looping\n";
    for (uint32_t row = 0; row < wm_row_layout_of(WM_CLIP_LIST_HEAD).required; row++) {
        char name[WM_ROW_NAME_SIZE];
        wm_row_name(WM_CLIP_LIST_HEAD, row, name);
        text = wm_print(&p->arena, "%s0 1 10 0 // %s\n", text, name);
    }
    return text;
}

static const char *definition_text(player *p)
{
    const char *const entries[][2] = {{"mesh", path_of(p, "body.mdm")},
                                      {"skin", "default"},
                                      {"animationGroup", path_of(p, "body.anim")},
                                      {"animationScript", path_of(p, "body.script")},
                                      {"hudhead", path_of(p, "head.md3")},
                                      {"hudheadskin", path_of(p, "head_default.skin")},
                                      {"hudheadanims", path_of(p, "head.anim")}};
    const char *text = "characterDef\n{\n";
    for (size_t e = 0; e < WM_COUNT_OF(entries); e++)
        text = wm_print(&p->arena, "%s    %s \"%s\"\n", text, entries[e][0], entries[e][1]);
    return wm_print(&p->arena, "%s}\n", text);
}

/* These give the path by which a mod finds the player. */

static const char *add_quake_files(player *p)
{
    add_model(p, WM_SECTION_LEGS, "lower", "md3");
    add_model(p, WM_SECTION_TORSO, "upper", "md3");
    return path_of(p, "lower.md3");
}

static const char *add_rtcw_files(player *p)
{
    add_model(p, WM_SECTION_BODY, "body", "mds");
    add_text(p, path_of(p, "wolfanim.script"), script_text(p));
    return path_of(p, "body.mds");
}

static const char *add_et_files(player *p)
{
    const char *definition = wm_print(&p->arena, "characters/%s.char", wm_path_name(p->folder));
    add_model(p, WM_SECTION_BODY, "body", "mdm");
    add_text(p, definition, definition_text(p));
    add_text(p, path_of(p, "body.anim"),
             wm_print(&p->arena, "animgroup\n{\n    animfile \"%s\"\n    {\n        #include \"%s\"\n    }\n}\n",
                      path_of(p, "body.mdx"), path_of(p, "body.aninc")));
    add_text(p, path_of(p, "body.script"), script_text(p));
    add_text(p, path_of(p, "head.anim"), still_head_clips(p));
    return definition;
}

static const char *add_files(player *p)
{
    switch (wm_rules_of(p->engine)->player_clip_list) {
    case WM_CLIP_LIST_ANIMATION:
        return add_quake_files(p);
    case WM_CLIP_LIST_GROUP:
        return add_et_files(p);
    default:
        return add_rtcw_files(p);
    }
}

wm_status wm_player_files(wm_engine engine, const char *name, uint32_t clip_count, const char *const *clip_names,
                          wm_buffer **json, wm_error *err)
{
    wm_status status = wm_require_engine(engine, err);
    if (status != WM_OK)
        return status;
    if (!*name || name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_")])
        return wm_fail(err, WM_ERR_ARGUMENT, "\"%s\" cannot name a player; use only letters, digits, - and _", name);
    player p = {.engine = engine, .clip_count = clip_count, .clip_names = clip_names};
    p.folder = wm_print(&p.arena, "models/players/%s", name);
    p.root = wm_json_object(&p.json, NULL, NULL);
    p.models = wm_json_array(&p.json, p.root, "models");
    p.texts = wm_json_array(&p.json, p.root, "texts");
    wm_json_text(&p.json, p.root, "path", add_files(&p));
    add_model(&p, WM_SECTION_HEAD, "head", "md3");
    p.json.failed |= p.arena.failed;
    wm_arena_free(&p.arena);
    return wm_json_finish(&p.json, json, err);
}
