#include "print.h"

#include "platform.h"

#include <cJSON.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char progress[64]; /* The terminal's last line shows this. The lock guards it. */

static void erase_progress(void)
{
    if (progress[0])
        fprintf(stderr, "\r%*s\r", (int)strlen(progress), "");
}

static void print_escaped(FILE *stream, const char *prefix, const char *format, va_list arguments)
{
    char raw[3 * PATH_SIZE], text[sizeof raw];
    vsnprintf(raw, sizeof raw, format, arguments);
    wm_make_printable(raw, text, sizeof text);

    platform_lock();
    erase_progress();
    if (stream == stderr)
        fflush(stdout); /* A log of both streams then keeps their order. */
    fprintf(stream, "%s%s\n", prefix, text);
    if (progress[0]) {
        fflush(stdout);
        fputs(progress, stderr);
    }
    platform_unlock();
}

void print_line(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_escaped(stdout, "", format, arguments);
    va_end(arguments);
}

bool print_message(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_escaped(stderr, "wolfmodel: ", format, arguments);
    va_end(arguments);
    return false;
}

wm_status explain(wm_error *err, wm_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(err->message, sizeof err->message, format, arguments);
    va_end(arguments);
    return err->status = status;
}

bool succeeded(wm_status status, const wm_error *err, const char *place)
{
    if (status != WM_OK)
        print_message("%s%s%s", place ? place : "", place ? ": " : "", err->message);
    return status == WM_OK;
}

void print_warnings(const wm_model *model, const char *path)
{
    for (uint32_t w = 0; w < wm_model_warning_count(model); w++)
        print_message("%s: warning: %s", path, wm_model_warning(model, w));
}

void print_game_warnings(const wm_game *game)
{
    for (uint32_t w = 0; w < wm_game_warning_count(game); w++)
        print_message("warning: %s", wm_game_warning(game, w));
}

void print_json(wm_buffer *json)
{
    puts(wm_buffer_data(json));
    wm_buffer_free(json);
}

cJSON *parse_json(wm_buffer *json)
{
    cJSON *parsed = cJSON_Parse(wm_buffer_data(json));
    wm_buffer_free(json);
    return require_memory(parsed);
}

const char *json_text(const cJSON *object, const char *field)
{
    return cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(object, field));
}

void print_progress(size_t done, size_t total)
{
    if (!platform_stderr_is_terminal())
        return;
    platform_lock();
    erase_progress();
    progress[0] = '\0';
    if (done < total)
        snprintf(progress, sizeof progress, "%zu of %zu files (%zu%%)", done, total, 100 * done / total);
    fputs(progress, stderr);
    platform_unlock();
}

void *require_memory(void *allocated)
{
    if (!allocated) {
        print_message("there is not enough memory");
        exit(EXIT_FAILURE);
    }
    return allocated;
}

void *reallocate(void *items, size_t count, size_t item_size)
{
    return require_memory(realloc(items, count * item_size + 1));
}
