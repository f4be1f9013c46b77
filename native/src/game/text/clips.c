/* A model's clips, as the public interface shows them. */
#include "game/text/clips.h"

#include <stdlib.h>
#include <string.h>

/* A weapon's part holds only the clips that animate it, back to back, and shows frame 0 in the others. */
static void move_to_weapon_part(const wm_clip_table *table, uint32_t clip, uint32_t bit, wm_clip *moved)
{
    moved->first = 0;
    if (!(moved->animated_parts >> bit & 1)) {
        moved->count = 1;
        moved->loop = 0;
        return;
    }
    for (uint32_t earlier = 0; earlier < clip; earlier++)
        if (table->clips[earlier].animated_parts >> bit & 1)
            moved->first += table->clips[earlier].count;
}

bool wm_clip_for(const wm_clip_table *table, uint32_t clip, wm_motion motion, wm_clip *moved)
{
    *moved = table->clips[clip];
    switch (motion.kind) {
    case WM_WHOLE:
        return moved->group != WM_GROUP_HEAD;
    case WM_LEGS:
        return moved->group == WM_GROUP_BOTH || moved->group == WM_GROUP_LEGS;
    case WM_TORSO:
        return moved->group == WM_GROUP_BOTH || moved->group == WM_GROUP_TORSO;
    case WM_HEAD:
        return moved->group == WM_GROUP_HEAD;
    case WM_WEAPON_PART:
        move_to_weapon_part(table, clip, motion.weapon_part, moved);
        return true;
    default:
        return false;
    }
}

wm_status wm_clips_create(wm_clips **clips, wm_error *err)
{
    *clips = calloc(1, sizeof **clips);
    return *clips ? WM_OK : wm_out_of_memory(err);
}

void wm_clips_free(wm_clips *clips)
{
    if (clips)
        wm_arena_free(&clips->lookup.arena);
    free(clips);
}

wm_clip_list wm_clips_kind(const wm_clips *clips)
{
    return clips->table.kind;
}

uint32_t wm_clips_count(const wm_clips *clips)
{
    return clips->table.count;
}

uint32_t wm_clips_warning_count(const wm_clips *clips)
{
    return clips->lookup.warnings.count;
}

const char *wm_clips_warning(const wm_clips *clips, uint32_t warning)
{
    return warning < clips->lookup.warnings.count ? clips->lookup.warnings.text[warning] : "";
}

static const wm_clip *clip_at(const wm_clips *clips, uint32_t clip)
{
    static const wm_clip none = {.name = ""};
    return clip < clips->table.count ? &clips->table.clips[clip] : &none;
}

const char *wm_clip_name(const wm_clips *clips, uint32_t clip)
{
    return clip_at(clips, clip)->name;
}

const char *wm_clip_mdx(const wm_clips *clips, uint32_t clip)
{
    return clip_at(clips, clip)->mdx ? clip_at(clips, clip)->mdx : "";
}

uint32_t wm_clip_frame_count(const wm_clips *clips, uint32_t clip)
{
    return clip_at(clips, clip)->count;
}

uint32_t wm_clip_frame(const wm_clips *clips, uint32_t clip, uint32_t step)
{
    const wm_clip *played = clip_at(clips, clip);
    if (played->count == 0)
        return played->first;
    if (step >= played->count)
        step = played->loop ? played->count - played->loop + (step - played->count) % played->loop : played->count - 1;
    return played->first + (played->reversed ? played->count - 1 - step : step);
}

const char *wm_clip_name_without_group(const char *name)
{
    static const char *const prefixes[] = {"BOTH_", "TORSO_", "LEGS_", "HD_"};
    for (size_t p = 0; p < WM_COUNT_OF(prefixes); p++)
        if (wm_starts_with(name, prefixes[p]))
            return name + strlen(prefixes[p]);
    return name;
}

wm_status wm_clips_find(const wm_clips *clips, const char *name, uint32_t *clip, wm_error *err)
{
    const wm_clip_table *table = &clips->table;
    for (int exact = 1; exact >= 0; exact--)
        for (*clip = 0; *clip < table->count; ++*clip) {
            const char *candidate = table->clips[*clip].name;
            if (wm_equal_ignoring_case(exact ? candidate : wm_clip_name_without_group(candidate), name))
                return WM_OK;
        }
    *clip = 0;
    if (!table->path)
        return wm_fail(err, WM_ERR_NOT_FOUND,
                       "there is no clip \"%s\", as the model has no wolfanim.cfg, animation.cfg or weapon.cfg beside "
                       "it and is in no animation group",
                       name);

    /* A long list is cut short, so the likeliest names go first. */
    wm_lookup lookup = {0};
    const char **names = NULL;
    size_t count = 0;
    for (int alike = 1; alike >= 0; alike--)
        for (uint32_t c = 0; c < table->count; c++)
            if (wm_contains(table->clips[c].name, name) == alike)
                WM_APPEND(&lookup.arena, names, count, table->clips[c].name);
    wm_fail(err, WM_ERR_NOT_FOUND, "%s: there is no clip \"%s\" for this model; it has %s", table->path, name,
            wm_print_list(&lookup.arena, names, count));
    return wm_lookup_end(&lookup, WM_ERR_NOT_FOUND, err);
}

