/* Lines for the user. Whatever is formatted into them is escaped, and threads may call all of these at once. */
#ifndef CLI_PRINT_H
#define CLI_PRINT_H

#include "wolfmodel.h"

#include <stdbool.h>

#if defined(__GNUC__) && !defined(WM_PLAIN_C)
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#else
#define PRINTF_LIKE(format_index)
#endif

/* Prints a result on stdout. */
void print_line(const char *format, ...) PRINTF_LIKE(1);
/* Prints a message on stderr. Returns false, so that a function can report and fail in one line. */
bool print_message(const char *format, ...) PRINTF_LIKE(1);
/* Fails as the library does, for a caller to print. Returns `status`. */
wm_status explain(wm_error *err, wm_status status, const char *format, ...) PRINTF_LIKE(3);
/* Prints the library's sentence unless `status` is WM_OK. `place` may be NULL. */
bool succeeded(wm_status status, const wm_error *err, const char *place);
void print_warnings(const wm_model *model, const char *path);
void print_game_warnings(const wm_game *game);
/* Prints and frees JSON that the library made. */
void print_json(wm_buffer *json);
/* Parses and frees JSON that the library made. Ends the command if there is no memory. */
struct cJSON *parse_json(wm_buffer *json);
/* Gives the text of an object's field, or NULL if that is null or absent. */
const char *json_text(const struct cJSON *object, const char *field);

/* Shows a line on stderr that later ones replace, but only on a terminal. It is erased once `done` is `total`. */
void print_progress(size_t done, size_t total);

/* These end the command if there is no memory. */
void *require_memory(void *allocated);
void *reallocate(void *items, size_t count, size_t item_size);

static inline const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

#endif
