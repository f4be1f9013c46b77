/* Side files use only this much of ET's C-like preprocessor: #include, and #define without arguments. */
#include "game/text/tokens.h"

#include <string.h>

enum { MAX_INCLUDES = 256, MAX_DEFINES = 256 };

typedef struct define {
    const char *name;
    const wm_token *first, *end;
    bool expanding;
} define;

typedef struct preprocessor {
    wm_lookup *lookup;
    wm_token *tokens;
    wm_side_files read;
    size_t count, steps, bytes_read;
    uint32_t depth, include_count, define_count;
    const char *open_files[WM_MAX_INCLUDE_DEPTH + 1];
    define defines[MAX_DEFINES];
} preprocessor;

static define *define_named(preprocessor *state, const wm_token *token)
{
    for (uint32_t d = 0; token->kind == WM_TOKEN_WORD && d < state->define_count; d++)
        if (strcmp(state->defines[d].name, token->text) == 0)
            return &state->defines[d];
    return NULL;
}

/* What a name expands to stands at the `place` where the name was used. */
static void emit(preprocessor *state, const wm_token *token, wm_token *place)
{
    if (++state->steps >= WM_MAX_TOKENS) {
        if (state->steps == WM_MAX_TOKENS)
            wm_mistake(state->lookup, place, "this expands past %d words, and the rest is left out", WM_MAX_TOKENS);
        return;
    }
    define *macro = define_named(state, token);
    if (macro && !macro->expanding) {
        macro->expanding = true;
        for (const wm_token *next = macro->first; next < macro->end && state->steps < WM_MAX_TOKENS; next++)
            emit(state, next, place);
        macro->expanding = false;
        return;
    }
    place->text = token->text;
    place->kind = token->kind;
    WM_APPEND(&state->lookup->arena, state->tokens, state->count, *place);
    place->starts_line = false;
    place->continues_define = true;
}

static void expand(preprocessor *state, const wm_side_file *file);

static void include(preprocessor *state, const wm_token *name)
{
    wm_lookup *lookup = state->lookup;
    wm_found found = wm_find(lookup, name->text);
    if (!found.path) {
        wm_mistake(lookup, name, "there is no file \"%s\" to include; give its path from the game folder", name->text);
        return;
    }
    for (uint32_t d = 0; d < state->depth; d++)
        if (wm_same_path(state->open_files[d], found.path)) {
            wm_mistake(lookup, name, "%s would include itself; remove this line", found.path);
            return;
        }
    if (state->depth > WM_MAX_INCLUDE_DEPTH) {
        wm_mistake(lookup, name, "%s is left out, as includes may nest %u deep", found.path, WM_MAX_INCLUDE_DEPTH);
    } else if (state->include_count == MAX_INCLUDES || found.size > WM_MAX_TEXT_SIZE ||
               state->bytes_read + found.size > WM_MAX_TEXT_SIZE) {
        wm_mistake(lookup, name, "%s is left out, as a file may include %d others and %u MiB in all", found.path,
                   MAX_INCLUDES, WM_MAX_TEXT_SIZE >> 20);
    } else {
        state->include_count++;
        wm_side_file file = wm_side_file_read(lookup, &found);
        expand(state, &file);
    }
}

/* Returns the token after the directive. */
static const wm_token *obey(preprocessor *state, const wm_token *hash)
{
    const wm_token *end = wm_next_line(hash), *word = hash + 1, *name = word + 1;
    bool complete = word < end && name < end;
    define *macro = complete ? define_named(state, name) : NULL;
    if (complete && wm_token_is(word, "include")) {
        include(state, name);
        return name + 1;
    }
    if (complete && wm_token_is(word, "undef")) {
        if (macro)
            *macro = state->defines[--state->define_count];
    } else if (!complete || !wm_token_is(word, "define") || strchr(name->text, '(')) {
        wm_mistake(state->lookup, hash, "this line is skipped: only #include \"path\" and #define NAME value are read");
    } else if (macro || state->define_count < MAX_DEFINES) {
        *(macro ? macro : &state->defines[state->define_count++]) = (define){name->text, name + 1, end, false};
    } else {
        wm_mistake(state->lookup, hash, "this line is skipped, as there may be %d #defines", MAX_DEFINES);
    }
    return end;
}

static void note_file(preprocessor *state, const wm_side_file *file)
{
    for (uint32_t f = 0; f < state->read.count; f++)
        if (wm_same_path(state->read.files[f].path, file->path))
            return;
    WM_APPEND(&state->lookup->arena, state->read.files, state->read.count, *file);
}

static void expand(preprocessor *state, const wm_side_file *file)
{
    note_file(state, file);
    state->open_files[state->depth++] = file->path;
    state->bytes_read += file->size;
    const wm_token *token = wm_tokenise(state->lookup, file, "{}#");
    while (token->kind != WM_TOKEN_END) {
        wm_token place = *token;
        if (wm_token_is_punctuation(token, '#'))
            token = obey(state, token);
        else
            emit(state, token++, &place);
    }
    if (--state->depth == 0)
        WM_APPEND(&state->lookup->arena, state->tokens, state->count, *token);
}

const wm_token *wm_preprocess(wm_lookup *lookup, const wm_side_file *file, wm_side_files *read)
{
    preprocessor state = {.lookup = lookup};
    expand(&state, file);
    if (read)
        *read = state.read;
    lookup->totals.word_count += state.steps;
    return lookup->arena.failed ? wm_no_tokens : state.tokens;
}
