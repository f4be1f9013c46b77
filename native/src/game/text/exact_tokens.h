/* Side files as the games' own COM_Parse splits them. wm_tokenise forgives what people type; a check must not. */
#ifndef WM_EXACT_TOKENS_H
#define WM_EXACT_TOKENS_H

#include "game/text/tokens.h"

/* Only a blank ends a word, so a brace or a comment that touches a word is part of it. Only a line feed ends a line.
 * The result ends with a WM_TOKEN_END, and no other token is empty. */
const wm_token *wm_tokenise_exactly(wm_lookup *lookup, const wm_side_file *file);

/* The first thing in a file that the game would not accept. */
typedef struct wm_fault {
    const wm_token *place; /* This is NULL if there is nothing. */
    const char *found, *remedy;
} wm_fault;

#endif
