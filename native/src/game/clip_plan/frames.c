/* Laying out each model's frames, and so giving each row its first frame. */
#include "game/clip_plan/plan.h"

#include <stdlib.h>

#define UNPLACED UINT32_MAX

typedef struct layout {
    wm_clip_plan *plan;
    wm_arena *arena;
    uint32_t *firsts;             /* Each row's new first frame, or UNPLACED while no model has it. */
    const wm_planned_row *uneven; /* The two halves gave this row different first frames. */
} layout;

static void add_run(layout *out, wm_planned_model *model, wm_frame_run run)
{
    wm_frame_run *last = model->run_count > 0 ? &model->runs[model->run_count - 1] : NULL;
    if (last && last->clip == WM_NO_CLIP && run.clip == WM_NO_CLIP && last->first + last->count == run.first)
        last->count += run.count;
    else if (run.count > 0)
        WM_APPEND(out->arena, model->runs, model->run_count, run);
}

static wm_frame_run run_of(const wm_planned_row *row)
{
    return (wm_frame_run){row->number, 0, row->clip.count};
}

static void set_first(layout *out, const wm_planned_row *row, uint32_t first)
{
    uint32_t *placed = &out->firsts[row - out->plan->rows];
    if (*placed != UNPLACED && *placed != first && !out->uneven)
        out->uneven = row;
    *placed = first;
}

static bool is_given(const wm_planned_row *row)
{
    return row->number != WM_NO_CLIP && !row->is_removed && row->clip.count > 0;
}

/* ---- Only the clips, back to back ---- */

static int by_number(const void *left, const void *right)
{
    const wm_planned_row *const *a = left, *const *b = right;
    return (*a)->number < (*b)->number ? -1 : 1;
}

static void lay_out_clips(layout *out, wm_planned_model *model)
{
    const wm_clip_plan *plan = out->plan;
    const wm_planned_row **rows = NULL;
    size_t count = 0;
    for (const wm_planned_row *row = plan->rows; row < plan->rows + plan->row_count; row++)
        if (is_given(row) && wm_row_is_in_model(plan, row, model))
            WM_APPEND(out->arena, rows, count, row);
    /* Models that share a list stay in step only in the order of its rows. */
    bool is_shared = plan->model_count > 1 && wm_rows_go_by_position(&plan->list) && !plan->has_no_models;
    if (count > 1 && !is_shared)
        qsort(rows, count, sizeof(const wm_planned_row *), by_number);
    uint32_t next = 0;
    for (size_t r = 0; r < count && next <= WM_MAX_FRAMES; r++) {
        set_first(out, rows[r], next);
        add_run(out, model, run_of(rows[r]));
        next += rows[r]->clip.count;
    }
}

/* ---- Every frame, with clips that have their own put in ---- */

typedef struct insertion {
    const wm_planned_row *row;
    uint32_t at, replaced_count; /* Both count the model's frames as they are now. */
} insertion;

static int by_place(const void *left, const void *right)
{
    const insertion *a = left, *b = right;
    if (a->at != b->at)
        return a->at < b->at ? -1 : 1;
    if (a->replaced_count != b->replaced_count)
        return a->replaced_count < b->replaced_count ? -1 : 1;
    return a->row < b->row ? -1 : 1;
}

typedef struct frame_use {
    bool is_used;
    bool continues_clip; /* Nothing may be put between this frame and the one before it. */
} frame_use;

static void use_frames(frame_use *uses, uint32_t frame_count, uint32_t first, uint32_t count)
{
    for (uint32_t f = first; f < frame_count && f - first < count; f++) {
        uses[f].is_used = true;
        uses[f].continues_clip |= f > first;
    }
}

static bool are_unused(const frame_use *uses, uint32_t first, uint32_t count)
{
    for (uint32_t f = first; f < first + count; f++)
        if (uses[f].is_used)
            return false;
    return true;
}

