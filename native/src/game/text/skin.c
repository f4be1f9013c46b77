#include "game/text/skin.h"

#include "model/model.h"

#include <string.h>

static bool followed_by_comma(const wm_token *token)
{
    return token->kind != WM_TOKEN_END && wm_token_is_punctuation(token + 1, ',');
}

/* Line ends mean nothing to the game. Here they tell a value that was forgotten from one on the next line. */
static bool is_value_of_entry(const wm_token *token)
{
    return wm_token_is_value(token) &&
           !(token->starts_line && (followed_by_comma(token) || wm_starts_with(token->text, "tag_")));
}

/* CommaParse compares signed characters, so it takes a byte above 127 for a space, except between quotation marks. */
static void warn_if_cut_short(wm_lookup *lookup, const wm_token *token)
{
    const char *c = token->text;
    while (*c && (unsigned char)*c < 0x80)
        c++;
    if (*c && token->kind == WM_TOKEN_WORD)
        wm_mistake(lookup, token, "the game misreads %s, as it has a letter outside ASCII; put it in quotation marks",
                   token->text);
}

static const wm_token *read_entry(wm_lookup *lookup, wm_skin *skin, const wm_token *key)
{
    const wm_token *value = key + 1 + followed_by_comma(key);
    bool has_value_on_line = wm_token_is_value(value) && !value->starts_line && !followed_by_comma(value) &&
                             !wm_starts_with(value->text, "tag_");
    if (wm_starts_with(key->text, "tag_") || (strstr(key->text, "tag_") && !has_value_on_line)) {
        if (!has_value_on_line)
            return value;
        wm_mistake(lookup, key, "%s takes no value, so the game misreads what follows; remove \"%s\"", key->text,
                   value->text);
        return value + 1;
    }
    if (!is_value_of_entry(value)) {
        wm_mistake(lookup, key, "%s has no value, so the game misreads what follows; give it one or remove it",
                   key->text);
        WM_APPEND(&lookup->arena, skin->bare_keys, skin->bare_key_count, key);
        return value;
    }
    warn_if_cut_short(lookup, key);
    warn_if_cut_short(lookup, value);
    if (followed_by_comma(key) && key[1].start != key->end)
        wm_mistake(lookup, key, "the game misreads a space before the comma; remove it");
    if (!wm_starts_with(key->text, "md3_") && (strstr(key->text, "tag_") || strstr(key->text, "md3_")))
        wm_mistake(lookup, key, "only Enemy Territory can skin %s, with tag_ or md3_ in its name; rename the surface",
                   key->text);

    wm_skin_entry entry = {WM_SKIN_SURFACE, key, value};
    if (wm_starts_with(key->text, "md3_"))
        entry.kind = WM_SKIN_MODEL;
    else if (wm_contains(key->text, "playerscale"))
        entry.kind = WM_SKIN_SCALE;
    if (entry.kind == WM_SKIN_SCALE) {
        bool has_decimal_comma = followed_by_comma(value) && wm_token_is_number(value + 2) && !value[2].starts_line;
        skin->scale = (float)wm_token_number(lookup, value);
        if (has_decimal_comma || skin->scale < 0) {
            wm_mistake(lookup, key, "playerscale takes a positive number with a point, such as 1.1");
            skin->scale = 0;
            return wm_next_line(key);
        }
    }
    skin->surface_count += entry.kind == WM_SKIN_SURFACE;
    WM_APPEND(&lookup->arena, skin->entries, skin->count, entry);
    return value + 1;
}

wm_skin wm_skin_parse(wm_lookup *lookup, const wm_side_file *file)
{
    wm_skin skin = {.path = file->path};
    const wm_token *token = wm_tokenise(lookup, file, ",");
    while (token->kind != WM_TOKEN_END) {
        if (skin.count == WM_MAX_SKIN_ENTRIES) {
            wm_mistake(lookup, token, "a skin may have %u entries, and the rest is left out", WM_MAX_SKIN_ENTRIES);
            break;
        }
        if (wm_token_is_value(token) && *token->text)
            token = read_entry(lookup, &skin, token);
        else
            wm_mistake(lookup, token++, "the game stops reading at a comma or \"\" with no name before it; remove it");
    }
    return skin;
}

