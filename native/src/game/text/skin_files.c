/* Loading skins from a game, and finding those that belong to a model. */
#include "game/files/cache.h"
#include "game/text/skin.h"
#include "model/model.h"

#include <string.h>

static wm_skin read_skin(wm_lookup *lookup, const char *path)
{
    wm_side_file file = wm_side_file_at(lookup, path);
    if (!file.path)
        return (wm_skin){0};
    uint32_t warning_count = lookup->warnings.count;
    wm_skin skin = wm_skin_parse(lookup, &file);
    if (skin.surface_count > 0 || (wm_contains(path, "loper") && wm_contains(path, "upper")))
        return skin;
    if (lookup->warnings.count == warning_count)
        wm_warn(&lookup->warnings, "%s:1: the game ignores a skin that gives no surface a shader", file.path);
    return (wm_skin){0};
}

/* ---- Skins in a cache ---- */

/* A cached answer counts towards a lookup's totals as reading would, so the limits on text cut in at the same place. */
typedef struct text_cost {
    uint64_t size, word_count;
} text_cost;

static text_cost cost_of(const wm_lookup *lookup)
{
    return (text_cost){lookup->totals.text_size, lookup->totals.word_count};
}

static void charge(wm_totals *totals, text_cost cost)
{
    totals->text_size += cost.size;
    totals->word_count += cost.word_count;
}

static bool can_use_cache(const wm_lookup *lookup)
{
    return wm_cache_of(lookup) && !lookup->package && wm_totals_have_room(&lookup->totals) &&
           wm_totals_have_room(&lookup->game->cache->kept_text);
}

typedef struct cached_skin {
    wm_skin skin;
    text_cost cost;
    bool has_mistakes; /* Such a skin is read again whenever it is needed, which gives its warnings. */
} cached_skin;

/* Gives NULL if memory ran out. */
static const cached_skin *cached_skin_at(const wm_game *game, const char *path)
{
    wm_cache *cache = game->cache;
    cached_skin *known = wm_table_get(&game->shared->skins, path);
    if (known)
        return known;
    wm_lookup reading = {.game = game};
    cached_skin read = {.skin = read_skin(&reading, path)};
    read.cost = cost_of(&reading);
    read.has_mistakes = reading.warnings.count > 0;
    cache->arena.failed |= reading.arena.failed;
    if (!read.has_mistakes) {
        charge(&cache->kept_text, read.cost);
        wm_arena_adopt(&cache->arena, &reading.arena);
    }
    wm_arena_free(&reading.arena);
    known = WM_COPY(&cache->arena, &read, 1);
    wm_table_set(&game->shared->skins, &cache->arena, path, known);
    return cache->arena.failed ? NULL : known;
}

wm_skin wm_skin_load(wm_lookup *lookup, const char *path)
{
    if (!path)
        return (wm_skin){0};
    if (!can_use_cache(lookup))
        return read_skin(lookup, path);
    const cached_skin *known = cached_skin_at(lookup->game, path);
    lookup->arena.failed |= !known;
    if (!known || known->has_mistakes)
        return read_skin(lookup, path);
    charge(&lookup->totals, known->cost);
    return known->skin;
}

/* ---- A model's skins ---- */

static void add_choice(wm_arena *arena, wm_skin_choices *choices, const char *name, const char *path)
{
    size_t count = choices->count;
    WM_APPEND(arena, choices->names, count, name);
    WM_APPEND(arena, choices->paths, choices->count, path);
}

static wm_skin_choices skins_with_stem(wm_lookup *lookup, const char *folder, const char *stem)
{
    wm_skin_choices choices = {0};
    wm_listing skins = wm_list_named(lookup, folder, stem, ".skin");
    size_t length = strlen(stem);
    for (size_t s = 0; s < skins.count; s++) {
        const char *name = wm_path_stem(&lookup->arena, skins.files[s].path);
        if (wm_starts_with(name, stem) && (!name[length] || (name[length] == '_' && name[length + 1])))
            add_choice(&lookup->arena, &choices, name[length] ? name + length + 1 : name, skins.files[s].path);
    }
    return choices;
}

