#include "convert.h"

#include "clips.h"
#include "commands.h"
#include "levels.h"
#include "paths.h"
#include "platform.h"
#include "print.h"
#include "shaders.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Mods ship MD3 data as .mdc on purpose, since the game prefers that name; an unchanged extension keeps the format. */
static bool keeps_format(const char *from, const char *to, const options *chosen)
{
    return !chosen->format && *path_extension(to) && path_compare(path_extension(from), path_extension(to)) == 0;
}

static wm_format named_format(const char *to, const options *chosen)
{
    return chosen->format ? chosen->format : wm_format_of_path(path_extension(to));
}

static void select_range(const wm_model *model, const options *chosen, selection *selected)
{
    /* Past the end, the last frame alone is enough for the library to refuse. */
    uint32_t first = chosen->last_frame < wm_model_frame_count(model) ? chosen->first_frame : chosen->last_frame;
    selected->frame_count = chosen->last_frame - first + 1;
    selected->frames = reallocate(NULL, selected->frame_count, sizeof *selected->frames);
    for (uint32_t f = 0; f < selected->frame_count; f++)
        selected->frames[f] = first + f;
}

static bool has_old_shaders(const input *in)
{
    path_list names = {0};
    list_shaders(in->model, &names);
    bool found = require_old_shaders(&in->chosen->shaders, &names, in->path);
    path_list_free(&names);
    return found;
}

/* Scaling comes before converting, so that it can bring a model within the new format's range. */
static bool edit_source(input *in)
{
    if (!change_shaders(in->model, &in->chosen->shaders, in->path))
        return false;
    if (in->chosen->skeleton)
        return input_fit_skeleton(in, in->chosen->skeleton);
    if (!in->chosen->given[OPTION_SCALE])
        return true;
    wm_model *scaled;
    wm_error err;
    if (!succeeded(wm_model_scale(in->model, in->chosen->scale, &scaled, &err), &err, in->path))
        return false;
    wm_model_free(in->model);
    in->model = scaled;
    return true;
}

static bool make_model(input *in, const char *to, wm_format format, selection *selected, wm_model **made)
{
    const options *chosen = in->chosen;
    print_warnings(in->model, in->path);
    if (chosen->given[OPTION_FRAMES])
        select_range(in->model, chosen, selected);
    if (chosen->given[OPTION_CLIP] && !select_clips(in, to, format, selected))
        return false;
    print_skeleton(in);
    if (!edit_source(in))
        return false;
    wm_error err;
    wm_status status = wm_model_convert(in->model, format, chosen->engine, chosen->mdc_mode, selected->frames,
                                        selected->frame_count, made, &err);
    return succeeded(status, &err, in->path) && name_frames(selected, chosen, *made);
}

/* Gives the bytes of a model on disk, or NULL if it does not load. */
static wm_buffer *bytes_of(const char *path)
{
    wm_model *model;
    wm_buffer *bytes = NULL;
    if (wm_model_load(path, &model, NULL) == WM_OK)
        wm_model_write(model, &bytes, NULL);
    wm_model_free(model);
    return bytes;
}

static bool holds_bytes(const char *path, const wm_buffer *expected)
{
    wm_buffer *bytes = expected ? bytes_of(path) : NULL;
    bool same = bytes && wm_buffer_size(bytes) == wm_buffer_size(expected) &&
                memcmp(wm_buffer_data(bytes), wm_buffer_data(expected), wm_buffer_size(bytes)) == 0;
    wm_buffer_free(bytes);
    return same;
}

/* The user named only the MDM, and may not know that another file has the name of its MDX. */
static wm_status save_with_skeleton(const wm_model *model, const char *path, const char *mdx_path, wm_error *err)
{
    bool existed = platform_inspect(mdx_path).exists;
    wm_buffer *old = bytes_of(mdx_path);
    wm_status status = wm_model_save_with_skeleton(model, path, mdx_path, err);
    if (status == WM_OK && existed && !holds_bytes(mdx_path, old))
        print_message(
            "%s: warning: a different file of this name was replaced by the skeleton of %s; any other MDM that "
            "used it now moves differently",
            mdx_path, path_name(path));
    wm_buffer_free(old);
    return status;
}

static bool comes_with_mdx(const wm_model *model, const options *chosen)
{
    return wm_model_format(model) == WM_FORMAT_MDM && wm_model_frame_count(model) > 0 && !chosen->skeleton;
}

static bool save_model(const wm_model *model, const char *path, const options *chosen, uint64_t *size)
{
    bool two_files = comes_with_mdx(model, chosen);
    char *mdx_path = path_with_extension(path, "mdx");
    wm_error err;
    wm_status status = two_files ? save_with_skeleton(model, path, mdx_path, &err) : wm_model_save(model, path, &err);
    *size = platform_inspect(path).size + (two_files ? platform_inspect(mdx_path).size : 0);
    free(mdx_path);
    return succeeded(status, &err, NULL);
}

void print_outcome(const char *what, outcome result)
{
    print_line("%s: %llu bytes, ratio %.3f of the source's %llu, largest error %.4f units", what,
               (unsigned long long)result.size_out, (double)result.size_out / (double)result.size_in,
               (unsigned long long)result.size_in, result.error);
}

