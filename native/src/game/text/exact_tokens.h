/* Side files as the games' own COM_Parse splits them. wm_tokenise forgives what people type; a check must not. */
#ifndef WM_EXACT_TOKENS_H
#define WM_EXACT_TOKENS_H

#include "game/text/tokens.h"

/* Only a blank ends a word, so a brace or a comment that touches a word is part of it. Only a line feed ends a line.
 * The result ends with a WM_TOKEN_END, and no other token is empty. */
const wm_token *wm_tokenise_exactly(wm_lookup *lookup, const wm_side_file *file);

static inline bool wm_token_starts_with_digit(const wm_token *token)
{
    return token->text[0] >= '0' && token->text[0] <= '9';
}

typedef struct wm_row_count {
    uint32_t rows, spare_words;
} wm_row_count;

/* Counts the rows of an animation.cfg or weapon.cfg as the games do: by their words, with no regard for lines. */
wm_row_count wm_count_rows_exactly(wm_lookup *lookup, const wm_side_file *file, wm_clip_list kind);

/* The first thing in a file that the game would not accept. */
typedef struct wm_fault {
    const wm_token *place; /* This is NULL if there is nothing. */
    const char *found, *remedy;
} wm_fault;

#endif
