/* The public calls that fill in a plan, and read it. */
#include "game/clip_plan/plan.h"

#include "model/vocabulary.h"

#include <stdlib.h>

static wm_status memory_status(const wm_clip_plan *plan, wm_error *err)
{
    return plan->lookup.arena.failed ? wm_out_of_memory(err) : WM_OK;
}

/* A model's clips are only some of their list's rows, so the list is read again from its files. */
static void read_original(wm_clip_plan *plan, const wm_clip_table *table)
{
    wm_package files = {0};
    /* wm_package_add would refuse a path that only Windows cannot hold. */
    for (const wm_side_file *file = table->files.files; file < table->files.files + table->files.count; file++)
        wm_package_hold(&files, (wm_package_file){file->path, file->text, file->size});
    plan->lookup.package = &files;
    plan->original = wm_clip_table_load(&plan->lookup, table->path, table->kind);
    plan->lookup.package = NULL;
    if (plan->lookup.warnings.count > 0)
        plan->first_mistake = wm_print(&plan->lookup.arena, "%s", plan->lookup.warnings.text[0]);
    plan->lookup.warnings = (wm_warnings){0};
    plan->lookup.arena.failed |= files.arena.failed;
    wm_arena_free(&files.arena);
}

wm_status wm_clip_plan_create(const wm_clips *original, wm_format format, wm_engine engine, wm_clip_list kind,
                              uint32_t flags, wm_clip_plan **plan, wm_error *err)
{
    *plan = NULL;
    if (kind != WM_CLIP_LIST_NONE && !*wm_clip_list_name(kind))
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no kind of clip list number %u", kind);
    wm_status status = wm_require_choices(format, engine, WM_MDC_AUTO, err);
    if (status != WM_OK)
        return status;
    wm_clip_plan *made = calloc(1, sizeof *made);
    if (!made)
        return wm_out_of_memory(err);
    made->format = format;
    made->engine = engine;
    made->kind = kind;
    made->only_clips = flags & WM_PLAN_ONLY_CLIPS;
    if (original && original->table.files.count > 0)
        read_original(made, &original->table);
    status = memory_status(made, err);
    if (status == WM_OK)
        *plan = made;
    else
        wm_clip_plan_free(made);
    return status;
}

void wm_clip_plan_free(wm_clip_plan *plan)
{
    if (plan)
        wm_arena_free(&plan->lookup.arena);
    free(plan);
}

/* ---- Filling it in ---- */

static wm_status require_unfinished(const wm_clip_plan *plan, wm_error *err)
{
    return plan->is_finished ? wm_fail(err, WM_ERR_ARGUMENT, "the plan is finished already; create another") : WM_OK;
}

wm_status wm_clip_plan_add_model(wm_clip_plan *plan, const char *path, wm_motion motion, uint32_t frame_count,
                                 wm_error *err)
{
    if (motion >= wm_motion_of_part(WM_MOST_WEAPON_PARTS - 1) + 1)
        return wm_fail(err, WM_ERR_ARGUMENT, "%s: %u is not a motion", path, motion);
    if (plan->model_count == WM_MAX_PARTS)
        return wm_fail(err, WM_ERR_LIMIT, "%s: a list may have %u models", path, WM_MAX_PARTS);
    wm_status status = wm_fail_in(err, wm_require_frame_count(frame_count, err), path);
    if (status == WM_OK)
        status = require_unfinished(plan, err);
    if (status != WM_OK)
        return status;
    wm_planned_model model = {wm_escaped(&plan->lookup.arena, path), .motion = motion, .frame_count = frame_count};
    WM_APPEND(&plan->lookup.arena, plan->models, plan->model_count, model);
    return memory_status(plan, err);
}

