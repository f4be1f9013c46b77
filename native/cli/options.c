#include "options.h"

#include "print.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name, *value, *help;
    const char
        *values; /* This is said when the value is wrong. For NULL, here and in `help`, the engines are listed. */
} table[OPTION_COUNT] = {
    [OPTION_FORMAT] = {"--format", "F", "write md3, mdc, mds, mdm, mdx or tag, whatever OUT's extension",
                       "md3, mdc, mds, mdm, mdx or tag"},
    [OPTION_FRAMES] = {"--frames", "FIRST:LAST", "keep these frames, counted from 0, both ends included",
                       "FIRST:LAST, such as 0:19, with FIRST no later than LAST"},
    [OPTION_CLIP] = {"--clip", "NAME", "keep this clip, and write a list to match; repeat for more", "a clip's name"},
    [OPTION_MDC] = {"--mdc", "MODE", "standard (the default), compact (smallest) or exact",
                    "standard, compact or exact"},
    [OPTION_LODS] = {"--lods", "N", "also write the levels of detail OUT_1 to OUT_N", "1, 2 or 3"},
    [OPTION_SCALE] = {"--scale", "S", "multiply every position by S", "a number above 0, such as 0.5 or 2"},
    [OPTION_SHADER] = {"--shader", "OLD=NEW", "replace a shader or texture path; repeat for more",
                       "OLD=NEW, which are two shader names"},
    [OPTION_SKELETON] = {"--skeleton", "FILE", "fit the body to this MDX, and write no MDX", "an MDX file"},
    [OPTION_NAME] = {"--name", "N", "give it this name, so that it stands beside the original", "a name"},
    [OPTION_ENGINE] = {"--engine", "E", NULL, NULL},
    [OPTION_TOLERANCE] = {"--tolerance", "T", "units that a vertex or tag may be off", "a number of units, 0 or more"},
    [OPTION_MDX] = {"--mdx", "FILE", "an MDM's skeleton, if it is not found by itself", "an MDX file"},
    [OPTION_GAME] = {"--game", "DIR", "a game folder, such as main; repeat to put a mod on top", "a game folder"},
    [OPTION_ALL] = {"--all", NULL, "list every file, not only models", NULL},
    [OPTION_JSON] = {"--json", NULL, "print JSON", NULL},
    [OPTION_HELP] = {"--help", NULL, "print this help", NULL},
};

static const char *or_engine_names(const char *text)
{
    static char names[256];
    if (text)
        return text;
    size_t length = 0;
    for (wm_engine engine = 1; engine < wm_engine_count() && length < sizeof names; engine++) {
        const char *separator = engine + 1 < wm_engine_count() ? ", " : " or ";
        length += (size_t)snprintf(names + length, sizeof names - length, "%s%s", engine > 1 ? separator : "",
                                   wm_engine_name(engine));
    }
    return names;
}

static void append(word_list *list, const char *word)
{
    list->words = reallocate(list->words, list->count + 1, sizeof *list->words);
    list->words[list->count++] = word;
}

/* Returns what follows the number and its `ending`, or NULL. */
static const char *parse_count(const char *text, char ending, uint32_t *count)
{
    if (!text || !isdigit((unsigned char)text[0]))
        return NULL;
    char *end;
    unsigned long long number = strtoull(text, &end, 10);
    *count = (uint32_t)number;
    return *end == ending && number <= UINT32_MAX ? end + 1 : NULL;
}

static bool parse_float(const char *text, float *number)
{
    char *end;
    *number = strtof(text, &end);
    return *end == '\0' && isfinite(*number);
}

