/* Gives back the bytes that a model does not hold. Writers pack their blocks end to end, but the games also load files
 * with gaps, shared blocks, wrong sizes and numbers that a reader must replace. A model that was read from such a file
 * keeps the file, and is written over it. */
#ifndef WM_ORIGINAL_H
#define WM_ORIGINAL_H

#include "base/buffer.h"
#include "formats/blocks.h"

/* Makes the model keep the file that was just read, unless packing the model gives the same bytes. */
void wm_keep_original(wm_reader *reader);

/* Replaces `packed`, which is a model as its writer packs it, with the same model laid out as its original file was.
 * It is left alone if an edit no longer fits in that file. */
wm_status wm_restore_original(const wm_model *model, wm_format format, wm_buffer **packed, wm_error *err);

#endif
