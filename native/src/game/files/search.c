#include "game/files/search.h"

#include "base/file.h"
#include "base/json.h"
#include "game/files/cache.h"

#include <stdlib.h>
#include <string.h>

wm_status wm_lookup_end(wm_lookup *lookup, wm_status status, wm_error *err)
{
    bool failed = lookup->arena.failed;
    wm_arena_free(&lookup->arena);
    return failed ? wm_out_of_memory(err) : status;
}

wm_status wm_lookup_answer(wm_lookup *lookup, wm_status status, wm_buffer **answer, wm_error *err)
{
    status = wm_lookup_end(lookup, status, err);
    if (status != WM_OK) {
        wm_buffer_free(*answer);
        *answer = NULL;
    }
    return status;
}

static void warn_of_unread_text(wm_lookup *lookup)
{
    wm_warn(&lookup->warnings,
            "%s: this and later side files were not read, as those before it come to more than %u MiB or %u words; "
            "remove the largest",
            lookup->totals.first_unread, WM_MAX_TOTAL_TEXT_SIZE >> 20, WM_MAX_TOTAL_WORDS);
}

bool wm_lookup_admit_text(wm_lookup *lookup, const wm_found *found)
{
    wm_totals *totals = &lookup->totals;
    if (wm_totals_have_room(totals)) {
        totals->text_size += found->size;
        return true;
    }
    if (!totals->first_unread[0])
        snprintf(totals->first_unread, sizeof totals->first_unread, "%s", found->path);
    warn_of_unread_text(lookup);
    return false;
}

wm_lookup wm_lookup_aside(const wm_lookup *lookup)
{
    return (wm_lookup){.game = lookup->game, .totals = lookup->totals, .package = lookup->package};
}

void wm_lookup_end_aside(wm_lookup *lookup, wm_lookup *aside)
{
    bool was_refused = aside->totals.first_unread[0] && !lookup->totals.first_unread[0];
    lookup->totals = aside->totals;
    if (was_refused)
        warn_of_unread_text(lookup);
    lookup->arena.failed |= aside->arena.failed;
    wm_arena_free(&aside->arena);
}

bool wm_lookup_tolerate(wm_lookup *lookup, wm_status status, const wm_error *err)
{
    if (status == WM_ERR_MEMORY)
        lookup->arena.failed = true;
    else if (status != WM_OK)
        wm_warn(&lookup->warnings, "%s", err->message);
    return status == WM_OK;
}

/* ---- Gathering the files that match ---- */

typedef struct query {
    wm_lookup *lookup;
    const char *key;   /* This is the key of one file, or of a folder. A folder's is "" or ends in a slash. */
    const char *start; /* Every match starts with this, which is `key` and perhaps the beginning of a name. */
    bool is_folder;
    wm_depth depth;
    const char *ending;
    wm_listing matches;
} query;

/* A slash in a key may stand for the backslash of an escaped byte, so only the path tells where the name starts. */
static bool is_name_of(const char *path, const char *key)
{
    char name[WM_KEY_SIZE];
    wm_path_key(wm_path_name(path), name);
    return strcmp(name, key) == 0;
}

static bool matches(const query *wanted, const char *path, const char *key)
{
    size_t length = strlen(wanted->key);
    if (strncmp(key, wanted->start, strlen(wanted->start)) != 0)
        return false;
    if (!wanted->is_folder)
        return !key[length];
    return wm_ends_with(key, wanted->ending) && (wanted->depth == WM_BELOW_FOLDER || is_name_of(path, key + length));
}

static wm_found found_in_archive(const wm_source *source, const wm_entry *entry)
{
    return (wm_found){entry->path, entry->key, source, .entry = entry, .size = entry->size};
}

/* Loose files are reached only through names that the system lists, so no name from a file ever becomes a path. */
typedef struct walk {
    query *wanted;
    const wm_source *source;
    const char *folder, *path; /* The first is on disk, and the second is its game path. */
    const char *resolved;
    const struct walk *outer;
    int depth;
} walk;

static bool visit_loose(void *context, const char *name);

