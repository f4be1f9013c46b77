/* Rules for an image that is in the game: whether each engine finds it, and can use it. */
#include "game/text/shader.h"
#include "report/check.h"

typedef struct image_size {
    uint32_t width, height;
} image_size;

static image_size tga_size(const wm_buffer *file)
{
    enum { WIDTH = 12, HEIGHT = 14, HEADER_SIZE = 18 };
    const uint8_t *at = file->data;
    if (file->size < HEADER_SIZE)
        return (image_size){0};
    return (image_size){at[WIDTH] | (uint32_t)at[WIDTH + 1] << 8, at[HEIGHT] | (uint32_t)at[HEIGHT + 1] << 8};
}

static uint32_t big_endian(const uint8_t *at)
{
    return (uint32_t)at[0] << 8 | at[1];
}

/* A JPEG is a chain of segments, and the one that starts the frame has the size. */
static image_size jpeg_size(const wm_buffer *file)
{
    enum { BASELINE = 0xc0, PROGRESSIVE = 0xc2, LENGTH = 2, HEIGHT = 5, WIDTH = 7, NEEDED = 9 };
    for (size_t at = 2; at + NEEDED <= file->size && file->data[at] == 0xff;) {
        const uint8_t *segment = file->data + at;
        if (segment[1] >= BASELINE && segment[1] <= PROGRESSIVE)
            return (image_size){big_endian(segment + WIDTH), big_endian(segment + HEIGHT)};
        at += LENGTH + big_endian(segment + LENGTH);
    }
    return (image_size){0};
}

static void check_size(wm_check *check, const wm_found *image, wm_engines where)
{
    wm_buffer *file;
    wm_error err;
    if (!wm_lookup_tolerate(&check->lookup, wm_found_read(&check->lookup, image, &file, &err), &err))
        return;
    image_size size = {0};
    if (wm_ends_with(image->path, ".tga"))
        size = tga_size(file);
    else if (wm_ends_with(image->path, ".jpg"))
        size = jpeg_size(file);
    wm_buffer_free(file);
    if (size.width & (size.width - 1) || size.height & (size.height - 1))
        wm_check_report(check, WM_SEVERITY_WARNING, where, "image-size",
                        "%s is %u x %u pixels, and the game refuses an image whose sides are not powers of two; scale "
                        "it to a size such as 256 x 512",
                        image->path, size.width, size.height);
}

void wm_check_image(wm_check *check, const char *name)
{
    wm_engines not_found = 0;
    for (wm_engine engine = 0; engine < wm_engine_count(); engine++) {
        if (!(check->engines >> engine & 1))
            continue;
        wm_found image = wm_find_image(&check->lookup, engine, name);
        if (!image.path)
            not_found |= 1u << engine;
        else if (wm_engine_has(engine, WM_NEEDS_POWER_OF_TWO))
            check_size(check, &image, 1u << engine);
    }
    const char *present = not_found ? wm_find_image(&check->lookup, WM_ENGINE_ANY, name).path : NULL;
    if (present)
        wm_check_report(check, WM_SEVERITY_WARNING, not_found, "image-type",
                        "the game does not load %s when it is asked for %s; save the image as a TGA, and end its name "
                        "in .tga everywhere",
                        present, name);
}
