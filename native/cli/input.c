#include "input.h"

#include "paths.h"
#include "platform.h"
#include "print.h"

#include <stdlib.h>
#include <string.h>

wm_status open_game(const options *chosen, const char *file, wm_game **game, wm_error *err)
{
    const word_list *folders = &chosen->games;
    return wm_cache_open_game(chosen->cache, folders->count > 0 ? folders->words[0] : NULL,
                              folders->count > 1 ? folders->words[1] : NULL, file, chosen->engine, game, err);
}

const char *base_game(const options *chosen)
{
    return chosen->games.count > 0 ? chosen->games.words[0] : NULL;
}

static bool require_one_game_for_archives(const options *chosen)
{
    for (uint32_t i = 0; i < chosen->operands.count && chosen->games.count > 1; i++) {
        const char *path = chosen->operands.words[i];
        char *archive = archive_around(path);
        bool is_mod = archive || is_archive(path);
        free(archive);
        if (is_mod)
            return print_message("%s: an archive goes on top of one --game; name only the mod's folder, which brings "
                                 "the base game beside it along",
                                 path);
    }
    return true;
}

bool require_usable_game(const options *chosen)
{
    if (!require_one_game_for_archives(chosen))
        return false;
    if (chosen->games.count == 0)
        return true;
    wm_game *game;
    wm_error err;
    if (!succeeded(open_game(chosen, NULL, &game, &err), &err, NULL))
        return false;
    print_game_warnings(game);
    wm_game_free(game);
    return true;
}

wm_status input_open_game(input *in, wm_error *err)
{
    const options *chosen = in->chosen;
    if (in->game)
        return WM_OK;
    if (in->archive)
        return wm_cache_open_game(chosen->cache, base_game(chosen), in->archive, NULL, chosen->engine, &in->game, err);
    return open_game(chosen, in->path, &in->game, err);
}

const char *input_game_path(const input *in)
{
    return in->archive ? in->path + strlen(in->archive) + 1 : wm_game_opened_path(in->game);
}

static wm_status load_from_game(input *in, const char *path, wm_model **model, uint64_t *size, wm_error *err)
{
    wm_buffer *bytes = NULL;
    *model = NULL;
    wm_status status = input_open_game(in, err);
    if (status == WM_OK)
        status = wm_game_load_model(in->game, path, NULL, model, err);
    if (status == WM_OK)
        status = wm_model_write(*model, &bytes, err);
    *size = bytes ? wm_buffer_size(bytes) : 0;
    wm_buffer_free(bytes);
    return status;
}

static wm_status set_skeleton(input *in, const char *mdx_path, bool on_disk, wm_error *err)
{
    wm_model *mdx;
    uint64_t size = platform_inspect(mdx_path).size;
    wm_status status = on_disk ? wm_model_load(mdx_path, &mdx, err) : load_from_game(in, mdx_path, &mdx, &size, err);
    if (status == WM_OK) {
        wm_error reason;
        status = wm_model_set_skeleton(in->model, mdx, &reason);
        if (status != WM_OK)
            explain(err, status, "%s with %s: %s", in->path, mdx_path, reason.message);
    }
    if (status == WM_OK) {
        free(in->mdx_path);
        in->mdx_path = path_join("", mdx_path);
        in->mdx_size = size;
    }
    wm_model_free(mdx);
    return status;
}

wm_status input_set_skeleton(input *in, const char *mdx_path, wm_error *err)
{
    return set_skeleton(in, mdx_path, false, err);
}

static wm_status find_skeleton(input *in, wm_error *err)
{
    wm_buffer *found = NULL;
    wm_status status = input_open_game(in, err);
    if (status == WM_OK)
        status = wm_game_find_mdx(in->game, input_game_path(in), &found, err);
    if (status == WM_OK)
        status = input_set_skeleton(in, wm_buffer_data(found), err);
    else if (status == WM_ERR_NOT_FOUND)
        explain(err, status,
                "%s: an MDM has no skeleton or frames of its own, and no MDX was found for it; name one with --mdx, or "
                "the game folder with --game",
                in->path);
    wm_buffer_free(found);
    return status;
}

