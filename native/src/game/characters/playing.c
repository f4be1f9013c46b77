/* Which frames each part of a character shows while a clip plays. */
#include "game/characters/character.h"

uint32_t wm_part_rest_frame(const wm_character *character, uint32_t part)
{
    /* Frame 0 of a model in two halves is the start of its death. */
    for (uint32_t c = 0; part < character->part_count && c < character->clips.count; c++) {
        const wm_part *played = &character->parts[part];
        wm_clip clip;
        if (wm_clip_for(&character->clips, c, played->motion, &clip) && clip.first < played->model->frame_count &&
            (wm_equal_ignoring_case(clip.name, "LEGS_IDLE") || wm_equal_ignoring_case(clip.name, "TORSO_STAND")))
            return clip.first;
    }
    return 0;
}

void wm_character_placement(const wm_character *character, float *transform)
{
    enum { FEET_BELOW_ORIGIN = 24 };
    float scale = character->scale;
    *(wm_transform *)transform =
        (wm_transform){{0, 0, FEET_BELOW_ORIGIN * (scale - 1)}, {{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}}};
}

/* The copy shares no text with the character, so it may outlive it. */
static wm_clip copy_clip(wm_arena *arena, wm_clip clip)
{
    clip.name = wm_print(arena, "%s", clip.name);
    clip.mdx = clip.mdx ? wm_print(arena, "%s", clip.mdx) : NULL;
    clip.list = clip.list ? wm_print(arena, "%s", clip.list) : NULL;
    clip.file = wm_print(arena, "%s", clip.file);
    clip.text = (wm_row_text){0};
    return clip;
}

wm_status wm_character_clips(const wm_character *character, wm_clips **clips, wm_error *err)
{
    wm_status status = wm_clips_create(clips, err);
    if (status != WM_OK)
        return status;
    wm_arena *arena = &(*clips)->lookup.arena;
    wm_clip_table *table = &(*clips)->table;
    table->kind = character->clips.kind;
    for (uint32_t c = 0; c < character->clips.count; c++) {
        wm_clip copy = copy_clip(arena, character->clips.clips[c]);
        WM_APPEND(arena, table->clips, table->count, copy);
    }
    return wm_clips_deliver(clips, err);
}

wm_status wm_character_load_clip(wm_character *character, uint32_t clip, wm_error *err)
{
    if (clip >= character->clips.count)
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no clip %u, as %s has %u", clip, character->name,
                       character->clips.count);
    wm_part *root = character->parts;
    const char *mdx = character->clips.clips[clip].mdx;
    if (!mdx || root->model->format != WM_FORMAT_MDM || (root->mdx && wm_same_path(root->mdx, mdx)))
        return WM_OK;
    /* A model never gives memory back, so switching to and fro would grow the one that is there. */
    wm_model *model;
    wm_status status = wm_game_load_model(character->lookup.game, root->path, mdx, &model, err);
    if (status != WM_OK)
        return status;
    wm_model_free(root->model);
    root->model = model;
    root->mdx = mdx;
    return WM_OK;
}

wm_playing wm_part_frames_at(const wm_character *character, uint32_t part, uint32_t clip, float seconds,
                             uint32_t *frame, uint32_t *next_frame, float *share)
{
    *frame = *next_frame = wm_part_rest_frame(character, part);
    *share = 0;
    if (part >= character->part_count || clip >= character->clips.count)
        return WM_PART_RESTS;
    const wm_part *played = &character->parts[part];
    wm_clip moved;
    if (!wm_clip_for(&character->clips, clip, played->motion, &moved))
        return WM_PART_RESTS;

    double steps = fmin(fmax((double)seconds * moved.fps, 0), UINT32_MAX - 1);
    uint32_t frames[2] = {wm_clip_frame_at(&moved, (uint32_t)steps), wm_clip_frame_at(&moved, (uint32_t)steps + 1)};
    /* The games show frame 0 in place of one that the model lacks. */
    if (frames[0] < played->model->frame_count && frames[1] < played->model->frame_count) {
        *frame = frames[0];
        *next_frame = frames[1];
        *share = (float)(steps - floor(steps));
    } else {
        *frame = *next_frame = 0;
    }
    return moved.hidden_parts & wm_motion_mask(played->motion) ? WM_PART_IS_HIDDEN : WM_PART_PLAYS;
}