static bool store(options *parsed, option which, const char *value)
{
    switch (which) {
    case OPTION_FORMAT:
        parsed->format = wm_format_named(value + (value[0] == '.'));
        return parsed->format != WM_FORMAT_NONE;
    case OPTION_FRAMES:
        return parse_count(parse_count(value, ':', &parsed->first_frame), '\0', &parsed->last_frame) &&
               parsed->first_frame <= parsed->last_frame;
    case OPTION_MDC:
        parsed->mdc_mode = wm_mdc_mode_named(value);
        return parsed->mdc_mode != WM_MDC_AUTO;
    case OPTION_ENGINE:
        parsed->engine = wm_engine_named(value);
        return parsed->engine != WM_ENGINE_ANY;
    case OPTION_TOLERANCE:
        return parse_float(value, &parsed->tolerance) && parsed->tolerance >= 0;
    case OPTION_LODS:
        return parse_count(value, '\0', &parsed->level_count) && parsed->level_count >= 1 &&
               parsed->level_count <= HIGHEST_LEVEL;
    case OPTION_SCALE:
        return parse_float(value, &parsed->scale) && parsed->scale > 0;
    case OPTION_SHADER:
        append(&parsed->shaders, value);
        return strchr(value, '=') && strchr(value, '=')[1];
    case OPTION_NAME:
        parsed->name = value;
        return true;
    case OPTION_SKELETON:
        parsed->skeleton = value;
        return true;
    case OPTION_MDX:
        parsed->mdx = value;
        return true;
    default:
        append(which == OPTION_CLIP ? &parsed->clips : &parsed->games, value);
        return true;
    }
}

static option option_named(const char *word)
{
    size_t length = strcspn(word, "=");
    option which = 0;
    while (which < OPTION_COUNT && (strncmp(table[which].name, word, length) != 0 || table[which].name[length]))
        which++;
    return strcmp(word, "-h") == 0 ? OPTION_HELP : which;
}

/* Reads the option at `**next`, and leaves `*next` at the last argument that it used. */
static bool parse_option(char ***next, option which, options *parsed)
{
    const char *name = table[which].name, *equals = strchr(**next, '=');
    bool repeats = which == OPTION_CLIP || which == OPTION_GAME || which == OPTION_SHADER;
    bool again = parsed->given[which];
    parsed->given[which] = true;
    if (!table[which].value)
        return !equals || print_message("%s takes no value", name);
    if (again && !repeats)
        return print_message("%s was given twice; keep one", name);
    const char *value = equals ? equals + 1 : *++*next;
    if (!value || !value[0] || (!equals && strncmp(value, "--", 2) == 0))
        return print_message("%s needs %s", name, or_engine_names(table[which].values));
    return store(parsed, which, value) ||
           print_message("%s needs %s, not \"%s\"", name, or_engine_names(table[which].values), value);
}

bool options_parse(char **arguments, const char *command_name, unsigned taken, options *parsed)
{
    *parsed = (options){.tolerance = -1, .scale = 1};
    options_create_cache(parsed);
    for (bool only_operands = false; *arguments; arguments++) {
        const char *word = *arguments;
        option which = option_named(word);
        if (only_operands || word[0] != '-')
            append(&parsed->operands, word);
        else if (strcmp(word, "--") == 0)
            only_operands = true;
        else if (!((taken | TAKES(HELP)) & 1u << which))
            return print_message("%s has no option %s; see \"wolfmodel %s --help\"", command_name, word, command_name);
        else if (!parse_option(&arguments, which, parsed))
            return false;
    }
    if (parsed->games.count > 2)
        return print_message("--game was given %u times, but a game runs one mod at most", parsed->games.count);
    if (parsed->given[OPTION_FRAMES] && parsed->given[OPTION_CLIP])
        return print_message("--frames and --clip both choose frames; keep one");
    return true;
}

void options_create_cache(options *chosen)
{
    wm_error err;
    if (!succeeded(wm_cache_create(&chosen->cache, &err), &err, NULL))
        exit(EXIT_FAILURE);
}

void options_free(options *parsed)
{
    wm_cache_free(parsed->cache);
    free(parsed->operands.words);
    free(parsed->clips.words);
    free(parsed->games.words);
    free(parsed->shaders.words);
}

void options_print_help(unsigned taken)
{
    for (option which = 0; which < OPTION_COUNT; which++)
        if (taken & 1u << which)
            printf("  %s %-*s %s\n", table[which].name, 19 - (int)strlen(table[which].name),
                   table[which].value ? table[which].value : "", or_engine_names(table[which].help));
}
