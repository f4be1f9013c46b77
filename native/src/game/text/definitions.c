#include "game/text/definitions.h"

typedef struct field {
    const char *key;
    const wm_token **value; /* This is NULL for a key that is known and not needed. */
} field;

/* Takes the value after `key`, if that is one of `fields`. */
static bool take_field(const field *fields, size_t count, const wm_token *key)
{
    for (size_t f = 0; f < count && key->kind == WM_TOKEN_WORD; f++)
        if (wm_token_is(key, fields[f].key) && wm_token_is_value(key + 1) &&
            (key[1].kind == WM_TOKEN_QUOTED || !key[1].starts_line)) {
            if (fields[f].value)
                *fields[f].value = *key[1].text ? key + 1 : NULL;
            return true;
        }
    return false;
}

static const wm_token *open_definition(wm_lookup *lookup, const wm_token *token, const char *keyword)
{
    if (wm_token_is(token, keyword))
        return wm_after_brace(lookup, token + 1);
    wm_mistake(lookup, token, "the file must start with %s {", keyword);
    return token;
}

wm_char_file wm_char_file_parse(wm_lookup *lookup, const wm_side_file *file)
{
    wm_char_file read = {.path = file->path};
    const field fields[] = {
        {"mesh", &read.mesh},
        {"skin", &read.skin},
        {"animationGroup", &read.group},
        {"hudhead", &read.head},
        {"hudheadskin", &read.head_skin},
        {"hudheadanims", &read.head_clips},
        {"undressedCorpseModel", &read.corpse},
        {"undressedCorpseSkin", NULL},
        {"animationScript", &read.script},
    };
    const wm_token *start = wm_preprocess(lookup, file, NULL), *token = open_definition(lookup, start, "characterDef");
    while (token->kind != WM_TOKEN_END && !wm_token_is_punctuation(token, '}')) {
        if (take_field(fields, WM_COUNT_OF(fields), token)) {
            token += 2;
            continue;
        }
        wm_mistake(lookup, token,
                   "\"%.40s\" is not a character's key with a \"value\"; the rest of the line is skipped", token->text);
        token = wm_next_line(token);
    }
    if (token->kind == WM_TOKEN_END && token != start)
        wm_mistake(lookup, start, "this character is never closed; add }");
    return read;
}

static bool take_part_field(wm_weapon_part *part, const wm_token *key)
{
    const field fields[] = {
        {"tag", &part->tag},
        {"model", &part->model},
        {"skin", &part->skins[WM_TEAM_NONE]},
        {"alliedSkin", &part->skins[WM_TEAM_ALLIED]},
        {"axisSkin", &part->skins[WM_TEAM_AXIS]},
    };
    return take_field(fields, WM_COUNT_OF(fields), key);
}

/* Gives NULL, with a warning, for a number that the engine has no part for. */
static wm_weapon_part *part_numbered(wm_lookup *lookup, wm_weapon_file *read, const wm_token *number)
{
    wm_engine engine = lookup->game ? lookup->game->engine : WM_ENGINE_ANY;
    uint32_t limit = wm_engine_limit(engine, WM_LIMIT_WEAPON_PARTS);
    double part = wm_token_number(lookup, number);
    if (part >= 0 && part < limit)
        return &read->parts[(int)part];
    wm_mistake(lookup, number, "in %s parts are numbered 0 to %u, so this one is left out", wm_rules_of(engine)->title,
               limit - 1);
    return NULL;
}

/* A .weap has dozens of keys that say nothing about models, so those that are not known here are no mistake. */
wm_weapon_file wm_weapon_file_parse(wm_lookup *lookup, const wm_side_file *file)
{
    wm_weapon_file read = {.path = file->path};
    const field anywhere[] = {{"handsModel", &read.hands}, {"weaponConfig", &read.clips}};
    const field flash = {"flashModel", &read.flash};
    const wm_token *start = wm_preprocess(lookup, file, NULL), *token = open_definition(lookup, start, "weaponDef");
    int depth = 1;
    int view_depth = 0; /* This is the depth of the firstPerson block, while the token is in it. */
    wm_weapon_part *part = NULL;
    for (; token->kind != WM_TOKEN_END && depth > 0; token++) {
        if (wm_token_is_punctuation(token, '{')) {
            depth++;
        } else if (wm_token_is_punctuation(token, '}')) {
            view_depth = depth-- == view_depth ? 0 : view_depth;
            part = NULL;
        } else if (wm_token_is(token, "firstPerson") && wm_token_is_punctuation(token + 1, '{')) {
            view_depth = depth + 1;
        } else if (view_depth && wm_token_is(token, "part") && wm_token_is_value(token + 1)) {
            part = part_numbered(lookup, &read, ++token);
        } else if (wm_token_is(token, "modModel") && wm_token_is_value(token + 1)) {
            const field mods[] = {{"0", &read.mods[WM_MOD_SCOPE]}, {"1", &read.mods[WM_MOD_SILENCER]}};
            token += take_field(mods, WM_COUNT_OF(mods), token + 1) ? 2 : 0;
        } else if (part) {
            token += take_part_field(part, token);
        } else if (take_field(anywhere, WM_COUNT_OF(anywhere), token)) {
            token++;
        } else if (depth == view_depth) {
            token += take_field(&flash, 1, token) || take_part_field(&read.parts[WM_WEAPON_ITSELF], token);
        }
    }
    if (depth > 0 && token != start)
        wm_mistake(lookup, start, "this weapon is never closed; add }");
    return read;
}
