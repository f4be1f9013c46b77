/* The wolfmodel command: choosing what to run, and help. */
#include "commands.h"
#include "input.h"
#include "platform.h"
#include "print.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

typedef struct command {
    const char *name, *operands, *summary;
    int (*run)(const options *chosen);
    uint32_t fewest_operands, most_operands;
    unsigned taken;
    const char *details, *examples;
} command;

static const command commands[] = {
    {"info", "FILE", "say what a model or a .pk3 holds", run_info, 1, 1,
     TAKES(ENGINE) | TAKES(MDX) | TAKES(GAME) | TAKES(JSON),
     "Lists a model's frames, size, surfaces, textures, tags and bones, the clips that\n"
     "its frame names give, and the files that it needs. For a .pk3, lists its\n"
     "players, weapons and props.\n",
     "  wolfmodel info body.mds\n"
     "  wolfmodel info mine.pk3/models/crate.md3\n"
     "  wolfmodel info models/players/sarge/head.md3 --game baseoa --json\n"},
    {"convert", "IN OUT", "write a model, or a folder of them, in another format", run_convert, 2, 2,
     TAKES(FORMAT) | TAKES(FRAMES) | TAKES(CLIP) | TAKES(MDC) | TAKES(LODS) | TAKES(SCALE) | TAKES(SHADER) |
         TAKES(SKELETON) | TAKES(ENGINE) | TAKES(MDX) | TAKES(GAME),
     "Writes IN in the format that OUT's extension names, whole or not at all, and\n"
     "reports the size and the largest error. If the extensions are the same, IN\n"
     "keeps its format. x.mdm comes with x.mdx. --engine splits surfaces to fit.\n"
     "If IN is a folder or a .pk3, each model in it goes to the same place under OUT.\n",
     "  wolfmodel convert lower.md3 lower.mdc --mdc compact\n"
     "  wolfmodel convert body.mds walk.md3 --clip walk\n"
     "  wolfmodel convert tree.md3 bush.md3 --scale 0.4 --lods 2\n"
     "  wolfmodel convert body.mds body.mdm --skeleton stock.mdx\n"
     "  wolfmodel convert models smaller --format mdc\n"},
    {"diff", "A B", "measure how far apart two models are", run_diff, 2, 2, TAKES(TOLERANCE) | TAKES(MDX) | TAKES(GAME),
     "Compares triangle corners and tags in every frame, across formats, splits and\n"
     "reordering. The default tolerance is the coarser format's. A larger one widens\n"
     "those for angles and UVs in proportion.\n",
     "  wolfmodel diff body.mds body.mdc\n"},
    {"check", "FILE...", "list what would go wrong in the game", run_check, 1, UINT32_MAX,
     TAKES(ENGINE) | TAKES(MDX) | TAKES(GAME) | TAKES(JSON),
     "Judges a .pk3, a mod's folder or a whole game as the engine would load it on top\n"
     "of --game: each player, weapon and prop, with all its files. An error means that\n"
     "the game would refuse it, and only errors fail the check. A model, or any other\n"
     "folder of models, is checked with its levels of detail, skins and clips.\n"
     "Without --engine, what fails in only some engines is a warning.\n",
     "  wolfmodel check _mine.pk3 --game main --engine rtcw-sp\n"
     "  wolfmodel check body.mds --engine rtcw-mp\n"
     "  wolfmodel check mymod/models --engine et --game etmain --json\n"},
    {"pack", "PATH OUT", "write a model with all that it needs, as a mod", run_pack, 2, 2,
     TAKES(NAME) | TAKES(ENGINE) | TAKES(GAME),
     "Writes the prop, player or weapon that PATH belongs to into OUT, a .pk3 or a\n"
     "folder, with its skins, images, shaders and lists, and then checks it. Files\n"
     "that the base game has are left out, unless the model is the base game's own.\n",
     "  wolfmodel pack models/mapobjects/urn/urn.md3 _urn.pk3 --game baseoa\n"
     "  wolfmodel pack models/players/sarge _twin.pk3 --game baseoa --name twin\n"},
    {"ls", "DIR [WORD...]", "list the models in a game folder and its archives", run_ls, 0, UINT32_MAX,
     TAKES(ENGINE) | TAKES(GAME) | TAKES(ALL) | TAKES(JSON),
     "Lists the game paths that hold every WORD. DIR is a game folder or one .pk3;\n"
     "leave it out if you give --game. The other commands take these paths as FILE\n"
     "when they are given the same folder with --game.\n",
     "  wolfmodel ls baseoa players head\n"
     "  wolfmodel ls --game etmain --game mymod --json\n"},
};

enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

static void print_overview(FILE *stream)
{
    fputs("Usage: wolfmodel COMMAND [OPTION]... FILE...\n\n"
          "Reads and writes the models of Return to Castle Wolfenstein, Enemy Territory\n"
          "and Quake 3: MD3, MDC, MDS, MDM, MDX and TAG.\n\n",
          stream);
    for (const command *c = commands; c < commands + COMMAND_COUNT; c++)
        fprintf(stream, "  %s %-*s %s\n", c->name, 16 - (int)strlen(c->name), c->operands, c->summary);
    fputs("\n  COMMAND --help    that command's options, with examples\n"
          "  --version         the version\n\n"
          "Exit status: 0 fine; 1 a bad file, a failed check or a difference; 2 bad usage.\n",
          stream);
}

static int print_help(const command *c)
{
    printf("Usage: wolfmodel %s %s [OPTION]...\n\n%s\n", c->name, c->operands, c->details);
    options_print_help(c->taken);
    printf("\nFor example:\n%s", c->examples);
    return STATUS_FINE;
}

static bool has_its_operands(const command *c, const word_list *operands)
{
    for (uint32_t i = 0; i < operands->count; i++)
        if (!operands->words[i][0])
            return print_message("an argument is empty; usage: wolfmodel %s %s", c->name, c->operands);
    if (operands->count > c->most_operands)
        return print_message("\"%s\" is one argument too many; usage: wolfmodel %s %s",
                             operands->words[c->most_operands], c->name, c->operands);
    return operands->count >= c->fewest_operands ||
           print_message("an argument is missing; usage: wolfmodel %s %s", c->name, c->operands);
}

static int run_with_options(const command *c, const options *chosen)
{
    if (c->run != run_ls && !require_usable_game(chosen))
        return STATUS_FAILED;
    uint32_t input_count = c->run == run_convert ? 1 : chosen->operands.count;
    return require_use_for_mdx(chosen, chosen->operands.words, input_count) ? c->run(chosen) : STATUS_BAD_USAGE;
}

static int run_command(const command *c, char **arguments)
{
    options chosen;
    int status = STATUS_BAD_USAGE;
    if (options_parse(arguments, c->name, c->taken, &chosen)) {
        if (chosen.given[OPTION_HELP])
            status = print_help(c);
        else if (has_its_operands(c, &chosen.operands))
            status = run_with_options(c, &chosen);
    }
    options_free(&chosen);
    return status;
}

static int run(char **arguments)
{
    if (!arguments[0]) {
        print_overview(stderr);
        return STATUS_BAD_USAGE;
    }
    if (strcmp(arguments[0], "--version") == 0) {
        print_line("wolfmodel %s", wm_version());
        return STATUS_FINE;
    }
    bool help = strcmp(arguments[0], "--help") == 0 || strcmp(arguments[0], "-h") == 0 || !strcmp(arguments[0], "help");
    const char *name = arguments[help];
    if (!name) {
        print_overview(stdout);
        return STATUS_FINE;
    }
    for (const command *c = commands; c < commands + COMMAND_COUNT; c++)
        if (strcmp(c->name, name) == 0)
            return help ? print_help(c) : run_command(c, arguments + 1);
    print_message("\"%s\" is not a command; see \"wolfmodel --help\"", name);
    return STATUS_BAD_USAGE;
}

int run_wolfmodel(char **arguments)
{
    int status = run(arguments);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    print_message("the output cannot be written (%s)", strerror(errno));
    return STATUS_FAILED;
}
