/* The names of an MD3's or MDC's frames, such as run00 to run09, which many tools use in place of a clip list. */
#include "game/text/clips.h"
#include "model/model.h"

#include <stdlib.h>
#include <string.h>

enum { FIELD_SIZE = sizeof((wm_frame *)0)->name, USUAL_FPS = 15, NO_NUMBER = -1 };

typedef struct frame_name {
    char clip[FIELD_SIZE + 1];
    int64_t number;
} frame_name;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static frame_name split_name(const wm_frame *frame)
{
    frame_name name = {.number = NO_NUMBER};
    memcpy(name.clip, frame->name, FIELD_SIZE);
    size_t end = strlen(name.clip), length = end;
    while (length > 0 && is_digit(name.clip[length - 1]))
        length--;
    if (length == end)
        return name;
    name.number = strtoll(name.clip + length, NULL, 10);
    if (length > 0 && strchr("_.- ", name.clip[length - 1]))
        length--;
    name.clip[length] = '\0';
    return name;
}

static bool continues(const frame_name *next, const frame_name *previous)
{
    bool is_in_order = next->number == NO_NUMBER ? previous->number == NO_NUMBER : next->number == previous->number + 1;
    return is_in_order && strcmp(next->clip, previous->clip) == 0;
}

/* Exporters that know no clips call every frame "frame", with its number. */
static bool names_a_clip(const frame_name *name)
{
    return name->clip[0] && !wm_equal_ignoring_case(name->clip, "frame");
}

wm_clip_table wm_clips_of_frame_names(wm_arena *arena, const wm_model *model)
{
    wm_clip_table table = {0};
    for (uint32_t first = 0, end; first < model->frame_count && table.count < WM_MAX_CLIPS; first = end) {
        frame_name name = split_name(&model->frames[first]), previous = name;
        for (end = first + 1; end < model->frame_count; end++) {
            frame_name next = split_name(&model->frames[end]);
            if (!continues(&next, &previous))
                break;
            previous = next;
        }
        /* One name on every frame is only the exporter's signature. */
        bool is_signature = end - first == model->frame_count && (name.number == NO_NUMBER || end == 1);
        if (!names_a_clip(&name) || is_signature)
            continue;
        wm_clip clip = {wm_escaped(arena, name.clip), .file = "", .row = WM_NO_ROW, .first = first};
        wm_clip_set_timing(&clip, end - first, 0, USUAL_FPS, NULL);
        WM_APPEND(arena, table.clips, table.count, clip);
    }
    return table;
}

wm_status wm_model_clips(const wm_model *model, wm_clips **clips, wm_error *err)
{
    wm_status status = wm_clips_create(clips, err);
    if (status != WM_OK)
        return status;
    (*clips)->table = wm_clips_of_frame_names(&(*clips)->lookup.arena, model);
    return wm_clips_deliver(clips, err);
}

/* ---- Naming ---- */

static bool are_one_clip(const wm_model *model, const char *name, uint32_t first, uint32_t count)
{
    frame_name previous = split_name(&model->frames[first]);
    for (uint32_t f = first + 1; f < first + count; f++) {
        frame_name next = split_name(&model->frames[f]);
        if (!continues(&next, &previous))
            return false;
        previous = next;
    }
    return wm_equal_ignoring_case(previous.clip, name);
}

/* A name that ends as a number does needs a separator, or it would be read back short. */
static const char *separator_after(const char *name, size_t length)
{
    return length > 0 && strchr("0123456789_.- ", name[length - 1]) ? "_" : "";
}

static size_t length_that_fits(const char *name, int digits)
{
    size_t length = strlen(name);
    while (length + strlen(separator_after(name, length)) + (size_t)digits >= FIELD_SIZE ||
           (length > 0 && (name[length] & 0xc0) == 0x80))
        length--;
    return length;
}

wm_status wm_model_name_frames(wm_model *model, const char *name, uint32_t first_frame, uint32_t frame_count,
                               wm_error *err)
{
    wm_status status = wm_model_require_named_frames(model, first_frame, frame_count, err);
    char text[WM_MAX_GAME_PATH + 1], bytes[sizeof text];
    snprintf(text, sizeof text, "%s", name);
    wm_text_unescape(bytes, text);
    if (status != WM_OK || frame_count == 0 || are_one_clip(model, bytes, first_frame, frame_count))
        return status;

    int digits = frame_count <= 100 ? 2 : snprintf(NULL, 0, "%u", frame_count - 1);
    size_t length = length_that_fits(bytes, digits);
    if (bytes[length])
        wm_warn(&model->warnings, "the frames of \"%s\" are named \"%.*s\", as a frame's name holds only %d bytes",
                name, (int)length, bytes, FIELD_SIZE - 1);
    for (uint32_t f = 0; f < frame_count; f++) {
        char numbered[WM_KEY_SIZE] = {0};
        if (length > 0)
            snprintf(numbered, sizeof numbered, "%.*s%s%0*u", (int)length, bytes, separator_after(bytes, length),
                     digits, f);
        memcpy(model->frames[first_frame + f].name, numbered, FIELD_SIZE);
    }
    return WM_OK;
}
