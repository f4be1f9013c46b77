/* Decodes tags from every format, and encodes them for MD3, MDC and TAG. */
#ifndef WM_TAGS_H
#define WM_TAGS_H

#include "geometry/decode.h"

/* Returns a tag as the game gives it to whatever is attached. */
wm_transform wm_decode_tag(wm_decoder *decoder, uint32_t tag, uint32_t frame);

/* Makes room for a model's tags in every frame. Its arena says whether that failed. */
void wm_allocate_tag_frames(wm_model *model);
/* Encodes a tag with its scale removed. Returns false if it is out of the format's range. */
bool wm_store_tag(wm_model *model, uint32_t tag, uint32_t frame, const wm_transform *transform);

#endif
