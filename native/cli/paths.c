#include "paths.h"

#include "platform.h"
#include "print.h"

#include <cJSON.h>
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct search {
    const char *top, *below; /* The folder being listed is top/below. */
    path_facts except;
    path_list *folders, *found;
    bool is_quiet;
} search;

static char *concatenate(const char *start, size_t length, const char *joint, const char *end)
{
    size_t size = length + strlen(joint) + strlen(end) + 1;
    char *path = reallocate(NULL, size, 1);
    snprintf(path, size, "%.*s%s%s", (int)length, start, joint, end);
    return path;
}

char *path_join(const char *folder, const char *name)
{
    size_t length = strlen(folder);
    return concatenate(folder, length, length == 0 || !name[0] || is_separator(folder[length - 1]) ? "" : "/", name);
}

const char *path_name(const char *path)
{
    const char *name = path + strlen(path);
    while (name > path && !is_separator(name[-1]))
        name--;
    return name;
}

char *path_beside(const char *path, const char *name)
{
    return concatenate(path, (size_t)(path_name(path) - path), "", name);
}

const char *path_extension(const char *path)
{
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot : path + strlen(path);
}

char *path_with_extension(const char *path, const char *extension)
{
    return concatenate(path, (size_t)(path_extension(path) - path), ".", extension);
}

int path_compare(const char *a, const char *b)
{
    while (*a && tolower((unsigned char)*a) == tolower((unsigned char)*b))
        a++, b++;
    return tolower((unsigned char)*a) - tolower((unsigned char)*b);
}

void make_folders_for(const char *path)
{
    for (size_t length = 1; path[0] && path[length]; length++)
        if (is_separator(path[length])) {
            char *folder = concatenate(path, length, "", "");
            platform_make_folder(folder);
            free(folder);
        }
}

bool is_archive(const char *path)
{
    const char *extension = path_extension(path);
    return (path_compare(extension, ".pk3") == 0 || path_compare(extension, ".zip") == 0) &&
           !platform_inspect(path).is_folder;
}

char *archive_around(const char *path)
{
    for (size_t length = 0; path[length]; length++) {
        char *start = is_separator(path[length]) ? concatenate(path, length, "", "") : NULL;
        if (start && is_archive(start) && platform_inspect(start).exists)
            return start;
        free(start);
    }
    return NULL;
}

static void append(path_list *list, char *path)
{
    if ((list->count & (list->count - 1)) == 0)
        list->paths = reallocate(list->paths, 2 * list->count + 1, sizeof *list->paths);
    list->paths[list->count++] = path;
}

static void visit(void *context, const char *name)
{
    const search *s = context;
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return;
    char *relative = path_join(s->below, name), *path = path_join(s->top, relative);
    path_facts facts = platform_inspect(path);
    bool excepted = s->except.number != 0 && facts.device == s->except.device && facts.number == s->except.number;
    if (facts.is_folder && facts.is_link && !s->is_quiet)
        print_message("%s: warning: a link to a folder is not followed; name it to have it read", path);
    if (facts.is_folder ? !facts.is_link && !excepted : wm_format_of_path(name) != WM_FORMAT_NONE)
        append(facts.is_folder ? s->folders : s->found, relative);
    else
        free(relative);
    free(path);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool search_archive(const search *s)
{
    wm_game *game;
    wm_buffer *json = NULL;
    wm_error err;
    wm_status status = wm_game_open(s->top, NULL, NULL, WM_ENGINE_ANY, &game, &err);
    if (status == WM_OK)
        status = wm_game_list(game, NULL, 0, &json, &err);
    bool whole = status == WM_OK && wm_game_warning_count(game) == 0;
    if (!s->is_quiet && succeeded(status, &err, NULL))
        print_game_warnings(game);
    wm_game_free(game);
    if (status != WM_OK)
        return false;
    cJSON *entries = parse_json(json);
    for (const cJSON *entry = entries->child; entry; entry = entry->next)
        append(s->found, path_join("", json_text(entry, "path")));
    cJSON_Delete(entries);
    return whole || s->found->count > 0;
}

/* Returns false if a folder could not be read. */
static bool search_folders(search s)
{
    if (is_archive(s.top))
        return search_archive(&s);
    path_list folders = {0};
    s.folders = &folders;
    bool whole = true;
    append(&folders, path_join("", ""));
    for (size_t i = 0; i < folders.count; i++) {
        s.below = folders.paths[i];
        char *path = path_join(s.top, s.below);
        bool listed = platform_list(path, visit, &s);
        if (!listed && !s.is_quiet)
            print_message("%s: the folder cannot be read", path);
        whole &= listed;
        free(path);
    }
    path_list_free(&folders);
    return whole;
}

bool find_models_quietly(const char *folder, path_list *found)
{
    return search_folders((search){.top = folder, .found = found, .is_quiet = true}) && found->count > 0;
}

bool find_models(const char *folder, const char *except, path_list *found)
{
    path_facts excepted = except ? platform_inspect(except) : (path_facts){0};
    bool whole = search_folders((search){.top = folder, .except = excepted, .found = found});
    if (found->count == 0 && is_archive(folder))
        return whole && print_message("%s: this archive has no MD3, MDC, MDS, MDM, MDX or TAG files in it", folder);
    if (found->count == 0)
        return whole && print_message("%s: this is a folder, not a model, and has no MD3, MDC, MDS, MDM, MDX or TAG "
                                      "files in it; \"wolfmodel ls\" looks inside archives",
                                      folder);
    qsort(found->paths, found->count, sizeof *found->paths, by_name);
    return whole;
}

void path_list_free(path_list *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
    *list = (path_list){0};
}
