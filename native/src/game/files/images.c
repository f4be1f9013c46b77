/* The public calls that give an engine an image that it can use. */
#include "base/buffer.h"
#include "base/error.h"
#include "game/files/image_header.h"

#include <math.h>

enum { HEADER_SIZE = 18, LARGEST_SIDE = 4096 };

uint32_t wm_image_is_usable(wm_engine engine, const void *data, size_t size)
{
    wm_image_header header = wm_image_header_of(data, size);
    return wm_engine_shows_image(engine, &header);
}

uint32_t wm_image_side(wm_engine engine, uint32_t pixels)
{
    if (pixels >= LARGEST_SIDE)
        return LARGEST_SIDE;
    if (engine != WM_ENGINE_ANY && !wm_engine_has(engine, WM_NEEDS_POWER_OF_TWO))
        return pixels > 0 ? pixels : 1;
    uint32_t side = 1;
    while (side + side / 2 < pixels)
        side *= 2;
    return side;
}

static uint8_t as_byte(float value)
{
    return value >= 1 ? UINT8_MAX : value > 0 ? (uint8_t)lroundf(value * UINT8_MAX) : 0;
}

/* The engines ignore a TGA's row order and take the first row for the bottom one, so that is how it is written. */
wm_status wm_image_write(uint32_t width, uint32_t height, const float *pixels, size_t float_count, wm_buffer **tga,
                         wm_error *err)
{
    enum { TYPE = 2, WIDTH = 12, HEIGHT = 14, BITS = 16, ALPHA_BITS = 17, COLOUR = 2 };
    *tga = NULL;
    if (width == 0 || height == 0 || width > LARGEST_SIDE || height > LARGEST_SIDE)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT, "the image is %u x %u pixels; make each side 1 to %d", width, height,
                       LARGEST_SIDE);
    size_t count = (size_t)width * height, pixel_size = 3;
    wm_status status = wm_require_room(float_count, 4 * count, err);
    for (size_t p = 0; status == WM_OK && p < count && pixel_size == 3; p++)
        pixel_size += as_byte(pixels[4 * p + 3]) < UINT8_MAX;
    if (status == WM_OK)
        status = wm_buffer_create(NULL, HEADER_SIZE + count * pixel_size, tga, err);
    if (!*tga)
        return status;

    uint8_t *out = (*tga)->data;
    out[TYPE] = COLOUR;
    out[WIDTH] = (uint8_t)width;
    out[WIDTH + 1] = (uint8_t)(width >> 8);
    out[HEIGHT] = (uint8_t)height;
    out[HEIGHT + 1] = (uint8_t)(height >> 8);
    out[BITS] = (uint8_t)(8 * pixel_size);
    out[ALPHA_BITS] = pixel_size == 4 ? 8 : 0;
    static const size_t blue_green_red_alpha[] = {2, 1, 0, 3};
    out += HEADER_SIZE;
    for (size_t p = 0; p < count; p++)
        for (size_t channel = 0; channel < pixel_size; channel++)
            *out++ = as_byte(pixels[4 * p + blue_green_red_alpha[channel]]);
    return WM_OK;
}
