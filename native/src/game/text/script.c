/* The grammar is that of BG_AnimParseAnimScript. A choice's conditions and each command end with their line.
 *
 *   defines       set CONDITION NAME = VALUES
 *   animations    state STATE { MOVEMENT { CHOICES } ... }
 *   statechanges  statechange STATE STATE { CHOICES }
 *   events        EVENT { CHOICES }
 *   a choice      CONDITION VALUES, ... { COMMANDS }
 *   a command     legs CLIP duration N torso CLIP sound NAME */
#include "game/text/script.h"

#include "base/table.h"

#include <stdlib.h>
#include <string.h>

#define SECTIONS "defines,animations,canned_animations,statechanges,events"
#define STATES "relaxed,query,alert,combat"

enum { MOST_COMMANDS = 8, LAST_PART = 7, VALUE_SIZE = 64 };

typedef struct reader {
    wm_arena *arena;
    wm_engine engine;
    const wm_script_words *words;
    const wm_token *token;
    wm_table defines; /* Each key is made by define_key. */
    uint32_t choice_count;
    wm_script script;
} reader;

/* ---- Words. A function that returns false has noted a fault. ---- */

static bool fail(reader *in, const wm_token *place, const char *found, const char *remedy)
{
    in->script.fault = (wm_fault){place, found, remedy};
    return false;
}

static bool fail_to_find(reader *in, const char *expected, const char *remedy)
{
    const wm_token *token = in->token;
    if (token->kind == WM_TOKEN_END)
        return fail(in, token, wm_print(in->arena, "the file ends where %s should be", expected), "add it");
    if (token->text[1] && (strpbrk(token->text, "{}") || strstr(token->text, "//")))
        remedy = "put a space before and after each brace, and before each comment";
    return fail(in, token, wm_print(in->arena, "\"%.60s\" stands where %s should", token->text, expected), remedy);
}

static bool accept(reader *in, const char *word)
{
    bool seen = wm_token_is(in->token, word);
    in->token += seen;
    return seen;
}

static bool accept_extra(reader *in, const char *word)
{
    return wm_is_listed(in->words->extras, word) && accept(in, word);
}

static bool expect(reader *in, const char *word)
{
    return accept(in, word) || fail_to_find(in, word, "check the braces and the words above it");
}

static bool expect_listed(reader *in, const char *list, const char *expected)
{
    if (!wm_is_listed(list, in->token->text))
        return fail_to_find(in, expected, "correct its spelling, or check the braces above it");
    in->token++;
    return true;
}

static bool require_on_line(reader *in, const char *expected)
{
    if (!in->token->starts_line)
        return true;
    const wm_token *last = in->token - 1;
    const char *found = wm_print(in->arena, "the line ends after \"%.60s\"", last->text);
    return fail(in, last, found, wm_print(in->arena, "add %s on the same line", expected));
}

/* ---- Conditions ---- */

typedef enum value_count { NO_VALUE, ONE_VALUE, MANY_VALUES } value_count;

typedef struct condition {
    const char *name;
    value_count takes;
    const char *values; /* NULL accepts any. */
} condition;

static condition condition_named(const reader *in, const char *name)
{
    const condition weapons = {"weapons", MANY_VALUES, in->words->weapons};
    const condition known[] = {
        weapons,
        {"enemy_position", MANY_VALUES, "behind,infront,right,left"},
        {"movetype", MANY_VALUES, in->words->movements},
        {"gen_bitflag", MANY_VALUES, in->words->flags},
        {"mounted", ONE_VALUE, "mg42"},
        {"leaning", ONE_VALUE, "right,left"},
        {"impact_point", ONE_VALUE, in->words->impact_points},
        {"enemy_team", ONE_VALUE, in->words->teams},
        {"health_level", ONE_VALUE, "1,2,3"},
        {"special_condition", ONE_VALUE, "escape1_cutscene_1,vill1_karl,vill1_kessler"},
        {"flailing_type", ONE_VALUE, "inair,vcrash,hcrash"},
        {"aistate", ONE_VALUE, STATES},
    };
    for (size_t k = 0; k < WM_COUNT_OF(known); k++)
        if (wm_equal_ignoring_case(known[k].name, name))
            return known[k];
    return wm_equal_ignoring_case(name, "enemy_weapon") ? weapons : (condition){name, NO_VALUE, ""};
}