const wm_skin_entry *wm_skin_find(const wm_skin *skin, const char *key)
{
    for (uint32_t e = 0; e < skin->count; e++)
        if (wm_token_is(skin->entries[e].key, key))
            return &skin->entries[e];
    return NULL;
}

size_t wm_skin_key_size(wm_format format, const char *surface_name)
{
    size_t size = strlen(surface_name);
    bool shortened = (format == WM_FORMAT_MD3 || format == WM_FORMAT_MDC) && size > 2 && surface_name[size - 2] == '_';
    return shortened ? size - 2 : size;
}

const char *wm_skin_key(wm_arena *arena, wm_format format, const char *surface_name)
{
    size_t size = wm_skin_key_size(format, surface_name);
    return surface_name[size] ? wm_print(arena, "%.*s", (int)size, surface_name) : surface_name;
}

/* ---- Writing ---- */

/* A setting gives one key a value. */
typedef struct setting {
    const char *key, *value;   /* Both are spelled as tokens. */
    const wm_token *old_key;   /* This is NULL if the skin lacks the key. */
    const wm_token *old_value; /* This is NULL if the key has no value either. */
    bool needed;
} setting;

static const char *unescaped(wm_arena *arena, const char *text)
{
    char *bytes = WM_NEW(arena, char, strlen(text) + 1);
    if (bytes)
        wm_text_unescape(bytes, text);
    return bytes ? bytes : "";
}

/* The game takes the first line that has the key, even one with no value. */
static void find_old_tokens(const wm_skin *skin, const char *key, setting *made)
{
    const wm_skin_entry *entry = wm_skin_find(skin, key);
    if (entry) {
        made->old_key = entry->key;
        made->old_value = entry->value;
    }
    for (uint32_t b = 0; b < skin->bare_key_count; b++)
        if (wm_token_is(skin->bare_keys[b], key) && (!made->old_key || skin->bare_keys[b] < made->old_key)) {
            made->old_key = skin->bare_keys[b];
            made->old_value = NULL;
        }
}

static wm_status plan(wm_arena *arena, const wm_skin *skin, wm_format format, const char *name, const char *value,
                      setting *settings, uint32_t count, wm_error *err)
{
    const char *key = unescaped(arena, name), *bytes = unescaped(arena, value);
    if (!wm_starts_with(key, "md3_"))
        key = wm_skin_key(arena, format, key);
    setting made = {.key = wm_as_token(arena, key), .value = wm_as_token(arena, bytes)};
    if (!made.key && *key)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "a skin cannot name the surface \"%s\", which holds a quotation mark or a line end; rename it",
                       name);
    if (!made.key || !made.value)
        return wm_fail(
            err, WM_ERR_DOES_NOT_FIT,
            "a skin cannot give \"%s\" the value \"%s\": neither may be empty, or hold a quotation mark or a "
            "line end",
            name, value);
    if (wm_starts_with(key, "tag_"))
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "a skin cannot name the surface \"%s\", which reads as a tag; rename it", name);
    find_old_tokens(skin, key, &made);
    made.needed = !made.old_value || !wm_same_path(made.old_value->text, value);
    if (made.needed && strlen(bytes) >= WM_NAME_SIZE)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "a skin cannot give \"%s\" a path of %zu bytes (\"%s\"), as the game holds only 63; shorten it",
                       name, strlen(bytes), value);
    for (uint32_t s = 0; s < count; s++) {
        if (!wm_equal_ignoring_case(settings[s].key, made.key))
            continue;
        if (!wm_same_path(settings[s].value, made.value))
            return wm_fail(
                err, WM_ERR_DOES_NOT_FIT,
                "the game knows two surfaces as \"%s\", and a skin cannot give it both %s and %s; rename one", key,
                settings[s].value, made.value);
        made.needed = false;
    }
    settings[count] = made;
    return WM_OK;
}