/* A clip's own frames replace its row's old ones. If another clip plays some of those, they go after them instead. */
static insertion find_place(const wm_clip_plan *plan, const wm_planned_row *row, frame_use *uses, uint32_t frame_count)
{
    const wm_clip *old = row->old;
    if (!old || old->count == 0 || old->first + old->count > frame_count || plan->list.count == 0)
        return (insertion){row, frame_count, 0};
    if (are_unused(uses, old->first, old->count)) {
        use_frames(uses, frame_count, old->first, old->count);
        return (insertion){row, old->first, old->count};
    }
    return (insertion){row, old->first + old->count, 0};
}

static size_t find_places(layout *out, const wm_planned_model *model, insertion **found)
{
    const wm_clip_plan *plan = out->plan;
    const wm_planned_row *end = plan->rows + plan->row_count;
    frame_use *uses = WM_NEW(out->arena, frame_use, model->frame_count + 1);
    insertion *places = NULL;
    size_t count = 0;
    for (const wm_planned_row *row = plan->rows; uses && row < end; row++)
        if (!row->has_own_frames && wm_row_is_in_model(plan, row, model))
            use_frames(uses, model->frame_count, row->clip.first, row->clip.count);
    for (const wm_planned_row *row = plan->rows; uses && row < end; row++)
        if (row->has_own_frames && is_given(row) && wm_row_is_in_model(plan, row, model)) {
            insertion place = find_place(plan, row, uses, model->frame_count);
            WM_APPEND(out->arena, places, count, place);
        }
    for (size_t p = 0; p < count; p++)
        while (uses[places[p].at].continues_clip)
            places[p].at++;
    if (count > 1)
        qsort(places, count, sizeof *places, by_place);
    *found = places;
    return count;
}

static void lay_out_every_frame(layout *out, wm_planned_model *model)
{
    const wm_clip_plan *plan = out->plan;
    insertion *places;
    size_t place_count = find_places(out, model, &places);
    uint32_t *moved_to = WM_NEW(out->arena, uint32_t, model->frame_count + 1);
    if (!moved_to)
        return;
    uint32_t old = 0, next = 0;
    for (size_t p = 0; p <= place_count && next <= 2 * WM_MAX_FRAMES; p++) {
        uint32_t stop = p < place_count ? places[p].at : model->frame_count;
        add_run(out, model, (wm_frame_run){WM_NO_CLIP, old, stop - old});
        while (old < stop)
            moved_to[old++] = next++;
        if (p == place_count)
            break;
        set_first(out, places[p].row, next);
        add_run(out, model, run_of(places[p].row));
        next += places[p].row->clip.count;
        old += places[p].replaced_count;
    }
    for (const wm_planned_row *row = plan->rows; row < plan->rows + plan->row_count; row++) {
        uint32_t first = row->clip.first;
        if (!row->has_own_frames && row->clip.count > 0 && wm_row_is_in_model(plan, row, model))
            set_first(out, row, first < model->frame_count ? moved_to[first] : first - model->frame_count + next);
    }
}

/* ---- A weapon's parts ---- */

/* The game finds a part's frames by adding up the lengths of the rows that animate it, so they are back to back. */
static void lay_out_weapon_part(layout *out, wm_planned_model *model)
{
    const wm_clip_plan *plan = out->plan;
    uint32_t old_first = 0;
    bool is_unchanged = !plan->only_clips;
    for (const wm_planned_row *row = plan->rows; row < plan->rows + plan->row_count; row++) {
        uint32_t old_count = row->old && !wm_clip_holds(row->old, model->motion) ? row->old->count : 0;
        uint32_t count = wm_clip_holds(&row->clip, model->motion) ? 0 : row->clip.count;
        bool is_as_before = count == old_count && (count == 0 || !row->has_own_frames);
        /* A part may have fewer frames than its rows count. */
        bool is_stored = old_first + count <= model->frame_count || row->number == WM_NO_CLIP;
        if (is_as_before && is_stored && !plan->only_clips)
            add_run(out, model, (wm_frame_run){WM_NO_CLIP, old_first, count});
        else if (count > 0)
            add_run(out, model, run_of(row));
        is_unchanged &= is_as_before;
        old_first += old_count;
    }
    if (is_unchanged || (!plan->only_clips && model->run_count == 0)) {
        model->run_count = 0;
        add_run(out, model, (wm_frame_run){WM_NO_CLIP, 0, model->frame_count});
    }
}

