#include "game/text/clip_editor.h"

#include "game/text/text_edits.h"

#include <math.h>
#include <string.h>

typedef enum column { FIRST, COUNT, LOOP, RATE, SPEED, BLEND, REVERSED, PRIORITY, PARTS, WEAPON, HIDDEN } column;

enum { MOST_COLUMNS = 8, WEAPON_COLUMNS_WITHOUT_MASKS = 4 };

static const struct {
    uint32_t count; /* This includes the priority, which comes last where there is one. */
    column columns[MOST_COLUMNS];
} layouts[] = {
    [WM_CLIP_LIST_ANIMATION] = {4, {FIRST, COUNT, LOOP, RATE}},
    [WM_CLIP_LIST_WOLFANIM] = {7, {FIRST, COUNT, LOOP, RATE, SPEED, BLEND, PRIORITY}},
    [WM_CLIP_LIST_WEAPON] = {7, {FIRST, COUNT, RATE, LOOP, PARTS, WEAPON, HIDDEN}},
    [WM_CLIP_LIST_GROUP] = {8, {FIRST, COUNT, LOOP, RATE, SPEED, BLEND, REVERSED, PRIORITY}},
    [WM_CLIP_LIST_INCLUDE] = {8, {FIRST, COUNT, LOOP, RATE, SPEED, BLEND, REVERSED, PRIORITY}},
    [WM_CLIP_LIST_HEAD] = {4, {FIRST, COUNT, RATE, LOOP}},
};

typedef struct editor {
    wm_lookup *lookup;
    const wm_clip_table *table;
    const wm_list_changes *changes;
    wm_text_edits *files;
    bool has_masks;
    const char *lost_priority, *rounded_rate; /* Each names the first clip that it happened to. */
    wm_error *err;
} editor;

/* ---- A list with no rows ---- */

/* Each text has one comment, and rows are added after it. */
static const char *empty_text(wm_arena *arena, const wm_clip_table *table, const char *mdx)
{
    const char *names = table->has_names ? "name\t" : "";
    switch (table->kind) {
    case WM_CLIP_LIST_ANIMATION:
        return "// first\tcount\tloop\tfps\n";
    case WM_CLIP_LIST_WOLFANIM:
        return wm_print(arena, "%s%s%s// %sfirst\tcount\tloop\tfps\tspeed\tblend\n%s", *names ? "VERSION 2\n" : "",
                        table->skeletal ? "SKELETAL\n" : "", *names ? "\nSTARTANIMS\n" : "", names,
                        *names ? "ENDANIMS\n" : "");
    case WM_CLIP_LIST_WEAPON:
        return "newfmt\n\n// first\tcount\tfps\tloop\tanimated parts\tanimated weapon\thidden parts\n";
    case WM_CLIP_LIST_GROUP:
        return wm_print(arena,
                        "animgroup\n{\n\tanimfile \"%s\"\n\t{\n\t\t// name\tfirst\tcount\tloop\tfps\tspeed\tblend\t"
                        "reversed\n\t}\n}\n",
                        mdx);
    case WM_CLIP_LIST_INCLUDE:
        return "// name\tfirst\tcount\tloop\tfps\tspeed\tblend\treversed\n";
    default:
        return "// first\tcount\tfps\tloop\n";
    }
}

wm_clip_table wm_empty_clip_list(wm_arena *arena, wm_clip_list kind, bool has_names, bool is_skeletal, const char *mdx)
{
    wm_clip_table table = {kind, wm_clip_list_name(kind), .has_names = has_names};
    table.has_halves = !has_names && wm_row_layout_of(kind).first_legs > 0;
    table.has_masks = kind == WM_CLIP_LIST_WEAPON;
    table.skeletal = is_skeletal && kind == WM_CLIP_LIST_WOLFANIM ? wm_no_tokens : NULL;
    const char *text = empty_text(arena, &table, mdx);
    WM_APPEND(arena, table.files.files, table.files.count, (wm_side_file){table.path, text, strlen(text)});
    return table;
}

/* ---- The words of a row ---- */