wm_skin_choices wm_skins_named_after(wm_lookup *lookup, const char *model_path)
{
    const char *folder = wm_path_folder(&lookup->arena, model_path);
    const char *stem = wm_path_stem(&lookup->arena, model_path);
    wm_skin_choices choices = skins_with_stem(lookup, folder, stem);
    /* A level of detail, head_1.md3, shares the skins of head.md3. */
    const char *shortened = wm_skin_key(&lookup->arena, wm_format_of_path(model_path), stem);
    return choices.count == 0 && shortened != stem ? skins_with_stem(lookup, folder, shortened) : choices;
}

static wm_skin_choices read_skins_with_key(wm_lookup *lookup, const char *folder, const char *key)
{
    wm_skin_choices choices = {0};
    wm_listing skins = wm_list(lookup, folder, WM_IN_FOLDER, ".skin");
    for (size_t s = 0; s < skins.count; s++) {
        wm_lookup aside = wm_lookup_aside(lookup);
        wm_skin skin = wm_skin_load(&aside, skins.files[s].path);
        if (wm_skin_find(&skin, key))
            add_choice(&lookup->arena, &choices, wm_path_stem(&lookup->arena, skins.files[s].path),
                       skins.files[s].path);
        wm_lookup_end_aside(lookup, &aside);
    }
    return choices;
}

/* The skins of one folder, by the keys that they have. */
typedef struct skin_index {
    wm_table choices; /* Its keys are in lower case. */
    text_cost cost;
} skin_index;

static void index_skin(skin_index *index, wm_arena *arena, wm_lookup *reading, const char *listed_path)
{
    const char *path = wm_print(arena, "%s", listed_path);
    const char *name = wm_path_stem(arena, path);
    wm_skin skin = wm_skin_load(reading, path);
    for (uint32_t e = 0; e < skin.count; e++) {
        const char *key = wm_lower_case(&reading->arena, skin.entries[e].key->text);
        wm_skin_choices *choices = wm_table_get(&index->choices, key);
        if (!choices) {
            choices = WM_NEW(arena, wm_skin_choices, 1);
            wm_table_set(&index->choices, arena, key, choices);
        }
        if (choices && (choices->count == 0 || choices->paths[choices->count - 1] != path))
            add_choice(arena, choices, name, path);
    }
}

/* Gives NULL if memory ran out. */
static const skin_index *skin_index_of(const wm_game *game, const char *folder)
{
    wm_arena *arena = &game->cache->arena;
    skin_index *index = wm_table_get(&game->shared->skin_indexes, folder);
    if (index)
        return index;
    index = WM_NEW(arena, skin_index, 1);
    if (!index)
        return NULL;
    wm_lookup all = {.game = game};
    wm_listing skins = wm_list(&all, folder, WM_IN_FOLDER, ".skin");
    for (size_t s = 0; s < skins.count; s++) {
        wm_lookup aside = wm_lookup_aside(&all);
        index_skin(index, arena, &aside, skins.files[s].path);
        wm_lookup_end_aside(&all, &aside);
    }
    index->cost = cost_of(&all);
    arena->failed |= wm_lookup_end(&all, WM_OK, NULL) != WM_OK;
    wm_table_set(&game->shared->skin_indexes, arena, folder, index);
    return arena->failed ? NULL : index;
}

static wm_skin_choices skins_with_key(wm_lookup *lookup, const char *folder, const char *key)
{
    if (!can_use_cache(lookup))
        return read_skins_with_key(lookup, folder, key);
    const skin_index *index = skin_index_of(lookup->game, folder);
    lookup->arena.failed |= !index;
    wm_totals after = lookup->totals;
    if (index)
        charge(&after, index->cost);
    if (!index || !wm_totals_have_room(&after))
        return read_skins_with_key(lookup, folder, key);
    lookup->totals = after;
    const wm_skin_choices *choices = wm_table_get(&index->choices, wm_lower_case(&lookup->arena, key));
    return choices ? *choices : (wm_skin_choices){0};
}

wm_skin_choices wm_skins_of(wm_lookup *lookup, const char *model_path, const wm_model *model)
{
    wm_skin_choices choices = wm_skins_named_after(lookup, model_path);
    if (choices.count > 0 || model->surface_count == 0)
        return choices;
    const char *key = wm_skin_key(&lookup->arena, model->format, model->surfaces[0].name.stored);
    return skins_with_key(lookup, wm_path_folder(&lookup->arena, model_path), key);
}