/* Copies the file from `copied` up to the old value, and writes the new one. Returns where the old one ends. */
static size_t replace_value(wm_writer *out, const wm_side_file *file, size_t copied, const setting *change)
{
    const wm_token *old = change->old_value, *key = change->old_key;
    size_t after_key = followed_by_comma(key) ? key[1].end : key->end;
    size_t start = old ? old->start : after_key;
    size_t end = old ? old->end : after_key;
    wm_write_bytes(out, file->text + copied, start - copied);
    if (!old && !followed_by_comma(key))
        wm_write(out, ",");
    /* The game would read a comment that touches a bare value as part of it. */
    bool touches_more = end < file->size && (unsigned char)file->text[end] > ' ';
    bool adds_quotes = change->value[0] != '"' && (touches_more || (old && old->kind == WM_TOKEN_QUOTED));
    wm_write(out, adds_quotes ? wm_print(out->arena, "\"%s\"", change->value) : change->value);
    return end;
}

static void write_new_entries(wm_writer *out, const setting *settings, uint32_t count, const char *line_end,
                              bool is_mid_line)
{
    for (const setting *next = settings; next < settings + count; next++) {
        if (!next->needed || next->old_key)
            continue;
        if (is_mid_line)
            wm_write(out, line_end);
        is_mid_line = false;
        for (const char *c = next->key; *c; c++)
            wm_write_bytes(out, &(char){wm_lower(*c)}, 1);
        wm_write(out, wm_print(out->arena, ",%s%s", next->value, line_end));
    }
}

/* Returns the change whose key comes first at or after the byte `from`, or NULL. */
static const setting *next_change(const setting *settings, uint32_t count, size_t from)
{
    const setting *first = NULL;
    for (const setting *each = settings; each < settings + count; each++)
        if (each->needed && each->old_key && each->old_key->start >= from && (!first || each->old_key < first->old_key))
            first = each;
    return first;
}

/* New entries go last. In a file with a mistake they go first, as the game may misread all that follows it. */
static void write_skin(wm_writer *out, const wm_side_file *file, bool has_mistake, const setting *settings,
                       uint32_t count)
{
    static const char byte_order_mark[] = {'\xef', '\xbb', '\xbf'};
    const char *line_end = memchr(file->text, '\r', file->size) ? "\r\n" : "\n";
    size_t copied = 0;
    if (file->size >= sizeof byte_order_mark && memcmp(file->text, byte_order_mark, sizeof byte_order_mark) == 0)
        copied = sizeof byte_order_mark;
    bool ends_mid_line = file->size > copied && file->text[file->size - 1] != '\n';

    wm_write_bytes(out, file->text, copied);
    if (has_mistake)
        write_new_entries(out, settings, count, line_end, false);
    for (const setting *change; (change = next_change(settings, count, copied));)
        copied = replace_value(out, file, copied, change);
    wm_write_bytes(out, file->text + copied, file->size - copied);
    if (!has_mistake)
        write_new_entries(out, settings, count, line_end, ends_mid_line);
}

wm_status wm_skin_write(const void *original, size_t original_size, wm_format format, uint32_t count,
                        const char *const *keys, const char *const *values, wm_buffer **text, wm_error *err)
{
    *text = NULL;
    if (count > WM_MAX_SKIN_ENTRIES)
        return wm_fail(err, WM_ERR_LIMIT, "a skin may have %u entries, not %u", WM_MAX_SKIN_ENTRIES, count);
    wm_lookup lookup = {0};
    wm_side_file file = {"skin", original ? original : "", original ? original_size : 0};
    wm_skin skin = wm_skin_parse(&lookup, &file);
    if (count > 0 && lookup.totals.word_count == 0 && lookup.warnings.count > 0)
        file.size = 0; /* A file with no word that can be read, such as one in UTF-16, is replaced. */
    /* The game stops reading at a NUL. */
    bool has_mistake = lookup.warnings.count > 0 || memchr(file.text, '\0', file.size);
    setting *settings = WM_NEW(&lookup.arena, setting, count);
    wm_status status = settings ? WM_OK : WM_ERR_MEMORY;
    for (uint32_t s = 0; s < count && status == WM_OK; s++)
        status = plan(&lookup.arena, &skin, format, keys[s], values[s], settings, s, err);
    if (status == WM_OK) {
        wm_writer out = {.arena = &lookup.arena};
        write_skin(&out, &file, has_mistake, settings, count);
        status = wm_writer_finish(&out, text, err);
    }
    return wm_lookup_end(&lookup, status, err);
}