static wm_status add_clip(wm_clip_plan *plan, wm_clip clip, bool has_own_frames, wm_error *err)
{
    enum { LARGEST_FIRST = 1 << 24 };
    if (plan->clip_count == WM_MAX_CLIPS || clip.count > LARGEST_FIRST || clip.first > LARGEST_FIRST)
        return wm_fail(err, WM_ERR_LIMIT, "with clip \"%s\" the list would pass %u clips, or a model %u frames",
                       clip.name, WM_MAX_CLIPS, WM_MAX_FRAMES);
    wm_status status = require_unfinished(plan, err);
    if (status != WM_OK)
        return status;
    clip.name = wm_escaped(&plan->lookup.arena, clip.name);
    clip.mdx = clip.mdx ? wm_escaped(&plan->lookup.arena, clip.mdx) : NULL;
    wm_planned_row added = {clip, .number = (int32_t)plan->clip_count, .has_own_frames = has_own_frames};
    WM_APPEND(&plan->lookup.arena, plan->clips, plan->clip_count, added);
    return memory_status(plan, err);
}

static bool original_has_rate(const wm_clip_plan *plan, float fps)
{
    for (uint32_t c = 0; c < plan->original.count; c++)
        if (plan->original.clips[c].fps == fps)
            return true;
    return false;
}

wm_status wm_clip_plan_add_clip(wm_clip_plan *plan, const char *name, int32_t row, uint32_t first, uint32_t frame_count,
                                uint32_t loop, float fps, uint32_t flags, wm_error *err)
{
    wm_clip clip = {name, .row = row < 0 ? WM_NO_ROW : (uint32_t)row, .first = first};
    clip.reversed = flags & WM_CLIP_REVERSED;
    wm_status status = wm_clip_set_timing(&clip, frame_count, loop, fps, err);
    /* A rate that is out of range must not stop an export if the list had it already. */
    if (status != WM_OK && original_has_rate(plan, fps)) {
        status = wm_clip_set_timing(&clip, frame_count, loop, 1, err);
        clip.fps = fps;
    }
    return status == WM_OK ? add_clip(plan, clip, flags & WM_CLIP_OWN_FRAMES, err) : status;
}

wm_status wm_clip_plan_set_columns(wm_clip_plan *plan, const char *mdx, int32_t move_speed, int32_t blend,
                                   int32_t priority, uint32_t animated_mask, uint32_t hidden_mask, wm_error *err)
{
    if (plan->clip_count == 0)
        return wm_fail(err, WM_ERR_ARGUMENT, "no clip has been added to the plan");
    wm_clip *clip = &plan->clips[plan->clip_count - 1].clip;
    clip->mdx = mdx && *mdx ? wm_escaped(&plan->lookup.arena, mdx) : NULL;
    clip->move_speed = move_speed;
    clip->blend = blend;
    clip->priority = priority;
    wm_status status = wm_clip_set_masks(clip, animated_mask, hidden_mask, err);
    return status == WM_OK ? memory_status(plan, err) : status;
}

wm_status wm_clip_plan_add_copy(wm_clip_plan *plan, const wm_clips *from, uint32_t clip, wm_error *err)
{
    if (clip >= from->table.count)
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no clip %u, as the list has %u", clip, from->table.count);
    wm_clip copy = from->table.clips[clip];
    copy.list = copy.file = NULL;
    copy.text = (wm_row_text){0};
    return add_clip(plan, copy, false, err);
}

wm_status wm_clip_plan_finish(wm_clip_plan *plan, const char *file, wm_error *err)
{
    wm_status status = require_unfinished(plan, err);
    plan->is_finished = true;
    if (status == WM_OK && plan->model_count == 0)
        status = wm_fail(err, WM_ERR_ARGUMENT, "no model has been added to the plan");
    if (status == WM_OK)
        status = wm_plan_rows(plan, err);
    if (status == WM_OK && !plan->lookup.arena.failed)
        status = wm_plan_frames(plan, err);
    if (status == WM_OK && !plan->lookup.arena.failed)
        status = wm_plan_texts(plan, err);
    if (status == WM_OK && !plan->lookup.arena.failed)
        status = wm_plan_names(plan, file, err);
    return plan->lookup.arena.failed ? wm_out_of_memory(err) : status;
}

/* ---- Reading it ---- */

uint32_t wm_clip_plan_file_count(const wm_clip_plan *plan)
{
    return plan->file_count;
}

const char *wm_clip_plan_file_path(const wm_clip_plan *plan, uint32_t file)
{
    return file < plan->file_count ? plan->files[file].text.path : "";
}

