#include "clips.h"

#include "paths.h"
#include "platform.h"
#include "print.h"

#include <stdlib.h>
#include <string.h>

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
    const wm_game *game = elsewhere ? elsewhere : in->game;
    if (status == WM_OK)
        status = wm_game_clips(game, mdx && !elsewhere ? mdx : wm_game_opened_path(game), clips, err);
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

static wm_status take_clips(input *in, const wm_clips *clips, wm_clips *taken, selection *selected, wm_error *err)
{
    wm_status status = WM_OK;
    for (uint32_t i = 0; i < in->chosen->clips.count && status == WM_OK; i++) {
        uint32_t clip;
        status = wm_clips_find(clips, in->chosen->clips.words[i], &clip, err);
        if (status == WM_OK)
            status = take_skeleton(in, clips, clip, i == 0, err);
        if (status == WM_OK)
            status = take_frames(in, clips, clip, selected, err);
        if (status == WM_OK)
            status = wm_clips_append_copy(taken, clips, clip, err);
    }
    return status;
}

/* Each game has its own list, and crossing between RTCW and Enemy Territory means the other's. */
static wm_clip_list kind_of_list(wm_clip_list source, wm_format format)
{
    if (format == WM_FORMAT_MDM || format == WM_FORMAT_MDX)
        return WM_CLIP_LIST_INCLUDE;
    return source == WM_CLIP_LIST_GROUP || source == WM_CLIP_LIST_INCLUDE ? WM_CLIP_LIST_WOLFANIM : source;
}

bool select_clips(input *in, const char *to, wm_format format, selection *selected)
{
    wm_clips *clips = NULL, *taken = NULL;
    wm_error err;
    wm_status status = read_clips(in, &clips, &err);
    for (uint32_t w = 0; status == WM_OK && w < wm_clips_warning_count(clips); w++)
        print_message("warning: %s", wm_clips_warning(clips, w));
    if (status == WM_OK)
        status = wm_clips_create(&taken, &err);
    if (status == WM_OK)
        status = take_clips(in, clips, taken, selected, &err);
    if (status == WM_OK && format != WM_FORMAT_TAG) {
        char *model_name = path_with_extension(path_name(to), wm_format_name(format));
        selected->kind = kind_of_list(wm_clips_kind(clips), format);
        status = wm_clips_write(taken, selected->kind, model_name, &selected->list, &err);
        free(model_name);
    }
    wm_clips_free(clips);
    wm_clips_free(taken);
    return succeeded(status, &err, in->path);
}

static wm_status save_file(const char *path, const wm_buffer *bytes, wm_error *err)
{
    wm_package *package;
    char *folder = path_beside(path, ".");
    wm_status status = wm_package_create(&package, err);
    if (status == WM_OK)
        status = wm_package_add(package, path_name(path), wm_buffer_data(bytes), wm_buffer_size(bytes), err);
    if (status == WM_OK)
        status = wm_package_save(package, folder, err);
    wm_package_free(package);
    free(folder);
    return status;
}

static bool file_holds(const char *path, const wm_buffer *bytes)
{
    wm_game *around = NULL;
    wm_buffer *held = NULL;
    bool same = wm_game_open(NULL, NULL, path, WM_ENGINE_ANY, &around, NULL) == WM_OK &&
                wm_game_read(around, wm_game_opened_path(around), &held, NULL) == WM_OK &&
                wm_buffer_size(held) == wm_buffer_size(bytes) &&
                memcmp(wm_buffer_data(held), wm_buffer_data(bytes), wm_buffer_size(bytes)) == 0;
    wm_buffer_free(held);
    wm_game_free(around);
    return same;
}

/* A list under the game's own name serves the whole folder, so one that is there is another model's, and must stay. */
bool save_clip_list(const selection *selected, const char *to)
{
    const char *name = wm_clip_list_name(selected->kind);
    char *usual = name[0] == '.' ? path_with_extension(to, name + 1) : path_beside(to, name);
    bool occupied = platform_inspect(usual).exists && !file_holds(usual, selected->list);
    char *path = occupied ? path_with_extension(to, name[0] == '.' ? "new.aninc" : name) : path_join("", usual);
    wm_error err;
    bool fine = succeeded(save_file(path, selected->list, &err), &err, NULL);
    if (fine && occupied)
        print_message("warning: %s was left as it is; the game needs %s in its place to play %s", usual, path, to);
    if (fine)
        print_line("%s: the list of its clips", path);
    free(usual);
    free(path);
    return fine;
}

void selection_free(selection *selected)
{
    free(selected->frames);
    wm_buffer_free(selected->list);
}
