#include "levels.h"

#include "paths.h"
#include "platform.h"
#include "print.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *path_of_level(const char *path, uint32_t level)
{
    const char *extension = path_extension(path);
    size_t size = strlen(path) + sizeof "_1";
    char *named = reallocate(NULL, size, 1);
    snprintf(named, size, "%.*s_%c%s", (int)(extension - path), path, (char)('0' + level), extension);
    return named;
}

static bool spares_the_source(const char *from, const char *to, uint32_t level)
{
    char *path = path_of_level(to, level);
    path_facts source = platform_inspect(from);
    path_facts target = platform_inspect(path);
    free(path);
    bool is_source = source.exists && target.exists && source.device == target.device && source.number == target.number;
    return !is_source ||
           print_message("%s: level %u of %s would replace this file; choose another name", from, level, to);
}

bool make_levels(const wm_model *model, const char *from, const char *to, uint32_t count, levels *made)
{
    wm_error err;
    for (; made->count < count; made->count++) {
        uint32_t level = made->count + 1;
        if (!spares_the_source(from, to, level) ||
            !succeeded(wm_model_level_of_detail(model, level, &made->models[made->count], &err), &err, to))
            return false;
    }
    return true;
}

static uint32_t count_triangles(const wm_model *model)
{
    uint32_t count = 0;
    for (uint32_t s = 0; s < wm_model_surface_count(model); s++)
        count += wm_surface_triangle_count(model, s);
    return count;
}

bool save_levels(const levels *made, const wm_model *model, const char *to)
{
    bool fine = true;
    for (uint32_t i = 0; i < made->count && fine; i++) {
        char *path = path_of_level(to, i + 1);
        wm_error err;
        fine = succeeded(wm_model_save(made->models[i], path, &err), &err, NULL);
        if (fine)
            print_line("%s: %llu bytes, %u of the %u triangles", path, (unsigned long long)platform_inspect(path).size,
                       count_triangles(made->models[i]), count_triangles(model));
        free(path);
    }
    return fine;
}

void levels_free(levels *made)
{
    for (uint32_t i = 0; i < made->count; i++)
        wm_model_free(made->models[i]);
}

void warn_of_old_levels(const char *path, level_set written)
{
    for (uint32_t level = 1; level <= HIGHEST_LEVEL; level++) {
        wm_buffer *old = NULL;
        wm_error err;
        if (!(written & 1u << level) && succeeded(wm_level_beside(path, level, &old, &err), &err, path) &&
            wm_buffer_size(old) > 0)
            print_message("%s: warning: %s was not made again, and the game draws it in this model's place from far "
                          "away; add --lods %u, or delete it",
                          path, path_name(wm_buffer_data(old)), level);
        wm_buffer_free(old);
    }
}

void warn_of_unread_levels(const options *chosen)
{
    uint32_t highest = wm_engine_max_level(chosen->engine);
    if (!chosen->given[OPTION_ENGINE] || chosen->level_count <= highest)
        return;
    if (highest == 0)
        print_message("warning: %s reads no levels of detail, so --lods only adds files",
                      wm_engine_label(chosen->engine));
    else
        print_message("warning: %s reads no level of detail after _%u; --lods %u is enough",
                      wm_engine_label(chosen->engine), highest, highest);
}
