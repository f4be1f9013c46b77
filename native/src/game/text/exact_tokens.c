#include "game/text/exact_tokens.h"

#include <string.h>

/* The games compare signed characters, so a byte above 127 is a blank to them. */
static bool is_blank(char c)
{
    return (unsigned char)c <= ' ' || (unsigned char)c >= 0x80;
}

static uint32_t line_feeds_in(const char *start, const char *end)
{
    uint32_t count = 0;
    for (; start < end; start++)
        count += *start == '\n';
    return count;
}

static const char *skip_blanks(const char *at, wm_token *token)
{
    while (*at) {
        const char *next = at + 1;
        if (at[0] == '/' && at[1] == '/') {
            next = at + strcspn(at, "\n");
        } else if (at[0] == '/' && at[1] == '*') {
            next = at + 2;
            while (*next && !(next[0] == '*' && next[1] == '/'))
                next++;
            next += *next ? 2 : 0;
        } else if (!is_blank(*at)) {
            break;
        }
        token->starts_line |= *at == '\n';
        token->line += line_feeds_in(at, next);
        at = next;
    }
    return at;
}

const wm_token *wm_tokenise_exactly(wm_lookup *lookup, const wm_side_file *file)
{
    wm_arena *arena = &lookup->arena;
    char *text = WM_NEW(arena, char, file->size + 1);
    char *words = WM_NEW(arena, char, 2 * file->size + 1);
    if (arena->failed)
        return wm_no_tokens;
    memcpy(text, file->text, file->size);

    wm_token *tokens = NULL;
    size_t count = 0;
    wm_token token = {.file = file->path, .line = 1, .starts_line = true};
    for (const char *at = skip_blanks(text, &token); *at && count < WM_MAX_TOKENS; at = skip_blanks(at, &token)) {
        token.start = (uint32_t)(at - text);
        bool is_quoted = *at == '"';
        const char *first = at + is_quoted;
        for (at = first; is_quoted ? *at && *at != '"' : !is_blank(*at);)
            at++;
        if (at == first)
            break; /* The games take an empty word for the end of the file. */
        size_t length = at - first < WM_MAX_GAME_PATH ? (size_t)(at - first) : WM_MAX_GAME_PATH;
        token.kind = is_quoted ? WM_TOKEN_QUOTED : WM_TOKEN_WORD;
        token.end = (uint32_t)(at - text) + (*at == '"' && is_quoted);
        token.text = memcpy(words, first, length);
        words += length + 1;
        WM_APPEND(arena, tokens, count, token);
        token.starts_line = false;
        token.line += line_feeds_in(first, at);
        at += is_quoted && *at;
    }
    lookup->totals.word_count += count;
    wm_token end = {.text = "", .file = file->path, .line = count ? tokens[count - 1].line : 1, .starts_line = true};
    WM_APPEND(arena, tokens, count, end);
    return arena->failed ? wm_no_tokens : tokens;
}

wm_row_count wm_count_rows_exactly(wm_lookup *lookup, const wm_side_file *file, wm_clip_list kind)
{
    uint32_t columns = 4;
    const wm_token *token = wm_tokenise_exactly(lookup, file);
    while (token->kind != WM_TOKEN_END && !wm_token_starts_with_digit(token)) {
        int arguments = wm_token_is(token, "headoffset") ? 3 : wm_is_listed("sex,footsteps", token->text);
        if (kind == WM_CLIP_LIST_WEAPON && wm_token_is(token, "newfmt"))
            columns = 7;
        for (token++; kind == WM_CLIP_LIST_ANIMATION && arguments > 0 && token->kind != WM_TOKEN_END; arguments--)
            token++;
    }
    uint32_t count = 0;
    while (token[count].kind != WM_TOKEN_END)
        count++;
    return (wm_row_count){count / columns, count % columns};
}
