#include "game/text/tokens.h"

#include <string.h>

const wm_token wm_no_tokens[1] = {{.text = "", .file = "", .starts_line = true}};

wm_side_file wm_side_file_read(wm_lookup *lookup, const wm_found *found)
{
    if (!found->path)
        return (wm_side_file){NULL, "", 0};
    /* An archive's names belong to the game, which may be freed before the lookup. */
    wm_side_file file = {wm_print(&lookup->arena, "%s", found->path), "", 0};
    if (found->size > WM_MAX_TEXT_SIZE) {
        wm_warn(&lookup->warnings, "%s: the file is over the limit of %u MiB for text, and was not read", found->path,
                WM_MAX_TEXT_SIZE >> 20);
        return file;
    }
    if (!wm_lookup_admit_text(lookup, found))
        return file;
    wm_buffer *bytes;
    wm_error err;
    if (wm_lookup_tolerate(lookup, wm_found_read(lookup, found, &bytes, &err), &err)) {
        const char *text = wm_arena_copy(&lookup->arena, bytes->data, bytes->size, 1);
        file = text ? (wm_side_file){file.path, text, bytes->size} : file;
    }
    wm_buffer_free(bytes);
    return file;
}

wm_side_file wm_side_file_at(wm_lookup *lookup, const char *path)
{
    wm_found found = wm_find(lookup, path);
    return wm_side_file_read(lookup, &found);
}