static double value_of(const editor *e, const wm_clip *clip, column which, int32_t legs_offset)
{
    switch (which) {
    case FIRST:
        return (double)clip->first + (clip->group == WM_GROUP_LEGS ? legs_offset : 0);
    case COUNT:
        return clip->reversed && e->table->kind == WM_CLIP_LIST_ANIMATION ? -(double)clip->count : clip->count;
    case LOOP:
        return clip->loop;
    case RATE:
        return clip->fps;
    case SPEED:
        return clip->move_speed;
    case BLEND:
        return clip->blend;
    case REVERSED:
        return clip->reversed;
    case PRIORITY:
        return clip->priority;
    case PARTS:
        return clip->animated_parts & ~(1u << WM_WEAPON_ITSELF);
    case WEAPON:
        return clip->animated_parts >> WM_WEAPON_ITSELF;
    default:
        return clip->hidden_parts;
    }
}

/* ET: Legacy misreads a third decimal, and takes the digits of 0.25 for an octal number. */
static double rate_in_list(const editor *e, double fps)
{
    if (!wm_is_animation_group(e->table->kind) && e->table->kind != WM_CLIP_LIST_WOLFANIM)
        return fps;
    double steps = e->changes->dialect.has_decimal_rates ? 100 : 1;
    return fmax(round(fps * steps) / steps, 1);
}

/* printf's %g would go by the locale. */
static const char *number_text(wm_arena *arena, double value)
{
    long long thousandths = llround(1000 * value);
    int decimals = 3;
    long long fraction = thousandths % 1000;
    if (fraction == 0)
        return wm_print(arena, "%lld", thousandths / 1000);
    for (; fraction % 10 == 0; fraction /= 10)
        decimals--;
    return wm_print(arena, "%lld.%0*lld", thousandths / 1000, decimals, fraction);
}

static const char *column_text(editor *e, const wm_clip *clip, uint32_t index)
{
    column which = layouts[e->table->kind].columns[index];
    double value = value_of(e, clip, which, e->changes->legs_offset);
    if (which == RATE && fabs(rate_in_list(e, value) - value) > 0.01 && !e->rounded_rate)
        e->rounded_rate = clip->name;
    return number_text(&e->lookup->arena, which == RATE ? rate_in_list(e, value) : value);
}

static const char *columns_text(editor *e, const wm_clip *clip, uint32_t first, uint32_t end)
{
    const char *text = "";
    for (uint32_t c = first; c < end; c++)
        text = wm_print(&e->lookup->arena, "%s%s%s", text, c > 0 ? "\t" : "", column_text(e, clip, c));
    return text;
}

/* Gives how many numbers the clip's row needs. `present` is how many it has, or 0 for a new row. */
static uint32_t column_count(editor *e, const wm_clip *clip, uint32_t present)
{
    wm_clip_list kind = e->table->kind;
    const wm_clip_dialect *dialect = &e->changes->dialect;
    uint32_t all = layouts[kind].count;
    if (kind == WM_CLIP_LIST_WEAPON && !e->has_masks)
        return WEAPON_COLUMNS_WITHOUT_MASKS;
    if (layouts[kind].columns[all - 1] != PRIORITY || (present == all && !dialect->is_enforced))
        return all;
    if (!dialect->has_priority && clip->priority != 0 && !e->lost_priority)
        e->lost_priority = clip->name;
    if (wm_is_animation_group(kind))
        return dialect->has_priority ? all : all - 1;
    /* The blend and the priority of a wolfanim.cfg are optional. */
    if (dialect->has_priority && (clip->priority != 0 || present == all))
        return all;
    return present == all - 2 && clip->blend == 0 ? present : all - 1;
}

