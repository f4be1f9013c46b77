/* Opening the models that a command was given, on the disk or in a game. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "options.h"
#include "wolfmodel.h"

typedef struct input {
    const char *path; /* This is the path as it was typed. */
    char *archive;    /* This is MOD.pk3 for the path MOD.pk3/models/x.md3, and otherwise NULL. */
    const options *chosen;
    wm_model *model;
    wm_game *game;           /* This is NULL until input_open_game is called. */
    char *mdx_path;          /* This names an MDM's skeleton, or is NULL. */
    uint64_t size, mdx_size; /* Both are in bytes. */
} input;

typedef enum skeleton_need { SKELETON_UNUSED, SKELETON_IF_FOUND, SKELETON_NEEDED } skeleton_need;

/* `need` says whether an MDM is given an MDX. Close the input either way. */
wm_status input_open(const char *path, const options *chosen, skeleton_need need, input *opened, wm_error *err);
/* Gives an MDM the skeleton at a game path. */
wm_status input_set_skeleton(input *in, const char *mdx_path, wm_error *err);
/* Replaces the model with one that is fitted to the skeleton of an MDX. Returns false after a message. */
bool input_fit_skeleton(input *in, const char *mdx_path);
/* Opening a game takes time, so it waits until something needs it. A second call does nothing. */
wm_status input_open_game(input *in, wm_error *err);
/* The input's game must be open. */
const char *input_game_path(const input *in);
/* Says which MDX was found for an MDM, as there may have been several. */
void print_skeleton(const input *in);
void input_close(input *in);

/* Opens the folders of --game, and the one that `file` lies in. `file` may be NULL. */
wm_status open_game(const options *chosen, const char *file, wm_game **game, wm_error *err);
/* Refuses --mdx, with a message, if none of the files and folders `paths` is or holds an MDM for it to pose. */
bool require_use_for_mdx(const options *chosen, const char *const *paths, uint32_t count);
/* Gives the folder of --game that a mod lies on top of, or NULL for none. */
const char *base_game(const options *chosen);
/* Prints what is wrong with the folders of --game, before any file is opened. Returns false if they cannot be used. */
bool require_usable_game(const options *chosen);

#endif
