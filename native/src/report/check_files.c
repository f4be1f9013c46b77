/* Rules for the files around a model: its levels of detail, a file of the other extension that hides it, and its clips.
 */
#include "game/characters/related_files.h"
#include "report/check.h"

#include <string.h>

enum { LEVEL_COUNT = 4 };

static bool has_levels(const wm_check *check)
{
    return wm_ends_with(check->path, ".md3") || wm_ends_with(check->path, ".mdc");
}

void wm_check_find_level(wm_check *check)
{
    wm_arena *arena = &check->lookup.arena;
    const char *stem = wm_path_without_extension(arena, check->path);
    size_t length = strlen(stem);
    check->full_detail_path = check->path;
    if (!has_levels(check) || length < 3 || stem[length - 2] != '_' || !strchr("123", stem[length - 1]))
        return;
    const char *path = wm_print(arena, "%.*s%s", (int)length - 2, stem, wm_path_extension(check->path));
    wm_found found = wm_find_named_model(&check->lookup, path);
    if (found.path) {
        check->full_detail_path = found.path;
        check->level = (uint32_t)(stem[length - 1] - '0');
    }
}

/* Gives NULL, after a finding, if the file does not load. */
static wm_model *load_related_model(wm_check *check, const wm_found *found, wm_engines where)
{
    wm_model *model = NULL;
    wm_error err;
    wm_status status = wm_found_load(&check->lookup, found, &model, &err);
    if (status == WM_ERR_MEMORY)
        check->lookup.arena.failed = true;
    else if (status != WM_OK)
        wm_check_report(check, WM_SEVERITY_ERROR, where, "unreadable",
                        "the game loads another file for this model, which is broken: %s", err.message);
    return model;
}

static uint32_t last_frame_of(const wm_clips *clips, uint32_t clip)
{
    uint32_t first = wm_clip_frame(clips, clip, 0);
    uint32_t last = wm_clip_frame(clips, clip, wm_clip_frame_count(clips, clip) - 1);
    return first > last ? first : last;
}

/* Returns true if there is a clip list, and the lesser level has every frame that it plays. The game never plays a
 * frame that the full model lacks. */
static bool has_played_frames(wm_check *check, const wm_model *full, const wm_model *lesser)
{
    wm_clips *clips = NULL;
    wm_status status = wm_listed_clips(check->game, check->full_detail_path, &clips, NULL);
    check->lookup.arena.failed |= status == WM_ERR_MEMORY;
    bool has_all = status == WM_OK && wm_clips_count(clips) > 0;
    for (uint32_t c = 0; has_all && lesser->frame_count < full->frame_count && c < wm_clips_count(clips); c++)
        has_all = wm_clip_frame_count(clips, c) == 0 || last_frame_of(clips, c) < lesser->frame_count;
    wm_clips_free(clips);
    return has_all;
}

static void check_level_frames(wm_check *check, const wm_model *other, const char *other_path, wm_engines where)
{
    const wm_model *model = check->model;
    bool survives = has_played_frames(check, check->level ? other : model, check->level ? model : other);
    wm_check_report(check, survives ? WM_SEVERITY_WARNING : WM_SEVERITY_ERROR, where, "lod-frames",
                    "the game takes %s for another level of detail (LOD) of this model, but its frame count is %u, "
                    "not %u, so %s; export both with the same frames, or rename one",
                    other_path, other->frame_count, model->frame_count,
                    survives ? "the two may not move alike" : "one is read past its end");
}

static void check_level(wm_check *check, const wm_found *found, wm_engines where)
{
    const wm_model *model = check->model;
    wm_model *other = load_related_model(check, found, where);
    if (other && other->frame_count != model->frame_count)
        check_level_frames(check, other, found->path, where);
    else if (other && other->format != model->format)
        wm_check_report(check, WM_SEVERITY_ERROR, where & wm_engines_reading(WM_FORMAT_MDC), "lod-format",
                        "the game takes %s for another level of detail (LOD) of this model, but it is %s, not %s, "
                        "which can crash the game; convert one of them",
                        found->path, wm_format_title(other->format), wm_format_title(model->format));
    wm_model_free(other);
}

/* Checking the full model covers all its levels. Checking a lesser level covers only that one. */
static void check_levels(wm_check *check)
{
    wm_lookup *lookup = &check->lookup;
    const char *stem = wm_path_without_extension(&lookup->arena, check->full_detail_path);
    const char *gap = NULL;
    for (uint32_t level = 1; level < LEVEL_COUNT; level++) {
        const char *path = wm_print(&lookup->arena, "%s_%u%s", stem, level, wm_path_extension(check->path));
        wm_found found = wm_find_named_model(lookup, path);
        wm_engines where = ~wm_engines_exceeded(WM_LIMIT_LEVELS_OF_DETAIL, level + 1);
        if (!found.path && !gap)
            gap = path;
        if (!found.path || (check->level != 0 && check->level != level) || !(where & check->engines))
            continue;
        if (gap)
            wm_check_report(check, WM_SEVERITY_WARNING, where, "lod-gap",
                            "there is a level of detail (LOD) %s but no %s, and a gap can crash the game; number them "
                            "from 1 without one",
                            found.path, gap);
        if (check->level != 0)
            found = wm_find(lookup, check->full_detail_path);
        if (found.path)
            check_level(check, &found, where);
    }
}

static bool draws_the_same(wm_check *check, const wm_model *other)
{
    wm_findings *differences;
    wm_status status = wm_model_compare(check->model, other, -1, NULL, NULL, 0, &differences, NULL);
    check->lookup.arena.failed |= status == WM_ERR_MEMORY;
    bool same = status == WM_OK && differences->count == 0;
    wm_findings_free(differences);
    return same;
}

