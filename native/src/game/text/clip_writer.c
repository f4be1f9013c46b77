/* Writes the list that matches clips exported back to back. */
#include "game/text/clips.h"

#include <math.h>
#include <string.h>

enum { MOST_ROWS = 160, NO_ROW = MOST_ROWS };

/* printf's %g would go by the locale. */
static const char *rate(wm_arena *arena, float fps, bool whole)
{
    long thousandths = whole ? 1000 * lroundf(fmaxf(fps, 1)) : lroundf(1000 * fminf(fps, 1e6f));
    if (thousandths % 1000 == 0)
        return wm_print(arena, "%ld", thousandths / 1000);
    return wm_print(arena, "%ld.%03ld", thousandths / 1000, thousandths % 1000);
}

/* ---- Rows with names ---- */

static wm_status write_named_rows(wm_writer *out, const wm_clip_table *table, wm_clip_list kind, wm_error *err)
{
    wm_arena *arena = out->arena;
    const char *indent = kind == WM_CLIP_LIST_GROUP ? "\t\t" : "";
    wm_write(out, wm_print(arena, "%s// name\tfirst\tcount\tloop\tfps\tspeed\tblend%s\n", indent,
                           kind == WM_CLIP_LIST_WOLFANIM ? "" : "\treversed"));
    for (uint32_t c = 0; c < table->count; c++) {
        const wm_clip *clip = &table->clips[c];
        const char *name = wm_as_token(arena, clip->name);
        if (!name || strlen(clip->name) >= WM_NAME_SIZE || wm_equal_ignoring_case(name, "ENDANIMS") ||
            wm_equal_ignoring_case(name, "animfile"))
            return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                           "a list cannot name a clip \"%s\"; use 1 to %d characters, and no quotation mark or keyword",
                           clip->name, WM_NAME_SIZE - 1);
        /* ET's preprocessor splits a bare word at anything that C would. */
        bool is_word =
            !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")] && name[0] > '9';
        if (kind != WM_CLIP_LIST_WOLFANIM && !is_word)
            name = wm_print(arena, "\"%s\"", clip->name);
        const char *last = kind != WM_CLIP_LIST_WOLFANIM ? "\t0"
                           : clip->priority              ? wm_print(arena, "\t%d", clip->priority)
                                                         : "";
        wm_write(out, wm_print(arena, "%s%s\t%u\t%u\t%u\t%s\t%d\t%d%s\n", indent, name, clip->first, clip->count,
                               clip->loop, rate(arena, clip->fps, true), clip->move_speed, clip->blend, last));
    }
    return WM_OK;
}

static wm_status write_group(wm_writer *out, const wm_clip_table *table, const char *mdx, wm_error *err)
{
    if (!wm_as_token(out->arena, mdx))
        return wm_fail(err, WM_ERR_ARGUMENT, "an animation group cannot name its MDX \"%s\"", mdx);
    wm_write(out, wm_print(out->arena, "animgroup\n{\n\tanimfile \"%s\"\n\t{\n", mdx));
    wm_status status = write_named_rows(out, table, WM_CLIP_LIST_GROUP, err);
    wm_write(out, "\t}\n}\n");
    return status;
}

static wm_status write_named_wolfanim(wm_writer *out, const wm_clip_table *table, bool skeletal, wm_error *err)
{
    uint32_t most = wm_row_layout_of(WM_CLIP_LIST_WOLFANIM).first_legs;
    if (!skeletal && table->count > most)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "without a skeleton the game renumbers the clips after the first %u, and there are %u; export "
                       "fewer, or an MDS",
                       most, table->count);
    wm_write(out, skeletal ? "VERSION 2\nSKELETAL\n\nSTARTANIMS\n" : "VERSION 2\n\nSTARTANIMS\n");
    wm_status status = write_named_rows(out, table, WM_CLIP_LIST_WOLFANIM, err);
    wm_write(out, "ENDANIMS\n");
    return status;
}

/* ---- Rows named by position ---- */

static uint32_t row_named(wm_clip_list kind, const char *name, bool exactly)
{
    for (int exact = 1; exact >= exactly; exact--)
        for (uint32_t row = 0; row < MOST_ROWS; row++) {
            char text[WM_ROW_NAME_SIZE];
            wm_row_name(kind, row, text);
            if (wm_equal_ignoring_case(exact ? text : wm_clip_name_without_group(text), name))
                return row;
        }
    return NO_ROW;
}

typedef struct placement {
    uint32_t row_count, upper_frames, lower_frames;
    const wm_clip *clips[MOST_ROWS];
    uint32_t first[MOST_ROWS]; /* in the row's own model */
} placement;

static wm_status place_clip(placement *rows, wm_clip_list kind, const wm_clip *clip, wm_error *err)
{
    uint32_t row = row_named(kind, clip->name, false);
    char example[WM_ROW_NAME_SIZE];
    wm_row_name(kind, 0, example);
    if (row == NO_ROW)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "%s names its rows by position, and has none called \"%s\"; use the game's names, such as %s",
                       wm_clip_list_name(kind), clip->name, example);
    if (rows->clips[row])
        return wm_fail(err, WM_ERR_DOES_NOT_FIT, "%s has one row for \"%s\", and two clips want it; leave one out",
                       wm_clip_list_name(kind), clip->name);
    wm_clip_group group = wm_row_group(kind, row);
    if (group == WM_GROUP_BOTH && rows->upper_frames != rows->lower_frames)
        return wm_fail(err, WM_ERR_DOES_NOT_FIT,
                       "\"%s\" must have the same frames in both halves; put it before the torso and legs clips",
                       clip->name);
    rows->clips[row] = clip;
    rows->first[row] = group == WM_GROUP_LEGS ? rows->lower_frames : rows->upper_frames;
    rows->upper_frames += group == WM_GROUP_LEGS ? 0 : clip->count;
    rows->lower_frames += group == WM_GROUP_TORSO ? 0 : clip->count;
    rows->row_count = row < rows->row_count ? rows->row_count : row + 1;
    return WM_OK;
}

