/* Choosing the kind of list, and giving every clip its row in it. */
#include "game/characters/related_files.h"
#include "game/clip_plan/plan.h"

enum { UNUSED_FPS = 15 };

/* ---- The kind of list ---- */

static bool all_name_rows(const wm_clip_plan *plan, wm_clip_list kind, bool exactly)
{
    for (uint32_t c = 0; c < plan->clip_count; c++)
        if (wm_row_named(kind, plan->clips[c].clip.name, exactly) >= wm_row_layout_of(kind).named)
            return false;
    return plan->clip_count > 0;
}

static wm_clip_list kind_for_new_list(wm_clip_plan *plan)
{
    const char *stem = wm_model_stem(&plan->lookup.arena, plan->models->path);
    wm_clip_list usual = wm_rules_of(plan->engine)->player_clip_list;
    bool is_half = wm_starts_with(stem, "lower") || wm_starts_with(stem, "upper");
    if (wm_contains(stem, "_hand"))
        return WM_CLIP_LIST_WEAPON;
    if (is_half && usual == WM_CLIP_LIST_ANIMATION)
        return WM_CLIP_LIST_ANIMATION;
    if (wm_starts_with(stem, "head") && usual == WM_CLIP_LIST_GROUP)
        return WM_CLIP_LIST_HEAD;
    /* With no engine named, an MD3 half whose clips are all Quake 3's is meant for Quake 3. */
    bool may_be_quake = is_half && plan->engine == WM_ENGINE_ANY && plan->format == WM_FORMAT_MD3;
    return may_be_quake && all_name_rows(plan, WM_CLIP_LIST_ANIMATION, false) ? WM_CLIP_LIST_ANIMATION
                                                                              : WM_CLIP_LIST_WOLFANIM;
}

static wm_clip_list choose_kind(wm_clip_plan *plan)
{
    wm_clip_list original = plan->original.kind;
    if (plan->format == WM_FORMAT_MDM || plan->format == WM_FORMAT_MDX)
        return original == WM_CLIP_LIST_GROUP && !plan->only_clips ? original : WM_CLIP_LIST_INCLUDE;
    if (plan->format == WM_FORMAT_MDS || wm_is_animation_group(original))
        return WM_CLIP_LIST_WOLFANIM;
    return original != WM_CLIP_LIST_NONE ? original : kind_for_new_list(plan);
}

static void choose_dialect(wm_clip_plan *plan)
{
    enum { LEGACY_COLUMNS = 8 };
    const wm_engine_rules *rules = wm_rules_of(plan->engine);
    const wm_clip_table *original = &plan->original;
    bool is_group = wm_is_animation_group(plan->kind);
    if (plan->engine != WM_ENGINE_ANY && is_group == wm_is_animation_group(rules->player_clip_list)) {
        plan->dialect.has_priority = rules->traits & WM_CLIPS_HAVE_PRIORITY;
        plan->dialect.has_decimal_rates = rules->traits & WM_GROUP_RATES_HAVE_DECIMALS;
        plan->dialect.is_enforced = true;
    } else if (is_group && wm_is_animation_group(original->kind) && original->count > 0) {
        plan->dialect.has_priority = original->clips->text.column_count == LEGACY_COLUMNS;
        plan->dialect.has_decimal_rates = plan->dialect.has_priority;
    } else if (plan->kind == original->kind) {
        plan->dialect.has_priority = true;
    } else if (plan->has_no_models) {
        plan->dialect.has_priority = plan->kind == WM_CLIP_LIST_WOLFANIM && plan->list.has_names;
    }
}

static bool has_head_rows_of_wolfanim(const wm_clip_plan *plan)
{
    for (uint32_t c = 0; c < plan->clip_count; c++)
        if (plan->original.kind == WM_CLIP_LIST_WOLFANIM && plan->clips[c].clip.group == WM_GROUP_HEAD)
            return true;
    return false;
}

static uint32_t readable_row_count(const wm_clip_table *list)
{
    uint32_t count = 0;
    while (count < list->count && list->clips[count].row != WM_NO_ROW)
        count++;
    return count;
}

