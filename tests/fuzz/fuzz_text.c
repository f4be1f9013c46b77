/* This is the fuzz target of one kind of side file. It is built once for each, with FUZZED set to the kind. */
#include "promises.h"

#include "game/clip_plan/plan.h"
#include "game/text/definitions.h"
#include "game/text/shader.h"
#include "game/text/skin.h"
#include "model/model.h"

#include <string.h>

#ifndef FUZZED
#define FUZZED "skin"
#endif

static void use_skin(wm_lookup *lookup, const wm_side_file *file)
{
    wm_skin skin = wm_skin_parse(lookup, file);
    promise_finite(&skin.scale, 1);
    const char *keys[] = {"new_surface", skin.count ? skin.entries[skin.count - 1].key->text : "md3_hat"};
    const char *values[] = {"models/new", "two words"};
    wm_error err;
    wm_buffer *text;
    PROMISE(may_refuse(wm_skin_write(file->text, file->size, WM_FORMAT_MD3, 2, keys, values, &text, &err), &err) ==
            WM_OK);
    if (text)
        wm_skin_parse(lookup, &(wm_side_file){"written", wm_buffer_data(text), wm_buffer_size(text)});
    wm_buffer_free(text);
}

static void use_clip_list(wm_lookup *lookup, const wm_side_file *file, wm_clip_list kind)
{
    wm_clips clips = {.table = wm_clip_table_parse(lookup, file, kind)};
    for (uint32_t c = 0; c < clips.table.count; c++) {
        promise_printable(wm_clip_name(&clips, c));
        promise_finite(&clips.table.clips[c].fps, 1);
        (void)wm_clip_frame(&clips, c, UINT32_MAX);
        wm_clip moved;
        for (wm_motion motion = WM_MOTION_STILL; motion <= WM_MOTION_WEAPON_PART; motion++)
            wm_clip_for(&clips.table, c, motion, &moved);
    }
    wm_error err;
    wm_buffer *json, *text;
    PROMISE(wm_clips_describe(&clips, &json, &err) == WM_OK);
    promise_clean_json(json);
    PROMISE(may_refuse(wm_clips_write(&clips, kind, "a.mdx", &text, &err), &err) == WM_OK);
    wm_buffer_free(text);
}

/* ---- Editing a clip list ---- */

enum { MODEL_FRAMES = 64, NEW_FPS = 7, NO_CLIP = -1 };

static wm_clips *read_list(const void *text, size_t size, wm_clip_list kind)
{
    wm_package *package;
    wm_clips *clips;
    PROMISE(wm_package_create(&package, NULL) == WM_OK);
    PROMISE(wm_package_add(package, "list", text, size, NULL) == WM_OK);
    PROMISE(wm_clips_read(package, "list", kind, &clips, NULL) == WM_OK);
    wm_package_free(package);
    return clips;
}

static wm_status add_models(wm_clip_plan *plan, const wm_clip_table *table, const wm_clip *clip, wm_error *err)
{
    if (!table->has_halves)
        return wm_clip_plan_add_model(plan, clip->mdx ? clip->mdx : "model", WM_MOTION_WHOLE, MODEL_FRAMES, err);
    wm_status status = wm_clip_plan_add_model(plan, "lower", WM_MOTION_LEGS, MODEL_FRAMES, err);
    return status == WM_OK ? wm_clip_plan_add_model(plan, "upper", WM_MOTION_TORSO, MODEL_FRAMES, err) : status;
}

static wm_status add_longer_clip(wm_clip_plan *plan, const wm_clip *clip, wm_error *err)
{
    return wm_clip_plan_add_clip(plan, clip->name, (int32_t)clip->row, 0, clip->count + 1, clip->loop, NEW_FPS,
                                 WM_CLIP_OWN_FRAMES, err);
}

/* Plans the list with one clip made longer, or with none. Gives NULL if the plan is refused. */
static wm_clip_plan *plan_list(const wm_clips *clips, int32_t longer)
{
    const wm_clip_table *table = &clips->table;
    wm_clip_plan *plan;
    wm_error err;
    wm_format format = table->skeletal ? WM_FORMAT_MDS : WM_FORMAT_MD3;
    PROMISE(wm_clip_plan_create(clips, format, WM_ENGINE_ANY, table->kind, 0, &plan, &err) == WM_OK);
    wm_status status = add_models(plan, table, &table->clips[longer == NO_CLIP ? 0 : longer], &err);
    for (uint32_t c = 0; c < table->count && table->clips[c].row != WM_NO_ROW && status == WM_OK; c++)
        status = (int32_t)c == longer ? add_longer_clip(plan, &table->clips[c], &err)
                                      : wm_clip_plan_add_copy(plan, clips, c, &err);
    if (status == WM_OK)
        status = wm_clip_plan_finish(plan, NULL, &err);
    if (status == WM_OK)
        return plan;
    PROMISE(may_refuse(status, &err) == WM_OK);
    wm_clip_plan_free(plan);
    return NULL;
}

