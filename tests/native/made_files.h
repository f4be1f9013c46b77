/* Makes model files of any size, field by field from the layouts, with no code shared with the library. */
#ifndef TESTS_MADE_FILES_H
#define TESTS_MADE_FILES_H

#include "wolfmodel.h"

/* Counts that a format has no use for are ignored. Every value in the file follows from `seed`. */
typedef struct recipe {
    wm_format format;
    uint32_t seed;
    uint32_t frames, surfaces, tags, bones;
    uint32_t vertices, triangles, shaders; /* Each surface has this many. */
    uint32_t bases, deltas;                /* Each MDC surface has this many. */
    uint32_t weights;                      /* Each vertex has this many. */
} recipe;

typedef struct made_file {
    uint8_t *bytes;
    size_t size, capacity;
    uint32_t random;
    struct {
        const char *name;
        size_t offset;
    } fields[64];
} made_file;

/* Returns a recipe with a few of everything. */
recipe small_recipe(wm_format format);
/* Returns another small recipe. Its counts follow from `seed`, and include 0 where a format allows it. */
recipe random_recipe(wm_format format, uint32_t seed);

/* Free `bytes` when done. */
made_file make_file(recipe plan);
/* Returns the last field of that name, such as "frame_count" or "surface.vertex_count". */
uint8_t *field(const made_file *file, const char *name);
void set_field(made_file *file, const char *name, int32_t value);

/* The numbers are the same on every machine. `state` may start at any value. */
uint32_t random_below(uint32_t *state, uint32_t limit);
float random_between(uint32_t *state, float low, float high);

#endif