static bool can_edit_original(const wm_clip_plan *plan)
{
    const wm_clip_table *original = &plan->original;
    if (readable_row_count(original) == 0 || has_head_rows_of_wolfanim(plan))
        return false;
    /* The games refuse a list of named rows for one mistake, and chosen clips need little of the old text. */
    if (plan->only_clips && original->has_names && plan->first_mistake)
        return false;
    if (plan->only_clips && original->kind == WM_CLIP_LIST_INCLUDE && original->files.count > 1)
        return false;
    if (wm_is_animation_group(plan->kind))
        return original->kind == plan->kind || original->kind == WM_CLIP_LIST_GROUP;
    if (original->kind != plan->kind || (plan->format == WM_FORMAT_MDS && !original->skeletal))
        return false;
    if (original->skeletal && !original->has_names && plan->format != WM_FORMAT_MDS)
        return false;
    /* A row that could not be read cannot be made to show one frame. */
    return !(plan->only_clips && wm_rows_go_by_position(original) &&
             readable_row_count(original) < original->row_count);
}

static wm_clip_table empty_list(wm_clip_plan *plan)
{
    bool is_skeletal = plan->format == WM_FORMAT_MDS;
    bool has_names = wm_is_animation_group(plan->kind);
    if (plan->kind == WM_CLIP_LIST_WOLFANIM)
        has_names = is_skeletal || !all_name_rows(plan, plan->kind, true);
    return wm_empty_clip_list(&plan->lookup.arena, plan->kind, has_names, is_skeletal);
}

static wm_motion motion_by_name(wm_clip_plan *plan, const wm_planned_model *model)
{
    const char *stem = wm_model_stem(&plan->lookup.arena, model->path);
    if (plan->kind == WM_CLIP_LIST_WEAPON && model > plan->models)
        return wm_weapon_name_of(&plan->lookup.arena, model->path).motion;
    if (wm_starts_with(stem, "lower"))
        return WM_MOTION_LEGS;
    return wm_starts_with(stem, "upper") ? WM_MOTION_TORSO : WM_MOTION_WHOLE;
}

/* ---- Which model a row belongs to ---- */

static const wm_planned_model *model_named(const wm_clip_plan *plan, const char *mdx)
{
    for (uint32_t m = 0; mdx && m < plan->model_count; m++)
        if (wm_same_path(plan->models[m].path, mdx))
            return &plan->models[m];
    return NULL;
}

bool wm_row_is_in_model(const wm_clip_plan *plan, const wm_planned_row *row, const wm_planned_model *model)
{
    if (row->is_removed || wm_motion_mask(model->motion) || (row->old && row->old->row == WM_NO_ROW))
        return false;
    /* Each MDX numbers its own frames. */
    if (wm_is_animation_group(plan->kind))
        return row->clip.mdx == model->path;
    return plan->list.has_halves ? wm_group_drives(row->clip.group, model->motion) : model->motion != WM_MOTION_STILL;
}

static bool list_names_mdx(const wm_clip_table *list, const char *mdx)
{
    for (uint32_t c = 0; c < list->count; c++)
        if (list->clips[c].mdx && wm_same_path(list->clips[c].mdx, mdx))
            return true;
    return false;
}

/* After this, a row's MDX is the very string that is its model's path, if it has a model. */
static void point_at_model(const wm_clip_plan *plan, wm_clip *clip, bool may_be_elsewhere)
{
    const wm_planned_model *model = model_named(plan, clip->mdx);
    if (model)
        clip->mdx = model->path;
    else if (!clip->mdx || !may_be_elsewhere)
        clip->mdx = plan->models->path;
}

static void point_at_models(wm_clip_plan *plan)
{
    for (uint32_t r = 0; r < plan->row_count; r++)
        point_at_model(plan, &plan->rows[r].clip, true);
    /* When only some of a group's MDX files are written, the clips of the others stay where they are. */
    bool keeps_others = !plan->only_clips && list_names_mdx(&plan->list, plan->models->path);
    for (uint32_t c = 0; c < plan->clip_count; c++)
        point_at_model(plan, &plan->clips[c].clip, keeps_others && !plan->clips[c].has_own_frames);
}

/* ---- Rows ---- */

static void append_row(wm_clip_plan *plan, wm_planned_row row)
{
    plan->rows[plan->row_count++] = row;
}

static void take_row(wm_planned_row *row, const wm_planned_row *given, bool keeps_name)
{
    wm_planned_row taken = *given;
    taken.old = row->old;
    taken.clip.row = row->clip.row;
    taken.clip.group = row->clip.group;
    if (keeps_name)
        taken.clip.name = row->clip.name;
    *row = taken;
}

static wm_planned_row *row_at(const wm_clip_plan *plan, uint32_t position)
{
    /* Rows are in order, and only those that could not be read are missing. */
    for (uint32_t r = position < plan->row_count ? position + 1 : plan->row_count; r-- > 0;)
        if (plan->rows[r].clip.row <= position)
            return plan->rows[r].clip.row == position ? &plan->rows[r] : NULL;
    return NULL;
}

