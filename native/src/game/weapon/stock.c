/* Finding the weapon that is replaced, and choosing the paths of the new one's files. */
#include "game/characters/character.h"
#include "game/weapon/weapon.h"

#define WEAPON_MODELS "models/weapons2"

static bool has_model(wm_lookup *lookup, const char *base, const char *suffix)
{
    return wm_find_model(lookup, wm_print(&lookup->arena, "%s%s.md3", base, suffix)).path != NULL;
}

const char *wm_weapon_model_path(wm_weapon *weapon, const char *suffix)
{
    wm_arena *arena = &weapon->lookup.arena;
    const char *md3 = wm_print(arena, "%s%s.md3", weapon->stock.base, suffix);
    const char *stock = wm_find_model(&weapon->lookup, md3).path;
    bool is_mdc = stock ? wm_ends_with(stock, ".mdc") : !wm_engine_has(weapon->engine, WM_TRIES_MD3_FIRST);
    return is_mdc && wm_engine_reads(weapon->engine, WM_FORMAT_MDC)
               ? wm_print(arena, "%s%s.mdc", weapon->stock.base, suffix)
               : md3;
}

/* ---- Weapons that a .weap defines ---- */

static wm_weapon_file definition_of(wm_lookup *lookup, const char *like)
{
    if (wm_format_of_path(like) != WM_FORMAT_NONE)
        return wm_weapon_file_with(lookup, like);
    const char *path = wm_ends_with(like, ".weap") ? like : wm_print(&lookup->arena, "weapons/%s.weap", like);
    wm_side_file file = wm_side_file_at(lookup, path);
    return file.path ? wm_weapon_file_parse(lookup, &file) : (wm_weapon_file){0};
}

static bool is_named_after(wm_arena *arena, const wm_token *model, const char *base)
{
    return model && wm_same_path(wm_weapon_name_of(arena, model->text).base, base);
}

static bool uses_files_of(wm_arena *arena, const wm_weapon_file *other, const wm_stock_weapon *stock)
{
    bool uses = other->clips && wm_same_path(other->clips->text, stock->list_path);
    for (size_t p = 0; p < WM_COUNT_OF(other->parts); p++)
        uses |= is_named_after(arena, other->parts[p].model, stock->base);
    return uses || is_named_after(arena, other->hands, stock->base);
}

/* Gives another .weap that would be broken by new files at the stock paths, or NULL. */
static const char *sharing_weapon(wm_lookup *lookup, const wm_stock_weapon *stock)
{
    wm_listing files = wm_list(lookup, "weapons", WM_BELOW_FOLDER, ".weap");
    for (size_t f = 0; f < files.count; f++) {
        wm_lookup aside = wm_lookup_aside(lookup);
        wm_side_file file = wm_side_file_read(&aside, &files.files[f]);
        wm_weapon_file other = wm_weapon_file_parse(&aside, &file);
        bool shares = !wm_same_path(files.files[f].path, stock->path) && uses_files_of(&aside.arena, &other, stock);
        wm_lookup_end_aside(lookup, &aside);
        if (shares)
            return files.files[f].path;
    }
    return NULL;
}

static bool find_defined(wm_lookup *lookup, const char *like, wm_stock_weapon *stock)
{
    wm_arena *arena = &lookup->arena;
    stock->definition = definition_of(lookup, like);
    const wm_weapon_file *file = &stock->definition;
    if (!file->hands || !file->clips)
        return false;
    stock->path = file->path;
    stock->name = wm_path_stem(arena, file->path);
    const wm_token *gun = file->parts[WM_WEAPON_ITSELF].model;
    stock->base = wm_weapon_name_of(arena, (gun ? gun : file->hands)->text).base;
    stock->list_path = file->clips->text;
    stock->clips = wm_clip_table_load(lookup, stock->list_path, WM_CLIP_LIST_WEAPON);
    for (uint32_t mod = 0; mod < WM_MOD_COUNT; mod++)
        stock->adds_models |= file->mods[mod] && wm_weapon_carries_mod(stock->name, mod);

    const char *other = sharing_weapon(lookup, stock);
    if (other)
        wm_warn(&lookup->warnings, "%s shares its models with %s, which keeps the old ones; replace that weapon too",
                stock->path, other);
    /* RealRTCW would put a skin that is named after the hand on the new surfaces, which it does not list. */
    if (other || wm_skins_named_after(lookup, file->hands->text).count > 0) {
        stock->base = wm_print(arena, WEAPON_MODELS "/new_%s/v_gun", stock->name);
        stock->list_path = wm_path_beside(arena, stock->base, "weapon.cfg");
    }
    return true;
}

/* ---- Weapons whose parts are found by name ---- */

/* RTCW's first-person model has v_ before the name of the one that other players hold. */
static const char *base_in_folder(wm_lookup *lookup, const char *folder, const char *name, bool needs_hand)
{
    const char *const prefixes[] = {"v_", ""};
    for (size_t p = 0; p < WM_COUNT_OF(prefixes); p++) {
        const char *base = wm_path_join(&lookup->arena, folder, wm_print(&lookup->arena, "%s%s", prefixes[p], name));
        if (has_model(lookup, base, needs_hand ? "_hand" : ""))
            return base;
    }
    return NULL;
}

