/* wolfmodel info */
#include "commands.h"
#include "input.h"
#include "print.h"

#include <string.h>

static int widest(const wm_model *model, uint32_t count, const char *(*name_of)(const wm_model *, uint32_t))
{
    size_t width = strlen("Surface");
    for (uint32_t i = 0; i < count; i++)
        if (strlen(name_of(model, i)) > width)
            width = strlen(name_of(model, i));
    return (int)width;
}

static void print_counts(const input *in)
{
    const wm_model *model = in->model;
    uint32_t triangle_count = 0;
    for (uint32_t s = 0; s < wm_model_surface_count(model); s++)
        triangle_count += wm_surface_triangle_count(model, s);
    print_line("File       %s", in->path);
    print_line("Format     %s", wm_format_name(wm_model_format(model)));
    if (in->mdx_path)
        print_line("Skeleton   %s", in->mdx_path);
    print_line("Frames     %u%s", wm_model_frame_count(model),
               wm_model_frame_count(model) ? "" : " (frames and bones are in an MDX; name it with --mdx)");
    print_line("Surfaces   %u", wm_model_surface_count(model));
    print_line("Vertices   %u", wm_model_vertex_count(model));
    print_line("Triangles  %u", triangle_count);
    print_line("Tags       %u", wm_model_tag_count(model));
    print_line("Bones      %u", wm_model_bone_count(model));
}

static void start_table(const char *heading, int width, const char *other_headings)
{
    print_line("%s", "");
    print_line("%-*s%s", width, heading, other_headings);
}

static void print_contents(const wm_model *model)
{
    int width = widest(model, wm_model_surface_count(model), wm_surface_name);
    if (wm_model_surface_count(model) > 0)
        start_table("Surface", width, "  Vertices  Triangles  Shader");
    for (uint32_t s = 0; s < wm_model_surface_count(model); s++)
        print_line("%-*s  %8u  %9u  %s", width, wm_surface_name(model, s), wm_surface_vertex_count(model, s),
                   wm_surface_triangle_count(model, s),
                   *wm_surface_shader(model, s) ? wm_surface_shader(model, s) : "-");

    if (wm_model_tag_count(model) > 0)
        start_table("Tag", 0, "");
    for (uint32_t t = 0; t < wm_model_tag_count(model); t++)
        print_line("%s", wm_tag_name(model, t));

    width = widest(model, wm_model_bone_count(model), wm_bone_name);
    if (wm_model_bone_count(model) > 0)
        start_table("Bone", width, "  Parent");
    for (uint32_t b = 0; b < wm_model_bone_count(model); b++) {
        int32_t parent = wm_bone_parent(model, b);
        print_line("%-*s  %s", width, wm_bone_name(model, b), parent < 0 ? "-" : wm_bone_name(model, (uint32_t)parent));
    }
}

static bool print_frame_names(const input *in)
{
    wm_clips *clips;
    wm_error err;
    if (!succeeded(wm_model_clips(in->model, &clips, &err), &err, in->path))
        return false;
    if (wm_clips_count(clips) > 0)
        start_table("First", 0, "  Frames  Clip            Frame names");
    for (uint32_t c = 0; c < wm_clips_count(clips); c++) {
        char first_name[65], last_name[65];
        uint32_t first = wm_clip_frame(clips, c, 0), count = wm_clip_frame_count(clips, c);
        wm_frame_name(in->model, first, first_name, sizeof first_name);
        wm_frame_name(in->model, first + count - 1, last_name, sizeof last_name);
        print_line("%5u  %6u  %-15s %s to %s", first, count, wm_clip_name(clips, c), first_name, last_name);
    }
    wm_clips_free(clips);
    return true;
}

static bool print_description(const input *in)
{
    wm_buffer *json;
    wm_error err;
    if (!succeeded(wm_model_describe(in->model, &json, &err), &err, in->path))
        return false;
    print_json(json);
    return true;
}

int run_info(const options *chosen)
{
    input in;
    wm_error err;
    bool fine = succeeded(input_open(chosen->operands.words[0], chosen, SKELETON_IF_FOUND, &in, &err), &err, NULL);
    if (fine && chosen->given[OPTION_JSON]) {
        fine = print_description(&in);
    } else if (fine) {
        print_counts(&in);
        print_contents(in.model);
        fine = print_frame_names(&in);
        print_warnings(in.model, in.path);
    }
    input_close(&in);
    return fine ? STATUS_FINE : STATUS_FAILED;
}
