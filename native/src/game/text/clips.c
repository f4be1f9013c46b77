/* A model's clips, as the public interface shows them. */
#include "game/text/clips.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The public mask has the weapon itself at bit 7, so the parts that RealRTCW added lie one bit higher. */
enum { PUBLIC_WEAPON_BIT = 7, FIRST_SEVEN_PARTS = (1 << PUBLIC_WEAPON_BIT) - 1 };

bool wm_group_drives(wm_clip_group group, wm_motion motion)
{
    switch (motion) {
    case WM_MOTION_STILL:
        return false;
    case WM_MOTION_LEGS:
        return group == WM_GROUP_BOTH || group == WM_GROUP_LEGS;
    case WM_MOTION_TORSO:
        return group == WM_GROUP_BOTH || group == WM_GROUP_TORSO;
    case WM_MOTION_HEAD:
        return group == WM_GROUP_HEAD;
    default:
        return group != WM_GROUP_HEAD;
    }
}

bool wm_clip_for(const wm_clip_table *table, uint32_t clip, wm_motion motion, wm_clip *moved)
{
    *moved = table->clips[clip];
    if (wm_clip_holds(moved, motion)) {
        moved->first = 0;
        moved->count = 1;
        moved->loop = 0;
    } else if (wm_motion_mask(motion)) {
        /* A weapon's part holds only the clips that animate it, back to back. */
        moved->first = 0;
        for (const wm_clip *earlier = table->clips; earlier < table->clips + clip; earlier++)
            moved->first += wm_clip_holds(earlier, motion) ? 0 : earlier->count;
    }
    return wm_group_drives(moved->group, motion);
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

wm_status wm_clips_deliver(wm_clips **clips, wm_error *err)
{
    (*clips)->lookup.game = NULL;
    (*clips)->lookup.package = NULL;
    if (!(*clips)->lookup.arena.failed)
        return WM_OK;
    wm_clips_free(*clips);
    *clips = NULL;
    return wm_out_of_memory(err);
}

wm_status wm_clips_read(const wm_package *files, const char *path, wm_clip_list kind, wm_clips **clips, wm_error *err)
{
    *clips = NULL;
    if (!*wm_clip_list_name(kind))
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no kind of clip list number %u", kind);
    if (!wm_package_find(files, path))
        return wm_fail(err, WM_ERR_NOT_FOUND, "%s: the package has no such file", path);
    wm_status status = wm_clips_create(clips, err);
    if (status != WM_OK)
        return status;
    (*clips)->lookup.package = files;
    (*clips)->table = wm_clip_table_load(&(*clips)->lookup, path, kind);
    return wm_clips_deliver(clips, err);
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

uint32_t wm_clip_first_frame(const wm_clips *clips, uint32_t clip)
{
    return clip_at(clips, clip)->first;
}

uint32_t wm_clip_loop(const wm_clips *clips, uint32_t clip)
{
    return clip_at(clips, clip)->loop;
}

float wm_clip_fps(const wm_clips *clips, uint32_t clip)
{
    return clip_at(clips, clip)->fps;
}

uint32_t wm_clip_is_reversed(const wm_clips *clips, uint32_t clip)
{
    return clip_at(clips, clip)->reversed;
}

int32_t wm_clip_move_speed(const wm_clips *clips, uint32_t clip)
{
    return clip_at(clips, clip)->move_speed;
}

int32_t wm_clip_blend(const wm_clips *clips, uint32_t clip)
{
    return clip_at(clips, clip)->blend;
}

int32_t wm_clip_priority(const wm_clips *clips, uint32_t clip)
{
    return clip_at(clips, clip)->priority;
}

static uint32_t place_at(uint32_t count, uint32_t loop, uint32_t step)
{
    if (step < count)
        return step;
    return loop ? count - loop + (step - count) % loop : count - 1;
}

uint32_t wm_clip_frame_at(const wm_clip *clip, uint32_t step)
{
    if (clip->count == 0)
        return clip->first;
    uint32_t place = place_at(clip->count, clip->loop, step);
    return clip->first + (clip->reversed ? clip->count - 1 - place : place);
}

uint32_t wm_clip_frame(const wm_clips *clips, uint32_t clip, uint32_t step)
{
    return wm_clip_frame_at(clip_at(clips, clip), step);
}

void wm_clip_playback(uint32_t frame_count, uint32_t loop, float fps, float timeline_fps, uint32_t *places,
                      size_t place_count)
{
    for (size_t p = 0; p < place_count; p++) {
        double step = fmin(fmax((double)p * fps / timeline_fps, 0), UINT32_MAX);
        places[p] = frame_count ? place_at(frame_count, loop < frame_count ? loop : frame_count, (uint32_t)step) : 0;
    }
}

/* An exact name is better than one that lacks its group. 0 means that the clip is not the one wanted. */
static int likeness(const char *clip_name, const char *wanted)
{
    if (wm_equal_ignoring_case(clip_name, wanted))
        return 2;
    return wm_equal_ignoring_case(wm_clip_name_without_group(clip_name), wanted);
}

int32_t wm_clip_named(uint32_t count, const char *const *names, const char *wanted)
{
    int32_t best = -1;
    for (uint32_t c = 0; c < count; c++)
        if (likeness(names[c], wanted) > (best < 0 ? 0 : likeness(names[best], wanted)))
            best = (int32_t)c;
    return best;
}

static void explain_missing_clip(const wm_clip_table *table, const char *name, wm_arena *arena, wm_error *err)
{
    if (!table->path && table->count == 0) {
        wm_fail(err, WM_ERR_NOT_FOUND,
                "there is no clip \"%s\", as the model has no wolfanim.cfg, animation.cfg or weapon.cfg beside it and "
                "is in no animation group",
                name);
        return;
    }
    /* A long list is cut short, so the likeliest names go first. */
    const char **names = NULL;
    size_t count = 0;
    for (int alike = 1; alike >= 0; alike--)
        for (uint32_t c = 0; c < table->count; c++)
            if (wm_contains(table->clips[c].name, name) == alike)
                WM_APPEND(arena, names, count, table->clips[c].name);
    wm_fail(err, WM_ERR_NOT_FOUND, "there is no clip \"%s\" for this model; it has %s", name,
            wm_print_list(arena, names, count));
    wm_fail_in(err, WM_ERR_NOT_FOUND, table->path);
}

wm_status wm_clips_find(const wm_clips *clips, const char *name, uint32_t *clip, wm_error *err)
{
    const wm_clip_table *table = &clips->table;
    int best = 0;
    *clip = 0;
    for (uint32_t c = 0; c < table->count; c++)
        if (likeness(table->clips[c].name, name) > best) {
            best = likeness(table->clips[c].name, name);
            *clip = c;
        }
    if (best > 0)
        return WM_OK;
    wm_lookup scratch = {0};
    explain_missing_clip(table, name, &scratch.arena, err);
    return wm_lookup_end(&scratch, WM_ERR_NOT_FOUND, err);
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
    clip.list = NULL;
    clip.file = "";
    clip.row = WM_NO_ROW;
    clip.text = (wm_row_text){0};
    clip.line = 0;
    clip.reversed = false;
    WM_APPEND(arena, table->clips, table->count, clip);
    return arena->failed ? wm_out_of_memory(err) : WM_OK;
}

wm_status wm_clip_set_timing(wm_clip *clip, uint32_t frame_count, uint32_t loop, float fps, wm_error *err)
{
    if (!(fps >= 0.001f && fps <= 1000))
        return wm_fail(err, WM_ERR_ARGUMENT, "clip \"%s\" has %g frames a second; the games play up to 1000",
                       clip->name, fps);
    clip->count = frame_count;
    clip->loop = loop < frame_count ? loop : frame_count;
    clip->fps = fps;
    return WM_OK;
}

wm_status wm_clip_set_masks(wm_clip *clip, uint32_t animated_mask, uint32_t hidden_mask, wm_error *err)
{
    if (animated_mask >> (WM_MOST_WEAPON_PARTS + 1) || hidden_mask >> WM_MOST_WEAPON_PARTS)
        return wm_fail(err, WM_ERR_ARGUMENT, "a weapon's parts are numbered 0 to %d", WM_MOST_WEAPON_PARTS - 1);
    uint32_t later_parts = animated_mask >> (PUBLIC_WEAPON_BIT + 1) << PUBLIC_WEAPON_BIT;
    uint32_t weapon = (animated_mask >> PUBLIC_WEAPON_BIT & 1) << WM_WEAPON_ITSELF;
    clip->animated_parts = (animated_mask & FIRST_SEVEN_PARTS) | later_parts | weapon;
    clip->hidden_parts = hidden_mask;
    return WM_OK;
}

static uint32_t public_animated_mask(uint32_t animated_parts)
{
    uint32_t parts = animated_parts & ~(1u << WM_WEAPON_ITSELF);
    uint32_t later_parts = parts >> PUBLIC_WEAPON_BIT << (PUBLIC_WEAPON_BIT + 1);
    return (parts & FIRST_SEVEN_PARTS) | later_parts | animated_parts >> WM_WEAPON_ITSELF << PUBLIC_WEAPON_BIT;
}

uint32_t wm_motion_animated_bit(wm_motion motion)
{
    return motion < WM_MOTION_WEAPON_PART + WM_MOST_WEAPON_PARTS ? public_animated_mask(wm_motion_mask(motion)) : 0;
}

wm_status wm_clips_append(wm_clips *clips, const char *name, uint32_t frame_count, uint32_t loop, float fps,
                          int32_t move_speed, int32_t blend, wm_error *err)
{
    wm_clip clip = {name, .move_speed = move_speed, .blend = blend};
    wm_status status = wm_clip_set_timing(&clip, frame_count, loop, fps, err);
    return status == WM_OK ? append(clips, clip, err) : status;
}

wm_status wm_clips_set_extras(wm_clips *clips, uint32_t clip, int32_t priority, uint32_t animated_mask,
                              uint32_t hidden_mask, wm_error *err)
{
    if (clip >= clips->table.count)
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no clip %u, as the list has %u", clip, clips->table.count);
    wm_status status = wm_clip_set_masks(&clips->table.clips[clip], animated_mask, hidden_mask, err);
    if (status == WM_OK)
        clips->table.clips[clip].priority = priority;
    return status;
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
    wm_json_integer(json, node, "animated_mask", public_animated_mask(clip->animated_parts));
    wm_json_integer(json, node, "hidden_mask", clip->hidden_parts);
    wm_json_text(json, node, "group", groups[clip->group]);
    wm_json_text(json, node, "mdx", clip->mdx);
    wm_json_text(json, node, "file", clip->file);
    wm_json_integer(json, node, "line", clip->line);
    wm_json_text(json, node, "list", clip->list);
    wm_json_integer(json, node, "row", clip->row == WM_NO_ROW ? -1 : (int64_t)clip->row);
}

void wm_clip_files_describe(wm_json *json, wm_json_node *lists, const wm_clip_table *table)
{
    if (!table->path)
        return;
    wm_json_node *node = wm_json_object(json, lists, NULL);
    wm_json_text(json, node, "path", table->path);
    wm_json_text(json, node, "kind", wm_clip_list_name(table->kind));
    wm_json_node *files = wm_json_array(json, node, "files");
    for (uint32_t f = 0; f < table->files.count; f++)
        wm_json_text(json, files, NULL, table->files.files[f].path);
}

void wm_clip_table_describe(wm_json *json, wm_json_node *node, const wm_clip_table *table, const wm_warnings *warnings)
{
    wm_json_text(json, node, "clip_list", table->path);
    wm_json_text(json, node, "clip_list_kind", wm_clip_list_name(table->kind));
    wm_json_bool(json, node, "fixed_legs", table->has_fixed_legs);
    wm_json_bool(json, node, "fixed_torso", table->has_fixed_torso);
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
    wm_clip_files_describe(&json, wm_json_array(&json, root, "clip_lists"), &clips->table);
    wm_clip_table_describe(&json, root, &clips->table, &clips->lookup.warnings);
    return wm_json_finish(&json, text, err);
}
