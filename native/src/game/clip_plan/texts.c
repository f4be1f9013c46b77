/* Turning the planned rows into the text of each list file. */
#include "game/clip_plan/plan.h"

#include <string.h>

/* `model` limits the rows to its own, and may be NULL. */
static wm_list_changes changes_to(wm_clip_plan *plan, const wm_clip_table *list, const wm_planned_model *model)
{
    wm_arena *arena = &plan->lookup.arena;
    wm_list_changes changes = {WM_NEW(arena, const wm_clip *, list->count), .legs_offset = plan->legs_offset,
                               .is_skeletal = plan->format == WM_FORMAT_MDS, .dialect = plan->dialect};
    for (const wm_planned_row *row = plan->rows; changes.rows && row < plan->rows + plan->row_count; row++) {
        if (row->is_removed || (model && !wm_row_is_in_model(plan, row, model)))
            continue;
        if (row->old && list->count > 0)
            changes.rows[row->old - list->clips] = &row->clip;
        else
            WM_APPEND(arena, changes.added, changes.added_count, &row->clip);
    }
    return changes;
}

static void add_file(wm_clip_plan *plan, const wm_clip_table *list, uint32_t index, const wm_side_files *edited,
                     const wm_planned_model *model)
{
    const wm_side_file *before = &list->files.files[index], *after = &edited->files[index];
    bool is_new = list->count == 0;
    wm_planned_file file = {*after, is_new ? NULL : before->path, model, false};
    file.is_changed = is_new || before->size != after->size || memcmp(before->text, after->text, after->size) != 0;
    WM_APPEND(&plan->lookup.arena, plan->files, plan->file_count, file);
}

/* Gives the included file that has all the old rows of this MDX and no others, or 0 if there is none. */
static uint32_t own_include(const wm_clip_plan *plan, const wm_planned_model *model)
{
    const wm_clip_table *list = &plan->list;
    const char *file = NULL;
    for (uint32_t c = 0; c < list->count && !file; c++)
        if (list->clips[c].mdx && wm_same_path(list->clips[c].mdx, model->path))
            file = list->clips[c].file;
    for (uint32_t c = 0; file && c < list->count; c++) {
        const wm_clip *clip = &list->clips[c];
        if (!clip->mdx || wm_same_path(clip->mdx, model->path) != wm_same_path(clip->file, file))
            return 0;
    }
    for (uint32_t f = 1; file && f < list->files.count; f++)
        if (wm_same_path(list->files.files[f].path, file))
            return f;
    return 0;
}

static const wm_planned_model *model_listed_in(const wm_clip_plan *plan, const uint32_t *includes, uint32_t file)
{
    for (uint32_t m = 0; m < plan->model_count; m++)
        if (file > 0 && includes[m] == file)
            return &plan->models[m];
    return NULL;
}

static wm_status write_whole_list(wm_clip_plan *plan, const uint32_t *includes, wm_error *err)
{
    wm_list_changes changes = changes_to(plan, &plan->list, NULL);
    wm_side_files edited;
    wm_status status = wm_edit_clip_list(&plan->lookup, &plan->list, &changes, &edited, err);
    for (uint32_t f = 0; status == WM_OK && f < edited.count; f++)
        add_file(plan, &plan->list, f, &edited, model_listed_in(plan, includes, f));
    return status;
}

static wm_status write_rows_of(wm_clip_plan *plan, const wm_planned_model *model, uint32_t include, wm_error *err)
{
    bool is_whole_list = plan->list.kind == WM_CLIP_LIST_INCLUDE && model == plan->models;
    wm_clip_table list = plan->list;
    if (include == 0 && !is_whole_list)
        list = wm_empty_clip_list(&plan->lookup.arena, WM_CLIP_LIST_INCLUDE, true, false);
    wm_list_changes changes = changes_to(plan, &list, model);
    wm_side_files edited;
    wm_status status = wm_edit_clip_list(&plan->lookup, &list, &changes, &edited, err);
    if (status == WM_OK)
        add_file(plan, &list, include, &edited, model);
    /* An .aninc may include others. */
    for (uint32_t f = 1; status == WM_OK && is_whole_list && f < edited.count; f++)
        add_file(plan, &list, f, &edited, NULL);
    return status;
}

static void warn_of_mistakes(wm_clip_plan *plan)
{
    bool is_changed = false;
    for (uint32_t f = 0; f < plan->file_count; f++)
        is_changed |= plan->files[f].is_changed;
    if (!plan->first_mistake || !is_changed)
        return;
    if (plan->list.count > 0)
        wm_warn(&plan->lookup.warnings, "the clip list keeps a mistake that it had: %s", plan->first_mistake);
    else if (plan->kind == plan->original.kind)
        wm_warn(&plan->lookup.warnings,
                "the new clip list lacks the old one's header and comments, as that has a mistake: %s",
                plan->first_mistake);
}

wm_status wm_plan_texts(wm_clip_plan *plan, wm_error *err)
{
    uint32_t includes[WM_MAX_PARTS] = {0};
    for (uint32_t m = 0; m < plan->model_count; m++)
        includes[m] = own_include(plan, &plan->models[m]);
    bool has_bare_rows = plan->kind == WM_CLIP_LIST_INCLUDE;
    wm_status status = has_bare_rows ? WM_OK : write_whole_list(plan, includes, err);
    /* Bare rows do not say which MDX they are for, so each MDX gets a file of its own. */
    for (uint32_t m = 0; has_bare_rows && m < plan->model_count && status == WM_OK; m++)
        if (m == 0 || plan->models[m].run_count > 0)
            status = write_rows_of(plan, &plan->models[m], includes[m], err);
    warn_of_mistakes(plan);
    return status;
}
