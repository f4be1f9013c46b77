/* What an image file's header says, and whether an engine can use it. No pixel is decoded. */
#ifndef WM_IMAGE_HEADER_H
#define WM_IMAGE_HEADER_H

#include "model/engines.h"

typedef struct wm_image_header {
    const char *type; /* This is ".tga", ".jpg", ".png", ".bmp" or ".pcx", going by the bytes, or "" for none. */
    uint32_t width, height;
    const char *fault; /* This says why no engine can read it, as in "it has a palette". It is NULL if they can. */
    bool is_top_down;  /* Only a TGA can be. */
    bool is_progressive;
} wm_image_header;

wm_image_header wm_image_header_of(const uint8_t *data, size_t size);
bool wm_has_power_of_two_sides(const wm_image_header *header);
/* True if the engine shows the image as an image editor does, given that its name ends in its type. */
bool wm_engine_shows_image(wm_engine engine, const wm_image_header *header);

#endif
