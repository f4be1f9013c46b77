/* Rules for the shader scripts of a mod. A mistake in one never stops the game: it draws the missing-texture pattern.
 */
#include "report/mod/review.h"

#include <string.h>

#define SHADER_WORDS                                                                                                   \
    "deformVertexes,tesssize,clampTime,surfaceParm,nomipmaps,nopicmip,polygonOffset,entityMergable,fogParms,"          \
    "portal,skyparms,light,cull,sort"
#define STAGE_WORDS                                                                                                    \
    "map,clampmap,animMap,videoMap,alphaFunc,depthFunc,detail,blendFunc,rgbGen,alphaGen,texgen,tcGen,tcMod,"           \
    "depthWrite"
#define IMAGE_WORDS "map,clampmap,map16,map32,mapcomp,mapnocomp,implicitMap,implicitMask,implicitBlend"

enum { MOST_STAGES = 8 };

typedef struct names {
    size_t count;
    const char **items;
} names;

typedef struct script {
    wm_review *review;
    wm_lookup *lookup;
    const char *path;
    const wm_token *token;
    const wm_token *shader; /* This is the name of the one that is being read. */
    wm_table defined, asked_for, unknown_words;
    names missing_images, hidden_shaders;
    const char *winning_script;
} script;

static bool is_brace(const wm_token *token)
{
    return wm_token_is(token, "{") || wm_token_is(token, "}");
}

static bool is_argument(const wm_token *token)
{
    return !token->starts_line && !is_brace(token);
}

static void check_image(script *in, const char *name)
{
    wm_review *review = in->review;
    if (name[0] == '$' || name[0] == '*' || strcmp(name, "-") == 0)
        return;
    const char *found = wm_find_image(in->lookup, review->mod->engine, name).path;
    if (found && wm_path_table_get(&review->shaders, in->shader->text))
        wm_path_table_set(&review->images, review->arena, found, review);
    if (!found && !wm_path_table_get(&in->asked_for, name))
        WM_APPEND(&in->lookup->arena, in->missing_images.items, in->missing_images.count, name);
    wm_path_table_set(&in->asked_for, &in->lookup->arena, name, in);
}

static wm_engines engines_that_lack(const char *word, bool is_in_stage)
{
    if (wm_is_listed(is_in_stage ? STAGE_WORDS : SHADER_WORDS, word) ||
        (!is_in_stage && (wm_starts_with(word, "qer") || wm_starts_with(word, "q3map"))))
        return 0;
    wm_engines where = 0;
    for (wm_engine engine = 1; engine < wm_engine_count(); engine++) {
        const wm_engine_rules *rules = wm_rules_of(engine);
        where |= (wm_engines)!wm_is_listed(is_in_stage ? rules->stage_words : rules->shader_words, word) << engine;
    }
    return where;
}

/* A script gets one note for each word, however many of its shaders have it. */
static void check_directive(script *in, const wm_token *word, bool is_in_stage)
{
    wm_engines lacking = engines_that_lack(word->text, is_in_stage);
    if (!lacking || wm_path_table_get(&in->unknown_words, word->text))
        return;
    wm_path_table_set(&in->unknown_words, &in->lookup->arena, word->text, in);
    wm_review_note_at(
        in->review, WM_SEVERITY_WARNING, lacking, "shader-directive", word,
        "the game does not know \"%.60s\" %s a stage, so it draws the missing-texture pattern for %s, and "
        "for any other shader that has it; correct or remove the line",
        word->text, is_in_stage ? "in" : "outside", in->shader->text);
}

static void read_directive(script *in, bool is_in_stage)
{
    const wm_token *word = in->token++;
    if (wm_is_listed(IMAGE_WORDS, word->text) && is_argument(in->token)) {
        check_image(in, in->token++->text);
    } else {
        for (; is_argument(in->token); in->token++)
            if (wm_starts_with(word->text, "animMap") && in->token > word + 1)
                check_image(in, in->token->text);
    }
    check_directive(in, word, is_in_stage);
}