/* Says which names can matter in this folder, so that a cache need not go through the others. */
static void visit_folder(walk *here)
{
    const query *wanted = here->wanted;
    char key[WM_KEY_SIZE], beginning[WM_KEY_SIZE] = "";
    wm_path_key(wm_path_join(&wanted->lookup->arena, here->path, ""), key);
    if (strncmp(wanted->start, key, strlen(key)) == 0) {
        const char *rest = wanted->start + strlen(key);
        snprintf(beginning, sizeof beginning, "%.*s", (int)strcspn(rest, "/"), rest);
    }
    bool is_last_step = wanted->is_folder && wanted->depth == WM_IN_FOLDER && strcmp(key, wanted->key) == 0;
    wm_visit_names(wanted->lookup, here->folder, beginning, is_last_step ? wanted->ending : "", visit_loose, here);
}

static void walk_into(const walk *outer, const char *folder, const char *path)
{
    enum { DEEPEST = 24 };
    char resolved[WM_PATH_SIZE];
    if (outer->depth == DEEPEST || !wm_system_resolve(folder, resolved))
        return;
    for (const walk *around = outer; around->resolved; around = around->outer)
        if (strcmp(around->resolved, resolved) == 0)
            return; /* This is a link to a folder that it lies in. */
    walk inner = {outer->wanted, outer->source, folder, path, resolved, outer, outer->depth + 1};
    visit_folder(&inner);
}

static bool visit_loose(void *context, const char *name)
{
    const walk *here = context;
    query *wanted = here->wanted;
    wm_arena *arena = &wanted->lookup->arena;
    char path[WM_MAX_GAME_PATH + 1], key[WM_KEY_SIZE];
    if (snprintf(path, sizeof path, "%s%s%s", here->path, *here->path ? "/" : "", name) >= (int)sizeof path)
        return true;
    wm_path_key(path, key);
    size_t length = strlen(key);
    bool on_the_way = strncmp(wanted->key, key, length) == 0 && wanted->key[length] == '/';
    bool below = wanted->depth == WM_BELOW_FOLDER && wm_starts_with(key, wanted->key) && name[0] != '.' &&
                 !wm_ends_with(name, ".pk3dir");
    if (!on_the_way && !below && !matches(wanted, path, key))
        return true;

    wm_found found = {.source = here->source, .file = wm_path_join(arena, here->folder, name)};
    wm_path_kind kind = wm_system_inspect(found.file, &found.size);
    if (kind == WM_PATH_FOLDER && (on_the_way || below))
        walk_into(here, found.file, path);
    if (kind == WM_PATH_FILE && matches(wanted, path, key)) {
        found.path = wm_arena_string(arena, path);
        found.key = wm_arena_string(arena, key);
        WM_APPEND(arena, wanted->matches.files, wanted->matches.count, found);
    }
    return !arena->failed;
}

static void gather(query *wanted, const wm_source *source)
{
    if (!source->is_archive)
        walk_into(&(walk){.wanted = wanted, .source = source}, source->path, "");
    for (size_t e = wm_index_place(&source->index, wanted->start); e < source->index.count; e++) {
        const wm_entry *entry = &source->index.entries[e];
        if (strncmp(entry->key, wanted->start, strlen(wanted->start)) != 0)
            break;
        if (matches(wanted, entry->path, entry->key))
            WM_APPEND(&wanted->lookup->arena, wanted->matches.files, wanted->matches.count,
                      found_in_archive(source, entry));
    }
}

static int by_key_then_priority(const void *left, const void *right)
{
    const wm_found *a = left, *b = right;
    int order = strcmp(a->key, b->key);
    if (order)
        return order;
    if (a->source != b->source)
        return a->source < b->source ? -1 : 1;
    return a->entry ? (a->entry < b->entry ? -1 : 1) : strcmp(b->path, a->path); /* Lower case comes first. */
}

static wm_listing first_of_each_path(const query *wanted, const wm_found *opened)
{
    wm_listing kept = {0, wanted->matches.files};
    if (wanted->lookup->arena.failed || wanted->matches.count == 0)
        return kept;
    qsort(kept.files, wanted->matches.count, sizeof *kept.files, by_key_then_priority);
    for (const wm_found *next = kept.files; next < kept.files + wanted->matches.count; next++)
        if (kept.count == 0 || strcmp(next->key, kept.files[kept.count - 1].key) != 0)
            kept.files[kept.count++] = opened->path && strcmp(next->key, opened->key) == 0 ? *opened : *next;
    return kept;
}