static void warn_of_missing_parts(wm_clip_plan *plan)
{
    uint32_t planned = 1u << WM_WEAPON_ITSELF, changed = 0;
    for (uint32_t m = 0; m < plan->model_count; m++)
        planned |= wm_motion_mask(plan->models[m].motion);
    for (const wm_planned_row *row = plan->rows; row < plan->rows + plan->row_count; row++)
        if (row->old && row->old->count != row->clip.count)
            changed |= row->clip.animated_parts | row->old->animated_parts;
    if (changed & ~planned && !plan->only_clips)
        wm_warn(&plan->lookup.warnings,
                "%s: a clip has another length now, and some weapon parts that it animates were not written with it; "
                "import the whole weapon, and export that",
                plan->list.path);
}

/* ---- The two halves ---- */

static wm_planned_row *row_numbered(const wm_clip_plan *plan, uint32_t position)
{
    for (uint32_t r = 0; r < plan->row_count; r++)
        if (plan->rows[r].clip.row == position)
            return &plan->rows[r];
    return NULL;
}

static uint32_t first_of(const layout *out, const wm_planned_row *row)
{
    uint32_t first = out->firsts[row - out->plan->rows];
    return first == UNPLACED ? row->clip.first : first;
}

/* The game takes the first legs row to start, in the lower model, where the first torso row does in the upper. */
static wm_status align_halves(layout *out, wm_error *err)
{
    wm_clip_plan *plan = out->plan;
    if (out->uneven)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "\"%s\" must have the same frames in both halves; put it before the torso and legs clips",
                       out->uneven->clip.name);
    wm_planned_row *torso = row_numbered(plan, wm_row_layout_of(plan->kind).first_torso);
    wm_planned_row *legs = row_numbered(plan, wm_row_layout_of(plan->kind).first_legs);
    if (!plan->list.has_halves || !torso || !legs)
        return WM_OK;
    bool has_other_rows = !plan->only_clips && plan->list.count > 0;
    if (torso->clip.count == 0 || (!is_given(torso) && !has_other_rows))
        out->firsts[torso - plan->rows] = first_of(out, legs);
    if (legs->clip.count == 0 || (!is_given(legs) && !has_other_rows))
        out->firsts[legs - plan->rows] = first_of(out, torso);
    if (first_of(out, torso) != first_of(out, legs))
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "the game needs %s to be the first torso clip and %s the first legs clip, at the same frame of "
                       "their models; export both halves together, with those two right after the BOTH_ clips",
                       torso->clip.name, legs->clip.name);
    if (has_other_rows)
        return WM_OK;
    /* Any offset would do. By custom, the legs are numbered as if they followed the torso's frames. */
    uint32_t end = first_of(out, torso);
    for (const wm_planned_row *row = plan->rows; row < plan->rows + plan->row_count; row++)
        if (is_given(row) && row->clip.group != WM_GROUP_LEGS && first_of(out, row) + row->clip.count > end)
            end = first_of(out, row) + row->clip.count;
    plan->legs_offset = (int32_t)(end - first_of(out, torso));
    return WM_OK;
}

/* ---- All the models ---- */

static wm_status require_frames_fit(const wm_planned_model *model, wm_error *err)
{
    uint64_t count = 0;
    for (uint32_t r = 0; r < model->run_count; r++)
        count += model->runs[r].count;
    return wm_fail_in(err, wm_require_frame_count(count < UINT32_MAX ? (uint32_t)count : UINT32_MAX, err), model->path);
}

static wm_status require_clips_placed(const layout *out, wm_error *err)
{
    const wm_clip_plan *plan = out->plan;
    for (const wm_planned_row *row = plan->rows; row < plan->rows + plan->row_count; row++)
        if (plan->list.has_halves && is_given(row) && out->firsts[row - plan->rows] == UNPLACED)
            return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                           "the game plays \"%s\" on the other half of the character; give the clip another name",
                           row->clip.name);
    return WM_OK;
}