static wm_severity severity_of_hiding(wm_check *check, const wm_found *twin)
{
    wm_found hidden = wm_find(&check->lookup, check->path);
    /* Released archives carry such leftovers, and nobody misses them. */
    if (hidden.entry && !(check->flags & WM_CHECK_NEW_MODEL))
        return WM_SEVERITY_WARNING;
    return hidden.source == twin->source ? wm_check_spoiled(check) : WM_SEVERITY_ERROR;
}

static void check_other_extension(wm_check *check)
{
    wm_lookup *lookup = &check->lookup;
    bool is_md3 = wm_ends_with(check->path, ".md3");
    wm_engines md3_first = wm_engines_with(WM_TRIES_MD3_FIRST);
    wm_engines where = wm_engines_reading(WM_FORMAT_MDC) & (is_md3 ? ~md3_first : md3_first);
    const char *extension = is_md3 ? ".mdc" : ".md3";
    const char *stem = wm_path_without_extension(&lookup->arena, check->path);
    wm_found twin = wm_find(lookup, wm_print(&lookup->arena, "%s%s", stem, extension));
    wm_model *other = twin.path && (where & check->engines) ? load_related_model(check, &twin, where) : NULL;
    if (!other)
        return;
    bool same = draws_the_same(check, other);
    wm_check_report(check, same ? WM_SEVERITY_WARNING : severity_of_hiding(check, &twin), where, "hidden",
                    "%s (%s) hides this file, because the game tries %s first in any archive; remove it, or give this "
                    "file that extension",
                    wm_found_label(lookup, &twin), same ? "the same model, for now" : "a different model", extension);
    wm_model_free(other);
}

/* Checks the clips that play in the MDX at the game path `mdx`, or for "" in the model itself. */
static void check_clips_in(wm_check *check, const wm_clips *clips, const char *mdx, uint32_t frame_count)
{
    wm_arena *arena = &check->lookup.arena;
    const char **names = WM_NEW(arena, const char *, wm_clips_count(clips));
    uint32_t count = 0, furthest = 0;
    for (uint32_t c = 0; names && c < wm_clips_count(clips); c++) {
        if (wm_clip_frame_count(clips, c) == 0 || (mdx[0] && strcmp(wm_clip_mdx(clips, c), mdx) != 0) ||
            last_frame_of(clips, c) < frame_count)
            continue;
        names[count++] = wm_clip_name(clips, c);
        furthest = last_frame_of(clips, c) > furthest ? last_frame_of(clips, c) : furthest;
    }
    bool skeletal = wm_format_is_skeletal(check->model->format);
    if (count > 0)
        wm_check_report(check, skeletal ? WM_SEVERITY_ERROR : WM_SEVERITY_WARNING, WM_EVERY_ENGINE, "clip-range",
                        "the last frame of %s is %u, but the clip list runs to frame %u (%s), where the game %s; "
                        "correct the list, or export more frames",
                        mdx[0] ? mdx : "the model", frame_count - 1, furthest, wm_print_list(arena, names, count),
                        skeletal ? "reads past the end of the file" : "shows frame 0 instead");
}

static void check_clips_of_each_mdx(wm_check *check, const wm_clips *clips)
{
    for (uint32_t c = 0; c < wm_clips_count(clips); c++) {
        const char *path = wm_clip_mdx(clips, c);
        uint32_t first = 0;
        while (strcmp(wm_clip_mdx(clips, first), path) != 0)
            first++;
        if (first < c)
            continue;
        wm_found found = wm_find(&check->lookup, path);
        wm_model *mdx = found.path ? load_related_model(check, &found, WM_EVERY_ENGINE) : NULL;
        if (mdx)
            check_clips_in(check, clips, path, mdx->frame_count);
        wm_model_free(mdx);
    }
}

static void check_clips(wm_check *check)
{
    wm_clips *clips;
    wm_error err;
    if (!wm_lookup_tolerate(&check->lookup, wm_listed_clips(check->game, check->path, &clips, &err), &err))
        return;
    for (uint32_t w = 0; w < wm_clips_warning_count(clips); w++)
        wm_warn(&check->lookup.warnings, "%s", wm_clips_warning(clips, w));
    wm_check_clip_list(check, &clips->table);
    if (check->model->format == WM_FORMAT_MDM)
        check_clips_of_each_mdx(check, clips);
    else
        check_clips_in(check, clips, "", check->model->frame_count);
    wm_clips_free(clips);
}

wm_engines wm_check_measuring_engines(wm_check *check, bool *has_list)
{
    wm_clips *clips = NULL;
    if (check->game && wm_listed_clips(check->game, check->path, &clips, NULL) == WM_ERR_MEMORY)
        check->lookup.arena.failed = true;
    *has_list = clips && clips->table.count > 0;
    wm_engines where = 0;
    for (uint32_t c = 0; clips && c < clips->table.count; c++) {
        int32_t speed = clips->table.clips[c].move_speed;
        if (speed != 0)
            where |= wm_engines_with(speed < 0 ? WM_MEASURES_FEET : WM_MEASURES_EVERY_STEP);
    }
    wm_clips_free(clips);
    return where;
}

void wm_check_files(wm_check *check)
{
    if (has_levels(check)) {
        check_levels(check);
        check_other_extension(check);
    }
    if (check->level == 0 && check->model->format != WM_FORMAT_TAG)
        check_clips(check);
}
