/* The services that the game gives its renderer: messages, memory, settings and files. */
#include "host.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* These are places in the table that version 8 of the renderer's interface takes. */
enum {
    PRINT = 0,
    FAIL = 1,
    ALLOCATE_FOR_LEVEL = 4,
    ALLOCATE_TEMPORARY = 5,
    ALLOCATE = 7,
    GET_SETTING = 9,
    SET_SETTING = 10,
    READ_FILE = 22,
    LIST_FILES = 24,
    FLOAT_TO_LONG = 35,
    SERVICE_COUNT = 64,
};
enum { WARNING_LEVEL = 2, MAX_SETTINGS = 1024, SPARE_BYTES = 64 };

typedef struct {
    char *name, *text, *unused_texts[2];
    int flags, modified, changes;
    float real;
    int whole;
    char unused[64];
} setting;

/* The renderer never sends normals to the screen. "pushed" moves each vertex 64 units along its normal to show them. */
static const char shaders[] = "plain\n{\ncull none\n{\nmap $whiteimage\n}\n}\n"
                              "pushed\n{\ncull none\ndeformVertexes wave 100 sin 64 0 0 0\n{\nmap $whiteimage\n}\n}\n";

static const char *model_path;
static const char *model_name;

long do_nothing(void)
{
    return 0;
}

static void print(int level, const char *format, ...)
{
    if (level < WARNING_LEVEL)
        return;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
}

void fail(int level, const char *format, ...)
{
    (void)level;
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

/* Nothing is ever freed, because the program draws one model and ends. */
static void *allocate(int size)
{
    void *memory = size < 0 ? NULL : calloc(1, (size_t)size + SPARE_BYTES);
    if (!memory)
        fail(0, "the engine asked for %d bytes\n", size);
    return memory;
}

static long float_to_long(float value)
{
    return (long)value;
}

static void assign(setting *target, const char *text)
{
    target->text = strdup(text);
    target->real = strtof(text, NULL);
    target->whole = (int)strtol(text, NULL, 10);
}

static setting *get_setting(const char *name, const char *initial)
{
    static setting settings[MAX_SETTINGS];
    static int count;
    for (int i = 0; i < count; i++)
        if (strcmp(settings[i].name, name) == 0)
            return &settings[i];
    if (count == MAX_SETTINGS)
        fail(0, "the engine has more than %d settings\n", MAX_SETTINGS);
    setting *added = &settings[count++];
    added->name = strdup(name);
    assign(added, initial);
    return added;
}

static void set_setting(const char *name, const char *text)
{
    assign(get_setting(name, text), text);
}

static char **list_files(const char *folder, const char *suffix, int *count)
{
    static char *names[] = {"probe.shader", NULL};
    *count = strcmp(folder, "scripts") == 0 && strcmp(suffix, ".shader") == 0;
    return *count ? names : NULL;
}

static long read_model(const char *path, void **data)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return -1;
    fseek(file, 0, SEEK_END);
    long size = ftell(file);
    fseek(file, 0, SEEK_SET);
    *data = allocate((int)size);
    size = (long)fread(*data, 1, (size_t)size, file);
    fclose(file);
    return size;
}

/* Returns the file's size, or -1 if there is no such file. */
static long read_file(const char *name, void **data)
{
    if (!data)
        return -1;
    *data = NULL;
    if (strcmp(name, "scripts/probe.shader") == 0) {
        *data = strdup(shaders);
        return sizeof shaders - 1;
    }
    if (strcmp(name, model_name) == 0)
        return read_model(model_path, data);
    const char *level = strrchr(name, '_');
    if (!level || strcmp(strrchr(model_name, '.'), level + strcspn(level, ".")) != 0)
        return -1;
    char path[4096];
    snprintf(path, sizeof path, "%s%.2s", model_path, level);
    return read_model(path, data);
}

any_function *game_services(const char *path, const char *name)
{
    static any_function services[SERVICE_COUNT] = {
        [PRINT] = (any_function)print,
        [FAIL] = (any_function)fail,
        [ALLOCATE_FOR_LEVEL] = (any_function)allocate,
        [ALLOCATE_TEMPORARY] = (any_function)allocate,
        [ALLOCATE] = (any_function)allocate,
        [GET_SETTING] = (any_function)get_setting,
        [SET_SETTING] = (any_function)set_setting,
        [READ_FILE] = (any_function)read_file,
        [LIST_FILES] = (any_function)list_files,
        [FLOAT_TO_LONG] = (any_function)float_to_long,
    };
    for (int i = 0; i < SERVICE_COUNT; i++)
        if (!services[i])
            services[i] = (any_function)do_nothing;

    model_path = path;
    model_name = name;
    set_setting("r_fullscreen", "0");
    set_setting("r_mode", "3");
    set_setting("r_nocull", "1");
    set_setting("r_primitives", "2"); /* Each surface then arrives in one call of glDrawElements. */
    return services;
}
