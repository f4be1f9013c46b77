#include "game/files/cache.h"

#include "base/sort.h"
#include "base/system.h"

#include <stdlib.h>
#include <string.h>

wm_status wm_cache_create(wm_cache **cache, wm_error *err)
{
    *cache = calloc(1, sizeof **cache);
    return *cache ? WM_OK : wm_out_of_memory(err);
}

void wm_cache_free(wm_cache *cache)
{
    if (!cache)
        return;
    wm_arena_free(&cache->shader_arena);
    wm_arena_free(&cache->arena);
    free(cache);
}

wm_cache *wm_cache_of(const wm_lookup *lookup)
{
    return lookup->game ? lookup->game->cache : NULL;
}

/* ---- Games with one search path ---- */

/* Spells the search path as one string. Each path comes after its length, since a path may hold any separator. */
static const char *search_path_key(wm_game *game)
{
    enum { ROOM_FOR_LENGTH = 24 };
    size_t size = 1, used = 0;
    for (uint32_t s = 0; s < game->source_count; s++)
        size += strlen(game->sources[s].path) + ROOM_FOR_LENGTH;
    char *key = WM_NEW(&game->arena, char, size);
    for (uint32_t s = 0; key && s < game->source_count; s++) {
        const char *path = game->sources[s].path;
        used += (size_t)snprintf(key + used, size - used, "%zu:%s", strlen(path), path);
    }
    return key ? key : "";
}

void wm_cache_join(wm_game *game)
{
    wm_cache *cache = game->cache;
    if (!cache)
        return;
    const char *key = search_path_key(game);
    game->shared = wm_table_get(&cache->shared_files, key);
    if (!game->shared) {
        game->shared = WM_NEW(&cache->arena, wm_shared_files, 1);
        wm_table_set(&cache->shared_files, &cache->arena, key, game->shared);
    }
    game->arena.failed |= cache->arena.failed;
    if (game->shared && game->shared == cache->shader_owner) {
        wm_arena_adopt(&game->shader_arena, &cache->shader_arena);
        game->shaders = cache->shaders;
        cache->shader_owner = NULL;
    }
}

void wm_cache_leave(wm_game *game)
{
    wm_cache *cache = game->cache;
    if (!game->shared || !game->shaders)
        return;
    wm_arena_free(&cache->shader_arena);
    wm_arena_adopt(&cache->shader_arena, &game->shader_arena);
    cache->shaders = game->shaders;
    cache->shader_owner = game->shared;
}

/* ---- Folders ---- */

typedef struct listed_name {
    const char *name, *key;
} listed_name;

typedef struct selection {
    bool (*wanted)(const char *name);
    wm_names names;
} selection;

typedef struct listing {
    wm_arena *arena;
    size_t count;
    listed_name *names; /* They are sorted by key. */
    wm_table by_ending; /* This has a shorter listing for each ending that was asked for. */
    size_t selection_count;
    selection *selections; /* These are the answers of wm_names_in so far. */
} listing;

static listing *new_listing(wm_arena *arena)
{
    return WM_COPY(arena, &(listing){.arena = arena}, 1);
}

static bool add_to_listing(void *context, const char *name)
{
    listing *all = context;
    char key[WM_KEY_SIZE];
    wm_path_key(name, key);
    listed_name added = {wm_arena_string(all->arena, name), wm_arena_string(all->arena, key)};
    WM_APPEND(all->arena, all->names, all->count, added);
    return !all->arena->failed;
}

static int by_key(const void *a, const void *b)
{
    return strcmp(((const listed_name *)a)->key, ((const listed_name *)b)->key);
}

/* This and the next give NULL if memory ran out. */
static listing *listing_of(wm_cache *cache, const char *folder)
{
    listing *all = wm_table_get(&cache->listings, folder);
    if (all)
        return all;
    all = new_listing(&cache->arena);
    if (!all)
        return NULL;
    wm_system_list(folder, add_to_listing, all);
    if (all->count > 1)
        qsort(all->names, all->count, sizeof *all->names, by_key);
    wm_table_set(&cache->listings, &cache->arena, folder, all);
    return all;
}

