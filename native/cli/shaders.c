#include "shaders.h"

#include "print.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* The games look a shader up without its extension, in any letter case and with either slash. */
static size_t stem_length(const char *name, size_t length)
{
    for (size_t end = length; end > 0 && name[end - 1] != '/' && name[end - 1] != '\\'; end--)
        if (name[end - 1] == '.')
            return end - 1;
    return length;
}

static int plain(char letter)
{
    return letter == '\\' ? '/' : tolower((unsigned char)letter);
}

/* `shader` need not end after its `shader_length` characters. */
static bool is_old_shader(const char *change, const char *shader, size_t shader_length)
{
    size_t length = stem_length(change, strcspn(change, "="));
    if (stem_length(shader, shader_length) != length)
        return false;
    for (size_t i = 0; i < length; i++)
        if (plain(change[i]) != plain(shader[i]))
            return false;
    return true;
}

bool require_distinct_changes(const word_list *changes)
{
    for (uint32_t later = 1; later < changes->count; later++)
        for (uint32_t c = 0; c < later; c++)
            if (is_old_shader(changes->words[later], changes->words[c], strcspn(changes->words[c], "=")))
                return print_message("--shader %s and --shader %s change the same shader; keep one", changes->words[c],
                                     changes->words[later]);
    return true;
}

void list_shaders(const wm_model *model, path_list *names)
{
    uint32_t count = wm_model_surface_count(model);
    names->paths = reallocate(names->paths, names->count + count, sizeof *names->paths);
    for (uint32_t s = 0; s < count; s++) {
        size_t size = strlen(wm_surface_shader(model, s)) + 1;
        names->paths[names->count++] = memcpy(reallocate(NULL, size, 1), wm_surface_shader(model, s), size);
    }
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool refuse(const char *change, path_list *names, const char *place)
{
    print_message("%s: no surface has the shader \"%.*s\"; %s", place, (int)strcspn(change, "="), change,
                  names->count > 0 ? "choose one of these:" : "there are no surfaces");
    if (names->count > 0)
        qsort(names->paths, names->count, sizeof *names->paths, by_name);
    for (size_t i = 0; i < names->count; i++)
        if (i == 0 || strcmp(names->paths[i], names->paths[i - 1]) != 0)
            print_message("  \"%s\"", names->paths[i]);
    return false;
}

bool require_old_shaders(const word_list *changes, path_list *names, const char *place)
{
    for (uint32_t c = 0; c < changes->count; c++) {
        size_t i = 0;
        while (i < names->count && !is_old_shader(changes->words[c], names->paths[i], strlen(names->paths[i])))
            i++;
        if (i == names->count)
            return refuse(changes->words[c], names, place);
    }
    return true;
}

/* Returns the NEW for a shader, or NULL if it stays. */
static const char *new_shader(const word_list *changes, const char *shader)
{
    for (uint32_t c = 0; c < changes->count; c++)
        if (is_old_shader(changes->words[c], shader, strlen(shader)))
            return strchr(changes->words[c], '=') + 1;
    return NULL;
}

bool change_shaders(wm_model *model, const word_list *changes, const char *place)
{
    for (uint32_t s = 0; s < wm_model_surface_count(model); s++) {
        const char *shader = new_shader(changes, wm_surface_shader(model, s));
        wm_error err;
        if (shader && !succeeded(wm_surface_set_shader(model, s, shader, &err), &err, place))
            return false;
    }
    return true;
}
