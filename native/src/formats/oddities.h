/* Finds what a file may have wrong and still be drawn by the game. */
#ifndef WM_ODDITIES_H
#define WM_ODDITIES_H

#include "formats/blocks.h"

/* Adds a warning for each oddity to the model that was read. */
void wm_warn_of_oddities(wm_reader *reader);

#endif