static listing *with_ending(listing *all, const char *ending)
{
    listing *some = *ending ? wm_table_get(&all->by_ending, ending) : all;
    if (some)
        return some;
    some = new_listing(all->arena);
    for (size_t n = 0; some && n < all->count; n++)
        if (wm_ends_with(all->names[n].key, ending))
            WM_APPEND(all->arena, some->names, some->count, all->names[n]);
    wm_table_set(&all->by_ending, all->arena, ending, some);
    return some;
}

void wm_visit_names(wm_lookup *lookup, const char *folder, const char *beginning, const char *ending,
                    bool (*visit)(void *context, const char *name), void *context)
{
    wm_cache *cache = wm_cache_of(lookup);
    if (!cache) {
        wm_system_list(folder, visit, context);
        return;
    }
    listing *all = listing_of(cache, folder);
    const listing *some = all ? with_ending(all, ending) : NULL;
    lookup->arena.failed |= cache->arena.failed;
    if (!some)
        return;
    size_t n =
        wm_first_not_before(&(listed_name){.key = beginning}, some->names, some->count, sizeof *some->names, by_key);
    for (; n < some->count && strncmp(some->names[n].key, beginning, strlen(beginning)) == 0; n++)
        if (!visit(context, some->names[n].name))
            return;
}

static bool add_to_selection(void *context, const char *name)
{
    selection *chosen = context;
    wm_names *names = &chosen->names;
    if (chosen->wanted(name))
        WM_APPEND(names->arena, names->items, names->count, wm_print(names->arena, "%s", name));
    return !names->arena->failed;
}

static wm_names select_names(listing *all, bool (*wanted)(const char *name))
{
    for (size_t s = 0; s < all->selection_count; s++)
        if (all->selections[s].wanted == wanted)
            return all->selections[s].names;
    selection chosen = {wanted, {.arena = all->arena}};
    for (size_t n = 0; n < all->count; n++)
        add_to_selection(&chosen, all->names[n].name);
    WM_APPEND(all->arena, all->selections, all->selection_count, chosen);
    return chosen.names;
}

wm_names wm_names_in(wm_lookup *lookup, const char *folder, bool (*wanted)(const char *name))
{
    wm_cache *cache = wm_cache_of(lookup);
    selection chosen = {wanted, {.arena = &lookup->arena}};
    if (!cache) {
        wm_system_list(folder, add_to_selection, &chosen);
        return chosen.names;
    }
    listing *all = listing_of(cache, folder);
    if (all)
        chosen.names = select_names(all, wanted);
    lookup->arena.failed |= cache->arena.failed;
    return chosen.names;
}

/* ---- Archives ---- */

typedef struct indexed_archive {
    wm_index index;
    const wm_warnings *warnings; /* This is NULL if there were none. */
} indexed_archive;

wm_index wm_game_index(wm_game *game, const char *archive)
{
    wm_cache *cache = game->cache;
    if (!cache)
        return wm_archive_index(archive, &game->arena, &game->warnings);
    indexed_archive *known = wm_table_get(&cache->archives, archive);
    if (!known) {
        wm_warnings warnings = {0};
        indexed_archive read = {.index = wm_archive_index(archive, &cache->arena, &warnings)};
        if (warnings.count > 0)
            read.warnings = WM_COPY(&cache->arena, &warnings, 1);
        known = WM_COPY(&cache->arena, &read, 1);
        wm_table_set(&cache->archives, &cache->arena, archive, known);
    }
    game->arena.failed |= cache->arena.failed;
    if (!known)
        return (wm_index){0};
    for (uint32_t w = 0; known->warnings && w < known->warnings->count; w++)
        wm_warn(&game->warnings, "%s", known->warnings->text[w]);
    return known->index;
}
