/* A screen that shows nothing and records the renderer's draw calls.
 *
 * The program exports the SDL functions below, so the renderer finds them in place of SDL's own. */
#include "host.h"

#include <stdio.h>
#include <string.h>

enum { GL_VERSION = 0x1F02, END_OF_PASS = -1 };

static const float *positions;
static const float *uvs;
static int vertex_count;

void record(const void *words, size_t count)
{
    fwrite(words, 4, count, stdout);
}

void record_end_of_pass(void)
{
    record(&(int){END_OF_PASS}, 1);
}

static void set_positions(int size, int type, int stride, const float *array)
{
    (void)size, (void)type, (void)stride;
    positions = array;
}

static void set_uvs(int size, int type, int stride, const float *array)
{
    (void)size, (void)type, (void)stride;
    uvs = array;
}

/* The renderer locks its arrays before it draws, which is the only time that it says how long they are. */
static void lock_arrays(int first, int count)
{
    (void)first;
    vertex_count = count;
}

static void draw_elements(int mode, int index_count, int type, const unsigned *indices)
{
    (void)mode, (void)type;
    record(&vertex_count, 1);
    record(&index_count, 1);
    record(positions, 4 * (size_t)vertex_count);
    record(uvs, 2 * (size_t)vertex_count);
    record(indices, (size_t)index_count);
}

static const char *get_string(int which)
{
    return which == GL_VERSION ? "1.4" : "recorder";
}

/* The renderer asks only for limits, such as the largest texture. */
static void get_integer(int which, int *value)
{
    (void)which;
    *value = 2048;
}

any_function SDL_GL_GetProcAddress(const char *name)
{
    static const struct {
        const char *name;
        any_function function;
    } recorded[] = {
        {"glVertexPointer", (any_function)set_positions}, {"glTexCoordPointer", (any_function)set_uvs},
        {"glLockArraysEXT", (any_function)lock_arrays},   {"glDrawElements", (any_function)draw_elements},
        {"glGetString", (any_function)get_string},        {"glGetIntegerv", (any_function)get_integer},
    };
    for (size_t i = 0; i < sizeof recorded / sizeof *recorded; i++)
        if (strcmp(name, recorded[i].name) == 0)
            return recorded[i].function;
    return (any_function)do_nothing;
}

int SDL_GL_ExtensionSupported(const char *name)
{
    return strcmp(name, "GL_EXT_compiled_vertex_array") == 0;
}

/* Every channel has 8 bits. */
int SDL_GL_GetAttribute(int which, int *value)
{
    (void)which;
    *value = 8;
    return 1;
}

/* Defines a function that ignores its arguments. */
#define RETURNS(name, value)                                                                                           \
    long name(void)                                                                                                    \
    {                                                                                                                  \
        return value;                                                                                                  \
    }

RETURNS(SDL_CreateWindow, 1)
RETURNS(SDL_GetDesktopDisplayMode, -1)
RETURNS(SDL_GetWindowDisplayIndex, -1)
RETURNS(SDL_GetWindowFlags, 0)
RETURNS(SDL_GetWindowPosition, 0)
RETURNS(SDL_GL_CreateContext, 1)
RETURNS(SDL_GL_SetAttribute, 0)
RETURNS(SDL_GL_SetSwapInterval, 0)
RETURNS(SDL_GL_SwapWindow, 0)
RETURNS(SDL_SetWindowBrightness, -1)
RETURNS(SDL_SetWindowIcon, 0)
RETURNS(SDL_WasInit, 1)
