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
        return value;
    }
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

const char *wm_skin_key(wm_arena *arena, wm_format format, const char *surface_name)
{
    int length = (int)strlen(surface_name);
    bool shortened =
        (format == WM_FORMAT_MD3 || format == WM_FORMAT_MDC) && length > 2 && surface_name[length - 2] == '_';
    return shortened ? wm_print(arena, "%.*s", length - 2, surface_name) : surface_name;
}

/* ---- A model's skins ---- */

wm_skin wm_skin_load(wm_lookup *lookup, const char *path)
{
    wm_side_file file = path ? wm_side_file_at(lookup, path) : (wm_side_file){0};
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

static void add_choice(wm_arena *arena, wm_skin_choices *choices, const char *name, const char *path)
{
    size_t count = choices->count;
    WM_APPEND(arena, choices->names, count, name);
    WM_APPEND(arena, choices->paths, choices->count, path);
}

wm_skin_choices wm_skins_named_after(wm_lookup *lookup, const char *model_path)
{
    wm_arena *arena = &lookup->arena;
    wm_skin_choices choices = {0};
    /* A level of detail, head_1.md3, shares the skins of head.md3. */
    const char *stem = wm_path_stem(arena, model_path);
    const char *stems[] = {stem, wm_skin_key(arena, wm_format_of_path(model_path), stem)};
    wm_listing skins = wm_list(lookup, wm_path_folder(arena, model_path), WM_IN_FOLDER, ".skin");
    for (size_t attempt = 0; attempt < WM_COUNT_OF(stems) && choices.count == 0; attempt++)
        for (size_t s = 0; s < skins.count; s++) {
            const char *name = wm_path_stem(arena, skins.files[s].path);
            size_t length = strlen(stems[attempt]);
            if (wm_starts_with(name, stems[attempt]) && (!name[length] || (name[length] == '_' && name[length + 1])))
                add_choice(arena, &choices, name[length] ? name + length + 1 : name, skins.files[s].path);
        }
    return choices;
}

wm_skin_choices wm_skins_of(wm_lookup *lookup, const char *model_path, const wm_model *model)
{
    wm_arena *arena = &lookup->arena;
    wm_skin_choices choices = wm_skins_named_after(lookup, model_path);
    if (choices.count > 0 || model->surface_count == 0)
        return choices;
    const char *key = wm_skin_key(arena, model->format, model->surfaces[0].name.stored);
    wm_listing skins = wm_list(lookup, wm_path_folder(arena, model_path), WM_IN_FOLDER, ".skin");
    for (size_t s = 0; s < skins.count; s++) {
        wm_lookup aside = wm_lookup_aside(lookup);
        wm_skin skin = wm_skin_load(&aside, skins.files[s].path);
        if (wm_skin_find(&skin, key))
            add_choice(arena, &choices, wm_path_stem(arena, skins.files[s].path), skins.files[s].path);
        wm_lookup_end_aside(lookup, &aside);
    }
    return choices;
}

/* ---- Writing ---- */

typedef struct setting {
    const char *key, *value; /* as tokens */
    const wm_skin_entry *existing;
    bool needed;
} setting;

static wm_status plan(wm_arena *arena, const wm_skin *skin, wm_format format, const char *name, const char *value,
                      setting *settings, uint32_t count, wm_error *err)
{
    const char *key = wm_starts_with(name, "md3_") ? name : wm_skin_key(arena, format, name);
    setting made = {wm_as_token(arena, key), wm_as_token(arena, value), wm_skin_find(skin, key), true};
    if (!made.key || !made.value)
        return wm_fail(
            err, WM_ERR_DOES_NOT_FIT,
            "a skin cannot give \"%s\" the value \"%s\": neither may be empty, or hold a quotation mark or a "
            "line end",
            name, value);
    if (wm_starts_with(key, "tag_"))
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "a skin cannot name the surface \"%s\", which reads as a tag; rename it", name);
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
    made.needed = made.needed && !(made.existing && wm_same_path(made.existing->value->text, value));
    settings[count] = made;
    return WM_OK;
}

static void write_skin(wm_writer *out, const wm_side_file *file, const wm_skin *skin, const setting *settings,
                       uint32_t count)
{
    size_t copied = 0;
    for (uint32_t e = 0; e < skin->count; e++)
        for (const setting *next = settings; next < settings + count; next++)
            if (next->needed && next->existing == &skin->entries[e]) {
                wm_write_bytes(out, file->text + copied, next->existing->value->start - copied);
                wm_write(out, next->value);
                copied = next->existing->value->end;
            }
    wm_write_bytes(out, file->text + copied, file->size - copied);

    const char *line_end = memchr(file->text, '\r', file->size) ? "\r\n" : "\n";
    for (const setting *next = settings; next < settings + count; next++) {
        if (!next->needed || next->existing)
            continue;
        if (out->size > 0 && out->text[out->size - 1] != '\n')
            wm_write(out, line_end);
        for (const char *c = next->key; *c; c++)
            wm_write_bytes(out, &(char){wm_lower(*c)}, 1);
        wm_write(out, wm_print(out->arena, ",%s%s", next->value, line_end));
    }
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
    if (skin.count == 0 && lookup.warnings.count > 0)
        file.size = 0; /* what is added to text that cannot be read would not be read either */
    setting *settings = WM_NEW(&lookup.arena, setting, count);
    wm_status status = settings ? WM_OK : WM_ERR_MEMORY;
    for (uint32_t s = 0; s < count && status == WM_OK; s++)
        status = plan(&lookup.arena, &skin, format, keys[s], values[s], settings, s, err);
    if (status == WM_OK) {
        wm_writer out = {.arena = &lookup.arena};
        write_skin(&out, &file, &skin, settings, count);
        status = wm_writer_finish(&out, text, err);
    }
    return wm_lookup_end(&lookup, status, err);
}
