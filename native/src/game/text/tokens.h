/* Side files are read as tokens. Every parser starts from a wm_side_file, so each can be run on bytes in memory. */
#ifndef WM_TOKENS_H
#define WM_TOKENS_H

#include "game/files/search.h"

typedef struct wm_side_file {
    const char *path; /* This is NULL if there is no such file. */
    const char *text; /* It need not end in a NUL. */
    size_t size;
} wm_side_file;

typedef struct wm_side_files {
    uint32_t count;
    wm_side_file *files;
} wm_side_files;

/* A file that exists and cannot be read is a warning, and has no text. */
wm_side_file wm_side_file_read(wm_lookup *lookup, const wm_found *found);
wm_side_file wm_side_file_at(wm_lookup *lookup, const char *path);

typedef enum wm_token_kind { WM_TOKEN_END, WM_TOKEN_WORD, WM_TOKEN_QUOTED, WM_TOKEN_PUNCTUATION } wm_token_kind;

typedef struct wm_token {
    const char *text, *file;
    uint32_t line;
    uint32_t start, end; /* These count the file's bytes, and include any quotation marks. */
    wm_token_kind kind;
    bool starts_line;      /* This is true for the end too. */
    bool continues_define; /* It comes from the same use of a #define as the token before it. */
} wm_token;

enum { WM_MAX_TOKENS = 1 << 19 };

/* Splits as COM_ParseExt does. Each character of `punctuation` is a token of its own. The result ends with a
 * WM_TOKEN_END, so a parser may look at the token after any other. */
const wm_token *wm_tokenise(wm_lookup *lookup, const wm_side_file *file, const char *punctuation);
/* Splits one of ET's files, and carries out #include and #define. Braces are punctuation. `read` receives
 * `file` and each file that it includes, and may be NULL. */
const wm_token *wm_preprocess(wm_lookup *lookup, const wm_side_file *file, wm_side_files *read);
extern const wm_token wm_no_tokens[1];

/* This ignores letter case. */
static inline bool wm_token_is(const wm_token *token, const char *word)
{
    return wm_equal_ignoring_case(token->text, word);
}

static inline bool wm_token_is_punctuation(const wm_token *token, char symbol)
{
    return token->kind == WM_TOKEN_PUNCTUATION && token->text[0] == symbol;
}

static inline bool wm_token_is_value(const wm_token *token)
{
    return token->kind == WM_TOKEN_WORD || token->kind == WM_TOKEN_QUOTED;
}

/* Gives the first token of the next line. */
const wm_token *wm_next_line(const wm_token *token);
/* Steps over the { that `token` should be. */
const wm_token *wm_after_brace(wm_lookup *lookup, const wm_token *token);
bool wm_token_is_number(const wm_token *token);
/* Reads a number as the game does: the leading digits count. Anything after them is a warning. */
double wm_token_number(wm_lookup *lookup, const wm_token *token);

/* Warns, with the token's file and line. */
void wm_mistake(wm_lookup *lookup, const wm_token *token, const char *format, ...) WM_PRINTF(3);

/* A writer collects text. It starts as {arena}. */
typedef struct wm_writer {
    wm_arena *arena;
    char *text;
    size_t size, capacity;
} wm_writer;

void wm_write_bytes(wm_writer *writer, const char *bytes, size_t size);
void wm_write(wm_writer *writer, const char *text);
wm_status wm_writer_finish(const wm_writer *writer, wm_buffer **text, wm_error *err);
/* Quotes `word` if it would not be read back as one token. Gives NULL if quotes would not help. */
const char *wm_as_token(wm_arena *arena, const char *word);

#endif
