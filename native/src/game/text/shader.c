/* Reads a .shader file. Only what shows on a model is kept, and lines that say anything else are skipped. */
#include "game/text/shader.h"

#include <string.h>

typedef struct stage {
    const char *image;
    bool lit;
    bool is_shaded; /* Something other than the light on a model decides its brightness, such as a wave. */
    bool moves;
    wm_look look;
} stage;

typedef struct shader {
    const wm_token *name;
    uint32_t stage_count;
    stage first, chosen, implicit;
    const char *editor_image, *sides, *glow;
    bool has_shading; /* A stage is lit, or is shaded in some other way. */
} shader;

static bool is_one_of(const wm_token *token, const char *a, const char *b, const char *c)
{
    return wm_token_is(token, a) || wm_token_is(token, b) || wm_token_is(token, c);
}

/* Gives argument `number` of a directive, counting from 1. Past the last, it gives a token with no text. */
static const wm_token *argument(const wm_token *directive, int number)
{
    for (int n = 1; n <= number; n++)
        if (directive[n].starts_line || !wm_token_is_value(&directive[n]))
            return wm_no_tokens;
    return directive + number;
}

static const char *blend_of(const wm_token *source, const wm_token *destination)
{
    if (is_one_of(source, "filter", "GL_DST_COLOR", "GL_ONE_MINUS_DST_COLOR") ||
        wm_token_is(destination, "GL_SRC_COLOR"))
        return "filter";
    if (wm_token_is(source, "add") || wm_token_is(destination, "GL_ONE"))
        return wm_token_is(source, "GL_ZERO") ? "invisible" : "add";
    if (wm_token_is(destination, "GL_ZERO"))
        return "opaque";
    return wm_token_is(source, "blend") || wm_starts_with(destination->text, "GL_") ? "blend" : NULL;
}

static void read_map(wm_lookup *lookup, stage *current, const wm_token *word)
{
    const wm_token *path = argument(word, wm_starts_with(word->text, "anim") ? 2 : 1);
    bool fallback = is_one_of(word, "map16", "mapcomp", "animmapcomp");
    if (!*path->text)
        wm_mistake(lookup, word, "%s needs an image's path on the same line", word->text);
    else if (path->text[0] != '$' && path->text[0] != '*' && (!current->image || !fallback))
        current->image = path->text;
    current->look.clamp = wm_token_is(word, "clampmap");
    current->is_shaded |= wm_token_is(path, "$lightmap");
    current->moves |= wm_starts_with(word->text, "anim");
}

/* Returns how many arguments it took. The engine reads on after them, so a line may hold several directives. */
static int read_stage_directive(wm_lookup *lookup, stage *current, const wm_token *word)
{
    const wm_token *value = argument(word, 1);
    if (wm_starts_with(word->text, "map") || wm_starts_with(word->text, "animmap") || wm_token_is(word, "clampmap")) {
        read_map(lookup, current, word);
    } else if (wm_token_is(word, "blendFunc")) {
        const char *blend = blend_of(value, wm_starts_with(value->text, "GL_") ? argument(word, 2) : wm_no_tokens);
        if (blend)
            current->look.blend = blend;
        else
            wm_mistake(lookup, word, "blendFunc takes add, filter, blend or two GL_ factors, not \"%s\"", value->text);
    } else if (wm_token_is(word, "alphaFunc")) {
        if (is_one_of(value, "GT0", "LT128", "GE128"))
            current->look.alpha_test = wm_token_is(value, "GT0")     ? "gt0"
                                       : wm_token_is(value, "LT128") ? "lt128"
                                                                     : "ge128";
        else
            wm_mistake(lookup, word, "alphaFunc takes GT0, LT128 or GE128, not \"%s\"", value->text);
    } else if (wm_token_is(word, "tcGen") || wm_token_is(word, "texgen")) {
        current->look.environment = wm_token_is(value, "environment");
    } else if (wm_token_is(word, "rgbGen")) {
        current->lit = wm_token_is(value, "lightingDiffuse");
        current->is_shaded |= !current->lit && !wm_starts_with(value->text, "identity");
    } else {
        current->moves |= wm_token_is(word, "tcMod");
        return 0;
    }
    return value != wm_no_tokens;
}

/* Says how likely the stage is to hold the model's own texture. */
static int rank(const stage *candidate)
{
    return !candidate->image ? 0 : candidate->look.environment ? 1 : candidate->lit ? 3 : 2;
}

static bool is_glow_over(const stage *upper, const stage *lower)
{
    bool is_plain = upper->image && !upper->lit && !upper->is_shaded && !upper->moves;
    return is_plain && lower->lit && strcmp(upper->look.blend, "add") == 0 &&
           upper->look.environment == lower->look.environment;
}