static bool is_c_word(const char *name)
{
    return name[0] > '9' && !name[strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")];
}

static wm_status name_text(editor *e, const wm_clip *clip, const char **text)
{
    wm_arena *arena = &e->lookup->arena;
    char *bytes = WM_NEW(arena, char, strlen(clip->name) + 1);
    if (!bytes)
        return wm_out_of_memory(e->err);
    wm_text_unescape(bytes, clip->name);
    *text = wm_as_token(arena, bytes);
    if (!*text || strlen(bytes) >= WM_NAME_SIZE || wm_equal_ignoring_case(bytes, "ENDANIMS") ||
        wm_equal_ignoring_case(bytes, "animfile") || (wm_is_animation_group(e->table->kind) && strpbrk(bytes, "\\}")))
        return wm_fail(e->err, WM_ERR_DOES_NOT_FIT,
                       "a list cannot name a clip \"%s\"; use 1 to %d letters, digits and _, and no keyword",
                       clip->name, WM_NAME_SIZE - 1);
    /* ET's preprocessor splits a bare word at anything that C would. */
    if (wm_is_animation_group(e->table->kind) && !is_c_word(bytes))
        *text = wm_print(arena, "\"%s\"", bytes);
    return WM_OK;
}

/* ---- Rows that are there ---- */

static wm_text_edits *file_of(const editor *e, const wm_token *token)
{
    uint32_t f = 0;
    while (f + 1 < e->table->files.count && !wm_same_path(e->files[f].file.path, token->file))
        f++;
    return &e->files[f];
}

static const wm_token *first_word(const wm_clip *clip)
{
    return clip->text.name ? clip->text.name : clip->text.numbers;
}

static const wm_token *last_word(const wm_clip *clip)
{
    return clip->text.numbers + clip->text.column_count - 1;
}

static bool column_differs(const editor *e, const wm_clip *old, const wm_clip *now, uint32_t index)
{
    column which = layouts[e->table->kind].columns[index];
    double before = value_of(e, old, which, e->table->legs_offset);
    double after = value_of(e, now, which, e->changes->legs_offset);
    /* A loop that is written longer than its clip would grow with the clip. */
    if (which == LOOP && now->count != old->count)
        before = fmin(old->text.loop, now->count);
    if (which == RATE && e->changes->dialect.is_enforced)
        after = rate_in_list(e, after);
    return fabs(after - before) > 0.0005;
}

static bool row_differs(const editor *e, const wm_clip *old, const wm_clip *now, uint32_t count)
{
    bool differs = e->changes->dialect.is_enforced && count != old->text.column_count;
    for (uint32_t c = 0; c < count; c++)
        differs |= column_differs(e, old, now, c);
    return differs || e->has_masks != e->table->has_masks;
}

/* The words that a #define stands for all lie where its name does. */
static bool has_own_words(const wm_clip *clip)
{
    for (const wm_token *word = clip->text.numbers; word < last_word(clip); word++)
        if (word[1].start < word->end)
            return false;
    return true;
}

static void edit_numbers(editor *e, wm_text_edits *file, const wm_clip *old, const wm_clip *now, uint32_t count)
{
    const wm_token *words = old->text.numbers;
    uint32_t present = old->text.column_count;
    if (!has_own_words(old)) {
        wm_replace_text(file, words->start, last_word(old)->end, columns_text(e, now, 0, count));
        return;
    }
    for (uint32_t c = 0; c < present && c < count; c++)
        if (column_differs(e, old, now, c))
            wm_replace_text(file, words[c].start, words[c].end, column_text(e, now, c));
    if (count != present)
        wm_replace_text(file, words[(count < present ? count : present) - 1].end, last_word(old)->end,
                        columns_text(e, now, present, count));
}

static wm_status require_one_file(const editor *e, const wm_clip *old)
{
    for (const wm_token *word = first_word(old); word < last_word(old); word++)
        if (word[1].file != word->file)
            return wm_fail(e->err, WM_ERR_DOES_NOT_FIT,
                           "%s:%u: the row of %s goes on in another file, so it cannot be changed; put it on one line",
                           old->file, old->line, old->name);
    return WM_OK;
}

static wm_status edit_row(editor *e, const wm_clip *old, const wm_clip *now)
{
    if (old->row == WM_NO_ROW)
        return WM_OK; /* The head rows of a wolfanim.cfg have other columns, and are never changed. */
    uint32_t count = now ? column_count(e, now, old->text.column_count) : 0;
    bool is_renamed = now && old->text.name && !wm_equal_ignoring_case(old->name, now->name);
    bool has_other_numbers = now && row_differs(e, old, now, count);
    if (now && !is_renamed && !has_other_numbers)
        return WM_OK;
    wm_status status = require_one_file(e, old);
    if (status != WM_OK)
        return status;
    wm_text_edits *file = file_of(e, first_word(old));
    if (!now)
        wm_remove_line(file, first_word(old)->start, last_word(old)->end);
    if (has_other_numbers)
        edit_numbers(e, file, old, now, count);
    const char *name = NULL;
    status = is_renamed ? name_text(e, now, &name) : WM_OK;
    if (is_renamed && status == WM_OK)
        wm_replace_text(file, old->text.name->start, old->text.name->end, name);
    return status;
}

/* ---- New rows ---- */

static const wm_clip *last_row_of(const wm_clip_table *table, const char *mdx)
{
    for (const wm_clip *clip = table->clips + table->count; clip > table->clips;) {
        clip--;
        if (clip->row != WM_NO_ROW && (!mdx || !clip->mdx || wm_same_path(clip->mdx, mdx)))
            return clip;
    }
    return NULL;
}

static wm_status add_row(editor *e, const wm_clip *clip)
{
    wm_arena *arena = &e->lookup->arena;
    const char *name = NULL;
    wm_status status = e->table->has_names ? name_text(e, clip, &name) : WM_OK;
    if (status != WM_OK)
        return status;
    const char *numbers = columns_text(e, clip, 0, column_count(e, clip, 0));
    const char *line =
        name ? wm_print(arena, "%s\t%s", name, numbers) : wm_print(arena, "%s\t// %s", numbers, clip->name);
    if (e->table->count == 0) {
        const char *text = e->files->file.text;
        const char *heading = strstr(text, "// ");
        uint32_t start = heading ? (uint32_t)(heading - text) : 0;
        wm_add_line_after(e->files, start, start, line);
        return WM_OK;
    }
    const wm_clip *above = last_row_of(e->table, clip->mdx);
    if (!above)
        return wm_fail(e->err, WM_ERR_DOES_NOT_FIT, "%s: no animfile names %s, which has the clip \"%s\"; add one",
                       e->table->path, clip->mdx ? clip->mdx : "the MDX", clip->name);
    status = require_one_file(e, above);
    if (status == WM_OK)
        wm_add_line_after(file_of(e, last_word(above)), first_word(above)->start, last_word(above)->end, line);
    return status;
}

/* ---- The whole list ---- */

static bool any_has_masks(const wm_clip *const *clips, uint32_t count)
{
    for (uint32_t c = 0; c < count; c++)
        if (clips[c] && (clips[c]->animated_parts || clips[c]->hidden_parts))
            return true;
    return false;
}

static void edit_header(editor *e)
{
    const wm_clip_table *table = e->table;
    const wm_list_changes *changes = e->changes;
    if (table->skeletal && !changes->is_skeletal)
        wm_remove_line(e->files, table->skeletal->start, table->skeletal->end);
    e->has_masks = table->has_masks;
    if (table->kind != WM_CLIP_LIST_WEAPON || table->has_masks)
        return;
    e->has_masks = any_has_masks(changes->rows, table->count) || any_has_masks(changes->added, changes->added_count);
    if (e->has_masks)
        wm_add_line_before(e->files, first_word(table->clips)->start, "newfmt");
}

static void warn_of_losses(const editor *e)
{
    if (e->lost_priority)
        wm_warn(&e->lookup->warnings,
                "the priority of \"%s\", and of any other clip, was left out of the list, as that column is fatal to "
                "some engines; to keep it, choose an engine that reads it",
                e->lost_priority);
    if (e->rounded_rate)
        wm_warn(&e->lookup->warnings,
                "the rate of \"%s\", and of any other clip, was rounded, as this list holds only whole numbers",
                e->rounded_rate);
}

wm_status wm_edit_clip_list(wm_lookup *lookup, const wm_clip_table *table, const wm_list_changes *changes,
                            wm_side_files *edited, wm_error *err)
{
    uint32_t file_count = table->files.count;
    editor e = {lookup, table, changes, WM_NEW(&lookup->arena, wm_text_edits, file_count), .err = err};
    *edited = (wm_side_files){file_count, WM_NEW(&lookup->arena, wm_side_file, file_count)};
    if (!e.files || !edited->files || lookup->arena.failed)
        return wm_out_of_memory(err);
    for (uint32_t f = 0; f < file_count; f++)
        e.files[f] = (wm_text_edits){.arena = &lookup->arena, .file = table->files.files[f]};

    edit_header(&e);
    wm_status status = WM_OK;
    for (uint32_t c = 0; c < table->count && status == WM_OK; c++)
        status = edit_row(&e, &table->clips[c], changes->rows[c]);
    for (uint32_t c = 0; c < changes->added_count && status == WM_OK; c++)
        status = add_row(&e, changes->added[c]);
    for (uint32_t f = 0; f < file_count && status == WM_OK; f++)
        status = wm_apply_text_edits(&e.files[f], &edited->files[f], err);
    warn_of_losses(&e);
    return status;
}