wm_status wm_clip_plan_file_text(const wm_clip_plan *plan, uint32_t file, wm_buffer **text, wm_error *err)
{
    *text = NULL;
    if (file >= plan->file_count)
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no file %u, as the plan has %u", file, plan->file_count);
    return wm_buffer_create(plan->files[file].text.text, plan->files[file].text.size, text, err);
}

uint32_t wm_clip_plan_warning_count(const wm_clip_plan *plan)
{
    return plan->lookup.warnings.count;
}

const char *wm_clip_plan_warning(const wm_clip_plan *plan, uint32_t warning)
{
    return warning < plan->lookup.warnings.count ? plan->lookup.warnings.text[warning] : "";
}

static void describe_model(wm_json *json, wm_json_node *node, const wm_planned_model *model)
{
    wm_json_text(json, node, "path", model->written_path);
    wm_json_node *runs = wm_json_array(json, node, "runs");
    for (uint32_t r = 0; r < model->run_count; r++) {
        wm_json_node *run = wm_json_object(json, runs, NULL);
        wm_json_integer(json, run, "clip", model->runs[r].clip);
        wm_json_integer(json, run, "first", model->runs[r].first);
        wm_json_integer(json, run, "count", model->runs[r].count);
    }
}

wm_status wm_clip_plan_describe(const wm_clip_plan *plan, wm_buffer **text, wm_error *err)
{
    wm_json json = {0};
    wm_json_node *root = wm_json_object(&json, NULL, NULL);
    wm_json_text(&json, root, "kind", wm_clip_list_name(plan->kind));
    wm_json_node *list = wm_json_array(&json, root, "models");
    for (uint32_t m = 0; m < plan->model_count; m++)
        describe_model(&json, wm_json_object(&json, list, NULL), &plan->models[m]);
    list = wm_json_array(&json, root, "files");
    for (uint32_t f = 0; f < plan->file_count; f++) {
        wm_json_node *file = wm_json_object(&json, list, NULL);
        wm_json_text(&json, file, "path", plan->files[f].text.path);
        wm_json_bool(&json, file, "changed", plan->files[f].is_changed);
    }
    list = wm_json_array(&json, root, "warnings");
    for (uint32_t w = 0; w < plan->lookup.warnings.count; w++)
        wm_json_text(&json, list, NULL, plan->lookup.warnings.text[w]);
    return wm_json_finish(&json, text, err);
}

/* ---- A list on its own ---- */

/* The caller has only the clips, so these models stand for whichever hold them. */
static wm_status add_imagined_models(wm_clip_plan *plan, const char *path, wm_error *err)
{
    if (plan->kind != WM_CLIP_LIST_ANIMATION && plan->kind != WM_CLIP_LIST_WOLFANIM)
        return wm_clip_plan_add_model(plan, path, WM_MOTION_WHOLE, 0, err);
    wm_status status = wm_clip_plan_add_model(plan, path, WM_MOTION_LEGS, 0, err);
    return status == WM_OK ? wm_clip_plan_add_model(plan, path, WM_MOTION_TORSO, 0, err) : status;
}

wm_status wm_clips_write(const wm_clips *clips, wm_clip_list kind, const char *model_path, wm_buffer **text,
                         wm_error *err)
{
    *text = NULL;
    if (kind == WM_CLIP_LIST_NONE)
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no kind of clip list number %u", kind);
    const char *path = model_path ? model_path : "";
    wm_format format = wm_format_of_path(path) == WM_FORMAT_MDS ? WM_FORMAT_MDS : WM_FORMAT_MD3;
    wm_clip_plan *plan;
    wm_status status = wm_clip_plan_create(NULL, format, WM_ENGINE_ANY, kind, WM_PLAN_ONLY_CLIPS, &plan, err);
    if (!plan)
        return status;
    plan->has_no_models = true;
    status = add_imagined_models(plan, path, err);
    for (uint32_t c = 0; c < clips->table.count && status == WM_OK; c++)
        status = wm_clip_plan_add_copy(plan, clips, c, err);
    if (status == WM_OK)
        status = wm_clip_plan_finish(plan, NULL, err);
    if (status == WM_OK)
        status = wm_clip_plan_file_text(plan, 0, text, err);
    wm_clip_plan_free(plan);
    return status;
}