static const wm_token *read_stage(wm_lookup *lookup, shader *current, const wm_token *opening)
{
    stage read = {.look = WM_PLAIN_LOOK};
    const wm_token *token = opening + 1;
    while (wm_token_is_value(token)) {
        token += 1 + (strchr(token->text, '/') ? 0 : read_stage_directive(lookup, &read, token));
    }
    if (current->stage_count++ == 0)
        current->first = read;
    if (!current->glow && is_glow_over(&read, &current->chosen))
        current->glow = read.image;
    current->has_shading |= read.lit || read.is_shaded;
    if (rank(&read) > rank(&current->chosen))
        current->chosen = read;
    if (wm_token_is_punctuation(token, '}'))
        return token + 1;
    wm_mistake(lookup, opening, "this stage of %s is never closed; add }", current->name->text);
    return token;
}

static const wm_token *read_directive(shader *current, const wm_token *word)
{
    const wm_token *value = argument(word, 1);
    if (wm_token_is(word, "cull")) {
        current->sides = is_one_of(value, "none", "twosided", "disable")     ? "both"
                         : is_one_of(value, "back", "backside", "backsided") ? "inside"
                                                                             : "outside";
    } else if (wm_token_is(word, "qer_editorimage") && *value->text) {
        current->editor_image = value->text;
    } else if (is_one_of(word, "implicitMap", "implicitMask", "implicitBlend")) {
        current->implicit = (stage){.image = *value->text ? value->text : "-", .look = WM_PLAIN_LOOK};
        if (wm_token_is(word, "implicitMask"))
            current->implicit.look.alpha_test = "ge128";
        if (wm_token_is(word, "implicitBlend"))
            current->implicit.look.blend = "blend";
        if (!wm_token_is(word, "implicitMap"))
            current->implicit.look.sides = "both";
    }
    do
        word++;
    while (!word->starts_line && wm_token_is_value(word));
    return word;
}

static wm_shader_definition summarise(const shader *read)
{
    wm_shader_definition made = {read->name->text, read->name->file, read->implicit.image, .look = read->implicit.look};
    if (!made.image) {
        bool use_editor_image = rank(&read->chosen) < 2 && read->editor_image;
        made.image = use_editor_image ? read->editor_image : read->chosen.image;
        /* Later stages draw over the first, so it alone decides what shows through. */
        made.look = read->stage_count ? read->first.look : WM_PLAIN_LOOK;
        made.look.clamp = !use_editor_image && read->chosen.look.clamp;
        made.look.environment = !use_editor_image && read->chosen.look.environment;
        made.look.emissive = read->stage_count > 0 && !read->has_shading;
        made.glow = use_editor_image ? NULL : read->glow;
        if (read->stage_count == 0) {
            made.look.blend = "invisible";
            made.image = NULL;
        }
    }
    if (read->sides)
        made.look.sides = read->sides;
    return made;
}

static bool starts_a_shader(const wm_token *token)
{
    return wm_token_is_value(token) && wm_token_is_punctuation(token + 1, '{');
}

static const wm_token *read_shader(wm_lookup *lookup, wm_shader_script *script, const wm_token *name)
{
    /* Its mistakes are kept with it, to be told only to someone who uses it. */
    uint32_t warning_count = lookup->warnings.count;
    shader read = {.name = name};
    const wm_token *token = name + 2;
    while (token->kind != WM_TOKEN_END && !wm_token_is_punctuation(token, '}') &&
           !(starts_a_shader(token) && strpbrk(token->text, "/\\")))
        token = wm_token_is_punctuation(token, '{') ? read_stage(lookup, &read, token) : read_directive(&read, token);
    if (wm_token_is_punctuation(token, '}'))
        token++;
    else
        wm_mistake(lookup, name, "the shader %s is never closed; add }", name->text);

    wm_shader_definition made = summarise(&read);
    if (lookup->warnings.count > warning_count)
        made.mistake = wm_print(&lookup->arena, "%s", lookup->warnings.text[warning_count]);
    lookup->warnings.count = warning_count;
    WM_APPEND(&lookup->arena, script->definitions, script->count, made);
    return token;
}

wm_shader_script wm_shader_script_parse(wm_lookup *lookup, const wm_side_file *file)
{
    wm_shader_script script = {0};
    const wm_token *token = wm_tokenise(lookup, file, "{}");
    while (token->kind != WM_TOKEN_END) {
        if (starts_a_shader(token)) {
            token = read_shader(lookup, &script, token);
            continue;
        }
        wm_mistake(lookup, token, "\"%.80s\" stands where a shader's name and { should; check the braces above it",
                   token->text);
        while (token->kind != WM_TOKEN_END && !(starts_a_shader(token) && token->starts_line))
            token++;
    }
    return script;
}
