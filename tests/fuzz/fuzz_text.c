/* The fuzz target of one kind of side file. It is built once for each, with FUZZED set to the kind. */
#include "promises.h"

#include "game/text/definitions.h"
#include "game/text/shader.h"
#include "game/text/skin.h"

#include <string.h>

#ifndef FUZZED
#define FUZZED "skin"
#endif

static void use_skin(wm_lookup *lookup, const wm_side_file *file)
{
    wm_skin skin = wm_skin_parse(lookup, file);
    promise_finite(&skin.scale, 1);
    const char *keys[] = {"new_surface", skin.count ? skin.entries[skin.count - 1].key->text : "md3_hat"};
    const char *values[] = {"models/new", "two words"};
    wm_error err;
    wm_buffer *text;
    PROMISE(may_refuse(wm_skin_write(file->text, file->size, WM_FORMAT_MD3, 2, keys, values, &text, &err), &err) ==
            WM_OK);
    if (text)
        wm_skin_parse(lookup, &(wm_side_file){"written", wm_buffer_data(text), wm_buffer_size(text)});
    wm_buffer_free(text);
}

static void use_clip_list(wm_lookup *lookup, const wm_side_file *file, wm_clip_list kind)
{
    wm_clips clips = {.table = wm_clip_table_parse(lookup, file, kind)};
    for (uint32_t c = 0; c < clips.table.count; c++) {
        promise_printable(wm_clip_name(&clips, c));
        promise_finite(&clips.table.clips[c].fps, 1);
        (void)wm_clip_frame(&clips, c, UINT32_MAX);
        wm_clip moved;
        for (wm_motion motion = WM_MOTION_STILL; motion <= WM_MOTION_WEAPON_PART; motion++)
            wm_clip_for(&clips.table, c, motion, &moved);
    }
    wm_error err;
    wm_buffer *json, *text;
    PROMISE(wm_clips_describe(&clips, &json, &err) == WM_OK);
    promise_clean_json(json);
    PROMISE(may_refuse(wm_clips_write(&clips, kind, "a.mdx", &text, &err), &err) == WM_OK);
    wm_buffer_free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    wm_lookup lookup = {0};
    wm_side_file file = {"input", (const char *)data, size};
    if (strcmp(FUZZED, "skin") == 0)
        use_skin(&lookup, &file);
    else if (strcmp(FUZZED, "shader") == 0)
        wm_shader_script_parse(&lookup, &file);
    else if (strcmp(FUZZED, "char") == 0)
        wm_char_file_parse(&lookup, &file);
    else if (strcmp(FUZZED, "weap") == 0)
        wm_weapon_file_parse(&lookup, &file);
    else
        for (wm_clip_list kind = WM_CLIP_LIST_ANIMATION; kind <= WM_CLIP_LIST_HEAD; kind++)
            use_clip_list(&lookup, &file, kind);
    for (uint32_t w = 0; w < lookup.warnings.count; w++)
        promise_printable(lookup.warnings.text[w]);
    PROMISE(wm_lookup_end(&lookup, WM_OK, NULL) == WM_OK);
    return 0;
}