/* The game takes the first legs row to start, in the lower model, where the first torso row does in the upper. */
static wm_status align_halves(placement *rows, wm_clip_list kind, wm_error *err)
{
    uint32_t torso = wm_row_layout_of(kind).first_torso, legs = wm_row_layout_of(kind).first_legs;
    if (!rows->clips[torso])
        rows->first[torso] = rows->first[legs];
    if (!rows->clips[legs])
        rows->first[legs] = rows->first[torso];
    if (rows->first[torso] == rows->first[legs])
        return WM_OK;
    return wm_fail(err, WM_ERR_DOES_NOT_FIT, "the game needs %s to be the first torso clip and %s the first legs clip",
                   rows->clips[torso]->name, rows->clips[legs]->name);
}

static const char *columns(wm_arena *arena, wm_clip_list kind, const wm_clip *clip)
{
    const char *fps = rate(arena, clip->fps, kind == WM_CLIP_LIST_WOLFANIM);
    if (kind == WM_CLIP_LIST_ANIMATION)
        return wm_print(arena, "%u\t%s", clip->loop, fps);
    if (kind == WM_CLIP_LIST_WOLFANIM)
        return wm_print(arena, "%u\t%s\t%d\t%d", clip->loop, fps, clip->move_speed, clip->blend);
    if (kind == WM_CLIP_LIST_HEAD)
        return wm_print(arena, "%s\t%u", fps, clip->loop);
    return wm_print(arena, "%s\t%u\t%u\t%u\t%u", fps, clip->loop, clip->animated_parts & ~(1u << WM_WEAPON_ITSELF),
                    clip->animated_parts >> WM_WEAPON_ITSELF, clip->hidden_parts);
}

static wm_status write_by_position(wm_writer *out, const wm_clip_table *table, wm_clip_list kind, wm_error *err)
{
    static const char *const headings[] = {
        [WM_CLIP_LIST_ANIMATION] = "// first\tcount\tloop\tfps\n",
        [WM_CLIP_LIST_WOLFANIM] = "// first\tcount\tloop\tfps\tspeed\tblend\n",
        [WM_CLIP_LIST_WEAPON] = "newfmt\n\n// first\tcount\tfps\tloop\tanimated parts\tanimated weapon\thidden parts\n",
        [WM_CLIP_LIST_HEAD] = "// first\tcount\tfps\tloop\n"};
    static const wm_clip unused = {.count = 1, .fps = 15};
    wm_row_layout layout = wm_row_layout_of(kind);
    placement rows = {.row_count = layout.required};
    wm_status status = WM_OK;
    for (uint32_t c = 0; c < table->count && status == WM_OK; c++)
        status = place_clip(&rows, kind, &table->clips[c], err);
    if (status == WM_OK)
        status = align_halves(&rows, kind, err);
    if (status != WM_OK)
        return status;

    /* Any offset would do. By custom the legs are numbered as if they followed the torso's frames. */
    uint32_t first_torso = rows.first[layout.first_torso];
    uint32_t legs_offset = rows.upper_frames > first_torso ? rows.upper_frames - first_torso : 0;
    wm_write(out, headings[kind]);
    for (uint32_t row = 0; row < rows.row_count; row++) {
        const wm_clip *clip = rows.clips[row] ? rows.clips[row] : &unused;
        char name[WM_ROW_NAME_SIZE];
        wm_row_name(kind, row, name);
        uint32_t first = rows.first[row] + (wm_row_group(kind, row) == WM_GROUP_LEGS ? legs_offset : 0);
        wm_write(out, wm_print(out->arena, "%u\t%u\t%s\t// %s%s\n", first, clip->count, columns(out->arena, kind, clip),
                               name, rows.clips[row] ? "" : " (not exported)"));
    }
    return WM_OK;
}

static wm_status write_wolfanim(wm_writer *out, const wm_clip_table *table, const char *model_path, wm_error *err)
{
    bool skeletal = wm_format_of_path(model_path) == WM_FORMAT_MDS, by_position = !skeletal && table->count > 0;
    for (uint32_t c = 0; c < table->count && by_position; c++)
        by_position = row_named(WM_CLIP_LIST_WOLFANIM, table->clips[c].name, true) <
                      wm_row_layout_of(WM_CLIP_LIST_WOLFANIM).named;
    return by_position ? write_by_position(out, table, WM_CLIP_LIST_WOLFANIM, err)
                       : write_named_wolfanim(out, table, skeletal, err);
}

wm_status wm_clips_write(const wm_clips *clips, wm_clip_list kind, const char *model_path, wm_buffer **text,
                         wm_error *err)
{
    *text = NULL;
    if (!*wm_clip_list_name(kind))
        return wm_fail(err, WM_ERR_ARGUMENT, "there is no kind of clip list number %u", kind);
    wm_lookup lookup = {0};
    wm_writer out = {.arena = &lookup.arena};
    const wm_clip_table *table = &clips->table;
    model_path = model_path ? model_path : "";
    wm_status status = kind == WM_CLIP_LIST_GROUP      ? write_group(&out, table, model_path, err)
                       : kind == WM_CLIP_LIST_INCLUDE  ? write_named_rows(&out, table, kind, err)
                       : kind == WM_CLIP_LIST_WOLFANIM ? write_wolfanim(&out, table, model_path, err)
                                                       : write_by_position(&out, table, kind, err);
    if (status == WM_OK)
        status = wm_writer_finish(&out, text, err);
    return wm_lookup_end(&lookup, status, err);
}