static wm_listing list(wm_lookup *lookup, const char *folder, wm_depth depth, const char *beginning, const char *ending)
{
    const char *clean = wm_path_clean(&lookup->arena, folder);
    if (!lookup->game || !clean)
        return (wm_listing){0};
    char key[WM_KEY_SIZE], start[WM_KEY_SIZE];
    wm_path_key(wm_path_join(&lookup->arena, clean, ""), key);
    wm_path_key(wm_path_join(&lookup->arena, clean, beginning), start);
    query wanted = {lookup, key, start, true, depth, ending, {0}};
    for (uint32_t s = 0; s < lookup->game->source_count && !lookup->arena.failed; s++)
        gather(&wanted, &lookup->game->sources[s]);
    return first_of_each_path(&wanted, &lookup->game->opened);
}

wm_listing wm_list(wm_lookup *lookup, const char *folder, wm_depth depth, const char *ending)
{
    return list(lookup, folder, depth, "", ending);
}

wm_listing wm_list_named(wm_lookup *lookup, const char *folder, const char *beginning, const char *ending)
{
    return list(lookup, folder, WM_IN_FOLDER, beginning, ending);
}

wm_found wm_find(wm_lookup *lookup, const char *path)
{
    const wm_game *game = lookup->game;
    const char *clean = wm_path_clean(&lookup->arena, path);
    const wm_package_file *held = lookup->package && clean ? wm_package_find(lookup->package, clean) : NULL;
    if (held)
        return (wm_found){held->path, held->path, .size = held->size, .held = held->data};
    if (!game || !clean || !*clean)
        return (wm_found){0};
    char key[WM_KEY_SIZE];
    wm_path_key(clean, key);
    if (game->opened.path && strcmp(key, game->opened.key) == 0)
        return game->opened;

    query wanted = {.lookup = lookup, .key = key, .start = key};
    for (uint32_t s = 0; s < game->source_count; s++) {
        const wm_source *source = &game->sources[s];
        const wm_entry *entry = wm_index_find(&source->index, key);
        if (entry)
            return found_in_archive(source, entry);
        if (!source->is_archive)
            gather(&wanted, source);
        wm_listing found = first_of_each_path(&wanted, &game->opened);
        if (found.files && found.count > 0)
            return found.files[0];
    }
    return (wm_found){0};
}

wm_found wm_find_model(wm_lookup *lookup, const char *path)
{
    if (!lookup->game || (!wm_ends_with(path, ".md3") && !wm_ends_with(path, ".mdc")))
        return wm_find(lookup, path);
    bool md3_first = lookup->game->traits & WM_TRIES_MD3_FIRST;
    const char *bare = wm_path_without_extension(&lookup->arena, path);
    wm_found found = wm_find(lookup, wm_print(&lookup->arena, "%s.%s", bare, md3_first ? "md3" : "mdc"));
    return found.path ? found : wm_find(lookup, wm_print(&lookup->arena, "%s.%s", bare, md3_first ? "mdc" : "md3"));
}

wm_found wm_find_named_model(wm_lookup *lookup, const char *path)
{
    wm_found found = wm_find(lookup, path);
    return found.path ? found : wm_find_model(lookup, path);
}

wm_status wm_not_found(const wm_lookup *lookup, const char *path, wm_error *err)
{
    const wm_game *game = lookup->game;
    const wm_source *last_folder = &game->sources[game->source_count - 1];
    while (last_folder > game->sources && last_folder->is_archive)
        last_folder--;
    return wm_fail(err, WM_ERR_NOT_FOUND, "%s: there is no such file in %s", path, last_folder->path);
}

/* ---- Reading ---- */

const char *wm_found_label(wm_lookup *lookup, const wm_found *found)
{
    if (found->held)
        return found->path;
    return found->file ? found->file : wm_path_join(&lookup->arena, found->source->path, found->path);
}