static void report(const wm_model *model, const char *to, const options *chosen, bool one_of_many, outcome result)
{
    wm_format format = wm_model_format(model);
    bool is_mdm = format == WM_FORMAT_MDM, has_frames = wm_model_frame_count(model) > 0;
    print_warnings(model, to);
    if (!one_of_many && chosen->mdc_mode && format != WM_FORMAT_MDC)
        print_message("%s: warning: --mdc had no effect, as this is %s data; --format mdc would make it an MDC", to,
                      wm_format_name(format));
    if (!one_of_many && is_mdm && !has_frames)
        print_message("%s: warning: no MDX was found for the source, so none was written; name one with --mdx", to);
    if (!one_of_many && !wm_engine_reads(chosen->engine, format))
        print_message("%s: warning: %s cannot read %s data; convert to md3, which every engine reads", to,
                      wm_engine_label(chosen->engine), wm_format_name(format));
    if (!one_of_many && chosen->scale != 1 && (is_mdm || format == WM_FORMAT_MDX))
        print_message("%s: warning: all the MDM and MDX files of a character need the same --scale", to);
    char what[PATH_SIZE];
    snprintf(what, sizeof what, "%s (%s%s)", to, wm_format_name(format),
             comes_with_mdx(model, chosen) ? ", with its mdx" : "");
    print_outcome(what, result);
}

static skeleton_need skeleton_need_of(bool same_format, const char *to, const options *chosen, bool one_of_many)
{
    if (same_format && one_of_many)
        return SKELETON_UNUSED; /* The folder's MDX files are converted as files of their own. */
    bool whole = !chosen->given[OPTION_FRAMES] && !chosen->given[OPTION_CLIP] && !chosen->skeleton;
    return whole && (same_format || named_format(to, chosen) == WM_FORMAT_MDM) ? SKELETON_IF_FOUND : SKELETON_NEEDED;
}

bool convert_file(const char *from, const char *to, const options *chosen, bool one_of_many, outcome *result)
{
    bool same_format = keeps_format(from, to, chosen);
    skeleton_need need = skeleton_need_of(same_format, to, chosen, one_of_many);
    input in;
    selection selected = {0};
    wm_model *made = NULL;
    levels made_levels = {0};
    wm_error err;
    bool fine =
        succeeded(input_open(from, chosen, need, &in, &err), &err, NULL) && (one_of_many || has_old_shaders(&in)) &&
        make_model(&in, to, same_format ? wm_model_format(in.model) : named_format(to, chosen), &selected, &made);
    result->size_in = in.size + in.mdx_size;
    result->error = fine ? wm_model_encoding_error(in.model) : 0;
    result->has_levels = fine && format_has_levels(wm_model_format(made));
    input_close(&in); /* The input is freed before the output's bytes take up memory too. */

    if (fine && (result->has_levels || !one_of_many)) /* A folder may hold models of any format. */
        fine = make_levels(made, from, to, chosen->level_count, &made_levels);
    if (fine && one_of_many)
        make_folders_for(to);
    fine = fine && save_model(made, to, chosen, &result->size_out);
    if (fine) {
        result->error += wm_model_encoding_error(made);
        result->has_mdc = wm_model_format(made) == WM_FORMAT_MDC;
        report(made, to, chosen, one_of_many, *result);
    }
    fine = fine && save_levels(&made_levels, made, to);
    fine = fine && (!selected.plan || save_clip_list(&selected, to));
    selection_free(&selected);
    levels_free(&made_levels);
    wm_model_free(made);
    return fine;
}

static bool convert_one_file(const char *from, const char *to, const options *chosen)
{
    outcome result;
    if (!convert_file(from, to, chosen, false, &result))
        return false;
    if (result.has_levels)
        warn_of_old_levels(to, levels_up_to(chosen->level_count));
    warn_of_unread_levels(chosen);
    return true;
}

static bool require_use_for_skeleton(const char *to, bool is_folder, const options *chosen)
{
    if (!chosen->skeleton)
        return true;
    if (is_folder)
        return print_message("%s: this is a folder, and --skeleton needs one body", chosen->operands.words[0]);
    if (chosen->given[OPTION_FRAMES] || chosen->given[OPTION_CLIP] || chosen->given[OPTION_SCALE])
        return print_message(
            "with --skeleton the MDX decides the frames and the size; leave out --frames, --clip and --scale");
    if (named_format(to, chosen) == WM_FORMAT_MDX)
        return print_message("%s: --skeleton writes a body for an MDX that is there already; end the name in .mdm", to);
    return true;
}

int run_convert(const options *chosen)
{
    const char *from = chosen->operands.words[0], *to = chosen->operands.words[1];
    bool is_folder = platform_inspect(from).is_folder || is_archive(from);
    if (!require_distinct_changes(&chosen->shaders) || !require_use_for_skeleton(to, is_folder, chosen))
        return STATUS_BAD_USAGE;
    if (chosen->level_count > 0 && chosen->format && !format_has_levels(chosen->format))
        print_message("--lods is only for md3 and mdc, as %s has no files for levels of detail",
                      wm_format_name(chosen->format));
    else if (is_folder && chosen->given[OPTION_CLIP])
        print_message("%s: this is a folder, and --clip needs one model", from);
    else if (is_folder && chosen->mdx && !chosen->format)
        print_message("--mdx would do nothing, because each file of %s keeps its format and its own MDX; add --format, "
                      "or leave --mdx out",
                      from);
    else if (is_folder)
        return convert_folder(from, to, chosen) ? STATUS_FINE : STATUS_FAILED;
    else if (keeps_format(from, to, chosen) || named_format(to, chosen))
        return convert_one_file(from, to, chosen) ? STATUS_FINE : STATUS_FAILED;
    else
        print_message("%s: the name does not say what to write; end it in .md3, .mdc, .mds, .mdm, .mdx or .tag, or add "
                      "--format",
                      to);
    return STATUS_BAD_USAGE;
}
