/* This is the fuzz target of animation scripts. Each input is read as every engine reads it. */
#include "promises.h"

#include "game/text/script.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    wm_lookup lookup = {0};
    wm_side_file file = {"input", (const char *)data, size};
    for (wm_engine engine = 0; engine < wm_engine_count(); engine++) {
        wm_script script = wm_script_parse(&lookup, &file, engine);
        if (script.fault.place)
            PROMISE(script.fault.place->line > 0 && *script.fault.found && *script.fault.remedy);
        for (uint32_t c = 0; c < script.clip_count; c++)
            PROMISE(*script.clips[c]->text && !script.clips[c]->starts_line);
    }
    wm_row_count count = wm_count_rows_exactly(&lookup, &file, WM_CLIP_LIST_ANIMATION);
    PROMISE(4 * (size_t)count.rows + count.spare_words <= size);
    PROMISE(wm_lookup_end(&lookup, WM_OK, NULL) == WM_OK);
    return 0;
}
