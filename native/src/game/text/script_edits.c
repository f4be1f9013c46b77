/* A script that was written for one mode of a game may hold words that end the map in the other. Each edit here takes
 * out the first fault, and returns false if that is of another kind. */
#include "base/text.h"
#include "game/text/script.h"
#include "game/text/text_edits.h"

static bool is_some_engines_weapon(const char *name)
{
    for (wm_engine engine = 0; name && engine < wm_engine_count(); engine++)
        if (wm_is_listed(wm_rules_of(engine)->script.weapons, name))
            return true;
    return false;
}

static bool is_some_engines_movement(const char *name)
{
    for (wm_engine engine = 0; engine < wm_engine_count(); engine++)
        if (wm_is_listed(wm_rules_of(engine)->script.movements, name))
            return true;
    return false;
}

/* Gives the closing brace of the next block, or the end of the file. */
static const wm_token *end_of_block(const wm_token *token)
{
    for (int depth = 0; token->kind != WM_TOKEN_END; token++) {
        depth += wm_token_is(token, "{");
        if (wm_token_is(token, "}") && --depth <= 0)
            break;
    }
    return token;
}

static bool remove_with_block(wm_text_edits *edits, const wm_token *first)
{
    const wm_token *last = end_of_block(first);
    if (last->kind == WM_TOKEN_END)
        return false;
    wm_remove_line(edits, first->start, last->end);
    return true;
}

static bool ends_condition(const wm_token *token)
{
    return wm_ends_with(token->text, ",");
}

static bool is_joining_word(const wm_token *token)
{
    return !token->starts_line && wm_is_listed("and,minus,not", token->text);
}

/* A choice that is for this weapon alone goes with it. */
static bool remove_weapon(wm_text_edits *edits, const wm_script *script)
{
    const wm_token *first = script->value;
    const wm_token *last = first;
    while (!ends_condition(last) && !last[1].starts_line && !is_joining_word(last + 1))
        last++;
    if (is_joining_word(first - 1))
        wm_replace_text(edits, first[-2].end, last->end - ends_condition(last), "");
    else if (!ends_condition(last) && wm_token_is(last + 1, "and"))
        wm_replace_text(edits, first[-1].end, last[1].end, "");
    else if (script->choice)
        return remove_with_block(edits, script->choice);
    else
        wm_replace_text(edits, first[-1].end, last->end, "");
    return true;
}

/* Scripts put their special cases first, and end with a choice that has only one condition. */
static bool remove_special_case(wm_text_edits *edits, const wm_token *choice)
{
    for (; choice->kind != WM_TOKEN_END && !wm_token_is(choice, "}"); choice += choice->kind != WM_TOKEN_END) {
        for (const wm_token *word = choice; word->kind != WM_TOKEN_END && !wm_token_is(word, "{"); word++)
            if (ends_condition(word))
                return remove_with_block(edits, choice);
        choice = end_of_block(choice);
    }
    return false;
}

static bool remove_fault(wm_text_edits *edits, const wm_script *script)
{
    const wm_token *place = script->fault.place;
    if (is_some_engines_weapon(script->unknown_value))
        return remove_weapon(edits, script);
    if (script->crowded)
        return remove_special_case(edits, script->crowded);
    return place && is_some_engines_movement(place->text) && wm_token_is(place + 1, "{") &&
           remove_with_block(edits, place);
}

wm_status wm_script_adapt(wm_lookup *lookup, wm_side_file *file, wm_engine engine, wm_error *err)
{
    enum { MOST_EDITS = 500 };
    wm_status status = WM_OK;
    bool is_edited = true;
    for (int count = 0; count < MOST_EDITS && is_edited && status == WM_OK && !lookup->arena.failed; count++) {
        wm_lookup aside = wm_lookup_aside(lookup);
        wm_script script = wm_script_parse(&aside, file, engine);
        wm_text_edits edits = {&lookup->arena, .file = *file};
        is_edited = remove_fault(&edits, &script);
        wm_lookup_end_aside(lookup, &aside);
        if (is_edited)
            status = wm_apply_text_edits(&edits, file, err);
    }
    return status;
}