static void note_lost_file(script *in, const wm_token *place, const char *found)
{
    wm_review_note_at(in->review, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "shader-braces", place,
                      "%s, so the game ignores this file or misreads the shaders after it; check the braces, and put a "
                      "space before and after each",
                      found);
}

/* Returns false if the shader never ends. */
static bool read_body(script *in)
{
    uint32_t depth = 1;
    uint32_t stage_count = 0;
    while (depth > 0 && in->token->kind != WM_TOKEN_END) {
        if (is_brace(in->token)) {
            bool opens = wm_token_is(in->token++, "{");
            stage_count += opens;
            depth = opens ? depth + 1 : depth - 1;
            continue;
        }
        read_directive(in, depth > 1);
    }
    if (depth == 0 && stage_count > MOST_STAGES)
        wm_review_note_at(in->review, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "shader-directive", in->shader,
                          "%s has %u stages, and past %d the game draws the missing-texture pattern; remove some",
                          in->shader->text, stage_count, MOST_STAGES);
    return depth == 0;
}

static void check_definition_is_used(script *in)
{
    const char *name = in->shader->text;
    wm_lookup aside = wm_lookup_aside(in->lookup);
    const char *winner = wm_material_of(&aside, name, NULL).script;
    wm_lookup_end_aside(in->lookup, &aside);
    if (winner && (!wm_same_path(winner, in->path) || wm_path_table_get(&in->defined, name))) {
        WM_APPEND(&in->lookup->arena, in->hidden_shaders.items, in->hidden_shaders.count, name);
        in->winning_script = in->winning_script ? in->winning_script : winner;
    }
    wm_path_table_set(&in->defined, &in->lookup->arena, name, in);
}

static void read_shaders(script *in)
{
    wm_arena *arena = &in->lookup->arena;
    while (in->token->kind != WM_TOKEN_END) {
        in->shader = in->token++;
        if (!wm_token_is(in->token, "{")) {
            note_lost_file(in, in->shader, wm_print(arena, "no { follows \"%.80s\"", in->shader->text));
            return;
        }
        in->token++;
        check_definition_is_used(in);
        if (!read_body(in))
            note_lost_file(in, in->shader, wm_print(arena, "the shader %s is never closed", in->shader->text));
    }
}

void wm_review_shader_script(wm_review *review, const wm_found *found)
{
    wm_lookup *lookup = &review->lookup;
    /* ET: Legacy's second renderer has scripts of another language there. */
    if (!wm_ends_with(found->path, ".shader") || wm_starts_with(found->path, "materials/"))
        return;
    if (!wm_same_path(wm_path_folder(&lookup->arena, found->path), "scripts")) {
        wm_review_note(review, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "shader-folder", found->path,
                       "the game reads shaders only from the folder scripts; move the file there");
        return;
    }
    wm_side_file file = wm_side_file_read(lookup, found);
    script in = {review, lookup, found->path, .token = wm_tokenise_exactly(lookup, &file)};
    read_shaders(&in);
    if (in.missing_images.count > 0)
        wm_review_note(review, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "missing-texture", found->path,
                       "the game does not find %s, so it draws the missing-texture pattern for the whole shader; add "
                       "each image, or correct its name",
                       wm_print_list(&lookup->arena, in.missing_images.items, in.missing_images.count));
    /* Many shaders are defined twice in the games themselves, and an exact copy of a script adds none. */
    bool is_copy = wm_overlay_owns(review->mod, found) && !wm_review_is_changed(review, found);
    if (in.hidden_shaders.count > 0 && !is_copy)
        wm_review_note(review, WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "shader-twice", found->path,
                       "the game uses another definition of %s, such as the one in %s; give each shader a new name, "
                       "here and in the skins",
                       wm_print_list(&lookup->arena, in.hidden_shaders.items, in.hidden_shaders.count),
                       in.winning_script);
}
