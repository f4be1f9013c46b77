/* Rules for the image files of a mod. */
#include "game/files/image_header.h"
#include "report/mod/review.h"

/* An image that takes the place of one of the base game's is loaded wherever that one was. */
static bool is_loaded(wm_review *review, const char *path)
{
    wm_lookup base = wm_lookup_aside(&review->lookup);
    base.game = review->mod->base;
    bool replaces = wm_find_image(&base, WM_ENGINE_ANY, path).path != NULL;
    wm_lookup_end_aside(&review->lookup, &base);
    return replaces || wm_path_table_get(&review->images, path);
}

static void note_fault(wm_review *review, const char *path, const char *fault)
{
    bool is_tga = wm_ends_with(path, ".tga");
    const char *remedy = is_tga ? "save it as an uncompressed TGA with 24 or 32 bits"
                                : "save it again as an RGB image of the type that its name says";
    wm_engines stopping = is_tga ? ~wm_engines_with(WM_SURVIVES_BAD_TGA) : 0;
    wm_review_note(review, WM_SEVERITY_WARNING, ~stopping, "image-format", path,
                   "the game cannot read this image, as %s, and draws the missing-texture pattern; %s", fault, remedy);
    if (is_loaded(review, path))
        wm_review_note(review, WM_SEVERITY_ERROR, stopping, "image-format", path,
                       "the game cannot read this image, as %s, and ends the map; %s", fault, remedy);
    else
        wm_review_note(review, WM_SEVERITY_WARNING, stopping, "image-format", path,
                       "no model uses this image, but it would end the map, as %s; %s", fault, remedy);
}

void wm_review_image(wm_review *review, const wm_found *found)
{
    const char *path = found->path;
    const char *named = wm_ends_with(path, ".jpeg") ? ".jpg" : wm_path_extension(path);
    if (!wm_is_listed(".tga,.jpg,.png,.bmp,.pcx", named) || (review->mod->is_base_game && !is_loaded(review, path)))
        return;
    wm_buffer *file;
    wm_error err;
    wm_status status = wm_found_read(&review->lookup, found, &file, &err);
    if (!wm_lookup_tolerate(&review->lookup, status, &err)) {
        if (status != WM_ERR_MEMORY && status != WM_ERR_LIMIT)
            note_fault(review, path, "it cannot be unpacked");
        return;
    }
    wm_image_header header = wm_image_header_of(file->data, file->size);
    wm_buffer_free(file);

    if (*header.type && !wm_equal_ignoring_case(header.type, named))
        note_fault(review, path, wm_print(&review->lookup.arena, "it is a %s file under another name", header.type));
    else if (header.fault)
        note_fault(review, path, header.fault);
    else if (header.is_top_down)
        wm_review_note(review, WM_SEVERITY_WARNING, ~wm_engines_with(WM_FLIPS_TOP_DOWN_TGA), "image-top-down", path,
                       "the TGA has its top row first, so the game draws it upside down; save it with its origin at "
                       "the bottom left");
    else if (header.is_progressive)
        wm_review_note(review, WM_SEVERITY_WARNING, ~wm_engines_with(WM_TRIES_EVERY_IMAGE_TYPE), "image-format", path,
                       "the JPEG is progressive, which the game cannot read; save it again without that option");
}
