/* The command line, read and checked. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "wolfmodel.h"

#include <stdbool.h>

typedef enum option {
    OPTION_FORMAT,
    OPTION_FRAMES,
    OPTION_CLIP,
    OPTION_MDC,
    OPTION_LODS,
    OPTION_SCALE,
    OPTION_SHADER,
    OPTION_SKELETON,
    OPTION_NAME,
    OPTION_ENGINE,
    OPTION_TOLERANCE,
    OPTION_MDX,
    OPTION_GAME,
    OPTION_ALL,
    OPTION_JSON,
    OPTION_HELP,
    OPTION_COUNT
} option;

#define TAKES(name) (1u << OPTION_##name)

/* No engine reads a level of detail past NAME_3. */
enum { HIGHEST_LEVEL = 3 };

typedef struct word_list {
    const char **words;
    uint32_t count;
} word_list;

typedef struct options {
    word_list operands, clips, games;
    word_list shaders; /* Each is OLD=NEW. */
    bool given[OPTION_COUNT];
    wm_format format;
    uint32_t first_frame, last_frame;
    wm_mdc_mode mdc_mode;
    wm_engine engine;
    float tolerance; /* This is negative unless it was given. */
    uint32_t level_count;
    float scale;
    const char *mdx, *skeleton, *name;
    wm_cache *cache; /* Games are opened through this. Each thread needs its own. */
} options;

/* `taken` combines TAKES values. Returns false after a message. Free the options either way. */
bool options_parse(char **arguments, const char *command_name, unsigned taken, options *parsed);
/* Gives the options a cache of their own, which the caller frees. */
void options_create_cache(options *chosen);
void options_free(options *parsed);
void options_print_help(unsigned taken);

#endif
