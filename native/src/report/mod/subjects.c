/* Finding the players, weapons and props that a mod's files belong to. */
#include "report/mod/overlay.h"

#include <string.h>

#define PLAYERS "models/players/"
#define WEAPONS "models/weapons2/"

typedef struct finder {
    wm_overlay *mod;
    wm_arena *arena;
    wm_table seen;    /* This has the paths that have been considered as subjects. */
    wm_table claimed; /* This has the folders whose models belong to a .char or .weap. */
} finder;

static bool is_new(finder *in, const char *path)
{
    bool was_seen = wm_path_table_get(&in->seen, path) != NULL;
    wm_path_table_set(&in->seen, in->arena, path, in);
    return !was_seen;
}

static void add(finder *in, wm_subject_kind kind, const char *name, const char *path)
{
    wm_overlay *mod = in->mod;
    wm_subject subject = {kind, wm_print(in->arena, "%s", name), wm_print(in->arena, "%s", path)};
    WM_APPEND(in->arena, mod->subjects, mod->subject_count, subject);
}

/* ---- Those that a .char or .weap defines ---- */

static bool is_touched(finder *in, const wm_token *path)
{
    return path && wm_overlay_has_files_in(in->mod, wm_path_folder(in->arena, path->text));
}

static bool claim(finder *in, const wm_token *model)
{
    if (model)
        wm_path_table_set(&in->claimed, in->arena, wm_path_folder(in->arena, model->text), in);
    return is_touched(in, model);
}

static bool has_part_of_character(finder *in, wm_lookup *aside, const wm_side_file *file)
{
    wm_char_file read = wm_char_file_parse(aside, file);
    bool has_body = claim(in, read.mesh);
    bool has_head = claim(in, read.head);
    return has_body || has_head || is_touched(in, read.group) || is_touched(in, read.script);
}

static bool has_part_of_weapon(finder *in, wm_lookup *aside, const wm_side_file *file)
{
    wm_weapon_file read = wm_weapon_file_parse(aside, file);
    bool has_part = claim(in, read.hands) || is_touched(in, read.clips);
    for (size_t p = 0; p < WM_COUNT_OF(read.parts); p++)
        has_part |= claim(in, read.parts[p].model);
    return has_part;
}

static void add_defined(finder *in, wm_subject_kind kind, const char *folder, const char *ending)
{
    wm_overlay *mod = in->mod;
    wm_listing files = wm_list(&mod->lookup, folder, WM_BELOW_FOLDER, ending);
    for (size_t f = 0; f < files.count; f++) {
        const wm_found *found = &files.files[f];
        wm_lookup aside = wm_lookup_aside(&mod->lookup);
        wm_side_file file = wm_side_file_read(&aside, found);
        bool has_part = (kind == WM_SUBJECT_PLAYER ? has_part_of_character : has_part_of_weapon)(in, &aside, &file);
        if (has_part || wm_overlay_owns(mod, found))
            add(in, kind, wm_path_stem(in->arena, found->path), found->path);
        wm_lookup_end_aside(&mod->lookup, &aside);
    }
}

/* ---- Those that go by the names of their files ---- */

/* Other folders there hold only spare heads, textures, or Enemy Territory's meshes. */
static bool is_player_folder(finder *in, const char *folder)
{
    wm_listing files = wm_list(&in->mod->lookup, folder, WM_IN_FOLDER, "");
    bool has_sign = false;
    for (size_t f = 0; f < files.count; f++) {
        const char *name = wm_path_name(files.files[f].path);
        if (wm_ends_with(name, ".mdm"))
            return false;
        has_sign |= wm_is_listed("body.mds,lower.md3,lower.mdc,upper.md3,upper.mdc,animation.cfg,wolfanim.cfg", name);
        has_sign |= wm_ends_with(name, ".skin") && (wm_starts_with(name, "lower_") || wm_starts_with(name, "body_"));
    }
    return has_sign;
}

static void add_player_of(finder *in, const char *path)
{
    const char *name = path + strlen(PLAYERS);
    name += wm_starts_with(name, "characters/") ? strlen("characters/") : 0;
    const char *end = strchr(name, '/');
    const char *folder = end ? wm_print(in->arena, "%.*s", (int)(end - path), path) : NULL;
    if (folder && is_new(in, folder) && !wm_path_table_get(&in->claimed, folder) && is_player_folder(in, folder))
        add(in, WM_SUBJECT_PLAYER, wm_path_name(folder), folder);
}

/* A folder may hold several weapons, and the view of each from outside. Each is known by its hand or its flash. */
static void add_weapons_in(finder *in, const char *folder)
{
    wm_listing files = wm_list(&in->mod->lookup, folder, WM_IN_FOLDER, "");
    size_t count_before = in->mod->subject_count;
    const char *list = NULL;
    const char *first_model = NULL;
    for (size_t f = 0; f < files.count; f++) {
        const char *path = files.files[f].path;
        list = wm_ends_with(path, "/weapon.cfg") ? path : list;
        if (wm_format_of_path(path) == WM_FORMAT_NONE)
            continue;
        first_model = first_model ? first_model : path;
        const char *base = wm_weapon_name_of(in->arena, path).base;
        const char *model = wm_print(in->arena, "%s.md3", base);
        bool is_part = strlen(base) < strlen(wm_path_beside(in->arena, path, wm_model_stem(in->arena, path)));
        if ((is_part || wm_starts_with(wm_path_name(base), "v_")) && is_new(in, model))
            add(in, WM_SUBJECT_WEAPON, wm_path_name(base), model);
    }
    if (in->mod->subject_count == count_before && (first_model || list))
        add(in, WM_SUBJECT_WEAPON, wm_path_name(folder), first_model ? first_model : list);
}

static bool holds_weapons(finder *in, const char *folder)
{
    return wm_starts_with(folder, WEAPONS) ||
           wm_find(&in->mod->lookup, wm_path_join(in->arena, folder, "weapon.cfg")).path;
}

static void add_prop(finder *in, const char *path)
{
    wm_format format = wm_format_of_path(path);
    if (format == WM_FORMAT_NONE || format == WM_FORMAT_MDX || format == WM_FORMAT_TAG)
        return;
    const char *name = wm_model_stem(in->arena, path);
    const char *full_detail =
        wm_print(in->arena, "%s%s", wm_path_beside(in->arena, path, name), wm_path_extension(path));
    const char *found = wm_find_named_model(&in->mod->lookup, full_detail).path;
    if (is_new(in, found ? found : path))
        add(in, WM_SUBJECT_PROP, found ? name : wm_path_stem(in->arena, path), found ? found : path);
}

void wm_overlay_find_subjects(wm_overlay *mod)
{
    finder in = {mod, .arena = &mod->lookup.arena};
    add_defined(&in, WM_SUBJECT_PLAYER, "characters", ".char");
    if (mod->engines & wm_engines_with(WM_READS_WEAPON_FILES))
        add_defined(&in, WM_SUBJECT_WEAPON, "weapons", ".weap");
    for (size_t f = 0; f < mod->files.count; f++) {
        const char *path = mod->files.files[f].path;
        const char *folder = wm_path_folder(in.arena, path);
        if (wm_path_table_get(&in.claimed, folder))
            continue;
        if (wm_starts_with(path, PLAYERS))
            add_player_of(&in, path);
        else if (!holds_weapons(&in, folder))
            add_prop(&in, path);
        else if (is_new(&in, folder))
            add_weapons_in(&in, folder);
    }
}
