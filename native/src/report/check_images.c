/* Rules for an image that is in the game: whether each engine finds it, and can use it. */
#include "game/files/image_header.h"
#include "game/text/shader.h"
#include "report/check.h"

static void check_size(wm_check *check, const wm_found *image, wm_engines where)
{
    wm_buffer *file;
    wm_error err;
    if (!wm_lookup_tolerate(&check->lookup, wm_found_read(&check->lookup, image, &file, &err), &err))
        return;
    wm_image_header size = wm_image_header_of(file->data, file->size);
    wm_buffer_free(file);
    if (!wm_has_power_of_two_sides(&size))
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
