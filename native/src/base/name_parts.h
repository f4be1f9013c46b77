/* Finding the words in the name of a bone, a mesh or an action. */
#ifndef WM_NAME_PARTS_H
#define WM_NAME_PARTS_H

#include <stddef.h>

/* Gives the length of the word that starts here, or 0 at anything but an ASCII letter. A capital starts a word, so
 * "LHipJoint" has three, and "FootIK" has two. */
size_t wm_word_length(const char *text);

#endif
