/* Opening the models that a command was given. */
#ifndef CLI_INPUT_H
#define CLI_INPUT_H

#include "options.h"

typedef struct input {
    const char *path;
    wm_model *model;
    uint64_t size; /* of its files, in bytes */
} input;

typedef enum skeleton_need { SKELETON_UNUSED, SKELETON_IF_FOUND, SKELETON_NEEDED } skeleton_need;

/* `need` says whether an MDM is given an MDX. Close the input either way. */
wm_status input_open(const char *path, const options *chosen, skeleton_need need, input *opened, wm_error *err);
void input_close(input *opened);

#endif