static wm_status append(wm_clips *clips, wm_clip clip, wm_error *err)
{
    wm_arena *arena = &clips->lookup.arena;
    wm_clip_table *table = &clips->table;
    const wm_clip *last = clip_at(clips, table->count - 1);
    clip.first = last->first + last->count;
    if (table->count == WM_MAX_CLIPS || clip.count > WM_MAX_FRAMES || clip.first + clip.count > 2 * WM_MAX_FRAMES)
        return wm_fail(err, WM_ERR_LIMIT, "with clip \"%s\" the list would pass %u clips, or a model %u frames",
                       clip.name, WM_MAX_CLIPS, WM_MAX_FRAMES);
    clip.name = wm_escaped(arena, clip.name);
    clip.mdx = NULL;
    clip.file = "";
    clip.line = 0;
    clip.reversed = false;
    WM_APPEND(arena, table->clips, table->count, clip);
    return arena->failed ? wm_out_of_memory(err) : WM_OK;
}

wm_status wm_clips_append(wm_clips *clips, const char *name, uint32_t frame_count, uint32_t loop, float fps,
                          int32_t move_speed, int32_t blend, wm_error *err)
{
    if (!(fps >= 0.001f && fps <= 1000))
        return wm_fail(err, WM_ERR_ARGUMENT, "clip \"%s\" has %g frames a second; the games play up to 1000", name,
                       fps);
    return append(clips,
                  (wm_clip){name, .count = frame_count, .loop = loop < frame_count ? loop : frame_count, .fps = fps,
                            .move_speed = move_speed, .blend = blend},
                  err);
}

wm_status wm_clips_set_extras(wm_clips *clips, uint32_t clip, int32_t priority, uint32_t animated_mask,
                              uint32_t hidden_mask, wm_error *err)
{
    if (clip >= clips->table.count)
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no clip %u, as the list has %u", clip, clips->table.count);
    if (animated_mask >> (WM_WEAPON_ITSELF + 1) || hidden_mask >> WM_WEAPON_ITSELF)
        return wm_fail(err, WM_ERR_ARGUMENT, "a weapon's parts are numbered 0 to %d", WM_WEAPON_ITSELF - 1);
    wm_clip *changed = &clips->table.clips[clip];
    changed->priority = priority;
    changed->animated_parts = animated_mask;
    changed->hidden_parts = hidden_mask;
    return WM_OK;
}

wm_status wm_clips_append_copy(wm_clips *clips, const wm_clips *from, uint32_t clip, wm_error *err)
{
    if (clip >= from->table.count)
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no clip %u, as the list has %u", clip, from->table.count);
    return append(clips, from->table.clips[clip], err);
}

void wm_clip_describe(wm_json *json, wm_json_node *node, const wm_clip *clip)
{
    static const char *const groups[] = {"both", "torso", "legs", "head"};
    wm_json_text(json, node, "name", clip->name);
    wm_json_integer(json, node, "first", clip->first);
    wm_json_integer(json, node, "count", clip->count);
    wm_json_integer(json, node, "loop", clip->loop);
    wm_json_float(json, node, "fps", clip->fps);
    wm_json_bool(json, node, "reversed", clip->reversed);
    wm_json_integer(json, node, "move_speed", clip->move_speed);
    wm_json_integer(json, node, "blend", clip->blend);
    wm_json_integer(json, node, "priority", clip->priority);
    wm_json_integer(json, node, "animated_mask", clip->animated_parts);
    wm_json_integer(json, node, "hidden_mask", clip->hidden_parts);
    wm_json_text(json, node, "group", groups[clip->group]);
    wm_json_text(json, node, "mdx", clip->mdx);
    wm_json_text(json, node, "file", clip->file);
    wm_json_integer(json, node, "line", clip->line);
}

void wm_clip_table_describe(wm_json *json, wm_json_node *node, const wm_clip_table *table, const wm_warnings *warnings)
{
    wm_json_text(json, node, "clip_list", table->path);
    wm_json_text(json, node, "clip_list_kind", wm_clip_list_name(table->kind));
    wm_json_node *list = wm_json_array(json, node, "warnings");
    for (uint32_t w = 0; w < warnings->count; w++)
        wm_json_text(json, list, NULL, warnings->text[w]);
}

wm_status wm_clips_describe(const wm_clips *clips, wm_buffer **text, wm_error *err)
{
    wm_json json = {0};
    wm_json_node *root = wm_json_object(&json, NULL, NULL), *list = wm_json_array(&json, root, "clips");
    for (uint32_t c = 0; c < clips->table.count; c++)
        wm_clip_describe(&json, wm_json_object(&json, list, NULL), &clips->table.clips[c]);
    wm_clip_table_describe(&json, root, &clips->table, &clips->lookup.warnings);
    return wm_json_finish(&json, text, err);
}