wm_status wm_found_read(wm_lookup *lookup, const wm_found *found, wm_buffer **bytes, wm_error *err)
{
    if (!found->source)
        return wm_buffer_create(found->held, (size_t)found->size, bytes, err);
    if (found->file)
        return wm_file_read(found->file, bytes, err);
    wm_status status = wm_archive_read(found->source->path, found->entry, SIZE_MAX, bytes, err);
    return status == WM_OK ? WM_OK : wm_fail_in(err, status, wm_found_label(lookup, found));
}

wm_status wm_found_load(wm_lookup *lookup, const wm_found *found, wm_model **model, wm_error *err)
{
    *model = NULL;
    uint64_t size = found->size <= WM_MAX_FILE_SIZE ? found->size : 0; /* A larger file is refused for its own size. */
    if (lookup->totals.model_size + size > WM_MAX_TOTAL_MODEL_SIZE)
        return wm_fail(err, WM_ERR_LIMIT,
                       "%s: this model was not read, as with those before it there is more than %u MiB",
                       wm_found_label(lookup, found), WM_MAX_TOTAL_MODEL_SIZE >> 20);
    lookup->totals.model_size += size;
    wm_buffer *bytes;
    wm_status status = wm_found_read(lookup, found, &bytes, err);
    if (status == WM_OK)
        status = wm_model_read(bytes->data, bytes->size, wm_found_label(lookup, found), model, err);
    wm_buffer_free(bytes);
    return status;
}

bool wm_found_peek(wm_lookup *lookup, const wm_found *found, uint8_t *start, size_t size)
{
    bool whole;
    if (found->held)
        return found->size >= size && memcpy(start, found->held, size);
    if (found->file) {
        FILE *file = wm_system_open(found->file);
        whole = file && fread(start, 1, size, file) == size;
        if (file)
            fclose(file);
        return whole;
    }
    wm_buffer *bytes;
    if (wm_archive_read(found->source->path, found->entry, size, &bytes, NULL) == WM_ERR_MEMORY)
        lookup->arena.failed = true;
    whole = bytes && bytes->size == size;
    if (whole)
        memcpy(start, bytes->data, size);
    wm_buffer_free(bytes);
    return whole;
}

/* ---- The public calls ---- */

wm_status wm_game_read(const wm_game *game, const char *path, wm_buffer **bytes, wm_error *err)
{
    *bytes = NULL;
    wm_lookup lookup = {.game = game};
    wm_found found = wm_find(&lookup, path);
    wm_status status = found.path ? wm_found_read(&lookup, &found, bytes, err) : wm_not_found(&lookup, path, err);
    return wm_lookup_answer(&lookup, status, bytes, err);
}

static bool has_every_word(const char *path, const char *words)
{
    while (*words) {
        char word[WM_MAX_GAME_PATH + 2];
        size_t length = strcspn(words, " ");
        snprintf(word, sizeof word, "%.*s", (int)length, words);
        if (!wm_contains(path, word))
            return false;
        words += length + strspn(words + length, " ");
    }
    return true;
}

wm_status wm_game_list(const wm_game *game, const char *words, uint32_t flags, wm_buffer **text, wm_error *err)
{
    wm_lookup lookup = {.game = game};
    wm_listing all = wm_list(&lookup, "", WM_BELOW_FOLDER, "");
    wm_json json = {.failed = lookup.arena.failed};
    wm_json_node *list = wm_json_array(&json, NULL, NULL);
    for (size_t f = 0; f < all.count; f++) {
        const wm_found *file = &all.files[f];
        bool wanted = flags & WM_LIST_EVERY_FILE || wm_format_of_path(file->path) != WM_FORMAT_NONE;
        if (!wanted || (words && !has_every_word(file->path, words)))
            continue;
        wm_json_node *item = wm_json_object(&json, list, NULL);
        wm_json_text(&json, item, "path", file->path);
        wm_json_integer(&json, item, "size", (int64_t)(file->size & INT64_MAX));
        wm_json_text(&json, item, "source", file->source->path);
    }
    return wm_lookup_end(&lookup, wm_json_finish(&json, text, err), err);
}