static wm_status lay_out(layout *out, wm_error *err)
{
    wm_clip_plan *plan = out->plan;
    out->uneven = NULL;
    for (uint32_t r = 0; r < plan->row_count; r++)
        out->firsts[r] = UNPLACED;
    wm_status status = WM_OK;
    for (wm_planned_model *model = plan->models; model < plan->models + plan->model_count && status == WM_OK; model++) {
        model->run_count = 0;
        if (wm_motion_mask(model->motion))
            lay_out_weapon_part(out, model);
        else if (plan->only_clips)
            lay_out_clips(out, model);
        else
            lay_out_every_frame(out, model);
        status = require_frames_fit(model, err);
    }
    if (status == WM_OK)
        status = require_clips_placed(out, err);
    return status == WM_OK ? align_halves(out, err) : status;
}

static bool are_all_rows_given(const wm_clip_plan *plan)
{
    for (const wm_planned_row *row = plan->rows; row < plan->rows + plan->row_count; row++)
        if (row->number == WM_NO_CLIP && row->clip.count > 0 && row->clip.row != WM_NO_ROW)
            return false;
    return true;
}

static void settle_rows(const layout *out)
{
    const wm_clip_plan *plan = out->plan;
    for (wm_planned_row *row = plan->rows; row < plan->rows + plan->row_count; row++) {
        if (out->firsts[row - plan->rows] != UNPLACED)
            row->clip.first = out->firsts[row - plan->rows];
        else if (row->old && row->number != WM_NO_CLIP)
            row->clip.first = row->old->first; /* The row counts the frames of a model that is not being written. */
        /* Frames that are sampled for a clip are in playing order already. */
        if (is_given(row) && (plan->only_clips || row->has_own_frames))
            row->clip.reversed = false;
    }
}

/* Quake 3 plays its gesture for an optional row that is missing, so a row that fills such a gap does too. */
static void repeat_gesture(const wm_clip_plan *plan)
{
    const wm_planned_row *gesture = row_numbered(plan, wm_row_layout_of(plan->kind).first_torso);
    for (wm_planned_row *row = plan->rows; gesture && row < plan->rows + plan->row_count; row++)
        if (row->repeats_gesture) {
            row->clip.first = gesture->clip.first;
            row->clip.count = gesture->clip.count;
            row->clip.loop = gesture->clip.loop;
            row->clip.fps = gesture->clip.fps;
        }
}

wm_status wm_plan_frames(wm_clip_plan *plan, wm_error *err)
{
    if (plan->has_no_models && plan->list.has_names) {
        for (uint32_t r = 0; r < plan->row_count; r++)
            plan->rows[r].clip.reversed = false;
        return WM_OK;
    }
    layout out = {plan, &plan->lookup.arena, WM_NEW(&plan->lookup.arena, uint32_t, plan->row_count), NULL};
    if (!out.firsts)
        return wm_out_of_memory(err);
    bool can_say_reversed = plan->kind == WM_CLIP_LIST_ANIMATION || wm_is_animation_group(plan->kind);
    for (uint32_t r = 0; r < plan->row_count; r++)
        plan->rows[r].has_own_frames |= plan->rows[r].clip.reversed && !can_say_reversed;
    /* With no hand beside it, a weapon's part is the model whose frames a new layout counts. */
    if (plan->only_clips && wm_motion_mask(plan->models->motion))
        plan->models->motion = WM_MOTION_WHOLE;

    wm_status status = lay_out(&out, err);
    /* Clips that share frames can put the halves out of step. Clips that lie back to back cannot. */
    if (status == WM_ERR_DOES_NOT_FIT && !plan->only_clips && are_all_rows_given(plan)) {
        plan->only_clips = true;
        status = lay_out(&out, err);
        wm_warn(&plan->lookup.warnings, "to keep the two halves in step, their clips were written back to back; frames "
                                        "that no clip plays were left out");
    }
    if (status == WM_OK) {
        settle_rows(&out);
        repeat_gesture(plan);
        warn_of_missing_parts(plan);
    }
    return status;
}
