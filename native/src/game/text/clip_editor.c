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
    wm_text_edits *files, *latest_file;
    bool has_masks;
    const char *lost_priority, *rounded_rate; /* Each names the first clip that it happened to. */
    wm_error *err;
} editor;

/* ---- A list with no rows ---- */

/* Each text has one comment. Rows are added after it or, in a group, before the closing brace. */
static const char *empty_text(wm_arena *arena, const wm_clip_table *table)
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
        return "animgroup\n{\n\t// name\tfirst\tcount\tloop\tfps\tspeed\tblend\treversed\n}\n";
    case WM_CLIP_LIST_INCLUDE:
        return "// name\tfirst\tcount\tloop\tfps\tspeed\tblend\treversed\n";
    default:
        return "// first\tcount\tfps\tloop\n";
    }
}

wm_clip_table wm_empty_clip_list(wm_arena *arena, wm_clip_list kind, bool has_names, bool is_skeletal)
{
    wm_clip_table table = {kind, wm_clip_list_name(kind), .has_names = has_names};
    table.has_halves = !has_names && wm_row_layout_of(kind).first_legs > 0;
    table.has_masks = kind == WM_CLIP_LIST_WEAPON;
    table.skeletal = is_skeletal && kind == WM_CLIP_LIST_WOLFANIM ? wm_no_tokens : NULL;
    const char *text = empty_text(arena, &table);
    if (kind == WM_CLIP_LIST_GROUP)
        table.closing_brace = (uint32_t)strcspn(text, "}");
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

static const char *unescaped(wm_arena *arena, const char *text)
{
    char *bytes = WM_NEW(arena, char, strlen(text) + 1);
    if (!bytes)
        return "";
    wm_text_unescape(bytes, text);
    return bytes;
}

static wm_status name_text(editor *e, const wm_clip *clip, const char **text)
{
    wm_arena *arena = &e->lookup->arena;
    const char *bytes = unescaped(arena, clip->name);
    bool is_group = wm_is_animation_group(e->table->kind);
    bool is_keyword = wm_equal_ignoring_case(bytes, "ENDANIMS") || wm_equal_ignoring_case(bytes, "animfile");
    /* Even in quotation marks, ET takes a backslash for an escape, and a leading brace for the end of the rows. */
    bool misleads_et = bytes[0] == '}' || strchr(bytes, '\\');
    *text = wm_as_token(arena, bytes);
    if (!*text || strlen(bytes) >= WM_NAME_SIZE || is_keyword || (is_group && misleads_et))
        return wm_fail(e->err, WM_ERR_DOES_NOT_FIT,
                       "a list cannot name a clip \"%s\"; use 1 to %d letters, digits and _, and no keyword",
                       clip->name, WM_NAME_SIZE - 1);
    /* ET's preprocessor splits a bare word at anything that C would. */
    if (is_group && !is_c_word(bytes))
        *text = wm_print(arena, "\"%s\"", bytes);
    return WM_OK;
}

static wm_status row_text(editor *e, const wm_clip *clip, const char **text)
{
    wm_arena *arena = &e->lookup->arena;
    const char *numbers = columns_text(e, clip, 0, column_count(e, clip, 0));
    if (!e->table->has_names) {
        *text = wm_print(arena, "%s\t// %s", numbers, clip->name);
        return WM_OK;
    }
    wm_status status = name_text(e, clip, text);
    if (status == WM_OK)
        *text = wm_print(arena, "%s\t%s", *text, numbers);
    return status;
}

/* ---- Rows that are there ---- */

/* Rows come file by file, so the search starts where the last one ended. */
static wm_text_edits *file_of(editor *e, const wm_token *token)
{
    uint32_t count = e->table->files.count;
    for (uint32_t tried = 0; tried < count && !wm_same_path(e->latest_file->file.path, token->file); tried++)
        e->latest_file = &e->files[(size_t)(e->latest_file - e->files + 1) % count];
    return e->latest_file;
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
    /* A loop that is written longer than its clip would grow with the clip, or play the frames before it. */
    if (which == LOOP && now->count != old->count)
        before = old->text.loop;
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
    for (const wm_token *word = first_word(clip); word <= last_word(clip); word++)
        if (word->continues_define)
            return false;
    return true;
}

static void edit_numbers(editor *e, wm_text_edits *file, const wm_clip *old, const wm_clip *now, uint32_t count)
{
    const wm_token *words = old->text.numbers;
    uint32_t present = old->text.column_count;
    for (uint32_t c = 0; c < present && c < count; c++)
        if (column_differs(e, old, now, c))
            wm_replace_text(file, words[c].start, words[c].end, column_text(e, now, c));
    if (count != present)
        wm_replace_text(file, words[(count < present ? count : present) - 1].end, last_word(old)->end,
                        columns_text(e, now, present, count));
}

/* True if the text from the row's first word to its last holds the row, and nothing else. */
static bool stands_alone(const wm_clip *clip)
{
    for (const wm_token *word = first_word(clip); word < last_word(clip); word++)
        if (word[1].file != word->file)
            return false;
    return !first_word(clip)->continues_define && !last_word(clip)[1].continues_define;
}

static wm_status refuse_tangled_row(const editor *e, const wm_clip *old)
{
    return wm_fail(e->err, WM_ERR_DOES_NOT_FIT,
                   "%s:%u: the row of %s cannot be changed, because of an #include or a #define; write it out in full",
                   old->file, old->line, old->name);
}

static wm_status rewrite_row(editor *e, wm_text_edits *file, const wm_clip *old, const wm_clip *now)
{
    const char *text;
    wm_status status = row_text(e, now, &text);
    if (status == WM_OK)
        wm_replace_text(file, first_word(old)->start, last_word(old)->end, text);
    return status;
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
    if (!stands_alone(old))
        return refuse_tangled_row(e, old);
    wm_text_edits *file = file_of(e, first_word(old));
    if (!now) {
        wm_remove_line(file, first_word(old)->start, last_word(old)->end);
        return WM_OK;
    }
    if (!has_own_words(old))
        return rewrite_row(e, file, old, now);
    if (has_other_numbers)
        edit_numbers(e, file, old, now, count);
    const char *name = NULL;
    wm_status status = is_renamed ? name_text(e, now, &name) : WM_OK;
    if (is_renamed && status == WM_OK)
        wm_replace_text(file, old->text.name->start, old->text.name->end, name);
    return status;
}

/* ---- New rows ---- */

static const wm_clip *last_row_of(const wm_clip_table *table, const char *mdx)
{
    for (uint32_t c = table->count; c > 0; c--) {
        const wm_clip *clip = &table->clips[c - 1];
        if (clip->row != WM_NO_ROW && (!mdx || !clip->mdx || wm_same_path(clip->mdx, mdx)))
            return clip;
    }
    return NULL;
}

static wm_status add_rows_after(editor *e, const wm_clip *above, const char *const *lines, size_t count)
{
    if (!stands_alone(above))
        return refuse_tangled_row(e, above);
    wm_text_edits *file = file_of(e, last_word(above));
    for (size_t n = 0; n < count; n++)
        wm_add_line_after(file, first_word(above)->start, last_word(above)->end, lines[n]);
    return WM_OK;
}

static wm_status add_animfile(editor *e, const char *mdx, const char *const *lines, size_t count)
{
    wm_arena *arena = &e->lookup->arena;
    uint32_t brace = e->table->closing_brace;
    const char *path = wm_path_clean(arena, unescaped(arena, mdx));
    if (!path || !wm_as_token(arena, path))
        return wm_fail(e->err, WM_ERR_ARGUMENT, "an animation group cannot name its MDX \"%s\"", mdx);
    if (brace == 0)
        return wm_fail(e->err, WM_ERR_DAMAGED, "%s: the group is never closed; add }", e->table->path);
    wm_add_line_before(e->files, brace, wm_print(arena, "\tanimfile \"%s\"", path));
    wm_add_line_before(e->files, brace, "\t{");
    for (size_t n = 0; n < count; n++)
        wm_add_line_before(e->files, brace, wm_print(arena, "\t\t%s", lines[n]));
    wm_add_line_before(e->files, brace, "\t}");
    return WM_OK;
}

static wm_status add_lines(editor *e, const char *mdx, const char *const *lines, size_t count)
{
    const wm_clip *above = last_row_of(e->table, mdx);
    /* A row in a file that is included twice would be a row of both MDX files. */
    if (e->table->kind == WM_CLIP_LIST_GROUP && (!above || file_of(e, last_word(above))->repeat_count > 0))
        return add_animfile(e, mdx, lines, count);
    if (above)
        return add_rows_after(e, above, lines, count);
    uint32_t heading = (uint32_t)strcspn(e->files->file.text, "/");
    for (size_t n = 0; n < count; n++)
        wm_add_line_after(e->files, heading, heading, lines[n]);
    return WM_OK;
}

/* The rows of one MDX are added together. */
static wm_status add_rows(editor *e)
{
    wm_arena *arena = &e->lookup->arena;
    const wm_clip *const *added = e->changes->added;
    uint32_t added_count = e->changes->added_count;
    bool *is_written = WM_NEW(arena, bool, added_count);
    const char **lines = WM_NEW(arena, const char *, added_count);
    if (!is_written || !lines)
        return wm_out_of_memory(e->err);
    wm_status status = WM_OK;
    for (uint32_t first = 0; first < added_count && status == WM_OK; first++) {
        if (is_written[first])
            continue;
        size_t count = 0;
        for (uint32_t c = first; c < added_count && status == WM_OK; c++)
            if (added[c]->mdx == added[first]->mdx || e->table->kind != WM_CLIP_LIST_GROUP) {
                is_written[c] = true;
                status = row_text(e, added[c], &lines[count++]);
            }
        if (status == WM_OK)
            status = add_lines(e, added[first]->mdx, lines, count);
    }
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

/* A row that could not be read still has a place, but cannot be given masks or be followed by new rows. */
static wm_status require_readable_rows(const editor *e)
{
    const wm_clip_table *table = e->table;
    const wm_clip *last = last_row_of(table, NULL);
    bool hides_the_end = !table->has_names && last && last->row + 1 < table->row_count && e->changes->added_count > 0;
    bool would_lack_masks = e->has_masks != table->has_masks && table->count < table->row_count;
    if (hides_the_end || would_lack_masks)
        return wm_fail(e->err, WM_ERR_DAMAGED, "%s: a row has a mistake; correct it, and import again", table->path);
    return WM_OK;
}

/* Each time that a file is included, its first row comes again. */
static void count_inclusions(editor *e)
{
    const wm_token **firsts = WM_NEW(&e->lookup->arena, const wm_token *, e->table->files.count);
    for (uint32_t c = 0; firsts && c < e->table->count; c++) {
        const wm_token *word = first_word(&e->table->clips[c]);
        wm_text_edits *file = file_of(e, word);
        const wm_token **first = &firsts[file - e->files];
        if (!*first)
            *first = word;
        else if (word->start == (*first)->start && !word->continues_define)
            file->repeat_count++;
    }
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
                "the rate of \"%s\", and of any other clip, was rounded to the nearest that the game reads",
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
    e.latest_file = e.files;

    count_inclusions(&e);
    edit_header(&e);
    wm_status status = require_readable_rows(&e);
    for (uint32_t c = 0; c < table->count && status == WM_OK; c++)
        status = edit_row(&e, &table->clips[c], changes->rows[c]);
    if (status == WM_OK)
        status = add_rows(&e);
    for (uint32_t f = 0; f < file_count && status == WM_OK; f++)
        status = wm_apply_text_edits(&e.files[f], &edited->files[f], err);
    warn_of_losses(&e);
    return status;
}
