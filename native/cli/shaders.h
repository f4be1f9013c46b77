/* --shader OLD=NEW, which replaces the shaders that surfaces name. */
#ifndef CLI_SHADERS_H
#define CLI_SHADERS_H

#include "options.h"
#include "paths.h"

/* Returns false, after a message, if two changes have the same OLD. */
bool require_distinct_changes(const word_list *changes);

/* Adds the shader of each surface to `names`. */
void list_shaders(const wm_model *model, path_list *names);
/* Returns false, after a message that lists `names`, if an OLD is none of them. `place` is where they are from. */
bool require_old_shaders(const word_list *changes, path_list *names, const char *place);

/* Each surface changes once at most, so two shaders can trade places. Returns false after a message. */
bool change_shaders(wm_model *model, const word_list *changes, const char *place);

#endif