static uint32_t claim_row_at(wm_clip_plan *plan, const wm_planned_row *given)
{
    wm_planned_row *row = given->clip.row < plan->list.row_count ? row_at(plan, given->clip.row) : NULL;
    if (!row || row->number != WM_NO_CLIP)
        return WM_NO_ROW;
    row->number = given->number;
    return (uint32_t)(row - plan->rows);
}

static uint32_t claim_row_named(wm_clip_plan *plan, const wm_planned_row *given)
{
    for (uint32_t r = 0; r < plan->list.count; r++) {
        wm_planned_row *row = &plan->rows[r];
        if (row->number == WM_NO_CLIP && row->clip.row != WM_NO_ROW &&
            wm_equal_ignoring_case(row->clip.name, given->clip.name)) {
            row->number = given->number;
            return r;
        }
    }
    return WM_NO_ROW;
}

static void add_named_row(wm_clip_plan *plan, wm_planned_row given)
{
    given.clip.row = plan->list.row_count + plan->row_count - plan->list.count;
    given.clip.group = plan->list.has_halves ? wm_row_group(plan->kind, given.clip.row) : WM_GROUP_BOTH;
    append_row(plan, given);
}

static wm_status place_named_clips(wm_clip_plan *plan, wm_error *err)
{
    uint32_t *claimed = WM_NEW(&plan->lookup.arena, uint32_t, plan->clip_count);
    if (!claimed)
        return wm_out_of_memory(err);
    /* Clips that know their rows go first, so that a name cannot take another clip's. */
    for (uint32_t c = 0; c < plan->clip_count; c++)
        claimed[c] = claim_row_at(plan, &plan->clips[c]);
    for (uint32_t c = 0; c < plan->clip_count; c++)
        if (claimed[c] == WM_NO_ROW)
            claimed[c] = claim_row_named(plan, &plan->clips[c]);

    /* Rows that are back to back follow the order of their frames, so those that are out of it move to the end. */
    bool must_be_in_order = plan->only_clips && !plan->list.has_halves;
    bool is_out_of_order = false;
    for (uint32_t c = 0; c < plan->clip_count; c++) {
        is_out_of_order |= must_be_in_order && c > 0 && claimed[c] < claimed[c - 1];
        wm_planned_row *row = claimed[c] == WM_NO_ROW ? NULL : &plan->rows[claimed[c]];
        bool has_other_mdx =
            row && wm_is_animation_group(plan->kind) && !wm_same_path(row->clip.mdx, plan->clips[c].clip.mdx);
        if (row && !has_other_mdx && !is_out_of_order) {
            take_row(row, &plan->clips[c], false);
            continue;
        }
        if (row)
            row->is_removed = true;
        add_named_row(plan, plan->clips[c]);
    }
    return WM_OK;
}

static void add_unused_rows(wm_clip_plan *plan, uint32_t count)
{
    for (uint32_t position = plan->list.row_count + plan->row_count - plan->list.count; position < count; position++) {
        char name[WM_ROW_NAME_SIZE];
        wm_row_name(plan->kind, position, name);
        bool repeats_gesture = plan->kind == WM_CLIP_LIST_ANIMATION && plan->list.has_halves &&
                               position >= wm_row_layout_of(plan->kind).required;
        wm_clip clip = {wm_print(&plan->lookup.arena, "%s", name), .count = repeats_gesture ? 0 : 1, .fps = UNUSED_FPS};
        clip.row = position;
        clip.group = plan->list.has_halves ? wm_row_group(plan->kind, position) : WM_GROUP_BOTH;
        append_row(plan, (wm_planned_row){clip, .number = WM_NO_CLIP, .repeats_gesture = repeats_gesture});
    }
}

static wm_status place_clip_by_position(wm_clip_plan *plan, const wm_planned_row *given, wm_error *err)
{
    const char *name = given->clip.name, *list = wm_clip_list_name(plan->kind);
    uint32_t position = wm_row_named(plan->kind, name, false);
    /* A clip that was renamed in an editor keeps its row. */
    if (position == WM_MOST_ROWS && given->clip.row < plan->list.row_count)
        position = given->clip.row;
    bool is_full = plan->kind == WM_CLIP_LIST_WOLFANIM && position >= wm_row_layout_of(plan->kind).required;
    if ((position >= WM_MOST_ROWS && position >= plan->list.row_count) || is_full) {
        char example[WM_ROW_NAME_SIZE];
        wm_row_name(plan->kind, 0, example);
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "%s names its rows by position, and has none called \"%s\"; use the game's names, such as %s",
                       list, name, example);
    }
    add_unused_rows(plan, position + 1);
    wm_planned_row *row = row_at(plan, position);
    if (!row)
        return wm_fail(err, WM_ERR_DAMAGED, "%s: the row of \"%s\" has a mistake; correct it, and import again",
                       plan->list.path, name);
    if (row->number != WM_NO_CLIP)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT, "%s has one row for \"%s\", and two clips want it; leave one out",
                       list, name);
    take_row(row, given, true);
    return WM_OK;
}