static const char *base_named(wm_lookup *lookup, const char *like, bool needs_hand)
{
    wm_arena *arena = &lookup->arena;
    const char *wanted = wm_weapon_name_of(arena, like).base;
    const char *name = wm_path_name(wanted);
    if (name != wanted) {
        const char *base = base_in_folder(lookup, wm_path_folder(arena, wanted), name, needs_hand);
        return base ? base : base_in_folder(lookup, wanted, name, needs_hand);
    }
    wm_listing files = wm_list(lookup, WEAPON_MODELS, WM_BELOW_FOLDER, "");
    for (size_t f = 0; f < files.count; f++) {
        const char *path = files.files[f].path;
        const char *base =
            wm_contains(path, name) ? base_in_folder(lookup, wm_path_folder(arena, path), name, needs_hand) : NULL;
        if (base)
            return base;
    }
    return NULL;
}

/* RTCW's two grenades lie in one folder. */
static void warn_of_shared_list(wm_lookup *lookup, const wm_stock_weapon *stock)
{
    wm_listing files = wm_list_named(lookup, wm_path_folder(&lookup->arena, stock->base), "v_", "");
    for (size_t f = 0; f < files.count; f++) {
        wm_weapon_name other = wm_weapon_name_of(&lookup->arena, files.files[f].path);
        if (other.motion == WM_MOTION_WHOLE && !wm_same_path(other.base, stock->base))
            wm_warn(&lookup->warnings, "%s is the list of %s too, which will play the wrong frames; replace both",
                    stock->list_path, wm_path_name(other.base));
    }
}

static bool find_named(wm_weapon *weapon, const char *like)
{
    wm_lookup *lookup = &weapon->lookup;
    wm_stock_weapon *stock = &weapon->stock;
    stock->base = base_named(lookup, like, wm_has_weapon_list(weapon->engine));
    if (!stock->base)
        return false;
    stock->name = wm_path_name(stock->base);
    stock->path = wm_weapon_model_path(weapon, "");
    if (wm_has_weapon_list(weapon->engine)) {
        stock->list_path = wm_path_beside(&lookup->arena, stock->base, "weapon.cfg");
        stock->clips = wm_clip_table_load(lookup, stock->list_path, WM_CLIP_LIST_WEAPON);
        warn_of_shared_list(lookup, stock);
    }
    return true;
}

static uint32_t usable_slots(wm_engine engine, const char *name)
{
    uint32_t slots = (1u << wm_engine_limit(engine, WM_LIMIT_WEAPON_PARTS)) - 1;
    /* RTCW names its seventh part after the model that lies on the floor, which has no fixed name. */
    if (!wm_engine_has(engine, WM_READS_WEAPON_FILES))
        slots &= ~(1u << WM_SEVENTH_PART);
    for (const wm_special_parts *special = wm_rules_of(engine)->special_parts; special && special->weapons; special++)
        if (wm_is_listed(special->weapons, name))
            slots &= ~special->parts;
    return slots;
}

/* RTCW's weapons have a weapon.cfg and a v_ before their name, and Quake 3's have neither. No .weap names either. */
static bool is_for_another_engine(wm_weapon *weapon)
{
    wm_lookup aside = wm_lookup_aside(&weapon->lookup);
    bool has_list = wm_find(&aside, wm_path_beside(&aside.arena, weapon->stock.base, "weapon.cfg")).path != NULL;
    bool has_definition = wm_weapon_file_with(&aside, weapon->stock.path).hands != NULL;
    wm_lookup_end_aside(&weapon->lookup, &aside);
    bool is_of_rtcw = has_list || wm_starts_with(weapon->stock.name, "v_");
    return has_definition || is_of_rtcw != wm_has_weapon_list(weapon->engine);
}

wm_status wm_find_stock_weapon(wm_weapon *weapon, const char *like, wm_error *err)
{
    wm_lookup *lookup = &weapon->lookup;
    bool is_defined = wm_engine_has(weapon->engine, WM_READS_WEAPON_FILES);
    const char *path = wm_path_clean(&lookup->arena, like);
    if (path && *path && (is_defined ? find_defined(lookup, path, &weapon->stock) : find_named(weapon, path))) {
        if (!is_defined && is_for_another_engine(weapon))
            return wm_fail(err, WM_ERR_ARGUMENT,
                           "%s is for another engine than %s; choose the engine of this game folder, or the folder of "
                           "the game that the new weapon is for",
                           like, wm_rules_of(weapon->engine)->title);
        weapon->stock.slots = usable_slots(weapon->engine, weapon->stock.name);
        return WM_OK;
    }
    const char *wanted = is_defined ? "its .weap file" : "its first-person model";
    return wm_fail(err, WM_ERR_NOT_FOUND,
                   "the game folder has no weapon \"%s\" for %s; choose the one to replace by %s, and check the engine",
                   like, wm_rules_of(weapon->engine)->title, wanted);
}