static wm_status give_skeleton(input *in, skeleton_need need, wm_error *err)
{
    const char *named = in->chosen->mdx;
    if (named) {
        bool in_game = !platform_inspect(named).exists && input_open_game(in, NULL) == WM_OK;
        wm_status status = in_game ? input_set_skeleton(in, named, err) : WM_ERR_NOT_FOUND;
        return status == WM_ERR_NOT_FOUND ? set_skeleton(in, named, true, err) : status;
    }
    wm_status status = find_skeleton(in, err);
    if (status == WM_OK || status == WM_ERR_MEMORY || need == SKELETON_NEEDED)
        return status;
    if (status != WM_ERR_NOT_FOUND)
        print_message("warning: %s", err->message);
    return WM_OK;
}

/* The MDX is on the disk, in an archive or in the game, as any model may be. */
bool input_fit_skeleton(input *in, const char *mdx_path)
{
    input mdx;
    wm_model *fitted = NULL;
    wm_error err;
    bool fine = succeeded(input_open(mdx_path, in->chosen, SKELETON_UNUSED, &mdx, &err), &err, NULL) &&
                succeeded(wm_model_fit_skeleton(in->model, mdx.model, &fitted, &err), &err, in->path);
    input_close(&mdx);
    if (fine) {
        wm_model_free(in->model);
        in->model = fitted;
    }
    return fine;
}

/* The archive is opened alone, so that a file that it lacks is not taken from the base game. */
static wm_status load_from_archive(input *in, wm_error *err)
{
    wm_game *archive;
    wm_buffer *bytes = NULL;
    wm_status status = wm_cache_open_game(in->chosen->cache, in->archive, NULL, NULL, WM_ENGINE_ANY, &archive, err);
    if (status == WM_OK)
        status = wm_game_read(archive, input_game_path(in), &bytes, err);
    if (status == WM_OK) {
        in->size = wm_buffer_size(bytes);
        status = wm_model_read(wm_buffer_data(bytes), wm_buffer_size(bytes), in->path, &in->model, err);
    }
    wm_buffer_free(bytes);
    wm_game_free(archive);
    return status;
}

static wm_status load(input *in, bool is_on_disk, wm_error *err)
{
    if (in->archive)
        return load_from_archive(in, err);
    if (is_on_disk || in->chosen->games.count == 0)
        return wm_model_load(in->path, &in->model, err);
    return load_from_game(in, in->path, &in->model, &in->size, err);
}

wm_status input_open(const char *path, const options *chosen, skeleton_need need, input *opened, wm_error *err)
{
    path_facts facts = platform_inspect(path);
    *opened = (input){.path = path, .chosen = chosen, .size = facts.size};
    opened->archive = facts.exists ? NULL : archive_around(path);
    wm_status status = load(opened, facts.exists, err);
    if (status != WM_OK || wm_model_format(opened->model) != WM_FORMAT_MDM || need == SKELETON_UNUSED)
        return status;
    return give_skeleton(opened, need, err);
}

/* A file that does not load may be an MDM too. Its own message is the better one, and comes later. */
static bool may_be_mdm(const char *path, const options *chosen)
{
    input in;
    wm_error err;
    bool may_be =
        input_open(path, chosen, SKELETON_UNUSED, &in, &err) != WM_OK || wm_model_format(in.model) == WM_FORMAT_MDM;
    input_close(&in);
    return may_be;
}

static bool may_hold_mdm(const char *folder, const options *chosen)
{
    path_list found = {0};
    bool may_hold = !find_models_quietly(folder, &found);
    for (size_t i = 0; i < found.count && !may_hold; i++) {
        char *path = path_join(folder, found.paths[i]);
        may_hold = may_be_mdm(path, chosen);
        free(path);
    }
    path_list_free(&found);
    return may_hold;
}

bool require_use_for_mdx(const options *chosen, const char *const *paths, uint32_t count)
{
    if (!chosen->mdx)
        return true;
    for (uint32_t i = 0; i < count; i++)
        if (platform_inspect(paths[i]).is_folder || is_archive(paths[i]) ? may_hold_mdm(paths[i], chosen)
                                                                         : may_be_mdm(paths[i], chosen))
            return true;
    return print_message(
        "--mdx would do nothing, because it poses an MDM that is read, and there is none in %s%s; leave it out",
        paths[0], count > 1 ? " or the other files" : "");
}

void print_skeleton(const input *in)
{
    if (in->mdx_path && !in->chosen->mdx)
        print_line("%s: posed by %s", in->path, in->mdx_path);
}

void input_close(input *in)
{
    wm_model_free(in->model);
    wm_game_free(in->game);
    free(in->mdx_path);
    free(in->archive);
    *in = (input){0};
}
