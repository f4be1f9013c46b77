#include "clips.h"

#include "paths.h"
#include "platform.h"
#include "print.h"

#include <stdlib.h>

static bool is_mdm(const input *in)
{
    return wm_model_format(in->model) == WM_FORMAT_MDM;
}

/* The frames of an MDM are those of its MDX, so --mdx decides whose clips they are. */
static wm_status read_clips(input *in, wm_clips **clips, wm_error *err)
{
    const char *mdx = is_mdm(in) ? in->chosen->mdx : NULL;
    wm_game *elsewhere = NULL;
    wm_status status =
        mdx && platform_inspect(mdx).exists ? open_game(in->chosen, mdx, &elsewhere, err) : input_open_game(in, err);
    if (status == WM_OK && elsewhere)
        status = wm_game_clips(elsewhere, wm_game_opened_path(elsewhere), clips, err);
    else if (status == WM_OK)
        status = wm_game_clips(in->game, mdx ? mdx : input_game_path(in), clips, err);
    wm_game_free(elsewhere);
    return status;
}

static wm_status take_skeleton(input *in, const wm_clips *clips, uint32_t clip, bool is_first, wm_error *err)
{
    const char *mdx = wm_clip_mdx(clips, clip);
    if (!is_mdm(in) || in->chosen->mdx || !mdx[0] || (in->mdx_path && path_compare(mdx, in->mdx_path) == 0))
        return WM_OK;
    if (is_first)
        return input_set_skeleton(in, mdx, err);
    return explain(err, WM_ERR_ARGUMENT,
                   "clip \"%s\" is in %s and the clips before it are in %s, whose bones may have other lengths; "
                   "convert them separately",
                   wm_clip_name(clips, clip), mdx, in->mdx_path);
}

static wm_status take_frames(const input *in, const wm_clips *clips, uint32_t clip, selection *selected, wm_error *err)
{
    uint32_t count = wm_clip_frame_count(clips, clip), available = wm_model_frame_count(in->model);
    if (count == 0)
        return explain(err, WM_ERR_ARGUMENT, "clip \"%s\" has no frames", wm_clip_name(clips, clip));
    if (wm_clip_frame(clips, clip, 0) >= available || wm_clip_frame(clips, clip, count - 1) >= available)
        return explain(err, WM_ERR_ARGUMENT, "clip \"%s\" runs past the model's %u frames; correct its row in the list",
                       wm_clip_name(clips, clip), available);
    selected->frames = reallocate(selected->frames, (size_t)selected->frame_count + count, sizeof *selected->frames);
    for (uint32_t step = 0; step < count; step++)
        selected->frames[selected->frame_count++] = wm_clip_frame(clips, clip, step);
    return WM_OK;
}

static wm_status take_clips(input *in, selection *selected, wm_error *err)
{
    const word_list *names = &in->chosen->clips;
    selected->chosen = reallocate(NULL, names->count, sizeof *selected->chosen);
    wm_status status = WM_OK;
    for (uint32_t i = 0; i < names->count && status == WM_OK; i++) {
        status = wm_clips_find(selected->clips, names->words[i], &selected->chosen[i], err);
        if (status == WM_OK)
            status = take_skeleton(in, selected->clips, selected->chosen[i], i == 0, err);
        if (status == WM_OK)
            status = take_frames(in, selected->clips, selected->chosen[i], selected, err);
    }
    return status;
}

static wm_status plan_list(const input *in, const char *to, wm_format format, selection *selected, wm_error *err)
{
    const char *mdx = wm_clip_mdx(selected->clips, selected->chosen[0]);
    const char *game_path = in->game ? input_game_path(in) : path_name(in->path);
    wm_status status = wm_clip_plan_create(selected->clips, format, in->chosen->engine, WM_CLIP_LIST_NONE,
                                           WM_PLAN_ONLY_CLIPS, &selected->plan, err);
    if (status == WM_OK)
        status = wm_clip_plan_add_model(selected->plan, *mdx ? mdx : game_path, WM_MOTION_WHOLE, 0, err);
    for (uint32_t i = 0; i < in->chosen->clips.count && status == WM_OK; i++)
        status = wm_clip_plan_add_copy(selected->plan, selected->clips, selected->chosen[i], err);
    return status == WM_OK ? wm_clip_plan_finish(selected->plan, to, err) : status;
}

bool select_clips(input *in, const char *to, wm_format format, selection *selected)
{
    wm_error err;
    wm_status status = read_clips(in, &selected->clips, &err);
    for (uint32_t w = 0; status == WM_OK && w < wm_clips_warning_count(selected->clips); w++)
        print_message("warning: %s", wm_clips_warning(selected->clips, w));
    if (status == WM_OK)
        status = take_clips(in, selected, &err);
    /* Clips that came from frame names go on in the frame names, and a TAG file has one frame. */
    if (status == WM_OK && format != WM_FORMAT_TAG && wm_clips_kind(selected->clips) != WM_CLIP_LIST_NONE)
        status = plan_list(in, to, format, selected, &err);
    return succeeded(status, &err, in->path);
}

bool name_frames(const selection *selected, const options *chosen, wm_model *made)
{
    if (wm_model_format(made) != WM_FORMAT_MD3 && wm_model_format(made) != WM_FORMAT_MDC)
        return true;
    wm_error err;
    wm_status status = WM_OK;
    for (uint32_t i = 0, first = 0; i < chosen->clips.count && status == WM_OK; i++) {
        uint32_t count = wm_clip_frame_count(selected->clips, selected->chosen[i]);
        status = wm_model_name_frames(made, wm_clip_name(selected->clips, selected->chosen[i]), first, count, &err);
        first += count;
    }
    return succeeded(status, &err, NULL);
}

static wm_status save_text(const wm_clip_plan *plan, const char *folder, wm_error *err)
{
    wm_package *package = NULL;
    wm_buffer *text = NULL;
    wm_status status = wm_clip_plan_file_text(plan, 0, &text, err);
    if (status == WM_OK)
        status = wm_package_create(&package, err);
    if (status == WM_OK)
        status =
            wm_package_add(package, wm_clip_plan_file_path(plan, 0), wm_buffer_data(text), wm_buffer_size(text), err);
    if (status == WM_OK)
        status = wm_package_save(package, folder, err);
    wm_package_free(package);
    wm_buffer_free(text);
    return status;
}

bool save_clip_list(const selection *selected, const char *to)
{
    char *folder = path_beside(to, ".");
    char *path = path_beside(to, wm_clip_plan_file_path(selected->plan, 0));
    wm_error err;
    bool fine = succeeded(save_text(selected->plan, folder, &err), &err, NULL);
    for (uint32_t w = 0; fine && w < wm_clip_plan_warning_count(selected->plan); w++)
        print_message("warning: %s", wm_clip_plan_warning(selected->plan, w));
    if (fine)
        print_line("%s: the list of its clips", path);
    free(folder);
    free(path);
    return fine;
}

void selection_free(selection *selected)
{
    free(selected->frames);
    free(selected->chosen);
    wm_clips_free(selected->clips);
    wm_clip_plan_free(selected->plan);
}