static const char *define_key(reader *in, const condition *of, const char *name)
{
    return wm_lower_case(in->arena, wm_print(in->arena, "%s %s", of->name, name));
}

static bool require_value(reader *in, const condition *of, const wm_token *place, const char *value)
{
    if (!of->values || wm_is_listed(of->values, value))
        return true;
    if (of->takes == MANY_VALUES &&
        (wm_equal_ignoring_case(value, "all") || wm_table_get(&in->defines, define_key(in, of, value))))
        return true;
    in->script.unknown_value = wm_print(in->arena, "%s", value);
    return fail(in, place, wm_print(in->arena, "\"%s\" is not a value of %s", value, of->name),
                strchr(value, '{') ? "put the brace on a line of its own" : "correct its spelling, or remove it");
}

/* Adds the word at hand to `value`. Returns true if a comma ends it. */
static bool take_value_word(reader *in, char value[VALUE_SIZE])
{
    if (!*value)
        in->script.value = in->token;
    const char *word = in->token++->text;
    size_t length = strlen(word);
    bool has_comma = word[length - 1] == ',';
    size_t used = strlen(value);
    if (length > has_comma)
        snprintf(value + used, VALUE_SIZE - used, "%s%.*s", used ? " " : "", (int)(length - has_comma), word);
    return has_comma;
}

/* A value may have several words. AND, MINUS and NOT join values, up to a comma or the end of the line. */
static bool read_values(reader *in, const condition *of)
{
    char value[VALUE_SIZE] = "";
    while (!in->token->starts_line) {
        const wm_token *place = in->token;
        if (accept(in, "none"))
            continue;
        if (accept(in, "none,"))
            return true;
        bool subtracts = accept(in, "minus") || accept(in, "not");
        bool joins = subtracts || accept(in, "and");
        bool ends = !joins && take_value_word(in, value);
        if ((!joins && !ends) || (subtracts && !*value))
            continue;
        if (!*value)
            return fail(in, place, wm_print(in->arena, "no value comes before \"%s\"", place->text), "add one");
        if (!require_value(in, of, place, value))
            return false;
        if (ends)
            return true;
        *value = '\0';
    }
    return !*value || require_value(in, of, in->token - 1, value);
}

static bool read_condition(reader *in)
{
    if (!accept_extra(in, "not"))
        accept_extra(in, "minus");
    condition read = condition_named(in, in->token->text);
    if (!expect_listed(in, in->words->conditions, "a condition such as \"default\""))
        return false;
    if (read.takes != ONE_VALUE)
        return read.takes == NO_VALUE || read_values(in, &read);
    if (!require_on_line(in, "its value"))
        return false;
    char value[VALUE_SIZE] = "";
    take_value_word(in, value);
    return require_value(in, &read, in->token - 1, value);
}

static bool read_conditions(reader *in)
{
    in->script.choice = in->token;
    while (!accept(in, "default")) {
        if (!read_condition(in))
            return false;
        if (in->token->starts_line)
            break;
    }
    return true;
}

static bool read_define(reader *in)
{
    in->script.choice = NULL;
    condition of = condition_named(in, in->token->text);
    if (!require_on_line(in, "a condition") || !expect_listed(in, in->words->conditions, "a condition") ||
        !require_on_line(in, "a name"))
        return false;
    wm_table_set(&in->defines, in->arena, define_key(in, &of, in->token++->text), in);
    return require_on_line(in, "=") && expect(in, "=") && read_values(in, &of);
}

/* ---- Commands ---- */

static bool read_clip(reader *in)
{
    if (!require_on_line(in, "a clip's name"))
        return false;
    WM_APPEND(in->arena, in->script.clips, in->script.clip_count, in->token);
    in->token++;
    if (in->token->starts_line || !accept(in, "duration"))
        return true;
    if (!require_on_line(in, "a time"))
        return false;
    in->token++;
    return true;
}

