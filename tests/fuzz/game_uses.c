#include "uses.h"

#include <stdio.h>
#include <string.h>

enum { MOST_FILES = 40 };

/* Plans the last clip and a new one for ET: Legacy, whose columns and rows make for the most edits. */
static wm_status plan_clips(const wm_clips *clips, const char *path, uint32_t flags, wm_error *err)
{
    uint32_t last = wm_clips_count(clips) - 1;
    const char *mdx = wm_clip_mdx(clips, last);
    wm_clip_plan *plan;
    wm_buffer *json = NULL;
    wm_status status =
        wm_clip_plan_create(clips, wm_format_of_path(path), WM_ENGINE_ETLEGACY, WM_CLIP_LIST_NONE, flags, &plan, err);
    if (status == WM_OK)
        status = wm_clip_plan_add_model(plan, *mdx ? mdx : path, WM_MOTION_BY_NAME, 40, err);
    if (status == WM_OK)
        status = wm_clip_plan_add_copy(plan, clips, last, err);
    if (status == WM_OK)
        status = wm_clip_plan_add_clip(plan, "attack2", -1, 0, 3, 0, 20, WM_CLIP_OWN_FRAMES, err);
    if (status == WM_OK)
        status = wm_clip_plan_finish(plan, NULL, err);
    if (status == WM_OK)
        status = wm_clip_plan_describe(plan, &json, err);
    promise_clean_json(json);
    wm_clip_plan_free(plan);
    return may_refuse(status, err);
}

static wm_status use_clips(const wm_game *game, const char *path, wm_error *err)
{
    wm_clips *clips;
    wm_status status = wm_game_clips(game, path, &clips, err);
    if (status != WM_OK)
        return may_refuse(status, err);
    for (uint32_t c = 0; c < wm_clips_count(clips); c++) {
        uint32_t found;
        PROMISE(wm_clips_find(clips, wm_clip_name(clips, c), &found, err) == WM_OK);
        promise_printable(wm_clip_name(clips, c));
        (void)wm_clip_frame(clips, c, UINT32_MAX);
    }
    wm_buffer *json, *text = NULL;
    status = must_succeed(wm_clips_describe(clips, &json, err), err);
    promise_clean_json(json);
    if (status == WM_OK)
        status = may_refuse(wm_clips_write(clips, wm_clips_kind(clips), path, &text, err), err);
    if (status == WM_OK)
        status = plan_clips(clips, path, 0, err);
    if (status == WM_OK)
        status = plan_clips(clips, path, WM_PLAN_ONLY_CLIPS, err);
    wm_buffer_free(text);
    wm_clips_free(clips);
    return status;
}

static wm_status check_in_game(wm_game *game, const char *path, wm_error *err)
{
    wm_model *model;
    wm_status status = wm_game_load_model(game, path, NULL, &model, err);
    wm_findings *findings = NULL;
    if (status == WM_OK)
        status = wm_model_check(model, WM_ENGINE_ANY, game, path, WM_CHECK_TEXTURES, &findings, err);
    wm_model_free(model);
    return findings ? report_and_free(findings, err) : may_refuse(status, err);
}

static wm_status plan_mod(const wm_game *game, const char *path, const char *name, wm_error *err)
{
    wm_mod *mod;
    wm_buffer *json = NULL;
    wm_package *package = NULL;
    wm_status status = must_succeed(wm_mod_create(game, path, name, WM_ENGINE_ANY, WM_MOD_ALL_FILES, &mod, err), err);
    if (status == WM_OK)
        status = wm_mod_finish(mod, NULL, err);
    if (status == WM_OK)
        status = must_succeed(wm_mod_describe(mod, &json, err), err);
    if (status == WM_OK)
        status = wm_mod_package(mod, &package, err);
    promise_clean_json(json);
    wm_package_free(package);
    wm_mod_free(mod);
    return may_refuse(status, err);
}

static wm_status use_character(wm_game *game, const char *path, wm_error *err)
{
    wm_character *character;
    wm_status status = wm_game_load_character(game, path, NULL, NULL, 0, &character, err);
    if (status != WM_OK)
        return may_refuse(status, err);
    for (uint32_t m = 0; m <= wm_character_material_count(character); m++) {
        promise_printable(wm_material_shader(character, m));
        promise_printable(wm_material_image(character, m));
    }
    wm_clips *clips;
    status = must_succeed(wm_character_clips(character, &clips, err), err);
    uint32_t last = clips ? wm_clips_count(clips) - 1 : 0;
    if (status == WM_OK)
        status = may_refuse(wm_character_load_clip(character, last, err), err);
    for (uint32_t p = 0; p < wm_character_part_count(character); p++) {
        promise_printable(wm_part_path(character, p));
        uint32_t frame, next_frame;
        float share;
        wm_part_frames_at(character, p, last, 2.5f, &frame, &next_frame, &share);
        uint32_t count = wm_model_frame_count(wm_part_model(character, p));
        PROMISE((count == 0 || (frame < count && next_frame < count)) && share >= 0 && share <= 1);
    }
    wm_clips_free(clips);
    wm_character_free(character);
    return status;
}

static wm_status use_file(wm_game *game, const char *path, wm_error *err)
{
    wm_buffer *bytes, *json = NULL;
    wm_status status = may_refuse(wm_game_read(game, path, &bytes, err), err);
    wm_buffer_free(bytes);
    if (status == WM_OK)
        status = may_refuse(wm_game_assemble(game, path, NULL, NULL, 0, &json, err), err);
    promise_clean_json(json);
    if (status == WM_OK && (strstr(path, ".char") || strstr(path, ".cfg")))
        status = use_character(game, path, err);
    if (status != WM_OK || !wm_format_of_path(path))
        return status;
    status = use_clips(game, path, err);
    if (status == WM_OK)
        status = plan_mod(game, path, strlen(path) % 2 ? "other" : NULL, err);
    return status == WM_OK ? check_in_game(game, path, err) : status;
}

/* cJSON's parser keeps a global, so the paths are picked out of the listing as text. */
static wm_status use_files(wm_game *game, const char *listing, wm_error *err)
{
    wm_status status = WM_OK;
    for (int count = 0; count < MOST_FILES && status == WM_OK && (listing = strstr(listing, "\"path\":")); count++) {
        char path[WM_MAX_GAME_PATH + 1] = "";
        listing += strlen("\"path\":");
        if (sscanf(listing, " \"%255[^\"]", path) == 1 && !strstr(path, ".tga"))
            status = use_file(game, path, err);
    }
    return status;
}

wm_status use_game(const char *folder, wm_error *err)
{
    wm_game *game;
    wm_status status = wm_game_open(folder, NULL, NULL, WM_ENGINE_ANY, &game, err);
    if (status != WM_OK)
        return may_refuse(status, err);
    for (uint32_t w = 0; w < wm_game_warning_count(game); w++)
        promise_printable(wm_game_warning(game, w));
    wm_buffer *listing;
    status = must_succeed(wm_game_list(game, NULL, WM_LIST_EVERY_FILE, &listing, err), err);
    if (status == WM_OK)
        status = use_files(game, wm_buffer_data(listing), err);
    promise_clean_json(listing);
    wm_game_free(game);
    return status;
}
