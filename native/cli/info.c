/* wolfmodel info */
#include "commands.h"
#include "input.h"
#include "paths.h"
#include "print.h"

#include <cJSON.h>
#include <string.h>

static int widest(const wm_model *model, uint32_t count, const char *(*name_of)(const wm_model *, uint32_t))
{
    size_t width = strlen("Surface");
    for (uint32_t i = 0; i < count; i++)
        if (strlen(name_of(model, i)) > width)
            width = strlen(name_of(model, i));
    return (int)width;
}

static double number_at(const cJSON *numbers, int place)
{
    return cJSON_GetNumberValue(cJSON_GetArrayItem(numbers, place));
}

static void print_counts(const input *in, const cJSON *described)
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
    const cJSON *size = cJSON_GetObjectItem(described, "size");
    if (wm_model_vertex_count(model) > 0 && wm_model_frame_count(model) > 0)
        print_line("Size       %.1f x %.1f x %.1f units (forward, left, up)", number_at(size, 0), number_at(size, 1),
                   number_at(size, 2));
    if (json_text(described, "skin"))
        print_line("Skin       %s", json_text(described, "skin"));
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

static void print_textures(const wm_model *model, const cJSON *textures)
{
    int width = widest(model, wm_model_surface_count(model), wm_surface_name);
    if (textures->child)
        start_table("Surface", width, "  Texture in the game");
    for (const cJSON *texture = textures->child; texture; texture = texture->next) {
        const char *image = json_text(texture, "image");
        const char *shader = json_text(texture, "shader");
        if (image || !shader)
            print_line("%-*s  %s", width, json_text(texture, "surface"), image ? image : "none");
        else
            print_line("%-*s  none found for %s", width, json_text(texture, "surface"), shader);
    }
}

static void print_needed_files(const cJSON *files)
{
    const int width = (int)strlen("level of detail");
    start_table("Needed as", width, "  File");
    for (const cJSON *file = files->child; file; file = file->next)
        print_line("%-*s  %s%s", width, json_text(file, "role"), json_text(file, "path"),
                   cJSON_IsTrue(cJSON_GetObjectItem(file, "found")) ? "" : " (not found)");
}

/* A model that can be read only once, as from a pipe, is described without its game. */
static wm_status describe(input *in, wm_buffer **json, wm_error *err)
{
    wm_status status = input_open_game(in, err);
    if (status == WM_OK)
        status = wm_game_describe_model(in->game, input_game_path(in), in->model, json, err);
    return status == WM_OK || status == WM_ERR_MEMORY ? status : wm_model_describe(in->model, json, err);
}

static bool print_model(input *in)
{
    wm_buffer *json = NULL;
    wm_error err;
    if (!succeeded(describe(in, &json, &err), &err, in->path))
        return false;
    if (in->chosen->given[OPTION_JSON]) {
        print_json(json);
        return true;
    }
    cJSON *described = parse_json(json);
    print_counts(in, described);
    print_contents(in->model);
    bool fine = print_frame_names(in);
    if (cJSON_HasObjectItem(described, "files")) {
        print_textures(in->model, cJSON_GetObjectItem(described, "textures"));
        print_needed_files(cJSON_GetObjectItem(described, "files"));
    }
    print_warnings(in->model, in->path);
    cJSON_Delete(described);
    return fine;
}

/* ---- Archives ---- */

static void print_subjects(const cJSON *subjects, const char *heading)
{
    size_t width = strlen(heading);
    for (const cJSON *subject = subjects->child; subject; subject = subject->next)
        if (strlen(json_text(subject, "name")) > width)
            width = strlen(json_text(subject, "name"));
    if (subjects->child)
        start_table(heading, (int)width, "  Path");
    for (const cJSON *subject = subjects->child; subject; subject = subject->next)
        print_line("%-*s  %s", (int)width, json_text(subject, "name"), json_text(subject, "path"));
}

static bool print_archive(const char *path, const options *chosen)
{
    wm_buffer *json;
    wm_error err;
    if (!succeeded(wm_mod_contents(path, base_game(chosen), chosen->engine, &json, &err), &err, NULL))
        return false;
    if (chosen->given[OPTION_JSON]) {
        print_json(json);
        return true;
    }
    cJSON *contents = parse_json(json);
    print_line("File       %s", path);
    print_line("Models     %d", cJSON_GetArraySize(cJSON_GetObjectItem(contents, "models")));
    print_subjects(cJSON_GetObjectItem(contents, "players"), "Player");
    print_subjects(cJSON_GetObjectItem(contents, "weapons"), "Weapon");
    print_subjects(cJSON_GetObjectItem(contents, "props"), "Prop");
    cJSON_Delete(contents);
    return true;
}

int run_info(const options *chosen)
{
    const char *path = chosen->operands.words[0];
    if (is_archive(path))
        return print_archive(path, chosen) ? STATUS_FINE : STATUS_FAILED;
    input in;
    wm_error err;
    bool fine = succeeded(input_open(path, chosen, SKELETON_IF_FOUND, &in, &err), &err, NULL) && print_model(&in);
    input_close(&in);
    return fine ? STATUS_FINE : STATUS_FAILED;
}