static uint32_t rows_needed(const wm_clip_plan *plan)
{
    bool is_new = plan->list.count == 0;
    if (plan->kind != WM_CLIP_LIST_WEAPON)
        return is_new ? wm_row_layout_of(plan->kind).required : 0;
    if (!is_new && !wm_engine_has(plan->engine, WM_NEEDS_EVERY_WEAPON_ROW))
        return 0;
    uint32_t count = wm_engine_limit(plan->engine, WM_LIMIT_WEAPON_ROWS);
    return count > 0 ? count : wm_engine_limit(WM_ENGINE_ANY, WM_LIMIT_WEAPON_ROWS);
}

static wm_status place_clips_by_position(wm_clip_plan *plan, wm_error *err)
{
    wm_status status = WM_OK;
    add_unused_rows(plan, rows_needed(plan));
    for (uint32_t c = 0; c < plan->clip_count && status == WM_OK; c++)
        status = place_clip_by_position(plan, &plan->clips[c], err);
    return status;
}

static void leave_out_other_rows(wm_clip_plan *plan)
{
    for (wm_planned_row *row = plan->rows; row < plan->rows + plan->row_count; row++) {
        if (row->number != WM_NO_CLIP || row->clip.row == WM_NO_ROW)
            continue;
        row->is_removed = !wm_rows_go_by_position(&plan->list);
        if (row->clip.count == 0)
            continue;
        row->clip.first = 0;
        row->clip.count = 1;
        row->clip.loop = 0;
        row->clip.reversed = false;
        row->clip.animated_parts = 0;
    }
}

static wm_status require_room_for_rows(const wm_clip_plan *plan, wm_error *err)
{
    uint32_t count = 0;
    for (uint32_t r = 0; r < plan->row_count; r++)
        count += !plan->rows[r].is_removed && plan->rows[r].clip.row != WM_NO_ROW;
    uint32_t limit = wm_engine_limit(plan->engine, WM_LIMIT_CLIPS);
    if (plan->list.has_names && count > limit)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT, "the list would have %u clips, and %s has room for %u; export fewer",
                       count, wm_rules_of(plan->engine)->title, limit);
    limit = wm_row_layout_of(WM_CLIP_LIST_WOLFANIM).first_legs;
    if (plan->kind == WM_CLIP_LIST_WOLFANIM && plan->format != WM_FORMAT_MDS && !plan->list.has_halves && count > limit)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "without a skeleton the game renumbers the clips after the first %u, and there are %u; export "
                       "fewer, or an MDS",
                       limit, count);
    return WM_OK;
}

wm_status wm_plan_rows(wm_clip_plan *plan, wm_error *err)
{
    if (plan->kind == WM_CLIP_LIST_NONE)
        plan->kind = choose_kind(plan);
    plan->list = can_edit_original(plan) ? plan->original : empty_list(plan);
    plan->legs_offset = plan->list.legs_offset;
    choose_dialect(plan);
    for (wm_planned_model *model = plan->models; model < plan->models + plan->model_count; model++)
        if (model->motion == WM_MOTION_BY_NAME)
            model->motion = motion_by_name(plan, model);

    /* There is room for every old row, a new one for every clip, and unused ones that fill gaps. */
    plan->rows = WM_NEW(&plan->lookup.arena, wm_planned_row, plan->list.count + plan->clip_count + WM_MOST_ROWS);
    if (plan->lookup.arena.failed)
        return wm_out_of_memory(err);
    for (uint32_t c = 0; c < plan->list.count; c++)
        append_row(plan, (wm_planned_row){plan->list.clips[c], &plan->list.clips[c], .number = WM_NO_CLIP});
    point_at_models(plan);

    wm_status status = plan->list.has_names ? place_named_clips(plan, err) : place_clips_by_position(plan, err);
    if (status != WM_OK)
        return status;
    if (plan->only_clips)
        leave_out_other_rows(plan);
    return require_room_for_rows(plan, err);
}