void wm_mistake(wm_lookup *lookup, const wm_token *token, const char *format, ...)
{
    char text[sizeof *lookup->warnings.text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    wm_warn(&lookup->warnings, "%s:%u: %s", token->file, token->line, text);
}

/* ---- Splitting ---- */

typedef struct scanner {
    wm_lookup *lookup;
    const char *text, *punctuation;
    uint32_t at, size;
    wm_token token; /* This one is being read. */
} scanner;

static unsigned char peek(const scanner *in, uint32_t ahead)
{
    return in->at + ahead < in->size ? (unsigned char)in->text[in->at + ahead] : 0;
}

static bool sees(const scanner *in, const char *text)
{
    size_t size = strlen(text);
    return in->size - in->at >= size && memcmp(in->text + in->at, text, size) == 0;
}

static bool at_line_end(const scanner *in)
{
    return in->at == in->size || peek(in, 0) == '\n' || peek(in, 0) == '\r';
}

/* Gives the size of the blank at hand. Editors and web pages leave byte-order marks and no-break spaces, unseen. */
static uint32_t blank_size(const scanner *in)
{
    if (peek(in, 0) < 0x80)
        return peek(in, 0) <= ' ';
    if (sees(in, "\xef\xbb\xbf"))
        return 3;
    return sees(in, "\xc2\xa0") ? 2 : 0;
}

static void step(scanner *in)
{
    if (peek(in, 0) == '\n' || (peek(in, 0) == '\r' && peek(in, 1) != '\n')) {
        in->token.line++;
        in->token.starts_line = true;
    }
    in->at++;
}

static void skip_blanks(scanner *in)
{
    while (in->at < in->size) {
        uint32_t blank = blank_size(in);
        if (blank) {
            while (blank--)
                step(in);
        } else if (sees(in, "//")) {
            while (!at_line_end(in))
                in->at++;
        } else if (sees(in, "/*")) {
            wm_token opening = in->token;
            for (in->at += 2; in->at < in->size && !sees(in, "*/");)
                step(in);
            if (in->at == in->size)
                wm_mistake(in->lookup, &opening, "this comment is never closed; add */");
            else
                in->at += 2;
        } else {
            return;
        }
    }
}

static bool at_punctuation(const scanner *in)
{
    return peek(in, 0) && strchr(in->punctuation, peek(in, 0));
}

/* A comment may touch the word before it, but models//gun is one path. */
static bool at_comment_after_word(const scanner *in)
{
    if (peek(in, 0) != '/' || (peek(in, 1) != '/' && peek(in, 1) != '*'))
        return false;
    const char *word = in->text + in->token.start;
    size_t length = in->at - in->token.start;
    bool after_number =
        word[length - 1] >= '0' && word[length - 1] <= '9' && !memchr(word, '/', length) && word[0] <= '9';
    return peek(in, 1) == '*' || peek(in, 2) <= ' ' || after_number || (length > 4 && word[length - 4] == '.');
}

/* Reads the token at hand, and copies its text to `out`. */
static size_t scan(scanner *in, char *out)
{
    wm_token *token = &in->token;
    token->kind = peek(in, 0) == '"' ? WM_TOKEN_QUOTED : WM_TOKEN_WORD;
    if (at_punctuation(in))
        token->kind = WM_TOKEN_PUNCTUATION;
    token->start = in->at++;
    if (token->kind == WM_TOKEN_QUOTED)
        while (!at_line_end(in) && peek(in, 0) != '"')
            in->at++;
    if (token->kind == WM_TOKEN_WORD)
        while (!blank_size(in) && !at_punctuation(in) && !at_comment_after_word(in))
            in->at++;
    uint32_t first = token->start + (token->kind == WM_TOKEN_QUOTED), length = in->at - first;
    if (token->kind == WM_TOKEN_QUOTED && at_line_end(in))
        wm_mistake(in->lookup, token, "this quotation mark is never closed; add one");
    else if (token->kind == WM_TOKEN_QUOTED)
        in->at++;
    token->end = in->at;
    if (length > WM_MAX_GAME_PATH) {
        wm_mistake(in->lookup, token, "a word of %u characters is cut to %u", length, WM_MAX_GAME_PATH);
        length = WM_MAX_GAME_PATH;
    }
    token->text = memcpy(out, in->text + first, length);
    return length + 1;
}

const wm_token *wm_tokenise(wm_lookup *lookup, const wm_side_file *file, const char *punctuation)
{
    scanner in = {lookup, file->text, punctuation, .token = {.file = file->path, .line = 1, .starts_line = true}};
    if (file->size > WM_MAX_TEXT_SIZE)
        wm_mistake(lookup, &in.token, "the file is over the limit of %u MiB for text", WM_MAX_TEXT_SIZE >> 20);
    else if (file->size >= 4 && memchr(file->text, '\0', 4))
        wm_mistake(lookup, &in.token,
                   "the game cannot read this, as it is UTF-16 or not text; save it as ANSI or UTF-8");
    else
        in.size = (uint32_t)file->size;

    char *words = WM_NEW(&lookup->arena, char, 2 * (size_t)in.size + 1);
    wm_token *tokens = NULL;
    size_t count = 0;
    uint32_t last_line = 1;
    for (skip_blanks(&in); in.at < in.size && !lookup->arena.failed; skip_blanks(&in)) {
        if (count == WM_MAX_TOKENS - 1) {
            wm_mistake(lookup, &in.token, "the file has more than %d words, and the rest is left out", WM_MAX_TOKENS);
            break;
        }
        words += scan(&in, words);
        WM_APPEND(&lookup->arena, tokens, count, in.token);
        in.token.starts_line = false;
        last_line = in.token.line;
    }
    lookup->totals.word_count += count;
    wm_token end = {"", file->path, last_line, in.size, in.size, WM_TOKEN_END, .starts_line = true};
    WM_APPEND(&lookup->arena, tokens, count, end);
    return lookup->arena.failed ? wm_no_tokens : tokens;
}

const wm_token *wm_next_line(const wm_token *token)
{
    if (token->kind != WM_TOKEN_END)
        token++;
    while (!token->starts_line)
        token++;
    return token;
}

const wm_token *wm_after_brace(wm_lookup *lookup, const wm_token *token)
{
    if (wm_token_is_punctuation(token, '{'))
        return token + 1;
    wm_mistake(lookup, token, "a { is missing before \"%.40s\"", token->text);
    return token;
}

/* ---- Numbers. strtod would go by the locale. ---- */

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

bool wm_token_is_number(const wm_token *token)
{
    const char *text = token->text + (token->text[0] == '-' || token->text[0] == '+');
    return is_digit(text[text[0] == '.']);
}

double wm_token_number(wm_lookup *lookup, const wm_token *token)
{
    const double largest = 1e9;
    const char *text = token->text + (token->text[0] == '-' || token->text[0] == '+');
    double value = 0, unit = 1;
    for (; is_digit(*text); text++)
        value = 10 * value + (*text - '0');
    if (*text == '.')
        for (text++; is_digit(*text); text++)
            value += (*text - '0') * (unit /= 10);
    value = (value < largest ? value : largest) * (token->text[0] == '-' ? -1 : 1);
    if (*text || !wm_token_is_number(token))
        wm_mistake(lookup, token, "\"%.40s\" is not a number, and counts as %g", token->text, value);
    return value;
}

/* ---- Writing ---- */

void wm_write_bytes(wm_writer *writer, const char *bytes, size_t size)
{
    if (size == 0)
        return;
    if (size > writer->capacity - writer->size) {
        size_t capacity = 2 * (writer->size + size);
        char *grown = WM_NEW(writer->arena, char, capacity);
        if (!grown)
            return;
        writer->text = writer->size ? memcpy(grown, writer->text, writer->size) : grown;
        writer->capacity = capacity;
    }
    memcpy(writer->text + writer->size, bytes, size);
    writer->size += size;
}

void wm_write(wm_writer *writer, const char *text)
{
    wm_write_bytes(writer, text, strlen(text));
}

wm_status wm_writer_finish(const wm_writer *writer, wm_buffer **text, wm_error *err)
{
    return writer->arena->failed ? wm_out_of_memory(err) : wm_buffer_create(writer->text, writer->size, text, err);
}

const char *wm_as_token(wm_arena *arena, const char *word)
{
    bool plain = !strstr(word, "//") && !strstr(word, "/*");
    for (const unsigned char *c = (const unsigned char *)word; *c; c++) {
        if (*c < ' ' || *c == '"')
            return NULL;
        plain = plain && *c < 0x80 && !strchr(" ,{}#", *c);
    }
    if (!*word || strlen(word) > WM_MAX_GAME_PATH)
        return NULL;
    return plain ? word : wm_print(arena, "\"%s\"", word);
}