static bool read_option(reader *in)
{
    bool is_sound = accept(in, "sound");
    if (!is_sound && !accept_extra(in, "showpart") && !accept_extra(in, "hidepart"))
        return fail_to_find(in, "\"both\", \"legs\", \"torso\" or \"sound\"",
                            "give each command, and the brace after it, a line of its own");
    if (!require_on_line(in, "its value"))
        return false;
    const wm_token *value = in->token++;
    if (is_sound && strstr(value->text, ".wav"))
        return fail(in, value, "a command names a .wav file", "name a sound script instead");
    if (!is_sound && strtol(value->text, NULL, 10) > LAST_PART)
        return fail(in, value, "a part's number is above 7", "number the parts from 0 to 7");
    return true;
}

static bool read_command(reader *in)
{
    if (accept_extra(in, "noop"))
        return true;
    bool is_half = accept(in, "legs") || accept(in, "torso");
    if (!(is_half || accept(in, "both") ? read_clip(in) : read_option(in)))
        return false;
    if (is_half && !in->token->starts_line) {
        if (wm_token_is(in->token, "}"))
            return true;
        if ((accept(in, "legs") || accept(in, "torso") || accept(in, "both")) && !read_clip(in))
            return false;
    }
    while (!in->token->starts_line)
        if (!read_option(in))
            return false;
    return true;
}

/* ---- Blocks ---- */

static bool require_room(reader *in, uint32_t count, uint32_t limit, const char *what)
{
    return count <= limit ||
           fail(in, in->token, wm_print(in->arena, "there are more than %u %s", limit, what), "remove some");
}

static bool require_more(reader *in)
{
    return in->token->kind != WM_TOKEN_END || expect(in, "}");
}

static bool read_commands(reader *in)
{
    for (uint32_t count = 1; !accept(in, "}"); count++)
        if (!require_more(in) || !require_room(in, count, MOST_COMMANDS, "commands in one choice") || !read_command(in))
            return false;
    return true;
}

static bool read_choices(reader *in)
{
    if (!expect(in, "{"))
        return false;
    uint32_t most_here = wm_engine_limit(in->engine, WM_LIMIT_SCRIPT_CHOICES);
    uint32_t most_in_all = wm_engine_limit(in->engine, WM_LIMIT_ALL_SCRIPT_CHOICES);
    const wm_token *first = in->token;
    for (uint32_t count = 1; !accept(in, "}"); count++) {
        in->script.crowded = count > most_here ? first : NULL;
        if (!require_more(in) || !require_room(in, count, most_here, "choices for one movement or event") ||
            !require_room(in, ++in->choice_count, most_in_all, "choices in the script") || !read_conditions(in) ||
            !expect(in, "{") || !read_commands(in))
            return false;
    }
    return true;
}

static bool read_state_name(reader *in)
{
    return require_on_line(in, "a state") && expect_listed(in, STATES, "a state such as \"combat\"");
}

static bool read_state(reader *in)
{
    if (!expect(in, "state") || !read_state_name(in) || !expect(in, "{"))
        return false;
    while (!accept(in, "}"))
        if (!require_more(in) || !expect_listed(in, in->words->movements, "a movement such as \"walk\"") ||
            !read_choices(in))
            return false;
    return true;
}

static bool read_state_change(reader *in)
{
    if (!expect(in, "statechange"))
        return false;
    for (int state = 0; state < 2; state++)
        if (!read_state_name(in))
            return false;
    return read_choices(in);
}

static bool read_entry(reader *in, const char *section)
{
    if (wm_ends_with(section, "animations"))
        return read_state(in);
    if (wm_equal_ignoring_case(section, "events"))
        return expect_listed(in, in->words->events, "an event such as \"jump\"") && read_choices(in);
    if (wm_equal_ignoring_case(section, "statechanges") && wm_is_listed(in->words->extras, "statechange"))
        return read_state_change(in);
    if (wm_equal_ignoring_case(section, "defines") && accept(in, "set"))
        return read_define(in);
    in->token++; /* The game passes over any other word here. */
    return true;
}

wm_script wm_script_parse(wm_lookup *lookup, const wm_side_file *file, wm_engine engine)
{
    reader in = {&lookup->arena, engine, &wm_rules_of(engine)->script, .token = wm_tokenise_exactly(lookup, file)};
    const char *section = "defines";
    while (in.token->kind != WM_TOKEN_END) {
        if (wm_is_listed(SECTIONS, in.token->text))
            section = in.token++->text;
        else if (!read_entry(&in, section))
            break;
    }
    return in.script;
}