/* Says where a frame of the planned model comes from. Past the model's end, the run has no frames. */
static wm_frame_run source_of_frame(const wm_planned_model *model, uint32_t frame)
{
    for (uint32_t r = 0; r < model->run_count; r++) {
        if (frame < model->runs[r].count)
            return (wm_frame_run){model->runs[r].clip, model->runs[r].first + frame, 1};
        frame -= model->runs[r].count;
    }
    return (wm_frame_run){0};
}

static void promise_same_clip(const wm_clip_plan *plan, uint32_t number, const wm_clip *asked, const wm_clip *read)
{
    PROMISE(strcmp(read->name, asked->name) == 0 && read->count == asked->count && read->loop == asked->loop);
    PROMISE(read->fps == asked->fps);
    const wm_planned_model *model = &plan->models[asked->group == WM_GROUP_TORSO && plan->model_count > 1];
    bool is_in_model = !asked->mdx || wm_same_path(asked->mdx, model->path);
    if (!is_in_model || asked->count == 0 || asked->first >= MODEL_FRAMES)
        return;
    wm_frame_run source = source_of_frame(model, read->first);
    bool is_sampled = source.clip == (int32_t)number && source.first == 0;
    bool is_kept = source.clip == WM_NO_CLIP && source.first == asked->first && !plan->clips[number].has_own_frames;
    PROMISE(source.count == 1 && (is_sampled || is_kept));
}

static void promise_edit_reads_back(const wm_clips *clips, uint32_t longer)
{
    wm_clip_plan *plan = plan_list(clips, (int32_t)longer);
    if (!plan)
        return;
    wm_clips *edited = read_list(plan->files->text.text, plan->files->text.size, clips->table.kind);
    /* Where the list has a mistake, only a clean end is promised. */
    if (wm_clips_warning_count(clips) == 0) {
        PROMISE(wm_clips_warning_count(edited) == 0 && edited->table.count == clips->table.count);
        for (uint32_t c = 0; c < plan->clip_count; c++) {
            wm_clip asked = clips->table.clips[c];
            if (c == longer) {
                asked.count++;
                asked.fps = NEW_FPS;
            }
            promise_same_clip(plan, c, &asked, &edited->table.clips[c]);
        }
    }
    wm_clips_free(edited);
    wm_clip_plan_free(plan);
}

static void edit_clip_list(const wm_side_file *file, wm_clip_list kind)
{
    wm_clips *clips = read_list(file->text, file->size, kind);
    uint32_t row_count = 0;
    while (row_count < clips->table.count && clips->table.clips[row_count].row != WM_NO_ROW)
        row_count++;
    wm_clip_plan *plan = row_count > 0 ? plan_list(clips, NO_CLIP) : NULL;
    if (plan) {
        const wm_side_file *written = &plan->files->text;
        PROMISE(written->size == file->size && memcmp(written->text, file->text, file->size) == 0);
        promise_edit_reads_back(clips, (uint32_t)(file->size % row_count));
    }
    wm_clip_plan_free(plan);
    wm_clips_free(clips);
}

/* ---- Frame names ---- */

/* The input gives some frames their names, and then names some of them after a clip. */
static void use_frame_names(const wm_side_file *file)
{
    enum { FRAMES = 6 };
    wm_frame frames[FRAMES] = {0};
    char name[2 * sizeof frames->name] = "";
    for (size_t at = 0; at < file->size && at < FRAMES * sizeof frames->name; at++)
        frames[at / sizeof frames->name].name[at % sizeof frames->name] = file->text[at];
    memcpy(name, file->text, file->size < sizeof name ? file->size : sizeof name - 1);
    wm_model model = {.format = WM_FORMAT_MD3, .frame_count = FRAMES, .frames = frames};
    PROMISE(wm_model_name_frames(&model, name, 2, 3, NULL) == WM_OK);
    wm_clips *clips;
    PROMISE(wm_model_clips(&model, &clips, NULL) == WM_OK);
    for (uint32_t c = 0; c < wm_clips_count(clips); c++) {
        promise_printable(wm_clip_name(clips, c));
        PROMISE(wm_clip_frame(clips, c, UINT32_MAX) < FRAMES);
    }
    wm_clips_free(clips);
}

static void use_clips(wm_lookup *lookup, const wm_side_file *file)
{
    for (wm_clip_list kind = WM_CLIP_LIST_ANIMATION; kind <= WM_CLIP_LIST_HEAD; kind++) {
        use_clip_list(lookup, file, kind);
        edit_clip_list(file, kind);
    }
    use_frame_names(file);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    wm_lookup lookup = {0};
    wm_side_file file = {"input", (const char *)data, size};
    if (strcmp(FUZZED, "skin") == 0)
        use_skin(&lookup, &file);
    else if (strcmp(FUZZED, "shader") == 0)
        wm_shader_script_parse(&lookup, &file);
    else if (strcmp(FUZZED, "char") == 0)
        wm_char_file_parse(&lookup, &file);
    else if (strcmp(FUZZED, "weap") == 0)
        wm_weapon_file_parse(&lookup, &file);
    else
        use_clips(&lookup, &file);
    for (uint32_t w = 0; w < lookup.warnings.count; w++)
        promise_printable(lookup.warnings.text[w]);
    PROMISE(wm_lookup_end(&lookup, WM_OK, NULL) == WM_OK);
    return 0;
}
